"""One learner at their page: what each button does, and which screen follows.

Whatever the browser sends is checked against what this learner is offered.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.instruments import Instrument
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.learner_page import submissions
from analytics.learner_page.course_map import Item, course_map
from analytics.learner_page.own_plan import OwnPlan, own_plan, stated_poles
from analytics.learners import Summary, summary
from analytics.names import untagged
from analytics.outline import quiz
from analytics.outline.materials import PRE_TEST, Material, material_of
from analytics.store.course import Course
from analytics.store.links import Write
from analytics.styles.questionnaire import QUESTIONS
from analytics.styles.study_groups import StudyGroupSettings
from analytics.trial import Trial, assign_late_joiners

Form = Mapping[str, str]


@dataclass(frozen=True)
class Reply:
    """What follows a button: the screen to show next, and anything to save first."""

    screen: str = "plan"
    about: str = ""  # a resource's id or a survey's name
    message: str = ""
    write: Write | None = None
    marked: tuple[bool, ...] = ()  # a quiz's answers, right or wrong
    signs: Mapping[str, int] = field(default_factory=dict)  # the four answers, if just given


@dataclass(frozen=True)
class Visit:
    """All that one learner is offered at this moment. The templates read it."""

    view: CourseView  # as of tomorrow, so that it holds what was done a moment ago
    teachers_view: CourseView  # which the plan is made from, so that both see the same
    learner_id: str
    now: datetime
    pretended: frozenset[str] = frozenset()  # poles chosen in a preview, which saves nothing

    @cached_property
    def name(self) -> str:
        return untagged(self.view.learner(self.learner_id)["name"], self.learner_id)

    @cached_property
    def summary(self) -> Summary:
        theirs = self.teachers_view
        is_current = not theirs.left_out.late_events
        is_current &= self.learner_id in set(theirs.enrolled[col.LEARNER])
        return summary(theirs if is_current else self.view, self.learner_id, to_them=True)

    @cached_property
    def items(self) -> dict[str, Item]:
        return {i.resource_id: i for i in course_map(self.view, self.learner_id)}

    @cached_property
    def poles(self) -> frozenset[str]:
        return self.pretended or stated_poles(self.view, self.learner_id)

    @cached_property
    def plan(self) -> OwnPlan:
        items = list(self.items.values())
        return own_plan(self.view, self.teachers_view, self.learner_id, items, self.pretended)

    @cached_property
    def surveys(self) -> dict[str, Instrument]:
        asked = submissions.open_surveys(self.view, self.learner_id, self.now.date())
        return {survey.name: survey for survey in asked}

    @cached_property
    def pre_test(self) -> Material | None:
        """The pre-test, unless the learner has a prior score already. So it is taken once."""
        test = material_of(self.view, PRE_TEST)
        untested = pd.isna(self.view.learner(self.learner_id)["prior_score"])
        return test if test.quiz and untested else None

    @property
    def tasks(self) -> StudyGroupSettings:
        return self.view.setting(StudyGroupSettings)

    @property
    def first_screen(self) -> str:
        if not self.poles:
            return "questions"
        begun = any(item.status not in ("new", "locked") for item in self.items.values())
        return "pre-test" if self.pre_test and not begun else "plan"

    def can_show(self, screen: str, about: str) -> bool:
        offered = {
            "resource": lambda: about in self.items and self.items[about].status != "locked",
            "survey": lambda: about in self.surveys,
            "pre-test": lambda: self.pre_test is not None,
        }
        return offered[screen]() if screen in offered else screen in ("plan", "map", "questions")

    def material(self, resource_id: str) -> Material:
        return material_of(self.view, resource_id)

    def response(self, resource_id: str) -> str:
        return submissions.own_response(self.view, self.learner_id, resource_id)

    def answer(self, form: Form) -> Reply:
        """The reply to a submitted form.

        `do` names the button, `about` what it is for, and `q0`, `q1`… are the chosen answers.
        """
        do, about = form.get("do", ""), form.get("about", "")
        actions: dict[str, tuple[str, Callable[[str, Form], Reply]]] = {
            "open": ("resource", self._open),
            "finish": ("resource", self._finish),
            "respond": ("resource", self._respond),
            "send quiz": ("resource", self._quiz),
            "send questions": ("questions", self._questions),
            "send pre-test": ("pre-test", self._pre_test),
            "send survey": ("survey", self._survey),
        }
        screen, action = actions.get(do, (do, lambda about, _: Reply(do, about)))
        if not self.can_show(screen, about):
            raise AnalyticsError("That is not available any more.")
        return action(about, form)

    def _open(self, resource_id: str, form: Form) -> Reply:
        # With neither a link nor a text, there is only a title to see.
        real = self.items[resource_id].url or self.material(resource_id) != Material()
        write = submissions.opening(resource_id, self.now) if real else None
        return Reply("resource", resource_id, write=write)

    def _finish(self, resource_id: str, form: Form) -> Reply:
        if self.material(resource_id).quiz:
            raise AnalyticsError("Answer the questions to finish this.")
        write = submissions.finishing(resource_id, self.now)
        return Reply(message=f"Finished: {self.items[resource_id].title}.", write=write)

    def _respond(self, resource_id: str, form: Form) -> Reply:
        task = "Reflective" in self.items[resource_id].suits and not self.material(resource_id).quiz
        text, saved = form.get("text", ""), self.response(resource_id)
        if form.get("replaces") not in (None, fingerprint(saved)) and text.strip() != saved:
            raise AnalyticsError(
                f"You saved another answer since you opened this page: “{saved}”.",
                "Save again to replace it with this one.",
            )
        write = submissions.response(resource_id, text, self.now, finishes=task)
        return Reply(message="Your answer is saved for your teacher to read.", write=write)

    def _quiz(self, resource_id: str, form: Form) -> Reply:
        material = self.material(resource_id)
        chosen = _answered(material, form)
        write = submissions.quiz_result(resource_id, material.questions, chosen, self.now)
        right = _marked(material, form)
        return Reply("resource", resource_id, write=write, marked=right)

    def _questions(self, about: str, form: Form) -> Reply:
        chosen = _all_chosen(form, [2] * len(QUESTIONS))
        signs = {q.dimension: 1 - 2 * place for q, place in zip(QUESTIONS, chosen, strict=True)}
        write = submissions.preferences(signs, self.now)
        screen = "pre-test" if self.pre_test else "plan"
        return Reply(screen, message="Thank you.", write=write, signs=signs)

    def _pre_test(self, about: str, form: Form) -> Reply:
        right = _marked(self.material(PRE_TEST), form)
        message = f"Thank you. You already knew {sum(right)} of {len(right)}."
        return Reply(message=message, write=submissions.pre_test_result(right))

    def _survey(self, name: str, form: Form) -> Reply:
        survey = self.surveys[name]
        chosen = _chosen(form, [survey.high - survey.low + 1] * len(survey.questions))
        answers = {place: survey.low + answer for place, answer in chosen.items()}
        write = submissions.survey_answers(survey, answers, self.now)
        return Reply(message="Thank you for your answers.", write=write)


def visit_now(course: Course, learner_id: str, pretended: frozenset[str] = frozenset()) -> Visit:
    """The learner's visit as of now. Someone who joined during a trial is given their arm."""
    whole = course.whole()
    now, drawn = course.now(), whole.entries["assignments"][col.LEARNER]
    if whole.setting(Trial).is_running(now.date()) and not (drawn == learner_id).any():
        assign_late_joiners(course)
        whole = course.whole()
    view, teachers_view = _through_today(whole), course.view()
    if view.is_same_as(teachers_view):  # as it is after a click, so all is worked out once
        view = teachers_view
    if learner_id not in set(view.enrolled[col.LEARNER]):
        raise NotEnoughData("This page opens on the day that its learner joins the course.")
    return Visit(view, teachers_view, learner_id, now, pretended)


@cached
def _through_today(whole: CourseView) -> CourseView:
    return whole.through_today()


def edition(material: Material) -> str:
    """A code for a quiz's wording. It comes back with the answers, to show which they are for."""
    return fingerprint(repr([(q.text, q.answers) for q in material.questions]))


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _marked(material: Material, form: Form) -> tuple[bool, ...]:
    return tuple(quiz.mark(material.questions, _answered(material, form)))


def _answered(material: Material, form: Form) -> list[int]:
    questions = material.questions
    if not questions or form.get("edition") != edition(material):
        raise AnalyticsError("Your teacher has just changed these questions.", "Please try again.")
    return _all_chosen(form, [len(q.answers) for q in questions])


def _chosen(form: Form, sizes: list[int]) -> dict[int, int]:
    """Each answered question's number, with its answer's. `sizes` counts each one's answers."""
    sent = [form.get(f"q{place}", "") for place in range(len(sizes))]
    return {n: int(answer) for n, answer in enumerate(sent) if answer in map(str, range(sizes[n]))}


def _all_chosen(form: Form, sizes: list[int]) -> list[int]:
    chosen = _chosen(form, sizes)
    if missing := [place + 1 for place in range(len(sizes)) if place not in chosen]:
        raise AnalyticsError(f"Question {missing[0]} has no answer yet.", "Choose one.")
    return list(chosen.values())
