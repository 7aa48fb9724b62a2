"""Where everything lies in a workspace's folder. docs/architecture.md draws it."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from analytics.store import disk

COURSES, CACHE, RUNS = "courses", "cache", "runs"
PENDING = "pending"  # work under way, which whoever comes next finishes or clears away
CATALOG, REMOVALS = "workspace.sqlite", "removals.jsonl"
# Format 1's catalog. It now holds only the format's number, so that release 1.0 knows to stop.
OLD_CATALOG = "workspace.duckdb"
OURS = (COURSES, CACHE, RUNS, PENDING, REMOVALS, "workspace.*", "sign-in*")


@dataclass(frozen=True)
class CourseFiles:
    root: Path
    course_id: str
    name: str = ""  # for messages

    @property
    def imports(self) -> Path:
        return self.beside("duckdb")

    @property
    def entries(self) -> Path:
        return self.beside("sqlite")

    @property
    def cache(self) -> Path:
        return self.root / CACHE / self.course_id

    @property
    def staging(self) -> Path:
        """Where the next `imports` and `entries` are written before they replace these."""
        return self.root / PENDING / self.course_id

    @property
    def unlisted(self) -> Path:
        """While this exists, the course's files are deleted unless the catalog lists it."""
        return self.staging.with_suffix(".unlisted")

    @property
    def deleted(self) -> Path:
        """Once this exists the course is gone, even if a full disk keeps the catalog as it was."""
        return self.staging.with_suffix(".deleted")

    @property
    def revision(self) -> str:
        """Changes with every write, in any process, and opens no file."""
        stem = f"{self.root}/{COURSES}/{self.course_id}"
        return disk.revision(f"{stem}.duckdb.stamp", f"{stem}.duckdb", f"{stem}.sqlite")

    def beside(self, suffix: str) -> Path:
        return self.root / COURSES / f"{self.course_id}.{suffix}"


def courses_on_disk(root: Path, *, but: Collection[str] = ()) -> list[CourseFiles]:
    names = os.listdir(root / COURSES)  # noqa: PTH208 (a district has thousands, and paths are slow)
    found = {name.rpartition(".")[0] for name in names if name.endswith((".duckdb", ".sqlite"))}
    return [CourseFiles(root, course_id) for course_id in sorted(found.difference(but))]


def keep_private(root: Path) -> None:
    """Shut other users out of all that is ours, and out of the folder if it holds nothing else."""
    held = [path for path in root.iterdir() if not path.name.startswith(".")]
    ours = [path for path in held if any(map(path.match, OURS))]
    for path in [*ours, root] if ours == held and root != Path.home() else ours:
        with suppress(OSError):  # it is read-only, or someone else's
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)
