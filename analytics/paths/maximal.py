"""The paper's last phase: drop each large sequence that another contains."""

import numpy as np

from analytics.paths.sequences import Itemset, spans


def maximal(
    levels: list[np.ndarray], itemsets: list[Itemset], *, contiguous: bool
) -> list[np.ndarray]:
    """For each level, a mask of its maximal rows.

    `levels[k]` holds every large sequence of k + 1 itemset numbers, in dictionary order. So a
    contained sequence is one edit from another that is there: one step fewer (for a contiguous
    route, the first or the last), or one step with fewer resources.
    """
    keys = [_keys(level) for level in levels]
    kept = [np.ones(len(level), dtype=bool) for level in levels]
    starts, smaller = _next_smaller(itemsets)

    def strike(at: int, contained: np.ndarray) -> None:
        wanted = _keys(contained)
        rows = keys[at].searchsorted(wanted).clip(max=len(keys[at]) - 1)
        kept[at][rows[keys[at][rows] == wanted]] = False

    for at, level in enumerate(levels):
        if at:
            for place in (0, at) if contiguous else range(at + 1):
                strike(at - 1, np.delete(level, place, axis=1))
        choices = np.diff(starts)[level]
        for place in np.flatnonzero(choices.any(axis=0)).tolist():
            shrunk = np.repeat(level, choices[:, place], axis=0)
            shrunk[:, place] = smaller[spans(starts[level[:, place]], starts[level[:, place] + 1])]
            strike(at, shrunk)
    return kept


def _keys(rows: np.ndarray) -> np.ndarray:
    """Each row as bytes that sort as the row does."""
    return np.ascontiguousarray(rows, dtype=">u4").view(f"S{4 * rows.shape[1]}").ravel()


def _next_smaller(itemsets: list[Itemset]) -> tuple[np.ndarray, np.ndarray]:
    """`smaller[starts[i]:starts[i + 1]]` are the subsets of itemset i with none in between."""
    sizes = np.array([len(itemset) for itemset in itemsets], dtype="int64")
    if not (sizes > 1).any():
        return np.zeros(len(itemsets) + 1, dtype="int64"), np.empty(0, dtype="int64")
    from scipy import sparse

    items = np.concatenate(itemsets)
    members = sparse.csr_array((np.ones(len(items), "int32"), items, np.append(0, sizes.cumsum())))
    shared = (members @ members.T).tocoo()
    inside = (shared.data == sizes[shared.col]) & (shared.row != shared.col)
    subsets = sparse.csr_array((inside, shared.coords), shape=shared.shape)
    subsets.eliminate_zeros()
    nearest = subsets > subsets @ subsets
    return nearest.indptr, nearest.indices
