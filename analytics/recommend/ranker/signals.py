"""All the signals of one moment, as rows for the network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analytics.recommend.ranker.class_signals import ClassSignals, Named
from analytics.recommend.ranker.moment import Moment
from analytics.recommend.ranker.pair_signals import PairSignals
from analytics.recommend.ranker.paper_signals import PaperSignals

LINES_AT_ONCE = 8_000  # few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Block:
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

    def of(self, rows: np.ndarray) -> Block:
        learners = {name: values[rows] for name, values in self._learners.items()}
        pairs = self._pairs.of(rows) | {name: values[rows] for name, values in self._paper.items()}
        return Block(self._resources, _floats(learners), _floats(pairs))


def _floats(named: Named) -> Named:
    return {name: np.ascontiguousarray(values, dtype="float32") for name, values in named.items()}
