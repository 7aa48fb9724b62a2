"""Learning styles, from the ILS's 44 answers, its scores, or our four short questions."""

import re
from dataclasses import dataclass

import pandas as pd

from analytics.ingest.columns.ils_scores import read_scores, score_columns
from analytics.ingest.options import EVERY_ITEM, Question
from analytics.ingest.reading.numbers import BLANKS
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import Table
from analytics.names import fold
from analytics.styles.dimensions import DIMENSIONS
from analytics.styles.questionnaire import ILS_ITEMS, QUESTIONS, as_letters, score_ils

LETTERS = {"a": 1, "b": -1}
_NUMBERED = re.compile(r"(ils|q|p|i|item|question|pregunta|frage)? ?(\d\d?)\b")
_LETTERED = re.compile(r"\(?([ab])(?:[).:].*)?")


@dataclass(frozen=True)
class StyleColumns:
    items: dict[int, int]  # by the item's number
    scores: dict[str, list[int]]
    short: dict[str, int]

    @property
    def all(self) -> set[int]:
        scores = (column for columns in self.scores.values() for column in columns)
        return {*self.items.values(), *scores, *self.short.values()}


def style_columns(table: Table, among: set[int]) -> StyleColumns:
    if table.options.kind in ("marks", "survey"):
        return StyleColumns({}, {}, {})
    short = {
        q.dimension: table.mapped.get(q.column, table.find(f"{q.column}|{q.text}"))
        for q in QUESTIONS
    }
    found = {dimension: column for dimension, column in short.items() if column is not None}
    with table.looking():
        items = _item_columns(table, among - set(found.values()))
        return StyleColumns(items, score_columns(table), found)


def read_styles(table: Table, columns: StyleColumns, time: pd.Series) -> pd.DataFrame:
    """A row for each line and questionnaire that says anything."""
    results = []
    for column in columns.all:
        table.use(column, "style")
    if columns.scores:
        # Our own export says where each style came from, and only a questionnaire's are results.
        source = table.text(table.find("source")).fillna("ils")
        source = source.where(source.isin(["short", "teacher", "ensemble", "behaviour"]), "ils")
        scored = read_scores(table, columns.scores).assign(source=source)
        results.append(scored[source.isin(["ils", "short"])])
    if columns.items:
        answers = _item_answers(table, columns.items)
        sat = score_ils(answers).assign(source="ils", ils_answers=as_letters(answers))
        # Scores beside all of their own answers are the same sitting, not an earlier one.
        whole = answers.index[answers.notna().all(axis=1)]
        results = [*(scored.drop(whole, errors="ignore") for scored in results), sat]
    if columns.short:
        results.append(_short_answers(table, columns.short).assign(source="short"))
    if not results:
        return pd.DataFrame()
    styles = pd.concat(results).sort_index(kind="stable")
    styles = styles.dropna(how="all", subset=styles.columns.intersection(DIMENSIONS))
    return styles.assign(time=time.loc[styles.index].to_numpy())


def _item_columns(table: Table, among: set[int]) -> dict[int, int]:
    found = {c: match for c in sorted(among) if (match := _NUMBERED.match(fold(table.headers[c])))}
    items = {int(match[2]): column for column, match in found.items()}
    if found and all(match[1] == "ils" for match in found.values()):
        return {number: column for number, column in items.items() if 1 <= number <= ILS_ITEMS}
    if len(among) < ILS_ITEMS:
        return {}
    two_way = [column for column in sorted(among) if 0 < _answers(table, column).nunique() <= 2]
    if set(items) == set(range(1, ILS_ITEMS + 1)) and len(two_way) > ILS_ITEMS / 2:
        return items
    return dict(enumerate(two_way, 1)) if len(two_way) == ILS_ITEMS else {}


def _answers(table: Table, column: int) -> pd.Series:
    def plain(cell: str) -> str | None:
        if lettered := _LETTERED.fullmatch(cell.lower()):
            return lettered[1]
        return None if fold(cell) in BLANKS else cell.lower().removesuffix(".0")

    return table.text(column, plain)


def _item_answers(table: Table, columns: dict[int, int]) -> pd.DataFrame:
    """+1 for a and -1 for b, in 44 columns."""
    answers = {number: _answers(table, column) for number, column in columns.items()}
    given = {key: value.lower() for key, value in table.options.ils_a.items()}
    counts = pd.concat(answers.values()).value_counts()
    codes = set(counts.index[:2])
    signs = {}
    if codes <= {"a", "b", "0", "1", "2", "-1"} or counts.iloc[:2].sum() > 0.9 * counts.sum():
        signs = dict.fromkeys(answers, _codes(table, codes, given.get(EVERY_ITEM)))
    elif unknown := {n: cells for n, cells in answers.items() if str(n) not in given}:
        raise Question(
            f"{table.file} has the ILS's answers in words, and does not say which of each is “a”.",
            'Give --ils-a "1=the first answer" and so on for each item, or begin the answers '
            "with a) and b) in the form.",
            file=table.file,
            option="ils_a",
            items={str(n): sorted(cells.dropna().unique()) for n, cells in unknown.items()},
        )
    scored = {}
    for number, cells in answers.items():
        meaning = signs.get(number) or {
            answer: 1 if fold(answer) == fold(given[str(number)]) else -1
            for answer in cells.dropna().unique()
        }
        scored[number] = cells.map(meaning).astype("float64")
        table.reject_cells(
            cells.notna() & scored[number].isna(), "Neither answer a nor b", columns[number]
        )
    return pd.DataFrame(scored).reindex(columns=range(1, ILS_ITEMS + 1))


def _codes(table: Table, codes: set[str], a: str | None) -> dict[str, int]:
    if a is not None and (a in codes or len(codes) < 2):
        return {code: 1 if code == a else -1 for code in codes}
    if codes & set(LETTERS) or codes <= {"1", "2"}:
        return LETTERS | {"1": 1, "2": -1}
    raise Question(
        f"{table.file} codes the ILS's answers as {' and '.join(sorted(codes))}. Which is “a”?",
        f"Say so with --ils-a, as in --ils-a {max(codes)}.",
        file=table.file,
        option="ils_a",
        items={EVERY_ITEM: sorted(codes)},
    )


def _short_answers(table: Table, columns: dict[str, int]) -> pd.DataFrame:
    signs = {}
    for question in QUESTIONS:
        if (column := columns.get(question.dimension)) is not None:
            cells = by_value(_answers(table, column), fold)
            meaning = dict(zip(map(fold, question.options), (1, -1), strict=True))
            sign = cells.map(meaning | LETTERS | {"1": 1, "2": -1}).astype("float64")
            table.reject_cells(cells.notna() & sign.isna(), "Neither answer a nor b", column)
            signs[question.dimension] = sign
    return pd.DataFrame(signs)
