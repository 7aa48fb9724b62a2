"""Moodle's gradebook and grading worksheet, in any language."""

import re
from collections import Counter

import pandas as pd

from analytics.course import col
from analytics.ingest import moodle_words
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import listed, names_people
from analytics.ingest.columns.marks import Item, adds_up, read_marks
from analytics.ingest.columns.roster import YES
from analytics.ingest.reading.numbers import numbers, parse_numbers
from analytics.ingest.reading.table import Table
from analytics.ingest.reading.times import times
from analytics.ingest.sources.moodle_layout import (
    NUMBER,
    STATE,
    email_column,
    first,
    mostly,
    people_of,
)
from analytics.ingest.sources.source import Source
from analytics.names import fold, words
from analytics.store.batch import Batch

_DISPLAYED = re.compile(r"(.+?) ?\(([^()\d]+)\)")  # "Quiz: Cells (Real)"
_WORKSHEET_NAME = re.compile(r"\w+-(.+?-.+?)-+(\d+)")  # "Grades-BIO-Essay-12"
HANDED_IN = (
    "last modified (submission)|dernière modification (travail remis)|fecha de entrega|"
    "última modificación (entrega)|zuletzt geändert (abgabe)|última atualização (submissão)|"
    "última modificação (submissão)|son düzenleme (gönderim)"
)


def _displayed(table: Table) -> dict[int, tuple[str, str]]:
    """The columns that show an item in some way, with the item's name and that way."""
    found = enumerate(map(_DISPLAYED.fullmatch, table.headers))
    return {column: (match[1], fold(match[2])) for column, match in found if match and column}


def _ways(table: Table) -> set[str]:
    """The file's words for points and percentages: those that we know, else those over numbers."""
    displayed = _displayed(table)
    ways = {way for _, way in displayed.values()}
    known = ways & (moodle_words.POINTS | moodle_words.PERCENTS)
    if not (displayed and _download_time(table) is not None):
        return known
    uses = Counter(way for _, way in displayed.values())
    numeric = {way for c, (_, way) in displayed.items() if mostly(table, c, NUMBER, 1)}
    if known & moodle_words.POINTS:
        return known | {way for c, (_, way) in displayed.items() if mostly(table, c, ".*%", 1)}
    return known | {way for way in numeric if uses[way] >= max(uses.values())}


def _download_time(table: Table) -> int | None:
    last = len(table.headers) - 1
    return last if mostly(table, last, r"1[\d,. ]{9,12}|1[.,]\d+E\+09") else None


def _is_gradebook(table: Table) -> bool:
    return bool(_ways(table)) and (names_people(table) or email_column(table) is not None)


def _read_gradebook(table: Table) -> Batch:
    people = people_of(table, first_name=0, last_name=1)
    people["inactive"] = table.text(table.find("suspended"), fold).isin(YES)
    table.skip(_download_time(table), "It is the time of the download")
    ways = _ways(table)
    points: dict[str, list[int]] = {}
    percents: dict[str, list[int]] = {}
    for column, (name, way) in _displayed(table).items():
        table.skip(column, "It is a letter or feedback, or repeats a mark")
        if way in ways:
            is_percent = way in moodle_words.PERCENTS or mostly(table, column, ".*%")
            (percents if is_percent else points).setdefault(name, []).append(column)
    items, shown = [], percents | points
    course = _course_total(table, shown, ways)
    for name, columns in shown.items():
        prefix, title = _typed(name)
        total = prefix == course or (not title and _is_total(name))
        for at, column in enumerate(columns):
            maximum = None if name in points else 100.0
            if name in points and at < len(percents.get(name, ())):
                maximum = _implied_maximum(table, column, percents[name][at])
                table.use(percents[name][at], "detail", "It gives the item's maximum")
            items.append(
                Item(column, name if total else title or prefix, maximum, key=name, is_total=total)
            )
    return assemble(table, listed(table, people), **read_marks(table, items))


def _typed(name: str) -> list[str]:
    """The type and title in “Quiz: Cells”. A total or a manual item has only the first."""
    return [*re.split(" ?: | ?：", name, maxsplit=1), ""][:2]


def _course_total(table: Table, shown: dict[str, list[int]], ways: set[str]) -> str | None:
    """It comes last, with no type. So may a manual item, if the total was not exported."""
    if not shown or _typed(last := list(shown)[-1])[1]:
        return None
    if _is_total(last) or not ways & (moodle_words.POINTS | moodle_words.PERCENTS):
        return last
    marks = pd.DataFrame({name: parse_numbers(table, at[0])["value"] for name, at in shown.items()})
    parts = marks[[name for name in shown if _typed(name)[0] != last]]
    heads_subtotals = len(parts.columns) < len(shown) - 1
    adds = len(parts.columns) > 1 and adds_up(marks[last], parts.sum(axis=1))
    return last if heads_subtotals or adds else None


def _is_total(name: str) -> bool:
    said = words(name) or ("",)
    return said[0] in moodle_words.TOTALS or said[-1].endswith(tuple(moodle_words.TOTALS))


def _implied_maximum(table: Table, points: int, percent: int) -> float | None:
    """Both are rounded, so the best marks give it most nearly. One wrong cell is outvoted."""
    mark, share = (parse_numbers(table, column)["value"] for column in (points, percent))
    implied = (100 * mark / share)[share[mark > 0].nlargest(3).loc[lambda best: best > 0].index]
    return round(implied.median(), 1) if len(implied) else None


def _worksheet_layout(table: Table) -> tuple[int, int | None, int] | None:
    """The columns of the grade, its maximum and the hand-in's time."""
    every, grade = range(len(table.headers)), table.column("score")
    stems = [match and match[1] for match in map(_DISPLAYED.fullmatch, table.headers)]
    handed_in = table.find(HANDED_IN)
    if handed_in is None and mostly(table, 0, r"\D+\d+", 1):  # "Participant 10"
        # "Last modified (submission)" comes before "Last modified (grade)".
        handed_in = first(every, lambda c: stems[c] and stems.count(stems[c]) == 2)
    if handed_in is None:
        return None
    maximum = table.column("max_score")
    if maximum is None:
        numeric = [c for c in range(handed_in - 1, 2, -1) if mostly(table, c, NUMBER)]
        maximum = first(numeric, lambda column: column != grade)
    if grade is None and maximum is not None:
        grade = maximum - 1
    return None if grade is None else (grade, maximum, handed_in)


def _assignment(table: Table) -> tuple[str, str]:
    """Its title and key. In Moodle's name for the file, the id tells namesakes apart."""
    named = None if table.options.title else _WORKSHEET_NAME.fullmatch(table.stem)
    title = table.options.title or (named[1] if named else table.stem)
    if named is None or title.lower() in table.hints.maxima:  # release 1.0's key was the title
        return title, title
    return title, f"{title}-{named[2]}"


def _read_worksheet(table: Table) -> Batch:
    grade, out_of, handed_in = _worksheet_layout(table) or (0, None, 0)
    people = people_of(table, name=1)
    if table.keys[0] in ("id", "identifier") and mostly(table, 0, r"\D+\d+"):
        table.skip(0, "It numbers people for this assignment only")
        people = people.drop(columns="source_id", errors="ignore")
    people = listed(table, people)
    maximum = numbers(table, out_of).median()
    table.use(out_of, "detail", "It gives the item's maximum")
    title, key = _assignment(table)
    time = times(table, handed_in)
    status = table.find(STATE)
    if status is None:
        status = first(
            range(max(email_column(table) or 0, 1) + 1, grade), lambda c: mostly(table, c, ".*")
        )
    state = table.text(status, lambda cell: cell.split(" - ")[0]).fillna("")
    is_draft = state.str.contains("[)）]$") & time.notna()  # as "Draft (not submitted)" ends
    is_in = time.notna() & ~is_draft & ~state.map(fold).isin(moodle_words.NOT_HANDED_IN)
    item = Item(grade, title, maximum if maximum > 0 else None, key, handed_in=time.where(is_in))
    marks = read_marks(table, [item])
    drafts = pd.DataFrame({col.RESOURCE: key, "action": "upload", "time": time[is_draft]})
    if len(drafts):
        task = {col.RESOURCE: key, "title": title, "kind": "assignment"}
        marks |= {"events": drafts, "resources": pd.DataFrame([task])}
    return assemble(table, people, **marks)


SOURCES = (
    Source("moodle-gradebook", "Moodle gradebook", _is_gradebook, _read_gradebook),
    Source(
        "moodle-worksheet",
        "Moodle grading worksheet",
        lambda table: bool(_worksheet_layout(table)),
        _read_worksheet,
    ),
)
