from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.demo.simulate import Scenario, simulate
from analytics.errors import AnalyticsError

LIKES = {"input": ("visual", "verbal"), "perception": ("concrete", "abstract")}
LIKES["processing"] = ("group", "solo")


def lean_of_opens(simulation, dimension):
    """The correlation of a hidden trait with opening one format more than its opposite."""
    opens = simulation.log.drop_duplicates(["learner_id", "resource_id"])
    opens = opens.merge(simulation.catalogue, on="resource_id")
    counts = pd.crosstab(opens["learner_id"], opens["format"])
    liked, other = LIKES[dimension]
    return (counts[liked] - counts[other]).corr(simulation.truth.set_index("learner_id")[dimension])


def test_a_seed_fixes_the_class():
    first, again, other = (simulate(Scenario(seed=seed)) for seed in (1, 1, 2))
    for table in ("roster", "log", "scores", "styles", "answers"):
        pd.testing.assert_frame_equal(getattr(first, table), getattr(again, table))
    assert not first.log.equals(other.log)


def test_a_term_in_progress_is_the_start_of_the_whole_term():
    whole, today = simulate(Scenario(100)), date(2025, 10, 1)
    so_far = simulate(Scenario(100, today=today))
    pd.testing.assert_frame_equal(so_far.log, whole.log[whole.log["time"] < str(today)])
    assert "outcome" not in so_far.roster
    assert not (so_far.roster["withdrawn"] >= str(today)).any()


def test_a_planted_style_effect_shows_in_what_is_opened_and_none_does_not():
    planted, none = (simulate(Scenario(1000, style_effect=size)) for size in (1, 0))
    for dimension in LIKES:
        assert lean_of_opens(planted, dimension) > 0.6
        assert abs(lean_of_opens(none, dimension)) < 3 / np.sqrt(1000)


def test_questionnaires_are_as_noisy_as_real_ones():
    """With α near 0.7, one question agrees with the 11-item scale about two times in three."""
    styles = simulate(Scenario(2000, resources=12)).styles.dropna()
    assert set(styles["perception"]) <= set(range(-11, 12, 2))
    assert 0.6 < ((styles["perception"] > 0) == (styles["q_perception"] == "a")).mean() < 0.72


def test_a_class_of_28_has_every_sort_of_learner_and_a_quiet_holiday():
    simulation = simulate(Scenario())
    roster, log = simulation.roster.set_index("learner_id"), simulation.log
    assert roster["role"].value_counts().to_dict() == {"learner": 28, "staff": 2}
    assert (roster["joined"] > "2025-09-01").any() and roster["withdrawn"].notna().any()
    assert set(roster.query("role == 'learner'").index) - set(log["learner_id"])
    assert not log["time"].between("2025-10-13", "2025-10-20").any()
    by_day = log["time"].dt.day_name().value_counts()
    assert by_day["Monday"] > 2 * by_day["Saturday"]


@pytest.mark.parametrize("events", [20, 400])
def test_any_size_can_be_asked_for(events):
    view = simulate(Scenario(50, resources=300, events_per_learner=events)).view()
    assert (len(view.learners), len(view.resources)) == (50, 300)
    assert view.events["count"].sum() == 50 * events
    assert view.settings.simulated


@settings(max_examples=15)
@given(st.integers(1, 60), st.integers(1, 250), st.integers(1, 30), st.integers(0, 99))
def test_nobody_acts_outside_their_time_in_the_course(learners, resources, weeks, seed):
    scenario = Scenario(learners, resources, weeks=weeks, seed=seed, style_effect=1)
    simulation = simulate(replace(scenario, trial_share=0.5))
    log = simulation.log.merge(simulation.roster).merge(simulation.catalogue)
    assert not (log["time"] < log[["joined", "opens"]].max(axis=1)).any()
    assert not (log["time"] >= log["withdrawn"]).any()
    assert (log["time"].dt.date <= scenario.end).all()
    assert simulation.scores["score"].between(0, simulation.scores["max_score"]).all()


@pytest.mark.parametrize("wrong", [{"learners": 0}, {"subject": "Latin"}, {"trial_effect": 1}])
def test_an_impossible_scenario_is_refused(wrong):
    with pytest.raises(AnalyticsError):
        Scenario(**wrong)
