"""Troussas, Krouska, Sgouropoulou and Voyiatzis (2020): its tables and figures, in its order."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from analytics.compare import EXAMPLE, StudyDesign, compare_typed_rows
from analytics.course import CourseView
from analytics.course.instruments import EXPERIENCE
from analytics.papers import on_a_course
from analytics.papers.item import Check, Item, Paper, Part, named
from analytics.stats.classifier_metrics import Metrics, class_prior, metrics
from analytics.stats.comparison import ALPHA, PairTest, critical_t, holm, pooled_sd
from analytics.styles.dimensions import PLACE_VALUES, STYLES
from analytics.styles.ensemble import ONE_HOT, neighbours, style_vote
from analytics.styles.evaluation import REPORTED
from analytics.styles.inputs import LEVELS, age_bands
from analytics.styles.routines import activities

PUPILS = 306
MODELS = {"svm": "SVM", "naive-bayes": "NB", "knn": "KNN", "ensemble": "Vote"}
RESULTS = REPORTED.set_index("model").loc[list(MODELS)].rename(index=MODELS).reset_index()
SUMMARY = {
    "correct": "Correct", "incorrect": "Incorrect", "accuracy": "Accuracy", "kappa": "Kappa",
    "mae": "MAE", "rmse": "RMSE", "rae": "RAE", "rrse": "RRSE",
}  # fmt: skip
DETAIL = {
    "recall": "TP rate (recall)", "fp_rate": "FP rate", "precision": "Precision",
    "f_measure": "F", "mcc": "MCC", "roc_area": "ROC area", "prc_area": "PRC area",
}  # fmt: skip
TABLE_2 = pd.DataFrame(
    [
        ("George", 12, "M", "I", "aaba", "SqSnVeA"),
        ("Nick", 11, "M", "I", "aaab", "SqSnViR"),
        ("Maria", 12, "F", "B", "aaaa", "SqSnViA"),
        ("Helen", 11, "F", "I", "bbaa", "GIViA"),
        ("John", 11, "M", "I", "babb", "GSnVeR"),
        ("Sophia", 11, "F", "A", "bbaa", "GIViA"),
        ("Elias", 11, "M", "B", "abab", "SqIViR"),
        ("Stella", 12, "F", "I", "bbaa", "GIViA"),
        ("Peter", 12, "M", "B", "baba", "GSnVeA"),
        ("Natalie", 12, "F", "I", "bbba", "GIVeA"),
        ("Nadia", 12, "F", "I", "bbba", None),
    ],
    columns=["Pupil", "Age", "Gender", "Prior level", "Answers", "Style"],
)
TABLE_6 = pd.DataFrame(
    [
        ("Usability", 11, 5),
        ("Accessibility", 8, 4),
        ("Pedagogical usability", 18, 12),
        ("Informational quality", 6, 2),
    ],
    columns=["Metric", "Questions in the text", "Questions in the table"],
)
# For each of the three questions, as printed. The means and variances are `EXAMPLE`.
TABLE_7 = {
    "pooled variance": ("5.734788", "6.732143", "4.880952"),
    "df": ("54", "54", "54"),
    "t": ("3.292299", "2.832644", "3.992065"),
    "p, one-tailed": ("0.000878", "0.003238", "0.0000996"),
    "critical t, one-tailed": ("1.673565", "1.673565", "1.673565"),
    "p, two-tailed": ("0.001756", "0.006476", "0.000199"),
    "critical t, two-tailed": ("2.004879", "2.004879", "2.004879"),
}


def _pupils() -> Iterator[Check]:
    answers = [np.array([letter == "b" for letter in four]) for four in TABLE_2["Answers"]]
    inputs = pd.DataFrame(
        {
            "age_band": age_bands(TABLE_2["Age"].to_numpy()),
            "gender": TABLE_2["Gender"].map({"F": 1, "M": 2}),
            **{level: (TABLE_2["Prior level"] == level[0]).astype("float64") for level in LEVELS},
            "answers": answers @ PLACE_VALUES,
        }
    )
    known = inputs[:-1].assign(label=TABLE_2["Style"][:-1].map(STYLES.index))
    for pupil, read, label in zip(TABLE_2["Pupil"], known["answers"], known["label"], strict=False):
        yield f"{pupil}, by reading the four answers", STYLES[label], STYLES[read]
    vote = style_vote("ensemble-per-dimension", known, inputs[-1:], bootstrap=False)
    yield "Nadia, by the vote (in the text)", "GIViA", STYLES[vote.chosen[0]]
    yield f"KNN's k for {PUPILS} pupils (in the text)", "7", neighbours(PUPILS)


def _scored(wrong: int) -> Metrics:
    """Of all-or-nothing answers. Accuracy, MAE and RMSE do not depend on who was wrong."""
    truth = np.arange(PUPILS) % len(STYLES)
    said = (truth + (np.arange(PUPILS) < wrong)) % len(STYLES)
    return metrics(truth, ONE_HOT[said], class_prior(truth, len(STYLES)))


def _summary() -> Iterator[Check]:
    for row in RESULTS.itertuples():
        yield f"{row.model}: incorrect", str(row.incorrect), PUPILS - row.correct
        yield f"{row.model}: accuracy", f"{row.accuracy:.2%}", _scored(row.incorrect).accuracy
    vote = RESULTS.iloc[-1]
    for error, relative in (("mae", "rae"), ("rmse", "rrse")):
        ours, name = getattr(_scored(vote["incorrect"]), error), SUMMARY[error]
        yield f"Vote: {name}", f"{vote[error]:.4f}", ours
        # Every relative error has the same denominator, which the vote's gives away.
        for _, row in RESULTS[:-1].iterrows():
            implied = row[relative] * ours / vote[relative]
            yield f"{row.model}: {name}, from its {SUMMARY[relative]}", f"{row[error]:.4f}", implied


def _detail() -> Iterator[Check]:
    for row in RESULTS.itertuples():
        yield f"{row.model}: TP rate (recall)", f"{row.recall:.3f}", _scored(row.incorrect).recall
    # An all-or-nothing answer has one point on its ROC curve.
    vote = RESULTS.iloc[-1]
    area = (1 + _scored(vote["incorrect"]).recall - vote["fp_rate"]) / 2
    yield "Vote: ROC area, from its TP and FP rates", f"{vote['roc_area']:.3f}", area


def _questions() -> Iterator[Check]:
    listed = [question.metric for question in EXPERIENCE.questions]
    yield "Questions in all, by adding up the text's", "43", TABLE_6["Questions in the text"].sum()
    for metric, in_text, _ in TABLE_6.to_numpy():
        yield f"{metric}, by counting the table's", str(in_text), listed.count(metric)


def _tests(design: StudyDesign) -> tuple[PairTest, ...]:
    """Answers are whole numbers, so each printed mean and variance rounds one exact fraction."""
    exact = EXAMPLE.copy()
    for group in "ab":
        n = exact[f"n_{group}"]
        for figure, denominator in ((f"mean_{group}", n), (f"spread_{group}", n * (n - 1))):
            exact[figure] = (exact[figure] * denominator).round() / denominator
    return compare_typed_rows(exact, design, deviations=False).pairs


def _t_tests() -> Iterator[Check]:
    for at, one in enumerate(_tests(StudyDesign("student"))):
        tails = one.p / 2, critical_t(one.df, ALPHA), one.p, critical_t(one.df, ALPHA / 2)
        ours = pooled_sd(one.a, one.b) ** 2, one.df, one.statistic, *tails
        for (name, printed), value in zip(TABLE_7.items(), ours, strict=True):
            yield f"{one.measure}: {name}", printed[at], value


def _corrected() -> Part:
    tests, welch = _tests(StudyDesign("student")), _tests(StudyDesign("welch"))
    table = pd.DataFrame(
        [(one.measure, one.statistic, one.p, one.effect.value) for one in tests],
        columns=["Question", "t", "p", "Hedges' g"],
    ).assign(**{"Welch's p": [one.p for one in welch]})
    said = "t = " + ", ".join(f"{t:.6f}" for t in table["t"])
    said += "; p = " + ", ".join(f"{p:.6f}" for p in table["p"]) + "."
    for _, counts in TABLE_6.iloc[:, :0:-1].items():
        # The other questions were not significant, so they come later in Holm's order.
        padded = np.pad(table["p"], (0, counts.sum() - len(table)), constant_values=1)
        table[f"Holm's p, of {counts.sum()}"] = adjusted = holm(padded)[: len(table)]
        said += f" Corrected for {counts.sum()} questions, {sum(adjusted < ALPHA)} of the 3 hold."
    return Part(said, table, decimals=6)


def _routines(view: CourseView) -> Part:
    table = pd.DataFrame(activities(view).items(), columns=["Pole", "Suggested activity"])
    said = f"{len(table)} activities, which join four at a time into {len(STYLES)} routines."
    return Part(said, table)


UNSTATED = (
    "The paper names no held-out split and no baseline, and its pupils' answers are private. Ours "
    "is ten-fold cross-validation with scikit-learn. One question per dimension is unlikely to "
    "foretell eleven that well, so we show two settings: labels from the ILS, which the paper says "
    "it had, and labels that follow the four answers, as all ten in its Table 2 do."
)
FIRST = Paper(
    "Troussas et al. (2020)",
    "Troussas, Krouska, Sgouropoulou and Voyiatzis (2020). Ensemble Learning Using Fuzzy Weights "
    "to Improve Learning Style Identification for Adapted Instructional Routines. Entropy "
    "22(7):735, doi:10.3390/e22070735.",
    (
        Item(
            "Table 1",
            "Related work",
            "Ten earlier studies, with the inputs, technique and model of style of each.",
            ours=Part("A review of the literature, with nothing to compute."),
        ),
        Item(
            "Table 2",
            "The worked example",
            "Ten labelled pupils, and an eleventh, Nadia, whom the vote calls GIViA (Visual).",
            "Nadia chose the verbal answer, and matches Natalie, who is Verbal, in every input. "
            "The paper's vote had 306 pupils to learn from; ours is a vote per dimension on the "
            "ten that it prints, with no bootstrap. Each of those ten labels is simply the four "
            "answers read in order.",
            TABLE_2,
            checks=_pupils,
        ),
        Item(
            "Table 3",
            "Instructional routines",
            "A way to teach each of the eight poles, which makes 16 routines.",
            "The wording is ours, and a teacher can change it. A routine only suggests: it "
            "withholds no material, where the paper leaves factual examples out for Intuitive.",
            ours=_routines,
        ),
        Item(
            "Table 4",
            "The classifiers' performance",
            "On 306 pupils the vote gets 94.44% right, SVM 89.54%, NB 88.24% and KNN 84.97%.",
            f"{UNSTATED} The vote's errors are those of all-or-nothing answers, so they cannot be "
            "compared with its members'. Kappa needs counts that the text does not print.",
            named(RESULTS, model="Model", **SUMMARY),
            decimals=4,
            checks=_summary,
            ours=partial(on_a_course.classifiers, columns=SUMMARY, decimals=4),
        ),
        Item(
            "Table 5",
            "The classifiers in detail, weighted by class",
            "The vote has precision 0.945, recall 0.944 and F 0.943, but the lowest ROC area.",
            "As for Table 4. The vote's ROC area is low because it gives no probabilities. The "
            "other columns need each style's counts, which the text does not print.",
            named(RESULTS, model="Model", **DETAIL),
            checks=_detail,
            ours=partial(on_a_course.classifiers, columns=DETAIL, lead="f_measure"),
        ),
        Item(
            "Table 6",
            "The survey",
            "23 questions on four metrics, each answered from 1 to 10. The text counts 43.",
            "The paper calls its table a summary, and does not print the other 20. We ask about "
            "the 23 topics that it lists, in our own words.",
            TABLE_6,
            checks=_questions,
            ours=Part(
                f"The survey “{EXPERIENCE.name}”, with {len(EXPERIENCE.questions)} questions.",
                pd.DataFrame(
                    [(n, one.metric, one.text) for n, one in enumerate(EXPERIENCE.questions, 1)],
                    columns=["Number", "Metric", "Question"],
                ),
            ),
        ),
        Item(
            "Table 7",
            "Mobile against web: three t-tests",
            f"t = {', '.join(TABLE_7['t'])}; p = {', '.join(TABLE_7['p, two-tailed'])}.",
            "They do not, once the rounding of the printed means and variances is undone. But "
            "these three were picked from all the questions with no correction, and each platform "
            "had one class, so class and platform cannot be told apart. Compare runs these "
            "tests on your own classes.",
            named(
                EXAMPLE,
                measure="Question",
                **{
                    f"{figure}_{group}": f"{label}, {platform}"
                    for group, platform in (("a", "mobile"), ("b", "web"))
                    for figure, label in (("mean", "Mean"), ("spread", "Variance"), ("n", "n"))
                },
            ),
            decimals=6,
            checks=_t_tests,
            example=_corrected,
        ),
        Item(
            "Figure 1",
            "Fuzzy weights of prior performance",
            "Three overlapping levels of a score from 0 to 100, whose memberships sum to 1.",
            "Its text gives no breakpoints, and we did not have its picture. Ours are a "
            "setting, under Style model.",
            ours=on_a_course.memberships,
        ),
        Item(
            "Figure 2",
            "Automatic identification of a style",
            "A diagram of the three classifiers and their vote.",
            ours=Part("Style model trains and tests this vote, in styles/ensemble.py."),
        ),
        Item(
            "Figure 3",
            "The vote's confusion matrix",
            "The vote's choices against the ILS. By Table 4, 289 of 306 are on the diagonal.",
            "As for Table 4. The paper's text does not give the cells.",
            ours=on_a_course.confusion,
        ),
        Item(
            "Figure 4",
            "The survey's results",
            "A class of 28 rated the mobile app. The text says highly, and gives no figure.",
            "Other learners rate another course, so the two cannot be compared.",
            ours=on_a_course.experience,
        ),
    ),
)
