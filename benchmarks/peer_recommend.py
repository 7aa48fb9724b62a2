"""Pearson CF beside Surprise, and the default recommender beside implicit's iALS, on FFF-2013J.

Both CFs get the same matrix of opened or not. Surprise (scikit-surprise) would take many minutes to
predict all of it, one cell at a time, so its predictions are timed on a sample.
"""

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

from analytics.course import CourseView
from analytics.course.activity import opened
from analytics.recommend.baselines import Method
from analytics.recommend.lists import recommend
from analytics.recommend.methods.pearson import OpenedCF
from analytics.recommend.ranking import TOP
from analytics.store.workspace import Workspace
from benchmarks.ratio import Ratio, seconds
from benchmarks.speed_courses import LARGEST, afresh

AS_OF = "2014-01-21"
SURPRISE_LEARNERS = 20


class Ials(Method):
    def model(self) -> tuple[AlternatingLeastSquares, sparse.csr_matrix]:
        links = sparse.csr_matrix(opened(self.view), dtype="float32")
        with threadpool_limits(1, "blas"):  # as implicit asks, since it runs threads of its own
            model = AlternatingLeastSquares(factors=16, iterations=10, random_state=0)
            model.fit(links, show_progress=False)
        return model, links

    def scores(self) -> np.ndarray:
        model, _ = self.model()
        return model.user_factors @ model.item_factors.T


def with_implicit(view: CourseView) -> None:
    model, links = Ials().fit(view).model()
    model.recommend(np.arange(links.shape[0]), links, N=TOP)


def surprise_seconds(links: np.ndarray) -> float:
    """Its whole fit, plus its predictions for a sample of learners, scaled up to them all."""
    from surprise import Dataset, KNNWithMeans, Reader

    cells = pd.DataFrame(links.astype("float64")).stack().reset_index()
    trainset = Dataset.load_from_df(cells, Reader(rating_scale=(0, 1))).build_full_trainset()
    model = KNNWithMeans(k=OpenedCF.neighbours, sim_options={"name": "pearson"}, verbose=False)
    fitting = seconds(lambda: model.fit(trainset), repeats=1)
    sampled = list(np.ndindex(SURPRISE_LEARNERS, links.shape[1]))
    predicting = seconds(lambda: [model.predict(*cell) for cell in sampled], repeats=1)
    return fitting + predicting * len(links) / SURPRISE_LEARNERS


def ratios(workspace: Workspace) -> list[Ratio]:
    view = afresh(workspace.course(LARGEST).view())
    past = view.at(AS_OF)
    links = opened(past)[opened(past).any(axis=1)][:, opened(past).any(axis=0)]
    return [
        Ratio(
            f"Default recommender, fit and all lists, {LARGEST}",
            "implicit iALS, 16 factors, 10 rounds",
            seconds(lambda: recommend(afresh(view))),
            seconds(lambda: with_implicit(afresh(view))),
            allowed=4,
        ),
        Ratio(
            "Pearson CF, every learner and resource, {:,} × {:,}".format(*links.shape),
            f"Surprise KNNWithMeans, predictions scaled up from {SURPRISE_LEARNERS} learners",
            seconds(lambda: OpenedCF().fit(afresh(past)).scores()),
            surprise_seconds(links),
            allowed=1,
        ),
    ]
