"""The teacher's home page: who needs me, and why?"""

import streamlit as st

from analytics.attention import (
    attention,
    cautions,
    count_sentence,
    earlier,
    has_records,
    headline,
    tiles,
    week_before,
)
from analytics.errors import NotEnoughData
from analytics.outline.splitting import can_split, split_course
from analytics.sync.outcome import held_up
from pages.parts.this_week import cards, figures, follow_up, news, tables, thresholds, writing
from pages.widgets import context, printing, show

course, view = context.open_course("This week")
if not has_records(view):
    raise NotEnoughData(
        "There is nothing to go by yet.",
        view.remedy("Add a gradebook, a register or a log under Set up › Data."),
    )
table = attention(view)


def class_report() -> bytes:
    from analytics.attention import reports

    return reports.class_report(view)


words, buttons = st.columns([2, 1], vertical_alignment="center")
with words:
    first, count = headline(view), count_sentence(view)
    show.answer(first, count if count != first else None)
with buttons, st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
    if morning := week_before(view):
        held = {"date": morning.date().isoformat()}
        st.button("Week before", icon=":material/history:", on_click=context.hold, kwargs=held)
    about = "The list with its reasons and next steps. For staff only."
    printing.offer("Print", "This week", class_report, about)
if said := cautions(view):
    show.caution(" ".join(said))
if waiting := held_up(course.workspace, [course]):
    show.notice(waiting)
if course.access.teaches and can_split(view):
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note("This course seems to hold more than one term. Split it to compare them.")
        if st.button("Split into terms", icon=":material/call_split:"):
            made = ", ".join(f"“{copy.name}”" for copy in split_course(course))
            show.saved(f"Made {made}, and linked it as this course's earlier run.")


def the_list() -> None:
    changed = news.as_html(view, table)
    names, beside = st.columns([3.3, 1]) if changed else (st.container(), None)
    with names:
        slots.update(cards.draw(course, view, table[table["flagged"]]))
    if beside:
        beside.html(changed)
    if earlier(view) is None:
        show.note("When you add a newer file, this shows who is new, worse and recovered.")


show.tiles(figures.of(tiles(view)))
slots: cards.Slots = {}
sections = {
    "The list": the_list,
    "Write to them": lambda: writing.to_many(course, view),
    "Followed up": lambda: tables.followed_up(course, view, table),
}
if len(view.events):
    sections["Track record"] = lambda: tables.record(view)
if follow_up.is_open(course, view):
    sections["Thresholds"] = lambda: thresholds.draw(course, view)
show.tabs(sections, "this week")
# Last, so that the list is on screen while the recommender is fitted.
if slots:
    cards.fill_next_steps(view, slots)
