"""Which class needs support?"""

import streamlit as st

from analytics.cohorts import (
    ENDED,
    SHARES,
    Selection,
    choices,
    cohort_table,
    cohorts,
    headline,
    report,
)
from analytics.cohorts.charts import charted, courses_chart
from analytics.course import clock
from analytics.errors import NotEnoughData
from pages.parts.courses import course
from pages.widgets import context, printing, show

RUNNING, EVERY = "Running now", "All terms"

workspace, today = context.workspace(), clock.today()
heading = st.container(horizontal=True, vertical_alignment="bottom", key="top")
with heading:
    show.title("Courses")
with st.spinner("Summing up the courses that have changed"):
    every = cohorts(workspace)
if not every:
    raise NotEnoughData("There is no course yet.", "Each appears here once its files are added.")

known = choices(every)
spans = [RUNNING, EVERY] if any(one.status(today) != ENDED for one in every) else [EVERY]
with heading:
    term = st.selectbox("Term", [*spans, *known["term"]], width=170)
    subject, group = (
        st.selectbox(name.capitalize(), known[name], None, placeholder="All", width=150)
        if known[name]
        else None
        for name in ("subject", "group")
    )
    week = st.number_input("Course week", 1, 520, None, placeholder="Latest", width=130)
chosen = Selection(None if term in spans else term, subject, group, week, running=term == RUNNING)
table = cohort_table(every, chosen, today)

show.note(report.standing(table))
show.answer(headline(table))
if table.empty:
    st.stop()
for problem in table["problem"].dropna()[:3]:
    show.problem(problem)

with st.container(horizontal=True, horizontal_alignment="distribute"):
    share = st.segmented_control(
        "Share to chart",
        list(SHARES),
        default="on_pace",
        required=True,
        format_func=SHARES.__getitem__,
        label_visibility="collapsed",
    )
    printing.offer(
        "Report for the board",
        "Cohorts report",
        lambda: report.board_report(workspace, chosen, today),
        "These courses, dated, with definitions and denominators. Its readers are outside every "
        "class, so small groups are hidden even in your own.",
    )
if len(rows := charted(table, share)):
    show.chart(courses_chart(rows, share), "Each course beside its earlier term")
    if len(rows) < table[share].count():
        show.note(f"The chart has room for {len(rows)} courses, those behind among them.")

columns = {
    "course_text": st.column_config.TextColumn("Course", pinned=True),
    "data_text": "Data through",
    "week": "Week",
    "learners_text": "Learners",
    "waiting_text": "Flags waiting",
    f"{share}_text": SHARES[share],
    f"{share}_earlier": show.percent(f"{SHARES[share]} then"),
    "behind": "Behind on",
    **{f"{name}_text": label for name, label in SHARES.items()},
    "earlier": "Earlier term",
}
show.table(report.in_words(table), "Courses", columns)
show.note("Brackets hold the 95% interval. “Then” is the earlier term at the same course week.")
if table["hidden"].any() or table["few_enrolled"].any():
    show.note(workspace.audience().note)
with st.expander("Definitions"):
    show.text("\n".join(report.DEFINITIONS))

looked_at = st.selectbox("Look closer at", table["course"], None, placeholder="A course", width=360)
if looked_at:
    course.draw(next(one for one in every if one.course == looked_at), share, group)
