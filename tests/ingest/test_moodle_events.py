"""Moodle's events, against its own list of them, and who is taken for staff."""

import csv
import io
from functools import cache

import pandas as pd
import pytest

from analytics.course import ledger, moodle_events
from analytics.course.calendar import seen
from analytics.course.vocabulary import STAFF_ACTIONS
from analytics.ingest.importing import import_files
from analytics.people import class_list
from tests.builders import real
from tests.ingest.uploads import MOODLE, file, moodle_row, read, rows, stored

# Every class that is a step in a piece of work, from what Moodle's source says that it does.
WORK = {
    "upload": "assignsubmission_file:assessable_uploaded assignsubmission_file:submission_created "
    "assignsubmission_file:submission_updated assignsubmission_onlinetext:assessable_uploaded "
    "assignsubmission_onlinetext:submission_created assignsubmission_onlinetext:submission_updated "
    "mod_assign:submission_duplicated",
    "submit": "mod_assign:assessable_submitted mod_assign:statement_accepted "
    "mod_choice:answer_created mod_choice:answer_submitted mod_choice:answer_updated "
    "mod_feedback:response_submitted mod_quiz:attempt_submitted mod_survey:response_submitted "
    "mod_workshop:assessable_uploaded mod_workshop:submission_created "
    "mod_workshop:submission_updated",
    "retract": "mod_assign:submission_removed mod_assign:submission_status_updated "
    "mod_choice:answer_deleted mod_workshop:submission_deleted",
    "complete": "core:course_module_completion_updated mod_lesson:lesson_ended "
    "mod_scorm:status_submitted",
    "attempt": "mod_h5pactivity:statement_received mod_lesson:lesson_restarted "
    "mod_lesson:lesson_resumed mod_lesson:lesson_started mod_lesson:question_answered "
    "mod_quiz:attempt_question_restarted mod_quiz:attempt_started mod_quiz:attempt_updated "
    "mod_scorm:scoreraw_submitted",
}
TIME = "23/03/21, 14:12"


@cache
def listed():
    """Moodle's list, each description read as a row of a log. `student_can` is model-labelled."""
    events = pd.read_csv(real("courses/moodle-events.csv"))
    older = events.dropna(subset="sample_description_3_3")
    events = pd.concat(
        [events, older.assign(sample_description=older["sample_description_3_3"])],
        ignore_index=True,
    ).fillna({"sample_description": ""})
    text = io.StringIO()
    csv.writer(text).writerows(
        (TIME, "Ada Example", "-", "Quiz: Cells", "x", "x", said, "web", "")
        for said in events["sample_description"]
    )
    logged = read(MOODLE + text.getvalue())[1].events.reset_index(drop=True)
    return events.assign(
        id=events["event_class"].str.strip("\\").str.replace("\\event\\", ":"),
        by_description=logged["action"].astype("str"),
        label=logged["label"].astype("str"),
        by_class=[
            moodle_events.of_class(event, "completed" if "'completed'" in said else "")
            for event, said in rows(events, "event_class", "sample_description")
        ],
        is_staffs=events["student_can"] == "no",
    )


def test_every_class_is_staffs_or_not_as_the_list_says():
    events = listed()
    assert events["id"].nunique() == 608
    assert events["id"][events["by_class"].isin(STAFF_ACTIONS) != events["is_staffs"]].empty
    for action, classes in WORK.items():
        assert set(events["id"][events["by_class"] == action]) == set(classes.split())
    viewed = events[~events["is_staffs"] & events["id"].str.endswith("_viewed")]
    assert set(viewed["by_class"]) == {"view"}


def test_every_description_means_what_its_class_does():
    events = listed()
    names_actor = events["sample_description"].str.match(r"(The u|U)ser (with |id |\d)")
    differs = events[events["by_description"] != events["by_class"]]
    # A tour's step is "shown" in its class and "viewed" in its description.
    assert differs["id"][names_actor].tolist() == ["tool_usertours:step_shown"]
    assert set(differs["by_description"][~names_actor]) == {"other"}


def test_no_students_event_is_staffs_by_its_name_or_its_format_1_label():
    events = listed()[~listed()["is_staffs"]]
    names = pd.concat([events["event_name"], events["event_name_3_3"].dropna()])
    assert not names.map(moodle_events.of_name).isin(STAFF_ACTIONS).any()
    labelled = events.dropna(subset="label")
    by_label = labelled["label"].map(moodle_events.of_description).fillna("other")
    # The label stops short of the words that tell these two apart.
    assert labelled["id"][by_label != labelled["by_description"]].tolist() == [
        "mod_quiz:attempt_abandoned",
        "mod_scorm:status_submitted",
    ]


@pytest.mark.parametrize("site", ["quiz-site-4.3", "class-site-3.6"])
def test_on_a_real_site_no_student_of_a_course_does_staffs_deeds_there(site):
    def table(name):
        return pd.read_csv(real(f"courses/moodle-db/{site}/{name}.csv"))

    log = table("logstore_standard_log")
    courses = table("context").query("contextlevel == 50").set_index("id")["instanceid"]
    held = table("role_assignments").assign(course=lambda given: given["contextid"].map(courses))
    is_student = (held["roleid"] == 5).groupby([held["userid"], held["course"]]).all()
    given = log[log["eventname"].str.endswith("role_assigned") & log["objectid"].isin([1, 2, 3, 4])]
    students = set(is_student.index[is_student]) - set(rows(given, "relateduserid", "courseid"))
    by_staff = log[log["eventname"].map(moodle_events.of_class).isin(STAFF_ACTIONS)]
    assert len(by_staff) > 100 and students
    assert not students & set(
        rows(by_staff[by_staff["userid"] != 2], "userid", "courseid")
    )  # admin


def test_a_class_of_169_of_whom_46_viewed_a_section_has_no_staff():
    section = "viewed the section number '2' of the course with id '7'."
    lines = [moodle_row(TIME, user, f"Pupil {user}", 5) for user in range(10, 179)]
    lines += [moodle_row(TIME, user, f"Pupil {user}", deed=section) for user in range(10, 56)]
    assert stored(MOODLE + "".join(lines)).people["role"].tolist() == ["learner"] * 169


def hand_in(day, user, name):
    deed = f"has submitted the attempt with id '1' for the quiz with course module id '{day}'."
    return moodle_row(f"{day}/03/21, 10:00", user, name, day, deed)


def test_staffs_deeds_are_weighed_against_hand_ins_over_all_files(workspace):
    table = "viewed the grading table for the assignment with course module id '13'."
    edit = "updated the 'page' activity with course module id '5'."
    role = "assigned the role with id '4' to the user with id '84'."
    weeks = [
        [hand_in(day, 84, "Ada Example") for day in range(13, 19)]
        + [hand_in(13, 9, "Tess Teacher")],
        [moodle_row(TIME, 84, "Ada Example", 13, table), moodle_row(TIME, 8, "Al Aide", 13, table)],
        [moodle_row(TIME, 9, "Tess Teacher", 5, deed) for deed in (edit, edit, table, role)],
    ]
    for week in weeks:
        import_files(workspace, [file(MOODLE + "".join(week))], "Class")
    assert rows(class_list.everyone(workspace.course("Class")), "name", "role", "why") == [
        ("Al Aide", "staff", "Marked work, which only staff can"),
        ("Tess Teacher", "staff", "Edited the course, which only staff can"),
        ("Ada Example", "learner", None),
    ]


def row(name, deed, event="x", affected="-", context="Assignment: Essay", origin="web"):
    return f'"{TIME}",{name},{affected},{context},x,{event},"{deed}",{origin},\n'


def test_plug_ins_hand_ins_are_read_and_their_other_events_are_plain_activity():
    turnitin = "Turnitin Assignment 2: Essay"
    newest_first = [
        row(
            "Ada Example", "The user with id '84' frobnicated the widget for course module id '5'."
        ),
        row(
            "Ada Example", "User deleted the submission 'Mine'", "Delete Submission", "-", turnitin
        ),
        row("Ada Example", "El usuario agregó 'Mine'", "Add Submission", "-", turnitin),
        row("Ada Example", "User added submission 'Mine'", "x", "-", turnitin),
        row("Ada Example", "User viewed their submission inbox at course: 95", "x", "-", turnitin),
        row("-", "User added submission 'Whose?'", "Add Submission", "-", turnitin),
    ]
    held = stored(MOODLE + "".join(newest_first))
    assert rows(held.people, "learner_id", "role", "events") == [("84", "learner", 5)]
    events = held.view.events.query("resource_id == @turnitin")
    assert rows(events, "action", "count") == [("view", 1), ("submit", 2), ("retract", 1)]


def test_rows_of_one_minute_keep_their_order():
    items = [7, 3, 9, 1, 5]
    text = MOODLE + "".join(moodle_row(TIME, 84, "Ada Example", item) for item in items)
    assert stored(text).view.events["resource_id"].tolist() == list(map(str, items[::-1]))


def test_a_completion_or_a_removal_is_the_learners_whoever_caused_it():
    done = (
        "updated the completion state for the course module with id '5' for the user with id '84'."
    )
    draft = (
        "has updated the status of the submission with id '1' for the assignment with course "
        "module id '5' to the status 'draft'."
    )
    text = MOODLE + "".join(
        [
            row("Tess Teacher", f"The user with id '9' {draft}", affected="Ada Example"),
            row("-", f"The user with id '0' {done}", affected="Ada Example", origin="cli"),
            moodle_row(TIME, 84, "Ada Example", 5),
        ]
    )
    view = stored(text).view
    assert sorted(rows(view.events, "learner_id", "action", "count")) == [
        ("84", "complete", 0), ("84", "retract", 0), ("84", "view", 1),
    ]  # fmt: skip
    # Marking her work a week later is no sign of her.
    later = moodle_row("2025-03-28 09:00", 9, "Tess Teacher", deed=done)
    view = stored(MOODLE + later + moodle_row("2025-03-21 09:00", 84, "Ada Example", 5)).view
    assert rows(seen(view), "last") == [("2025-03-21 09:00:00",)]


def test_a_log_teaches_its_own_words_for_the_course_and_for_logging_in_as_someone():
    opening = "The user with id '84' viewed the"
    page = f"{opening} 'page' activity with course module id"
    text = "A,B,C,D,E,F,G,H,I\n" + "".join(
        [
            row("Ada Example", f"{opening} course with id '7'.", context="Kurssi: Biologia"),
            row("Ada Example", "The user with id '84' waved.", context="Kurssi: Biologia"),
            row("Ada Example", f"{page} '5'.", context="Sivu: Solut"),
            row("Ada Example", f"{page} '6'.", context="Muu"),
            row("Tess Teacher", f"{page} '5'.".replace("84", "9"), context="Sivu: Solut"),
            row("Tess Teacher käyttäjänä Ada Example", f"{page} '5'.", context="Sivu: Solut"),
        ]
    )
    table, batch = read(text)
    assert rows(batch.resources, "resource_id", "deleted") == [("5", False), ("6", True)]
    assert table.dropped()["reason"].tolist() == [moodle_events.BY_PROXY]


def test_renamed_and_reordered_columns_are_found_by_what_they_hold():
    text = "said,where,person_x,stamp\n" + "".join(
        f"The user with id '{user}' viewed the 'page' activity with course module id '5'.,"
        f"Page: Cells,{name},2025-03-24 10:00\n"
        for user, name in ((84, "Ada Example"), (85, "Ben Other"))
    )
    _, batch = read(text)
    assert rows(batch.people, "source_id", "name") == [("84", "Ada Example"), ("85", "Ben Other")]
    assert rows(batch.resources, "resource_id", "title") == [("5", "Cells")]


@pytest.mark.parametrize(("step", "state"), [(1, "handed in"), (-1, "started")])
def test_the_later_of_a_hand_in_and_a_removal_in_one_minute_stands(step, state):
    where = "the submission with id '1' in the assignment with course module id '5'."
    lines = [
        row("Ada Example", f"The user with id '84' {verb} {where}")
        for verb in ("has submitted", "removed")
    ]
    view = stored(MOODLE + "".join(lines[::step])).view
    assert ledger.work(view)["state"].tolist() == [state]


def test_a_log_cut_down_to_bare_titles_keeps_them():
    text = f'Time,User full name,Event context\n"{TIME}",Ada Example,Cells\n'
    assert rows(read(text)[1].events, "resource_id", "action") == [("Cells", "view")]
