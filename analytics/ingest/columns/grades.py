"""Grades in letters or words, which become percentages by a scale that the teacher confirms."""

import math
from collections import Counter
from collections.abc import Mapping

import pandas as pd

from analytics.ingest.columns.meanings import Word, by_word, settle, spelled, told
from analytics.ingest.options import NONE
from analytics.ingest.reading.table import Table

MOST_WORDS, LONGEST = 12, 30  # of a scale that we do not know
MOSTLY = 0.7
GCSE, UNGRADED = range(1, 10), "U"


# Only suggestions. Where two cover as many of a file's words, the first is taken.
SCALES = {
    "pass or fail": by_word(
        _100="pass|passed|p|complete|completed|done|satisfactory|yes|y|true|✓|✔|☑|✅",
        _0="fail|failed|f|incomplete|not done|unsatisfactory|no|n|false|✗|✘|☐|❌",
    ),
    "A+ to F": by_word(
        _98="a+", _95="a", _92="a-", _88="b+", _85="b", _82="b-", _78="c+", _75="c", _72="c-",
        _68="d+", _65="d", _62="d-", _50="e", _30="f",
    ),
    "A* to U": by_word(
        _90="a*", _80="a", _70="b", _60="c", _50="d", _40="e", _30="f", _20="g", _0="u",
    ),
    "Distinction to Pass": by_word(
        _95="distinction*|high distinction|d*", _85="distinction|d", _70="merit|credit|m",
        _55="pass|p", _25="fail|refer|referred|f|r", _0="unclassified|u",
    ),
}  # fmt: skip
_KNOWN = {word for scale in SCALES.values() for word in scale}


def words_of(table: Table, column: int | None, cells: pd.DataFrame) -> pd.Series | None:
    """A column's grades: a small set of them, or a few among numbers. `cells` are its marks."""
    judged = cells["state"].isin(["passed", "failed"])
    if cells["unreadable"].sum() <= cells["value"][~judged].count():
        return _among_numbers(table, column, cells)
    words = table.text(column, spelled).where(cells["unreadable"] | judged)
    short = words.str.len().max() <= LONGEST and not words.str.contains(r"\d.*\d|@").any()
    few = words.nunique() <= min(MOST_WORDS, words.count() / (1 if column in table.chosen else 2))
    return words if on_known_scale(words) or (short and few) else None


def _among_numbers(table: Table, column: int | None, cells: pd.DataFrame) -> pd.Series | None:
    """A word there is a slip, unless the teacher says what it means or it is GCSE's U."""
    if not cells["unreadable"].any():
        return None
    words = table.text(column, spelled).where(cells["unreadable"])
    meant = list(told(table, "scale", _likely(Counter(words.dropna()))))
    meant += [UNGRADED] * is_gcse(words, cells)
    return words.where(words.isin(meant)) if words.isin(meant).any() else None


def is_gcse(words: pd.Series, cells: pd.DataFrame) -> bool:
    """Whether the column has U beside numbers from 1 to 9, however many there are of each."""
    numbers = cells["value"].dropna()
    return bool(words.eq(UNGRADED).any() and len(numbers) and numbers.isin(GCSE).all())


def on_known_scale(words: pd.Series) -> bool:
    return bool(words.isin(_KNOWN).sum() > MOSTLY * words.count())


def is_told(table: Table, words: pd.Series) -> bool:
    """Whether the teacher has given any of these a meaning, now or before."""
    return bool(told(table, "scale", _likely(Counter(words.dropna()))))


def graded(
    table: Table, words: Mapping[int, pd.Series], cells: Mapping[int, pd.DataFrame]
) -> dict[int, pd.DataFrame]:
    """The `cells` of the columns that have `words`, with a percentage for each grade."""
    counts = Counter(word for theirs in words.values() for word in theirs.dropna())
    meanings = settle(table, "scale", _likely(counts)) if counts else {}
    percents = {word: float(meaning) for word, meaning in meanings.items() if meaning != NONE}
    found = {}
    for column, theirs in words.items():
        marks, given = cells[column].copy(), theirs.notna()
        marks.loc[given, "value"] = theirs.map(percents).astype("float64")
        # Beside plain numbers, a grade must not say that they are out of 100.
        plain = (marks["value"].notna() & marks["out_of"].isna() & ~given).any()
        marks.loc[given, ["out_of", "percent", "state"]] = math.nan if plain else 100.0, True, None
        unknown = (given | marks["unreadable"]) & ~theirs.isin(meanings)
        found[column] = marks.assign(unreadable=unknown)
    return found


def _likely(counts: Counter[str]) -> dict[str, Word]:
    """“Pass” is full marks beside “Fail” alone, and less beside “Merit”."""
    fitting = sorted(SCALES, key=lambda name: -len(SCALES[name].keys() & counts))
    words = {}
    for word, cells in counts.items():
        scale = next((name for name in fitting if word in SCALES[name]), "")
        words[word] = Word(scale, SCALES[scale][word] if scale else None, cells)
    return dict(sorted(words.items(), key=lambda pair: -float(pair[1].likely or -1)))
