"""Small-group hiding, retention and backups, for the whole workspace."""

import io
from dataclasses import asdict, replace

import streamlit as st

from analytics.course import clock
from analytics.errors import AnalyticsError
from analytics.store import backups, overviews
from analytics.store.workspace import Workspace, WorkspaceSettings
from analytics.wording import counted
from pages.widgets import show
from pages.widgets.drafts import Draft


def rules(workspace: Workspace) -> None:
    now = workspace.setting(WorkspaceSettings)
    draft = Draft("rules", asdict(now))
    with draft.form(border=True):
        smallest = draft.field(
            st.number_input,
            "Outside a teacher's own class, hide groups smaller than",
            3,
            100,
            draft["min_group"],
        )
        label = "Months to keep a course after its last activity, mark or note (0 for no limit)"
        months = draft.field(st.number_input, label, 0, 600, draft["retention_months"] or 0) or None
        show.note("A file without dates, such as a class list, counts from the day it was added.")
        if draft.button("Save"):
            edits = draft.edits({"min_group": smallest, "retention_months": months})
            workspace.save(replace(now, **edits))
            show.saved("Saved. Nothing is deleted until you confirm it below.")
    if now.retention_months:
        _expired(workspace)


def backup(workspace: Workspace) -> None:
    show.heading("Backup")
    if workspace.viewer.role == "owner":
        show.text("One file with every course, names included. “studypath restore” puts it back.")
        show.download(
            "Download a backup", "Backup", "zip", lambda: _zip(workspace), whole_school=True
        )
    else:
        show.text("Backups hold every name, so they are made on the server: studypath backup.")


def _expired(workspace: Workspace) -> None:
    old = overviews.expired(workspace, clock.today())
    show.heading(f"{counted(len(old), 'course')} past the retention period")
    if len(old):
        show.table(
            old, "Past retention", {"course": "Course", "last_active": show.day("Last active")}
        )
        sure = st.checkbox("I want to delete these courses", key=f"expire {list(old['course'])}")
        if sure and st.button("Delete for good", type="primary"):
            for name in old["course"]:
                workspace.delete_course(name)
            show.saved(f"Deleted {counted(len(old), 'course')}.")


def _zip(workspace: Workspace) -> bytes:
    content = io.BytesIO()
    if problems := backups.back_up(workspace, content):
        raise AnalyticsError(" ".join(problems))
    return content.getvalue()
