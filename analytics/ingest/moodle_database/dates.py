"""A course's first and last day, where its log bears them out.

Moodle fills in both when a course is made, and many are never corrected. A wrong last day would
leave out all that came after it.
"""

from datetime import date, datetime
from statistics import median
from zoneinfo import ZoneInfo

from analytics.course.period import INTAKE_DAYS, QUIET
from analytics.ingest.archives.archive import Record, number
from analytics.ingest.archives.export import Row
from analytics.ingest.moodle_database.connection import Site
from analytics.ingest.moodle_database.tables import LOG

DAY = 86_400
DEFAULT_DAYS = 365  # the length that Moodle proposes
Visits = dict[str, tuple[int, int]]  # each user's first and last


def visits(site: Site, course: int) -> Visits:
    query = f"""SELECT userid, min(timecreated) AS began, max(timecreated) AS ended FROM {{{LOG}}}
                WHERE courseid = {course} AND anonymous = 0 GROUP BY userid"""
    return {row["userid"]: (int(row["began"]), int(row["ended"])) for row in site.records(query)}


def borne_out(
    course: Record, seen: Visits, people: list[Row], zone: str
) -> tuple[date | None, date | None]:
    """Those who came must have begun at about the first day, and stayed away after the last."""
    start, end = number(course.get("startdate")), number(course.get("enddate"))
    enrolled = (p["source_id"] for p in people if p["role"] != "staff" and not p["withdrawn"])
    spans = [seen[id_] for id_ in enrolled if id_ in seen]
    came = median([first for first, _ in spans] or [start])
    if not (start and seen) or abs(came - start) > INTAKE_DAYS * DAY:
        return None, None
    goes_on = sum(last > end + DAY for _, last in spans) >= max(QUIET * len(spans), 1)
    has_end = end > start and round((end - start) / DAY) != DEFAULT_DAYS and not goes_on
    first, last = (datetime.fromtimestamp(time, ZoneInfo(zone)).date() for time in (start, end))
    return first, last if has_end else None
