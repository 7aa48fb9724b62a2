"""From a source's columns, each indexed by line, to the batch that the store takes."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analytics.ingest.columns.identity import lowered, nobody, with_test_students_as_staff
from analytics.ingest.reading.table import Table
from analytics.store.batch import OF_PEOPLE, Batch

NOBODY = "It names nobody"
OF_A_KEY = ("source_id", "id_space", "other_ids", "name", "email", "twin")


def assemble(
    table: Table, people: pd.DataFrame | None = None, *, anonymous: bool = False, **parts: Any
) -> Batch:
    """`people` says whom each row is about. Whatever comes from a dropped row is left out.

    `parts` are the batch's other fields. Its resources and assessments are filtered too if they
    have a `line`.
    """
    if people is not None and not anonymous:
        table.reject(nobody(people), NOBODY)
    lines = table.cells.index.to_numpy()
    live = np.zeros(lines.max(initial=0) + 1, dtype="bool")
    live[lines] = table.live
    person = np.full(len(live), -1, dtype="int32")
    if people is not None:
        named = (
            people[table.live & ~nobody(people)] if anonymous or not table.live.all() else people
        )
        person[named.index], each = _numbered(named)
        parts["people"] = with_test_students_as_staff(table, each)
    for name, rows in parts.items():
        if name in OF_PEOPLE and len(rows):
            rows = rows if table.live.all() else rows[live[rows.index]]
            numbers = person[rows.index]
            parts[name] = rows.assign(
                line=rows.index, person=pd.arrays.IntegerArray(numbers, numbers < 0)
            )
        elif name in ("resources", "assessments") and "line" in rows:
            parts[name] = rows[live[rows["line"]]]
    return Batch(table.file, "", digest=table.digest, time_zone=table.time_zone, **parts)


def _numbered(rows: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame]:
    """Each row's person, and a row for each person with the last that was said of them."""
    saying = np.arange(len(rows))
    if "line" not in rows or rows["line"].hasnans:  # a log says the same few things on each row
        saying = rows.groupby(list(rows.columns), dropna=False, sort=False).ngroup().to_numpy()
    said = rows[~pd.Index(saying).duplicated()]
    keys = map(partial(_key, "listed" in said), *(lowered(said, column) for column in OF_A_KEY))
    person, persons = pd.factorize(np.fromiter(keys, "object"))
    people = said.groupby(person).last() if len(persons) < len(said) else said
    if "acts_as_staff" in said:
        people["acts_as_staff"] = said.groupby(person)["acts_as_staff"].any().array
    return person[saying], people.reset_index(drop=True).assign(person=range(len(people)))


def _key(listed: bool, id_: str, space: str, others: str, name: str, email: str, twin: str) -> str:
    """The same for the rows of one file that are about one person."""
    if id_:
        return f"{id_}\t{space}"
    # On a list, brothers and sisters may share a parent's address; elsewhere a name is retyped.
    return f"\n{others}\n{email}{name + twin if listed or not email else ''}"
