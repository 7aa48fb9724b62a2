"""A Google or Microsoft form that was set as a quiz.

Google follows a question with “Question [Score]”, holding “1.00 / 2”, and Microsoft with “Points -
Question”, holding a bare number. Feedback comes next. A linked Google Sheet has neither.
"""

import re
from collections import Counter
from string import digits

import pandas as pd

from analytics.ingest.columns import roster
from analytics.ingest.columns.answers import question_labels
from analytics.ingest.columns.marks import Item, mark_cells, read_marks
from analytics.ingest.columns.maxima import best_mark
from analytics.ingest.columns.questions import Asked, question_answers, question_scores, quiz_batch
from analytics.ingest.options import EVERY_ITEM, LIKELY, Question
from analytics.ingest.reading.numbers import number_in
from analytics.ingest.reading.table import Table
from analytics.ingest.sources.moodle_layout import NUMBER, first, mostly
from analytics.store.batch import Batch

TOTAL = (
    "total score|total points|puntuación total|total de puntos|puntos totales|score|puntuación|"
    "puntaje|pontuação|pontuação total|total de pontos|total des points|gesamtpunktzahl|punktzahl"
)
_FRACTION = r"(--|[\d.,]+) / [\d.,]+"
_REPEATS = (
    re.compile(r"(?P<words>.+) \[(?P<label>[^\d\]]+)\]"),
    re.compile(r"(?P<label>[^\W\d][\w ]{1,20}?)(?: [-–] | ?: )(?P<words>.+)"),
)
_NOT_YET = re.compile(r"-- ?/.*")


def beside_questions(table: Table) -> dict[int, list[int]]:
    """By each question's column, those that repeat its words: its marks first, then feedback."""
    found: dict[int, list[int]] = {}
    repeats = [
        (column, match["label"], question)
        for column, header in enumerate(table.headers)
        for match in filter(None, (shape.fullmatch(header) for shape in _REPEATS))
        if (question := _question(table, column, match["words"])) is not None
    ]
    labels = Counter(label for _, label, _ in repeats)
    for column, label, question in repeats:
        if labels[label] > 1 or 0 < column - question <= 2:
            found.setdefault(question, []).append(column)
    marked = {c for c, _, _ in repeats if mostly(table, c, rf"{_FRACTION}|{NUMBER}")}
    return {
        question: sorted(columns, key=lambda column: column not in marked)
        for question, columns in found.items()
        # A grid's rows are in brackets too, but hold answers.
        if any(not table.headers[c].endswith("]") or mostly(table, c, _FRACTION) for c in columns)
    }


def _question(table: Table, column: int, words: str) -> int | None:
    """The nearest column under these words. Excel numbers a header that is repeated."""
    same = [at for at, header in enumerate(table.headers) if header == words]
    before = range(max(column - 2, 0), column)
    same += [at for at in before if table.headers[at].rstrip(digits) == words.rstrip(digits)]
    return min(same, key=lambda at: (at > column, abs(column - at)), default=None)


def fractions(table: Table, columns: set[int]) -> int | None:
    """The first of these columns, if it holds marks as Google writes them in any language."""
    return first(sorted(columns)[:1], lambda column: mostly(table, column, _FRACTION))


def total_column(table: Table, asked: set[int]) -> int | None:
    """It comes before every question. Further on, a bare “Score” is one of a survey's own."""
    named = table.find(TOTAL)
    if named is None or named not in asked:
        return fractions(table, asked)
    plain = len(table.headers[named].split()) > 1 or mostly(table, named, _FRACTION)
    return named if plain or named == min(asked) else None


def has_marks(table: Table, total: int) -> bool:
    """A survey that was begun as a quiz has totals too, all blank or nought out of nought."""
    with table.looking():
        cells = mark_cells(table, total)
    return bool((cells[["value", "out_of"]] > 0).any(axis=None))


def read(
    table: Table,
    people: pd.DataFrame | None,
    time: pd.Series,
    total: int,
    beside: dict[int, list[int]],
) -> Batch:
    """`beside` has each question's column, with those of its marks and feedback."""
    title, asked = table.options.title or table.stem, list[Asked]()
    plain = not any(beside.values())
    columns = beside.keys() - table.chosen.keys() - (roster.fact_columns(table) if plain else set())
    scored = {c: beside[c][0] for c in columns if beside[c] and beside[c][0] not in table.chosen}
    worth = {column: _worth(table, points) for column, points in scored.items()}
    worth = {column: points for column, points in worth.items() if points is not None}
    # With no maximum stated, a question that nobody got is taken to be worth what most are.
    usual = next(iter(pd.Series([points for points in worth.values() if points]).mode()), 1.0)
    labels = question_labels(table, columns) if plain else {c: table.headers[c] for c in worth}
    for column in columns - labels.keys():
        table.skip(column, "The question carries no marks")
    for position, (column, label) in enumerate(sorted(labels.items()), 1):
        answer, score, maximum = question_answers(table, column), None, None
        if column in worth:
            maximum = worth[column] or usual
            score = question_scores(
                table, scored[column], maximum, unanswered=False, words=_unmarked
            )
            score = score.mask(
                answer.isna() & ~table.cells[scored[column]].str.contains(r"^\s*\w"), 0
            )
        asked.append(Asked(position, label, answer, None, score, maximum))
    if plain and asked:
        table.note(
            "This file has no marks for questions. For those, download the responses from the "
            "form itself."
        )
    item = Item(total, title, _maximum(table, title, total, asked), handed_in=time)
    marks = read_marks(table, [item], time=time)
    return quiz_batch(table, people, marks, title, asked, time)


def _unmarked(cell: str) -> str | None:
    return "handed in" if _NOT_YET.fullmatch(cell) else None


def _worth(table: Table, column: int) -> float | None:
    """As Google states it, or else the best mark given. None for a question with no marks."""
    stated = table.cells[column][table.live].str.extract(r"/ ?([\d.,]+)\s*$")[0].dropna()
    if len(stated):
        return number_in(stated.mode().iloc[0]) or None
    with table.looking():
        marks = mark_cells(table, column)["value"].dropna()
    return max(best_mark(marks), 0) if len(marks) else None


def _maximum(table: Table, title: str, total: int, asked: list[Asked]) -> float | None:
    """Microsoft states none. It is plain only if every question was right or wrong for everyone."""
    with table.looking():
        cells = mark_cells(table, total)
    scored = [(one.score.dropna(), one.max_score or 0) for one in asked if one.score is not None]
    if cells["out_of"].notna().any() or not scored:
        return None
    table.note("The file gives no maximum marks. Each question is out of its best mark.")
    added = sum(maximum for _, maximum in scored)
    given = table.options.max_scores
    if given and LIKELY not in (given.get(title), given.get(EVERY_ITEM)):
        return None
    evident = all(set(marks) | {0} == {0, maximum} for marks, maximum in scored)
    if given or (evident and not table.options.ask_maxima):
        return added
    if title.lower() in table.hints.maxima and not table.options.ask_maxima:
        return None
    raise Question(
        f"{table.file} does not say what “{title}” is out of.",
        f"The best marks for its questions add up to {added:g}: accept that with --max-score "
        f"{LIKELY}, or give the number.",
        file=table.file,
        option="max_scores",
        items={title: (best_mark(cells["value"]), added)},
    )
