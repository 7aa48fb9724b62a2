"""Matching, the teacher's corrections, erasure, and entries staying with their child."""

from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.errors import AnalyticsError
from analytics.ingest.options import Question
from analytics.people import class_list, matches
from analytics.people.erasure import erase
from analytics.store import links
from analytics.store.entries import WrittenAnswer
from analytics.store.imports import undo
from tests.ingest.uploads import MOODLE, add, file, moodle_row, rows, snapshot, stored

pytestmark = pytest.mark.slow


def log(*people):
    return MOODLE + "".join(moodle_row("23/03/21, 14:12", id_, name, 5) for id_, name in people)


def who(*contents):
    return rows(stored(*contents).people, "learner_id", "events")


def write_for(course, learner_id, text):
    course.save(WrittenAnswer(learner_id, "r", datetime(2021, 1, 1), text))


def written(course):
    return dict(rows(course.whole().entries["responses"], "text", "learner_id"))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["id,name\ns1,Zoë O’Neill\n", log((84, "ONEILL, ZOE"))], [("s1", 1)]),
        (["id,name\n84,Ada Example\n", log((84, "-"))], [("84", 1)]),
        (["id,name\n007,Ada\n", "learner_id,resource_id,time\n7,r,2025-01-01\n"], [("007", 1)]),
        (["id,name\nS1,Ada\n", "learner_id,resource_id,time\ns1,r,2025-01-01\n"], [("S1", 1)]),
        (["id,email\ns1,Ada@example.org\n", "name,email\nA. E.,ada@EXAMPLE.org\n"], [("s1", 0)]),
        # Moodle's ids are not the school's, even where both count from 1.
        (["id,name\n5,Ada Example\n6,Ben Other\n", log((5, "Ben Other"))], [("5", 0), ("6", 1)]),
        (["id,name\n5,Ada Example\n", log((5, "Cy Third"))], [("5", 0), ("5~2", 1)]),
        (["name,ID number\nAda Example,84\n", log((84, "-"))], [("84", 1), ("84~2", 0)]),
        # Namesakes, and brother and sister with one address.
        (
            ["id,name\ns1,Ada Lee\ns2,Ada Lee\n", log((84, "Ada Lee"))],
            [("84", 1), ("s1", 0), ("s2", 0)],
        ),
        (
            ["id,name\ns1,Ada Lee\n", log((84, "Ada Lee"), (85, "Ada Lee"))],
            [("84", 1), ("85", 1), ("s1", 0)],
        ),
        (["id,name\ns1,Ada Lee\n", "id,name\ns2,Ada Lee\n"], [("s1", 0), ("s2", 0)]),
        (["name\nAda Lee\nAda Lee\n"] * 2, [("Ada Lee", 0), ("Ada Lee~2", 0)]),
        (["id,email\ns1,home@example.org\ns2,home@example.org\n"], [("s1", 0), ("s2", 0)]),
        (["id,name\n007,Ada\n7,Ben\n"], [("007", 0), ("7", 0)]),
    ],
)
def test_who_is_joined(files, expected):
    assert who(*files) == expected


FILES = [
    "id,name,email\ns1,Ada Lee,ada@example.org\ns2,Ben Ode,\n",
    log((84, "Lee Ada"), (85, "Ben Ode")),
    log((86, "Ben Ode")),
    "email,Quiz /10\nada@example.org,7\n",
    "name,Essay /10\nBen Ode,7\n",
]


@settings(max_examples=6)
@given(st.permutations(FILES))
def test_the_order_within_an_upload_does_not_change_who_is_who(files):
    assert who(*files) == [("85", 1), ("86", 1), ("Ben Ode", 0), ("s1", 1), ("s2", 0)]


def test_entries_follow_a_learner_whose_id_changes_and_come_back_on_undo(workspace):
    add(workspace, log((84, "Ada Example"), (85, "Ben Other")))
    course = workspace.course("Class")
    write_for(course, "84", "Ada's")
    class_list.correct(course, {"84": {"group": "Red"}, "85": {"group": "Blue"}})
    add(
        workspace, "id,name\n85,Ada Example\n84,Ben Other\n"
    )  # the school's ids, the other way round
    assert written(course) == {"Ada's": "85"}
    assert rows(course.people(), "name", "group") == [("Ben Other", "Blue"), ("Ada Example", "Red")]
    undo(course)
    assert written(course) == {"Ada's": "84"}


def test_a_pseudonym_and_a_link_outlast_every_change_of_id(workspace):
    [first] = add(workspace, "name,resource_id,time\nAda Example,r,2021-03-01\n")
    course = workspace.course("Class")
    token, [pseudonym] = (
        links.issue(course, ["Ada Example"])["Ada Example"],
        course.for_research().learners["name"],
    )
    for change, learner_id in (
        (lambda: add(workspace, log((84, "Ada Example"))), "84"),
        (lambda: add(workspace, "id,name\ns1,Ada Example\n"), "s1"),
        (lambda: add(workspace, "id,name\ns1,Ada Examples\n"), "s1"),
        (lambda: undo(course, first.id, first.id + 1, first.id + 2), "s1"),
    ):
        change()
        assert course.for_research().learners["name"].tolist() == [pseudonym]
        assert links.resolve(workspace.path, token)[1] == learner_id


def test_a_wrong_roster_takes_with_it_only_what_was_entered_under_its_names(workspace):
    add(workspace, "learner_id,resource_id,time\n1,r,2025-01-01\n")
    course = workspace.course("Class")
    write_for(course, "1", "Before any name")
    add(workspace, "id,name\n1,Cy Wrong\n")
    write_for(course, "1", "About Cy")
    undo(course)
    add(workspace, "id,name\n1,Ada Example\n")
    assert written(course) == {"Before any name": "1"}


def test_entries_wait_for_their_child_and_never_pass_to_another(workspace):
    add(workspace, "learner_id,resource_id,time\n1,r,2025-01-01\n")
    [roster] = add(workspace, "id,name\n1,Ada Example\n")
    course = workspace.course("Class")
    write_for(course, "1", "Ada's")
    undo(course, roster.id)
    add(workspace, "id,name\n1,Ben Other\n")
    assert written(course) == {}
    undo(course)
    add(workspace, "id,name,group\n1,Ada Example,A\n")
    assert written(course) == {"Ada's": "1"}


def test_a_match_survives_undo_and_separating_gives_each_their_own_again(workspace):
    roster, first = add(workspace, "id,name\ns1,Robert Jones\n", log((84, "Rob Jones")))
    course = workspace.course("Class")
    assert first.summary.unmatched == 1
    assert rows(matches.unmatched(course), "learner_id", "suggested") == [("84", "s1")]
    write_for(course, "84", "Rob's")
    class_list.correct(course, {"84": {"group": "Red"}, "s1": {"group": "Blue"}})
    before = snapshot(course.whole())

    matches.match(course, [("84", "s1")])
    undo(course, first.id)
    [again] = add(workspace, log((84, "Rob Jones")))
    assert rows(course.people(), "learner_id", "events", "group") == [("s1", 1, "Blue")]
    assert written(course) == {"Rob's": "s1"}

    matches.separate(course, "s1", again.id)
    assert (snapshot(course.whole()), written(course)) == (before, {"Rob's": "84"})
    with pytest.raises(AnalyticsError, match="cannot be told apart"):
        matches.separate(course, "s1", roster.id)


def test_absence_from_a_roster_only_proposes_a_withdrawal(workspace, cli):
    add(workspace, "id,group\ns1,A\ns2,A\ns3,A\ns4,B\n")
    [receipt] = add(workspace, "id,group\ns1,A\n")
    course = workspace.course("Class")
    assert receipt.summary.leaving == 2
    assert len(course.view().enrolled) == 4
    assert [
        row["learner_id"]
        for row in cli("withdrawals", "--course", "Class", "--format", "json").rows
    ] == ["s2", "s3"]
    cli("correct", "--course", "Class", "--learner", "s2", "--withdrawn", "2025-03-01")
    cli("correct", "--course", "Class", "--learner", "s3", "--enrolled")
    add(workspace, "id,group\ns1,A\n")
    assert class_list.proposed_withdrawals(course).empty
    assert course.view().enrolled["learner_id"].tolist() == ["s1", "s3", "s4"]


def test_a_later_roster_can_take_back_a_withdrawal():
    first = "id,withdrawn\ns1,2025-03-01\n"
    assert rows(stored(first, "id,group\ns1,A\n").people, "withdrawn") == [("2025-03-01 00:00:00",)]
    assert rows(stored(first, "id,withdrawn\ns1,\n").people, "withdrawn") == [(None,)]


def test_the_teacher_corrects_the_list_and_adds_to_it(workspace):
    add(workspace, log((84, "Ada Example"), (9, "Tess Teacher")))
    course = workspace.course("Class")
    class_list.correct(course, {"84": {"withdrawn": date(2021, 4, 1)}, "9": {"role": "staff"}})
    class_list.add_learners(course, ["Ben Other"])
    add(workspace, log((85, "Other, Ben")))
    assert rows(class_list.everyone(course), "learner_id", "role", "why", "withdrawn") == [
        ("9", "staff", "You said so", None),
        ("84", "learner", None, "2021-04-01 00:00:00"),
        ("85", "learner", None, None),
    ]


def test_an_old_file_does_not_bring_back_the_erased_nor_drop_a_namesake(workspace):
    roster = "id,name,email\ns1,Ada Lee,ada@example.org\ns2,Ada Lee,\ns3,Ben Ode,\n"
    add(workspace, roster)
    course = workspace.course("Class")
    erase(course, "s1")
    receipts = add(
        workspace,
        roster + "s4,Ada Lee,\n",
        "learner_id,resource_id,time\nS1,r,2025-01-01\ns2,r,2025-01-01\n",
        "name,Quiz /10\nLee Ada,7\nBen Ode,8\n",
    )
    assert [(r.rows_new, r.rows_held, r.rows_excluded) for r in receipts] == [
        (1, 2, 1),
        (1, 0, 1),
        (1, 0, 1),
    ]
    assert rows(course.people(), "learner_id", "events") == [("s2", 1), ("s3", 0), ("s4", 0)]
    assert b"ada@example.org" not in course.files.imports.read_bytes()


NAMES = [
    "Ada Lee",
    "Ben Ode",
    "Cy Park",
    "Di Quinn",
    "Ed Roy",
    "Flo Sun",
    "Gus Tam",
    "Hal Ume",
    "Ivy Vo",
    "Jo Wu",
]


def roster_of(names, first=1):
    return "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names, first))


@pytest.mark.parametrize(
    "other",
    [
        roster_of(NAMES[5:], 6),
        roster_of(NAMES[5:]),
        roster_of([*NAMES[:3], NAMES[4], NAMES[3]]),
        MOODLE + moodle_row("24/03/21, 14:12", 84, "Ada Lee").replace("id '7'", "id '8'"),
    ],
    ids=["other people", "other people under the same ids", "renumbered", "another Moodle course"],
)
def test_another_classs_file_is_queried_first(workspace, other):
    add(workspace, roster_of(NAMES[:5]), MOODLE + moodle_row("23/03/21, 14:12", 84, "Ada Lee"))
    with pytest.raises(Question, match=r"another class.*--yes"):
        add(workspace, file(other))
    assert len(workspace.course("Class").people()) == 5
    assert add(workspace, other, yes=True)[0].rows_new
