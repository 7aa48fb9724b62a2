"""Bringing a workspace's courses up to date from a Moodle site's database."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch

import msgspec

from analytics.errors import AnalyticsError
from analytics.ingest.after_import import after_import
from analytics.ingest.archives.moodle_backup import title_of
from analytics.ingest.importing import SAME_CLASS_SHARE
from analytics.ingest.moodle_database import (
    Bookmark,
    Listing,
    LogTally,
    Site,
    SiteError,
    connected,
    read_course,
    survey,
)
from analytics.store import imports, standing, synced
from analytics.store.batch import MOODLE_DATABASE, Batch
from analytics.store.course import Course
from analytics.store.workspace import LONGEST_NAME, Workspace
from analytics.sync import moodle_teachers
from analytics.sync.linking import Undecided, doubt_about
from analytics.sync.outcome import Outcome, Status
from analytics.wording import counted


@dataclass(frozen=True)
class MoodleCourses:
    """A workspace's setting. How far each course has been read is in the course itself."""

    log: LogTally = field(default_factory=LogTally)
    brought: dict[str, str] = field(default_factory=dict)  # our course's id, by the listing's key


def sync_moodle(
    workspace: Workspace,
    url: str,
    now: int,
    *,
    only: Sequence[str] = (),
    links: Mapping[int, str] | None = None,
) -> list[Outcome]:
    """An outcome for each course. `now` is in Unix seconds.

    `only` has ids, or patterns of short names. `links` names our course for a Moodle course's id.
    """
    workspace.require_manager()
    links = links or {}
    with connected(url) as site, synced.one_run_at_a_time(workspace):
        saved = workspace.setting(MoodleCourses)
        listings, tally = survey(site, saved.log, now)
        if unknown := set(links) - {listing.id for listing in listings}:
            raise AnalyticsError(f"Moodle has no course with the id {min(unknown)}.")
        chosen = [
            listing for listing in listings if _is_among(listing, only) or listing.id in links
        ]
        if only and not chosen:
            raise AnalyticsError("No course in Moodle has such an id or short name.")
        run = _Run(workspace, site, now, listings, saved.brought, links)
        try:
            outcomes = list(run.each(chosen))
        finally:
            if (now_saved := MoodleCourses(tally, run.brought)) != saved:
                workspace.save(now_saved)
        courses = {course.course_id: course for course in workspace.courses()}
        ours = {key: courses[id_] for key, id_ in run.brought.items() if id_ in courses}
        teachers = {listing.key: listing.teachers for listing in listings}
        said = moodle_teachers.offer(
            workspace, [(course, teachers.get(key, frozenset())) for key, course in ours.items()]
        )
    gone = "It is no longer in Moodle, and stays here until it is deleted."
    outcomes += [
        Outcome(course.name, "", Status.skipped, note=gone)
        for key, course in ours.items()
        if key not in teachers
    ]
    return [
        one._replace(note=" ".join(filter(None, [one.note, said.get(one.course)])) or None)
        for one in outcomes
    ]


def _is_among(listing: Listing, only: Sequence[str]) -> bool:
    short = listing.course.get("shortname", "").casefold()
    return not only or any(one == str(listing.id) or fnmatch(short, one.casefold()) for one in only)


class _Run:
    def __init__(
        self,
        workspace: Workspace,
        site: Site,
        now: int,
        listings: list[Listing],
        brought: Mapping[str, str],
        links: Mapping[int, str],
    ) -> None:
        self.workspace, self.site, self.now, self.links = workspace, site, now, links
        self.brought = dict(brought)
        self.namesakes = Counter(_names(listing)[0].casefold() for listing in listings)
        self.courses = {course.course_id: course for course in workspace.courses()}
        self.from_files: list[tuple[Course, list[str]]] = []  # with their platforms' ids
        for course in self.courses.values():
            try:
                origin = standing.origin(course)
            except AnalyticsError:  # if it is one of Moodle's, its turn will say so
                continue
            if origin.bookmark:
                self.brought[_decoded(origin.bookmark).course] = course.course_id
            else:
                self.from_files.append((course, origin.source_courses))

    def each(self, listings: list[Listing]) -> Iterator[Outcome]:
        for at, listing in enumerate(listings):
            course = self.courses.get(self.brought.get(listing.key, ""))
            name, file = course.name if course else _names(listing)[0], _file(listing)
            try:
                yield self._one(listing, course)
            except SiteError as error:
                left = f" Not read: {counted(len(listings) - at, 'course')}, from this one on."
                yield Outcome(name, file, Status.failed, f"{error}{left}")
                return
            except AnalyticsError as error:
                status = Status.waiting if isinstance(error, Undecided) else Status.failed
                yield Outcome(name, file, status, str(error))

    def _one(self, listing: Listing, course: Course | None) -> Outcome:
        linked = self.links.get(listing.id)
        if linked:
            course = self._linked(listing, course, linked)
        elif not course and listing.key in self.brought:
            note = f"It was deleted here. --link {listing.id}=NAME brings it back."
            return Outcome(_names(listing)[0], _file(listing), Status.skipped, note=note)
        elif not course:
            course = self._begun_from_files(listing)
        follows = standing.origin(course).bookmark if course else None
        if course and follows and _decoded(follows).checksum == listing.checksum:
            return Outcome(course.name, _file(listing), Status.unchanged, kind=MOODLE_DATABASE)
        name = course.name if course else linked or self._new_name(listing)
        is_new, totals = course is None, Counter[str]()
        while True:
            batch, notes = self._read(listing, course, follows)
            with self.workspace.filling(name) as course:
                added = standing.renew(course, batch, follows)
            self.brought[listing.key], follows = course.course_id, batch.bookmark
            excluded = batch.rows_excluded + len(added.erased_lines)
            held = batch.rows_read - added.rows_new - excluded - batch.rows_rejected
            totals.update(
                rows_read=batch.rows_read,
                rows_new=added.rows_new,
                rows_held=held,
                rows_excluded=excluded,
                rows_rejected=batch.rows_rejected,
            )
            if _decoded(follows or "").checksum:
                break
        rows = counted(totals["rows_read"], "row")
        self.workspace.log("import", course.name, f"{MOODLE_DATABASE}: {rows}")
        if not is_new:
            after_import(course)
        standing.origin(course)  # so that a night with nothing new need not open it
        outcome = Outcome(course.name, _file(listing), Status.added, None, MOODLE_DATABASE)
        return outcome._replace(id=added.import_id, note=" ".join(notes), **totals)  # type: ignore[arg-type]

    def _read(
        self, listing: Listing, course: Course | None, follows: str | None
    ) -> tuple[Batch, list[str]]:
        hints = imports.reading_hints(course) if course else imports.ReadingHints()
        held = standing.members(course) if course and follows else {}
        bookmark = _decoded(follows) if follows else Bookmark(listing.key)
        return read_course(self.site, listing, bookmark, held, hints.time_zone, self.now)

    def _linked(self, listing: Listing, before: Course | None, name: str) -> Course | None:
        course = self.workspace.find(name)
        if before and course != before and standing.origin(before).bookmark:
            raise AnalyticsError(
                f"{_file(listing)} already goes into “{before.name}”.",
                "Delete that course, or undo its import from Moodle, and link it again.",
            )
        bookmark = standing.origin(course).bookmark if course else None
        if course and bookmark and _decoded(bookmark).course != listing.key:
            raise AnalyticsError(f"“{course.name}” comes from another Moodle course.")
        if course:
            self.brought = {k: id_ for k, id_ in self.brought.items() if id_ != course.course_id}
            self.brought[listing.key] = course.course_id
        return course

    def _begun_from_files(self, listing: Listing) -> Course | None:
        """The course whose files have this one's id, or else that has its name, and its class."""
        names = {name.casefold() for name in _names(listing)}
        spoken_for = {name.casefold() for name in self.links.values()}
        likely = [
            course
            for course, ids in self.from_files
            if (f"moodle:{listing.id}" in ids if ids else course.name.casefold() in names)
            and course.course_id not in self.brought.values()
            and course.name.casefold() not in spoken_for
        ]
        if not likely:
            return None
        batch, _ = self._read(listing, None, None)
        likely = [course for course in likely if _same_class(course, batch)]
        if len(likely) > 1:
            which = " or ".join(f"“{course.name}”" for course in likely)
            raise Undecided(f"It could be {which}.", listing.id)
        if likely and (doubt := doubt_about(likely[0], listing.teachers)):
            raise Undecided(doubt, listing.id)
        return likely[0] if likely else None

    def _new_name(self, listing: Listing) -> str:
        full, short = _names(listing)
        numbered = (f"{full} ({short}, {n})" for n in range(2, len(self.courses) + 3))
        tries = [*([full] if self.namesakes[full.casefold()] == 1 else []), f"{full} ({short})"]
        return next(name for name in (*tries, *numbered) if not self.workspace.find(name))


def _same_class(course: Course, batch: Batch) -> bool:
    [overlap] = imports.overlaps(course, [batch])
    enough = max(1, SAME_CLASS_SHARE * min(overlap.in_course, overlap.in_file))
    return not overlap.in_course or overlap.shared >= enough


def _names(listing: Listing) -> tuple[str, str]:
    """Its full and its short name, cut so that both fit in one of ours."""
    full, short = (title_of(listing.course.get(field)) for field in ("fullname", "shortname"))
    short = (short or str(listing.id))[: LONGEST_NAME // 4].strip()
    return (full or short)[: LONGEST_NAME * 2 // 3].strip(), short


def _file(listing: Listing) -> str:
    return f"Moodle course {listing.id}"


def _decoded(bookmark: str) -> Bookmark:
    return msgspec.json.decode(bookmark, type=Bookmark)
