"""The network that scores candidates, and the examples that it learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from analytics.recommend.ranker.signals import SignalBlock
from analytics.recommend.ranking import TOP, rank_discounts

MOST_CANDIDATES = 48  # candidates kept for each case
MOST_OPENED = 16  # of those

STARTING_WEIGHTS = Path(__file__).with_name("starting_weights.json")


@dataclass(frozen=True, eq=False)
class Examples:
    """Learners' candidates in past weeks. Each array is cases × MOST_CANDIDATES."""

    signals: np.ndarray  # with a third axis, of signals
    log_weight: np.ndarray  # how many candidates this one stands for; -inf for padding
    target: np.ndarray  # the gain of listing it

    def __len__(self) -> int:
        return len(self.target)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        arrays = zip(*((p.signals, p.log_weight, p.target) for p in parts), strict=True)
        return cls(*map(np.concatenate, arrays))


def examples(
    block: SignalBlock, candidates: np.ndarray, truth: np.ndarray, rng: np.random.Generator
) -> Examples:
    """Keep what was opened, and a sample of the rest that favours the plausible.

    This is priority sampling (Duffield, Lund and Thorup 2007), whose weights keep sums unbiased.
    """
    plausible = np.exp(block.pairs["peers this week"]) + np.exp(block.pairs["after recent"])
    draw = 1 - rng.random(truth.shape)
    kept_truth = truth & (np.where(truth, draw, 2).argsort().argsort() < MOST_OPENED)
    priority = np.where(kept_truth, np.inf, plausible / draw * (candidates & ~truth))
    priority = np.pad(priority, ((0, 0), (0, MOST_CANDIDATES + 1)))
    order = np.argsort(-priority, axis=1, kind="stable")[:, : MOST_CANDIDATES + 1]
    ranked = np.take_along_axis(priority, order, axis=1)
    rows, columns = (
        np.arange(len(truth))[:, None],
        order[:, :MOST_CANDIDATES].clip(max=truth.shape[1] - 1),
    )
    opened, real = np.isinf(ranked[:, :MOST_CANDIDATES]), ranked[:, :MOST_CANDIDATES] > 0

    wanted, kept = truth.sum(axis=1, keepdims=True), opened.sum(axis=1, keepdims=True)
    weight = np.where(
        opened, wanted / kept, np.maximum(ranked[:, -1:] / plausible[rows, columns], 1)
    )
    listable = wanted.clip(max=TOP)
    ideal = rank_discounts(TOP).cumsum()[listable - 1]
    signals = block.at(np.repeat(rows, MOST_CANDIDATES), columns.ravel())
    return Examples(
        np.ascontiguousarray(signals).reshape(len(truth), MOST_CANDIDATES, -1),
        np.where(real, np.log(weight), -np.inf).astype("float32"),
        (opened / kept * listable / ideal).astype("float32"),
    )


@dataclass(frozen=True, eq=False)
class Network:
    centre: np.ndarray  # each signal's usual value
    scale: np.ndarray  # and spread
    parameters: list[np.ndarray]  # weights and biases of each layer in turn

    @classmethod
    def untrained(
        cls, data: Examples, sizes: tuple[int, ...], rng: np.random.Generator
    ) -> "Network":
        lines = data.signals[rng.choice(len(data), 2_000), :12].reshape(-1, data.signals.shape[-1])
        widths, parameters = (lines.shape[1], *sizes, 1), []
        for inputs, outputs in pairwise(widths):
            parameters += [rng.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]
        scale = lines.std(axis=0).clip(min=0.2)
        return cls(lines.mean(axis=0), scale, [array.astype("float32") for array in parameters])

    def scores(self, lines: np.ndarray) -> np.ndarray:
        return self._activations(lines)[-1][:, 0]

    def trained(
        self,
        data: Examples,
        rng: np.random.Generator,
        *,
        steps: int,
        batch: int,
        rate: float,
        decay: float = 0,
    ) -> "Network":
        """A copy after some steps of Adam on the softmax cross-entropy of each case's list."""
        network = Network(self.centre, self.scale, [array.copy() for array in self.parameters])
        means = [np.zeros_like(array) for array in self.parameters]
        squares = [np.zeros_like(array) for array in self.parameters]
        for step in range(1, steps + 1):
            gradients = network.gradients(data, rng.integers(len(data), size=batch))
            pace = rate * (1 - (step - 1) / steps)
            for array, gradient, mean, square in zip(
                network.parameters, gradients, means, squares, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                spread = np.sqrt(square / (1 - 0.99**step)) + 1e-5
                array -= pace * (mean / (1 - 0.9**step) / spread + decay * array)
        return network

    def gradients(self, data: Examples, cases: np.ndarray) -> list[np.ndarray]:
        target = data.target[cases]
        *inputs, output = self._activations(data.signals[cases].reshape(target.size, -1))
        chance = softmax(output.reshape(target.shape) + data.log_weight[cases])
        error = (chance * target.sum(axis=1, keepdims=True) - target).reshape(-1, 1) / len(cases)
        found: list[np.ndarray] = []
        for depth in reversed(range(len(inputs))):
            found[:0] = inputs[depth].T @ error, error.sum(axis=0)
            if depth:
                error = error @ self.parameters[2 * depth].T * (inputs[depth] > 0)
        found[0] = (found[0] - np.outer(self.centre, found[1])) / self.scale[:, None]
        return found

    def _activations(self, lines: np.ndarray) -> list[np.ndarray]:
        weights, biases = self.parameters[::2], self.parameters[1::2]
        # Standardising the first layer's few weights saves standardising the many lines.
        weights[0] = weights[0] / self.scale[:, None]
        biases[0] = biases[0] - self.centre @ weights[0]
        found = [lines]
        for depth, (weight, bias) in enumerate(zip(weights, biases, strict=True), start=1):
            values = found[-1] @ weight
            values += bias
            found.append(np.maximum(values, 0, out=values) if depth < len(weights) else values)
        return found


def trained_on() -> list[str]:
    """The public courses that the starting weights have seen, where they would score too well."""
    return msgspec.json.decode(STARTING_WEIGHTS.read_bytes())["trained_on"]


@cache
def starting_network() -> Network:
    """Trained on other courses, real and simulated, by `benchmarks/fit_ranker.py`."""
    saved = msgspec.json.decode(STARTING_WEIGHTS.read_bytes())
    centre, scale, *parameters = (np.array(array, dtype="float32") for array in saved["arrays"])
    return Network(centre, scale, parameters)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Each row as shares of 1. A row must have a finite score."""
    shares = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(min=-50))
    return shares / shares.sum(axis=1, keepdims=True)
