"""Comparisons for the record: the full tables, and a sentence to paste into a report."""

from math import inf, isnan, nan, sqrt
from typing import Any

import pandas as pd

from analytics.compare import verdicts
from analytics.compare.study import Study
from analytics.compare.verdicts import figure
from analytics.stats.comparison import PairTest, Sample
from analytics.stats.many_groups import OverallTest

ALL_GROUPS = "All groups"
COLUMNS = (
    "measure", "group_a", "group_b", "n_a", "n_b", "mean_a", "mean_b", "t", "df", "p", "p_holm",
    "effect", "low", "high", "verdict", "difference", "sd_a", "sd_b", "test", "statistic",
    "df_within", "effect_name", "effect_low", "effect_high", "margin", "p_equivalent",
    "detectable", "explanation",
)  # fmt: skip


def results(study: Study) -> pd.DataFrame:
    """A row per pair of groups and measure, each measure's overall test first if it has one."""
    rows = []
    for measure in study.measures:
        if isinstance(leading := study.leading(measure), OverallTest):
            rows.append(_overall_row(study, leading))
        rows += [_row(pair, study.design.randomised) for pair in study.pairs_on(measure)]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"n_a": "Int64", "n_b": "Int64"})


def _pair_sentence(one: PairTest) -> str:
    if one.problem:
        return verdicts.verdict_sentence(one)

    def gap(value: float) -> str:
        return figure(value, one.kind, gap=True)

    holm = f", Holm-adjusted {_p(one.p_holm)} ({one.family} comparisons)" if one.family > 1 else ""
    conclusion = {
        "different": "The difference is statistically significant.",
        "equivalent": f"The groups are equivalent within ±{gap(one.margin)} "
        f"(two one-sided tests, {_p(one.p_equivalent)}).",
        "inconclusive": f"The result is inconclusive: the comparison had 80% power for a "
        f"difference of {gap(one.detectable)}.",
    }[one.verdict]
    if one.unconfirmed and one.verdict == "inconclusive":
        conclusion = verdicts.UNCONFIRMED
    return (
        f"{one.measure}: {_group(one.a, one)} against {_group(one.b, one)} gave a difference of "
        f"{gap(one.difference)}, unadjusted 95% CI [{gap(one.low)}, {gap(one.high)}]; {one.test}, "
        f"{_statistic(one)}{_p(one.p)}{holm}; {_effect(one)}. {conclusion}"
    ).removeprefix(": ")


def measure_report(study: Study, measure: str) -> str:
    """The result in the style of journals. For many groups: the overall test, then each gap."""
    leading = study.leading(measure)
    if isinstance(leading, PairTest):
        return _pair_sentence(leading)
    if leading.problem:
        return verdicts.measure_sentence(study, measure)
    apart = [pair for pair in study.pairs_on(measure) if pair.verdict == "different"]
    pairs = map(_pair_sentence, apart) if apart else ["No pair differed after correction."]
    return "\n\n".join([_overall_sentence(study, leading), *pairs])


def _overall_sentence(study: Study, one: OverallTest) -> str:
    df = f"{one.df:.0f}" + ("" if isnan(one.df_within) else f", {one.df_within:.1f}")
    holm = f", Holm-adjusted {_p(one.p_holm)}" if len(study.overall) > 1 else ""
    return (
        f"{one.measure}, across {one.groups} groups: {one.test}, "
        f"{one.symbol}({df}) = {one.statistic:.2f}, {_p(one.p)}{holm}."
    )


def _row(one: PairTest, randomised: bool) -> dict[str, Any]:
    is_t = one.symbol == "t" and one.df != inf
    row: dict[str, Any] = {
        "measure": one.measure,
        "t": one.statistic if is_t else nan,
        "df": one.df if is_t else nan,
        "effect": one.effect.value,
        "effect_name": one.effect.name,
        "effect_low": one.effect.low,
        "effect_high": one.effect.high,
        "explanation": verdicts.verdict_sentence(one, randomised=randomised),
    }
    for side, sample, timed in zip("ab", (one.a, one.b), one.timed, strict=True):
        row[f"group_{side}"] = sample.name
        if one.test:  # else the groups are hidden, and a size of 0 would be untrue
            row |= {f"n_{side}": sample.n, f"mean_{side}": sample.mean if timed else nan}
            row[f"sd_{side}"] = sqrt(sample.variance) if one.kind == "number" else nan
    if not any(one.timed):
        row["difference"] = nan
    return {name: getattr(one, name) for name in COLUMNS if hasattr(one, name)} | row


def _overall_row(study: Study, one: OverallTest) -> dict[str, Any]:
    return {name: getattr(one, name) for name in COLUMNS if hasattr(one, name)} | {
        "group_a": ALL_GROUPS,
        "verdict": study.verdict(one.measure),
        "explanation": verdicts.measure_sentence(study, one.measure),
    }


def _group(sample: Sample, one: PairTest) -> str:
    facts = {
        "number": f"M = {figure(sample.mean)}, SD = {figure(sqrt(sample.variance))}",
        "share": f"{sample.mean:.0%}",
        "time": f"restricted mean {figure(sample.mean, 'time')}",
    }
    return f"{sample.name} ({facts[one.kind]}, n = {sample.n:,})"


def _effect(one: PairTest) -> str:
    effect = one.effect
    figures = f"{effect.value:.2f}, 95% CI [{effect.low:.2f}, {effect.high:.2f}]"
    return f"{effect.name} = {figures.replace('-', '−')}"


def _statistic(one: PairTest) -> str:
    return {
        "t": f"t({round(one.df, 1):g}) = {one.statistic:.2f}, ",
        "U": f"U = {one.statistic:.10g}, ",
        "χ²": f"χ²(1) = {one.statistic:.2f}, ",
    }.get(one.symbol, "")


def _p(p: float) -> str:
    return "p < .001" if p < 0.001 else f"p = {p:.3f}".replace("0.", ".")
