"""Teams' and Zoom's reports of who joined a meeting. The store works out who did not."""

import re
from itertools import pairwise

import pandas as pd

from analytics.course import col
from analytics.course.vocabulary import PRESENT
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import names_people, who
from analytics.ingest.columns.lessons import session_names
from analytics.ingest.reading.table import NO_TIME, Table
from analytics.ingest.reading.times import parse_times
from analytics.ingest.sources.source import Source
from analytics.ingest.vocabulary import spellings, squash
from analytics.store.batch import MEETINGS, Batch

TEAMS, ZOOM = MEETINGS
ACTION = "user action|benutzeraktion|acción del usuario|action de l’utilisateur|ação do usuário"
STAMP = "timestamp|zeitstempel|marca de tiempo|horodatage|date et heure|carimbo de data/hora"
STARTED = "start time|meeting start time"
HOST = "host|host name|host email|user email|user name"
BRIEF_MINUTES = 5
_ASIDE = re.compile(r" ?\([^()]*\)$")  # "(Guest)", "(Host)", or the name that they joined under


def _about(table: Table, labels: str) -> list[str]:
    """What the rows over the header say of the meeting: Teams beside a label, Zoom under it."""
    rows, wanted = [*table.above, [""] * len(table.headers)], spellings(labels)
    found = (
        (row[1] if not any(row[2:]) else under[at])
        for row, under in pairwise(rows)
        for at, label in enumerate(row)
        if squash(label) in wanted
    )
    return list(filter(None, found))


def _people(table: Table) -> pd.DataFrame:
    people = who(table)
    if (login := table.find("participant id (upn)")) is not None:
        table.use(login, "who")
        people["email"] = people.get("email", table.text(None)).fillna(table.text(login))
    said = people.reindex(columns=["name", "email"]).astype("str").apply(lambda c: c.str.lower())
    hosts = {
        part.strip() for host in _about(table, HOST) for part in re.split("[()]", host.lower())
    }
    people["name"] = people.get("name", table.text(None)).str.replace(_ASIDE, "", regex=True)
    # Everyone is a presenter unless the organiser says otherwise.
    is_host = table.text(table.column("role")).str.contains("(?i)organi[sz]|host")
    is_host |= said["name"].str.contains(r"\((?:co-?)?host\)") | said["email"].isin(hosts)
    is_host |= people["name"].str.lower().isin(hosts)
    if not (is_host.any() or hosts):
        table.note("The report does not say who was host. Make them staff under Data › Class list.")
    return people.assign(acts_as_staff=is_host)


def _times(table: Table, joined: int | None) -> tuple[pd.Series, pd.Series]:
    """For each row, when its meeting began and how long the person stayed."""
    left, began = table.column("leave_time"), _about(table, STARTED)[:1]
    cells = [table.raw(joined), table.raw(left), pd.Series(began, dtype="str")]
    parsed = parse_times(table, pd.concat(cells, ignore_index=True)).to_numpy()
    rows = len(table.cells)
    came, went = (pd.Series(parsed[at : at + rows], table.cells.index) for at in (0, rows))
    for column in (joined, left):
        table.use(column, "when")
    if joined is None:  # Zoom's list of unique users
        came[:] = parsed[-1]
    table.reject_cells(cells[0].notna() & came.isna(), "Not a real date", joined)
    start = came.groupby(came.dt.normalize()).transform("min")
    if began and pd.notna(parsed[-1]):
        start = start.where((came - parsed[-1]).abs() > pd.Timedelta(hours=12), parsed[-1])
    elif start.nunique() == 1:
        start = start.fillna(start.min())
    return start.dt.floor("min"), went - came


def _read(table: Table) -> Batch:
    later = table.cells[0].str.match(r"\d\. \w") & table.cells.iloc[:, 1:].eq("").all(axis=1)
    table.exclude(later.cummax(), "A later part of the report, about the same people")
    waiting = table.text(table.find("in waiting room"), str.lower) == "yes"
    table.exclude(waiting, "Only in the waiting room")
    people = _people(table)
    action, joined = table.find(ACTION), table.column("join_time")
    table.use(action, "detail", "Joining or leaving, they were there")
    for length in ("duration_minutes", "duration_seconds"):
        table.skip(table.column(length), "Anyone who joined is present, however briefly")
    start, stayed = _times(table, table.find(STAMP) if action is not None else joined)
    table.reject(start.isna(), NO_TIME)
    session = session_names(table, start, table.text(None))
    rows = pd.DataFrame({"session": session, "time": start, "status": PRESENT})
    batch = assemble(table, people, attendance=rows)
    visits = pd.DataFrame(batch.attendance).assign(stayed=stayed)
    minutes = visits.groupby(["person", "session"])["stayed"].sum(min_count=1)
    brief = int((minutes < pd.Timedelta(minutes=BRIEF_MINUTES)).sum())
    though = f", though {brief:,} stayed under {BRIEF_MINUTES} minutes" if brief else ""
    table.note(f"Anyone who joined is present{though}. The rest of the class list is absent.")
    return batch


def _lists_people(table: Table) -> bool:
    """A log may say when each visit to a resource began and ended."""
    return names_people(table) and not table.gives(col.RESOURCE)


def _is_zoom(table: Table) -> bool:
    timed = table.gives("join_time") or bool(_about(table, STARTED))
    return _lists_people(table) and timed and table.gives("duration_minutes")


def _is_teams(table: Table) -> bool:
    timed = table.gives("join_time", "leave_time")
    return _lists_people(table) and (timed or table.has(ACTION, STAMP))


SOURCES = (
    Source(ZOOM, "Zoom report of a meeting", _is_zoom, _read),
    Source(TEAMS, "Teams report of a meeting", _is_teams, _read),
)
