"""The staff who may sign in, what each may open, and the audit log."""

import re
from collections.abc import Iterable

import pandas as pd

from analytics.errors import AnalyticsError
from analytics.store import catalog
from analytics.store.access import OWNER, STAFF_ROLES, Viewer
from analytics.store.database import Connection
from analytics.store.tables import select
from analytics.store.workspace import Workspace


def viewer_for(workspace: Workspace, email: str | None) -> Viewer | None:
    return catalog.read(workspace.file).members.get(email or "")


def members(workspace: Workspace) -> pd.DataFrame:
    """email, role, sees_names, courses (a list of names)."""
    workspace.require_manager()
    known = catalog.read(workspace.file)
    rows = [
        (
            member.email,
            member.role,
            member.sees_names,
            [name for name, id_ in known.courses.items() if (member.email, id_) in known.grants],
        )
        for member in known.members.values()
    ]
    return pd.DataFrame(rows, columns=["email", "role", "sees_names", "courses"])


def set_member(
    workspace: Workspace,
    email: str,
    role: str,
    courses: Iterable[str] = (),
    *,
    sees_names: bool = False,
) -> None:
    """Add someone, or replace their role and courses."""
    workspace.require_manager()
    email = email.strip().lower()
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise AnalyticsError(f"“{email}” is not an e-mail address.", "Use their sign-in address.")
    if role not in STAFF_ROLES:
        raise AnalyticsError(f"“{role}” is not a role.", f"Choose {', '.join(STAFF_ROLES)}.")
    if sees_names and role != "administrator":
        raise AnalyticsError("Only an administrator can be allowed to see all learners' names.")
    granted = {course.course_id: course.name for course in map(workspace.course, courses)}
    with workspace.file.write() as con:
        con.execute("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", [email, role, sees_names])
        con.execute("DELETE FROM grants WHERE email = ?", [email])
        con.execute("INSERT INTO grants SELECT ?, unnest(?::TEXT[])", [email, list(granted)])
        _keep_an_administrator(con, workspace)
        rights = f"{email} is {role}" + (", and sees names" if sees_names else "")
        detail = f"{rights}; courses: {', '.join(granted.values()) or 'none'}"
        catalog.log(con, workspace.viewer, "change access", detail=detail)


def remove_member(workspace: Workspace, email: str) -> None:
    workspace.require_manager()
    email = email.strip().lower()
    if not viewer_for(workspace, email):
        raise AnalyticsError(f"{email} has no access.", "`studypath members` lists who has.")
    with workspace.file.write() as con:
        con.execute("DELETE FROM members WHERE email = ?", [email])
        con.execute("DELETE FROM grants WHERE email = ?", [email])
        _keep_an_administrator(con, workspace)
        catalog.log(con, workspace.viewer, "change access", detail=f"{email} removed")


def audit_log(workspace: Workspace) -> pd.DataFrame:
    """time, actor, action, course, detail; newest first."""
    workspace.require_manager()
    with workspace.file.read() as con:
        return select(con, "FROM audit ORDER BY rowid DESC")


def _keep_an_administrator(con: Connection, workspace: Workspace) -> None:
    left = con.execute("FROM members WHERE role = 'administrator'").fetchall()
    if not left and workspace.viewer != OWNER:
        raise AnalyticsError("That would leave no administrator.", "Appoint another one first.")
