"""Bhaskaran, Marappan and Santhi (2021): its tables and figures, in its order."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from analytics.benchmark.results import PAPER_METRICS, REPORTED
from analytics.benchmark.sentences import METRIC_NAMES
from analytics.papers import on_a_course
from analytics.papers.item import Check, Item, Paper, Part, named
from analytics.paths.apriori import mine_patterns
from analytics.paths.phases import phases, written
from analytics.paths.tables import spelled
from analytics.recommend.methods import pearson
from analytics.stats.comparison import ALPHA, PairTest, Sample, critical_t, pooled_sd
from analytics.stats.two_groups import student
from analytics.styles.dimensions import POLES, PREFERS, STYLES

SUBSYSTEMS = pd.DataFrame(
    [
        ("Domain", "Data › Outline", "outline/, store/"),
        ("Learner", "Data › Class list, Learners", "people/, store/"),
        ("Application", "Learning styles", "styles/"),
        ("Adaptation", "Next steps", "paths/, recommend/, plan/"),
        ("Session", "The course, date and viewer in hand", "course/"),
    ],
    columns=["Subsystem", "In StudyPath", "Code"],
)
# A learner a line; a comma ends a day.
TABLE_3 = (
    "L1-Example L1-Introduction, L2-Example L2-Introduction, L3-Introduction",
    "L1-Introduction, L1-Example, L2-Introduction",
    "L2-Applications, L3-Exercises",
    "L1-Example",
    "L1-Introduction",
)
TABLE_4 = (
    "Introduction", "Overview", "Applications", "Flow diagram", "Limitations", "Example 1",
    "Example 2", "Example 3", "Exercises 1", "Exercises 2", "Exercises 3", "Quiz 1",
)  # fmt: skip
TABLE_5 = (
    "A B, C D, E F G H, I J, K L",
    "A B C D, E F G, H I J, K L",
    "A B C D, F G H, I J K L",
    "C D E F, G H, I J K L",
    "C D F G H, I J K L",
)
TABLE_6 = {"EFG": 1, "HIJ": 1, "FGH": 1, "EFGH": 1, "ABCD": 1, "IJKL": 2, "CDFGH": 1}
TABLE_7 = pd.DataFrame(
    [
        (1, "active, sensing, sequential, global", 26),
        (2, "reflexive, intuitive, sensing, global", 28),
        (3, "visual, global, verbal, sensing", 42),
        (16, "active, sensing, visual, intuitive", 57),
    ],
    columns=["Cluster", "Styles", "Learners"],
)
TABLE_8 = pd.DataFrame(
    [(1, 2, 4, 4, 4, 3), (2, 3, 4, 4, 3, 3), (3, 4, 4, 5, 3, 4), (1000, 5, 5, 3, 2, 5)],
    columns=["Learner", *(f"Lesson {n}" for n in range(1, 6))],
)
ANYONE = 1 / len(TABLE_5)  # Table 6 calls a sequence large that one learner has
MEANS = {metric: METRIC_NAMES[metric] for metric in PAPER_METRICS}
DEVIATIONS = {f"{metric}_sd": name for metric, name in MEANS.items()}


def _days(lines: tuple[str, ...]) -> pd.DataFrame:
    sequences, names = written(lines)
    rows = [(n, spelled(steps, names)) for n, steps in enumerate(sequences.written().values(), 1)]
    return pd.DataFrame(rows, columns=["Learner", "Opened, day by day"])


def _maximal(lines: tuple[str, ...], needed: int) -> Part:
    table = phases(*written(lines), needed / len(lines))["Maximal"]
    said = f"{len(table)} maximal sequences are shared by {needed} of these {len(lines)} learners."
    return Part(said, table)


def _large_items() -> Iterator[Check]:
    for name, lines in (("Table 3", TABLE_3), ("Table 5", TABLE_5)):
        large = mine_patterns(written(lines)[0], ANYONE, only_maximal=False).patterns
        alone = sum(len(steps) == len(steps[0]) == 1 for steps, _ in large)
        yield f"Large items, from {name}", str(len(TABLE_4)), alone


def _transformed() -> Iterator[Check]:
    steps = phases(*written(TABLE_3), ANYONE)["Transform"]["Learner"].value_counts()
    for learner, line in enumerate(TABLE_5, start=1):
        yield f"Learner {learner}'s steps, from Table 3", str(line.count(",") + 1), steps[learner]


def _supports() -> Iterator[Check]:
    sequences, names = written(TABLE_5)
    support = dict(mine_patterns(sequences, ANYONE, only_maximal=False).patterns)
    for letters, printed in TABLE_6.items():
        itemset = tuple(map(names.index, letters))
        yield f"Support of {letters}, from Table 5", str(printed), support[(itemset,)]


def _predicted() -> Part:
    ratings, ids = np.array(TABLE_8.iloc[:, 1:], dtype="float64"), TABLE_8["Learner"]
    everyone = np.arange(len(ratings))
    similar = pearson.similarities(ratings, everyone)
    pairs = [(ids[a], ids[b], similar[a, b]) for a, b in combinations(everyone, 2)]
    actual, ratings[0, -1] = ratings[0, -1], np.nan
    weights, means = pearson.similarities(ratings, everyone)[0, 1:], pearson.means(ratings)
    as_printed = means[0] + weights @ (ratings[1:, -1] - means[1:]) / weights.sum()
    return Part(
        f"With learner 1's last rating ({actual:.0f}) hidden, we predict "
        f"{pearson.predict_ratings(ratings)[0, -1]:.1f}. Equations 3 and 4 as printed predict "
        f"{as_printed:.1f}.",
        pd.DataFrame(pairs, columns=["Learner", "Other", "Similarity (equation 2)"]),
    )


def _conclusion() -> Iterator[Check]:
    proposed = REPORTED.iloc[-1]
    yield "Precision in Section 6, from this table", "0.326", proposed["precision"]
    yield "Recall in Section 6, from this table", "0.216", proposed["recall"]


def _starting_level() -> PairTest:
    """The paper gives t and no spread, so the spread is the one that gives its t."""

    def test(variance: float) -> PairTest:
        return student(Sample("A", 900, 98.27, variance), Sample("B", 100, 93.73, variance))

    return test((test(1).statistic / 1.57) ** 2)


def _equivalence() -> Part:
    one = _starting_level()
    return Part(
        f"Its t implies a standard deviation of {pooled_sd(one.a, one.b):.1f}, p = {one.p:.3f} "
        f"and a difference from {one.low:.2f} to {one.high:.2f}. A test of equivalence within a "
        f"quarter of a standard deviation gives p = {one.p_equivalent:.2f}: {one.verdict}."
    )


def _diagram(number: int, title: str, where: str) -> Item:
    return Item(f"Figure {number}", title, "A diagram.", ours=Part(where))


ROUTES = (
    "On a course we allow no gap between steps and need 30% of the group, since sequences with "
    "gaps multiply exponentially where everyone goes in one order."
)
PRIVATE = (
    "The paper's data are private, and it gives no split, list length or catalogue size, on all "
    "of which these figures depend. Nor does it say how patterns become a list, so the proposed "
    "method is our reading of it, and UPOD is only in that method's style. Ours hide a random "
    "tenth of the opens, with every method at its defaults. That breaks routes; Benchmark "
    "holds out the next week instead, and tunes."
)
TRIAL = (
    "The paper's text gives no values for this. To see an effect of recommendations takes a "
    "trial, which a teacher starts under Compare. In simulated data, any effect was planted, on "
    "diligence and ability."
)
SECOND = Paper(
    "Bhaskaran et al. (2021)",
    "Bhaskaran, Marappan and Santhi (2021). Design and Analysis of a Cluster-Based Intelligent "
    "Hybrid Recommendation System for E-Learning Applications. Mathematics 9(2):197.",
    (
        Item(
            "Table 1",
            "The subsystems",
            "Five subsystems: for resources, learners, rules, recommendations and control.",
            ours=Part("Each has its place in the product.", SUBSYSTEMS),
        ),
        Item(
            "Table 2",
            "What marks each style",
            "Traits of six poles: active and reflexive, visual and verbal, global and sequential.",
            "It leaves out Sensing and Intuitive, and lists linear understanding under Global. We "
            "follow the first paper's account of the model.",
            ours=Part(
                "Four dimensions, each with two poles.",
                pd.DataFrame(
                    [
                        (name.capitalize(), pole, PREFERS[pole])
                        for name in POLES
                        for pole in POLES[name]
                    ],
                    columns=["Dimension", "Pole", "Prefers"],
                ),
            ),
        ),
        Item(
            "Table 3",
            "The sorted log",
            "Ten days' accesses by five learners, sorted by learner and time. L1 is lesson 1.",
            "On a course, only first opens count, and a step is one open where the log has times "
            "of day.",
            _days(TABLE_3),
            example=partial(_maximal, TABLE_3, 2),
            ours=partial(on_a_course.phase, name="Sort"),
        ),
        Item(
            "Table 4",
            "Large itemsets",
            "Twelve parts of lesson 1, mapped to the letters A to L.",
            "They are Table 5's items, but do not come from Table 3, which has too few resources "
            "even if one learner is enough. The paper gives no minimum support.",
            pd.DataFrame({"Letter": written(TABLE_5)[1], "Part of lesson 1": TABLE_4}),
            checks=_large_items,
            ours=partial(on_a_course.phase, name="Large itemsets"),
        ),
        Item(
            "Table 5",
            "The transformed sequences",
            "The five learners' sequences in those letters, of two to five steps each.",
            "Transforming can only drop steps, yet each learner has more here than in Table 3. "
            "The two tables are separate examples.",
            _days(TABLE_5),
            checks=_transformed,
            example=partial(_maximal, TABLE_5, 4),
            ours=partial(on_a_course.phase, name="Transform"),
        ),
        Item(
            "Table 6",
            "Large sequences",
            "Seven sequences of three to five items. IJKL has a support of 2, and the rest 1.",
            "Its sequences are single steps of Table 5, and it counts too few learners for four "
            "of them: EFG, for one, is learner 2's step but also lies within learner 1's EFGH. "
            + ROUTES,
            pd.DataFrame(TABLE_6.items(), columns=["Sequence", "Support"]),
            checks=_supports,
            ours=on_a_course.best_routes,
        ),
        Item(
            "Table 7",
            "The clusters",
            "16 clusters by style, of which it prints four, with 26 to 57 learners.",
            "Each printed cluster holds both poles of some dimension, which no learner can. Ours "
            "take one side of each of four. The paper has no rule for a small cluster.",
            TABLE_7,
            checks=lambda: [("Clusters, from four dimensions", "16", len(STYLES))],
            ours=on_a_course.clusters,
        ),
        Item(
            "Table 8",
            "One cluster's ratings",
            "Four learners' ratings of five lessons, from 1 (marginal) to 5 (excellent).",
            "It gives no cut-offs: ours are 50%, 60%, 70% and 80% of the marks. Equation 4 "
            "divides by a sum of signed similarities, which can cancel, so we use only positive "
            "ones.",
            TABLE_8,
            example=_predicted,
            ours=on_a_course.ratings,
        ),
        Item(
            "Table 9",
            "The methods' means",
            "The proposed method leads, with ranking score 0.070, recall 0.326, precision 0.216.",
            f"{PRIVATE} The paper's conclusion swaps this table's precision and recall, and its "
            "CF ranks worse than chance, which is about 0.5.",
            named(REPORTED, method="Method", **MEANS),
            checks=_conclusion,
            ours=partial(on_a_course.means, columns=MEANS),
        ),
        Item(
            "Table 10",
            "The methods' standard deviations",
            "From 0.001 to 0.008, over a number of runs that it does not give.",
            "As for Table 9. Ours are over repeated splits, and grow as a class gets smaller.",
            named(REPORTED, method="Method", **DEVIATIONS),
            ours=partial(on_a_course.deviations, columns=DEVIATIONS),
        ),
        _diagram(1, "The system's architecture", "Table 1 says where each subsystem is."),
        _diagram(
            2,
            "The recommendation component",
            "The method style-cluster, in recommend/methods/style_cluster.py.",
        ),
        _diagram(
            3,
            "The flow from resources and learners to their styles",
            "Data › Outline holds modules and lessons, and Learning styles each learner's style.",
        ),
        _diagram(
            4,
            "Mining linear patterns",
            "Tables 3 to 6 go through it, and the command paths runs it, with --mode apriori.",
        ),
        _diagram(
            5,
            "Pruning patterns",
            "The miners drop each sequence that lies inside another, in paths/mining.py.",
        ),
        _diagram(
            6,
            "Evaluating what was learned",
            "Marks become the ratings of Table 8, in recommend/ratings.py.",
        ),
        _diagram(
            7,
            "The hybrid recommender",
            "Follow a learner, on the screen The papers, shows each step. The command recommend "
            "prints the lists, with --method style-cluster.",
        ),
        Item(
            "Figure 8",
            "Error of predicted ratings, by cluster",
            "The proposed method has a lower MAE than CF in the clusters shown.",
            "The paper's text gives no values for this. Ours are on the marks that Table 9's "
            "splits hide, with predictions rounded to whole ratings.",
            ours=on_a_course.rating_errors,
        ),
        Item(
            "Figure 9",
            "The proposed method against CF",
            "Better than CF on ranking score, recall and precision. Table 9 has its figures.",
            "As for Table 9. We run CF both on ratings and on what was opened, since the paper "
            "does not say how its ratings become a list.",
            ours=partial(on_a_course.against_cf, columns=MEANS),
        ),
        Item(
            "Figure 10",
            "Time per lesson",
            "Learners with the recommender take less time than those without.",
            f"{TRIAL} A mean time leaves out whoever has not finished the lesson. In simulated "
            "data, expect the reverse of the paper's result: the more diligent open and revisit "
            "more, which adds minutes to a lesson, and nothing planted makes a visit shorter.",
            ours=on_a_course.lesson_times,
        ),
        Item(
            "Figure 11",
            "Lessons completed at checkpoints",
            "Learners with the recommender complete more lessons than those without.",
            TRIAL,
            ours=on_a_course.lessons_completed,
        ),
        Item(
            "Figure 12",
            "Satisfaction",
            "Over 65% considered all four criteria, and were satisfied with accuracy and speed.",
            "It gives no wording, scale or number of replies, so all three are ours.",
            ours=on_a_course.satisfaction,
        ),
        Item(
            "Section 5.1",
            "The two groups' starting level",
            "900 learners average 98.27 and 100 average 93.73. As t = 1.57 is under 1.96, the "
            "groups are taken as equal.",
            "Finding no difference does not show that there is none.",
            checks=lambda: [("Critical t", "1.96", critical_t(_starting_level().df, ALPHA / 2))],
            example=_equivalence,
        ),
    ),
)
