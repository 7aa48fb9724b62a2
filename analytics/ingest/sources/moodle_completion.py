"""Moodle's reports of activity completion and of course completion, in any language."""

import re

import pandas as pd

from analytics.course import col
from analytics.course.vocabulary import LOG_ONLY_SPACE
from analytics.ingest import moodle_words
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import listed
from analytics.ingest.reading.table import Table, told_apart
from analytics.ingest.reading.times import times_together
from analytics.ingest.sources.moodle_layout import (
    DAY,
    NUMBER,
    TIME,
    WORDS,
    mostly,
    people_of,
    probe,
)
from analytics.ingest.sources.source import Source
from analytics.names import fold
from analytics.store.batch import Batch
from analytics.wording import counted


def _stem(state: str) -> str:
    return fold(re.split("[(（]", state)[0])


def _dates_it(table: Table, column: int) -> bool:
    """Whether the next header is such as "Cells - Completion date"."""
    key, beside = table.keys[column : column + 2]
    return beside.startswith(key) and beside != key


def _activities(table: Table) -> list[int]:
    """Each has a column for its state, then one for the time under no header, a date or its own."""

    def is_pair(column: int) -> bool:
        title, beside = table.headers[column : column + 2]
        if not (title and (not beside or re.fullmatch(DAY, beside) or _dates_it(table, column))):
            return False
        states, dated = list(map(_stem, probe(table, column))), mostly(table, column + 1, TIME)
        if beside and " - " not in beside and not dated and probe(table, column + 1):
            return False
        if known := sum(state in moodle_words.DONE | moodle_words.NOT_DONE for state in states):
            return known >= len(states) / 2
        laid_out = not table.headers[0] or f"{title} - " in beside
        return laid_out and len(set(states)) <= 2 and mostly(table, column, WORDS)

    pairs = [column for column in range(1, len(table.headers) - 1) if is_pair(column)]
    sure = any(
        mostly(table, c + 1, TIME) or _stem(probe(table, c)[0]) in moodle_words.NOT_DONE
        for c in pairs
    )
    if not sure:
        return []
    # Dates under no header belong to the column on their left only while nothing has been moved.
    strays = (c for c in range(len(table.headers)) if not table.headers[c] and c - 1 not in pairs)
    moved = any(mostly(table, column, ".*" if column else TIME) for column in strays)
    return [] if moved else pairs


def _read_completion(table: Table) -> Batch:
    columns = _activities(table)
    # The course completion report begins with the id that the log has.
    if _dates_it(table, columns[0]) and mostly(table, 0, NUMBER):
        table.mapped = {col.LEARNER: 0, **table.mapped}
        table.use(0, "who", "It is Moodle's id for each person")
        people = people_of(table, name=1).assign(id_space=LOG_ONLY_SPACE)
    else:
        people = people_of(table, name=0)
    people = listed(table, people)
    titles = told_apart(table.headers[column] for column in columns)
    found = times_together(table, [column + 1 for column in columns])
    states = [table.text(column, _stem) for column in columns]
    # In a language that we lack, "not completed" is whichever state ever goes without a time.
    timeless = pd.concat(s[table.raw(c + 1).isna()] for s, c in zip(states, columns, strict=True))
    not_done = moodle_words.NOT_DONE | (set(timeless.dropna()) - moodle_words.DONE)
    events = []
    for title, column, state, time in zip(titles, columns, states, found, strict=True):
        table.use(column, "item", "It says who has completed it")
        done = state.notna() & ~state.isin(not_done)
        table.reject_cells(done & table.raw(column + 1).isna(), "Completed, with no date", column)
        table.reject_cells(
            state.isin(not_done - moodle_words.NOT_DONE) & time.notna(), "Not a known state", column
        )
        action = table.text(column, _action)
        rows = pd.DataFrame({col.RESOURCE: title, "action": action, "time": time})
        events.append(rows[done & time.notna()])
    if unknown := set(pd.concat(states).dropna()) - moodle_words.DONE - moodle_words.NOT_DONE:
        table.note(
            f"StudyPath does not know the words for {counted(len(unknown), 'state')}. Those with "
            "a date count as completed, even if the pass mark was missed."
        )
    resources = pd.DataFrame({col.RESOURCE: titles, "title": titles})
    return assemble(table, people, events=pd.concat(events), resources=resources)


def _action(state: str) -> str:
    remark = fold(state).removeprefix(_stem(state))
    return "attempt" if any(word in remark for word in moodle_words.FAILED) else "complete"


SOURCES = (
    Source(
        "moodle-completion",
        "Moodle completion report",
        lambda table: bool(_activities(table)),
        _read_completion,
    ),
)
