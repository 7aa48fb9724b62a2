"""ILS results that are already scored, in any of the ways that people write them down."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics.ingest.options import Question
from analytics.ingest.reading.numbers import BLANKS, parse_numbers
from analytics.ingest.reading.table import Table
from analytics.names import fold, words
from analytics.styles.dimensions import DIMENSIONS, LARGEST_SCORE, POLE_WORDS, POLES

POLE = {fold(word): pole for word, pole in POLE_WORDS.items()}
NAMES = {
    "processing": "processing procesamiento processamento traitement verarbeitung pemrosesan",
    "perception": "perception percepcion percepcao wahrnehmung persepsi",
    "input": "input entrada entree aufnahme representacion reception",
    "understanding": "understanding comprension compreensao comprehension verstandnis pemahaman",
}
SIZE_WORDS = {"score", "size", "strength", "magnitude", "level"}
BESIDE_A_NAME = {"code", "ils", "style", "pole", "dimension", "result", "vs", *SIZE_WORDS}
UNDECIDED = {*BLANKS, "undetermined", "balanced"}
FIRST_POLES = ", ".join(first for first, _ in POLES.values())
SECOND_POLES = ", ".join(second for _, second in POLES.values())
CONVENTIONS = {
    "a-positive": f"Positive scores mean {FIRST_POLES}",
    "b-positive": f"Positive scores mean {SECOND_POLES}",
    "counts": "They count the “a” answers, from 0 to 11",
}


class Result(NamedTuple):
    sign: pd.Series
    size: pd.Series


def score_columns(table: Table) -> dict[str, list[int]]:
    """Each dimension's columns. One alone is more likely a coincidence, unless it was mapped."""
    found = defaultdict(list)
    for column, header in enumerate(table.headers):
        mapped = next((name for name in DIMENSIONS if table.mapped.get(name) == column), None)
        if dimension := mapped or _named_by(header) or _told_by_cells(table, column):
            found[dimension].append(column)
    numbered = [table.find(f"skor {n}|ils score {n}|scale {n}") for n in range(1, 5)]
    for dimension, at in zip(DIMENSIONS, numbered, strict=True):
        if at is not None and None not in numbered:
            found[dimension].append(at)
    for columns in found.values():  # a pole in one column, and its size in the next
        after = columns[0] + 1 if len(columns) == 1 else len(table.headers)
        if after < len(table.headers) and set(words(table.headers[after])) <= SIZE_WORDS:
            columns += [after] if table.raw(after).notna().any() else []
    ours = any(table.keys[columns[0]] == dimension for dimension, columns in found.items())
    meant = len(found) > 1 or table.options.kind == "styles" or (ours and len(table.keys) == 2)
    return dict(found) if meant else {}


def read_scores(table: Table, columns: dict[str, list[int]]) -> pd.DataFrame:
    """Each dimension's sign and `_size`."""
    written: dict[str, Result] = {}
    plain: dict[str, dict[int, pd.Series]] = defaultdict(dict)
    for dimension, theirs in columns.items():
        for column in theirs:
            parsed = parse_numbers(table, column)
            if parsed["value"].notna().any():
                plain[dimension][column] = parsed["value"]
            worded = table.text(column).where(parsed["unreadable"])
            written[dimension] = _combined(
                table, column, written.get(dimension), _worded(table, column, worded, dimension)
            )
    signed = _signed(table, plain, written)
    results: dict[str, pd.Series] = {}
    for dimension, result in written.items():
        column = columns[dimension][-1]
        if dimension in signed:
            column, scores = signed[dimension]
            result = _combined(table, column, result, Result(np.sign(scores), scores.abs()))
        possible = result.size.isna() | result.size.isin(range(1, LARGEST_SCORE + 1, 2))
        table.reject_cells(~possible, "Not an ILS score, which is an odd number up to 11", column)
        sign = result.sign.where(possible & (result.sign != 0))
        results |= {dimension: sign, f"{dimension}_size": result.size.where(sign.notna())}
    return pd.DataFrame(results).where(pd.Series(table.live, table.cells.index), axis=0)


def _named_by(header: str) -> str | None:
    parts = [word for word in words(header) if word not in BESIDE_A_NAME]
    meant = {
        POLE[word][0]
        if word in POLE
        else next((d for d in NAMES if word in NAMES[d].split()), None)
        for word in parts
    }
    return meant.pop() if len(meant) == 1 else None


def _told_by_cells(table: Table, column: int) -> str | None:
    cells = set(table.cells[column].head(30)) - {""}
    poles = {POLE.get(next(iter(re.findall(r"[a-z]+", fold(cell))), "")) for cell in cells}
    dimensions = {pole[0] if pole else None for pole in poles}
    return dimensions.pop() if len(dimensions) == 1 and len(poles) == 2 else None


def _worded(table: Table, column: int, cells: pd.Series, dimension: str) -> Result:
    """From 7a, Act.3, “3 Ref” or a pole alone."""
    read = {cell: _pole_and_size(cell, dimension) for cell in cells.dropna().unique()}
    wrong = [cell for cell in read if read[cell] is None and fold(cell) not in UNDECIDED]
    poles = " or ".join(POLES[dimension])
    table.reject_cells(cells.isin(wrong), f"Not a result for {poles}", column)
    parts = ({cell: found[part] for cell, found in read.items() if found} for part in (0, 1))
    return Result(*(cells.map(part).astype("float64") for part in parts))


def _pole_and_size(cell: str, dimension: str) -> tuple[int, float] | None:
    letters, sizes = re.findall(r"[a-z]+", fold(cell)), re.findall(r"\d+", cell)
    poles = {POLE[word] for word in letters if word in POLE}
    if letters in (["a"], ["b"]):
        poles = {(dimension, 1 if letters == ["a"] else -1)}
    if len(poles) != 1 or len(sizes) > 1 or next(iter(poles))[0] != dimension:
        return None
    return poles.pop()[1], float(sizes[0]) if sizes else np.nan


def _combined(table: Table, column: int, one: Result | None, other: Result) -> Result:
    if one is None:
        return other
    clash = one.sign * other.sign < 0
    table.reject_cells(clash, "Its columns disagree about the pole", column)
    return Result(one.sign.fillna(other.sign).mask(clash, 0), one.size.fillna(other.size))


def _signed(
    table: Table, plain: dict[str, dict[int, pd.Series]], written: dict[str, Result]
) -> dict[str, tuple[int, pd.Series]]:
    """Bare numbers as scores that are positive for the first pole."""
    signed, unsettled = {}, {}
    for dimension, by_column in plain.items():
        poles = {POLE.get(table.keys[column], ("", 0))[1]: v for column, v in by_column.items()}
        column, values = list(by_column.items())[-1]
        said = written[dimension].sign
        if {1, -1} <= set(poles):  # the count of answers for each pole
            signed[dimension] = column, poles[1] - poles[-1]
        elif said[values.notna()].notna().all() and (values.dropna() % 2 == 1).all():
            signed[dimension] = column, said * values.abs()
        elif len(by_column) == 2 and (unit := next(iter(by_column.values()))).abs().max() == 1:
            signed[dimension] = column, unit * values.abs()
        else:
            unsettled[dimension] = column, values
    if unsettled:
        convention = table.options.ils_scores or _convention(table, unsettled, written)
        table.note(f"{CONVENTIONS[convention]}.")
        for dimension, (column, values) in unsettled.items():
            turned = {"counts": 2 * values - LARGEST_SCORE, "b-positive": -values}
            signed[dimension] = column, turned.get(convention, values)
    return signed


def _convention(
    table: Table, columns: dict[str, tuple[int, pd.Series]], written: dict[str, Result]
) -> str:
    values = pd.concat([cells for _, cells in columns.values()])
    said = pd.concat([written[dimension].sign for dimension in columns])
    agreement = pd.Series(np.sign(values.to_numpy()) * said.to_numpy()).dropna()
    values = values.dropna()
    like_counts = values.between(0, LARGEST_SCORE).all() and (values % 2 == 0).mean() > 0.25
    if not like_counts:
        if len(agreement) and abs(agreement.mean()) > 0.8:
            return "a-positive" if agreement.mean() > 0 else "b-positive"
        if all(table.keys[column] == name for name, (column, _) in columns.items()):
            return "a-positive"  # our own format says so
    raise Question(
        f"The style scores in {table.file} can be read in more than one way.",
        f"Give --ils-scores a-positive if positive means {FIRST_POLES}; b-positive if it means "
        "the opposite; or counts if they count the “a” answers.",
        file=table.file,
        option="ils_scores",
        choices=CONVENTIONS,
    )
