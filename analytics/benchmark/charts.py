"""Charts of a benchmark's tables. A result never changes, so each is drawn once."""

from functools import lru_cache

import altair as alt
import pandas as pd

from analytics.benchmark.contestants import label
from analytics.benchmark.results import PAPER_METHODS, CourseResult
from analytics.benchmark.sentences import METRIC_NAMES, metric_name
from analytics.benchmark.settings import Settings
from analytics.benchmark.summaries import against, ranked
from analytics.output.theme import BLUE, GREY, LEGEND, PALETTE, ROW_LABELS, Chart, colours, dashes
from analytics.styles.dimensions import STYLES, style_name
from analytics.wording import in_order

ROW = 28  # pixels
FIT = alt.AutoSizeParams(type="fit-x", contains="padding")
FEWER_IF_NARROW = alt.ExprRef("containerSize()[0] < 480 ? 2 : 3")  # columns of a legend
remembered = lru_cache(maxsize=32)


@remembered
def methods_chart(result: CourseResult, settings: Settings, metric: str) -> Chart:
    summary = ranked(result.tables["summary"], settings)
    rows = {
        "name": summary["method"].map(label),
        "value": summary[metric],
        "low": summary[f"{metric}_low"],
        "high": summary[f"{metric}_high"],
    }
    way = "lower" if metric == "ranking_score" else "higher"
    title = f"{metric_name(metric, settings.top)} ({way} is better)"
    return _intervals(pd.DataFrame(rows), title, 0.5 if metric == "auc" else 0)


@remembered
def days_chart(result: CourseResult, methods: tuple[str, ...]) -> Chart:
    table = result.tables["days"]
    axis = alt.Axis(values=table["day"].unique().tolist(), format="d")
    x = alt.X(
        "day:Q", title="Day of the course", scale=alt.Scale(zero=False, nice=False), axis=axis
    )
    return _curves(table, methods, x, "auc")


@remembered
def differences_chart(result: CourseResult, settings: Settings, method: str) -> Chart:
    pairs = against(result.tables["differences"], method).sort_values("difference")
    rows = pairs.assign(name=pairs["other"].map(label), value=pairs["difference"])
    return _intervals(rows, f"{label(method)} minus each: {_primary(settings)}")


@remembered
def ablation_chart(result: CourseResult, settings: Settings) -> Chart:
    rows = result.tables["ablation"].iloc[1:]
    rows = rows.assign(name=["No groups", "Shuffled groups"], value=rows["difference"])
    return _intervals(rows, f"Real groups minus each: {_primary(settings)}")


def featured(result: CourseResult, settings: Settings) -> tuple[str, ...]:
    """As many methods as there are colours: the paper's, and the best of the others."""
    best = list(ranked(result.tables["summary"], settings)["method"])
    chosen = sorted(best, key=lambda method: method not in PAPER_METHODS)[: len(PALETTE)]
    return tuple(method for method in best if method in chosen)


@remembered
def length_chart(result: CourseResult, methods: tuple[str, ...], metric: str) -> Chart:
    x = alt.X("length:Q", title="List length", axis=alt.Axis(format="d"))
    return _curves(result.tables["lengths"], methods, x, metric)


@remembered
def class_size_chart(result: CourseResult, methods: tuple[str, ...], metric: str) -> Chart:
    table = result.tables["class_sizes"]
    axis = alt.Axis(values=table["class_size"].unique().tolist(), format="d")
    scale = alt.Scale(type="log", nice=False)
    x = alt.X("class_size:Q", title="Learners in the class", scale=scale, axis=axis)
    return _curves(table, methods, x, metric)


@remembered
def ratings_chart(result: CourseResult) -> Chart:
    rows = result.tables["ratings"].assign(method=lambda table: table["method"].map(label))
    rows["group"] = [style_name(name) if name in STYLES else name for name in rows["group"]]
    methods = list(rows["method"].unique())
    points = alt.Chart(rows).mark_point(filled=True, size=90, opacity=0.85)
    return points.encode(
        alt.X("mae:Q", title="MAE of ratings (lower is better)", scale=alt.Scale(zero=False)),
        alt.Y(
            "group:N",
            title=None,
            sort=in_order(set(rows["group"])),
            axis=alt.Axis(**ROW_LABELS.to_dict(), grid=True),
        ),
        colours("method", methods),
        alt.Shape("method:N", scale=alt.Scale(domain=methods), legend=LEGEND),
        tooltip=["group:N", "method:N", alt.Tooltip("mae:Q", format=".3f"), "marks:Q"],
    ).properties(height=ROW * rows["group"].nunique(), autosize=FIT)


def _primary(settings: Settings) -> str:
    return metric_name(settings.metric, settings.top)


def _intervals(rows: pd.DataFrame, title: str, line: float = 0) -> Chart:
    """A point and its 95% interval for each name, beside a line at no effect."""
    base = alt.Chart(rows[["name", "value", "low", "high"]]).encode(
        alt.Y("name:N", sort=None, title=None, axis=alt.Axis(grid=True)),
        tooltip=[alt.Tooltip(f"{part}:Q", format=".3f") for part in ("value", "low", "high")],
    )
    return alt.layer(
        base.mark_rule(color=BLUE, strokeWidth=2).encode(
            alt.X("low:Q", title=title).scale(zero=False), x2="high:Q"
        ),
        base.mark_point(color=BLUE, filled=True, size=80, opacity=1).encode(x="value:Q"),
        alt.Chart(pd.DataFrame({"line": [line]})).mark_rule(color=GREY).encode(x="line:Q"),
    ).properties(height=ROW * len(rows), autosize=FIT)


def _curves(table: pd.DataFrame, methods: tuple[str, ...], x: alt.X, metric: str) -> Chart:
    rows, names = table[table["method"].isin(methods)], list(map(label, methods))
    lines = alt.Chart(rows.assign(method=rows["method"].map(label))).mark_line(strokeWidth=2.5)
    key = alt.Legend(**LEGEND.to_dict(), columns=FEWER_IF_NARROW, symbolSize=500)
    return lines.encode(
        x,
        alt.Y(f"{metric}:Q", title=METRIC_NAMES.get(metric, "AUC")).scale(zero=metric != "auc"),
        colours("method", names).legend(key),
        dashes("method", names).legend(key),
        tooltip=["method:N", alt.Tooltip(f"{metric}:Q", format=".3f")],
    ).properties(height=300, autosize=FIT)
