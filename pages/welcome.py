"""The front door: on to the viewer's home page, or a welcome if there are no courses yet."""

import streamlit as st

from analytics.course import clock
from analytics.locations import APP
from pages.parts.data import platforms
from pages.parts.outline.new_courses import BY_HAND
from pages.widgets import context, show

workspace = context.workspace()
is_teacher = workspace.viewer.role in ("owner", "teacher")
home = "this_week" if is_teacher else "courses"
courses = workspace.courses()
if sum(course.access.teaches for course in courses) > 1 and not context.held("course"):
    home = "my_classes"
if courses:
    context.go(home)

show.title("Welcome to StudyPath")
if not is_teacher:
    show.notice(
        "There are no courses for you yet. They appear here once they are added or granted."
    )
    st.stop()

show.answer(
    "Add one file from your class, and see what to do this week.",
    "A gradebook, a register or an activity log is enough. Add it just as you exported it.",
)
st.html(APP / "pages" / "parts" / "welcome.html")
with st.container(horizontal=True, vertical_alignment="center"):
    if st.button("Add your file", type="primary", icon=":material/upload:"):
        context.go("data")
    demo = workspace.viewer.role == "owner" and st.button(
        "Look around a simulated school", icon=":material/school:"
    )
    if st.button(BY_HAND, type="tertiary", icon=":material/edit:"):
        context.go("data", fold=BY_HAND)
if demo:
    from analytics.demo.school import load_demo

    bar = st.progress(0.0, "Simulating the school")
    load_demo(workspace, today=clock.today(), report=lambda done, _: bar.progress(done))
    st.rerun()

show.heading("How to get the file")
platforms.draw()
where = "your school's server" if context.public_url() else "this computer"
show.note(f"Everything stays on {where}. StudyPath sends nothing anywhere.")
