"""Any table with a row for each person: a roster, a mark sheet, a register, styles or a survey.

One sheet may be several of these at once, so they share a reader and differ in what comes first.
"""

import re
from dataclasses import replace

import pandas as pd

from analytics import wording
from analytics.course import col
from analytics.course.vocabulary import LOG_ONLY_SPACE
from analytics.ingest.assemble import NOBODY, assemble
from analytics.ingest.column_roles import is_empty, unexplained
from analytics.ingest.columns import blocks, label_rows, lessons, presence, roster
from analytics.ingest.columns.answers import asks_questions, on_scale, read_answers
from analytics.ingest.columns.identity import (
    ROW_NUMBERS,
    hides_names,
    identity_columns,
    leading_codes,
    listed,
    names_people,
    nobody,
    repeats_people,
    who,
    without_row_numbers,
)
from analytics.ingest.columns.marks import mark_cells, names_resources, read_marks
from analytics.ingest.columns.sheet_items import (
    LAST_SCHOOL_GRADE,
    MAXIMUM,
    in_series,
    items_among,
    names_marks,
)
from analytics.ingest.columns.styles import read_styles, style_columns
from analytics.ingest.options import Question
from analytics.ingest.reading.table import MARK_ROLES, NOT_USED, Table
from analytics.ingest.reading.times import times
from analytics.ingest.sources import registers
from analytics.ingest.sources.source import Source, named_courses, use_courses
from analytics.ingest.vocabulary import ATTENDANCE_WORDS, MARK_WORDS
from analytics.names import fold
from analytics.store.batch import Batch

LISTED_COLUMNS = 5


def _spare(table: Table) -> set[int]:
    """The columns that are neither who someone is, nor a roster's facts about them."""
    taken = identity_columns(table) | roster.fact_columns(table) | {table.column("time")}
    taken |= leading_codes(table).keys()
    rest = set(range(len(table.headers))) - taken
    return {column for column in rest if table.headers[column] or not is_empty(table, column)}


def _sessions(table: Table) -> set[int]:
    """A list for one day may have its marks under “Status”."""
    return lessons.session_columns(table, _spare(table) | {*table.columns("status").values()})


def _has_a_row_for_each(table: Table) -> bool:
    """Whether each row is another person, as it is not in a log or a list of scores."""
    if not names_people(table) or names_resources(table) or hides_names(table, _spare(table)):
        return False
    return not _spare(table) or not repeats_people(table)


def _has_styles(table: Table) -> bool:
    return names_people(table) and bool(style_columns(table, _spare(table)).all)


def _is_survey(table: Table) -> bool:
    if table.gives(col.RESOURCE) or table.chosen_as(*MARK_ROLES):
        return False
    spare = _spare(table)
    if names_people(table):
        return asks_questions(table, spare)
    spare = {column for column in spare if not is_empty(table, column)}
    scaled = bool(spare) and all(on_scale(table, column) for column in spare)
    return table.gives("group") and (scaled or asks_questions(table, spare))


def _is_roster(table: Table) -> bool:
    """A list of people with a time on each row is a log that lacks its resources."""
    dated = table.gives("time") and not roster.fact_columns(table)
    return _has_a_row_for_each(table) and not dated


def _has_roster_facts(table: Table) -> bool:
    """Such as a role or an age. A mark sheet may have a group and an outcome too."""
    return bool(roster.fact_columns(table) - {table.column("group"), table.column("outcome")})


def _people(table: Table) -> pd.DataFrame:
    for column, counts_rows in leading_codes(table).items():
        if counts_rows:
            table.skip(column, ROW_NUMBERS)
        elif not table.gives(col.LEARNER):
            table.mapped = {**table.mapped, col.LEARNER: column}
            table.use(column, "who", "It has a different code beside each name")
    return who(table)


def _only_people(
    table: Table, people: pd.DataFrame, spare: set[int], kind: str
) -> tuple[dict[int, float | None], pd.Series]:
    """Leave out the other rows, so that they sway no column. They may give maxima and groups."""
    with table.looking():
        marks = {item.column for item in items_among(table, spare, plainly=kind != "marks")}
    blocks.refuse_side_by_side(table, marks)
    maxima = label_rows.maxima_rows(table, spare)
    label_rows.exclude_tables_below(table)
    blocks.refuse_stacked(table)
    table.reject(nobody(people), NOBODY)
    groups = label_rows.exclude_headings(table, people)
    label_rows.exclude_figures(table, people, marks if kind != "styles" else set())
    return blocks.one_row_of(table, maxima), groups


def _read(table: Table, kind: str) -> Batch:
    people, spare = _people(table), _spare(table)
    use_courses(table)
    lessons.exclude_other_rows(table, _sessions(table))
    if kind != "roster":  # whose ids may be the true ones, and the course's mere row numbers
        people = without_row_numbers(table, people)
    maxima, groups = _only_people(table, people, spare, kind)
    sessions = _sessions(table)
    styles = style_columns(table, spare - table.chosen.keys())
    spare -= styles.all
    found = items_among(table, spare, plainly=kind != "marks")
    items = [replace(item, max_score=item.max_score or maxima.get(item.column)) for item in found]
    # Beside styles, numbers are as likely to count clicks: only a stated maximum makes a mark.
    items = [item for item in items if kind != "styles" or item.max_score]
    _query_ticks(table, sessions, marked=bool(items) or any(map(maxima.get, sessions)))
    spare -= {c for item in items for c in (item.column, item.max_column)} | table.chosen.keys()
    spare -= {column for column, use in table.uses.items() if use.role in (NOT_USED, "detail")}
    time = times(table, table.column("time") if items or styles.all else None)
    graded = {column for column in spare - sessions if names_marks(table, column)}
    records = sessions | graded | in_series(table, spare)
    people = people.assign(**roster.facts(table))
    if _from_moodle(table, sessions):
        people = _moodle_people(table, people, sessions)
    if "group" not in people and groups.notna().any():
        people["group"] = groups
    records -= {table.find("grade")}  # on a roster, the school year
    traits = roster.traits(table, spare - records) if kind != "styles" else pd.DataFrame()
    if kind not in ("styles", "register") and table.options.kind is None and table.live.any():
        read = {c for item in items for c in (item.column, item.max_column) if c is not None}
        _query_little_used(table, read | styles.all | sessions, records)
    for column in graded & records if kind != "styles" else ():
        table.skip(column, "It does not hold marks in numbers")
    if table.options.kind == "roster":
        for column in sessions:
            table.skip(column, "It is a register, and only the people were asked for")
        sessions = set()
    return assemble(
        table,
        # Retakes give one person several rows of styles.
        listed(table, people) if kind != "styles" else people,
        traits=traits,
        styles=read_styles(table, styles, time),
        roster=kind == "roster" or (kind in ("marks", "register") and _has_roster_facts(table)),
        **read_marks(table, items, typed=True, time=time, sessions=sessions - styles.all),
    )


def _query_ticks(table: Table, sessions: set[int], *, marked: bool) -> None:
    """Ticks, 1s and 0s under dates or numbers are a register, unless the file suggests marks."""
    columns = sorted(sessions - table.chosen.keys())
    if table.options.kind or not columns:
        return
    headers = [table.headers[column] for column in columns]
    about = fold(" ".join([table.stem, *(cell for row in table.above for cell in row)]))
    cells = table.cells.loc[table.live, columns].head(lessons.PROBED).to_numpy().ravel()
    codes = [presence.code(cell) for cell in cells if cell.strip()]
    if sum(code in presence.TICKS for code in codes) <= lessons.MOSTLY * len(codes):
        return
    if re.search(f"{ATTENDANCE_WORDS}|register", f"{about} {fold(' '.join(headers))}"):
        return
    like_tasks = all(MAXIMUM.search(h) or re.fullmatch(r"(?i)p ?\d+|\d\.[1-9]", h) for h in headers)
    if (marked or like_tasks or MARK_WORDS.search(about)) and not table.options.yes:
        raise Question(
            f"In {table.file}, do columns such as “{table.labels[columns[0]][:40]}” hold marks "
            "for work, or who came to each lesson?",
            "Say which with --kind marks or --kind register.",
            file=table.file,
            option="kind",
            choices={"marks": "Marks for work", "register": "Who came to each lesson"},
        )
    table.note("It was read as a register. If it holds marks, read it as a mark sheet.")


def _query_little_used(table: Table, read: set[int], records: set[int]) -> None:
    """Nearly any export names people, so a list of people may be a file that we cannot read."""
    read |= table.chosen_as(*MARK_ROLES)
    left = sorted(set(unexplained(table)) - read)
    used = {c for c, use in table.uses.items() if use.role != NOT_USED} - identity_columns(table)
    if len(left) <= len(used | read) and (read or not records & set(left)):
        return
    names = wording.listed((f"“{table.labels[column][:40]}”" for column in left), LISTED_COLUMNS)
    kind, what = ("marks", "the people and their marks") if read else ("roster", "the people")
    raise Question(
        f"{table.file} was only partly understood. These columns would be lost: {names}.",
        f'To add only {what}, give --kind {kind}. Or say what a column is, as in --role "'
        f'{table.labels[left[0]][:40]}=item".',
        file=table.file,
        option="kind",
        choices={kind: f"Add only {what}"},
    )


def _from_moodle(table: Table, sessions: set[int]) -> bool:
    top = table.cells[sorted(sessions)].head(20).to_numpy().ravel().tolist()
    return any(map(presence.POINTS.fullmatch, top))


def _moodle_people(table: Table, people: pd.DataFrame, sessions: set[int]) -> pd.DataFrame:
    """Its “Student ID” is Moodle's own number, and a remark may follow each mark."""
    for column in {at + 1 for at in sessions if table.headers[at + 1 : at + 2] == [""]} - sessions:
        table.skip(column, "It holds remarks, which are never stored")
    cells = table.cells[sorted(sessions)]
    gone = cells.apply(lambda theirs: theirs.str.contains("(?i)enrol+ment (?:suspended|ends)"))
    return people.assign(id_space=LOG_ONLY_SPACE, inactive=gone.any(axis=1))


def _is_register(table: Table) -> bool:
    if registers.is_long(table):
        return True
    if not (_has_a_row_for_each(table) and _sessions(table)) or table.chosen_as(*MARK_ROLES):
        return False
    return not items_among(table, _spare(table), plainly=_has_roster_facts(table))


def _read_register(table: Table) -> Batch:
    return registers.read_long(table) if registers.is_long(table) else _read(table, "register")


def _read_survey(table: Table) -> Batch:
    people = _people(table) if names_people(table) else None
    answers = read_answers(table, _spare(table), times(table, table.column("time")))
    table.exclude(~table.at(answers.index), "Has no answers")
    return assemble(table, people, anonymous=True, answers=answers)


def _is_styles(table: Table) -> bool:
    return _has_styles(table) and not (_is_roster(table) and _names_a_class(table))


def _names_a_class(table: Table) -> bool:
    """Age and gender are asked on questionnaires too."""
    return bool(table.columns("role", "group", "joined", "withdrawn"))


def _is_marks(table: Table) -> bool:
    if not _has_a_row_for_each(table) or _has_styles(table):
        return False
    items = items_among(table, _spare(table), plainly=False)
    if not _has_roster_facts(table):
        return bool(items or table.chosen_as(*MARK_ROLES))
    # On a roster, one column of small numbers is more likely a year or a band.
    unnamed = [item.column for item in items if not names_marks(table, item.column)]
    best = (mark_cells(table, column)["value"].max() for column in unnamed)
    return len(unnamed) > 1 or any(mark > LAST_SCHOOL_GRADE for mark in best)


def _is_participants(table: Table) -> bool:
    ends_with_groups = table.find("groups|grupos|groupes|gruppen") == len(table.headers) - 1
    named = table.gives("email")
    return ends_with_groups and named and not table.gives(col.LEARNER) and _is_roster(table)


SOURCES = (
    Source("styles", "list of learning styles", _is_styles, lambda t: _read(t, "styles")),
    Source("register", "register", _is_register, _read_register, named_courses, as_one=True),
    Source("survey", "survey", lambda t: not _has_styles(t) and _is_survey(t), _read_survey),
    Source("marks", "mark sheet", _is_marks, lambda t: _read(t, "marks")),
    Source(
        "moodle-participants",
        "Moodle list of participants",
        _is_participants,
        lambda t: _read(t, "roster"),
    ),
    Source("roster", "class list", _is_roster, lambda t: _read(t, "roster")),
)
