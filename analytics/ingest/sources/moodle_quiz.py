"""Moodle's two reports of a quiz, of grades and of responses, in any language."""

import hashlib
import re
from dataclasses import replace

import pandas as pd

from analytics.ingest import moodle_words
from analytics.ingest.columns.identity import names_people
from analytics.ingest.columns.marks import Item, read_marks
from analytics.ingest.columns.questions import (
    ROUNDING,
    Asked,
    question_answers,
    question_scores,
    quiz_batch,
)
from analytics.ingest.reading.numbers import BLANKS, number_in
from analytics.ingest.reading.table import SUMMARY, Table
from analytics.ingest.reading.times import times_together
from analytics.ingest.sources.moodle_layout import (
    DAY,
    STATE,
    WORDS,
    email_column,
    first,
    mostly,
    people_of,
)
from analytics.ingest.sources.source import Source
from analytics.names import fold
from analytics.store.batch import Batch

_GRADE = re.compile(r"([^\d/]+?) ?/ ?(\d[\d.,]*)")  # "Grade/10.00"
_MARKED = re.compile(r"([^\d/]*(\d+)[^\d/]*?) ?/ ?(\d[\d.,]*)")  # "Q. 1 /1.00"
_NUMBERED = re.compile(r"([^\d/]*)(\d+)([^\d/]*)")  # "Response 1"
STARTED = "started on|started|comenzado el|iniciado em|iniciada|commencé le|begonnen am|begonnen"
COMPLETED = "completed|finalizado|completo|terminada|concluída|terminé|beendet|abgeschlossen"
QUESTION = re.compile("quest|pregunta|pergunta|frage|domanda|vraag|вопрос|問題|试题|題目|soru")
RIGHT = re.compile("right|correct|corret|richtig|bonne|juist|правильн|正解|正确|dogru")
OF_A_QUESTION = re.compile(f"{QUESTION.pattern}|r[ei]s?po|respu|answer|antwo|ответ|解答|答案")
NO_MARKS = "This report has no marks for questions. Add the quiz's Grades report for those."


def _layout(table: Table) -> tuple[int, int | None, int | None] | None:
    """The columns of the grade, the start and the end."""
    grade = first(range(len(table.headers)), lambda c: _GRADE.fullmatch(table.headers[c]))
    if grade is None:
        return None
    started, completed = table.find(STARTED), table.find(COMPLETED)
    timed = [c for c in range(1, grade) if mostly(table, c, DAY)]
    if started is None and len(timed) == 2 and mostly(table, timed[0] - 1, WORDS):
        return grade, timed[0], timed[1]
    is_grade = fold(table.headers[grade].partition("/")[0]) in moodle_words.GRADE
    if started is None and not (is_grade and table.has(STATE)):
        return None
    later = first(timed, lambda column: column != started)
    return grade, started, later if completed is None else completed


def _fits(table: Table) -> bool:
    return bool(_layout(table)) and (names_people(table) or email_column(table) is not None)


def _read(table: Table) -> Batch:
    grade, *dated = _layout(table) or (0, None, None)
    started, completed = times_together(table, dated)
    if started.notna().any():  # "Overall average", in whatever words
        never = table.raw(dated[0]).fillna("").map(fold).isin(["", "na"])
        below = table.cells.index > started.last_valid_index()
        table.exclude(never & below & table.raw(grade).str.contains(r"\d"), SUMMARY)
    people = people_of(table, last_name=0, first_name=1).drop(columns="group")
    table.skip(table.find(STATE), "The times and the grade say whether an attempt was finished")
    title = table.options.title or re.sub(r"(?i)-(grades|responses)$", "", table.stem)
    key = title
    if started.notna().any() and not table.options.title:
        # The report does not name its quiz. Its file's name and first attempt stay the same from
        # week to week, and the store joins reports of the same attempts that differ in either.
        firsts = people[started == started.min()].astype("object").fillna("").agg("".join, axis=1)
        tag = hashlib.sha256(f"{firsts.min()}{title}".encode()).hexdigest()[:2]
        key = f"quiz-{started.min():%Y%m%d%H%M}-{tag}"
    maximum = number_in(table.headers[grade].rpartition("/")[2])
    time = completed.fillna(started)
    item = Item(grade, title, maximum, key, words=_awaiting_a_mark, handed_in=completed)
    marks = read_marks(table, [item], time=time)
    own = marks["scores"].loc[lambda rows: ~rows.index.duplicated()].reindex(table.cells.index)
    own = own.reindex(columns=["score", "max_score"])
    finished = own["max_score"].notna()
    asked = _marked(table) or _answered(table, grade, own["score"] / own["max_score"])
    people = people.assign(listed=True)  # even those who never began
    batch = quiz_batch(table, people, marks, key, asked, time, finished=finished)
    table.exclude(~finished & time.isna(), "Has not attempted the quiz")
    return batch


def _awaiting_a_mark(cell: str) -> str | None:
    """The only words in a quiz's grade column are "Not yet graded"."""
    return "handed in" if re.fullmatch(r"[^\d#]{3,}", cell) and fold(cell) not in BLANKS else None


def _like(table: Table, header: re.Pattern[str]) -> dict[int, re.Match[str]]:
    free = (c for c in range(len(table.headers)) if c not in table.chosen)
    return {c: found for c in free if (found := header.fullmatch(table.headers[c]))}


def _marked(table: Table) -> list[Asked]:
    asked = []
    for column, found in _like(table, _MARKED).items():
        if maximum := number_in(found[3]):
            score = question_scores(table, column, maximum, words=_awaiting_a_mark)
            asked.append(Asked(int(found[2]), found[1], score=score, max_score=maximum))
        else:
            table.skip(column, "The question carries no marks")
    return asked


def _answered(table: Table, grade: int, share: pd.Series) -> list[Asked]:
    """Each response may have its question's text before it, and the right answer after it."""
    series: dict[str, dict[int, int]] = {}
    for column, found in _like(table, _NUMBERED).items():
        series.setdefault(fold(found[1] + found[3]), {})[int(found[2])] = column
    # A profile's numbered fields stand before the grade, and so do responses that were moved.
    kept = [s for s, its in series.items() if max(its.values()) > grade or OF_A_QUESTION.search(s)]
    kept.sort(key=lambda stem: (not QUESTION.search(stem), bool(RIGHT.search(stem))))
    if not (series := {stem: series[stem] for stem in kept}):
        return []
    variety = [table.cells[list(columns.values())].nunique().sum() for columns in series.values()]
    has_text = len(series) > 2 or (
        len(series) == 2 and (QUESTION.search(next(iter(series))) or variety[0] < variety[1])
    )
    texts, answers, keys = [*([] if has_text else [{}]), *series.values(), {}][:3]
    asked = []
    for number, column in answers.items():
        # Its choices follow the text, shuffled. Questions drawn at random share no text.
        said = table.text(texts.get(number), lambda text: text.rpartition(":")[0].strip() or text)
        said = said[said != "-"].dropna().unique()
        label = said[0] if len(said) == 1 else f"Q. {number}"
        key = table.text(keys.get(number)).replace("-", None)
        asked.append(Asked(number, label, question_answers(table, column), key))
        table.use(texts.get(number), "detail", "It gives the question's text")
        table.use(keys.get(number), "detail", "It gives the right answer")
    return _with_marks(table, asked, share)


def _with_marks(table: Table, asked: list[Asked], share: pd.Series) -> list[Asked]:
    """Matching the right answer is not all that earns marks, so the grades must bear it out."""
    right = pd.concat([pd.Series(one.answer == one.key) for one in asked], axis=1).astype("float64")
    agrees = (right.mean(axis=1) - share).abs() < ROUNDING / 2
    if not (right.any(axis=None) and agrees[share.notna()].mean() >= 0.9):
        table.note(NO_MARKS)
        return asked
    table.note("Each question is marked against its right answer, which agrees with the grades.")
    return [
        replace(one, score=right.iloc[:, at].where(agrees), max_score=1.0)
        for at, one in enumerate(asked)
    ]


SOURCES = (Source("moodle-quiz", "Moodle quiz report", _fits, _read),)
