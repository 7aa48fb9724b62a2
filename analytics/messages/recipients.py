"""Whom to write to: the list, those with one reason, those who owe one piece of work, improvers."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics.attention import BETTER, RECOVERED, SEVERITIES, attention, followups
from analytics.attention.reasons import KINDS, MISSING, reasons
from analytics.course import CourseView, cached, col
from analytics.course.items import TASK
from analytics.course.ledger import ledger
from analytics.errors import AnalyticsError
from analytics.learners import went_well
from analytics.names import by_name, fold

THE_LIST, URGENT = "Everyone on the list", "The urgent"
IMPROVED, NO_ANSWER = "Improved", "Not seen since contact"


class Group(NamedTuple):
    title: str
    learner_ids: tuple[str, ...]  # enrolled
    reason: str = ""  # a kind, or IMPROVED, where they share one
    work: str = ""  # the title of a task that they all owe


@cached
def groups(view: CourseView) -> dict[str, Group]:
    """By a key that outlasts an upload: the list, and every other group that has anyone in it."""
    found = {THE_LIST: on_the_list(view)}
    urgent = attention(view).query(f"flagged and severity == '{SEVERITIES[0]}'").index
    if len(urgent) < len(found[THE_LIST].learner_ids):
        found[URGENT] = _group(view, URGENT, urgent)
    tasks = _tasks(view).sort_values(["owed_from", "order"], ascending=False)
    for item in tasks.index[tasks["owed_from"].notna()]:
        found[f"{MISSING} {tasks[col.RESOURCE][item]}"] = _owing(view, item)
    found |= {reason: with_reason(view, reason) for reason in (*KINDS, NO_ANSWER, IMPROVED)}
    return {key: group for key, group in found.items() if group.learner_ids or key == THE_LIST}


def on_the_list(view: CourseView) -> Group:
    table = attention(view)
    return _group(view, THE_LIST, table.index[table["flagged"]])


def with_reason(view: CourseView, typed: str) -> Group:
    """Everyone with a reason of this kind, whether or not they have been followed up."""
    kinds = pd.Series([*KINDS, NO_ANSWER, IMPROVED])
    kind = kinds[_meant(typed, kinds, "reason")]
    if kind == IMPROVED:
        # A reason can also lapse with age, so there must be something to praise.
        change = attention(view)["change"]
        better = change.index[change.isin([BETTER, RECOVERED])]
        rows = better[went_well(view)[better] != ""]
    elif kind == NO_ANSWER:
        rows = followups.after_contact(view).query("result == @followups.NOT_SEEN").index
    else:
        rows = [row for row, theirs in reasons(view).items() if kind in {r.kind for r in theirs}]
    return _group(view, kind, rows)._replace(reason=kind)


def owing(view: CourseView, title: str) -> Group:
    """Everyone for whom the ledger has this task as missing. Some words of its title will do."""
    return _owing(view, _meant(title, _tasks(view)["title"], "piece of work"))


def _owing(view: CourseView, item: int) -> Group:
    book = ledger(view)
    title, rows = book.items["title"][item], np.flatnonzero(book.missing[:, item])
    return _group(view, f"Missing: {title}", rows)._replace(reason=MISSING, work=title)


def _tasks(view: CourseView) -> pd.DataFrame:
    items = ledger(view).items
    return items[(items["role"] == TASK) & ~items["deleted"]]


def _group(view: CourseView, title: str, rows: "pd.Index | np.ndarray | list[int]") -> Group:
    theirs = by_name(view.enrolled[view.enrolled.index.isin(rows)])
    return Group(title, tuple(theirs[col.LEARNER]))


def _meant(typed: str, titles: pd.Series, what: str) -> int:
    """The row of the one title that is this, or else has these whole words: Lab 1 is not Lab 10."""
    wanted, folded = fold(typed), titles.map(fold)
    inside = [f" {wanted} " in f" {title} " for title in folded]
    found = titles
    for fits in (titles == typed, folded == wanted, inside):
        if len(found := titles.loc[fits]):
            break
    if len(found) == 1:
        return int(found.index[0])
    problem = f"There is {'more than one' if len(found) else 'no'} {what} called “{typed}”."
    choices = ", ".join(f"“{title}”" for title in (found if len(found) else titles))
    raise AnalyticsError(problem, f"Choose from {choices}." if choices else "")
