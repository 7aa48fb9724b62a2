"""Who may see and do what. Every course is opened through `access_for`."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["owner", "teacher", "administrator", "researcher"]
STAFF_ROLES: tuple[Role, ...] = ("teacher", "administrator", "researcher")


@dataclass(frozen=True)
class Viewer:
    email: str
    role: Role
    sees_names: bool = False  # an administrator's separate permission

    @property
    def manages(self) -> bool:
        return self.role in ("owner", "administrator")


OWNER = Viewer("owner", "owner")  # the command line, and the one user of a laptop


@dataclass(frozen=True)
class Access:
    teaches: bool  # may change the course, and sees small groups
    individuals: bool  # may see a row per learner
    names: bool  # else pseudonyms


def access_for(viewer: Viewer, *, granted: bool) -> Access | None:
    """What a viewer may do in one course, or None if the course does not exist for them."""
    if viewer.role == "owner" or (granted and viewer.role != "researcher"):
        return Access(teaches=True, individuals=True, names=True)
    if viewer.role == "administrator":
        return Access(teaches=False, individuals=viewer.sees_names, names=viewer.sees_names)
    return Access(teaches=False, individuals=True, names=False) if granted else None
