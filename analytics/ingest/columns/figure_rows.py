"""Rows that a spreadsheet worked out from the others, known by their numbers in any language."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from analytics.ingest.columns.identity import identity_columns
from analytics.ingest.reading.table import Table

MOST_FIGURES = 6  # rows that may follow an average
FEWEST = 3  # people, for a row that equals their mean or their best to say anything
MOST_ODD = 40  # what more rows than this have in common is not odd
ROUNDING = 0.051
VERDICTS = (None, "weak", "likely", "exact", "sure")


def figures_among(table: Table, label: pd.Series, marks: pd.DataFrame) -> tuple[list, list]:
    """The lines that are surely the class's figures, and those that may be a learner's marks."""
    sure, doubtful = list[int](), list[int]()
    for find, step in ((_last_figures, 1), (_last_figures, -1), (_inner_figures, 1)):
        found = find(table, label, marks.drop(index=[*sure, *doubtful])[::step])
        sure, doubtful = sure + found[0], doubtful + found[1]
    return sure, doubtful


def _last_figures(table: Table, label: pd.Series, marks: pd.DataFrame) -> tuple[list, list]:
    """The longest run of last rows that are each odd in some way, and begin with good cause."""
    filled = table.cells.drop(columns=marks.columns).ne("")
    for count in range(min(MOST_FIGURES, len(marks) - FEWEST), 0, -1):
        theirs, last = marks[:-count], marks[-count:]
        usual, shapes = filled.loc[theirs.index].all(), set(label[theirs.index].map(_shape))
        worked = {line: _worked_out(row.dropna(), theirs) for line, row in last.iterrows()}
        odd = {
            line: (_shape(label[line]) not in shapes) + int((usual & ~filled.loc[line]).any())
            for line in last.index
        }
        first, sure = last.index[0], [line for line in last.index if worked[line] == "sure"]
        apart = abs(first - theirs.index[-1]) > 1
        if worked[first]:
            caused = apart or (odd[first] and worked[first] != "weak")
        elif last.loc[first].notna().any():
            caused = apart and odd[first]
        else:  # a word about each item, such as its topic
            said = table.cells.loc[first, marks.columns]
            caused = odd[first] and said[said.str.len() > 3].nunique() > 1
        if (sure or caused) and all(worked[line] or odd[line] for line in last.index):
            return sure, [line for line in last.index if line not in sure]
    return [], []


def _inner_figures(table: Table, label: pd.Series, marks: pd.DataFrame) -> tuple[list, list]:
    """Rows anywhere that are unlike a learner's, and are a figure of the class or of a part."""
    if len(marks) <= FEWEST:
        return [], []
    shapes = label[marks.index].map(_shape).astype("str")
    naming = table.cells.loc[marks.index, sorted(identity_columns(table))]
    unnamed = _rare(naming.eq("")) | _rare(shapes != shapes.mode()[0])
    broken = marks % 1 > 0
    central = ((marks - marks.mean()).abs() <= ROUNDING).all(axis=1) & broken.any(axis=1)
    odd = unnamed | _rare(broken) | _rare(central) | _rare((marks > 2 * marks.median()).all(axis=1))
    found: dict[int, str | None] = {}
    for before, line in zip([0, *marks.index], marks.index, strict=False):
        if not odd[line] and before not in found:
            continue
        row = marks.loc[line].dropna()
        scopes = _scopes(marks.index, line, list(found), odd)
        verdict = max((_worked_out(row, marks.loc[s]) for s in scopes), key=VERDICTS.index)
        enough = "exact" if len(row) > 1 else "sure"  # a learner may well have the best marks
        if unnamed[line] or (before in found and len(row) >= FEWEST):
            enough = "likely"
        if VERDICTS.index(verdict) >= VERDICTS.index(enough):
            found[line] = verdict
    sure = [line for line, verdict in found.items() if verdict == "sure"]
    return sure, [line for line in found if line not in sure]


def _rare(holds: pd.Series | pd.DataFrame) -> pd.Series:
    """The rows for which it holds in a column where it seldom does."""
    each = pd.DataFrame(holds)
    return each.loc[:, each.sum() <= min(MOST_ODD, (len(each) - 1) / 2)].any(axis=1)


def _scopes(lines: pd.Index, line: int, figures: list[int], odd: pd.Series) -> Iterator[pd.Index]:
    """What a row may sum up: the whole class, all above it, or the group above or below it."""
    rest = lines.difference([line, *figures])
    above, below = rest[rest < line], rest[rest > line]
    # A line that is missing was blank, a heading or another figure.
    gaps = above[1:][np.diff(above) > 1]
    ends = below[odd[below]]
    yield from (rest, rest[~odd[rest]], above, above[above >= max(gaps, default=0)])
    yield below[below < min(ends, default=np.inf)]


def _worked_out(row: pd.Series, rows: pd.DataFrame) -> str | None:
    """Whether the row is a figure of these marks, as one of VERDICTS. Any one mark may be weak."""
    given, marks = row.to_numpy(), rows[row.index].to_numpy()
    counts = np.isfinite(marks).sum(axis=0)
    if row.empty or len(marks) < FEWEST or counts.min() < 2:
        return None
    mean, best = np.nanmean(marks, axis=0), np.nanmax(marks, axis=0)
    # An average shows itself by a fraction that nobody was given, and a sum by its size.
    finer = ((given * 4) % 1 > 0) & ~((marks * 4) % 1 > 0).any(axis=0)
    for figure in (mean, mean * counts, *(np.nanstd(marks, axis=0, ddof=n) for n in (0, 1))):
        if np.allclose(given, figure, rtol=0, atol=ROUNDING):
            return "sure" if finer.any() or (given > 2 * best).all() else "exact"
    ceiling = (given >= best).all() and (given % 5 == 0).all()
    plain = best, np.nanmin(marks, axis=0), np.nanmedian(marks, axis=0), np.floor(mean + 0.5)
    if ceiling or any((given == figure).all() for figure in (*plain, counts)):
        return "likely" if len(row) > 1 else "weak"
    return "likely" if finer.sum() > 1 else None  # the mean of some that we cannot tell


def _shape(label: object) -> tuple[bool, ...]:
    """Names in one sheet are written alike: in several words or one, with capitals or without."""
    said = str(label).split()
    return len(said) > 1, said[-1][0].islower(), bool(re.search(r"[\d%:]", str(label)))
