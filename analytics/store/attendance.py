"""A course's register as its view has it: with meetings' absences, and none outside enrolment."""

import pandas as pd

from analytics.course import col
from analytics.course.vocabulary import ABSENT, EXCUSED
from analytics.store.engines import Connection
from analytics.store.tables import select

SMALLEST_GROUP = 5  # a smaller one may all be absent together


def register(con: Connection, people: pd.DataFrame, now: pd.Timestamp) -> pd.DataFrame:
    """`people` have the teacher's corrections, so a late joiner's date changes what they missed."""
    rows = select(
        con,
        """SELECT learner_id, session, coalesce(time, imported_at) AS time,
                  time IS NOT NULL AND undated IS NOT true AS dated, status, position, meeting
           FROM attendance""",
    )
    if rows.empty:
        return rows
    if rows["meeting"].any():
        rows = _with_meetings(rows, people)
    dates = rows[[col.LEARNER]].join(
        people.set_index(col.LEARNER)[["joined", "withdrawn"]], col.LEARNER
    )
    day = rows["time"].dt.normalize().where(rows["dated"])
    outside = (day < dates["joined"]) | (day >= dates["withdrawn"])
    void = rows["status"].isna() | (day > now) | (outside & rows["status"].isin([ABSENT, EXCUSED]))
    return rows[~void].sort_values(["time", "position", "session", col.LEARNER], ignore_index=True)


def _with_meetings(rows: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    """A report lists only those who came. It gives way to a register taken on the same day."""
    registers, came = rows[~rows["meeting"]], rows[rows["meeting"]]
    is_listed = people["listed"] & (people["role"] == "learner")
    listed = people.loc[is_listed, [col.LEARNER, "group"]].fillna({"group": ""})
    # A meeting to which nobody of a group came was not theirs.
    small = listed.groupby("group")["group"].transform("size") < SMALLEST_GROUP
    held = came.merge(listed, on=col.LEARNER).drop(columns=col.LEARNER).assign(status=ABSENT)
    absent = [
        held.drop_duplicates(["session", "group"]).merge(listed[~small], on="group"),
        held.drop_duplicates("session").merge(listed.loc[small, [col.LEARNER]], how="cross"),
    ]
    met = pd.concat([came, *absent])[rows.columns].drop_duplicates([col.LEARNER, "session"])

    def days(rows: pd.DataFrame) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays([rows[col.LEARNER], rows["time"].dt.normalize()])

    met = met[~days(met).isin(days(registers[registers["dated"]]))]
    return pd.concat([registers, met], ignore_index=True)
