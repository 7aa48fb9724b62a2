"""The whole class in one table, from which a learner is opened."""

import streamlit as st

from analytics.course import col
from analytics.errors import NotEnoughData
from analytics.learners import class_table, headline, search
from pages.widgets import context, printing, show

ONE_ROOM = 40  # learners: a class this small is shown whole

course, view = context.open_course("Learners")
if view.learners.empty:
    raise NotEnoughData("This course has no learners yet.", "Add a file under Set up › Data.")


def everyones_pages() -> bytes:
    from analytics.learners.printout import learner_reports

    return learner_reports(view)


show.answer(headline(view), "Click a row to open that learner.")
with st.container(horizontal=True, vertical_alignment="bottom"):
    typed = st.text_input("Find by name, id or group", type="search", live=True, width=360)
    everyone = class_table(view)
    rows = search(everyone, typed or "")
    if len(rows) == 1 and st.button("Open this learner", type="primary"):
        context.go("learner", learner=rows[col.LEARNER].iloc[0])
    about = "A page each, fit to hand to a family: no rank, no style label and none of your notes."
    printing.offer("Print everyone's page", "Learners' pages", everyones_pages, about)

columns = {
    "name": "Learner",
    "group": "Group",
    "last_seen": show.day("Last seen"),
    "days_active": st.column_config.ProgressColumn(
        "Days active, last 4 weeks", format="%d", min_value=0, max_value=28, color="blue"
    ),
    "average": show.number("Average (%)", 0),
    "attendance": show.percent("Attendance"),
    "missing": "Missing",
    "next_step": "Next step",
}
if rows.empty:
    show.notice("Nobody matches that.")
else:
    picked = show.table(
        rows,
        "Learners",
        {name: look for name, look in columns.items() if everyone[name].notna().any()},
        on_select="rerun",
        selection_mode=["single-row", "single-cell"],
        height="content" if len(rows) <= ONE_ROOM else 600,
    ).selection
    for row in [*picked.rows, *(row for row, _ in picked.cells)]:
        context.go("learner", learner=rows[col.LEARNER].iloc[row])
