"""The files of a synced folder, and telling whether one has changed or is still being written."""

import hashlib
import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from analytics.store.sign_ins import hashed

READABLE = {
    ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".json",
    ".jsonl", ".ndjson", ".zip", ".mbz", ".imscc",
}  # fmt: skip
# What systems, Office and downloads under way leave lying about.
CLUTTER_BEGINS = (".", "~", "__macosx", "thumbs.db", "desktop.ini", "$recycle.bin")
CLUTTER_ENDS = ("~", ".tmp", ".part", ".partial", ".filepart", ".crdownload", ".download")
STILL_WRITTEN = "It is still being written."


@dataclass(frozen=True)
class Listed:
    root: Path
    inner: PurePosixPath
    stamp: str = ""
    skipped: str = ""  # why it is not for reading
    problem: str = ""  # why it cannot be read

    @property
    def path(self) -> Path:
        return self.root / self.inner

    @cached_property
    def key(self) -> str:
        return hashed(ascii(str(self.inner)))[:24]

    @property
    def name(self) -> str:
        return self.inner.name

    @property
    def label(self) -> str:
        return printable(str(self.inner))

    @property
    def subfolder(self) -> str:
        return self.inner.parts[0] if len(self.inner.parts) > 1 else ""

    def has_changed(self) -> bool:
        """Since it was listed."""
        try:
            return _stamp(self.path.lstat()) != self.stamp
        except OSError:
            return True

    def digest(self) -> str:
        with self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:32]

    @property
    def modified(self) -> float:
        return int(self.stamp.partition(":")[2]) / 1e9


def listed(root: Path, workspace: Path, folder: Path | None = None) -> Iterator[Listed]:
    """Every file but for clutter, in the order of their paths."""
    folder = folder or root
    try:
        found = [(entry.name, entry.stat(follow_symlinks=False)) for entry in os.scandir(folder)]
    except OSError as error:
        yield Listed(root, _inner(folder, root), problem=cannot_read(error))
        return
    for name, status in sorted(found):
        path, lower = folder / name, name.lower()
        hidden = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        if hidden or lower.startswith(CLUTTER_BEGINS) or lower.endswith(CLUTTER_ENDS):
            continue
        if printable(name) != name:
            yield Listed(root, _inner(path, root), problem="Its name is garbled. Rename it.")
        elif stat.S_ISDIR(status.st_mode):
            yield from listed(root, workspace, path) if path != workspace else ()
        elif stat.S_ISLNK(status.st_mode):  # it could lead to another teacher's files
            yield Listed(root, _inner(path, root), skipped="It is a link. Links are not followed.")
        elif not stat.S_ISREG(status.st_mode) or path.suffix.lower() not in READABLE:
            yield Listed(root, _inner(path, root), skipped="It is not a table or a zip.")
        else:
            yield Listed(root, _inner(path, root), _stamp(status))


def cannot_read(error: OSError) -> str:
    return f"It cannot be read ({error.strerror}). Check its permissions."


def printable(name: str) -> str:
    """A name that was saved in another encoding has bytes that no table can hold."""
    return os.fsencode(name).decode(errors="replace")


def _inner(path: Path, root: Path) -> PurePosixPath:
    return PurePosixPath(path.relative_to(root).as_posix())


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"
