"""A teacher's own quiz: a column for each question, holding marks, or answers under a KEY row."""

import re
from dataclasses import replace
from unicodedata import normalize

import pandas as pd

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.ingest.assemble import NOBODY
from analytics.ingest.column_roles import is_empty
from analytics.ingest.columns import label_rows, roster
from analytics.ingest.columns.identity import (
    ROW_NUMBERS,
    identity_columns,
    leading_codes,
    listed,
    names_people,
    nobody,
    who,
)
from analytics.ingest.columns.marks import (
    STATES,
    Item,
    adds_up,
    is_numeric,
    is_total,
    mark_cells,
    read_marks,
)
from analytics.ingest.columns.maxima import BONUS, ask_for_maxima, best_mark, known_maximum
from analytics.ingest.columns.questions import (
    ROUNDING,
    Asked,
    question_answers,
    question_scores,
    quiz_batch,
)
from analytics.ingest.columns.sheet_items import MAXIMUM, NOT_MARKS, PERCENT
from analytics.ingest.reading.numbers import number_in, without
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import MARK_ROLES, Table
from analytics.ingest.reading.times import times
from analytics.ingest.sources.source import Source
from analytics.ingest.vocabulary import MARK_WORDS, PRIVATE, headers_of, squash
from analytics.names import fold
from analytics.store.batch import Batch
from analytics.wording import counted

KIND = "quiz"
_KEY = r"(?i)\W*((answer )?key|(correct|right) answers?)\W*"
_NUMBERED = re.compile(r"(?i)(q|question|item)\W{0,2}\d+")
_IN_SERIES = re.compile(
    r"(?i)(?:q|question|item)?\W{0,2}(\d{1,3})(?:\.(\d+))?\W{0,2}([a-z]{,4})\)?"
)
_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])$")  # a spreadsheet's
EITHER = "|"  # between the answers of a key that accepts several
LONGEST_LABEL = 2  # words
Maxima = dict[int, float | None]  # by column, from a row such as "Out of"


def _key_row(table: Table) -> tuple[int, int] | None:
    """The line of the key, and the column that says so. A pupil may be called Key too."""
    naming = sorted(identity_columns(table)) or [0]
    edges = table.cells[~table.cells.index.isin(table.cells.index[50:-10])]
    names = edges[naming].apply(lambda cells: cells.str.strip())
    said = names.apply(lambda cells: cells.str.fullmatch(_KEY))
    alone = said.any(axis=1) & (said | names.eq("")).all(axis=1)
    for line in edges.index[alone] if len(edges) > 1 else ():
        others = table.cells.drop(index=line, columns=naming).head(200)
        keys = table.cells.loc[line, others.columns]
        given = sum(
            bool(key.strip()) and bool(_accepted(key) & set(others[at].map(_plain)))
            for at, key in keys.items()
        )
        column = int(said.loc[line].idxmax())
        label = table.cells.loc[line, column].strip()
        numbers = all(number_in(key) is not None for key in keys if key.strip())
        as_a_name = column == table.column("last_name") or (
            label == "Key" and column != table.column(col.LEARNER)
        )
        of_work = any(MARK_WORDS.search(fold(table.headers[at])) for at in keys.index)
        of_work &= label != "KEY" and not any(_NUMBERED.match(h) for h in table.headers)
        if as_a_name and (numbers or of_work) and fold(label) == "key":
            continue
        sure = table.options.kind == KIND or label == "KEY"
        first = line == edges.index[0] and given >= max(2, len(keys) / 2)
        if first or (sure and any(map(_accepted, keys)) and (given or line == edges.index[0])):
            return line, column
    return None


def _fits(table: Table) -> bool:
    """Marks alone could be a mark sheet's or a survey's, so they are a quiz only when said to be.

    Noughts and ones under Q1, Q2 and so on, with nobody named, can be nothing else that we read.
    """
    if table.options.kind == KIND:
        return True
    if table.cells.empty or table.gives(col.RESOURCE):
        return False
    if len(table.headers) > 2 and all(map(_NUMBERED.fullmatch, filter(None, table.headers))):
        return bool(table.cells.head(200).isin(["0", "1", ""]).mean(axis=None) > 0.9)
    return _key_row(table) is not None


def _read(table: Table) -> Batch:
    key_row, keys = _key_row(table), None
    if key_row:
        line, column = key_row
        if not names_people(table):
            table.mapped = {**table.mapped, col.LEARNER: column}
        keys = table.cells.loc[line]
        table.exclude(table.at([line]), "Gives the right answers")
    spare = set(range(len(table.headers))) - identity_columns(table) - table.chosen.keys()
    spare -= {*roster.fact_columns(table), table.column("time"), *leading_codes(table)}
    spare = {column for column in spare if table.headers[column] and not is_empty(table, column)}
    people = who(table) if names_people(table) else None
    stated = {c: top for row in label_rows.maxima_rows(table, spare) for c, top in row.items()}
    if people is not None:
        label_rows.exclude_tables_below(table)
        table.reject(nobody(people), NOBODY)
        label_rows.exclude_figures(table, people, set())
        # With dates, a name that comes again is a second attempt and not a namesake.
        people = listed(table, people) if not table.gives("time") else people
        people = people.assign(**roster.facts(table), listed=True)
    elif spare and _numbers_the_rows(table, min(spare)):
        table.skip(min(spare), ROW_NUMBERS)
        spare.remove(min(spare))
    if keys is None:
        asked, total = _marked(table, spare, stated)
    else:
        asked, total = _keyed(table, spare, keys, stated), None
    if not asked:
        raise AnalyticsError(
            f"{table.file} has no column of marks for a question.",
            "If its columns hold answers, add a row of the right ones, with KEY as its id.",
        )
    asked = _by_number(asked)
    title = table.options.title or table.stem
    time = times(table, table.column("time"))
    sat, excused = _sat(table, spare)
    sums = _sums(table, asked, total)[sat | excused].assign(assessment_id=title, time=time)
    sums = sums.assign(score=sums["score"].where(sat), excused=excused)
    items = sorted(table.chosen_as(*MARK_ROLES))
    beside = [Item(column, *_title_and_worth(table, column, stated)) for column in items]
    chosen = read_marks(table, beside, typed=True, time=time)
    own = pd.DataFrame([{col.ASSESSMENT: title, "title": title, "is_total": False}])
    marks = {
        "assessments": pd.concat([own, chosen["assessments"]]),
        "scores": pd.concat([sums, *([chosen["scores"]] if len(chosen["scores"]) else [])]),
    }
    batch = quiz_batch(table, people, marks, title, asked, time.where(sat), finished=sat)
    table.exclude(~sat & ~excused, "Has no answers or marks")  # they are still in the class
    return batch


def _by_number(asked: list[Asked]) -> list[Asked]:
    """Q3 is the third question in each group's sheet, wherever its column stands."""
    found = [_IN_SERIES.fullmatch(one.question) for one in asked]
    order = [(int(it[1]), int(it[2] or 0), it[3].lower()) for it in found if it]
    if len(set(order)) < len(asked):
        return asked
    whole = len({number for number, *_ in order}) == len(order) and min(order)[0] > 0
    return [
        replace(one, position=its[0] if whole else sorted(order).index(its) + 1)
        for one, its in zip(asked, order, strict=True)
    ]


def _numbers_the_rows(table: Table, column: int) -> bool:
    cells = table.cells[column][table.live].str.strip().tolist()
    return len(cells) > 3 and cells == [str(number + 1) for number in range(len(cells))]


def _sat(table: Table, columns: set[int]) -> tuple[pd.Series, pd.Series]:
    """Who sat the quiz, and who was excused. A row of blanks or of “absent” is not nought."""
    cells = table.cells[sorted(columns)]
    state = cells.apply(by_value, args=(lambda cell: STATES.get(fold(cell)),))
    # "AB" may well be an answer, so a word counts only where the row has nothing else.
    said = cells.apply(lambda column: column.str.contains(r"\w")) & state.isna()
    sat = said.any(axis=1) & table.live
    return sat, ~sat & state.eq("excused").any(axis=1)


def _marked(table: Table, columns: set[int], stated: Maxima) -> tuple[list[Asked], int | None]:
    """The questions, and the column of the sheet's own total."""
    with table.looking():
        cells = {column: mark_cells(table, column) for column in sorted(columns)}
    values = pd.DataFrame({c: own["value"] for c, own in cells.items() if is_numeric(own)})
    totals = [column for column in columns if _sums_up(table, column) and column in values]
    parts = [c for c in cells if c in values and c not in totals and not _is_about_them(table, c)]
    for column in parts[2:][::-1][:3]:
        before = values[[part for part in parts if part < column]].sum(axis=1)
        if before.max() > 2 and adds_up(values[column], before, ROUNDING):
            totals, parts = [column, *totals], [part for part in parts if part < column]
    for column in totals:
        table.skip(column, "It is worked out from the questions' marks")
    titled = {column: _title_and_worth(table, column, stated) for column in parts}
    right_or_wrong = not any(best_mark(values[column]) > 1 for column in parts)
    maxima = {}
    for column, (title, worth) in titled.items():
        if not worth and right_or_wrong and not table.options.max_scores:
            table.note("No mark is above 1, so each question is out of 1.")
            worth = 1
        # Noughts alone are not "out of anything" here, since the question adds to the total.
        marks = cells[column].assign(value=values[column] if values[column].any() else 1.0)
        maxima[column] = known_maximum(table, title, "", marks, worth)
    ask_for_maxima(table, {titled[c][0]: values[c] for c, top in maxima.items() if top is None})
    asked = [
        Asked(at, titled[c][0], None, None, question_scores(table, c, top, ceiling=BONUS), top)
        for at, (c, top) in enumerate(maxima.items(), 1)
        if top
    ]
    return asked, min(totals, default=None)


def _keyed(table: Table, columns: set[int], keys: pd.Series, stated: Maxima) -> list[Asked]:
    asked = list[Asked]()
    for column in sorted(columns):
        if not (accepted := _accepted(keys[column])) or _sums_up(table, column):
            table.skip(column, "The key has no right answer for it")
            continue
        title, worth = _title_and_worth(table, column, stated)
        answer = question_answers(table, column)
        lost = answer.str.match(_ERROR)
        answer = without(table, column, answer, {"Not an answer": lost})
        plain = by_value(answer, _plain)
        # One spelling for each answer, so that "b" and "B" are counted together.
        answer = answer.groupby(plain).transform("first").reindex(answer.index)
        score = (plain.isin(accepted) * float(worth or 1)).mask(lost)
        asked.append(Asked(len(asked) + 1, title, answer, keys[column].strip(), score, worth or 1))
    return asked


def _title_and_worth(table: Table, column: int, stated: Maxima) -> tuple[str, float | None]:
    header = table.headers[column]
    if worth := MAXIMUM.search(header):
        return header[: worth.start()] or header, number_in(worth[1] or worth[2] or worth[3])
    return header, stated.get(column)


def _sums_up(table: Table, column: int) -> bool:
    """A longer header is a question's own words, such as “Find the total”."""
    title = _title_and_worth(table, column, {})[0]
    named = is_total(title) or squash(title) in headers_of("score") or PERCENT.search(title)
    return bool(named) and len(title.split()) <= LONGEST_LABEL


def _is_about_them(table: Table, column: int) -> bool:
    """Whether it is a fact such as a seat or a phone number, and no question."""
    words = fold(table.headers[column])
    return len(words.split()) <= LONGEST_LABEL and bool(
        NOT_MARKS.search(words) or PRIVATE.search(words)
    )


def _plain(answer: str) -> str:
    """A spreadsheet may write the option 3 as 3.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", " ".join(normalize("NFKC", answer).split())).casefold()


def _accepted(key: str) -> set[str]:
    return set() if _ERROR.match(key) else set(map(_plain, key.split(EITHER))) - {"", "-"}


def _sums(table: Table, asked: list[Asked], total: int | None) -> pd.DataFrame:
    """score and max_score. An attempt with a bad cell is marked out of its other questions."""
    scores = pd.DataFrame({one.position: one.score for one in asked})
    maxima = pd.Series({one.position: one.max_score for one in asked}, dtype="float64")
    sums = pd.DataFrame(
        {
            "score": scores.sum(axis=1, min_count=1),
            "max_score": (scores.notna() * maxima).sum(axis=1),
        }
    )
    with table.looking():
        own = mark_cells(table, total)["value"]
    if adds_up(own, sums["score"], ROUNDING):  # the teacher may have changed a total by hand
        table.use(total, "item", f"The quiz's mark, out of {maxima.sum():g}")
        usable = own.between(0, BONUS * maxima.sum())
        table.reject_cells(~usable & table.raw(total).str.contains(r"\d|#"), "Not a mark", total)
        if differ := int(((own - sums["score"]).abs() > ROUNDING)[usable].sum()):
            table.note(f"Kept, though not the sum of its questions: {counted(differ, 'total')}.")
        sums.loc[usable, "score"], sums.loc[usable, "max_score"] = own[usable], maxima.sum()
    return sums


SOURCES = (Source(KIND, "quiz sheet", _fits, _read),)
