"""Our own formats with a row for each event, mark or resource."""

import re

import pandas as pd

from analytics.course import col
from analytics.ingest.assemble import assemble
from analytics.ingest.columns import grades, weights
from analytics.ingest.columns.identity import identity_columns, names_people, who
from analytics.ingest.columns.marks import mark_cells, names_resources, scores_of, verdict
from analytics.ingest.columns.maxima import (
    BONUS,
    ask_for_maxima,
    best_mark,
    known_maximum,
    note_strangers,
)
from analytics.ingest.columns.roster import NO, YES, labels, roles
from analytics.ingest.options import EVERY_ITEM
from analytics.ingest.platform_words import action_of, formats_of, kind_of
from analytics.ingest.reading.numbers import ids, numbers, without
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import NO_ITEM, NO_TIME, PROBE_ROWS, SUMMARY, Table
from analytics.ingest.reading.times import all_midnight, parse_times, times, times_together
from analytics.ingest.sources.source import Source, named_courses, use_courses
from analytics.names import fold
from analytics.store.batch import Batch
from analytics.wording import counted

CATALOGUE = (
    "title", "module", "lesson", "kind", "format", "position", "required", "opens", "due", "url",
)  # fmt: skip
WATCHED_PERCENT = 90  # a video watched this far is finished
MOST_CLICKS = 1_000_000  # on one row
EXTRA_CREDIT = 2.0  # a row that gives its own maximum is believed up to this many times that
FEW_MARKS, A_CLASS = 3, 10
YEAR_SECONDS = 366 * 86_400
_WORK = re.compile(r"(assignment|assessment|test|quiz|exam|task)s?(name|title)?")


def _resource_column(table: Table) -> int | None:
    column = table.column(col.RESOURCE if table.gives(col.RESOURCE) else "title")
    if column is None and table.gives("score"):
        return next((at for at in range(len(table.keys)) if _holds_titles(table, at)), None)
    return column


def _holds_titles(table: Table, column: int) -> bool:
    """Under “Test” a mark sheet has marks or letters, and a list of scores has each test's name."""
    if column in table.chosen or not _WORK.fullmatch(table.keys[column]):
        return False
    with table.looking():
        cells = table.text(column)
        titled = mark_cells(table, column, verdict)["unreadable"] & (cells.str.len() > 2)
    return bool(titled.sum() > 0.8 * cells.count())


def _is_log(table: Table) -> bool:
    return names_people(table) and _resource_column(table) is not None and table.gives("time")


def _read_log(table: Table) -> Batch:
    people, resource = who(table), ids(table, _resource_column(table))
    action = table.text(table.column("action"), action_of)
    table.reject(resource.isna() & action.isna(), NO_ITEM)
    time = _event_times(table)
    table.reject(time.isna(), NO_TIME)
    events = pd.DataFrame(
        {col.RESOURCE: resource, "action": action, "time": time, "daily": all_midnight(time)}
    )
    if table.gives("count"):
        events["count"] = numbers(table, table.column("count"), 0, MOST_CLICKS, whole=True)
        table.exclude(events["count"] == 0, "A count of zero")
    if table.columns("duration_seconds", "duration_minutes"):
        events["duration_seconds"] = _durations(table)
    if table.gives("progress"):
        finished = numbers(table, table.column("progress"), 0) >= WATCHED_PERCENT
        events["action"] = action.mask(finished & action.isna(), "complete")
    if table.gives("role"):
        people["role"] = roles(table, table.column("role"))
    return assemble(table, people, events=events, resources=_titled(table, resource))


def _event_times(table: Table) -> pd.Series:
    """The date and the clock may each have a column."""
    column, day = table.column("time"), table.find("date|day|fecha|data|datum")
    if column is None or day in (None, column):
        return times(table, column)
    if not table.cells[column].head(50).str.fullmatch(r"\s*\d\d?:[\d:.]+[ a-zA-Z.]*").any():
        return times(table, column)
    cells = table.raw(day) + " " + table.raw(column).fillna("0:00")
    found = parse_times(table, cells)
    table.reject(cells.notna() & found.isna(), "Not a real date and time", day)
    table.use(day, "when")
    return found


def _durations(table: Table) -> pd.Series:
    if not table.gives("duration_seconds"):
        return 60 * numbers(table, table.column("duration_minutes"), 0, YEAR_SECONDS / 60)
    column = table.column("duration_seconds")
    cells = table.text(column)
    if not cells.str.contains(r"^\d+(?::\d\d){1,2}$").any():
        return numbers(table, column, 0, YEAR_SECONDS)

    def seconds(clock: str) -> float | None:
        parts = clock.split(":")[::-1] if re.fullmatch(r"\d+(:\d\d){0,2}", clock) else []
        return sum(int(part) * 60**place for place, part in enumerate(parts)) if parts else None

    found = by_value(cells, seconds, "float64")
    table.reject_cells(cells.notna() & found.isna(), "Not a duration", column)
    return found


def _titled(table: Table, resource: pd.Series) -> pd.DataFrame:
    if not table.gives(col.RESOURCE, "title"):
        return pd.DataFrame()
    titles = pd.DataFrame({col.RESOURCE: resource, "title": table.text(table.column("title"))})
    return titles.dropna().drop_duplicates(col.RESOURCE, keep="last")


def _is_scores(table: Table) -> bool:
    if not (names_people(table) and _resource_column(table) is not None and table.gives("score")):
        return False
    if table.gives(col.RESOURCE) and not names_resources(table):
        return False
    # A log may have a score on the few rows that have one.
    return not _is_log(table) or not table.gives("action")


def _read_scores(table: Table) -> Batch:
    naming = _resource_column(table)
    if naming is not None and not table.gives("title"):  # so that it is seen to be a list
        table.mapped = {**table.mapped, col.RESOURCE: naming}
    people, item = who(table), ids(table, naming)
    table.use(naming, "item")
    table.reject(item.isna(), NO_ITEM)
    column, limit = table.column("score"), table.column("max_score")
    stated = numbers(table, limit)
    stated = without(table, limit, stated, {"A maximum below zero": stated < 0})
    cells, titles = mark_cells(table, column), _titled(table, item)
    if column is not None and (words := grades.words_of(table, column, cells)) is not None:
        cells = grades.graded(table, {column: words}, {column: cells})[column]
    ceiling = stated.notna().map({True: EXTRA_CREDIT, False: BONUS})
    scores = scores_of(table, column, cells, _maxima(table, item, cells, stated), ceiling)
    if above := int((scores["score"] > scores["max_score"]).sum()):
        table.note(f"Kept as extra credit, above the maximum: {counted(above, 'mark')}.")
    time = times(table, table.column("time"))
    use_courses(table)
    assessments = titles.rename(columns={col.RESOURCE: col.ASSESSMENT})
    if len(shares := weights.of_rows(table, item, scores["max_score"])):
        every = item[table.live].drop_duplicates().to_frame(col.ASSESSMENT)
        assessments = every.merge(assessments, "left") if len(assessments) else every
        assessments["weight"] = assessments[col.ASSESSMENT].map(shares)
    batch = assemble(
        table,
        people,
        scores=scores.assign(assessment_id=item, time=time) if len(scores) else scores,
        assessments=assessments,
    )
    # Afterwards, so that someone with no mark is still known to be in the class.
    table.exclude(~table.at(scores.index), "Has no mark")
    return batch


def _maxima(table: Table, item: pd.Series, cells: pd.DataFrame, stated: pd.Series) -> pd.Series:
    """Each row's own maximum, or else its item's."""
    lacking = item[stated.isna() & cells["value"].notna()].dropna().unique()
    column = table.column("score") or 0
    ours = (
        table.keys[column] == "score" or table.options.kind == "scores" or "score" in table.mapped
    )
    found, unknown = {}, {}
    for name, theirs in cells[item.isin(lacking)].groupby(item, sort=False):
        name, marks = str(name), theirs["value"].dropna()
        usual = next(iter(stated[theirs.index].mode()), None)
        found[name] = known_maximum(table, name, name, theirs, usual)
        judged = marks if len(marks) >= FEW_MARKS else cells["value"].dropna()
        if found[name] is None and ours and _like_percentages(judged, table):
            found[name] = 100
            table.note("Scores with no max_score are out of 100.")
        elif found[name] is None:
            unknown[name] = marks
    note_strangers(table, item.dropna().unique().tolist())
    ask_for_maxima(table, unknown)
    return stated.fillna(item.map(found).astype("float64"))


def _like_percentages(marks: pd.Series, table: Table) -> bool:
    """Nobody above 20, or in a class above 50, points to another scale. So do many above 100."""
    low = best_mark(marks) <= (50 if len(marks) >= A_CLASS else 20)
    told = table.options.ask_maxima or EVERY_ITEM in table.options.max_scores
    return not (low or (marks > 100 * BONUS).mean() > 0.34 or told)


def _is_catalogue(table: Table) -> bool:
    # In a catalogue, "id" and "name" are the resource's.
    others = identity_columns(table) - {table.find("id"), table.find("name")}
    if others or table.gives("score") or table.gives("action"):
        return False
    if not table.gives(col.RESOURCE):
        return table.has("id") and table.gives("title") and not table.has("name")
    repeats = table.cells[table.column(col.RESOURCE)].head(PROBE_ROWS).duplicated().mean() > 0.3
    described = bool(table.columns(*CATALOGUE))
    if table.gives("time"):
        return described and not repeats
    return described or len(table.keys) <= 1 + table.has("name")


def _read_catalogue(table: Table) -> Batch:
    column = table.column(col.RESOURCE) if table.gives(col.RESOURCE) else table.find("id")
    resource = ids(table, column)
    table.reject(resource.isna(), NO_ITEM)
    table.exclude(resource.str.lower().isin(["total", "totals"]), SUMMARY)
    table.exclude(resource.duplicated(keep="last"), "Listed again further down")
    required = table.text(table.column("required"), fold).replace("", None)
    meaning = dict.fromkeys({*YES, "required", "core"}, True) | dict.fromkeys(
        {*NO, "optional"}, False
    )
    table.reject_cells(
        ~required.isin(meaning) & required.notna(), "Neither yes nor no", table.column("required")
    )
    opens, due = times_together(table, [table.column("opens"), table.column("due")])
    url = table.text(table.column("url"))
    title = table.column("title") if table.gives("title") else table.find("name")
    for naming in (column, title):
        table.use(naming, "item")
    elsewhere = url.notna() & ~url.str.match("(?i)https?://")
    resources = pd.DataFrame(
        {
            "line": table.cells.index,
            col.RESOURCE: resource,
            "title": table.text(title),
            "module": labels(table, table.column("module")),
            "lesson": labels(table, table.column("lesson")),
            "kind": table.text(table.column("kind"), kind_of),
            "format": table.text(table.column("format"), formats_of),
            "position": numbers(table, table.column("position")),
            "required": required.map(meaning).astype("boolean"),
            "opens": opens,
            "due": due,
            "url": without(table, table.column("url"), url, {"Not a web address": elsewhere}),
            "listed": True,
        }
    )
    return assemble(table, resources=resources)


SOURCES = (
    Source("catalogue", "course outline", _is_catalogue, _read_catalogue),
    Source("scores", "list of scores", _is_scores, _read_scores, named_courses, as_one=True),
    Source("log", "log", _is_log, _read_log),
)
