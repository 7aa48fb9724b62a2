"""What changed between two uploads, the tiles, and news of the whole class."""

import pandas as pd
import pytest

from analytics.attention import (
    AttentionSettings,
    attention,
    due_soon,
    earlier,
    headline,
    in_words,
    the_list,
    tiles,
)
from analytics.course import CourseSettings
from analytics.errors import AnalyticsError, NotAllowed
from analytics.messages import messages, record
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from tests.builders import make_course, make_view
from tests.weekly_class import NAMES, ben_leaves, date_of, log, marks, on, register

AWAY = {"ben": range(10, 99), "cy": range(10, 22), "di": range(18, 99)}


def away(learner, day):
    return day in AWAY.get(learner, ())


def changes(view):
    return attention(view).set_index("learner_id")["change"].dropna().to_dict()


@pytest.fixture
def upload(workspace, set_clock):
    def on_the_morning_of(day, **tables):
        set_clock(on(day, 8))
        return make_course(workspace, **tables).view()

    return on_the_morning_of


def test_nobody_continues_on_a_first_upload(upload):
    view = upload(28, events=log(28, away))
    assert changes(view) == {"ben": "new", "di": "new"}
    assert set(attention(view)["trend"].dropna()) == {"new"}
    assert not attention(view)["waiting"].any()
    replayed = view.at(date_of(27))
    assert changes(replayed) == {"ben": "worse", "cy": "recovered", "di": "new"}
    assert set(attention(replayed)["trend"].dropna()) == {"new"}


def test_a_log_exported_on_monday_morning_is_compared_as_it_was_seen(upload):
    """The class meets on Mondays at ten. Ada is up early, and Ben misses two weeks."""

    def monday(day):
        rows = log(day, lambda who, d: d % 7 > 0 or (who == "ben" and d in (7, 14)))
        early = [("ada", "r00", on(d, 7)) for d in range(7, day + 1, 7)]
        return upload(day, events=rows + early)

    first = tiles(monday(21)).iloc[-1]
    assert first[["active", "need_you"]].tolist() == [9, 1]
    view = monday(28)
    assert tiles(view).iloc[-2].equals(first) and changes(view) == {"ben": "recovered"}


def test_files_of_one_day_are_one_upload(upload, workspace, set_clock):
    upload(14, attendance=register(ben="PAAAA"))
    set_clock(on(14, 9))
    assert earlier(make_course(workspace, scores=marks("Test", None, cy=10)).view()) is None
    view = upload(21, attendance=register(ben="PAAAAPAAAA"))
    assert changes(view) == {"ben": "same", "cy": "same"}


def test_missing_work_that_only_grows_old_is_no_recovery(upload):
    scores = marks("Lab 1", 4, ben=None, cy=None) + marks("Lab 2", 11)
    assert set(changes(upload(28, events=log(28), scores=scores))) == {"ben", "cy"}
    view = upload(42, events=log(42), scores=[marks("Lab 1", 40)[2]])
    assert changes(view) == {"ben": "same", "cy": "recovered"}


def test_a_second_upload_is_set_beside_the_first(upload):
    upload(21, events=log(21, away))
    view = upload(28, events=log(28, away))
    assert changes(view) == {"ben": "worse", "cy": "recovered", "di": "new"}
    table = attention(view).set_index("learner_id")
    assert table.loc["ben", ["trend", "waiting"]].tolist() == ["continuing", True]
    assert not table.loc["cy", "flagged"]
    weeks = tiles(view)
    assert [day.date() for day in weeks["day"]] == [date_of(n) for n in (4, 11, 18, 25)]
    assert weeks["active"].tolist() == [10, 10, 8, 8]
    assert weeks["need_you"].tolist() == [0, 0, 2, 2]


def test_the_week_between_two_uploads_was_never_seen(upload):
    upload(7, events=log(7, away))
    assert changes(upload(28, events=log(28, away))) == {"ben": "new", "di": "new"}


def test_a_roster_or_register_that_came_later_was_on_no_earlier_list(upload):
    upload(21, events=log(21))
    view = upload(28, events=log(28), learners=[*NAMES, "zed"], attendance=register(ben="AAAAA"))
    assert changes(view) == {"zed": "new", "ben": "new"}


def test_an_undated_sheet_was_on_the_list_of_its_upload(upload):
    upload(21, events=log(21), scores=marks("a", None, ben=20))
    assert changes(upload(28, events=log(28))) == {"ben": "same"}


def test_undated_marks_are_no_change_since_a_replayed_week(upload):
    weeks = tiles(upload(28, events=log(28), scores=marks("a", None, ben=20)))
    assert weeks["need_you"].dropna().tolist() == [1] and weeks["active"].count() == 4


def test_old_work_that_is_marked_later_makes_a_learner_better(upload):
    def sheet(*items, **blanks):
        due = [{"assessment_id": item, "due": on(3 * n + 1, 0)} for n, item in enumerate(items)]
        rows = [r for item in items for r in marks(item, None, **dict.fromkeys(blanks[item]))]
        return {"learners": NAMES, "assessments": due, "scores": rows}

    upload(7, **sheet("a", "b", a=["ben", "cy", "di"], b=["ben"]))
    view = upload(14, **sheet("a", "b", "c", a=["di"], b=["ben"], c=[]))
    assert changes(view) == {"ben": "better", "cy": "recovered", "di": "same"}
    assert tiles(view, 2)["handed_in"].tolist() == pytest.approx([16 / 20, 28 / 30])


def test_tiles_give_marks_and_attendance_but_not_to_a_viewer_of_totals(upload):
    view = upload(9, scores=marks("a", 1, ben=40), attendance=register(ben="PPPPPAE"))
    now = tiles(view).iloc[-1]
    assert now[["average", "attendance"]].tolist() == pytest.approx([67, 48 / 49])
    assert pd.isna(now["active"])
    head = Workspace(viewer=Viewer("head@example.org", "administrator"))
    with pytest.raises(NotAllowed):
        tiles(head.course("Class").view())


def test_a_drop_across_the_class_is_the_headline():
    events = log(21, lambda learner, day: day >= 14 and learner in NAMES[:6])
    assert headline(make_view(events=events, now=on(21))) == (
        "Only 4 of 10 learners were active in the week to 26 January, down from 10."
    )
    holiday = CourseSettings(holidays=((date_of(14), date_of(20)),))
    assert "Only" not in headline(make_view(events=events, now=on(21), settings=[holiday]))
    rows = register(**dict.fromkeys(NAMES[:6], "PPPPPAAAAA"))
    assert headline(make_view(attendance=rows, now=on(14))) == (
        "Attendance fell to 40% in the week to 19 January, from 100%."
    )
    scores = marks("a", 1) + marks("b", 9, usual=45)
    assert headline(make_view(scores=scores, now=on(14))) == (
        "Marks fell across the class: 45% on average in “b”, after 70% in earlier work."
    )


def test_an_ended_course_has_no_this_week():
    view = make_view(events=log(28, ben_leaves(10)), now=on(400))
    assert headline(view) == "1 learner needed attention as of 2 February 2024."


def test_work_that_is_due_soon_counts_those_who_have_not_begun():
    labs = [
        {"resource_id": f"Lab {day}", "kind": "assignment", "due": on(day, 0)} for day in (16, 30)
    ]
    deeds = {"ada": "submit", "ben": "attempt", "cy": "view"}
    events = log(14) + [
        {"learner_id": who, "resource_id": "Lab 16", "time": on(11), "action": action}
        for who, action in deeds.items()
    ]
    [row] = due_soon(make_view(events=events, resources=labs, now=on(14))).itertuples()
    assert (row.title, row.learners, row.lacking) == ("Lab 16", 8, "not begun")


def test_the_teacher_sets_the_thresholds():
    def listed(**limits):
        view = make_view(
            events=log(28, ben_leaves(17)),
            scores=marks("a", 2, usual=55, cy=None, di=45),
            settings=[AttentionSettings(**limits)],
            now=on(28),
        )
        return set(attention(view).query("flagged")["learner_id"])

    assert listed() == {"ben", "cy", "di"}
    assert listed(quiet_days=14, missing=2, pass_mark=40) == set()
    with pytest.raises(AnalyticsError, match="from 0 to 100"):
        AttentionSettings(pass_mark=101)


def test_severity_goes_by_a_learners_own_reasons_and_leads_the_list():
    """Ben's average is the lowest, but only Cy has four points: one for each zero."""
    scores = [row for n in range(4) for row in marks(f"Z{n}", n, ben=48, cy=0)]
    scores += [row for n in range(8) for row in marks(f"T{n}", 5 + n, ben=48, cy=85)]
    view = make_view(scores=scores + marks("Unmarked", 0, 0))
    assert list(attention(view)["learner_id"][:2]) == ["ben", "cy"]
    listed = the_list(view)[["learner_id", "severity"]]
    assert listed.to_numpy().tolist() == [["cy", "urgent"], ["ben", "soon"]]
    assert "I have a zero for “Z0”, “Z1”, “Z2”, “Z3”." in messages(view)["body"][1]
    assert "zero" not in messages(view)["body"][0]


def test_writing_to_the_list_is_not_called_an_improvement(upload, workspace):
    upload(28, events=log(28, away))
    [course] = workspace.courses()
    record(course, ["ben", "di"])
    *_, (_, value, change, better, _) = in_words(course.view(), dated=False)
    assert (value, change, better) == ("0 of 10", "Down 2; 2 followed up", None)
