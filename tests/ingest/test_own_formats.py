"""Plain files, teachers' own sheets, ILS results, and files that need a mapping."""

# ruff: noqa: E501  (a line of a file reads best whole)

import pytest

from analytics.ingest import samples
from analytics.ingest.options import Question
from analytics.ingest.recognise import Unrecognised
from tests.ingest.uploads import add, bad_cells, file, read, reasons, rows, stored

pytestmark = pytest.mark.slow

DIMENSIONS = ("processing", "perception", "input", "understanding")


def scores(text, **options):
    styles = read(text, **options)[1].styles
    return [[sign and sign * (size or 100) for sign, size in zip(row[:4], row[4:], strict=True)]
            for row in rows(styles, *DIMENSIONS, *(f"{name}_size" for name in DIMENSIONS))]  # fmt: skip


def test_the_papers_log_carries_a_lesson_along_its_path():
    view = stored(
        "Learner-Id,Resource Access Time,Transaction Access Path\n"
        '1,1 March 2020,"Module 1 Lesson 1 Example, Introduction"\n2,4 March 2020,Module 1 Lesson 2 Exercises\n'
    ).view
    assert rows(view.resources, "resource_id", "lesson", "kind") == [
        ("Module 1 Lesson 1 Example", "Lesson 1", "example"),
        ("Module 1 Lesson 1 Introduction", "Lesson 1", "introduction"),
        ("Module 1 Lesson 2 Exercises", "Lesson 2", "exercise"),
    ]
    assert rows(view.events, "learner_id", "daily") == [("1", True), ("1", True), ("2", True)]


def test_a_roster_keeps_groupings_and_nothing_private():
    lines = [
        f"s{n},{'Teacher' if n == 0 else 'student'},{'FM'[n % 2]},{n % 2},hunter{n % 2},Street {n % 2},555 010{n},{70 + n}"
        for n in range(6)
    ]
    _, batch = read(
        "Student ID,Role,Sex,Year,Password,Home address,Extra,Prior score\n" + "\n".join(lines)
    )
    assert batch.kind == "roster"
    assert rows(batch.people, "role", "gender", "prior_score")[:2] == [
        ("staff", "female", 70),
        ("learner", "male", 71),
    ]
    assert set(batch.traits["trait"]) == {"Year"}
    assert not len(batch.scores)


def test_a_roster_may_hold_styles():
    _, batch = read("learner_id,group,processing,input,q_input\ns1,A,-5,3,b\n")
    assert batch.roster
    assert rows(batch.styles, "source", "processing", "input") == [
        ("ils", -1, 1),
        ("short", None, -1),
    ]


def test_ids_that_a_spreadsheet_took_for_numbers():
    assert read('id\n1042.0\n"2,042"\n007\n')[1].people["source_id"].tolist() == [
        "1042",
        "2042",
        "007",
    ]
    assert read("id\n546.652\n２８４００\n")[1].people["source_id"].tolist() == ["546652", "28400"]
    assert "rounded" in reasons(read("id\n1.23457E+11\n5\n")[0])[0][2]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("name,Quiz,Assignment,Grade\nAda,70,81,75\nBen,64,90,77\n", "marks"),
        ("name,Assignment,Grade\nAda,Essay,75\nBen,Essay,77\n", "scores"),
        ("name,gender,grade,age\nAda,F,9,13-18\nBen,M,10,13-18\n", "roster"),
    ],
)
def test_headers_with_two_meanings(text, kind):
    table, batch = read(text, max_scores={"*": 100})
    assert (batch.kind, reasons(table)) == (kind, [])


def test_a_log_with_the_date_and_the_clock_apart():
    _, batch = read("Date,Time,User,Item\n23/03/2025,2:05 PM,s1,r1\n")
    assert rows(batch.events, "time") == [("2025-03-23 14:05:00",)]


def test_a_teachers_mark_sheet():
    table, batch = read(
        "Out of,,20,50,,\nNo,Pupil,Test,Test,Total,Comment\n1,Max,15,EX,15,Good\n2,Min,abs,40,40,\n3,Ada,0,-,0,\n"
        "4,Ben,150,9,9,\n,Average,7,40,,\n\nGrade,Count\n,A,2\n,B,1\n"
    )
    assert batch.people["name"].tolist() == ["Max", "Min", "Ada", "Ben"]
    assert rows(batch.assessments, "assessment_id", "is_total") == [
        ("Test", False),
        ("Test (2)", False),
        ("Total", True),
    ]
    assert rows(batch.scores, "person", "score", "max_score", "excused")[:4] == [
        (0, 15, 20, False), (2, 0, 20, False), (0, None, 50, True), (1, 40, 50, False),
    ]  # fmt: skip
    assert bad_cells(table) == [(6, "Test", "A mark above its maximum")]


@pytest.mark.parametrize(
    ("header", "mark", "title", "maximum"),
    [
        ("Quiz [15]", 7, "Quiz", 15),
        ("Quiz (15 marks)", 7, "Quiz", 15),
        ("Exam %", 45, "Exam", 100),
        ("Exam (%)", 0.45, "Exam", 1),
        ("Exam (30%)", 75, "Exam (30%)", 100),
        ("Test (2)", 75, "Test (2)", 100),
        ("Test 14/3", 75, "Test 14/3", 100),
    ],
)
def test_what_a_header_says_of_its_maximum(header, mark, title, maximum):
    text = f"name,{header}\nAda Lee,{mark}\nBen Ode,\n\nAlicia Key,{mark}\n"
    if title == header:
        with pytest.raises(Question, match="--max-score"):
            read(text)
    _, batch = read(text, max_scores={"*": "likely"})
    assert rows(batch.scores, "assessment_id", "max_score") == [(title, maximum)] * 2


def test_a_maximum_is_asked_for_once(workspace):
    with pytest.raises(Question, match="--max-score"):
        add(workspace, "name,Quiz\nAda,7\n")
    assert workspace.course_names() == []
    add(workspace, "name,Quiz\nAda,7\n", max_scores={"*": 8})
    add(workspace, "name,quiz\nAda,7\nBen,4\n")
    assert workspace.course("Class").view().scores["percent"].tolist() == [87.5, 50]


def test_a_mark_finds_the_resource_of_its_title():
    view = stored(
        "resource_id,title\nr1,Cells quiz\nr2,Essay\nr3,Essay\n",
        "name,Cells Quiz /10,Essay /10\nAda,7,8\n",
    ).view
    assert rows(view.assessments, "title", "resource_id") == [("Cells Quiz", "r1"), ("Essay", None)]


OURS = "learner_id,processing,perception,input,understanding\n"
THEIRS = "Name,ACT/REF,SEN/INT,VIS/VRB,SEQ/GLO\n"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (OURS + "s1,+7,−3,11.0,-1", {}),
        (THEIRS + "Ada,7a,3 B,a11,1b", {}),
        (THEIRS + "Ada,Act.7,3 Int,VISUAL 11,Gl.1", {}),
        (THEIRS + "Ada,-7,3,-11,1", {"ils_scores": "b-positive"}),
        (THEIRS + "Ada,9,4,11,5", {"ils_scores": "counts"}),
        (
            "Name,Understanding,Size,Input,Size,Perception,Size,Processing,Size\nAda,GLO,1,VIS,11,INT,3,ACT,7",
            {},
        ),
        (
            "Name,Active,Reflective,Sensing,Intuitive,Visual,Verbal,Sequential,Global\nAda,9,2,4,7,11,0,5,6",
            {},
        ),
    ],
)
def test_ils_scores_in_every_notation(text, options):
    assert scores(text, **options) == [[7, -3, 11, -1]]


def test_a_pole_alone_has_no_size():
    assert scores(OURS + "s1,Reflexivo,Sensing,,Global") == [[-100, 100, None, -100]]


@pytest.mark.parametrize("text", [THEIRS + "Ada,-7,3,-11,1", OURS + "s1,9,4,10,6"])
def test_scores_whose_meaning_is_unsaid_are_asked_about(text):
    with pytest.raises(Question, match="--ils-scores"):
        read(text)


@pytest.mark.parametrize("cell", ["4", "0", "13", "Visual", "S"])
def test_an_impossible_score_is_rejected_with_its_column(cell):
    table, _ = read(OURS + f"s1,{cell},1,1,1\ns2,3,-5,1,1\n")
    assert rows(table.bad_cells(), "line", "column") == [(2, "processing")]


@pytest.mark.parametrize(
    ("header", "a", "b", "options"),
    [
        ("ils_{}", "a", "B", {}),
        ("p{}", "1", "2", {}),
        ("Q{}", "0", "1", {"ils_a": {"*": "0"}}),
        ("{}. Which?", "a) This", "(b) That", {}),
        (
            "Which of pair {}?",
            "Up {}",
            "Down {}",
            {"ils_a": {str(n): f"Up {n}" for n in range(1, 45)}},
        ),
    ],
)
def test_ils_answers(header, a, b, options):
    """Odd items a and even items b score +11, −11, +11, −11 on the published sheet."""
    items = range(1, 45)
    text = f"name,{','.join(header.format(n) for n in items)}\nAda,{','.join((b, a)[n % 2].format(n) for n in items)}\n"
    assert scores(text, **options) == [[11, -11, 11, -11]]
    if options:
        with pytest.raises(Question, match="--ils-a"):
            read(text)


def test_a_survey_by_group():
    _, batch = read("group,Q1,Q2\nA,4,5\nA,4,\nB,2,1\n", "After.csv")
    assert rows(batch.answers, "survey", "group", "question", "answer")[2:4] == [
        ("After", "B", "Q1", "2"),
        ("After", "A", "Q2", "5"),
    ]


def test_a_mapping_is_remembered_for_next_weeks_file(workspace, cli, tmp_path):
    path = tmp_path / "visits.csv"
    path.write_text("Weekly visits\nWer,Was,Wann\ns1,r1,2025-03-03 09:00\ns1,r2,2025-03-03 09:05\n")
    refused = cli("import", path, "--course", "A")
    assert (refused.code, "--map" in refused.err, "Wer, Was and Wann" in refused.err) == (
        1,
        True,
        True,
    )
    mapping = ["--map", "learner_id=wer", "--map", "resource_id=2", "--map", "time=Wann"]
    assert (
        cli("import", path, "--course", "A", *mapping, "--format", "json").rows[0]["rows_new"] == 2
    )
    [receipt] = add(workspace, "Wann;Wer;Was\n2025-03-10 09:00;s1;r3\n", course="A")
    assert (receipt.kind, receipt.rows_new) == ("log", 1)


@pytest.mark.parametrize("headers", ["student,thing,moment", "timestamp,user_id,page"])
def test_a_log_with_strange_headers_is_not_taken_for_something_else(headers):
    with pytest.raises(Unrecognised):
        read(f"{headers}\ns1,4,x\ns1,5,y\ns1,6,z\ns2,4,x\n")


@pytest.mark.parametrize("name", samples.TEMPLATES)
def test_each_template_imports_once_filled_in(name):
    header = samples.template(name).decode().strip()
    cell = {"time": "2025-03-04", "Resource Access Time": "4 March 2025", "score": "70", "Quiz 1 (out of 10)": "7",
            "2025-09-01": "Present", "processing": "3a", "ils_1": "a", "Your first question?": "4", "Transaction Access Path": "Lesson 1 Example"}  # fmt: skip
    row = ",".join(
        cell.get(column, "x1" if column.lower().endswith("id") else "")
        for column in header.split(",")
    )
    table, batch = read(file(f"{header}\n{row}\n"))
    kinds = {"mark-sheet": "marks", "ils-answers": "styles", "access-paths": "paper-log"}
    assert (batch.kind, reasons(table)) == (kinds.get(name, name), [])
