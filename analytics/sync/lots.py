"""What a worker is handed and hands back, and the course that a path stands for."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analytics.ingest.routing import course_for, known_as, spelling
from analytics.store.sign_ins import hashed
from analytics.store.synced import Synced
from analytics.store.workspace import Workspace
from analytics.sync.files import Listed
from analytics.sync.outcome import Outcome


@dataclass(frozen=True)
class Courses:
    names: dict[str, str]  # by id
    linked: dict[str, str]  # ids, even of deleted ones, by the `key` of each name that meant them

    @classmethod
    def of(cls, workspace: Workspace) -> "Courses":
        names = {course.course_id: course.name for course in workspace.courses()}
        return cls(names, workspace.setting(Synced).courses)

    def called(self, name: str) -> str:
        """A link comes first, or a new course could take another's files by taking its name."""
        linked = self.names.get(self.linked.get(key(name), ""))
        return linked or known_as(name, self.names.values()) or name

    def meant_by(self, file: Listed) -> str:
        """As the path has it. Blank if it says nothing."""
        return file.subfolder or course_for(file.name, self.names.values())


@dataclass(frozen=True)
class Lot:
    """The changed files of one course, or the files of a set such as OneRoster's."""

    workspace: Path
    files: list[Listed]
    courses: Courses
    answers: Mapping[str, Any]  # for questions that the course has no earlier answer to
    unknown: frozenset[str]  # the keys of files that no run has added
    is_a_set: bool
    names: set[str]  # of the courses that there are, or that this run may make


@dataclass(frozen=True)
class Result:
    file: Listed
    outcomes: list[Outcome]  # none for a file that must be read with the rest of its set
    course_ids: tuple[str, ...]
    courses: dict[str, str]  # for `Synced.courses`
    in_a_set: bool
    imports: tuple[tuple[str, int], ...]


def key(name: str) -> str:
    return hashed(spelling(name))[:24]
