"""Registers and meeting reports. The real files' counts are those of the public data's README."""
# ruff: noqa: E501  (a line of a file reads best whole)

from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.errors import AnalyticsError
from analytics.ingest.importing import import_files, undo
from analytics.ingest.options import Question
from tests.builders import real
from tests.ingest.uploads import add, bad_cells, read, reasons, roles, rows, stored

pytestmark = pytest.mark.slow

LIKELY = {"codes": {"*": "likely"}}
LETTERS = "Name,13/03/2025,14/03/2025\nAda Fenn,P,A\nBo Gale,L,P\n"
CLASS_LIST = "name,email,role\nAda Fenn,ada@x.org,learner\nBo Gale,bo@x.org,learner\n"


def cells(content, **options):
    """Each learner's lessons and the first letters of their marks, as the batch has them."""
    batch = read(content, **options)[1]
    marked = batch.attendance.dropna(subset="status")
    letters = marked["status"].str[0].groupby(marked["person"]).sum()
    return list(marked["session"].unique()), letters.tolist()


def held(*contents, **options):
    view = stored(*contents, **options).view
    return rows(view.attendance.merge(view.learners), "name", "session", "status")


def question(content, **options):
    with pytest.raises(Question) as asked:
        read(content, **options)
    return asked.value


@pytest.mark.parametrize(
    ("name", "options", "learners", "lessons", "present", "absent"),
    [
        ("attendance/harvard-zoom-register.csv", {}, 227, 11, 1875, 227 * 11 - 1875),
        ("attendance/moodle-attendance-1x.csv", {}, 15, 33, 193, 233),
        ("attendance/moodle-attendance-2z.csv", {}, 20, 36, 335, 326),
        ("attendance/teams-2020-utf16.csv", {"date_format": "dmy"}, 5, 1, 5, 0),
        ("attendance/zoom-participants.csv", {}, 27, 1, 27, 0),
        (
            "gradebooks/epm-register-and-marks.csv",
            {"max_scores": {"*": "likely"}},
            115,
            6,
            520,
            170,
        ),
    ],
)
def test_real_registers_give_their_counts(name, options, learners, lessons, present, absent):
    table, batch = read(real(name).read_bytes(), **options)
    status = batch.attendance.drop_duplicates(["person", "session"])["status"]
    assert (len(batch.people), batch.attendance["session"].nunique()) == (learners, lessons)
    assert (status.eq("present").sum(), status.eq("absent").sum(), status.count()) == (present, absent, present + absent)  # fmt: skip
    assert (reasons(table), bad_cells(table)) == ([], [])
    assert len(batch.assessments) == (7 if "epm" in name else 0)


def test_the_receipt_names_the_courses_that_were_not_asked_for(workspace):
    lines = (f"s{n},quiz,70,{'Art' if n % 2 else 'PE'}\n" for n in range(12))
    [receipt] = add(workspace, "learner_id,resource_id,score,course\n" + "".join(lines), course="Art")  # fmt: skip
    assert "Only the rows of Art were read, not PE." in " ".join(receipt.remarks())


def test_a_register_of_two_courses_makes_two_unless_one_is_named(workspace):
    import_files(workspace, real("attendance/harvard-zoom-register.csv"))
    views = [course.view() for course in workspace.courses()]
    came = [view.attendance["status"].eq("present").groupby(view.attendance["learner_id"]).sum() for view in views]  # fmt: skip
    assert sorted(map(len, came)) == [107, 120]
    assert sum((theirs == 0).sum() for theirs in came) == 22
    assert list(views[0].attendance["session"].unique()) == [f"Lesson {n}" for n in range(1, 12)]


MARCH = ["2025-03-13", "2025-03-14"]
HALVES = [f"{day} {half}" for day in MARCH for half in ("AM", "PM")]


@pytest.mark.parametrize(
    ("content", "lessons", "marks"),
    [
        ("Name,13/03/2025,14/03/2025\nAda,Present,absent.\nBo,LATE,Excused", MARCH, ["pa", "le"]),
        ("Name,Thu 13 Mar 2025,Fri 14 Mar 2025\nAda,1,0\nBo,1.0,1", MARCH, ["pa", "pp"]),
        ('Name,"Mar 13, 2025","Mar 14, 2025"\nAda,✓,✗\nBo,✔️,✓', MARCH, ["pa", "pp"]),
        ("Name,45729,45730\nAda,TRUE,FALSE\nBo,TRUE,TRUE", MARCH, ["pa", "pp"]),
        ("Name,2025-03-13 00:00:00,2025-03-14 00:00:00\nAda,y,n\nBo,y,y", MARCH, ["pa", "pp"]),
        ("Name,Week 1 (13.3.2025),Week 2 (14.3.2025)\nAda,1,0\nBo,1,1", MARCH, ["pa", "pp"]),
        (",March 2025,\nName,13,14\nAda,1,0\nBo,1,1", MARCH, ["pa", "pp"]),
        (",w/c 10 March 2025,\nName,Thu,Fri\nAda,1,0\nBo,1,1", ["2025-03-13", "2025-03-14"], ["pa", "pp"]),
        ("Name,Week 1,Week 2\n,13/03/2025,14/03/2025\nAda,1,0\nBo,1,1", MARCH, ["pa", "pp"]),
        ("Name,Week 1,Week 2\nAda,1,0\nBo,1,1", ["Week 1", "Week 2"], ["pa", "pp"]),
        ("Name,1.0,2.0\nAda,1,0\nBo,1,1", ["Lesson 1", "Lesson 2"], ["pa", "pp"]),
        ("Name,absent_1,absent_2\nAda,0,1\nBo,0,0", ["Lesson 1", "Lesson 2"], ["pa", "pp"]),
        # Totals at the right and below, and lessons that are still to come.
        ("Name,13/03/2025,14/03/2025,17/03/2025,18/03/2025,Present,Total,%\nAda,1,0,0,,1,2,50\n"
         "Bo,1,1,0,,2,2,100\nCy,1,1,0,,2,2,100\nIn the room,3,2,0,,,,", MARCH, ["pa", "pp", "pp"]),
        ("Name,13/03/2025,14/03/2025\nAda,1,1\nBo,1,1\nCy,0,1\nLäsnä,2,3\nDi,1,1\nEd,1,1\nLäsnä,2,2", MARCH, ["pp", "pp", "ap", "pp", "pp"]),
        ("Name,Jueves 13/03/2025,Freitag 14/03/2025\nAda,1,0\nBo,1,1", MARCH, ["pa", "pp"]),
        # Two sessions a day, in each of the ways that it is written.
        ("Name,13/03/2025 AM,13/03/2025 PM,14/03/2025 am,14/03/2025 pm\nAda,1,0,1,1\nBo,1,1,1,0", HALVES, ["papp", "pppa"]),
        ("Name,13/03/2025,,14/03/2025,\n,AM,PM,AM,PM\nAda,1,0,1,1\nBo,1,1,1,0", HALVES, ["papp", "pppa"]),
        (",13/03/2025,,14/03/2025,\nName,AM,PM,AM,PM\nAda,1,0,1,1\nBo,1,1,1,0", HALVES, ["papp", "pppa"]),
        ("Name,13/03/2025,13/03/2025\nAda,1,0\nBo,1,1", [MARCH[0], f"{MARCH[0]} (2)"], ["pa", "pp"]),
        # A row for each learner and lesson.
        ("learner_id,date,status\na,2025-03-13,present\nb,2025-03-13,late\na,2025-03-14,absent", MARCH, ["pa", "l"]),
        ("learner_id,date,status\na,2025-03-13 09:01,1\nb,2025-03-13 09:04,1\na,2025-03-14 09:02,0", MARCH, ["pa", "p"]),
        ("Name,Date,Session,Mark\nAda,13/03/2025,AM,Present\nAda,13/03/2025,PM,Absent", HALVES[:2], ["pa"]),
        ("Name,Date,Lesson,Attendance\nAda,13/03/2025,Art,Present\nAda,13/03/2025,PE,Absent", [f"{MARCH[0]} Art", f"{MARCH[0]} PE"], ["pa"]),
        ("Name,Week,Attended\nAda,1,yes\nAda,2,no\nBo,1,yes", ["Week 1", "Week 2"], ["pa", "p"]),
    ],
)  # fmt: skip
def test_words_and_ticks_need_no_question(content, lessons, marks):
    assert cells(content) == (lessons, marks)
    table, batch = read(content)
    assert (batch.kind, bad_cells(table)) == ("register", [])
    assert {fate for _, fate, _ in reasons(table)} <= {"excluded"}


@pytest.mark.parametrize(
    ("body", "likely"),
    [
        ("Ada,P,A\nBo,L,E", {"P": "present", "A": "absent", "L": "late", "E": "excused"}),
        ("Ada,/,\\\nBo,E,N\nCy,I,#", {"/": "present", "\\": "present", "E": "absent", "N": "absent", "I": "excused", "#": "none"}),
        ("Ada,x,\nBo,x,x", {"X": "present", "Blank": "absent"}),
        ("Ada,✓,x\nBo,✓,✓", {"X": "absent"}),
        ("Ada,A,\nBo,,A", {"A": "absent", "Blank": "present"}),
        ("Ada,1,0\nBo,0,1\nCy,0,0", {"1": "present", "0": "absent"}),
        ("Ada,Z (2/2),W (0/2)\nBo,Z (2/2),Z (2/2)", {"Z (2/2)": "present", "W (0/2)": "absent"}),
    ],
)  # fmt: skip
def test_what_could_mean_several_things_is_asked_with_a_suggestion(body, likely):
    asked = question(f"Name,13/03/2025,14/03/2025\n{body}")
    assert (asked.option, {code: said for code, (_, said) in asked.items.items()}) == (
        "codes",
        likely,
    )


def test_an_english_cell_may_hold_both_sessions():
    assert cells("Name,13/03/2025,14/03/2025\nAda,/\\,L\\\nBo,NN,/\\", **LIKELY)[1] == [
        "plpp",
        "apap",
    ]


def test_dates_with_no_year_are_asked_about_and_run_over_new_year():
    content = "Name,18 Dec,8 Jan\nAda,1,0\nBo,1,1"
    assert question(content).option == "year"
    assert cells(content, year=2024)[0] == ["2024-12-18", "2025-01-08"]


def test_a_bad_cell_or_date_costs_only_itself():
    content = "Name,13/03/2025,31/02/2025,14/03/2025\n" + "".join(f"s{n},Present,Absent,Present\n" for n in range(4))  # fmt: skip
    content += "s4,Presnt,Present,Absent\n"
    assert bad_cells(read(content)[0]) == [(6, "13/03/2025", "Not a register's mark")]
    register = stored(content).view.attendance
    lessons = rows(register.drop_duplicates("session"), "session", "dated")
    assert (len(register), lessons) == (
        14,
        [(MARCH[0], True), ("31/02/2025", False), (MARCH[1], True)],
    )


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("Name,Week 1,Week 2,Week 3\nAda,1,7,9\nBo,0,4,8", "marks"),
        ("Name,13/03/2025,14/03/2025\nAda,A,B\nBo,C,A", "marks"),
        ("Name,Week 1,Week 2\nAda,1,0\nBo,2,2\nCy,1,1\nDi,0,1", "marks"),
        ("Name,Quiz /10,Absences\nAda,5,0\nBo,6,1\nCy,7,0\nDi,8,3", "marks"),
        ("Name,Essay\nAda,A\nBo,B\nCy,P", "marks"),
        (f"Name,Quiz /10,{'1' * 60}x\nAda,5,1\nBo,6,0", "marks"),
        ("Name,Quiz 1,Quiz 2\nAda,1,0\nBo,1,1", "marks"),
        ("Name,Spelling 3 Mar 2025,Reading 10 Mar 2025\nAda,1,0\nBo,1,1", "marks"),
        ("Name,Week 1,Week 2\nAda,1,0.5\nBo,0.5,1\nCy,1,1\nDi,0,0\nEd,1,1", "marks"),
        ("Name,Class,Trip 12 May 2025\nAda,9A,Yes\nBo,9B,No\nCy,9A,Yes\nDi,9B,No", "roster"),
        ("Name,Period,Status\nAda,1,Y\nBo,2,N\nCy,1,Y\nDi,2,Y", "roster"),
        (
            "Name,Item,Time,Join time,Leave time\nAda,a,2025-03-13,2025-03-13 9:00,2025-03-13 9:30",
            "log",
        ),
        ("Name,Date,Status,Group\nAda,13/03/2025,A,9A\nBo,13/03/2025,I,9B", "roster"),
        ("Name,Item,Date,Mark\nAda,Essay,13/03/2025,A\nBo,Essay,13/03/2025,B", "scores"),
    ],
)
def test_marks_and_class_lists_are_not_taken_for_registers(content, kind):
    batch = read(content, yes=True, max_scores={"*": "likely"})[1]
    assert (batch.kind, len(batch.attendance)) == (kind, 0)


@pytest.mark.parametrize(
    "content",
    [
        "Name,1,2,Score /2\nAda,1,0,1\nBo,1,1,2",
        "Homework,,\nName,Week 1,Week 2\nAda,✓,✗\nBo,✓,✓",
        "Name,P1,P2\nAda,1,0\nBo,1,1",
        "Name,Lesson 1 /1,Lesson 2 /1\nAda,1,0\nBo,1,1",
        "Name,13/03/2025,14/03/2025\nOut of,1,1\nAda,1,0\nBo,1,1",
        "Homework,,\nName,13/03/2025,14/03/2025\nAda,1,0\nBo,1,1",
    ],
)
def test_ticks_that_may_be_marks_are_asked_about(content):
    assert list(question(content).choices) == ["marks", "register"]
    assert cells(content, kind="register")[1] == ["pa", "pp"]
    batch = read(content, kind="marks", max_scores={"*": 1}, yes=True)[1]
    shares = batch.scores["score"] / batch.scores["max_score"]
    assert (len(batch.attendance), shares.tolist()[:4]) == (0, [1, 1, 0, 1])


def test_a_tick_among_marks_is_reported():
    table, _ = read("Name,Essay /10\nAda,7\nBo,✓\nCy,-\nDi,4")
    assert bad_cells(table) == [(3, "Essay /10", "Not a mark")]


def test_a_timetable_is_no_register():
    assert list(question("Name,Period 1,Period 2\nAda,Ma,En\nBo,PE,Sc").choices) == ["roster"]


def test_a_days_list_with_marks_keeps_them():
    batch = read("Name,Date,Present,Quiz /10\nAda,13/03/2025,Y,7\nBo,13/03/2025,Y,4")[1]
    assert batch.scores["score"].tolist() == [7, 4]


def test_the_register_that_was_taken_for_a_roster():
    content = (Path(__file__).parents[1] / "fixtures/faults/register.csv").read_bytes()
    mondays = ["2025-03-03", "2025-03-10", "2025-03-17"]
    assert cells(content, **LIKELY) == (mondays, ["ppa", "apl", "pap", "ppp"])


def test_a_gradebooks_columns_can_be_read_as_lessons():
    lessons = {f"Absensi Pertemuan 0{n}": "attendance" for n in range(1, 7)}
    table, batch = read(real("exports/classroom-grades.csv").read_bytes(), roles=lessons)
    assert (batch.attendance["status"].eq("absent").sum(), len(batch.scores)) == (
        37,
        0,
    )  # its zeros
    assert roles(table)["Absensi Pertemuan 01"] == "attendance"


def test_moodles_whole_export():
    content = (
        "Course,Biology\nGroup,All participants\n\n"
        "Last name,First name,Student ID,Email address,13 Mar 2025 9.00AM All students,,"
        "13 Mar 2025 2.30PM Set 1,,20 Mar 2025 9.00AM All students,,P,L,E,A,Taken sessions,Points,Percentage\n"
        "Fenn,Ada,7,a@x.org,P (2/2),,L (1/2),Bus,?,,1,1,0,0,2,3 / 4,75.0\n"
        "Gale,Bo,8,b@x.org,E (1/2),Dentist,,,?,,0,0,1,0,1,1 / 2,50.0\n"
        "Holt,Cy,9,c@x.org,A (0/2),,Enrolment suspended,←,←,←,0,0,0,1,1,0 / 2,0.0\n"
    )
    assert cells(content) == (["2025-03-13 09:00", "2025-03-13 14:30"], ["pl", "e", "a"])
    table, batch = read(content)
    assert (len(batch.scores), len(batch.traits), bad_cells(table)) == (0, 0, [])
    assert batch.people["inactive"].tolist() == [False, False, True]


def test_a_blank_in_moodles_export_is_another_groups_lesson():
    assert cells("Name,13/03/2025,14/03/2025\nAda,P (2/2),\nBo,,P (2/2)") == (MARCH, ["p", "p"])


def test_one_corrected_row_finds_its_lesson():
    head = "Name,Date,Time,Status\n"
    first = head + "Ada,13/03/2025,09:00,Absent\nBo,13/03/2025,09:00,Present"
    assert held(first, head + "Ada,13/03/2025,09:00,Late") == [
        ("Ada", NINE, "late"),
        ("Bo", NINE, "present"),
    ]


def test_canvas_roll_call():
    content = "Course ID,Course Name,Section Name,Teacher ID,Teacher Name,Student ID,Student Name,Class Date,Attendance,Timestamp\n"  # fmt: skip
    for id_, day, mark in ((7, 13, "present"), (8, 13, "late"), (7, 14, "absent"), (8, 14, "unmarked")):  # fmt: skip
        content += f"1,Biology,9A,2,Di Ives,{id_},Pupil {id_},2025-03-{day},{mark},2025-03-20 08:00:00 UTC\n"  # fmt: skip
    assert (read(content)[1].kind, cells(content)) == ("canvas-roll-call", (MARCH, ["pa", "l"]))


TEAMS = """1. Summary
Meeting title\tBiology
Start time\t3/13/25, 9:00:11 AM

2. Participants
Name\tFirst Join\tLast Leave\tIn-Meeting Duration\tEmail\tParticipant ID (UPN)\tRole
Di Ives\t3/13/25, 9:00:11 AM\t3/13/25, 9:50:00 AM\t49m 49s\tdi@x.org\tdi@x.org\tOrganizer
Ada Fenn (Unverified)\t3/13/25, 9:02:00 AM\t3/13/25, 9:50:00 AM\t48m\t\t\tPresenter

3. In-Meeting Activities
Name\tJoin Time\tLeave Time\tDuration\tEmail\tRole
Ada Fenn (Unverified)\t3/13/25, 9:02:00 AM\t3/13/25, 9:50:00 AM\t48m\t\tPresenter
""".encode("utf-16")
ZOOM = """Meeting ID,Topic,Start Time,End Time,User Email,Duration (Minutes),Participants
1,Biology,03/13/2025 09:00:11 AM,03/13/2025 09:50:00 AM,di@x.org,50,3

Name (Original Name),User Email,Join Time,Leave Time,Duration (Minutes),Guest,In Waiting Room
Di Ives,di@x.org,03/13/2025 09:00:11 AM,03/13/2025 09:50:00 AM,50,No,No
Ada Fenn (iPad),,03/13/2025 09:02:00 AM,03/13/2025 09:10:00 AM,8,Yes,No
Ada Fenn,,03/13/2025 09:11:00 AM,03/13/2025 09:50:00 AM,39,Yes,No
Bo Gale,,03/13/2025 09:49:00 AM,03/13/2025 09:50:00 AM,1,Yes,Yes
"""
ZOOM_UNIQUE = """Topic,ID,Host,Duration (minutes),Start time,End time,Participants
Biology,1,Di Ives (di@x.org),50,03/13/2025 09:00:11 AM,03/13/2025 09:50:00 AM,2

Name (original name),Email,Total duration (minutes),Guest
Di Ives,,50,No
Ada Fenn,ada@x.org,47,Yes
"""
NINE = "2025-03-13 09:00"


@pytest.mark.parametrize("report", [TEAMS, ZOOM, ZOOM_UNIQUE], ids=["Teams", "Zoom", "unique"])
def test_a_meetings_absences_come_from_the_class_list_and_its_host_is_no_pupil(report):
    assert held(report, CLASS_LIST) == [("Ada Fenn", NINE, "present"), ("Bo Gale", NINE, "absent")]


def test_a_meeting_alone_makes_nobody_absent_and_a_register_of_that_day_stands():
    assert held(ZOOM, TEAMS) == [("Ada Fenn", NINE, "present")]
    register = "Name,13/03/2025\nAda Fenn,Late\nBo Gale,Present"
    assert held(register, ZOOM) == [
        ("Ada Fenn", MARCH[0], "late"),
        ("Bo Gale", MARCH[0], "present"),
    ]


def test_a_meeting_is_not_that_of_a_group_from_which_nobody_came():
    class_list = "name,group\nAda Fenn,A\nBo Gale,A\n" + "".join(f"Pupil {n},B\n" for n in range(5))
    assert [name for name, *_ in held(class_list, ZOOM)] == ["Ada Fenn", "Bo Gale"]


def test_nobody_is_absent_before_joining_after_leaving_or_in_the_future():
    class_list = "name,joined,withdrawn\nAda Fenn,,\nBo Gale,2025-03-14,\nCy Holt,,2025-03-13\n"
    register = (
        "Name,14/03/2025,14/03/2095\nAda Fenn,Present,Excused\nBo Gale,Absent,\nCy Holt,Absent,"
    )
    assert held(class_list, ZOOM, register) == [
        ("Ada Fenn", NINE, "present"), ("Ada Fenn", MARCH[1], "present"), ("Bo Gale", MARCH[1], "absent"),
    ]  # fmt: skip


def test_letters_are_confirmed_once_corrected_later_and_forgotten_by_undo(workspace):
    def statuses(course="Class"):
        return workspace.course(course).view().attendance["status"].str[0].sum()

    add(workspace, LETTERS, codes={"l": "Excused", "*": "likely"})
    assert statuses() == "peap"
    # Another shape of file corrects one cell, and another class needs no question.
    [receipt] = add(workspace, "Name,Date,Status\nAda Fenn,2025-03-14,P\nBo Gale,2025-03-14,P")
    assert (receipt.rows_new, statuses()) == (1, "pepp")
    [other] = add(workspace, LETTERS, course="Other")
    assert "L as excused" in " ".join(other.notes)
    for content, options in (
        (LETTERS, {"ask_meanings": True}),
        (LETTERS.replace(",L,", ",\\,"), {}),
    ):
        with pytest.raises(Question):  # asked for, or the letters are now England's
            add(workspace, content, course="Other", **options)
    undo(workspace.course("Class"), receipt.id)
    assert statuses() == "peap"
    undo(workspace.course("Class"))
    with pytest.raises(Question):
        add(workspace, LETTERS, course="Third")


def test_a_mark_that_is_not_counted_takes_back_an_absence():
    assert held("Name,13/03/2025\nAda,Absent\nBo,Present", "Name,13/03/2025\nAda,n/a\nBo,Present") == [("Bo", MARCH[0], "present")]  # fmt: skip


@pytest.mark.parametrize("options", [{"codes": {"P": "maybe"}}, {"codes": {"*": "present"}}, {"scale": {"A": 101}}])  # fmt: skip
def test_a_meaning_that_cannot_be_is_refused(options):
    with pytest.raises(AnalyticsError, match="cannot be"):
        read(LETTERS, **options)


SPELLINGS = (
    {"present": "Present", "late": "tardy", "absent": "ABSENT", "excused": "Excused"},
    {"present": "p", "late": "L", "absent": "A", "excused": "e"},
    {"present": "/", "late": "L", "absent": "N", "excused": "I"},
    {"present": "P (2/2)", "late": "L (1/2)", "absent": "A (0/2)", "excused": "E (1/2)"},
)


@given(
    st.lists(st.lists(st.sampled_from([*SPELLINGS[0], None]), min_size=4, max_size=4), min_size=1, max_size=5),
    st.sampled_from(SPELLINGS),
    st.sampled_from(["%d/%m/%Y", "%Y-%m-%d", "%a %d %b %y", "%B %d %Y", "%d.%m.%y"]),
    st.dates(date(2015, 1, 1), date(2026, 1, 1)),
    st.booleans(),
)  # fmt: skip
def test_any_register_is_read_back_cell_for_cell(grid, spelling, pattern, first, wide):
    grid = [["present"] * 4, ["absent"] * 4, *grid]
    days = [first + timedelta(7 * week) for week in range(4)]
    truth = {(f"s{n}", str(day), status) for n, row in enumerate(grid) for day, status in zip(days, row, strict=True) if status}  # fmt: skip
    if wide:
        lines = [["learner_id", *(day.strftime(pattern) for day in days)]]
        lines += [[f"s{n}", *(spelling.get(s, "") for s in row)] for n, row in enumerate(grid)]
    else:
        lines = [["learner_id", "date", "status"]]
        lines += [[who, date.fromisoformat(day).strftime(pattern), spelling[s]] for who, day, s in sorted(truth)]  # fmt: skip
    batch = read("\n".join(map(",".join, lines)), date_format="dmy", **LIKELY)[1]
    assert set(rows(batch.attendance.merge(batch.people, on="person"), "source_id", "session", "status")) == truth  # fmt: skip
