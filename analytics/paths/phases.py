"""The second paper's five phases, each as a table, on examples small enough to check by eye."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from analytics.paths.apriori import Pattern, mine_patterns
from analytics.paths.sequences import Itemset, Sequences
from analytics.paths.tables import spelled

# A learner a line; a comma ends a day.
EXAMPLES = {
    "Agrawal and Srikant (1995), first example": (
        "30, 90",
        "10 20, 30, 40 60 70",
        "30 50 70",
        "30, 40 70, 90",
        "90",
    ),
    "Bhaskaran et al. (2021), Table 3": (
        "L1-Example L1-Introduction, L2-Example L2-Introduction, L3-Introduction",
        "L1-Introduction, L1-Example, L2-Introduction",
        "L2-Applications, L3-Exercises",
        "L1-Example",
        "L1-Introduction",
    ),
    "Bhaskaran et al. (2021), Table 5": (
        "A B, C D, E F G H, I J, K L",
        "A B C D, E F G, H I J, K L",
        "A B C D, F G H, I J K L",
        "C D E F, G H, I J K L",
        "C D F G H, I J K L",
    ),
}


@dataclass(frozen=True)
class Phase:
    name: str
    explanation: str
    table: pd.DataFrame


def phases(example: Sequence[str], min_support: float) -> list[Phase]:
    """Work through sequences written as in `EXAMPLES`."""
    days = [[day.split() for day in line.split(",")] for line in example]
    names = sorted({name for line in days for day in line for name in day})
    sequences = Sequences.of([map(names.index, day) for day in line] for line in days)
    written = sequences.written().values()
    large = mine_patterns(sequences, min_support, only_maximal=False).patterns
    large.sort(key=lambda pattern: (len(pattern.steps), pattern.steps))
    itemsets = [pattern for pattern in large if len(pattern.steps) == 1]
    numbers = {pattern.steps[0]: str(number) for number, pattern in enumerate(itemsets, start=1)}

    def of_patterns(patterns: list[Pattern]) -> pd.DataFrame:
        rows = [(len(steps), spelled(steps, names), count) for steps, count in patterns]
        return pd.DataFrame(rows, columns=["steps", "sequence", "learners"])

    def of_learners(lines: list[str]) -> pd.DataFrame:
        return pd.DataFrame({"learner": range(1, len(lines) + 1), "sequence": lines})

    def held(step: Itemset) -> str:
        inside = [number for items, number in numbers.items() if set(items) <= set(step)]
        return f"{{{', '.join(inside)}}}" if inside else ""

    numbered = of_patterns(itemsets).assign(number=range(1, len(itemsets) + 1))
    return [
        Phase(
            "Sort",
            "The log is put in order by learner, then by day. A day's resources are one itemset.",
            of_learners([spelled(steps, names) for steps in written]),
        ),
        Phase(
            "Large itemsets",
            f"An itemset is large if at least {sequences.needed(min_support)} of the "
            f"{len(written)} learners opened all of it within one day. Each gets a number.",
            numbered.rename(columns={"sequence": "itemset"})[["number", "itemset", "learners"]],
        ),
        Phase(
            "Transform",
            "Each day becomes the numbers of the large itemsets it holds. A day with none is "
            "dropped, but its learner still counts.",
            of_learners([" → ".join(filter(None, map(held, steps))) for steps in written]),
        ),
        Phase(
            "Sequence",
            "Each pass joins the large sequences of the last into candidates one step longer, and "
            "keeps those that enough learners have, whatever they did in between.",
            of_patterns(large),
        ),
        Phase(
            "Maximal",
            "A sequence that lies inside another large one is dropped. The rest are the paper's "
            "linear patterns.",
            of_patterns(mine_patterns(sequences, min_support).patterns),
        ),
    ]
