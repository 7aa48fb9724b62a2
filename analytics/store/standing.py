"""The one import that stands for a course in Moodle's database, and is renewed as that changes.

Each reading has the whole course but only the log's new rows. It takes the place of the one before,
and inherits what Moodle no longer has, so a course grows only by what is new.
"""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from analytics.errors import AnalyticsError
from analytics.people.identity.records import NAMING
from analytics.store import database, import_tables
from analytics.store.batch import MOODLE_DATABASE, STANDS, Batch
from analytics.store.course import Course
from analytics.store.engines import Connection
from analytics.store.import_tables import Added
from analytics.store.overviews import Overview, Summary

CURRENT = f"SELECT import_id, bookmark FROM imports WHERE kind = '{MOODLE_DATABASE}'"


class Member(NamedTuple):
    role: str | None
    withdrawn: date | None


@dataclass(frozen=True)
class Origin:
    bookmark: str | None  # of its standing import
    source_courses: list[str]  # the platforms' ids for it, from any import


def origin(course: Course) -> Origin:
    """Where a course came from. The answer is cached, so an unchanged course is not opened."""
    [row] = _ORIGIN.of(course)
    return Origin(**row)


def members(course: Course) -> dict[str, Member]:
    """By Moodle's id, the people of the standing import."""
    course.require_names()
    query = f"""SELECT source_id, role, withdrawn FROM import_people
                WHERE listed AND import_id IN (SELECT import_id FROM ({CURRENT}))"""
    with database.read(course.files) as stored:
        return {id_: Member(*rest) for id_, *rest in stored.con.execute(query).fetchall()}


def renew(course: Course, batch: Batch, follows: str | None) -> Added:
    """Put a new reading in the place of the last, which must still be at the bookmark `follows`."""
    course.require_teacher()
    with database.rewrite(course.files, only_adding=True) as stored:
        old, bookmark = stored.con.execute(CURRENT).fetchone() or (None, None)
        if bookmark != follows:
            raise AnalyticsError(f"“{course.name}” changed while it was being read.", "Try again.")
        [added] = import_tables.add(stored, [batch])
        stored.con.execute(f"""
            INSERT INTO import_readings
            SELECT {added.import_id}, max(imported_at) FILTER (import_id = {added.import_id}),
                   max(last_event) FROM imports WHERE kind = '{MOODLE_DATABASE}'""")
        if old is not None:
            _inherit(stored.con, old, added.import_id)
            import_tables.undo(stored, old)
    return added


def _inherit(con: Connection, old: int, new: int) -> None:
    naming = ", ".join(name for name in NAMING if name != "listed")
    con.execute(f"""
        -- The log. What stood as handed in has been told afresh.
        DELETE FROM import_events WHERE label = '{STANDS}'
            AND held_by IN (SELECT held_by FROM import_sets WHERE import_id = {old});
        UPDATE import_sets SET import_id = {new} WHERE import_id = {old}
            AND held_by IN (SELECT held_by FROM import_events);
        UPDATE import_readings SET import_id = {new};
        UPDATE imports i SET imported_at = o.imported_at,
                             first_event = least(i.first_event, o.first_event),
                             last_event = greatest(i.last_event, o.last_event)
        FROM imports o WHERE i.import_id = {new} AND o.import_id = {old};

        -- The marks of those who left, which Moodle deletes.
        INSERT INTO import_scores
        SELECT s.* REPLACE ({new} AS import_id, now.person AS person, NULL AS line)
        FROM import_scores s JOIN import_people was USING (import_id, person)
        JOIN import_people now ON now.import_id = {new} AND now.source_id = was.source_id
        WHERE s.import_id = {old} AND now.withdrawn IS NOT NULL
          AND now.person NOT IN (SELECT person FROM import_scores WHERE import_id = {new})
          AND assessment_id IN (
              SELECT assessment_id FROM import_assessments WHERE import_id = {new});

        -- Earlier names and addresses, by which the log's older rows and other files know people.
        INSERT INTO import_people (import_id, person, record, {naming}, only_mentioned)
        SELECT {new}, -record, record, {naming}, true FROM import_people WHERE import_id = {old}
        AND record NOT IN (SELECT record FROM import_people WHERE import_id = {new});

        -- The titles of deleted items.
        INSERT INTO import_resources (import_id, resource_id, title, alias, kind, deleted)
        SELECT {new}, resource_id, max(title), max(alias), max(kind), true FROM import_resources
        WHERE import_id = {old} AND resource_id NOT IN (
            SELECT resource_id FROM import_resources WHERE import_id = {new} AND listed)
        GROUP BY resource_id""")


def _summarise(course: Course) -> Summary:
    query = """SELECT max(bookmark), list(DISTINCT source_course) FILTER (source_course IS NOT NULL)
               FROM imports"""
    with database.read(course.files) as stored:
        [(bookmark, source_courses)] = stored.con.execute(query).fetchall()
    return [{"bookmark": bookmark, "source_courses": source_courses or []}]


_ORIGIN = Overview("origin", _summarise)
