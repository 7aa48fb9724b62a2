"""Charts of one learner beside the class: their weeks and their marks."""

import altair as alt

from analytics import wording
from analytics.course import CourseView, cached
from analytics.learners.record import weekly_activity, work_and_marks
from analytics.output.theme import BLUE, LEGEND, ORANGE, Chart, tooltips

OWN, CLASS = "This learner", "Typical in the class"
MOST_WEEKS = 60


def charts(view: CourseView, learner_id: str, most_marks: int = 15) -> dict[str, Chart]:
    """By title, those that the records can fill."""
    found = {}
    if len(view.events):
        found["Days active each week"] = activity_chart(view, learner_id)
    if work_and_marks(view, learner_id)["percent"].notna().any():
        found["Marks"] = marks_chart(view, learner_id, most_marks)
    return found


@cached
def activity_chart(view: CourseView, learner_id: str) -> Chart:
    """Bars for the learner, over the median and quartiles of the class."""
    weeks = weekly_activity(view, learner_id).tail(MOST_WEEKS)
    # As text, so that no browser moves a date into its own time zone.
    labels = wording.short_days(weeks["week"], view.today)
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
    ).properties(height=220)


@cached
def marks_chart(view: CourseView, learner_id: str, most: int) -> Chart:
    """A bar for each of the learner's latest marks, and a point for the class's median."""
    rows = work_and_marks(view, learner_id).dropna(subset="percent").tail(most)
    nth = rows.groupby("title").cumcount() + 1  # two columns may share a title
    titles = rows["title"].where(nth == 1, rows["title"] + " (" + nth.astype("str") + ")")
    rows = rows[["percent", "middle"]].assign(title=titles, own=OWN, others=CLASS)
    compared = rows["middle"].notna().any()
    scale = alt.Scale(domain=[OWN, CLASS][: 1 + compared], range=[BLUE, ORANGE])
    base = alt.Chart(rows).encode(
        y=alt.Y("title:N", title=None, sort=None).axis(labelLimit=190),
        tooltip=tooltips(title="Work", percent=("Mark (%)", ".0f"), middle=(CLASS, ".0f")),
    )
    marks = alt.X("percent:Q", title="Mark (%)").scale(domain=[0, max(100, rows["percent"].max())])
    return alt.layer(
        base.mark_bar(height=alt.RelativeBandSize(0.6)).encode(
            marks, alt.Color("own:N", scale=scale, legend=LEGEND)
        ),
        base.mark_point(filled=True, size=70, opacity=1).encode(
            alt.X("middle:Q"), alt.Color("others:N", scale=scale, legend=LEGEND)
        ),
    ).properties(height=130 + 24 * len(rows))
