"""Rebuild a course's people, resources, events and marks from all of its imports."""

from analytics.course.vocabulary import ACTIONS, STAFF_ACTIONS
from analytics.store import identities, moodle_overlap, quizzes, tables
from analytics.store.batch import MEETINGS, MOODLE_BACKUP, MOODLE_DATABASE, TABLES
from analytics.store.engines import Connection, Tables
from analytics.store.tables import MINUTE, latest

DERIVED = (
    "people", "resource_ids", "resources", "events", "assessment_ids", "assessments", "scores",
    "question_marks", "attendance", "styles", "answers",
)  # fmt: skip
# Whose word counts for a name or a title: a roster's, then any list's, then that of the log
# that runs latest, so that the order in which logs arrive does not matter.
AUTHORITY = """(coalesce(roster, false), coalesce(listed, false),
                if(listed, 'epoch'::TIMESTAMP, coalesce(last_event, 'epoch')), import_id)"""
# Moodle installs with roles 1 to 4 for staff and 5 for students. A site may add its own.
STAFF_ROLES, STUDENT_ROLE = "['1', '2', '3', '4']", "'5'"
SMALLEST_CLASS = 5
HAND_INS = ("submit", "upload")
ROLE_WEIGHT = 3  # being given a staff role counts for this many of staff's deeds
NOT_VOIDED = "ANTI JOIN (SELECT unnest(voids) AS statement FROM imports) USING (statement)"
# Every imported event under the course's own ids, and what makes two of them the same one.
IMPORTED_EVENTS = f"""
    SELECT held_by, line, step, learner, coalesce(resource, -1) AS resource, time,
           hash(label) AS label,
           (list_position({list(ACTIONS)}, coalesce(action, 'view')) - 1)::TINYINT AS action,
           coalesce(daily, false) AS daily, coalesce(count, 1) AS count, duration_seconds
    FROM import_events e {NOT_VOIDED}
    JOIN (SELECT record, learner FROM record_ids JOIN people USING (learner_id)) USING (record)
    LEFT JOIN (SELECT source_id, resource FROM resource_ids JOIN resources USING (resource_id))
        ON source_id = e.resource_id"""
SAME_EVENT = "learner, resource, action, label, time, daily"
# The imports whose outline a later export of the same course has replaced.
REPLACED = f"""
    SELECT import_id FROM imports WHERE outline_at IS NOT NULL QUALIFY row_number() OVER (
        PARTITION BY replace(kind, '{MOODLE_DATABASE}', '{MOODLE_BACKUP}'), source_course
        ORDER BY outline_at DESC, import_id DESC) > 1"""
RELEASED_BY = 2  # learners show that a hidden item is open. One may be a teacher, not yet known
# What makes responses in two files the same one: who gave it, its minute, its `form` and, if it is
# anonymous, its `content`. With a time of day, the questions name the form even in a renamed file.
RESPONSES = f"""
    SELECT import_id, survey, response, learner_id, {MINUTE} AS minute,
           if(minute > minute::DATE, sum(hash(question))::TEXT, survey) AS form,
           if(learner_id IS NULL, sum(hash(question, answer, "group")), 0) AS content
    FROM import_answers LEFT JOIN identities USING (import_id, person)
    GROUP BY import_id, survey, response, learner_id, minute"""
SAME_RESPONSE = "learner_id, minute, form, content"


def derive(course: Tables, *, same_people: bool = False) -> None:
    """Refill the `DERIVED` tables. With `same_people`, who is who is not worked out again."""
    con = course.con
    filled = tables.with_rows(con, [*DERIVED, *(f"import_{name}" for name in TABLES)])
    for table in filled.intersection(DERIVED):
        con.execute(f"DELETE FROM {table}")
    if not same_people:
        identities.identify(course)
    # Planning a query takes longer than running it on a small class, so idle steps are skipped.
    for step, sources in (
        (_people, "people"),
        (_staff, "people"),
        (_outsiders, "events"),
        (_resources, "resources events"),
        (_events, "events"),
        (_hide, "resources"),
        (_assessments, "assessments scores"),
        (_scores, "scores"),
        (quizzes.question_marks, "question_marks"),
        (_attendance, "attendance"),
        (_styles, "styles"),
        (_answers, "answers"),
    ):
        if any(f"import_{name}" in filled for name in sources.split()):
            step(con)


def imported_events(con: Connection) -> str:
    """`IMPORTED_EVENTS`, less those that another of Moodle's exports stands for."""
    return moodle_overlap.told_once(con, IMPORTED_EVENTS)


def _people(con: Connection) -> None:
    facts = latest("group", "age", "gender", "prior_score", "prior_level", "joined", "outcome")
    con.execute(f"""
        INSERT INTO people BY NAME
        SELECT row_number() OVER (ORDER BY learner_id) - 1 AS learner, learner_id,
               {latest("name", "email", by=AUTHORITY)}, {facts}, {latest("role")},
               if(count(role) > 0, 'roster', NULL) AS role_from, bool_or(listed) AS listed,
               arg_max_null(withdrawn, import_id)
                   FILTER (tells_withdrawals OR withdrawn IS NOT NULL) AS withdrawn
        FROM import_people JOIN record_ids USING (record) JOIN imports USING (import_id)
        GROUP BY learner_id HAVING NOT bool_and(coalesce(only_mentioned, false))""")


def _staff(con: Connection) -> None:
    """Where no file says who is staff, it shows in what they did and the roles they were given."""
    signs = "import_people WHERE acts_as_staff OR platform_roles IS NOT NULL"
    if not con.execute(f"FROM {signs} LIMIT 1").fetchall():
        return
    each = f"[{', '.join(STAFF_ACTIONS)}]"
    con.execute(f"""
        WITH gathered AS (
            SELECT learner_id, bool_or(acts_as_staff) AS acts,
                   list_distinct(string_split(string_agg(platform_roles, ' '), ' ')) AS roles
            FROM (FROM {signs}) JOIN record_ids USING (record) GROUP BY learner_id),
        -- On a site with roles of its own, the one that the class was given is the learners'.
        usual AS (
            SELECT role FROM (SELECT unnest(roles) AS role FROM gathered)
            WHERE role NOT IN {STAFF_ROLES} GROUP BY role HAVING count(*) >= {SMALLEST_CLASS}),
        deeds AS (
            SELECT learner_id, count(*) FILTER (action IN {STAFF_ACTIONS}) AS deeds,
                   {", ".join(f"count(*) FILTER (action = '{a}') AS {a}" for a in STAFF_ACTIONS)},
                   count(DISTINCT (resource_id, time::DATE))
                       FILTER (action IN {HAND_INS}) AS hand_ins
            FROM import_events JOIN record_ids USING (record) SEMI JOIN gathered USING (learner_id)
            WHERE action IN {STAFF_ACTIONS + HAND_INS} GROUP BY learner_id),
        signs AS (
            SELECT *, coalesce(list_has_any(roles, {STAFF_ROLES}) OR (
                          len(roles) > 0 AND {STUDENT_ROLE} NOT IN roles
                          AND NOT list_has_any(roles, (SELECT list(role) FROM usual))), false) given
            FROM gathered LEFT JOIN deeds USING (learner_id))
        UPDATE people SET role = 'staff', role_from = CASE
            WHEN deeds > 0 THEN {list(STAFF_ACTIONS)}[list_position({each}, list_max({each}))]
            WHEN acts THEN 'actions' ELSE 'platform' END
        FROM signs WHERE people.learner_id = signs.learner_id AND role IS NULL
        -- An odd event does not outweigh a term of handing in work.
        AND greatest(deeds, acts::INTEGER, 0) + {ROLE_WEIGHT} * given::INTEGER
            > coalesce(hand_ins, 0)""")


def _outsiders(con: Connection) -> None:
    """Moodle's database has the whole class. Anyone else in its logs has left, or only visited."""
    query = f"SELECT source_course, outline_at FROM imports WHERE kind = '{MOODLE_DATABASE}'"
    if not (standing := con.execute(f"{query} ORDER BY import_id DESC").fetchall()):
        return
    con.execute(
        f"""WITH only_logged AS (
                SELECT learner_id FROM import_people JOIN record_ids USING (record)
                JOIN imports USING (import_id) GROUP BY learner_id
                HAVING count(source_id) > 0 AND bool_and(
                    kind IN ('moodle-log', '{MOODLE_BACKUP}') AND listed IS NOT true
                    AND coalesce(source_course, $1) = $1)),
            outsiders AS (
                SELECT learner_id, max(time)::DATE AS last, bool_or(action IN {HAND_INS}) AS worked
                FROM import_events JOIN record_ids USING (record)
                JOIN only_logged USING (learner_id)
                GROUP BY learner_id HAVING max(time) < $2)
            UPDATE people SET withdrawn = if(worked, last + 1, NULL),
                role = if(worked, NULL, 'staff'), role_from = if(worked, NULL, 'visitor')
            FROM outsiders o WHERE people.learner_id = o.learner_id AND role IS NULL""",
        standing[0],
    )


def _resources(con: Connection) -> None:
    con.execute("""
        INSERT INTO resource_ids
        WITH seen AS (
            SELECT resource_id, coalesce(bool_or(listed), false) AS listed,
                   coalesce(bool_or(listed AND resource_id IS DISTINCT FROM title), false) AS own_id
            FROM (SELECT resource_id, listed, title FROM import_resources
                  UNION ALL SELECT DISTINCT resource_id, NULL, NULL FROM import_events)
            WHERE resource_id IS NOT NULL GROUP BY resource_id),
        -- Rows with only a title belong to the resource of that title, if there is just one.
        titled AS (
            SELECT alias, min(resource_id) AS meant
            FROM (SELECT unnest([alias, title]) AS alias, resource_id FROM import_resources)
            WHERE alias <> resource_id AND try_cast(alias AS DOUBLE) IS NULL
            GROUP BY alias HAVING count(DISTINCT resource_id) = 1)
        SELECT resource_id, if(own_id, resource_id, coalesce(meant, first(resource_id) OVER (
                   PARTITION BY lower(resource_id) ORDER BY listed DESC, resource_id)))
        FROM seen LEFT JOIN titled ON alias = resource_id""")
    facts = ("title", "module", "lesson", "kind", "format", "position", "required", "opens", "due")
    con.execute(f"""
        INSERT INTO resources BY NAME
        WITH said AS (
            -- Of an outline that a later one has replaced, only the names still hold.
            SELECT import_id, resource_id, title, kind, true AS dropped
            FROM import_resources WHERE import_id IN ({REPLACED})
            UNION ALL BY NAME FROM import_resources WHERE import_id NOT IN ({REPLACED}))
        SELECT row_number() OVER (ORDER BY i.resource_id) - 1 AS resource, i.resource_id,
               {latest(*facts, "url", by=AUTHORITY)}, bool_or(listed) AS listed,
               if(bool_or(dropped) AND bool_or(listed) IS NOT true, true,
                  arg_max(deleted, {AUTHORITY})) AS deleted
        FROM resource_ids i LEFT JOIN said r ON r.resource_id = source_id
        LEFT JOIN (SELECT import_id, roster, last_event FROM imports) USING (import_id)
        GROUP BY i.resource_id""")


def _hide(con: Connection) -> None:
    """A hidden item is treated as a deleted one, until learners are seen to use it after all."""
    if not con.execute("FROM import_resources WHERE hidden LIMIT 1").fetchall():
        return
    con.execute(f"""
        WITH hidden AS (
            SELECT resource, arg_max_null(outline_at, import_id) AS since
            FROM import_resources r JOIN imports USING (import_id)
            JOIN resource_ids i ON r.resource_id = source_id
            JOIN resources ON resources.resource_id = i.resource_id
            WHERE r.hidden IS NOT NULL AND import_id NOT IN ({REPLACED})
            GROUP BY resource HAVING arg_max(r.hidden, import_id)),
        released AS (
            SELECT resource FROM events JOIN hidden USING (resource) JOIN people USING (learner)
            WHERE time > coalesce(since, 'epoch') AND role IS DISTINCT FROM 'staff'
            GROUP BY resource HAVING count(DISTINCT learner) >= {RELEASED_BY})
        UPDATE resources SET deleted = true
        WHERE resource IN (SELECT resource FROM hidden EXCEPT FROM released)""")


def without_seconds(con: Connection) -> list[int]:
    """The logs that have only minutes, where another has the seconds of some of the same time."""
    query = f"""
        WITH logs AS MATERIALIZED (
            SELECT import_id, first_event, last_event, bool_or(exact) AS exact
            FROM (SELECT held_by, bool_or(time <> {MINUTE}) AS exact FROM import_events GROUP BY 1)
            JOIN import_sets USING (held_by) JOIN imports USING (import_id)
            WHERE kind <> '{MOODLE_BACKUP}' GROUP BY ALL)
        SELECT DISTINCT a.import_id FROM logs a, logs b WHERE b.exact AND NOT a.exact
        AND a.first_event <= b.last_event AND a.last_event + INTERVAL 1 MINUTE > b.first_event"""
    return [import_id for (import_id,) in con.execute(query).fetchall()]


def _events(con: Connection) -> None:
    imported = imported_events(con)
    events = _counted_once(imported)
    if rough := without_seconds(con):
        held = (
            f"FROM ({imported}) WHERE held_by IN (SELECT held_by FROM import_sets WHERE import_id"
        )
        # A log without seconds adds only what it has, in each minute, beyond those with them.
        events = f"""
            WITH exact AS MATERIALIZED ({_counted_once(f"{held} NOT IN {rough})")}),
            minutes AS (SELECT {SAME_EVENT}, sum(count) AS known, sum(seconds) AS known_seconds
                        FROM (SELECT * REPLACE ({MINUTE} AS time) FROM exact) GROUP BY ALL)
            SELECT {SAME_EVENT}, sum(count), sum(seconds), min(step) FROM (
                FROM exact UNION ALL
                SELECT {SAME_EVENT}, count - coalesce(known, 0),
                       if(seconds < known_seconds, NULL, seconds - coalesce(known_seconds, 0)), step
                FROM ({_counted_once(f"{held} IN {rough})")}) LEFT JOIN minutes USING ({SAME_EVENT})
                WHERE known IS NULL OR count > known)
            GROUP BY {SAME_EVENT}"""
    con.execute(f"""
        INSERT INTO events SELECT learner, resource, action, time, daily, count, seconds
        FROM ({events}) AS _({SAME_EVENT}, count, seconds, step)
        ORDER BY time, learner, step, resource, action, count""")


def _counted_once(imported: str) -> str:
    """Repeats within a file are real events; across files they are the same ones, seen again."""
    totals = f"""{SAME_EVENT}, sum(count)::INTEGER AS count, sum(duration_seconds) AS seconds,
                 min(step) AS step"""
    return f"""
        WITH added_up AS MATERIALIZED (
            SELECT {totals}, min(held_by) <> max(held_by) AS files_differ
            FROM ({imported}) GROUP BY {SAME_EVENT}),
        by_file AS (
            SELECT {totals}
            FROM (FROM ({imported})
                  SEMI JOIN (FROM added_up WHERE files_differ) USING ({SAME_EVENT}))
            JOIN import_sets USING (held_by) GROUP BY import_id, {SAME_EVENT})
        SELECT * EXCLUDE (files_differ) FROM added_up WHERE NOT files_differ
        UNION ALL SELECT {SAME_EVENT}, max(count), max(seconds), min(step) FROM by_file
                  GROUP BY {SAME_EVENT}"""


def _assessments(con: Connection) -> None:
    con.execute("""
        INSERT INTO assessment_ids
        WITH backed_up AS (
            SELECT label, min(assessment_id) AS meant, by_alias FROM (
                SELECT assessment_id, unnest([lower(alias), lower(title)]) AS label,
                       unnest([true, false]) AS by_alias
                FROM import_assessments WHERE alias IS NOT NULL)
            GROUP BY label, by_alias HAVING count(DISTINCT assessment_id) = 1),
        -- Another file's column is a backup's item if it has that item's alias, or its title.
        others AS (
            SELECT assessment_id, if(count(*) OVER (PARTITION BY import_id, lower(title)) = 1,
                                     lower(title), NULL) AS title
            FROM import_assessments WHERE alias IS NULL),
        twins AS (
            SELECT assessment_id, arg_max(meant, by_alias) AS meant FROM others
            JOIN backed_up ON label = if(by_alias, lower(assessment_id), title) GROUP BY 1)
        SELECT assessment_id, coalesce(any_value(meant), first(assessment_id) OVER (
                   PARTITION BY lower(assessment_id) ORDER BY min(import_id), assessment_id))
        FROM (SELECT assessment_id, import_id FROM import_assessments
              UNION ALL SELECT assessment_id, import_id FROM import_scores)
        LEFT JOIN twins USING (assessment_id) GROUP BY assessment_id""")
    quizzes.join_reports(con)
    own = "(lower(a.assessment_id) = lower(i.assessment_id), import_id)"  # as against a joined file
    con.execute(f"""
        INSERT INTO assessments BY NAME
        WITH items AS (
            SELECT i.assessment_id, {latest("title", by=own)},
                   {latest("due", "weight", "is_total")},
                   row_number() OVER (ORDER BY min(a.rowid), i.assessment_id) AS place
            FROM assessment_ids i LEFT JOIN import_assessments a ON a.assessment_id = source_id
            GROUP BY i.assessment_id),
        -- An item marks the one resource that has its id or, failing that, its title.
        labels AS (
            SELECT lower(label) AS label, min(resource_id) AS resource_id, by_id FROM (
                SELECT source_id AS label, resource_id, true AS by_id FROM resource_ids
                UNION SELECT alias, i.resource_id, true
                      FROM import_resources r JOIN resource_ids i ON r.resource_id = source_id
                UNION SELECT title, resource_id, false FROM resources)
            GROUP BY lower(label), by_id HAVING count(DISTINCT resource_id) = 1)
        SELECT items.* REPLACE (coalesce(nullif(items.title, assessment_id), r.title, items.title)
                                AS title),
               if(is_total, NULL, coalesce(a.resource_id, b.resource_id)) AS resource_id
        FROM items LEFT JOIN labels a ON a.by_id AND a.label = lower(assessment_id)
        LEFT JOIN labels b ON NOT b.by_id AND b.label = lower(coalesce(items.title, assessment_id))
        LEFT JOIN resources r ON r.resource_id = a.resource_id""")


def _scores(con: Connection) -> None:
    """The latest import wins, but a mark that it merely repeats has been known since before."""
    con.execute(f"""
        INSERT INTO scores
        SELECT learner_id, i.assessment_id, score, max_score, excused, time,
               min(coalesce(known_at, imported_at))
                   OVER (PARTITION BY learner_id, i.assessment_id, score, excused), hidden
        FROM (SELECT *, row_number() OVER (PARTITION BY import_id, person, assessment_id, {MINUTE}
                                           ORDER BY line) AS sitting FROM import_scores) s
        {NOT_VOIDED} JOIN assessment_ids i ON s.assessment_id = source_id
        JOIN identities USING (import_id, person) JOIN imports USING (import_id)
        WINDOW theirs AS (PARTITION BY learner_id, i.assessment_id)
        QUALIFY (import_id = max(import_id) OVER theirs OR (
                     kind = '{quizzes.MOODLE}' AND arg_max(kind, import_id) OVER theirs = kind
                     AND {quizzes.LATEST} AND import_id = max(import_id) OVER (
                         PARTITION BY learner_id, i.assessment_id, {MINUTE}, sitting)))
            -- Of two undated rows with one id, the lower is the correction.
            AND (time IS NOT NULL OR line IS NOT DISTINCT FROM
                 max(line) OVER (PARTITION BY import_id, person, i.assessment_id, time))""")


def _attendance(con: Connection) -> None:
    """A later register corrects an earlier one, cell by cell."""
    con.execute(f"""
        INSERT INTO attendance
        SELECT learner_id, session, position, time, undated, status, kind IN {MEETINGS},
               min(imported_at) OVER (PARTITION BY session)
        FROM import_attendance JOIN identities USING (import_id, person)
        JOIN imports USING (import_id)
        QUALIFY row_number() OVER (
            PARTITION BY learner_id, session ORDER BY import_id DESC, line DESC) = 1""")


def _styles(con: Connection) -> None:
    """Every retake is kept. A file that only repeats someone's last results is not one."""
    con.execute(f"""
        INSERT INTO styles BY NAME
        WITH results AS (
            SELECT s.* EXCLUDE (person, line), s.rowid AS row, learner_id, imported_at,
                   hash(processing, perception, input, understanding, processing_size,
                        perception_size, input_size, understanding_size) AS result
            FROM import_styles s JOIN identities USING (import_id, person)
            JOIN imports USING (import_id)),
        sittings AS (
            SELECT import_id, learner_id, source, {MINUTE} AS minute,
                   list(result ORDER BY row) AS results
            FROM results GROUP BY ALL),
        fresh AS (
            FROM sittings QUALIFY results IS DISTINCT FROM
                lag(results) OVER (PARTITION BY learner_id, source, minute ORDER BY import_id))
        SELECT r.* EXCLUDE (import_id, row, result),
               row_number() OVER (ORDER BY r.import_id, row) AS place
        FROM results r SEMI JOIN fresh f
            ON r.import_id = f.import_id AND r.learner_id = f.learner_id
            AND r.source IS NOT DISTINCT FROM f.source AND {MINUTE} IS NOT DISTINCT FROM minute""")


def _answers(con: Connection) -> None:
    """Of the files that repeat a response, the one with most copies counts, then the latest."""
    con.execute(f"""
        INSERT INTO answers BY NAME
        WITH counted AS (
            SELECT *, if(learner_id IS NULL,
                         count(*) OVER (PARTITION BY import_id, {SAME_RESPONSE}), 0) AS copies
            FROM ({RESPONSES})),
        kept AS (
            FROM counted QUALIFY import_id = first(import_id) OVER (
                PARTITION BY {SAME_RESPONSE} ORDER BY copies DESC, import_id DESC))
        SELECT survey, format('{{:04d}}-{{:06d}}', import_id, response) AS response, learner_id,
               "group", time, position, question, answer
        FROM import_answers LEFT JOIN identities USING (import_id, person)
        SEMI JOIN kept USING (import_id, survey, response)""")
