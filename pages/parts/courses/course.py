"""One cohort up close: its weeks beside the earlier term's, and its mix of styles."""

import streamlit as st

from analytics.cohorts import SHARES, Cohort, weekly_curves
from analytics.errors import AnalyticsError
from analytics.styles.balance import class_styles
from analytics.styles.profiles import EVIDENCE_NOTE
from pages.widgets import context, show


def draw(cohort: Cohort, group: str | None) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _weeks(cohort, group)
    with right:
        show.heading("The whole course's mix of styles")
        try:
            _styles(cohort)
        except AnalyticsError as error:
            show.notice(str(error))


def _weeks(cohort: Cohort, group: str | None) -> None:
    from analytics.cohorts.charts import weeks_chart

    curves = weekly_curves(cohort, group)
    show.heading("Week by week")
    if not (known := [name for name in SHARES if curves[name].count()]):
        hidden = cohort.is_hidden(group, cohort.days)
        show.notice(cohort.audience.note if hidden else "This needs the course's log.")
        return
    first = known.index("on_pace") if "on_pace" in known else 0
    share = st.selectbox("Share", known, first, SHARES.__getitem__, width=200)
    show.chart(weeks_chart(curves, share), "The course week by week")
    if st.button("Open its completion curves", icon=":material/trending_up:"):
        context.go("progress", course=cohort.course, date=None)


def _styles(cohort: Cohort) -> None:
    from analytics.styles.charts import scales_chart

    view = context.workspace().course(cohort.course).view()
    styles = class_styles(view)
    show.text(styles.headline)
    show.chart(scales_chart(styles), "The course on four scales")
    if styles.scales["hidden"].any():
        show.note(view.audience.note)
    show.note(EVIDENCE_NOTE)
