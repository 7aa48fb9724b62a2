"""The one migration: reading the files of release 1.0, which kept everything in DuckDB."""

import hashlib
import hmac
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import duckdb

from analytics.course import col, moodle_events
from analytics.course.vocabulary import STAFF_ACTIONS
from analytics.people.identity.erased import aliases_of
from analytics.people.identity.keys import Key, Person, new_key
from analytics.people.identity.records import Record
from analytics.store import (
    disk,
    engines,
    entry_tables,
    event_sets,
    identities,
    layout,
    removals,
    texts,
)
from analytics.store import tables as duck
from analytics.store.derive import derive
from analytics.store.engines import Connection, Tables

COPIED = ("people", "traits", "resources", "assessments", "scores", "styles", "answers")


def catalog_rows(root: Path, names: Iterable[str]) -> dict[str, list[tuple]] | None:
    """The rows of format 1's catalog, by table, or None if it was retired. It writes nothing."""
    with engines.read_duckdb(root / layout.OLD_CATALOG) as con:
        [(version,)] = con.execute("SELECT version FROM format").fetchall()
        if version > 1:
            engines.check_format(version, "The workspace")
            return None
        saved = {name: con.execute(f"FROM {name} ORDER BY rowid").fetchall() for name in names}
    saved["members"] = [(*member, None, None)[:5] for member in saved["members"]]
    return saved


def take_over_catalog(root: Path, names: Iterable[str]) -> dict[str, list[tuple]] | None:
    """Clear up after release 1.0, and return its `catalog_rows` if it left a sound catalog.

    A course is migrated when it is first opened, which may be never. So its erasures are noted now.
    """
    for files in layout.courses_on_disk(root):
        if not files.entries.exists():
            with suppress(duckdb.Error), engines.read_duckdb(files.imports) as con:
                removals.record(root, removals.aliases(files.course_id, _erasures(con, "erased")))
    disk.remove(*root.glob(f"{layout.COURSES}/*.unpacked"))
    old = root / layout.OLD_CATALOG
    if not old.exists():
        return None
    try:
        saved = catalog_rows(root, names)
    except duckdb.Error as error:
        if disk.is_held(error) or "Permission denied" in str(error):
            raise
        disk.replace(old, root / f"{layout.OLD_CATALOG}.damaged")
        return None
    for marker in root.glob(f"{layout.COURSES}/*.pending") if saved else ():
        disk.folder(root / layout.PENDING)
        disk.replace(marker, layout.CourseFiles(root, marker.stem).unlisted)
    return saved


def retire_catalog(root: Path) -> None:
    """Leave only the format's number where release 1.0 looks, so that it refuses the workspace."""
    draft = root / f"{layout.OLD_CATALOG}.new"
    disk.remove(draft, root / f"{draft.name}.wal")
    with engines.new_duckdb() as con:
        con.execute(f"CREATE TABLE format AS SELECT {engines.FORMAT} AS version")
        engines.save_duckdb(con, draft)
    disk.replace(draft, root / layout.OLD_CATALOG)


def read_course(path: Path, course: Tables, label: str) -> None:
    """Fill an empty course from a file of format 1."""
    con, db = course.con, course.db
    engines.attach(con, path, "old")
    [(version,)] = con.execute("SELECT version FROM old.format").fetchall()
    if version > 1:
        engines.check_format(version, label)
        raise disk.Damaged("the file of its entries is missing")
    _imports(con)
    [(secret, last)] = con.execute(
        "SELECT key, (SELECT coalesce(max(import_id), 0) FROM imports) FROM old.secret"
    ).fetchall()
    db.execute("UPDATE course SET secret = ?, last_import = ?", [secret, last])
    db.executemany(
        "INSERT INTO settings VALUES (?, ?)", con.execute("FROM old.settings").fetchall()
    )
    db.executemany(
        "INSERT INTO matches VALUES (?, ?, ?)", con.execute("FROM old.matches").fetchall()
    )
    db.executemany("INSERT INTO erased VALUES (?, ?)", _erasures(con, "old.erased"))
    _entries(course)
    con.execute("DETACH old")
    # Release 1.0 let a later file bring an erased name back in a title.
    if (erased := identities.erased(db)).numbers:
        texts.in_course(course, partial(erased.blank, living=aliases_of(identities.stored(con))))
    derive(course)


def _imports(con: Connection) -> None:
    for table in ("imports", *(f"import_{name}" for name in COPIED)):
        con.execute(f"INSERT INTO {table} BY NAME FROM old.{table}")
    identities.number_records(con)
    con.execute("""INSERT INTO record_ids SELECT DISTINCT record, learner_id
                   FROM import_people JOIN old.identities USING (import_id, person)""")
    _reclassify(con)
    con.execute(engines.script("format_1_to_2"))
    logs = "SELECT DISTINCT import_id FROM old.import_events ORDER BY 1"
    for (import_id,) in con.execute(logs).fetchall():
        query = """SELECT * EXCLUDE (import_id, row) FROM old_events WHERE import_id = ?
                   ORDER BY line, row"""
        event_sets.add(con, import_id, duck.select(con, query, [import_id]))


def _reclassify(con: Connection) -> None:
    """`new_actions`: what each label of an old Moodle log means by today's rules."""
    labels = """SELECT DISTINCT label FROM old.import_events JOIN imports USING (import_id)
                WHERE kind = 'moodle-log' AND label IS NOT NULL"""
    con.execute("CREATE TEMP TABLE new_actions (label TEXT, new_action TEXT, by_staff BOOLEAN)")
    for (label,) in con.execute(labels).fetchall():
        action = moodle_events.of_description(label) or "other"
        con.execute(
            "INSERT INTO new_actions VALUES (?, ?, ?)", [label, action, action in STAFF_ACTIONS]
        )


def _entries(course: Tables) -> None:
    """Give each person a key, and each entry that of the person whom it was made for.

    A first key is the hash from which format 1 made the pseudonym, so that stays the same.
    """
    con, hashed = course.con, identities.hasher(course.db)
    secret, keys = identities.secret(course.db).encode(), {}
    for learner_id, records in identities.by_learner(con).items():
        person, key = Person.of(records, hashed), hmac.digest(secret, learner_id.encode(), "sha256")
        keys[learner_id, None] = Key(key.hex()[:16], person.aliases, frozenset(person.names))
    origins = {
        entry: (tuple(aliases), frozenset(names))
        for entry, aliases, names in con.execute("FROM old.origins").fetchall()
    }

    def key_for(learner_id: str, origin: tuple | None) -> str:
        first = keys.get((learner_id, None))
        if first and (origin is None or origin == (first.aliases, first.names)):
            return first.key
        # They are in no import now, or the entry dates from before a file was joined to them.
        aliases, names = origin or ((hashed(Record(0, (), learner_id).signature),), frozenset())
        key = identities.with_last_id(Key(new_key(), aliases, names), learner_id, hashed)
        return keys.setdefault((learner_id, origin), key).key  # type: ignore[arg-type]

    times = []
    for name, kind in entry_tables.KINDS.items():
        table, seen = f"entered_{name}", Counter[str]()
        if not con.execute(
            "FROM duckdb_tables() WHERE database_name = 'old' AND table_name = ?", [table]
        ).fetchall():
            continue
        rows = con.sql(f"FROM old.{table} ORDER BY rowid").to_arrow_table().to_pylist()
        for row in rows:
            content = repr((table, *row.values()))  # as format 1 knew a row in `origins`
            seen[content] += 1
            entry = hashlib.sha256(f"{content}{seen[content]}{col.LEARNER}".encode()).hexdigest()
            if row.get(col.LEARNER) is not None:
                row[col.LEARNER] = key_for(row[col.LEARNER], origins.get(entry[:32]))
        times += [row["time"] for row in rows if row.get("time")]
        entry_tables.insert(course.db, kind, rows)
    course.db.execute(
        "UPDATE course SET entered_at = ?", [engines.stored(max(times, default=None))]
    )
    identities.save_keys(course.db, keys.values())


def _erasures(con: Connection, table: str) -> list[tuple[str, int]]:
    """Each erasure added its hashes in sorted order, and took the table's length as its number."""
    hashes = [hashed for (hashed,) in con.execute(f"FROM {table} ORDER BY rowid").fetchall()]
    ends = [
        at for at, (one, following) in enumerate(pairwise([*hashes, ""]), 1) if following <= one
    ]
    return [(hashed, end) for start, end in pairwise([0, *ends]) for hashed in hashes[start:end]]
