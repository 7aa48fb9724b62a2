"""A sheet that holds two tables. Read as one, its marks would go to the wrong person or maximum."""

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.ingest.columns.identity import identity_columns
from analytics.ingest.columns.sheet_items import MAXIMUM, PERCENT
from analytics.ingest.reading.numbers import number_in
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import PROBE_ROWS, Table
from analytics.ingest.vocabulary import headers_of, squash
from analytics.names import name_key

NAMING = (col.LEARNER, "who", "name", "first_name", "last_name")


def refuse_side_by_side(table: Table, marks: set[int]) -> None:
    """The names' header comes again over other names, after a gap or between marks."""
    top = table.cells.head(PROBE_ROWS)
    for first in identity_columns(table) & {table.column(ours) for ours in NAMING}:
        for again in range(first + 1, len(table.keys)):
            key = table.keys[again].rstrip("0123456789")
            synonym = {key, table.keys[first]} <= headers_of("who", "name")
            synonym = synonym and not any(
                top[at].str.contains(r"\d").any() for at in (first, again)
            )
            if again in table.chosen or not (synonym or key == table.keys[first]):
                continue
            names = top[again].map(name_key)
            others = (names != top[first].map(name_key))[names != ""].mean() > 0.5
            gap = not table.headers[again - 1] and top[again - 1].eq("").all()
            if others and (gap or (marks and min(marks) < again < max(marks))):
                raise _two_tables(
                    table, f"“{table.headers[again]}” in column {again + 1} names other people"
                )  # fmt: skip


def refuse_stacked(table: Table) -> None:
    """A header that comes again is left out, unless it says something else of a column."""
    naming, cells = identity_columns(table), table.cells[table.live]
    stems = [_title(header) for header in table.headers]
    if table.options.header_row is None:  # the fuller header may be the lower one
        for line, row in enumerate(table.above[:-1], 1):
            alike = {at for at, stem in enumerate(stems) if stem and _title(row[at]) == stem}
            between = any(below[at] for below in table.above[line:] for at in alike & naming)
            if between and (alike - naming or any(map(MAXIMUM.search, row))):
                raise _two_tables(table, f"lines {line} and {len(table.above) + 1} are headers")
    lines = set()
    for at, stem in enumerate(stems):
        if at in naming and stem:
            lines |= set(cells.index[by_value(cells[at], squash) == stem])
        elif stem != table.keys[at]:  # "Quiz /15" under "Quiz /10", but not "EX" under "Ex /10"
            again = by_value(cells[at], _title) == stem
            lines |= set(cells.index[again & (by_value(cells[at], squash) != stem)])
    for line in sorted(lines):
        row = cells.loc[line]
        titles = [at for at in cells if at not in naming and row[at].strip()]
        if any(number_in(row[at]) is not None and row[at] != table.headers[at] for at in titles):
            continue  # someone called Sid, under the header "SID"
        for at in titles:
            if squash(row[at]) != table.keys[at]:
                raise _two_tables(
                    table, f"line {line} is a second header, with “{row[at].strip()[:40]}” under "
                    f"“{table.labels[at][:40]}”"
                )  # fmt: skip
        table.exclude(table.at([line]), "Repeats the header")


def one_row_of(table: Table, rows: list[dict[int, float | None]]) -> dict[int, float | None]:
    """The maxima, unless each block has its own."""
    agreed: dict[int, float | None] = {}
    for row in rows:
        for at, maximum in row.items():
            if maximum and agreed.setdefault(at, maximum) != maximum:
                raise _two_tables(
                    table, f"“{table.labels[at][:40]}” is out of both {agreed[at]:g} and "
                    f"{maximum:g}"
                )  # fmt: skip
    return agreed


def _title(header: str) -> str:
    return squash(PERCENT.sub("", MAXIMUM.sub("", header.strip())))


def _two_tables(table: Table, sign: str) -> AnalyticsError:
    return AnalyticsError(
        f"{table.file} seems to hold more than one table: {sign}.",
        "Put each table in a file or sheet of its own, and add them together.",
    )
