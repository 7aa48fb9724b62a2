"""Small readings of a view that the methods share."""

import numpy as np

from analytics.course import DAY, WEEK, CourseView, cached
from analytics.course.activity import codes, course_order, days_since_opened, opened, rows_in
from analytics.recommend.matrices import Square, from_pairs


@cached
def has_events(view: CourseView) -> np.ndarray:
    """For each learner, whether they have done anything, even outside any resource."""
    return np.bincount(codes(view.events)[0], minlength=len(view.learners)) > 0


@cached
def place_in_course(view: CourseView) -> np.ndarray:
    """Each resource's place in the course's order, from 0."""
    return course_order(view)["order"].to_numpy()


def divide(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Like `/`, but 0 where there is nothing to divide by."""
    return above / np.where(below == 0, np.inf, below)


def latest_step(days: np.ndarray) -> np.ndarray:
    """A mask of each learner's latest step, given the days since each first open.

    A step is all that a learner first opened at one time: a whole day, in a daily log.
    """
    return days == np.fmin.reduce(days, axis=1, keepdims=True, initial=np.inf)


def transitions(days: np.ndarray) -> Square:
    """Resources × resources: how many learners had the second in the step after the first's."""
    learner, resource = np.nonzero(days > 0)
    age = days[learner, resource].astype("float64")
    order = np.argsort(learner * age.max(initial=0) - age)  # by learner, then oldest first
    resource, age = resource[order], age[order]
    begins = np.diff(learner, prepend=-1) != 0
    new_step = begins | (np.diff(age, prepend=np.inf) != 0)
    starts = np.flatnonzero(new_step)
    # Pair each open with every open of the step before it.
    step = new_step.cumsum() - 1
    sizes = np.where(begins[starts], 0, np.diff(starts, prepend=0))[step]
    later = np.repeat(np.arange(len(step)), sizes)
    earlier = np.arange(len(later)) + np.repeat(starts[step] - sizes.cumsum(), sizes)
    return from_pairs(resource[earlier], resource[later], days.shape[1])


@cached
def class_transitions(view: CourseView) -> Square:
    """`transitions` of the whole class, over all of `view.resources`."""
    return transitions(days_since_opened(view))


@cached
def opened_in_earlier_run(view: CourseView) -> tuple[np.ndarray, int]:
    """How many of the earlier run first opened each resource in the week that matches the coming
    one, and how many of that run were ever active."""
    run = view.earlier
    if run is None or (active := opened(run).any(axis=1)).sum() < view.audience.fewest():
        return np.zeros(len(view.resources), dtype="int64"), 0
    day = (run.as_of - run.period.start) / DAY - days_since_opened(run)[active]
    start, columns = (view.as_of - view.period.start) / DAY, rows_in(run, view)
    counts = ((day >= start) & (day < start + WEEK)).sum(axis=0)
    return np.where(columns >= 0, counts[columns], 0), len(day)
