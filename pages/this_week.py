"""The teacher's home page: who needs me, and why?"""

from functools import partial

import streamlit as st

from analytics.attention import (
    cautions,
    count_sentence,
    has_records,
    headline,
    in_words,
    week_before,
    where_to_start,
)
from analytics.attention.track_record import can_be_told
from analytics.errors import NotEnoughData
from analytics.outline.splitting import can_split, split_course
from analytics.sync.outcome import held_up
from pages.parts.this_week import cards, follow_up, tables, thresholds, writing
from pages.widgets import context, names, printing, show

course, view = context.open_course("This week")
if not has_records(view):
    raise NotEnoughData(
        "There is nothing to go by yet.",
        view.remedy("Add a gradebook, a register or a log under Set up › Data."),
    )
names.listen()


def class_report() -> bytes:
    from analytics.attention import reports

    return reports.class_report(view)


with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="answer"):
    first, count = headline(view), count_sentence(view)
    show.answer(first, count if count != first else where_to_start(view))
    if morning := week_before(view):
        held = {"date": morning.date().isoformat()}
        st.button("Week before", icon=":material/undo:", on_click=context.hold, kwargs=held)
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

show.tiles([show.Tile(*figure) for figure in in_words(view)])
can_act = follow_up.is_open(course, view)
sections = {
    "The list": (cards.draw, True),
    "Write to them": (writing.to_many, can_act),
    "Followed up": (tables.followed_up, can_act or len(view.entries["followups"])),
    "Who is listed": (thresholds.draw, can_act),
    "Track record": (tables.record, can_be_told(view)),
}
offered = {name: partial(draw, course, view) for name, (draw, works) in sections.items() if works}
show.tabs(offered, "this week")
