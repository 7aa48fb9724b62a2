"""The tab of Progress with the paths that learners take, and how they do on them."""

import streamlit as st

from analytics.course import CourseView
from analytics.paths.charts import flow_chart
from analytics.paths.summary import how_they_did, paths_summary
from analytics.progress.outlook import has_pace
from analytics.progress.stalls import stalls_among, stalls_sentence
from pages.widgets import groups, show


def draw(view: CourseView) -> None:
    top, choice = st.columns([4, 1])
    with choice:
        by = groups.split_by(view)
    group, part = groups.whose_paths(view, by)
    summary = paths_summary(view, group, part)
    stalled = has_pace(view) and stalls_sentence(stalls_among(view, group.members))
    with top:
        show.answer(summary.answer, stalled or None)
    if summary.routes.empty:
        return
    picture, listed = st.columns([3, 2], gap="large")
    with picture:
        show.chart(flow_chart(view, summary), "Moves between items")
    with listed:
        table = summary.routes
        show.numbered([(route.route, how_they_did(route)) for route in table.itertuples()])
        show.offer_csv("Paths", lambda: table)
        if len(view.scores):
            show.note("Learners choose their own paths. So a path may not be the cause of a mark.")
    notes = [
        "A learner took a path if they first opened its items in that order, with no other new "
        f"item{' of this part' if part else ''} in between. We leave out the course page, deleted "
        "items, and learners who opened nothing. A circle shows which paths an item is on. An "
        "arrow counts all who made that one move."
    ]
    if view.events["daily"].any():
        notes.append(
            "This log has no order within a day. So an arrow leads to the next day on which they "
            "opened anything new, perhaps among other things, and “+” joins one day's items."
        )
    if summary.mined.stopped_short:
        notes.append("The search stopped at its limit, so some paths may go on further.")
    show.note(" ".join(notes))
