"""Diverging bars of a survey's answers, and its metrics' scores."""

from textwrap import fill

import altair as alt
import pandas as pd

from analytics.course import CourseView, aggregate, cached
from analytics.output.spread import spread_chart
from analytics.output.theme import BLUE, GREY, RED, ROW_LABELS, Chart, tooltips
from analytics.surveys.answers import responses
from analytics.surveys.summary import BANDS, choice_summary, metric_summary, question_summary

NAMES = ("Very low", "Low", "Middle", "High", "Very high")
COLOURS = (RED, "#eeb48a", "#c4c4c4", "#95c0e0", BLUE)
LINE = 52  # characters that fit across a phone
_NARROW, _LINES = "containerSize()[0] < 700", "split(datum.label, '\\n')"
# A question stands above its bar, where it takes no width from it. A wide screen joins its lines.
ABOVE = alt.Axis(
    labelExpr=f"{_NARROW} ? {_LINES} : join({_LINES}, ' ')",
    labelAlign="left",
    labelBaseline="bottom",
    labelOffset=alt.ExprRef(f"3 - 14 * ({_NARROW} ? length({_LINES}) : 1)"),
    labelPadding=0,
    labelLimit=alt.ExprRef("(containerSize()[0] || 560) - 30"),
    labelFontSize=12,
    labelOverlap=False,
    labelFlush=False,
    ticks=False,
    domain=False,
    maxExtent=0,
)


@aggregate
@cached
def metrics_chart(view: CourseView, survey: str) -> Chart:
    scores = metric_summary(view, survey).dropna(subset="mean")
    scores = scores.rename(columns={"metric": "group", "respondents": "n"})
    questions = responses(view, survey).scored
    ends = float(questions["low"].min()), float(questions["high"].max())
    title = f"Score, from {' or '.join(scores['scale'].unique())}, with its 95% interval"
    return spread_chart(scores[["group", "n", "mean", "low", "high"]], title, ends=ends)


@aggregate
@cached
def answers_chart(view: CourseView, survey: str) -> Chart:
    """Low answers lie to the left of the middle, and high ones to the right."""
    summary = question_summary(view, survey)
    shown = summary[summary["answered"].fillna(0) > 0]
    two_steps = shown["mean"].isna().map({True: " (no or yes)", False: ""})
    # With a Q, our number is not taken for one that the question has of its own.
    labels = list("Q" + shown["number"].astype("str") + ": " + shown["question"] + two_steps)
    labels = [fill(label, LINE, max_lines=3, placeholder=" …") for label in labels]
    lines = 1 + max(label.count("\n") for label in labels)
    counts = shown[[f"band_{band}" for band in BANDS]].to_numpy(dtype="float64")
    shares = counts / counts.sum(axis=1, keepdims=True)
    ends = shares.cumsum(axis=1)
    ends -= (ends[:, 1] + shares[:, 2] / 2)[:, None]
    bars = pd.DataFrame(
        {
            "label": pd.Index(labels).repeat(len(BANDS)),
            "band": NAMES * len(labels),
            "share": shares.ravel(),
            "start": (ends - shares).ravel(),
            "end": ends.ravel(),
        }
    )
    y = alt.Y("label:N", sort=labels, title=None, axis=ABOVE)
    axis = alt.Axis(labelExpr="format(abs(datum.value), '.0%')", values=[-1, -0.5, 0, 0.5, 1])
    scale = alt.Scale(domain=[min(-0.5, bars["start"].min()), 1.15], nice=False)
    title = "Answers (% positive)"
    key = alt.Legend(
        orient="top", title=None, columns=alt.ExprRef("containerSize()[0] < 480 ? 3 : 5")
    )
    favourable = pd.DataFrame({"label": labels, "end": ends[:, -1], "share": shares[:, 3:].sum(1)})
    return alt.layer(
        alt.Chart(bars)
        .mark_bar(size=18)
        .encode(
            alt.X("start:Q", title=title, axis=axis, scale=scale),
            alt.X2("end:Q"),
            y,
            alt.Color("band:N", legend=key).scale(domain=list(NAMES), range=list(COLOURS)),
            tooltip=tooltips(label="Question", band="Answer", share=("Share", ".0%")),
        ),
        alt.Chart(favourable)
        .mark_text(align="left", dx=5, color=GREY, fontWeight="bold")
        .encode(alt.X("end:Q"), y, alt.Text("share:Q", format=".0%")),
    ).properties(height=alt.Step(28 + 16 * lines))


@aggregate
@cached
def choices_chart(view: CourseView, survey: str, question: str) -> Chart:
    rows = choice_summary(view, survey)
    rows = rows[rows["question"] == question]
    said = [f"{row.chosen:,} ({row.share:.0%})" for row in rows.itertuples()]
    base = alt.Chart(rows[["option", "share"]].assign(said=said)).encode(
        alt.X("share:Q", title=None, axis=None).scale(domain=[0, 1.25], nice=False),
        alt.Y("option:N", sort=list(rows["option"]), title=None, axis=ROW_LABELS),
    )
    return alt.layer(
        base.mark_bar(size=16, color=BLUE),
        base.mark_text(align="left", dx=5, color=GREY, fontWeight="bold").encode(text="said:N"),
    ).properties(height=alt.Step(25))
