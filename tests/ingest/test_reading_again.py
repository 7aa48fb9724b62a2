"""Decoding class lists, and correcting how a file was read by adding it again."""

import pytest

from analytics.ingest.importing import preview_files, undo
from analytics.ingest.mappings import RememberedMappings
from analytics.store import database
from analytics.store.imports import past_imports
from tests.ingest.uploads import add, file, read, snapshot, workbook

pytestmark = pytest.mark.slow

PLAIN = [f"{first} {last}" for first in ("Ada", "Conor", "Emma") for last in ("Kelly", "Ryan")]
LOG = "learner_id,resource_id,time\n" + "".join(
    f"s1,r1,0{day}/0{month}/2025 1{day}:00\n" for day, month in ((1, 2), (2, 2), (3, 3), (1, 4))
)
MARKS = "Name,Test /40,Oral /10\nAda Fenn,36,9\nBo Gale,30,7\n"
CZECH = "Name,Group\nJiří Dvořák,A\nPat Gale,B\n".encode("cp1250")


@pytest.mark.parametrize("others", [1, 6])
@pytest.mark.parametrize(
    "names",
    ["Seán Murphy,Siobhán Carroll", "Iván Gil,Adrián Sanz", "Tara O’Neill,Joe D’Arcy",
     "Siobhán O’Neill,Bjørn Åse"],
)  # fmt: skip
def test_western_names_whose_bytes_are_also_japanese(names, others):
    names = [*PLAIN[:others], *names.split(",")]
    text = "Name,Group\n" + "".join(f"{name},A\n" for name in names)
    assert read(text.encode("cp1252"))[1].people["name"].tolist() == names


def test_a_file_is_known_by_all_of_its_bytes():
    long = "learner_id,resource_id,time\n" + f"s1,{'r' * 999},2025-03-04 09:00\n" * 1100
    digests = {file(f"{long}s{n},r,2025-03-04 09:00\n").contents.digest for n in (1, 2)}
    assert len(digests) == 2


@pytest.mark.parametrize(
    ("content", "wrong", "right"),
    [
        (LOG, {"date_format": "dmy"}, {"date_format": "mdy"}),
        (CZECH, {}, {"encoding": "cp1250"}),
        (MARKS, {}, {"roles": {"Oral /10": "none"}}),
    ],
    ids=["dates", "encoding", "role"],
)
def test_a_correction_replaces_and_a_plain_repeat_keeps_it(workspace, content, wrong, right):
    add(workspace, content, **wrong)
    assert (
        "this file before"
        in preview_files(workspace, [file(content)], "Class", **right)[0].notes[0]
    )
    [receipt] = add(workspace, content, **right)
    course = workspace.course("Class")
    assert receipt.notes[0].startswith("This replaces import 1:")
    assert past_imports(course)["id"].tolist() == [2]
    [repeat] = add(workspace, content)
    assert (repeat.rows_new, repeat.replaced) == (0, ())
    add(workspace, content, course="Right at once", **right)
    assert snapshot(course.whole()) == snapshot(workspace.course("Right at once").whole())


def test_undoing_a_correction_forgets_the_columns_of_both(workspace):
    add(workspace, MARKS, roles={"Oral /10": "none"})
    add(workspace, MARKS, max_scores={"Test": 50})
    undo(workspace.course("Class"))
    assert workspace.course_names() == []
    assert workspace.setting(RememberedMappings).mappings == ()


def test_another_sheet_or_title_replaces_nothing(workspace):
    book = workbook(
        A=[["Name", "One /10"], ["Ada Fenn", 9]], B=[["Name", "Two /10"], ["Bo Gale", 7]]
    )
    quiz = "Timestamp,Name,Score,Why?\n03/01/2025 10:00:00,Ada Fenn,7 / 10,Because\n"
    for sheet in "AB":
        add(workspace, book, sheet=sheet)
        add(workspace, quiz, title=f"Quiz {sheet}", date_format="dmy")
    assert len(workspace.course("Class").whole().assessments) == 4
    assert add(workspace, book, sheet="B", max_scores={"Two": 20})[0].replaced == (3,)
    assert add(workspace, quiz, title="Quiz A", date_format="mdy")[0].replaced == (2,)


def test_a_plain_repeat_mends_what_release_1_read_differently(workspace):
    add(workspace, LOG, date_format="dmy")
    course = workspace.course("Class")
    right = snapshot(course.whole())
    with database.rewrite(course.files) as stored:
        stored.con.execute("UPDATE imports SET choices = NULL")
        stored.con.execute("UPDATE import_events SET action = 'post'")
    assert add(workspace, LOG, date_format="dmy")[0].replaced == (1,)
    assert snapshot(course.whole()) == right
