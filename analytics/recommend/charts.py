"""Charts of the recommender's track record."""

import altair as alt

from analytics import wording
from analytics.course import CourseView, cached
from analytics.output.theme import BLUE, GREY, Chart
from analytics.recommend.ranking import TOP
from analytics.recommend.track_record import LABELS, track_record


@cached
def track_record_chart(view: CourseView) -> Chart:
    """A pair of bars for each week. Labels, and not only colour, tell them apart."""
    weeks = track_record(view).weeks
    rows = weeks.assign(
        week=wording.short_days(weeks["week"], view.today),
        label=[
            f"{n:.1f}  {name}" for n, name in zip(weeks["opened"], weeks["method"], strict=True)
        ],
    )
    methods = list(LABELS.values())
    base = alt.Chart(rows, height=alt.Step(20)).encode(
        alt.X(
            "opened:Q",
            title="Suggestions opened, per learner",
            scale=alt.Scale(domain=[0, TOP]),
            axis=alt.Axis(tickMinStep=1, format="d"),
        ),
        alt.Y("week:N", title="Week from", sort=None),
        alt.YOffset("method:N", sort=methods),
    )
    colour = alt.Color("method:N", scale=alt.Scale(domain=methods, range=[BLUE, GREY]), legend=None)
    return base.mark_bar().encode(colour) + base.mark_text(align="left", dx=5).encode(
        colour, text="label:N"
    )
