"""The gradebook: each learner's running average, and how each piece of work went."""

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.activity import learner_rows
from analytics.course.items import TASK
from analytics.course.ledger import EXCUSED, UPLOADED, ledger

LATEST = 3  # marks, which the trend sets against those before them


@cached
def tasks(view: CourseView) -> pd.DataFrame:
    """The ledger's tasks that have begun or fallen due, oldest first, under their row numbers."""
    book = ledger(view)
    table = book.items[book.items["role"] == TASK]
    begun = (book.state[:, table.index] >= UPLOADED).any(axis=0)
    table = table[begun | table["owed_from"].notna()]
    marked_at = view.submissions.groupby(col.ASSESSMENT)["time"].median()
    when = table["due"].fillna(table["owed_from"])
    when = when.fillna(marked_at.reindex(table[col.ASSESSMENT]).set_axis(table.index))
    # Columns that came in one undated sheet keep its order.
    return table.assign(day=when.dt.normalize()).sort_values(["day", "order"]).drop(columns="day")


@cached
def weights(view: CourseView) -> pd.Series:
    """By assessment id, what each counts for. One with no weight counts as the typical one does.

    All count alike until something with a weight has been marked.
    """
    given = view.assessments.set_index(col.ASSESSMENT)["weight"]
    if not (given.reindex(view.scores[col.ASSESSMENT].unique()) > 0).any():
        return pd.Series(1.0, given.index)
    return given.fillna(given[given > 0].median())


@cached
def in_order(view: CourseView) -> pd.DataFrame:
    """`view.scores` that have a percentage, in the order of `tasks`.

    Also `learner` (a row of `view.learners`), `item` (a row of the ledger's items) and `weight`.
    """
    ids = tasks(view)[col.ASSESSMENT].dropna()
    marks = view.scores.dropna(subset="percent")
    place = pd.Index(ids).get_indexer(marks[col.ASSESSMENT])
    marks = marks.assign(learner=learner_rows(view, marks), place=place)[place >= 0]
    marks = marks.assign(
        item=ids.index[marks["place"]],
        weight=weights(view).reindex(marks[col.ASSESSMENT]).to_numpy(),
    )
    return marks.sort_values("place", kind="stable", ignore_index=True).drop(columns="place")


@cached
def averages(view: CourseView) -> pd.DataFrame:
    """A row for each of `view.learners`: learner_id, name, average, trend, marks, zeros, missing.

    The average is of marked work, in per cent: a zero counts, and missing work does not. The trend
    is how many points their latest marks lie above those before.
    """
    marks, rows = in_order(view), view.learners.index
    theirs = marks.groupby("learner")
    is_latest = theirs.cumcount(ascending=False) < np.minimum(theirs.transform("size") // 2, LATEST)

    def total(values: pd.Series) -> pd.Series:
        return values.groupby(marks["learner"]).sum().reindex(rows, fill_value=0)

    def mean(weight: pd.Series) -> pd.Series:
        return total(marks["percent"] * weight) / total(weight)

    return view.learners[[col.LEARNER, "name"]].assign(
        average=mean(marks["weight"]),
        trend=mean(is_latest) - mean(~is_latest),
        marks=theirs.size().reindex(rows, fill_value=0),
        zeros=total(marks["score"] == 0),
        missing=ledger(view).missing.sum(axis=1),
    )


@cached
def by_item(view: CourseView) -> pd.DataFrame:
    """A row for each of `tasks`, counting those still enrolled.

    resource_id, title, due, weight, handed_in (uploads and marks too), late, missing, marked,
    zeros, and in per cent: mean, lowest, lower_quartile, median, upper_quartile and highest.
    """
    book, table, staying = ledger(view), tasks(view), view.enrolled.index
    cells = np.ix_(staying, table.index)
    state = book.state[cells]
    marks = in_order(view).loc[lambda rows: rows["learner"].isin(staying)]
    percent = marks.groupby("item")["percent"]
    spread = {"lowest": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75}
    return table[[col.RESOURCE, col.ASSESSMENT, "title", "due"]].assign(
        weight=weights(view).reindex(table[col.ASSESSMENT]).to_numpy(),
        handed_in=((state >= UPLOADED) & (state != EXCUSED)).sum(axis=0),
        late=book.late[cells].sum(axis=0),
        missing=book.missing[cells].sum(axis=0),
        marked=percent.size().reindex(table.index, fill_value=0),
        zeros=(marks["score"] == 0).groupby(marks["item"]).sum().reindex(table.index, fill_value=0),
        mean=percent.mean().reindex(table.index),
        **{name: percent.quantile(share).reindex(table.index) for name, share in spread.items()},
        highest=percent.max().reindex(table.index),
    )
