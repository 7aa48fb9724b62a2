"""Registers with a row for each learner and lesson: our own, and Canvas's Roll Call."""

import re

import pandas as pd

from analytics.course import col
from analytics.ingest.assemble import assemble
from analytics.ingest.columns import presence
from analytics.ingest.columns.identity import names_people, repeats_people, who
from analytics.ingest.columns.lessons import MOSTLY, lesson_rows, session_names
from analytics.ingest.columns.roster import labels
from analytics.ingest.columns.sheet_items import names_marks
from analytics.ingest.reading.table import ATTENDANCE, PROBE_ROWS, Table, clean
from analytics.ingest.reading.times import parse_times
from analytics.ingest.sources.source import Source, named_courses, use_courses
from analytics.store.batch import Batch
from analytics.wording import counted

STATUS = (
    "attendance status|attendance mark|attendance code|attendance|attended|present|presence|absent|"
    "asistencia|presença|anwesenheit|kehadiran"
)
MAYBE_STATUS = "status|mark|code|estado|statut"
DATE = "class date|attendance date|lesson date|session date|mark date|date|fecha|data|datum|tanggal"
SESSION = "session|am/pm|period|lesson|lecture|week|lesson number|session number"
LESSONS_A_DAY = 10


def _codes(table: Table, column: int) -> list[str]:
    cells = map(clean, table.cells[column].head(PROBE_ROWS).tolist())
    return [presence.code(cell) for cell in cells if cell]


def _status_column(table: Table) -> int | None:
    chosen = table.chosen_as(ATTENDANCE, "status")
    if chosen:
        return chosen.pop() if len(chosen) == 1 else None
    for headers in (STATUS, MAYBE_STATUS):
        if (column := table.find(headers)) is None or column in table.chosen:
            continue
        codes = _codes(table, column)
        # Under "Status" or "Mark", a list of work has letters and noughts too.
        plain = table.keys[column] == "status" and not table.gives(col.RESOURCE)
        plain = plain and any(map(presence.is_telling, codes))
        meant = headers == STATUS or plain or presence.speak_for_themselves(set(codes))
        coded = sum(map(presence.is_code, codes)) > MOSTLY * len(codes)
        # Under its own header, a few words that we do not know are asked about.
        few = len(set(codes)) <= len(codes) / 2 and not re.search(r"\d", "".join(codes))
        if (
            (meant and coded)
            or (headers == STATUS and codes and few)
            or table.options.kind == "register"
        ):
            return column
    return None


def _date_column(table: Table) -> int | None:
    dated = None if "time" in table.mapped else table.find(DATE)
    return table.column("time") if dated is None else dated


def _session_column(table: Table) -> int | None:
    return table.mapped.get("lesson", table.find(SESSION))


def is_long(table: Table) -> bool:
    dated = _date_column(table) is not None
    if not ((dated or _session_column(table) is not None) and names_people(table)):
        return False
    if (status := _status_column(table)) is None:
        return False
    if table.options.kind == "register" or status in table.chosen or repeats_people(table):
        return True
    # With a row for each person, it may be a mark sheet, or a class list with a status.
    others = set(range(len(table.headers))) - {status}
    named = table.find(STATUS) == status or presence.speak_for_themselves({*_codes(table, status)})
    return (dated or named) and not any(names_marks(table, column) for column in others)


def read_long(table: Table, id_space: str | None = None) -> Batch:
    people = who(table).assign(listed=True, group=labels(table, table.column("group")))
    people = people.assign(id_space=id_space) if id_space else people
    use_courses(table)
    dated, named, column = _date_column(table), _session_column(table), _status_column(table)
    time, words = _times(table, dated), table.text(named)
    table.use(named, "when")
    if named is not None and re.match("period|week|lecture", table.keys[named]):
        words = words.mask(words.str.isdigit(), table.headers[named].capitalize() + " " + words)
    table.reject(time.isna() & words.isna(), "Does not say which lesson")
    session = session_names(table, time, words)
    # A day's lessons may be told apart by a number or a subject.
    several = words.groupby(session).transform("nunique") > 1
    session = session.mask(several & time.notna() & words.notna(), session + " " + words)
    cells = pd.DataFrame({"column": column, "code": table.text(column, presence.code)})
    table.use(column, ATTENDANCE)
    marked = presence.statuses(table, cells[table.live])
    rows = lesson_rows(session, time).join(marked["status"], how="inner")
    batch = assemble(table, people, attendance=rows)
    # Afterwards, so that someone with no mark is still known to be in the class.
    table.exclude(~table.at(rows.index), "Has no mark")
    given = pd.DataFrame(batch.attendance)
    if repeats := len(given) and given.duplicated(["person", "session"]).sum():
        table.note(
            f"{counted(int(repeats), 'row')} repeated a learner and lesson. The last one "
            "counts. For two lessons a day, add a Session column."
        )
    return batch


def _times(table: Table, column: int | None) -> pd.Series:
    """The day alone, unless the whole class shares a time: else it is when a mark was entered."""
    cells = table.raw(column)
    time = parse_times(table, cells)
    table.reject(cells.notna() & time.isna(), "Not a real date", column)
    table.use(column, "when")
    clock = table.find("time|start time|start")
    if clock not in (None, column):
        time = parse_times(table, cells + " " + table.raw(clock)).fillna(time)
    times, days = time.nunique(), time.dt.normalize()
    shared = time.count() >= 2 * times and times <= LESSONS_A_DAY * days.nunique()
    # A correction may have only a row or two.
    timetabled = times == days.nunique() and time.dropna().eq(time.dropna().dt.floor("5min")).all()
    return time if shared or timetabled else days


def _is_roll_call(table: Table) -> bool:
    return table.has("student id", "class date", "attendance", "student name") and is_long(table)


SOURCES = (
    Source(
        "canvas-roll-call",
        "Canvas Roll Call report",
        _is_roll_call,
        lambda table: read_long(table, "canvas"),
        named_courses,
        as_one=True,
    ),
)
