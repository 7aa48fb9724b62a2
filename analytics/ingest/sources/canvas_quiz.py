"""Canvas's student analysis of a classic quiz: each question, then a column under its points."""

import re

import pandas as pd

from analytics.course import col
from analytics.ingest.columns.identity import names_people, who
from analytics.ingest.columns.marks import Item, read_marks
from analytics.ingest.columns.questions import Asked, question_answers, question_scores, quiz_batch
from analytics.ingest.columns.roster import labels
from analytics.ingest.reading.numbers import number_in, numbers
from analytics.ingest.reading.table import Table
from analytics.ingest.reading.times import times
from analytics.ingest.sources.moodle_layout import DAY, first, mostly
from analytics.ingest.sources.source import Source
from analytics.store.batch import Batch

_QUESTION = re.compile(r"\d+: ?(.*)")
_REPORT = re.compile(r"(?i)[ _](quiz[ _])?student[ _]analysis([ _]report)?( \(\d+\))?$")


def _points(table: Table) -> dict[int, float | None]:
    """By the column of each question's answers, what it is worth. Either header shows a pair."""
    asks = [bool(_QUESTION.fullmatch(header)) for header in table.headers]
    worth = [number_in(header) for header in table.headers]
    pairs = range(len(asks) - 2)  # the total comes last
    if not any(asks[at] and worth[at + 1] is not None for at in pairs):
        return {}
    return {
        at: worth[at + 1]
        for at in pairs
        if not asks[at + 1] and (asks[at] or (worth[at] is None and worth[at + 1] is not None))
    }


def _fits(table: Table) -> bool:
    """A survey has the same layout, and no points."""
    return any(_points(table).values()) and names_people(table)


def _read(table: Table) -> Batch:
    points = _points(table)
    if not table.gives("name") and table.column(col.LEARNER) == 1:  # in another language
        table.mapped = {**table.mapped, "name": 0}
    people = who(table).assign(id_space="canvas", group=labels(table, table.column("group")))
    submitted = table.find("submitted")
    if submitted is None:
        submitted = first(range(min(points)), lambda column: mostly(table, column, DAY))
    time = times(table, submitted)
    asked, possible = list[Asked](), pd.Series(0.0, table.cells.index)
    for position, (column, worth) in enumerate(points.items(), 1):
        if worth is None and (best := numbers(table, column + 1).max()) > 0:
            table.note(f"Question {position} has no points, so it is out of the best mark given.")
            worth = best
        if not worth:
            for unmarked in (column, column + 1):
                table.skip(unmarked, "The question carries no marks")
            continue
        answer = question_answers(table, column)
        score = question_scores(table, column + 1, worth, unanswered=False)
        # Both cells are blank for a question of a bank that this attempt did not draw.
        possible += worth * (answer.notna() | table.raw(column + 1).notna())
        text = _QUESTION.sub(r"\1", table.headers[column]) or f"Q{position}"
        asked.append(Asked(position, text, answer, score=score, max_score=worth))
    total = table.column("score") or len(table.headers) - 1
    for column in range(max(points) + 2, total):
        table.skip(column, "It counts the questions' marks")
    for column in filter(None, map(table.find, ("section id", "section sis id"))):
        table.skip(column, "It numbers the section")
    if (numbers(table, table.find("attempt")) > 1).any() and not people.duplicated().any():
        table.note("The report has only each learner's last attempt.")
    title = table.options.title or _REPORT.sub("", table.stem)
    marks = read_marks(table, [Item(total, title, possible.max(), handed_in=time)], time=time)
    scores, own = marks["scores"], marks["scores"].get(col.ASSESSMENT) == title
    if len(scores):
        out_of = possible[scores.index].to_numpy()
        scores["max_score"] = scores["max_score"].mask(own & (out_of > 0), out_of)
    return quiz_batch(table, people, marks, title, asked, time)


SOURCES = (Source("canvas-quiz", "Canvas quiz analysis", _fits, _read),)
