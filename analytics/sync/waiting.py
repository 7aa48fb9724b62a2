"""The synced files that need a teacher. They stay in their folder, and are read from there."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from analytics.errors import AnalyticsError, NotAllowed
from analytics.ingest.reading.files import File, gather
from analytics.ingest.receipt import Receipt
from analytics.names import bare_id, name_key
from analytics.store import imports, removals
from analytics.store.synced import Seen, Synced, changing
from analytics.store.workspace import Workspace
from analytics.sync.files import Listed, cannot_read, listed
from analytics.sync.lots import Courses, key
from analytics.sync.outcome import LEFT_OUT, OPEN, Status


@dataclass(frozen=True)
class Waiting:
    file: Listed
    label: str  # its path, without the name of anyone who was erased
    course: str  # blank if nothing names one
    course_ids: tuple[str, ...]  # none until the course exists
    companions: tuple[Listed, ...] = ()


@dataclass(frozen=True)
class Opened:
    waiting: Waiting
    files: list[File]
    digest: str


def waiting(workspace: Workspace) -> list[Waiting]:
    """Those of the viewer's own courses. One with no course is for whoever may see every name."""
    viewer, found = workspace.viewer, []
    oversees = viewer.role == "owner" or (viewer.manages and viewer.sees_names)
    taught = {
        course.course_id: course.name for course in workspace.courses() if course.access.teaches
    }
    for root, files in workspace.setting(Synced).folders.items():
        theirs = {
            inner: seen
            for inner, seen in files.items()
            if seen.status in OPEN
            and (taught.keys() >= set(seen.course_ids) if seen.course_ids else oversees)
        }
        present = [f for f in listed(Path(root), workspace.path) if f.stamp] if theirs else []
        courses = Courses.of(workspace) if theirs else None
        for file in present:
            if courses and (seen := theirs.get(file.key)):
                name = next(map(taught.get, seen.course_ids), None) or courses.meant_by(file)
                beside = [f for f in present if f.inner.parent == file.inner.parent and f != file]
                companions = [f for f in beside if f.key in files and files[f.key].in_a_set]
                label, others = blanking(workspace, [name])(file.label), companions * seen.in_a_set
                found.append(Waiting(file, label, name, seen.course_ids, tuple(others)))
    return found


def opened(workspace: Workspace, one: Waiting) -> Opened:
    """One that has no course yet may hold anyone's learners."""
    blank = blanking(workspace, [one.course, *([] if one.course_ids else workspace.course_names())])
    try:
        digest, files = one.file.digest(), gather(f.path for f in (one.file, *one.companions))
    except OSError as error:
        raise AnalyticsError(f"{one.label}: {cannot_read(error)}") from error
    return Opened(one, [replace(f, name=blank(f.name), blank=blank) for f in files], digest)


def erasures(workspace: Workspace) -> str:
    """It changes with each one, after which a file must be `opened` afresh."""
    return str(sum(one.kind == "alias" for one in removals.read(workspace.path)))


def added(workspace: Workspace, one: Opened, receipts: list[Receipt]) -> None:
    """It waits no more. If it had no course, later files of its name go where it went."""
    file, ids = one.waiting.file, tuple(dict.fromkeys(r.course_id for r in receipts))
    made = tuple((r.course_id, r.id) for r in receipts if r.id)
    with changing(workspace) as synced:
        seen = Seen(file.stamp, one.digest, Status.added, ids, bool(one.waiting.companions), made)
        synced.folders[str(file.root)][file.key] = seen
        if one.waiting.course and not one.waiting.course_ids and len(ids) == 1:
            synced.courses[key(one.waiting.course)] = ids[0]


def leave_out(workspace: Workspace, one: Waiting) -> None:
    """Until the file changes."""
    if one not in waiting(workspace):
        raise NotAllowed("That file has changed, or waits no longer.", "Reload the page.")
    with changing(workspace) as synced:
        files = synced.folders[str(one.file.root)]
        last = files[one.file.key]
        files[one.file.key] = Seen(last.stamp, last.digest, LEFT_OUT, last.course_ids)
    workspace.log("leave out a synced file", one.course if one.course_ids else "")


def blanking(workspace: Workspace, courses: Iterable[str]) -> Callable[[str], str]:
    """A function that takes out of a cell or a sentence whoever was erased from these courses."""
    erasures = []
    for name in courses:
        with suppress(AnalyticsError):  # a damaged course must not close the screen
            erasures.append(imports.erased_from(workspace, name))

    def blank(text: str) -> str:
        for erased in (one for one in erasures if one.numbers):
            for cell in (text, *re.findall("“(.+?)”", text)):
                if erased(f"id:{bare_id(cell)}") or erased(f"name:{name_key(cell)}"):
                    text = "[erased]" if cell == text else text.replace(f"“{cell}”", "“[erased]”")
            text = erased.blank("", text, living=())
        return text

    return blank
