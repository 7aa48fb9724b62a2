"""Canvas's gradebook, class roster report and activity reports."""

import re

import pandas as pd

from analytics.course import col
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import identity_columns, listed, who
from analytics.ingest.columns.marks import Item, adds_up, read_marks, verdict
from analytics.ingest.columns.roster import labels
from analytics.ingest.platform_words import kind_of
from analytics.ingest.reading.numbers import ids, number_in, numbers, parse_numbers
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import NO_ITEM, NO_TIME, OF_COLUMNS, Table, clean
from analytics.ingest.reading.times import times, times_together
from analytics.ingest.sources.source import Source
from analytics.names import words
from analytics.store.batch import Batch

_ITEM = re.compile(r"(.+) \((\d+)\)")
# Any of them may end in a grading period's name. Only those with no group's name are the course's.
_TOTAL = re.compile(
    r"(?i)(.+ )?(?:(?:current|final) (score|points|grade)|override (score|grade|status))( \(.*\))?"
)
_READ_ONLY = re.compile(r"[(（]\D+[)）]")
SUBTOTAL = "It is a subtotal, or repeats the course's total"
PER_SHARD = 10**13  # a global id is its shard's number times this, plus the local id
# A wiki page is Canvas's ordinary page, and the rest here only lead to other things.
_KINDS = {"wiki": "content", "urls": "link", "tools": "link"} | dict.fromkeys(
    ("modules", "grades", "roster", "people", "syllabus"), "section"
)
_PARTICIPATION = {"test": "submit", "assignment": "submit", "forum": "post"}
VIEWS, PARTICIPATIONS = "times viewed|pageview count", "times participated|participation count"


def _people(table: Table) -> pd.DataFrame:
    # The access report's "Class" is the type of the item.
    group = None if table.has("class", "category") else table.column("group")
    people = who(table).assign(id_space="canvas", group=labels(table, group))
    if (column := table.find("global student id")) is not None:
        people["source_id"] = by_value(
            ids(table, column), lambda id_: str(int(id_) % PER_SHARD) if id_.isdigit() else id_
        )
        table.use(column, "who")
    # The test student's name is translated. Its login is a SHA-1 hash, as no person's is.
    hashed = table.text(table.find("sis login id")).str.fullmatch("[0-9a-f]{40}")
    is_test = hashed & (hashed.sum() == 1)
    if is_test.any():
        table.note("A test or demo student is counted as staff.")
    return people.assign(role=pd.Series("staff", people.index).where(is_test))


def _is_gradebook(table: Table) -> bool:
    has_items = any(_ITEM.fullmatch(h) or _TOTAL.fullmatch(h) for h in table.headers)
    if table.has("student|last name", "id", "sis login id|section") or table.has(
        "sis login id", "id"
    ):
        return has_items
    # In any language, the row of points is indented, and says "(read only)" under each total.
    titled = [at for at, header in enumerate(table.headers) if _ITEM.fullmatch(header)]
    return bool(titled) and any(
        titled[0] > 2
        and not "".join(row[1 : titled[0]]).strip()
        and all(number_in(row[at]) is not None for at in titled)
        and (row[0].startswith("  ") or bool(_READ_ONLY.fullmatch(row[-1].strip())))
        for row in table.cells.head(3).to_numpy().tolist()
    )


def _place_people(table: Table) -> None:
    """Under translated headers: the name, the id, other ids, and then the section."""
    start = next((at for at, header in enumerate(table.headers) if _ITEM.fullmatch(header)), 0)
    id_like = [at for at in range(start) if {"id", "sis"} & set(words(table.headers[at]))]
    places = {"name": 0, col.LEARNER: 1, "group": max([1, *id_like]) + 1}
    taken = {*identity_columns(table), *table.chosen}
    for ours, at in places.items():
        if not table.gives(ours) and at < start and at not in taken:
            table.mapped = {**table.mapped, ours: at}


def _worked_out(table: Table, points: pd.Series, items: list[Item]) -> list[Item]:
    """Translated totals. A group's has the words of the course's, and its own name beside them."""
    said = {
        at: set(words(header))
        for at, header in enumerate(table.headers)
        if _READ_ONLY.fullmatch(points[at].strip()) and not _TOTAL.fullmatch(header)
    }
    totals = []
    for at, own in said.items():
        marks = parse_numbers(table, at)["value"]
        if marks.isna().all() or any(other < own for other in said.values()):
            table.skip(at, SUBTOTAL)
            continue
        each = [parse_numbers(table, item.column)["value"] for item in items]
        in_points = bool(each) and adds_up(marks, pd.concat(each, axis=1).sum(axis=1))
        totals.append(Item(at, table.headers[at], None if in_points else 100, is_total=True))
    return totals


def _read_gradebook(table: Table) -> Batch:
    _place_people(table)
    # The rows of posting policies and of points come first, and have no id or section.
    top = table.cells.head(3)
    naming = list(table.columns(col.LEARNER, "username", "group").values())
    unnamed = top[top[naming].map(clean).isna().all(axis=1)]
    table.exclude(table.at(unnamed.index), OF_COLUMNS)
    points = unnamed.iloc[-1] if len(unnamed) else pd.Series("", table.cells.columns)
    items, known = [], {*naming, *identity_columns(table)}
    for column, header in enumerate(table.headers):
        maximum, total = number_in(clean(points[column])), _TOTAL.fullmatch(header)
        item = _ITEM.fullmatch(header)
        if total and maximum is None:
            if total[1] or "score" not in f"{total[2]}{total[3]}".lower():
                table.skip(column, SUBTOTAL)
            else:
                items.append(Item(column, header, 100, is_total=True))
        elif _READ_ONLY.fullmatch(points[column].strip()):
            continue
        elif item:
            items.append(Item(column, item[1], maximum, key=item[2], words=verdict))
        elif header and column not in known and (maximum is not None or items):
            # Added in a spreadsheet. Canvas's own columns of notes come before the first item.
            items.append(Item(column, header, maximum))
    items += _worked_out(table, points, items)
    return assemble(table, listed(table, _people(table)), **read_marks(table, items))


def _is_roster(table: Table) -> bool:
    return table.has("student name", "student id", "student sis id") and len(table.headers) <= 6


def _read_roster(table: Table) -> Batch:
    return assemble(table, listed(table, _people(table)), roster=True)


def _kind(said: str) -> str | None:
    """From "quizzes" or "course.pages.page"."""
    last = words(said)[-1:] or ("",)
    return _KINDS.get(last[0]) or _KINDS.get(said.lower()) or kind_of(said.split(".")[-1])


def _resources(table: Table, title: str, kind: str) -> pd.DataFrame:
    """A row for each of the file's. A page and a quiz may share a title, so the id has both."""
    titles, kinds = table.text(table.find(title)), table.text(table.find(kind), _kind)
    table.use(table.find(title), "item")
    table.reject(titles.isna(), NO_ITEM)
    id_ = (kinds + ": " + titles).fillna(titles)
    code = table.text(table.find("code"))
    namesakes = code.groupby(id_).transform("nunique") > 1
    id_ = id_.mask(namesakes & code.notna(), id_ + " (" + code + ")")
    return pd.DataFrame({col.RESOURCE: id_, "title": titles, "kind": kinds})


def _participation(resources: pd.DataFrame) -> pd.Series:
    return resources["kind"].map(_PARTICIPATION).fillna("other")


def _read_activity(table: Table) -> Batch:
    people, resources = _people(table), _resources(table, "content name", "content type")
    day = times(table, table.find("start date|first viewed|first access time")).dt.normalize()
    table.reject(day.isna(), NO_TIME)
    rows = resources[[col.RESOURCE]].assign(time=day, daily=True)
    events = pd.concat(
        rows.assign(action=action, count=numbers(table, table.find(header), 0, 10**6, whole=True))
        for action, header in (("view", VIEWS), (_participation(resources), PARTICIPATIONS))
    )
    events = events[events["count"] > 0]
    table.exclude(~table.at(events.index), "A count of zero")
    resources = resources[table.live].drop_duplicates(col.RESOURCE)
    return assemble(table, people, events=events, resources=resources)


def _read_access(table: Table) -> Batch:
    people, resources = _people(table), _resources(table, "title", "category")
    first, last = times_together(table, [table.find("first access"), table.find("last access")])
    table.reject(first.isna() & last.isna(), NO_TIME)
    table.note("Only first and last visits count: the report has no other dates.")
    table.skip(table.find("views"), "The report does not date these visits")
    visits = pd.concat([first, last[last != first]]).dropna().to_frame("time").assign(action="view")
    took_part = (numbers(table, table.find("participations"), 0) > 0) | (
        table.text(table.find("action"), str.lower) == "participate"
    )
    if took_part.any():
        table.note("Work handed in gets the date of the first visit to it.")
    parts = pd.DataFrame({"time": first.fillna(last), "action": _participation(resources)})
    events = pd.concat([visits, parts[took_part]]).join(resources[col.RESOURCE])
    resources = resources[table.live].drop_duplicates(col.RESOURCE)
    return assemble(table, people, events=events, resources=resources)


def _subject(table: Table) -> str | None:
    return next(iter(table.text(table.find("course name")).dropna()), None)


SOURCES = (
    Source("canvas-gradebook", "Canvas gradebook", _is_gradebook, _read_gradebook),
    Source(
        "canvas-activity",
        "Canvas activity report",
        lambda t: t.has("student id|global student id|student name", "content name", VIEWS),
        _read_activity,
        subject=_subject,
    ),
    Source(
        "canvas-access",
        "Canvas access report",
        lambda table: table.has("user id", "title", "first access", "last access"),
        _read_access,
    ),
    Source("canvas-roster", "Canvas class list", _is_roster, _read_roster),
)
