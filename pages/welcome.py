"""The front door: on to the viewer's home page, or a welcome if there are no courses yet."""

import streamlit as st

from analytics.course import clock
from pages.widgets import context, show

HOMES = {"administrator": "courses", "researcher": "benchmark"}

workspace = context.workspace()
home = HOMES.get(workspace.viewer.role, "this_week")
courses = workspace.courses()
if sum(course.access.teaches for course in courses) > 1 and not context.held("course"):
    home = "my_classes"
if courses:
    context.go(home)

show.title("Welcome to StudyPath")
if workspace.viewer.role not in ("owner", "teacher"):
    show.notice(
        "There are no courses for you yet. They appear here once they are added or granted."
    )
    st.stop()

show.answer("See who needs you this week, and what each learner should open next.")
own, demo = st.columns(2, border=True)
with own:
    show.heading("Your own class")
    show.text("Export the activity log from your platform and add it as it is. One file is enough.")
    if st.button("Add your files", type="primary", icon=":material/upload:"):
        context.go("data")
    if st.button("No platform? Write a course here", type="tertiary", icon=":material/edit:"):
        context.go("outline")
if workspace.viewer.role == "owner":
    with demo:
        show.heading("Look around first")
        show.text(
            "Load a simulated school, with several classes over two terms. Nobody in it is real."
        )
        if st.button("Load the demo school", icon=":material/school:"):
            from analytics.demo.school import load_demo

            bar = st.progress(0.0, "Simulating the school")
            load_demo(workspace, today=clock.today(), report=lambda done, _: bar.progress(done))
            st.rerun()
    show.note("Everything stays on this computer. StudyPath sends nothing anywhere.")
