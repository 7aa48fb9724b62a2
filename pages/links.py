"""Each learner's personal link, a preview of their page, and what they wrote there."""

import streamlit as st

from analytics.course.instruments import INSTRUMENTS
from analytics.errors import NotEnoughData
from analytics.learner_page import PageSettings, written_answers
from analytics.wording import counted
from pages.parts import my_page
from pages.parts.links import issuing
from pages.widgets import context, show
from pages.widgets.drafts import Draft

course, view = context.open_course("Learners' links", dated=False, teaches=True)
if view.enrolled.empty:
    raise NotEnoughData(
        "This course has no learners yet.",
        "Add a roster, or type their names under Data › Class list.",
    )
server = context.public_url()


def preview() -> None:
    learner_id = context.choose_learner(view.enrolled)
    show.note("This is a preview: try anything, and nothing is saved.")
    with st.container(border=True, width=720):
        my_page.preview(course, learner_id)


def answers() -> None:
    written = written_answers(view)
    if written.empty:
        raise NotEnoughData(
            "Nobody has written an answer yet.", "A resource marked “solo” has a box for one."
        )
    show.answer(f"{counted(len(written), 'written answer')}, the latest first.")
    text = st.column_config.TextColumn("Answer", width="large")
    columns = {"name": "Learner", "about": "About", "time": show.day("Written"), "text": text}
    show.table(written, "Written answers", columns, row_height=72)


def surveys() -> None:
    draft = Draft(f"surveys {course.course_id}", {"Surveys": view.setting(PageSettings).surveys})
    with st.form(draft.key, border=False):
        typed = st.multiselect("Surveys on the learners' page", list(INSTRUMENTS), draft["Surveys"])
        show.note("Each learner is asked once. The answers appear under Surveys.")
        if draft.button("Save"):
            chosen = draft.merged({"Surveys": tuple(typed)})["Surveys"]
            course.save(PageSettings(chosen))
            show.saved(f"Learners are now asked {counted(len(chosen), 'survey')}.")


sections = {"Preview": preview, "Written answers": answers, "Surveys": surveys}
if server:
    sections = {"Links": lambda: issuing.draw(course, view, server)} | sections
else:
    show.notice(
        "On this computer you can preview each learner's page. "
        "Giving learners their links needs StudyPath on a school server with sign-in."
    )
show.tabs(sections, "links")
