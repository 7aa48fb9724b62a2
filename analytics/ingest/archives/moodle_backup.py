"""A Moodle course backup: which of its XML is read, and the outline that its records give."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from math import inf
from typing import Any

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.ingest.archives import moodle_marks, moodle_users
from analytics.ingest.archives.archive import Archive, Record, Wanted, first, number, of
from analytics.ingest.archives.export import Export, Row
from analytics.ingest.archives.moodle_marks import DUE
from analytics.ingest.archives.moodle_users import Activity, Files, counts
from analytics.ingest.platform_words import kind_of
from analytics.ingest.reading.table import clean
from analytics.store.batch import MOODLE_BACKUP
from analytics.wording import counted

INDEX = "moodle_backup.xml"
OPENS = ("allowsubmissionsfromdate", "timeopen", "available", "submissionstart", "timeavailable")
RESTRICTIONS = "visible availability availabilityjson availablefrom"
WANTED: dict[str, Wanted] = {
    INDEX: {
        "moodle_backup/information": "backup_date original_wwwroot original_course_id "
        "original_course_fullname",
        "details/detail": "type",
        "activities/activity": "moduleid sectionid modulename title directory",
        "settings/setting": "name value",
    },
    "course/course.xml": {"/course": "format enablecompletion"},
    "sections/*/section.xml": {
        "/section": f"id number name sequence component itemid {RESTRICTIONS}"
    },
    "activities/*/module.xml": {"/module": f"completion completionexpected {RESTRICTIONS}"},
    **moodle_users.WANTED,
    **moodle_marks.WANTED,
}
OWN_FILE = {
    "activity/*": " ".join(("id blindmarking revealidentities", *DUE, *OPENS)),
    **moodle_marks.OWN_DATES,
}
FOR_SOME = {"group", "grouping", "profile"}  # restrictions that others can never meet
_TRANSLATIONS = re.compile(
    r"(?:\{mlang \w+\}|<span [^<>]*multilang[^<>]*>)([^<{]*)(?:\{mlang\}|</span>)"
)


def read_backup(archive: Archive) -> Export:
    files = archive.read(_wanted)
    about = first(files.get(INDEX), "moodle_backup/information")
    if not about:
        raise AnalyticsError(
            f"{archive.file} is a packed file, but not a Moodle backup.",
            "Unpack it, and add the files inside.",
        )
    if first(files[INDEX], "details/detail").get("type") != "course":
        raise AnalyticsError(
            f"{archive.file} is a backup of one activity or section.", "Back up the whole course."
        )
    by_id = _activities(files)
    resources = list(outline(files, by_id, about.get("original_wwwroot", "")))
    made_at, activities = number(about.get("backup_date")) or None, list(by_id.values())
    logged = list(moodle_users.log(files.get("course/logstores.xml", []), None))
    for one in activities:
        logged += moodle_users.log(files.get(f"{one.folder}/logstores.xml", []), one.id)
    work = list(moodle_users.work(files, activities))
    assessments, scores = moodle_marks.marks(files, activities, work, made_at or inf)
    in_log = {_deed(row) for row in logged if counts(row)}
    for row in filter(counts, work):
        row["excluded"] = "The backup's log has it too" if _deed(row) in in_log else None
    extensions = list(moodle_marks.extensions(files, activities))
    active = {row["source_id"] for row in logged + work + scores + extensions if counts(row)}
    anonymised = any(
        (setting.get("name"), setting.get("value")) == ("anonymize", "1")
        for setting in of(files[INDEX], "settings/setting")
    )
    people = moodle_users.people(files, active, made_at, anonymised=anonymised)
    notes = list(not_applied(resources))
    if not people:
        notes.append("The backup has no user data: no people, marks or activity.")
    elif not logged:
        notes.append("The backup has no log. Add the log to see who visited and what they opened.")
    course_id = about.get("original_course_id")
    return Export(
        MOODLE_BACKUP,
        title_of(about.get("original_course_fullname")),
        resources,
        made_at,
        f"moodle:{course_id}" if course_id else None,
        people,
        logged + work,
        assessments,
        scores,
        extensions,
        notes,
    )


def _deed(row: Row) -> tuple[str, str, str]:
    return row["source_id"], row[col.RESOURCE], row["action"]


def _wanted(name: str) -> Wanted | None:
    if found := re.fullmatch(r"activities/(\w+)_\d+/\1\.xml", name):
        return OWN_FILE | moodle_users.HAND_INS.get(found[1], {})
    return WANTED.get(re.sub(r"^(activities|sections)/[^/]+", r"\1/*", name))


def _activities(files: Files) -> dict[str, Activity]:
    found = {}
    for listed in of(files[INDEX], "activities/activity"):
        module, folder = listed.get("modulename", ""), listed.get("directory", "")
        own = files.get(f"{folder}/{module}.xml", [])
        id_ = listed.get("moduleid", folder)
        found[id_] = Activity(
            id_,
            module,
            title_of(listed.get("title")) or id_,
            folder,
            listed.get("sectionid"),
            {**first(own, "activity/*"), **first(files.get(f"{folder}/module.xml"), "/module")},
            own,
        )
    return found


def outline(files: Files, activities: dict[str, Activity], site: str) -> Iterator[Row]:
    """A section is a lesson. A subsection is one too, with its section as the module."""
    course = first(files.get("course/course.xml"), "/course")
    sections = [section for records in files.values() for section in of(records, "/section")]
    sections.sort(key=lambda section: number(section.get("number")))
    names = _section_names(sections, "Week" if course.get("format") == "weeks" else "Topic")
    inner = {s.get("itemid"): s for s in sections if s.get("component") == "mod_subsection"}
    required = {id_ for id_, one in activities.items() if number(one.settings.get("completion"))}
    if course.get("enablecompletion") == "0":
        required.clear()
    unplaced = dict(activities)

    def row(activity: Activity, around: list[Record], door: Mapping[str, str]) -> Row:
        levels = [activity.settings, door, *around]
        rules = [rule for level in levels for rule in _restrictions(level)]
        is_whole = "visible" in activity.settings and bool(activity.records)
        dates = [activity.settings.get(name) for name in (*DUE, "completionexpected")]
        opens = [activity.settings.get(name) for name in OPENS]
        opens += [rule.get("t") for rule in rules if rule.get("d") == ">="]
        for_some = any(str(rule.get("type")) in FOR_SOME for rule in rules)
        link = f"{site}/mod/{activity.module}/view.php?id={activity.id}"
        return {
            col.RESOURCE: activity.id,
            "title": activity.title,
            "alias": f"{activity.called}: {activity.title}",
            "module": names[id(around[0])] if len(around) > 1 else None,
            "lesson": names[id(around[-1])] if around else None,
            "kind": "section" if activity.module == "subsection" else kind_of(activity.module),
            "required": activity.id in required and not for_some if required else None,
            "hidden": activity.module == "qbank" or any(s.get("visible") == "0" for s in levels),
            "opens": max(map(number, opens)) or None,
            "due": next(filter(None, map(number, dates)), None),
            "url": link if re.match("https?://", site) else None,
            "restricted": any(rule.get("d") != ">=" for rule in rules),
            "rejected": None if is_whole else "Its settings are missing from the backup",
        }

    def rows(around: list[Record], door: Mapping[str, str]) -> Iterator[Row]:
        """`door` has the settings of the activity that leads to a subsection."""
        section = around[-1]
        strays = [id_ for id_, one in unplaced.items() if one.section == section.get("id")]
        for id_ in (*section.get("sequence", "").split(","), *strays):
            if activity := unplaced.pop(id_.strip(), None):
                is_door = activity.module == "subsection" and len(around) == 1
                if is_door and (below := inner.get(activity.settings.get("id"))):
                    yield row(activity, [*around, below], {})
                    yield from rows([*around, below], activity.settings)
                else:
                    yield row(activity, around, door)

    for section in sorted(sections, key=lambda section: "component" in section):
        yield from rows([section], {})
    yield from (row(activity, [], {}) for activity in unplaced.values())


def _section_names(sections: list[Record], word: str) -> dict[int, str]:
    """By `id` of the record. Namesakes are numbered, or they would be one unit."""
    names, uses = {}, Counter[str]()
    for section in sections:
        at = int(number(section.get("number")))
        name = title_of(section.get("name")) or (f"{word} {at}" if at else "General")
        uses[name] += "component" not in section
        is_repeat = uses[name] > 1 and "component" not in section
        names[id(section)] = f"{name} ({uses[name]})" if is_repeat else name
    return names


def _restrictions(settings: Mapping[str, str]) -> list[dict[str, Any]]:
    """The conditions that must all be met. Any other combination counts as one, of no type."""
    rules = [{"d": ">=", "t": settings["availablefrom"]}] if "availablefrom" in settings else []
    try:
        tree = json.loads(settings.get("availability") or settings.get("availabilityjson") or "{}")
        conditions = [dict(condition) for condition in tree.get("c", [])]
    except (ValueError, TypeError, AttributeError, RecursionError):
        return [*rules, {}]
    is_plain = tree.get("op") == "&" or (tree.get("op") == "|" and len(conditions) == 1)
    return rules + (conditions if is_plain or not conditions else [{}])


def not_applied(resources: list[Row]) -> Iterator[str]:
    if restricted := sum(row["restricted"] and not row["hidden"] for row in resources):
        yield (
            f"Not applied: Moodle's access restrictions on {counted(restricted, 'item')}. Only "
            "opening dates are."
        )


def title_of(text: str | None) -> str | None:
    """Of a title in several languages, the first."""
    translated = _TRANSLATIONS.search(text or "")
    return clean(html.unescape(translated[1] if translated else text or ""))
