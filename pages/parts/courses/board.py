"""The board's report, and the school's name that heads it."""

from dataclasses import replace
from datetime import date

import streamlit as st

from analytics.cohorts import Selection
from analytics.cohorts.board import TITLE, board_report
from analytics.store.workspace import WorkspaceSettings
from pages.widgets import context, printing, show
from pages.widgets.drafts import Draft


def draw(chosen: Selection, today: date) -> None:
    workspace = context.workspace()
    show.text(
        "One page with the totals, the trend, gaps between groups, three concerns and room for "
        "comment, for the term and subject chosen above. Every course and every gap follow it."
    )
    printing.offer(
        "Print the report",
        TITLE,
        lambda: board_report(workspace, chosen, today),
        "Its readers are outside every class, so small groups are hidden even in your own.",
    )
    if workspace.viewer.manages:
        now = workspace.setting(WorkspaceSettings)
        draft = Draft("school", {"school_name": now.school_name})
        with draft.form(width=520):
            label = "The school's name, for its heading"
            name = draft.field(st.text_input, label, draft["school_name"], 120)
            if draft.button("Save"):
                workspace.save(replace(now, **draft.edits({"school_name": name.strip()})))
                show.saved("Saved.")
