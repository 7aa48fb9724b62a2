from datetime import datetime

import pytest

from analytics import api
from analytics.attention.followups import after_contact, follow_up, history, memory
from analytics.attention.listing import attention, headline
from analytics.errors import AnalyticsError, NotAllowed
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from tests.builders import make_course
from tests.weekly_class import NAMES, ben_leaves, date_of, log, marks, on

pytestmark = pytest.mark.slow

NOW = datetime.fromisoformat(on(21))


@pytest.fixture
def course(workspace, set_clock):
    set_clock(on(21, 12))
    return make_course(workspace, learners=NAMES, events=log(21, ben_leaves(10)))


def ben(course, day):
    return api.attention(course.view(), date_of(day)).set_index("learner_id").loc["ben"]


@pytest.mark.parametrize(
    ("action", "days_off"), [("contacted", 7), ("snoozed", 14), ("not a concern", 28)]
)
def test_a_name_returns_when_its_time_is_up(course, action, days_off):
    assert ben(course, 21)["flagged"]
    follow_up(course, "ben", action, NOW)
    assert ben(course, 20 + days_off)[["flagged", "follow_up"]].tolist() == [False, action]
    assert headline(course.view()).startswith("You have followed up everyone")
    assert ben(course, 21 + days_off)["flagged"]


def test_a_dismissal_outlasts_an_upload_but_not_a_new_reason(course, workspace, set_clock):
    follow_up(course, "ben", "wrong", NOW)
    set_clock(on(42))
    make_course(workspace, events=log(42, ben_leaves(10)))
    assert "Behind the class" in ben(course, 400)["reasons"]
    assert not ben(Workspace().course("Class"), 400)["flagged"]
    make_course(workspace, scores=marks("essay", None, ben=None))
    assert ben(course, 42)["flagged"]


def test_a_second_quiet_spell_is_a_new_reason(course, workspace, set_clock):
    follow_up(course, "ben", "wrong", NOW)
    set_clock(on(42))
    make_course(workspace, events=[*log(42, ben_leaves(10)), ("ben", "r22", on(22))])
    assert ben(course, 42)["flagged"]


def test_a_note_changes_nothing_and_a_name_can_be_put_back(course):
    follow_up(course, "ben", "snoozed", NOW, until=date_of(60))
    follow_up(course, "ben", "note", NOW, note=" In hospital ")
    assert not ben(course, 59)["flagged"]
    follow_up(course, "ben", "put back", NOW)
    assert ben(course, 22)["flagged"]
    assert history(course.view(), "ben")["note"].dropna().tolist() == ["In hospital"]


def test_a_replay_knows_nothing_of_later_follow_ups(course):
    follow_up(course, "ben", "contacted", NOW)
    assert attention(course.view(date_of(20)))["flagged"].sum() == 1


def test_who_resumed_after_contact(course, workspace, set_clock):
    assert after_contact(course.view()).empty
    for learner in ("ben", "cy"):
        follow_up(course, learner, "contacted", NOW)
    assert set(after_contact(course.view())["result"]) == {"Not known yet"}
    set_clock(on(28))
    make_course(workspace, events=log(28, lambda who, day: day < 23 or who == "ben"))
    results = after_contact(course.view()).set_index("learner_id")
    assert results["result"].to_dict() == {"cy": "Came back", "ben": "Not seen since"}
    assert results.loc["cy", "resumed"].date() == date_of(23)
    make_course(workspace, scores=marks("essay", 24))
    assert set(after_contact(course.view())["result"]) == {"Came back"}


@pytest.mark.parametrize(
    ("learner", "action", "more", "message"),
    [
        ("zed", "contacted", {}, "no learner"),
        ("ben", "ignored", {}, "Use one of"),
        ("ben", "note", {"note": " "}, "empty"),
        ("ben", "note", {"note": "x" * 2001}, "2,000"),
        ("ben", "snoozed", {"until": date_of(21)}, "after today"),
    ],
)
def test_bad_follow_ups_are_refused(course, learner, action, more, message):
    with pytest.raises(AnalyticsError, match=message):
        follow_up(course, learner, action, NOW, **more)
    assert course.view().entries["followups"].empty


def test_only_a_teacher_follows_up(course):
    head = Workspace(viewer=Viewer("head@school.example", "administrator", sees_names=True))
    with pytest.raises(NotAllowed):
        follow_up(head.course("Class"), "ben", "contacted", NOW)


def test_putting_a_name_back_undoes_the_contact(course):
    follow_up(course, ["ben", "cy"], "contacted", NOW)
    follow_up(course, "ben", "contacted", NOW)
    follow_up(course, "ben", "put back", NOW)
    assert after_contact(course.view())["learner_id"].tolist() == ["cy"]


def test_a_card_remembers_the_contacts_of_this_spell(course, workspace, set_clock):
    def remembered(day, away):
        set_clock(on(day, 12))
        view = make_course(workspace, events=log(day, away)).view()
        return memory(view).item(), after_contact(view)["times"].item()

    follow_up(course, "ben", "contacted", NOW)
    assert memory(course.view()).item() == "You wrote today"
    assert remembered(34, ben_leaves(10)) == ("You wrote 13 days ago; not seen since", 1)
    follow_up(course, "ben", "contacted", course.now())
    assert remembered(36, ben_leaves(10))[1] == 2
    assert remembered(42, lambda *_: False) == (
        "You wrote 8 days ago; seen again on 12 February",
        0,
    )


def test_with_only_an_undated_sheet_a_new_mark_is_the_answer(workspace, set_clock):
    set_clock(on(0))
    course = make_course(workspace, scores=marks("Essay", None, ben=None, cy=None), learners=NAMES)
    set_clock(on(0, 11))
    follow_up(course, ["ben", "cy"], "contacted", course.now())
    assert set(after_contact(course.view())["result"]) == {"Not known yet"}
    set_clock(on(7))
    view = make_course(workspace, scores=marks("Essay", None, ben=None)).view()
    assert memory(view).sort_index().tolist() == [
        "You wrote 7 days ago; no new mark since", "You wrote 7 days ago; a new mark since",
    ]  # fmt: skip


def test_newer_records_that_end_before_the_contact_still_show_who_is_back(
    course, workspace, set_clock
):
    set_clock(on(40))
    follow_up(course, "ben", "contacted", course.now())
    assert after_contact(course.view())["result"].item() == "Not known yet"
    set_clock(on(41))
    view = make_course(workspace, events=[("ben", "r22", on(22))]).view()
    assert after_contact(view)["resumed"].item().date() == date_of(22)
