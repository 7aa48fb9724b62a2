"""The ways in which files name a person, and keeping the erased out of later imports."""

from collections.abc import Callable

from analytics.store import records, tables
from analytics.store.database import Connection
from analytics.store.records import Record


def aliases_of(con: Connection, learner_id: str) -> set[str]:
    """Normalised ids, e-mail addresses and names, each behind a prefix that gives its kind."""
    query = "SELECT name FROM entered_people WHERE learner_id = ? AND name IS NOT NULL"
    theirs = records.by_learner(con).get(learner_id) or [Record(0, 0, learner_id)]
    theirs += [Record(0, 0, name=name) for (name,) in con.execute(query, [learner_id]).fetchall()]
    ids = {_bare(id_) for record in theirs for id_ in record.ids}
    names = {record.name_key for record in theirs} - {""}
    addresses = {record.address for record in theirs if record.address}
    spaces = {record.space for record in theirs if record.source_id}
    return {
        *(record.signature for record in theirs if not record.only_named),
        *(f"id:{id_}" for id_ in ids),
        *(f"email:{address}" for address in addresses),
        *(f"name:{name}" for name in names),
        # What else was known of them: it lets a later file show that it means someone else.
        *(f"id-of-named:{id_}" for id_ in ids if names),
        *(f"name-with-id:{space}:{name}" for space in spaces for name in names),
        *(f"name-with-email:{name}" for name in names if addresses),
    }


def remember_erased(con: Connection, learner_id: str) -> None:
    hashed = records.hasher(con)
    hashes = sorted(map(hashed, aliases_of(con, learner_id)))
    tables.insert(con, "erased", [{"alias_hash": alias_hash} for alias_hash in hashes])


def erased_among(con: Connection, arriving: Callable[[], list[Record]]) -> list[Record]:
    """Those arriving records that are of erased people."""
    erased = _erased(con)
    if erased is None:
        return []
    living = {record.signature for record in records.stored(con) if not record.only_named}
    return [r for r in arriving() if r.signature not in living and _is_erased(r, erased)]


def erased_people(con: Connection) -> list[str]:
    """The people now in the course who were erased from another copy of it."""
    erased = _erased(con)
    if erased is None:
        return []
    people = records.by_learner(con)
    query = "SELECT learner_id, name FROM entered_people WHERE name IS NOT NULL"
    for learner_id, name in con.execute(query).fetchall():
        people.setdefault(learner_id, [Record(0, 0, learner_id, name=name)])
    # Judged by the record that names them best, as a bare name may be a living namesake's.
    return [
        learner_id
        for learner_id, theirs in people.items()
        if _is_erased(min(theirs, key=lambda record: record.claim), erased)
    ]


def _erased(con: Connection) -> Callable[[str], bool] | None:
    hashes = {alias_hash for (alias_hash,) in con.execute("FROM erased").fetchall()}
    hashed = records.hasher(con)
    return (lambda alias: hashed(alias) in hashes) if hashes else None


def _is_erased(record: Record, erased: Callable[[str], bool]) -> bool:
    name = record.name_key
    if not record.only_named and erased(record.signature):
        return True
    if record.address and erased(f"email:{record.address}"):
        return True
    their_name = bool(name) and erased(f"name:{name}")
    for id_ in map(_bare, record.ids or [record.name or ""]):
        # Another system may have given the same number to someone with another name.
        someone_else = id_.isdigit() and name and not their_name and erased(f"id-of-named:{id_}")
        if erased(f"id:{id_}") and not someone_else:
            return True
    told_apart = (record.source_id and erased(f"name-with-id:{record.space}:{name}")) or (
        record.address and erased(f"name-with-email:{name}")
    )
    return their_name and not told_apart


def _bare(id_: str) -> str:
    return id_.casefold().lstrip("0")
