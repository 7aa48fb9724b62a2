"""Syncing from Moodle's database, on real servers. One file, so that each server starts once."""

import csv
import json
import re
import traceback
from contextlib import ExitStack
from dataclasses import replace

import certifi
import pytest

from analytics.course import CourseSettings, clock
from analytics.course.ledger import work
from analytics.errors import AnalyticsError
from analytics.ingest.importing import undo
from analytics.ingest.moodle_database import connected
from analytics.ingest.moodle_database import course as reader
from analytics.outline.grid import draft
from analytics.people.erasure import erase
from analytics.store import database, imports, members
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from analytics.sync.moodle import sync_moodle
from tests.builders import real
from tests.ingest import archives
from tests.ingest.archives import at
from tests.ingest.uploads import MOODLE, add, moodle_row, rows, snapshot
from tests.sync.moodle_site import ROLES, VIEWED, WORDS, MoodleSite
from tests.sync.servers import PASSWORD, insertions, line, programs, serving

pytestmark = pytest.mark.slow

NOW = at("2025-03-20 02:00")
CLASS = {2: "editingteacher", 3: "student", 4: "student", 5: "student"}
SUBMITTED = "mod_assign assessable_submitted"
LOG = "logstore_standard_log"
UNENROLLING = ("role_assignments", "user_enrolments", "grade_grades")
on_both = pytest.mark.parametrize("server", ["postgresql", "mariadb"], indirect=True)


@pytest.fixture(scope="module")
def started():
    with ExitStack() as stack:
        yield stack, {}


@pytest.fixture
def server(request, started, monkeypatch, set_clock):
    kind, (stack, servers) = getattr(request, "param", "mariadb"), started
    if not all(programs(kind)):
        pytest.skip(f"needs the {kind} server")
    if kind not in servers:
        servers[kind] = stack.enter_context(serving(kind))
    monkeypatch.setattr(clock, "local_zone", lambda: "UTC")
    set_clock("2025-03-20 02:00+00:00")
    return servers[kind]


@pytest.fixture
def site(server):
    """Biology: two have read the notes and handed in the essay, and one of them has a mark."""
    site = MoodleSite(server, prefix="m45")
    site.users(*CLASS)
    site.course(7, "Biology", CLASS)
    site.activity(7, 10, "resource", "Week 10")
    site.activity(7, 11, "assign", "Essay", duedate=at("2025-03-05 12:00"))
    for user, time in ((3, "2025-03-04 10:00:40"), (4, "2025-03-06 10:00:40")):
        site.log(7, user, "2025-03-03 09:00:30", 10)
        site.hand_in(11, user, time)
        site.log(7, user, time, 11, SUBMITTED)
    site.mark(11, 3, 15)
    return site


def sync(workspace, site, now=NOW, **options):
    site.save()
    return sync_moodle(workspace, site.url, now, **options)


def statuses(outcomes):
    return [(one.course, str(one.status)) for one in outcomes]


def events(course):
    found = course.whole().events
    return rows(
        found.loc[found.index.repeat(found["count"])], "learner_id", "resource_id", "action"
    )


def extract(server, name):
    """A real site's tables, with the types that their values show."""
    site, statements = f"real_{name[:4]}", []
    for path in real(f"courses/moodle-db/{name}").glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            header, *lines = csv.reader(file)
        types = [
            "TEXT"
            if column in WORDS
            or not all(re.fullmatch(r"(-?\d+(\.\d+)?)?", row[n]) for row in lines)
            else "DECIMAL(15, 7)"
            if any("." in row[n] for row in lines)
            else "BIGINT"
            for n, column in enumerate(header)
        ]
        columns = ", ".join(f'"{column}" {of}' for column, of in zip(header, types, strict=True))
        table = f"mdl_{path.stem}"
        statements += [f"CREATE TABLE {table} ({columns})", f"GRANT SELECT ON {table} TO studypath"]
        statements += insertions(table, header, ([c or None for c in row] for row in lines))
    server.run(None, f"CREATE DATABASE {site}")
    server.run(site, *statements)
    return server.url(site)


@on_both
@pytest.mark.parametrize("name", ["quiz-site-4.3", "class-site-3.6"])
def test_the_real_sites_give_their_right_answers(server, workspace, name):
    answers = json.loads(real("courses/moodle-db/answers.json").read_text("utf-8"))[name]["courses"]
    url = extract(server, name)
    outcomes = sync_moodle(workspace, url, NOW)
    assert statuses(outcomes) == [(right["fullname"].strip(), "added") for right in answers]
    for outcome, right in zip(outcomes, answers, strict=True):
        course = workspace.course(outcome.course)
        view, people = course.whole(), course.people()
        outline = view.resources[view.resources["listed"]]
        theirs = view.only(view.enrolled["learner_id"]).events.query("action != 'retract'")
        tasks = work(view).merge(view.resources[["resource_id", "kind"]])
        handed_in = tasks.query("kind == 'test' and state in ['handed in', 'marked']")
        found = {
            "students": len(view.enrolled),
            "teachers": (people["role"] == "staff").sum(),
            "activities": len(outline),
            "hidden": outline["deleted"].sum(),
            "activity_grades": len(view.scores),
            "course_totals": len(view.totals),
            "finished_quiz_attempts": len(handed_in),
            "events_by_students": theirs["count"].sum(),
        }
        assert found == {key: right[key] for key in found}, right["id"]
        if right["completion_rows"]:
            assert theirs["learner_id"].nunique() == right["completion_rows"]
    assert {one.status for one in sync_moodle(workspace, url, NOW + 86400)} == {"unchanged"}


@on_both
def test_the_traps_that_the_real_sites_lack(site, workspace):
    day = "2025-03-10 09:00"
    site.users(6, 7, 8, 9, 10, 11, 14, 15)
    site.users(12, suspended=1)
    site.users(13, deleted=1, email="0123abcd")
    site.enrol(7, 6, status=1, timemodified=at("2025-03-08 10:00"))
    site.enrol(7, 7, timeend=at("2025-03-09 10:00"))
    site.enrol(7, 8, enrolid=site.add("enrol", courseid=7, status=1))
    site.enrol(7, 9, role=None)
    site.enrol(7, 12)
    site.enrol(7, 13)
    site.enrol(7, 14, "teacher")
    site.enrol(7, 15, timestart=at("2025-04-01"))
    site.log(7, 10, day, 10)  # who was then unenrolled
    gone = {"objectid": ROLES["student"], "relateduserid": 10}
    site.log(7, 2, "2025-03-11 09:00", event="core role_unassigned", **gone)
    for visitor in (-1, 0, 1, 9, 11):
        site.log(7, visitor, day, 10)
    for not_theirs in ({"anonymous": 1}, {"realuserid": 2}, {"origin": "restore"}):
        site.log(7, 5, day, 10, **not_theirs)
    site.log(0, 5, day)
    tick = {"event": "core course_module_completion_updated", "relateduserid": 4}
    site.log(7, 4, day, 10, other='{"completionstate":0}', **tick)
    site.log(7, 5, day, 99)  # an item that has been deleted

    red = site.add("groups", courseid=7, name="Réd")
    for user in (3, 4):
        site.add("groups_members", groupid=red, userid=user)
    site.activity(7, 12, "assign", "Team &amp; co")
    site.hand_in(12, 0, day, groupid=red)
    site.hand_in(12, 5, day, latest=0)
    site.hand_in(12, 5, day, status="new")
    site.activity(7, 13, "assign", "Blind", blindmarking=1)
    site.hand_in(13, 3, day)
    site.activity(7, 14, "quiz", "Quiz", place={"visible": 0})
    done = {"quiz": 514, "state": "finished", "timestart": at(day), "timefinish": at(day)}
    site.add("quiz_attempts", userid=5, preview=1, **done)
    site.activity(7, 15, "quiz", "Going", place={"deletioninprogress": 1})
    site.mark(15, 3, 1)
    site.activity(7, 16, "plugin", "Not granted")
    site.activity(7, 17, "lesson", "Lesson")
    site.add("lesson_grades", lessonid=517, userid=5, completed=at(day))
    site.activity(7, 18, "workshop", "Workshop")
    site.add("workshop_submissions", workshopid=518, authorid=5, timecreated=at(day))
    site.mark(11, 4, 9, hidden=1)
    site.mark(11, 5, None, excluded=at(day))
    site.mark(12, 3, 12, hidden=NOW + 3600)
    site.add("grade_items", id=600, courseid=7, itemname="Effort", itemtype="manual", gradetype=2)
    site.mark(100, 3, 2)
    site.add("grade_items", id=601, courseid=7, itemtype="course")
    site.mark(101, 4, 9)

    [outcome] = sync(workspace, site)
    course = workspace.course("Biology")
    assert rows(course.people(), "learner_id", "name", "role", "group", "withdrawn") == [
        ("10", "Pupil N10", "learner", None, "2025-03-11 00:00:00"),
        ("12", "Pupil N12", "learner", None, "2025-03-20 00:00:00"),
        ("13", None, "learner", None, "2025-03-20 00:00:00"),
        ("14", "Pupil N14", "staff", None, None),
        ("15", "Pupil N15", "learner", None, None),
        ("2", "Pupil N2", "staff", None, None),
        ("3", "Pupil N3", "learner", "Réd", None),
        ("4", "Pupil N4", "learner", "Réd", None),
        ("5", "Pupil N5", "learner", None, None),
        ("6", "Pupil N6", "learner", None, "2025-03-08 00:00:00"),
        ("7", "Pupil N7", "learner", None, "2025-03-09 00:00:00"),
        ("8", "Pupil N8", "learner", None, "2025-03-20 00:00:00"),
    ]
    view = course.view()
    assert list(view.enrolled["learner_id"]) == ["3", "4", "5"]
    assert sorted(events(course)) == [
        ("10", "10", "view"), ("3", "10", "view"), ("3", "11", "submit"), ("3", "12", "submit"),
        ("4", "10", "other"), ("4", "10", "view"), ("4", "11", "submit"), ("4", "12", "submit"),
        ("5", "17", "complete"), ("5", "18", "submit"), ("5", "99", "view"),
    ]  # fmt: skip
    assert rows(view.resources, "title", "deleted") == [
        ("Week 10", False), ("Essay", False), ("Team & co", False), ("Blind", False),
        ("Quiz", True), ("Plugin 16", False), ("Lesson", False), ("Workshop", False), ("99", True),
    ]  # fmt: skip
    assert rows(view.submissions, "learner_id", "resource_id", "score", "excused") == [
        ("3", "11", 15, False), ("3", "12", 12, False), ("4", "11", 9, False),
        ("5", "11", None, True),
    ]  # fmt: skip
    assert rows(view.totals, "title", "score") == [("Course total", 9)]
    assert "m45plugin" in outcome.note
    # Learners see no hidden mark, until the clock alone releases one.
    assert rows(course.whole().through_today().scores, "score") == [(15,)]
    sync(workspace, site, NOW + 86400)
    assert rows(course.whole().through_today().scores, "score") == [(15,), (12,)]
    assert str(course.people().set_index("learner_id")["withdrawn"]["12"].date()) == "2025-03-20"


@on_both
def test_overrides_and_extensions_move_a_learners_due_date(site, workspace):
    site.users(6, 7, 8)
    groups = [site.add("groups", courseid=7, name=name) for name in "AB"]
    for user in (6, 7, 8):
        site.enrol(7, user)
        for group in groups:
            site.add("groups_members", groupid=group, userid=user)
    site.activity(7, 12, "quiz", "Quiz", timeclose=at("2025-03-05 12:00"))
    for order, (group, day) in enumerate(zip(groups, ("07", "25"), strict=True)):
        due = at(f"2025-03-{day} 12:00")
        site.add("assign_overrides", assignid=511, groupid=group, sortorder=order, duedate=due)
        site.add("quiz_overrides", quiz=512, groupid=group, timeclose=due)
    site.add("assign_user_flags", assignment=511, userid=4, extensionduedate=at("2025-03-07 12:00"))
    site.add("assign_user_flags", assignment=511, userid=5, extensionduedate=0)
    site.add("assign_overrides", assignid=511, userid=4, duedate=at("2025-03-01 12:00"))
    site.add("assign_overrides", assignid=511, userid=7, duedate=at("2025-03-28 12:00"))
    site.add("assign_overrides", assignid=511, userid=8, duedate=0)
    site.log(7, 3, "2025-03-15 09:00", 10)
    sync(workspace, site)
    tasks = work(workspace.course("Biology").view())
    assert rows(tasks.query("title == 'Essay'"), "learner_id", "due", "late", "missing") == [
        ("3", "2025-03-05 12:00:00", False, False),
        ("4", "2025-03-07 12:00:00", False, False),
        ("5", "2025-03-05 12:00:00", False, True),
        ("6", "2025-03-07 12:00:00", False, True),
        ("7", "2025-03-28 12:00:00", False, False),
        ("8", None, False, False),
    ]
    assert rows(tasks.query("title == 'Quiz' and learner_id == '6'"), "due") == [
        ("2025-03-25 12:00:00",)
    ]


@on_both
def test_each_night_brings_only_what_changed(site, workspace, monkeypatch):
    site.course(8, "Biology", CLASS, short="B2")
    site.course(9, "Empty")
    site.activity(7, 12, "resource", "Old notes")
    site.mark(11, 4, 8, timemodified=at("2025-03-07"))
    site.last_id += 1
    overtaken = site.last_id
    site.log(7, 5, "2025-03-09 09:00", 12)
    names = ["Biology (C7)", "Biology (B2)", "Empty"]
    assert statuses(sync(workspace, site)) == [(name, "added") for name in names]
    course = workspace.course(names[0])
    with monkeypatch.context() as closed:
        closed.setattr(database, "read", None)
        assert statuses(sync(workspace, site)) == [(name, "unchanged") for name in names]

    site.log(7, 5, "2025-03-08 09:00", 10, id=overtaken)
    changed, *rest = sync(workspace, site)
    assert (changed.rows_new, {one.status for one in rest}) == (1, {"unchanged"})
    site.run(
        "UPDATE {grade_grades} SET finalgrade = 17 WHERE userid = 3",
        "UPDATE {user} SET lastname = 'Renamed' WHERE id = 3",
        "DELETE FROM {course_modules} WHERE id = 12",
        "DELETE FROM {logstore_standard_log} WHERE userid = 3",  # purged, as old rows are
        *(f"DELETE FROM {{{table}}} WHERE userid = 4" for table in UNENROLLING),
        "DELETE FROM {course} WHERE id = 9",
    )
    workspace.rename_course(names[0], "Mine")
    assert statuses(sync(workspace, site, NOW + 86400)) == [
        ("Mine", "added"), (names[1], "added"), ("Empty", "skipped"),
    ]  # fmt: skip
    view = course.whole()
    assert rows(view.learners, "name", "withdrawn") == [
        ("Pupil Renamed", None), ("Pupil N4", "2025-03-21 00:00:00"), ("Pupil N5", None),
    ]  # fmt: skip
    assert rows(view.scores, "learner_id", "score") == [("3", 17), ("4", 8)]
    assert rows(view.resources.query("deleted"), "title") == [("Old notes",)]
    assert len(events(course)) == 6

    def stored_rows():
        with database.read(course.files) as stored:
            tables = ("imports", "import_people", "import_scores", "import_resources")
            return [len(stored.con.execute(f"FROM {table}").fetchall()) for table in tables]

    before = stored_rows()
    site.run("UPDATE {grade_grades} SET finalgrade = NULL")
    sync(workspace, site, NOW + 2 * 86400, only=["c7"])
    assert rows(course.whole().scores, "learner_id", "score") == [("4", 8)]
    assert stored_rows() == [1, before[1], before[2] - 1, before[3]]


@on_both
def test_a_connection_that_is_cut_loses_nothing(site, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MOST_LOG_ROWS", 150)
    site.course(8, "Chemistry", CLASS)
    site.course(9, "Physics", CLASS)
    for row in range(280):  # several in each second, so that a batch ends among like rows
        site.log(8, 3, at("2025-03-03") + row // 7)
    site.save()
    with line(site.server, b"AS details", nth=3) as port:
        cut = sync_moodle(workspace, site.server.url(site.database, port), NOW)
    assert statuses(cut) == [("Biology", "added"), ("Chemistry", "failed")]
    assert "stopped answering" in cut[1].problem and "Not read: 2 courses" in cut[1].problem
    assert len(events(workspace.course("Chemistry"))) == 150
    assert [one.status for one in sync(workspace, site)] == ["unchanged", "added", "added"]
    assert len(events(workspace.course("Chemistry"))) == 280


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kathmandu", "America/Denver"])
def test_a_course_begun_from_files_does_not_double(site, workspace, zone):
    """The log was exported in UTC and without seconds, and goes back further than Moodle's own."""
    deed = "has submitted the submission with id '1' for the assignment with course module id '11'."
    log = MOODLE + moodle_row("2025-02-10 09:00", 5, "Pupil N5")
    for user, time in ((3, "2025-03-04 10:00"), (4, "2025-03-06 10:00")):
        log += moodle_row("2025-03-03 09:00", user, f"Pupil N{user}", 10)
        log += moodle_row(time, user, f"Pupil N{user}", deed=deed)
    viewed = [archives.log_row(VIEWED, 3, "2025-03-03 09:00:30")]
    items = [
        archives.activity(10, "resource", "Week 10", log=viewed),
        archives.activity(9, "page", "Since deleted"),
    ]
    backup = archives.backup(({"name": "Cells"}, items), people=CLASS, made="2025-03-04")
    gradebook = "Email address,Assignment: Essay (Percentage)\n3@school.example,50 %\n"
    with workspace.filling("9B") as course:
        course.save(CourseSettings(time_zone=zone))
    add(workspace, log, archives.packed(backup), gradebook, course="9B", yes=True)
    before = snapshot(course.whole())
    [outcome] = sync(workspace, site)
    assert (outcome.course, outcome.status) == ("9B", "added")
    view = course.whole()
    assert list(view.learners["learner_id"]) == ["3", "4", "5"]
    assert sorted(events(course), key=str) == [
        ("3", "10", "view"), ("3", "11", "submit"), ("4", "10", "view"), ("4", "11", "submit"),
        ("5", None, "view"),
    ]  # fmt: skip
    assert rows(view.submissions, "resource_id", "percent") == [("11", 75)]
    assert rows(view.resources.query("deleted"), "title") == [("Since deleted",)]
    if zone == "UTC":
        undo(course, outcome.id)
        assert snapshot(course.whole()) == before
        sync(workspace, site)
        assert add(workspace, log, course="9B")[0].rows_new == 0
        assert len(events(course)) == 5


def test_whom_only_an_earlier_export_has_is_a_visitor_or_has_left(site, workspace):
    deed = "has submitted the submission with id '1' for the assignment with course module id '11'."
    log = MOODLE + moodle_row("2025-02-11 09:00", 9, "Pupil N9", deed=deed)
    log += "".join(moodle_row("2025-02-10 09:00", n, f"Pupil N{n}") for n in (3, 4, 8))
    add(workspace, log, course="9B")
    sync(workspace, site)
    add(workspace, MOODLE + moodle_row("2025-03-20 09:00", 6, "Joined Since"), course="9B")
    view = workspace.course("9B").whole()
    assert rows(view.learners, "learner_id", "withdrawn") == [
        ("3", None), ("4", None), ("5", None), ("6", None), ("9", "2025-02-12 00:00:00"),
    ]  # fmt: skip


def test_the_erased_and_the_deleted_stay_away(site, workspace):
    sync(workspace, site)
    erase(workspace.course("Biology"), "3")
    site.log(7, 3, "2025-03-19 09:00", 10)
    site.add("assign_user_flags", assignment=511, userid=3, extensionduedate=NOW)
    site.run("UPDATE {user} SET lastname = 'Other', email = 'new@school.example' WHERE id = 3")

    def held():
        return b"".join(path.read_bytes() for path in workspace.path.rglob("*") if path.is_file())

    assert statuses(sync(workspace, site)) == [("Biology", "added")]
    assert list(workspace.course("Biology").people()["learner_id"]) == ["2", "4", "5"]
    assert not re.search(rb"N3\b|Pupil Other|(3|new)@school|s3cr", held())
    workspace.delete_course("Biology")
    assert statuses(sync(workspace, site)) == [("Biology", "skipped")]
    assert statuses(sync(workspace, site, links={7: "Biology"})) == [("Biology", "added")]
    assert list(workspace.course("Biology").people()["learner_id"]) == ["2", "4", "5"]


def test_teachers_on_the_staff_list_have_their_courses_while_they_teach_them(site, workspace):
    site.users(20, 21, 22, 23, 24)
    for user, role in {20: "teacher", 21: "editingteacher", 22: "editingteacher"}.items():
        site.enrol(7, user, role)
    site.enrol(7, 23, "editingteacher", status=1)
    site.enrol(7, 24, "editingteacher")
    for user in (2, 3, 20, 23, 24):
        members.add_member(workspace, f"{user}@school.example", "teacher")
    members.add_member(workspace, "22@school.example", "administrator")

    def with_access():
        staff = members.members(workspace)
        return {e.split("@")[0] for e in staff["email"][staff["courses"].map(bool)]}

    [outcome] = sync(workspace, site)
    assert with_access() == {"2", "24"}
    assert "Not given to 21@school.example" in outcome.note
    members.add_member(workspace, "21@school.example", "teacher")
    members.change_member(workspace, "20@school.example", give=["Biology"])
    members.change_member(workspace, "24@school.example", take=["Biology"])
    sync(workspace, site)
    assert with_access() == {"2", "20", "21"}
    site.run("DELETE FROM {role_assignments} WHERE userid IN (2, 20)")
    sync(workspace, site)
    assert with_access() == {"20", "21"}


def test_an_uploaded_file_does_not_win_a_colleagues_class(site, workspace):
    members.add_member(workspace, "other@school.example", "teacher")
    theirs = Workspace(viewer=Viewer("other@school.example", "teacher"))
    add(theirs, MOODLE + moodle_row("2025-03-03 09:00", 3, "Pupil N3"), course="Mine")
    add(workspace, "learner_id,name\nx1,Someone Else\n", course="Biology")
    [outcome] = sync(workspace, site)
    assert outcome.status == "waiting" and "open to other@school.example" in outcome.problem
    assert len(theirs.course("Mine").people()) == 1
    undo(theirs.course("Mine"))
    # The course of the same name is another class.
    assert statuses(sync(workspace, site)) == [("Biology (C7)", "added")]
    [outcome] = sync(workspace, site, links={7: "Biology"})
    assert "already goes into" in outcome.problem


def test_the_courses_dates_hold_while_its_log_bears_them_out(site, workspace):
    def dates(start, end):
        site.run(f"UPDATE {{course}} SET startdate = {at(start)}, enddate = {at(end)}")
        sync(workspace, site)
        settings = workspace.course("Biology").view().settings
        return str(settings.teaching_start), str(settings.teaching_end)

    site.save()
    assert dates("2025-02-24", "2025-06-27") == ("2025-02-24", "2025-06-27")
    assert dates("2025-02-24", "2026-02-24") == ("2025-02-24", "None")  # Moodle's default
    assert dates("2025-02-24", "2025-03-04") == ("2025-02-24", "None")  # one of two came later
    assert dates("2023-09-04", "2025-06-27") == ("None", "None")


def test_activities_link_to_the_site_and_a_deleted_one_is_no_draft(site, workspace):
    site.log(7, 3, "2025-03-04 09:00", 99)
    sync(workspace, site)
    site.url += "?site=https://127.0.0.1/lms/"
    sync(workspace, site)
    outline = draft(workspace.course("Biology").view())
    assert outline["url"].dropna().tolist() == [
        "https://127.0.0.1/lms/mod/resource/view.php?id=10",
        "https://127.0.0.1/lms/mod/assign/view.php?id=11",
    ]
    assert (outline["deleted"].sum(), outline["drafted"].sum()) == (1, 0)


def test_a_log_that_was_restored_goes_on_in_the_courses_new_zone(site, workspace, set_clock):
    site.last_id += 5000
    site.log(7, 5, "2025-03-09 09:00", 10)
    sync(workspace, site)
    course = workspace.course("Biology")
    imports.change_zone(course, replace(course.view().settings, time_zone="Europe/Paris"))
    site.run("DELETE FROM {logstore_standard_log} WHERE id > 6000")
    site.log(7, 5, "2025-03-19 09:00", 10, id=6000)
    set_clock("2025-03-21 02:00+00:00")
    sync(workspace, site)
    assert rows(course.whole().events.tail(2), "time") == [
        ("2025-03-09 10:00:00",),
        ("2025-03-19 10:00:00",),
    ]
    # What the teacher had seen on each day, for saying what has changed since.
    assert rows(course.whole().imports, "time", "reach") == [
        ("2025-03-20 02:00:00", "2025-03-09 10:00:00"),
        ("2025-03-21 03:00:00", "2025-03-19 10:00:00"),
    ]


@on_both
def test_it_cannot_write_and_no_error_shows_the_password(site, workspace):
    site.save()
    site.run("GRANT DELETE ON {modules} TO studypath")
    with (
        connected(site.url) as opened,
        opened.snapshot(),
        pytest.raises(AnalyticsError, match=r"error (25006|1792)"),  # a read-only transaction
    ):
        opened.records("DELETE FROM {modules}")
    kind, host = site.server.kind, f"127.0.0.1:{site.server.port}"
    with connected(f"{kind}://studypath:{PASSWORD}@{host}/{site.database}?prefix=m45") as opened:
        assert "password" not in opened.columns["user"]
    site.run("REVOKE SELECT (hidden) ON {grade_grades} FROM studypath")
    for url, words in {
        f"{kind}://studypath:s3cr✓t@{host}/{site.database}": "refused the account",
        f"{site.url}_other": "no such database",
        f"{site.url}?prefix=mdl_": "no Moodle tables",
        f"{site.url}?password=s3cr": "not a URL",
        f"{site.url}?ssl_ca={certifi.where()}": "cannot be reached",  # it offers no TLS
        f"{kind}://studypath:s3cr/moodle": "not a URL",
        f"{kind}://studypath@{host}:s3cr/moodle": "not a URL",
        "": "not set",
        site.url: "cannot read m45grade_grades.hidden",
    }.items():
        with pytest.raises(AnalyticsError, match=words) as raised:
            sync_moodle(workspace, url, NOW)
        assert raised.value.__context__ is None
        assert "s3cr" not in "".join(traceback.format_exception(raised.value))


def test_the_command(site, cli, monkeypatch):
    site.course(8, "Chemistry")
    site.save()
    monkeypatch.setenv("STUDYPATH_MOODLE_DB", site.url)
    first = cli(
        "sync", "--moodle", "--only", "7", "--link", "7=9B", "--cores", 1, "--format", "json"
    )
    assert [(row["course"], row["status"], row["problem"]) for row in first.rows] == [
        ("9B", "added", None)
    ]
    assert "7=NAME" in cli("sync", "--moodle", "--link", "9B").err
    monkeypatch.setenv("STUDYPATH_MOODLE_DB", site.url.replace("s3cr", "s3cret"))
    refused = cli("sync", "--moodle")
    assert refused.code == 1 and "s3cr" not in refused.out + refused.err
