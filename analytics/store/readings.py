"""Knowing a file again, so that a corrected reading of it takes the place of the earlier one."""

from collections.abc import Sequence
from typing import NamedTuple

from analytics.store import event_sets
from analytics.store.batch import TABLES, Batch
from analytics.store.engines import Connection

# Their quiz or survey is named by the teacher, so under another title the file is another one.
TITLED = (
    "moodle-quiz", "moodle-worksheet", "gradescope-grades", "google-forms", "microsoft-forms",
    "survey", "canvas-quiz", "quiz",
)  # fmt: skip


class Reading(NamedTuple):
    import_id: int
    digest: str
    file_name: str
    kind: str
    choices: str | None  # unknown for release 1.0's


def stored(con: Connection) -> list[Reading]:
    query = f"SELECT {', '.join(Reading._fields)} FROM imports WHERE digest <> '' ORDER BY 1"
    return [Reading(*row) for row in con.execute(query).fetchall()]


def of_file(readings: Sequence[Reading], digest: str | None, sheet: str) -> list[Reading]:
    ending = f" ({sheet})" if sheet else ""
    return [r for r in readings if r.digest == digest and r.file_name.endswith(ending)]


def superseded(
    con: Connection, earlier: Sequence[Reading], batch: Batch, import_id: int
) -> list[int]:
    """The imports of a batch's file that other choices made something else of."""
    return [
        old.import_id
        for old in of_file(earlier, batch.digest, batch.sheet)
        if old.choices != batch.choices
        and not (old.kind == batch.kind in TITLED and _retitled(con, old.import_id, import_id))
        and _contents(con, old.import_id) != _contents(con, import_id)
    ]


def _retitled(con: Connection, old: int, new: int) -> bool:
    query = """SELECT title FROM import_assessments WHERE import_id = $1
               UNION SELECT survey FROM import_answers WHERE import_id = $1"""
    before, now = (set(con.execute(query, [one]).fetchall()) for one in (old, new))
    return bool(before and now) and before.isdisjoint(now)


def _contents(con: Connection, import_id: int) -> list[tuple]:
    """A checksum of an import's rows in each table."""
    rows = [f"* EXCLUDE (import_id) FROM import_{name}" for name in TABLES if name != "events"]
    rows.append(f"{event_sets.ROW}, time FROM import_events JOIN import_sets USING (held_by)")
    sums = (f"(SELECT sum(hash(r)) FROM (SELECT {some} WHERE import_id = $1) r)" for some in rows)
    return con.execute(f"SELECT {', '.join(sums)}", [import_id]).fetchall()
