"""Writing a link, a text, a quiz or the pre-test."""

import streamlit as st

from analytics.course import CourseView, col
from analytics.course.vocabulary import KINDS
from analytics.outline import grid, materials, quiz
from analytics.outline.materials import PRE_TEST, Material, NewResource
from analytics.store.course import Course
from pages.widgets import show
from pages.widgets.drafts import Draft

LABELS = {
    "medium": "Visual or verbal",
    "approach": "Concrete or abstract",
    "company": "Group or solo",
}
QUIZ_HELP = "One answer on each line. Put * before the right one, and an empty line after the last."


def add(course: Course, view: CourseView) -> None:
    rows = grid.draft(view)
    key, last = f"new resource {course.course_id}", f"last added {course.course_id}"
    draft = Draft(key, added=rows[col.RESOURCE].str.startswith("own-").sum())
    before = st.session_state.get(last, NewResource(""))
    with draft.form():
        sort = draft.field(st.radio, "What is it?", ["A text", "A link", "A quiz"], horizontal=True)
        left, right = st.columns([3, 2], gap="large")
        with left:
            title = draft.field(st.text_input, "Title", max_chars=200)
            url = body = typed = ""
            # An item can have all three, so what was typed for one stays when another is chosen.
            if sort == "A link" or draft.holds("Web address"):
                url = draft.field(st.text_input, "Web address", placeholder="https://")
            if sort == "A text" or draft.holds("Text"):
                body = draft.field(st.text_area, "Text", height=230)
            if sort == "A quiz" or draft.holds("Questions"):
                typed = _questions(draft, "")
        with right:
            module = _named("Module", rows["module"].dropna().tolist(), before.module, draft)
            lesson = _named("Lesson", rows["lesson"].dropna().tolist(), before.lesson, draft)
            kind = draft.field(st.selectbox, "Kind", KINDS, None, placeholder="Choose for me")
            with st.container(horizontal=True):
                formats = [
                    draft.field(st.segmented_control, LABELS[name], pair)
                    for name, pair in grid.FORMAT_PAIRS.items()
                ]
            with st.container(horizontal=True):
                opens, due = (draft.day(day) for day in ("Opens", "Due"))
            required = draft.field(st.checkbox, "Required to finish the course", True)
        submitted = draft.button("Add to the course", type="primary")
    if rows["drafted"].any():
        show.note("Adding an item also saves our guesses in the outline above.")
    if submitted:
        format = " ".join(filter(None, formats))
        material = Material(body, typed)
        new = NewResource(
            title, url, material, module, lesson, kind or "", format, required, opens, due
        )
        materials.add_resource(course, new)
        st.session_state[last] = new
        show.saved(f"Added “{title.strip()}”.")


def edit(course: Course, view: CourseView) -> None:
    rows = grid.draft(view)
    titles = view.resources.set_index(col.RESOURCE)["title"][rows[col.RESOURCE]].to_dict()
    titles = {PRE_TEST: "The pre-test"} | titles
    chosen = st.selectbox(
        "Write or change",
        list(titles),
        format_func=titles.__getitem__,
        key=f"written {course.course_id}",
        persist_state="session",
        width=520,
    )
    material = materials.material_of(view, chosen)
    saved = {"the text": material.body, "the quiz": material.quiz}
    draft = Draft(f"material {course.course_id} {chosen}", saved)
    with draft.form(width=760):
        if chosen == PRE_TEST:
            show.text(
                "Learners with no earlier mark are offered this on their first visit. It shows "
                "where they start from. Leave it empty for no pre-test."
            )
        body = (
            ""
            if chosen == PRE_TEST
            else draft.field(st.text_area, "Text", draft["the text"], height=180)
        )
        typed = _questions(draft, draft["the quiz"])
        if draft.button("Save", type="primary"):
            body, typed = draft.merged({"the text": body, "the quiz": typed}).values()
            if chosen == PRE_TEST:
                materials.save_pre_test(course, typed)
            else:
                materials.save_material(course, chosen, Material(body, typed))
            show.saved(f"Saved “{titles[chosen]}”.")


def _questions(draft: Draft, typed: str) -> str:
    questions = draft.field(st.text_area, "Questions", typed, height=230, placeholder=quiz.EXAMPLE)
    show.note(QUIZ_HELP)
    return questions


def _named(label: str, known: list[str], last: str, draft: Draft) -> str:
    options = list(dict.fromkeys(known))
    index = options.index(last) if last in options else None
    hint = "Choose one, or type a new name"
    chosen = draft.field(
        st.selectbox, label, options, index, placeholder=hint, accept_new_options=True
    )
    return chosen or ""
