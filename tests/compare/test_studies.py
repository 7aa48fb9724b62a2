"""Several groups and measures at once, and what is said about them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lifelines.statistics import multivariate_logrank_test
from scipy import stats
from statsmodels.stats.proportion import proportions_chisquare

from analytics.compare import Measure, StudyDesign, compare, headlines, reporting, verdicts
from analytics.compare.charts import gap_picture, spread_picture
from analytics.course import Audience
from analytics.errors import AnalyticsError
from analytics.output import theme
from benchmarks.false_alarms import CLUSTERS, Case, false_alarms

A = [61, 74, 55, 68, 80, 47, 72, 66, 59, 77, 63, 70]
B = [52, 49, 58, 55, 61, 50, 57, 54, 46, 60, 53, 56, 51, 59, 48]
C = [66, 58, 71, 62, 75, 69, 54, 64]


def measure(groups, kind="number", name="Mark"):
    rows = [(group, value) for group, values in groups.items() for value in values or [np.nan]]
    table = pd.DataFrame(rows, columns=["group", "value"]).astype({"value": float})
    return Measure(name, table.assign(finished=table["value"] < 70), kind)


def drawn(study):
    """The tables behind the chart of how its groups are spread."""
    return theme.spec_of(spread_picture(study, "Mark").chart)["datasets"].values()


def test_welchs_anova_and_its_follow_ups_agree_with_r():
    """R 4.5.3: oneway.test, and pairwise.t.test(pool.sd = FALSE)."""
    study = compare([measure({"a": A, "b": B, "c": C})])
    [overall] = study.overall
    found = overall.statistic, overall.df, overall.df_within, overall.p
    assert found == pytest.approx((13.268713, 2, 15.293532, 4.554488e-4))
    assert [pair.p_holm for pair in study.pairs] == pytest.approx(
        [0.0033000994, 0.76331072, 0.0043820171]
    )
    assert "2 of 3 pairs of groups stand apart" in verdicts.measure_sentence(study, "Mark")
    assert "F(2, 15.3) = 13.27, p < .001" in reporting.measure_report(study, "Mark")


def test_many_shares_agree_with_statsmodels():
    counts = {"a": (20, 10), "b": (12, 18), "c": (25, 9)}
    groups = {name: [1] * yes + [0] * no for name, (yes, no) in counts.items()}
    [overall] = compare([measure(groups, "share")]).overall
    theirs = proportions_chisquare([20, 12, 25], np.array([30, 30, 34]))
    assert (overall.statistic, overall.p) == pytest.approx(theirs[:2])


@pytest.mark.filterwarnings("ignore:Starting with pandas")
def test_many_curves_agree_with_lifelines():
    times = measure({"a": A, "b": B, "c": C}, "time")
    theirs = multivariate_logrank_test(
        *(times.rows[name] for name in ("value", "group", "finished"))
    )
    assert compare([times]).overall[0].p == pytest.approx(theirs.p_value)


def test_each_groups_interval_and_quartiles_agree_with_scipy():
    tables = drawn(compare([measure({"a": A, "b": B})]))
    row = next(pd.Series(rows[0]) for rows in tables if "q1" in rows[0])
    assert (row.low, row.high) == pytest.approx(
        tuple(stats.ttest_1samp(A, 0).confidence_interval())
    )
    assert row.q3 - row.q1 == pytest.approx(stats.iqr(A))


@pytest.mark.parametrize(
    ("case", "runs", "fewest"),
    [
        (Case((28, 28), 3, "ratings"), 400, 0.025),
        (Case((10, 90), 2, "skewed"), 200, 0),
        (Case(CLUSTERS[::2], 1, "skewed"), 150, 0),
    ],
)
def test_groups_that_do_not_differ_raise_about_one_false_alarm_in_twenty(case, runs, fewest):
    assert fewest <= false_alarms(case, runs) / runs <= 0.075


def test_a_gap_that_rests_on_a_few_huge_values_is_not_called_different():
    usual = list(range(10, 20))
    study = compare([measure({"few": usual, "many": usual * 8 + [90] * 10})])
    assert study.pairs[0].p < 0.01
    assert study.verdict("Mark") == "inconclusive"
    assert "ranks does not confirm" in verdicts.measure_sentence(study, "Mark")
    lower = compare([measure({"few": list(range(10)), "many": usual * 8 + [90] * 10})])
    assert lower.verdict("Mark") == "different"


def test_each_group_of_a_pair_has_its_own_line_in_the_chart():
    chart = gap_picture(compare([measure({"a": A, "b": B, "c": C})]), "Mark").chart
    assert list(chart.data["label"]) == ["a\nminus b", "a\nminus c", "b\nminus c"]


def test_groups_sort_as_people_sort_them_unless_an_order_is_given():
    marks = measure({"10A": A, "9B": B})
    assert compare([marks]).pairs[0].a.name == "9B"
    assert compare([marks], StudyDesign(only=("10A", "9B"))).pairs[0].difference > 0
    with pytest.raises(AnalyticsError, match="Choose from: 9B and 10A"):
        compare([marks], StudyDesign(only=("10A", "8C")))


def test_only_random_assignment_is_said_to_cause_anything():
    def said(**design):
        study = compare([measure({"a": A, "b": B})], StudyDesign(**design))
        return " ".join([verdicts.measure_sentence(study, "Mark"), *verdicts.cautions(study)])

    assert "“a” is associated with higher values than “b” (66 against 53.9)" in said()
    assert "whole classes" in said(whole_classes=True)
    assert "led to higher values" in said(randomised=True)
    assert "associated" not in said(randomised=True)


def test_no_difference_is_either_equivalence_or_too_few_to_tell():
    few, many = (compare([measure({"a": A * n, "b": A * n})]) for n in (1, 20))
    assert (few.verdict("Mark"), many.verdict("Mark")) == ("inconclusive", "equivalent")
    assert "With 12 and 12 learners, only a gap of 11.4" in verdicts.measure_sentence(few, "Mark")


def test_tiny_groups_are_named_and_left_out_of_a_test_of_many():
    study = compare([measure({"a": A, "b": B, "c": C, "d": [90, 91]})])
    assert study.overall[0].groups == 3
    assert any("“d”" in note for note in study.notes)


def test_a_hidden_group_is_in_no_table_sentence_or_chart():
    study = compare([measure({"a": A, "b": B, "c": C, "d": B * 2})], audience=Audience(10))
    assert {(pair.a.name, pair.b.name) for pair in study.pairs} == {("b", "d")}
    assert {one.sample.name for one in study.spreads["Mark"]} == {"b", "d"}
    both = compare([measure({"a": A, "c": C})], audience=Audience(10))
    assert reporting.results(both).select_dtypes("number").isna().all(axis=None)
    assert "fewer than 10" in verdicts.measure_sentence(both, "Mark")
    assert spread_picture(both, "Mark") is gap_picture(both, "Mark") is None


def test_without_individual_access_no_chart_holds_a_learners_mark():
    """Of 11 or 21 values, the plain median and ninth decile are each somebody's own."""
    marks = np.random.default_rng(1).normal(60, 15, 32).round(3)
    groups = [measure({"a": list(marks[:11]), "b": list(marks[11:])})]

    def figures(audience):
        tables = drawn(compare(groups, audience=audience))
        return {value for rows in tables for row in rows for value in row.values()}

    assert set(marks) <= figures(Audience(10))
    assert not set(marks) & figures(Audience(10, individuals=False))


@pytest.mark.parametrize("kind", ["number", "share", "time"])
@given(
    st.dictionaries(
        st.sampled_from("abcd"), st.lists(st.sampled_from([0, 1, 70]), max_size=7), min_size=2
    ),
    st.sampled_from([None, "student", "mann-whitney"]),
)
def test_any_groups_at_all_get_words_and_never_nan(kind, groups, test):
    if kind == "share":
        groups = {name: [value > 0 for value in values] for name, values in groups.items()}
    study = compare([measure(groups, kind)], StudyDesign(test))
    said = [
        reporting.measure_report(study, "Mark"),
        *headlines.headline(study, "Mark"),
        *(words for tile in headlines.tile_figures(study, "Mark") for words in tile),
        headlines.overview(study).to_csv(),
        *reporting.results(study)["explanation"],
    ]
    assert not {"nan", "inf"} & set(" ".join(said).replace(",", " ").split())
    assert all(0 <= pair.p <= pair.p_holm <= 1 for pair in study.pairs if not pair.problem)
