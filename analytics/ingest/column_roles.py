"""What became of each column of a table. One that its source never read is listed as not used."""

import pandas as pd

from analytics.course import col
from analytics.ingest.options import NONE
from analytics.ingest.reading.table import NOT_USED, Table, Use
from analytics.ingest.vocabulary import COLUMNS, IDENTITY, PRIVATE
from analytics.names import fold

ROLE_OF = {
    **dict.fromkeys(IDENTITY, "who"),
    **dict.fromkeys(("time", "joined", "withdrawn", "opens", "due"), "when"),
    **dict.fromkeys((col.RESOURCE, "title", "context"), "item"),
    "group": "group",
    "score": "mark",
}
CHOSEN = "You chose that"
EMPTY, UNKNOWN = "Empty", "Not needed"


def account(table: Table) -> pd.DataFrame:
    """number (from 1), column, role, why: a row for each column that has a header or a cell."""
    if table.export:
        return pd.DataFrame(columns=["number", "column", "role", "why"])
    ours = {at: name for name, at in table.columns(*reversed(COLUMNS)).items()}
    rows = []
    for column, label in enumerate(table.labels):
        use = _use(table, column, ours.get(column))
        if table.headers[column] or use.why != EMPTY:
            rows.append((column + 1, label, *use))
    return pd.DataFrame(rows, columns=["number", "column", "role", "why"])


def unexplained(table: Table) -> list[int]:
    """The columns that hold something, and that so far nothing has taken or ruled out."""
    return [c for c in range(len(table.headers)) if _use(table, c).why == UNKNOWN]


def is_empty(table: Table, column: int) -> bool:
    cells = table.cells[column]
    return not any(some.str.strip().ne("").any() for some in (cells.head(50), cells))


def _use(table: Table, column: int, ours: str | None = None) -> Use:
    header, use = table.headers[column], table.uses.get(column)
    if table.chosen.get(column) == NONE:
        return Use(NOT_USED, CHOSEN)
    if (use is None or use.role == NOT_USED) and is_empty(table, column):
        return Use(NOT_USED, EMPTY)
    if use is None:
        private = PRIVATE.search(fold(header)) and not ours
        return Use(NOT_USED, "Private, so never stored" if private else UNKNOWN)
    evidence = CHOSEN if column in table.chosen else "Its header" if header else "Its place"
    why = f"{CHOSEN}. {use.why}" if use.why and evidence == CHOSEN else use.why or evidence
    return Use(use.role or ROLE_OF.get(ours or "", "detail"), why)
