"""Who may sign in, and the audit log."""

import streamlit as st

from analytics import wording
from analytics.store import members
from analytics.store.access import STAFF_ROLES
from pages.widgets import context, show

show.title("Staff access")
workspace = context.workspace()
staff = members.members(workspace)
if context.public_url():
    show.answer(f"{wording.counted(len(staff), 'person', 'people')} can sign in.")
else:
    show.answer(
        "Only this computer can open StudyPath, and nobody needs to sign in.",
        "The list below applies once sign-in is set up, as docs/school.md describes.",
    )


def audit_log() -> None:
    columns = {
        "time": st.column_config.DatetimeColumn("When", format="D MMM YYYY, HH:mm"),
        "actor": "Who",
        "action": "Did",
        "course": "Course",
        "detail": "Detail",
    }
    show.table(members.audit_log(workspace), "Audit log", columns, lazy=True)


def people() -> None:
    if len(staff):
        columns = {
            "email": "E-mail",
            "role": "Role",
            "sees_names": "Sees all names",
            "courses": "Courses",
        }
        show.table(staff.assign(courses=staff["courses"].map("; ".join)), "Staff", columns)
    by_email = staff.set_index("email").to_dict("index")
    chosen = None
    if by_email:
        chosen = st.selectbox("Change someone", by_email, None, placeholder="Or add someone below")
    now = by_email.get(chosen, {"role": "teacher", "courses": [], "sees_names": False})
    with st.form(f"member {chosen}"):
        email = chosen or st.text_input("E-mail address that they sign in with")
        role = st.radio(
            "Role",
            STAFF_ROLES,
            STAFF_ROLES.index(now["role"]),
            format_func=str.capitalize,
            captions=["Their own courses", "Totals for every course", "Pseudonyms, where granted"],
            horizontal=True,
        )
        courses = st.multiselect(
            "Courses that they teach or study", workspace.course_names(), now["courses"]
        )
        sees_names = st.checkbox(
            "This administrator may see learners' names (each look is logged)", now["sees_names"]
        )
        with st.container(horizontal=True):
            if st.form_submit_button("Save", type="primary"):
                members.set_member(workspace, email, role, courses, sees_names=sees_names)
                show.saved(f"Saved {email}.")
            if chosen and st.form_submit_button("Remove access"):
                members.remove_member(workspace, email)
                show.saved(f"{email} can no longer sign in.")


show.tabs({"People": people, "Audit log": audit_log}, "access")
