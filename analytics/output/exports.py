"""Tables as CSV and JSON: ISO dates, nothing rounded, and no cell that runs as a formula."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable

import msgspec
import pandas as pd

_FORMULA = re.compile(r"^(?=[\t\r]|\s*[=+\-@])(?![+-]?\d+(?:\.\d+)?$|-$)")
NAME_BYTES = 200  # of the 255 that a file system allows
PART_LETTERS = 60  # since Windows limits a whole path to 260
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # Windows cannot save a pupil's con.html


def to_csv(table: pd.DataFrame) -> str:
    plain = _with_iso_dates(table)
    for name, column in plain.items():
        if isinstance(column.dtype, pd.StringDtype | pd.CategoricalDtype):
            plain[name] = column.astype("category").map(_defused)  # once per distinct value
        elif column.dtype == object:
            plain[name] = column.map(_defused)
    return plain.rename(columns=_defused).to_csv(index=False, lineterminator="\n")


def csv_file(table: pd.DataFrame) -> bytes:
    """With the byte-order mark that Excel needs to read it as UTF-8."""
    return to_csv(table).encode("utf-8-sig")


def to_json(table: pd.DataFrame) -> str:
    """An array of objects. Blank and infinite values are null."""
    plain = _with_iso_dates(table).astype("object")
    rows = plain.where(plain.notna(), None).to_dict("records")
    return msgspec.json.encode(rows, enc_hook=lambda value: value.tolist()).decode()


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, data in files:
            archive.writestr(name, data)
    return content.getvalue()


def file_name(*parts: str) -> str:
    """A name that is safe on any system, from words that may be anyone's.

    Each part keeps its beginning, and there is room left for a number and an extension.
    """
    name = "-".join(filter(None, (_slug(part, NAME_BYTES // len(parts)) for part in parts)))
    return f"{name}_" if _DEVICE.fullmatch(name) else name or "studypath"


def _slug(words: str, most_bytes: int) -> str:
    """Letters, their marks and digits. In Hindi or Thai the marks are vowels."""
    letters = unicodedata.normalize("NFC", words.lower())
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" or c == "_" else " " for c in letters)
    slug = "-".join(spaced.split())
    end = len(slug[:PART_LETTERS].encode()[:most_bytes].decode(errors="ignore"))
    while 0 < end < len(slug) and unicodedata.category(slug[end])[0] == "M":
        end -= 1  # never between a letter and its marks
    return slug[:end].rstrip("-")


def _defused(cell: object) -> object:
    """Spreadsheets read a leading apostrophe as "this is text"."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _with_iso_dates(table: pd.DataFrame) -> pd.DataFrame:
    plain = table.copy()
    for name, times in table.select_dtypes("datetime").items():
        whole_days = (times.dropna() == times.dropna().dt.normalize()).all()
        plain[name] = times.dt.strftime("%Y-%m-%d" if whole_days else "%Y-%m-%dT%H:%M:%S")
    return plain
