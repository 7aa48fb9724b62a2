"""Weights, the register and questions reach comparisons and copies."""

import zipfile

import pandas as pd
import pytest

from analytics import api
from analytics.attendance import rates, register
from analytics.attention import tiles
from analytics.compare.measures import course_measures
from analytics.learners.record import work_and_marks
from analytics.learners.summary import summary
from analytics.marks import averages, findings
from analytics.people.research_copy import research_copy
from tests.builders import make_view

FILES = {
    "marks.csv": "learner_id,resource_id,score,max_score,weight\n"
    "a,Essay,8,10,3\na,Test,4,10,1\nb,Essay,2,10,3\nb,Test,10,10,1\n",
    "register.csv": "learner_id,date,session,status\n"
    "a,2025-03-03,AM,present\na,2025-03-03,PM,absent\nb,2025-03-03,AM,late\nb,2025-03-03,PM,late\n",
}


@pytest.fixture
def course(workspace, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    api.import_files(workspace, [tmp_path / name for name in FILES], course="9A", yes=True)
    return workspace.course("9A")


def test_compare_takes_the_weighted_average_and_attendance(course):
    view = course.view()
    values = {one.key: list(one.read(view)["value"]) for one in course_measures(view)}
    assert (values["marks"], values["attendance"]) == ([70, 40], [50, 100])


def test_every_screen_gives_one_average_and_one_attendance(course, workspace, tmp_path):
    files = {
        "roster.csv": "learner_id,name,withdrawn\na,Ada,\nb,Bo,2025-03-05\n",
        "more.csv": "learner_id,date,status\na,2025-03-06,absent\na,2025-03-07,absent\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    api.import_files(workspace, [tmp_path / name for name in files], course="9A", yes=True)
    view = course.view()
    # Ada averages 70 and came to 1 of 4. Bo, who left, averages 40 and came to both of 2.
    assert list(averages(view)["withdrawn"].notna()) == [False, True]
    assert "averages 55%" in findings.standing(view) and "1 learner who" in findings.standing(view)
    assert tiles(view)["average"].iloc[-1] == 55
    assert "averages 62%" in register.overall(view)
    [row] = api.cohort_table(workspace, view.now.date()).itertuples()
    assert (row.average, row.attendance) == (55, 0.625)
    means = {one.key: one.read(view)["value"].mean() for one in course_measures(view)}
    assert (means["marks"], means["attendance"]) == (55, 62.5)


@pytest.mark.parametrize(("early", "expected"), [(1, []), (5, [20])])
def test_the_few_who_took_a_quiz_early_are_not_last_week_s_class(early, expected):
    sat = [(n, 20, "2025-03-03") for n in range(early)] + [(n, 80, "2025-03-12") for n in range(5)]
    scores = [
        {"learner_id": f"s{n}", "assessment_id": "Quiz", "score": score, "time": time}
        for n, score, time in sat
    ]
    weeks = tiles(make_view(learners=[f"s{n}" for n in range(5)], scores=scores))
    assert list(weeks["average"].dropna()) == [*expected, 80]


def test_work_that_few_handed_in_keeps_its_place_in_time_before_later_marks():
    view = make_view(
        learners=list("abcdef"),
        resources=[{"resource_id": "Extra", "kind": "assignment"}],
        events=[
            {"learner_id": "a", "resource_id": "Extra", "action": "submit", "time": "2025-03-03"}
        ],
        scores=[{"learner_id": "a", "assessment_id": "Exam", "score": 50, "time": "2025-03-12"}],
    )
    assert list(api.marks_by_item(view)["title"]) == ["Extra", "Exam"]


def test_a_research_copy_keeps_weights_lessons_and_questions(course, workspace, tmp_path):
    quiz = tmp_path / "quiz.csv"
    quiz.write_text("learner_id,Q1,Q2\nKEY,A,B\na,A,C\nb,A,B\n")
    api.import_files(workspace, quiz, course="9A", yes=True)
    (tmp_path / "copy.zip").write_bytes(research_copy(course))
    with zipfile.ZipFile(tmp_path / "copy.zip") as archive:
        questions = pd.read_csv(archive.open("questions.csv"))
    assert sorted(questions["got"]) == [0, 1, 1, 1]
    api.import_files(workspace, tmp_path / "copy.zip", course="Copy")
    copy = workspace.course("Copy").view()
    assert sorted(rates(copy)["rate"]) == [0.5, 1] and copy.records.undated == ["marks"]
    # The quiz has no weight, and so takes the middle one, 2.
    assert sorted(averages(copy)["average"]) == pytest.approx([360 / 6, 380 / 6])


def test_a_learners_work_is_dated_and_ordered_as_on_marks(workspace, tmp_path):
    (tmp_path / "grades.csv").write_text(
        "Last Name,First Name,Email Address,Essay,Test,Effort\n"
        "Date,,,2023-10-09,2023-10-16,\nPoints,,,10,10,10\nFenn,Ada,ada@example.org,5,6,7\n"
    )
    api.import_files(workspace, tmp_path / "grades.csv", course="9A")
    rows = work_and_marks(workspace.course("9A").view(), "ada@example.org")
    assert list(rows["title"]) == ["Effort", "Essay", "Test"]
    assert list(rows["date"].dropna().dt.day) == [9, 16]


def test_a_meeting_with_no_class_list_gives_no_attendance_rate():
    came = {"learner_id": "ada", "session": "x", "time": "2025-03-03", "status": "present"}
    view = make_view(attendance=[came], now="2025-03-04")
    assert rates(view)["rate"].isna().all() and tiles(view)["attendance"].isna().all()
    assert summary(view, "ada").lead == "ada has joined 1 lesson."
