"""Maximal sequences of first opens, a day per itemset, beside SPMF's VMSP by its own timer.

    python -m benchmarks.peer_mining --data DIR

A comparison counts only if both find the same patterns with the same supports.
"""

from functools import partial
from pathlib import Path

from analytics.paths.apriori import mine_patterns
from analytics.paths.sequences import transactions
from benchmarks import spmf
from benchmarks.public import data_parser, public_workspace
from benchmarks.ratio import Ratio, seconds

WORK = (("AAA-2013J", 0.4), ("EEE-2014B", 0.35), ("FFF-2014B", 0.45), ("Dublin", 0.4))
FASTER = 5


def ratios(data: Path) -> list[Ratio]:
    if spmf.jar() is None:
        raise SystemExit(f"The mining comparison {spmf.HOW_TO_GET}")
    found = []
    with public_workspace(data, "OULAD", "Dublin") as workspace:
        for name, min_support in WORK:
            sequences = transactions(workspace.course(name).view())
            mine = partial(mine_patterns, sequences, min_support)
            theirs, their_seconds = spmf.vmsp(sequences, min_support, timeout=600)
            if dict(mine().patterns) != theirs:
                raise SystemExit(f"The patterns of {name} differ from VMSP's.")
            work = f"{len(theirs):,} maximal sequences of {name} at {min_support:.0%}"
            found.append(Ratio(work, "SPMF's VMSP", seconds(mine), their_seconds, 1 / FASTER))
    return found


if __name__ == "__main__":
    for ratio in ratios(data_parser(__doc__).parse_args().data):
        times = f"{ratio.ours:.3f} s against {ratio.theirs:.2f} s"
        print(f"{ratio.work}: {times}, {ratio.theirs / ratio.ours:.0f} times faster")
