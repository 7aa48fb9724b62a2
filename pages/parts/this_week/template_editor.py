"""Choosing, editing and keeping the template of a message."""

from collections.abc import Callable

import streamlit as st

from analytics.course import CourseView
from analytics.errors import AnalyticsError
from analytics.messages import templates
from analytics.messages.templates import LAST_EDITED, Template
from analytics.store.course import Course
from pages.widgets import drafts, show

EDITOR = "template-editor"


def choose(course: Course, view: CourseView, usual: str, where: str = "") -> tuple[str, Template]:
    offered, key = templates.on_offer(view), f"template{where} {course.course_id} {usual}"
    if (title := st.session_state.pop("template just kept", None)) in offered:
        st.session_state[key] = title
    titles = [usual, *(title for title in offered if title != usual)]
    title = st.selectbox("Template", titles, key=key, persist_state="session")
    return title, offered[title]


def draw(course: Course, view: CourseView, usual: str) -> Callable[[], Template]:
    """Returns a function that gives the template as it is typed at the time, from any thread."""
    title, saved = choose(course, view, usual, " for many")
    keys, typed = _keys(course, title), drafts.typed()

    def template() -> Template:
        return Template(*map(typed.get, keys, saved))

    show.note("Write in any language. A line is left out for anyone whose {field} is empty.")
    with st.container(key=EDITOR, gap="xsmall"):
        drafts.field(st.text_input, "Subject", keys[0], saved.subject)
        drafts.field(st.text_area, "Message", keys[1], saved.body, height=380)
    try:
        _keep_last_edit(course, title, template(), saved)
        _buttons(course, view, title, template(), saved)
    except AnalyticsError as error:
        show.problem(str(error))
    with st.expander("Fields"):
        show.text("\n".join(f"{{{name}}}: {about}" for name, about in templates.FIELDS.items()))
    return template


def _keep_last_edit(course: Course, title: str, template: Template, saved: Template) -> None:
    """So that it outlasts a closed tab. Only once, or two teachers' screens would take turns."""
    if template not in (saved, st.session_state.get("last edit")):
        templates.keep(course, LAST_EDITED, template)
        st.session_state["last edit"] = template
        if title != LAST_EDITED:
            _drop_edits(course, LAST_EDITED)


def _buttons(
    course: Course, view: CourseView, title: str, template: Template, saved: Template
) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "It replaces any template of that name."
        key, usual = _keys(course, title)[-1], "" if title == LAST_EDITED else title
        name = drafts.field(st.text_input, "Keep it as", key, usual, width=220)
        if st.button("Keep", help=about):
            kept = st.session_state["template just kept"] = templates.keep(course, name, template)
            _drop_edits(course, title, kept)
            show.saved(f"Kept the template “{kept}”.")
        if template != saved and title != LAST_EDITED:
            st.button("Start again", type="tertiary", on_click=_drop_edits, args=(course, title))
        elif title in set(view.entries["templates"]["title"]):
            is_ours = title in templates.BUILT_IN
            if st.button("Back to the original" if is_ours else "Delete", type="tertiary"):
                if title != LAST_EDITED:
                    templates.keep(course, LAST_EDITED, template)  # in case it was a slip
                templates.forget(course, title)
                _drop_edits(course, title, LAST_EDITED)
                show.saved(f"Your “{title}” is deleted.")


def _keys(course: Course, title: str) -> list[str]:
    return [f"{part} of {course.course_id} {title}" for part in (*Template._fields, "name")]


def _drop_edits(course: Course, *titles: str) -> None:
    for title in titles:
        for key in _keys(course, title):
            drafts.typed().pop(key, None)
