from dataclasses import replace
from datetime import date, timedelta

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analytics import api
from analytics.compare import Measure, compare, reporting
from analytics.course import Audience
from analytics.demo.simulate import Scenario, simulate
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.ingest.after_import import after_import
from analytics.plan.steps import plan, plan_with_routine
from analytics.recommend.lists import in_control_arm
from analytics.store import imports
from analytics.trial.charts import finishing_chart
from analytics.trial.design import (
    Trial,
    allocate,
    detectable_effect,
    discard_trial,
    learners_needed,
    start_trial,
)
from analytics.trial.result import (
    during,
    lessons_by_arm,
    satisfaction_shares,
    times_by_arm,
    trial_result,
)
from tests.builders import batch, make_course, make_view, page_text

pytestmark = pytest.mark.slow

NEXT_MONTH, AFTERWARDS = date.today() + timedelta(days=30), date(2026, 1, 1)


def class_of(workspace, size, name="Class", **more):
    learners = [
        {"learner_id": f"s{n:03}", "prior_score": n, "group": "AB"[n % 2]} for n in range(size)
    ]
    return make_course(workspace, name, learners=learners, **more)


def on_trial_tab(app):
    app.session_state["compare tab"] = "Trial"
    return app.run()


def arms_of(course):
    return course.view().entries["assignments"].set_index("learner_id")["arm"].sort_index()


@given(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=80),
    st.floats(0.05, 0.95),
    st.integers(0, 999),
)
def test_every_stratum_is_within_one_learner_of_the_ratio(strata, share, seed):
    strata = pd.Series(strata)
    helped = allocate(strata, share, seed) == "recommendations"
    assert abs(helped.sum() - share * len(strata)) <= 1
    assert (abs(helped.groupby(strata).sum() - share * strata.value_counts()) <= 1).all()


def test_everyone_has_the_same_chance_even_alone_in_a_stratum():
    strata = pd.Series(list("aaaaabc"))
    chances = sum(allocate(strata, 0.9, seed) == "recommendations" for seed in range(1000)) / 1000
    assert chances.between(0.87, 0.93).all()


def test_nine_to_one_is_exact_seeded_and_stratified(workspace):
    courses = [class_of(workspace, 60, name) for name in "xyz"]
    for course, seed in zip(courses, (7, 7, 8), strict=True):
        start_trial(course, NEXT_MONTH, share=0.9, within="group", seed=seed)
    first, again, other = map(arms_of, courses)
    assert first.equals(again) and not first.equals(other)
    control = [int(id_[1:]) for id_ in first.index[first == "course-order"]]
    assert sorted((n // 20, n % 2) for n in control) == [(b, g) for b in range(3) for g in range(2)]


def test_the_design_is_fixed_and_late_joiners_get_an_arm(workspace):
    course = class_of(workspace, 10)
    start_trial(course, NEXT_MONTH, "marks")
    drawn = arms_of(course)
    with pytest.raises(AnalyticsError, match="already has a trial"):
        start_trial(course, NEXT_MONTH, "lessons")
    imports.add(course, [batch(learners=["late", "later"])])
    after_import(course)
    assert arms_of(course)[drawn.index].equals(drawn)
    assert set(arms_of(course)[["late", "later"]]) == {"recommendations", "course-order"}
    discard_trial(course)
    assert arms_of(course).empty and course.view().setting(Trial).started is None


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"ends": date.today()}, "after today"),
        ({"share": 0.9}, "fewer than 2"),
        ({"share": 1}, "between 0 and 1"),
        ({"measure": "finishing"}, "Nobody can finish"),
        ({"measure": "joy"}, "not a measure"),
        ({"within": "house"}, "to group learners by"),
    ],
)
def test_a_bad_design_starts_nothing(workspace, wrong, cause):
    course = class_of(workspace, 10)
    with pytest.raises(AnalyticsError, match=cause):
        start_trial(course, **{"ends": NEXT_MONTH} | wrong)
    assert arms_of(course).empty


def test_power_agrees_with_cohens_table():
    """Cohen (1992), A power primer, Table 2: 393, 64 and 26 a group for d of 0.2, 0.5 and 0.8."""
    for per_group, effect in ((393, 0.2), (64, 0.5), (26, 0.8)):
        assert detectable_effect(2 * per_group, 0.5) == pytest.approx(effect, abs=0.01)
    assert learners_needed(0.5, 0.2) == pytest.approx(786, abs=10)


@pytest.fixture(scope="module")
def by_hand():
    """Six learners; marks before, during (with a retake) and after a trial that ran in March."""
    in_march = {"a": 70, "b": 80, "c": 95, "x": 50, "y": 65, "z": 55}
    marks = [
        {"learner_id": who, "assessment_id": item, "score": score, "time": time}
        for n, (who, mark) in enumerate(in_march.items())
        for item, score, time in (
            ("before", 40 + n, "2025-02-28"),
            ("during", mark, "2025-03-31 23:00"),
            ("during", 100, "2025-03-31 23:30"),
            ("after", 0, "2025-04-01"),
        )
    ]
    events = [(who, "one", "2025-02-27") for who in in_march]
    events += [("a", "two", "2025-03-30"), ("b", "two", "2025-03-02"), ("x", "two", "2025-04-01")]
    view = make_view(
        learners=[{"learner_id": "c", "withdrawn": "2025-03-05"}],
        resources=[{"resource_id": name, "required": True} for name in ("one", "two")],
        events=events,
        scores=marks,
        settings=[Trial(date(2025, 3, 1), date(2025, 3, 31), "marks")],
    )
    arms = {"learner_id": list(in_march), "arm": ["recommendations"] * 3 + ["course-order"] * 3}
    assignments = pd.DataFrame(arms).assign(time=pd.Timestamp("2025-03-01"))
    return replace(view, entries={**view.entries, "assignments": assignments})


def test_the_result_counts_everyone_assigned_and_only_the_trials_days(by_hand):
    table = trial_result(by_hand, AFTERWARDS).table.set_index("measure")
    expected, main = stats.ttest_ind([70, 80, 95], [50, 65, 55], equal_var=False), table.iloc[0]
    assert main[["t", "p", "p_holm"]].tolist() == pytest.approx(
        [expected.statistic, *[expected.pvalue] * 2]
    )
    assert table.loc["Lessons completed", ["n_a", "mean_a", "mean_b"]].tolist() == [3, 2 / 3, 0]
    assert table.loc["Mean mark before (%)", ["role", "mean_a", "mean_b"]].tolist() == [
        "balance",
        41,
        44,
    ]


def drawn_at(view, **times):
    rows = view.entries["assignments"]
    time = pd.to_datetime(rows["learner_id"].map(times)).fillna(rows["time"])
    return replace(view, entries={**view.entries, "assignments": rows.assign(time=time)})


def test_work_done_before_a_learners_own_draw_is_not_the_trials(by_hand):
    """b finished at the start of 2 March, and x's mark came at 23:00 on the 31st."""
    view = drawn_at(by_hand, b="2025-03-02 15:00", x="2025-03-31 23:10")
    done = during(view)
    assert done["lessons"].to_dict() == {"a": 1, "b": 0, "c": 0, "x": 0, "y": 0, "z": 0}
    assert pd.isna([done["marks"]["x"], done["finishing"]["b"]]).all() and done["finished"]["a"]
    table = trial_result(view, AFTERWARDS).table.set_index("measure")
    assert table["mean_a"]["Lessons completed before"] == 4 / 3


def test_a_group_in_which_nobody_has_finished_has_no_days_to_finish(by_hand):
    row = trial_result(by_hand, AFTERWARDS).table.set_index("measure").loc["Days to finish"]
    assert row["mean_a"] > 0 and pd.isna(row["mean_b"])
    rows = pd.DataFrame({"group": list("aabb"), "value": 0.0, "finished": False})
    nobody = reporting.results(compare([Measure("Days", rows, "time")]))
    assert nobody[["mean_a", "mean_b", "difference"]].isna().all(axis=None)


def test_any_look_before_the_end_is_interim(by_hand):
    assert trial_result(by_hand, date(2025, 3, 31)).sentence.startswith("Interim.")
    assert trial_result(by_hand.at("2025-03-20"), AFTERWARDS).interim
    assert not trial_result(by_hand, date(2025, 4, 1)).interim


def month_long_trial(workspace, set_clock, measure="lessons", **tables):
    """A trial to 31 March, of a class whose log stops on the 5th. Half of them opened page 3."""
    set_clock("2025-03-03 08:00")
    events = [
        (f"s{n}", f"page {p}", f"2025-03-0{p + 2} 10:00")
        for n in range(8)
        for p in range(1, 3 + n % 2)
    ]
    course = make_course(workspace, learners=[f"s{n}" for n in range(8)], events=events, **tables)
    start_trial(course, date(2025, 3, 31), measure, seed=1)
    return course


@pytest.mark.parametrize(
    ("now", "running"),
    [("2025-03-31 23:30", True), ("2025-04-01 00:30", False), ("2025-04-14 09:00", False)],
)
def test_a_trial_ends_by_the_courses_clock_however_old_the_log(
    workspace, set_clock, page, now, running
):
    course = month_long_trial(workspace, set_clock)
    set_clock(now)
    view = course.view()
    assert in_control_arm(view).sum() == (4 if running else 0)
    assert api.trial_result(view).interim == running
    assert ("Do not act on this" in page_text(on_trial_tab(page("compare")))) == running
    assert api.trial_result(course.view("2025-03-20")).interim


def test_work_counts_from_its_hand_in_and_not_from_its_marking(workspace, set_clock):
    tasks = {"early": "2025-03-01", "during": "2025-03-20", "late": "2025-04-02"}
    course = month_long_trial(workspace, set_clock)
    more = batch(
        file_name="marks.csv",
        resources=[{"resource_id": task, "kind": "assignment"} for task in tasks],
        events=[
            {"learner_id": "s0", "resource_id": task, "action": "submit", "time": day}
            for task, day in tasks.items()
        ],
        scores=[
            {"learner_id": "s0", "assessment_id": task, "score": score, "time": "2025-04-10"}
            for task, score in zip(tasks, (10, 60, 90), strict=True)
        ],
    )
    set_clock("2025-04-14 09:00")
    imports.add(course, [more])
    assert during(course.view()).loc["s0", "marks"] == 60


def test_finishing_is_measured_only_once_the_courses_extent_is_known(workspace, set_clock):
    course = month_long_trial(workspace, set_clock)
    set_clock("2025-04-14 09:00")
    assert "Days to finish" not in set(trial_result(course.view()).table["measure"])
    with pytest.raises(NotEnoughData, match="Nobody can finish"):
        finishing_chart(course.view())
    set_clock("2025-09-01 09:00")
    assert "Days to finish" in set(trial_result(course.view()).table["measure"])
    assert during(course.view())["finished"].tolist() == [False, True] * 4


def test_the_charts_begin_at_the_draw(by_hand):
    """All six did a lesson before it, and two of one arm another by the log's end, on day 30."""
    curve = lessons_by_arm(by_hand).groupby("group")
    assert curve["lessons"].first().tolist() == [0, 0] and curve["day"].max().tolist() == [30, 30]
    assert dict(curve["lessons"].last()) == {"Course order": 0, "Recommendations": 2 / 3}
    assert times_by_arm(by_hand)["learners"].sum() == 2
    late = by_hand.entries["assignments"].assign(time=pd.Timestamp("2025-03-31"))
    with pytest.raises(NotEnoughData, match="since the draw"):
        lessons_by_arm(replace(by_hand, entries={**by_hand.entries, "assignments": late}))


def test_small_arms_are_hidden_from_outsiders(by_hand):
    with pytest.raises(NotEnoughData, match="too small to show"):
        trial_result(replace(by_hand, audience=Audience(10)), AFTERWARDS)


def test_a_planted_effect_is_recovered():
    """Half a standard deviation of ability is worth 6.5 points of a simulated mark."""
    view = simulate(Scenario(600, trial_share=0.5, trial_effect=0.5)).view()
    table = trial_result(view, AFTERWARDS).table.set_index("measure")
    assert set(table["verdict"][["Lessons completed", "Mean mark (%)", "Days to finish"]]) == {
        "different"
    }
    assert table["low"]["Mean mark (%)"] < 6.5 < table["high"]["Mean mark (%)"]
    assert table["verdict"]["Prior score"] != "different"
    assert len(satisfaction_shares(view)) == 8


def test_no_effect_is_reported_where_there_is_none():
    """Chance alone gives more than one false alarm in six trials only one time in thirty."""
    scenarios = (Scenario(80, resources=24, trial_share=0.5, seed=seed) for seed in range(6))
    mains = [trial_result(simulate(one).view(), AFTERWARDS).main.pairs[0] for one in scenarios]
    assert not any(main.problem for main in mains)
    assert sum(main.verdict == "different" for main in mains) <= 1


def test_plans_obey_the_arms_until_the_trial_ends():
    scenario = Scenario(40, trial_share=0.5, today=date(2025, 10, 1))
    view = simulate(scenario).view()
    arms, order = view.entries["assignments"], view.resources.set_index("resource_id")["position"]
    control = arms.merge(view.enrolled).query("arm == 'course-order'")["learner_id"].iloc[0]
    lines = plan_with_routine(view, control)
    unopened = order.drop(view.events.query("learner_id == @control")["resource_id"].unique())
    assert lines["resource_id"].tolist() == unopened.nsmallest(5).index.tolist()

    def with_arms(rows):
        return replace(view, entries={**view.entries, "assignments": rows})

    not_yet_drawn = with_arms(arms[arms["learner_id"] != control])
    assert plan(not_yet_drawn, control).equals(plan(view, control))
    over = with_arms(arms.assign(ends=pd.Timestamp("2025-09-20")))
    assert plan(over, control).equals(plan(with_arms(arms[:0]), control))


def test_the_page_shows_the_power_then_starts_the_trial(workspace, page):
    class_of(workspace, 128, resources=[{"resource_id": "reading"}])
    class_of(workspace, 128, "No material")
    assert "Trial" not in [tab.label for tab in page("compare", course="No material").tabs]
    app = on_trial_tab(page("compare", course="Class"))
    assert "With 128 learners, a trial could show only a fair-sized effect" in page_text(app)
    assert "64 on course order, a trial could reliably detect an effect of 0.50" in page_text(app)
    app.button[0].click()
    assert not on_trial_tab(app).exception
    assert "The trial has begun" in page_text(app)
    assert "Do not act on this" in page_text(on_trial_tab(app))


def test_the_commands_ask_first_then_report(workspace, cli):
    course = class_of(workspace, 20)
    start = ("start-trial", "--course", "Class", "--ends", NEXT_MONTH, "--share", 0.9)
    unconfirmed = cli(*start)
    assert unconfirmed.code == 1 and "could reliably detect" in unconfirmed.err
    assert arms_of(course).empty
    cli(*start, "--yes")
    main = cli("trial", "--course", "Class", "--format", "json").rows[0]
    assert (main["role"], main["interim"], main["n_a"], main["n_b"]) == ("main", True, 18, 2)
    assert main["test"] == "Student's t-test"
    assert len(cli("trial", "--course", "Class", "--groups", "--format", "json").rows) == 20
    assert cli("discard-trial", "--course", "Class", "--yes").code == 0 and arms_of(course).empty
