"""The other tabs of This week: follow-ups and the track record."""

import streamlit as st

from analytics.attention import attention, followups
from analytics.attention.track_record import track_record, verdict
from analytics.course import CourseView, col
from analytics.store.course import Course
from pages.parts.this_week import follow_up
from pages.widgets import show


def followed_up(course: Course, view: CourseView) -> None:
    contacts, aside = followups.after_contact(view), attention(view).dropna(subset="follow_up")
    if contacts.empty and aside.empty:
        show.notice("Once you follow up a name, this shows who came back and who is set aside.")
    if len(contacts):
        show.heading(followups.contact_sentence(contacts))
        columns = {
            "name": "Learner",
            "contacted": show.day("Contacted"),
            "result": "Since then",
            "resumed": show.day("Back on"),
        }
        show.table(contacts, "After contact", columns)
    if len(aside):
        show.heading("Off the list for now")
        columns = {
            "name": "Learner",
            "follow_up": "Marked as",
            "until": show.day("Until"),
            "reasons": st.column_config.TextColumn("Reasons", width="large"),
        }
        show.table(aside, "Off the list", columns)
    if len(aside) and follow_up.is_open(course, view):
        names = aside.set_index(col.LEARNER)["name"].to_dict()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox("Undo for", names, format_func=names.get, width=320)
            if st.button("Put back"):
                follow_up.record(course, chosen, followups.REOPENED)


def record(course: Course, view: CourseView) -> None:
    from analytics.attention.charts import track_record_chart

    with st.spinner("Going back over past weeks"):
        sentence = verdict(view)
    show.text(sentence)
    show.chart(track_record_chart(view), "Track record")
    show.note("A learner whom you helped to pass counts here as a wrong name.")
    columns = {
        "week": "Week",
        "method": "Ranked by",
        "learners": "Learners",
        "names": "Top names",
        "right": show.percent("Right"),
        "auc": show.percent("Pairs in the right order"),
    }
    with st.expander("Details"):
        show.note("Each week uses only what was known then. Most platforms go by days idle.")
        show.table(track_record(view), "Track record", columns)
