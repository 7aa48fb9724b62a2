"""The teacher's home page: who needs me, and why?"""

from contextlib import suppress

import streamlit as st

from analytics.attention import attention, cautions, headline, week_before
from analytics.errors import NotEnoughData
from analytics.outline.splitting import can_split, split_course
from analytics.progress.outlook import outlook
from pages.parts.this_week import cards, tables, writing
from pages.widgets import context, printing, show

course, view = context.open_course("This week")
if view.events.empty and view.scores.empty:
    raise NotEnoughData(
        "There is no activity to go by yet.",
        "Clear the replay date, or choose a later one."
        if view.replay
        else "Add the course's access log under Set up › Add data.",
    )
table = attention(view)


def class_report() -> bytes:
    from analytics.attention import reports

    return reports.class_report(view)


words, buttons = st.columns([2, 1], vertical_alignment="center")
with words:
    pace = None
    with suppress(NotEnoughData):
        pace = outlook(view).sentence.removeprefix(headline(view))
    show.answer(headline(view), pace)
with buttons, st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
    if earlier := week_before(view):
        held = {"date": earlier.date().isoformat()}
        st.button("Week before", icon=":material/history:", on_click=context.hold, kwargs=held)
    if view.replay:
        st.button("Back to now", on_click=context.hold, kwargs={"date": None})
    about = "The list with its reasons and next steps, and the class's pace. For staff only."
    printing.offer("Print", "This week", class_report, about)
if said := cautions(view):
    show.caution(" ".join(said))
if course.access.teaches and can_split(view):
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note("This course seems to hold more than one term. Split it to compare them.")
        if st.button("Split into terms", icon=":material/call_split:"):
            made = ", ".join(f"“{copy.name}”" for copy in split_course(course))
            show.saved(f"Made {made}, and linked it as this course's earlier run.")

slots: cards.Slots = {}
flagged = table[table["flagged"]]
show.tabs(
    {
        "The list": lambda: slots.update(cards.draw(course, view, flagged)),
        "Write to them": lambda: writing.to_many(course, view),
        "Followed up": lambda: tables.followed_up(course, view, table),
        "Everyone": lambda: tables.everyone(view, table),
        "Track record": lambda: tables.record(view),
    },
    "this week",
)
# Last, so that the list is on screen while the recommender is fitted.
if slots:
    cards.fill_next_steps(view, slots)
