"""All the signals of one moment, as rows for the network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analytics.course import col
from analytics.recommend import ratings
from analytics.recommend.opens import divide, latest_step, transitions
from analytics.recommend.ranker.class_signals import ClassSignals, Named
from analytics.recommend.ranker.moment import Moment
from analytics.recommend.ranker.pair_signals import PairSignals
from analytics.styles.dimensions import DIMENSIONS, POLES, suited
from analytics.styles.groupings import BY_CLUSTER, STATED, peer_groups, shuffled_rows
from analytics.styles.profiles import clusters, profiles

LINES_AT_ONCE = 8_000  # few enough to stay in the processor's cache

PAPER_SIGNALS = ("group favours it", "group's next step", "fits routine", "predicted rating")
PRIOR_OPENS = 4  # a group must differ from the class by more than a few opens


@dataclass(frozen=True, eq=False)
class SignalBlock:
    """The signals of some learners. A row is a place among those, and a column the moment's."""

    resources: Named
    learners: Named
    pairs: Named

    @property
    def names(self) -> list[str]:
        return [*self.resources, *self.learners, *self.pairs]

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A line of signals for each of these pairs."""
        cells = rows * len(self.resources["reach"]) + columns
        lines = np.empty((len(self.names), len(cells)), dtype="float32")
        parts = (self.resources, columns), (self.learners, rows), (self.pairs, cells)
        sources = [(values, at) for named, at in parts for values in named.values()]
        for line, (values, at) in zip(lines, sources, strict=True):
            values.take(at, out=line, mode="clip")
        return lines.T

    def scored(self, score: Callable[[np.ndarray], np.ndarray], wanted: np.ndarray) -> np.ndarray:
        """The score of each wanted pair's line, and -inf for the others."""
        rows, columns = np.nonzero(wanted)
        scores = np.full(wanted.shape, -np.inf)
        for start in range(0, len(rows), LINES_AT_ONCE):
            cells = rows[start : start + LINES_AT_ONCE], columns[start : start + LINES_AT_ONCE]
            scores[cells] = score(self.at(*cells))
        return scores


class Signals:
    def __init__(self, moment: Moment, by: str | None, shuffle: int | None) -> None:
        self.moment, common = moment, ClassSignals(moment)
        self._pairs, self._learners = PairSignals(common), common.of_learners()
        self._resources = _floats(common.of_resources() | self._pairs.of_resources())
        self._paper = PaperSignals(moment, by, shuffle).of_everyone()

    def of(self, rows: np.ndarray) -> SignalBlock:
        learners = {name: values[rows] for name, values in self._learners.items()}
        pairs = self._pairs.of(rows) | {name: values[rows] for name, values in self._paper.items()}
        return SignalBlock(self._resources, _floats(learners), _floats(pairs))


class PaperSignals:
    """The second paper's signals, each as learners × the moment's columns. See PAPER_SIGNALS."""

    def __init__(self, moment: Moment, by: str | None, shuffle: int | None) -> None:
        self.moment, view = moment, moment.view
        if by == STATED and view.styles.empty:
            by = None
        self.groups = [
            g for g in peer_groups(view, by, shuffle) if len(g.members) < len(view.learners)
        ]
        self.leanings = np.zeros((len(view.learners), len(DIMENSIONS)))
        if by in BY_CLUSTER:
            table = profiles(view) if by == STATED else clusters(view)
            signs = table[list(DIMENSIONS)].to_numpy(dtype="float64")
            self.leanings[shuffled_rows(view, shuffle)] = np.nan_to_num(signs)

    def of_everyone(self) -> Named:
        fit = self.leanings @ self._suits() if self.leanings.any() else self._nothing()
        found = *self._of_groups(), fit, self._predicted_rating()
        return dict(zip(PAPER_SIGNALS, found, strict=True))

    def _nothing(self) -> np.ndarray:
        return np.broadcast_to(np.float32(0), self.moment.age.shape)

    def _of_groups(self) -> tuple[np.ndarray, np.ndarray]:
        """How much more than the class the learner's group opens it, and how often it does next."""
        if not self.groups:
            return self._nothing(), self._nothing()
        opened = self.moment.opened
        favoured, onward = np.zeros((2, *opened.shape), dtype="float32")
        breadth, taste = opened.sum(axis=1), divide(opened.sum(axis=0), opened.sum())
        days = np.where(opened, self.moment.age, np.nan)
        for group in self.groups:
            counts = opened[group.members].sum(axis=0)
            expected = breadth[group.members].sum() * taste
            favoured[group.served] = np.log((counts + PRIOR_OPENS) / (expected + PRIOR_OPENS))
            latest = latest_step(days[group.served])
            moves = latest / (counts + PRIOR_OPENS) @ transitions(days[group.members])
            onward[group.served] = np.sqrt(divide(moves, latest.sum(axis=1)[:, None]))
        return favoured, onward

    def _suits(self) -> np.ndarray:
        """Dimensions × resources: +1 for material of the first pole, -1 for the second's."""
        suits = suited(self.moment.resources).astype("float64")
        first, second = (
            suits.reindex(columns=poles, fill_value=0).to_numpy()
            for poles in zip(*POLES.values(), strict=True)
        )
        return (first - second).T

    def _predicted_rating(self) -> np.ndarray:
        """For each resource's lesson, from the marks so far, less the middle rating."""
        view, moment = self.moment.view, self.moment
        if view.assessments[col.RESOURCE].isna().all():
            return self._nothing()
        predicted = ratings.predict_percents(ratings.percents(view))
        by_lesson = ratings.rate_lessons(view, predicted).to_numpy(dtype="float64")
        by_resource = ratings.per_resource(view, by_lesson)[:, moment.columns]
        return np.nan_to_num(by_resource - ratings.MIDDLE)


def _floats(named: Named) -> Named:
    return {name: np.ascontiguousarray(values, dtype="float32") for name, values in named.items()}
