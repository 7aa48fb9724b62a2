"""Google Classroom's grades: rows of dates and of points come before the learners."""

import pandas as pd

from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import identity_columns, listed, who
from analytics.ingest.columns.marks import Item, is_total, read_marks
from analytics.ingest.reading.numbers import number_in
from analytics.ingest.reading.table import OF_COLUMNS, Table, clean
from analytics.ingest.reading.times import parse_times
from analytics.ingest.sources.source import Source
from analytics.names import fold
from analytics.store.batch import Batch

DATES = {"date", "fecha", "data", "datum"}
POINTS = {"points", "puntos", "pontos", "punkte"}


def _line(table: Table, labels: set[str]) -> int | None:
    top = table.cells.head(3)
    rows = zip(top.index, top[sorted(identity_columns(table))].to_numpy(), strict=True)
    return next((line for line, row in rows if fold(" ".join(row)) in labels), None)


def _row(table: Table, labels: set[str], columns: list[int]) -> pd.Series:
    line = _line(table, labels)
    if line is None:
        return pd.Series(index=columns, dtype="str")
    table.exclude(table.at([line]), OF_COLUMNS)
    return table.cells.loc[line, columns].map(clean).astype("str")


def _read(table: Table) -> Batch:
    columns = [
        c for c, header in enumerate(table.headers) if header and c not in identity_columns(table)
    ]
    due, points = parse_times(table, _row(table, DATES, columns)), _row(table, POINTS, columns)
    items = [
        Item(
            column,
            table.headers[column],
            number_in(points.fillna("")[column]),
            due=due[column],
            is_total=pd.isna(points[column]) and is_total(table.headers[column]),
        )
        for column in columns
    ]
    return assemble(table, listed(table, who(table)), **read_marks(table, items))


def _fits(table: Table) -> bool:
    return table.gives("email") and _line(table, POINTS) is not None


SOURCES = (Source("classroom-grades", "Google Classroom gradebook", _fits, _read),)
