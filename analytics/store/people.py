"""Who is in which of a course's files, and the teacher's word on who is who."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

import pandas as pd

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.names import name_key
from analytics.people.identity.doubts import Doubts, doubts
from analytics.people.identity.records import Record
from analytics.store import database, entry_tables, identities, import_tables, tables
from analytics.store.batch import BY_HAND, Batch
from analytics.store.course import Course
from analytics.store.derive import derive
from analytics.store.engines import Tables
from analytics.store.layout import CourseFiles

GAP_DAYS = 7
# Why someone has their role, by `role_from`.
WHY = {
    "roster": "A file says so",
    "edit": "Edited the course, which only staff can",
    "mark": "Marked work, which only staff can",
    "oversee": "Opened reports that only staff can",
    "actions": "Did things that only staff can",
    "platform": "Was given a staff role in Moodle",
    "visitor": "Has no role in the Moodle course",
    "teacher": "You said so",
}
# A row for each person in each file, with what the teacher has said of them.
APPEARANCES = """
    SELECT learner_id, coalesce(e.name, p.name, learner_id) AS name, import_id, person, file_name,
           record, line, kind, imported_at, coalesce(roster, false) AS roster,
           first_event IS NOT NULL AS log,
           coalesce(e.role, p.role, 'learner') AS role, coalesce(inactive, false) AS inactive,
           concat_ws(' · ', r.name, r.source_id, r.email) AS called, r."group",
           if(e.role IS NULL, role_from, 'teacher') AS role_from
    FROM import_people r JOIN record_ids USING (record) JOIN imports USING (import_id)
    JOIN people p USING (learner_id) LEFT JOIN entered_people e USING (learner_id)
    WHERE NOT coalesce(only_mentioned, false)"""
PLACE = "CASE WHEN roster THEN 'roster' WHEN log THEN 'log' ELSE kind END"
# Everyone is expected in the roster; without one, in the log; without that, in the fullest file.
UNMATCHED = f"""
    WITH seen AS (
        SELECT *, {PLACE} AS place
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
        SELECT learner_id, 'Not on the latest class list' AS reason, min(imported_at) AS since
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
      AND if(reinstated, NULL, coalesce(e.withdrawn, p.withdrawn)) IS NULL
    QUALIFY row_number() OVER (PARTITION BY learner_id ORDER BY since DESC) = 1
    ORDER BY name, learner_id"""
COUNTED = """
    SELECT count(*) FILTER (coalesce(e.role, p.role, 'learner') = 'learner') AS learners,
           count(*) FILTER (coalesce(e.role, p.role) = 'staff') AS staff,
           count(DISTINCT coalesce(e."group", p."group")) AS "groups",
           count(DISTINCT gender) > 1 OR EXISTS (FROM import_traits) AS traits,
           EXISTS (FROM events) AS events, EXISTS (FROM events WHERE NOT daily) AS timed,
           EXISTS (FROM scores) AS marks, EXISTS (FROM styles) AS styles,
           EXISTS (FROM answers) AS answers, EXISTS (FROM attendance) AS register
    FROM people p LEFT JOIN entered_people e USING (learner_id)"""
# Whether anyone can be unmatched or leaving. Those queries take long to plan, and often cannot.
POSSIBLE = f"""
    SELECT count(DISTINCT {PLACE}) > 1 AS "unmatched",
           count(DISTINCT imported_at) FILTER (roster) > 1
               OR EXISTS (FROM import_people WHERE inactive) AS leaving
    FROM (SELECT *, first_event IS NOT NULL AS log FROM imports)"""
NAMED = """
    SELECT DISTINCT learner_id, coalesce(name, source_id, learner_id) AS name, learner_id IN (
               SELECT learner_id FROM import_people JOIN record_ids USING (record) WHERE listed
               GROUP BY import_id, learner_id HAVING count(*) > 1) AS twice
    FROM import_people JOIN record_ids USING (record)"""
GAPS = f"""
    SELECT lag(day) OVER (ORDER BY day) + 1 AS first, day - 1 AS last
    FROM (SELECT DISTINCT time::DATE AS day FROM events)
    QUALIFY last - first + 1 >= {GAP_DAYS} ORDER BY first"""


@dataclass(frozen=True)
class CourseSummary:
    """Head counts, and which kinds of data there are, found without loading the course."""

    learners: int
    staff: int
    groups: int
    traits: bool  # anything else that sorts the class
    unmatched: int
    doubtful: int  # names that could mean either of two people, or that one file has twice
    leaving: int
    events: bool
    timed: bool
    marks: bool
    register: bool
    styles: bool
    answers: bool
    gaps: tuple[tuple[date, date], ...]  # the first and last day of each silence


def summary(course: Course) -> CourseSummary:
    counted, gaps, named, possible = _select(course, COUNTED, GAPS, NAMED, POSSIBLE)
    may_be_unmatched, may_be_leaving = possible.iloc[0]
    # In most classes no name is shared or repeated, and then nobody's records need be read.
    called = set(zip(named[col.LEARNER].tolist(), map(name_key, named["name"]), strict=True))
    shared = len({name for _, name in called}) < len(called)
    open_ = in_doubt(course) if shared or named["twice"].any() else None
    [counts] = counted.to_dict("records")
    return CourseSummary(
        **counts,
        unmatched=len(unmatched(course)) if may_be_unmatched else 0,
        leaving=len(leaving(course)) if may_be_leaving else 0,
        doubtful=len(open_.namesakes) + len(open_.repeats) if open_ else 0,
        gaps=tuple((a.date(), b.date()) for a, b in gaps.itertuples(False)),
    )


def in_doubt(course: Course) -> Doubts:
    """The names that could mean either of two people, and those that one file has twice."""
    course.require_names()
    return _doubts(course.files, course.files.revision)


def appearances(course: Course) -> pd.DataFrame:
    """A row for each person in each file, with what that file `called` them."""
    return _select(course, f"{APPEARANCES} ORDER BY import_id, person")[0]


def appearances_if_added(batches: list[Batch]) -> pd.DataFrame:
    """The `appearances` of a new course with these, whose imports are numbered from 1."""
    with database.blank() as trial:
        import_tables.add(trial, [_deciding_roles(batch) for batch in batches])
        entry_tables.expose(trial, "people")
        return tables.select(trial.con, f"{APPEARANCES} ORDER BY import_id, person")


def unmatched(course: Course) -> pd.DataFrame:
    """learner_id, name, missing_from (roster, log or a kind of file), files."""
    return _select(course, UNMATCHED)[0]


def leaving(course: Course) -> pd.DataFrame:
    """learner_id, name, reason, since: enrolled learners whom the latest files leave out."""
    return _select(course, LEAVING)[0]


def settle(
    course: Course,
    same: Iterable[tuple[str, str]] = (),
    different: Iterable[tuple[str, str]] = (),
    whole: Iterable[str] = (),
    leaving: Iterable[tuple[str, int, int | None]] = (),
) -> None:
    """Keep the teacher's word on who is who: all of it, or none. It survives an undo.

    `same` and `different` are pairs of learner ids, and each of `whole` is one person as they are.
    Each of `leaving` is a learner id, an import, and perhaps the `person` there who is not them.
    """
    course.require_teacher()
    with database.rewrite(course.files) as stored:
        people = identities.by_learner(stored.con)
        for learner_id in whole:
            theirs = _of(people, learner_id)
            identities.say(stored.db, theirs, theirs, same=True)
        for learner_id, import_id, person in leaving:
            one, other = _parted(stored, _of(people, learner_id), import_id, person)
            identities.say(stored.db, one, other, same=False)
            identities.hold_together(stored.db, other)
            people[learner_id] = other
        for pairs, are_one in ((different, False), (same, True)):
            for first, second in pairs:
                if first == second:
                    raise AnalyticsError(
                        "Those two are one person already.", "Choose two different people."
                    )
                identities.say(stored.db, _of(people, first), _of(people, second), are_one)
        derive(stored)


def _parted(
    stored: Tables, theirs: list[Record], import_id: int, person: int | None
) -> tuple[list[Record], list[Record]]:
    """The records that name someone as this import does, and their others."""
    query = "SELECT record FROM import_people WHERE import_id = ? AND person = coalesce(?, person)"
    there = stored.con.execute(
        query, [int(import_id), None if person is None else int(person)]
    ).fetchall()
    leaving = next((r.signature for r in reversed(theirs) if (r.number,) in there), None)
    one = [record for record in theirs if record.signature == leaving]
    other = [record for record in theirs if record.signature != leaving]
    if not one or not other:
        raise AnalyticsError(
            "That file names them just as the others do, so they cannot be told apart.",
            "If the file is wrong, undo it, correct it and add it again.",
        )
    return one, other


def _deciding_roles(batch: Batch) -> Batch:
    """The batch with only what decides who is staff, so that a long log is tried quickly."""
    events = pd.DataFrame(batch.events)
    if len(events):
        people = pd.DataFrame(batch.people).reindex(
            columns=["person", "acts_as_staff", "platform_roles"]
        )
        doubtful = people["acts_as_staff"].eq(True) | people["platform_roles"].notna()
        events = events[events["person"].isin(people["person"][doubtful])]
    return replace(batch, events=events, traits=(), styles=(), answers=(), question_marks=())


def _of(people: dict[str, list[Record]], learner_id: str) -> list[Record]:
    if learner_id not in people:
        raise AnalyticsError(
            f"No imported file has anyone with the id “{learner_id}”.",
            "`studypath learners` lists the ids.",
        )
    return people[learner_id]


def _select(course: Course, *queries: str) -> list[pd.DataFrame]:
    course.require_names()
    return [
        rows.copy(deep=False) for rows in _selected(course.files, course.files.revision, queries)
    ]


@lru_cache(maxsize=8)
def _selected(files: CourseFiles, revision: str, queries: tuple[str, ...]) -> list[pd.DataFrame]:
    with database.read(files) as stored:
        entry_tables.expose(stored, "people", "stays")
        return [tables.select(stored.con, query) for query in queries]


@lru_cache(maxsize=8)
def _doubts(files: CourseFiles, revision: str) -> Doubts:
    with database.read(files) as stored:
        return doubts(identities.by_learner(stored.con), identities.evidence(stored))
