"""Storing each row of a log once, however many weekly files repeat it.

A row of `import_events` belongs to a set of imports, and `import_sets` says which. A file is thus
still exactly its own rows, so undoing it leaves what the others brought.
"""

from datetime import datetime

import numpy as np
import pandas as pd

from analytics.store import tables
from analytics.store.batch import MOODLE_DATABASE
from analytics.store.engines import Connection

ROW = "record, step, resource_id, action, label, daily, count, duration_seconds"  # and `time`


def add(con: Connection, import_id: int, events: pd.DataFrame) -> tuple[datetime, datetime]:
    """Store a batch's events, once its people and its row in `imports` are there.

    Returns the times of the first and the last.
    """
    [(kind,)] = con.execute("SELECT kind FROM imports WHERE import_id = ?", [import_id]).fetchall()
    query = "SELECT person, record FROM import_people WHERE import_id = ?"
    records = dict(con.execute(query, [import_id]).fetchall())
    person, persons = pd.factorize(events["person"], use_na_sentinel=False)
    record = pd.array([records.get(one) for one in persons], dtype="Int32").take(person)
    [(own,)] = con.execute(
        """INSERT INTO import_sets SELECT coalesce(max(held_by), 0) + 1, ? FROM import_sets
           RETURNING held_by""",
        [import_id],
    ).fetchall()
    rows = events.drop(columns="person").assign(record=record, step=_steps(events, person, kind))
    tables.insert(con, "import_events", rows, held_by=own)
    [span] = con.execute(
        """UPDATE imports SET first_event = first, last_event = last
           FROM (SELECT min(time) AS first, max(time) AS last FROM import_events WHERE held_by = ?)
           WHERE import_id = ? RETURNING first_event, last_event""",
        [own, import_id],
    ).fetchall()
    if kind != MOODLE_DATABASE:  # it gives each row once, and `standing` must know its own
        _share(con, import_id, own)
    return span


def drop_orphans(con: Connection) -> None:
    """Delete the rows that no import holds any longer."""
    con.execute("DELETE FROM import_events WHERE held_by NOT IN (SELECT held_by FROM import_sets)")


def _steps(events: pd.DataFrame, person: np.ndarray, kind: str) -> np.ndarray:
    """Each row's place among one person's rows of the same time. A day's totals have no order."""
    steps = np.zeros(len(events), dtype="int32")
    timed = (
        ~events["daily"].eq(True).to_numpy(bool, na_value=False)
        if "daily" in events
        else steps == 0
    )
    time = events["time"].to_numpy("datetime64[us]")[timed]
    gaps = np.diff(time)
    forwards, backwards = (gaps > np.timedelta64(0)).sum(), (gaps < np.timedelta64(0)).sum()
    newest_first = backwards > forwards or (backwards == forwards and kind == "moodle-log")
    # One number for each person and time. A log is nearly in this order, so it sorts quickly.
    _, moment = np.unique(time.view("int64"), return_inverse=True)
    together = moment * (person.max() + 1) + person[timed]
    rows = np.flatnonzero(timed)
    if newest_first:
        together, rows = together[::-1], rows[::-1]
    order = together.argsort(kind="stable")
    steps[rows[order]] = np.arange(len(order)) - together[order].searchsorted(together[order])
    return steps


def _share(con: Connection, import_id: int, own: int) -> None:
    """Drop a new import's rows that are stored already, and add it to the stored rows' sets."""
    query = "SELECT first_event, last_event, time_zone IS NULL FROM imports WHERE import_id = ?"
    [(first, last, local)] = con.execute(query, [import_id]).fetchall()
    # A change of zone moves only the rows of files that stated theirs, so those are kept apart.
    [(earlier,)] = con.execute(
        """SELECT list(DISTINCT held_by) FROM import_sets JOIN imports USING (import_id)
           WHERE import_id < ? AND first_event <= ? AND last_event >= ?
             AND (time_zone IS NULL) = ? AND kind <> ?""",
        [import_id, last, first, local, MOODLE_DATABASE],
    ).fetchall()
    if not earlier:
        return
    compared = f"held_by IN {(own, *earlier)} AND time BETWEEN '{first}' AND '{last}'"
    # Like rows pair off one to one. What is left over on either side is unpaired.
    con.execute(f"""
        CREATE OR REPLACE TEMP TABLE unpaired AS
        WITH compared AS (
            SELECT rowid AS id, time, hash({ROW}) AS content, if(held_by = {own}, 1, -1) AS side
            FROM import_events WHERE {compared}),
        uneven AS (
            SELECT time, content, sum(side) AS surplus FROM compared GROUP BY ALL
            HAVING surplus <> 0)
        SELECT id FROM compared JOIN uneven USING (time, content) WHERE side = sign(surplus)
        QUALIFY row_number() OVER (PARTITION BY time, content ORDER BY id DESC) <= abs(surplus)""")
    paired = f"coalesce({compared}, false) AND rowid NOT IN (FROM unpaired)"
    con.execute(f"DELETE FROM import_events WHERE held_by = {own} AND {paired}")
    sets = con.execute(f"""
        SELECT held_by, bool_and(paired)
        FROM (SELECT held_by, {paired} AS paired FROM import_events)
        GROUP BY held_by HAVING bool_or(paired) ORDER BY held_by""").fetchall()
    # A set that the new file repeats only in part is split in two.
    split = {old: own + 1 + at for at, old in enumerate(old for old, whole in sets if not whole)}
    if split:
        moved = f"CASE held_by {' '.join(f'WHEN {a} THEN {b}' for a, b in split.items())} END"
        among = f"held_by IN {list(split)}"
        con.execute(f"UPDATE import_events SET held_by = {moved} WHERE {among} AND {paired}")
        con.execute(
            f"INSERT INTO import_sets SELECT {moved}, import_id FROM import_sets WHERE {among}"
        )
    gained = [split.get(held_by, held_by) for held_by, _ in sets]
    con.execute("INSERT INTO import_sets SELECT unnest(?::INTEGER[]), ?", [gained, import_id])
