"""The gradebook: each learner's running average, and how each piece of work went."""

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.activity import learner_rows
from analytics.course.items import TASK
from analytics.course.ledger import EXCUSED, UPLOADED, ledger

LATEST = 3  # marks, which the trend sets against those before them
SPREAD = {"lowest": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "highest": 1}


@cached
def tasks(view: CourseView) -> pd.DataFrame:
    """The ledger's tasks that have begun or fallen due, oldest first, under their row numbers.

    Undated marks keep their sheet's order. Where most marks have dates, nothing says when the
    others were earned: those are not `placed`, and come first.
    """
    book, marks = ledger(view), view.submissions.groupby(col.ASSESSMENT)
    table = book.items[book.items["role"] == TASK]
    state, time = book.state[:, table.index], book.time[:, table.index]
    dated = table["due"].notna() | ((state >= UPLOADED) & ~np.isnat(time)).any(axis=0)
    marked_at = marks["time"].median().reindex(table[col.ASSESSMENT]).set_axis(table.index)
    first_in = np.fmin.reduce(time, axis=0, initial=np.datetime64("NaT"))
    day = table["due"].fillna(table["owed_from"]).fillna(marked_at)
    table = table.assign(
        placed=dated | ~(dated[marked_at.notna()].mean() > 0.5),
        day=day.fillna(pd.Series(first_in, table.index)).dt.normalize(),
    )
    table = table[(state >= UPLOADED).any(axis=0) | table["owed_from"].notna()]
    return table.sort_values(["placed", "day", "order"]).drop(columns="day")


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

    Also `learner` (a row of `view.learners`), `item` (a row of the ledger's items), `weight`
    and `placed`.
    """
    ids = tasks(view)[col.ASSESSMENT].dropna()
    marks = view.scores.dropna(subset="percent")
    place = pd.Index(ids).get_indexer(marks[col.ASSESSMENT])
    marks = marks.assign(learner=learner_rows(view, marks), place=place)[place >= 0]
    marks = marks.assign(
        item=ids.index[marks["place"]],
        placed=tasks(view)["placed"][ids.index].to_numpy()[marks["place"]],
        weight=weights(view).reindex(marks[col.ASSESSMENT]).to_numpy(),
    )
    return marks.sort_values("place", kind="stable", ignore_index=True).drop(columns="place")


@cached
def percents(view: CourseView) -> np.ndarray:
    """`view.learners` × `tasks`: each mark in per cent, or blank."""
    columns, marks = tasks(view).index, in_order(view)
    found = np.full((len(view.learners), len(columns)), np.nan)
    found[marks["learner"], columns.get_indexer(marks["item"])] = marks["percent"]
    return found


@cached
def averages(view: CourseView) -> pd.DataFrame:
    """A row for each of `view.learners`: learner_id, name, average, trend, marks, zeros, missing,
    and withdrawn (the day, if they did).

    The average is of marked work, in per cent: a zero counts, and missing work does not. The trend
    is how many points their latest marks lie above those before.
    """
    marks, rows = in_order(view), view.learners.index
    placed = marks.groupby("learner")["placed"]
    latest = np.minimum(placed.transform("sum") // 2, LATEST)
    is_latest = placed.cumcount(ascending=False) < latest

    def total(values: pd.Series) -> pd.Series:
        return values.groupby(marks["learner"]).sum().reindex(rows, fill_value=0)

    def mean(weight: pd.Series) -> pd.Series:
        return total(marks["percent"] * weight) / total(weight)

    return view.learners[[col.LEARNER, "name"]].assign(
        average=mean(marks["weight"]),
        trend=mean(is_latest) - mean(marks["placed"] & ~is_latest),
        marks=placed.size().reindex(rows, fill_value=0),
        zeros=total(marks["score"] == 0),
        missing=ledger(view).missing.sum(axis=1),
        withdrawn=view.learners["withdrawn"],
    )


def class_average(view: CourseView) -> float:
    """The mean of `averages`. Those who withdrew count, as in Courses and Compare: were they left
    out, a viewer of totals could find a leaver's marks by subtraction."""
    return float(averages(view)["average"].mean())


@cached
def by_item(view: CourseView) -> pd.DataFrame:
    """A row for each of `tasks`. Only `missing` leaves out those who withdrew.

    resource_id, assessment_id, title, due, weight, handed_in (uploads and marks too), late (blank
    where the records cannot tell), missing, marked and zeros. In per cent: mean, the SPREAD, and
    earlier_mean, for the work of that title in the earlier run.
    """
    book, table, marks = ledger(view), tasks(view), in_order(view)
    state, timed = book.state[:, table.index], ~np.isnat(book.time[:, table.index])
    handed_in = (state >= UPLOADED) & (state != EXCUSED)
    late = pd.Series(book.late[:, table.index].sum(axis=0), table.index, "Int64")
    percent = marks.groupby("item")["percent"]
    return table[[col.RESOURCE, col.ASSESSMENT, "title", "due"]].assign(
        weight=weights(view).reindex(table[col.ASSESSMENT]).to_numpy(),
        handed_in=handed_in.sum(axis=0),
        late=late.where(table["due"].notna() & (handed_in & timed).any(axis=0)),
        missing=book.missing[np.ix_(view.enrolled.index, table.index)].sum(axis=0),
        marked=percent.size().reindex(table.index, fill_value=0),
        zeros=(marks["score"] == 0).groupby(marks["item"]).sum().reindex(table.index, fill_value=0),
        mean=percent.mean().reindex(table.index),
        **{name: percent.quantile(share).reindex(table.index) for name, share in SPREAD.items()},
        earlier_mean=_earlier_means(view).reindex(table["title"].str.casefold()).to_numpy(),
    )


def _earlier_means(view: CourseView) -> pd.Series:
    """By title in lower case, since a platform numbers its items afresh each term."""
    if view.earlier is None:
        return pd.Series(dtype="float64")
    marks = view.earlier.scores
    return marks["percent"].groupby(marks["title"].str.casefold()).mean()
