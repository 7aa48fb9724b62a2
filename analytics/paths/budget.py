"""A limit on mining, because patterns multiply on a course that everyone takes in one order."""

from dataclasses import dataclass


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
