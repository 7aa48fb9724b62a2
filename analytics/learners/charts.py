"""Charts of one learner beside the class: their weeks and their marks."""

import altair as alt
import pandas as pd

from analytics.course import CourseView, cached
from analytics.learners.record import weekly_activity, work_and_marks
from analytics.output.theme import BLUE, LEGEND, ORANGE, Chart, tooltips

OWN, CLASS = "This learner", "Middle of the class"
MOST_WEEKS, MOST_MARKS = 60, 30


def charts(view: CourseView, learner_id: str) -> dict[str, Chart]:
    """By title, those that the records can fill."""
    found = {}
    if len(view.events):
        found["Days active each week"] = activity_chart(view, learner_id)
    if work_and_marks(view, learner_id)["percent"].notna().any():
        found["Marks"] = marks_chart(view, learner_id)
    return found


@cached
def activity_chart(view: CourseView, learner_id: str) -> Chart:
    """Bars for the learner, over the median and quartiles of the class."""
    weeks = weekly_activity(view, learner_id).tail(MOST_WEEKS)
    years = weeks["week"].iloc[-1] - weeks["week"].iloc[0] > pd.Timedelta(days=350)
    # As text, so that no browser moves a date into its own time zone.
    labels = weeks["week"].dt.strftime("%d %b %Y" if years else "%d %b").str.lstrip("0")
    scale = alt.Scale(domain=[OWN, CLASS], range=[BLUE, ORANGE])
    base = alt.Chart(weeks.assign(week=labels, own=OWN, others=CLASS)).encode(
        x=alt.X("week:N", title="Week beginning", sort=None).axis(
            labelAngle=0, labelOverlap=True, labelSeparation=8
        ),
        tooltip=tooltips(week="Week beginning", days="Days active", middle=CLASS),
    )
    days = alt.Y("days:Q", title="Days active").scale(domain=[0, 7]).axis(tickCount=7, format="d")
    return alt.layer(
        base.mark_area(color=ORANGE, opacity=0.18).encode(y="low:Q", y2="high:Q"),
        base.mark_bar(width=alt.RelativeBandSize(0.6)).encode(
            days, alt.Color("own:N", scale=scale, legend=LEGEND)
        ),
        base.mark_line(point=True).encode(
            alt.Y("middle:Q"), alt.Color("others:N", scale=scale, legend=LEGEND)
        ),
    ).properties(height=280)


@cached
def marks_chart(view: CourseView, learner_id: str) -> Chart:
    """A bar for each of the learner's marks, and a point for the class's median."""
    rows = work_and_marks(view, learner_id).dropna(subset="percent").tail(MOST_MARKS)
    nth = rows.groupby("title").cumcount() + 1  # two columns may share a title
    titles = rows["title"].where(nth == 1, rows["title"] + " (" + nth.astype("str") + ")")
    rows = rows[["percent", "middle"]].assign(title=titles, own=OWN, others=CLASS)
    compared = rows["middle"].notna().any()
    scale = alt.Scale(domain=[OWN, CLASS][: 1 + compared], range=[BLUE, ORANGE])
    base = alt.Chart(rows).encode(
        x=alt.X("title:N", title=None, sort=None).axis(
            labelAngle=0 if len(rows) <= 5 else -30, labelLimit=110, labelOverlap=len(rows) > 12
        ),
        tooltip=tooltips(title="Work", percent=("Mark (%)", ".0f"), middle=(CLASS, ".0f")),
    )
    marks = alt.Y("percent:Q", title="Mark (%)").scale(domain=[0, max(100, rows["percent"].max())])
    return alt.layer(
        base.mark_bar(width=alt.RelativeBandSize(0.6)).encode(
            marks, alt.Color("own:N", scale=scale, legend=LEGEND)
        ),
        base.mark_point(filled=True, size=70, opacity=1).encode(
            alt.Y("middle:Q"), alt.Color("others:N", scale=scale, legend=LEGEND)
        ),
    ).properties(height=280)
