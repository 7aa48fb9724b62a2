"""Files that arrived by themselves, and need an answer before they can go in."""

import streamlit as st

from analytics.store.workspace import Workspace
from analytics.sync import waiting as synced
from analytics.wording import counted
from pages.parts.data import upload
from pages.widgets import show


def draw(workspace: Workspace) -> None:
    if files := synced.waiting(workspace):
        with st.container(border=True):
            _ask(workspace, files)
    else:
        st.session_state.pop("chosen files", None)


def _ask(workspace: Workspace, files: list[synced.Waiting]) -> None:
    needs = "needs" if len(files) == 1 else "need"
    show.heading(f"{counted(len(files), 'file')} from the school's folder {needs} your answer")
    by_path = {str(one.file.path): one for one in files}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        path = st.selectbox(
            "File",
            list(by_path),
            format_func=lambda path: by_path[path].label,
            key="waiting file",
            width=520,
        )
        one = by_path[path]
        if st.button("Leave it out", icon=":material/block:", help="Until the file changes."):
            synced.leave_out(workspace, one)
            show.saved(f"{one.label} is left out until it changes.")
    ids = [path, one.file.stamp, synced.erasures(workspace)]
    chosen = st.session_state.get("chosen files")
    if chosen is None or chosen.ids != ids:
        opened = synced.opened(workspace, one)
        # Another course's file may have the same name, and must not inherit its answers.
        for key in [key for key in st.session_state if one.file.name in str(key)]:
            del st.session_state[key]
        chosen = st.session_state["chosen files"] = upload.Chosen(
            ids,
            opened.files,
            course=one.course,
            then=lambda receipts: synced.added(workspace, opened, receipts),
        )
    upload.work_on(workspace, chosen)
