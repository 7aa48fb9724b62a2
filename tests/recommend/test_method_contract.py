"""What every method must do. Registering a method is what gets it tested."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from analytics.course.activity import codes, opened
from analytics.demo.simulate import Scenario, simulate
from analytics.plan import plan
from analytics.recommend.lists import recommend
from analytics.recommend.methods import METHODS, RatingPredictor, Recommender
from analytics.recommend.methods.diffusion import Mdhs, Upod
from analytics.recommend.ranking import link_matrix, next_week, ranking_metrics
from analytics.store.scratch import view_of
from analytics.styles.groupings import peer_groups
from tests.builders import make_view

pytestmark = pytest.mark.slow

CUTOFF = date(2025, 10, 6)
every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(scope="module")
def term():
    return simulate(Scenario(learners=50, resources=60, groups=2, seed=3))


@pytest.fixture(scope="module")
def view(term):
    return term.view().at(CUTOFF)


@pytest.fixture(scope="module")
def without_the_future(term, view):
    [whole] = term.batches
    before = {
        name: (rows := getattr(whole, name))[~(rows["time"] >= pd.Timestamp(CUTOFF))]
        for name in ("events", "scores", "styles", "answers")
    }
    left = whole.people["withdrawn"]
    people = whole.people.assign(withdrawn=left.where(left < pd.Timestamp(CUTOFF)), outcome=None)
    assert len(before["events"]) < len(whole.events) / 2
    cut = view_of(replace(whole, people=people, **before), settings=[term.settings])
    # Both logs are known to reach midnight, although the last event came hours before it.
    return replace(cut, uploads=view.uploads).at(CUTOFF)


@every_method
def test_lists_hold_distinct_unopened_resources_best_first(method, view):
    lists = recommend(view, method=method)
    assert not (link_matrix(view, lists) & opened(view)).any()
    assert not lists.duplicated(["learner_id", "resource_id"]).any()
    assert set(lists["learner_id"]) <= set(view.enrolled["learner_id"])
    assert lists["learner_id"].nunique() > 0.9 * len(view.enrolled)
    assert lists["reason"].str.len().gt(10).all() and lists["group"].notna().all()
    for _, own in lists.groupby("learner_id"):
        assert own["rank"].tolist() == list(range(1, len(own) + 1))
        assert own["score"].is_monotonic_decreasing


@every_method
def test_deleting_everything_after_the_date_changes_no_list(method, view, without_the_future):
    pd.testing.assert_frame_equal(
        recommend(view, method=method),
        recommend(without_the_future, method=method),
        check_exact=True,
    )


def test_nor_any_plan(view, without_the_future):
    pd.testing.assert_frame_equal(plan(view), plan(without_the_future))


@every_method
def test_one_learners_list_is_their_part_of_the_classs(method, view):
    lists = recommend(view, method=method)
    learner_id = lists["learner_id"].iloc[-1]
    own = lists[lists["learner_id"] == learner_id].reset_index(drop=True)
    pd.testing.assert_frame_equal(recommend(view, 5, method, learner_id), own, check_exact=True)


@every_method
def test_copes_with_arbitrary_links_taken_out(method, view):
    learner, resource = codes(view.events)
    kept = np.random.default_rng(0).random(opened(view).shape) < 0.6
    kept[0], kept[:, 0] = False, False
    holed = replace(view, events=view.events[kept[learner, resource]])
    fitted = METHODS[method]().fit(holed)
    assert isinstance(fitted, Recommender)
    assert fitted.scores().shape == kept.shape and np.isfinite(fitted.scores()).all()
    if isinstance(fitted, RatingPredictor):
        predicted = fitted.predicted_ratings()
        assert predicted.shape == (len(view.learners), len(view.assessments))
        assert ((predicted >= 1) & (predicted <= 5)).all()


@pytest.fixture(scope="module")
def tiny_courses():
    outline = [{"resource_id": f"r{n}", "title": f"Part {n}", "position": n} for n in (1, 2)]
    click = [("ada", "r1", "2025-03-03 10:00")]
    return [
        (make_view(resources=outline), []),
        (make_view(learners=["ada"]), []),
        (make_view(events=click), []),
        (make_view(learners=["ada"], resources=outline), ["r1", "r2"]),
        (make_view(learners=["new"], events=click), ["r1"]),
        (make_view(learners=["new"], events=click).at("2030-01-01"), ["r1"]),
        (make_view(resources=outline, events=click), ["r2"]),
    ]


@every_method
def test_works_from_day_one(method, tiny_courses):
    for course, expected in tiny_courses:
        assert recommend(course, method=method)["resource_id"].tolist() == expected


def test_next_week_cases_and_their_metrics():
    before = [("ada", "a"), ("ben", "a"), ("ben", "b"), ("cy", "c"), ("dee", "a")]
    later = [
        ("ada", "b", "2025-03-16 23:59"),
        ("ada", "unheard of", "2025-03-11"),  # no candidate
        ("ada", "c", "2025-03-17"),  # a day late
        ("ben", "a", "2025-03-11"),  # not new
        ("eve", "a", "2025-03-11"),  # no earlier event
    ]
    course = make_view(learners=["eve"], events=[(*link, "2025-03-03") for link in before] + later)
    cases = next_week(course, "2025-03-10")
    assert cases.candidates.tolist() == [[False, True, True]]
    [row] = ranking_metrics(np.tile([3.0, 1, 2], (5, 1)), cases).to_dict("records")
    assert row == {
        **{"learner_id": "ada", "listed": 2, "hits": 1, "precision": 0.2, "recall": 1},
        **{"ndcg": pytest.approx(1 / np.log2(3)), "ranking_score": 1},
    }


@pytest.mark.parametrize("by", ["cluster", "group", "input", None])
def test_groups_serve_everyone_once_and_shuffling_keeps_their_sizes(by, view):
    real, shuffled = peer_groups(view, by), peer_groups(view, by, shuffle=1)
    for found in (real, shuffled):
        served = np.concatenate([group.served for group in found])
        assert sorted(served) == list(range(len(view.learners)))
        assert all(np.isin(group.served, group.members).all() for group in found)
    assert [len(group.members) for group in real] == [len(group.members) for group in shuffled]
    assert by is None or real[0].members.tolist() != shuffled[0].members.tolist()


def test_upod_with_one_cluster_is_mdhs_with_a_tuned_mix(view):
    upod = Upod(most_clusters=1).fit(view)
    [mix] = set(upod.mixes())
    assert upod.scores() == pytest.approx(Mdhs(mix).fit(view).scores())
