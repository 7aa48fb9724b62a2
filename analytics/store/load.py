"""Read all that a course holds, with what people entered laid over what was imported."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa

from analytics.course import DAY, CourseSettings, CourseView, cached, clock, col
from analytics.course.memo import Source
from analytics.course.period import teaching_period
from analytics.course.settings import decode
from analytics.course.view import ViewStore, of_learners
from analytics.course.vocabulary import ACTIONS
from analytics.store import entry_tables, identities, quizzes
from analytics.store.attendance import register
from analytics.store.derive import REPLACED
from analytics.store.engines import Tables
from analytics.store.entries import NO_TEXT, NO_TIME
from analytics.store.entry_tables import KINDS
from analytics.store.tables import frame, latest, select

# These are merged into the view's own tables; any other table of entries goes to `entries`.
MERGED = (
    "people", "resources", "assessments", "events", "scores", "question_marks", "styles", "answers",
)  # fmt: skip
CLEARABLE_TEXT = ("group", "module", "lesson", "kind", "format", "url", col.RESOURCE)
BLANKS = dict.fromkeys(CLEARABLE_TEXT, f"'{NO_TEXT}'") | dict.fromkeys(
    ("opens", "due"), f"'{NO_TIME}'"
)


@dataclass(frozen=True, eq=False, repr=False)
class Stored(Source):
    """An open course. The functions below are `cached` on it, so an entry reruns few of them."""

    generation: str  # changes with every import, undo and erasure
    entries: Mapping[str, pa.Table]
    saved_settings: Mapping[str, str]
    today: pd.Timestamp
    _open: Tables = field(compare=False)

    @property
    def tables(self) -> Tables:
        """The open files. Read no entries or settings here, as the cache would not know."""
        self._note({"generation"})
        return self._open

    def select(self, query: str) -> pd.DataFrame:
        """The query may name any table of entries, as `entered_people` and so on."""
        con, names = self.tables.con, set(re.findall(r"\bentered_(\w+)", query))
        for name in names:
            entry_tables.register(con, name, _under_todays_ids(self, name))
        return select(con, query)


@dataclass(frozen=True)
class Contents:
    people: pd.DataFrame  # staff too, with their role, events and last event
    view: CourseView  # nothing hidden by date yet
    keys: dict[str, str]  # by learner id, the key that each person has had from the first
    last_active: pd.Timestamp  # the latest event, mark or entry
    renamed: dict[str, str]  # today's ids of resources, by their earlier ones
    stored: Stored


def load(
    course: Tables,
    name: str,
    store: ViewStore | None = None,
    now: datetime | None = None,
    before: Contents | None = None,
) -> Contents:
    """`now` is by default the present, in the course's zone. `before` is an earlier load of it."""
    saved = entry_tables.settings(course.db)
    present = pd.Timestamp(now or clock.now(decode(CourseSettings, saved).time_zone))
    query = "SELECT generation, entered_at, created_at FROM course"
    generation, entered, created = course.db.execute(query).fetchone()
    entries = {table: entry_tables.read(course.db, kind) for table, kind in KINDS.items()}
    stored = Stored(generation, entries, saved, present.normalize(), course)
    if before:
        stored.inherit(before.stored)
    people, records = _records(stored)
    decisions = {table: _entries(stored, table) for table in KINDS if table not in MERGED}
    view = replace(records, course=name, now=present, entries=decisions, store=store)
    if before:
        view.inherit(before.view)
    times = [pd.Timestamp(time) for time in (_last_imported(stored), entered) if time]
    last_active = max(times, default=pd.Timestamp(created))
    return Contents(
        people, view, _keys(stored), last_active, _renamed(stored)[col.RESOURCE], stored
    )


@cached
def _records(stored: Stored) -> tuple[pd.DataFrame, CourseView]:
    """Everyone with their activity, and the learners' view but for its name, hour and `entries`."""
    people, resources, events = _people(stored), _resources(stored), _events(stored)
    whose, last = events[col.LEARNER].cat.codes.to_numpy(), np.full(len(people), -1)
    np.maximum.at(last, whose, np.arange(len(events)))
    people = people.assign(
        events=np.bincount(whose, events["count"], len(people)).astype("int64"),
        last_event=events["time"].reindex(last).to_numpy(),
    )
    assessments, marks = _assessments(stored), _marks(stored)
    is_total = marks[col.ASSESSMENT].isin(assessments[col.ASSESSMENT][assessments["is_total"]])
    settings, today = _settings(stored), stored.today
    tables = {
        "learners": people.assign(name=_told_apart(people["name"], people[col.LEARNER])),
        "traits": _traits(stored),
        "resources": resources,
        "events": events,
        "uploads": _uploads(stored),
        "imports": _imports(stored),
        "assessments": assessments[~assessments["is_total"]],
        "submissions": marks[~is_total],
        "totals": marks[is_total].dropna(subset="score"),
        "extensions": _extensions(stored),
        "question_marks": _question_marks(stored),
        "attendance": _register(stored),
        "outcomes": people.dropna(subset="outcome"),
        "styles": _styles(stored),
        "answers": _answers(stored),
    }
    view = CourseView(
        course="",
        now=today,
        as_of=(events["time"].iloc[-1] if len(events) else today).normalize() + DAY,
        period=teaching_period(events[:0], settings, today),  # a stand-in: see the last line
        settings=settings,
        **{table: rows[col.BY_TABLE[table]] for table, rows in tables.items()},
        entries={},
        saved_settings=stored.saved_settings,
    )
    return people.drop(columns="learner"), view.only(_learner_ids(stored)).with_period()


@cached
def _learner_ids(stored: Stored) -> pd.Series:
    people = _people(stored)
    return people[col.LEARNER][people["role"] == "learner"]


@cached
def _entries(stored: Stored, table: str) -> pd.DataFrame:
    rows = frame(_under_todays_ids(stored, table))
    if col.RESOURCE in KINDS[table].unique:  # it may have a row under each of its ids
        rows = rows.drop_duplicates(col.RESOURCE, keep="last", ignore_index=True)
    return of_learners(rows, _learner_ids(stored))


@cached
def _renamed(stored: Stored) -> dict[str, dict[str, str]]:
    """By column, today's ids for earlier ones. They change when, say, a catalogue follows a log."""
    resources = "FROM resource_ids WHERE source_id <> resource_id"
    # A quiz that was written here has its resource's id.
    quizzes = f"{resources} AND source_id NOT IN (SELECT source_id FROM assessment_ids)"
    queries = {col.RESOURCE: resources, col.ASSESSMENT: quizzes}
    return {c: dict(stored.tables.con.execute(query).fetchall()) for c, query in queries.items()}


def _under_todays_ids(stored: Stored, table: str) -> pa.Table:
    """A table of entries. Corrections to resources are left to `_entered`, which ranks them."""
    rows = stored.entries[table]
    for at, column in enumerate(rows.column_names if len(rows) and table != "resources" else ()):
        if column in (col.RESOURCE, col.ASSESSMENT) and (renamed := _renamed(stored)[column]):
            ids = [renamed.get(id_, id_) for id_ in rows[column].to_pylist()]
            rows = rows.set_column(at, column, pa.array(ids, pa.string()))
    return rows


@cached
def _keys(stored: Stored) -> dict[str, str]:
    return identities.first_keys(stored.tables.db)


@cached
def _register(stored: Stored) -> pd.DataFrame:
    return register(stored.tables.con, _people(stored), stored.today)


def _corrected(*columns: str) -> str:
    """SQL for each column as entered (in `e`), or else as imported (in `i`)."""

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
    if not same.any():
        return labels
    full = labels.mask(same, labels + " (" + ids + ")")
    # Where the label is the id too, “Emma Brown~2” needs only its number.
    brief = full.str.replace(r"^(.+) \(\1\)$", r"\1", regex=True)
    brief = brief.str.replace(r"^(.+) \(\1~(\d+)\)$", r"\1 (\2)", regex=True)
    return full.mask(same & ~brief.duplicated(keep=False), brief)


@cached
def _people(stored: Stored) -> pd.DataFrame:
    return stored.select(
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


@cached
def _resources(stored: Stored) -> pd.DataFrame:
    facts = _corrected("title", "module", "lesson", "kind", "format", "position", "opens", "due")
    resources = stored.select(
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


@cached
def _imported_events(stored: Stored) -> pd.DataFrame:
    return stored.select("FROM events")


@cached
def _events(stored: Stored) -> pd.DataFrame:
    events, resources = _imported_events(stored), _resources(stored)
    learner_ids = pd.Index(_people(stored)[col.LEARNER])
    resource_ids = pd.Index(resources[col.RESOURCE])
    if resources["resource"].isna().any():  # entered ones have no number, and push the rest along
        places = np.append(np.flatnonzero(resources["resource"].notna()), -1)
        events["resource"] = places[events["resource"]]
    entered = stored.select("FROM entered_events ORDER BY time, learner_id, resource_id")
    entered = entered[entered[col.LEARNER].isin(learner_ids)]
    if len(entered):
        entered = entered.assign(
            learner=learner_ids.get_indexer(entered[col.LEARNER]),
            resource=resource_ids.get_indexer(entered[col.RESOURCE]),
            action=pd.Index(ACTIONS).get_indexer(entered["action"]),
            daily=False,
            count=1,
        )[events.columns].astype(events.dtypes)
        events = pd.concat([events, entered]).sort_values("time", kind="stable", ignore_index=True)
    return events.assign(
        learner=pd.Categorical.from_codes(events["learner"], learner_ids.rename(None)),
        resource=pd.Categorical.from_codes(events["resource"], resource_ids.rename(None)),
        action=pd.Categorical.from_codes(events["action"], ACTIONS),
    ).rename(columns={"learner": col.LEARNER, "resource": col.RESOURCE})


@cached
def _uploads(stored: Stored) -> pd.DataFrame:
    return stored.select(
        """SELECT DISTINCT first_event AS "first", last_event AS "last" FROM imports
           WHERE first_event IS NOT NULL ORDER BY ALL""",
    )


@cached
def _imports(stored: Stored) -> pd.DataFrame:
    """A row per upload: its `time`, how far its records `reach`, `roster` and `register`.

    In a course with a log, only logs have a reach.
    """
    return stored.select(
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


@cached
def _traits(stored: Stored) -> pd.DataFrame:
    return stored.select(
        """SELECT learner_id, trait, arg_max(value, import_id) AS value
           FROM import_traits JOIN identities USING (import_id, person)
           GROUP BY ALL ORDER BY ALL""",
    )


@cached
def _assessments(stored: Stored) -> pd.DataFrame:
    assessments = stored.select(
        f"""
        SELECT assessment_id, {_corrected("title", "resource_id", "due", "weight")},
               coalesce(e.is_total, i.is_total, false) AS is_total
        FROM assessments i FULL JOIN {_entered("assessment")} e USING (assessment_id)
        WHERE i.assessment_id IS NOT NULL OR e.title IS NOT NULL
        ORDER BY due, place, assessment_id""",
    )
    return assessments.assign(title=_told_apart(assessments["title"], assessments[col.ASSESSMENT]))


@cached
def _marks(stored: Stored) -> pd.DataFrame:
    about = _assessments(stored)[[col.ASSESSMENT, "title", col.RESOURCE, "due"]]
    marks = stored.select(
        """SELECT learner_id, assessment_id, score, coalesce(max_score, 100) AS max_score,
                  coalesce(excused, false) AS excused, time, time IS NOT NULL AS dated, imported_at,
                  coalesce(hidden, false) AS hidden
           FROM (FROM scores UNION ALL BY NAME FROM entered_scores)
           ORDER BY learner_id, assessment_id, time NULLS FIRST, score""",
    ).merge(about, "left", col.ASSESSMENT)
    # A mark counts from its own date, else from the item's due date or its import, if earlier.
    marks["time"] = marks["time"].fillna(marks[["due", "imported_at"]].min(axis=1))
    marks["percent"] = 100 * marks["score"] / marks["max_score"].where(marks["max_score"] > 0)
    return marks


@cached
def _extensions(stored: Stored) -> pd.DataFrame:
    return stored.select(
        f"""SELECT learner_id, i.resource_id, arg_max_null(due, import_id) AS due
            FROM import_extensions e JOIN identities USING (import_id, person)
            JOIN resource_ids i ON e.resource_id = source_id
            WHERE import_id NOT IN ({REPLACED}) GROUP BY ALL ORDER BY ALL""",
    )


@cached
def _question_marks(stored: Stored) -> pd.DataFrame:
    """An attempt with no date of its own counts from when its mark does."""
    rows = stored.select(
        f"""FROM question_marks UNION ALL BY NAME FROM ({quizzes.ENTERED})
            ORDER BY assessment_id, learner_id, attempt, position""",
    )
    if rows["time"].notna().all():
        return rows
    whose = [col.LEARNER, col.ASSESSMENT]
    known = rows[whose].join(_marks(stored).groupby(whose)["time"].max(), whose)["time"]
    return rows.assign(time=rows["time"].fillna(known))


@cached
def _styles(stored: Stored) -> pd.DataFrame:
    return stored.select(
        """SELECT * EXCLUDE (place, imported_at, entered)
           FROM (FROM styles UNION ALL BY NAME FROM entered_styles)
           ORDER BY coalesce(time, imported_at), place NULLS LAST, entered""",
    )


@cached
def _answers(stored: Stored) -> pd.DataFrame:
    return stored.select(
        """FROM answers UNION ALL BY NAME
           SELECT * EXCLUDE (entered),
                  'page-' || dense_rank() OVER (ORDER BY time, learner_id) AS response
           FROM entered_answers
           ORDER BY survey, time NULLS FIRST, response, position""",
    )


@cached
def _last_imported(stored: Stored) -> datetime | None:
    """A file without times of its own, such as a mark sheet, counts from its import."""
    [(imported,)] = stored.tables.con.execute("""
        SELECT max(time) FROM (SELECT coalesce(last_event, imported_at) AS time FROM imports
                               UNION ALL SELECT time FROM scores)""").fetchall()
    return imported


@cached
def _settings(stored: Stored) -> CourseSettings:
    """The teacher's settings, with gaps filled by what the files said of their course."""
    con, facts = stored.tables.con, ("subject", "term", "teaching_start", "teaching_end")
    [values] = con.execute(f"SELECT {latest(*facts)} FROM imports").fetchall()
    chosen = decode(CourseSettings, stored.saved_settings)
    if chosen.more_to_come is None:
        query = "SELECT arg_max(more_to_come, (outline_at, import_id)) FROM imports"
        chosen = replace(chosen, more_to_come=con.execute(query).fetchall()[0][0] or None)
    pairs = zip(facts, values, strict=True)
    return replace(chosen, **{fact: getattr(chosen, fact) or value for fact, value in pairs})
