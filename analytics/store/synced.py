"""What became of the files of synced folders, so that a run need open no course to know.

It holds no file, no name and no question: a file's name may be a child's, so even that is hashed.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from analytics.course.settings import decode
from analytics.store import catalog, disk, entry_tables
from analytics.store.workspace import Workspace


class Seen(msgspec.Struct, frozen=True, array_like=True):
    stamp: str  # its size and time
    digest: str
    status: str
    course_ids: tuple[str, ...] = ()  # those that it went into, or the one that it waits for
    in_a_set: bool = False  # it is read with its companions
    imports: tuple[tuple[str, int], ...] = ()  # course ids and import ids, but for those undone


@dataclass(frozen=True)
class Synced:
    folders: dict[str, dict[str, Seen]] = field(default_factory=dict)  # by hashes of inner paths
    courses: dict[str, str] = field(default_factory=dict)  # ids, by hashes of files' names for them


@contextmanager
def changing(workspace: Workspace) -> Iterator[Synced]:
    """One transaction, since a teacher may be answering while a run goes on."""
    workspace.confirm_rights()
    with catalog.writing(workspace.path) as db:
        synced = decode(Synced, entry_tables.settings(db))
        yield synced
        entry_tables.apply(db, [synced])


def keep_out(workspace: Workspace, course_id: str, import_ids: Collection[int]) -> None:
    """These imports were undone, so no restore makes their files be read again."""
    undone = {(course_id, import_id) for import_id in import_ids}
    for files, key, seen in _editing(workspace):
        files[key] = replace(seen, imports=tuple(one for one in seen.imports if one not in undone))


def rewind(workspace: Workspace, held: Mapping[str, Collection[int]]) -> None:
    """Restored courses have only these imports, so the next run must read the others' files."""
    for files, key, seen in _editing(workspace):
        if any(id_ in held and number not in held[id_] for id_, number in seen.imports):
            del files[key]


def _editing(workspace: Workspace) -> Iterator[tuple[dict[str, Seen], str, Seen]]:
    if workspace.setting(Synced).folders:
        with changing(workspace) as synced:
            for files in synced.folders.values():
                yield from ((files, key, seen) for key, seen in list(files.items()))


def one_run_at_a_time(workspace: Workspace) -> AbstractContextManager[None]:
    return disk.locked(workspace.path / "workspace.sync.lock", "Another run of sync")
