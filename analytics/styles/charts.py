"""The class's four scales and its clusters, and how the style model fares."""

from functools import lru_cache
from typing import Any

import altair as alt
import pandas as pd

from analytics.course import CourseView, cached
from analytics.output.theme import BLUE, GREY, LEGEND, ORANGE, Chart, colours, dashes
from analytics.styles.balance import BANDS, ClassStyles, cluster_counts
from analytics.styles.dimensions import POLES
from analytics.styles.evaluation import Evaluation
from analytics.styles.inputs import LEVELS, membership_curves
from analytics.styles.settings import Breakpoints

# Darker is more marked. All are solid, so the numbers on them read in light and dark themes.
BAND_COLOURS = dict(
    zip(BANDS, ("#cfcfcf", "#a9cdea", "#82b6de", "#5b9fd3", "#174f7c"), strict=True)
)
COUNT_COLOURS = ["#e9f1f9", "#174f7c"]
MARKS = {
    "floor": "Floor: the commonest",
    "ensemble": "The paper's vote",
    "read-the-answers": "Read the four answers",
    "ceiling": "Ceiling: the ILS's repeat",
    "paper": "Paper's setting (simulated)",
}
ROOM_FOR_A_NUMBER = 0.13  # of the longest side
CLICKED = "clicked"  # the grid's selection, which gives `style`


@lru_cache(maxsize=16)
def scales_chart(styles: ClassStyles) -> Chart:
    """A bar per dimension, spreading from a balanced middle to each pole's strongest leans."""
    totals = styles.totals.set_index("dimension")
    cells = styles.scales.dropna(subset="learners").astype({"learners": "int64"})
    cells = cells[cells["learners"] > 0]
    side = (cells["pole"] == cells["dimension"].map(totals["second_pole"])) * 2 - 1
    outer = cells.groupby("pole")["learners"].cumsum()
    reach = max(outer, default=1)
    cells = cells.assign(
        start=side * (outer - cells["learners"]),
        end=side * outer,
        middle=side * (outer - cells["learners"] / 2),
    )
    bands = [band for band in BANDS if band in set(cells["band"])]
    x = alt.X("start:Q", axis=None, scale=alt.Scale(domain=[-reach, reach], nice=False))
    rows = alt.Scale(domain=list(totals.index), paddingInner=0.3, paddingOuter=0.1)
    y = alt.Y("dimension:N", scale=rows, axis=None)
    bars = (
        alt.Chart(cells)
        .mark_bar(stroke="white", strokeWidth=1)
        .encode(
            x,
            y,
            alt.X2("end:Q"),
            alt.Color(
                "band:N",
                scale=alt.Scale(domain=bands, range=[BAND_COLOURS[band] for band in bands]),
                legend=alt.Legend(
                    **LEGEND.to_dict(), columns=3, columnPadding=8, symbolStrokeWidth=0
                ),
            ),
            tooltip=[
                alt.Tooltip("pole:N", title="Side"),
                alt.Tooltip("band:N", title="Strength"),
                alt.Tooltip("learners:Q", title="Learners"),
            ],
        )
    )
    numbers = alt.Chart(cells[cells["learners"] >= ROOM_FOR_A_NUMBER * reach]).mark_text()
    ink = alt.condition(alt.datum.band == BANDS[-1], alt.value("white"), alt.value("black"))
    return (
        alt.layer(
            bars,
            numbers.encode(alt.X("middle:Q"), y, text="learners:Q", color=ink),
            _side_labels(totals["first_pole"], totals["first"], "left"),
            _side_labels(totals["second_pole"], totals["second"], "right"),
        )
        .resolve_scale(y="independent")
        .properties(height=310)
    )


@cached
def grid_chart(view: CourseView) -> Chart:
    """The 16 clusters, each with its number of learners."""
    cells = cluster_counts(view)
    cells = cells.assign(label=cells["learners"].astype("str").fillna("–"))
    clicked = alt.selection_point(CLICKED, fields=["style"], toggle=False, empty=False)
    two_lines: dict[str, Any] = {
        "labelExpr": "split(datum.label, ' ')",
        "ticks": False,
        "domain": False,
        "labelFlush": False,
    }
    grid = alt.Chart(cells.fillna({"learners": 0})).encode(
        alt.X("column:N", sort=None, title=None).axis(
            orient="top", labelAngle=0, labelPadding=20, labelOverlap=False, **two_lines
        ),
        alt.Y("row:N", sort=None, title=None).axis(labelOffset=-6, **two_lines),
        tooltip=[
            alt.Tooltip("cluster:Q", title="Cluster"),
            alt.Tooltip("name:N", title="Prefers"),
            alt.Tooltip("label:N", title="Learners"),
        ],
    )
    fill, ink = shading(cells["learners"].fillna(0))
    boxes = grid.mark_rect(cursor="pointer", strokeWidth=3).encode(
        fill, stroke=alt.condition(clicked, alt.value("#e69f00"), alt.value("transparent"))
    )
    numbers = grid.mark_text(fontSize=17, fontWeight="bold", cursor="pointer")
    return (
        alt.layer(boxes.add_params(clicked), numbers.encode(text="label:N", color=ink))
        .configure_scale(rectBandPaddingInner=0.06)
        .properties(height=310)
    )


def shading(learners: pd.Series) -> tuple[alt.Fill, alt.ColorValue]:
    """A cell's fill by its `learners`, and ink that reads on it."""
    most = max(int(learners.max()), 1)
    scale = alt.Scale(domain=[0, most], range=COUNT_COLOURS, interpolate="rgb")
    dark = alt.datum.learners > 0.62 * most
    ink = alt.condition(dark, alt.value("white"), alt.value("black"))
    return alt.Fill("learners:Q", scale=scale, legend=None), alt.ColorValue(**ink)


@lru_cache(maxsize=8)
def accuracy_chart(result: Evaluation, paper: Evaluation) -> Chart:
    """Each dimension's accuracy between its floor and ceiling, beside the `paper`'s setting."""
    rows = result.by_dimension.assign(paper=paper.by_dimension["ensemble"])
    rows["dimension"] = rows["dimension"].str.capitalize()
    marks = rows.rename(columns=MARKS).melt("dimension", list(MARKS.values()), "mark", "accuracy")
    y, names = alt.Y("dimension:N", sort=None, title=None), list(MARKS.values())
    legend = alt.Legend(**LEGEND.to_dict(), columns=alt.ExprRef("containerSize()[0] < 600 ? 1 : 3"))
    shapes = ["triangle-right", "circle", "diamond", "triangle-left", "square"]
    points = (
        alt.Chart(marks)
        .mark_point(filled=True, size=150, opacity=0.9)
        .encode(
            alt.X("accuracy:Q", title="Right, on held-out learners").axis(format="%", tickCount=10),
            y.axis(labelFlush=False),
            alt.Color("mark:N", legend=legend).scale(
                domain=names, range=[GREY, BLUE, ORANGE, GREY, "#009e73"]
            ),
            alt.Shape("mark:N", legend=legend).scale(domain=names, range=shapes),
            tooltip=["mark:N", alt.Tooltip("accuracy:Q", format=".1%")],
        )
    )
    span = alt.Chart(rows).mark_rule(color=GREY, strokeWidth=12, opacity=0.25)
    return alt.layer(span.encode(alt.X("floor:Q"), y, alt.X2("ceiling:Q")), points).properties(
        height=280
    )


@lru_cache(maxsize=16)
def dimension_matrix(result: Evaluation, model: str, dimension: str) -> Chart:
    cells = result.confusion_by_dimension(model)
    cells = cells[cells["dimension"] == dimension]
    return _matrix(cells, list(POLES[dimension]), angle=0, font=15).properties(height=190)


@lru_cache(maxsize=16)
def style_matrix(result: Evaluation, model: str) -> Chart:
    cells = result.confusion(model)
    styles = list(cells["actual"].unique())
    return _matrix(cells, styles, angle=-90, font=11).properties(height=520)


@lru_cache(maxsize=8)
def membership_chart(breakpoints: Breakpoints) -> Chart:
    return (
        alt.Chart(membership_curves(breakpoints))
        .mark_line(strokeWidth=2.5)
        .encode(
            alt.X("score:Q", title="Prior score").axis(values=[0, *breakpoints, 100]),
            alt.Y("membership:Q", title="Membership").axis(values=[0, 0.5, 1]),
            colours("level", LEVELS),
            dashes("level", LEVELS),
        )
        .properties(height=230)
    )


def _side_labels(poles: pd.Series, learners: pd.Series, side: str) -> alt.Chart:
    """Drawn as an axis, whose text takes the theme's colour and is given room."""
    labels = poles + " " + learners.astype("str").fillna("(hidden)")
    axis = alt.Axis(orient=side, labelFontSize=14, ticks=False, domain=False, labelPadding=8)  # type: ignore[arg-type]
    rows = alt.Scale(type="band", paddingInner=0.3, paddingOuter=0.1)
    blank = alt.Chart(pd.DataFrame({"label": labels.to_numpy()})).mark_point(opacity=0)
    return blank.encode(alt.Y("label:N", sort=None, title=None, axis=axis, scale=rows))


def _matrix(cells: pd.DataFrame, order: list[str], angle: int, font: int) -> Chart:
    """Counts in every cell, with the right answers, on the diagonal, outlined."""
    fill, ink = shading(cells["learners"])
    plain: dict[str, Any] = {
        "ticks": False,
        "domain": False,
        "labelOverlap": False,
        "labelFlush": False,
    }
    grid = alt.Chart(cells).encode(
        alt.X("predicted:N", sort=order, title="Predicted").axis(labelAngle=angle, **plain),
        alt.Y("actual:N", sort=order, title="Actual").axis(**plain),
        tooltip=["actual:N", "predicted:N", "learners:Q"],
    )
    diagonal = grid.transform_filter(alt.datum.actual == alt.datum.predicted)
    return alt.layer(
        grid.mark_rect().encode(fill),
        diagonal.mark_rect(filled=False, stroke=ORANGE, strokeWidth=2),
        grid.mark_text(fontSize=font).encode(text="learners:Q", color=ink),
    )
