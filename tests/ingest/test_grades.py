"""Grades in letters and words, weights, and figures for attendance that are not work."""
# ruff: noqa: E501  (a line of a file reads best whole)

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.ingest.importing import import_files
from analytics.ingest.options import Question
from tests.builders import real
from tests.ingest.uploads import add, bad_cells, read, roles

pytestmark = pytest.mark.slow

LIKELY = {"scale": {"*": "likely"}}
BLACKBOARD = "Last Name,Username,{}\nFenn,af,{}\nGale,bg,{}\n"


def percents(content, **options):
    scores = read(content, **options)[1].scores
    return (100 * scores["score"] / scores["max_score"]).tolist()


@pytest.mark.parametrize(
    ("content", "likely"),
    [
        ("Name,Essay\nAda,A+\nBo,b−\nCy,F", [98, 82, 30]),
        ("Name,Cells,Plants\nAda,A*,C\nBo,B,U", [90, 70, 60, 0]),
        ("Name,Lab 1\nAda,Pass\nBo,fail", [100, 0]),
        ("Name,Homework\nAda,Complete\nBo,Incomplete", [100, 0]),
        ("Name,Project /20\nAda,Distinction\nBo,Merit\nCy,Pass", [85, 70, 55]),
        ("Name,Item,Grade\nAda,Essay,A\nAda,Oral,C", [95, 75]),
        (BLACKBOARD.format("Essay [Total Pts: 40 Letter] |7", "Merit", "Distinction"), [70, 85]),
    ],
)
def test_grades_are_asked_about_and_then_load(content, likely):
    with pytest.raises(Question) as asked:
        read(content)
    assert asked.value.option == "scale"
    assert percents(content, **LIKELY) == pytest.approx(likely)


def test_a_scale_of_the_teachers_own_is_filled_in_and_remembered(workspace):
    content = "Name,Task 1\n" + "".join(f"s{n},{word}\n" for n, word in enumerate(["Secure", "Emerging", "Moved"] * 2))  # fmt: skip
    with pytest.raises(Question) as asked:
        add(workspace, content)
    assert asked.value.items == dict.fromkeys(["Secure", "Emerging", "Moved"], (2, None))
    [receipt] = add(workspace, content, scale={"secure": 80, "Emerging": "40", "Moved": "none"})
    add(workspace, "Name,Task 2,Quiz /10\ns0,Emerging,5\ns1,Emerging,6\n")
    scores = workspace.course("Class").view().scores.query("learner_id == 's0'")
    assert (sorted(scores["percent"]), receipt.cells_rejected) == ([40, 50, 80], 0)


def test_among_grades_a_slip_is_a_bad_cell_and_an_absence_is_no_zero():
    content = "Name,Essay\n" + "".join(f"s{n},{grade}\n" for n, grade in enumerate([*"AABBAAB", "Bb", "abs"]))  # fmt: skip
    assert bad_cells(read(content, **LIKELY)[0]) == [(9, "Essay", "Not a mark")]
    assert len(percents(content, **LIKELY)) == 7


@pytest.mark.parametrize("header", ["Name,Mock exam\n", "learner_id,item,score\n"])
@pytest.mark.parametrize("grades", ["9U36", "9UUU"])
def test_u_among_gcse_grades_is_asked_about_and_leaves_the_maximum_alone(header, grades):
    item = "Mock," * ("item" in header)
    content = header + "".join(f"s{n},{item}{grade}\n" for n, grade in enumerate(grades))
    with pytest.raises(Question) as asked:
        read(content, max_scores={"*": 9})
    assert asked.value.items == {"U": (grades.count("U"), "0")}
    expected = [0 if grade == "U" else 100 * int(grade) / 9 for grade in grades]
    assert percents(content, scale={"U": 0}, max_scores={"*": 9}) == pytest.approx(expected)


@pytest.mark.parametrize(("header", "grades"), [("Spring", "UUU4U4"), ("Mock", "UUUCUC")])
def test_a_column_of_mostly_u_is_grades_and_no_group(header, grades):
    content = f"Name,{header}\n" + "".join(f"s{n},{grade}\n" for n, grade in enumerate(grades))
    with pytest.raises(Question) as asked:
        read(content)
    assert asked.value.items["U"] == (4, "0")


def test_a_word_among_numbers_is_a_bad_cell_until_it_is_given_a_meaning():
    content = "Name,Test /40\ns0,30\ns1,U\ns2,20\ns3,1o\ns4,10"
    assert [line for line, *_ in bad_cells(read(content)[0])] == [3, 5]
    assert percents(content, scale={"U": 10}) == [75, 10, 50, 25]
    assert bad_cells(read(content, scale={"U": 10})[0]) == [(5, "Test /40", "Not a mark")]


def test_words_beside_marks_and_a_roster_s_letters_are_not_asked_about():
    content = "Name,Quiz /10,Project,Target grade,Final grade\n" + "".join(f"s{n},{n},Robots,A,B\n" for n in range(4))  # fmt: skip
    assert list(roles(read(content)[0]).values()) == ["who", "item", *["not used"] * 3]
    assert read("Name,Role,House\nAda,learner,A\nBo,learner,B")[1].kind == "roster"


@given(st.lists(st.sampled_from(["A", "b", "C+", " d- ", "F", ""]), min_size=2, max_size=12), st.permutations(range(5)))  # fmt: skip
def test_each_grade_gets_the_teachers_percentage(grades, order):
    scale = {grade: 20 * n for grade, n in zip(["A", "B", "C+", "D-", "F"], order, strict=True)}
    grades = ["A", *grades]
    content = "Name,Essay\n" + "".join(f"s{n},{grade}\n" for n, grade in enumerate(grades))
    assert percents(content, scale=scale) == [scale[g.strip().upper()] for g in grades if g]


@pytest.mark.parametrize(
    "content",
    [
        "Name,Quiz /10,Essay /20\nWeight,25%,75%\nAda,5,6\nBo,7,8",
        "Weighting,0.25,0.75\nName,Quiz /10,Essay /20\nAda,5,6\nBo,7,8",
        "Name,Quiz /10 (25%),Essay /20 (75%)\nAda,5,6\nBo,7,8",
        BLACKBOARD.format("Quiz (25%) [Total Pts: 10 Score] |1,Essay (75%) [Total Pts: 20 Score] |2", "5,6", "7,8"),
        "OrgDefinedId,Quiz Points Grade <Numeric MaxPoints:10 Weight:50 Category:Tests CategoryWeight:50>,"
        "Essay Points Grade <Numeric MaxPoints:20 Weight:75>,End-of-Line Indicator\n#1,5,6,#",
        "learner_id,item,score,max_score,weight\na,Quiz,5,10,25\na,Essay,6,20,75\nb,Quiz,7,10,25",
        "learner_id,category,category weight,item,score,out of\na,All,100,Quiz,5,10\na,All,100,Essay,6,30",
    ],
)  # fmt: skip
def test_stated_weights_are_kept(content):
    assert read(content)[1].assessments["weight"].tolist() == [25, 75]


def test_a_percentage_that_is_a_maximum_is_no_weight():
    assert "weight" not in read("Name,Quiz (100%),Essay (100%)\nAda,55,60\nBo,70,81", max_scores={"*": 100})[1].assessments  # fmt: skip


def test_ohio_states_sections_keep_their_groups_weights(workspace):
    raw = pd.read_csv(real("gradebooks/osu-canvas-marks.csv")).query(
        "section in (6580, 11278, 6753)"
    )
    path = workspace.path.parent / "marks.csv"
    raw.to_csv(path, index=False)
    import_files(workspace, path)
    view = workspace.course("2221 Sp23").view()
    theirs = raw[raw["section"] == 6580].drop_duplicates("item").set_index("item")
    weights = view.assessments.set_index("assessment_id")["weight"].groupby(theirs["group"]).sum()
    assert weights.to_dict() == pytest.approx(theirs.groupby("group")["group_weight"].first().to_dict())  # fmt: skip
    assert (len(view.learners), len(workspace.course("2221 Sp20").view().learners)) == (44, 41)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("Name,Quiz /10,absences\nAda,5,6\nBo,7,0", "absences"),
        ("Name,Quiz /10,Days absent\nAda,5,6\nBo,7,0", "Days absent"),
        ("Student,ID,Section,Quiz (1),Roll Call Attendance (2)\n  Points Possible,,,10,100\nAda,7,9A,5,90", "Roll Call Attendance (2)"),
        ("First name,Last name,Quiz: Cells (Percentage),Attendance: Labs (Percentage)\nAda,Fenn,50 %,90 %", "Attendance: Labs (Percentage)"),
    ],
)  # fmt: skip
def test_a_figure_for_attendance_is_not_work_unless_the_teacher_says_so(content, column):
    table, batch = read(content)
    assert (roles(table)[column], len(batch.assessments)) == ("not used", 1)
    assert len(read(content, roles={column: "item"}, max_scores={"*": 100})[1].assessments) == 2
