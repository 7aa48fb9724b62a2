"""The log of Bhaskaran, Marappan and Santhi (2021): a row is a learner's path on one day."""

import re

import pandas as pd

from analytics.course import col
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import names_people, who
from analytics.ingest.platform_words import kind_of
from analytics.ingest.reading.table import NO_ITEM, NO_TIME, Table
from analytics.ingest.reading.times import all_midnight, times
from analytics.ingest.sources.source import Source
from analytics.store.batch import Batch

TIME, PATH = "resource access time|access time|time", "transaction access path|access path"
_STEP = re.compile(r"(?i)(?:module ?(\w+) ?)?(?:lesson ?(\w+) ?)?(.*)")


def _steps(path: str) -> list[dict[str, str | None]]:
    """In “Module 1 Lesson 1 Example, Introduction”, both steps are in that lesson."""
    steps = []
    module = lesson = None
    for step in filter(None, map(str.strip, re.split("[,;]", path))):
        new_module, new_lesson, item = _STEP.findall(step)[0]
        if new_module:
            module, lesson = f"Module {new_module}", None
        lesson = f"Lesson {new_lesson}" if new_lesson else lesson
        title = " ".join(filter(None, (module, lesson, item)))
        facts = {"title": title, "module": module, "lesson": lesson, "kind": kind_of(item)}
        steps.append({col.RESOURCE: title, **facts})
    return steps


def _read(table: Table) -> Batch:
    people, time = who(table), times(table, table.find(TIME))
    table.reject(time.isna(), NO_TIME)
    paths = table.text(table.find(PATH)).dropna()
    table.use(table.find(PATH), "item")
    steps = {path: _steps(path) for path in paths.unique()}
    ids = {path: [step[col.RESOURCE] for step in found] for path, found in steps.items()}
    opened = paths.astype("object").map(ids).explode().dropna().astype("str")
    table.reject(~table.at(opened.index), NO_ITEM)
    events = opened.to_frame(col.RESOURCE).join(time.rename("time"))
    resources = pd.DataFrame([step for found in steps.values() for step in found])
    return assemble(
        table,
        people,
        events=events.assign(daily=all_midnight(time)),
        resources=resources.drop_duplicates(),
    )


SOURCES = (
    Source(
        "paper-log", "log of access paths", lambda t: names_people(t) and t.has(TIME, PATH), _read
    ),
)
