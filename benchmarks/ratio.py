"""One of our timings beside its peer's, from the same run."""

import time
from collections.abc import Callable
from dataclasses import dataclass

MEGABYTE = 2**20


@dataclass(frozen=True)
class Ratio:
    work: str
    peer: str
    ours: float
    theirs: float
    allowed: float  # the most that ours / theirs may be: 1/3 asks for three times faster
    unit: str = "s"

    @property
    def strain(self) -> float:
        """Above 1, the target is missed."""
        return self.ours / self.theirs / self.allowed


def seconds(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median time, by default on the wall clock."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return sorted(times)[len(times) // 2]
