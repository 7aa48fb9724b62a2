"""Brightspace's grades export, and its data sets of content progress and course access."""

import re

import pandas as pd

from analytics.course import col
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import joined, listed, who
from analytics.ingest.columns.marks import Item, read_marks, verdict
from analytics.ingest.columns.roster import YES, labels
from analytics.ingest.reading.numbers import ids, number_in, numbers
from analytics.ingest.reading.table import NO_ITEM, NO_TIME, Table
from analytics.ingest.reading.times import times, times_together
from analytics.ingest.sources.source import OF_COURSE, Source
from analytics.names import fold
from analytics.store.batch import Batch

OBJECTS, USERS = "brightspace-content", "brightspace-users"
_POINTS = re.compile(r"(?i)(.+) Points Grade(?: <(?:.*?Max ?Points: ?([\d.,]+))?.*>)?")
_SYMBOL = re.compile(r"(?i)(.+) Scheme Symbol(?: <.*>)?")
_WEIGHTED = re.compile(r"(?i)(.+) Weighted Grade(?: <.*>)?")
_NUMERATOR = re.compile(r"(?i)(.+ Final Grade) Numerator")


def _read_grades(table: Table) -> Batch:
    # Ids begin with # so that a spreadsheet keeps their zeros.
    number, username = (
        table.text(table.find(header)).str.lstrip("#").replace("", None)
        for header in ("org defined id", "username")
    )
    table.use(table.find("org defined id"), "who")
    people = who(table, source_id=number.fillna(username), other_ids=username.where(number.notna()))
    people = people.assign(id_space="brightspace", group=labels(table, table.column("group")))
    items, symbols, weighted = [], [], []
    for column, header in enumerate(table.headers):
        if match := _POINTS.fullmatch(header):
            items.append(Item(column, match[1], number_in(match[2]), words=verdict))
        elif match := _NUMERATOR.fullmatch(header):
            out_of = table.find(f"{match[1]} denominator")
            items.append(Item(column, match[1], is_total=True, max_column=out_of))
        elif match := _SYMBOL.fullmatch(header):
            total = bool(re.search("(?i)Final Grade|Subtotal", match[1]))
            total |= table.has(f"{match[1]} subtotal numerator")  # a category's
            symbols.append(Item(column, match[1], 100, is_total=total, words=verdict))
        elif match := _WEIGHTED.fullmatch(header):
            weighted.append(Item(column, match[1]))
    # An item may be exported in up to three forms. Two categories' items may share a title.
    for form in (symbols, weighted):
        titles = {item.title for item in items}
        for item in form:
            table.skip(item.column, "It repeats the mark in another form")
        items += [item for item in form if item.title not in titles]
    marks = read_marks(table, sorted(items, key=lambda item: item.column))
    return assemble(table, listed(table, people), **marks)


def _is_gradebook(table: Table) -> bool:
    marked = any(_POINTS.fullmatch(header) and "<" in header for header in table.headers)
    return table.has("end-of-line indicator") or marked


def _people(table: Table) -> pd.DataFrame:
    """A data set has only Brightspace's own number for each person. Users has the rest."""
    if table.course:
        table.use(table.find("org unit id"), "detail", OF_COURSE)
    people = ids(table, table.find("user id")).to_frame("source_id")
    if (users := table.beside.get(USERS)) is None:
        table.note("It has no names. Add the Users data set with it.")
    else:
        users = users.part()
        others = [users.text(users.find(header)) for header in ("org defined id", "user name")]
        known = who(users, other_ids=joined(others, "\n"))
        known["email"] = users.text(users.find("external email"))
        known = known.dropna(subset="source_id").drop_duplicates("source_id", keep="last")
        people = people.join(known.set_index("source_id"), "source_id")
    return people.assign(id_space="brightspace-user")


def _read_progress(table: Table) -> Batch:
    resource = ids(table, table.find("content object id"))
    table.use(table.find("content object id"), "item")
    table.reject(resource.isna(), NO_ITEM)
    visited, done = times_together(
        table, [table.find("last visited"), table.find("completed date")]
    )
    # A "fake" visit is that of staff who were impersonating the learner.
    visited = visited.mask(numbers(table, table.find("num real visits"), 0) == 0)
    table.note("Only last visits count: the file has no dates for the others.")
    events = pd.concat(
        pd.DataFrame({col.RESOURCE: resource, "action": action, "time": time}).dropna()
        for action, time in (("view", visited), ("complete", done))
    )
    table.exclude(~table.at(events.index), "Neither visited nor completed")
    return assemble(table, _people(table), events=events)


def _read_access(table: Table) -> Batch:
    time = times(table, table.find("timestamp|day accessed"))
    table.reject(time.isna(), NO_TIME)
    events = time.to_frame("time").assign(action="view", daily=table.has("day accessed"))
    return assemble(table, _people(table), events=events)


def _read_objects(table: Table) -> Batch:
    resource = ids(table, table.find("content object id"))
    table.reject(resource.isna(), NO_ITEM)
    opens, due = times_together(table, [table.find("start date"), table.find("due date")])
    is_module = table.text(table.find("content object type"), fold) == "module"
    resources = pd.DataFrame(
        {
            col.RESOURCE: resource,
            "title": table.text(table.find("title")),
            "kind": is_module.map({True: "section", False: "content"}),
            "opens": opens,
            "due": due,
            "deleted": table.text(table.find("is deleted"), fold).isin(YES),
        }
    )
    return assemble(table, resources=resources.assign(line=resource.index, listed=True))


def _org_units(table: Table) -> pd.Series | None:
    """A data set may hold the whole institution. Then each of its courses becomes one here."""
    units = ids(table, table.find("org unit id"))
    if not table.has("org unit id") and (objects := table.beside.get(OBJECTS)) is not None:
        known = (ids(objects, objects.find(h)) for h in ("content object id", "org unit id"))
        unit_of = dict(zip(*known, strict=True))
        units = ids(table, table.find("content object id")).map(unit_of)
        return units.dropna() if len(set(unit_of.values())) > 1 else None
    return units.dropna() if units.nunique() > 1 else None


SOURCES = (
    Source("brightspace-gradebook", "Brightspace gradebook", _is_gradebook, _read_grades),
    Source(
        "brightspace-progress",
        "Brightspace data set of content progress",
        lambda table: table.has("content object id", "user id", "last visited"),
        _read_progress,
        _org_units,
    ),
    Source(
        "brightspace-access",
        "Brightspace data set of course access",
        lambda t: t.has("org unit id", "user id", "timestamp|day accessed") and len(t.keys) <= 5,
        _read_access,
        _org_units,
    ),
    Source(
        OBJECTS,
        "Brightspace data set of content",
        lambda table: table.has("content object id", "title", "content object type"),
        _read_objects,
        _org_units,
    ),
    Source(
        USERS,
        "Brightspace data set of users",
        lambda table: table.has("user id", "user name", "org defined id", "external email"),
        None,
    ),
)
