"""Which courses a site has, who teaches them, and a checksum of each that the server works out.

Moodle dates few of its changes and none of its deletions, so only a checksum notices them all.
"""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from analytics import __version__
from analytics.ingest.archives.archive import Record
from analytics.ingest.moodle_database import tables
from analytics.ingest.moodle_database.connection import Site
from analytics.ingest.moodle_database.tables import LOG

# A row may be committed after one with a higher id. It is still found if it is within this many.
OVERTAKEN = 1_000
TEACHERS = f"""
    SELECT DISTINCT e.courseid, u.email FROM {{role_assignments}} a
    JOIN {{role}} r ON r.id = a.roleid AND r.archetype = 'editingteacher'
    JOIN {{context}} x ON x.id = a.contextid AND x.contextlevel = {tables.COURSE_LEVEL}
    JOIN {{user}} u ON u.id = a.userid AND u.deleted = 0 AND u.suspended = 0
    JOIN {{enrol}} e ON e.courseid = x.instanceid AND e.status = 0
    JOIN {{user_enrolments}} n ON n.enrolid = e.id AND n.userid = u.id AND n.status = 0
    WHERE n.timestart <= NOW AND (n.timeend = 0 OR n.timeend > NOW)"""


@dataclass(frozen=True)
class Listing:
    course: Record  # its row of `tables.COURSE`
    checksum: str
    teachers: frozenset[str]  # the addresses of its editing teachers

    @property
    def id(self) -> int:
        return int(self.course["id"])

    @property
    def key(self) -> str:
        """Another site has a course with the same id, but not one made in the same second."""
        return f"{self.id}@{self.course.get('timecreated', 0)}"


@dataclass(frozen=True)
class LogTally:
    """By course, the sum of the log's ids up to one, so that no run goes through those again."""

    site: str = ""
    up_to: int = 0
    sums: dict[str, int] = field(default_factory=dict)


def survey(site: Site, tally: LogTally, now: int) -> tuple[list[Listing], LogTally]:
    tables.require(site)
    with site.snapshot():
        courses = site.records(f"{tables.COURSE.query(site, now)} ORDER BY t.id")
        used = "SELECT name FROM {modules} WHERE id IN (SELECT module FROM {course_modules})"
        watched = [*tables.NEEDED, tables.CATEGORIES]
        for module in sorted(record["name"] for record in site.records(used)):
            own, *below = tables.of_module(module)
            watched += [] if own.lacking(site) else [own, *below]
        sums = defaultdict(list)
        for rows in (rows for rows in watched if not rows.lacking(site)):
            checksum = site.checksum(list(rows.selected(site, now)))
            for found in site.records(
                f"SELECT of_course, {checksum} AS total FROM ({rows.query(site, now)}) q "
                "GROUP BY of_course"
            ):
                sums[found["of_course"]].append(found["total"])
        teachers = defaultdict(set)
        for found in site.records(TEACHERS.replace("NOW", str(now))):
            teachers[found["courseid"]].add(found.get("email", "").strip().lower())
        logged, tally = _log_sums(site, tally, courses[0].get("timecreated", "") if courses else "")
    listings = []
    for course in (course for course in courses if course.get("format") != "site"):
        id_ = course["id"]
        # A new release may read the same rows differently.
        read = (__version__, site.web, logged[id_], sums[id_])
        digest = hashlib.sha256(repr(read).encode()).hexdigest()
        listings.append(Listing(course, digest[:32], frozenset(teachers[id_] - {""})))
    return listings, tally


def _log_sums(site: Site, tally: LogTally, which: str) -> tuple[Counter[str], LogTally]:
    def summed(condition: str) -> Counter[str]:
        query = f"SELECT courseid, sum(id) AS n FROM {{{LOG}}} WHERE {condition} GROUP BY courseid"
        return Counter({row.get("courseid", "0"): int(row["n"]) for row in site.records(query)})

    newest = int(site.records(f"SELECT max(id) AS id FROM {{{LOG}}}")[0].get("id", 0))
    if tally.site != which or newest < tally.up_to:
        tally = LogTally()
    up_to = max(tally.up_to, newest - OVERTAKEN)
    settled = Counter(tally.sums) + summed(f"id > {tally.up_to} AND id <= {up_to}")
    return settled + summed(f"id > {up_to}"), LogTally(which, up_to, dict(settled))
