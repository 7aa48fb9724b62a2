"""The SQLite tables behind `entries`. They hold a person's key where an entry has a learner id."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from functools import cache
from itertools import groupby
from typing import Any, get_args

import msgspec
import pyarrow as pa

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.store import entries
from analytics.store.engines import Connection, Tables
from analytics.store.entries import Change, Correction, Entry, Removal

KEY = "person_key"
KINDS: dict[str, type[Entry]] = {
    kind.table: kind
    for kind in vars(entries).values()
    if isinstance(kind, type) and issubclass(kind, Entry) and hasattr(kind, "table")
}
TYPES = {
    str: ("TEXT", pa.string()),
    float: ("REAL", pa.float64()),
    int: ("INTEGER", pa.int32()),
    bool: ("INTEGER", pa.bool_()),
    date: ("DATE", pa.date32()),
    datetime: ("TIMESTAMP", pa.timestamp("us")),
}
THEIRS = f"{KEY} IN (SELECT {KEY} FROM person_keys WHERE learner_id = ?)"


@cache
def schema() -> str:
    def table(kind: type[Entry]) -> str:
        parts = [f"{_column(name)} {TYPES[type_][0]}" for name, type_ in _fields(kind).items()]
        parts += [f"UNIQUE ({', '.join(map(_column, kind.unique))})"] if kind.unique else []
        return f"CREATE TABLE entered_{kind.table} ({', '.join(parts)});"

    return "".join(map(table, KINDS.values()))


def apply(db: sqlite3.Connection, changes: Iterable[Change]) -> None:
    for kind, group in groupby(changes, type):
        alike: list[Any] = list(group)
        if issubclass(kind, Entry):
            rows = [msgspec.structs.asdict(entry) for entry in alike]
            for row in rows if col.LEARNER in _fields(kind) else ():
                row[col.LEARNER] = _key_for(db, kind, row[col.LEARNER])
            insert(db, kind, rows)
        elif kind is Removal:
            for removal in alike:
                _remove(db, removal)
        else:
            saved = [kind.__name__, msgspec.json.encode(alike[-1]).decode()]
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", saved)


def insert(db: sqlite3.Connection, kind: type[Entry], rows: Sequence[Mapping[str, Any]]) -> None:
    """Add rows whose `learner_id` is already a key. Arrow checks the type of each value.

    A field that a row lacks is blank, as in rows that an earlier format stored.
    """
    values = []
    for name, type_ in _fields(kind).items():
        cells = pa.array([row.get(name) for row in rows], from_pandas=True)
        cells = cells.cast(TYPES[type_][1], safe=type_ not in (date, datetime))
        values.append((cells.cast("string") if type_ in (date, datetime) else cells).to_pylist())
    columns = list(map(_column, _fields(kind)))
    query = f"INSERT INTO entered_{kind.table} VALUES ({', '.join('?' * len(columns))})"
    if kind.unique:
        new = "coalesce(excluded.{0}, {0})" if issubclass(kind, Correction) else "excluded.{0}"
        query += f" ON CONFLICT ({', '.join(map(_column, kind.unique))}) DO UPDATE SET "
        query += ", ".join(f"{column} = {new.format(column)}" for column in columns)
    db.executemany(query, zip(*values, strict=True))


def read(db: sqlite3.Connection, kind: type[Entry], whose: str | None = None) -> pa.Table:
    """Oldest first: the rows that count today, or else every row of one learner.

    Those of someone who is in no import wait unseen. Where two joined people each have the one row
    that is allowed, that of the lower-ranking key counts.
    """
    fields, table = _fields(kind), f"entered_{kind.table}"
    chosen = ", ".join("k.learner_id" if name == col.LEARNER else f'e."{name}"' for name in fields)
    query = f"SELECT {chosen} FROM {table} e"
    if col.LEARNER in fields:
        query += f" LEFT JOIN person_keys k USING ({KEY}) WHERE "
        query += "k.learner_id = ?" if whose else f"(e.{KEY} IS NULL OR k.learner_id IS NOT NULL)"
        if col.LEARNER in kind.unique and not whose:
            query += f""" AND NOT EXISTS (SELECT 1 FROM person_keys p JOIN {table} USING ({KEY})
                                          WHERE p.learner_id = k.learner_id AND p.rank < k.rank)"""
    rows = db.execute(f"{query} ORDER BY e.rowid", [whose] if whose else []).fetchall()
    return pa.table(
        {
            name: pa.array([row[at] for row in rows]).cast(TYPES[type_][1])
            for at, (name, type_) in enumerate(fields.items())
        }
    )


def expose(tables: Tables, *names: str) -> None:
    """Let DuckDB's queries read these tables of entries, as `entered_people` and so on."""
    for name in names:
        register(tables.con, name, read(tables.db, KINDS[name]))


def register(con: Connection, name: str, rows: pa.Table) -> None:
    place = pa.array(range(len(rows)), "int32")
    con.register(f"entered_{name}", rows.append_column("entered", place))


def settings(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT name, value FROM settings"))


def personal() -> list[type[Entry]]:
    """The kinds of entry that are about one person."""
    return [kind for kind in KINDS.values() if col.LEARNER in _fields(kind)]


def _key_for(db: sqlite3.Connection, kind: type[Entry], learner_id: str | None) -> str | None:
    if learner_id is None:
        return None
    query = f"SELECT {KEY} FROM person_keys WHERE learner_id = ? ORDER BY rank"
    keys = [key for (key,) in db.execute(query, [learner_id])]
    if not keys:
        raise AnalyticsError("That learner is no longer in the course.", "Reload the page.")
    # A further correction builds on the one that counts, whichever of their keys has it.
    for other in keys[1:] if issubclass(kind, Correction) else ():
        rest = ", ".join(map(_column, list(_fields(kind))[1:]))
        db.execute(
            f"INSERT OR IGNORE INTO entered_{kind.table} "
            f"SELECT ?, {rest} FROM entered_{kind.table} WHERE {KEY} = ?",
            [keys[0], other],
        )
    return keys[0]


def _remove(db: sqlite3.Connection, removal: Removal) -> None:
    if unknown := removal.equal.keys() - _fields(removal.kind).keys():
        raise TypeError(f"{removal.kind.__name__} has no {min(unknown)}")
    conditions = [
        THEIRS if name == col.LEARNER and value is not None else f"{_column(name)} IS ?"
        for name, value in removal.equal.items()
    ]
    db.execute(
        f"DELETE FROM entered_{removal.kind.table} WHERE {' AND '.join(conditions) or 1}",
        list(map(_as_inserted, removal.equal.values())),
    )


def _as_inserted(value: Any) -> Any:
    """Arrow writes a time's microseconds even where there are none."""
    return value.isoformat(" ", "microseconds") if isinstance(value, datetime) else value


@cache
def _fields(kind: type[Entry]) -> dict[str, type]:
    """Each field's type, without its `| None`."""
    fields = msgspec.structs.fields(kind)
    return {field.name: (get_args(field.type) or [field.type])[0] for field in fields}


def _column(name: str) -> str:
    return KEY if name == col.LEARNER else f'"{name}"'
