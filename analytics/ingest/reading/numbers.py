"""Numbers as people type them: 7,5 and 1,234.5, 85% and 7/10."""

import math
import re
import unicodedata
from functools import lru_cache
from itertools import product

import numpy as np
import pandas as pd

from analytics.ingest.options import Question
from analytics.ingest.reading.table import Table
from analytics.names import fold

# No value, as opposed to a mistyped one. A cell of nothing but punctuation is one too.
BLANKS = {"", "na", "n a", "nan", "null", "none", "unknown", "never"}
_NUMBER = r"[+-]?(?:\d+(?:[.,]\d+)*\.?|[.,]\d+)(?:e[+-]?\d+)?"
_CELL = re.compile(rf"({_NUMBER}) ?(?:(%)|(?:/|out of|of) ?({_NUMBER})|pts?|points|marks)?")
_WHOLE = re.compile(r"\d+(\.0)?|\d{1,3}([, ]\d{3})+|[1-9]\d{0,2}(\.\d{3})+")
_ROUNDED = re.compile(r"(?i)\d[.,]\d{1,5}e\+\d\d")
_SPACED = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ".,"}
_once = lru_cache(maxsize=4096)  # hundreds of columns hold the same few marks


def parse_numbers(table: Table, column: int | None, *, whole: bool = False) -> pd.DataFrame:
    """For each row: `value`, `out_of` (from 7/10 or 85%), `percent`, and `unreadable`.

    One decimal mark holds for the column. In `whole` numbers, 1.234 is over a thousand.
    """
    codes, distinct = table.coded(column)
    texts = [_plain(text) for text in distinct]
    found = [_CELL.fullmatch(text) for text in texts]
    decimal = _decimal_mark(table, column, [match[1] for match in found if match], whole)
    value, out_of, percent, unreadable = (
        np.array(said).take(codes)
        for said in zip(*(_meaning(text, decimal) for text in texts), strict=True)
    )
    parsed = {"value": value, "out_of": out_of, "percent": percent, "unreadable": unreadable}
    return pd.DataFrame(parsed, table.cells.index)


def numbers(
    table: Table,
    column: int | None,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    whole: bool = False,
) -> pd.Series:
    """A column's numbers. A cell with something else, or out of range, is reported and blank."""
    if column is None:
        return pd.Series(math.nan, table.cells.index)
    parsed = parse_numbers(table, column, whole=whole)
    values = parsed["value"]
    faults = {
        "Not a number": parsed["unreadable"],
        f"Less than {low:,.0f}": values < low,
        f"More than {high:,.0f}": values > high,
    }
    if whole:
        faults["Not a whole number"] = (values - values.round()).abs() > 0
    return without(table, column, values, faults)


def without(
    table: Table, column: int | None, values: pd.Series, faults: dict[str, pd.Series]
) -> pd.Series:
    """A column's values, less the cells that have one of these faults, which are reported."""
    for words, rows in faults.items():
        if rows.any():
            table.reject_cells(rows, words, column)
            values = values.mask(rows)
    return values


def ids(table: Table, column: int | None) -> pd.Series:
    """Ids as text, even where a spreadsheet made numbers of them: 1,042, 1.042 or 1042.0."""
    codes, values = table.coded(column)
    # Long ones lose their last digits, so that different people would share one.
    rounded = np.array([bool(_ROUNDED.fullmatch(value or "")) for value in values])
    if rounded.any():
        words = "A spreadsheet rounded this id; export the file again"
        table.reject_cells(rounded[codes], words, column)
        values = [None if lost else value for value, lost in zip(values, rounded, strict=True)]
    whole = [bool(_WHOLE.fullmatch(value)) for value in values if value]
    if sum(whole) >= len(whole) / 2:
        values = [_digits(value) if value else None for value in values]
    return pd.Series(pd.array(values, dtype="str").take(codes), table.cells.index)


@_once
def number_in(text: str | None) -> float | None:
    """A lone number, such as the maximum in a header."""
    match = _CELL.fullmatch(_plain(text).strip())
    return _value(match[1], _only_mark(match[1]) or ".") if match else None


def _digits(id_: str) -> str:
    if (id_.isascii() and id_.isdigit()) or not _WHOLE.fullmatch(id_):
        return id_
    return re.sub(r"\.0$|[,. ]", "", unicodedata.normalize("NFKC", id_))


@_once
def _meaning(text: str, decimal: str | None) -> tuple[float, float, bool, bool]:
    """A row of `parse_numbers`."""
    match = _CELL.fullmatch(text)
    value = _value(match[1], decimal) if match else math.nan
    out_of = 100.0 if match and match[2] else _value(match[3], decimal) if match else math.nan
    unreadable = not math.isfinite(value) and not _is_blank(text)
    return math.nan if unreadable else value, out_of, "%" in text, unreadable


def _is_blank(text: str) -> bool:
    """A dash says nothing, but a tick or a star does."""
    return fold(text) in BLANKS and "So" not in map(unicodedata.category, text)


@_once
def _plain(text: str | None) -> str:
    return _SPACED.sub("", unicodedata.normalize("NFKC", text or "").lower().replace("−", "-"))


def _decimal_mark(table: Table, column: int | None, texts: list[str], whole: bool) -> str | None:
    """None where whatever could be a thousands separator is one."""
    if table.options.decimal:
        return "," if table.options.decimal == "comma" else "."
    marks = {_only_mark(text) for text in texts} - {None}
    if whole or len(marks) == 1:
        return None if whole else marks.pop()
    if any(pattern.fullmatch(text) for text in texts for pattern in _GROUPED.values()):
        # The file's other numbers were written by the same hand.
        others = (_CELL.fullmatch(_plain(c).strip()) for c in table.cells.head(200).to_numpy().flat)
        if len(marks := {_only_mark(match[1]) for match in others if match} - {None}) == 1:
            return marks.pop()
    # Semicolons and tabs are what a spreadsheet writes where 1.058 is over a thousand.
    doubtful = ",." if table.separator in (";", "\t") else ","
    for mark, text in product(doubtful, texts):
        if _GROUPED[mark].fullmatch(text) and column is not None:
            decimal, thousands = text, text.replace(mark, "")
            meanings = (decimal, thousands) if mark == "," else (thousands, decimal)
            raise Question(
                f"In {table.file}, “{text}” under “{table.headers[column]}” could be a decimal "
                "or a number over a thousand.",
                "Say which with --decimal comma or --decimal point.",
                file=table.file,
                option="decimal",
                choices={
                    name: f"It is {'a decimal' if meant == decimal else meant}"
                    for name, meant in zip(("comma", "point"), meanings, strict=True)
                },
            )
    return "."


@_once
def _only_mark(text: str) -> str | None:
    """The decimal mark, if this number can be read in only one way."""
    marks = re.findall("[.,]", text)
    if len(set(marks)) == 2:
        return marks[-1]
    if len(marks) > 1:
        return "." if marks[0] == "," else ","
    return marks[0] if marks and not _GROUPED[marks[0]].fullmatch(text) else None


def _value(text: str | None, decimal: str | None) -> float:
    if text is None:
        return math.nan
    decimal = _only_mark(text) or decimal
    integer, _, fraction = text.partition(decimal or " ")
    if re.search("[.,]", integer) and not any(g.fullmatch(integer) for g in _GROUPED.values()):
        return math.nan  # such as the date 3.4.25
    try:
        return float(re.sub("[.,]", "", integer) + (f".{fraction}" if fraction else ""))
    except ValueError:
        return math.nan
