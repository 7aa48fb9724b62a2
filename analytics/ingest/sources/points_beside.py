"""Gradescope's and Microsoft Teams' grades, where each item's maximum is in the next column."""

import re

import pandas as pd

from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import identity_columns, listed, names_people, who
from analytics.ingest.columns.marks import Item, is_numeric, mark_cells, read_marks
from analytics.ingest.columns.roster import labels
from analytics.ingest.reading.numbers import parse_numbers
from analytics.ingest.reading.table import Table
from analytics.ingest.reading.times import times_together
from analytics.ingest.sources.source import Source
from analytics.ingest.vocabulary import spellings
from analytics.store.batch import Batch

POINTS = spellings("points|puntos|pontos|punkte|punti|punten")
FEEDBACK = spellings("feedback|comentarios|comentários|commentaires")


def _gradescope_columns(table: Table) -> list[int]:
    """Each title is followed by its "Max Points". One assignment's file has "Total Score"."""
    pairs = enumerate(zip(table.keys, table.keys[1:], strict=False))
    if table.has("total score", "max points", "submission time|submission id"):
        return [column for column, pair in pairs if pair == ("totalscore", "maxpoints")]
    return [column for column, (key, beside) in pairs if key and beside == f"{key}maxpoints"]


def _teams_columns(table: Table) -> list[int]:
    """Each title is followed by "Points" and "Feedback"."""
    keys = [re.sub(r"\d+$", "", key) for key in table.keys]  # a spreadsheet numbers repeats
    found = [c for c in range(len(keys) - 2) if keys[c + 1] in POINTS and keys[c + 2] in FEEDBACK]
    with table.looking():
        worded = not any(is_numeric(mark_cells(table, column)) for column in found)
    return [] if worded or identity_columns(table).intersection(found) else found


def _item(table: Table, column: int, title: str, handed_in: pd.Series | None = None) -> Item:
    maximum = parse_numbers(table, column + 1)["value"].median()
    table.use(column + 1, "detail", "It gives the item's maximum")
    return Item(
        column, title, maximum if maximum > 0 else None, max_column=column + 1, handed_in=handed_in
    )


def _people(table: Table) -> pd.DataFrame:
    return listed(table, who(table).assign(group=labels(table, table.column("group"))))


def _submission_time(table: Table, column: int) -> int | None:
    """The next after the item, as two items may share a title."""
    wanted = ("submissiontime", f"{table.keys[column]}submissiontime")
    return next((at for at in range(column, len(table.keys)) if table.keys[at] in wanted), None)


def _read_gradescope(table: Table) -> Batch:
    people, columns = _people(table), _gradescope_columns(table)
    alone = table.has("total score")
    titles = [table.headers[column] for column in columns]
    dated = [_submission_time(table, column) for column in columns]
    if alone:
        titles = [table.options.title or re.sub("_scores$", "", table.stem).replace("_", " ")]
    found = zip(columns, titles, times_together(table, dated), strict=True)
    marks = read_marks(table, [_item(table, *one) for one in found])
    if alone and len(scores := marks["scores"]):
        # Until every question is marked, the total is only of those that are.
        partial = table.at(scores["score"].dropna().index) & (
            table.text(table.find("status"), str.lower) == "ungraded"
        )
        table.reject_cells(partial, "Not fully marked yet", columns[0])
        scores["score"] = scores["score"].mask(partial.loc[scores.index].to_numpy())
    return assemble(table, people, **marks)


def _is_teams(table: Table) -> bool:
    return table.gives("last_name", "email") and bool(_teams_columns(table))


def _read_teams(table: Table) -> Batch:
    people = _people(table)
    items = [_item(table, column, table.headers[column]) for column in _teams_columns(table)]
    return assemble(table, people, **read_marks(table, items))


SOURCES = (
    Source(
        "gradescope-grades",
        "Gradescope gradebook",
        lambda table: names_people(table) and bool(_gradescope_columns(table)),
        _read_gradescope,
    ),
    Source("teams-grades", "Microsoft Teams gradebook", _is_teams, _read_teams),
)
