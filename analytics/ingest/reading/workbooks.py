"""xlsx, xls and ods, with every cell as the text that a CSV would hold."""

import io
import re
import zipfile
from datetime import date, time, timedelta

from analytics.errors import AnalyticsError
from analytics.ingest import limits
from analytics.ingest.reading.sheet import Sheet, sheet_of

_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br=["\']([A-Z]+)(\d+)["\'][^>]*(?<!/)>')


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return bool({"[Content_Types].xml", "content.xml"} & set(archive.namelist()))


def read_workbook(data: bytes, file: str) -> list[Sheet]:
    """The sheets that are not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    limits.check_size(len(data), limits.DOCUMENT_BYTES, file)
    try:
        if data.startswith(b"PK"):
            _check_extent(zipfile.ZipFile(io.BytesIO(data)), file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data), load_merged_cells=False)
        sheets = []
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name)
                _check_shape(file, *(end + 1 for end in sheet.end or (0, 0)))
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                sheets.append(sheet_of(about.name, rows, file))
        return sheets
    except CalamineError:
        raise AnalyticsError(
            f"{file} is not a spreadsheet, or is damaged, or is locked with a password.",
            "Open it, save a copy as xlsx or CSV without a password, and add that.",
        ) from None


def _check_extent(archive: zipfile.ZipFile, file: str) -> None:
    """One cell in the far corner of a tiny file would have every cell before it allocated."""
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_size(unpacked, limits.FILE_BYTES, file, "more than {} MB when unpacked")
    for member in archive.namelist():
        if "worksheets/" not in member:
            continue
        rows = columns = 0
        with archive.open(member) as content:
            tail = b""
            while block := content.read(limits.MEGABYTE):
                found = _CELL_ADDRESS.findall(tail + block)
                tail = block[-200:]
                rows = max([rows, *(int(row) for row in {row for _, row in found})])
                columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
                _check_shape(file, rows, columns)


def _check_shape(file: str, rows: int, columns: int) -> None:
    limits.check_shape(file, rows=rows, columns=columns, most_cells=limits.SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g}"
    return value.isoformat() if isinstance(value, date | time) else str(value)
