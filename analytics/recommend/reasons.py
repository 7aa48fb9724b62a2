"""Why a resource is on a method's list: one fact that a teacher could check against the log.

Learners read these, so they give counts and never another learner's name, mark or style.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from analytics.course import DAY, WEEK, CourseView, cached
from analytics.course.activity import codes, days_since_opened, events_since, is_material, opened
from analytics.paths.sequences import Steps
from analytics.paths.tables import spelled
from analytics.recommend.choices import pins_and_blocks
from analytics.recommend.matrices import Square
from analytics.recommend.methods.style_cluster import StyleCluster
from analytics.recommend.opens import (
    latest_step,
    opened_in_earlier_run,
    place_in_course,
    transitions,
)
from analytics.recommend.picks import Evidence, Picks, classmates, some_of, still_enrolled
from analytics.styles.groupings import WHOLE_CLASS

TEACHER, OUTLINE, EARLIER_RUN = "Teacher", "Course outline", "Earlier run"
DUE_WITHIN = 14  # days
STEPS_NAMED = 4  # of a route

Source = Callable[[Picks], Evidence]


def explain(picks: Picks, preferred: Sequence[Source] = ()) -> pd.DataFrame:
    """reason, group: from the first preferred source that has one, else the most telling."""
    first = [source(picks) for source in (pinned, *preferred)]
    rest = [source(picks) for source in (due, this_week, follows, earlier_run, ever, new, order)]
    strengths = [np.where(found.strength > 0, np.inf, 0) for found in first]
    chosen = np.argmax([*strengths, *(found.strength for found in rest)], axis=0)
    evidence = first + rest
    groups = [np.broadcast_to(found.group, chosen.shape) for found in evidence]
    reasons = [(evidence[n].words(at), str(groups[n][at])) for at, n in enumerate(chosen)]
    return pd.DataFrame(reasons, columns=["reason", "group"], dtype="str")


def pinned(picks: Picks) -> Evidence:
    chosen = pins_and_blocks(picks.view)[0][picks.learner, picks.resource]
    return Evidence(chosen, lambda _: "Picked by the teacher", TEACHER)


def due(picks: Picks) -> Evidence:
    dates = picks.column("due")
    soon = dates.between(picks.view.as_of, picks.view.as_of + DUE_WITHIN * DAY).to_numpy()
    return Evidence(3.0 * soon, lambda at: f"Due on {picks.view.day(dates[at])}", OUTLINE)


def this_week(picks: Picks) -> Evidence:
    counts, size = _visitors(picks.view)[picks.resource], classmates(picks.view)
    return Evidence(
        2 * counts / max(size, 1),
        lambda at: f"{some_of(counts[at], size)} opened this in the last week",
        WHOLE_CLASS,
    )


def ever(picks: Picks) -> Evidence:
    counts = opened(picks.view)[still_enrolled(picks.view)].sum(axis=0)[picks.resource]
    size = classmates(picks.view)
    return Evidence(
        counts / max(size, 1) / 3,
        lambda at: (
            f"{some_of(counts[at], size)} {'has' if counts[at] == 1 else 'have'} opened this"
        ),
        WHOLE_CLASS,
    )


def follows(picks: Picks) -> Evidence:
    """What classmates opened next after one of the learner's latest resources."""
    view = picks.view
    moves, others = _moves(view), opened(view)[still_enrolled(view)].sum(axis=0) - 1
    # A row for each pick with each resource of its learner's latest step, the best share last.
    pick, source = np.nonzero(latest_step(days_since_opened(view))[picks.learner])
    moved = moves[source, picks.resource[pick]] if len(pick) else pick
    telling = (moved > 1) & is_material(view.resources).to_numpy(dtype=bool)[source]
    share = np.where(telling, moved / (others.clip(min=0)[source] + 2), 0)
    strength, before = np.zeros(len(picks.learner)), np.zeros(len(picks.learner), dtype="int64")
    np.maximum.at(strength, pick, share)
    best = share == strength[pick]
    np.maximum.at(before, pick[best], source[best])
    titles = view.resources["title"].tolist()

    def words(at: int) -> str:
        count = some_of(int(moves[before[at], picks.resource[at]]), others[before[at]])
        return f"{count} who opened “{titles[before[at]]}” opened this next"

    return Evidence(strength, words, WHOLE_CLASS)


def earlier_run(picks: Picks) -> Evidence:
    counts, size = opened_in_earlier_run(picks.view)
    counts = counts[picks.resource]
    return Evidence(
        counts / max(size, 1),
        lambda at: (
            f"{some_of(counts[at], size, 'learner')} in an earlier class first opened this "
            "at this point in the course"
        ),
        EARLIER_RUN,
    )


def new(picks: Picks) -> Evidence:
    dates = picks.column("opens")
    recent = (dates >= picks.view.as_of - WEEK * DAY).to_numpy()
    return Evidence(
        0.2 * recent, lambda at: f"New: released on {picks.view.day(dates[at])}", OUTLINE
    )


def order(picks: Picks) -> Evidence:
    """True of anything, so it is the last resort."""
    place, size = place_in_course(picks.view)[picks.resource] + 1, len(picks.view.resources)
    return Evidence(
        np.full(len(place), 1e-9),
        lambda at: f"Not opened yet: number {place[at]:,} of {size:,} in course order",
        OUTLINE,
    )


def route(picks: Picks) -> Evidence:
    """For `style-cluster`: a route, how many of the group took it, and its predicted rating."""
    view, titles = picks.view, picks.view.resources["title"].tolist()
    clusters = StyleCluster().fit(view).clusters()
    cluster_of, row_of, route_of = np.zeros((3, len(picks.learner)), dtype="int64")
    for number, cluster in enumerate(clusters):
        theirs = np.isin(picks.learner, cluster.group.served)
        cluster_of[theirs] = number
        row_of[theirs] = cluster.group.served.searchsorted(picks.learner[theirs])
        route_of[theirs] = cluster.offers[1][row_of[theirs], picks.resource[theirs]]

    def words(at: int) -> str:
        cluster = clusters[cluster_of[at]]
        taken = cluster.mined.routes[route_of[at]]
        alike = (
            "who use the course in a similar way"
            if cluster.group.by_use
            else "with similar preferences"
        )
        whom = "in the class" if cluster.group.label == WHOLE_CLASS else alike
        count = f"{some_of(len(taken.followers), cluster.mined.learners, 'active learner')} {whom}"
        rating = cluster.predicted[row_of[at], route_of[at]]
        rated = "" if np.isnan(rating) else f" (predicted rating {rating:.1f} of 5)"
        if len(taken.resources) == 1:
            return f"{count} have opened this{rated}"
        return f"{count} took the route {_around(taken.steps, picks.resource[at], titles)}{rated}"

    labels = np.array([cluster.group.label for cluster in clusters], dtype="object")
    return Evidence(route_of >= 0, words, labels[cluster_of])


def _around(steps: Steps, resource: int, titles: list[str]) -> str:
    """The few steps of a route that lead to a resource."""
    at = next(number for number, step in enumerate(steps) if resource in step)
    start = max(0, min(at + 2, len(steps)) - STEPS_NAMED)
    end = start + STEPS_NAMED
    return "… → " * (start > 0) + spelled(steps[start:end], titles) + " → …" * (end < len(steps))


@cached
def _visitors(view: CourseView) -> np.ndarray:
    """For each resource, how many enrolled learners opened it in the last week."""
    visited = np.zeros((len(view.learners), len(view.resources) + 1), dtype=bool)
    visited[codes(events_since(view, WEEK))] = True
    return visited[still_enrolled(view), :-1].sum(axis=0)


@cached
def _moves(view: CourseView) -> Square:
    return transitions(days_since_opened(view)[still_enrolled(view)])
