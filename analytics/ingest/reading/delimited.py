"""CSV and its relatives, in any encoding and with any separator or line end."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from turbohtml.detect import Detection, detect

from analytics.errors import AnalyticsError
from analytics.ingest import limits
from analytics.ingest.reading.sheet import HEADER_WITHIN, Sheet, header_likeness, sheet_of

SEPARATORS = (",", ";", "\t", "|", ":")
SAMPLE_BYTES = 2**20
SAMPLE_ROWS = 200
SAVE_AS = "Save it as CSV, xlsx, xls, ods or JSON, then add it again."

# The web's name for each that is detected, and Python's. With more, Western passes for Czech.
DETECTED = {
    "UTF-8": "utf-8", "UTF-8-SIG": "utf-8-sig", "UTF-16LE": "utf-16", "UTF-16BE": "utf-16",
    "windows-1252": "cp1252", "windows-1251": "cp1251", "Shift_JIS": "cp932", "GBK": "gb18030",
    "Big5": "big5hkscs", "EUC-KR": "cp949",
}  # fmt: skip
# Firefox's detector, as for a page from Ireland: where the bytes leave a doubt, Western wins.
DETECTION = Detection(allowed=frozenset(DETECTED), tld="ie")
# What a teacher can choose, by Python's name for each.
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (old Mac)", "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)", "cp1257": "Baltic (Windows-1257)",
    "cp1254": "Turkish (Windows-1254)", "cp1253": "Greek (Windows-1253)",
    "cp1251": "Cyrillic (Windows-1251)", "koi8-r": "Cyrillic (KOI8-R)",
    "cp1255": "Hebrew (Windows-1255)", "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)", "cp1258": "Vietnamese (Windows-1258)",
    "cp932": "Japanese (Shift JIS)", "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB18030)", "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (CP949)",
}  # fmt: skip


def encoding_of(data: bytes, file: str, chosen: str | None) -> str:
    if chosen:
        try:
            data.decode(chosen)
        except (LookupError, UnicodeError):
            raise AnalyticsError(
                f"{file} cannot be read as “{chosen}”.", "Choose another --encoding, or none."
            ) from None
        return chosen
    found = detect(data, DETECTION).encoding
    if found is None:
        raise not_a_table(file)
    return DETECTED[found]


def not_a_table(file: str) -> AnalyticsError:
    remedy = f"{SAVE_AS} If it is text, name its encoding, as in --encoding utf-16-le."
    return AnalyticsError(f"{file} is not a table that StudyPath can read.", remedy)


def encoding_name(encoding: str) -> str:
    name = codecs.lookup(encoding).name
    return ENCODINGS.get(re.sub("-(sig|le|be)$", "", name), encoding)


def opening(data: bytes, encoding: str) -> str:
    return data[:SAMPLE_BYTES].decode(encoding, errors="ignore")


def read_delimited(data: bytes, encoding: str, file: str) -> Sheet:
    sample = opening(data, encoding)
    try:
        separator = max(SEPARATORS, key=lambda separator: _fit(_rows(sample, separator)))
        widths = [len(row) for row in _rows(sample, separator) if row]
        limits.check_shape(file, columns=max(widths))
        return _parsed(data, encoding, separator, Counter(widths).most_common(1)[0][0], file)
    except UnicodeError:
        raise AnalyticsError(f"{file} is damaged or cut short.", "Export it again.") from None
    except (csv.Error, pa.ArrowInvalid):  # both give up on a cell or a row without an end
        limits.check_cell(limits.CELL_CHARACTERS + 1, file)
        raise


def _rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    try:
        rows.extend(islice(reader, SAMPLE_ROWS))
    except csv.Error:  # a wrong separator can leave a quotation mark open
        if not rows and separator in text:
            raise
    return rows or [[text]]


def _fit(rows: list[list[str]]) -> tuple[int, float]:
    """The right separator gives a header, and rows as wide as that header."""
    header = max(rows[:HEADER_WITHIN], key=header_likeness)
    below = [row for row in rows[rows.index(header) :] if row]
    agreeing = sum(len(row) == len(header) for row in below) / len(rows)
    # A comma in a header alone, as in "Name, first", is no separator.
    split = len(header) == 1 or sum(len(row) > 1 for row in below[1:]) >= len(below[1:]) / 2
    return max(header_likeness(header)[0], 0) * split, agreeing if len(header) > 1 else 0


def _parsed(data: bytes, encoding: str, separator: str, width: int, file: str) -> Sheet:
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number] = row.text
        return "skip"

    if encoding == "utf-8-sig":  # Arrow skips the mark itself, and then needs no slow recoding
        encoding, text = "utf-8", io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
        while text.read(SAMPLE_BYTES):  # only to find damage, which Arrow would not name
            pass
    names = [str(column) for column in range(width)]
    batches, count = [], 0
    for batch in pyarrow.csv.open_csv(
        pa.BufferReader(data),
        # One thread, or Arrow cannot number the ragged rows.
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=4 * SAMPLE_BYTES, column_names=names, encoding=encoding
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    ):
        batches.append(batch)
        count += len(batch)
        limits.check_shape(file, rows=count + len(ragged), columns=width)
    schema = pa.schema(dict.fromkeys(names, pa.large_string()))
    cells = pa.Table.from_batches(batches, schema).to_pandas().set_axis(range(width), axis=1)
    cells.index = np.delete(np.arange(1, count + len(ragged) + 1), [line - 1 for line in ragged])
    rows = {line: _rows(text, separator)[0] for line, text in ragged.items()}
    if rows:
        odd = sheet_of("", list(rows.values()), file).cells.set_axis(list(rows))
        limits.check_shape(file, rows=count, columns=odd.shape[1])
        cells = pd.concat([cells, odd]).sort_index().fillna("")
    _check_quotes(cells, separator, width, file)
    return Sheet("", cells, {line: len(row) for line, row in rows.items()}, width, separator)


def _check_quotes(cells: pd.DataFrame, separator: str, width: int, file: str) -> None:
    """An open quotation mark swallows the rows below it, which would vanish without a word."""
    for _, column in cells.items():
        text = pa.chunked_array(pa.array(column.array))
        if not any(_has_break(chunk) for chunk in text.chunks):
            continue
        for line, cell in column[column.str.contains("[\r\n]")].items():
            first, *rest = cell.splitlines()
            swallowed = "".join([first, *rest]).count(separator) >= (width - 1) * max(len(rest), 1)
            if swallowed and (width == 1 or not _prose(cell, separator)):
                raise AnalyticsError(
                    f"Line {line} of {file} opens a quotation mark and never closes it.",
                    "Remove or close it, then add the file again.",
                )


def _has_break(chunk: pa.Array) -> bool:
    """Searching the bytes is many times quicker than searching cell by cell."""
    content = chunk.buffers()[2].to_pybytes() if len(chunk) else b""
    return b"\n" in content or b"\r" in content


def _prose(cell: str, separator: str) -> bool:
    """In a sentence, a space follows the comma."""
    return cell.count(f"{separator} ") + cell.count(f"{separator}\n") > 0.6 * cell.count(separator)
