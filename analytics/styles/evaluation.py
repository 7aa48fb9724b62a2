"""The ensemble's report card: every figure of the paper's Tables 4 and 5, beside the baselines."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from threading import Lock

import cachetools
import numpy as np
import pandas as pd

from analytics.course import CourseView
from analytics.course.audience import OWN_TEACHER, Audience
from analytics.errors import NotEnoughData
from analytics.stats.classifier_metrics import class_prior, confusion, metrics, per_class
from analytics.stats.cross_validation import folds, mcnemar
from analytics.stats.estimates import wilson, with_shares
from analytics.stats.questionnaires import repeat_agreement
from analytics.styles.dimensions import DIMENSIONS, POLES, STYLE_ORDER, STYLES, style_bits
from analytics.styles.ensemble import (
    BASELINES,
    CANDIDATES,
    ENSEMBLES,
    FEWEST_EXAMPLES,
    MARGINS,
    HeldOut,
    cross_validate,
    neighbours,
    winning_ensemble,
)
from analytics.styles.inputs import GENDERS, digest, examples_of, require_alike, simulated_pupils
from analytics.styles.questionnaire import has_result
from analytics.styles.settings import ModelSettings
from analytics.wording import counted

MODELS = (*ENSEMBLES, *CANDIDATES, *BASELINES)
MODEL_NAMES = {
    "ensemble": "Ensemble (the paper's)",
    "ensemble-per-dimension": "Ensemble per dimension",
    "svm": "SVM",
    "naive-bayes": "Naive Bayes",
    "knn": "KNN",
    "mlp": "MLP",
    "decision-tree": "Decision tree (CART)",
    "read-the-answers": "Read the four answers",
    "majority-class": "Majority class",
}
LEAKY = 0.8  # one question per scale cannot honestly match the ILS on all four more often
RELIABILITY = 0.77  # the ILS's scales are reported at 0.55 to 0.77, so the ceiling errs upwards
ALL_FOUR = "all four"

REPORTED = pd.DataFrame(
    {
        "model": ["ensemble", "svm", "naive-bayes", "knn"],
        "correct": [289, 274, 270, 260],
        "incorrect": [17, 32, 36, 46],
        "accuracy": [0.9444, 0.8954, 0.8824, 0.8497],
        "kappa": [0.9399, 0.8867, 0.8724, 0.8368],
        "mae": [0.0069, 0.0364, 0.0410, 0.0278],
        "rmse": [0.0833, 0.1136, 0.1195, 0.1123],
        "rae": [0.05998, 0.3146, 0.3542, 0.2402],
        "rrse": [0.3464, 0.4722, 0.4966, 0.4669],
        "recall": [0.944, 0.895, 0.882, 0.850],
        "fp_rate": [0.005, 0.009, 0.011, 0.014],
        "precision": [0.945, 0.898, 0.886, 0.863],
        "f_measure": [0.943, 0.891, 0.878, 0.839],
        "mcc": [0.940, 0.886, 0.872, 0.835],
        "roc_area": [0.970, 0.988, 0.988, 0.996],
        "prc_area": [0.896, 0.934, 0.932, 0.950],
    }
)


@dataclass(frozen=True, eq=False)
class Evaluation:
    examples: pd.DataFrame
    results: dict[str, HeldOut]
    # A row per model: accuracy with its Wilson interval, Weka's figures, each dimension's accuracy,
    # McNemar's p against each baseline (not corrected for there being several), and seconds.
    summary: pd.DataFrame
    winner: str | None  # the ensemble that beat both baselines
    k: int  # KNN's, when trained on all examples

    @property
    def headline(self) -> str:
        table = self.by_dimension.set_index("dimension")[["ensemble", "floor", "ceiling"]]
        vote, floor, ceiling = table.loc[list(DIMENSIONS)].mean()
        return (
            f"The paper's vote gets one dimension right {vote:.0%} of the time, on average. "
            f"Guessing the commonest side gets {floor:.0%}, and the full questionnaire would agree "
            f"with its own repeat about {ceiling:.0%} of the time."
        )

    @property
    def verdict(self) -> str:
        accuracy = self._accuracy()
        which = "The per-dimension ensemble" if self.winner == ENSEMBLES[1] else "The ensemble"
        finding = "beats both baselines" if self.winner else "is no better than the baselines"
        return (
            f"{which} {finding}. Of {counted(len(self.examples), 'held-out learner')}, the paper's "
            f"vote gets {accuracy['ensemble']:.0%} right on all four dimensions and a vote per "
            f"dimension {accuracy['ensemble-per-dimension']:.0%}, against "
            f"{accuracy['read-the-answers']:.0%} for reading the four answers and "
            f"{accuracy['majority-class']:.0%} for the majority class."
        )

    @property
    def by_dimension(self) -> pd.DataFrame:
        """dimension (then ALL_FOUR), floor, a column of accuracy for each model, ceiling.

        The floor gives everyone the commonest side or style. The ceiling is how often the full
        ILS would agree with its own repeat, in a class split like this one.
        """
        table = self.summary.set_index("model")[[*DIMENSIONS, "accuracy"]].T
        sides = pd.DataFrame(_by_dimension(self._labels))[list(DIMENSIONS)].mean()
        floor = [*np.maximum(sides, 1 - sides), np.bincount(self._labels).max() / len(self._labels)]
        repeats = [repeat_agreement(share, RELIABILITY) for share in sides]
        table.insert(0, "floor", floor)
        table = table.assign(ceiling=[*repeats, np.prod(repeats)]).rename({"accuracy": ALL_FOUR})
        return table.rename_axis(index="dimension", columns=None).reset_index()

    @property
    def leakage_warning(self) -> str | None:
        matched = self._accuracy()["read-the-answers"]
        if matched <= LEAKY:
            return None
        return (
            f"Possible leakage: the four answers alone match {matched:.0%} of the labels, where "
            "independent ILS results would give about 20% to 45%. If the labels were made from "
            "those answers, these figures say nothing about the model."
        )

    @property
    def uses_gender(self) -> bool:
        return bool(self.examples["gender"].any())

    def confusion(self, model: str) -> pd.DataFrame:
        """actual, predicted, learners: all 256 cells."""
        counts = confusion(self._labels, self.results[model].predicted, len(STYLES))
        return _cells(counts, STYLES)

    def confusion_by_dimension(self, model: str) -> pd.DataFrame:
        """dimension, actual, predicted, learners: four cells for each dimension."""
        actual, predicted = (
            _by_dimension(self._labels),
            _by_dimension(self.results[model].predicted),
        )
        tables = [
            _cells(confusion(actual[name], predicted[name], 2), POLES[name]).assign(dimension=name)
            for name in DIMENSIONS
        ]
        return pd.concat(tables, ignore_index=True)[
            ["dimension", "actual", "predicted", "learners"]
        ]

    def confusions(self, *, by_dimension: bool) -> pd.DataFrame:
        """Every model's cells, under `model`."""
        cells = self.confusion_by_dimension if by_dimension else self.confusion
        tables = {model: cells(model) for model in self.results}
        return pd.concat(tables, names=["model"]).reset_index("model").reset_index(drop=True)

    def by_style(self, model: str) -> pd.DataFrame:
        """Weka's detailed accuracy, for each style that anyone has."""
        table = per_class(self._labels, self.results[model].scores)
        return table.rename(index=STYLES.__getitem__).reset_index(names="style")

    def by_votes(self, model: str) -> pd.DataFrame:
        """votes, learners, right, share, low, high: is a united vote more often right?"""
        table = self._accuracy_by("votes", model, pd.Series(self.results[model].agreeing))
        return table.assign(votes=table["votes"].map(MARGINS))[::-1]

    def by_gender(self, model: str, audience: Audience = OWN_TEACHER) -> pd.DataFrame:
        """gender, learners, right, share, low, high, hidden."""
        table = self._accuracy_by("gender", model, self.examples["gender"].map(GENDERS.__getitem__))
        return audience.hide(table, size="learners", keep=["gender"])

    @property
    def _labels(self) -> np.ndarray:
        return self.examples["label"].to_numpy()

    def _accuracy(self) -> dict[str, float]:
        return dict(zip(self.summary["model"], self.summary["accuracy"], strict=True))

    def _accuracy_by(self, name: str, model: str, groups: pd.Series) -> pd.DataFrame:
        right = pd.Series(self.results[model].predicted == self._labels)
        counts = right.groupby(groups.rename(name)).agg(learners="size", right="sum")
        return with_shares(counts.reset_index(), "right", "learners")


def evaluate(
    views: Sequence[CourseView],
    settings: ModelSettings | None = None,
    models: tuple[str, ...] = MODELS,
) -> Evaluation:
    """Cross-validate on these courses' learners who have both an ILS result and four answers."""
    settings = settings or ModelSettings()
    require_alike(views)
    examples = examples_of(views, settings) if views else pd.DataFrame()
    if len(examples) < FEWEST_EXAMPLES:
        raise _no_matrix(views, len(examples))
    views[0].audience.require(len(examples))
    return evaluate_examples(examples, settings.seed, models)


def papers_setting(
    pupils: pd.DataFrame | None = None, seed: int = 0, models: tuple[str, ...] = MODELS
) -> Evaluation:
    """The same test where each label is the pupil's four answers, as in all that the paper prints.

    `pupils` are rows of `model_inputs`; by default, as many simulated ones as the paper had.
    """
    pupils = simulated_pupils(seed) if pupils is None else pupils.reset_index(drop=True)
    return evaluate_examples(pupils.assign(label=pupils["answers"]), seed, models)


@cachetools.cached(
    cachetools.LRUCache(8),
    key=lambda examples, seed=0, models=MODELS: (digest(examples), seed, models),
    lock=Lock(),
)
def evaluate_examples(
    examples: pd.DataFrame, seed: int = 0, models: tuple[str, ...] = MODELS
) -> Evaluation:
    """`models` must include ENSEMBLES and BASELINES."""
    labels = examples["label"].to_numpy()
    cross_validate(CANDIDATES[0], examples[:FEWEST_EXAMPLES], seed)  # keeps imports off the clock
    results = {model: cross_validate(model, examples, seed) for model in models}
    prior = np.empty((len(labels), len(STYLES)))
    for test in folds(labels, seed):
        prior[test] = class_prior(labels[~test], len(STYLES))
    baselines = [results[model].predicted == labels for model in BASELINES]
    rows = [
        {"model": model} | _figures(results[model], labels, prior, baselines) for model in models
    ]
    return Evaluation(
        examples,
        results,
        pd.DataFrame(rows),
        winning_ensemble(results, labels),
        neighbours(len(labels)),
    )


def _figures(
    result: HeldOut, labels: np.ndarray, prior: np.ndarray, baselines: list[np.ndarray]
) -> dict[str, object]:
    right = result.predicted == labels
    low, high = wilson(right.sum(), len(right))
    weka = asdict(metrics(labels, result.scores, prior))
    actual, predicted = _by_dimension(labels), _by_dimension(result.predicted)
    return {
        "accuracy": weka.pop("accuracy"),
        "low": float(low),
        "high": float(high),
        "kappa": weka.pop("kappa"),
        "correct": int(right.sum()),
        "incorrect": int((~right).sum()),
        **weka,
        **{name: (actual[name] == predicted[name]).mean() for name in DIMENSIONS},
        "p_answers": mcnemar(right, baselines[0]),
        "p_majority": mcnemar(right, baselines[1]),
        "seconds": result.seconds,
    }


def _by_dimension(indexes: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(STYLE_ORDER, style_bits(indexes).T, strict=True))


def _cells(counts: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    cells = pd.MultiIndex.from_product([names, names], names=["actual", "predicted"])
    return pd.DataFrame({"learners": counts.ravel()}, index=cells).reset_index()


def _no_matrix(views: Sequence[CourseView], examples: int) -> NotEnoughData:
    labelled, answered = (
        any(has_result(view, source).any() for view in views) for source in ("ils", "short")
    )
    if not labelled:
        return NotEnoughData(
            "There are no independent labels: nobody has a result from the full ILS. "
            "A style taken from the four answers would only be checked against itself.",
            "Add ILS results and the four answers of the same learners.",
        )
    if not answered:
        return NotEnoughData(
            "The model has nothing to read: there are ILS results, but nobody has answered the "
            "four short questions.",
            "Add those answers for the same learners.",
        )
    return NotEnoughData(
        f"The model cannot be tested yet: it takes {FEWEST_EXAMPLES} learners with both a "
        f"complete ILS result and all four short answers, and {counted(examples, 'has', 'have')}.",
        "Add more results, or pool this course with another.",
    )
