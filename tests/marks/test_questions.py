"""Question figures against R's psych and Moodle's own, and what is said of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.course.audience import Audience, sealed
from analytics.errors import NotAllowed, NotEnoughData
from analytics.marks import questions
from analytics.outline.materials import Material, save_material
from analytics.people.erasure import held_on
from analytics.stats import item_analysis
from tests.builders import page_text, real
from tests.ingest.uploads import add, file, rows, stored
from tests.learner_page.test_learner_page import QUIZ, Room
from tests.stored import traces

REPORT = "exports/moodle-quiz-report.csv"
# Six of twelve chose C for question 3, and they are the six who did best.
SHEET = "Name,Q1,Q2,Q3,Q4,Q5,Q6\nKEY,A,A,A,A,A,A\n" + "".join(
    f"Pupil {name},{','.join(answers)}\n"
    for name, answers in zip(
        [
            "Ash",
            "Birch",
            "Cedar",
            "Elm",
            "Fir",
            "Hazel",
            "Larch",
            "Maple",
            "Oak",
            "Pine",
            "Rowan",
            "Yew",
        ],
        [
            "AACAAA",
            "AACAAA",
            "AACAAA",
            "AACAAB",
            "AACAAB",
            "AACAAB",
            "ABBABB",
            "BADBAB",
            "AABBBD",
            "ABDABB",
            "BAABBB",
            "ABABBC",
        ],
        strict=True,
    )
)


def view_of(name, **options):
    return stored(file(real(name).read_bytes(), name), **options).view.latest()


def expected(name):
    return pd.read_csv(real(f"quizzes/expected/{name}.csv"), dtype={"option": "str"})


def check(table, test):
    items = expected("items").query("test == @test")
    ours = table[["facility", "sd", "discrimination", "alpha_without"]].to_numpy()
    theirs = items[["facility", "sd", "item_rest_r", "alpha_if_dropped"]].to_numpy()
    assert ours == pytest.approx(theirs, abs=1e-6)
    whole = expected("tests").set_index("test").loc[test, ["n", "mean", "sd", "alpha", "sem"]]
    ours = table.iloc[0][["attempts", "mean", "total_sd", "alpha", "standard_error"]]
    assert ours.tolist() == pytest.approx(whole.tolist(), abs=1e-6)


@pytest.mark.parametrize("name", ["lsat6", "lsat7", "epm-exam-sitting-1"])
def test_sheets_of_marks_agree_with_r(name):
    table = questions.questions(view_of(f"quizzes/{name}.csv", kind="quiz"))
    check(table, name)
    assert set(table["flag"]) == {""}


def test_moodles_report_agrees_with_r_for_each_choice_of_attempt():
    view = view_of(REPORT)
    tests = {
        "all": "all finished",
        "first": "first finished",
        "highest": "highest (earliest of ties)",
    }
    for attempt, test in tests.items():
        check(questions.questions(view, attempt=attempt), f"moodle-quiz-report, {test}")
    raw = pd.read_csv(real(REPORT), na_values="-").query("State == 'Finished'")
    ended = raw.assign(end=pd.to_datetime(raw["Completed"], format="%d %B %Y  %I:%M %p"))
    last = ended.sort_values("end", kind="stable").groupby("Email address").tail(1)
    assert questions.questions(view, attempt="last")["right"][2] == last["Q. 3 /1.00"].sum()
    assert questions.reteach(view) == "Reteach question 3 of “moodle-quiz-report”"
    assert "10 more started and did not finish." in questions.notes(view, "moodle-quiz-report")
    by_then = ended[ended["end"] < "2021-03-01"]
    assert questions.questions(view.at("2021-03-01"), attempt="all")["attempts"][0] == len(by_then)
    with pytest.raises(NotEnoughData, match="by that date"):
        questions.questions(view.at("2021-01-01"))


def test_moodles_own_fixture():
    table = questions.questions(view_of("quizzes/moodle-fixtures/results00.csv", kind="quiz"))
    theirs = pd.read_csv(real("quizzes/moodle-fixtures/qstats00.csv")).drop_duplicates("slot")
    assert table["facility"].tolist() == pytest.approx(theirs["facility"].tolist(), abs=1e-6)
    index = theirs["discriminationindex"] / 100
    assert table["discrimination"].tolist() == pytest.approx(index.tolist(), abs=1e-6)
    whole = table.iloc[0][["mean", "total_sd", "alpha", "standard_error"]].tolist()
    assert whole == pytest.approx([4.617333, 0.811727, -0.872231, 1.110681], abs=1e-6)


def test_sat12_and_its_wrong_key():
    view = view_of("quizzes/sat12.csv")
    table = questions.questions(view)
    check(table, "sat12")
    assert rows(table[table["flag"] != ""], "question", "key", "likely_key") == [("Q32", "5", "3")]
    assert questions.reteach(view) == "Check the answer key of question 32 of “sat12”"
    ours = questions.options(view).sort_values(["number", "option"])
    ours = ours[["is_key", "count", "share", "mean_rest", "discrimination"]].to_numpy("float64")
    theirs = expected("options")[["is_key", "count", "share", "mean_rest", "r_with_rest"]]
    assert ours == pytest.approx(theirs.to_numpy(), abs=1e-6)


def test_the_check_of_a_key_does_not_depend_on_order_or_on_the_answers_names():
    random = np.random.default_rng(0)
    for _ in range(30):
        rest, answers = random.random(25), random.integers(0, 4, 25)
        order, names = random.permutation(25), random.permutation(4)
        doubted, likely = item_analysis.wrong_key(answers == 0, rest, answers)
        again = item_analysis.wrong_key(
            (answers == 0)[order], 3 * rest[order], names[answers][order]
        )
        assert again == (doubted, None if likely is None else names[likely])


def test_what_a_teacher_is_told():
    view = stored(file(SHEET, "Cells.csv")).view
    table = questions.questions(view, "cells")
    assert questions.headline(table) == "Check the answer key of question 3. Reteach question 6."
    assert rows(table[5:], "right", "marked", "wrong_answer", "wrong_chosen") == [(3, 12, "B", 7)]
    assert questions.key_advice(view, "Cells") == [
        "Question 3: 2 of 12 were marked right, for “A”, but 6 answered “C”, and they did better "
        "than the others on the rest of the quiz. If “C” is the right answer, 6 would gain the "
        "marks for it."
    ]
    again = questions.by_learner(questions.again(view), 1)
    assert rows(again, "name", "questions") == [
        ("Pupil Rowan", "1, 4, 5, 6"), ("Pupil Maple", "1, 4, 6"),
    ]  # fmt: skip
    corrected = stored(SHEET, SHEET.replace("KEY,A,A,A", "KEY,A,A,C")).view
    assert questions.reteach(corrected) == "Reteach question 6 of “file”"


WRITTEN = (
    "Name,Q1,Who helped you?\nKEY,A,Nobody\nAda Fenn,A,Zephyrine Quillfeather did\n"
    "Zephyrine Quillfeather,B,my aunt Perpetua\n"
) + "".join(f"Pupil {name},A,Nobody\n" for name in ("Ash", "Elm", "Fir", "Oak", "Yew"))


def test_pseudonyms_export_erasure_and_undo_reach_the_answers(workspace, cli):
    add(workspace, "Name,Group\nAda Fenn,A\n")
    add(workspace, WRITTEN)
    course = workspace.course("Class")
    hidden = course.for_research()
    assert not hidden.question_marks["answer"].str.contains("Quill|aunt").any()
    assert questions.questions(hidden)["right"].tolist() == [6, 5]
    assert (
        "my aunt Perpetua"
        in held_on(course, "Zephyrine Quillfeather")["import_question_marks"].to_csv()
    )
    assert (
        cli("erase", "--course", "Class", "--learner", "Zephyrine Quillfeather", "--yes").code == 0
    )
    assert traces(workspace.path, ["Quillfeather", "Perpetua", "Nobody"]) == ["Nobody"]
    api.undo(course)
    assert traces(workspace.path, ["Nobody"]) == []


def test_a_viewer_of_totals_gets_no_learner_and_no_rare_answer():
    view = stored(WRITTEN).view
    for_totals = sealed(replace(view, audience=Audience(5, individuals=False)))
    assert questions.questions(for_totals)["right"].tolist() == [6, 5]
    assert not questions.options(for_totals)["option"].str.contains("Quill|aunt").any()
    with pytest.raises(NotAllowed):
        questions.again(for_totals)
    too_few = sealed(replace(view, audience=Audience(10, individuals=False)))
    assert questions.reteach(too_few) is None
    with pytest.raises(NotEnoughData):
        questions.questions(too_few)


def test_the_command_and_the_page(workspace, cli, page):
    api.import_files(workspace, [file(SHEET, "Cells.csv")], "Class")
    asked = ("questions", "--course", "Class", "--format", "json")
    assert [row["question"] for row in cli(*asked).rows if row["flag"]] == ["Q3"]
    first = cli(*asked, "--quiz", "Cells", "--options").rows[0]
    assert (first["option"], first["is_key"], first["count"]) == ("A", True, 10)
    assert "Choose from: Cells" in cli(*asked, "--quiz", "Plants").err
    app = page("marks")
    app.session_state["marks tab"] = "Questions"
    said = page_text(app.run())
    assert "Check the answer key of question 3. Reteach question 6." in said
    assert "Who needs which question again" in said


def test_essays_that_canvas_has_at_nought_are_not_for_reteaching():
    view = view_of("quizzes/canvas-student-analysis.csv")
    assert (
        questions.headline(questions.questions(view))
        == "Check the answer key of questions 2 and 4."
    )
    assert questions.key_advice(view, "canvas-student-analysis")[0].endswith("not marked yet.")


def test_a_quiz_written_here_keeps_each_attempts_answers(workspace):
    room = Room(workspace)
    room.add("Check", Material(quiz=QUIZ))
    for who, answers in (("ada", "1100"), ("bo", "1000"), ("ada", "1110")):
        room.press(who, "send quiz", "Check", answers)
    view = room.course.view()
    first = api.questions(view)
    assert first["right"].tolist() == [2, 1, 0, 0]
    assert rows(first[3:], "quiz", "question", "key", "wrong_answer") == [
        ("Check", "Question 3?", "Yes", "No")
    ]
    assert api.questions(view, attempt="last")["right"].tolist() == [2, 1, 1, 0]
    save_material(
        room.course, room.ids["Check"], Material(quiz=QUIZ.replace("No\n* Yes", "* No\nYes", 1))
    )
    room.press("cy", "send quiz", "Check", "0111")
    assert api.questions(room.course.view())["marked"].tolist() == [1, 3, 3, 3]
