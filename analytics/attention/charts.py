"""The chart of the attention list's track record."""

import altair as alt
import pandas as pd

from analytics.attention.track_record import IDLE, OURS, track_record
from analytics.course import CourseView, cached
from analytics.output.theme import Chart, colours, dashes, tooltips

RANDOM = "At random"


@cached
def track_record_chart(view: CourseView) -> Chart:
    record, methods = track_record(view), [OURS, IDLE, RANDOM]
    ours = record[record["method"] == OURS]
    lines = pd.concat([record, ours.assign(method=RANDOM, right=ours["base"])])
    return (
        alt.Chart(lines[["week", "method", "right"]])
        .mark_line(strokeWidth=2.5)
        .encode(
            alt.X("week:Q", title="Week of the course").axis(format="d", tickMinStep=1),
            alt.Y("right:Q", title="Top names that were right")
            .scale(domain=[0, 1])
            .axis(format="%"),
            colours("method", methods),
            dashes("method", methods),
            tooltip=tooltips(method="Ranked by", week="Week", right=("Right", ".0%")),
        )
        .properties(height=300)
    )
