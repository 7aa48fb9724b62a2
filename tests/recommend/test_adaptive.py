import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analytics.demo.simulate import Scenario, simulate
from analytics.recommend import matrices, ratings
from analytics.recommend.lists import recommend
from analytics.recommend.methods import METHODS
from analytics.recommend.methods.adaptive import Adaptive
from analytics.recommend.opens import has_events
from analytics.recommend.ranker import fitting
from analytics.recommend.ranker.fitting import week_from
from analytics.recommend.ranker.moment import Moment
from analytics.recommend.ranker.network import STARTING_WEIGHTS, Examples, Network, examples
from analytics.recommend.ranker.signals import PAPER_SIGNALS, Signals
from analytics.recommend.ranking import next_week, ranking_metrics
from analytics.recommend.ratings import predict_percents
from analytics.store.entries import Event
from tests.builders import make_course, make_view, real

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def term():
    return simulate(Scenario(learners=40, seed=2)).view()


def ndcg(method, *weeks):
    tables = [ranking_metrics(method.fit(cases.view).scores(), cases) for cases in weeks]
    return pd.concat(tables)["ndcg"].mean()


def test_the_shipped_weights_are_for_these_signals(term):
    names = Signals(Moment(term), None, None).of(np.arange(2)).names
    assert json.loads(STARTING_WEIGHTS.read_text(encoding="utf-8"))["signals"] == names


def test_no_week_that_the_ranker_learns_from_has_seen_its_future(term):
    """What comes later, be it a retake or a mark, changes no signal of an earlier week."""
    start = pd.Timestamp("2025-10-06")
    retakes = term.styles.assign(time=start + pd.Timedelta(days=9), input=-term.styles["input"])
    marks = term.submissions
    changed = replace(
        term,
        styles=pd.concat([term.styles, retakes]),
        submissions=marks.assign(percent=marks["percent"].where(marks["time"] < start, 0)),
    )
    weeks = [
        fitting._recent_weeks(view.at("2025-10-19"), "cluster", None)[1] for view in (term, changed)
    ]
    for name in PAPER_SIGNALS:
        assert weeks[0].block.pairs[name].any()
    first, second = (week.block.at(*np.nonzero(week.candidates)) for week in weeks)
    np.testing.assert_array_equal(first, second)


def test_a_grouping_that_came_late_leaves_earlier_weeks_ungrouped():
    events = [
        (f"l{n}", f"r{(d + n) % 5}", f"2025-03-{d + 1:02}") for n in range(24) for d in (0, 9)
    ]
    said = {"source": "short", "time": "2025-03-12", "input": 1}
    view = make_view(events=events, styles=[said | {"learner_id": f"l{n}"} for n in range(21)])
    week = week_from(view, pd.Timestamp("2025-03-08"), 50, "input")
    assert len(week) == 24 and not week.block.pairs["group favours it"].any()


@pytest.mark.parametrize("method", ["trending", "popular", "markov", "ease"])
def test_the_backtest_scores_the_very_method_that_would_serve(method, term):
    """The benchmark's protocol, which knows nothing of the ranker, gives the same figure."""
    view = replace(term, resources=term.resources.assign(listed=False))  # so, equal candidates
    week, cases = week_from(view, pd.Timestamp("2025-10-06"), 200), next_week(view, "2025-10-06")
    tested = fitting._tested(fitting.starting_network(), week)
    assert tested[method].mean() == pytest.approx(ndcg(METHODS[method](), cases))


def test_material_fits_a_routine_as_it_does_on_the_styles_page():
    """A video that has no format is visual, and a file of no known kind is reading."""
    kinds = {"clip": "video", "notes": None, "talk": "forum"}
    view = make_view(
        resources=[{"resource_id": id_, "kind": kind} for id_, kind in kinds.items()],
        events=[("ada", id_, "2025-03-03") for id_ in kinds],
        styles=[{"learner_id": "ada", "source": "short", "input": 1}],
    )
    block = Signals(Moment(view), "cluster", None).of(np.arange(1))
    assert block.pairs["fits routine"].tolist() == [[1, -1, 0]]


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    data = Examples(rng.normal(1, 2, (3, 12, 4)), rng.random((3, 12)), rng.random((3, 12)))
    network = Network.untrained(data, (5, 3), rng)
    network = replace(
        network, parameters=[a + rng.normal(size=a.shape) for a in network.parameters]
    )

    def loss():
        scores = network.scores(data.signals.reshape(36, 4)).reshape(3, 12) + data.log_weight
        return -(data.target * (scores - np.logaddexp.reduce(scores, 1, keepdims=True))).sum() / 3

    for array, gradient in zip(
        network.parameters, network.gradients(data, np.arange(3)), strict=True
    ):
        for cell in np.ndindex(array.shape):
            before = loss()
            array[cell] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[cell], abs=1e-2)
            array[cell] -= 1e-7


def test_sampled_candidates_stand_for_them_all(term):
    week, rng = week_from(term, pd.Timestamp("2025-09-12"), 40), np.random.default_rng(0)
    drawn = Examples.joined(
        [examples(week.block, week.candidates, week.truth, rng) for _ in range(20)]
    )
    assert week.candidates.sum(axis=1).min() > drawn.target.shape[1]
    assert np.exp(drawn.log_weight).sum() / 20 == pytest.approx(week.candidates.sum(), rel=0.02)


@pytest.mark.parametrize(
    ("lead", "serving"), [(0.2, "trending"), (0.01, "learned"), (-0.2, "learned")]
)
def test_a_simpler_method_serves_only_when_clearly_ahead(lead, serving, term, monkeypatch):
    backtest = pd.DataFrame({"learned": [0.4, 0.6] * 20, "trending": [0.6 + lead, 0.4 + lead] * 20})
    monkeypatch.setattr(
        Adaptive, "fitted", lambda _: fitting.Fit(fitting.starting_network(), backtest)
    )
    adaptive, trending = (METHODS[name]().fit(term) for name in ("adaptive", "trending"))
    assert adaptive.serving() == serving
    same = (adaptive.scores() == trending.scores())[has_events(term)].all()
    assert same == (serving == "trending")


def test_the_backtest_catches_a_ranker_that_does_not_suit_the_course(term, monkeypatch):
    start = fitting.starting_network()
    backwards = replace(
        start, parameters=[*start.parameters[:-2], *(-a for a in start.parameters[-2:])]
    )
    monkeypatch.setattr(fitting, "starting_network", lambda: backwards)
    assert Adaptive().fit(term.at("2025-11-10")).serving() != "learned"


def test_styles_count_only_as_far_as_the_course_shows_that_they_matter():
    def worth_of_fitting_the_routine(effect, **grouping):
        view = simulate(Scenario(learners=150, style_effect=effect, seed=7)).view().at("2025-09-29")
        block = Signals(Moment(view), None, None).of(np.arange(20))
        lines = block.at(*np.nonzero(~Moment(view).opened[:20]))
        fitting_lines = lines + np.isin(block.names, "fits routine")
        network = Adaptive(**grouping).fit(view).fitted().network
        return (network.scores(fitting_lines) - network.scores(lines)).mean()

    planted = worth_of_fitting_the_routine(1.5)
    assert planted > 3 * abs(worth_of_fitting_the_routine(0))
    assert planted > 3 * abs(worth_of_fitting_the_routine(1.5, shuffle=1))


def test_a_click_today_rescores_without_refitting(workspace, monkeypatch):
    events = [(f"l{n}", f"r{d}", f"2025-03-{d + 1:02}") for n in range(6) for d in range(20 - n)]
    course = make_course(workspace, events=events)
    assert "r15" in recommend(course.view(), learner_id="l5")["resource_id"].tolist()
    monkeypatch.setattr(fitting, "_recent_weeks", None)
    course.save(Event("l5", "r15", "view", pd.Timestamp("2025-03-20 15:00")))
    left = recommend(course.view(), learner_id="l5")["resource_id"]
    assert sorted(left) == ["r16", "r17", "r18", "r19"]


def test_one_learner_is_served_from_the_scores_kept_for_the_class(workspace, monkeypatch):
    events = [(f"l{n}", f"r{d}", f"2025-03-{d + 1:02}") for n in range(6) for d in range(9 - n)]
    view = make_course(workspace, events=events).view()
    theirs = recommend(view).query("learner_id == 'l5'").reset_index(drop=True)
    monkeypatch.setattr(Adaptive, "scores", None)
    pd.testing.assert_frame_equal(recommend(replace(view), learner_id="l5"), theirs)


def test_sparse_matrices_give_the_same_lists_as_dense_ones(term, monkeypatch):
    def lists():
        past = replace(term).at("2025-09-17")
        return pd.concat(recommend(past, method=name) for name in ("adaptive", "markov"))

    dense = lists()
    monkeypatch.setattr(matrices, "WIDEST_DENSE", 0)
    pd.testing.assert_frame_equal(lists(), dense, atol=1e-4)


def test_someone_who_has_never_come_begins_at_the_beginning():
    events = [(f"l{n}", f"r{w}", f"2025-03-{1 + 7 * w:02}") for n in range(9) for w in range(5)]
    view = make_view(learners=["late"], events=[*events, ("l0", "niche", "2025-02-27")])
    assert recommend(view, learner_id="late")["resource_id"][0] == "r0"


def test_a_predicted_mark_follows_the_learners_standing():
    ability = np.linspace(30, 90, 61)
    percents = np.column_stack([ability, ability + 5, ability - 10])
    percents[[5, 30, 55], 2] = np.nan
    assert predict_percents(percents)[[5, 30, 55], 2] == pytest.approx([25, 50, 75], abs=3)


def test_rating_errors_are_of_rounded_predictions(term):
    marks = term.scores.head(3).assign(percent=[65, 85, 55])
    errors = ratings.rating_errors(term, np.full(ratings.percents(term).shape, 3.5), marks)
    assert errors["error"].tolist() == [1, 1, 2]


def test_on_a_real_run_that_it_never_saw(cli, workspace):
    """The baselines' figures are from an independent implementation of the protocol."""
    assert cli("import", real("oulad/oulad-AAA-2013J.zip")).code == 0
    view = replace(workspace.course("AAA-2013J").view(), store=None)
    start = pd.Timestamp("2013-10-01")
    weeks = [next_week(view, start + pd.Timedelta(days=day)) for day in (28, 70, 112, 154, 196)]
    assert sum(map(len, weeks)) == 864
    expected = {"popular": 0.128, "cf": 0.16, "mdhs": 0.129, "ease": 0.162, "trending": 0.499}
    assert {n: ndcg(METHODS[n](), *weeks) for n in expected} == pytest.approx(expected, abs=0.005)
    assert ndcg(Adaptive(), *weeks) > 0.59

    past = weeks[0].view
    lists = recommend(past)
    assert set(lists["learner_id"]) == set(past.enrolled["learner_id"])
    everything = recommend(past, top=500, method="course-order")
    assert set(everything["resource_id"]) <= set(past.events["resource_id"])


@pytest.mark.parametrize(("weeks", "serving"), [(2, "learned"), (4, "ease")])
def test_a_method_blind_to_time_must_lead_for_longer(weeks, serving):
    ndcgs = {"learned": 0.5, "trending": 0.5, "ease": [0.7, 0.9] * 20}
    backtest = pd.DataFrame(ndcgs, index=np.arange(40) % weeks)
    assert fitting.Fit(fitting.starting_network(), backtest).serving == serving
