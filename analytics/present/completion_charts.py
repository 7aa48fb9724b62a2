"""Charts of the tables in analytics.progress.curves, for any groups."""

import altair as alt
import pandas as pd

from analytics.present.theme import GREY, Chart, colours, dashes

HEIGHT = 280
MOST_BANDS = 4  # more than this only blur each other
MOST_LESSONS = 30
COUNTS_SHOWN = 7


def finishing_chart(curves: pd.DataFrame, planned_day: int | None = None) -> Chart:
    """Kaplan-Meier steps with their bands, over the numbers remaining."""
    groups, last = list(curves["group"].unique()), max(int(curves["day"].max()), planned_day or 1)
    ticks = list(range(0, last + 1, _tick_step(last)))
    x = alt.X(
        "day:Q",
        title="Days from each learner's start",
        scale=alt.Scale(domain=[0, last], nice=False),
        axis=alt.Axis(values=ticks, format="d"),
    )
    by_group = curves.groupby("group")["completed"]
    steps = alt.Chart(curves[(by_group.diff() != 0) | by_group.shift(-1).isna()])
    share = {"title": "Finished", "scale": alt.Scale(domain=[0, 1]), "axis": alt.Axis(format="%")}
    layers = [
        steps.mark_line(interpolate="step-after", strokeWidth=2.5).encode(
            x,
            alt.Y("completed:Q", **share),  # type: ignore[arg-type]
            colours("group", groups),
            dashes("group", groups),
            tooltip=[
                alt.Tooltip("group:N", title="Group"),
                alt.Tooltip("day:Q", title="Day"),
                alt.Tooltip("completed:Q", title="Finished", format=".0%"),
                alt.Tooltip("remaining:Q", title="Remaining"),
            ],
        )
    ]
    if len(groups) <= MOST_BANDS:
        band = steps.mark_area(interpolate="step-after", opacity=0.14)
        fill = alt.Fill("group:N", scale=colours("group", groups)["scale"], legend=None)
        layers.insert(0, band.encode(x, alt.Y("low:Q"), alt.Y2("high:Q"), fill))
    if planned_day is not None:
        plan = alt.Chart(pd.DataFrame({"day": [planned_day]})).encode(x)
        layers.append(plan.mark_rule(color=GREY, strokeDash=[4, 4]))
        label = plan.mark_text(text="Planned finish", color=GREY, align="right", dx=-5, dy=8)
        layers.append(label.encode(y=alt.value(0)))
    # The counts hang below the plot, in its own layer: a stack of charts cannot fit its width.
    counts = curves[curves["day"].isin(ticks)]
    row = counts["group"].map({group: HEIGHT + 72 + 16 * n for n, group in enumerate(groups)})
    numbers = alt.Chart(counts.assign(row=row)).mark_text(fontWeight="bold")
    at_row = alt.Y("row:Q", scale=None, axis=None)
    heading = alt.Chart(pd.DataFrame({"row": [HEIGHT + 55]})).mark_text(align="left", color=GREY)
    return (
        alt.layer(
            alt.layer(*layers),
            numbers.encode(x, at_row, colours("group", groups), alt.Text("remaining:Q")),
            heading.encode(at_row, x=alt.value(0), text=alt.value("Remaining, in the key's order")),
        )
        .resolve_scale(y="independent")
        .properties(height=HEIGHT, autosize=alt.AutoSizeParams(type="fit-x", contains="padding"))
    )


def checkpoints_chart(table: pd.DataFrame, verb: str = "completed") -> Chart:
    """Mean lessons done at each checkpoint."""
    groups = list(table["group"].unique())
    return (
        alt.Chart(table)
        .mark_line(strokeWidth=2.5)
        .encode(
            alt.X("day:Q", title="Days since teaching began", axis=alt.Axis(format="d")).scale(
                nice=False
            ),
            alt.Y("lessons:Q", title=f"Lessons {verb}, on average"),
            colours("group", groups),
            dashes("group", groups),
            tooltip=[
                alt.Tooltip("group:N", title="Group"),
                alt.Tooltip("day:Q", title="Day"),
                alt.Tooltip("lessons:Q", title="Lessons", format=".1f"),
            ],
        )
        .properties(height=HEIGHT + 60)
    )


def lesson_time_chart(table: pd.DataFrame) -> Chart:
    """Minutes spent on each lesson where the log has times of day, else days taken."""
    groups, order = list(table["group"].unique()), list(table["lesson"].unique())
    timed = table["minutes"].notna().any()
    measure = "minutes" if timed else "days"
    title = "Minutes spent, on average" if timed else "Days since the lesson before, on average"
    names = alt.Axis(labelAngle=-40, labelLimit=150, labels=len(order) <= 2 * MOST_LESSONS)
    base = alt.Chart(table).encode(
        alt.X("lesson:N", title="Lessons, in course order", sort=order, axis=names),
        alt.Y(f"{measure}:Q", title=title),
        colours("group", groups),
        tooltip=[
            alt.Tooltip("group:N", title="Group"),
            alt.Tooltip("lesson:N", title="Lesson"),
            alt.Tooltip(f"{measure}:Q", title=measure.title(), format=".1f"),
            alt.Tooltip("learners:Q", title="Learners"),
        ],
    )
    lines = base.mark_line().encode(dashes("group", groups))
    return alt.layer(lines, base.mark_point(filled=True, size=25)).properties(height=HEIGHT + 140)


def _tick_step(last: int) -> int:
    return 1 if last <= COUNTS_SHOWN else 7 * -(-last // (7 * COUNTS_SHOWN))
