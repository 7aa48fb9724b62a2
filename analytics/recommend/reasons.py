"""Why a resource is on a list: one fact that a teacher could check against the log.

Learners read these, so they give counts and never another learner's name, mark or style.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics import wording
from analytics.recommend.choices import pins_and_blocks
from analytics.recommend.earlier_run import opened_then
from analytics.recommend.groups import WHOLE_CLASS
from analytics.recommend.methods.markov import latest_step, transitions
from analytics.recommend.methods.style_cluster import StyleCluster
from analytics.recommend.opens import WEEK, days_since_opened, opened, place_in_course
from analytics.view import CourseView, cached
from analytics.view.activity import codes
from analytics.view.course_view import DAY

TEACHER, OUTLINE, EARLIER_RUN = "Teacher", "Course outline", "Earlier run"
DUE_WITHIN = 14  # days
STEPS_NAMED = 4


@dataclass(frozen=True, eq=False)
class Picks:
    """Pairs of row numbers in `view.learners` and `view.resources`: unopened, of the enrolled."""

    view: CourseView
    learner: np.ndarray
    resource: np.ndarray

    def column(self, name: str) -> pd.Series:
        return self.view.resources[name].iloc[self.resource].reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class Evidence:
    strength: np.ndarray  # for each pick; 0 where this has nothing to say
    words: Callable[[int], str]  # for one pick
    group: str | np.ndarray  # whom it draws on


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
    return Evidence(3.0 * soon, lambda at: f"Due on {wording.day(dates[at], year=False)}", OUTLINE)


def required(picks: Picks) -> Evidence:
    dates = picks.column("due")

    def words(at: int) -> str:
        late = dates[at] < picks.view.as_of
        when = f"was due on {wording.day(dates[at], year=False)}" if late else "not opened yet"
        return f"Required, and {when}"

    return Evidence(picks.column("required").to_numpy(dtype=bool), words, OUTLINE)


def this_week(picks: Picks) -> Evidence:
    counts, size = _visitors(picks.view)[picks.resource], classmates(picks.view)
    return Evidence(
        2 * counts / max(size, 1),
        lambda at: f"{_some_of(counts[at], size)} opened this in the last week",
        WHOLE_CLASS,
    )


def ever(picks: Picks) -> Evidence:
    counts = opened(picks.view)[still_enrolled(picks.view)].sum(axis=0)[picks.resource]
    size = classmates(picks.view)
    return Evidence(
        counts / max(size, 1) / 3,
        lambda at: (
            f"{_some_of(counts[at], size)} {'has' if counts[at] == 1 else 'have'} opened this"
        ),
        WHOLE_CLASS,
    )


def follows(picks: Picks) -> Evidence:
    """What classmates opened next after one of the learner's latest resources."""
    view = picks.view
    moves, others = _moves(view), opened(view)[still_enrolled(view)].sum(axis=0) - 1
    shares = np.where(moves > 1, moves / (others[:, None] + 2), 0)
    # A row for each pick with each resource of its learner's latest step, the best share last.
    pick, source = np.nonzero(latest_step(days_since_opened(view))[picks.learner])
    share = shares[source, picks.resource[pick]]
    strength, before = np.zeros(len(picks.learner)), np.zeros(len(picks.learner), dtype="int64")
    np.maximum.at(strength, pick, share)
    best = share == strength[pick]
    np.maximum.at(before, pick[best], source[best])
    titles = view.resources["title"].tolist()

    def words(at: int) -> str:
        count = _some_of(moves[before[at], picks.resource[at]], others[before[at]])
        return f"After “{titles[before[at]]}”, {count} who opened it went on to this"

    return Evidence(strength, words, WHOLE_CLASS)


def earlier_run(picks: Picks) -> Evidence:
    counts, size = opened_then(picks.view, picks.view.as_of)
    counts = counts[picks.resource]
    return Evidence(
        counts / max(size, 1),
        lambda at: (
            f"{_some_of(counts[at], size, 'learner')} in an earlier class first opened this "
            "at this point in the course"
        ),
        EARLIER_RUN,
    )


def new(picks: Picks) -> Evidence:
    dates = picks.column("opens")
    recent = (dates >= picks.view.as_of - WEEK * DAY).to_numpy()
    return Evidence(
        0.2 * recent, lambda at: f"New: released on {wording.day(dates[at], year=False)}", OUTLINE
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
    """The route that `style-cluster` drew on, and its predicted rating."""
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
        taken, size = cluster.routes[route_of[at]], len(cluster.group.members)
        whom = "in the class" if size == len(view.learners) else "with similar preferences"
        count = f"{_some_of(len(taken.followers), size, 'learner')} {whom}"
        rating = cluster.predicted[row_of[at], route_of[at]]
        rated = "" if np.isnan(rating) else f" (predicted rating {rating:.1f} of 5)"
        if len(taken.resources) == 1:
            return f"{count} have opened this{rated}"
        return f"{count} took the route {_around(taken.steps, picks.resource[at], titles)}{rated}"

    labels = np.array([cluster.group.label for cluster in clusters], dtype="object")
    return Evidence(route_of >= 0, words, labels[cluster_of])


def still_enrolled(view: CourseView) -> np.ndarray:
    return view.learners["withdrawn"].isna().to_numpy()


def classmates(view: CourseView) -> int:
    """Everyone still enrolled, less the reader."""
    return len(view.enrolled) - 1


@cached
def _visitors(view: CourseView) -> np.ndarray:
    """For each resource, how many enrolled learners opened it in the last week."""
    week = view.events.iloc[view.events["time"].searchsorted(view.as_of - WEEK * DAY) :]
    visited = np.zeros((len(view.learners), len(view.resources) + 1), dtype=bool)
    visited[codes(week)] = True
    return visited[still_enrolled(view), :-1].sum(axis=0)


@cached
def _moves(view: CourseView) -> np.ndarray:
    return transitions(days_since_opened(view)[still_enrolled(view)])


def _some_of(count: int, size: int, noun: str = "classmate") -> str:
    return f"{count:,} of {wording.counted(size, noun)}"


def _around(steps: Sequence[Sequence[int]], resource: int, titles: list[str]) -> str:
    """The few steps of a route that lead to a resource."""
    at = next(number for number, step in enumerate(steps) if resource in step)
    start = max(0, min(at + 2, len(steps)) - STEPS_NAMED)
    named = [
        " + ".join(f"“{titles[item]}”" for item in step) for step in steps[start:][:STEPS_NAMED]
    ]
    return " → ".join(["…"] * (start > 0) + named + ["…"] * (start + STEPS_NAMED < len(steps)))
