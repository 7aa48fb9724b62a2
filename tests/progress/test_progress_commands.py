import io
import subprocess
import sys
from datetime import datetime

import pypdf
import pytest

from analytics.attention.followups import follow_up
from tests.builders import ROOT, make_course, real
from tests.messages.one import draft
from tests.weekly_class import NAMES, ben_leaves, log, marks, on

JSON = ("--format", "json")


@pytest.fixture
def course(workspace, set_clock):
    set_clock(on(21))
    roster = [
        {"learner_id": name, "name": f"{name.title()} Łąka", "group": "AB"[n % 2] if n else None}
        for n, name in enumerate(NAMES)
    ]
    style = {"processing": 1, "perception": 1, "input": 1, "understanding": 1, "source": "ils"}
    return make_course(
        workspace,
        learners=roster,
        events=log(21, ben_leaves(10)),
        scores=marks("Essay", 4) + marks("Quiz", 11, ben=None),
        styles=[style | {"learner_id": name} for name in NAMES],
    )


def pages(path):
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(path.read_bytes())).pages]


def test_attention_prints_the_flagged_or_everyone(course, cli):
    [row] = cli("attention", "--course", "Class", *JSON).rows
    assert (row["learner_id"], row["risk"], row["flagged"]) == ("ben", 1, True)
    assert "last seen on 17 January" in row["reasons"]
    early = cli("attention", "--course", "Class", "--as-of", "2024-01-15", "--all", *JSON).rows
    assert [row["flagged"] for row in early] == [False] * 10
    assert "Ben Łąka" in cli("attention", "--course", "Class").out


def test_completion_groups_add_up_to_the_class(course, cli, set_clock):
    set_clock(on(100))
    rows = cli("completion", "--course", "Class", "--by", "group", *JSON).rows
    assert list(rows[0]) == ["group", "day", "completed", "low", "high", "remaining"]
    starters = {row["group"]: row["remaining"] for row in rows if row["day"] == 0}
    assert starters == {"A": 4, "B": 5, "Unknown": 1}
    assert {row["group"]: row["completed"] for row in rows}["B"] == pytest.approx(0.8)
    by_style = cli("completion", "--course", "Class", "--by", "style", *JSON)
    assert {row["group"] for row in by_style.rows} == {"SqSnViA"}
    assert "half the class has opened" in by_style.err
    for table, size in {"summary": 1, "lessons": 15, "learners": 10, "stalls": 1}.items():
        assert len(cli("completion", "--course", "Class", "--table", table, *JSON).rows) == size


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["completion", "--by", "height"], "Choose one of: group"),
        (["attention", "--track-record"], "outcome column"),
        (["report", "--out", "marks.csv"], "End it with .pdf"),
        (["report", "--out", "a.pdf", "--learner", "zed"], "no learner"),
    ],
)
def test_mistakes_get_a_remedy(course, cli, arguments, message):
    result = cli(*arguments, "--course", "Class")
    assert result.code == 1 and message in result.err


def test_the_class_report_has_the_list_and_the_pace(course, cli, tmp_path):
    assert cli("report", "--course", "Class", "--out", tmp_path / "week.pdf").code == 0
    [page] = pages(tmp_path / "week.pdf")
    for words in ("Ben Łąka", "Gone quiet", "9 of 10 learners are up to date", "For staff only"):
        assert words in page


def test_a_learners_page_has_no_label_note_or_other_child(course, cli, tmp_path):
    follow_up(course, "ben", "note", datetime(2024, 1, 29), note="Parents separating")
    assert (
        cli("report", "--course", "Class", "--each-learner", "--out", tmp_path / "a.pdf").code == 0
    )
    everyone = pages(tmp_path / "a.pdf")
    assert [page.count("Łąka") for page in everyone] == [1] * 10
    assert "Last active on 17 January 2024" in everyone[1]
    assert "Missing" in everyone[1]
    for word in ("separating", "SqSnViA", "Visual", "Sequential", "Gone quiet"):
        assert word not in "".join(everyone)


def test_a_draft_names_the_work_and_one_step_but_no_classmates(course):
    message = draft(course.view(), "ben")
    assert message.startswith("Hello Ben,\n\nI haven't seen you in Class for a while")
    assert "A good next step is “Quiz”" in message
    assert " of 10" not in message


def test_the_list_needs_no_heavy_library(course):
    script = """
import sys
from analytics.attention.listing import attention
from analytics.progress.outlook import outlook
from analytics.store.workspace import Workspace
import pages.parts.this_week.cards, pages.parts.this_week.tables
view = Workspace().course("Class").view()
attention(view), outlook(view)
print([name for name in ("sklearn", "scipy", "altair", "typst") if name in sys.modules])
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert ran.stdout.strip() == "[]", ran.stderr


def test_the_dublin_class_from_its_own_files(cli):
    files = real("moodle-dublin/log.csv"), real("moodle-dublin/grades.csv")
    assert cli("import", *files, "--course", "D", "--year", 2018, "--max-score", 100).code == 0
    assert (
        len(cli("attention", "--course", "D", "--as-of", "2018-03-05", "--all", *JSON).rows) == 113
    )
    assert cli("completion", "--course", "D", *JSON).rows[0]["remaining"] == 113
    record = cli("attention", "--course", "D", "--track-record", *JSON)
    total = {
        m: sum(r["auc"] for r in record.rows if r["method"] == m)
        for m in ("This list", "Days idle")
    }
    assert total["This list"] > total["Days idle"] and "“Overall”" in record.err
