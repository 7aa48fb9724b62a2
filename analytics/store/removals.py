"""What must stay undone: erasures, ended links, and rights that were taken from staff.

They are kept as hashes in a file of their own. It is only ever added to, so no restore, deleted
course or damaged database can bring them back. It also says which courses an erasure counts in
besides its own: those split from it, and those that are deleted and made again under one name.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from analytics.store import disk
from analytics.store.layout import REMOVALS, CourseFiles
from analytics.store.sign_ins import hashed


class Removed(msgspec.Struct, frozen=True, array_like=True):
    """One line of the file. What `hash` holds depends on `kind`:

    alias    the hash of one of an erased person's ids, addresses or names
    link     the hash of a link that was ended
    staff    the hash of the address of someone who lost a right
    split    the id of the course from which this one was split
    secret   the key of this course's hashes
    deleted  the hash of this deleted course's name
    """

    kind: Literal["alias", "link", "staff", "split", "secret", "deleted"]
    course_id: str  # blank for staff
    hash: str
    number: int = 0  # of the erasure; else it orders the losses of rights, or the deletions


def record(root: Path, removed: Iterable[Removed]) -> None:
    """Call it before the change itself, so that a crash errs on the side of removing."""
    if lines := b"".join(b"\n" + msgspec.json.encode(one) for one in removed):
        path = root / REMOVALS
        with disk.locked(root / "workspace.removals.lock", "The list of erasures"):
            path.touch(0o600)
            with disk.patiently(lambda: path.open("ab")) as stream:
                stream.write(lines)
            disk.sync(path)
            disk.sync(root)


def read(root: Path) -> set[Removed]:
    path = root / REMOVALS
    return parse(disk.patiently(path.read_bytes)) if path.exists() else set()


def parse(content: bytes) -> set[Removed]:
    """A line that was cut short or damaged costs only itself."""
    found = set()
    for line in content.splitlines():
        with suppress(msgspec.DecodeError, UnicodeError):
            found.add(msgspec.json.decode(line, type=Removed))
    return found


def of_course(root: Path, course_id: str) -> set[Removed]:
    return {one for one in read(root) if one.course_id == course_id}


def tied(removed: Iterable[Removed], course_id: str) -> set[str]:
    """The ids of this course and of all that splits tie to it, deleted or not."""
    pairs = [{one.course_id, one.hash} for one in removed if one.kind == "split"]
    found = {course_id}
    while further := [pair for pair in pairs if len(pair & found) == 1]:
        found.update(*further)
    return found


def record_deletion(files: CourseFiles, secret: str | None) -> None:
    """The secret of a damaged course is not known here, but each erasure has recorded it."""
    name, id_ = hashed(files.name.casefold()), files.course_id
    gone = Removed("deleted", id_, name, len(read(files.root)))
    record(files.root, [gone, *([Removed("secret", id_, secret)] if secret else [])])


def deleted_with(removed: set[Removed], secret: str) -> set[str]:
    """The ids of the deleted courses that had this secret. A restore may have brought some back."""
    deleted = {one.course_id for one in removed if one.kind == "deleted"}
    return {id_ for id_ in deleted if Removed("secret", id_, secret) in removed}


def inherited(files: CourseFiles) -> tuple[str | None, set[tuple[str, int]]]:
    """For a new course, the secret and the `erased` rows of the last deleted one of its name."""
    removed, name = read(files.root), hashed(files.name.casefold())
    secrets = {one.course_id: one.hash for one in removed if one.kind == "secret"}
    namesakes = [one for one in removed if one.hash == name and one.course_id in secrets]
    if not namesakes:
        return None, set()
    secret = secrets[max(namesakes, key=lambda one: one.number).course_id]
    earlier = deleted_with(removed, secret)
    return secret, {
        (r.hash, r.number) for r in removed if r.kind == "alias" and r.course_id in earlier
    }


def aliases(course_id: str, hashes: Iterable[tuple[str, int]]) -> set[Removed]:
    """From rows of a course's `erased` table."""
    return {Removed("alias", course_id, hashed, number) for hashed, number in hashes}
