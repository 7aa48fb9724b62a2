"""One person's rows in a course: finding, reading and erasing them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import pandas as pd

from analytics.errors import AnalyticsError, NotAllowed
from analytics.people.identity import erased
from analytics.people.identity.erased import Erased, Mention
from analytics.people.identity.records import Record
from analytics.store import (
    catalog,
    database,
    disk,
    entry_tables,
    identities,
    removals,
    tables,
    texts,
)
from analytics.store.course import Course
from analytics.store.derive import derive
from analytics.store.engines import Connection, Tables
from analytics.store.layout import RUNS, CourseFiles
from analytics.store.removals import Removed

# Under the course's own ids for items, and events with the first import that holds them.
SOURCES = {
    "import_events": """(
        SELECT e.* REPLACE (i.resource_id AS resource_id), import_id FROM import_events e
        LEFT JOIN resource_ids i ON source_id = e.resource_id
        JOIN (SELECT held_by, min(import_id) AS import_id FROM import_sets GROUP BY 1)
            USING (held_by))""",
    **{
        table: f"""(SELECT s.* REPLACE (i.assessment_id AS assessment_id) FROM {table} s
                    LEFT JOIN assessment_ids i ON source_id = s.assessment_id)"""
        for table in ("import_scores", "import_question_marks")
    },
}

# Among an erasure's aliases where a course may hold a namesake but not the person: another term of
# a split course, or one from which their files were undone. Only their key then finds them.
KEY_ALONE = "known by key alone"


@dataclass(frozen=True)
class Plan:
    """What erasing someone would do, in their course and in those that a split ties to it."""

    number: int
    aliases: set[str]
    mentions: list[Mention]
    others: list[str]  # the names of the tied courses that hold them too
    hashes: set[str]  # of the aliases of someone who is in no import, which are known no other way


def rows_of(course: Course, learner_id: str) -> dict[str, pd.DataFrame]:
    """Every stored row about one person, by table. Imported ones have their `file`."""
    held = {}
    with database.read(course.files) as stored:
        for table, theirs in _places(stored.con):
            query = f"""SELECT r.*, file_name AS file
                        FROM (FROM {SOURCES.get(table, table)} WHERE {theirs}) r
                        JOIN imports USING (import_id) ORDER BY import_id, line"""
            held[table] = tables.select(stored.con, query, [learner_id])
        for kind in entry_tables.personal():
            rows = entry_tables.read(stored.db, kind, learner_id)
            held[f"entered_{kind.table}"] = tables.frame(rows)
    ours = ["import_id", "line", "person", "record", "held_by", "step", "token_hash"]
    return {name: rows.drop(columns=ours, errors="ignore") for name, rows in held.items()}


def is_undone(course: Course, who: str) -> bool:
    """Whether this is the id, address or name of someone whose every file was undone.

    What was entered about them waits unseen. `plan` and `erase` take `who` as their id.
    """
    course.require_custody()
    course.require_names()
    with database.read_entries(course.files) as db:
        return bool(identities.undone(db, who))


def plan(course: Course, learner_id: str) -> Plan:
    with database.read_entries(course.files) as db:
        undone, secret = identities.undone(db, learner_id), identities.secret(db)
        keys = identities.keys_of(db, learner_id) | {key.key for key in undone}
        present = [key for key in identities.read_keys(db) if key.learner_id]
    if not keys:
        raise AnalyticsError("That learner is no longer in the course.", "Reload the page.")
    # One who sees names either teaches the course or is an administrator, and so may erase.
    allowed = {other.course_id for other in course.workspace.courses() if other.access.names}
    records, others, shown, number = [], [], [], 1
    for files in _tied(course):
        with database.read(files) as stored:
            number = max([number, *(n + 1 for n in identities.erased(stored.db).numbers.values())])
            people = identities.by_learner(stored.con)
            ids = {k.learner_id for k in identities.read_keys(stored.db) if k.key in keys}
            theirs = [r for id_ in people.keys() & ids for r in people.pop(id_)]
            if files.course_id in allowed:
                shown.append((_texts(stored, files.name, ids), _living(people)))
            elif theirs:
                raise NotAllowed(
                    "They are also in another term of this course, which you cannot change.",
                    "Ask someone who teaches both, or an administrator, to erase them.",
                )
        records += theirs
        others += [files.name] if theirs and files.course_id != course.course_id else []
    removed = removals.read(course.files.root)
    kin = removals.tied(removed, course.course_id) | removals.deleted_with(removed, secret)
    used = [one.number for one in removed if one.kind == "alias" and one.course_id in kin]
    number = max([number - 1, *used]) + 1
    aliases = erased.to_remember(records, number) | {f"key:{key}" for key in keys}
    found = [m for seen, living in shown for m in erased.mentions(seen, aliases, number, living)]
    # A lone word in a setting is far more likely to be one of our own.
    found = [m for m in dict.fromkeys(found) if m.sure or m.place != texts.SETTING]
    hashes = identities.hashes_of(undone) - identities.hashes_of(present)
    aliases |= {KEY_ALONE} if undone else set()
    return Plan(number, aliases, sorted(found, key=lambda m: not m.sure), others, hashes)


def erase(course: Course, learner_id: str, chosen: Collection[Mention] | None) -> None:
    """Delete a person's rows, and blank the chosen mentions, or by default the sure ones."""
    root = course.workspace.path
    # The lock keeps a restore or a split away, and clears up any copy that a crash left behind.
    with course.workspace.reshaping():
        planned = plan(course, learner_id)
        chosen = [m for m in planned.mentions if m.sure] if chosen is None else chosen
        aliases = planned.aliases | erased.choices(planned.mentions, chosen)
        with database.read_entries(course.files) as db:
            hashed, secret = identities.hasher(db), identities.secret(db)
        known, listed = removals.read(root), catalog.read(root).courses.values()
        terms = removals.tied(known, course.course_id) - {course.course_id}  # deleted ones too
        earlier = removals.deleted_with(known, secret).difference(listed)
        hashes = planned.hashes.union(map(hashed, aliases))
        removed = {
            id_: {
                Removed("alias", id_, one, planned.number)
                for one in ({*hashes, hashed(KEY_ALONE)} if id_ in terms else hashes)
            }
            for id_ in {course.course_id, *terms, *earlier}
        }
        secrets = {Removed("secret", id_, secret) for id_ in removed}
        removals.record(root, secrets.union(*removed.values()))
        for files in _tied(course):
            with database.rewrite(files) as stored:
                carry_out(stored, removed[files.course_id], root, files.course_id)


def carry_out(stored: Tables, removed: set[Removed], root: Path, course_id: str) -> None:
    """Make those of these erasures that the course, or an older copy of it, has not had yet."""
    done = removals.aliases(course_id, stored.db.execute("SELECT * FROM erased"))
    since = {one for one in removed if one.kind == "alias"} - done
    for number in sorted({one.number for one in since}):
        numbers = {one.hash: number for one in since if one.number == number}
        gone = Erased(numbers, identities.hasher(stored.db))
        keys, people = identities.read_keys(stored.db), identities.by_learner(stored.con)
        found = {key.learner_id for key in keys if key.learner_id and gone(f"key:{key.key}")}
        if not found and not gone(KEY_ALONE):
            # Format 1 had no keys. A bare name may be a namesake's, so the surest record decides.
            surest = {id_: min(theirs, key=lambda r: r.claim) for id_, theirs in people.items()}
            found = {id_ for id_, record in surest.items() if gone.includes(record)}
        _forget(stored, found, gone, root, course_id)


def _tied(course: Course) -> list[CourseFiles]:
    """The course itself comes last, so that an erasure that is cut short can be asked for again."""
    root = course.workspace.path
    others = removals.tied(removals.read(root), course.course_id) - {course.course_id}
    listed = catalog.read(root).courses.items()
    return [*(CourseFiles(root, id_, name) for name, id_ in listed if id_ in others), course.files]


def _texts(stored: Tables, name: str, learner_ids: Collection[str | None]) -> list[tuple[str, str]]:
    """Each place and text that would outlast the rows of these people."""
    seen = [(texts.TITLE, name)]

    def note(place: str, text: str) -> str:
        seen.append((place, text))
        return text

    texts.in_course(stored, note)
    own = {text for id_ in learner_ids if id_ for text in _only_theirs(stored, id_)}
    return [text for text in dict.fromkeys(seen) if text not in own]


def _only_theirs(stored: Tables, learner_id: str) -> set[tuple[str, str]]:
    """The notes and answers that go with a person's own rows, so that nobody need be asked."""
    query = """SELECT answer FROM (FROM import_answers UNION ALL BY NAME FROM import_question_marks)
               LEFT JOIN identities USING (import_id, person)
               GROUP BY answer HAVING bool_and(learner_id IS NOT DISTINCT FROM ?)"""
    answers = stored.con.execute(query, [learner_id]).fetchall()
    theirs, others = {(texts.PLACES["answer"], text) for (text,) in answers}, set[tuple[str, str]]()
    for table, column in (("followups", "note"), ("responses", "text"), ("answers", "answer")):
        query = f"SELECT {column}, {entry_tables.THEIRS} FROM entered_{table}"
        for text, is_theirs in stored.db.execute(query, [learner_id]):
            (theirs if is_theirs else others).add((texts.PLACES[column], text))
    return theirs - others


def _forget(
    stored: Tables, learner_ids: set[str], gone: Erased, root: Path, course_id: str
) -> None:
    stored.db.executemany("INSERT INTO erased VALUES (?, ?)", gone.numbers.items())
    for learner_id, records in identities.by_learner(stored.con).items():
        if learner_id not in learner_ids and any(gone(f"name:{r.name_key}") for r in records):
            identities.hold_together(stored.db, records)
    for learner_id in learner_ids:
        for table, theirs in _places(stored.con):
            stored.con.execute(f"DELETE FROM {table} WHERE {theirs}", [learner_id])
    for key in identities.read_keys(stored.db):
        waiting = key.learner_id is None and not gone.numbers.keys().isdisjoint(key.aliases)
        if waiting or key.learner_id in learner_ids or gone(f"key:{key.key}"):
            for table in (*(f"entered_{k.table}" for k in entry_tables.personal()), "person_keys"):
                stored.db.execute(f"DELETE FROM {table} WHERE person_key = ?", [key.key])
    blank = cache(partial(gone.blank, living=_living(identities.by_learner(stored.con))))
    texts.in_course(stored, blank)
    texts.in_columns(stored.db, [("course", "name")], blank)
    derive(stored)
    _blank_around(root, course_id, blank)


def _blank_around(root: Path, course_id: str, blank: texts.Edit) -> None:
    """A course that is named after its one pupil puts that name in the audit log and in runs."""
    with catalog.writing(root) as db:
        names = dict(db.execute("SELECT course_id, name FROM courses"))
        had = [names.pop(course_id, "")]  # today's name, and then those from before
        query = (
            "SELECT course, detail FROM audit WHERE action = 'rename course' ORDER BY rowid DESC"
        )
        for renamed, detail in db.execute(query).fetchall():
            had += [detail.removeprefix("was ")] if renamed == had[-1] else []
        for old in had:
            if (name := blank(texts.TITLE, old)) != old:
                row = [old, catalog.unused(name, names.values())]
                query = "UPDATE courses SET name = ?2 WHERE name = ?1 AND course_id = ?3"
                db.execute(query, [*row, course_id])
                query = """UPDATE audit
                           SET course = replace(course, ?1, ?2), detail = replace(detail, ?1, ?2)"""
                db.execute(query, row)
                disk.remove(*root.glob("workspace.*.damaged"))
    disk.remove(*root.glob(f"{RUNS}/*.part"))
    for path in root.glob(f"{RUNS}/*.json"):
        record = path.read_text(encoding="utf-8", errors="replace")
        if course_id in record and (blanked := texts.in_json(record, blank)) != record:
            with disk.whole_file(path) as stream:
                stream.write(blanked.encode())


def _living(people: dict[str, list[Record]]) -> set[str]:
    return erased.aliases_of(record for records in people.values() for record in records)


def _places(con: Connection) -> list[tuple[str, str]]:
    """Each imported table that can hold a person's rows, with the condition that finds them.

    `import_people` comes last, as the others are found through it.
    """
    by_record = "record IN (SELECT record FROM record_ids WHERE learner_id = $1)"
    by_person = """(import_id, person) IN
                   (SELECT (import_id, person) FROM identities WHERE learner_id = $1)"""
    others = [
        name for name in tables.named(con, "import", having="person") if name != "import_people"
    ]
    return [
        *((table, by_person) for table in others),
        ("import_events", by_record),
        ("import_people", by_record),
    ]
