"""What people enter in a course: a class for each kind of row, to hand to `Course.save`.

Entries are kept apart from imports and survive an undo. Analyses find those that are not merged
into a view's own tables in `view.entries`, under the class's `table`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, ClassVar, Protocol, Self, TypeAlias

import pandas as pd
from msgspec import Struct

# In a correction None means "leave it", so these stand for "blank, whatever was imported".
NO_TEXT = ""
NO_TIME = datetime(1970, 1, 1)


class Entry(Struct, frozen=True):
    table: ClassVar[str]
    unique: ClassVar[tuple[str, ...]] = ()  # a new row replaces the one that has the same of these

    @classmethod
    def each(cls, rows: pd.DataFrame) -> list[Self]:
        """An entry for each row of a table whose columns are fields of this class."""
        plain = rows.astype("object").where(rows.notna(), None)
        return [cls(**row) for row in plain.to_dict("records")]

    @classmethod
    def removal(cls, **equal: Any) -> "Removal":
        """The change that deletes the rows with these values, or with none given, every row."""
        return Removal(cls, equal)


@dataclass(frozen=True)
class Removal:
    kind: type[Entry]
    equal: Mapping[str, Any]


class Settings(Protocol):
    """Any dataclass. It is stored under its class's name, which is thus part of the format."""

    __dataclass_fields__: ClassVar[dict[str, Any]]


Change: TypeAlias = Entry | Removal | Settings


class Correction(Entry, frozen=True):
    """Each field that is not None overrides what was imported. Earlier corrections stay."""


class PersonCorrection(Correction, frozen=True):
    table, unique = "people", ("learner_id",)
    learner_id: str
    name: str | None = None
    role: str | None = None
    group: str | None = None
    prior_score: float | None = None
    joined: date | None = None
    withdrawn: date | None = None
    reinstated: bool | None = None  # cancels any withdrawal


class ResourceCorrection(Correction, frozen=True):
    """With a title, it also adds a resource that no import has."""

    table, unique = "resources", ("resource_id",)
    resource_id: str
    title: str | None = None
    module: str | None = None
    lesson: str | None = None
    kind: str | None = None
    format: str | None = None
    position: float | None = None
    required: bool | None = None
    opens: datetime | None = None
    due: datetime | None = None
    url: str | None = None
    deleted: bool | None = None


class AssessmentCorrection(Correction, frozen=True):
    """With a title, it also adds a mark column that no import has."""

    table, unique = "assessments", ("assessment_id",)
    assessment_id: str
    title: str | None = None
    resource_id: str | None = None
    due: datetime | None = None
    weight: float | None = None
    is_total: bool | None = None


class Stay(Entry, frozen=True):
    """A teacher's word that someone stays, although the roster of that moment says otherwise."""

    table, unique = "stays", ("learner_id",)
    learner_id: str
    roster_at: datetime


class Event(Entry, frozen=True):
    table = "events"
    learner_id: str
    resource_id: str
    action: str
    time: datetime
    duration_seconds: float | None = None


class Mark(Entry, frozen=True):
    table = "scores"
    learner_id: str
    assessment_id: str
    score: float
    max_score: float
    time: datetime


class QuestionMark(Entry, frozen=True):
    """One answer in a quiz that was written here, marked 1 or 0. Positions count from 1."""

    table = "question_marks"
    learner_id: str
    assessment_id: str
    time: datetime
    position: int
    question: str
    answer: str
    key: str
    score: float


class StyleResult(Entry, frozen=True):
    """A dimension is +1 for pole a and -1 for pole b. Its size is 1 to 11, where that is known."""

    table = "styles"
    learner_id: str
    source: str  # teacher, short or ensemble
    time: datetime
    processing: int | None = None
    perception: int | None = None
    input: int | None = None
    understanding: int | None = None
    processing_size: int | None = None
    perception_size: int | None = None
    input_size: int | None = None
    understanding_size: int | None = None


class SurveyAnswer(Entry, frozen=True):
    table = "answers"
    learner_id: str
    survey: str
    time: datetime
    position: int
    question: str
    answer: str


class QuestionSetup(Entry, frozen=True):
    """How a teacher reads one question of a survey."""

    table, unique = "questions", ("survey", "question")
    survey: str
    question: str
    metric: str | None  # the one that it feeds
    reversed: bool  # a high answer is the bad one
    low: float
    high: float


class FollowUp(Entry, frozen=True):
    """What a teacher did about a learner on the attention list."""

    table = "followups"
    learner_id: str
    time: datetime
    action: str
    until: date | None  # the day that the name returns; None for only on a new reason
    reasons: str  # a JSON array of the keys of the reasons that it answers
    note: str | None


class MessageTemplate(Entry, frozen=True):
    table, unique = "templates", ("title",)
    title: str
    subject: str
    message: str


class Choice(Entry, frozen=True):
    table = "choices"
    learner_id: str | None  # None for the whole class
    resource_id: str
    choice: str  # pin or block
    time: datetime


class StudyGroupPlace(Entry, frozen=True):
    table, unique = "study_groups", ("learner_id",)
    learner_id: str
    place: int  # a group's number; 0 is the solo topic and -1 a free choice
    time: datetime


class WrittenMaterial(Entry, frozen=True):
    table, unique = "materials", ("resource_id",)
    resource_id: str
    body: str
    quiz: str  # as it was typed


class WrittenAnswer(Entry, frozen=True):
    table = "responses"
    learner_id: str
    resource_id: str
    time: datetime
    text: str


class Link(Entry, frozen=True):
    table = "links"
    learner_id: str
    token_hash: str


class Assignment(Entry, frozen=True):
    """A learner's arm in a trial."""

    table, unique = "assignments", ("learner_id",)
    learner_id: str
    arm: str  # recommendations or course-order
    time: datetime
    ends: date  # the trial's last day, after which the arm no longer binds
