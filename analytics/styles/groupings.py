"""Every way to split a class: by a roster column, by style or cluster, or by one dimension.

`grouping` gives each learner a label. `peer_groups` gives each enough peers to learn from.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from analytics.course import CourseView, aggregate, cached, col
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.styles.dimensions import DIMENSIONS, STYLE_ORDER, STYLE_SIGNS, pole_names, pole_of
from analytics.styles.profiles import ESTIMATE_NOTE, clusters, profiles
from analytics.styles.use import members_of, short_name, sides, use_label, use_note

CLUSTER = "cluster"
BY_STYLE = (*DIMENSIONS, "style", CLUSTER)
STATED = "stated cluster"  # for `peer_groups` only: clusters of style, and none of use
BY_CLUSTER = (CLUSTER, "style", STATED)
WHOLE_CLASS = "Whole class"
FEWEST_PEERS = 20
DROP_ORDER = ("understanding", "processing", "perception", "input")  # among equally weak leans
UNKNOWN_SIZE = 4  # a lean of unknown strength outlasts a balanced one, but not a moderate one


@aggregate
def groupings(view: CourseView) -> list[str]:
    """The names that `grouping` takes, and that label anyone in this course."""
    roster = [name for name in roster_groupings(view) if name.casefold() not in BY_STYLE]
    tables = dict.fromkeys(BY_STYLE, profiles(view)) | {CLUSTER: clusters(view)}
    return roster + [name for name, table in tables.items() if table[name].notna().any()]


def grouping(view: CourseView, by: str) -> pd.Series:
    """Each learner's label, indexed by learner_id in the order of `view.learners`, or blank."""
    name = by.strip().casefold()
    if name in BY_STYLE:
        column = _by_style(view, name).set_axis(pd.Index(view.learners[col.LEARNER])).rename(name)
        if column.isna().all():
            raise NotEnoughData(
                f"Nobody in “{view.course}” has a known {name} yet.",
                "Add questionnaire answers, or a log with more activity.",
            )
        return column
    roster = roster_groupings(view)
    for column in sorted(roster, key=lambda column: column != by):
        if column.casefold() == name:
            return roster[column]
    known = groupings(view)
    raise AnalyticsError(
        f"“{view.course}” has no “{by}” to group learners by.",
        f"Choose one of: {', '.join(known)}." if known else "Add a roster with a group column.",
    )


@aggregate
def caveat(view: CourseView, by: str | None) -> str:
    """What must be said beside a grouping whose labels come from the log. Else nothing."""
    if (name := (by or "").strip().casefold()) not in BY_STYLE:
        return ""
    notes = [ESTIMATE_NOTE] if profiles(view)["provisional"].any() else []
    if _takes_use(view, name) and clusters(view)["by_use"].any():
        notes.append(use_note(view))
    return " ".join(notes)


@cached
def roster_groupings(view: CourseView) -> pd.DataFrame:
    """Indexed by learner_id, with a column of labels for each roster column that anyone has."""
    own = view.learners.set_index(col.LEARNER)[["group", "gender"]]
    traits = view.traits.pivot(index=col.LEARNER, columns="trait", values="value")
    return own.join(traits.drop(columns=own.columns, errors="ignore")).dropna(axis=1, how="all")


@dataclass(frozen=True, eq=False)
class PeerGroup:
    label: str
    members: np.ndarray  # row numbers in `view.learners`
    served: np.ndarray  # the members who draw on this group; each learner draws on just one
    clusters: tuple[int, ...] = ()  # the numbers of those that it joins; none for the whole class
    by_use: bool = False  # they are clusters of use, not of style

    @property
    def widened(self) -> bool:
        return len(self.clusters) != 1


def cluster_groups(profiles: pd.DataFrame, fewest: int = FEWEST_PEERS) -> list[PeerGroup]:
    """Groups that between them serve each row of `profiles` once, narrowest first.

    While a learner's group has under `fewest` members, their weakest dimension is dropped.
    """
    signs = np.nan_to_num(profiles[list(DROP_ORDER)].to_numpy(dtype="float64")).astype("int64")
    # Every way to ask for a pole (+1, -1) or for either (0), numbered in base 3.
    wanted = np.array(list(product((-1, 0, 1), repeat=4)))
    digits = 3 ** np.arange(3, -1, -1)
    matches = ((wanted[:, None] == 0) | (wanted[:, None] == signs)).all(axis=2)
    large = matches.sum(axis=1) >= fewest

    kept = signs.copy()
    for weakest in np.argsort(_sizes(profiles), axis=1, kind="stable").T:
        small = np.flatnonzero(~large[(kept + 1) @ digits])
        kept[small, weakest[small]] = 0
    chosen = (kept + 1) @ digits
    groups, every = [], STYLE_SIGNS[list(DROP_ORDER)].to_numpy()
    for at in sorted(
        np.unique(chosen), key=lambda at: (-len(_poles(wanted[at])), _poles(wanted[at]))
    ):
        poles, served = _poles(wanted[at]), np.flatnonzero(chosen == at)
        within = np.flatnonzero(((wanted[at] == 0) | (wanted[at] == every)).all(axis=1)) + 1
        label, joined = ", ".join(poles) or WHOLE_CLASS, tuple(within.tolist()) if poles else ()
        groups.append(PeerGroup(label, np.flatnonzero(matches[at]), served, joined))
    return groups


@cached
def peer_groups(
    view: CourseView, by: str | None = CLUSTER, shuffle: int | None = None
) -> list[PeerGroup]:
    """By style cluster, by any other grouping, or with None the whole class as one.

    Learners whose group is too small draw on a wider one. `shuffle` is a seed that deals the
    learners at random into groups of the same sizes.
    """
    everyone = np.arange(len(view.learners))
    if by is None or len(everyone) < FEWEST_PEERS:
        found = [PeerGroup(WHOLE_CLASS, everyone, everyone)]
    elif by in BY_CLUSTER:
        found = clustered(view, by)
    else:
        found = _by_label(view, by)
    dealt = shuffled_rows(view, shuffle)
    return [
        replace(group, members=np.sort(dealt[group.members]), served=np.sort(dealt[group.served]))
        for group in found
        if len(group.served)
    ]


@cached
def clustered(view: CourseView, by: str) -> list[PeerGroup]:
    """`cluster_groups` of style, then of use if `by` takes those, then the whole class."""
    everyone = np.arange(len(view.learners))
    takes_use = by != STATED and _takes_use(view, by)
    by_use = clusters(view)["by_use"].to_numpy() if takes_use else everyone < 0
    found = [replace(g, served=g.served[~by_use[g.served]]) for g in cluster_groups(profiles(view))]
    for group in cluster_groups(sides(view)) if by_use.any() else ():
        label, served = use_label(view, group.clusters, group.members), group.served
        found.append(replace(group, label=label, served=served[by_use[served]], by_use=True))
    found = [group for group in found if group.clusters]
    rest = np.setdiff1d(everyone, [row for group in found for row in group.served])
    return [g for g in (*found, PeerGroup(WHOLE_CLASS, everyone, rest)) if len(g.served)]


def shuffled_rows(view: CourseView, shuffle: int | None) -> np.ndarray:
    """For each learner's row, the row of whoever takes their place in the shuffle."""
    rows = np.arange(len(view.learners))
    return rows if shuffle is None else np.random.default_rng(shuffle).permutation(rows)


def _takes_use(view: CourseView, name: str) -> bool:
    """Clusters always do. A style or a dimension does only where nobody's is known."""
    return name == CLUSTER or bool(profiles(view)[name].isna().all())


def _by_style(view: CourseView, name: str) -> pd.Series:
    if not _takes_use(view, name):
        known = profiles(view)[name]
        return pole_names(known, name) if name in DIMENSIONS else known
    if name not in DIMENSIONS:
        labels = {n: use_label(view, [n], rows) for n, rows in members_of(view).items()}
        numbers = clusters(view)[CLUSTER]
        return (
            numbers.map(labels).astype("str").where(clusters(view)["by_use"], numbers.astype("str"))
        )
    halves = sides(view).groupby(name).indices
    labels = {
        side: f"Use {'A' if side == 1 else 'B'} ({short_name(view, rows)})"
        for side, rows in halves.items()
    }
    return sides(view)[name].map(labels).astype("str")


def _sizes(profiles: pd.DataFrame) -> np.ndarray:
    sizes = profiles.reindex(columns=[f"{name}_size" for name in DROP_ORDER]).to_numpy("float64")
    balanced = profiles[[f"{name}_strength" for name in DROP_ORDER]].eq("balanced").to_numpy()
    return np.where(np.isnan(sizes), np.where(balanced, 0, UNKNOWN_SIZE), sizes)


def _poles(wanted: np.ndarray) -> tuple[str, ...]:
    signs = dict(zip(DROP_ORDER, wanted, strict=True))
    return tuple(pole_of(name, signs[name]) for name in STYLE_ORDER if signs[name])


def _by_label(view: CourseView, by: str) -> list[PeerGroup]:
    labels = grouping(view, by)
    rows = labels.groupby(labels.array).indices
    large = [PeerGroup(str(label), at, at) for label, at in rows.items() if len(at) >= FEWEST_PEERS]
    rest = np.flatnonzero(~labels.isin([group.label for group in large]))
    return [*large, PeerGroup(WHOLE_CLASS, np.arange(len(labels)), rest)]
