"""The intermediate tables of `style-cluster`, for anyone who wants to follow the paper."""

from collections import defaultdict

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.errors import NotEnoughData
from analytics.paths.phases import phases
from analytics.paths.routes import FEWEST_LEARNERS
from analytics.paths.sequences import Steps, sequences
from analytics.paths.tables import require_opens, spelled
from analytics.recommend import ratings
from analytics.recommend.methods import pearson
from analytics.recommend.methods.style_cluster import Cluster, StyleCluster
from analytics.stats.comparison import present
from analytics.styles import profiles
from analytics.styles.dimensions import STYLES, style_name
from analytics.styles.groupings import FEWEST_PEERS
from analytics.wording import counted, in_order

MOST_PEERS = 10
STYLE_CLUSTERS = {style: f"{n} ({style_name(style)})" for n, style in enumerate(STYLES, start=1)}


def clusters(view: CourseView) -> dict[str, Cluster]:
    """The groups that the method works in, by label, narrowest first."""
    require_opens(view)
    view.audience.require(len(view.learners))
    return {cluster.group.label: cluster for cluster in StyleCluster().fit(view).clusters()}


def cluster_of(view: CourseView, learner_id: str) -> Cluster:
    row = view.learner(learner_id).name
    return next(cluster for cluster in clusters(view).values() if row in cluster.group.served)


def summary(view: CourseView) -> str:
    """How the class is split. The wider groups overlap, so they are not counted as clusters."""
    placed = _placed(view)
    alone, kind = placed.groupby("cluster")["alone"].all(), "use" if _by_use(view) else "style"
    said = [f"The class falls into {counted(len(alone), 'cluster')} of {kind}."]
    if alone.empty:
        said = ["Nobody has a cluster."]
    elif alone.all():
        said.append("Each is large enough to be mined alone.")
    else:
        said.append(
            f"Mining one alone takes {FEWEST_PEERS} learners, so wider groups stand in for "
            f"{(~alone).sum()} of them."
        )
    if len(alone) and (others := int(placed["cluster"].isna().sum())):
        how_many = "a few" if view.audience.too_small(others) else f"{others:,}"
        said.append(f"Learners in none of them: {how_many}.")
    if any(cluster.mined.stopped_short for cluster in clusters(view).values()):
        said.append("The search stopped short, so some longer routes are missing.")
    return " ".join(said)


@cached
def cluster_table(view: CourseView) -> pd.DataFrame:
    """cluster, learners, alone (it is large enough to be mined by itself), of those to be shown."""
    placed = _placed(view)
    table = placed.groupby(view.audience.shown(placed["cluster"]))["alone"]
    table = table.agg(learners="size", alone="all")
    return table.loc[in_order(table.index)].reset_index()


@cached
def best_routes(view: CourseView) -> pd.DataFrame:
    """route, steps, learners, of, rating: the best rated first, then the most taken.

    A route has two steps or more, and one row however many groups found it. Of the learners in
    those groups, each counts once.
    """
    ratings_by: dict[Steps, dict[int, float]] = defaultdict(dict)
    mined: dict[Steps, set[int]] = defaultdict(set)
    for cluster in clusters(view).values():
        members = cluster.group.members
        active = np.intersect1d(members, sequences(view).learners).tolist()
        for route, rated in zip(cluster.mined.routes, cluster.route_ratings.T, strict=True):
            if len(route.steps) > 1:
                theirs = rated[members.searchsorted(route.followers)]
                ratings_by[route.steps] |= dict(zip(route.followers, theirs, strict=True))
                mined[route.steps].update(active)
    titles, rows = view.resources["title"].tolist(), []
    for steps, followers in ratings_by.items():
        given = present(list(followers.values()))
        rating = given.mean() if len(given) >= view.audience.fewest() else np.nan
        if not view.audience.too_small(taken := len(followers)):
            rows.append((spelled(steps, titles), len(steps), taken, len(mined[steps]), rating))
    table = pd.DataFrame(rows, columns=["route", "steps", "learners", "of", "rating"])
    return table.sort_values(["rating", "learners"], ascending=False, ignore_index=True)


@cached
def phase_tables(view: CourseView, group: str, shown: tuple[int, ...]) -> dict[str, pd.DataFrame]:
    """The five phases as the method runs them in this group, with the steps of the rows `shown`."""
    cluster = clusters(view)[group]
    return phases(
        sequences(view).only(cluster.group.members),
        view.resources["title"].tolist(),
        cluster.min_support,
        routes=True,
        at_least=view.audience.fewest(FEWEST_LEARNERS),
        shown=np.array(shown, dtype="int64"),
    )


@cached
def rating_table(view: CourseView, group: str) -> pd.DataFrame:
    """The paper's Table 8: indexed by the name of each member with a mark, a column per lesson."""
    members = clusters(view)[group].group.members
    table = _ratings(view).iloc[members].set_axis(view.learners["name"].iloc[members])
    return table.dropna(how="all").dropna(axis=1, how="all").astype("Int64").sort_index()


@cached
def similar_peers(view: CourseView, learner_id: str) -> pd.DataFrame:
    """learner_id, name, similarity, shared (lessons both rated), mean_rating. Nearest first."""
    members = cluster_of(view, learner_id).group.members
    rated = _ratings(view).to_numpy(dtype="float64")[members]
    own = members.searchsorted([view.learner(learner_id).name])
    peers = view.learners[[col.LEARNER, "name"]].iloc[members]
    peers = peers.assign(
        similarity=pearson.similarities(rated, own)[0],
        shared=(~np.isnan(rated) & ~np.isnan(rated[own])).sum(axis=1),
        mean_rating=pearson.means(rated),
    )
    nearest = peers[peers["similarity"] > 0].nlargest(MOST_PEERS, ["similarity", "shared"])
    return nearest.reset_index(drop=True)


def _ratings(view: CourseView) -> pd.DataFrame:
    if view.scores.empty:
        raise NotEnoughData(
            "Ratings come from marks, and there are none yet.", view.remedy("Add a mark sheet.")
        )
    return ratings.lesson_ratings(view)


def _by_use(view: CourseView) -> bool:
    """Whether use places more learners than style does. The papers' tables show the commoner."""
    placed = profiles.clusters(view)
    return placed["use"].count() > profiles.profiles(view)["style"].count()


@cached
def _placed(view: CourseView) -> pd.DataFrame:
    """A row per row of `view.learners`: cluster (in words), and whether it is mined alone."""
    alone = np.zeros(len(view.learners), dtype=bool)
    for cluster in clusters(view).values():
        alone[cluster.group.served] = not cluster.group.widened
    styles = profiles.profiles(view)["style"].map(STYLE_CLUSTERS).astype("str")
    named = profiles.clusters(view)["use"] if _by_use(view) else styles
    return pd.DataFrame({"cluster": named, "alone": alone})
