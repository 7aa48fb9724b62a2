"""Which source each file is, from its contents or from the teacher's mapping."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from analytics import wording
from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.ingest.columns.identity import names_people, repeats_people
from analytics.ingest.columns.marks import mark_cells
from analytics.ingest.mappings import KINDS, RememberedMappings, marks_of, missing
from analytics.ingest.options import ALL_SHEETS, AUTO, NONE, Options, Question
from analytics.ingest.reading.files import File
from analytics.ingest.reading.sheet import Sheet
from analytics.ingest.reading.table import SHARED_ROLES, Table
from analytics.ingest.sources import SOURCES
from analytics.ingest.sources.course_archive import as_table
from analytics.ingest.sources.source import Source
from analytics.ingest.vocabulary import COLUMNS, squash
from analytics.store.quizzes import KINDS as QUIZZES
from analytics.styles.dimensions import DIMENSIONS

LISTED_HEADERS = 20
MAPPABLE = (*COLUMNS, *DIMENSIONS, *(f"q_{dimension}" for dimension in DIMENSIONS))
ALSO_CALLED = {"when": "time", "mark": "score", "not used": NONE}  # as the receipt names roles


@dataclass(frozen=True)
class Found:
    source: Source
    table: Table
    by_hand: list[str] | None = None  # its `marks_of`, if it was mapped just now
    decoded: Callable[[str], "Found"] | None = None  # the same table, in another encoding


class Unrecognised(Question):
    """Answered by a mapping: `kind` and `columns`, and `sheet` and `header_row` if need be."""

    def __init__(self, file: str, problem: str) -> None:
        remedy = (
            "Rename its columns, or say which is which, as in --kind log --map learner_id=Who "
            "--map resource_id=What --map time=When. --sheet and --header-row say where to look."
        )
        super().__init__(problem, remedy, file=file, option="columns")


def recognise(file: File, options: Options, remembered: RememberedMappings) -> list[Found]:
    """A workbook gives all of its sheets that we can read, if each is of a different kind."""
    if file.is_archive:
        return [Found(SOURCES[file.export.kind], as_table(file.export, file.label, options))]
    sheets = _chosen_sheets(file, options)
    found, failures = [], []
    for sheet in sheets:
        try:
            found.append(_recognise(file, sheet, options, remembered))
        except Unrecognised as failure:
            failures.append((sheet.name, failure))
    if not found:
        raise failures[0][1]
    found = [one for one in found if len(one.table.cells)] or found[:1]
    if len({one.source.kind for one in found}) < len(found) and options.sheet != ALL_SHEETS:
        names = [one.table.sheet for one in found]
        raise Question(
            f"{file.label} has several sheets: {', '.join(names)}. Which do you want?",
            f"Choose one with --sheet, or all of them with --sheet {ALL_SHEETS}.",
            file=file.label,
            option="sheet",
            choices={name: name for name in names} | {ALL_SHEETS: "All of them"},
        )
    if failures:
        found[0].table.note(f"Sheets that were not read: {', '.join(n for n, _ in failures)}.")
    return found


def _chosen_sheets(file: File, options: Options) -> list[Sheet]:
    sheets = file.contents.sheets
    if not sheets:
        raise AnalyticsError(f"{file.label} is empty.", "Export it again.")
    if options.sheet in (None, ALL_SHEETS) or not sheets[0].name:
        return sheets
    for number, sheet in enumerate(sheets, 1):
        if options.sheet.casefold() in (sheet.name.casefold(), str(number)):
            return [sheet]
    raise AnalyticsError(
        f"{file.label} has no sheet called “{options.sheet}”.",
        f"Choose one of: {', '.join(sheet.name for sheet in sheets)}.",
    )


def _recognise(file: File, sheet: Sheet, options: Options, remembered: RememberedMappings) -> Found:
    mapped, row = bool(options.kind or options.columns), options.header_row
    if row is None and options.columns:
        named = map(str, options.columns.values())
        row = _row_with(sheet, [h for h in named if not h.isdigit() and h not in ("", NONE)])
    if not 0 <= (row or 0) <= len(sheet.cells):
        raise AnalyticsError(f"{file.label} has no row {row}.", "Change --header-row.")
    table, roles = Table.under(sheet, file.label, options, row), {}
    recalled = None if options.columns or row is not None else remembered.recall(sheet)
    if recalled and recalled.kind and not recalled.exact:
        own = _fitting(table)
        if own and own.kind not in KINDS:  # a platform's export that happens to have those headers
            recalled = None
        elif recalled.kind == "roster":  # its new columns may be marks
            recalled = recalled._replace(kind=None)
    if recalled and options.kind in (None, recalled.kind or options.kind):
        row, roles = recalled.header_row, recalled.roles
        kind = options.kind or recalled.kind
        table = Table.under(sheet, file.label, replace(options, kind=kind), row)
        if roles or recalled.kind:
            table.note("The columns were read as you chose for a file like this.")
    table.digest, table.encoding = file.contents.digest, file.contents.encoding
    table.sheet = sheet.name if len(file.contents.sheets) > 1 else ""
    table.meanings = remembered.meanings()
    given = _given_roles(table)
    # One of our columns is in one place, so a new choice takes it from the old.
    moved = set(given.values()) - set(SHARED_ROLES)
    roles = {column: role for column, role in roles.items() if role not in moved} | given
    table.choose({column: role for column, role in roles.items() if role != AUTO})
    kind = table.options.kind
    source = _insisted(table, kind) if kind else _fitting(table)
    if source is None:
        raise Unrecognised(file.label, _lacking(table, _likeliest(table)))
    row = len(table.above) + 1 if row is None else row

    def decoded(encoding: str) -> Found:
        return recognise(replace(file, encoding=encoding), options, remembered)[0]

    marks = marks_of(sheet, row) if mapped or given else None
    return Found(source, table, marks, decoded if table.encoding else None)


def _fitting(table: Table) -> Source | None:
    return next((source for source in SOURCES.values() if source.fits(table)), None)


def _given_roles(table: Table) -> dict[int, str]:
    """By column. A role for a column that this table lacks may be meant for another's."""
    roles: dict[int, str] = {}
    for ours, header in table.options.columns.items():
        if ours not in MAPPABLE:
            raise AnalyticsError(
                f"“{ours}” is not one of our columns.", f"Map any of: {', '.join(MAPPABLE)}."
            )
        if (column := column_called(table, header)) is not None:
            roles[column] = ours
        elif header not in ("", NONE):
            problem = f"{table.file} has no column “{header}”. {_listing(table)}"
            raise Unrecognised(table.file, problem)
        elif (usual := table.column(ours)) is not None:
            roles.setdefault(usual, NONE)
    for header, typed in table.options.roles.items():
        role = ALSO_CALLED.get(typed.lower(), typed.lower())
        if role not in (known := (AUTO, *SHARED_ROLES, *MAPPABLE)):
            raise AnalyticsError(f"“{typed}” is not a role.", f"Give any of: {', '.join(known)}.")
        if (column := column_called(table, header)) is not None:
            names_items = role == "item" and _holds_words(table, column)
            roles[column] = col.RESOURCE if names_items else role
    return roles


def _holds_words(table: Table, column: int) -> bool:
    """In a log or a list of scores, the item's column names it."""
    listing = table.options.kind in ("log", "scores") or repeats_people(table)
    return listing and bool(mark_cells(table, column)["unreadable"].mean() > 0.5)


def column_called(table: Table, header: str | int) -> int | None:
    """By its header, or by its number from 1."""
    if isinstance(header, str) and header in table.labels:
        return table.labels.index(header)
    keys = list(map(squash, table.labels))
    if isinstance(header, str) and squash(header) and squash(header) in keys:
        return keys.index(squash(header))
    return int(header) - 1 if str(header).isdigit() and 0 < int(header) <= len(keys) else None


def _row_with(sheet: Sheet, headers: list[str]) -> int | None:
    wanted = set(map(squash, headers))
    rows = (n for n, row in enumerate(sheet.top(), 1) if wanted and wanted <= set(map(squash, row)))
    return next(rows, None)


def _insisted(table: Table, kind: str) -> Source:
    if kind not in KINDS and not (kind in SOURCES and SOURCES[kind].fits(table)):
        raise AnalyticsError(
            f"{table.file} cannot be read as “{kind}”.", f"--kind is one of: {', '.join(KINDS)}."
        )
    if kind in KINDS and missing(table, kind):
        raise Unrecognised(table.file, _lacking(table, kind))
    # Only a platform's own reader knows which of its quiz's columns are questions.
    own = _fitting(table) if kind == "quiz" else None
    return own if own and own.kind in QUIZZES else SOURCES[kind]


def _likeliest(table: Table) -> str | None:
    has = table.columns("score", "max_score", "time", col.RESOURCE).keys()
    if has & {"score", "max_score"}:
        return "scores"
    return "log" if has else "roster" if not names_people(table) else None


def _lacking(table: Table, kind: str | None) -> str:
    lacks = missing(table, kind) if kind else []
    if lacks == [col.LEARNER]:
        return (
            f"{table.file} was not recognised: no column says who each row is about. If it has "
            f"no names, add a column learner_id with a code for each person. {_listing(table)}"
        )
    why = f": a {SOURCES[kind].title} needs {' and '.join(lacks)}" if kind and lacks else ""
    return f"{table.file} was not recognised{why}. {_listing(table)}"


def _listing(table: Table) -> str:
    headers = [header[:40] for header in table.headers if header]
    return f"Its columns are: {wording.listed(headers, LISTED_HEADERS)}."
