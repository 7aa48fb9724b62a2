"""The tab of Progress with the routes that learners take, and how they do on them."""

import streamlit as st

from analytics.course import CourseView
from analytics.paths.charts import flow_chart
from analytics.paths.summary import how_they_did, paths_summary
from analytics.progress.outlook import has_pace
from analytics.progress.stalls import stalls_among, stalls_sentence
from pages.widgets import groups, show


def routes(view: CourseView, by: str | None) -> None:
    group, part = groups.whose_paths(view, by)
    summary = paths_summary(view, group, part)
    show.heading(summary.answer)
    if by and has_pace(view):
        show.text(stalls_sentence(stalls_among(view, group.members)))
    if summary.routes.empty:
        return
    notes = [
        "To take a route is to open its items for the first time in that order, with no other new "
        f"item{' of this part' if part else ''} in between. The course page and deleted items do "
        "not count."
    ]
    if view.events["daily"].any():
        notes.append(
            "This log has no order within a day. So an arrow leads to the next day on which they "
            "opened anything new, perhaps among other things, and “+” joins one day's items."
        )
    show.note(" ".join(notes))
    picture, listed = st.columns([3, 2], gap="large")
    with picture:
        show.chart(flow_chart(view, summary), "Flow between resources")
        show.note(
            "Circles carry the routes' numbers. An arrow counts all who made that one move, "
            "whether or not they took a whole route."
        )
    with listed:
        for number, route in enumerate(summary.routes.itertuples(), start=1):
            with st.container(gap=None):
                show.text(f"{number}. {route.route}")
                show.note(how_they_did(route))
        table = summary.routes
        show.offer_csv("Routes", lambda: table)
        show.note(
            "There are no marks to compare the routes by. " + view.remedy("Add a mark sheet.")
            if view.scores.empty
            else "Learners choose their routes, so a difference in marks is not an effect."
        )
    if summary.mined.stopped_short:
        show.note("The search stopped short at its limit, so some routes may go on further.")
