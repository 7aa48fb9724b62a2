"""The whole class in one table, from which a learner is opened."""

import streamlit as st

from analytics.errors import NotEnoughData
from analytics.learner_page import written_answers
from analytics.learners import headline
from pages.parts.learner import everyone
from pages.widgets import context, names, printing, show

course, view = context.open_course("Learners")
if view.learners.empty:
    raise NotEnoughData("This course has no learners yet.", "Add a file under Set up › Data.")
names.listen()


def everyones_pages() -> bytes:
    from analytics.learners.printout import learner_reports

    return learner_reports(view)


def answers() -> None:
    columns = {"name": "Learner", "about": "About", "time": show.day("Written"), "text": "Answer"}
    show.table(written_answers(view), "Written answers", columns)


with st.container(horizontal=True, vertical_alignment="center", key="answer"):
    show.answer(headline(view))
    about = "A page each, fit to hand to a family: no rank, no style label and none of your notes."
    printing.offer("Print everyone's page", "Learners' pages", everyones_pages, about)

if course.access.teaches and len(written_answers(view)):
    sections = {"Everyone": lambda: everyone.draw(course, view), "Written answers": answers}
    show.tabs(sections, "learners")
else:
    everyone.draw(course, view)
