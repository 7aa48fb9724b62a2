"""The staff who may sign in, what each may open, and the audit log.

A member is added by e-mail address. Their first sign-in ties that address to one account at the
provider, and from then on only the account counts.
"""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection

import pandas as pd

from analytics.errors import AnalyticsError, NotAllowed
from analytics.sign_in import Account
from analytics.store import catalog, removals, sign_ins
from analytics.store.access import OWNER, STAFF_ROLES, Viewer
from analytics.store.removals import Removed
from analytics.store.workspace import Workspace


def viewer_for(workspace: Workspace, email: str | None) -> Viewer | None:
    return catalog.read(workspace.path).members.get(email or "")


def rights(workspace: Workspace, email: str) -> list[str]:
    """A word for each thing that a member has, so that an open tab can tell when one goes.

    An erasure changes a word too, since the tab may show that person.
    """
    known = catalog.read(workspace.path)
    return [*sorted(known.rights(email)), f"erasure {known.last_erasure}"]


def members(workspace: Workspace) -> pd.DataFrame:
    """A row per member: email, role, sees_names, courses (a list of names), has_signed_in."""
    workspace.require_manager()
    known = catalog.read(workspace.path)
    with catalog.reading(workspace.path) as con:
        tied = con.execute("SELECT email FROM members WHERE subject IS NOT NULL").fetchall()
    rows = [
        (
            member.email,
            member.role,
            member.sees_names,
            [name for name, id_ in known.courses.items() if (member.email, id_) in known.grants],
            (member.email,) in tied,
        )
        for member in known.members.values()
    ]
    return pd.DataFrame(rows, columns=["email", "role", "sees_names", "courses", "has_signed_in"])


def add_member(
    workspace: Workspace,
    email: str,
    role: str,
    courses: Iterable[str] = (),
    *,
    sees_names: bool = False,
) -> None:
    """Let a newcomer sign in. An address that is already listed is refused."""
    email, ids = tidy(email), _course_ids(workspace, courses)
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise AnalyticsError(f"“{email}” is not an e-mail address.", "Use their sign-in address.")
    with _changing(workspace, email, listed=False) as con:
        con.execute(
            "INSERT INTO members (email, role, sees_names) VALUES (?, ?, false)", [email, role]
        )
        _set_rights(con, workspace, email, role, sees_names, ids, [])


def change_member(
    workspace: Workspace,
    email: str,
    *,
    role: str | None = None,
    sees_names: bool | None = None,
    give: Iterable[str] = (),
    take: Iterable[str] = (),
) -> None:
    """Change only what is named, so that a course granted a moment ago by someone else stays."""
    email, given, taken = tidy(email), _course_ids(workspace, give), _course_ids(workspace, take)
    with _changing(workspace, email) as con:
        query = "SELECT role, sees_names FROM members WHERE email = ?"
        [(old_role, saw_names)] = con.execute(query, [email]).fetchall()
        role = role or old_role
        if sees_names is None:
            sees_names = bool(saw_names) and role == "administrator"
        _set_rights(con, workspace, email, role, sees_names, given, taken)


def remove_member(workspace: Workspace, email: str) -> None:
    email = tidy(email)
    with _changing(workspace, email) as con:
        con.execute("DELETE FROM members WHERE email = ?", [email])
        con.execute("DELETE FROM grants WHERE email = ?", [email])
        _keep_an_administrator(con, workspace)
        catalog.log(con, workspace.viewer, "change access", detail=f"{email} removed")
        sign_ins.end_everywhere(workspace.path, email)


def reset_account(workspace: Workspace, email: str) -> None:
    """Sign a member out everywhere. The next account to sign in with their address is theirs."""
    email = tidy(email)
    with _changing(workspace, email) as con:
        con.execute("UPDATE members SET issuer = NULL, subject = NULL WHERE email = ?", [email])
        catalog.log(con, workspace.viewer, "change access", detail=f"{email}'s account reset")
        sign_ins.end_everywhere(workspace.path, email)


def recognise(workspace: Workspace, account: Account) -> str:
    """The listed address of the member who has this account. A first sign-in ties the two."""
    identity = [account.issuer, account.subject]
    with catalog.reading(workspace.path) as con:
        query = "SELECT email FROM members WHERE issuer = ? AND subject = ?"
        if known := con.execute(query, identity).fetchone():
            return known[0]
    email = account.verified_email()
    ask = "Ask your school's StudyPath administrator."
    if not (viewer := viewer_for(workspace, email)):
        raise NotAllowed(f"{email} has no access here.", ask)
    with catalog.writing(workspace.path) as con:
        tied = con.execute(
            "UPDATE members SET issuer = ?, subject = ? "
            "WHERE email = ? AND (subject IS NULL OR (issuer = ? AND subject = ?)) RETURNING email",
            [*identity, email, *identity],
        ).fetchall()
        if not tied:
            raise NotAllowed(f"{email} belongs to another account here.", ask)
        catalog.log(con, viewer, "first sign-in")
    return email


def audit_log(workspace: Workspace) -> pd.DataFrame:
    """A row per entry, newest first: time, actor, action, course, detail."""
    workspace.require_manager()
    with catalog.reading(workspace.path) as con:
        query = "SELECT * FROM audit ORDER BY time DESC, rowid DESC"
        return pd.read_sql(query, con, parse_dates={"time": {"format": "ISO8601"}})


def tidy(email: str) -> str:
    return email.strip().lower()


@contextmanager
def _changing(workspace: Workspace, email: str, *, listed: bool = True) -> Iterator[Connection]:
    """An administrator's transaction, about someone who must be `listed` or must not be."""
    workspace.require_manager()
    with catalog.writing(workspace.path) as con:
        found = con.execute("SELECT 1 FROM members WHERE email = ?", [email]).fetchall()
        if listed and not found:
            raise AnalyticsError(f"{email} has no access.", "Add them first.")
        if found and not listed:
            raise AnalyticsError(f"{email} already has access.", "Choose them to change it.")
        before = _rights(con, email)
        yield con
        if not before <= _rights(con, email):  # no restore may give back what was taken
            lost = Removed("staff", "", sign_ins.hashed(email), secrets.randbits(48))
            removals.record(workspace.path, [lost])


def _rights(con: Connection, email: str) -> set[tuple]:
    query = """SELECT 'role', role FROM members WHERE email = ?1
               UNION SELECT 'names', '' FROM members WHERE email = ?1 AND sees_names
               UNION SELECT issuer, subject FROM members WHERE email = ?1 AND subject IS NOT NULL
               UNION SELECT 'course', course_id FROM grants WHERE email = ?1"""
    return set(con.execute(query, [email]))


def _course_ids(workspace: Workspace, names: Iterable[str]) -> list[str]:
    workspace.require_manager()
    return [workspace.course(name).course_id for name in names]


def _set_rights(
    con: Connection,
    workspace: Workspace,
    email: str,
    role: str,
    sees_names: bool,
    given: list[str],
    taken: list[str],
) -> None:
    if role not in STAFF_ROLES:
        raise AnalyticsError(f"“{role}” is not a role.", f"Choose {', '.join(STAFF_ROLES)}.")
    if sees_names and role != "administrator":
        raise AnalyticsError("Only an administrator can be allowed to see all learners' names.")
    con.execute(
        "UPDATE members SET role = ?, sees_names = ? WHERE email = ?", [role, sees_names, email]
    )
    for course_id in given:
        con.execute("INSERT OR IGNORE INTO grants VALUES (?, ?)", [email, course_id])
    for course_id in taken:
        con.execute("DELETE FROM grants WHERE email = ? AND course_id = ?", [email, course_id])
    _keep_an_administrator(con, workspace)
    query = "SELECT name FROM grants JOIN courses USING (course_id) WHERE email = ? ORDER BY 1"
    courses = ", ".join(name for (name,) in con.execute(query, [email]).fetchall())
    rights = f"{email} is {role}" + (", and sees names" if sees_names else "")
    detail = f"{rights}; courses: {courses or 'none'}"
    catalog.log(con, workspace.viewer, "change access", detail=detail)


def _keep_an_administrator(con: Connection, workspace: Workspace) -> None:
    left = con.execute("SELECT 1 FROM members WHERE role = 'administrator'").fetchall()
    if not left and workspace.viewer != OWNER:
        raise AnalyticsError("That would leave no administrator.", "Appoint another one first.")
