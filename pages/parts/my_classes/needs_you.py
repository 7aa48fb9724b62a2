"""One list across the classes, with each learner once."""

from html import escape

import streamlit as st

from analytics.attention import CAVEAT
from analytics.people.concerns import Concern, as_table
from analytics.wording import with_id
from pages.parts.this_week import figures
from pages.widgets import context, paging, show

AT_FIRST = 8


def draw(found: list[Concern]) -> None:
    if not found:
        return
    show.heading("Who needs you, worst first")
    shown = paging.first(found, "names", AT_FIRST)
    names = [one.person.name for one in shown]
    with st.container(gap="xsmall", key="cards"):
        for place, one in enumerate(shown, 1):
            name, worst = one.person.name, one.flags[0]
            name = with_id(name, worst.learner_id) if names.count(name) > 1 else name
            with st.container(border=True, gap="xxsmall"):
                tag = (
                    figures.severity_tag(worst.standing.severity) if worst.standing.severity else ""
                )
                st.html(f'<h3 class="sp-name">{place}. {escape(name)}{tag}</h3>')
                for course, learner_id, _, theirs, _ in one.flags:
                    facts, button = st.columns([8, 1], vertical_alignment="center", gap="xsmall")
                    said = f"<b>{escape(course.name)}.</b> {escape(theirs.reasons)}"
                    facts.html(f'<p class="sp-text">{said}</p>')
                    key = f"details {course.course_id} {learner_id}"
                    if button.button("Details", key=key, type="tertiary"):
                        context.go("learner", course=course.name, learner=learner_id, date=None)
    paging.more(found, "names", AT_FIRST)
    show.offer_csv("Who needs you", lambda: as_table(found))
    show.note(CAVEAT)
