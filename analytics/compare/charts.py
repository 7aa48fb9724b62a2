"""Charts of a study: how the groups are spread, and how far apart they are."""

from collections.abc import Sequence
from functools import lru_cache
from textwrap import fill
from typing import NamedTuple

import altair as alt
import pandas as pd

from analytics.compare.headlines import FINDINGS
from analytics.compare.study import Study
from analytics.compare.verdicts import figure
from analytics.output.spread import SNUG, spread_chart
from analytics.output.theme import BLUE, GREEN, GREY, ORANGE, ROW_LABELS, Chart, tooltips
from analytics.progress.charts import finishing_chart
from analytics.stats.comparison import PairTest
from analytics.stats.estimates import mean_intervals, wilson

MOST_DOTS = 40  # across the axis; nearer values share a dot
UNITS = {"number": [], "share": ["in percentage points"], "time": ["in days"]}
MOST_PAIRS = 10
LINE = 23  # characters of a row's label that fit beside a chart on a phone
MEAN = "The diamond is the mean, and its line the likely range (95%)."
BOX = "The box holds the middle half of the learners, and its thin line eight in ten."
GAP = "The line is the 95% interval, unadjusted. A gap in the grey band is too small to matter."


class Picture(NamedTuple):
    chart: Chart
    key: str  # how to read it


@lru_cache(maxsize=8)
def spread_picture(study: Study, measure: str) -> Picture | None:
    """How each group lies on one measure. None if no group can be shown."""
    spreads = {one.sample.name: one for one in study.spreads[measure] if one.sample.n}
    if not spreads:
        return None
    if curves := [
        one.curve.assign(group=name) for name, one in spreads.items() if one.curve is not None
    ]:
        table = pd.concat(curves, ignore_index=True).rename(columns={"time": "day"})
        return Picture(finishing_chart(table), "Those who have not finished stay in the count.")
    spreads = {_wrapped(name): one for name, one in spreads.items()}
    table = mean_intervals(one.sample for one in spreads.values()).assign(group=list(spreads))
    title, key, dots = _short(measure), MEAN, None
    if shares := study.spreads[measure][0].kind == "share":
        table["low"], table["high"] = wilson(table["mean"] * table["n"], table["n"])
        key = MEAN.replace("mean", "share")
    table = table.join(pd.DataFrame([one.box for one in spreads.values()]))
    key += f" {BOX}" * ("median" in table)
    if values := {name: one.values for name, one in spreads.items() if one.values is not None}:
        dots = _dots(pd.concat(values, names=["group"]))
        key += " A larger dot is more learners."
    chart = spread_chart(table, title, shares=shares, dots=dots).configure_axisX(tickCount=6)
    labels = table["group"] + "\n"  # each has a line more, for its count
    return Picture(_with_room(chart, labels, 42 if dots is None else 66), key)


@lru_cache(maxsize=8)
def gap_picture(study: Study, measure: str) -> Picture | None:
    """The difference between each pair of groups on one measure. None if none was tested."""
    pairs = [pair for pair in study.pairs_on(measure) if not pair.problem]
    if not pairs:
        return None
    key = GAP
    if len(pairs) > MOST_PAIRS:
        key += f" These are the {MOST_PAIRS} clearest of {len(pairs)} pairs."
        pairs = sorted(pairs, key=lambda pair: pair.p)[:MOST_PAIRS]
    return Picture(_gap_chart(pairs), key)


def _wrapped(name: str) -> str:
    return fill(name, LINE)


def _short(words: str) -> str:
    """For an axis's title, which cannot wrap."""
    return words if len(words) <= 2 * LINE else f"{words[: 2 * LINE]}…"


def _with_room(chart: Chart, labels: pd.Series, least: int) -> Chart:
    """With rows tall enough for the label with most lines, and each label centred on its row."""
    step = max(least, 14 * (int(labels.str.count("\n").max()) + 2))
    centred = alt.ExprRef("7 - 7 * length(split(datum.label, '\\n'))")
    return chart.properties(height=alt.Step(step)).configure_axisYBand(labelOffset=centred)


def _dots(values: pd.Series) -> pd.DataFrame:
    """group, value, learners, share (of the group), from values that are indexed by group."""
    if values.nunique() > MOST_DOTS:
        width = (values.max() - values.min()) / MOST_DOTS
        values = values.groupby((values - values.min()) // width).transform("mean")
    table = values.groupby("group", sort=False).value_counts(sort=False)
    share = table / table.groupby("group").transform("sum")
    return table.to_frame("learners").assign(share=share).reset_index()


def _gap_chart(tested: Sequence[PairTest]) -> Chart:
    """Each difference on one measure with its interval, over the gaps too small to matter."""
    table, kind = pd.DataFrame(map(_gap, tested)), tested[0].kind
    pair = {f"{one.a.name} minus {one.b.name}" for one in tested}
    title = [_short(pair.pop()) if len(pair) == 1 else "Difference", *UNITS[kind]]
    axis = alt.Axis(format=".0%" if kind == "share" else ",.4~r", tickCount=6)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title=title, axis=axis, scale=alt.Scale(**SNUG))

    key = alt.Legend(orient="top", title=None, values=list(table["verdict"].unique()))
    words = list(FINDINGS.values())
    colour = alt.Color("verdict:N", legend=key).scale(domain=words, range=[ORANGE, GREEN, BLUE])
    shape = alt.Shape("verdict:N", legend=key).scale(
        domain=words, range=["diamond", "square", "circle"]
    )
    labels = ROW_LABELS if len(table) > 1 else None
    tips = tooltips(label="Compared", said="Difference")
    base = alt.Chart(table).encode(alt.Y("label:N", sort=None, title=None, axis=labels))
    chart = alt.layer(
        base.mark_bar(color=GREY, opacity=0.2, size=24).encode(x("least"), alt.X2("most:Q")),
        base.mark_tick(color=GREY, size=30).encode(x("zero")),
        base.mark_rule(strokeWidth=3).encode(x("low"), alt.X2("high:Q"), colour),
        base.mark_point(filled=True, size=130, opacity=1).encode(
            x("gap"), colour, shape, tooltip=tips
        ),
    )
    if len(table) == 1:
        return chart.properties(height=alt.Step(60))
    return _with_room(chart, table["label"], 40)


def _gap(one: PairTest) -> dict[str, object]:
    gap, low, high = (figure(n, one.kind, gap=True) for n in (one.difference, one.low, one.high))
    return {
        "label": "\n".join(map(_wrapped, [one.a.name, f"minus {one.b.name}"])),
        "gap": one.difference,
        "low": one.low,
        "high": one.high,
        "least": -one.margin,
        "most": one.margin,
        "zero": 0,
        "verdict": FINDINGS[one.verdict],
        "said": f"{gap} (95% interval {low} to {high})",
    }
