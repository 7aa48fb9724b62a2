"""Adding the changed files of one course with nobody to ask. Each fails or waits alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Any

from analytics.errors import AnalyticsError
from analytics.ingest.choices import earlier_answer
from analytics.ingest.importing import add_parts
from analytics.ingest.mappings import RememberedMappings
from analytics.ingest.options import Options, Question
from analytics.ingest.reading.files import File, gather
from analytics.ingest.routing import is_within, origin
from analytics.ingest.upload import Part, Upload, look_at, side_by_side
from analytics.store import removals
from analytics.store.imports import erased_from, reading_hints
from analytics.store.readings import Reading
from analytics.store.workspace import Workspace
from analytics.sync.files import STILL_WRITTEN, Listed, cannot_read
from analytics.sync.linking import Undecided, doubt_about
from analytics.sync.lots import Lot, Result, key
from analytics.sync.outcome import OPEN, Outcome, Status

# The kinds of file that an export holds several of, each of little use without the others.
SETS = (
    "oneroster-", "oulad-", "brightspace-progress", "brightspace-access", "brightspace-content",
    "brightspace-users",
)  # fmt: skip
HELD = "The course has it already."


@dataclass
class Trying:
    """One file on its way in."""

    listed: Listed
    named: str  # its course, as its path or its contents have it
    in_a_set: bool
    files: list[File] = field(default_factory=list)  # itself, or a zip's
    upload: Upload | None = None
    answers: dict[str, Any] = field(default_factory=dict)
    wide: bool = False  # it may hold other courses' learners, so no one course's teacher may see it
    outcomes: list[Outcome] = field(default_factory=list)  # once its fate is known


def add_lot(lot: Lot) -> list[Result]:
    """A file that turns out to be one of a set gets no outcome, unless the lot is that set."""
    run, results = _Run(Workspace(lot.workspace), lot), list[Result]()
    ordered = sorted(lot.files, key=lambda file: (file.inner.parent, file.modified))
    for _, files in groupby(ordered, lambda file: file.inner.parent):
        # The files of a set are named for what they hold, and not for a course.
        tries = [
            Trying(f, f.subfolder if lot.is_a_set else lot.courses.meant_by(f), lot.is_a_set)
            for f in files
        ]
        run.add(tries)
        results += map(run.result, tries)
    return results


@dataclass
class _Run:
    workspace: Workspace
    lot: Lot
    named: dict[str, set[str]] = field(default_factory=dict)  # what files call each course
    readings: dict[str, list[Reading]] = field(default_factory=dict)  # by course

    def add(self, tries: list[Trying]) -> None:
        for one in tries:
            while not (one.upload or one.outcomes):
                self._guarded([one], partial(self._look, one))
        if not self.lot.is_a_set:
            tries = [one for one in tries if not one.in_a_set]
        while left := self._ready(tries):
            if not self._guarded(left, partial(self._save, left)):
                for one in left:
                    self.add([one])

    def result(self, one: Trying) -> Result:
        courses = filter(None, (self.workspace.find(o.course) for o in one.outcomes if o.course))
        ids = {course.name: course.course_id for course in courses}
        keys = {key(n): id_ for name, id_ in ids.items() for n in self.named.get(name, ())}
        made = tuple((ids[o.course], o.id) for o in one.outcomes if o.id and o.course in ids)
        return Result(one.listed, one.outcomes, tuple(ids.values()), keys, one.in_a_set, made)

    def _ready(self, tries: list[Trying]) -> list[Trying]:
        for one in tries:
            if not one.outcomes and one.listed.has_changed():
                self._end(one, Status.later, note=STILL_WRITTEN)
        if self.lot.is_a_set and any(
            o.status in (Status.later, *OPEN) for t in tries for o in t.outcomes
        ):
            for one in tries:
                if not one.outcomes:
                    self._end(one, Status.later, note="It waits for the other files of its export.")
        return [one for one in tries if not one.outcomes]

    def _guarded(self, tries: list[Trying], step: Callable[[], None]) -> bool:
        """Take the step, and lay any error at a file's door. False if it may be any one's."""
        try:
            step()
        except Exception as error:  # even a bug in one reader must not cost the school its night
            name = origin(getattr(error, "file", ""))
            blamed = [one for one in tries if one.listed.name == name]
            if not blamed and len(tries) > 1 and not self.lot.is_a_set:
                return False
            for one in blamed or tries:
                self._stopped(one, error)
        return True

    def _look(self, one: Trying) -> None:
        one.files = one.files or gather([one.listed.path])
        remembered = self.workspace.setting(RememberedMappings)
        upload = look_at(one.files, Options(**one.answers), {}, remembered)
        of_sets = any(found.source.kind.startswith(SETS) for found in upload.found)
        one.in_a_set = of_sets and not one.files[0].parent  # a zip has its companions with it
        one.wide = of_sets or any(f.source.courses(f.table) is not None for f in upload.found)
        one.named = one.named or upload.subject() or ""
        if not one.in_a_set and not any(f.source.read and len(f.table.cells) for f in upload.found):
            self._end(one, Status.skipped, note="It has no rows.")
        elif one.listed.key in self.lot.unknown and (held := self._held_as(one)):
            self._end(one, Status.unchanged, id=held, note=HELD)
        one.upload = upload

    def _save(self, tries: list[Trying]) -> None:
        for one in tries:
            if one.upload is None:
                self._guarded([one], partial(self._look, one))
                return
        uploads = [one.upload for one in tries if one.upload]
        found = [found for upload in uploads for found in upload.found]
        if self.lot.is_a_set:
            side_by_side(found)
        if not any(one.source.read and len(one.table.cells) for one in found):
            for one in tries:
                self._end(one, Status.skipped, note="It needs the other files of its export.")
            return
        parts: dict[str, list[Part]] = {}
        routes = {one.listed.name: one.named for one in tries}
        by_name = Upload(found, []).by_course(routes)
        if doubts := {name: doubt for name in by_name if (doubt := self._doubt(name))}:
            raise Undecided(" ".join(doubts.values()), *doubts)
        for name, theirs in by_name.items():
            parts.setdefault(self._course(name), []).extend(theirs)
        receipts = add_parts(self.workspace, parts)
        self.readings.clear()
        for one, upload in zip(tries, uploads, strict=True):
            said = [*upload.skipped, *map(_answered, one.answers.items())]
            one.outcomes = [
                Outcome.of(replace(r, notes=(*said, *r.notes)))._replace(file=_path(one, r.file))
                for r in receipts
                if origin(r.label) == one.listed.name
            ] or [Outcome("", one.listed.label, Status.added, note="The other files needed it.")]

    def _stopped(self, one: Trying, error: Exception) -> None:
        if one.listed.has_changed():
            self._end(one, Status.later, note=STILL_WRITTEN)
        elif isinstance(error, Undecided):
            one.outcomes = [Outcome("", one.listed.label, Status.waiting, str(error))]
        elif isinstance(error, Question):
            self._asked(one, error)
        elif isinstance(error, AnalyticsError):
            self._end(one, Status.failed, problem=str(error))
        elif isinstance(error, OSError):
            self._end(one, Status.failed, problem=cannot_read(error))
        else:
            self._end(one, Status.failed, problem=f"StudyPath has a fault: {error!r}.")

    def _asked(self, one: Trying, question: Question) -> None:
        kind = one.upload.found[0].source.kind if one.upload else None
        answer = earlier_answer(question, kind, self._readings(one))
        answer = answer or self.lot.answers.get(question.option)
        if held := self._held_as(one):
            self._end(one, Status.unchanged, id=held, note=HELD)
        elif answer and question.option not in one.answers:
            one.answers[question.option], one.upload = answer, None
        else:
            remedy = "Answer on the Data screen, or add it with `studypath import`."
            self._end(one, Status.waiting, problem=f"{question.problem} {remedy}")

    def _held_as(self, one: Trying) -> int | None:
        """The import of this very file, if its course has one."""
        held = {reading.digest: reading.import_id for reading in self._readings(one)}
        plain = len(one.files) == 1 and not one.files[0].is_archive and not one.in_a_set
        return held.get(one.files[0].contents.digest) if held and plain else None

    def _readings(self, one: Trying) -> list[Reading]:
        name = self.lot.courses.called(one.named)
        if name not in self.readings:
            course = self.workspace.find(name)
            try:
                self.readings[name] = list(reading_hints(course).files) if course else []
            except AnalyticsError:  # a damaged course, which saving will report
                return []
        return self.readings[name]

    def _course(self, named: str) -> str:
        """This links the two, so it is only for a name that raises no `_doubt`."""
        name = self.lot.courses.called(named)
        self.named.setdefault(name, set()).add(named)
        return name

    def _doubt(self, named: str) -> str | None:
        """Why it takes a link to say which course this name stands for."""
        courses, linked = self.lot.courses, self.lot.courses.linked.get(key(named))
        if linked in courses.names:
            return None
        if course := self.workspace.find(courses.called(named)):
            return doubt_about(course)
        removed = removals.of_course(self.workspace.path, linked) if linked else ()
        if (
            any(r.kind == "alias" for r in removed)
            and not erased_from(self.workspace, named).numbers
        ):
            return "Its course was deleted. People erased there stay out only under its last name."
        # "9A essay.csv" must not make a second 9A. A subfolder's name is taken as it is.
        guessed = any(not f.subfolder and courses.meant_by(f) == named for f in self.lot.files)
        within = (n for n in self.lot.names if is_within(n, named) and not is_within(named, n))
        other = max(within, key=len, default=None) if guessed else None
        return other and f"It may be for “{other}”, or for a new course."

    def _end(self, one: Trying, status: Status, **words: Any) -> None:
        """A file that waits or fails is shown to the teachers of the course that is named here."""
        named = "" if one.wide or one.in_a_set else one.named
        if doubt := self._doubt(named):
            named, status, words = "", Status.waiting, {"problem": str(Undecided(doubt, named))}
        one.outcomes = [Outcome(self._course(named), one.listed.label, status, **words)]


def _path(one: Trying, file: str) -> str:
    return one.listed.label.removesuffix(one.listed.name) + file


def _answered(given: tuple[str, Any]) -> str:
    option, answer = given
    said = ", ".join(map(str, answer.values())) if isinstance(answer, Mapping) else answer
    return f"Read with {option.replace('_', ' ')}: {said}."
