"""Work out ahead of time what pages would otherwise compute at someone's first click."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from analytics.cohorts import COHORTS, summarise
from analytics.cohorts.characteristics import RECORDS
from analytics.course import Audience, CourseView
from analytics.course.activity import opened
from analytics.course.cache import keep
from analytics.errors import AnalyticsError
from analytics.jobs import EVERY_CORE, Workers, portable, spread
from analytics.people import standing
from analytics.recommend.lists import class_scores
from analytics.recommend.methods.adaptive import Adaptive
from analytics.store.course import Course
from analytics.store.directory import MEMBERS
from analytics.store.overviews import COUNTS, Overview, Summary
from analytics.store.workspace import Workspace

# Holds no rows: it only records at which revision each course's recommender was fitted.
FITTED = Overview("fitted", lambda course: [])
# These need real ids, which no worker is sent.
MADE_HERE = (COUNTS, MEMBERS, RECORDS)
OVERVIEWS = (*MADE_HERE, COHORTS, FITTED)


@dataclass(frozen=True)
class Computed:
    """What a worker sends back. It holds no ids, so it fits the real view as well."""

    summary: Summary
    fit: pd.DataFrame | None = None
    scores: pd.DataFrame | None = None


def refresh(
    workspace: Workspace,
    workers: Workers = EVERY_CORE,
    report: Callable[[float, str], object] = lambda done, doing: None,
) -> pd.DataFrame:
    """Sum up and fit every course that has changed. Returns course and problem for each of those.

    An unchanged course is opened only if a date has passed that bears on its learners.
    """
    stale = [c for c in workspace.courses() if any(o.kept(c) is None for o in OVERVIEWS)]
    awaited: deque[tuple[Course, str, CourseView]] = deque()
    problems = {}

    def jobs() -> Iterator[CourseView]:
        for course in stale:
            try:
                version, view = course.files.revision, course.view()
                job = portable(view)
                for overview in MADE_HERE:
                    overview.of(course)
            except AnalyticsError as error:
                problems[course.name] = str(error)
                continue
            standing.of_all([course])  # while its view is in memory
            awaited.append((course, version, view))
            yield job

    def watch(finished: int) -> None:
        report(finished / max(len(stale), 1), f"Refreshed {finished} of {len(stale)}")

    for computed in spread(partial(_compute, workspace.audience()), jobs(), workers, watch):
        course, version, view = awaited.popleft()
        if computed.fit is not None and computed.scores is not None:
            Adaptive().fit(view).kept_fit(computed.fit)
            keep(computed.scores, class_scores, view)
        COHORTS.save(course, version, computed.summary)
        FITTED.save(course, version, [])
    standing.of_all(workspace.courses())  # a due date that passed calls for no new fit
    rows = [(course.name, problems.get(course.name)) for course in stale]
    return pd.DataFrame(rows, columns=["course", "problem"])


def _compute(outsiders: Audience, view: CourseView) -> Computed:
    summary = summarise(view, outsiders)
    if not opened(view).any():
        return Computed(summary)
    return Computed(summary, Adaptive().fit(view).kept_fit(), class_scores(view))
