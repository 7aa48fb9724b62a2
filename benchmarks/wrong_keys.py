"""How often a wrong key is caught in a small class, and how often a sound one is doubted.

    python -m benchmarks.wrong_keys --data PUBLIC_DATA

Each class has one question's key moved to another of its options, both chosen at random. The
other questions are sound. Beside our check stands the usual rule: a negative discrimination, or
nobody right.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from analytics.stats import item_analysis as stats
from benchmarks.public import data_parser

Class = tuple[np.ndarray, np.ndarray, int]  # answers from 0, the key, and how many options


def sat12(data: Path) -> Callable[[np.random.Generator, int, int], Class]:
    """Pupils and questions drawn from SAT12. Q32 is left out, as its key is wrong already."""
    table = pd.read_csv(data / "quizzes" / "sat12.csv", index_col=0).drop(columns="Q32") - 1
    key, answers = table.loc["KEY"].to_numpy(), table.drop(index="KEY").to_numpy()

    def draw(random: np.random.Generator, learners: int, questions: int) -> Class:
        columns = random.choice(len(key), questions, replace=False)
        rows = random.choice(len(answers), learners, replace=False)
        return answers[np.ix_(rows, columns)], key[columns], 5

    return draw


def nominal(random: np.random.Generator, learners: int, questions: int, options: int) -> Class:
    """Bock's nominal model: each wrong answer has its own pull, and some tempt the able."""
    ability = random.normal(size=(learners, 1, 1))
    slope = random.normal(0, 0.3, (questions, options))
    pull = random.normal(0, 0.7, (questions, options))
    slope[:, 0] = random.uniform(0.4, 1.6, questions)
    pull[:, 0] = random.normal(np.log(options - 1) + 0.8, 1, questions)
    noise = random.gumbel(size=(learners, questions, options))
    return (slope * ability + pull + noise).argmax(axis=2), np.zeros(questions, "int64"), options


def measure(
    draw: Callable[[], Class], random: np.random.Generator, classes: int
) -> dict[str, float]:
    found = []
    for _ in range(classes):
        answers, key, options = draw()
        planted, keyed = random.integers(len(key)), key.copy()
        keyed[planted] = (key[planted] + random.integers(1, options)) % options
        right = answers == keyed
        rest = stats.rest_scores(right.astype("float64"), np.ones(len(key)))
        for at in range(len(key)):
            doubted, likely = stats.wrong_key(right[:, at], rest[:, at], answers[:, at])
            by_marks, _ = stats.wrong_key(right[:, at], rest[:, at])
            usual = stats.correlation(1.0 * right[:, at], rest[:, at]) < 0 or not right[:, at].any()
            found.append((at == planted, doubted, by_marks, usual, likely == key[at]))
    table = pd.DataFrame(found, columns=["planted", "answers", "marks", "usual", "named"])
    wrong, sound = table[table["planted"]], table[~table["planted"]]
    figures = {}
    for check in ("answers", "marks", "usual"):
        figures |= {f"{check}: caught": wrong[check].mean(), f"{check}: sound": sound[check].mean()}
    return figures | {"true key named": wrong["named"][wrong["answers"]].mean()}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--classes", type=int, default=500)
    arguments = parser.parse_args()
    real = sat12(arguments.data)
    cases = {
        "SAT12, 31 questions": (real, 25, 31),
        "SAT12, 10 questions": (real, 25, 10),
        "SAT12, 10 questions, 12 learners": (real, 12, 10),
        "SAT12, 10 questions, 100 learners": (real, 100, 10),
        "Simulated, 20 questions, 4 options": (partial(nominal, options=4), 25, 20),
        "Simulated, 8 questions, 4 options": (partial(nominal, options=4), 25, 8),
        "Simulated, 15 true or false": (partial(nominal, options=2), 25, 15),
    }
    rows = {}
    for name, (draw, learners, questions) in cases.items():
        random = np.random.default_rng(2028)
        rows[name] = measure(partial(draw, random, learners, questions), random, arguments.classes)
    print((100 * pd.DataFrame(rows).T).round(1).to_csv())


if __name__ == "__main__":
    main()
