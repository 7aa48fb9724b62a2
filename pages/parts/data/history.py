"""A course's past imports, each of which can be taken back."""

import streamlit as st

from analytics import wording
from analytics.ingest.importing import undo
from analytics.store import imports
from analytics.store.course import Course
from pages.parts.data.receipt import COUNTS, taken_back
from pages.widgets import show


def draw(course: Course) -> None:
    past = imports.past_imports(course)[::-1]
    if past.empty:
        return
    show.heading(f"{wording.counted(len(past), 'file')} added to this course")
    columns = {"file": "File", "imported_at": show.day("Added")}
    columns |= {name: look for name, look in COUNTS.items() if past[name].any()}
    if past["first_event"].notna().any():
        columns |= {"first_event": show.day("Activity from"), "last_event": show.day("To")}
    show.table(past, "Past imports", columns)

    labels = {
        row.id: f"{row.file}, added {wording.day(row.imported_at)} at {row.imported_at:%H:%M}"
        for row in past.itertuples()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect(
            "Take a file back. Later files, your notes and your corrections stay.",
            list(labels),
            format_func=labels.__getitem__,
            placeholder="Choose files",
            width=520,
            key=f"undo {course.course_id}",
        )
        if st.button("Undo", icon=":material/undo:", disabled=not chosen):
            undone = undo(course, *chosen)
            taken_back(course.workspace, course.name, f"Took back {', '.join(undone['file'])}.")
