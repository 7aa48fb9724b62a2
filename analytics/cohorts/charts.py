"""Charts of the cohorts: one share across courses, one course over its weeks, and the terms."""

import altair as alt
import pandas as pd

from analytics.cohorts.results import one_point
from analytics.cohorts.table import FIGURES, SHARES
from analytics.output.theme import BLUE, LEGEND, ORANGE, ROW_LABELS, Chart, colours, dashes

MOST_ROWS = 30
NOW, THEN = "This term", "Last term"
ON_THE_FIRST_PAGE = 100  # a chart's height in the board's report
WHOLE = alt.Scale(domain=[0, 1])


def charted(table: pd.DataFrame, share: str) -> pd.DataFrame:
    """The first rows that have this one of the FIGURES, as many as fit a chart."""
    rows = table.dropna(subset=share)[:MOST_ROWS]
    ends = {"share": "", "low": "_low", "high": "_high", "then": "_earlier"}
    whole = 100 * one_point(share)
    return rows[["course"]].assign(
        **{name: rows[share + end] / whole for name, end in ends.items()}
    )


def courses_chart(rows: pd.DataFrame, share: str) -> Chart:
    """From `charted`."""
    y = alt.Y("course:N", sort=list(rows["course"]), title=None, axis=ROW_LABELS)
    axis = alt.Axis(format="%", tickCount=5)
    points = rows.rename(columns={"share": NOW, "then": THEN}).melt("course", [NOW, THEN], "run")
    points = points.dropna()
    runs = list(points["run"].unique())
    return alt.layer(
        alt.Chart(rows)
        .mark_rule(color=BLUE, strokeWidth=2.5)
        .encode(alt.X("low:Q", title=FIGURES[share], scale=WHOLE, axis=axis), alt.X2("high:Q"), y),
        alt.Chart(points)
        .mark_point(filled=True, size=110, opacity=1)
        .encode(
            alt.X("value:Q"),
            y,
            alt.Color("run:N", legend=LEGEND).scale(domain=runs, range=[BLUE, ORANGE]),
            alt.Shape("run:N", legend=LEGEND).scale(domain=runs, range=["circle", "diamond"]),
            tooltip=[
                alt.Tooltip("course:N", title="Course"),
                alt.Tooltip("value:Q", title=FIGURES[share], format=".0%"),
            ],
        ),
    ).properties(height=alt.Step(24))


def weeks_chart(curves: pd.DataFrame, share: str) -> Chart:
    """From `weekly_curves`. A week with no data is a gap in the line."""
    runs = list(curves["run"].unique())
    names = {share: "share", f"{share}_low": "low", f"{share}_high": "high"}
    base = alt.Chart(curves.rename(columns=names)[["run", "week", *names.values()]]).encode(
        alt.X("week:Q", title="Course week", axis=alt.Axis(tickMinStep=1, format="d")).scale(
            nice=False
        )
    )
    fill = alt.Fill("run:N", scale=colours("run", runs)["scale"], legend=None)
    return alt.layer(
        base.mark_area(opacity=0.14).encode(alt.Y("low:Q"), alt.Y2("high:Q"), fill),
        base.mark_line(strokeWidth=2.5, point=len(curves) <= len(runs)).encode(
            alt.Y("share:Q", title=SHARES[share], scale=WHOLE, axis=alt.Axis(format="%")),
            colours("run", runs),
            dashes("run", runs),
            tooltip=[
                alt.Tooltip("run:N", title="Course"),
                alt.Tooltip("week:Q", title="Week", format=".0f"),
                alt.Tooltip("share:Q", title=SHARES[share], format=".0%"),
            ],
        ),
    ).properties(height=280)


def terms_chart(points: pd.DataFrame) -> Chart:
    """term, figure, share, oldest first: a bar for each, with its value."""
    figures = list(points["figure"].unique())
    base = alt.Chart(points).encode(
        alt.X("term:N", sort=list(points["term"].unique()), title=None).axis(
            labelAngle=0, labelFontSize=12, ticks=False, labelPadding=6
        ),
        alt.XOffset("figure:N", sort=figures),
        alt.Y("share:Q", axis=None).scale(domain=[0, 1.15 * points["share"].max()], nice=False),
    )
    return alt.layer(
        base.mark_bar().encode(colours("figure", figures)),
        base.mark_text(dy=-7, fontSize=11).encode(alt.Text("share:Q", format=".0%")),
    ).properties(width=560, height=ON_THE_FIRST_PAGE)
