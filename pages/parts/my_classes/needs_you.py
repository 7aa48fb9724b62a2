"""One list across the classes, with each learner once."""

from contextlib import suppress
from html import escape

import streamlit as st

from analytics.attention import CAVEAT, briefly
from analytics.attention.reasons import KINDS
from analytics.errors import AnalyticsError
from analytics.people.concerns import Concern, Flag, as_table
from analytics.wording import with_id
from pages.widgets import names, paging, show

AT_FIRST = 6
MOST_CLASSES = 3  # for each learner; the download has them all


def draw(found: list[Concern], opened: set[str]) -> None:
    """`opened` are the ids of the classes that the page has read. It reads no other."""
    if not found:
        return
    shown, cards = paging.first(found, "names", AT_FIRST), []
    everyone = [one.person.name for one in shown]
    for place, one in enumerate(shown, 1):
        name, worst = one.person.name, one.flags[0]
        name = with_id(name, worst.learner_id) if everyone.count(name) > 1 else name
        head = names.link(worst.learner_id, name, worst.course.name)
        tag = names.severity_tag(worst.standing.severity)
        lines = "".join(_line(flag, opened) for flag in one.flags[:MOST_CLASSES])
        if others := len(one.flags[MOST_CLASSES:]):
            lines += f"<p><small>And in {others:,} more.</small></p>"
        cards.append(f'<div><h3 class="sp-name">{place}. {head}{tag}</h3>{lines}</div>')
    show.heading("Who needs you most")
    st.html(f'<div class="sp-groups">{"".join(cards)}</div>')
    paging.more(found, "names", AT_FIRST)
    show.offer_csv("Who needs you", lambda: as_table(found))
    show.note(CAVEAT)


def _line(flag: Flag, opened: set[str]) -> str:
    said = " · ".join(kind for kind in KINDS if f"{kind}: " in flag.standing.reasons)
    if flag.course.course_id in opened:
        with suppress(AnalyticsError):  # it is busy, or has changed since it was summed up
            view = flag.course.view()
            said = briefly(view).get(view.learner(flag.learner_id).name, said)
    course = names.link(flag.learner_id, flag.course.name, flag.course.name)
    return f"<p><small>{course}</small> {escape(said)}</p>"
