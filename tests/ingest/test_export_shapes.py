"""Other shapes in which the platforms and school offices give the same facts."""

# ruff: noqa: E501  (a line of a file reads best whole)

import pytest

from analytics.errors import AnalyticsError
from analytics.ingest.options import Question
from tests.ingest.test_platform_faults import marks, named
from tests.ingest.uploads import add, bad_cells, file, read, roles, rows, stored

pytestmark = pytest.mark.slow

LI, UMA = "Li Wei", "Uma Rao"
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission)\n"
    "Participant 1,Li Wei,l@example.org,Submitted for grading,{},20.00,2025-03-24 10:00\n"
)


@pytest.mark.parametrize("header", ["Assignments", "Assignment Title", "Test"])
def test_a_row_for_each_learner_and_item_is_a_list_of_scores(header):
    text = f"Name,Email,{header},Points,Max Points\n{LI},l@example.org,Essay,8,10\n{UMA},u@example.org,Essay,5,10\n{LI},l@example.org,Lab,3,20\n"
    assert marks(stored(text).view) == [(LI, "Essay", 8, 10), (LI, "Lab", 3, 20), (UMA, "Essay", 5, 10)]  # fmt: skip
    assert roles(read(text)[0])[header] == "item"


def test_such_a_lists_row_numbers_split_nobody():
    text = "ID,Student,Quiz,Mark,Out of\n1,Li Wei,Map 1,7,10\n2,Li Wei,Map 2,6,10\n"
    assert marks(stored(text).view) == [(LI, "Map 1", 7, 10), (LI, "Map 2", 6, 10)]


@pytest.mark.parametrize("results", [("7", "9"), ("B+", "C"), ("Pass", "Fail")])
def test_a_test_that_holds_results_names_no_item(results):
    text = "Name,Test,Score,Out of\nLi Wei,{},8,10\nUma Rao,{},5,10\n".format(*results)
    assert (LI, "Score", 8, 10) in marks(stored(text, max_scores={"*": 10}, yes=True).view)


def test_teams_grades_in_german():
    text = (
        "Vorname,Nachname,E-Mail-Adresse,Aufsatz,Punkte,Feedback\nLi,Wei,l@example.org,68,80,Gut\n"
    )
    assert marks(stored(text).view) == [(LI, "Aufsatz", 68, 80)]


def test_points_and_feedback_after_a_column_of_words_are_no_teams_grades():
    text = "First,Last,Email,Class,Points,Feedback\nLi,Wei,l@example.org,Red,8,Good\n"
    assert marks(stored(text, max_scores={"*": 10}).view) == [(LI, "Points", 8, 10)]


def test_brightspace_keeps_namesake_items_and_a_category_is_a_total():
    view = stored(
        "Last Name,First Name,Username,A Points Grade <Numeric MaxPoints:10 Category:Labs>,A Weighted Grade <Numeric Weight:5>,"
        "Labs Subtotal Numerator,Labs Scheme Symbol,A Points Grade <Numeric MaxPoints:5>\nWei,Li,#lw,8,4,8,80 %,3\n"
    ).view
    assert rows(view.submissions.sort_values("score"), "score", "max_score") == [(3, 5), (8, 10)]
    assert rows(view.totals, "title", "score") == [("Labs", 80)]


def test_brightspace_with_only_weighted_grades_asks_what_they_are_out_of():
    text = "Last Name,First Name,Username,A Weighted Grade <Numeric MaxPoints:10 Weight:20>,End-of-Line Indicator\nWei,Li,#lw,16,#\n"
    with pytest.raises(Question, match="out of"):
        read(text)
    assert marks(stored(text, max_scores={"A": 20}).view) == [(LI, "A", 16, 20)]


def test_blackboards_preview_user_is_no_learner():
    text = "Last Name,First Name,Username,Essay [Total Pts: 20 Score] |3\nWei,Li,lw,16\nRao_PreviewUser,Uma,ur_previewuser,1\n"
    assert stored(text).view.learners["name"].tolist() == [LI]


def test_gradescopes_half_marked_work_is_a_hand_in():
    text = (
        "Name,SID,Total Score,Max Points,Status,Submission Time\n"
        "Li Wei,1,2,10,Ungraded,2025-03-24 10:00\nUma Rao,2,7,10,Graded,2025-03-24 10:00\nAl Oz,3,,10,Missing,\n"
    )
    assert marks(stored(text).view) == [(LI, "file", None, 10), (UMA, "file", 7, 10)]
    assert bad_cells(read(text)[0]) == [(2, "Total Score", "Not fully marked yet")]


def test_gradescopes_namesake_items_keep_their_own_times():
    item = ",Quiz,Quiz - Max Points,Quiz - Submission Time"
    view = stored(f"Name{item * 2}\nLi Wei,9,10,2025-03-24 10:00,3,5,2025-03-28 10:00\n").view
    assert named(view, view.submissions, "score", "time") == [(LI, 3, "2025-03-28 10:00:00"), (LI, 9, "2025-03-24 10:00:00")]  # fmt: skip


@pytest.mark.parametrize(
    ("names", "scores"),
    [
        (("Grades-B1-Essay-55.csv", "Grades-B1-Essay-56.csv"), [3, 12]),
        (("essay-1.csv", "lab-1.csv"), [3, 12]),
        (("Grades-B1-Essay-55.csv", "Grades-B1-Essay-55 (1).csv"), [12]),
        (("B1-Essay.csv", "Grades-B1-Essay-55.csv"), [12]),  # the key that release 1.0 gave
    ],
)
def test_a_worksheet_replaces_only_its_own_assignments_marks(workspace, names, scores):
    for name, mark in zip(names, (3, 12), strict=True):
        add(workspace, file(WORKSHEET.format(mark), name))
    assert sorted(workspace.course("Class").whole().submissions["score"]) == scores


@pytest.mark.parametrize("footer", ["Gedruckt am 03.03.2025\nSeite 1 von 1", "Página 1/2"])
def test_a_page_number_or_date_in_any_language_is_a_footer(footer):
    text = f"Name;Klasse\nLi Wei;9a\nUma Rao;9b\nAl Oz\n{footer}\n"
    assert sorted(stored(text).people["name"]) == ["Al Oz", LI, UMA]


def test_a_list_of_ids_that_look_like_page_numbers_has_no_footer():
    assert len(stored("learner_id\n25/1\n25/2\n").people) == 2


def test_footers_do_not_hide_a_short_lists_ids():
    text = "Schülernummer;Name\n501;Li Wei\n502;Uma Rao\nAnzahl: 2;\nSeite 1 von 1;\n"
    assert stored(text).people["learner_id"].tolist() == ["501", "502"]


def test_a_browsers_time_with_its_zones_name():
    text = "learner_id,resource_id,time\na,r,Tue Mar 04 2025 10:00:00 GMT-0500 (Eastern Standard Time)\n"
    assert rows(stored(text).view.events, "time") == [("2025-03-04 15:00:00",)]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_is_read_once_it_is_named(encoding):
    data = "learner_id,name\n1,Zoé Caron\n".encode(encoding)
    with pytest.raises(AnalyticsError, match="--encoding"):
        read(data)
    assert stored(data, encoding=encoding).people["name"].tolist() == ["Zoé Caron"]
