"""Gives the pages the workspace as the signed-in member may see it, anew on every run."""

from pathlib import Path
from urllib.parse import unquote

import streamlit as st

from analytics.errors import NotAllowed
from analytics.sign_in import SignIn
from analytics.store import members
from analytics.store.workspace import Workspace
from pages.shell.guard import MEMBER_HEADER
from pages.widgets import drafts, show

WATCH = Path(__file__).with_name("watch.js").read_text("utf-8")
SIGN_OUT = """<form action="/account/sign-out" method="post">
<button class="sp-button">Sign out</button></form>"""


def admit(sign_in: SignIn | None) -> Workspace:
    """Put the viewer's workspace where the pages find it."""
    workspace, before = Workspace(), st.session_state.get("workspace")
    if sign_in:
        viewer = members.viewer_for(workspace, signed_in_email())
        if viewer is None:
            st.session_state.clear()
            raise NotAllowed("You are not signed in.", "Reload the page.")
        workspace = Workspace(viewer=viewer)
    email = workspace.viewer.email
    if before and before.viewer.email != email:
        st.session_state.clear()
    elif before and before.rights_withdrawn():
        # Receipts and results from when they could see more go. Their place and typing stay.
        for key in map(str, list(st.session_state)):
            if not (key.endswith((" tab", " open")) or drafts.is_part_of_one(key)):
                del st.session_state[key]
    st.session_state["workspace"] = workspace
    st.session_state["last erasure"] = workspace.last_erasure()
    st.session_state["public_url"] = sign_in.public_url if sign_in else None
    drafts.begin()
    if sign_in:
        drawn_for = {"email": email, "rights": members.rights(workspace, email)}
        watch = st.components.v2.component("watch", js=WATCH)
        watch(key="watch", data=drawn_for, on_lost_change=lambda: None)
    return workspace


def signed_in_email() -> str:
    return unquote(st.context.headers.get(MEMBER_HEADER, ""))


def sign_out_screen() -> None:
    show.title("Sign out")
    show.text(
        f"You are signed in as {signed_in_email()}. This signs out every tab of this browser."
    )
    st.html(SIGN_OUT)
