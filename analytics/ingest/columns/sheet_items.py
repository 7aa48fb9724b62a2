"""Which columns of a teacher's own sheet hold marks, and why the others are left."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from analytics.ingest.columns import grades
from analytics.ingest.columns.derived import Marks, follows_from, is_share, is_titled_total
from analytics.ingest.columns.lessons import session_columns, tallies
from analytics.ingest.columns.marks import (
    NOT_WORK,
    TOTAL,
    Item,
    is_attendance,
    is_numeric,
    mark_cells,
)
from analytics.ingest.columns.roster import NOT_TRAITS
from analytics.ingest.reading.numbers import number_in
from analytics.ingest.reading.table import PROBE_ROWS, Table
from analytics.ingest.vocabulary import MARK_WORDS, PRIVATE, headers_of, squash
from analytics.names import fold

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_OUT_OF = r"(?:out of|max(?:imum)?\.?:?|sur|sobre|von|/)"
# "Quiz (out of 15)", "Quiz /15", "Quiz (15 marks)" and "Quiz [15]". "Quiz (15%)" is a weight.
_UNIT = r"(?:(?:marks?|p|pts?|pkt|points?|punkten?|punt(?:os|i|en)|pontos)\.?)"
MAXIMUM = re.compile(
    rf"(?i)\s*(?:[(\[]\s*{_OUT_OF}?\s*{_NUMBER}\s*{_UNIT}?\s*[)\]]"
    rf"|(?<![\d/]){_OUT_OF}\s*{_NUMBER}(?: ?{_UNIT})?|[-–,:] {_NUMBER} ?{_UNIT})"
    r"(?: \(\d+ ?%\))?$"
)
PERCENT = re.compile(r"(?i)\s*[(\[]?(?<![\d ])\s*%[)\]]?$|(?<=\D) [(\[]?(%|percent)[)\]]?$")
_SAYS_PERCENT = re.compile(r"(?i)(?<!\d)%[)\]]?$|^%|\bpercent")
NOT_MARKS = re.compile(
    r"^(no|nr|n|num|number|row|index|unnamed \d+|)$|"
    r"\b(id|year|level|room|seat|code|rank|position|cluster|credits|absences|attendance|term|"
    r"present|absent|minutes|duration|semester|date|grade level)\b"
)
# A percentage or a grade that nobody earned for a piece of work.
_NOT_EARNED = re.compile(
    r"(\w+ )?(target|predicted|expected)( (grade|mark|score|level))?|(reading|spelling) age"
)
NEARBY = 30  # columns back, among which a percentage's marks are looked for
LAST_SCHOOL_GRADE = 13
LARGEST_MARK = 10_000  # beyond it, a number is an id or a phone's


def items_among(table: Table, columns: set[int], *, plainly: bool) -> list[Item]:
    """The columns of marks. Where others may be numbers too, only those `plainly` so."""
    found, percents = {}, set()
    sessions, lettered = session_columns(table, columns), _lettered(table, columns)
    summing = tallies(table, sessions, columns)
    for column in sorted(columns - sessions):
        words = fold(table.headers[column])
        if column in summing:
            table.skip(column, "It sums up the register")
            continue
        figure = is_attendance(MAXIMUM.sub("", table.headers[column]))
        if figure and table.cells[column].head(PROBE_ROWS).str.contains(r"\d").any():
            table.skip(column, NOT_WORK)
            continue
        if not names_marks(table, column) and (
            plainly or PRIVATE.search(words.removeprefix("cell ")) or NOT_MARKS.search(words)
        ):
            continue
        with table.looking():
            cells = mark_cells(table, column)
        values = cells["value"]
        school_year = plainly and words == "grade" and values.max() <= LAST_SCHOOL_GRADE
        title, maximum = _title_and_maximum(table.headers[column], cells)
        numeric = is_numeric(cells) or maximum is not None
        graded = not is_numeric(cells) and _is_graded(table, column, cells, lettered)
        if (numeric or graded) and _NOT_EARNED.fullmatch(words):
            table.skip(column, "It is not a mark for a piece of work")
        elif graded:
            found[column] = title or table.headers[column], maximum, values
        elif numeric and values.quantile(0.5, "lower") <= LARGEST_MARK and not school_year:
            found[column] = title or table.headers[column], maximum, values
            if cells["percent"].any() or _SAYS_PERCENT.search(table.headers[column]):
                percents.add(column)
    # "Average speed" is a total only if it is the others' sum or mean.
    parts = [values for title, _, values in found.values() if not TOTAL.search(fold(title))]
    items: list[Item] = []
    earlier: list[Marks] = []
    for column, (title, maximum, values) in found.items():
        if (
            table.keys[column] in headers_of("max_score")
            and items
            and items[-1].column == column - 1
        ):
            items[-1] = replace(items[-1], max_column=column)
            earlier[-1] = earlier[-1]._replace(out_of=values.head(PROBE_ROWS).to_numpy())
            continue
        marks = Marks(title, values.head(PROBE_ROWS).to_numpy(), maximum or np.nan)
        unworded = maximum is None and not MARK_WORDS.search(fold(title))
        if column in percents or unworded:
            repeated = (
                item
                for item, theirs in zip(items[-NEARBY:], earlier[-NEARBY:], strict=True)
                if item.column not in percents and is_share(marks, theirs, column in percents)
            )
            if item := next(repeated, None):
                table.skip(column, f"It repeats “{item.title}” as a percentage")
                continue
        total = is_titled_total(table, marks, parts, earlier)
        total = total or follows_from(marks, items, earlier, percent=column in percents)
        items.append(Item(column, title, maximum, is_total=total))
        earlier.append(marks)
    return _without_numbering(table, items)


def names_marks(table: Table, column: int) -> bool:
    header = table.headers[column]
    return bool(MAXIMUM.search(header) or PERCENT.search(header) or MARK_WORDS.search(fold(header)))


def _lettered(table: Table, columns: set[int]) -> set[int]:
    """One column of A, B and C may be a set. Several are grades."""

    def lettered(column: int) -> bool:
        cells = [cell.strip() for cell in table.cells[column].head(200) if cell.strip()]
        return sum(bool(re.fullmatch("[A-GU][-+*]?", cell)) for cell in cells) > 0.7 * len(cells)

    found = set(filter(lettered, columns))
    return found if len(found) > 1 else set()


def _is_graded(table: Table, column: int, cells: pd.DataFrame, lettered: set[int]) -> bool:
    with table.looking():
        words = grades.words_of(table, column, cells)
    if words is None or table.options.kind == "roster":
        return False
    if NOT_TRAITS.search(fold(table.headers[column])):
        return False
    sure = grades.on_known_scale(words) and table.options.kind == "marks"
    sure = sure or grades.is_gcse(words, cells)
    return sure or column in lettered or names_marks(table, column)


def in_series(table: Table, columns: set[int]) -> set[int]:
    """Columns such as “Week 1” and “Week 2”: a record over time, and no way to group a class."""
    stems = {column: re.sub(r"\d+", "0", fold(table.headers[column])) for column in columns}
    counts = Counter(stems.values())
    return {column for column, stem in stems.items() if "0" in stem and counts[stem] > 1}


def _without_numbering(table: Table, items: list[Item]) -> list[Item]:
    """“Test (1)” and “Test (2)” say which test each is, however low the marks."""
    numbered = {
        (squash(match[1]), int(match[2])): column
        for column, header in enumerate(table.headers)
        if (match := re.fullmatch(r"(.+)[(\[](\d{1,3})[)\]]", header))
    }
    counting = {
        column
        for (title, n), column in numbered.items()
        if {(title, n - 1), (title, n + 1)} & numbered.keys() or (n == 2 and title in table.keys)
    }
    return [
        replace(i, title=table.headers[i.column], max_score=None) if i.column in counting else i
        for i in items
    ]


def _title_and_maximum(header: str, cells: pd.DataFrame) -> tuple[str, float | None]:
    if percent := PERCENT.search(header):
        # A spreadsheet shows 0.85 as 85%.
        shares = cells["value"].median() <= 1 and cells["value"].between(0, 1, "neither").any()
        return header[: percent.start()], 1 if shares and not cells["percent"].any() else 100
    if stated := MAXIMUM.search(header):
        maximum = number_in(stated[1] or stated[2] or stated[3]) or 0
        # A bare "(2)" or "(2025)" may only say which test it was.
        bare = not re.search("[a-z/]", stated[0].lower())
        usual = cells["value"].quantile(0.9, interpolation="lower")
        if maximum > 0 and (not bare or usual <= maximum <= 1000):
            return header[: stated.start()], maximum
    return header, None
