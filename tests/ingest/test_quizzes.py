"""Quizzes, from each source that has their questions."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.course.ledger import work
from analytics.ingest.options import Question
from tests.builders import real
from tests.ingest.uploads import add, bad_cells, file, read, roles, rows, stored

MOODLE = "Surname,First name,Email address,State,Started on,Completed,Grade/10.00,"
MARKS = MOODLE + "Q. 1 /5.00,Q. 2 /5.00\n"
MICROSOFT = (
    "ID,Start time,Completion time,Email,Name,Total points,Quiz feedback,"
    "Set,Points - Set,Feedback - Set,2+2?,Points - 2+2?,Feedback - 2+2?,Why?,Points - Why?\n"
    "1,8/20/25 12:51:45,8/20/25 12:54:25,a@example.org,Ada Fenn,5,,x,,,4,2,,So,3\n"
    "2,8/21/25 12:51:45,8/21/25 12:54:25,b@example.org,Bo Gale,0,,y,,,5,0,,Eh,0\n"
)


def attempt(name, day, cells, state="Finished"):
    end = f"{day} March 2025 9:10 AM" if state == "Finished" else "-"
    return (
        f"Fenn,{name},{name.lower()}@example.org,{state},{day} March 2025 9:00 AM,{end},{cells}\n"
    )


def cells(batch, *columns):
    return rows(batch.question_marks, *(columns or ("position", "answer", "score", "max_score")))


def totals(batch):
    return rows(batch.scores, "score", "max_score")


def test_moodles_grades_and_responses_fill_each_others_gaps():
    grades = MARKS + attempt("Ada", 3, "5.00,5.00,-") + attempt("Ada", 4, "7.50,2.50,5.00")
    responses = MOODLE + "Response 1,Right answer 1,Response 2,Right answer 2\n"
    responses += attempt("Ada", 4, "7.50,Pari,Paris,4,4") + attempt(
        "Ada", 3, "5.00,Paris,Paris,-,4"
    )
    for files in ((grades, responses), (responses, grades, grades)):
        view = stored(*files).view
        assert rows(view.question_marks, "attempt", "position", "answer", "key", "score") == [
            (1, 1, "Paris", "Paris", 5), (1, 2, None, "4", 0),
            (2, 1, "Pari", "Paris", 2.5), (2, 2, "4", "4", 5),
        ]  # fmt: skip
        assert view.submissions["score"].tolist() == [5, 7.5]


@pytest.mark.parametrize(("grade", "scores"), [("5,00", [1, 0]), ("7,50", [None, None])])
def test_responses_are_marked_only_where_the_grades_bear_it_out(grade, scores):
    _, batch = read(
        "Nachname;Vorname;E-Mail-Adresse;Status;Begonnen;Beendet;Bewertung/10,00;Frage 1;Antwort 1;"
        "Richtige Antwort 1;Frage 2;Antwort 2;Richtige Antwort 2\n"
        f"Fenn;Ada;a@example.org;Beendet;3. März 2025 09:00;3. März 2025 09:10;{grade};"
        "Was ist H2O? : Eis, Salz;Eis;Eis;Wo?;Bonn;Wien\n"
    )
    assert cells(batch, "question", "answer") == [("Was ist H2O?", "Eis"), ("Wo?", "Bonn")]
    assert [score for (score,) in cells(batch, "score")] == scores


def test_an_unfinished_attempt_stands_as_started():
    view = stored(file(real("exports/moodle-quiz-report.csv").read_bytes())).view.latest()
    assert work(view)["state"].value_counts().to_dict() == {"marked": 272, "started": 10}
    assert len(view.resources) == len(view.events) == 0  # it is no log


ADA, BO, CY = (
    attempt(name, day, "5.00,5.00,0.00") for day, name in enumerate(["Ada", "Bo", "Cy"], 3)
)


@pytest.mark.parametrize(
    ("second", "name", "quizzes", "marks"),
    [
        (BO + CY, "download.csv", 1, 3),  # the first attempt was deleted
        (CY, "BIO-Cells-grades (1).csv", 1, 3),  # another group
        (CY.replace("5 March", "4 March"), "group B.csv", 1, 3),
        (CY, "BIO-Plants-grades.csv", 2, 3),
        (CY.replace("5 March", "4 March"), "BIO-Plants-grades.csv", 2, 3),
        ((ADA + BO).replace("March", "April"), "BIO-Cells-grades.csv", 2, 4),
        (BO.replace("March", "April"), "BIO-Cells-grades.csv", 1, 3),  # a resit
        (BO.replace("March", "April"), "BIO-Plants-grades.csv", 2, 3),
    ],
)
def test_reports_of_one_quiz_are_joined(second, name, quizzes, marks):
    view = stored(file(MARKS + ADA + BO, "BIO-Cells-grades.csv"), file(MARKS + second, name)).view
    assert (len(view.assessments), len(view.submissions)) == (quizzes, marks)
    assert (len(view.question_marks), view.assessments["title"][0][:9]) == (2 * marks, "BIO-Cells")


@pytest.mark.parametrize(("name", "marks"), [("Plants", [0, 0, 10, 10]), ("Cells", [0, 0])])
def test_two_quizzes_that_open_and_close_together_stay_two(name, marks):
    def report(title, marks):
        lines = attempt("Ada", 3, marks) + attempt("Bo", 3, marks)
        return file(MARKS + lines, f"BIO-{title}-grades.csv")

    view = stored(report("Cells", "10,5,5"), report(name, "0,0,0")).view
    assert sorted(view.submissions["score"]) == marks


def test_moved_columns_keep_their_questions():
    head = "Right answer 2,Response 2,Right answer 1,Response 1,Phone 1,"
    text = MOODLE.replace("Grade/", f"{head}Grade/") + "\n"
    _, batch = read(text + attempt("Ada", 3, "4,5,Paris,Paris,555,5.00,"))
    said = sorted(cells(batch, "position", "answer", "key"))
    assert said == [(1, "Paris", "Paris"), (2, "5", "4")]
    for places in ({"Q3": 3, "Q1": 1}, {"10": 3, "9b": 2, "9a": 1}):
        answers = ",A" * len(places)
        _, batch = read(f"id,{','.join(places)}\nKEY{answers}\ns1{answers}\n")
        assert dict(cells(batch, "question", "position")) == places


def test_a_resit_under_another_name_joins_the_quiz_whose_title_it_is_given(workspace):
    add(workspace, file(MARKS + ADA + BO, "BIO-Cells-grades.csv"))
    add(workspace, file(MARKS + (ADA + BO).replace("March", "April")), title="BIO-Cells")
    view = workspace.course("Class").whole()
    assert (len(view.assessments), len(view.submissions)) == (1, 4)


def test_a_question_with_no_number_is_known_by_its_words():
    first = "id,Osmosis,Diffusion,Xylem\nKEY,A,B,C\ns1,A,B,C\n"
    second = "id,Phloem,Xylem,osmosis\nKEY,D,C,A\ns2,D,A,A\n"
    marks = stored(first, second).view.question_marks
    assert rows(marks, "learner_id", "position", "question", "score") == [
        ("s1", 1, "Osmosis", 1), ("s1", 3, "Diffusion", 1), ("s1", 4, "Xylem", 1),
        ("s2", 1, "osmosis", 1), ("s2", 2, "Phloem", 1), ("s2", 4, "Xylem", 0),
    ]  # fmt: skip


def test_reports_that_each_hold_some_of_the_attempts_add_up():
    head, *lines = real("exports/moodle-quiz-report.csv").read_text("utf-8").splitlines(True)
    view = stored(head + "".join(lines[:300]), file(head + "".join(lines[100:]), "b.csv")).view
    marked = view.question_marks["score"].count()
    assert (len(view.assessments), len(view.submissions), marked) == (1, 421, 9 * 421)


@pytest.mark.parametrize(("mark", "titles"), [(5, ["Cells"]), (9, ["Cells", "BIO-Cells"])])
def test_a_quiz_and_its_gradebook_column_are_one_mark(mark, titles):
    book = f"Email,Cells /10\nada@example.org,{mark}\n"
    view = stored(book, file(MARKS + ADA, "BIO-Cells-grades.csv")).view
    assert view.assessments["title"].tolist() == titles


def test_canvas_marks_an_attempt_out_of_the_questions_that_it_drew():
    content = real("quizzes/canvas-student-analysis.csv").read_bytes()
    _, batch = read(content, "Colours Quiz Student Analysis Report.csv")
    assert (batch.kind, len(batch.people), batch.assessments["title"][0]) == (
        "canvas-quiz",
        5,
        "Colours",
    )
    assert batch.scores["score"].mean() == pytest.approx(1.7857, abs=1e-4)
    assert batch.scores["max_score"].tolist() == [4, 4, 4, 4, 9, 4, 4]
    first = batch.question_marks.query("position == 1")
    assert first["attempt"].tolist() == [1, 1, 1, 2, 2, 1, 1]  # as the file numbers them
    assert batch.question_marks.groupby("position").size().tolist() == [7, 7, 7, 7, 1]


@pytest.mark.parametrize(
    "words", [("Total score", "Score", "Feedback"), ("Totaal", "Punten", "Tips")]
)
def test_a_google_quiz(words):
    asked = ",".join(f"{q},{q} [{words[1]}],{q} [{words[2]}]" for q in ("Name", "2+2?", "Why?"))
    table, batch = read(
        f"Timestamp,{words[0]},{asked}\n"
        "2025/03/04 9:00:00 AM GMT,1.00 / 4,Ada Fenn,-- / 0,,4,1.00 / 1,Good,So,-- / 3,\n"
        "2025/03/04 9:01:00 AM GMT,0.00 / 4,Bo Gale,-- / 0,,5,0.00 / 1,,,-- / 3,\n"
    )
    assert cells(batch) == [(1, "4", 1, 1), (1, "5", 0, 1), (2, "So", None, 3), (2, None, 0, 3)]
    assert (totals(batch), bad_cells(table)) == ([(1, 4), (0, 4)], [])
    assert batch.people["name"].tolist() == ["Ada Fenn", "Bo Gale"]


def test_a_microsoft_quiz_asks_for_its_maximum_unless_that_is_plain():
    _, batch = read(MICROSOFT)
    assert cells(batch) == [(1, "4", 2, 2), (1, "5", 0, 2), (2, "So", 3, 3), (2, "Eh", 0, 3)]
    assert totals(batch) == [(5, 5), (0, 5)]
    part_marks = MICROSOFT.replace("Eh,0", "Eh,1").replace("Points - ", "Puntos: ")
    with pytest.raises(Question, match="add up to 5"):
        read(part_marks)
    assert totals(read(part_marks, max_scores={"*": 6})[1]) == [(5, 6), (0, 6)]


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,How was it?,Score\n2025/03/04 9:00:00 AM GMT,Fine,7\n",
        "Timestamp,Total score,How was it?,How was it? [Score],How was it? [Feedback]\n"
        "2025/03/04 9:00:00 AM GMT,0.00 / 0,Fine,-- / 0,\n",
        "Timestamp,How was it?,How was it? [Pace]\n2025/03/04 9:00:00 AM GMT,Fine,Slow\n",
        "ID,Hora de inicio,Hora de finalización,Nombre,Total de puntos,"
        "Comentarios del cuestionario,"
        "How was it?,Puntos: How was it?,Comentarios: How was it?\n"
        "1,20/8/25 12:51,20/8/25 12:54,Ada Fenn,,,Fine,,\n",
    ],
)
def test_a_survey_is_no_quiz(text):
    _, batch = read(text)
    assert (len(batch.scores), len(batch.question_marks)) == (0, 0)
    assert set(batch.answers["answer"]) - {"7", "Slow"} == {"Fine"}
    assert len(batch.answers) == 1 + text.endswith(("7\n", "Slow\n"))


def test_a_sheet_with_a_key():
    table, batch = read(
        "learner_id,Q1,Q2 (2 marks),Q3,Comment\nKEY,A,b|C,3,\n"
        "s1,a,c,3.0,Good\ns2,B,,3,\ns3,absent,,,\ns4,EX,,,\n"
    )
    assert totals(batch) == [(4, 4), (1, 4), (None, 4)]
    assert (batch.scores["excused"].tolist(), len(batch.people)) == ([False, False, True], 4)
    assert list(roles(table).values()) == ["who", "answer", "answer", "answer", "not used"]


def test_a_sheet_with_a_key_as_people_type_it():
    table, batch = read(
        "id, name, Q1, Q2\nKEY, , 1, B\ns1, Ada Fenn, １, #REF!\ns2, Bo Gale, 2, B\n"
    )
    assert (totals(batch), bad_cells(table)) == ([(1, 1), (1, 2)], [(3, "Q2", "Not an answer")])


def test_a_platforms_quiz_is_read_as_its_own_whatever_the_order_of_its_columns():
    backwards = "\n".join(",".join(line.split(",")[::-1]) for line in MICROSOFT.splitlines())
    _, batch = read(backwards, kind="quiz")
    assert (batch.kind, totals(batch)) == ("microsoft-forms", [(5, 5), (0, 5)])
    assert set(cells(batch, "answer", "score")) == {("4", 2), ("5", 0), ("So", 3), ("Eh", 0)}


def test_a_renamed_sheet_is_the_same_quiz_and_an_item_beside_it_is_not():
    text = "id,Q1,Q2,Essay /10\ns1,1,0,7\ns2,0,0,3\n"
    files = file(text, "Cells.csv"), file(text, "copy.csv")
    view = stored(*files, kind="quiz", roles={"Essay /10": "item"}).view
    assert rows(view.scores.query("learner_id == 's1'"), "title", "score", "max_score") == [
        ("Cells", 1, 2), ("Essay", 7, 10),
    ]  # fmt: skip


def test_a_pupil_called_key_is_no_key():
    text = "Surname,One /5,Two /5\nFenn,3,4\nKey,3,4\nGale,1,2\n"
    assert read(text)[1].kind == "marks"
    assert read("Surname,One /5,Two /5\nKey,3,4\nFenn,3,4\nGale,1,2\n")[1].kind == "marks"
    graded = read("Name,Essay,Test\nKey,A,B\nDev,A,C\nAda,C,B\n", yes=True)[1]
    assert (graded.kind, graded.people["name"].tolist()) == ("marks", ["Key", "Dev", "Ada"])


def test_a_sheet_of_marks_is_asked_for_maxima_that_it_does_not_give():
    text = "Name,1a,1b,2,Marks\nAda Fenn,1,2,4,7\nBo Gale,0,1,,1\nCy Holt,1,0,2,3\n"
    with pytest.raises(Question) as asked:
        read(text, kind="quiz")
    assert list(asked.value.items) == ["1a", "1b", "2"]
    _, batch = read(text.replace("\n", "\nOut of,1,2,5,8\n", 1), kind="quiz")
    assert totals(batch) == [(7, 8), (1, 8), (3, 8)]


@settings(max_examples=10)
@given(
    st.lists(st.lists(st.integers(0, 3), min_size=3, max_size=3), min_size=3, max_size=6),
    st.integers(0, 2),
    st.integers(0, 2),
    st.sampled_from(["#REF!", "99", "1.2.3"]),
)
def test_a_bad_cell_costs_only_itself(marks, row, column, bad):
    table = [["id", "Q1 /3", "Q2 /3", "Q3 /3"], *([f"s{n}", *m] for n, m in enumerate(marks))]
    table[row + 1][column + 1] = bad
    csv.writer(text := io.StringIO()).writerows(table)
    read_as, batch = read(text.getvalue(), kind="quiz")
    good = {(n + 2, at + 1, mark) for n, own in enumerate(marks) for at, mark in enumerate(own)}
    good.remove((row + 2, column + 1, marks[row][column]))
    assert set(cells(batch, "line", "position", "score")) == good
    assert [line for line, *_ in bad_cells(read_as)] == [row + 2]
    assert totals(batch)[row] == (sum(marks[row]) - marks[row][column], 6)


def test_a_second_upload_adds_nothing_even_with_no_names(workspace):
    text = "Q1,Q2,Q3\n1,0,1\n1,0,1\n0,0,1\n"
    assert [add(workspace, text)[0].rows_new for _ in range(2)] == [3, 0]
    view = workspace.course("Class").view()
    assert (len(view.learners), len(view.question_marks), view.question_marks["attempt"].max()) == (
        0,
        9,
        3,
    )
