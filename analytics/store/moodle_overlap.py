"""Counting once what Moodle tells in several ways: in its database, a backup, a log or a report.

Each words an event differently, and an export may lack seconds, so their rows cannot be paired.
"""

from analytics.store.batch import MOODLE_BACKUP, MOODLE_DATABASE, STANDS
from analytics.store.engines import Connection

OF_BACKUPS = f"""held_by IN (SELECT held_by FROM import_sets JOIN imports USING (import_id)
                             WHERE kind = '{MOODLE_BACKUP}')"""
ZONE_STEP, DAY = 15, 1440  # in minutes. Time zones differ by whole steps


def told_once(con: Connection, events: str) -> str:
    """A query of imported events, less those that another of these ways stands for."""
    kinds = {kind for (kind,) in con.execute("SELECT DISTINCT kind FROM imports").fetchall()}
    events = _beside_a_backup(events) if MOODLE_BACKUP in kinds else events
    return _beside_the_database(events) if MOODLE_DATABASE in kinds else events


def _beside_a_backup(events: str) -> str:
    """Within its dates, an export speaks for each learner, resource and action that it has."""
    return f"""
        WITH every AS MATERIALIZED (SELECT *, {OF_BACKUPS} AS backup FROM ({events})),
        covered AS (
            SELECT DISTINCT learner, resource, action, first_event, last_event
            FROM every JOIN import_sets USING (held_by) JOIN imports USING (import_id)
            WHERE NOT backup AND kind <> '{MOODLE_DATABASE}')
        SELECT * EXCLUDE (backup) FROM every e ANTI JOIN covered c
            ON backup AND e.learner = c.learner AND e.resource = c.resource AND e.action = c.action
            AND time >= date_trunc('minute', first_event)
            AND time < last_event + INTERVAL 1 MINUTE"""


def _beside_the_database(events: str) -> str:
    """Within its dates, the database's log stands for that course's exported logs and backups.

    Any other row from Moodle goes if that log has it, in whichever time zone. What stands as handed
    in or completed is an event only where nothing else tells of it.
    """
    return f"""
        WITH own AS (SELECT source_course FROM imports WHERE kind = '{MOODLE_DATABASE}'),
        sets AS (
            SELECT held_by, bool_or(kind = '{MOODLE_DATABASE}') AS direct,
                   bool_and(kind LIKE 'moodle-%') AS of_moodle,
                   bool_and(kind IN ('moodle-log', '{MOODLE_BACKUP}')
                            AND coalesce(source_course IN (FROM own), true)) AS copied
            FROM import_sets JOIN imports USING (import_id) GROUP BY held_by),
        told AS MATERIALIZED (
            SELECT *, direct AND label = hash('{STANDS}') AS stands,
                   epoch_ms(time) // 60000 AS minute
            FROM ({events}) JOIN sets USING (held_by)),
        logged AS MATERIALIZED (FROM told WHERE direct AND NOT stands),
        outside AS (
            FROM told WHERE NOT direct AND NOT (copied AND coalesce(minute BETWEEN
                (SELECT min(minute) FROM logged) AND (SELECT max(minute) FROM logged), false))),
        kept AS MATERIALIZED (
            FROM logged UNION ALL
            FROM outside o ANTI JOIN logged l
                ON o.of_moodle = l.of_moodle AND o.learner = l.learner AND o.resource = l.resource
                AND o.action = l.action AND o.minute % {ZONE_STEP} = l.minute % {ZONE_STEP}
                AND abs(o.minute - l.minute) < {DAY})
        SELECT * EXCLUDE (direct, of_moodle, copied, stands, minute) FROM (
            FROM kept UNION ALL
            FROM (FROM told WHERE stands) ANTI JOIN kept USING (learner, resource, action))"""
