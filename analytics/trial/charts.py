"""The charts of a trial: the second paper's Figures 10 to 12, and curves that keep everyone in."""

import altair as alt

from analytics.compare import CANNOT_FINISH
from analytics.course import WEEK, CourseView, aggregate, cached
from analytics.errors import NotEnoughData
from analytics.output.theme import LEGEND, Chart, colours, tooltips
from analytics.progress import charts, curves
from analytics.trial.design import LABELS, MEASURES, offered_measures
from analytics.trial.result import (
    NEWER_LOG,
    arms,
    during,
    lessons_by_arm,
    satisfaction_shares,
    times_by_arm,
    until_end,
)


@aggregate
@cached
def lessons_chart(view: CourseView) -> Chart:
    return charts.checkpoints_chart(lessons_by_arm(view), since="the draw")


@aggregate
@cached
def time_chart(view: CourseView) -> Chart:
    return charts.lesson_time_chart(times_by_arm(view))


@aggregate
@cached
def finishing_chart(view: CourseView) -> Chart:
    if "finishing" not in offered_measures(until_end(view)):
        raise NotEnoughData(CANNOT_FINISH)
    groups, done = arms(view), during(view)
    if not done["finished"].any():
        raise NotEnoughData("Nobody has finished since the draw.", NEWER_LOG)
    # As in the test, whoever had finished by their draw is left out.
    table = curves.completion_curves(until_end(view), groups.where(done["finishing"].notna()))
    step = 1 if view.audience.individuals else WEEK  # a day's rise is often one learner's
    return charts.finishing_chart(table[table["day"] % step == 0])


@aggregate
@cached
def satisfaction_chart(view: CourseView) -> Chart:
    groups = sorted(LABELS.values())  # the order of the other charts, so the same colours
    base = alt.Chart(satisfaction_shares(view)).encode(
        alt.Y("criterion:N", title=None, sort=None).scale(type="band", paddingInner=0.45),
        alt.YOffset("group:N", sort=groups),
        colours("group", groups),
    )

    def x(field: str) -> alt.X:
        title = ["Satisfied (4 or 5 out of 5)", "with 95% intervals"]
        return alt.X(f"{field}:Q", title=title).scale(domain=[0, 1]).axis(format="%")

    points = base.mark_point(filled=True, size=130, opacity=1).encode(
        x("share"),
        alt.Shape("group:N", legend=LEGEND).scale(domain=groups, range=["circle", "diamond"]),
        tooltip=tooltips(group="Group", share=("Satisfied", ".0%"), answered="Answered"),
    )
    lines = base.mark_rule(strokeWidth=2).encode(x("low"), alt.X2("high:Q"))
    return alt.layer(lines, points).properties(height=340)


BY_MEASURE = {
    MEASURES["lessons"]: lessons_chart,
    MEASURES["minutes"]: time_chart,
    MEASURES["finishing"]: finishing_chart,
    MEASURES["satisfaction"]: satisfaction_chart,
}
