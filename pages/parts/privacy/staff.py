"""Who may sign in, and the audit log."""

from typing import Any

import streamlit as st

from analytics import wording
from analytics.store import members
from analytics.store.access import STAFF_ROLES
from analytics.store.workspace import Workspace
from pages.widgets import context, show
from pages.widgets.drafts import Draft

NEWCOMER = {"role": "teacher", "sees_names": False, "courses": []}
COLUMNS = {
    "email": "E-mail",
    "role": "Role",
    "sees_names": "Sees all names",
    "has_signed_in": "Has signed in",
    "courses": "Courses",
}


def audit_log(workspace: Workspace) -> None:
    columns = {
        "time": st.column_config.DatetimeColumn("When", format="D MMM YYYY, HH:mm"),
        "actor": "Who",
        "action": "Did",
        "course": "Course",
        "detail": "Detail",
    }
    show.table(members.audit_log(workspace), "Audit log", columns, lazy=True)


def draw(workspace: Workspace) -> None:
    staff = members.members(workspace)
    by_email = staff.set_index("email").to_dict("index")
    if context.public_url():
        show.heading(f"{wording.counted(len(staff), 'person', 'people')} can sign in")
    else:
        show.note("This list applies once sign-in is set up, as docs/school.md describes.")
    if (gone := st.session_state.get("member")) and gone not in by_email:
        show.problem(f"{gone} was removed while you had them open, so nothing was saved.")
    chosen = None
    if by_email:
        show.table(staff.assign(courses=staff["courses"].map("; ".join)), "Staff", COLUMNS)
        hint = "Or add someone below"
        chosen = st.selectbox("Change someone", by_email, None, key="member", placeholder=hint)
    if chosen:
        _change(workspace, chosen, by_email[chosen])
    else:
        _add(workspace)


def _add(workspace: Workspace) -> None:
    draft = _draft(workspace, "new member", NEWCOMER)
    with draft.form(border=True):
        email = draft.field(st.text_input, "E-mail address that they sign in with")
        role, courses, sees_names = _rights(draft)
        if draft.button("Add", type="primary"):
            granted = _named(workspace, courses)
            members.add_member(workspace, email, role, granted, sees_names=sees_names)
            show.saved(f"Added {members.tidy(email)}.")


def _change(workspace: Workspace, email: str, member: dict[str, Any]) -> None:
    draft = _draft(workspace, f"member {email}", member)
    with draft.form(border=True):
        role, courses, sees_names = _rights(draft)
        with st.container(horizontal=True):
            save, remove = draft.button("Save", type="primary"), draft.button("Remove access")
            reset = st.button(
                "Reset account",
                key=f"reset {email}",
                help="Signs them out. The next account to sign in with this address is theirs.",
            )
    if save:
        edits = draft.edits({"Role": role, "Sees all names": sees_names})
        members.change_member(
            workspace,
            email,
            role=edits.get("Role"),
            sees_names=edits.get("Sees all names"),
            give=_named(workspace, courses - draft["courses"]),
            take=_named(workspace, draft["courses"] - courses),
        )
        show.saved(f"Saved {email}.")
    if remove:
        members.remove_member(workspace, email)
        del st.session_state["member"]
        show.saved(f"{email} can no longer sign in.")
    if reset:
        members.reset_account(workspace, email)
        show.saved(f"{email} is signed out, and can sign in with a new account.")


def _draft(workspace: Workspace, key: str, member: dict[str, Any]) -> Draft:
    names = {course.course_id: course.name for course in workspace.courses()}
    granted = {course_id for course_id, name in names.items() if name in member["courses"]}
    fields = {"Role": member["role"], "Sees all names": member["sees_names"], "courses": granted}
    return Draft(key, fields | {"names": names})


def _rights(draft: Draft) -> tuple[str, set[str], bool]:
    """The role, the courses' ids and the permission to see names, as chosen in the form."""
    role = draft.field(
        st.radio,
        "Role",
        STAFF_ROLES,
        STAFF_ROLES.index(draft["Role"]),
        format_func=str.capitalize,
        captions=["Their own courses", "Totals for every course", "Chosen courses, without names"],
        horizontal=True,
    )
    offered = draft["names"]
    courses = draft.field(
        st.multiselect,
        "Courses that they teach or study",
        list(offered),
        [course_id for course_id in offered if course_id in draft["courses"]],
        format_func=offered.__getitem__,
    )
    label = "This administrator may see learners' names (each look is logged)"
    return role, set(courses), draft.field(st.checkbox, label, draft["Sees all names"])


def _named(workspace: Workspace, course_ids: set[str]) -> list[str]:
    """Today's names of those that have not been deleted since the form opened."""
    return [course.name for course in workspace.courses() if course.course_id in course_ids]
