"""The hybrid of mass diffusion and heat spreading (Zhou et al. 2010, PNAS 107:4511)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.course import CourseView
from analytics.course.activity import days_since_opened, opened
from analytics.recommend.baselines import Method
from analytics.recommend.matrices import product
from analytics.recommend.opens import divide
from analytics.recommend.ranking import ranking_scores
from analytics.styles.dimensions import DIMENSIONS
from analytics.styles.profiles import clusters

MIXES = np.linspace(1, 0, 21)  # from the top, so that a tie goes to the larger λ
FEWEST_TO_TUNE = 20
HELD_OUT = 0.2  # of each learner's resources, the latest
SILHOUETTE_SAMPLE = 1_000


@dataclass
class Mdhs(Method):
    """`mix` is the paper's λ: 1 is mass diffusion, which favours the popular; 0 the niche."""

    mix: float = 0.5

    def scores(self) -> np.ndarray:
        return Diffusion(opened(self.view)).scores(self.mix)


class Diffusion:
    """A graph of learners and resources, ready to be scored with any λ."""

    def __init__(self, links: np.ndarray) -> None:
        self.links = links.astype("float64")
        self.spread = product(self.links.T, divide(self.links, self.links.sum(axis=1)[:, None]))

    def scores(self, mix: float, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        reach = self.links.sum(axis=0)
        return divide(self.spread(divide(self.links[rows], reach**mix)), reach ** (1 - mix))


@dataclass
class Upod(Method):
    most_clusters: int = 8
    seed: int = 0

    def scores(self) -> np.ndarray:
        mixes, graph = self.mixes(), Diffusion(opened(self.view))
        scores = np.zeros(graph.links.shape)
        for mix in np.unique(mixes):
            scores[mixes == mix] = graph.scores(mix, mixes == mix)
        return scores

    def mixes(self) -> np.ndarray:
        """Each learner's λ: the best for their cluster, or for everyone if it is small."""
        tested, errors = _validate(self.view)
        if not len(tested):
            return np.full(len(self.view.learners), MIXES[0])
        labels = self._cluster(_profiles(self.view))
        mixes = np.full(len(labels), MIXES[errors.mean(axis=1).argmin()])
        for label in np.unique(labels[tested]):
            if (labels == label).sum() >= FEWEST_TO_TUNE:
                own = errors[:, labels[tested] == label]
                mixes[labels == label] = MIXES[own.mean(axis=1).argmin()]
        return mixes

    def _cluster(self, points: np.ndarray) -> np.ndarray:
        """K-means, with the number of clusters that has the best silhouette."""
        most = min(self.most_clusters, len(np.unique(points, axis=0)) - 1)
        if most < 2 or len(points) <= FEWEST_TO_TUNE:
            return np.zeros(len(points), dtype="int64")
        from sklearn.cluster import KMeans
        from sklearn.metrics import silhouette_score

        sample = np.random.default_rng(self.seed).permutation(len(points))[:SILHOUETTE_SAMPLE]

        def silhouette(labels: np.ndarray) -> float:
            varied = len(set(labels[sample])) > 1
            return silhouette_score(points[sample], labels[sample]) if varied else -1

        tried = (KMeans(k, random_state=self.seed).fit_predict(points) for k in range(2, most + 1))
        return max(tried, key=silhouette)


def _profiles(view: CourseView) -> np.ndarray:
    """Style or use, age, prior score and the log of resources opened, each standardised."""
    facts = np.column_stack(
        [
            clusters(view)[list(DIMENSIONS)].to_numpy(dtype="float64"),
            view.learners[["age", "prior_score"]].to_numpy(dtype="float64"),
            np.log1p(opened(view).sum(axis=1)),
        ]
    )
    table = pd.DataFrame(facts)
    return np.nan_to_num(divide((table - table.mean()).to_numpy(), table.std().to_numpy()))


def _validate(view: CourseView) -> tuple[np.ndarray, np.ndarray]:
    """The learners tested, and their ranking scores under each λ with their last opens hidden."""
    lateness = pd.DataFrame(days_since_opened(view)).rank(axis=1, method="max", pct=True)
    hidden = lateness.to_numpy() <= HELD_OUT
    links = opened(view) & ~hidden
    candidates = links.any(axis=0) & ~links
    tested = np.flatnonzero((hidden & candidates).any(axis=1))
    graph, truth = Diffusion(links), (hidden & candidates)[tested]
    errors = [ranking_scores(graph.scores(mix, tested), candidates[tested], truth) for mix in MIXES]
    return tested, np.array(errors)
