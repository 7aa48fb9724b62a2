"""Which courses are older than the school wants to keep."""

from datetime import date

import pandas as pd

from analytics.store.catalog import WorkspaceSettings
from analytics.store.overviews import course_list
from analytics.store.tables import select
from analytics.store.workspace import Workspace


def expired(workspace: Workspace, today: date, months: int | None = None) -> pd.DataFrame:
    """course, last_active: its last event, or for a course with no log the day it was added."""
    workspace.require_manager()
    months = months or workspace.setting(WorkspaceSettings).retention_months
    if months is None:
        return pd.DataFrame(columns=["course", "last_active"])
    with workspace.file.read() as con:
        added = select(con, "SELECT name AS course, created_at FROM courses")
    courses = course_list(workspace).merge(added)
    courses["last_active"] = courses["last_event"].fillna(courses["created_at"])
    old = courses["last_active"] < pd.Timestamp(today) - pd.DateOffset(months=months)
    return courses.loc[old & courses["problem"].isna(), ["course", "last_active"]]
