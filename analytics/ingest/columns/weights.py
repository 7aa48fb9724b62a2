"""What each item counts for, where a gradebook says. A weight is the item's own share."""

import re
from collections.abc import Mapping

import pandas as pd

from analytics.ingest.reading.numbers import number_in, numbers
from analytics.ingest.reading.table import Table
from analytics.names import fold

_LABEL = re.compile(
    r"(item |assessment )?(weight(s|ings?)?|coef(f|ficients?)?|gewicht(ung)?|peso|"
    r"ponderacion|bobot)( percent)?"
)
_IN_TITLE = re.compile(r"(?i)[(\[](?:weight(?:ing)?:? )?(\d+(?:[.,]\d+)?) ?%[)\]]")
# Brightspace: <Numeric MaxPoints:10 Weight:25 Category:Quizzes CategoryWeight:30>
_IN_TAG = re.compile(r"<.*\bWeight: ?([\d.,]+)(?:.*\bCategoryWeight: ?([\d.,]+))?")
OWN = "weight|weighting|item weight|assessment weight|assignment weight|weight %|coefficient"
OF_GROUP = "group weight|category weight|assignment group weight"
GROUP = "assignment group|category|group"
EDGE_ROWS = 6


def of_columns(table: Table, columns: list[int]) -> dict[int, float]:
    """From a row such as “Weight”, else from headers such as “Essay (30%)”."""
    edges = pd.concat([table.cells.head(EDGE_ROWS), table.cells.tail(EDGE_ROWS)])
    found: dict[int, float | None] = {}
    marked = set(columns)
    for row in [*table.above, *edges.to_numpy().tolist()]:
        if any(_LABEL.fullmatch(fold(cell)) for at, cell in enumerate(row) if at not in marked):
            found = {column: number_in(row[column]) for column in columns}
    found = found or {column: _in_tag(table.headers[column]) for column in columns}
    if not any(found.values()):
        titled = {column: _IN_TITLE.search(table.headers[column]) for column in columns}
        found = {column: number_in(match[1]) for column, match in titled.items() if match}
        # "Quiz (100%)" only says what the marks are out of.
        if sum(filter(None, found.values())) > 100.5 or 100 in found.values():
            return {}
    weights = {c: weight for c, weight in found.items() if weight is not None and weight >= 0}
    factor = _to_percent(weights)
    return {column: weight * factor for column, weight in weights.items()} if factor else {}


def _in_tag(header: str) -> float | None:
    found = _IN_TAG.search(header)
    own, category = (number_in(found[1]), number_in(found[2] or "100")) if found else (None, None)
    return None if own is None or category is None else own * category / 100


def _to_percent(weights: Mapping[int, float]) -> int:
    """A spreadsheet shows 0.3 as 30%. Weights that are all nought say nothing."""
    total = sum(weights.values())
    return 0 if not total else 100 if total <= 1.005 and max(weights.values()) < 1 else 1


def of_rows(table: Table, item: pd.Series, maximum: pd.Series) -> pd.Series:
    """By item, in a list of scores. A group's weight is shared among its items by their points."""
    own, shared, group = (table.find(headers) for headers in (OWN, OF_GROUP, GROUP))
    if own is None and (shared is None or group is None):
        return pd.Series(dtype="float64")
    column = shared if own is None else own
    rows = pd.DataFrame({"item": item, "weight": numbers(table, column, 0)})
    table.use(column, "detail", "It gives the items' weights")
    if own is None:
        rows = rows.assign(group=table.text(group), points=maximum)
        table.use(group, "detail", "It says which items share a weight")
    rows = rows.dropna()
    if rows.groupby("item")["weight"].nunique().gt(1).any():
        table.note("Some items have several weights in the file. Each has its commonest.")
    items = rows.value_counts().reset_index().drop_duplicates("item").set_index("item")
    if own is not None:
        return items["weight"]
    share = items["points"] / items.groupby("group")["points"].transform("sum")
    return items["weight"] * share.fillna(0)
