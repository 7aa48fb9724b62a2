"""Every column and cell is used or reported, and nothing that changes a figure is assumed."""

# ruff: noqa: E501  (a line of a file reads best whole)

import json
from pathlib import Path

import pytest

from analytics import api
from analytics.course import CourseSettings
from analytics.errors import AnalyticsError
from analytics.ingest.options import Question
from analytics.ingest.recognise import Unrecognised
from tests.builders import real
from tests.ingest.uploads import add, bad_cells, read, reasons, roles, rows, stored

pytestmark = pytest.mark.slow

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults"
LIKELY = {"max_scores": {"*": "likely"}}


def fault(name):
    return (FAULTS / name).read_bytes()


def marks(batch):
    """Each item's maximum and marks."""
    by_item = batch.scores.groupby("assessment_id", sort=False)
    return {item: (theirs["max_score"].max(), theirs["score"].tolist()) for item, theirs in by_item}


def question(content, **options):
    with pytest.raises(Question) as asked:
        read(content, **options)
    return asked.value


THREE = ["Ada Fenn", "Bo Gale", "Cy Holt"]


@pytest.mark.parametrize(
    ("name", "options", "names", "right"),
    [
        ("titles-above-names.csv", {}, THREE, {"Cells test": (10, [9, 7, 5]), "Plants test": (20, [18, 12, 15])}),
        ("marks-with-gender.csv", LIKELY, THREE, {"Algebra": (100, [71, 55, 45]), "Geometry": (100, [82, 61, 67]), "Fractions": (100, [65, 90, 70])}),
        ("row-numbers.csv", {"max_scores": {"*": 10}}, ["Ana Soto", "Luis Vega", "Eva Rey"], {"prueba": (10, [7, 8, 6]), "final": (10, [10, 9, 7])}),
        ("one-word.csv", {}, THREE, {"Ch1": (10, [7, 6, 5]), "Ch2": (10, [8, 4]), "Ch3": (10, [9, 5, 3])}),
        ("stray-number.csv", {}, THREE, {"Lab": (100, [80, 60, 70]), "Exam": (100, [60, 40, 50])}),
        ("cp1252-spanish.csv", {}, ["Iñaki Muñoz", "Begoña Peña", "Luis Ortega"], {"Quiz": (20, [12, 14, 9])}),
        ("scores-without-maximum.csv", LIKELY, ["Tom Baker", "Priya Patel", "Sam Jones"], {"Vocab": (10, [9, 10, 8]), "Vocab 2": (10, [10, 7, 9])}),
        ("scores-with-row-numbers.csv", {"columns": {"name": "Kid", "resource_id": "Thing", "score": "Got"}}, ["Tom Baker", "Priya Patel"], {"Map 1": (100, [70, 80]), "Map 2": (100, [60, 65])}),
    ],
)  # fmt: skip
def test_a_teachers_marks(name, options, names, right):
    _, batch = read(fault(name), **options)
    assert (batch.people["name"].tolist(), marks(batch)) == (names, right)


@pytest.mark.parametrize(
    ("name", "option", "words"),
    [
        ("marks-with-gender.csv", "max_scores", "Algebra=100"),
        ("scores-without-maximum.csv", "max_scores", "Vocab=10 and Vocab 2=10"),
        ("register.csv", "codes", "P=present, A=absent, L=late"),
        ("scores-with-row-numbers.csv", "columns", "not recognised"),
        ("thousands.csv", "decimal", "“1.058”"),
        ("resaved-after.csv", "encoding", "“ZoÃ© Caron” in file.csv looks garbled"),
    ],
)
def test_what_a_file_leaves_open_is_asked(name, option, words):
    asked = question(fault(name))
    assert (asked.option, words in str(asked)) == (option, True)


def test_answers_settle_those_files():
    assert read(fault("thousands.csv"), decimal="comma")[1].events["duration_seconds"].tolist() == [1058, 96]  # fmt: skip
    table, batch = read(fault("register.csv"), kind="roster")
    assert (len(batch.people), len(batch.traits)) == (4, 0)
    assert list(roles(table).values()) == ["who", "not used", "not used", "not used"]
    assert read(fault("resaved-after.csv"), encoding="utf-8")[1].people["name"][0] == "ZoÃ© Caron"
    assert read(fault("resaved-before.csv"))[1].people["name"][0] == "Zoé Caron"


def test_one_bad_cell_is_reported_and_a_stray_row_too():
    table, _ = read(fault("one-word.csv"))
    assert (bad_cells(table), reasons(table)) == ([(3, "Ch2 /10", "Not a mark")], [])
    assert [line for line, *_ in reasons(read(fault("stray-number.csv"))[0])] == [6, 7]


@pytest.mark.parametrize(
    ("name", "people"),
    [
        ("footer.csv", [("1", "Ada Fenn"), ("2", "Bo Gale"), ("3", "Cy Holt")]),
        ("id-header.csv", [("501", "Ada Fenn"), ("502", "Bo Gale")]),
    ],
)
def test_rosters(name, people):
    _, batch = read(fault(name))
    assert (batch.kind, rows(batch.people, "source_id", "name")) == ("roster", people)


@pytest.mark.parametrize(("name", "questions"), [("separator.csv", 8), ("forms-timestamp-last.csv", 2)])  # fmt: skip
def test_forms(name, questions):
    answers = read(fault(name))[1].answers
    assert answers[["response", "question"]].nunique().tolist() == [6, questions]
    assert answers["person"].isna().all()


def test_indonesian_poles():
    styles = read(fault("ils-indonesian.csv"))[1].styles
    assert rows(styles, "processing", "perception", "input", "understanding") == [(1,) * 4, (-1,) * 4]  # fmt: skip


def test_every_day_of_the_week():
    days = read(fault("weekday-log.csv"))[1].events["time"].dt.day
    assert days.tolist() == [15, 16, 17, 18, 23, 26]


def test_last_years_class_is_on_no_working_list(workspace):
    add(workspace, fault("two-cohorts.csv"))
    view = workspace.course("Class").view("2025-10-29")
    assert set(view.learners["learner_id"]) == {str(n) for n in range(100, 106)}
    assert set(api.attention(view)["learner_id"]) <= set(view.learners["learner_id"])


@pytest.mark.parametrize(
    ("header", "cells", "total"),
    [
        ("Total internal reflection quiz", (9, 4), False),
        ("Average speed", (9, 4), False),
        ("Average speed", (7.5, 5.5), True),
        ("Total CA", (9, 4), True),
        ("Homework total", (9, 4), True),
        ("Total del curso", (9, 4), True),
    ],
)
def test_a_total_is_known_by_its_title_or_by_adding_up(header, cells, total):
    text = f"Name,A /10,B /10,{header} /10\nAda,7,8,{cells[0]}\nBo,6,5,{cells[1]}\n"
    assert read(text)[1].assessments["is_total"].tolist() == [False, False, total]
    assert read(fault("total-in-title.csv"))[1].assessments["is_total"].tolist() == [False] * 3


@pytest.mark.parametrize(
    "text",
    [
        "Name,Essay,Test\nAda,A,B\nBo,B,B\nCy,A,C\nDi,B,C\n",
        "Name,Wk1,Wk2,Wk3\nAda,/,O,/\nBo,/,/,O\nCy,O,/,/\nDi,/,/,/\n",
        "Name,Maths,English\nAda,A,B\nBo,B,B\nCy,A,C\nDi,B,C\n",
        "Name,Mon,Tue\nAda,✓,✓\nBo,x,✓\nCy,✓,x\nDi,x,x\n",
        "Name,03/03/2025\nAda,P\nBo,A\nCy,P\nDi,P\n",
        "Name,Seite,Aufrufe am\nAda,Zellen,2025-03-03\nBo,Pflanzen,2025-03-04\n",
    ],
)
def test_a_file_of_which_little_is_used_is_no_quiet_roster(text):
    assert question(text).option in ("scale", "codes", "kind")
    assert read(text, kind="roster")[1].roster


def test_a_schools_roster_with_private_columns_is_not_queried():
    table, _ = read("Name,Class,Phone,Address,Notes\nAda,9A,555 0101,1 High St,Shy\nBo,9B,555 0102,2 High St,\n")  # fmt: skip
    assert list(roles(table).values()) == ["who", "group", "not used", "not used", "not used"]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Test /80 marks\nAda Fenn,45\nBo Gale,72\n",
        "Name,Test - 80 points\nAda Fenn,45\nBo Gale,72\n\nMean,58.5\nPass rate,100%\n",
        "Name,Test /80 (40%)\nAda Fenn,45\nBo Gale,72\n\nMs Smith to check\nUpdated 3 March\n",
        "Name,Test\n,/80\nAda Fenn,45\nBo Gale,72\n",
        "Name,Test,Out of\nAda Fenn,45,80\nBo Gale,72,80\n",
        "Class 9B,\n,Test\nOut of,80\nName,\nAda Fenn,45\nBo Gale,72\n",
    ],
)
def test_ways_to_state_a_maximum_and_to_end_a_sheet(text):
    _, batch = read(text)
    assert (len(batch.people), marks(batch)) == (2, {"Test": (80, [45, 72])})


SCORES = "learner_id,resource_id,score\n"


def test_a_maximum_is_never_taken_from_the_best_mark():
    asked = question("Name,Test\nAda,45\nBo,72\n")
    assert asked.items == {"Test": (72, 100)}
    assert question("Name,Final\nAda,45\nBo,72\n").option == "max_scores"
    assert question("Name,Assessment,Mark\nAda,Test,45\nBo,Test,72\n").option == "max_scores"


def test_the_plain_scores_file_is_out_of_100_unless_that_is_implausible():
    assert marks(read(SCORES + "a,r,45\nb,r,72\n")[1]) == {"r": (100, [45, 72])}
    assert list(question(SCORES + "a,r,45\nb,r,72\na,q,9\nb,q,10\nc,q,7\n").items) == ["q"]
    assert list(question(SCORES + "a,r,145\nb,r,172\n").items) == ["r"]


def test_noughts_do_not_settle_next_weeks_maximum(workspace):
    add(workspace, "Name,Quiz\nAda,0\n")
    with pytest.raises(Question, match="Quiz=10"):
        add(workspace, "Name,Quiz\nAda,0\nBo,9\n")


def test_a_total_that_adds_up_is_out_of_its_items():
    assert marks(read("Name,A /30,B /50,Total\nAda,20,25,45\nBo,25,40,65\n")[1])["Total"][0] == 80


def test_9999_is_no_leaving_date_and_a_bad_one_keeps_the_learner():
    table, batch = read("id,joined,withdrawn\ns1,2025-01-06,9999-12-31\ns2,2025-01-06,soon\n")
    assert rows(batch.people, "source_id", "joined", "withdrawn", "tells_withdrawals") == [
        ("s1", "2025-01-06 00:00:00", None, True),
        ("s2", "2025-01-06 00:00:00", None, False),
    ]
    assert bad_cells(table) == [(3, "withdrawn", "Not a real date")]


def test_a_real_list_of_marks_keeps_its_extra_credit():
    """Its README: 24,492 rows, 516 ids, 244 blanks, 2,574 zeros, and marks above `out_of`."""
    table, batch = read(real("gradebooks/osu-canvas-marks.csv").read_bytes())
    assert (len(batch.people), (batch.scores["score"] == 0).sum()) == (516, 2574)
    assert len(batch.scores) == 24_492 - 244 - batch.rows_rejected
    assert batch.rows_rejected == 0
    assert roles(table)["late"] == "not used"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Name\nInès Lefèvre\nPat Gale\n"),
        ("cp1252", "Name\nJoão Conceição\nSøren Ågård\nJürgen Müßig\n"),
        ("cp1251", "Name\nИван Петров\nАнна Смирнова\nОлег Иванов\nМария Кузнецова\n"),
        ("cp932", "Name\n山田 太郎\n佐藤 花子\n鈴木 一郎\n高橋 さくら\n田中 ゆき\n伊藤 健\n"),
        ("gbk", "Name\n王伟\n李娜\n张敏\n刘洋\n陈静\n杨帆\n赵磊\n黄丽\n周杰\n吴刚\n"),
        ("big5", "Name\n陳怡君\n林志明\n黃雅婷\n張家豪\n李淑芬\n王建國\n吳美玲\n"),
        ("cp949", "Name\n김민준\n이서연\n박지훈\n최수빈\n정하은\n"),
    ],
)
def test_western_cyrillic_and_cjk_lists_are_detected(encoding, text):
    assert read(text.encode(encoding))[1].people["name"].tolist() == text.splitlines()[1:]


def test_any_other_encoding_is_named_and_can_be_changed(cli, tmp_path):
    assert read(fault("cp1252-french.csv"))[1].people["name"][0] == "Inès Lefèvre"
    (path := tmp_path / "a.csv").write_bytes("Name\nJiří Dvořák\nPat Gale\n".encode("cp1250"))
    command = "import", path, "--course", "A", "--dry-run"
    assert "Some names, read as Western (Windows-1252): Jiøí Dvoøák" in cli(*command).err
    assert "(Windows-1250): Jiří Dvořák" in cli(*command, "--encoding", "cp1250").err
    for wrong in ("utf-8", "nonsense", "hex"):
        assert f"cannot be read as “{wrong}”" in cli(*command, "--encoding", wrong).err


def test_json_with_a_broken_character_is_refused():
    data = json.dumps([{"name": "Zoé"}, {"name": "Bo"}], ensure_ascii=False).encode("utf-8-sig")
    with pytest.raises(AnalyticsError):
        read(data.replace(b"Bo", b"B\xff"))


SHEET = "Name,House,Essay /20,Effort /5,Sum /25\nAda Fenn,Red,12,4,16\nBo Gale,Blue,15,x1,15\n"


def test_the_command_says_what_it_understood_and_takes_other_roles(cli, workspace, tmp_path):
    (path := tmp_path / "marks.csv").write_text(SHEET)
    tried = cli("import", path, "--course", "A", "--dry-run", "--format", "json")
    assert [row["role"] for row in tried.rows] == ["who", "not used", "item", "item", "total"]
    assert workspace.course_names() == []
    for sentence in (
        "2 learners; 3 marks on 2 items, and 1 total.",
        "Items: Essay out of 20 and Effort out of 5. Totals: Sum out of 25.",
        "(not needed): House.",
        "1 cell could not be used, line 3: Not a mark (“x1” under “Effort /5”).",
    ):
        assert sentence in tried.err
    assert "no column “Nope”" in cli("import", path, "--course", "A", "--role", "Nope=none").err

    changes = "--role", "House=group", "--role", "4=none", "--role", "sum /25=item"
    added = cli("import", path, "--course", "A", *changes)
    assert "Not used (you chose that): Effort /5." in added.err
    view = workspace.course("A").view()
    assert sorted(view.assessments["title"]) == ["Essay", "Sum"]
    assert view.learners["group"].tolist() == ["Red", "Blue"]

    [again] = add(workspace, SHEET, course="A", roles={"Effort /5": "auto"})
    assert again.columns["role"].tolist() == ["who", "group", "item", "item", "item"]


def test_a_platforms_columns_can_be_changed_too():
    text = "Student,ID,Section,Lab (11),Oral (12)\nPoints Possible,,,10,5\nAda Fenn,1,A,9,4\n"
    view = stored(text, roles={"Lab (11)": "none", "Oral (12)": "total"}).view
    assert (len(view.assessments), view.totals["score"].tolist()) == (0, [4])


def test_the_receipt_says_who_is_staff_and_why(workspace):
    [receipt] = add(workspace, "name,role\nAda Fenn,student\nTess Tutor,teacher\n")
    assert receipt.understood.contents == "1 learner and 1 staff."
    assert "Tess Tutor (a file says so)" in receipt.understood.staff


MAPPING = {"kind": "log", "columns": {"learner_id": 1, "resource_id": 2, "time": 3}}


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ("s1,r1,2025-03-03 09:00\n", "s2,r2,2025-03-10 09:00\n", {"header_row": 0}),
        ("Wer,Was,Wann\ns1,r1,2025-03-03\n", "Wer,Wo,Was,Wann\ns2,Lab,r2,2025-03-10\n", {}),
    ],
    ids=["no headers", "a column more"],
)
def test_a_mapping_is_remembered_until_it_is_undone(workspace, first, second, options):
    add(workspace, "id\ns1\ns2\n")
    [mapped] = add(workspace, first, **MAPPING, **options)
    [recalled] = add(workspace, second)
    course = workspace.course("Class")
    assert rows(course.whole().events, "learner_id", "resource_id") == [("s1", "r1"), ("s2", "r2")]
    api.undo(course, mapped.id, recalled.id)
    with pytest.raises(Unrecognised):
        add(workspace, second)


def test_undoing_a_courses_only_file_removes_it_unless_something_was_entered(workspace):
    for name in ("Slip", "Meant"):
        add(workspace, "id\ns1\n", course=name)
    workspace.course("Meant").save(CourseSettings(subject="Biology"))
    for course in workspace.courses():
        api.undo(course)
    assert workspace.course_names() == ["Meant"]


@pytest.mark.parametrize("header", ["Timestamp", "group"])
def test_a_total_under_anonymous_responses_is_no_response(header):
    lines = [f"2025-03-2{n} 10:00,{n + 1},4" for n in range(4)]
    text = "\n".join([f"{header},Was it clear?,Was it useful?", ",-,-", *lines, "Total,10,16"])
    table, batch = read(text)
    assert batch.answers["response"].nunique() == 4
    assert reasons(table) == [
        (2, "excluded", "Has no answers"),
        (7, "excluded", "A total or an average"),
    ]
