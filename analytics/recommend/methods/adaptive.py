"""The default method."""

from dataclasses import dataclass

import numpy as np

from analytics.recommend import ratings
from analytics.recommend.attainment import predict_percents
from analytics.recommend.groups import CLUSTER
from analytics.recommend.methods.base import Method
from analytics.recommend.methods.markov import Markov
from analytics.recommend.methods.simple import Trending
from analytics.recommend.opens import divide


@dataclass
class Adaptive(Method):
    """`by` and `shuffle` choose the groups: see `groups`."""

    by: str | None = CLUSTER
    shuffle: int | None = None

    def scores(self) -> np.ndarray:
        parts = [method.fit(self.view).scores() for method in (Trending(), Markov())]
        return sum(divide(part, part.max(axis=1, keepdims=True, initial=0)) for part in parts)

    def predicted_ratings(self) -> np.ndarray:
        return ratings.rating(predict_percents(ratings.percents(self.view)))
