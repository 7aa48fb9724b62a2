"""A later file never splits a person, and what names leave open is asked one question at a time."""

from datetime import datetime
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.people import class_list, matches
from analytics.people.erasure import erase
from analytics.people.identity.matching import Evidence, match
from analytics.people.identity.records import Record
from analytics.store import links
from analytics.store.entries import WrittenAnswer
from analytics.store.imports import undo
from tests.ingest.test_who_is_who import log, written
from tests.ingest.uploads import add, file, rows, snapshot
from tests.screens import open_tab

pytestmark = pytest.mark.slow

FAULTS = Path(__file__).parent.parent / "fixtures" / "faults"
ROSTER = "id,name\ns1,Ada Lee\ns2,Ben Ode\n"
REPEATS = "name,Quiz /10\nAda Lee,3\nBen Ode,5\nAda Lee,8\n"


def fault(name):
    return file((FAULTS / name).read_bytes(), Path(name).name)


def asked(course):
    return {one.learner_id: one.candidates for one in matches.suggestions(course)}


def marks(course):
    return rows(course.whole().submissions, "learner_id", "score")


@pytest.fixture
def class_of_21(workspace):
    add(workspace, fault("class-of-21/log.csv"), fault("class-of-21/roster.csv"))
    return workspace.course("Class")


def test_a_resit_and_a_numbered_sheet_add_nobody(class_of_21, workspace):
    before = rows(class_of_21.people(), "learner_id", "events")
    [resit] = add(workspace, fault("class-of-21/resit.csv"))
    assert [mark for who, mark in marks(class_of_21) if who == "S2012"] == [6, 14]
    assert (resit.summary.doubtful, asked(class_of_21)["S2012"]) == (1, ("S2012",))
    add(workspace, fault("class-of-21/essay.csv"))
    assert rows(class_of_21.people(), "learner_id", "events") == before
    assert [who for who, _ in marks(class_of_21)] == [
        f"S{n}" for n in range(2001, 2020) if n != 2016
    ]


def test_each_suggestion_is_answered_by_itself_and_a_refusal_lasts(class_of_21, workspace, page):
    course, people = class_of_21, len(class_of_21.people())
    course.save(WrittenAnswer("116", "r", datetime(2021, 1, 1), "Daniel's"))
    app = open_tab(page, "Class list")
    at = list(asked(course)).index
    app.radio[at("116")].set_value("")  # Daniel Ryan is not Danielle Ryan
    app.radio[at("104")].set_value("S2004")  # Jon Murphy is John Murphy
    next(button for button in app.button if button.label == "Save answers").click().run()
    assert len(course.people()) == people - 1
    undo(course, 1)
    add(workspace, fault("class-of-21/log.csv"), "name,Quiz /10\nDaniel Ryan,4\n")
    assert asked(course).keys().isdisjoint({"104", "116"}) and "103" in asked(course)
    assert (marks(course), written(course)) == ([("116", 4)], {"Daniel's": "116"})


def test_a_resaved_sheet_splits_nobody(workspace):
    add(workspace, fault("resaved-before.csv"))
    add(workspace, fault("resaved-after.csv"), encoding="utf-8")
    assert len(workspace.course("Class").people()) == 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_second_numbering_of_the_same_names_joins_by_name(workspace, order):
    names = ["Ada Lee", "Ben Ode", "Cy Park", "Di Quinn"]
    for text in [
        "id,name\n" + "".join(f"s{n},{name}\n" for n, name in enumerate(names)),
        "id,name,Exam /10\n" + "".join(f"{7 * n + 41},{name},5\n" for n, name in enumerate(names)),
    ][::order]:
        add(workspace, text)
    assert sorted(workspace.course("Class").people()["name"]) == names


def test_sheets_that_number_their_rows_differently_keep_each_mark_with_its_name(workspace):
    add(workspace, "ID,Name,Essay /10\n1,Ada Lee,1\n2,Ben Ode,2\n3,Cy Park,3\n4,Di Quinn,4\n")
    add(workspace, "ID,Name,Resit /10\n1,Cy Park,7\n2,Ada Lee,8\n3,Di Quinn,9\n4,Cy Park,6\n")
    course = workspace.course("Class")
    assert course.people()["name"].tolist() == ["Ada Lee", "Ben Ode", "Cy Park", "Di Quinn"]
    assert marks(course) == list(zip("11233344", [1, 8, 2, 3, 6, 7, 4, 9], strict=True))


def test_a_repeated_row_can_be_confirmed_or_given_to_someone_else(workspace, cli):
    add(workspace, ROSTER, log((84, "Ada Lee")))
    add(workspace, REPEATS)
    course = workspace.course("Class")
    token = links.issue(course, ["s1"])["s1"]
    [question] = matches.suggestions(course)
    assert question.about == "The repeated “Ada Lee” on line 4 of file0.csv"
    matches.answer(course, {question: None})
    assert (marks(course), asked(course)) == ([("Ada Lee", 8), ("s1", 3), ("s2", 5)], {})
    assert dict(rows(course.people(), "learner_id", "events"))["s1"] == 1
    assert links.resolve(workspace.path, token)[1] == "s1"

    add(workspace, "name,Test /10\nBen Ode,1\nCy Park,4\nBen Ode,2\n")
    assert "(import 4) may be s2" in cli("match", "--course", "Class").err
    cli("match", "--course", "Class", "s2", "--confirm")
    assert asked(course) == {}


def test_two_pupils_of_one_name_stay_two_and_each_sheet_asks(workspace):
    add(workspace, ROSTER, log((84, "Ada Lee")), "name,Essay /10\nAda Lee,1\n")
    course = workspace.course("Class")
    add(workspace, ROSTER + "s3,Ada Lee\n")
    before = snapshot(course.whole())
    assert (marks(course), asked(course)) == ([("s1", 1)], {})
    add(workspace, "name,Test /10\nAda Lee,2\n")
    assert asked(course) == {"Ada Lee": ("s1", "s3")}
    undo(course)
    assert snapshot(course.whole()) == before

    add(workspace, REPEATS, log((85, "Ada Lee")))
    assert asked(course) == {"85": ("s3",), "Ada Lee": ("s1", "s3"), "Ada Lee~2": ("s1", "s3")}
    matches.answer(course, dict(zip(matches.suggestions(course), ["s3", "s3", "s1"], strict=True)))
    assert marks(course) == [("s1", 1), ("s1", 8), ("s2", 5), ("s3", 3)]


def test_a_sheet_with_two_of_one_name_is_not_overruled_by_one_with_one(workspace):
    add(workspace, REPEATS)
    add(workspace, "name,Test /10\nAda Lee,2\n")
    assert list(asked(workspace.course("Class")).values()) == [("Ada Lee", "Ada Lee~2")]


def test_a_refused_pair_is_not_joined_by_a_later_address(workspace, cli):
    add(
        workspace, "id,name\ns1,Danielle Ryan\n", "email,name,Quiz /10\nd@example.org,Daniel Ryan,4"
    )
    cli("match", "--course", "Class", "d@example.org", "s1", "--different")
    add(workspace, "id,name,email\ns1,Danielle Ryan,d@example.org\n")
    course = workspace.course("Class")
    assert (marks(course), asked(course)) == ([("d@example.org", 4)], {})


def test_erasing_a_namesake_splits_nobody(workspace):
    add(workspace, ROSTER, log((84, "Ada Lee")))
    add(workspace, ROSTER + "s3,Ada Lee\n")
    course = workspace.course("Class")
    erase(course, "s3")
    assert rows(class_list.everyone(course), "learner_id", "events") == [("s1", 1), ("s2", 0)]


ROW = st.tuples(
    st.sampled_from([None, None, "1", "2", "02", "s1", "s2"]),
    st.sampled_from(["Ada Lee", "Lee, Ada", "Ben Ode", "Cy Park", "Di Quinn"]),
    st.sampled_from([None, None, None, "a@example.org", "b@example.org"]),
)
FILE = st.tuples(st.sampled_from(["roster", "sheet", "log"]), st.lists(ROW, min_size=1, max_size=6))


def joined(files):
    """The pairs of signatures that are one person, after these files by number, one by one."""
    namings = {}
    for number, (kind, people) in files.items():
        for line, (id_, name, email) in enumerate(people):
            repeated = not (id_ or email) and people.count((id_, name, email)) > 1
            twin = f"{number}-{line}" if repeated and kind != "log" else None
            space = "moodle" if id_ and kind == "log" else None
            naming = id_, space, None, name, email, twin, kind != "log"
            namings.setdefault(naming, {})[number] = None
    records = [Record(n, tuple(at), *naming) for n, (naming, at) in enumerate(namings.items())]
    rosters = [number for number, (kind, _) in files.items() if kind == "roster"]
    people = match(records, Evidence([[number] for number in files], rosters, [], str, lambda _: 0))
    assert sorted(r.number for theirs in people.values() for r in theirs) == list(
        range(len(records))
    )
    signatures = (sorted({r.signature for r in theirs}) for theirs in people.values())
    return {pair for theirs in signatures for pair in combinations(theirs, 2)}


@settings(max_examples=150)
@given(st.lists(FILE, min_size=2, max_size=5), st.integers(0, 5))
def test_no_later_file_splits_anyone_whatever_was_undone(files, undone):
    so_far, before = {}, set()
    for number, one in enumerate(files):
        if number != undone:
            so_far[number] = one
            assert before <= (before := joined(so_far))


@pytest.mark.parametrize(
    ("order", "undone"),
    [(["resit", "essay", "log", "roster"], 3), (["essay", "log", "resit", "roster"], 4)],
)
def test_in_other_orders_and_after_an_undo_emma_brown_ends_as_one(workspace, order, undone):
    for name in order:
        add(workspace, fault(f"class-of-21/{name}.csv"))
    course = workspace.course("Class")
    undo(course, undone)
    add(workspace, fault(f"class-of-21/{order[undone - 1]}.csv"))
    people = course.people()
    assert rows(people[people["name"] == "Emma Brown"], "learner_id", "events") == [("S2012", 5)]
    assert len(people) == 19 + 20 - 11  # the roster, the log, and those spelled alike in both
