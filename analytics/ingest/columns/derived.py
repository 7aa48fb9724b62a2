"""Columns that a spreadsheet worked out from others. As items, they would count a mark twice."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics.ingest.columns.marks import TOTAL, Item, adds_up, is_total
from analytics.ingest.reading.table import Table
from analytics.names import fold

_A_PIECE_OF_WORK = re.compile(r"\d|\b(quiz|test|exam|essay|homework|assignment|project|lab)\b")
# Words that say which total it is. Any other, beside a piece of work, says what that was about.
_OF_A_TOTAL = re.compile(
    r"course|class|term|semester|year|unit|module|current|running|weighted|grand|raw|percent\w*|"
    r"final|(grade|score|mark|point|test|exam|assignment|lab|essay|project)s?|quiz(zes)?|homework|"
    r"generale?|real|nota|out|of|to|the|for|all|pts|pct|max|hw|ca|\w|\w*\d+"
)
LONGEST_RUN = 20  # of columns that a subtotal is looked for over
FEW = 3  # rows, below which arithmetic may hold by chance


class Marks(NamedTuple):
    title: str
    values: np.ndarray
    out_of: np.ndarray | float  # NaN where it is not known


def is_share(marks: Marks, of: Marks, percent: bool) -> bool:
    """Whether these are those as percentages. A column that says so needs no maximum beside it."""
    shares = marks.values * (100 if percent and np.all(marks.out_of == 1) else 1)
    both = (shares > 0) & (of.values > 0)
    out_of, distinct = of.out_of, len(set(of.values[both]))
    if percent and distinct >= FEW and np.isnan(out_of).all():
        out_of = float(np.median(100 * of.values[both] / shares[both]))
    worked_out = 100 * of.values / np.where(out_of, out_of, np.nan)
    return distinct >= FEW - percent and _agree(shares, worked_out, 0.51)


def is_titled_total(
    table: Table, marks: Marks, parts: list[pd.Series], before: list[Marks]
) -> bool:
    """For a title with a word such as “total”: the numbers decide, unless it can mean no more."""
    title = fold(marks.title)
    if not (word := TOTAL.search(title)):
        return False
    if _comes_from(marks.values, parts, before):
        return True
    capitals = {fold(w) for w in marks.title.split() if w.isupper() and not marks.title.isupper()}
    topic = [w for w in TOTAL.sub("", title).split() if not _OF_A_TOTAL.fullmatch(w)]
    leads = word.start() == 0 and not re.match(r" d(e|el|u|es|a|o) ", title[word.end() :])
    work = _A_PIECE_OF_WORK.search(re.sub(r"\d", "", title))
    if not is_total(marks.title) or (set(topic) - capitals and (work or leads)):
        return False
    if parts:
        table.note(
            f"“{marks.title}” is read as a total, but the other columns do not add up to it. If "
            "it is a piece of work, change its role to item."
        )
    return True


def _comes_from(total: np.ndarray, parts: list[pd.Series], before: list[Marks]) -> bool:
    """Whether it is the sum or mean of all parts or of the last few, or their weighted sum."""
    given = ~np.isnan(total)
    if len(parts) < 2 or not given.any():
        return False
    every = np.array([part.head(len(total)) for part in parts])[:, given]
    runs, total, worked_out = [every], total[given], []
    if len(total) > 2 * FEW:  # among fewer rows, one of so many tries would fit by chance
        last = np.array([marks.values[given] for marks in before[-LONGEST_RUN:]])
        runs += [last[start:] for start in range(len(last) - 1)]
    if len(total) > len(parts) + FEW:
        filled = np.nan_to_num(every).T
        worked_out.append(filled @ np.linalg.lstsq(filled, total)[0])
    for run in runs:
        added = np.nansum(run, axis=0)
        worked_out += [added, added / np.maximum((run >= 0).sum(axis=0), 1)]
    return any(adds_up(pd.Series(total), pd.Series(one)) for one in worked_out)


def follows_from(marks: Marks, items: list[Item], earlier: list[Marks], percent: bool) -> bool:
    """Whether it is exactly the sum or mean of the items before it, whatever its language."""
    if _A_PIECE_OF_WORK.search(fold(marks.title)):
        return False
    since = max((at + 1 for at, item in enumerate(items) if item.is_total), default=0)
    every = [theirs for item, theirs in zip(items, earlier, strict=True) if not item.is_total]
    for parts in (every, earlier[since:]):
        if len(parts) < 2:
            continue
        each = np.array([part.values for part in parts])
        added, count = np.nansum(each, axis=0), np.maximum((each >= 0).sum(axis=0), 1)
        out_of = sum(float(np.max(part.out_of)) for part in parts)
        # Nothing is shown by a row that only repeats one of its marks.
        varied = np.fmax.reduce(each) > np.fmin.reduce(np.where(each > 0, each, np.nan))
        telling = (varied | (marks.values > np.fmax.reduce(each))).sum()
        if telling < 2 or len(set(marks.values[marks.values > 0])) < 2 or len(added) < FEW:
            continue
        if percent and is_share(marks, Marks("", added, out_of), percent):
            return True
        for worked_out, top in ((added, out_of), (added / count, out_of / len(parts))):
            if _agree(marks.values, worked_out, 0.051) and not abs(marks.out_of - top) > 0:
                return True
    return False


def _agree(given: np.ndarray, worked_out: np.ndarray, within: float) -> bool:
    close = np.abs(given - worked_out)[given > 0] <= within
    return bool(len(close) and close.mean() >= 0.9)
