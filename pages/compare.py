"""Is the difference real, and how large?"""

import streamlit as st

from pages.parts import compare_choices, compare_own, compare_result
from pages.widgets import context, show

TITLE = "Compare groups"
IN_A_COURSE = {
    "Groups in a course": compare_choices.groups,
    "Before and after": compare_choices.before_and_after,
}
ELSEWHERE = {
    "Courses": compare_choices.courses,
    "Terms": compare_choices.terms,
    "A file": compare_own.upload,
    "Typed figures": compare_own.typed,
}

offered = [*IN_A_COURSE, *ELSEWHERE] if context.workspace().courses() else list(ELSEWHERE)[2:]
if st.session_state.get("compare_what") not in offered:
    st.session_state["compare_what"] = offered[0]
what = st.session_state["compare_what"]

if what in IN_A_COURSE:
    course, view = context.open_course(TITLE, dated=False, individuals=False)
else:
    show.title(TITLE)
st.segmented_control(
    "What to compare", offered, key="compare_what", required=True, label_visibility="collapsed"
)

if what in IN_A_COURSE:
    compare_result.draw(IN_A_COURSE[what](view), individuals=course.access.individuals)
else:
    study, individuals = ELSEWHERE[what]()
    compare_result.draw(study, individuals=individuals)
