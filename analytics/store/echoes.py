"""Noticing a log that repeats known events in a way that would make them count twice.

The same export reads differently in another time zone, with another year, in another language, or
rounded. Which copy is right cannot be told, so the teacher is asked. A sample of learners will do.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.course import col
from analytics.store import tables
from analytics.store.batch import Batch
from analytics.store.engines import Connection
from analytics.store.moodle_overlap import DAY, ZONE_STEP

WORDING = [col.RESOURCE, "action", "label"]
SAMPLED_ROWS, SAMPLED_MOMENTS = 2_000, 50  # of the file; and of each learner, in seeking a shift
YEAR_DAYS = 365.25
FEWEST_TIMES = 10  # of day. Fewer may agree by chance, or by the timetable
SHIFTED_SHARE = 0.4  # not a half, since summer time may give one file two shifts
REWORDED_SHARE = 0.9
ROUNDED_SHARE = 0.1  # half round up, but in a busy log many land on another event's minute


@dataclass(frozen=True)
class Echo:
    minutes_later: int = 0  # than the events that it repeats; 0 if they are only described anew


def find(
    con: Connection,
    batches: Sequence[Batch],
    people: Sequence[Mapping[int, int]],
    records: Mapping[int, int],
) -> list[Echo | None]:
    """For each batch, how it echoes the course or a batch before it.

    `people` numbers each batch's persons, and `records` the course's, alike for the same learner.
    """
    found: list[Echo | None] = [None] * len(batches)
    logs = [(at, pd.DataFrame(b.events)) for at, b in enumerate(batches) if len(b.events)]
    for place, (at, events) in enumerate(logs):
        if not place and not tables.with_rows(con, ["import_events"]):
            continue
        persons = events["person"].dropna().unique()
        sampled = persons[:: max(1, min(len(events) // SAMPLED_ROWS, len(persons) // 5))]
        learners = {people[at][person] for person in sampled if person in people[at]}
        held = [
            _stored(con, {r: learner for r, learner in records.items() if learner in learners}),
            *(_sample(log, batches[n].kind, people[n], learners) for n, log in logs[:place]),
        ]
        new = _sample(events, batches[at].kind, people[at], learners)
        if len(new) and len(known := pd.concat(held, ignore_index=True)):
            found[at] = _echo(new, known)
    return found


def _stored(con: Connection, learners: Mapping[int, int]) -> pd.DataFrame:
    rows = tables.select(
        con,
        f"""SELECT record, time, daily, kind, {", ".join(WORDING)} FROM import_events JOIN (
                SELECT held_by, min(kind) AS kind FROM import_sets JOIN imports USING (import_id)
                GROUP BY held_by) USING (held_by)
            WHERE record IN {(-1, -1, *learners)}""",
    )
    return _moments(rows.assign(learner=rows["record"].map(learners)))


def _sample(
    events: pd.DataFrame, kind: str, people: Mapping[int, int], learners: set[int]
) -> pd.DataFrame:
    rows = events[events["person"].isin([p for p in people if people[p] in learners])]
    return _moments(rows.assign(learner=rows["person"].map(people), kind=kind))


def _moments(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.reindex(columns=["learner", "time", "daily", "kind", *WORDING]).dropna(
        subset="time"
    )
    return (
        rows[WORDING]
        .astype("str")
        .fillna("")
        .assign(
            learner=rows["learner"].astype("int64"),
            minute=rows["time"].to_numpy("datetime64[m]").astype("int64"),
            daily=rows["daily"].eq(True).to_numpy(bool, na_value=False),
            kind=rows["kind"],
        )
    )


def _echo(new: pd.DataFrame, held: pd.DataFrame) -> Echo | None:
    same_kind = held[held["kind"] == new["kind"].iloc[0]]
    # A spreadsheet may have dropped the times of day, in either copy.
    other_grain = same_kind[same_kind["daily"] != new["daily"].iloc[0]]
    ours, theirs = (rows.assign(minute=rows["minute"] // DAY) for rows in (new, other_grain))
    if _explains(ours, theirs, REWORDED_SHARE, [col.RESOURCE], by_day=True):
        return Echo()
    new, held, same_kind = (rows[~rows["daily"]] for rows in (new, held, same_kind))
    same = _among(new, held, WORDING)
    if _explains(new[~same], same_kind, REWORDED_SHARE):
        return Echo()
    for up in (1, -1):  # either copy may be the one whose seconds were rounded
        moved = new.assign(minute=new["minute"] - up * ~same)
        met = _among(moved, held, WORDING)
        many = (met & ~same).sum() > ROUNDED_SHARE * met.sum()
        if many and _explains(moved, held, REWORDED_SHARE, WORDING):
            return Echo()
    new = new[~_among(new, held)].drop_duplicates(["learner", "minute"])
    shift = _commonest_shift(new, held)
    shifted = new.assign(minute=new["minute"] - shift)
    return Echo(shift) if shift and _explains(shifted, held, SHIFTED_SHARE) else None


def _among(rows: pd.DataFrame, held: pd.DataFrame, also: Sequence[str] = ()) -> np.ndarray:
    ours, theirs = (
        pd.util.hash_pandas_object(side[["learner", "minute", *also]], index=False)
        for side in (rows, held)
    )
    return ours.isin(theirs).to_numpy()


def _explains(
    rows: pd.DataFrame,
    held: pd.DataFrame,
    share: float,
    also: Sequence[str] = (),
    *,
    by_day: bool = False,
) -> bool:
    """Whether enough of the rows that fall within the held ones' dates are at their moments."""
    within = rows[rows["minute"].between(held["minute"].min(), held["minute"].max())]
    if len(within) < FEWEST_TIMES:
        return False
    repeated = within[_among(within, held, also)]
    varied = by_day or (repeated["minute"] % DAY).nunique() >= FEWEST_TIMES
    return varied and len(repeated) >= share * len(within)


def _commonest_shift(new: pd.DataFrame, held: pd.DataFrame) -> int:
    """Among those that a time zone or a wrong year could cause, in minutes; or 0."""
    theirs = {learner: rows.unique() for learner, rows in held.groupby("learner")["minute"]}
    shifts = [np.zeros(0, dtype="int64")]
    for learner, ours in new.groupby("learner")["minute"]:
        few = ours.to_numpy()[:: 1 + len(ours) // SAMPLED_MOMENTS]
        gaps = np.subtract.outer(few, theirs.get(learner, few[:0])).ravel()
        gaps = gaps[gaps % ZONE_STEP == 0]
        years = (gaps % DAY == 0) & ((abs(gaps) / DAY + 1) % YEAR_DAYS <= 2)
        shifts.append(gaps[np.where(abs(gaps) <= DAY, abs(gaps) < DAY, years)])
    values, counts = np.unique(np.concatenate(shifts), return_counts=True)
    return int(values[counts.argmax()]) if len(values) else 0
