"""Three ways to ask the four questions, and a place to type in the paper answers."""

import streamlit as st

from analytics.course import CourseView, col
from analytics.store.course import Course
from analytics.styles.profiles import short_answers
from analytics.styles.questionnaire import form_template, save_sheets
from analytics.styles.sheets import question_sheet
from analytics.wording import counted
from pages.widgets import copying, printing, show
from pages.widgets.drafts import Draft


def ask(course: Course, view: CourseView, editable: bool) -> None:
    show.text("Ask them on paper or in a form. Learners who have their own page can answer there.")
    on_paper, in_a_form = st.columns(2, gap="large")
    with on_paper:
        show.heading("On paper")
        printing.offer("Print the sheet", "Four questions", question_sheet)
        if editable and len(view.enrolled):
            with show.problem_in_place():
                _type_in(course, view)
    with in_a_form:
        show.heading("In Google or Microsoft Forms")
        show.text(
            "Copy these words exactly: a short answer for the name, then four choices. "
            "Add the form's export, unedited, under Set up › Data."
        )
        copying.block(form_template(), "Copy the questions")
        show.download("Download template", "Forms template", "txt", form_template().encode)


def _type_in(course: Course, view: CourseView) -> None:
    rows = short_answers(view).set_index(col.LEARNER)
    draft = Draft(f"paper answers {course.course_id}", {"rows": rows})
    with draft.form():
        show.text("Then type each learner's four letters, such as abba.")
        edited = draft.grid(
            draft["rows"].assign(typed=""),
            "Answers on paper",
            column_config={"name": "Learner", "letters": "So far", "typed": "New answers"},
            disabled=["name", "letters"],
            placeholder="–",
        )
        if draft.button("Save answers"):
            letters = edited["typed"].replace("", None).fillna(edited["letters"])
            edits = draft.cell_edits("rows", letters.to_frame("letters"), "name")
            typed = {learner_id: cells["letters"] for learner_id, cells in edits.items()}
            count = save_sheets(course, typed, course.now())
            show.saved(f"Saved the answers of {counted(count, 'learner')}.")
