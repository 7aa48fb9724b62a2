"""How much a file may hold. Each limit is well above what a university's export needs."""

from analytics.errors import AnalyticsError

MEGABYTE = 2**20
FILE_BYTES = 1024 * MEGABYTE
DOCUMENT_BYTES = 256 * MEGABYTE  # JSON and workbooks, which take many times their size to open
UNPACKED_BYTES = 2048 * MEGABYTE
PACKING_RATIO = 500  # a log packs to about a thirtieth
FILES = 500
# A backup or cartridge is mostly media, which is skipped. Its XML counts as UNPACKED_BYTES.
ARCHIVE_BYTES = 20_480 * MEGABYTE
MEMBERS = 200_000
RECORDS = 3_000_000
DEPTH = 100
ROWS = 20_000_000
COLUMNS = 2_000
CELLS = 150_000_000
SHEET_CELLS = 30_000_000
CELL_CHARACTERS = 50_000


def unpacked(packed: int, most: int = UNPACKED_BYTES) -> int:
    """How large something of this packed size may become."""
    return min(most, max(packed * PACKING_RATIO, 20 * MEGABYTE))


def check(amount: float, limit: int, file: str, what: str, remedy: str) -> None:
    """`what` has a place for the limit, as in “more than {} columns”."""
    if amount > limit:
        raise AnalyticsError(f"{file} has {what.format(f'{limit:,}')}, which is the limit.", remedy)


def check_size(size: int, limit: int, file: str, what: str = "more than {} MB") -> None:
    remedy = "Export shorter periods, as CSV. They may overlap."
    check(size / MEGABYTE, limit // MEGABYTE, file, what, remedy)


def check_shape(file: str, *, rows: int = 0, columns: int = 0, most_cells: int = CELLS) -> None:
    check(columns, COLUMNS, file, "more than {} columns", "Remove the columns that are not needed.")
    check(rows, ROWS, file, "more than {} rows", "Export it in shorter periods.")
    remedy = "Export it in parts, or delete any stray cell far below the table."
    check(rows * columns, most_cells, file, "more than {} cells", remedy)


def check_cell(length: int, file: str) -> None:
    remedy = "Shorten it, or close the quotation mark that was left open."
    check(length, CELL_CHARACTERS, file, "a cell of more than {} characters", remedy)
