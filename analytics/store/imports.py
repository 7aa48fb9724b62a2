"""A course's imports: what to know before adding one, adding it, and taking it back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import pandas as pd

from analytics.course import CourseSettings, clock
from analytics.course.settings import decode
from analytics.errors import AnalyticsError
from analytics.names import alike
from analytics.people.identity import records
from analytics.people.identity.erased import Erased
from analytics.people.identity.matching import match
from analytics.store import (
    database,
    echoes,
    entry_tables,
    identities,
    import_tables,
    readings,
    removals,
    synced,
    tables,
)
from analytics.store.batch import COUNTS, Batch
from analytics.store.course import Course
from analytics.store.derive import derive
from analytics.store.echoes import Echo
from analytics.store.engines import Tables
from analytics.store.import_tables import Added
from analytics.store.layout import CourseFiles
from analytics.store.workspace import Workspace

SCHOOL_YEAR = timedelta(days=300)
HISTORY = f"""SELECT import_id AS id, imported_at, file_name AS file, kind, {", ".join(COUNTS)},
                     first_event, last_event FROM imports ORDER BY import_id"""


@dataclass(frozen=True)
class ReadingHints:
    """What a course holds already that bears on how the next file is read."""

    chosen_zone: str | None = None
    maxima: Mapping[str, float] = field(default_factory=dict)  # by assessment id, in lower case
    surveys: Mapping[str, str] = field(default_factory=dict)  # each one's name, by file digest
    span: tuple[date, date] | None = None  # of its activity, or else of its teaching
    ids: Mapping[str, set[str]] = field(default_factory=dict)  # see `identities.own_ids`
    files: Sequence[readings.Reading] = ()

    @property
    def time_zone(self) -> str:
        return self.chosen_zone or clock.local_zone()


@dataclass(frozen=True)
class Overlap:
    """How a file's learners compare with those in the course."""

    in_course: int
    in_file: int
    shared: int
    renumbered: int  # ids that the file gives to a name that has another id in the course
    other_course: bool  # the platform's own id for the course differs
    echo: Echo | None = None


def add(course: Course, batches: Sequence[Batch]) -> list[Added]:
    """Store all of these, or none. Returns what became of each."""
    course.require_teacher()
    with database.rewrite(course.files, only_adding=True) as stored:
        return import_tables.add(stored, batches)


def add_split(copy: Course, source: Course, batch: Batch) -> None:
    """Fill a new course from another, whose learner ids the batch must have as its own.

    Its people keep their keys and it shares the source's secret, so one erasure reaches both.
    """
    copy.require_teacher()
    with database.read_entries(source.files) as db:
        secret, keys, gone = identities.secret(db), identities.first_keys(db), identities.erased(db)
    if not set(pd.DataFrame(batch.people)["source_id"]) <= keys.keys():  # one was just erased
        raise AnalyticsError(f"“{source.name}” has just changed.", "Try again.")
    tie = removals.Removed("split", copy.course_id, source.course_id)
    removals.record(source.workspace.path, [tie])
    with database.rewrite(copy.files) as stored:
        stored.db.execute("UPDATE course SET secret = ?", [secret])
        import_tables.add(stored, [batch])
        stored.db.executemany("INSERT INTO erased VALUES (?, ?)", gone.numbers.items())
        query = "UPDATE person_keys SET person_key = ?2 WHERE learner_id = ?1"
        stored.db.executemany(query, keys.items())


def past_imports(course: Course) -> pd.DataFrame:
    """A row for each import, oldest first. A file's name may be a child's."""
    course.require_names()
    with database.read(course.files) as stored:
        return tables.select(stored.con, HISTORY)


def chosen_imports(course: Course, *import_ids: int) -> pd.DataFrame:
    """The rows of `past_imports` with these ids, or else of the files that were added last."""
    return _chosen(course, past_imports(course), import_ids)


def undo(course: Course, *import_ids: int) -> pd.DataFrame:
    """Take back the `chosen_imports`, down to their last byte, and return their rows."""
    course.require_teacher()
    with database.rewrite(course.files) as stored:
        undone = _chosen(course, tables.select(stored.con, HISTORY), import_ids)
        import_tables.undo(stored, *undone["id"].tolist())
    synced.keep_out(course.workspace, course.course_id, undone["id"].tolist())
    course.workspace.log("undo import", course.name, ", ".join(undone["kind"]))
    return undone


def is_bare(course: Course) -> bool:
    """Whether it holds nothing: no import, nothing entered, and no erasure to remember."""
    with database.read(course.files) as stored:
        kept = ["erased", *(f"entered_{table}" for table in entry_tables.KINDS)]
        saved = entry_tables.settings(stored.db)
        return not (
            stored.con.execute("FROM imports LIMIT 1").fetchall()
            or any(stored.db.execute(f"SELECT 1 FROM {table}").fetchone() for table in kept)
            or saved.keys() - {CourseSettings.__name__}
            or replace(decode(CourseSettings, saved), simulated=False) != CourseSettings()
        )


def change_zone(course: Course, settings: CourseSettings) -> None:
    """Save settings with a new time zone, and move the times of files that stated their own."""
    course.require_teacher()
    with database.rewrite(course.files) as stored:
        entry_tables.apply(stored.db, [settings])
        import_tables.move_to_zone(stored.con, settings.time_zone or clock.local_zone())
        derive(stored)


def reading_hints(course: Course) -> ReadingHints:
    maxima = """SELECT lower(label), mode(max_score) FROM scores JOIN (
                    SELECT source_id AS label, assessment_id FROM assessment_ids
                    UNION SELECT alias, assessment_id FROM import_assessments) USING (assessment_id)
                WHERE max_score IS NOT NULL AND label IS NOT NULL GROUP BY 1
                HAVING max(score) > 0"""
    surveys = """SELECT digest, arg_max(survey, import_id) FROM import_answers
                 JOIN imports USING (import_id) WHERE digest IS NOT NULL GROUP BY 1"""
    dates = """SELECT min(first_event)::DATE, max(last_event)::DATE, min(teaching_start),
                      max(teaching_end) FROM imports"""
    with database.read(course.files) as stored:
        [(first, last, start, end)] = stored.con.execute(dates).fetchall()
        chosen = decode(CourseSettings, entry_tables.settings(stored.db))
        start, end = chosen.teaching_start or start, chosen.teaching_end or end
        return ReadingHints(
            chosen.time_zone,
            dict(stored.con.execute(maxima).fetchall()),
            dict(stored.con.execute(surveys).fetchall()),
            (first, last) if first else start and (start, end or start + SCHOOL_YEAR),
            identities.own_ids(stored.con),
            readings.stored(stored.con),
        )


def erased_from(workspace: Workspace, name: str) -> Erased:
    """Whom an import leaves out of the course of this name, even if it is still to be made."""
    if course := workspace.find(name):
        with database.read_entries(course.files) as db:
            return identities.erased(db)
    secret, rows = removals.inherited(CourseFiles(workspace.path, "", name))
    return Erased(dict(rows), records.hasher(secret or ""))


def without_the_erased(
    workspace: Workspace, name: str, batches: list[Batch]
) -> list[tuple[Batch, list[int]]]:
    """Each batch as the course of this name would store it, and the lines that it would drop."""
    course, unmade = workspace.find(name), CourseFiles(workspace.path, "", name)
    if (course and not course.access.teaches) or not erased_from(workspace, name).numbers:
        return [(batch, []) for batch in batches]
    with database.read(course.files) if course else database.new(unmade) as stored:
        return [import_tables.without_the_erased(stored, batch) for batch in batches]


def overlaps(course: Course | None, batches: list[Batch]) -> list[Overlap]:
    """An overlap for each batch, with a course or, if it is new, only with the batches before."""
    with database.read(course.files) if course else database.blank() as stored:
        return _overlaps(stored, batches)


def _overlaps(stored: Tables, batches: list[Batch]) -> list[Overlap]:
    """The batches are matched together, as one may be what links another."""
    arriving = [
        r for n, batch in enumerate(batches) for r in records.incoming(batch.people, -1 - n)
    ]
    staff_query = """SELECT record FROM record_ids LEFT JOIN people USING (learner_id)
                     WHERE role = 'staff' OR learner IS NULL"""
    query = "SELECT DISTINCT source_course FROM imports WHERE source_course IS NOT NULL"
    staff = {record for (record,) in stored.con.execute(staff_query).fetchall()}
    courses = {source for (source,) in stored.con.execute(query).fetchall()}
    numbers = [-1 - n for n in range(len(batches))]
    rosters = [n for n, batch in zip(numbers, batches, strict=True) if batch.roster]
    evidence = identities.evidence(stored, numbers, rosters)
    matched = match(identities.stored(stored.con) + arriving, evidence)
    learners: dict[int, dict[int, int]] = defaultdict(dict)  # by batch, with 0 for the course
    for learner, theirs in enumerate(matched.values()):
        for record in theirs:
            learners[min(record.imports[0], 0)][record.number] = learner
    repeats = echoes.find(stored.con, batches, [learners[n] for n in numbers], learners[0])
    people = [
        ([r for r in theirs if r.imports[0] > 0], [r for r in theirs if r.imports[0] < 0])
        for theirs in matched.values()
        if not any(r.imports[0] > 0 and r.number in staff for r in theirs)
    ]
    names = {record.name_key for old, _ in people for record in old if record.name}
    found = []
    for number, batch in enumerate(batches):
        pairs = [(old, r) for old, new in people for r in new if r.imports == (-1 - number,)]
        renamed = [record for old, record in pairs if _renamed(old, record)]
        found.append(
            Overlap(
                in_course=sum(bool(old) for old, _ in people),
                in_file=len(pairs),
                shared=sum(bool(old) for old, _ in pairs) - len(renamed),
                renumbered=sum(record.name_key in names for record in renamed),
                other_course=bool(courses) and batch.source_course not in {*courses, None},
                echo=repeats[number],
            )
        )
    return found


def _chosen(course: Course, past: pd.DataFrame, import_ids: Sequence[int]) -> pd.DataFrame:
    unknown = set(import_ids) - set(past["id"])
    if unknown or past.empty:
        which = f"no import {min(unknown)}" if unknown else "nothing to undo"
        raise AnalyticsError(
            f"“{course.name}” has {which}.", "`studypath imports` lists its imports."
        )
    last = past["imported_at"] == past["imported_at"].iloc[-1]
    return past[past["id"].isin(import_ids) if import_ids else last]


def _renamed(old: list[records.Record], record: records.Record) -> bool:
    """It has the id of someone in the course, but nothing like their name."""
    names = [earlier.name for earlier in old if earlier.name]
    same_id = any(earlier.signature == record.signature for earlier in old)
    return bool(same_id and names and record.name and not any(alike(n, record.name) for n in names))
