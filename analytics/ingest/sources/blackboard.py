"""Blackboard's Grade Center download."""

import re

from analytics.course import col
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import listed, names_people, who
from analytics.ingest.columns.marks import Item, read_marks, verdict
from analytics.ingest.columns.roster import NO
from analytics.ingest.moodle_words import PERCENTS
from analytics.ingest.reading.numbers import number_in
from analytics.ingest.reading.table import Table
from analytics.ingest.sources.source import Source
from analytics.names import fold
from analytics.store.batch import Batch

# "Quiz 1 [Total Pts: 10 Score] |51772". "up to" marks a calculated total. In another language,
# the column's id at the end shows whose header it is.
_ITEM = re.compile(
    r"(?i)(.*?) ?\[(?:Total Pts|[^][:]+(?=:.*\|\d+$)): ?([^]\d]*)([\d.,]+) ?([^]]*)\] ?(?:\|(\d+))?"
)


def _read(table: Table) -> Batch:
    people = who(
        table,
        source_id=table.text(table.column("username")),
        other_ids=table.text(table.column(col.LEARNER)),
    ).assign(
        id_space="blackboard",
        inactive=table.text(table.find("availability"), fold).isin(NO),
    )
    items = []
    for column, header in enumerate(table.headers):
        if match := _ITEM.fullmatch(header):
            title, up_to, points, shown_as, key = match.groups()
            maximum = 100 if fold(shown_as) in PERCENTS else number_in(points)
            items.append(Item(column, title, maximum, key, is_total=bool(up_to), words=verdict))
    return assemble(table, listed(table, people), **read_marks(table, items))


def _fits(table: Table) -> bool:
    return names_people(table) and any(map(_ITEM.fullmatch, table.headers))


SOURCES = (Source("blackboard-gradebook", "Blackboard gradebook", _fits, _read),)
