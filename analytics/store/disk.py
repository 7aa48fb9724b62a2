"""Careful use of the disk: locks, retries, private files, and writes that survive a power cut."""

import errno
import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import duckdb
import filelock

from analytics.errors import AnalyticsError

T = TypeVar("T")
LOCK_SECONDS = 120
HELD_SECONDS = 5  # for which a virus scanner or a backup program may keep a file to itself
COARSEST_CLOCK_NS = 2 * 10**9  # FAT keeps file times to two seconds
CANNOT_WRITE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC)
OUR_MISTAKES = (
    duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError, sqlite3.ProgrammingError,
    sqlite3.IntegrityError,
)  # fmt: skip


class Damaged(OSError):
    """A file does not hold what it should."""


@contextmanager
def locked(path: Path, label: str, *, reading: bool = False, wait: bool = True) -> Iterator[None]:
    """Keep every other thread and process out, and put what goes wrong with the disk in words.

    Where no lock can be made, as on a read-only disk, a reader goes ahead without one.
    """
    try:
        with ExitStack() as held:
            try:
                lock = filelock.FileLock(path, mode=0o600)
                held.enter_context(lock.acquire(LOCK_SECONDS * wait, poll_interval=0.005))
            except OSError as error:
                if not (reading and error.errno in CANNOT_WRITE):
                    raise
            yield
    except filelock.Timeout:
        raise AnalyticsError(f"{label} is busy.", "Try again in a minute.") from None
    except OUR_MISTAKES:
        raise
    except (OSError, duckdb.Error, sqlite3.Error) as error:
        raise AnalyticsError(
            f"{label} could not be read or saved ({error}).",
            "If the disk is full or read-only, put that right. If the file is damaged, restore a "
            "backup.",
        ) from error


def is_held(error: Exception) -> bool:
    """Whether another program may merely have the file open. DuckDB says so only in words."""
    words = ("Could not set lock", "used by another process", "already open in")
    return isinstance(error, PermissionError) or any(said in str(error) for said in words)


def patiently(action: Callable[[], T]) -> T:
    """Do something to a file, and try again for a while if another program has it open."""
    deadline = time.monotonic() + HELD_SECONDS
    while True:
        try:
            return action()
        except (OSError, duckdb.IOException) as error:
            if not is_held(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is really on the disk."""
    if path.is_dir():
        with suppress(OSError):  # Windows and some network drives cannot
            _sync(path, os.O_RDONLY)
    else:
        patiently(lambda: _sync(path, os.O_RDWR))


def replace(source: Path, target: Path) -> None:
    """Put a finished file in place, for its owner alone, so that it appears whole or not at all."""
    source.chmod(0o600)
    sync(source)
    patiently(lambda: source.replace(target))
    sync(target.parent)


def remove(*paths: Path) -> None:
    """Delete whichever of these files and folders exist."""

    def attempt(path: Path) -> None:
        if path.is_dir():
            shutil.rmtree(path)
        elif path.exists():
            path.unlink(missing_ok=True)

    for path in paths:
        patiently(lambda path=path: attempt(path))  # type: ignore[misc]


def folder(path: Path) -> Path:
    """Make sure of a folder. A new one is for its owner alone."""
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def is_read_only(path: Path) -> bool:
    return not os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def stamp(path: Path) -> None:
    """Move an empty file's time on. Do it before a change: a crash then costs only a reload."""
    earlier = path.stat().st_mtime_ns if path.exists() else 0
    later = max(time.time_ns(), earlier + COARSEST_CLOCK_NS)
    path.touch(0o600)
    os.utime(path, ns=(later, later))


def revision(*paths: Path | str) -> str:
    """Differs once any of these files was written to, replaced or removed."""
    found = []
    for path in paths:
        with suppress(FileNotFoundError):
            status = os.stat(path)  # noqa: PTH116 (a district has thousands, and paths are slow)
            found.append(f"{status.st_mtime_ns}:{status.st_size}")
    return " ".join(found)


@contextmanager
def whole_file(target: Path) -> Iterator[BinaryIO]:
    """A stream that becomes the file only when it is complete and on the disk.

    Until then it has no name on Linux, so a kill leaves nothing. Elsewhere it is `.partial`.
    """
    partial, unnamed = target.with_name(f"{target.name}.partial"), None
    remove(partial)
    with suppress(AttributeError, OSError):
        unnamed = os.open(target.parent, os.O_TMPFILE | os.O_RDWR, 0o600)
    try:
        if unnamed is None:
            partial.touch(0o600)
        with os.fdopen(unnamed, "wb") if unnamed else partial.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if unnamed:  # any `src_dir_fd` makes Python follow the link in /proc
                os.link(f"/proc/self/fd/{unnamed}", partial, src_dir_fd=unnamed)
        replace(partial, target)
    finally:
        remove(partial)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
