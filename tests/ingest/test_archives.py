"""Backups and cartridges: their traps, and how they join a course's other files."""

import json
import random
from dataclasses import replace
from datetime import date

import pytest

from analytics.course.ledger import work
from analytics.ingest.options import Question
from analytics.outline.new_courses import copy_course
from analytics.progress import course_core
from analytics.recommend.offers import available
from analytics.store import imports
from analytics.store.entries import AssessmentCorrection, ResourceCorrection
from tests.ingest.archives import (
    activity,
    at,
    backup,
    canvas,
    grade_item,
    log_row,
    manifest,
    packed,
    submissions,
    tag,
)
from tests.ingest.uploads import MOODLE, add, moodle_row, read, rows, snapshot, stored

pytestmark = pytest.mark.slow

CLASS = {2: "editingteacher", 3: "student", 4: "student", 5: "student"}
VIEWED, SUBMITTED = "mod_resource course_module_viewed", "mod_assign assessable_submitted"
HIDDEN = {"visible": 0}


def only(*activities, **options):
    return packed(backup(({"name": "Cells"}, activities), **options))


def restricted(*conditions, op="&"):
    return {"completion": 1, "availability": json.dumps({"op": op, "c": conditions})}


def viewed(item, *users, day="2025-03-10"):
    return "".join(moodle_row(f"{day} 09:00", user, f"Pupil N{user}", item) for user in users)


def essay(**more):
    handed_in = submissions(
        {"userid": 3, "status": "submitted", "timemodified": at("2025-03-04 10:00:40")},
        {"userid": 4, "status": "submitted", "timemodified": at("2025-03-06 10:00:40")},
        {"userid": 5, "status": "new", "timemodified": at("2025-03-04")},
    )
    marks = grade_item("Essay", {3: 15, 4: None})
    due = at("2025-03-05 12:00")
    return activity(11, "assign", "Essay", handed_in, duedate=due, grades=marks, **more)


def test_order_units_and_dates():
    opens = {"type": "date", "d": ">=", "t": at("2025-04-01")}
    files = backup(
        ({"name": None, "sequence": "99,2,1"}, [activity(n, "page", f"P{n}") for n in (1, 2, 3)]),
        (
            {"name": "Late", "number": 10},
            [activity(4, "quiz", "Q", timeclose=at("2025-07-01 11:00"))],
        ),
        ({"name": "Late", "number": 11, **HIDDEN}, [activity(5, "url", "A &amp; B")]),
        (
            {"name": None, "number": 9},
            [
                activity(6, "lesson", "{mlang en}L{mlang}{mlang de}M{mlang}", deadline=0),
                activity(7, "page", "Soon", place=restricted(opens)),
                activity(8, "page", "Some", place=restricted({"type": "group", "id": 1})),
                activity(9, "page", "Until", place=restricted(opens, op="!&")),
            ],
        ),
    )
    table, batch = read(packed(files), zone="Europe/Dublin")
    assert rows(batch.resources, "title", "lesson", "required", "hidden", "opens", "due") == [
        ("P2", "General", False, False, None, None),
        ("P1", "General", False, False, None, None),
        ("P3", "General", False, False, None, None),
        ("L", "Topic 9", False, False, None, None),
        ("Soon", "Topic 9", True, False, "2025-04-01 01:00:00", None),
        ("Some", "Topic 9", False, False, None, None),
        ("Until", "Topic 9", True, False, None, None),
        ("Q", "Late", False, False, None, "2025-07-01 12:00:00"),
        ("A & B", "Late (2)", False, True, None, None),
    ]
    assert "access restrictions on 2 items" in " ".join(table.notes)


def test_a_backup_alone_says_who_is_late_and_who_is_missing():
    view = stored(only(essay(), people=CLASS)).view
    assert rows(work(view), "learner_id", "state", "time", "late", "missing", "percent") == [
        ("3", "marked", "2025-03-04 10:00:40", False, False, 75),
        ("4", "handed in", "2025-03-06 10:00:40", True, False, None),
        ("5", "not opened", None, False, True, None),
    ]


def test_without_a_log_nobody_is_behind_on_reading():
    core = course_core(stored(only(activity(1, "page", "Notes"), essay(), people=CLASS)).view)
    assert core.resources["title"].tolist() == ["Essay"]
    assert "Left out: 1 item" in core.definition


def test_due_at_midnight_is_not_due_the_night_after():
    handed_in = submissions(
        {"userid": 3, "status": "submitted", "timemodified": at("2025-03-05 09:00")}
    )
    task = activity(1, "assign", "A", handed_in, duedate=at("2025-03-05"))
    assert work(stored(only(task, people=CLASS)).view, "3")["late"].item()


def test_hand_ins_that_are_not_what_they_seem():
    time = at("2025-03-04 10:00")
    team = submissions(
        {"userid": 0, "groupid": 8, "status": "submitted", "timemodified": time},
        {"userid": 5, "status": "submitted", "latest": 0, "timemodified": time},
        {"userid": 5, "status": "draft", "timemodified": time},
    )
    attempts = (
        tag("attempt", userid=user, preview=preview, state=state, timestart=time, timefinish=end)
        for user, preview, state, end in (
            (3, 1, "finished", time), (4, 0, "inprogress", 0), (5, 0, "finished", time),
        )
    )  # fmt: skip
    ticks = [
        tag("completion", userid=user, completionstate=state, timemodified=time)
        for user, state in ((3, 0), (4, 1), (5, 3))
    ]
    files = backup(
        (
            {},
            [
                activity(1, "assign", "Team", team),
                activity(2, "quiz", "Quiz", tag("attempts", *attempts)),
                activity(3, "page", "Page", done=ticks),
                activity(4, "assign", "Blind", team, blindmarking=1, revealidentities=0),
            ],
        ),
        people=CLASS,
    )
    members = tag("group_members", *(tag("group_member", userid=user) for user in (3, 4)))
    view = stored(
        packed(files | {"groups.xml": tag("groups", tag("group", members, id=8, name="Red"))})
    ).view
    assert rows(view.learners, "group") == [("Red",), ("Red",), (None,)]
    assert sorted(rows(view.events, "resource_id", "learner_id", "action")) == [
        ("1", "3", "submit"), ("1", "4", "submit"), ("1", "5", "upload"), ("2", "4", "attempt"),
        ("2", "5", "submit"), ("3", "4", "complete"), ("3", "5", "attempt"),
    ]  # fmt: skip


def test_log_rows_that_are_nobodys_own():
    time, status = "2025-03-04 10:00", "mod_assign submission_status_updated"
    log = [
        log_row(VIEWED, -1, time),
        log_row(VIEWED, 3, time, anonymous=1),
        log_row(VIEWED, 1, time),
        log_row(VIEWED, 3, time, realuserid=2),
        log_row(status, 4, time, {"newstatus": "submitted"}),
        log_row(status, 5, time, {"newstatus": "draft"}),
        log_row("core course_module_updated", 9, time),
    ]
    content = only(activity(1, "assign", "A", log=log), people=CLASS | {8: None})
    held = stored(content)
    assert rows(held.view.events, "learner_id", "action") == [("4", "submit"), ("5", "retract")]
    assert held.people.query("role == 'staff'")["learner_id"].tolist() == ["2", "9"]
    assert "8" not in set(held.people["learner_id"])
    assert len(stored(content, keep_all=True).view.events) == 4


def test_scales_exclusions_and_totals():
    files = backup(
        (
            {},
            [
                activity(1, "assign", "A", grades=grade_item("A", {3: 2}, gradetype=2)),
                activity(2, "quiz", "B", grades=grade_item("B", {3: {"excluded": 9}, 4: 0}, id=2)),
            ],
        ),
        people=CLASS,
    )
    total = grade_item(None, {4: {"finalgrade": 5, "rawgrademax": 10}}, id=3, itemtype="course")
    view = stored(
        packed(files | {"gradebook.xml": tag("gradebook", tag("grade_items", total))})
    ).view
    assert rows(view.submissions, "title", "score", "excused") == [
        ("B", None, True),
        ("B", 0, False),
    ]
    assert rows(view.totals, "title", "percent") == [("Course total", 50)]


@pytest.mark.parametrize(
    ("inner", "expected"), [(11, [25, 15, 60]), (0, [25, 37.5, 37.5]), (6, [None] * 3)]
)
def test_weights_follow_the_categories_unless_one_takes_the_highest(inner, expected):
    """A counts once and the category three times. In it, B is out of 10 and C of 40."""
    categories = tag(
        "grade_categories",
        tag("grade_category", id=1, parent=None, aggregation=10),
        tag("grade_category", id=2, parent=1, aggregation=inner),
    )
    items = tag(
        "grade_items",
        grade_item("A", {3: 1}, id=1, categoryid=1, aggregationcoef=1),
        grade_item(None, {}, id=2, itemtype="category", iteminstance=2, aggregationcoef=3),
        grade_item("B", {3: 1}, id=3, categoryid=2, grademax=10),
        grade_item("C", {3: 1}, id=4, categoryid=2, grademax=40),
    )
    files = backup(people=CLASS) | {"gradebook.xml": tag("gradebook", categories, items)}
    assert rows(stored(packed(files)).view.assessments, "weight") == [(w,) for w in expected]


def test_a_backups_extension_is_that_learners_due_date():
    flags = tag("userflags", tag("userflag", userid=5, extensionduedate=at("2025-04-01 12:00")))
    handed_in = submissions({"userid": 3, "status": "submitted", "timemodified": at("2025-03-09")})
    task = activity(1, "assign", "A", flags, handed_in, duedate=at("2025-03-05 12:00"))
    assert work(stored(only(task, people=CLASS)).view)["missing"].tolist() == [False, True, False]


def test_an_anonymised_backup_does_not_rename_anyone():
    log = MOODLE + moodle_row("2025-03-04 09:00", 3, "True Name", 11)
    learners = stored(log, only(essay(), people=CLASS, anonymize=1)).view.learners
    assert learners["name"].tolist() == ["True Name", "4", "5"]


@pytest.mark.parametrize("zone", ["UTC", "Europe/Paris"])
def test_a_backup_with_its_log_and_gradebook_doubles_nothing(zone):
    log = [
        log_row(SUBMITTED, 3, "2025-03-04 10:00:40"),
        log_row(SUBMITTED, 4, "2025-03-06 10:00:40"),
    ]
    reading = [log_row(VIEWED, 3, f"2025-03-{day} 09:00:30") for day in ("01", "05", "05")]
    course = only(activity(10, "resource", "Week 10", log=reading), essay(log=log), people=CLASS)
    deed = "has submitted the submission with id '1' for the assignment with course module id '11'."
    exported = MOODLE + viewed(None, 5, day="2025-03-03") + viewed(10, 3, 3, day="2025-03-05")
    exported += moodle_row("2025-03-04 10:00", 3, "Pupil N3", deed=deed)
    exported += moodle_row("2025-03-06 10:00", 4, "Pupil N4", deed=deed)
    exported += viewed(10, 4, day="2025-03-25")
    gradebook = (
        "First name,Last name,Email address,Tarea: Essay (Real),Tarea: Essay (Percentage)\n"
        "Pupil,N3,3@school.example,15,75 %\n"
    )
    views = [
        stored(*files, zone=zone).view
        for files in ((course, exported, gradebook), (gradebook, exported, course))
    ]
    for view in views:
        assert view.learners["learner_id"].tolist() == ["3", "4", "5"]
        assert rows(view.resources, "resource_id", "lesson") == [("10", "Cells"), ("11", "Cells")]
        assert rows(view.submissions, "resource_id", "score") == [("11", 15)]
        # The log's six, and the backup's one from before the log begins.
        assert view.events["count"].sum() == 7
    assert snapshot(views[0])["events"] == snapshot(views[1])["events"]


def test_the_receipt_does_not_call_a_row_new_that_the_other_file_had(workspace):
    page = activity(10, "resource", "Week 10", log=[log_row(VIEWED, 3, "2025-03-10 09:00:30")])
    course, log = only(page, people=CLASS), MOODLE + viewed(10, 3, 4)
    add(workspace, course)
    held = workspace.course("Class")
    imports.change_zone(held, replace(held.view().settings, time_zone="UTC"))
    assert add(workspace, log)[0].rows_new == 1
    imports.undo(held, 2)
    assert len(held.whole().events) == 1
    with pytest.raises(Question, match="different Moodle course"):
        add(workspace, MOODLE + viewed(None, 3).replace("id '7'", "id '8'"))


def test_a_gradebooks_namesakes_find_their_own_activities():
    quizzes = [activity(n, "quiz", "Test", grades=grade_item("Test", {}, id=9 - n)) for n in (1, 2)]
    gradebook = "Email address,Quiz: Test (Percentage),Quiz: Test (Percentage)\na@b.example,70,80\n"
    marks = stored(only(*quizzes), gradebook).view.submissions
    assert rows(marks, "resource_id", "score") == [("1", 80), ("2", 70)]


def test_hidden_work_is_neither_owed_nor_offered_until_learners_use_it():
    course = only(essay(place=HIDDEN), activity(10, "resource", "Week 10"), people=CLASS)
    view = stored(course, MOODLE + viewed(11, 3, 4) + viewed(11, 2, 3, day="2025-03-21")).view
    assert not work(view)["missing"].any()
    assert available(view).any(axis=0).tolist() == [True, False]
    released = stored(course, MOODLE + viewed(11, 3, 4, day="2025-03-21")).view
    assert work(released)["missing"].tolist() == [False, False, True]


def test_nobody_finishes_while_the_last_lesson_is_hidden(workspace):
    first, last = ({}, [activity(1, "page", "A")]), [activity(2, "page", "B")]
    add(workspace, packed(backup(first, (HIDDEN, last))))
    course = workspace.course("Class")
    assert not course_core(course.view()).can_finish
    add(workspace, packed(backup(first, ({}, last), made="2025-03-27")))
    assert course_core(course.view()).can_finish
    imports.undo(course, 2)
    course.save(replace(course.view().settings, more_to_come=False))
    assert course_core(course.view()).can_finish


def test_the_latest_backup_is_the_outline():
    dated = activity(1, "assign", "A", duedate=at("2025-03-05 12:00"), place=HIDDEN)
    old = only(dated, activity(2, "page", "Gone"), made="2025-03-01")
    new = only(activity(1, "assign", "A"), made="2025-03-08")
    for files in ((old, new), (new, old)):
        held = stored(*files).view.resources
        assert rows(held, "title", "due", "deleted") == [("A", None, False), ("Gone", None, True)]


def test_dates_move_with_the_courses_zone(workspace):
    add(workspace, only(essay()))
    course = workspace.course("Class")
    imports.change_zone(course, replace(course.view().settings, time_zone="Asia/Tokyo"))
    assert rows(course.view().resources, "due") == [("2025-03-05 21:00:00",)]


def test_what_the_teacher_entered_wins_even_under_an_earlier_id(workspace):
    add(
        workspace,
        "learner_id,resource_id,time\n3,Essay,2025-03-04 09:00\n",
        "learner_id,Essay /20\n3,15\n",
    )
    course = workspace.course("Class")
    course.save(
        ResourceCorrection("Essay", title="My essay", lesson="Mine", deleted=False),
        AssessmentCorrection("Essay", title="My mark"),
    )
    add(workspace, only(essay(place=HIDDEN)))
    course.save(ResourceCorrection("11", lesson="Mine again"))
    view = course.whole()
    assert rows(view.resources, "resource_id", "title", "lesson", "deleted") == [
        ("11", "My essay", "Mine again", False)
    ]
    assert rows(view.assessments, "title", "resource_id") == [("My mark", "11")]


def test_a_copied_course_takes_the_new_backups_ids(workspace):
    add(workspace, only(activity(1, "page", "Notes")))
    copy = copy_course(workspace.course("Class"), "Next", date(2026, 1, 5))
    for _ in range(2):
        add(workspace, only(activity(91, "page", "Notes")), course="Next")
        assert rows(copy.whole().resources, "resource_id", "title") == [("91", "Notes")]


@pytest.mark.parametrize(
    "log",
    [
        "learner_id,resource_id,time\n3,essay,2025-03-04 09:00\n",
        "learner_id,resource_id,title,time\n3,812,Essay,2025-03-04 09:00\n",
    ],
)
def test_a_cartridge_joins_a_log_and_a_gradebook_by_title(log):
    export = canvas(
        {"Week 1": [{"title": "Essay", "identifierref": "a", "content_type": "Assignment"}]},
        a={"title": "Essay", "due_at": "2025-03-05T12:00:00"},
        b={"title": "Loose", "due_at": "2025-03-09T12:00:00", "workflow_state": "unpublished"},
        c={"title": "Spare"},
    )
    gradebook = "Student,ID,Section,Essay (55)\nPoints Possible,,,20\nA Pupil,3,A,15\n"
    for files in ((export, log, gradebook), (gradebook, log, export)):
        view = stored(*files).view
        assert rows(view.resources, "title", "lesson", "kind", "due", "deleted") == [
            ("Essay", "Week 1", "assignment", "2025-03-05 12:00:00", False),
            ("Loose", None, "assignment", "2025-03-09 12:00:00", True),
        ]
        assert set(view.events["resource_id"]) == set(view.submissions["resource_id"])


def test_a_cartridges_folders_and_namesakes():
    def item(title, ref):
        return f'<item identifierref="{ref}"><title>{title}</title></item>'

    first = tag("item", item("Talk", "a"), item("Lost", "z"), title="Lesson 1")
    items = tag("item", first, item("Talk", "b"), title="Part 1")
    resources = "".join(f'<resource identifier="{ref}" type="imsdt_xmlv1p1"/>' for ref in "ab")
    table, batch = read(packed({"imsmanifest.xml": manifest(items, resources)}, "zip"))
    assert rows(batch.resources, "resource_id", "module", "lesson", "kind") == [
        ("item 1", "Part 1", "Lesson 1", "forum"),
        ("item 3", None, "Part 1", "forum"),
    ]
    assert rows(table.dropped(), "fate", "value") == [("rejected", "Lost")]
    assert "2 items have the same title" in " ".join(table.notes)


def test_no_content_is_stored_and_a_zip_may_hold_a_backup(workspace):
    [receipt] = add(workspace, packed({"a/course.mbz": only(essay(), people=CLASS)}, "zip"))
    assert receipt.kind == "moodle-backup"
    assert receipt.rows_read == sum(receipt.counts[1:])
    assert receipt.rows_held == 0
    for path in workspace.path.rglob("*"):
        assert path.is_dir() or b"SECRET" not in path.read_bytes()


@pytest.mark.parametrize("seed", range(12))
def test_any_course_comes_back_as_it_was_packed(seed):
    rng = random.Random(seed)
    ids, sections, expected = rng.sample(range(1, 400), 30), [], {}
    for number in rng.sample(range(30), rng.randint(1, 5)):
        shown, activities = rng.random() < 0.8, []
        expected[number] = []
        for _ in range(rng.randint(1, 5)):
            title, visible = "".join(rng.choices("aé<>\"'漢]$", k=6)), rng.random() < 0.8
            place = {"visible": int(visible)}
            activities.append(
                activity(id_ := ids.pop(), rng.choice(["page", "quiz"]), title, place=place)
            )
            expected[number].append((str(id_), title, f"S{number}", not (shown and visible)))
        sections.append(
            ({"name": f"S{number}", "number": number, "visible": int(shown)}, activities)
        )
    files = [*backup(*sections).items(), ("files/ab/abc", rng.randbytes(70_000))]
    rng.shuffle(files)
    found = read(packed(dict(files), rng.choice(["tar", "zip"])))[1].resources
    assert rows(found, "resource_id", "title", "lesson", "hidden") == [
        row for number in sorted(expected) for row in expected[number]
    ]
