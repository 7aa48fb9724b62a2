"""The second paper's equations and its baselines, against figures worked out independently."""

from itertools import product
from math import log2, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import Ridge
from sklearn.metrics import ndcg_score

from analytics.recommend import ranking, ratings
from analytics.recommend.matrices import WIDEST_DENSE, ease
from analytics.recommend.methods import pearson
from analytics.recommend.methods.diffusion import Diffusion
from analytics.recommend.opens import transitions

NAN = np.nan
# Bhaskaran et al. (2021), Table 8: learners 1, 2, 3 and 1000, lessons 1 to 5.
TABLE_8 = np.array([[2, 4, 4, 4, 3], [3, 4, 4, 3, 3], [4, 4, 5, 3, 4], [5, 5, 3, 2, 5]], float)
shapes = st.tuples(st.integers(1, 7), st.integers(1, 6))


def test_ratings_follow_the_cut_offs_without_rounding_first():
    percents = [0, 49.9, 50, 60, 70, 79.9, 80, 100 * 4.6 / 5.75, 110, NAN]
    np.testing.assert_equal(ratings.rating(percents), [1, 1, 2, 3, 4, 4, 5, 5, 5, NAN])


def test_similarities_of_table_8():
    similar = pearson.similarities(TABLE_8, np.arange(4))
    expected = [0.612372, 0, -0.592927, 0.645497, 0, 0.25]
    assert similar[np.triu_indices(4, 1)] == pytest.approx(expected, abs=1e-6)


def test_prediction_of_a_hidden_rating_of_table_8():
    hidden = TABLE_8.copy()
    hidden[0, 4] = NAN
    similar = pearson.similarities(hidden, np.array([0]))[0, 1:]
    assert similar == pytest.approx([0.566139, 0, -0.545545], abs=1e-6)
    assert pearson.predict_ratings(hidden)[0, 4] == pytest.approx(3.1)


def by_the_equations(table, a, item, neighbours):
    rated = [{j: r for j, r in enumerate(row) if r == r} for row in table]
    mean = [sum(own.values()) / len(own) if own else None for own in rated]
    if not rated[a]:
        pool = [own[item] for own in rated if item in own]
        pool = pool or [r for own in rated for r in own.values()] or [3]
        return sum(pool) / len(pool)
    peers = []
    for b, theirs in enumerate(rated):
        shared = [(rated[a][j] - mean[a], theirs[j] - mean[b]) for j in rated[a] if j in theirs]
        below = sqrt(sum(x * x for x, _ in shared) * sum(y * y for _, y in shared))
        if b != a and item in theirs and len(shared) > 1 and below:
            peers.append((round(sum(x * y for x, y in shared) / below, 12), theirs[item] - mean[b]))
    least = min(sorted((sim for sim, _ in peers), reverse=True)[:neighbours], default=0)
    peers = [(sim, offset) for sim, offset in peers if sim > 0 and sim >= least]
    return mean[a] + sum(s * o for s, o in peers) / (sum(s for s, _ in peers) or 1)


@given(arrays(float, shapes, elements=st.sampled_from([NAN, 1, 2, 3, 4, 5]), fill=st.nothing()))
def test_predictions_equal_the_equations_taken_one_cell_at_a_time(table):
    expected = [by_the_equations(table, *cell, neighbours=2) for cell in np.ndindex(table.shape)]
    assert pearson.predict(table, neighbours=2).ravel() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("mix", "expected", "ranking_score"),
    [
        (1, [2 / 3, 13 / 18, 1 / 3, 1 / 6, 1 / 9], 2 / 3),
        (0.5, [2 / 3, 13 / 18, 1 / 3, 0.288675, 0.136083], 2 / 3),
        (0, [2 / 3, 13 / 18, 1 / 3, 1 / 2, 1 / 6], 1 / 3),
    ],
)
def test_diffusion_on_a_graph_worked_by_hand(mix, expected, ranking_score):
    opened = [{1, 2}, {1, 2, 3}, {1, 3, 5}, {2, 4}, {3, 5}]
    links = np.array([[item in own for item in range(1, 6)] for own in opened])
    scores = Diffusion(links).scores(mix)[:1]
    assert scores[0] == pytest.approx(expected, abs=1e-6)
    truth = np.array([[False, False, False, True, False]])
    assert ranking.ranking_scores(scores, ~links[:1], truth) == pytest.approx([ranking_score])


@pytest.mark.parametrize("shape", [(30, 5), (5, 30)])
def test_ease_is_a_ridge_regression_of_each_resource_on_the_others(shape):
    links = (np.random.default_rng(0).random(shape) < 0.5).astype(float)
    ridge = Ridge(alpha=7, fit_intercept=False).fit(links[:, 1:], links[:, 0])
    assert ease(links, 7)(np.eye(shape[1]))[:, 0] == pytest.approx([0, *ridge.coef_])


@given(arrays(float, shapes, elements=st.sampled_from([NAN, 1, 2, 3.5, 9]), fill=st.nothing()))
def test_transitions_count_only_the_next_step_and_invent_no_order_within_one(days):
    expected = np.zeros((days.shape[1],) * 2)
    for row, a, b in product(days, range(days.shape[1]), range(days.shape[1])):
        expected[a, b] += row[a] > row[b] and not any(row[a] > day > row[b] for day in row)
    np.testing.assert_equal(transitions(days), expected)
    wide = transitions(np.pad(days, ((0, 0), (0, WIDEST_DENSE)), constant_values=NAN))
    np.testing.assert_equal(wide[: len(expected), : len(expected)].toarray(), expected)


def test_metrics_with_a_tie():
    scores, candidates = np.array([[0.9, 0.5, 0.5, 0.1, 0]]), np.ones((1, 5), bool)
    truth = np.array([[False, True, False, False, True]])
    lists = ranking.best(scores, candidates, np.arange(5), 2)
    assert lists.tolist() == [[0, 1]]
    assert ranking.ranking_scores(scores, candidates, truth) == pytest.approx([0.75])
    assert ranking.ndcg(lists, truth) == pytest.approx([(1 / log2(3)) / (1 + 1 / log2(3))])


def test_ndcg_agrees_with_scikit_learn():
    rng = np.random.default_rng(1)
    scores, truth = rng.random((40, 20)), rng.random((40, 20)) < 0.3
    truth[:, 0] = True
    lists = ranking.best(scores, np.ones_like(truth), np.arange(20), 5)
    assert ranking.ndcg(lists, truth).mean() == pytest.approx(ndcg_score(truth, scores, k=5))


def test_a_short_list_is_padded_and_a_missing_score_comes_last():
    scores, allowed = np.array([[NAN, 2, -np.inf, 9]]), np.array([[True, True, True, False]])
    assert ranking.best(scores, allowed, np.arange(4), 5).tolist() == [[1, 0, 2, -1]]
