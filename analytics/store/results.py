"""Computed results, as files in a bounded cache that may be deleted at any time."""

import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from analytics.course import CourseView
from analytics.errors import AnalyticsError
from analytics.store import database, disk
from analytics.store.layout import CourseFiles

MEGABYTE = 2**20
COURSE_BYTES, WORKSPACE_BYTES = 32 * MEGABYTE, 2048 * MEGABYTE
SMALLEST_BYTES = 64_000  # what a file counts as at least, which bounds their number


def read(files: CourseFiles, name: str) -> bytes | None:
    with suppress(OSError):
        return (files.cache / name).read_bytes()
    return None


def write(files: CourseFiles, revision: str, name: str, content: bytes) -> None:
    """Keep a result that was computed from this revision, unless the disk will not take it."""
    with suppress(AnalyticsError), database.locked(files):
        if files.revision == revision:  # else someone may have been erased meanwhile
            disk.folder(files.cache.parent)
            draft = disk.folder(files.cache) / "draft"
            try:
                draft.write_bytes(content)
                draft.replace(files.cache / name)
            finally:
                draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class CourseStore:
    """A view's way back into the store: to the results kept for it, and to linked courses.

    Two are equal if they lead to the same linked courses, so that results can pass between them.
    """

    files: CourseFiles
    revision: str = field(compare=False)
    open_other: Callable[[str], tuple[CourseFiles, str, CourseView | None]] = field(compare=False)
    # The linked courses that results have drawn on, each with its revision at that time.
    consulted: dict[CourseFiles, str] = field(default_factory=dict, compare=False)
    lineage: object = field(default_factory=object)  # new once a linked course has changed

    @property
    def is_current(self) -> bool:
        """False once this course has changed, or another that its results drew on."""
        return self.files.revision == self.revision and self._others_stand

    @property
    def _others_stand(self) -> bool:
        return all(files.revision == seen for files, seen in self.consulted.copy().items())

    def renewed(self) -> "CourseStore":
        """For the course as it is now. Call it under the course's lock."""
        if self._others_stand:
            return replace(self, revision=self.files.revision)
        return CourseStore(self.files, self.files.revision, self.open_other)

    def other_course(self, course_id: str) -> CourseView | None:
        files, revision, view = self.open_other(course_id)
        self.consulted.setdefault(files, revision)
        return view

    def recall(self, key: str) -> pd.DataFrame | None:
        if content := read(self.files, f"{key}.parquet"):
            with suppress(pa.ArrowException, OSError):  # a damaged result is computed again
                return pd.read_parquet(io.BytesIO(content), page_checksum_verification=True)
        return None

    def keep(self, key: str, result: pd.DataFrame) -> None:
        content, cache = result.to_parquet(write_page_checksum=True), self.files.cache
        write(self.files, self.revision, f"{key}.parquet", content)
        with suppress(OSError):  # another process may be trimming too
            _trim(cache.glob("*.parquet"), max(COURSE_BYTES, len(content) + 4 * MEGABYTE))
            _trim(cache.parent.glob("*/*.parquet"), WORKSPACE_BYTES)


def _trim(paths: Iterable[Path], room: int) -> None:
    """Keep the newest results that fit."""
    found = [(path.stat(), path) for path in paths]
    for status, path in sorted(found, key=lambda pair: -pair[0].st_mtime_ns):
        if (size := max(status.st_size, SMALLEST_BYTES)) <= room:
            room -= size
        else:
            path.unlink()
