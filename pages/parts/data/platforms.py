"""How to get the files out of the teacher's own platform."""

from html import escape

import streamlit as st

# By platform: each file, the most useful first, and where it is.
FILES = {
    "Moodle": {
        "Activity log": "In your course: Reports › Logs › Get these logs › Download.",
        "Marks": "Grades › Export › Download.",
        "Class list": "Participants › select all › Download table data.",
        "Lessons and due dates": "More › Course reuse › Backup. Download the .mbz file.",
    },
    "Canvas": {
        "Marks": "In your course: Grades › Export › Export Entire Gradebook.",
        "Activity": "Course Analytics › Reports › Course Activity.",
        "Lessons and due dates": "Settings › Export Course Content › Course › Create Export.",
    },
    "Google Classroom": {
        "Marks and due dates": "Open any assignment › Student work › Settings (the cog) › "
        "Download all grades as CSV.",
        "Quiz or survey": "In Google Forms: Responses › More (⋮) › Download responses.",
    },
    "Teams": {
        "Marks": "In your class: Grades › Export to Excel.",
        "Attendance": "Open the meeting › Attendance › Download.",
        "Quiz or survey": "In Microsoft Forms: Responses › Open in Excel.",
    },
    "Blackboard": {
        "Marks": "Grade Center › Work Offline › Download. In Ultra: Gradebook › Download.",
        "Lessons": "Packages and Utilities › Export/Archive Course › Export Common Cartridge "
        "Package (not in Ultra).",
    },
    "Brightspace": {
        "Marks": "In your course: Grades › Enter Grades › Export.",
        "Lessons": "Course Admin › Import/Export/Copy Components › Export as Common Cartridge.",
    },
    "My own spreadsheet": {
        "Marks": "A row for each learner, and a column for each piece of work.",
        "Attendance": "A row for each learner, and a column for each lesson's date.",
    },
}


def draw() -> None:
    chosen = st.pills(
        "Where is your class? The first file is enough to begin.",
        list(FILES),
        default=next(iter(FILES)),
        required=True,
        key="platform",
        persist_state="session",
    )
    lines = (f"<b>{escape(what)}.</b> {escape(where)}" for what, where in FILES[chosen].items())
    st.html(f'<p class="sp-text">{"<br>".join(lines)}</p>')
