"""Who is looking. It is asked on every run, so a change of access holds from the next click."""

import streamlit as st

from analytics.sign_in import SignIn, email_of
from analytics.store.members import viewer_for
from analytics.store.workspace import Workspace
from pages.widgets import show


def admit(sign_in: SignIn | None) -> Workspace | None:
    """Put the viewer's workspace where the pages find it, or return None and leave nothing."""
    workspace: Workspace | None = Workspace()
    if sign_in:
        viewer = viewer_for(Workspace(), signed_in_email())
        workspace = Workspace(viewer=viewer) if viewer else None
    before = st.session_state.get("workspace")
    if before and (workspace is None or before.rights_withdrawn()):
        st.session_state.clear()  # receipts and results from when they could see more
    if workspace:
        st.session_state["workspace"] = workspace
        st.session_state["public_url"] = sign_in.public_url if sign_in else None
    return workspace


def signed_in_email() -> str | None:
    return email_of(st.user.to_dict())


def sign_in_screen() -> None:
    st.title("StudyPath", anchor=False)
    if email := signed_in_email():
        show.notice(f"{email} has no access here. Ask your school's StudyPath administrator.")
        st.button("Use another account", on_click=st.logout)
    else:
        show.text("Staff sign in with their school account. Learners use their personal link.")
        st.button("Sign in", on_click=st.login, type="primary")


def sign_out_screen() -> None:
    st.title("Sign out", anchor=False)
    show.text(f"You are signed in as {signed_in_email()}.")
    st.button("Sign out", on_click=st.logout, type="primary")
