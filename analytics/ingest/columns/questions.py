"""A quiz's questions, from a table with a row for each attempt."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from analytics.course import col
from analytics.course.vocabulary import UNFINISHED
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.marks import mark_cells
from analytics.ingest.reading.numbers import without
from analytics.ingest.reading.table import Table
from analytics.store.batch import Batch
from analytics.wording import counted

ROUNDING = 0.011  # platforms print marks to two places
EXTRA_CREDIT = 2  # a platform's mark is believed up to this many times the question's maximum


@dataclass(frozen=True, eq=False)
class Asked:
    """One question. Each series is by line, and whatever the file does not say is None."""

    position: int  # from 1
    question: str
    answer: pd.Series | None = None
    key: pd.Series | str | None = None
    score: pd.Series | None = None
    max_score: float | None = None


def question_scores(
    table: Table,
    column: int,
    maximum: float,
    *,
    unanswered: pd.Series | bool = True,
    ceiling: float = EXTRA_CREDIT,
    words: Callable[[str], str | None] | None = None,
) -> pd.Series:
    """A column of marks for one question. A blank is nought in the rows that are `unanswered`."""
    cells = mark_cells(table, column, words)
    score = cells["value"].mask(cells["percent"], cells["value"] * maximum / 100)
    faults = {
        "Not a mark": cells["unreadable"],
        "A mark above its maximum": score > ceiling * maximum + ROUNDING,
        "A mark far below zero": score < -maximum,  # some quizzes take marks off for a guess
    }
    blank = score.isna() & ~cells["unreadable"] & ~cells["state"].isin(["handed in", "excused"])
    table.use(column, "mark", f"One question's marks, out of {maximum:g}")
    return without(table, column, score, faults).mask(blank & unanswered, 0)


def question_answers(table: Table, column: int) -> pd.Series:
    answers = table.text(column)
    table.use(column, "answer", "One question's answers")
    return answers.mask(answers == "-")


def quiz_batch(
    table: Table,
    people: pd.DataFrame | None,
    marks: dict[str, pd.DataFrame],
    quiz: str,
    asked: list[Asked],
    time: pd.Series,
    *,
    finished: pd.Series | None = None,
) -> Batch:
    """`marks` are the `assessments` and `scores` that hold the total of the assessment `quiz`.

    Without `people` the attempts are anonymous, and give nobody a mark. A row that has a time and
    is not `finished` is an attempt under way.
    """
    done = pd.Series(True, table.cells.index) if finished is None else finished
    about = pd.DataFrame(
        {col.ASSESSMENT: quiz, "attempt": done.map({True: 1, False: UNFINISHED}), "time": time}
    )
    parts = [about[done].assign(**_said(one, done)) for one in asked]
    # A question of which a row says nothing was not put to them.
    parts = [rows[rows.filter(["answer", "key", "score"]).notna().any(axis=1)] for rows in parts]
    rows = pd.concat([about[~done & time.notna()], *parts])
    if people is None:
        marks = marks | {"scores": pd.DataFrame()}
        table.note("The file has no names. You get figures for each question, but no marks.")
    batch = assemble(table, people, anonymous=people is None, question_marks=rows, **marks)
    batch = replace(batch, question_marks=_numbered(pd.DataFrame(batch.question_marks)))
    if asked:
        attempts = counted(int((done & table.live).sum()), "attempt")
        table.note(f"The quiz has {counted(len(asked), 'question')} and {attempts}.")
    if under_way := int((~done & time.notna() & table.live).sum()):
        table.note(f"Kept as started, with no mark: {counted(under_way, 'unfinished attempt')}.")
    return batch


def _numbered(rows: pd.DataFrame) -> pd.DataFrame:
    """Each person's finished attempts count from 1, by their time."""
    if rows.empty:
        return rows
    done = rows[rows["attempt"] != UNFINISHED].drop_duplicates("line")
    done = done.sort_index().sort_values("time", kind="stable")
    numbers = done.groupby("person", dropna=False).cumcount() + 1
    return rows.assign(attempt=rows["line"].map(numbers).fillna(UNFINISHED).astype("int64"))


def _said(one: Asked, rows: pd.Series) -> dict[str, object]:
    known = {name: value for name, value in vars(one).items() if value is not None}
    return {name: v[rows] if isinstance(v, pd.Series) else v for name, v in known.items()}
