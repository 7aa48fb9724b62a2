"""Training examples: a learner's candidates at a past moment, and which they opened next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analytics.recommend.ranker.signals import Block
from analytics.recommend.ranking import TOP

WIDTH = 48  # candidates kept for each case
MOST_OPENED = 16  # of those


@dataclass(frozen=True, eq=False)
class Examples:
    """Each array is cases × WIDTH."""

    signals: np.ndarray  # × signals
    log_weight: np.ndarray  # how many candidates this one stands for; -inf for padding
    target: np.ndarray  # the gain of listing it

    def __len__(self) -> int:
        return len(self.target)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        arrays = zip(*((p.signals, p.log_weight, p.target) for p in parts), strict=True)
        return cls(*map(np.concatenate, arrays))


def examples(
    block: Block, candidates: np.ndarray, truth: np.ndarray, rng: np.random.Generator
) -> Examples:
    """Keep what was opened, and a sample of the rest that favours the plausible.

    This is priority sampling (Duffield, Lund and Thorup 2007), whose weights keep sums unbiased.
    """
    plausible = np.exp(block.pairs["peers this week"]) + np.exp(block.pairs["after recent"])
    draw = 1 - rng.random(truth.shape)
    kept_truth = truth & (np.where(truth, draw, 2).argsort().argsort() < MOST_OPENED)
    priority = np.where(kept_truth, np.inf, plausible / draw * (candidates & ~truth))
    priority = np.pad(priority, ((0, 0), (0, WIDTH + 1)))
    order = np.argsort(-priority, axis=1, kind="stable")[:, : WIDTH + 1]
    ranked = np.take_along_axis(priority, order, axis=1)
    rows, columns = np.arange(len(truth))[:, None], order[:, :WIDTH].clip(max=truth.shape[1] - 1)
    opened, real = np.isinf(ranked[:, :WIDTH]), ranked[:, :WIDTH] > 0

    wanted, kept = truth.sum(axis=1, keepdims=True), opened.sum(axis=1, keepdims=True)
    weight = np.where(
        opened, wanted / kept, np.maximum(ranked[:, -1:] / plausible[rows, columns], 1)
    )
    listable = wanted.clip(max=TOP)
    ideal = np.cumsum(1 / np.log2(np.arange(TOP) + 2))[listable - 1]
    signals = block.at(np.repeat(rows, WIDTH), columns.ravel())
    return Examples(
        signals.reshape(len(truth), WIDTH, -1),
        np.where(real, np.log(weight), -np.inf).astype("float32"),
        (opened / kept * listable / ideal).astype("float32"),
    )
