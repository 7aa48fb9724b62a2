"""Maximal sequences of first opens, a day per itemset, beside SPMF's VMSP by its own timer.

A comparison counts only if both find the same patterns with the same supports.
"""

from functools import partial

from analytics.paths.apriori import mine_patterns
from analytics.paths.sequences import transactions
from analytics.store.workspace import Workspace
from benchmarks import spmf
from benchmarks.ratio import Ratio, seconds

WORK = (("AAA-2013J", 0.4), ("EEE-2014B", 0.35), ("FFF-2014B", 0.45), ("Dublin", 0.4))


def ratios(workspace: Workspace) -> list[Ratio]:
    if spmf.jar() is None:
        raise SystemExit(f"The mining comparison {spmf.HOW_TO_GET}")
    found = []
    for name, min_support in WORK:
        sequences = transactions(workspace.course(name).view())
        mine = partial(mine_patterns, sequences, min_support)
        theirs, their_seconds = spmf.vmsp(sequences, min_support, timeout=600)
        if dict(mine().patterns) != theirs:
            raise SystemExit(f"The patterns of {name} differ from VMSP's.")
        work = f"{len(theirs):,} maximal sequences of {name} at {min_support:.0%}"
        found.append(Ratio(work, "SPMF's VMSP", seconds(mine), their_seconds, 1))
    return found
