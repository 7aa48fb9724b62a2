"""The stored side of who is who: each import's records of people, their keys, and the erased."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby, product

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.names import bare_id, name_key
from analytics.people.identity import keys, matching, records
from analytics.people.identity.erased import Erased
from analytics.people.identity.keys import Key, Person
from analytics.people.identity.matching import Evidence
from analytics.people.identity.records import NAMING, Hasher, Record
from analytics.store import tables
from analytics.store.batch import BY_HAND
from analytics.store.engines import Connection, Tables

_NAMING = ", ".join(NAMING)


def number_records(con: Connection) -> None:
    """Give new rows of `import_people` the number of those that name someone the same way."""
    same = " AND ".join(f"p.{name} IS NOT DISTINCT FROM n.{name}" for name in NAMING)
    con.execute(f"""
        UPDATE import_people p SET record = n.record FROM (
            SELECT {_NAMING}, coalesce(min(record), coalesce(max(max(record)) OVER (), 0)
                       + row_number() OVER (ORDER BY min(record) NULLS FIRST, min(rowid))) AS record
            FROM import_people GROUP BY {_NAMING}) n
        WHERE p.record IS NULL AND {same}""")


def stored(con: Connection) -> list[Record]:
    rows = con.execute(f"""
        SELECT record, imports, {_NAMING} FROM import_people JOIN (
            SELECT min(rowid) AS first, list(import_id) AS imports FROM import_people
            GROUP BY record) ON rowid = first ORDER BY record""").fetchall()
    return [Record(number, tuple(imports), *naming) for number, imports, *naming in rows]


def by_learner(con: Connection) -> dict[str, list[Record]]:
    """Each person's records, as last identified."""
    ids = dict(con.execute("SELECT record, learner_id FROM record_ids").fetchall())
    found: dict[str, list[Record]] = {}
    for record in stored(con):
        found.setdefault(ids[record.number], []).append(record)
    return found


def evidence(course: Tables, arriving: Sequence[int] = (), rosters: Sequence[int] = ()) -> Evidence:
    """`arriving` numbers the imports of an upload that is not stored yet, `rosters` among them."""
    query = "SELECT import_id, imported_at, roster FROM imports ORDER BY import_id"
    past = course.con.execute(query).fetchall()
    uploads = [[row[0] for row in rows] for _, rows in groupby(past, key=lambda row: row[1])]
    gone = erased(course.db).apart_from(typed_names(course.con))
    return Evidence(
        [*uploads, arriving],
        {*rosters, *(import_id for import_id, _, roster in past if roster)},
        course.db.execute("SELECT one, other, same FROM matches").fetchall(),
        gone.hashed,
        gone,
    )


def say(db: sqlite3.Connection, one: Iterable[Record], other: Iterable[Record], same: bool) -> None:
    """Keep the teacher's word that these records are, or are not, one person's."""
    hashed = hasher(db)
    first, second = (sorted({matching.match_key(r, hashed) for r in side}) for side in (one, other))
    for pair in product(first, second):
        db.execute("DELETE FROM matches WHERE (one, other) IN (VALUES (?1, ?2), (?2, ?1))", pair)
        db.execute("INSERT INTO matches VALUES (?, ?, ?)", [*pair, same])


def hold_together(db: sqlite3.Connection, theirs: Sequence[Record]) -> None:
    """Keep one person's records joined, although their name is about to join nobody."""
    say(db, theirs[:1], theirs[1:], same=True)


def shared_names(con: Connection) -> set[str]:
    """Each `name_key` that two or more of the course's people have."""
    names = con.execute("SELECT name FROM people WHERE name IS NOT NULL").fetchall()
    return {name for name, n in Counter(name_key(name) for (name,) in names).items() if n > 1}


def keep_to_their_file(con: Connection, import_id: int, digest: str, names: set[str]) -> None:
    """Make a sheet's rows that have only one of these names follow no earlier sheet's match."""
    rows = con.execute(
        """SELECT person, name FROM import_people WHERE import_id = ? AND listed
           AND coalesce(source_id, other_ids, email, twin) IS NULL AND name NOT IN (
               SELECT name FROM import_people JOIN imports USING (import_id)
               WHERE digest = ? AND twin IS NULL AND name IS NOT NULL)""",
        [import_id, digest],
    ).fetchall()
    for person, name in rows:
        if name_key(name) in names:
            query = "UPDATE import_people SET twin = ? WHERE import_id = ? AND person = ?"
            con.execute(query, [f"{digest[:8]}-0", import_id, person])


def all_known(con: Connection) -> bool:
    """Whether every stored record has been identified."""
    query = "FROM import_people ANTI JOIN record_ids USING (record) LIMIT 1"
    return not con.execute(query).fetchall()


def own_ids(con: Connection) -> dict[str, set[str]]:
    """By `name_key`, the ids that the school's own files have given, as their `bare_id`."""
    query = """SELECT DISTINCT name, source_id FROM import_people
               WHERE id_space IS NULL AND name IS NOT NULL AND source_id IS NOT NULL"""
    found: dict[str, set[str]] = {}
    for name, id_ in con.execute(query).fetchall():
        found.setdefault(name_key(name), set()).add(bare_id(id_))
    return found


def identify(course: Tables) -> None:
    """Work out who is who from all imports, and tell each key its learner id."""
    people, hashed = matching.match(stored(course.con), evidence(course)), hasher(course.db)
    rows = [
        {"record": record.number, col.LEARNER: learner_id}
        for learner_id, theirs in people.items()
        for record in theirs
    ]
    course.con.execute("DELETE FROM record_ids")
    tables.insert(course.con, "record_ids", rows)
    persons = {learner_id: Person.of(theirs, hashed) for learner_id, theirs in people.items()}
    before = read_keys(course.db)
    after = keys.assign(before, persons)
    for at, old in enumerate(before):
        if old.learner_id and not after[at].learner_id:
            after[at] = with_last_id(after[at], old.learner_id, hashed)
    save_keys(course.db, after)


def with_last_id(key: Key, learner_id: str, hashed: Hasher) -> Key:
    """The key of someone who is in no import now, so that `undone` can still find it."""
    return replace(key, aliases=tuple(dict.fromkeys([*key.aliases, hashed(f"was:{learner_id}")])))


def undone(db: sqlite3.Connection, who: str) -> list[Key]:
    """The keys of the one person, now in no import, whose last id, address or name this is."""
    hashed, every = hasher(db), [] if keys_of(db, who) else read_keys(db)
    by_id = [key for key in every if not key.learner_id and hashed(f"was:{who}") in key.aliases]
    sought = {hashed(f"email:{who.casefold()}"), hashed(f"name:{name_key(who)}")}
    by_name = [key for key in every if sought & hashes_of([key])]
    if by_id or any(key.learner_id for key in by_name):
        return by_id
    if len({key.aliases[0] for key in by_name}) > 1:
        raise AnalyticsError(f"“{who}” fits several people in undone files.", "Give their id.")
    return by_name


def hashes_of(given: Iterable[Key]) -> set[str]:
    return {hashed for key in given for hashed in (*key.aliases, *key.names)}


def read_keys(db: sqlite3.Connection) -> list[Key]:
    return [
        Key(key, tuple(aliases.split()), frozenset(names.split()), learner_id, rank)
        for key, aliases, names, learner_id, rank in db.execute(
            "SELECT * FROM person_keys ORDER BY rowid"
        )
    ]


def save_keys(db: sqlite3.Connection, given: Iterable[Key]) -> None:
    db.execute("DELETE FROM person_keys")
    db.executemany(
        "INSERT INTO person_keys VALUES (?, ?, ?, ?, ?)",
        [(k.key, " ".join(k.aliases), " ".join(k.names), k.learner_id, k.rank) for k in given],
    )


def keys_of(db: sqlite3.Connection, learner_id: str) -> set[str]:
    query = "SELECT person_key FROM person_keys WHERE learner_id = ?"
    return {key for (key,) in db.execute(query, [learner_id])}


def first_keys(db: sqlite3.Connection) -> dict[str, str]:
    """By learner id, the key that each person got when they were first seen."""
    query = "SELECT learner_id, person_key FROM person_keys WHERE learner_id IS NOT NULL"
    return dict(db.execute(f"{query} ORDER BY rowid DESC"))


def secret(db: sqlite3.Connection) -> str:
    return str(db.execute("SELECT secret FROM course").fetchone()[0])


def hasher(db: sqlite3.Connection) -> Hasher:
    return records.hasher(secret(db))


def erased(db: sqlite3.Connection) -> Erased:
    numbers = dict(db.execute("SELECT alias_hash, number FROM erased ORDER BY number"))
    return Erased(numbers, hasher(db))


def typed_names(con: Connection) -> dict[str, datetime]:
    """When each name, as its `name_key`, was added to the class by hand."""
    query = (
        "SELECT name, imported_at FROM import_people JOIN imports USING (import_id) WHERE kind = ?"
    )
    return {name_key(name): at for name, at in con.execute(query, [BY_HAND]).fetchall()}
