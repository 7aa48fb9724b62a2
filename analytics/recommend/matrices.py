"""Matrices of resources × resources, held so that a large catalogue never fills one.

Each is only ever multiplied by rows of learners, so it may as well be sparse or in two factors.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

WIDEST_DENSE = 1_000  # resources: up to here, plain arrays multiply faster

Square = Any  # a NumPy array or a SciPy sparse one, which index and multiply alike
Linear = Callable[[np.ndarray], np.ndarray]  # from rows of learners × resources to the same


def from_pairs(
    first: np.ndarray, second: np.ndarray, width: int, weights: np.ndarray | None = None
) -> Square:
    """How often each pair of resources is given, or the sum of its weights."""
    if width <= WIDEST_DENSE:
        sums = np.bincount(first * width + second, weights, width**2)
        return sums.reshape(width, width).astype("float32")
    from scipy.sparse import csr_array

    weights = np.ones(len(first)) if weights is None else weights
    return csr_array((weights, (first, second)), shape=(width, width), dtype="float32")


def product(left: np.ndarray, right: np.ndarray) -> Linear:
    """Multiplies by `left @ right`, which is worked out only if it is smaller than its factors."""
    if len(left) > 2 * len(right):
        return lambda rows: rows @ left @ right
    whole = left @ right
    return lambda rows: rows @ whole


def ease(links: np.ndarray, l2: float) -> Linear:
    """Predicts each resource by a ridge regression on all the others (Steck 2019).

    The regression of each on all, itself included, has the weights (XᵀX + λI)⁻¹XᵀX. That equals
    Xᵀ(XXᵀ + λI)⁻¹X, so only the smaller matrix is inverted. Its own weight is then taken out.
    """
    learners, width = links.shape
    if learners < width:
        inverse = np.linalg.inv(links @ links.T + l2 * np.eye(learners))
        factors = [links.T, (inverse @ links).astype(links.dtype)]
        own = (links * factors[1]).sum(axis=0)
    else:
        inverse = np.linalg.inv(links.T @ links + l2 * np.eye(width))
        factors = [(np.eye(width) - l2 * inverse).astype(links.dtype)]
        own = factors[0].diagonal()
    return lambda rows: (np.linalg.multi_dot([rows, *factors]) - rows * own) / (1 - own)
