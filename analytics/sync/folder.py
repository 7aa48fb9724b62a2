"""Keeping a workspace up with a folder: which files have changed, and what became of them."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from analytics.errors import AnalyticsError, NotAllowed
from analytics.ingest.routing import spelling
from analytics.jobs import EVERY_CORE, Workers, spread
from analytics.store import removals
from analytics.store.access import OWNER
from analytics.store.synced import Seen, Synced, changing, one_run_at_a_time
from analytics.store.workspace import Workspace
from analytics.sync.files import STILL_WRITTEN, Listed, cannot_read, listed
from analytics.sync.linking import Undecided
from analytics.sync.lots import Courses, Lot, Result, key
from analytics.sync.outcome import LEFT_OUT, OPEN, Outcome, Status

SAVE_SECONDS = 2.0  # a kill costs only the record of this much work, which is then done again


def sync_folder(
    workspace: Workspace,
    folder: Path | str,
    workers: Workers = EVERY_CORE,
    *,
    links: Mapping[str, str] | None = None,
    again: bool = False,
    still_for: float,
    answers: Mapping[str, Any] | None = None,
) -> list[Outcome]:
    """Add what is new or changed, or with `again` everything. A row for each file and course.

    A file must not have changed for `still_for` seconds. `answers` are fields of `Options`,
    for files that raise that question. `links` gives the course for a subfolder or other name.
    """
    root = Path(folder).expanduser().resolve()
    if workspace.viewer != OWNER:
        raise NotAllowed("A folder is synced on the server's command line.")
    if not root.is_dir():
        raise AnalyticsError(f"There is no folder at {folder}.", "Check the path.")
    if root.is_relative_to(workspace.path):
        raise AnalyticsError(f"{folder} is the workspace, or inside it.", "Name another folder.")
    with one_run_at_a_time(workspace):
        _link(workspace, links or {})
        files = list(listed(root, workspace.path))
        seen = workspace.setting(Synced).folders.get(str(root), {})
        run = _Run(workspace, root, workers, answers or {}, Courses.of(workspace), seen, again)
        try:
            run.add(run.steady(run.changed(files), still_for), files)
        finally:
            run.save(files)
    if any(one.kind == "alias" for one in removals.read(workspace.path)):
        run.blank_the_erased(files)
    return [outcome for file in files for outcome in run.outcomes[file.key]]


def _link(workspace: Workspace, links: Mapping[str, str]) -> None:
    for source, name in links.items():
        with workspace.filling(name) as course:  # a new one is made now, for files to wait in
            pass
        with changing(workspace) as synced:
            synced.courses[key(source)] = course.course_id
        workspace.log("link synced files", course.name)


@dataclass
class _Run:
    workspace: Workspace
    root: Path
    workers: Workers
    answers: Mapping[str, Any]
    courses: Courses
    seen: dict[str, Seen]  # before this run
    again: bool
    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    unsaved: Synced = field(default_factory=Synced)
    moved: set[str] = field(default_factory=set)  # the earlier keys of files that await a link

    def changed(self, files: list[Listed]) -> list[Listed]:
        """Those that must be read. A file is opened only if its size or time is new."""
        keys, changed = {file.key for file in files}, []
        vanished = {(s.digest, s.course_ids): s for k, s in self.seen.items() if k not in keys}
        ids = {name: id_ for id_, name in self.courses.names.items()}
        for file in files:
            if file.problem or file.skipped:
                status = Status.failed if file.problem else Status.skipped
                self._end(file, status, problem=file.problem or None, note=file.skipped or None)
                continue
            last = self.seen.get(file.key)
            try:
                digest = last.digest if last and last.stamp == file.stamp else file.digest()
            except OSError as error:
                self._end(file, Status.failed, problem=cannot_read(error))
                continue
            self.digests[file.key] = digest
            if last is None:  # it may only have been renamed
                last = vanished.get((digest, (ids.get(self._course(file), ""),)))
            if self.again or not last or last.digest != digest or not self._stands(file, last):
                changed.append(file)
            elif (now := replace(last, stamp=file.stamp)) != self.seen.get(file.key):
                self._remember(file, now)
        return self._not_moved(changed, keys)

    def _not_moved(self, files: list[Listed], present: set[str]) -> list[Listed]:
        """Renaming a subfolder must not make a second course, with whoever was erased in it."""
        fed = {id_ for k, seen in self.seen.items() if k in present for id_ in seen.course_ids}
        left = {
            seen.digest: (earlier, self.courses.names[seen.course_ids[0]])
            for earlier, seen in self.seen.items()
            if len(seen.course_ids) == 1 and not seen.in_a_set
            if seen.course_ids[0] not in fed and seen.course_ids[0] in self.courses.names
        }
        was = {}
        for file in files if left else ():
            name, found = self._course(file), left.get(self.digests[file.key])
            if found and name and name not in self.courses.names.values():
                self.moved.add(found[0])
                was[name] = found[1]
        for file in files if was else ():
            if (name := self._course(file)) in was:
                asked = Undecided(f"Under another name, this went into “{was[name]}”.", name)
                self._end(file, Status.waiting, problem=str(asked))
        return [file for file in files if file.key not in self.outcomes]

    def steady(self, files: list[Listed], seconds: float) -> list[Listed]:
        """Those that stay as they are until the newest is so many seconds old."""
        newest = max((file.modified for file in files), default=0)
        time.sleep(min(max(newest + seconds - time.time(), 0), seconds))
        moving = {file.key for file in files if file.has_changed()}
        for file in files:
            if file.key in moving:
                self._end(file, Status.later, note=STILL_WRITTEN)
        return [file for file in files if file.key not in moving]

    def add(self, changed: list[Listed], files: list[Listed]) -> None:
        """Whether a file is one of a set shows only once it is read, so sets go second."""
        in_sets = {k for k, seen in self.seen.items() if seen.in_a_set}
        alone = [file for file in changed if file.key not in in_sets]
        lots = _grouped(alone, lambda file: spelling(self._course(file)))
        in_sets |= {result.file.key for result in self._read(lots) if not result.outcomes}
        due = {file.inner.parent for file in changed if file.key in in_sets}
        unready = {f.inner.parent for f in files if self._status(f) is Status.later}
        readable = in_sets & self.digests.keys()
        members = [file for file in files if file.key in readable and file.inner.parent in due]
        for file in members:
            if file.inner.parent in unready:
                self._end(file, Status.later, note="Another file of its export may not be ready.")
        ready = [file for file in members if file.inner.parent not in unready]
        list(self._read(_grouped(ready, lambda file: file.inner.parent), sets=True))

    def save(self, files: list[Listed] | None = None) -> None:
        """Forget files that are gone, unless all are, as when a shared drive is not there."""
        whole = bool(files) and not any(file.problem for file in files or ())
        kept_for = {*self.moved, *(file.key for file in files or ())}
        gone = self.seen.keys() - kept_for if whole else set()
        if gone or self.unsaved.folders:
            with changing(self.workspace) as synced:
                kept = synced.folders.get(str(self.root), {})
                kept |= self.unsaved.folders.get(str(self.root), {})
                synced.folders[str(self.root)] = {k: s for k, s in kept.items() if k not in gone}
                synced.courses.update(self.unsaved.courses)
            self.unsaved = Synced()

    def blank_the_erased(self, files: list[Listed]) -> None:
        """The folder still has their names, and the receipt is often mailed."""
        from analytics.sync.waiting import blanking  # a quiet night need load no reader

        of_courses = cache(partial(blanking, self.workspace))
        for file in files:
            for at, one in enumerate(self.outcomes[file.key]):
                every = (self._course(file), *self.courses.names.values())
                blank = of_courses((one.course,) if one.course else every)
                problem, note = (text and blank(text) for text in (one.problem, one.note))
                blanked = one._replace(file=blank(one.file), problem=problem, note=note)
                self.outcomes[file.key][at] = blanked

    def _stands(self, file: Listed, last: Seen) -> bool:
        """Whether the last word on an unchanged file holds. If so, it is reported."""
        names = [self.courses.names[id_] for id_ in last.course_ids if id_ in self.courses.names]
        if last.status == LEFT_OUT:
            self._end(file, Status.skipped, note="It was left out on the Data screen.")
        elif last.course_ids and not names:
            self._end(file, Status.skipped, note="Its course was deleted.")
        elif last.status in OPEN:  # an answer given for another file may settle it now
            return False
        else:
            self.outcomes[file.key] = [
                Outcome(n, file.label, Status.unchanged) for n in names or [""]
            ]
        return True

    def _read(self, groups: list[list[Listed]], *, sets: bool = False) -> Iterator[Result]:
        if not groups:
            return
        from analytics.sync.importing import add_lot  # a quiet night need load no reader

        names = {*self.courses.names.values(), *map(self._course, chain(*groups))} - {""}

        def lot(files: list[Listed]) -> Lot:
            added = {f.key for f in files if (s := self.seen.get(f.key)) and s.status not in OPEN}
            unknown = frozenset(f.key for f in files if f.key not in added or self.again)
            path = self.workspace.path
            return Lot(path, files, self.courses, self.answers, unknown, sets, names)

        saved_at = time.monotonic()
        for results in spread(add_lot, map(lot, groups), self.workers):
            for result in results:
                self._take(result)
                yield result
            if time.monotonic() > saved_at + SAVE_SECONDS:
                self.save()
                saved_at = time.monotonic()

    def _take(self, result: Result) -> None:
        file = result.file
        self.outcomes[file.key] = result.outcomes
        if (status := self._status(file)) not in (None, Status.later):
            seen = Seen(file.stamp, self.digests[file.key], str(status), result.course_ids)
            self._remember(file, replace(seen, in_a_set=result.in_a_set, imports=result.imports))
            self.unsaved.courses.update(result.courses)
        elif result.in_a_set and file.key not in self.seen:  # a companion that waits will need it
            self._remember(file, Seen("", "", Status.later, in_a_set=True))

    def _remember(self, file: Listed, seen: Seen) -> None:
        self.unsaved.folders.setdefault(str(self.root), {})[file.key] = seen

    def _status(self, file: Listed) -> Status | None:
        return next((outcome.status for outcome in self.outcomes.get(file.key, ())), None)

    def _course(self, file: Listed) -> str:
        return self.courses.called(self.courses.meant_by(file))

    def _end(self, file: Listed, status: Status, **words: Any) -> None:
        course = self._course(file) if file.stamp or file.subfolder else ""
        self.outcomes[file.key] = [Outcome(course, file.label, status, **words)]


def _grouped(files: Iterable[Listed], by: Callable[[Listed], object]) -> list[list[Listed]]:
    groups = defaultdict(list)
    for file in files:
        groups[by(file)].append(file)
    return list(groups.values())
