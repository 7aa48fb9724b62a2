"""Read all that a course holds, with what people entered laid over what was imported."""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import pandas as pd

from analytics.course import DAY, CourseSettings, CourseView, clock, col
from analytics.course.period import teaching_period
from analytics.course.settings import decode
from analytics.course.view import ViewStore
from analytics.course.vocabulary import ACTIONS
from analytics.store import entry_tables, identities, quizzes
from analytics.store.attendance import register
from analytics.store.derive import REPLACED
from analytics.store.engines import Connection, Tables
from analytics.store.entries import NO_TEXT, NO_TIME
from analytics.store.tables import frame, select

# These are merged into the view's own tables; any other table of entries goes to `entries`.
MERGED = (
    "people", "resources", "assessments", "events", "scores", "question_marks", "styles", "answers",
)  # fmt: skip
CLEARABLE_TEXT = ("group", "module", "lesson", "kind", "format", "url", col.RESOURCE)
BLANKS = dict.fromkeys(CLEARABLE_TEXT, f"'{NO_TEXT}'") | dict.fromkeys(
    ("opens", "due"), f"'{NO_TIME}'"
)


@dataclass(frozen=True)
class Contents:
    people: pd.DataFrame  # staff too, with their role, events and last event
    view: CourseView  # nothing hidden by date yet
    keys: dict[str, str]  # by learner id, the key that each person has had from the first
    last_active: pd.Timestamp  # the latest event, mark or entry


def load(
    course: Tables, name: str, store: ViewStore | None = None, now: datetime | None = None
) -> Contents:
    """`now` is by default the present, in the course's zone."""
    con = course.con
    entry_tables.expose(course, *MERGED)
    people, resources = _people(con), _resources(con)
    events = _events(con, people, resources)
    whose, last = events[col.LEARNER].cat.codes.to_numpy(), np.full(len(people), -1)
    np.maximum.at(last, whose, np.arange(len(events)))
    people = people.assign(
        events=np.bincount(whose, events["count"], len(people)).astype("int64"),
        last_event=events["time"].reindex(last).to_numpy(),
    )
    saved = entry_tables.settings(course.db)
    assessments = _assessments(con)
    marks = _marks(con, assessments)
    is_total = marks[col.ASSESSMENT].isin(assessments[col.ASSESSMENT][assessments["is_total"]])
    settings = _settings(con, saved)
    present = pd.Timestamp(now or clock.now(settings.time_zone))
    stored = {
        "learners": people.assign(name=_told_apart(people["name"], people[col.LEARNER])),
        "traits": _traits(con),
        "resources": resources,
        "events": events,
        "uploads": _uploads(con),
        "imports": _imports(con),
        "assessments": assessments[~assessments["is_total"]],
        "submissions": marks[~is_total],
        "totals": marks[is_total].dropna(subset="score"),
        "extensions": _extensions(con),
        "question_marks": _question_marks(con, marks),
        "attendance": register(con, people, present),
        "outcomes": people.dropna(subset="outcome"),
        "styles": _styles(con),
        "answers": _answers(con),
    }
    view = CourseView(
        course=name,
        now=present,
        as_of=(events["time"].iloc[-1] if len(events) else present).normalize() + DAY,
        period=teaching_period(events[:0], settings, present),  # a stand-in: see the last line
        settings=settings,
        **{table: rows[col.BY_TABLE[table]] for table, rows in stored.items()},
        entries={
            table: frame(entry_tables.read(course.db, kind))
            for table, kind in entry_tables.KINDS.items()
            if table not in MERGED
        },
        saved_settings=saved,
        store=store,
    )
    learners = people[col.LEARNER][people["role"] == "learner"]
    return Contents(
        people.drop(columns="learner"),
        view.only(learners).with_period(),
        identities.first_keys(course.db),
        _last_active(course),
    )


def _corrected(*columns: str) -> str:
    def value(column: str) -> str:
        blank = BLANKS.get(column, "NULL")
        return f'nullif(coalesce(e."{column}", i."{column}"), {blank}) AS "{column}"'

    return ", ".join(map(value, columns))


def _entered(what: str) -> str:
    """Corrections to resources or assessments, under the ids that these have now.

    A later file can give one a truer id. What was entered under that id is the newer word.
    """
    return f"""(
        SELECT coalesce(ids.{what}_id, e.{what}_id) AS {what}_id,
               arg_max(COLUMNS(e.* EXCLUDE ({what}_id)),
                       e.{what}_id IS NOT DISTINCT FROM ids.{what}_id)
        FROM entered_{what}s e LEFT JOIN {what}_ids ids ON e.{what}_id = source_id GROUP BY 1)"""


def _told_apart(labels: pd.Series, ids: pd.Series) -> pd.Series:
    """Labels fit to show: never blank, and with the id added where two are the same."""
    labels = labels.fillna(ids)
    same = labels.duplicated(keep=False)
    full = labels.mask(same, labels + " (" + ids + ")")
    # Where the label is the id too, “Emma Brown~2” needs only its number.
    brief = full.str.replace(r"^(.+) \(\1\)$", r"\1", regex=True)
    brief = brief.str.replace(r"^(.+) \(\1~(\d+)\)$", r"\1 (\2)", regex=True)
    return full.mask(same & ~brief.duplicated(keep=False), brief)


def _people(con: Connection) -> pd.DataFrame:
    return select(
        con,
        f"""
        SELECT learner, learner_id, {_corrected("name")}, email,
               coalesce(e.role, i.role, 'learner') AS role,
               {_corrected("group")}, age, gender, {_corrected("prior_score")}, prior_level,
               {_corrected("joined")},
               if(reinstated, NULL, coalesce(e.withdrawn, i.withdrawn)) AS withdrawn, outcome,
               coalesce(listed, false) AS listed
        FROM people i LEFT JOIN entered_people e USING (learner_id)
        ORDER BY learner_id""",
    )


def _resources(con: Connection) -> pd.DataFrame:
    facts = _corrected("title", "module", "lesson", "kind", "format", "position", "opens", "due")
    resources = select(
        con,
        f"""
        SELECT resource, resource_id, {facts}, {_corrected("url")},
               coalesce(e.required, i.required, false) AS required,
               coalesce(e.deleted, i.deleted, false) AS deleted,
               resource IS NULL OR coalesce(listed, false) AS listed
        FROM resources i FULL JOIN {_entered("resource")} e USING (resource_id)
        WHERE resource IS NOT NULL OR e.title IS NOT NULL
        ORDER BY resource_id""",
    )
    resources["title"] = _told_apart(resources["title"], resources[col.RESOURCE])
    lesson = (resources["module"] + " · " + resources["lesson"]).fillna(resources["lesson"])
    return resources.assign(lesson_title=lesson.fillna(resources["title"]))


def _events(con: Connection, people: pd.DataFrame, resources: pd.DataFrame) -> pd.DataFrame:
    stored = select(con, "FROM events")
    learner_ids, resource_ids = pd.Index(people[col.LEARNER]), pd.Index(resources[col.RESOURCE])
    if resources["resource"].isna().any():  # entered ones have no number, and push the rest along
        places = np.append(np.flatnonzero(resources["resource"].notna()), -1)
        stored["resource"] = places[stored["resource"]]
    entered = select(con, "FROM entered_events ORDER BY time, learner_id, resource_id")
    entered = entered[entered[col.LEARNER].isin(learner_ids)]
    if len(entered):
        entered = entered.assign(
            learner=learner_ids.get_indexer(entered[col.LEARNER]),
            resource=resource_ids.get_indexer(entered[col.RESOURCE]),
            action=pd.Index(ACTIONS).get_indexer(entered["action"]),
            daily=False,
            count=1,
        )[stored.columns].astype(stored.dtypes)
        stored = pd.concat([stored, entered]).sort_values("time", kind="stable", ignore_index=True)
    return stored.assign(
        learner=pd.Categorical.from_codes(stored["learner"], learner_ids.rename(None)),
        resource=pd.Categorical.from_codes(stored["resource"], resource_ids.rename(None)),
        action=pd.Categorical.from_codes(stored["action"], ACTIONS),
    ).rename(columns={"learner": col.LEARNER, "resource": col.RESOURCE})


def _uploads(con: Connection) -> pd.DataFrame:
    return select(
        con,
        """SELECT DISTINCT first_event AS "first", last_event AS "last" FROM imports
           WHERE first_event IS NOT NULL ORDER BY ALL""",
    )


def _imports(con: Connection) -> pd.DataFrame:
    """Where there is a log, it alone says how far the records reach."""
    return select(
        con,
        """WITH others AS (
               SELECT import_id,
                      coalesce(max(coalesce(time, if(due < imported_at, due, NULL))),
                               max(imported_at)) AS latest,
                      bool_or(status IS NOT NULL) AS register
               FROM (SELECT import_id, time, due FROM import_scores
                     LEFT JOIN import_assessments USING (import_id, assessment_id)
                     UNION ALL BY NAME SELECT import_id, time, status FROM import_attendance)
               JOIN imports USING (import_id) GROUP BY ALL)
           SELECT coalesce(read_at, imported_at) AS time,
                  max(if((SELECT count(last_event) > 0 FROM imports),
                         if(read_at IS NULL, last_event, r.reach), latest)) AS reach,
                  bool_or(import_id IN (SELECT import_id FROM import_people WHERE listed))
                      AS roster,
                  bool_or(coalesce(register, false)) AS register
           FROM imports LEFT JOIN others USING (import_id)
           LEFT JOIN import_readings r USING (import_id) GROUP BY 1 ORDER BY 1""",
    )


def _traits(con: Connection) -> pd.DataFrame:
    return select(
        con,
        """SELECT learner_id, trait, arg_max(value, import_id) AS value
           FROM import_traits JOIN identities USING (import_id, person)
           GROUP BY ALL ORDER BY ALL""",
    )


def _assessments(con: Connection) -> pd.DataFrame:
    assessments = select(
        con,
        f"""
        SELECT assessment_id, {_corrected("title", "resource_id", "due", "weight")},
               coalesce(e.is_total, i.is_total, false) AS is_total
        FROM assessments i FULL JOIN {_entered("assessment")} e USING (assessment_id)
        WHERE i.assessment_id IS NOT NULL OR e.title IS NOT NULL
        ORDER BY due, place, assessment_id""",
    )
    return assessments.assign(title=_told_apart(assessments["title"], assessments[col.ASSESSMENT]))


def _marks(con: Connection, assessments: pd.DataFrame) -> pd.DataFrame:
    marks = select(
        con,
        """SELECT learner_id, assessment_id, score, coalesce(max_score, 100) AS max_score,
                  coalesce(excused, false) AS excused, time, time IS NOT NULL AS dated, imported_at,
                  coalesce(hidden, false) AS hidden
           FROM (FROM scores UNION ALL BY NAME FROM entered_scores)
           ORDER BY learner_id, assessment_id, time NULLS FIRST, score""",
    ).merge(assessments[[col.ASSESSMENT, "title", col.RESOURCE, "due"]], "left", col.ASSESSMENT)
    # A mark counts from its own date, else from the item's due date or its import, if earlier.
    marks["time"] = marks["time"].fillna(marks[["due", "imported_at"]].min(axis=1))
    marks["percent"] = 100 * marks["score"] / marks["max_score"].where(marks["max_score"] > 0)
    return marks


def _extensions(con: Connection) -> pd.DataFrame:
    return select(
        con,
        f"""SELECT learner_id, i.resource_id, arg_max_null(due, import_id) AS due
            FROM import_extensions e JOIN identities USING (import_id, person)
            JOIN resource_ids i ON e.resource_id = source_id
            WHERE import_id NOT IN ({REPLACED}) GROUP BY ALL ORDER BY ALL""",
    )


def _question_marks(con: Connection, marks: pd.DataFrame) -> pd.DataFrame:
    """An attempt with no date of its own counts from when its mark does."""
    rows = select(
        con,
        f"""FROM question_marks UNION ALL BY NAME FROM ({quizzes.ENTERED})
            ORDER BY assessment_id, learner_id, attempt, position""",
    )
    if rows["time"].notna().all():
        return rows
    whose = [col.LEARNER, col.ASSESSMENT]
    known = rows[whose].join(marks.groupby(whose)["time"].max(), whose)["time"]
    return rows.assign(time=rows["time"].fillna(known))


def _styles(con: Connection) -> pd.DataFrame:
    return select(
        con,
        """SELECT * EXCLUDE (place, imported_at, entered)
           FROM (FROM styles UNION ALL BY NAME FROM entered_styles)
           ORDER BY coalesce(time, imported_at), place NULLS LAST, entered""",
    )


def _answers(con: Connection) -> pd.DataFrame:
    return select(
        con,
        """FROM answers UNION ALL BY NAME
           SELECT * EXCLUDE (entered),
                  'page-' || dense_rank() OVER (ORDER BY time, learner_id) AS response
           FROM entered_answers
           ORDER BY survey, time NULLS FIRST, response, position""",
    )


def _last_active(course: Tables) -> pd.Timestamp:
    """A file without times of its own, such as a mark sheet, counts from its import."""
    [(imported,)] = course.con.execute("""
        SELECT max(time) FROM (SELECT coalesce(last_event, imported_at) AS time FROM imports
                               UNION ALL SELECT time FROM scores)""").fetchall()
    entered, created = course.db.execute("SELECT entered_at, created_at FROM course").fetchone()
    return max(map(pd.Timestamp, [time for time in (imported, entered) if time] or [created]))


def _settings(con: Connection, saved: dict[str, str]) -> CourseSettings:
    """The teacher's settings, with gaps filled by what the files said of their course."""
    facts = ("subject", "term", "teaching_start", "teaching_end")
    latest = ", ".join(f"arg_max({fact}, import_id)" for fact in facts)
    [values] = con.execute(f"SELECT {latest} FROM imports").fetchall()
    chosen = decode(CourseSettings, saved)
    if chosen.more_to_come is None:
        query = "SELECT arg_max(more_to_come, (outline_at, import_id)) FROM imports"
        chosen = replace(chosen, more_to_come=con.execute(query).fetchall()[0][0] or None)
    pairs = zip(facts, values, strict=True)
    return replace(chosen, **{fact: getattr(chosen, fact) or value for fact, value in pairs})
