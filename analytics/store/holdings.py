"""What a course holds and who is in which file, without loading its events."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from analytics.store import tables
from analytics.store.database import Connection

GAP_DAYS = 7
BY_HAND = "by-hand"  # the kind of an import of names that the teacher typed
# A row for each person in each file, with what the teacher has said of them.
APPEARANCES = """
    SELECT learner_id, coalesce(e.name, p.name, learner_id) AS name, import_id, person, file_name,
           kind, imported_at, coalesce(roster, false) AS roster, first_event IS NOT NULL AS log,
           coalesce(e.role, p.role, 'learner') AS role, coalesce(inactive, false) AS inactive,
           concat_ws(' · ', r.name, r.source_id, r.email) AS called, r."group",
           if(e.role IS NULL, role_from, 'teacher') AS role_from
    FROM import_people r JOIN identities USING (import_id, person) JOIN imports USING (import_id)
    JOIN people p USING (learner_id) LEFT JOIN entered_people e USING (learner_id)
    WHERE NOT coalesce(only_mentioned, false)"""
# Everyone is expected in the roster; without one, in the log; without that, in the fullest file.
UNMATCHED = f"""
    WITH seen AS (
        SELECT *, CASE WHEN roster THEN 'roster' WHEN log THEN 'log' ELSE kind END AS place
        FROM ({APPEARANCES}) WHERE role = 'learner' AND kind <> '{BY_HAND}'),
    main AS (SELECT place FROM seen GROUP BY place
             ORDER BY place <> 'roster', place <> 'log', count(DISTINCT learner_id) DESC, place
             LIMIT 1)
    SELECT learner_id, any_value(name) AS name, (FROM main) AS missing_from,
           string_agg(DISTINCT file_name, ', ' ORDER BY file_name) AS files
    FROM seen GROUP BY learner_id HAVING NOT bool_or(place = (FROM main))
    ORDER BY name, learner_id"""

# Dated by the first roster to leave them out, so that "they stay" holds for later ones too.
LEAVING = f"""
    WITH seen AS ({APPEARANCES}),
    latest AS (FROM seen WHERE roster QUALIFY imported_at = max(imported_at) OVER ()),
    last_listed AS (
        SELECT learner_id, max(imported_at) AS listed_at, arg_max("group", import_id) AS "group"
        FROM seen WHERE roster GROUP BY learner_id),
    proposed AS (
        SELECT learner_id, 'Not on the latest roster' AS reason, min(imported_at) AS since
        FROM last_listed l JOIN imports ON roster AND imported_at > listed_at
        -- One group's list says nothing of the other groups.
        WHERE EXISTS (FROM latest WHERE coalesce(latest."group" = l."group", true))
        GROUP BY learner_id
        UNION ALL
        SELECT learner_id, 'A file says that they left', min(imported_at) FILTER (inactive)
        FROM seen GROUP BY learner_id, kind HAVING arg_max(inactive, import_id))
    SELECT learner_id, coalesce(e.name, p.name, learner_id) AS name, reason, since
    FROM proposed JOIN people p USING (learner_id) LEFT JOIN entered_people e USING (learner_id)
    LEFT JOIN entered_stays USING (learner_id)
    WHERE coalesce(e.role, p.role, 'learner') = 'learner'
      AND NOT coalesce(roster_at >= since, false)
      AND coalesce(e.withdrawn, if(reinstated, NULL, p.withdrawn)) IS NULL
    QUALIFY row_number() OVER (PARTITION BY learner_id ORDER BY since DESC) = 1
    ORDER BY name, learner_id"""


@dataclass(frozen=True)
class Holdings:
    learners: int
    staff: int
    groups: int
    unmatched: int
    leaving: int
    events: bool
    timed: bool
    marks: bool
    styles: bool
    answers: bool
    gaps: tuple[tuple[date, date], ...]  # the first and last day of each silence


def holdings(con: Connection) -> Holdings:
    [counts] = con.execute(f"""
        SELECT count(*) FILTER (coalesce(e.role, p.role, 'learner') = 'learner'),
               count(*) FILTER (coalesce(e.role, p.role) = 'staff'),
               count(DISTINCT coalesce(e."group", p."group")), (SELECT count(*) FROM ({UNMATCHED})),
               (SELECT count(*) FROM ({LEAVING})),
               EXISTS (FROM events), EXISTS (FROM events WHERE NOT daily), EXISTS (FROM scores),
               EXISTS (FROM styles), EXISTS (FROM answers)
        FROM people p LEFT JOIN entered_people e USING (learner_id)""").fetchall()
    gaps = con.execute(f"""
        SELECT lag(day) OVER (ORDER BY day) + 1 AS first, day - 1 AS last
        FROM (SELECT DISTINCT time::DATE AS day FROM events)
        QUALIFY last - first + 1 >= {GAP_DAYS} ORDER BY first""").fetchall()
    return Holdings(*counts, gaps=tuple(gaps))  # type: ignore[misc]


def appearances(con: Connection) -> pd.DataFrame:
    return tables.select(con, f"{APPEARANCES} ORDER BY import_id, person")


def unmatched(con: Connection) -> pd.DataFrame:
    """learner_id, name, missing_from (roster, log or a kind of file), files."""
    return tables.select(con, UNMATCHED)


def leaving(con: Connection) -> pd.DataFrame:
    """learner_id, name, reason, since: enrolled learners whom the latest files leave out."""
    return tables.select(con, LEAVING)
