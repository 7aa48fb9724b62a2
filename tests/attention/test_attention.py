from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.attention.listing import attention, cautions, headline
from analytics.attention.risk import risk_scores, shipped_weights
from analytics.attention.track_record import right_among_top, track_record, verdict
from analytics.course import CourseSettings
from analytics.errors import NotEnoughData
from analytics.store.scratch import view_of
from tests.builders import batch, make_view
from tests.weekly_class import NAMES, ben_leaves, date_of, log, marks, on


@pytest.fixture(autouse=True)
def _in_term(set_clock):
    set_clock(on(43))


def flagged(view):
    table = attention(view)
    return dict(zip(table["learner_id"][table["flagged"]], table["reasons"], strict=False))


def essay(due=None):
    return [{"assessment_id": "essay", "title": "Essay", "due": due and pd.Timestamp(on(due, 0))}]


def test_a_class_in_step_has_no_list():
    view = make_view(learners=NAMES, events=log())
    assert flagged(view) == {}
    assert attention(view)["risk"].nunique() == 1
    assert headline(view) == "Nobody stands out as of 2 February."
    assert headline(make_view(events=log(), now=on(28))) == "Nobody stands out this week."


@pytest.mark.parametrize(("weight", "listed"), [(1, {"ben", "cy", "di"}), (0, set())])
def test_work_that_counts_for_nothing_raises_no_reason(weight, listed):
    practice = marks("p1", 2, ben=None, cy=0) + marks("p2", 13, cy=0, di=20)
    weights = {"essay": 9, "p1": weight, "p2": weight}
    view = make_view(
        scores=marks("essay", 1) + practice,
        assessments=[{"assessment_id": id_, "weight": one} for id_, one in weights.items()],
    )
    assert set(flagged(view)) == listed


@pytest.mark.parametrize(("opened", "is_quiet"), [(4, False), (2, True)])
def test_someone_who_has_finished_has_not_gone_quiet(opened, is_quiet):
    outline = [{"resource_id": f"r{day:02}", "required": True} for day in range(4)]
    view = make_view(resources=outline, events=log(28, ben_leaves(opened)))
    assert ("Gone quiet" in flagged(view).get("ben", "")) == is_quiet


def test_never_started_is_flagged_in_the_first_days():
    view = make_view(learners=NAMES, events=log(2, ben_leaves(0)))
    assert flagged(view) == {
        "ben": "Never started: no activity since teaching began on 8 January; 9 of 10 have started."
    }
    assert attention(view).iloc[0][["learner_id", "risk", "trend"]].tolist() == ["ben", 1, "new"]


def test_a_week_away_is_gone_quiet():
    view = make_view(learners=NAMES, events=log(35, ben_leaves(14)))
    assert flagged(view.at(date_of(17))) == {}
    assert flagged(view.at(date_of(24))) == {
        "ben": "Gone quiet: last seen on 19 January, then nothing for 12 days."
    }


def test_someone_who_visits_but_opens_little_is_behind():
    visits = [("ben", "r00", on(day)) for day in range(14)]
    assert flagged(make_view(learners=NAMES, events=log(14, ben_leaves(0)) + visits)) == {
        "ben": "Behind the class: has opened 1 of the main items; most have opened about 10."
    }


def test_a_silent_fortnight_flags_nobody():
    """A holiday or a gap between uploads, with a keen learner, and a day missed on each side."""

    def away(learner, day):
        return learner != "ada" and (21 <= day < 35 or (learner == "ben" and day in (18, 35)))

    view = make_view(learners=NAMES, events=log(42, away))
    assert not any(flagged(view.at(date_of(cutoff))) for cutoff in range(22, 42, 2))


def test_a_declared_holiday_excuses_those_who_took_it():
    events = log(28, lambda learner, day: learner in NAMES[:3] and day >= 14)
    holiday = CourseSettings(holidays=((date_of(14), date_of(27)),))
    assert set(flagged(make_view(learners=NAMES, events=events))) == set(NAMES[:3])
    assert flagged(make_view(learners=NAMES, events=events, settings=[holiday])) == {}


def test_classmates_working_through_a_holiday_leave_nobody_behind():
    events = log(28, lambda learner, day: learner in NAMES[:3] and day >= 7)
    holiday = CourseSettings(holidays=((date_of(7), date_of(27)),))
    assert flagged(make_view(learners=NAMES, events=events, settings=[holiday])) == {}


def test_a_stale_file_flags_nobody_and_says_so():
    view = make_view(learners=NAMES, events=log()).at(date_of(90))
    assert flagged(view) == {}
    assert "as of 2 February" in headline(view) and "newer log" in cautions(view)[0]
    assert cautions(make_view(events=log(), now=on(28))) == []


def test_a_class_that_meets_once_a_week_is_judged_by_its_meetings():
    events = log(42, lambda learner, day: day % 7 != 1 or (learner == "ben" and day > 22))
    view = make_view(learners=NAMES, events=events)
    assert flagged(view.at(date_of(28))) == {}
    assert list(flagged(view)) == ["ben"]


def test_a_newcomer_is_judged_from_joining():
    roster = [
        *NAMES,
        {"learner_id": "new", "joined": on(21)},
        {"learner_id": "no", "joined": on(24)},
    ]
    events = log(35) + log(35, lambda _, day: day < 21, ["new"])
    view = make_view(
        learners=roster, events=events, scores=marks("essay", 9), assessments=essay(10)
    )
    assert flagged(view.at(date_of(26))) == {}
    assert list(flagged(view)) == ["no"]
    assert "since joining on 1 February" in flagged(view)["no"]


def test_the_withdrawn_leave_the_list_from_their_day():
    roster = [*NAMES[2:], {"learner_id": "ben", "withdrawn": on(20)}]
    view = make_view(learners=roster, events=log(28, ben_leaves(0)))
    assert "ben" not in set(attention(view)["learner_id"])
    assert "ben" in flagged(view.at(date_of(15)))


def test_work_is_missing_only_once_due_and_unless_excused():
    excused = [{"learner_id": "cy", "assessment_id": "essay", "excused": True, "time": on(15)}]
    scores = marks("essay", 15, ben=None, cy=None) + excused
    view = make_view(learners=NAMES, events=log(), scores=scores, assessments=essay(17))
    assert flagged(view.at(date_of(17))) == {}
    assert flagged(view) == {"ben": "Work missing: “Essay” (due 25 January; 8 of 10 handed it in)."}


def test_a_mark_sheet_from_before_the_deadline_flags_nobody():
    scores = marks("essay", 12, **dict.fromkeys(NAMES[:4]))
    assert flagged(make_view(events=log(), scores=scores, assessments=essay(17))) == {}


def test_deleted_work_is_not_missing():
    deleted = [{"resource_id": "essay", "deleted": True}]
    assert (
        flagged(make_view(events=log(), scores=marks("essay", 9, ben=None), resources=deleted))
        == {}
    )


def test_work_handed_in_on_the_platform_is_not_missing_while_unmarked():
    handed_in = {"learner_id": "ben", "resource_id": "essay", "time": on(16), "action": "submit"}
    view = make_view(
        events=[*log(), handed_in], scores=marks("essay", 15, ben=None), assessments=essay(17)
    )
    assert flagged(view) == {}


@pytest.mark.parametrize(("action", "did"), [("submit", "handed it in"), ("attempt", "started it")])
def test_the_log_alone_shows_missing_work(action, did):
    row = {"resource_id": "Lab 1", "time": on(10), "action": action}
    events = log() + [row | {"learner_id": learner} for learner in NAMES if learner != "ben"]
    lab = {"resource_id": "Lab 1", "kind": "assignment"}
    assert flagged(make_view(events=events, resources=[lab])) == {
        "ben": f"Work missing: “Lab 1” (9 of 10 {did})."
    }


def test_work_that_may_have_come_in_between_two_uploads_is_not_missing():
    row = {"resource_id": "Lab 1", "time": on(21), "action": "submit"}
    later = log(42, lambda _, day: day < 21) + [row | {"learner_id": name} for name in NAMES[1:]]
    assert flagged(view_of(batch(events=log(14)), batch(events=later))) == {}
    assert list(flagged(view_of(batch(events=log(21)), batch(events=later)))) == ["ada"]


def test_a_log_that_begins_late_claims_nothing_about_earlier_days():
    events = log(28, lambda learner, day: day < 14 or learner == "ben")
    settings = CourseSettings(teaching_start=date_of(0))
    [fact] = flagged(make_view(learners=NAMES, events=events, settings=[settings])).values()
    assert "no activity since the log begins, on 22 January" in fact


def test_marks_fall_against_the_class_and_not_with_it():
    scores = marks("q1", 5, ben=80) + marks("q2", 20, ben=45)
    assert flagged(make_view(events=log(), scores=scores)) == {
        "ben": "Marks falling: 45% in “q2” on 28 January, after averaging 80%; most had about 70%."
    }
    hard_test = marks("q1", 5) + marks("q2", 20, usual=30)
    assert flagged(make_view(events=log(), scores=hard_test)) == {}


def test_an_undated_sheet_has_low_marks_but_no_trend():
    scores = marks("a", None, ben=50) + marks("b", None, ben=10)
    assert flagged(make_view(scores=scores))["ben"].startswith("Low marks: average 30% from two")


def test_everyone_with_a_reason_is_listed_and_the_worst_first():
    learners = [f"l{n:02}" for n in range(50)]
    events = log(42, lambda learner, day: 0 < int(learner[1:]) <= min(day, 25), learners)
    table = attention(make_view(events=events)).query("flagged")
    assert sorted(table["learner_id"]) == learners[1:26]
    assert sorted(table["learner_id"][:10]) == learners[1:11]
    assert table["severity"].drop_duplicates().tolist() == ["urgent", "soon"]


def test_styles_gender_age_and_outcomes_change_nothing():
    events = log(28, lambda learner, day: (NAMES.index(learner) * day) % 4 == 1)
    roster = [
        {
            "learner_id": name,
            "gender": "fm"[n % 2],
            "age": 9 + n,
            "outcome": ("pass", "fail")[n < 3],
        }
        for n, name in enumerate(NAMES)
    ]
    styles = [{"learner_id": name, "source": "ils", "input": 1} for name in NAMES[:5]]
    described = make_view(learners=roster, events=events, styles=styles)
    pd.testing.assert_frame_equal(attention(described), attention(make_view(events=events)))


@settings(max_examples=5)
@given(
    st.sets(st.tuples(st.sampled_from(NAMES[:4]), st.sampled_from("abc"), st.integers(0, 30))),
    st.integers(1, 30),
)
def test_later_data_change_no_past_list(visits, cutoff):
    def as_of(last_day):
        events = [(who, what, on(day)) for who, what, day in sorted(visits) if day < last_day]
        scores = [
            row for day in (4, 20) if day < last_day for row in marks(f"q{day}", day, ben=day)
        ]
        return attention(
            make_view(learners=NAMES, events=events, scores=scores).at(date_of(cutoff))
        )

    pd.testing.assert_frame_equal(as_of(cutoff), as_of(99))


def test_every_shipped_weight_points_the_way_a_teacher_would_expect():
    signs = {name: weight > 0 for name, weight in shipped_weights().items()}
    assert [name for name in signs if signs[name]] == ["missing_work", "queue", "late"]
    view = make_view(events=log(28, ben_leaves(21)), scores=marks("q", 9, cy=40))
    assert set(view.learners["learner_id"][risk_scores(view).nlargest(2).index]) == {"ben", "cy"}


def test_a_course_with_nobody_or_nothing_in_it_has_an_empty_list():
    assert attention(make_view(resources=["a"])).empty
    assert headline(make_view(learners=NAMES)) == "There is nothing to go by yet."


def test_tied_names_share_the_last_places():
    scores, bad = pd.Series([9, 5, 5, 5, 5, 1]), pd.Series([1, 1, 0, 0, 0, 1], dtype=bool)
    assert right_among_top(scores, bad, 3) == pytest.approx((1 + 2 * 0.25) / 3)


def test_the_track_record_sets_the_list_beside_days_idle():
    """Ben fails, and comes only on Fridays: he is never idle for long when a week ends."""
    roster = [
        {"learner_id": name, "outcome": "Fail" if name == "ben" else "Pass"} for name in NAMES
    ]
    view = make_view(
        learners=roster, events=log(29, lambda who, day: who == "ben" and day % 7 != 4)
    )
    record = track_record(view).set_index(["method", "week"])
    assert record["auc"].unstack().to_dict("index") == {
        "Days idle": dict.fromkeys(range(1, 5), 0.5),
        "This list": dict.fromkeys(range(1, 5), 1.0),
    }
    assert "20% later failed or withdrew. Going by days idle it would have been 10%" in verdict(
        view
    )
    with pytest.raises(NotEnoughData, match="once results are known"):
        track_record(replace(view, outcomes=view.outcomes[:0]))
