"""Whose paths to mine, and through which part of the course."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col, kept
from analytics.course.activity import course_order, first_opens
from analytics.course.audience import Audience
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.paths.apriori import Pattern, Patterns, mine_patterns
from analytics.paths.mining import Budget
from analytics.paths.routes import FEWEST_LEARNERS, MIN_SUPPORT, mine_routes
from analytics.paths.sequences import Sequences, Steps, sequences, transactions
from analytics.progress.completion import require_log
from analytics.styles.groupings import WHOLE_CLASS, PeerGroup, clustered, grouping

EVERYONE = "all"

Mode = Literal["route", "apriori"]

COLUMNS = (
    "cluster", "pattern", "learners", "support", "out_of", "steps", "resource_ids", "pooled",
    "found", "stopped_short", "about",
)  # fmt: skip
STOPPED_SHORT = (
    "The search stopped short at its limit: the counts are right, but these may be only pieces "
    "of longer patterns. Raise the minimum support, or mine one module at a time."
)


@dataclass(frozen=True, eq=False)
class PathGroup:
    name: str  # a cluster's number, a roster's label, what pooled clusters share, or "all"
    label: str  # fit to show
    members: np.ndarray  # row numbers in `view.learners`
    pooled: bool = False  # it stands in for clusters too small to mine alone


@cached
def path_groups(view: CourseView, by: str | None) -> list[PathGroup]:
    """The whole class, the clusters, or the groups of any other grouping."""
    if by is None:
        view.audience.require(len(view.learners))
        return [PathGroup(EVERYONE, WHOLE_CLASS, np.arange(len(view.learners)))]
    # Pooled clusters overlap, and the difference between two could be a group that is hidden.
    if by.casefold() in ("style", "cluster") and not view.audience.note:
        return [
            PathGroup(_name(g), g.label, g.members, g.widened)
            for g in clustered(view, by.casefold())
        ]
    labels = view.audience.shown(grouping(view, by))
    return [
        PathGroup(str(label), str(label), rows)
        for label, rows in labels.groupby(labels).indices.items()
    ]


@cached
def modules(view: CourseView) -> list[str]:
    """Those that anyone has opened, in the course's order."""
    resources = course_order(view).sort_values("order")
    return list(resources.loc[resources["opened_by"] > 0, "module"].dropna().unique())


def in_part(view: CourseView, whole: Sequences, part: str | None) -> Sequences:
    """The sequences within one module or lesson, by its name; with None, the whole course."""
    if part is None:
        return whole
    for column in ("module", "lesson_title"):
        names: pd.Series = view.resources[column]
        for inside in (names == part, names.str.casefold() == part.strip().casefold()):
            if inside.any():
                return whole.within(inside.to_numpy(dtype=bool))
    known = ", ".join(modules(view)[:20])
    raise AnalyticsError(
        f"“{view.course}” has no module or lesson called “{part}”.",
        f"Its modules are: {known}." if known else "Add a catalogue with a module column.",
    )


@kept
def path_table(
    view: CourseView,
    mode: Mode = "route",
    min_support: float = MIN_SUPPORT,
    *,
    by: str | None = "cluster",
    part: str | None = None,
    revisits: bool = False,
    top: int | None = None,
) -> pd.DataFrame:
    """`group_table` for each group in turn; `by=None` takes all learners together."""
    if mode not in get_args(Mode):
        raise AnalyticsError(f"“{mode}” is no way to mine paths.", "Choose route or apriori.")
    require_opens(view)
    chosen = path_groups(view, by)
    tables = [
        group_table(view, group, mode, min_support, part, revisits, top, sharing=len(chosen))
        for group in chosen
    ]
    filled = [table for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=list(COLUMNS))


@cached
def group_table(
    view: CourseView,
    group: PathGroup,
    mode: Mode,
    min_support: float,
    part: str | None = None,
    revisits: bool = False,
    top: int | None = None,
    sharing: int = 1,
) -> pd.DataFrame:
    """A group's `top` maximal patterns, on a budget that it is `sharing` with so many groups.

    `learners` of the `out_of` who opened anything have the pattern, and `support` is that share.
    `found` counts the group's patterns, shown or not.
    """
    read = sequences if mode == "route" else transactions
    theirs = in_part(view, read(view, revisits=revisits).only(group.members), part)
    budget = Budget().part(sharing)
    if mode == "route":
        mined = _routes(theirs, min_support, view.audience, top, budget)
    else:
        fewest = view.audience.fewest()
        mined = mine_patterns(theirs, min_support, at_least=fewest, top=top, budget=budget)
    titles, ids = view.resources["title"].tolist(), view.resources[col.RESOURCE].tolist()
    rows = [
        (spelled(steps, titles), count, count / mined.learners, len(steps), spelled(steps, ids))
        for steps, count in mined.patterns
    ]
    table = pd.DataFrame(rows, columns=["pattern", "learners", "support", "steps", "resource_ids"])
    facts = {"out_of": mined.learners, "found": mined.found, "stopped_short": mined.stopped_short}
    return table.assign(cluster=group.name, about=group.label, pooled=group.pooled, **facts)[
        list(COLUMNS)
    ]


def spelled(steps: Steps, names: Sequence[str]) -> str:
    """Such as "Intro → (Notes + Quiz)", where the last two were opened on one day."""
    return " → ".join(
        [
            names[step[0]] if len(step) == 1 else f"({' + '.join([names[at] for at in step])})"
            for step in steps
        ]
    )


def require_opens(view: CourseView) -> None:
    require_log(view)
    if first_opens(view).empty:
        raise NotEnoughData(
            "Nobody has opened anything yet.", view.remedy("Add the course's access log.")
        )


def _name(peers: PeerGroup) -> str:
    if peers.by_use or not peers.widened:
        return "+".join(map(str, peers.clusters))
    return peers.label if peers.clusters else EVERYONE


def _routes(
    theirs: Sequences, min_support: float, audience: Audience, top: int | None, budget: Budget
) -> Patterns:
    fewest = audience.fewest(FEWEST_LEARNERS)
    mined = mine_routes(theirs, min_support, at_least=fewest, budget=budget)
    # A lone step is maximal too, but someone who asks for the top few wants to see routes.
    routes = sorted(mined.routes, key=lambda route: len(route.steps) == 1)[:top]
    patterns = [Pattern(route.steps, len(route.followers)) for route in routes]
    return Patterns(patterns, len(mined.routes), mined.learners, mined.stopped_short)
