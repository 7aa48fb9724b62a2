"""Google and Microsoft Forms: surveys, style questionnaires and quizzes."""

from itertools import chain

import pandas as pd

from analytics.course import col
from analytics.ingest.assemble import assemble
from analytics.ingest.columns import roster
from analytics.ingest.columns.answers import asks_questions, read_answers
from analytics.ingest.columns.identity import ROW_NUMBERS, identity_columns, nobody, who
from analytics.ingest.columns.styles import read_styles, style_columns
from analytics.ingest.reading.table import Table
from analytics.ingest.reading.times import times
from analytics.ingest.sources import forms_quiz
from analytics.ingest.sources.source import Source
from analytics.ingest.vocabulary import headers_of
from analytics.store.batch import Batch

TIMESTAMP = (
    "timestamp|marca temporal|carimbo de data/hora|horodateur|zeitstempel|informazioni cronologiche"
)
# As Google writes it in any language: 2025/03/20 10:00:00 AM CET.
_STAMP = r"\d{4}/\d\d/\d\d \d\d?:\d\d:\d\d .*[A-Z]{3}.*"
STARTED = "start time|hora de inicio|heure de début|startzeit"
COMPLETED = (
    "completion time|hora de finalización|hora de conclusão|heure de fin|fertigstellungszeit"
)
BOOKKEEPING = (
    "last modified time|hora de la última modificación|quiz feedback|grade posted time|"
    "comentarios del cuestionario|hora de publicación de la calificación"
)
ANONYMOUS = ["anonymous", "anónimo", "anônimo", "anonyme", "anonym"]


def _read(table: Table, time_column: int | None, unasked: set[int | None]) -> Batch:
    people, time = _people(table, unasked), times(table, time_column, in_order=True)
    unasked |= {time_column, table.column("group"), *identity_columns(table), *_names(table)}
    beside = forms_quiz.beside_questions(table)
    for column in chain(*beside.values()):
        table.skip(column, "It is feedback, or its question carries no marks")
    asked = set(range(len(table.headers))) - unasked - {*chain(*beside.values())}
    total = forms_quiz.total_column(table, asked)
    asked -= {total}
    if total is not None and forms_quiz.has_marks(table, total):
        named = None if nobody(people).all() else people
        return forms_quiz.read(table, named, time, total, {c: beside.get(c, []) for c in asked})
    table.skip(total, "The form gives no marks")
    columns = style_columns(table, asked - roster.fact_columns(table))
    if columns.all:
        asked -= columns.all | roster.fact_columns(table)
        people = people.assign(**roster.facts(table))
    answers = read_answers(table, asked, time)
    styles = read_styles(table, columns, time)
    table.exclude(~table.at(answers.index.union(styles.index)), "Has no answers")
    return assemble(table, people, anonymous=not columns.all, answers=answers, styles=styles)


def _names(table: Table) -> list[int]:
    return [
        column
        for column, key in enumerate(table.keys)
        if key in headers_of("name") and table.chosen.get(column, "name") == "name"
    ]


def _people(table: Table, unasked: set[int | None]) -> pd.DataFrame:
    """A form may fill in the name by itself, and ask for it too."""
    counter = table.column(col.LEARNER) in unasked - {None}
    people = who(table, **({"source_id": None} if counter else {}))
    if counter:
        table.skip(table.column(col.LEARNER), ROW_NUMBERS)
    for column in _names(table):
        people["name"] = people["name"].fillna(table.text(column))
        table.use(column, "who")
    people = people.mask(people.isin(ANONYMOUS))
    if nobody(people).all():
        table.note("The responses are anonymous.")
    return people


def _timestamp(table: Table) -> int | None:
    if (column := table.mapped.get("time", table.find(TIMESTAMP))) is not None:
        return column
    return 0 if table.cells[0].head(20).str.fullmatch(_STAMP).mean() > 0.5 else None


def _is_google(table: Table) -> bool:
    """Many a log begins with a timestamp too, but its headers are not questions."""
    stamp = _timestamp(table)
    if stamp is None or table.gives(col.RESOURCE):
        return False
    others = {c for c, header in enumerate(table.headers) if header and c != stamp}
    others -= identity_columns(table)
    if stamp:  # someone has moved it, or this is no form
        return asks_questions(table, others) or bool(forms_quiz.beside_questions(table))
    wordy = any("?" in table.headers[c] or len(table.headers[c].split()) > 3 for c in others)
    marked = table.has("total score") or forms_quiz.fractions(table, others) is not None
    return wordy or marked or asks_questions(table, others)


def _read_microsoft(table: Table) -> Batch:
    # Its ID counts the responses.
    unasked = {table.find(header) for header in ("id", STARTED, *BOOKKEEPING.split("|"))}
    return _read(table, table.find(COMPLETED), unasked)


SOURCES = (
    Source("google-forms", "Google form", _is_google, lambda t: _read(t, _timestamp(t), set())),
    Source(
        "microsoft-forms",
        "Microsoft form",
        lambda table: table.has(STARTED, COMPLETED) and not table.gives(col.RESOURCE),
        _read_microsoft,
    ),
)
