"""Choosing the course for the files, or a course for each."""

import streamlit as st

from analytics.ingest.routing import course_for, likely_course
from analytics.ingest.upload import Destination, Upload
from analytics.store.workspace import Workspace
from pages.widgets import context, show

NEW, EACH = "A new course…", "Each file to its own course"


def choose(workspace: Workspace, upload: Upload, given: str = "") -> Destination:
    """None where the files name their own courses, and blank until the teacher has chosen."""
    own = list(upload.by_course(None)) if upload.names_its_courses() else []
    if len(own) > 1:
        return st.selectbox(
            "Add", [None, *own], format_func=lambda n: n or f"All {len(own)} courses"
        )
    proposed = own[0] if own else given or upload.proposed_name()
    names = [course.name for course in workspace.courses() if course.access.teaches]
    routes = {
        file: likely_course(course_for(file, names) or theirs.subject() or "", names)
        for file, theirs in upload.by_file().items()
    }
    named = set(routes.values()) - {""}
    held = context.held("course") or (names[0] if len(names) == 1 else None)
    if len(named) > 1 and upload.holds_several_classes(routes, names):
        usual = EACH
    elif known := [name for name in (proposed, *sorted(named) * (not given)) if name in names]:
        usual = known[0]
    elif held in names and not (own or given or workspace.course(held).view().settings.simulated):
        usual = held
    else:
        usual = NEW
    choices = [*[EACH] * (len(routes) > 1 and bool(named)), NEW, *names]
    with st.container(horizontal=True):
        chosen = NEW
        if len(choices) > 1:
            chosen = st.selectbox("Add to", choices, choices.index(usual), width=360)
        if chosen == NEW:
            name = st.text_input("Name of the new course", proposed, width=360).strip()
    if chosen == EACH:
        return _each(routes, names)
    if chosen == NEW and name.casefold() in map(str.casefold, names):
        show.caution("There is a course of that name already, so the files would be added to it.")
    elif chosen == NEW:
        show.note("Learners will see this name in your messages.")
    return name if chosen == NEW else chosen


def _each(routes: dict[str, str], names: list[str]) -> Destination:
    offered = list(dict.fromkeys([*filter(None, routes.values()), *names]))
    chosen = {}
    for number, (file, name) in enumerate(routes.items()):
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen[file] = st.selectbox(
                f"Course for file {number + 1}",
                offered,
                offered.index(name) if name else None,
                lambda course: course if course in names else f"{course} (new)",
                key=f"course for {file}",
                placeholder="Choose a course",
                label_visibility="collapsed",
                accept_new_options=True,
                width=360,
            )
            show.text(f"gets {file}")
    return {file: name for file, name in chosen.items() if name} if all(chosen.values()) else ""
