"""Putting batches into the `import_*` tables, and taking them out again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

import pandas as pd

from analytics.course import clock
from analytics.course.settings import CourseSettings, decode
from analytics.people.identity import records
from analytics.people.identity.erased import aliases_of
from analytics.store import entry_tables, event_sets, identities, new_rows, readings, tables, texts
from analytics.store.batch import BY_HAND, COUNTS, FACTS, OF_PEOPLE, TABLES, Batch
from analytics.store.derive import derive
from analytics.store.engines import Connection, Tables


@dataclass(frozen=True)
class Added:
    import_id: int
    erased_lines: list[int]  # dropped, because they are about someone who was erased
    first_event: datetime | None
    last_event: datetime | None
    rows_new: int = 0
    replaced: Sequence[int] = ()  # the imports that had read the same file differently


def add(course: Tables, batches: Sequence[Batch]) -> list[Added]:
    if zone := next((batch.time_zone for batch in batches if batch.time_zone), None):
        move_to_zone(course.con, zone)
    now = clock.now(chosen_zone(course))
    earlier = readings.stored(course.con)
    added = [_store(course, batch, now) for batch in batches]
    # Most weeks' logs name nobody in a new way, and then who is who cannot change.
    only_logs = all(len(batch.events) and not batch.roster for batch in batches)
    derive(course, same_people=only_logs and identities.all_known(course.con))
    added = [
        replace(
            _counted(course.con, batch, one),
            replaced=readings.superseded(course.con, earlier, batch, one.import_id),
        )
        for batch, one in zip(batches, added, strict=True)
    ]
    # Only now, so that a row is not called new if the earlier reading had it right.
    if replaced := [import_id for one in added for import_id in one.replaced]:
        undo(course, *replaced)
    return added


def undo(course: Tables, *import_ids: int) -> None:
    for table in tables.named(course.con, "import", having="import_id"):
        course.con.execute(f"DELETE FROM {table} WHERE import_id IN ?", [list(import_ids)])
    event_sets.drop_orphans(course.con)
    derive(course)


def chosen_zone(course: Tables) -> str | None:
    return decode(CourseSettings, entry_tables.settings(course.db)).time_zone


def move_to_zone(con: Connection, zone: str) -> None:
    """Convert again the times of files that stated their zone, once the course's has changed."""
    for (old,) in con.execute(
        "SELECT DISTINCT time_zone FROM imports WHERE time_zone <> ?", [zone]
    ).fetchall():
        theirs = "import_id IN (SELECT import_id FROM imports WHERE time_zone = $2)"
        for table, column in (
            *((table, "time") for table in tables.named(con, "import_", having="time")),
            *(("imports", column) for column in ("first_event", "last_event", "outline_at")),
            ("import_resources", "opens"),
            ("import_resources", "due"),
            ("import_extensions", "due"),
            ("import_readings", "reach"),
            ("import_scores", "known_at"),
        ):
            in_sets = f"held_by IN (SELECT held_by FROM import_sets WHERE {theirs})"
            con.execute(
                f"""UPDATE {table} SET {column} = timezone($1::TEXT, timezone($2::TEXT, {column}))
                    WHERE {in_sets if table == "import_events" else theirs}""",
                [zone, old],
            )
        con.execute("UPDATE imports SET time_zone = $1 WHERE time_zone = $2", [zone, old])


def _store(course: Tables, batch: Batch, now: datetime) -> Added:
    con = course.con
    course.db.execute("UPDATE course SET last_import = last_import + 1")
    [import_id] = course.db.execute("SELECT last_import FROM course").fetchone()
    batch, erased_lines = without_the_erased(course, batch)
    for name in TABLES:
        if name != "events":
            tables.insert(con, f"import_{name}", getattr(batch, name), import_id=import_id)
    if batch.digest and not batch.roster and (names := identities.shared_names(con)):
        identities.keep_to_their_file(con, import_id, batch.digest, names)
    identities.number_records(con)
    con.execute(
        f"""INSERT INTO imports (import_id, imported_at, {", ".join(FACTS)})
            VALUES (?, ?, {"?, " * len(FACTS)})""",
        [import_id, now, *(getattr(batch, name) for name in FACTS)],
    )
    first = last = None
    if len(batch.events):
        first, last = event_sets.add(con, import_id, pd.DataFrame(batch.events))
    return Added(import_id, erased_lines, first, last)


def without_the_erased(course: Tables, batch: Batch) -> tuple[Batch, list[int]]:
    """The batch without erased people's rows and names, and the lines that this dropped."""
    erased = identities.erased(course.db)
    if not erased.numbers or batch.kind == BY_HAND:  # a name that is typed in is a new pupil's
        return batch, []
    present, arriving = identities.stored(course.con), records.incoming(batch.people, 0)
    signatures = {record.signature for record in present if not record.only_named}
    typed = identities.typed_names(course.con)
    query = "SELECT min(imported_at) FROM imports WHERE digest = ?"
    [(first_added,)] = course.con.execute(query, [batch.digest]).fetchall()
    # Under a new pupil's name, only rows from before they were added are the erased namesake's.
    since = {name: at for name, at in typed.items() if not (first_added and first_added < at)}
    suspects = [r for r in arriving if r.signature not in signatures and erased.includes(r)]
    gone = {r.number for r in suspects if erased.apart_from(since).includes(r)}
    began = {r.number: since[r.name_key] for r in suspects if r.name_key in since}
    kept, lines = {}, set[int]()
    for name in ("people", *OF_PEOPLE):
        if len(rows := pd.DataFrame(getattr(batch, name))):
            theirs = rows["person"].isin(gone)
            if began and "time" in rows:
                start = pd.to_datetime(rows["person"].map(began)).dt.normalize()
                theirs |= pd.to_datetime(rows["time"]) < start
            lines.update(rows["line"][theirs].dropna() if "line" in rows else ())
            kept[name] = rows[~theirs]
    living = aliases_of([*present, *(r for r in arriving if r.number not in gone)])
    blank = partial(erased.blank, living=living)
    return texts.in_batch(replace(batch, **kept), blank), sorted(lines)


def _counted(con: Connection, batch: Batch, added: Added) -> Added:
    """Work out how many rows were new, and keep the receipt's figures for the list of imports."""
    new = new_rows.count(con, batch, added.import_id)
    excluded = batch.rows_excluded + len(added.erased_lines)
    held = max(batch.rows_read - new - excluded - batch.rows_rejected, 0)
    con.execute(
        f"UPDATE imports SET {', '.join(f'{name} = ?' for name in COUNTS)} WHERE import_id = ?",
        [batch.rows_read, new, held, excluded, batch.rows_rejected, added.import_id],
    )
    return replace(added, rows_new=new)
