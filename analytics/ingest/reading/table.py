"""A sheet under its header, and the account of every row, column and cell that is left out."""

import copy
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from analytics.ingest.options import NONE, Options
from analytics.ingest.reading.sheet import Sheet, footer_lines, header_likeness, with_titles
from analytics.ingest.vocabulary import COLUMNS, spellings, squash
from analytics.store.imports import ReadingHints

if TYPE_CHECKING:
    from analytics.ingest.archives import Export

T = TypeVar("T")
# Spreadsheets' ways of saying "this is text": '=x, '007 and ="007".
_AS_TEXT = re.compile(r"""^'(?=[=+\-@]|\d+$)|^="(.*)"$|^ +"(.*)" *$""")
_NOTHING = "[ \t\r\n\xa0\ufeff\x1a\0]*"  # spelled out: with \s, pandas tests cell by cell
_BRACKETS = str.maketrans("（）［］", "()[]")
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\ufeff"))
MARK_ROLES, ATTENDANCE = ("item", "total"), "attendance"
SHARED_ROLES = (NONE, ATTENDANCE, *MARK_ROLES)  # that any number of columns may have
NOT_USED, BAD_CELL = "not used", "cell left out"
# Why a row is left out, in many kinds of file.
NO_ITEM, NO_TIME, SUMMARY = "It names no item", "It has no date", "A total or an average"
OF_COLUMNS = "It describes the columns"
PROBE_ROWS = 500  # enough of a column to tell what it holds

_NO_ROWS = pd.DataFrame(columns=["line", "fate", "reason", "column", "value"])


class Use(NamedTuple):
    """What a column was taken for, and the evidence. Where either is blank, its header says."""

    role: str = ""  # who, when, item, total, mark, attendance, group, answer, style or detail
    why: str = ""


@dataclass(frozen=True)
class Reason:
    fate: str  # excluded (not meant to be loaded), rejected (unreadable) or BAD_CELL
    words: str
    column: int | None


@dataclass
class Table:
    file: str
    headers: list[str]
    cells: pd.DataFrame  # the rows that are not empty, by line
    above: list[list[str]]  # the rows over the header
    options: Options
    digest: str = ""
    sheet: str = ""  # its name, where the file has several
    mapped: Mapping[str, int] = field(default_factory=dict)  # our columns, where no header says
    chosen: Mapping[int, str] = field(default_factory=dict)  # the teacher's role for a column
    separator: str = ""
    encoding: str | None = None
    course: str = ""  # the one that the file itself gives these rows to
    hints: ReadingHints = field(default_factory=ReadingHints)  # from the course that it goes into
    meanings: Mapping[str, str] = field(default_factory=dict)  # remembered: see columns/meanings.py
    beside: Mapping[str, "Table"] = field(default_factory=dict)  # its companions, by kind
    export: "Export | None" = None  # what the lines stand for, if the file is a course archive

    def __post_init__(self) -> None:
        self.keys = [squash(header) for header in self.headers]
        self.labels = [header or f"Column {at + 1}" for at, header in enumerate(self.headers)]
        self.notes: list[str] = []
        self.confirmed: Mapping[str, str] = {}  # further `meanings`, to remember once it is saved
        self.time_zone: str | None = None  # set once a time has been converted
        self.uses: dict[int, Use] = {}  # reading a column is enough to enter it here
        self._bad: list[tuple[Reason, pd.Index]] = []  # the lines of cells that were left out
        self._reasons = [Reason("", "", None)]
        self._reason_of = np.zeros(len(self.cells), dtype="int16")
        self._worked_out: dict[Callable[[Table], Any], Any] = {}

    @classmethod
    def under(cls, sheet: Sheet, file: str, options: Options, header_row: int | None) -> "Table":
        """`header_row` counts from 1. None finds it; 0 means that there is none."""
        top = [[clean(cell) or "" for cell in row] for row in sheet.top()]
        if header_row is None:
            header_row = 1 + max(range(len(top)), key=lambda at: header_likeness(top[at]))
        headers = [f"Column {column + 1}" for column in sheet.cells]
        if header_row:
            headers = [
                (clean(c) or "").translate(_BRACKETS) for c in sheet.cells.iloc[header_row - 1]
            ]
        cells = sheet.cells.iloc[header_row:]
        empty = _rows_where(cells, lambda column, cells: cells.str.fullmatch(_NOTHING))
        above = top[: max(header_row - 1, 0)]
        table = cls(
            file,
            with_titles(headers, above),
            _only(cells, ~cells.index.isin(empty)) if len(empty) else cells,
            above,
            options,
            separator=sheet.separator,
        )
        # Files joined end to end repeat their header, and their byte order mark before it.
        again = _rows_where(table.cells, lambda column, cells: cells.str.endswith(headers[column]))
        again = [
            line
            for line in again
            if list(map(clean, cells.loc[line])) == [h or None for h in headers]
        ]
        table.exclude(table.at(again), "Repeats the header")
        table.exclude(table.at(footer_lines(table.cells, set(empty))), "A footer")
        if header_row and sheet.usual_width:
            width = sheet.widths.get(sheet.cells.index[header_row - 1], sheet.usual_width)
            for column in range(width, len(headers)):
                words = "It has more cells than the header"
                table.reject(table.text(column).notna(), words, column)
            # Only a program writes many rows that all have every cell.
            short = [line for line in sheet.widths if line in table.cells.index]
            if len(cells) > 20 and short == [cells.index[-1]] and sheet.widths[short[0]] < width:
                table.reject(table.at(short), "The file is cut short here")
        return table

    def part(self, lines: np.ndarray | None = None) -> "Table":
        """A copy to read from, of all its rows or of some, that keeps its own account."""
        part = copy.copy(self)
        part.notes, part._reasons = list(self.notes), list(self._reasons)
        part._reason_of, part.uses, part._bad = self._reason_of.copy(), {}, []
        part._worked_out = {}
        if lines is not None:
            rows = np.zeros(len(self.cells), dtype="bool")
            rows[self.cells.index.searchsorted(lines)] = True
            part.cells, part._reason_of = _only(self.cells, rows), self._reason_of[rows]
        return part

    def once(self, work: Callable[["Table"], T]) -> T:
        """`work(self)`, kept: for a companion that each of a thousand courses consults."""
        if work not in self._worked_out:
            self._worked_out[work] = work(self)
        return self._worked_out[work]

    def choose(self, roles: Mapping[int, str]) -> None:
        """Take the teacher's word. A column set to none is emptied, so no source can read it."""
        self.chosen = roles
        self.mapped = {role: at for at, role in roles.items() if role not in SHARED_ROLES}
        for column in self.chosen_as(NONE):
            self.headers[column] = self.keys[column] = ""
            self.cells = self.cells.copy(deep=False)
            self.cells[column] = ""

    @property
    def stem(self) -> str:
        """The file's name, without what a browser or a form adds to it."""
        stem = PurePosixPath(self.file).name.split(".csv")[0]
        stem = re.sub(r"(?i)\.\w{3,5}$|\((responses|respuestas|antworten|[\d-]+)\)", "", stem)
        return " ".join(stem.split()) or "Untitled"

    def find(self, synonyms: str) -> int | None:
        """The column under the first of these headers, given as “a|b|c”."""
        return next((self.keys.index(k) for k in spellings(synonyms) if k in self.keys), None)

    def has(self, *each: str) -> bool:
        """Whether `find` finds a column for each of these."""
        return all(self.find(synonyms) is not None for synonyms in each)

    def column(self, ours: str) -> int | None:
        """Where one of our own columns is."""
        if ours in self.mapped:
            return self.mapped[ours]
        found = self.find(COLUMNS.get(ours, ours))
        return None if found in self.mapped.values() or found in self.chosen else found

    def columns(self, *ours: str) -> dict[str, int]:
        """Where each of these is, for those that the table has."""
        return {name: at for name in ours if (at := self.column(name)) is not None}

    def gives(self, *ours: str) -> bool:
        """Whether it has all of these columns of ours."""
        return len(self.columns(*ours)) == len(ours)

    def chosen_as(self, *roles: str) -> set[int]:
        """The columns to which the teacher gave any of these roles."""
        return {column for column, role in self.chosen.items() if role in roles}

    def raw(self, column: int | None) -> pd.Series:
        """A column as it is, only trimmed. Blank cells and dropped rows are missing values."""
        if column is None:
            return pd.Series(index=self.cells.index, dtype="str")
        self.uses.setdefault(column, Use())
        cells = self.cells[column].str.strip()
        blank = ~self.live | (cells == "").to_numpy()
        return cells.mask(blank) if blank.any() else cells

    def text(
        self, column: int | None, convert: Callable[[str], Any] = str, dtype: str = "str"
    ) -> pd.Series:
        """Like `raw`, without stray spaces and spreadsheets' escapes, and converted if need be."""
        codes, values = self.coded(column)
        converted = pd.array([None if v is None else convert(v) for v in values], dtype=dtype)
        return pd.Series(converted.take(codes), self.cells.index)

    def coded(self, column: int | None) -> tuple[np.ndarray, list[str | None]]:
        """A column's different values, and each row's number among them. Blank is None."""
        if column is None:
            return np.zeros(len(self.cells), dtype="int64"), [None]
        self.uses.setdefault(column, Use())
        codes, distinct = pd.factorize(self.cells[column])
        values = [*map(clean, distinct.tolist()), None]
        if not self.live.all():  # what only a dropped row says must not sway the rest
            codes = np.where(self.live, codes, len(distinct))
            said = np.bincount(codes, minlength=len(values))
            values = [value if rows else None for value, rows in zip(values, said, strict=True)]
        return codes, values

    @property
    def live(self) -> np.ndarray:
        """For each row, whether it has not been left out."""
        return self._reason_of == 0

    def at(self, lines: pd.Index | list[int]) -> np.ndarray:
        """For each row, whether it is on one of these lines."""
        return self.cells.index.isin(lines) if len(lines) else np.zeros(len(self.cells), "bool")

    def exclude(self, rows: pd.Series | np.ndarray, words: str, column: int | None = None) -> None:
        self._drop(rows, Reason("excluded", words, column))

    def reject(self, rows: pd.Series | np.ndarray, words: str, column: int | None = None) -> None:
        self._drop(rows, Reason("rejected", words, column))

    def reject_cells(self, rows: pd.Series | np.ndarray, words: str, column: int | None) -> None:
        """Report cells that the caller leaves out. The rest of each row stays."""
        fresh = _mask(rows) & self.live
        if column is not None and fresh.any():
            for reason, lines in self._bad:
                fresh &= ~self.at(lines) if reason.column == column else True
            self._bad.append((Reason(BAD_CELL, words, column), self.cells.index[fresh]))

    def withhold(self, lines: list[int], words: str) -> None:
        """Exclude rows, and quote none of their cells."""
        self._bad = [(reason, theirs.difference(lines)) for reason, theirs in self._bad]
        self.exclude(self.at(lines), words)

    def use(self, column: int | None, role: str, why: str = "") -> None:
        if column is not None:
            self.uses[column] = Use(role, why)

    def skip(self, column: int | None, why: str) -> None:
        self.use(column, NOT_USED, why)

    @contextmanager
    def looking(self) -> Iterator[None]:
        """For reading columns only to judge them, which does not count as using them."""
        uses, bad = dict(self.uses), list(self._bad)
        try:
            yield
        finally:
            self.uses, self._bad = uses, bad

    def note(self, words: str) -> None:
        if words not in self.notes:
            self.notes.append(words)

    def counts(self) -> dict[str, Any]:
        """rows_read, rows_excluded and rows_rejected, as a batch and a receipt have them."""
        fates = np.array([reason.fate for reason in self._reasons])
        rows = np.bincount(self._reason_of, minlength=len(fates))
        lost = {f"rows_{fate}": int(rows[fates == fate].sum()) for fate in ("excluded", "rejected")}
        return {"rows_read": len(self.cells), **lost}

    def dropped(self) -> pd.DataFrame:
        """line, fate, reason, column, value: each row left out, under the first reason found."""
        reasons = list(enumerate(self._reasons))[1:]
        return self._listed([(reason, self._reason_of == number) for number, reason in reasons])

    def bad_cells(self) -> pd.DataFrame:
        """The same columns as `dropped`, for each cell left out of a row that was kept."""
        return self._listed([(reason, self.at(lines) & self.live) for reason, lines in self._bad])

    def _listed(self, groups: list[tuple[Reason, np.ndarray]]) -> pd.DataFrame:
        parts = [_NO_ROWS]
        for reason, mask in groups:
            if len(rows := np.flatnonzero(mask)):
                found = {
                    "line": self.cells.index[rows],
                    "fate": reason.fate,
                    "reason": reason.words,
                }
                if reason.column is not None:
                    found["column"] = self.labels[reason.column]
                    found["value"] = self.cells[reason.column].iloc[rows].str[:80].array
                parts.append(pd.DataFrame(found))
        if len(parts) == 1:
            return _NO_ROWS.copy()
        listed = pd.concat(parts).astype({"line": "int64"})
        return listed.sort_values("line", kind="stable", ignore_index=True)

    def _drop(self, rows: pd.Series | np.ndarray, reason: Reason) -> None:
        """A row that goes for want of a value is rejected under the bad cell that held it."""
        rows = _mask(rows)
        if not rows.any():
            return
        bad = self._bad if reason.column is None else []
        causes = [(Reason("rejected", r.words, r.column), self.at(lines)) for r, lines in bad]
        for cause, theirs in (*causes, (reason, rows)):
            if (fresh := rows & theirs & self.live).any():
                self._reason_of[fresh] = len(self._reasons)
                self._reasons.append(cause)


def clean(cell: str) -> str | None:
    if not cell.isascii() or "\0" in cell:
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    if cell.startswith(("'", "=", " ")):
        cell = _AS_TEXT.sub(r"\1\2", cell)
    return " ".join(cell.split()) or None


def told_apart(names: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """The names, each with “(2)”, “(3)” and so on if one with the same `key` came before."""
    seen, distinct = Counter[str](), []
    for name in names:
        seen[key(name)] += 1
        distinct.append(f"{name} ({seen[key(name)]})" if seen[key(name)] > 1 else name)
    return distinct


def _mask(rows: pd.Series | np.ndarray) -> np.ndarray:
    return rows.to_numpy(dtype="bool", na_value=False) if isinstance(rows, pd.Series) else rows


def _only(cells: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """pandas would first copy each whole column, however few rows were wanted."""
    return pd.DataFrame({at: column.array[rows] for at, column in cells.items()}, cells.index[rows])


def _rows_where(cells: pd.DataFrame, holds: Callable[[int, pd.Series], pd.Series]) -> pd.Index:
    """The lines for which something holds in every column. Few get past the first."""
    for column in cells:
        if len(cells):
            cells = _only(cells, holds(column, cells[column]).to_numpy())
    return cells.index
