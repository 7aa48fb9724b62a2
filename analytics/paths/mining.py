"""What both miners share: a budget of work, finding large itemsets, and keeping maximal patterns.

The budget is there because patterns multiply on a course that everyone takes in one order.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np

from analytics.paths.sequences import Itemset, Sequences, changes, spans


@dataclass
class Budget:
    """Counts work, not seconds, so that a run stops at the same place on every computer."""

    itemsets: int = 3_000
    patterns: int = 2_000_000
    work: float = 1e9  # simple operations on arrays: a few seconds
    stopped_short: bool = False

    def part(self, parts: int) -> "Budget":
        """A group's share, such that any number of groups take at most four whole budgets."""
        share = min(4 / parts, 1)
        return Budget(self.itemsets, int(self.patterns * share), self.work * share)

    def allows(self, *, itemsets: int = 0, patterns: int = 0, work: float = 0) -> bool:
        """Spend this much if it is left. If not, the run is marked as stopped short."""
        if itemsets > self.itemsets or patterns > self.patterns or work > self.work:
            self.stopped_short = True
            return False
        self.itemsets -= itemsets
        self.patterns -= patterns
        self.work -= work
        return True


@dataclass(frozen=True, eq=False)
class Transformed:
    """The sequences, with each step replaced by the numbers of the large itemsets it holds."""

    itemsets: list[Itemset]
    # A row for each itemset in each step, sorted by itemset and step.
    itemset: np.ndarray
    learner: np.ndarray
    step: np.ndarray


def transform(
    sequences: Sequences, needed: int, budget: Budget, *, closed: bool = True
) -> Transformed:
    """Find the itemsets that `needed` learners opened in one step, and where each occurs.

    `closed` leaves out an itemset that never occurs without some further resource.
    No maximal pattern holds such an itemset, and 20 resources opened together have a million.
    """
    order = np.argsort(sequences.item, kind="stable")
    item, learner = sequences.item[order], sequences.learner[order]
    large = np.bincount(item, changes(item) | changes(learner)) >= needed
    rows = order[large[item]]
    items, number = np.unique(sequences.item[rows], return_inverse=True)
    if changes(sequences.step).all():  # every step is one resource, as in a timed log
        singles: list[Itemset] = [(one,) for one in items.tolist()]
        return Transformed(singles, number, sequences.learner[rows], sequences.step[rows])

    steps, first, row = np.unique(sequences.step[rows], return_index=True, return_inverse=True)
    holds = np.zeros((len(steps), len(items)), dtype=bool)
    holds[row, number] = True
    owner = sequences.learner[rows][first]
    found = sorted(_search(holds, owner, needed, budget, closed), key=lambda f: (len(f[0]), f[0]))
    where = np.concatenate([np.empty(0, "int64"), *(held for _, held in found)])
    return Transformed(
        [tuple(items[columns].tolist()) for columns, _ in found],
        np.repeat(np.arange(len(found)), [len(held) for _, held in found]),
        owner[where],
        steps[where],
    )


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


def _search(
    holds: np.ndarray, owner: np.ndarray, needed: int, budget: Budget, closed: bool
) -> list[tuple[list[int], np.ndarray]]:
    """Each large itemset's columns of `holds`, and the rows that have them all.

    Breadth first, so that a spent budget costs the largest itemsets and no single resource.
    """
    found = []
    waiting: deque[tuple[list[int], int, np.ndarray]] = deque(
        ([], at, np.flatnonzero(column)) for at, column in enumerate(holds.T)
    )
    while waiting:
        before, added, steps = waiting.popleft()
        if before and not budget.allows(work=holds.shape[1] * len(steps) + 5_000):
            break
        held = holds[steps]
        counts = held.view("uint8").sum(axis=0, dtype="uint32")
        columns = np.flatnonzero(counts == len(steps)).tolist() if closed else [*before, added]
        # A closed itemset is reached once only: by adding its columns from left to right.
        if any(at < added and at not in before for at in columns):
            continue
        if before and not budget.allows(itemsets=1):
            break
        found.append((columns, steps))
        for at in np.flatnonzero(counts >= needed).tolist():
            if at > added and at not in columns:
                fewer = steps[held[:, at]]
                if changes(owner[fewer]).sum() >= needed:
                    waiting.append((columns, at, fewer))
    return found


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
