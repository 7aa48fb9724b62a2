"""Charts of the tables of progress, for any groups."""

import altair as alt
import pandas as pd

from analytics import wording
from analytics.course import WEEK, col
from analytics.output.theme import (
    BLUE,
    GREY,
    LEGEND,
    ORANGE,
    PALETTE,
    RED,
    Chart,
    colours,
    dashes,
    tooltips,
)

HEIGHT = 280
MOST_BANDS = 4  # more than this only blur each other
MOST_LESSONS = 30
WITHOUT_MODULE = "peek(split(datum.label, ' · '))"  # a lesson's own name, where room is short
COUNTS_SHOWN = 7


def activity_chart(weeks: pd.DataFrame) -> Chart:
    """The share active in each week. A week that the data do not fill is a ring, off the line."""
    groups, last = list(weeks["group"].unique()), int(weeks["week"].max())
    rows = weeks.assign(first=weeks["first"].map(wording.day)).astype({"active": "float64"})
    x = alt.X("week:Q", title="Week of the course").axis(format="d", tickMinStep=1)
    x, y = x.scale(domain=[0.5, last + 0.5], nice=False), _share("share", "Active", rows)
    tips = tooltips(
        group="Group", first="Week from", days="Days", active="Active", learners="Out of"
    )
    full, part = (alt.Chart(rows[(rows["days"] == WEEK) == is_full]) for is_full in (True, False))
    rings = alt.Stroke("group:N", legend=None).scale(domain=groups, range=list(PALETTE))
    return alt.layer(
        full.mark_line(strokeWidth=2.5).encode(
            x, y, colours("group", groups), dashes("group", groups)
        ),
        full.mark_circle(size=30, opacity=1).encode(x, y, _fills(groups), tooltip=tips),
        part.mark_point(size=60, opacity=1).encode(x, y, rings, tooltip=tips),
    ).properties(height=HEIGHT + 40)


def finished_chart(counts: pd.DataFrame, planned_day: int | None = None) -> Chart:
    """The share who had in fact finished by each day of the course."""
    groups, last = list(counts["group"].unique()), max(int(counts["day"].max()), planned_day or 1)
    x = alt.X("day:Q", title="Days since teaching began").axis(format="d")
    x = x.scale(domain=[0, last], nice=False)
    lines = alt.Chart(counts.assign(date=counts["date"].map(wording.day)))
    lines = lines.mark_line(interpolate="step-after", strokeWidth=2.5).encode(
        x,
        _share("share", "Finished"),
        colours("group", groups),
        dashes("group", groups),
        tooltip=tooltips(group="Group", date="By", finished="Finished", learners="Out of"),
    )
    return alt.layer(lines, *_planned(x, planned_day)).properties(height=HEIGHT + 40)


def finishing_chart(curves: pd.DataFrame) -> Chart:
    """Kaplan-Meier steps with their bands, over the numbers remaining."""
    groups, last = list(curves["group"].unique()), max(int(curves["day"].max()), 1)
    ticks = list(range(0, last + 1, _tick_step(last)))
    x = alt.X(
        "day:Q",
        title="Days from each learner's start",
        scale=alt.Scale(domain=[0, last], nice=False),
        axis=alt.Axis(values=ticks, format="d"),
    )
    by_group = curves.groupby("group")["completed"]
    steps = alt.Chart(curves[(by_group.diff() != 0) | by_group.shift(-1).isna()])
    fill = _fills(groups)
    layers = [
        steps.mark_line(interpolate="step-after", strokeWidth=2.5).encode(
            x,
            _share("completed", "Finished (an estimate)"),
            colours("group", groups),
            dashes("group", groups),
            tooltip=tooltips(
                group="Group", day="Day", completed=("Estimate", ".0%"), remaining="Remaining"
            ),
        )
    ]
    if len(groups) <= MOST_BANDS:
        band = steps.mark_area(interpolate="step-after", opacity=0.14)
        layers.insert(0, band.encode(x, alt.Y("low:Q"), alt.Y2("high:Q"), fill))
    # The counts hang below the plot, in its own layer: a stack of charts cannot fit its width.
    counts = curves[curves["day"].isin(ticks)]
    row = counts["group"].map({group: HEIGHT + 72 + 16 * n for n, group in enumerate(groups)})
    counts, at_row = counts.assign(row=row), alt.Y("row:Q", scale=None, axis=None)
    numbers = alt.Chart(counts).mark_text(fontWeight="bold")
    names = pd.concat(
        [pd.DataFrame({"group": ["Remaining"], "row": HEIGHT + 56}), counts[counts["day"] == 0]]
    )
    labels = alt.Chart(names[["group", "row"]]).mark_text(
        align="right", dx=-18, limit=90, color=GREY
    )
    return (
        alt.layer(
            alt.layer(*layers).resolve_scale(fill="independent"),
            numbers.encode(x, at_row, fill, alt.Text("remaining:Q")),
            labels.encode(at_row, alt.Text("group:N"), x=alt.value(0)),
        )
        .resolve_scale(y="independent", fill="independent")
        .properties(height=HEIGHT, autosize=alt.AutoSizeParams(type="fit-x", contains="padding"))
    )


def checkpoints_chart(
    table: pd.DataFrame, verb: str = "completed", since: str = "teaching began"
) -> Chart:
    """Mean lessons done at each checkpoint."""
    groups = list(table["group"].unique())
    return (
        alt.Chart(table)
        .mark_line(strokeWidth=2.5)
        .encode(
            alt.X("day:Q", title=f"Days since {since}", axis=alt.Axis(format="d")).scale(
                nice=False
            ),
            alt.Y("lessons:Q", title=f"Lessons {verb}, on average"),
            colours("group", groups),
            dashes("group", groups),
            tooltip=tooltips(group="Group", day="Day", lessons=("Lessons", ".1f")),
        )
        .properties(height=HEIGHT + 40)
    )


def lesson_time_chart(table: pd.DataFrame) -> Chart:
    """Minutes spent on each lesson where the log has times of day, else days taken."""
    groups, order = list(table["group"].unique()), list(table["lesson"].unique())
    timed = table["minutes"].notna().any()
    measure = "minutes" if timed else "days"
    title = "Estimated minutes, on average" if timed else "Days since the lesson before, on average"
    names = alt.Axis(
        labelAngle=-40,
        labelLimit=150,
        labelExpr=WITHOUT_MODULE,
        labelOverlap=len(order) > MOST_LESSONS,
    )
    base = alt.Chart(table).encode(
        alt.X("lesson:N", title="Lessons, in course order", sort=order, axis=names),
        alt.Y(f"{measure}:Q", title=title),
    )
    lines = base.mark_line().encode(colours("group", groups), dashes("group", groups))
    points = base.mark_circle(size=35, opacity=1).encode(
        _fills(groups),
        tooltip=tooltips(
            group="Group", lesson="Lesson", learners="Learners", **{measure: (title, ".1f")}
        ),
    )
    return alt.layer(lines, points).properties(height=HEIGHT + 100)


def reach_chart(table: pd.DataFrame, found: pd.DataFrame) -> Chart:
    """`material` in course order, with the rows of `worth_changing` picked out and numbered."""
    number = table[col.RESOURCE].map(pd.Series(found.index + 1, found[col.RESOURCE]))
    rows = table[["title", "reach", "earlier_reach"]].assign(
        opened=table["opened"].astype("float64"),
        number=number,
        key=number.notna().map({True: "To check", False: "This term"}),
    )
    rows = rows[table["passed"] | (table["opened"] != 0).fillna(True)]
    keys = {"This term": BLUE, "To check": ORANGE, "Last term": GREY}
    earlier = rows.dropna(subset="earlier_reach").assign(key="Last term")
    keys = {key: hue for key, hue in keys.items() if key in {*rows["key"], *earlier["key"]}}
    colour = alt.Color("key:N", legend=LEGEND).scale(domain=list(keys), range=list(keys.values()))
    x = alt.X("title:N", title="Items, in course order").axis(labels=False, ticks=False)
    x, y = x.scale(domain=list(rows["title"])), _share("reach", "Opened it", rows)
    tips = tooltips(title="Item", opened="Opened", reach=("Of the class", ".0%"))
    picked = rows.dropna(subset="number").fillna({"reach": 0})
    return alt.layer(
        alt.Chart(rows).mark_bar().encode(x, y, colour, tooltip=tips),
        alt.Chart(earlier).mark_circle(opacity=1).encode(x, alt.Y("earlier_reach:Q"), colour),
        alt.Chart(picked)
        .mark_text(dy=-8, fontWeight="bold", fontSize=13, color=RED)
        .encode(x, y, alt.Text("number:Q")),
    ).properties(height=HEIGHT)


def _share(column: str, title: str, rows: pd.DataFrame | None = None) -> alt.Y:
    """An axis up to 100%, unless all of these rows would lie flat along its foot."""
    y = alt.Y(f"{column}:Q", title=title).axis(format="%")
    return y if rows is not None and 0 < rows[column].max() < 0.25 else y.scale(domain=[0, 1])


def _planned(x: alt.X, day: int | None) -> list[alt.Chart]:
    if day is None:
        return []
    plan = alt.Chart(pd.DataFrame({"day": [day]})).encode(x)
    label = plan.mark_text(text="Planned finish", color=GREY, align="right", dx=-5, dy=8)
    return [plan.mark_rule(color=GREY, strokeDash=[4, 4]), label.encode(y=alt.value(0))]


def _fills(groups: list[str]) -> alt.Fill:
    """The colours of the lines, for marks that the lines' key already explains."""
    return alt.Fill("group:N", legend=None).scale(domain=groups, range=list(PALETTE))


def _tick_step(last: int) -> int:
    return 1 if last <= COUNTS_SHOWN else 7 * -(-last // (7 * COUNTS_SHOWN))
