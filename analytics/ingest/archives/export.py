"""What a course archive says, whichever platform made it."""

from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Export:
    """Rows have the columns of the store's `import_*` tables, with times in Unix seconds.

    A row about someone has their `source_id`. A row that is not to be stored says why in
    `excluded` or `rejected`, or in `unless_kept` if `--keep-all` keeps it.
    """

    kind: str
    title: str | None
    resources: list[Row]  # in the course's order
    made_at: float | None = None  # given only if the outline is the platform's whole one
    source_course: str | None = None
    people: list[Row] = field(default_factory=list)
    events: list[Row] = field(default_factory=list)
    assessments: list[Row] = field(default_factory=list)
    scores: list[Row] = field(default_factory=list)
    extensions: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
