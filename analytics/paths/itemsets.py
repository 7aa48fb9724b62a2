"""The sets of resources that enough learners opened in one step, and the steps that hold them.

These are the paper's second and third phases: finding the large itemsets, and the transformation.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np

from analytics.paths.budget import Budget
from analytics.paths.sequences import Itemset, Sequences, changes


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
    """`closed` leaves out an itemset that never occurs without some further resource.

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
