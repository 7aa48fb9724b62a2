"""The teacher's word on who is who. It is kept apart from imports, and survives an undo."""

from collections.abc import Iterable
from itertools import product

from analytics.errors import AnalyticsError
from analytics.store import records, tables
from analytics.store.database import Connection
from analytics.store.derive import derive
from analytics.store.matching import match_key
from analytics.store.records import Record


def join(con: Connection, pairs: Iterable[tuple[str, str]]) -> None:
    people = records.by_learner(con)
    for one, other in pairs:
        if one == other:
            raise AnalyticsError(
                "Those two are one person already.", "Choose two different people."
            )
        _say(con, _of(people, one), _of(people, other), same=True)
    derive(con)


def separate(con: Connection, learner_id: str, import_id: int, person: int | None = None) -> None:
    """Make the person in one import, and in any that name them the same way, someone else."""
    theirs = _of(records.by_learner(con), learner_id)
    leaving = next(
        (r.signature for r in theirs if r.import_id == import_id and person in (None, r.person)),
        None,
    )
    one = [record for record in theirs if record.signature == leaving]
    other = [record for record in theirs if record.signature != leaving]
    if not one or not other:
        raise AnalyticsError(
            "That file names them just as the others do, so they cannot be told apart.",
            "If the file is wrong, undo it, correct it and add it again.",
        )
    _say(con, one, other, same=False)
    derive(con)


def _of(people: dict[str, list[Record]], learner_id: str) -> list[Record]:
    if learner_id not in people:
        raise AnalyticsError(
            f"No imported file has anyone with the id “{learner_id}”.",
            "`studypath learners` lists the ids.",
        )
    return people[learner_id]


def _say(con: Connection, one: list[Record], other: list[Record], *, same: bool) -> None:
    hashed = records.hasher(con)
    first, second = (sorted({match_key(r, hashed) for r in side}) for side in (one, other))
    con.execute(
        "DELETE FROM matches WHERE (one IN $1 AND other IN $2) OR (one IN $2 AND other IN $1)",
        [first, second],
    )
    pairs = [{"one": a, "other": b, "same": same} for a, b in product(first, second)]
    tables.insert(con, "matches", pairs)
