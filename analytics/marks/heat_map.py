"""Learners against pieces of work, as the cells of a heat map."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.course import CourseView, Shared, cached
from analytics.course.ledger import EXCUSED, HANDED_IN, MARKED, UPLOADED, ledger
from analytics.marks.gradebook import averages, percents, tasks

# What stands in a cell that has no percentage.
MISSING, WAITING, DRAFT, LET_OFF = "✕", "✓", "↑", "ex"
KEY = (
    f"Marks are in per cent. {MISSING} missing · {WAITING} handed in, with no mark to show · "
    f"{DRAFT} uploaded, not submitted · {LET_OFF} excused · underlined: late · "
    "empty: nothing came, but it does not count as missing."
)
# Each order's columns of `averages`, and whether each rises.
ORDERS = {
    "Lowest average": {"average": True, "missing": False},
    "Most missing": {"missing": False, "average": True},
    "Falling most": {"trend": True},
    "Highest average": {"average": False},
    "Name": {"name": True},
}
FIFTHS = ("Lowest 20%", "Low 20%", "Middle 20%", "High 20%", "Highest 20%")


@dataclass(frozen=True, eq=False)
class Cells(Shared):
    """Each has a row for each of `view.learners`, and a column for each of `tasks`."""

    percent: np.ndarray
    sign: np.ndarray
    late: np.ndarray


@cached
def cells(view: CourseView) -> Cells:
    book, columns = ledger(view), tasks(view).index
    state = book.state[:, columns]
    signs = {
        MISSING: book.missing[:, columns],
        WAITING: np.isin(state, (HANDED_IN, MARKED)),
        DRAFT: state == UPLOADED,
        LET_OFF: state == EXCUSED,
    }
    sign = np.select(list(signs.values()), list(signs), "")
    return Cells(percents(view), sign, book.late[:, columns])


@cached
def nearly_empty(view: CourseView) -> list[int]:
    """The columns of `cells` that have no mark, and a sign for under a third of the class."""
    found, rows = cells(view), view.enrolled.index
    few = 3 * (found.sign[rows] != "").sum(axis=0) < len(rows)
    return np.flatnonzero(few & np.isnan(found.percent).all(axis=0)).tolist()


def in_rows(view: CourseView, order: str) -> pd.DataFrame:
    """`averages` for those still enrolled. Whoever has no mark at all is the lowest."""
    by = ORDERS[order]
    return (
        averages(view)
        .loc[view.enrolled.index]
        .sort_values(
            list(by),
            ascending=list(by.values()),
            na_position="first" if by.get("average") else "last",
            key=lambda column: column.str.casefold() if column.name == "name" else column,
        )
    )


def summed_up(view: CourseView, rows: pd.DataFrame, *, fifths: bool) -> pd.DataFrame:
    """The means of these rows of `averages`, and of each fifth of them by average.

    By label: average, trend, and a column for each of `tasks`, numbered from 0.
    """
    table = rows[["average", "trend"]].join(pd.DataFrame(cells(view).percent))
    whom = "Still enrolled" if len(view.enrolled) < len(view.learners) else "All of them"
    means = table.mean().to_frame(whom).T
    if not fifths or table["average"].count() < len(FIFTHS):
        return means
    fifth = pd.qcut(table["average"].rank(method="first"), len(FIFTHS), FIFTHS)
    return pd.concat([means, table.groupby(fifth).mean()])


def as_sheet(view: CourseView) -> pd.DataFrame:
    """`averages` and each percentage, for a spreadsheet."""
    marks = pd.DataFrame(cells(view).percent, columns=tasks(view)["title"] + " (%)")
    return averages(view).round({"average": 2, "trend": 2}).join(marks.round(2))
