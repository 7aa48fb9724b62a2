"""A run's figures, worked out again by other libraries from what it exports."""

import io
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.stats.multitest import multipletests

from analytics.benchmark import Settings, ablation
from analytics.benchmark.exports import learner_files
from analytics.benchmark.sentences import best_method, styles_verdict
from analytics.styles.dimensions import DIMENSIONS
from tests.benchmark.courses import run, tracked_view, tracks
from tests.builders import make_view

pytestmark = pytest.mark.slow

METHODS = ("markov", "ease", "popular", "cf-ratings", "style-cluster")
STYLES = [
    {"learner_id": f"pupil-{n:02}", "source": "ils", "time": "2025-03-01"}
    | dict.fromkeys(DIMENSIONS, (-1) ** n)
    for n in range(60)
]


@cache
def compared():
    return run(tracked_view(), *METHODS, by="group", learner_curve=True, cutoffs=("21", "28"))


def exported():
    cases, lists, split = (
        pd.read_csv(io.BytesIO(content))
        for _, content in learner_files(compared(), [tracked_view()])
    )
    return cases, lists, split[split["part"] == "test"]


def test_metrics_agree_with_trec_eval_on_the_exported_lists():
    trec = pytest.importorskip("pytrec_eval")
    _, lists, test = exported()
    truth = {
        repr(case): dict.fromkeys(rows["resource_id"], 1)
        for case, rows in test.groupby(["split", "learner_id"])
    }
    names = {"precision": "P", "recall": "recall", "ndcg": "ndcg_cut"}
    judge = trec.RelevanceEvaluator(truth, {f"{name}.2,5" for name in names.values()})
    summary = compared().table().set_index("method")
    lengths = compared().table("lengths").set_index(["method", "length"])
    for method, own in lists.groupby("method"):
        ranked = {
            repr(case): dict(zip(rows["resource_id"], -1.0 * rows["rank"], strict=True))
            for case, rows in own.groupby(["split", "learner_id"])
        }
        theirs = pd.DataFrame(judge.evaluate(ranked)).mean(axis=1)
        assert len(ranked) == len(truth) == summary.loc[method, "cases"]
        for ours, name in names.items():
            assert summary.loc[method, ours] == pytest.approx(theirs[f"{name}_5"])
            assert lengths.loc[(method, 2), ours] == pytest.approx(theirs[f"{name}_2"])


def test_differences_are_those_of_the_scores_clustered_by_learner_and_corrected_together():
    each = exported()[0].pivot_table("ndcg", ["learner_id", "split"], "method")
    table, scores = compared().table("differences"), compared().table().set_index("method")["ndcg"]
    assert len(table) == 10 and each.groupby("learner_id").size().nunique() > 1
    gaps = table["method"].map(scores) - table["other"].map(scores)
    assert list(table["difference"]) == pytest.approx(list(gaps))
    clusters = {"groups": each.index.codes[0].astype(int)}
    tests = [
        sm.OLS((each[row.method] - each[row.other]).to_numpy(), np.ones(len(each))).fit(
            cov_type="cluster", cov_kwds=clusters, use_t=True
        )
        for row in table.itertuples()
    ]
    assert list(table["low"]) == pytest.approx([test.conf_int()[0, 0] for test in tests])
    holm = multipletests([test.pvalues[0] for test in tests], method="holm")[1]
    assert list(table["p_holm"]) == pytest.approx(holm)
    assert holm[0] > 0.05 > holm[1:4].max()  # Markov against EASE, and against the rest
    assert best_method(compared().results[0], compared().settings).endswith("difference from EASE.")


def test_sigma_is_the_standard_error_clustered_by_learner():
    cases = exported()[0].query("method == 'ease'")
    clusters = {"groups": pd.factorize(cases["learner_id"])[0]}
    fitted = sm.OLS(cases["recall"], np.ones(len(cases))).fit(cov_type="cluster", cov_kwds=clusters)
    ours = compared().table().set_index("method").loc["ease", "recall_sd"]
    assert ours == pytest.approx(fitted.bse.iloc[0])


def test_with_random_links_sigma_is_the_spread_over_splits():
    found = run(tracked_view(), "popular", protocol="random-links", repeats=3)
    by_split = found.cases.groupby("split")["recall"].mean()
    assert found.table()["recall_sd"][0] == pytest.approx(np.std(by_split, ddof=1))


def test_the_parts_add_up_to_the_whole():
    summary = compared().table().set_index("method")
    slices = compared().table("slices").query("method == 'markov'")
    for _, rows in slices.groupby("kind"):
        mean = np.average(rows["ndcg"], weights=rows["cases"])
        assert mean == pytest.approx(summary.loc["markov", "ndcg"])
    ratings = compared().table("ratings").query("method == 'style-cluster'")
    assert list(ratings["group"]) == ["A", "B"]
    for column, method in ("mae", "style-cluster"), ("cf_mae", "cf-ratings"):
        mean = np.average(ratings[column], weights=ratings["marks"])
        assert mean == pytest.approx(summary.loc[method, "mae"])
    assert set(compared().table("class_sizes")["class_size"]) == {15, 30, 60}


@pytest.mark.parametrize(
    ("by", "finding", "words"),
    [
        ("group", "helps", "Groups by “group” help here"),
        ("gender", "nothing", "Groups by “gender” add nothing detectable"),
    ],
)
def test_the_ablation_tells_a_grouping_that_matters_from_one_that_does_not(by, finding, words):
    options = {"ablate": "style-cluster", "protocol": "random-links", "repeats": 3}
    found = run(make_view(**tracks(120, weeks=3)), "popular", by=by, **options)
    assert found.results[0].finding == finding
    assert styles_verdict(found.results[0], found.settings).startswith(words)


def test_the_verdict_on_styles_and_the_table_give_a_method_one_score():
    options = {"ablate": "style-cluster", "shuffles": 2, "cutoffs": ("7", "21")}
    found = run(make_view(**tracks(), styles=STYLES), "style-cluster", **options)
    assert found.table("ablation")["mean"][0] == pytest.approx(found.table()["ndcg"][0])


def test_a_class_too_small_to_split_is_too_few_to_tell():
    found = run(make_view(**tracks(12)), "popular", ablate="style-cluster", cutoffs=("21",))
    assert styles_verdict(found.results[0], found.settings).startswith("Too few to tell")


def test_clusters_that_are_all_small_are_joined_and_tested():
    tables = tracks(60)
    signs = list(product((-1, 1), repeat=4))
    styles = [
        {"learner_id": who, "source": "ils"} | dict(zip(DIMENSIONS, signs[n % 16], strict=True))
        for n, who in enumerate(make_view(**tables).learners["learner_id"])
    ]
    options = {"ablate": "style-cluster", "shuffles": 2, "cutoffs": ("21",)}
    found = run(make_view(**tables, styles=styles), "popular", **options)
    assert set(found.table("slices").query("kind == 'group_size'")["slice"]) == {"Group under 20"}
    assert found.results[0].finding != "untestable"


def test_a_lead_that_shuffles_match_by_luck_is_no_finding():
    """Every learner gains, but groupings differ by as much through luck alone."""
    noise = np.random.default_rng(0).normal(0, 0.01, (200, 6))
    names = ["real", "none", *(f"shuffled {n}" for n in range(4))]

    def finding(*means, metric="ndcg"):
        rows = pd.DataFrame(noise + means, columns=names).assign(split="", learner_id=range(200))
        return ablation.judge([rows], Settings(metric=metric)).finding

    assert finding(0.55, 0.5, 0.56, 0.44, 0.53, 0.47) == "nothing"
    assert finding(0.55, 0.5, 0.5, 0.5, 0.5, 0.5) == "helps"
    assert finding(0.55, 0.6, 0.5, 0.5, 0.5, 0.5) == "signal"
    assert finding(0.55, 0.5, 0.5, 0.5, 0.5, 0.5, metric="ranking_score") == "nothing"
