"""One course as it stands, with the log's rows that have not been read yet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, time
from zoneinfo import ZoneInfo

import msgspec
import pandas as pd

from analytics.course import col
from analytics.ingest.archives import moodle_backup, moodle_marks, moodle_users
from analytics.ingest.archives.archive import Record, number
from analytics.ingest.archives.export import Export, Row
from analytics.ingest.archives.moodle_users import Activity, Files, counts
from analytics.ingest.moodle_database import dates, tables
from analytics.ingest.moodle_database.connection import Site
from analytics.ingest.moodle_database.survey import OVERTAKEN, Listing
from analytics.ingest.moodle_database.tables import LOG
from analytics.ingest.options import Options
from analytics.ingest.sources import course_archive
from analytics.store.batch import MOODLE_DATABASE, STANDS, Batch
from analytics.store.imports import ReadingHints
from analytics.store.standing import Member

MOST_LOG_ROWS = 100_000  # in one batch
ATTEMPT_DELETED = r"\mod_quiz\event\attempt_deleted"
OUTSIDER = "About someone who has no place in the course"
# `other` can hold anything, so it leaves the server only for the events that need it.
LOG_COLUMNS = """id, eventname, contextlevel, contextinstanceid, userid, relateduserid, realuserid,
    origin, timecreated, CASE WHEN eventname LIKE '%status_updated' OR eventname LIKE
    '%status_submitted' OR eventname LIKE '%module_completion_updated' THEN other END AS details"""


@dataclass(frozen=True)
class Bookmark:
    """How far a course has been read. It is saved with the rows, so the two cannot part."""

    course: str  # the `key` of its listing
    checksum: str = ""  # blank while some of the log is still to be read
    floor: int = 0  # the log's ids up to here are done with
    seen: tuple[int, ...] = ()  # and these above it
    latest: int = 0  # a later row is new whatever its id, as after Moodle has been restored

    @property
    def unread(self) -> str:
        seen = ", ".join(map(str, (0, *self.seen)))
        by_id = f"t.id > {self.floor} AND t.id NOT IN ({seen})"
        return f"t.anonymous = 0 AND (({by_id}) OR t.timecreated > {self.latest})"

    def after(self, log: list[Record], checksum: str) -> "Bookmark":
        ids = [*self.seen, *(int(row["id"]) for row in log)]
        floor = max(self.floor, max(ids, default=0) - OVERTAKEN)
        return Bookmark(
            self.course,
            checksum if len(log) < MOST_LOG_ROWS else "",
            floor,
            tuple(id_ for id_ in ids if id_ > floor),
            max([self.latest, *(int(row["timecreated"]) for row in log)]),
        )


def read_course(
    site: Site,
    listing: Listing,
    bookmark: Bookmark,
    held: Mapping[str, Member],
    zone: str,
    now: int,
) -> tuple[Batch, list[str]]:
    """The batch, and notes on it. `held` has, by Moodle's id, the people of earlier readings."""
    where = f"t.courseid = {listing.id} AND {bookmark.unread}"
    with site.snapshot():
        files, by_id, lacking = _files(site, listing, now)
        log = site.records(
            f"SELECT {LOG_COLUMNS} FROM {{{LOG}}} t WHERE {where} ORDER BY id LIMIT {MOST_LOG_ROWS}"
        )
        former, visits = _former(site, where), dates.visits(site, listing.id)
        enrolled = {user["id"] for user in files["users.xml"]}
        if others := ", ".join(str(int(id_)) for id_ in {*former, *held} - enrolled):
            columns = ", ".join(tables.USERS.selected(site, now).values())
            files["users.xml"] += site.records(
                f"SELECT {columns} FROM {{user}} t WHERE t.id IN ({others}) ORDER BY t.id"
            )
    known = {id_: _in_seconds(member, zone) for id_, member in held.items()}
    export = _export(files, by_id, log, former, known, now, site.web)
    start, end = dates.borne_out(listing.course, visits, export.people, zone)
    if lacking:
        export.notes.append(f"Left out, as the account cannot read them: {', '.join(lacking)}.")
    table = course_archive.as_table(export, f"Moodle course {listing.id}", Options())
    table.hints = ReadingHints(zone)
    batch = course_archive.read(table)
    # The log goes on naming items that have been deleted.
    gone = sorted({row[col.RESOURCE] for row in export.events if counts(row)} - {None, *by_id})
    deleted = pd.DataFrame({col.RESOURCE: pd.Series(gone, dtype="str"), "deleted": True})
    batch = replace(
        batch,
        kind=MOODLE_DATABASE,
        source_course=f"moodle:{listing.id}",
        teaching_start=start,
        teaching_end=end,
        resources=pd.concat([batch.resources, deleted], ignore_index=True),
        bookmark=msgspec.json.encode(bookmark.after(log, listing.checksum)).decode(),
        **table.counts(),
    )
    return batch, export.notes


def _files(site: Site, listing: Listing, now: int) -> tuple[Files, dict[str, Activity], list[str]]:
    """The course's rows where a backup would have them, its activities, and what is unreadable."""
    lacking: list[str] = []

    def read(rows: tables.Rows) -> list[Record]:
        lacking.extend(rows.lacking(site))
        return rows.of_course(site, listing.id, now)

    files: Files = defaultdict(list)
    for name, rows in (
        ("course/course.xml", tables.COURSE),
        ("sections", tables.SECTIONS),
        ("users.xml", tables.USERS),
        ("course/roles.xml", tables.ROLES),
        ("course/enrolments.xml", tables.ENROLMENTS),
        ("groups.xml", tables.MEMBERS),
        ("gradebook.xml", tables.CATEGORIES),
    ):
        files[name] = read(rows)
    files["roles.xml"] = [
        Record.under("", one | {"id": one["roleid"]}) for one in files["course/roles.xml"]
    ]
    for enrolment in files["course/enrolments.xml"]:
        enrolment.parent = Record(status=enrolment["method_status"])
    for member in files["groups.xml"]:
        member.parent = Record(id=member["groupid"], name=member.get("name", ""))

    modules = [one for one in read(tables.MODULES) if one.get("deletioninprogress") != "1"]
    theirs = defaultdict(list)
    for module in sorted({one["module"] for one in modules}):
        own, *below = tables.of_module(module)
        for rows in [own] if own.lacking(site) else [own, *below]:
            for record in read(rows):
                theirs[module, record["id" if rows is own else "instance"]].append(record)
    activities, folders = {}, {}
    for one in modules:
        id_, module = one["id"], one["module"]
        records = theirs[module, one["instance"]] or [
            Record.under("", {"name": f"{module.capitalize()} {id_}"})
        ]
        title = moodle_backup.title_of(records[0].get("name")) or id_
        settings = {**one, **records[0]}
        activities[id_] = Activity(id_, module, title, id_, one.get("section"), settings, records)
        folders[module, one["instance"]] = id_
    for completion in read(tables.COMPLETIONS):
        files[f"{completion['coursemoduleid']}/completion.xml"].append(completion)
    grades = defaultdict(list)
    for grade in read(tables.GRADES):
        grades[grade["itemid"]].append(grade)
    for item in read(tables.ITEMS):
        folder = folders.get((item.get("itemmodule", ""), item.get("iteminstance", "")))
        for grade in grades[item["id"]]:
            grade.parent = item
        book = f"{folder}/grades.xml" if item.get("itemtype") == "mod" else "gradebook.xml"
        files[book] += [item, *grades[item["id"]]]
    return files, activities, lacking


def _former(site: Site, where: str) -> dict[str, Row]:
    """Unenrolling someone deletes their role, and only the log still says what it was."""
    query = f"""
        SELECT t.relateduserid, t.timecreated, r.shortname, r.archetype FROM {{{LOG}}} t
        JOIN {{role}} r ON r.id = t.objectid WHERE {where} AND t.relateduserid IS NOT NULL
        AND t.contextlevel = {tables.COURSE_LEVEL} AND t.eventname LIKE '%role_unassigned'
        ORDER BY t.id"""
    return {
        row["relateduserid"]: {
            "role": moodle_users.role_meant(row),
            "withdrawn": number(row["timecreated"]),
        }
        for row in site.records(query)
    }


def _in_seconds(member: Member, zone: str) -> Row:
    day = member.withdrawn
    left = datetime.combine(day, time(12), ZoneInfo(zone)).timestamp() if day else None
    return {"role": member.role, "withdrawn": left}


def _export(
    files: Files,
    by_id: dict[str, Activity],
    log: list[Record],
    former: Mapping[str, Row],
    held: Mapping[str, Row],
    now: int,
    web: str,
) -> Export:
    activities = list(by_id.values())
    work = [row | {"label": STANDS} for row in moodle_users.work(files, activities)]
    events = list(_events(log, work))
    assessments, scores = moodle_marks.marks(files, activities, work, now)
    extensions = list(moodle_marks.extensions(files, activities))
    active = {row["source_id"] for row in events + work + scores if counts(row)}
    learners = {id_ for id_ in former.keys() & active if former[id_]["role"] != "staff"}
    left = {id_: row for id_, row in former.items() if id_ in learners or id_ in held}
    people = _people(files, held, left, now)
    ours = {row["source_id"] for row in people}
    for row in filter(counts, events + work + scores + extensions):
        row["excluded"] = None if row["source_id"] in ours else OUTSIDER
    resources = list(moodle_backup.outline(files, by_id, web))
    notes = list(moodle_backup.not_applied(resources))
    return Export(
        MOODLE_DATABASE, None, resources, now, None, people, events + work, assessments, scores,
        extensions, notes,
    )  # fmt: skip


def _events(log: list[Record], work: list[Row]) -> Iterator[Row]:
    """Deleting someone's last finished attempt at a quiz takes back their hand-in."""
    handed_in = {(r["source_id"], r[col.RESOURCE]) for r in work if counts(r) and r.get("hand_in")}
    for record in log:
        in_item = number(record.get("contextlevel")) == tables.MODULE_LEVEL
        item, whose = (
            record.get("contextinstanceid") if in_item else None,
            record.get("relateduserid"),
        )
        yield from moodle_users.log([record], item)
        if record.get("eventname") == ATTEMPT_DELETED and (whose, item) not in handed_in:
            yield moodle_users.event(whose, item, "retract", record["timecreated"]) | {"count": 0}


def _people(
    files: Files, held: Mapping[str, Row], former: Mapping[str, Row], now: int
) -> list[Row]:
    """Those with an enrolment and a role; and, as withdrawn, those `held` or `former` without."""
    with_role = {given["userid"] for given in files["course/roles.xml"]}
    ended = defaultdict(list)
    for one in files["course/enrolments.xml"]:
        suspended = number(one.get("timemodified")) if one["status"] == "1" else 0
        ended[one["userid"]].append(number(one["timeend"]) if one["passed"] == "1" else suspended)
    people = []
    for row in moodle_users.people(files, {*held, *former}, now):
        id_ = row["source_id"]
        left = held.get(id_, {}).get("withdrawn")
        if id_ in with_role and id_ in ended:
            dated = max(ended[id_]) if all(ended[id_]) else None
            row["withdrawn"] = (left or dated or now) if row["inactive"] else None
        elif before := former.get(id_) or held.get(id_):
            row |= {"role": before["role"], "withdrawn": left or before["withdrawn"] or now}
        else:
            continue
        people.append(row | {"listed": True, "inactive": None, "excluded": None})
    return people
