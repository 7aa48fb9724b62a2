"""Columns of marks, and what each is out of."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

import pandas as pd

from analytics.course import col
from analytics.ingest.columns import grades, weights
from analytics.ingest.columns.identity import repeats_people
from analytics.ingest.columns.lessons import read_register
from analytics.ingest.columns.maxima import (
    BONUS,
    ask_for_maxima,
    known_maximum,
    likely_maximum,
    note_strangers,
)
from analytics.ingest.reading.numbers import numbers, parse_numbers, without
from analytics.ingest.reading.table import ATTENDANCE, MARK_ROLES, Table, told_apart
from analytics.ingest.vocabulary import ATTENDANCE_WORDS, MARK_WORDS
from analytics.names import fold
from analytics.wording import counted

# Words in place of a mark. None of them is a zero.
STATES = {
    **dict.fromkeys(("ex", "exc", "excused", "exempt", "exempted", "dispense"), "excused"),
    **dict.fromkeys(
        ("needs grading", "not yet graded", "not graded", "ungraded", "submitted", "turned in",
         "pending", "sin calificar aun", "sin calificar", "pas encore evalue", "nicht bewertet",
         "bisher nicht bewertet", "por avaliar", "ainda nao avaliado"),
        "handed in",
    ),
    **dict.fromkeys(
        ("abs", "ab", "absent", "missing", "mi", "ns", "dns", "not submitted", "no submission",
         "in progress", "not attempted", "ausente", "np", "fehlt", "tbc", "tbd", "ill", "sick"),
        "no mark",
    ),
}  # fmt: skip
VERDICTS = {
    **dict.fromkeys(("pass", "passed", "complete", "satisfactory"), "passed"),
    **dict.fromkeys(("fail", "failed", "incomplete", "unsatisfactory"), "failed"),
}
# Blackboard's "Needs Grading(6.00)": a new attempt, beside the mark of an earlier one.
_REATTEMPTED = re.compile(r"[^\d()]+\([\d.,]+ ?%?\)")
TOTAL = re.compile(
    r"\b(total|subtotal|overall|average|avg|sum|gesamt|summe|moyenne|promedio|итого)\b|"
    r"^(final|(final|course|current) (grade|mark|score)|nota (final|media)|note finale|endnote)$"
)
# What may stand beside the word for a total: "Total course marks", but not "Total reflection".
_BESIDE_TOTAL = re.compile(
    r"course|class|term|semester|year|unit|module|current|running|weighted|grand|raw|percent\w*|"
    r"grades|scores|quizzes|tests|exams|assignments|generale?|real|out|\w{1,3}|\d+"
)
# A running figure for the term. "Attendance 3" is one lesson's mark.
_OF_ATTENDANCE = re.compile(
    rf"((roll call|total|overall|class|number of|no of|days|lessons|times) )*"
    rf"({ATTENDANCE_WORDS}|punctuality|lates|tardies|missed)"
    r"( (rate|percent|percentage|grade|score|mark|points|count|total|days|to date))*"
)
NOT_WORK = "It is attendance, not a mark for work"


@dataclass(frozen=True)
class Item:
    column: int
    title: str
    max_score: float | None = None
    key: str | None = None  # the platform's id for it; else its title serves
    due: datetime | None = None
    is_total: bool = False
    max_column: int | None = None  # where the maximum differs from learner to learner
    words: Callable[[str], str | None] | None = None  # the state that a platform's own word means
    handed_in: pd.Series | None = field(default=None, compare=False)  # when, marked or not

    @property
    def assessment_id(self) -> str:
        return self.key or self.title


def is_total(title: str) -> bool:
    found = list(TOTAL.finditer(fold(title)))
    if not found:
        return False
    before, after = (part.split() for part in fold(title).rsplit(found[-1][0], 1))
    if not after or after[0] in ("de", "del", "du", "des", "da", "do"):
        return True
    return all(_BESIDE_TOTAL.fullmatch(w) or MARK_WORDS.match(w) for w in (*before, *after))


def is_attendance(title: str) -> bool:
    return bool(_OF_ATTENDANCE.fullmatch(fold(title)))


def adds_up(total: pd.Series, worked_out: pd.Series, within: float = 0.5) -> bool:
    """Whether nearly every learner's total is what their marks come to, but for rounding."""
    return bool(((total - worked_out).abs().dropna() <= within).mean() >= 0.8)


def verdict(cell: str) -> str | None:
    """For a platform's column, where a pass is full marks and a fail is none."""
    return "handed in" if _REATTEMPTED.fullmatch(cell) else VERDICTS.get(fold(cell))


def mark_cells(
    table: Table, column: int | None, words: Callable[[str], str | None] | None = None
) -> pd.DataFrame:
    """`parse_numbers`, with the `state` of cells that have a known word in place of a mark."""
    state = table.text(column, lambda cell: STATES.get(fold(cell)) or (words and words(cell)))
    cells = parse_numbers(table, column)
    if (judged := state.isin(["passed", "failed"])).any():
        cells.loc[judged, ["value", "out_of", "percent"]] = 100.0, 100.0, True
        cells.loc[state == "failed", "value"] = 0.0
    return cells.assign(state=state, unreadable=cells["unreadable"] & state.isna())


def is_numeric(cells: pd.DataFrame) -> bool:
    return bool(cells["unreadable"].sum() <= cells["value"].count())


def names_resources(table: Table) -> bool:
    """Whether a column says what each row is about. In a mark sheet, “Assignment” holds marks."""
    column = table.column(col.RESOURCE)
    if column is None or column in table.mapped.values() or table.keys[column].endswith("id"):
        return column is not None
    dated = table.gives("time")
    return dated or repeats_people(table) or not is_numeric(mark_cells(table, column))


def scores_of(
    table: Table,
    column: int | None,
    cells: pd.DataFrame,
    maximum: pd.Series,
    ceiling: pd.Series | float | None,
) -> pd.DataFrame:
    """score, max_score and excused, for each row that has a mark or handed work in.

    A mark above `ceiling` times its maximum is a slip. With None, as for a platform's, none is.
    """
    rescaled = cells["percent"] & maximum.notna()
    score = cells["value"].mask(rescaled, cells["value"] * maximum / 100)
    maximum = cells["out_of"].mask(rescaled).fillna(maximum)
    faults = {"Not a mark": cells["unreadable"]}
    if ceiling is not None:
        faults["A mark below zero"] = score < 0
        faults["A mark above its maximum"] = score > ceiling * maximum.fillna(100).where(
            maximum != 0
        )
    score = without(table, column, score, faults)
    scores = pd.DataFrame(
        {"score": score, "max_score": maximum.fillna(100), "excused": cells["state"] == "excused"}
    )
    return scores[score.notna() | cells["state"].isin(["excused", "handed in"])]


def read_marks(
    table: Table,
    items: list[Item],
    *,
    typed: bool = False,
    time: pd.Series | None = None,
    sessions: set[int] | None = None,
) -> dict[str, pd.DataFrame]:
    """The `assessments`, `scores` and `attendance` of a table with a column for each item."""
    sessions = table.chosen_as(ATTENDANCE) if sessions is None else sessions
    attendance = read_register(table, sessions)
    items = _told_apart(_chosen(table, items))
    cells = {item: mark_cells(table, item.column, item.words) for item in items}
    cells |= _grades(table, cells)
    for item, found in list(cells.items()):
        # Moodle's key has the activity's type before its title.
        about = (item.title, item.assessment_id.partition(":")[0])
        if (
            any(map(is_attendance, about))
            and item.column not in table.chosen
            and found["value"].count()
        ):
            table.skip(item.column, NOT_WORK)
            del cells[item]
        elif item.handed_in is not None:
            found.loc[item.handed_in.notna() & found["state"].isna(), "state"] = "handed in"
        elif not is_numeric(found) and (item.max_score is None or found["value"].isna().all()):
            table.skip(item.column, "It holds words, not marks")
            del cells[item]
    maxima = _maxima(table, cells)
    shares = weights.of_columns(table, [item.column for item in maxima if not item.is_total])
    scores = []
    for item, maximum in maxima.items():
        out_of = numbers(table, item.max_column)
        out_of = out_of.fillna(next(iter(out_of.mode()), maximum))
        found = scores_of(table, item.column, cells[item], out_of, BONUS if typed else None)
        _explain(table, item, cells[item], maximum, shares.get(item.column))
        if item.handed_in is not None:
            found = found.assign(time=item.handed_in.loc[found.index])
        scores.append(found.assign(assessment_id=item.assessment_id))
    assessments = [
        {col.ASSESSMENT: i.assessment_id, "title": i.title, "due": i.due, "is_total": i.is_total}
        | ({"weight": shares.get(i.column)} if shares else {})
        for i in maxima
    ]
    marks = pd.concat(scores) if scores else pd.DataFrame()
    if time is not None:
        marks["time"] = time.loc[marks.index].to_numpy()
    return {"assessments": pd.DataFrame(assessments), "scores": marks, "attendance": attendance}


def _grades(table: Table, cells: dict[Item, pd.DataFrame]) -> dict[Item, pd.DataFrame]:
    """The items whose marks are letters or words, with percentages in their place.

    Beside marks, a total or a column of unknown words is not worth stopping for.
    """
    words = {item: grades.words_of(table, item.column, found) for item, found in cells.items()}
    worded = {item: theirs for item, theirs in words.items() if theirs is not None}
    plain = [i for i, theirs in worded.items() if grades.on_known_scale(theirs) and not i.is_total]
    alone = not plain and not any(cells[i]["value"].count() for i in cells.keys() - worded.keys())
    asked = {
        item.column: theirs
        for item, theirs in worded.items()
        if alone or item in plain or item.column in table.chosen or grades.is_told(table, theirs)
    }
    found = grades.graded(table, asked, {item.column: theirs for item, theirs in cells.items()})
    return {item: found[item.column] for item in cells if item.column in found}


def _told_apart(items: list[Item]) -> list[Item]:
    keys = told_apart((item.assessment_id for item in items), str.lower)
    return [replace(item, key=key) for item, key in zip(items, keys, strict=True)]


def _chosen(table: Table, items: list[Item]) -> list[Item]:
    """The source's items, as the teacher has changed them."""
    found = {item.column: item for item in items}
    kept = [item for item in items if table.chosen.get(item.column, "score") == "score"]
    for column, role in table.chosen.items():
        if role in MARK_ROLES:
            item = found.get(column) or Item(column, table.labels[column])
            kept.append(replace(item, is_total=role == "total"))
    return sorted(kept, key=lambda item: item.column) if table.chosen else items


def _maxima(table: Table, cells: dict[Item, pd.DataFrame]) -> dict[Item, float]:
    found = {
        item: known_maximum(table, item.title, item.assessment_id, theirs, item.max_score)
        for item, theirs in cells.items()
    }
    note_strangers(table, [item.title for item in cells])
    # A grade's percentage says nothing of what the numbers beside it are out of.
    marks = {i: c["value"].mask(c["percent"] & c["out_of"].isna()) for i, c in cells.items()}
    unknown = [item for item in found if found[item] is None and item.max_column is None]
    parts = [item for item in found if not item.is_total]
    if not parts or any(not item.is_total for item in unknown):
        # The likeliest to be no marks at all, such as a locker's number.
        odd = min(unknown, key=lambda item: bool(MARK_WORDS.search(fold(item.title))), default=None)
        column = table.labels[odd.column] if odd else None
        totals = tuple(item.title for item in unknown if item.is_total and parts)
        ask_for_maxima(table, {item.title: marks[item] for item in unknown}, column, totals)
    # Beside items that are settled, a total only ranks people. That is not worth stopping for.
    for item in unknown:
        each = pd.concat([marks[part] for part in parts], axis=1)
        if adds_up(marks[item], each.sum(axis=1)):
            found[item] = sum(found[part] or 0 for part in parts)
        elif len({found[part] for part in parts}) == 1 and adds_up(marks[item], each.mean(axis=1)):
            found[item] = found[parts[0]]
        else:
            table.note(
                f"The file gives no maximum for the total “{item.title}”. It is shown out of "
                f"{likely_maximum(marks[item]):g}."
            )
    return {i: likely_maximum(marks[i]) if top is None else top for i, top in found.items()}


def _explain(
    table: Table, item: Item, cells: pd.DataFrame, maximum: float, weight: float | None
) -> None:
    out_of = "" if item.max_column is not None else f" out of {maximum:g}"
    why = f"{counted(int(cells['value'].count()), 'mark')}{out_of}"
    why += "" if weight is None else f", with a weight of {weight:.3g}"
    blank = table.raw(item.column).notna() & cells["value"].isna() & ~cells["unreadable"]
    if blank.any():
        example = table.raw(item.column)[blank].iloc[0][:30]
        why += f"; {int(blank.sum()):,} with no mark, such as “{example}”"
    table.use(item.column, "total" if item.is_total else "item", why)
