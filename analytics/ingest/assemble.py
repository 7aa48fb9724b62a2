"""From a source's columns, each indexed by line, to the batch that the store takes."""

from typing import Any

import numpy as np
import pandas as pd

from analytics.ingest.columns.identity import nobody, with_test_students_as_staff
from analytics.ingest.reading.table import Table
from analytics.store.batch import OF_PEOPLE, Batch

NOBODY = "It names nobody"
NAMING = ["source_id", "other_ids", "name", "email", "twin"]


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
    # A log says the same few things on a million rows.
    saying = rows.groupby(list(rows.columns), dropna=False, sort=False).ngroup().to_numpy()
    said = rows[~pd.Index(saying).duplicated()]
    known = said.reindex(columns=NAMING).astype("str").apply(lambda cells: cells.str.lower())
    name = (known["name"] + known["twin"]).fillna(known["name"])
    # On a list, brothers and sisters may share a parent's address; elsewhere a name is retyped.
    address = known["email"] + name.fillna("") if "listed" in said else known["email"]
    rest = known["other_ids"].fillna("") + "\n" + address.fillna(name).fillna("")
    space = said["id_space"].fillna("") if "id_space" in said else ""
    person, _ = pd.factorize((known["source_id"] + "\t" + space).fillna("\n" + rest))
    people = said.groupby(person).last()
    if "acts_as_staff" in said:
        people["acts_as_staff"] = said.groupby(person)["acts_as_staff"].any()
    return person[saying], people.assign(person=people.index)
