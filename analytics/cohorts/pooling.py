"""How groups that are too small to show in their own course may still count in a pooled gap.

A gap over chosen courses gives away its group's total, and so two choices that differ by one course
would give away that course's part. Therefore the courses with hidden groups are tied into blocks
that no choice can alter, and a hidden group counts only when its whole block is chosen. Whatever is
subtracted, what remains is made of whole blocks, and each has enough people.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.cohorts.characteristics import NEITHER, Sides
from analytics.course.audience import OWN_TEACHER, Audience


@dataclass(frozen=True)
class Place:
    """One course among those that are pooled."""

    chosen: bool = True
    audience: Audience = OWN_TEACHER
    # Broadest first, such as its term and then its subject. A block is kept within the narrowest
    # that has enough people, so that choosing by these loses little. None spans the first.
    shelf: tuple[Hashable, ...] = (None,)


def counted_sides(
    sides: Sides, course: np.ndarray, person: np.ndarray, places: Sequence[Place]
) -> np.ndarray:
    """`sides.of`, with NEITHER for everyone who may not be counted in their group."""
    side = sides.of.copy()
    fewest = max(place.audience.min_group for place in places)
    if not fewest:
        return side
    sizes = np.zeros((len(places), sides.cells.max() + 1), dtype="int64")
    np.add.at(sizes, (course, sides.cells), 1)
    hidden = np.zeros(sizes.shape, dtype=bool)
    for at, place in enumerate(places):
        hidden[at, list(place.audience.to_hide(sizes[at].tolist()))] = True
    # Left in, a small course would follow from its block less the other courses.
    small = np.array([p.audience.too_small(n) for p, n in zip(places, sizes.sum(1), strict=True)])
    side[small[course]] = NEITHER
    if sides.ordered:
        has_low, has_high = (np.isin(course, course[side == end]) for end in (0, 1))
        side[~(has_low & has_high)] = NEITHER
    rows = np.flatnonzero(hidden[course, sides.cells] & ~small[course])
    learners = pd.DataFrame({"side": side, "course": course, "person": person}).iloc[rows]
    side[rows] = NEITHER
    for block, shown in _Blocks(places, fewest, sides.ordered).of(learners):
        if all(places[at].chosen for at in block["course"].unique()):
            counted = block[block["side"].isin(shown)]
            side[counted.index] = counted["side"]
    return side


@dataclass(frozen=True)
class _Blocks:
    places: Sequence[Place]
    fewest: int
    together: bool  # the sides are set against each other, so all are shown or none

    def of(self, learners: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, set[int]]]:
        """Each block's hidden learners, and the sides that have enough of them."""
        for rest in self._shelves(learners, 1):
            wanted = self._shown(rest)
            for depth in range(len(self.places[0].shelf), 1, -1):
                for block in self._shelves(rest, depth):
                    if wanted & set(block["side"]) <= (shown := self._shown(block)):
                        yield block, shown
                        rest = rest.drop(block.index)
            yield rest, self._shown(rest)

    def _shelves(self, learners: pd.DataFrame, depth: int) -> list[pd.DataFrame]:
        shelf = pd.Series([place.shelf[:depth] for place in self.places]).factorize()[0]
        return [rows for _, rows in learners.groupby(shelf[learners["course"]])]

    def _shown(self, block: pd.DataFrame) -> set[int]:
        side, person = block["side"].to_numpy(), block["person"].to_numpy()
        sizes = {int(at): len(set(person[side == at])) for at in np.unique(side[side != NEITHER])}
        shown = sorted((at for at in sizes if sizes[at] >= self.fewest), key=sizes.__getitem__)
        # The block's total is known, so those who are left must be enough too.
        if 0 < len(set(person[~np.isin(side, shown)])) < self.fewest:
            shown = shown[1:]
        return set() if self.together and len(shown) < len(sizes) else set(shown)
