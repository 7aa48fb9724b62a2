"""Brightspace's grades export."""

import re

from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import listed, who
from analytics.ingest.columns.marks import Item, read_marks
from analytics.ingest.columns.roster import labels
from analytics.ingest.reading.numbers import number_in
from analytics.ingest.reading.table import Table
from analytics.ingest.sources.source import Source
from analytics.store.batch import Batch

FINAL = "Calculated Final Grade"
_POINTS = re.compile(r"(?i)(.+) Points Grade <.*?Max ?Points: ?([\d.,]+).*>")
_SYMBOL = re.compile(r"(?i)(.+) Scheme Symbol")


def _read(table: Table) -> Batch:
    # Ids begin with # so that a spreadsheet keeps their zeros.
    number, username = (
        table.text(table.find(header)).str.lstrip("#").replace("", None)
        for header in ("org defined id", "username")
    )
    people = who(table, source_id=number.fillna(username), other_ids=username.where(number.notna()))
    people = people.assign(id_space="brightspace", group=labels(table, table.column("group")))
    items = {}
    for column, header in enumerate(table.headers):
        if match := _POINTS.fullmatch(header):
            items[match[1]] = Item(column, match[1], number_in(match[2]))
        elif match := _SYMBOL.fullmatch(header):
            total = bool(re.search("Final Grade|Subtotal", match[1]))
            items.setdefault(match[1], Item(column, match[1], 100, is_total=total))
    if final := table.find("calculated final grade numerator"):
        out_of = table.find("calculated final grade denominator")
        items[FINAL] = Item(final, FINAL, is_total=True, max_column=out_of)
    marks = read_marks(table, list(items.values()))
    return assemble(table, listed(table, people), **marks)


def _fits(table: Table) -> bool:
    return table.has("end-of-line indicator") or any(map(_POINTS.fullmatch, table.headers))


SOURCES = (Source("brightspace-gradebook", "Brightspace gradebook", _fits, _read),)
