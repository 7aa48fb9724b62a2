"""The teacher's choice of columns for a file that is not recognised, kept for next week's."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import mode
from typing import NamedTuple

from analytics.course import col
from analytics.ingest.columns.identity import names_people
from analytics.ingest.reading.sheet import Sheet, header_likeness
from analytics.ingest.reading.table import Table
from analytics.ingest.vocabulary import squash
from analytics.styles.dimensions import POLES

MOST_REMEMBERED = 200
_SHAPES = {
    "address": "@",
    "date": r"\d:\d\d|\d[-/.]\w+[-/.]\d",
    "number": r"^[\d.,%-]+$",
    "text": "",
}
_WHO = {col.LEARNER: "Learner's id", "name": "Learner's name", "email": "E-mail address"}
# What can be chosen for each kind of file. Any one of _WHO is enough to say who someone is.
KINDS = {
    "log": {
        **_WHO, col.RESOURCE: "Item", "time": "Time", "action": "Action", "count": "Count",
        "duration_seconds": "Seconds spent",
    },
    "scores": {
        **_WHO, col.RESOURCE: "Test or task", "score": "Mark", "max_score": "Out of",
        "time": "Time",
    },
    "marks": {**_WHO, "group": "Group"},
    "quiz": {**_WHO, "group": "Group", "time": "Time"},
    "register": {
        **_WHO, "group": "Group", "time": "Date, if in rows", "lesson": "Lesson, if in rows",
        "status": "Mark, if in rows",
    },
    "roster": {
        **_WHO, "group": "Group", "role": "Role", "joined": "Joined", "withdrawn": "Withdrawn",
        "age": "Age", "gender": "Gender", "prior_score": "Earlier score",
    },
    "catalogue": {
        col.RESOURCE: "Item's id", "title": "Title", "module": "Module", "lesson": "Lesson",
        "kind": "Kind", "position": "Position", "due": "Due",
    },
    "styles": {**_WHO, **{dimension: " or ".join(poles) for dimension, poles in POLES.items()}},
    "survey": {**_WHO, "group": "Group", "time": "Time"},
}  # fmt: skip
NEEDS = {
    "log": (col.LEARNER, col.RESOURCE, "time"),
    "scores": (col.LEARNER, col.RESOURCE, "score"),
    "catalogue": (col.RESOURCE,),
    "quiz": (),
    "survey": (),
}


@dataclass(frozen=True)
class Mapping:
    """Headers are kept as hashes, in case the row chosen as the header was about someone."""

    headers: tuple[str, ...]
    kind: str  # empty if the file's kind was not chosen
    columns: dict[str, str]
    roles: dict[str, str] = field(default_factory=dict)  # one of SHARED_ROLES, by header
    made_by: tuple[str, int] | None = None  # the course and the import, whose undoing forgets it
    meanings: dict[str, str] = field(default_factory=dict)  # of letters, in any file with them


class Recalled(NamedTuple):
    header_row: int
    kind: str | None
    roles: dict[int, str]
    exact: bool  # else the file has gained columns


@dataclass(frozen=True)
class RememberedMappings:
    mappings: tuple[Mapping, ...] = ()  # newest first

    def adding(
        self, table: Table, marks: list[str], made_by: tuple[str, int]
    ) -> "RememberedMappings":
        """`marks` are the `marks_of` the table's sheet."""
        columns = {ours: marks[column] for ours, column in table.mapped.items()}
        roles = {marks[c]: role for c, role in table.chosen.items() if role not in columns}
        new = Mapping(tuple(sorted(marks)), table.options.kind or "", columns, roles, made_by)
        return replace(self, mappings=(new, *self.mappings)[:MOST_REMEMBERED])

    def confirming(self, table: Table, made_by: tuple[str, int]) -> "RememberedMappings":
        new = Mapping((), "", {}, made_by=made_by, meanings=dict(table.confirmed))
        return replace(self, mappings=(new, *self.mappings)[:MOST_REMEMBERED])

    def meanings(self) -> dict[str, str]:
        return {word: said for m in reversed(self.mappings) for word, said in m.meanings.items()}

    def without(self, course_id: str, import_ids: list[int]) -> "RememberedMappings":
        undone = {(course_id, import_id) for import_id in import_ids}
        return replace(self, mappings=tuple(m for m in self.mappings if m.made_by not in undone))

    def passed_on(self, course_id: str, old: Sequence[int], new: int) -> "RememberedMappings":
        """From some imports to the one that replaced them."""
        heirs = dict.fromkeys(((course_id, import_id) for import_id in old), (course_id, new))
        mappings = (
            replace(m, made_by=m.made_by and heirs.get(m.made_by, m.made_by)) for m in self.mappings
        )
        return replace(self, mappings=tuple(mappings))

    def recall(self, sheet: Sheet) -> Recalled | None:
        """The newest choice for these headers, or for a sheet of this shape if it has none."""
        top = sheet.top() if self.mappings else []
        rows = [(row, _hashes(cells)) for row, cells in enumerate(top, 1)]
        if top and _begins_with_data(top):
            rows.append((0, _shapes(top)))
        for mapping, (row, marks) in product(self.mappings, rows):
            known, found = set(mapping.headers), set(marks)
            # A mark sheet grows without end. Another kind must still be mostly what it was.
            same_kind = mapping.kind in ("marks", "register", "") or len(known) > len(found) / 2
            if known == found or (known < found and len(known) > 1 and same_kind):
                roles = {marks.index(mark): ours for ours, mark in mapping.columns.items()}
                roles |= {marks.index(mark): role for mark, role in mapping.roles.items()}
                return Recalled(row, mapping.kind or None, roles, known == found)
        return None


def marks_of(sheet: Sheet, header_row: int) -> list[str]:
    """What each of a sheet's columns is remembered by."""
    return (
        _hashes(sheet.cells.iloc[header_row - 1].tolist()) if header_row else _shapes(sheet.top())
    )


def missing(table: Table, kind: str) -> list[str]:
    """Our columns that the table would need in order to be read as this kind."""
    return [
        ours
        for ours in NEEDS.get(kind, (col.LEARNER,))
        if not (names_people(table) if ours == col.LEARNER else table.gives(ours))
    ]


def _hashes(headers: Sequence[str]) -> list[str]:
    """A header that repeats is numbered from its second time."""
    marks = [hashlib.sha256(squash(header).encode()).hexdigest()[:6] for header in headers]
    return [f"{mark}{marks[:at].count(mark) or ''}" for at, mark in enumerate(marks)]


def _begins_with_data(rows: list[list[str]]) -> bool:
    """Whether the first row looks like the rest. Among words alone, it must have no header's."""
    first, usual = _shapes(rows[:1]), _shapes(rows)
    if all(shape.endswith(("text", " ")) for shape in usual):
        return max(map(header_likeness, rows))[0] <= 0
    return all(one == other or one.endswith(" ") for one, other in zip(first, usual, strict=True))


def _shapes(rows: Sequence[Sequence[str]]) -> list[str]:
    """What stands in for headers where there are none: the usual look of each column's cells."""

    def shape(cell: str) -> str:
        return next(name for name, pattern in _SHAPES.items() if re.search(pattern, cell.strip()))

    columns = ([shape(cell) for cell in cells if cell.strip()] for cells in zip(*rows, strict=True))
    return [f"{at} {mode(shapes or [''])}" for at, shapes in enumerate(columns)]
