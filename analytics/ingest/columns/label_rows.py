"""Rows of a teacher's own sheet that are not people: headings, summaries and maxima."""

import re

import numpy as np
import pandas as pd

from analytics.ingest.columns.figure_rows import FEWEST, MOST_FIGURES, figures_among
from analytics.ingest.columns.identity import ALSO_NAMES, NAMING, SUMMARIES, identity_columns
from analytics.ingest.columns.sheet_items import MAXIMUM
from analytics.ingest.options import Question
from analytics.ingest.reading.numbers import number_in
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import PROBE_ROWS, SUMMARY, Table
from analytics.ingest.vocabulary import headers_of
from analytics.names import fold, words

HEADING = re.compile(r"(\w+ )?(summary|statistics|distribution)|count|frequency|key|legend")
MAXIMA_ROW = {"out of", "max score", "max mark", "max marks", "max points", "maximum mark",
              "maximum marks", "points possible", "total marks", "marks available"}  # fmt: skip
_MAXIMA = re.compile(r"\b(max|total|full|bareme)")
_FIGURE = re.compile(
    r"averages?|avg|median|highest|lowest|m(ax|in)im(um|ale?)|totals?|std?dev|deviation|"
    r"number|moyenne|promedio|\w*schnitt|mittelwert|gemiddelde|coef\w*|weight(s|ing)?|gewichtung|"
    r"bareme|dates?|datum|fecha|deadline"
)
_AVERAGE = re.compile(r"averages?|avg|moyenne|promedio|\w*durchschnitt\w*|mittelwert")
# These are names too, so each needs a noun beside it: "Top score", but not "Top" or "Max Du".
_FIGURE_OR_NAME = re.compile(r"mean|media|max|maxima|min|top|best|pass|sum|count|full|target")
_NOUN = re.compile(
    r"class|group|year|overall|marks?|scores?|grades?|points|rate|pupils|students|classe|clase|"
    r"grupo|turma|klasse|note|nota|punkte|punktzahl"
)
_SMALL = re.compile(r"of|the|for|de|la|del|du|da|do|der|st|std|standard|sat|due|set|\d+\w?")
_DATE = r"\d{1,4}([/.-])\d\d?\1\d{2,4}( [\d:]+)?|\d\d?[ -][^\W\d]{3,9}\.?([ -]\d+)?"


def is_label(text: str) -> bool:
    """Whether it is made only of words for a figure, as “Class avg.” is and “Mark Best” is not."""
    said = words(re.sub(r"(?i)\b(?:std?|standard)\W+dev\b", "stdev", text))  # Dev is a name
    if any(map(_AVERAGE.fullmatch, said[text.istitle() :])):  # but for "Average Joe"
        return True
    rest = [word for word in said if not (_NOUN.fullmatch(word) or _SMALL.fullmatch(word))]
    if not rest or not all(_FIGURE.fullmatch(w) or _FIGURE_OR_NAME.fullmatch(w) for w in rest):
        return False
    return any(map(_FIGURE.fullmatch, rest)) or (
        any(map(_NOUN.fullmatch, said)) and said[0] != "mark"
    )


def maxima_rows(table: Table, columns: set[int]) -> list[dict[int, float | None]]:
    """From rows such as “Out of”, over the header or among the people."""
    cells, naming, found = table.cells, identity_columns(table), []
    edges = cells[~cells.index.isin(cells.index[PROBE_ROWS:-MOST_FIGURES])]
    gone = set(cells.index[~table.live])
    for line, row in [
        *zip(edges.index, edges.to_numpy().tolist(), strict=True),
        *((0, r) for r in table.above),
    ]:
        filled = [cell.strip() for cell in row if cell.strip()]
        heads = line == 0 or line in cells.index[:2]
        names = [row[at] for at in naming if row[at].strip() and line]
        labels = {fold(cell) for cell in names or filled if number_in(cell) is None}
        # "Max" is a child until found otherwise, and over the header a total may count the class.
        maybe = any(
            _MAXIMA.search(label) and is_label(label) and (line or "total" not in label)
            for label in labels
        ) or ("max" in labels and (line == 0 or line in gone))
        if heads and filled and all(map(MAXIMUM.fullmatch, filled)):  # "/20" under each title
            row = [re.sub(r"^\D+|\D+$", "", cell) for cell in row]
        elif maybe and not (heads and labels & MAXIMA_ROW):
            marks = _numbers(edges.drop(index=[line, *gone], errors="ignore"), columns)
            if not _tops(_numbers(pd.DataFrame([row]), columns).iloc[0], marks, heads):
                continue
        elif not labels & MAXIMA_ROW:
            continue
        table.exclude(table.at([line]), "Gives the maximum marks")
        found.append({column: number_in(cell) for column, cell in enumerate(row)})
    return found


def _tops(row: pd.Series, marks: pd.DataFrame, heads: bool) -> bool:
    """A “Total” may be the marks' sum, and under the class a “Max” may be only the best of them."""
    row = row.dropna()
    marks = marks[row.index]
    if row.empty or (len(marks) > 1 and np.allclose(row, marks.sum(), atol=0.51)):
        return False
    if (row < marks.quantile(0.9, interpolation="lower")).any():
        return False
    return heads or bool((row > marks.max()).any() and not (row > 3 * marks.max()).any())


def exclude_tables_below(table: Table) -> None:
    """After a gap, a block that begins with a summary or a header of its own is not the class."""
    lines = table.cells.index
    block = (lines.to_series().diff() > 1).cumsum()
    for _, theirs in list(block[block > 0].groupby(block))[::-1][:10]:
        rows = [set(map(fold, row)) for row in table.cells.loc[theirs.index].to_numpy()]
        figures = len(rows) > 1 and all(row & (SUMMARIES | ALSO_NAMES) for row in rows)
        figures |= len(rows) <= MOST_FIGURES and bool(rows[0] & {*SUMMARIES, "mean"})
        headed = any(map(HEADING.fullmatch, rows[0])) and len(theirs) <= len(lines) / 2
        if not (figures or headed):
            break
        table.exclude(table.at(theirs.index), "A summary under the class")


def exclude_headings(table: Table, people: pd.DataFrame) -> pd.Series:
    """Rows that say only “Class 9A” or “9B”. Gives each row the heading that it stands under."""
    lone = table.cells.ne("").sum(axis=1) == 1
    label = _labels(people).where(lone & table.live)
    named = by_value(label, _names_a_group, "boolean").fillna(False)
    coded = label.str.fullmatch(r"(\w+ )?\d{1,2} ?\w?")
    if coded[table.live].head(1).any() and not _labels(people)[~coded].str.contains(r"\d").any():
        named |= coded
    named &= named.sum() <= table.live.sum() / 2 and table.options.odd_rows != "keep"
    table.exclude(named, "A heading")
    groups = label.where(named).ffill()
    titles = [c for row in table.above for c in row if _names_a_group(c) and named.any()]
    return groups.fillna(titles[-1]) if titles else groups


def _names_a_group(label: str) -> bool:
    said = words(label)
    if said[:1] == ("set",):  # a first name too
        return len(said) == 2 and len(said[1]) <= 2
    groups = headers_of("group") - {"set"} | {"year", "period"}
    return 1 < len(said) <= 4 and bool(groups & {said[0], said[-1]})


def exclude_figures(table: Table, people: pd.DataFrame, columns: set[int]) -> None:
    """Rows known by their label or their arithmetic. One that only looks so is asked about."""
    if table.options.odd_rows == "keep":
        return
    label = _labels(people)
    alone = people.count(axis=1) == 1
    table.exclude(alone & by_value(label, is_label, "boolean").fillna(False), SUMMARY)
    cells = table.cells.loc[table.live, sorted(columns)]
    if not columns or len(cells) > PROBE_ROWS * 10:
        return
    dated = cells.apply(lambda theirs: theirs.str.strip().str.fullmatch(_DATE)).astype("bool")
    dates = dated.any(axis=1) & (dated | cells.eq("")).all(axis=1)
    if dates.iloc[:FEWEST].any() and not dated.iloc[FEWEST:].any(axis=None) and dates.sum() == 1:
        table.exclude(table.at(dates.index[dates]) & alone & (len(cells) > 2), "Gives the dates")
    sure, doubtful = figures_among(table, label, _numbers(table.cells[table.live], columns))
    if doubtful and table.options.odd_rows is None:
        raise _question(table, label[sorted(doubtful)])
    table.exclude(table.at([*sure, *doubtful]), SUMMARY)


def _labels(people: pd.DataFrame) -> pd.Series:
    label = pd.Series(index=people.index, dtype="str")
    for part in NAMING:
        label = label.fillna(people[part]) if part in people else label
    return label


def _numbers(cells: pd.DataFrame, columns: set[int]) -> pd.DataFrame:
    found = {column: by_value(cells[column], number_in, "float64") for column in sorted(columns)}
    return pd.DataFrame(found, cells.index)


def _question(table: Table, labels: pd.Series) -> Question:
    rows = ", ".join(f"“{label[:40]}” (line {line})" for line, label in labels.items())
    return Question(
        f"In {table.file}, {rows} may be a learner, or a figure such as the class's average.",
        "Say which with --odd-rows keep or --odd-rows drop.",
        file=table.file,
        option="odd_rows",
        choices={"keep": "A learner: keep it", "drop": "A figure: leave it out"},
    )
