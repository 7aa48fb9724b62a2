"""A rectangle of text, before anyone has said which row is its header."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analytics.course import col
from analytics.ingest import limits
from analytics.ingest.vocabulary import COLUMNS, IDENTITY, MARK_WORDS, headers_of, squash
from analytics.names import fold

HEADER_WITHIN = 40  # rows
FOOTER = re.compile(
    r"(?i)^(#\D|--|\*|©)|^\W+$|:( |$)|\d (rows|records|entries)|^(generated|exported|printed|"
    r"downloaded|created|prepared|signed|end of|page \d|total|source|note|report|"
    r"confidential)\b.*\w"
)
_PAGE_OR_DAY = re.compile(r"\d\.? \w+ \d|\d ?[./] ?\d|\d-\d\d-")  # in any language
_SMALL_WORDS = {"the", "to", "for", "by", "and", "is", "are", "on", "in", "at", "not", "with"}
_data_like = re.compile(r"[\d\s.,:/%+-]*\d[\d\s.,:/%+-]*|\S+@\S+|.*\d:\d\d.*")


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: pd.DataFrame  # columns from 0, and rows by their line from 1; a blank is ""
    # In delimited text, the number of cells on each line that differs from the usual.
    widths: Mapping[int, int] = field(default_factory=dict)
    usual_width: int | None = None
    separator: str = ""

    def top(self) -> list[list[str]]:
        return self.cells.head(HEADER_WITHIN).to_numpy().tolist()


def sheet_of(name: str, rows: Sequence[Sequence[str]], file: str) -> Sheet:
    limits.check_shape(file, rows=len(rows), columns=max(map(len, rows), default=0))
    columns = dict(enumerate(zip_longest(*rows, fillvalue="")))
    return Sheet(name, pd.DataFrame(columns, index=range(1, len(rows) + 1), dtype="str"))


def header_likeness(row: Sequence[str]) -> tuple[int, int]:
    """Highest for the header: it has the words of one, no data, and more cells than a title."""
    filled = [cell.strip()[:200] for cell in row if cell.strip()]
    labels = {squash(cell): cell for cell in filled if not cell.endswith(":")}
    # Without OneRoster's own word for an id, a row whose role is "student" would beat its header.
    names_people = labels.keys() & {*headers_of(*IDENTITY), "sourcedid"}
    known = len(labels.keys() & headers_of(*COLUMNS)) + bool(names_people)
    if len(filled) == 1 and not labels.keys() & headers_of(*IDENTITY, col.RESOURCE):
        return -1, 1  # a title, even if it is a word such as "Marks"
    if labels.keys() >= {"participants", "endtime"}:
        return -1, 1  # Zoom's summary, over its list of people
    others = (cell for key, cell in labels.items() if key not in headers_of(*COLUMNS))
    known += bool(known) and any(MARK_WORDS.match(fold(cell)) for cell in others)
    return (known - any(map(_data_like.fullmatch, filled)) if filled else -2), len(filled)


def with_titles(headers: list[str], above: list[list[str]]) -> list[str]:
    """A mark book may name its items a few rows up, and leave their places in the header blank."""
    first = next((at for at, header in enumerate(headers) if header), len(headers))
    blank = [at for at in range(first, len(headers)) if not headers[at]]

    def titles(row: list[str]) -> int:
        return len({row[at] for at in blank if re.search(r"[^\W\d]{2}", row[at])})

    row = max(above, key=titles, default=[])
    if not row or not titles(row):
        return headers
    return [row[at] if at in blank else header for at, header in enumerate(headers)]


def footer_lines(cells: pd.DataFrame, empty: set[int]) -> list[int]:
    """Last lines with one cell that reads like a remark, not like someone's id or name."""
    lone = []
    for line, row in list(cells.tail(20).iterrows())[::-1]:
        filled = [(column, cell.strip()) for column, cell in row.items() if cell.strip()]
        if len(filled) > 1:
            break
        lone.append((line, *filled[0]))
    footer = []
    for at, (line, column, cell) in enumerate(lone):
        others = cells[column].iloc[: len(cells) - len(lone)].tail(200).tolist()
        usual = max((len(other.split()) for other in others), default=0)
        # Far more words than anything in its column, or a sentence that stands apart.
        wordy = 0 < usual <= len(cell.split()) - 2 and (usual == 1 or len(cell.split()) > 4)
        apart = any(above - 1 in empty for above, *_ in lone[at:])
        counted = _PAGE_OR_DAY.search(cell) and re.fullmatch(r"\D+", "".join(others))
        if not (wordy or counted or FOOTER.search(cell) or (apart and _remark(cell, others))):
            break
        footer.append(line)
    return footer


def _remark(cell: str, others: list[str]) -> bool:
    """Whether it is more like a sentence than like the names in its column."""
    words = cell.split()
    numbered = any(map(str.isdigit, words)) and not re.search(r"\d", "".join(others))
    return len(words) > 4 or (len(words) > 2 and (numbered or bool(_SMALL_WORDS & set(words))))


def by_value(cells: pd.Series, convert: Callable[[Any], Any], dtype: str = "str") -> pd.Series:
    """Convert each different value once: a million rows hold only thousands. Blanks stay blank."""
    codes, distinct = pd.factorize(cells)
    converted = pd.array([*map(convert, distinct.tolist()), None], dtype=dtype)
    return pd.Series(converted.take(np.where(codes < 0, len(distinct), codes)), cells.index)


def halves(cells: pd.Series, separator: str) -> tuple[np.ndarray, np.ndarray, pd.Series]:
    """Split each cell once: a million different cells may have only thousands of different halves.

    Gives the different pieces last, and before them each row's number among those for its left
    and right half. Without the separator, the right half is the last piece, which is empty.
    """

    def split(chunk: pa.Array) -> tuple[pa.Array, np.ndarray]:
        pieces = pc.split_pattern(chunk, separator, max_splits=1)
        return pieces.values.dictionary_encode(), np.diff(pieces.offsets)

    with ThreadPoolExecutor() as pool:  # Arrow works outside the interpreter's lock
        coded, counts = zip(
            *pool.map(split, pa.chunked_array(pa.array(cells.array)).chunks), strict=True
        )
    pieces, count = pa.chunked_array(coded).combine_chunks(), np.concatenate(counts)
    codes, last = pieces.indices.to_numpy().astype("int64"), count.cumsum() - 1
    right = np.where(count == 2, codes[last], len(pieces.dictionary))
    distinct = pa.concat_arrays([pieces.dictionary, pa.array([""], pieces.dictionary.type)])
    return codes[last - count + 1], right, distinct.to_pandas()
