"""Rebuild a course's people, resources, events and marks from all of its imports."""

from analytics.store.database import Connection
from analytics.view.words import ACTIONS

DERIVED = ("identities", "people", "resources", "events", "assessments", "scores")


def derive(con: Connection) -> None:
    for table in DERIVED:
        con.execute(f"DELETE FROM {table}")
    con.execute("INSERT INTO identities SELECT import_id, person, source_id FROM import_people")
    _people(con)
    _resources(con)
    _events(con)
    _marks(con)


def _latest(*columns: str) -> str:
    """For each column, the last import that gives a value wins."""
    return ", ".join(f'arg_max("{column}", import_id) AS "{column}"' for column in columns)


def _people(con: Connection) -> None:
    facts = _latest("name", "email", "role", "group", "age", "gender", "prior_score", "prior_level")
    con.execute(f"""
        INSERT INTO people BY NAME
        SELECT row_number() OVER (ORDER BY learner_id) - 1 AS learner, learner_id, {facts},
               {_latest("joined", "withdrawn", "outcome")}, bool_or(listed) AS listed
        FROM import_people JOIN identities USING (import_id, person) GROUP BY learner_id""")


def _resources(con: Connection) -> None:
    facts = _latest("title", "module", "lesson", "kind", "format", "position", "required")
    con.execute(f"""
        INSERT INTO resources BY NAME
        SELECT row_number() OVER (ORDER BY resource_id) - 1 AS resource, resource_id, {facts},
               {_latest("opens", "due", "url", "deleted")}, bool_or(listed) AS listed
        FROM (FROM import_resources
              UNION ALL BY NAME SELECT DISTINCT resource_id FROM import_events)
        WHERE resource_id IS NOT NULL GROUP BY resource_id""")


def _events(con: Connection) -> None:
    """Repeats within a file are real events; across files they are the same ones, seen again."""
    con.execute(
        """
        INSERT INTO events
        WITH within_file AS (
            SELECT import_id, learner, coalesce(resource, -1) AS resource, label, time,
                   list_position(?, coalesce(action, 'view')) - 1 AS action,
                   coalesce(daily, false) AS daily,
                   sum(coalesce(count, 1)) AS count, sum(duration_seconds) AS seconds
            FROM import_events JOIN identities USING (import_id, person)
            JOIN (SELECT learner, learner_id FROM people) USING (learner_id)
            LEFT JOIN (SELECT resource, resource_id FROM resources) USING (resource_id)
            GROUP BY ALL)
        SELECT learner, resource, action, time, daily, max(count) AS count, max(seconds)
        FROM within_file GROUP BY learner, resource, action, label, time, daily
        ORDER BY time, learner, resource, action, count""",
        [list(ACTIONS)],
    )


def _marks(con: Connection) -> None:
    con.execute(f"""
        INSERT INTO assessments BY NAME
        SELECT *,
               (SELECT resource_id FROM resources WHERE resource_id = assessment_id) resource_id
        FROM (
            SELECT assessment_id, {_latest("title", "due", "weight", "is_total")}
            FROM (FROM import_assessments
                  UNION ALL BY NAME SELECT DISTINCT assessment_id FROM import_scores)
            GROUP BY assessment_id)""")
    con.execute("""
        INSERT INTO scores
        SELECT learner_id, assessment_id, score, max_score, excused, time, imported_at
        FROM import_scores JOIN identities USING (import_id, person) JOIN imports USING (import_id)
        QUALIFY import_id = max(import_id) OVER (PARTITION BY learner_id, assessment_id)""")
