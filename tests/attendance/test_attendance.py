"""The register's counts and sentences, its command and its tab."""

import io
import zipfile

import pandas as pd
import pytest

from analytics import api
from analytics.attendance import headline, learner_sentence, register
from analytics.course.calendar import seen
from tests.builders import page_text
from tests.ingest.test_import_pages import control
from tests.ingest.test_registers import CLASS_LIST, ZOOM
from tests.ingest.uploads import add, rows, stored

REGISTER = (
    "learner_id,name,13/03/2025,14/03/2025,17/03/2025,18/03/2025\n"
    "a,Ada Fenn,P,L,E,A\nb,Bo Gale,P,P,A,A\nc,Cy Holt,P,P,P,P\nd,Di Ives,,,,\n"
)


@pytest.fixture(scope="module")
def view():
    return stored(REGISTER, yes=True).view.latest()


def test_late_counts_as_there_and_excused_is_left_out(view):
    counts = rows(api.attendance(view), "sessions", "present", "late", "absent", "excused", "rate")
    assert counts == [
        (4, 1, 1, 1, 1, 2 / 3),
        (4, 2, 0, 2, 0, 0.5),
        (4, 4, 0, 0, 0, 1),
        (0, 0, 0, 0, 0, None),
    ]
    assert rows(api.attendance_by_lesson(view), "lesson", "rate") == [
        ("13 Mar 2025", 1),
        ("14 Mar 2025", 1),
        ("17 Mar 2025", 0.5),
        ("18 Mar 2025", 1 / 3),
    ]
    assert rows(register.standing(view), "name", "in_a_row", "latest")[:2] == [
        ("Bo Gale", 2, "✓ ✓ ✕ ✕"),
        ("Ada Fenn", 1, "✓ L E ✕"),
    ]


def test_the_sentences_hold_on_each_day(view):
    assert headline(view) == "Bo Gale missed their last 2 lessons."
    assert headline(view.at("2025-03-18")) == "Bo Gale missed the latest lesson (17 Mar)."
    assert (
        headline(view.at("2025-03-15"))
        == "Nobody is marked absent from the latest lesson (14 Mar)."
    )
    assert register.overall(view) == (
        "Learners' attendance averages 72% over 4 lessons, with 3 absences."
    )
    assert (
        learner_sentence(view, "a")
        == "Came to 2 of 3 lessons (67%), 1 of them late. Excused from 1 more."
    )
    assert learner_sentence(view, "d") is None


def test_presence_counts_as_being_seen(view):
    assert rows(seen(view), "last") == [(f"2025-03-{day} 00:00:00",) for day in (14, 14, 18)] + [
        (None,)
    ]


def test_a_meeting_says_what_it_cannot_tell():
    alone = stored(ZOOM).view
    assert headline(alone) == "1 person joined the latest lesson (13 Mar 2025)."
    assert "Add a class list" in register.overall(alone)
    renamed = stored(
        CLASS_LIST, ZOOM + "Bo's phone,,03/13/2025 09:05:00 AM,03/13/2025 09:50:00 AM,45,Yes,No\n"
    )
    assert register.unlisted(renamed.view).startswith("Bo's phone joined a meeting")


def test_the_command_asks_once_and_export_and_erasure_reach_the_register(cli, tmp_path):
    (path := tmp_path / "register.csv").write_text(REGISTER)
    asked = cli("import", path, "--course", "9A")
    assert (asked.code, "--code likely" in asked.err) == (1, True)
    added = cli("import", path, "--course", "9A", "--code", "likely", "--code", "E=absent")
    assert "4 lessons, from 13 March to 18 March 2025 (7 present, 1 late, 4 absent)" in added.err
    listed = cli("attendance", "--course", "9A", "--format", "json").rows
    assert [row["absent"] for row in listed] == [2, 2, 0, 0]
    assert cli("correct", "--course", "9A", "--learner", "b", "--withdrawn", "2025-03-20").code == 0
    listed = cli("attendance", "--course", "9A", "--format", "json").rows
    assert [bool(row["withdrawn"]) for row in listed] == [False, True, False, False]
    theirs = cli("attendance", "--course", "9A", "--learner", "a", "--format", "json").rows
    assert [row["status"] for row in theirs] == ["present", "late", "absent", "absent"]
    assert cli("export", "--course", "9A", "--learner", "a", "--out", tmp_path / "a.zip").code == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as copy:
        [name] = [name for name in copy.namelist() if name.endswith("attendance.csv")]
        assert len(pd.read_csv(io.BytesIO(copy.read(name)))) == 4
    assert cli("erase", "--course", "9A", "--learner", "a", "--yes").code == 0
    assert cli("import", path, "--course", "9A").code == 0
    lessons = cli("attendance", "--course", "9A", "--by", "lesson", "--format", "json").rows
    assert [row["learners"] for row in lessons] == [2, 2, 2, 2]


def test_letters_and_grades_are_confirmed_on_the_page_and_the_tab_shows_them(page, workspace):
    app = page("data")
    content = b"Name,13/03/2025,14/03/2025,Essay\nAda Fenn,P,A,A\nBo Gale,E,P,B\n"
    app.file_uploader[0].set_value([("9A.csv", content, "text/csv")]).run()
    control(app.selectbox, "`E` (1 cell)").select("absent").run()
    control(app.number_input, "`B` (1 cell), in %").set_value(70).run()
    control(app.button, "Add").click().run()
    view = workspace.course("9A").view()
    assert (api.attendance(view)["absent"].tolist(), view.scores["percent"].tolist()) == (
        [1, 1],
        [95, 70],
    )
    add(workspace, "Name,13/03/2025\nCy Holt,P\nDi Ives,E\n", course="9B")
    assert "Di Ives missed the latest lesson (13 Mar 2025)." in page_text(
        page("marks", course="9B")
    )


def test_a_pupil_whom_the_register_has_long_stopped_marking_is_not_the_first_to_see():
    weeks = ",".join(f"Week {n}" for n in range(16))
    rows = {"Ada": "A" * 5 + " " * 11, "Bo": "P" * 13 + "AAA", "Cy": "P" * 16, "Di": "P" * 16}
    text = "\n".join([f"Name,{weeks}", *(f"{n},{','.join(its)}" for n, its in rows.items())])
    listed = api.attention(stored(text, yes=True).view)
    assert listed["name"].iloc[0] == "Bo"
    assert listed["name"][listed["reasons"].str.contains("absent")].tolist() == ["Bo"]
