"""Which of an import's rows told the course anything new."""

import pandas as pd

from analytics.course import col
from analytics.store.batch import Batch
from analytics.store.derive import (
    IMPORTED_EVENTS,
    RESPONSES,
    SAME_EVENT,
    SAME_RESPONSE,
    imported_events,
    without_seconds,
)
from analytics.store.engines import Connection
from analytics.store.moodle_overlap import OF_BACKUPS
from analytics.store.tables import MINUTE, Rows, latest

PEOPLE = "JOIN identities USING (import_id, person)"
ITEMS = "JOIN assessment_ids AS ids(assessment_id, item) USING (assessment_id)"
STYLE = "processing perception input understanding"
# For each table: where its rows are, what they are about, and what they say about it.
FACTS = (
    (
        f"import_people {PEOPLE}",
        col.LEARNER,
        "name email role listed inactive group age gender prior_score prior_level joined outcome "
        "leaving",
    ),
    (f"import_traits {PEOPLE}", "learner_id, trait", "value"),
    (
        "import_resources",
        col.RESOURCE,
        "title module lesson kind format position required opens due url listed hidden",
    ),
    ("import_assessments", col.ASSESSMENT, "title due weight"),
    (
        f"import_scores {ITEMS} {PEOPLE}",
        f"learner_id, item, {MINUTE}",
        "score max_score excused hidden",
    ),
    (
        f"import_question_marks {ITEMS} LEFT JOIN identities USING (import_id, person)",
        f"learner_id, item, {MINUTE}, position",
        "answer key score max_score",
    ),
    (f"import_extensions {PEOPLE}", "learner_id, resource_id", "due"),
    (f"import_attendance {PEOPLE}", "learner_id, session", "status"),
    (
        f"import_styles {PEOPLE}",
        f"learner_id, source, {MINUTE}",
        f"{STYLE} {STYLE.replace(' ', '_size ')}_size",
    ),
    (
        f"import_answers JOIN ({RESPONSES}) USING (import_id, survey, response)",
        f"{SAME_RESPONSE}, question",
        "answer",
    ),
)
LEAVING = "coalesce(withdrawn::TEXT, if(tells_withdrawals, 'no', NULL))"


def count(con: Connection, batch: Batch, import_id: int) -> int:
    """How many lines of a stored batch add to, or change, what earlier imports said."""
    queries = []
    for rows, about, says in FACTS:
        table = rows.split()[0]
        if not _has_lines(getattr(batch, table.removeprefix("import_"))):
            continue
        if con.execute(f"FROM {table} WHERE import_id < ? LIMIT 1", [import_id]).fetchall():
            queries.append(_changed(rows, about, says.split()))
        else:
            queries.append(f"SELECT line FROM {table} WHERE import_id = $1")
    if len(batch.events):
        queries.append(_more_events(con, import_id))
    if not queries:
        return _new_term(con, import_id)
    every = " UNION ALL ".join(f"({query})" for query in queries)
    return con.execute(f"SELECT count(DISTINCT line) FROM ({every})", [import_id]).fetchall()[0][0]


def _new_term(con: Connection, import_id: int) -> int:
    """1 if a file's one line gives a term and first day that no other import gave, else 0."""
    query = """SELECT (count(*) = 1)::INTEGER FROM imports this
               JOIN imports other USING (term, teaching_start) WHERE this.import_id = ?"""
    return con.execute(query, [import_id]).fetchall()[0][0]


def _has_lines(rows: Rows) -> bool:
    lines = pd.DataFrame(rows).get("line") if len(rows) else None
    return lines is not None and bool(lines.notna().any())


def _changed(rows: str, about: str, says: list[str]) -> str:
    """SQL for the lines of import $1 that are about something new, or say something else of it."""
    values = ", ".join(
        f"{LEAVING} AS leaving" if name == "leaving" else f'"{name}"' for name in says
    )
    differs = " OR ".join(
        f'(this."{name}" IS NOT NULL AND this."{name}" IS DISTINCT FROM held."{name}")'
        for name in says
    )
    # A file's second row about something, such as a retake, is set beside the earlier second row.
    return f"""
        WITH facts AS (
            SELECT import_id, line, {values}, hash({about}, row_number() OVER (
                       PARTITION BY import_id, {about} ORDER BY line)) AS about
            FROM {rows} WHERE import_id <= $1),
        held AS (SELECT about, {latest(*says)} FROM facts WHERE import_id < $1 GROUP BY about)
        SELECT line FROM facts this LEFT JOIN held USING (about)
        WHERE import_id = $1 AND (held.about IS NULL OR {differs})"""


def _more_events(con: Connection, import_id: int) -> str:
    """SQL for the lines of import $1 with an event that no earlier file had, under any names."""
    brought = "held_by IN (SELECT held_by FROM import_sets GROUP BY 1 HAVING min(import_id) = $1)"
    overlapping = """
        FROM imports old, imports new WHERE new.import_id = $1 AND old.import_id < $1
        AND date_trunc('minute', old.first_event) <= new.last_event
        AND old.last_event >= date_trunc('minute', new.first_event)"""
    if not con.execute(overlapping, [import_id]).fetchall():
        return f"SELECT line FROM import_events WHERE {brought}"
    event, rows = SAME_EVENT, imported_events(con)
    times = f"time IN (SELECT time FROM import_events WHERE {brought})"
    is_backup = f"FROM import_sets WHERE import_id = $1 AND {OF_BACKUPS}"
    if rows != IMPORTED_EVENTS and not con.execute(is_backup, [import_id]).fetchall():
        # A log's rows take the place of a backup's, which had already told of them.
        event = f"learner, resource, action, {MINUTE}"
        rows, times = IMPORTED_EVENTS, "true"
    elif without_seconds(con):
        event, times = SAME_EVENT.replace("time", MINUTE), "true"
    return f"""
        WITH keyed AS MATERIALIZED (
            SELECT held_by, line, greatest(count, 1) AS count, hash({event}) AS event
            FROM ({rows}) WHERE {times}),
        gained AS (
            SELECT event, max(total) FILTER (import_id = $1)
                          - coalesce(max(total) FILTER (import_id < $1), 0) AS gained
            FROM (SELECT event, import_id, sum(count) AS total
                  FROM keyed JOIN import_sets USING (held_by) GROUP BY ALL)
            GROUP BY event)
        SELECT line FROM keyed JOIN gained USING (event) WHERE {brought}
        QUALIFY sum(count) OVER (PARTITION BY event ORDER BY line DESC ROWS UNBOUNDED PRECEDING)
                - count < gained"""
