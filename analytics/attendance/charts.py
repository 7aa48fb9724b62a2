"""The register as pictures."""

import altair as alt

from analytics.attendance.register import by_lesson, record
from analytics.course import CourseView, cached
from analytics.course.vocabulary import ABSENT, EXCUSED, LATE, PRESENT
from analytics.output import theme

# From the axis upwards, so that absences can be compared.
COLOURS = {ABSENT: theme.RED, EXCUSED: theme.GREY, LATE: theme.ORANGE, PRESENT: theme.SKY}
WIDEST_BAR = 48


def _lessons(names: list[str]) -> alt.X:
    axis = alt.Axis(
        labelAngle=0, labelOverlap="greedy", labelSeparation=10, labelBound=True, ticks=False
    )
    return alt.X("lesson:N", title=None, scale=alt.Scale(domain=names), axis=axis)


def _colours(legend: alt.Legend | None) -> alt.Color:
    scale = alt.Scale(domain=[s.capitalize() for s in COLOURS], range=list(COLOURS.values()))
    return alt.Color("status:N", scale=scale, legend=legend)


@cached
def class_chart(view: CourseView) -> theme.Chart:
    lessons = by_lesson(view)
    rows = lessons.melt("lesson", list(COLOURS), "status", "count")
    rows["place"] = rows["status"].map(list(COLOURS).index)
    rows = rows.assign(status=rows["status"].str.capitalize())[rows["count"] > 0]
    return (
        alt.Chart(rows, height=260)
        .mark_bar(size=WIDEST_BAR if len(lessons) < 6 else alt.Undefined)
        .encode(
            _lessons(lessons["lesson"].tolist()),
            alt.Y("count:Q", title="Learners", axis=alt.Axis(tickMinStep=1)),
            _colours(theme.LEGEND),
            order="place:Q",
            tooltip=theme.tooltips(lesson="Lesson", status="Marked", count=("Learners", ",")),
        )
    )


def learner_chart(view: CourseView, learner_id: str) -> theme.Chart:
    """A row for each status, so that colour is never the only difference."""
    rows = record(view, learner_id)
    shown = [s for s in reversed(COLOURS) if s in (PRESENT, ABSENT, *rows["status"])]
    rows = rows[["lesson"]].assign(status=rows["status"].str.capitalize())
    scale = alt.Scale(domain=[status.capitalize() for status in shown])
    return (
        alt.Chart(rows, height=alt.Step(22))
        .mark_square(size=140 if len(rows) < 50 else 40, opacity=1)
        .encode(
            _lessons(rows["lesson"].tolist()),
            alt.Y("status:N", title=None, scale=scale, axis=alt.Axis(grid=True, ticks=False)),
            _colours(None),
            tooltip=theme.tooltips(lesson="Lesson", status="Marked"),
        )
    )
