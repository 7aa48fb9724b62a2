"""What a teacher writes: links, short texts, quizzes and the pre-test."""

import secrets
from dataclasses import dataclass
from datetime import date

import pandas as pd

from analytics.course import CourseView, col
from analytics.errors import AnalyticsError
from analytics.outline import grid
from analytics.outline.quiz import Question, parse
from analytics.store.course import Course
from analytics.store.entries import AssessmentCorrection, Change, WrittenMaterial

PRE_TEST = "(pre-test)"  # kept with the materials, but no resource: it gives a prior score
LONGEST_TEXT = 20_000


@dataclass(frozen=True)
class Material:
    body: str = ""
    quiz: str = ""  # as it was typed

    @property
    def questions(self) -> tuple[Question, ...]:
        return parse(self.quiz) if self.quiz.strip() else ()


@dataclass(frozen=True)
class NewResource:
    title: str
    url: str = ""
    material: Material = Material()
    module: str = ""
    lesson: str = ""
    kind: str = ""  # else a test, a link or content, by what it holds
    format: str = ""
    required: bool = True
    opens: date | None = None
    due: date | None = None


def material_of(view: CourseView, resource_id: str) -> Material:
    materials = view.entries["materials"]
    found = materials[materials[col.RESOURCE] == resource_id]
    return Material(*found[["body", "quiz"]].iloc[0]) if len(found) else Material()


def add_resource(course: Course, new: NewResource) -> str:
    """Put a resource at the end of its lesson, and return its id.

    The draft is saved with it: alone, it would be all that is ordered or required.
    """
    view, material = course.view(), new.material
    if not new.title.strip():
        raise AnalyticsError("The item has no title.", "Give it one.")
    if not (new.url + material.body + material.quiz).strip():
        raise AnalyticsError("The item is empty.", "Give it a link, a text or questions.")
    rows, resource_id = grid.draft(view), f"own-{secrets.token_hex(4)}"
    kind = new.kind or ("test" if material.questions else "link" if new.url else "content")
    row = {name: getattr(new, name).strip() or None for name in grid.TEXTS} | {
        col.RESOURCE: resource_id,
        "kind": kind,
        "position": _last_place(rows, new) + 0.5,
        "opens": pd.Timestamp(new.opens),
        "due": pd.Timestamp(new.due) + grid.END_OF_DAY,
        "required": new.required,
        "deleted": False,
    }
    types = rows.dtypes[list(row)].to_dict()
    rows = pd.concat([rows[list(row)], pd.DataFrame([row]).astype(types)], ignore_index=True)
    rows["position"] = rows["position"].rank()
    course.save(*grid.outline_changes(view, rows), *_changes(view, rows.iloc[-1], material))
    return resource_id


def save_material(course: Course, resource_id: str, material: Material) -> None:
    """Change a resource's text or questions. Marks that were given stay as they are."""
    view = course.view()
    resources = view.resources[view.resources[col.RESOURCE] == resource_id]
    if resources.empty:
        raise AnalyticsError(f"“{course.name}” has no resource with the id “{resource_id}”.")
    course.save(*_changes(view, resources.iloc[0], material))


def save_pre_test(course: Course, typed: str) -> None:
    """Nothing typed takes the pre-test away."""
    course.save(_written(PRE_TEST, Material(quiz=typed)))


def _changes(view: CourseView, resource: pd.Series, material: Material) -> list[Change]:
    """A quiz is also an assessment of the same id, so that its mark rates its lesson."""
    resource_id = resource[col.RESOURCE]
    changes: list[Change] = [_written(resource_id, material)]
    if material.questions and resource_id not in set(view.assessments[col.ASSESSMENT]):
        facts = resource[[col.RESOURCE, "title", "due"]].dropna().to_dict()
        changes.append(AssessmentCorrection(resource_id, **facts))
    return changes


def _written(resource_id: str, material: Material) -> WrittenMaterial:
    if max(len(material.body), len(material.quiz)) > LONGEST_TEXT:
        raise AnalyticsError(
            f"A text or a quiz can have up to {LONGEST_TEXT:,} characters.",
            "Split it, or put it elsewhere and add a link.",
        )
    typed = material.quiz.strip() if material.questions else ""
    return WrittenMaterial(resource_id, material.body.strip(), typed)


def _last_place(rows: pd.DataFrame, new: NewResource) -> float:
    """Of the same lesson, else of the same module, else of the course."""
    module = rows["module"].fillna("") == new.module.strip()
    lesson = module & (rows["lesson"] == new.lesson.strip())
    for same in (lesson, module & rows["module"].notna()):
        if same.any():
            return float(rows["position"][same].max())
    return len(rows)
