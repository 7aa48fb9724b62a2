"""The spread of each piece of work, and activity against marks."""

import altair as alt
import pandas as pd

from analytics.output.theme import BLUE, GREY, LEGEND, ORANGE, ROW_LABELS, Chart, tooltips

MOST_ROWS = 30  # the latest; the table has them all
MOST_DOTS = 3000  # learners, drawn at random from a larger course
MEANS = {"mean": "Average", "earlier_mean": "Last term's average"}


def spread_by_item(table: pd.DataFrame) -> Chart:
    """Rows of `by_item`: the lowest to the highest mark, the middle half, and the averages."""
    rows = table.dropna(subset="mean").tail(MOST_ROWS).drop(columns=["due", "late"])
    y = alt.Y("title:N", sort=list(rows["title"]), title=None, axis=ROW_LABELS)
    ends = [min(0, rows["lowest"].min()), max(100, rows["highest"].max())]

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title="Mark (%)").scale(domain=ends, nice=False)

    means = rows.rename(columns=MEANS).melt("title", list(MEANS.values()), "key").dropna()
    keys = list(means["key"].unique())
    base = alt.Chart(rows).encode(y)
    return alt.layer(
        base.mark_rule(color=GREY).encode(x("lowest"), alt.X2("highest:Q")),
        base.mark_bar(color=BLUE, opacity=0.35, size=14).encode(
            x("lower_quartile"), alt.X2("upper_quartile:Q")
        ),
        alt.Chart(means)
        .mark_point(filled=True, size=90, opacity=1)
        .encode(
            x("value"),
            y,
            alt.Color("key:N", legend=LEGEND).scale(domain=keys, range=[BLUE, ORANGE]),
            alt.Shape("key:N", legend=LEGEND).scale(domain=keys, range=["circle", "diamond"]),
            tooltip=tooltips(title="Work", key="Figure", value=("Per cent", ".0f")),
        ),
    ).properties(height=alt.Step(24))


def activity_chart(table: pd.DataFrame) -> Chart:
    """A dot for each row of `activity_and_marks`, fainter the more there are."""
    table = table.sample(MOST_DOTS, random_state=0) if len(table) > MOST_DOTS else table
    return (
        alt.Chart(table)
        .mark_circle(color=BLUE, size=70, opacity=min(0.8, max(0.15, 150 / len(table))))
        .encode(
            alt.X("days:Q", title="Days active").axis(format="d", tickMinStep=1),
            alt.Y("average:Q", title="Average mark (%)"),
            tooltip=tooltips(name="Learner", days="Days active", average=("Average", ".0f")),
        )
        .properties(height=320)
    )
