"""What a learner's page records.

Each function checks what was sent, and returns a `Write` for `store.links.record`, which alone
says whose it is. A preview simply drops it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from analytics.course import CourseView, col
from analytics.course.instruments import INSTRUMENTS, SATISFACTION, Instrument
from analytics.errors import AnalyticsError
from analytics.outline import quiz
from analytics.store.entries import (
    Change,
    Event,
    Mark,
    PersonCorrection,
    QuestionMark,
    SurveyAnswer,
    WrittenAnswer,
)
from analytics.store.links import Write
from analytics.styles.questionnaire import short_result
from analytics.trial import Trial

LONGEST_ANSWER = 5_000
AROUND_TRIAL_END = timedelta(days=7)


@dataclass(frozen=True)
class PageSettings:
    surveys: tuple[str, ...] = ()  # the names of those that learners are asked


def open_surveys(view: CourseView, learner_id: str, today: date) -> list[Instrument]:
    """Those the learner has yet to answer. A trial asks about satisfaction around its end."""
    names, ends = set(view.setting(PageSettings).surveys), view.setting(Trial).ends
    answers = view.answers[view.answers[col.LEARNER] == learner_id]
    names -= set(answers["survey"])
    if ends and abs(today - ends) <= AROUND_TRIAL_END:
        lately = answers["time"] >= datetime.combine(ends - AROUND_TRIAL_END, datetime.min.time())
        names |= {SATISFACTION.name} - set(answers["survey"][lately])
    return [survey for name, survey in INSTRUMENTS.items() if name in names]


def own_response(view: CourseView, learner_id: str, resource_id: str) -> str:
    rows = view.entries["responses"]
    theirs = rows["text"][(rows[col.LEARNER] == learner_id) & (rows[col.RESOURCE] == resource_id)]
    return str(theirs.iloc[-1]) if len(theirs) else ""


def opening(resource_id: str, now: datetime) -> Write:
    return lambda learner_id: [Event(learner_id, resource_id, "view", now)]


def finishing(resource_id: str, now: datetime) -> Write:
    return lambda learner_id: [_ending(learner_id, resource_id, "complete", now)]


def quiz_result(
    resource_id: str, questions: Sequence[quiz.Question], chosen: Sequence[int], now: datetime
) -> Write:
    right = quiz.mark(questions, chosen)
    answers = [
        (
            place + 1,
            one.text,
            one.answers[chosen[place]],
            one.answers[one.right],
            float(right[place]),
        )
        for place, one in enumerate(questions)
    ]
    return lambda learner_id: [
        Mark(learner_id, resource_id, sum(right), len(right), now),
        *(QuestionMark(learner_id, resource_id, now, *answer) for answer in answers),
        _ending(learner_id, resource_id, "submit", now),
        _ending(learner_id, resource_id, "complete", now),
    ]


def pre_test_result(right: Sequence[bool]) -> Write:
    score = 100 * sum(right) / len(right)
    return lambda learner_id: [PersonCorrection(learner_id, prior_score=score)]


def preferences(signs: Mapping[str, int], now: datetime) -> Write:
    return lambda learner_id: [short_result(learner_id, signs, now)]


def response(resource_id: str, text: str, now: datetime, *, finishes: bool) -> Write:
    """A written answer, which replaces the learner's earlier one."""
    text = text.replace("\x00", "").strip()
    if not 0 < len(text) <= LONGEST_ANSWER:
        raise AnalyticsError(f"Write your answer in the box, in up to {LONGEST_ANSWER:,} letters.")

    return lambda learner_id: [
        WrittenAnswer.removal(learner_id=learner_id, resource_id=resource_id),
        WrittenAnswer(learner_id, resource_id, now, text),
        *([_ending(learner_id, resource_id, "complete", now)] if finishes else []),
    ]


def survey_answers(survey: Instrument, answers: Mapping[int, int], now: datetime) -> Write:
    """From a question's place to its answer. Questions may be left out."""
    if not answers:
        raise AnalyticsError("Answer at least one question.")

    def write(learner_id: str) -> list[Change]:
        rows = [
            SurveyAnswer(learner_id, survey.name, now, at, survey.questions[at].text, str(answer))
            for at, answer in answers.items()
        ]
        return [SurveyAnswer.removal(learner_id=learner_id, survey=survey.name), *rows]

    return write


def _ending(learner_id: str, resource_id: str, action: str, now: datetime) -> Event:
    """An opening lasts until the next event, but the wait after finishing is not time spent."""
    return Event(learner_id, resource_id, action, now, duration_seconds=0.0)
