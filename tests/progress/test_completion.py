from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.course import Audience, CourseSettings
from analytics.errors import NotEnoughData
from analytics.outline.course_settings import change_settings
from analytics.progress import curves, outlook
from analytics.progress.completion import learner_completion
from analytics.progress.core import course_core
from analytics.progress.stalls import lesson_grid, stalls
from analytics.store.scratch import view_of
from tests.builders import batch, make_course, make_view
from tests.weekly_class import NAMES, date_of, log, on

FROM_DAY_0 = CourseSettings(teaching_start=date_of(0), teaching_end=date_of(60))
LESSONS = [
    {
        "resource_id": f"{lesson}{part}",
        "lesson": lesson,
        "position": 2 * n + part,
        "due": on(7 * n + 6),
    }
    for n, lesson in enumerate("abc")
    for part in (1, 2)
]


def by_id(view):
    return learner_completion(view).set_index("learner_id")


def test_curves_reproduce_a_hand_calculation():
    """A is 3, 5, 5, 6+, 8, 10+ and B is 4+, 6, 9, 12, 12+, 12+, with the data ending on day 12."""
    finished = {"A1": 3, "A2": 5, "A3": 5, "A4": 8, "B1": 6, "B2": 9, "B3": 12}
    followed = {"A5": 6, "A6": 10, "B4": 4, "B5": 12, "B6": 12} | dict.fromkeys(finished, 12)
    view = make_view(
        learners=[
            {"learner_id": i, "group": i[0], "joined": on(12 - n)} for i, n in followed.items()
        ],
        resources=[{"resource_id": "end", "required": True}],
        events=[(learner, "end", on(day)) for learner, day in finished.items()],
        settings=[FROM_DAY_0],
    )
    labels = outlook.labels_by(view, "group")
    curve = curves.completion_curves(view, labels).set_index(["group", "day"])
    days = [("A", 3), ("A", 5), ("A", 8), ("B", 6), ("B", 9), ("B", 12)]
    assert list(curve["completed"][days]) == pytest.approx([1 / 6, 0.5, 0.75, 0.2, 0.4, 0.6])
    assert list(curve["remaining"][days]) == [6, 5, 2, 5, 4, 3]
    assert list(curves.completion_summary(view, labels)["median_day"]) == [5, 12]
    assert curves.finishing_test(view, labels).p == pytest.approx(0.164501, abs=1e-6)
    assert outlook.difference_sentences(view, "group")[0].startswith("Too few")


def test_without_a_catalogue_the_core_is_what_half_opened():
    rare = [(learner, "extra", on(1)) for learner in NAMES[:4]]
    view = make_view(events=log(7, lambda who, day: who in NAMES[:5] and day >= 3) + rare)
    assert course_core(view).definition.startswith(
        "Finishing means having opened at least 4 of the 5 items that half the class has opened"
    )
    assert by_id(view).loc[["ada", "jo"], ["done", "finished", "day"]].to_numpy().tolist() == [
        [3, False, 4],
        [5, True, 3],
    ]


def test_the_withdrawn_and_the_absent_stay_in_the_denominator():
    roster = [{"learner_id": name, "withdrawn": on(1)} for name in NAMES[:2]] + NAMES[2:]
    view = make_view(learners=roster, events=log(7, lambda who, _: who in NAMES[:4]))
    assert curves.completion_curves(view)["completed"].iloc[-1] == pytest.approx(0.6)
    assert curves.lessons_at_checkpoints(view)["lessons"].iloc[-1] == pytest.approx(5 * 0.6)
    assert len(lesson_grid(view)) == 8


@pytest.mark.parametrize(
    ("when", "completers", "verb", "finished"),
    [
        ("auto", 4, "completed", 4),
        ("auto", 1, "opened", 10),
        ("opened", 4, "opened", 10),
        ("completed", 1, "completed", 1),
    ],
)
def test_what_counts_as_complete(when, completers, verb, finished):
    tick = {"resource_id": "r00", "time": on(0, 11), "action": "complete"}
    events = log(1) + [tick | {"learner_id": learner} for learner in NAMES[:completers]]
    view = make_view(events=events, settings=[CourseSettings(complete_when=when)])
    assert (course_core(view).verb, by_id(view)["finished"].sum()) == (verb, finished)


def test_pace_follows_due_dates_from_each_learners_start():
    roster = ["ada", "ben", {"learner_id": "new", "joined": on(7)}]
    opened = {"ada": ["a1", "a2", "b1", "b2"], "ben": ["a1", "a2"], "new": ["a1", "a2"]}
    events = [(who, what, on(14)) for who in opened for what in opened[who]]
    view = make_view(
        learners=roster, resources=LESSONS, events=events, settings=[FROM_DAY_0], now=on(15)
    )
    assert by_id(view)["on_pace"].to_dict() == {"ada": True, "ben": False, "new": True}
    assert outlook.outlook(view).sentence == "2 of 3 learners are on pace, and none has finished."
    assert outlook.planned_finish(view) == 20
    plan = outlook.pace_lines(view).query("group == 'Plan'")
    assert dict(zip(plan["day"], plan["lessons"], strict=True)) == {0: 0, 7: 1, 14: 2, 21: 3}


def test_time_per_lesson_and_the_grid():
    visits = [("a1", 0, 10), ("a2", 0, 10.25), ("b1", 3, 10), ("b2", 5, 10), ("c1", 5, 10.1)]
    view = make_view(resources=LESSONS, events=[("ada", r, on(d, h)) for r, d, h in visits])
    times = curves.time_per_lesson(view)
    assert times[["lesson", "days", "minutes"]].to_numpy().tolist() == [["a", 0, 45], ["b", 5, 36]]
    assert lesson_grid(view).loc["ada"].to_dict() == {"a": "Done", "b": "Done", "c": "Begun"}


def test_stalls_count_those_who_stopped_and_not_those_who_skipped():
    def away(who, day):
        return (who in NAMES[:3] and day > 3) or (who == "jo" and 0 < day < 15)

    [stall] = stalls(make_view(events=log(21, away))).to_dict("records")
    assert (stall["title"], stall["next"], stall["stopped"], stall["reached"]) == (
        "r03",
        "r04",
        3,
        9,
    )


def test_the_previous_cohort_is_cut_at_the_same_day_of_its_course(workspace, set_clock):
    set_clock(on(10))
    last_year = [(who, what, time.replace("2024", "2023")) for who, what, time in log(28)]
    earlier = make_course(workspace, "Last year", events=last_year)
    course = make_course(workspace, events=log(10))
    change_settings(course, earlier_run=earlier.course_id)
    ends = outlook.pace_lines(course.view()).groupby("group").last()
    assert ends.to_dict("index") == {
        "Last term": {"day": 10, "lessons": 8},
        "Whole class": {"day": 10, "lessons": 8},
    }


def test_small_groups_are_hidden_from_other_viewers():
    sizes = {"big": 12, "middling": 10, "tiny": 2}
    labels = pd.Series({f"{group}{n}": group for group in sizes for n in range(sizes[group])})
    view = replace(make_view(events=log(7, learners=labels.index)), audience=Audience(10))
    for table in (curves.completion_curves, curves.time_per_lesson, curves.lessons_at_checkpoints):
        assert set(table(view, labels)["group"]) == {"big"}
    with pytest.raises(NotEnoughData, match="too few"):
        outlook.outlook(view.only(labels.index[:3]))


def test_a_course_without_a_core_says_what_to_add():
    with pytest.raises(NotEnoughData, match="access log"):
        learner_completion(make_view(learners=NAMES))
    with pytest.raises(NotEnoughData, match="what is required"):
        learner_completion(make_view(events=[(name, name, on(0)) for name in NAMES]))


@settings(max_examples=10)
@given(
    st.sets(
        st.tuples(st.sampled_from(NAMES), st.sampled_from("abcde"), st.integers(0, 40)), min_size=1
    )
)
def test_with_one_start_the_curve_ends_at_the_plain_share(visits):
    view = make_view(
        learners=[{"learner_id": name, "joined": on(0)} for name in NAMES],
        resources=[{"resource_id": name, "required": True} for name in "abc"],
        events=[(who, what, on(day)) for who, what, day in sorted(visits)],
        settings=[replace(FROM_DAY_0, finish_share=0.6)],
    )
    opened = [{what for who, what, _ in visits if who == name} & set("abc") for name in NAMES]
    curve = curves.completion_curves(view)
    assert curve["completed"].iloc[-1] == pytest.approx(sum(len(s) >= 2 for s in opened) / 10)
    assert curve["completed"].is_monotonic_increasing
    assert curve["remaining"].is_monotonic_decreasing


def test_a_last_lone_finisher_does_not_lift_the_curve_to_everyone():
    events = [("early", "a", on(0)), ("early", "b", on(20))]
    events += [(name, "a", on(2)) for name in ("x", "y", "z")]
    required = [{"resource_id": name, "required": True} for name in "ab"]
    curve = curves.completion_curves(make_view(events=events, resources=required))
    assert curve["completed"].max() <= 1 / 4


def test_late_starters_lift_the_estimate_but_not_the_count():
    """Three of five finish, on days 2, 6 and 6. Two came on day 8, two days before the end."""
    opens = {"a": (0, 2), "b": (0, 6), "e": (0, 6), "c": (8,), "d": (8,)}
    events = [(who, "xy"[n], on(day)) for who in opens for n, day in enumerate(opens[who])]
    view = make_view(
        events=[*events, ("a", "x", on(10))],
        resources=[{"resource_id": name, "required": True} for name in "xy"],
        settings=[FROM_DAY_0],
    )
    assert list(curves.finished_by_day(view)["finished"]) == [0, 0, 1, 1, 1, 1, 3, 3, 3, 3, 3]
    assert curves.completion_summary(view)["half_finished_on"][0].date() == date_of(6)
    assert curves.completion_curves(view)["completed"].iloc[-1] == 1
    for_totals = replace(view, audience=Audience(4, individuals=False))
    assert list(curves.finished_by_day(for_totals)["day"]) == [0, 7, 10]
    assert curves.completion_summary(for_totals)["half_finished_on"][0].date() == date_of(7)


def test_a_week_counts_only_its_own_days_and_a_gap_between_logs_is_blank():
    early = batch(events=[("ada", "r", on(-3)), ("ben", "r", on(1)), ("cy", "r", on(6))])
    late = batch(events=[("ada", "r", on(15)), ("ada", "r", on(22))], file_name="late.csv")
    view = view_of(early, late, settings=[FROM_DAY_0])
    weeks = curves.weekly_activity(view)
    assert weeks["active"].tolist() == [2, pd.NA, 1, 1] and list(weeks["days"]) == [7, 7, 7, 2]
    assert outlook.activity_sentence(view) == (
        "1 of 3 learners was active from 22 January 2024 to 28 January 2024."
    )
