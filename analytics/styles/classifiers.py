"""The five classifiers that Troussas et al. (2020) tried, in their nearest scikit-learn form."""

import warnings
from math import floor, sqrt
from typing import Any

import numpy as np

from analytics.styles.inputs import CATEGORY_SIZES, Features

CANDIDATES = ("svm", "naive-bayes", "knn", "mlp", "decision-tree")


def neighbours(training_rows: int) -> int:
    """The paper's k = √n / 2 − 1, rounded down."""
    return max(1, floor(sqrt(training_rows) / 2 - 1))


def class_scores(
    name: str, training: Features, labels: np.ndarray, asked: Features, classes: int, seed: int
) -> np.ndarray:
    """Fit one candidate. A row per case asked about, summing to 1 over all `classes`.

    A class that the training rows lack scores 0, and a lone class is always the answer.
    """
    from scipy.special import softmax
    from sklearn import config_context

    scores, seen = np.zeros((len(asked.numbers), classes)), np.unique(labels)
    if len(seen) == 1:
        scores[:, seen] = 1
        return scores
    known, unknown = (
        table.categories if name == "naive-bayes" else table.numbers for table in (training, asked)
    )
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(),
    ):
        # The MLP stops at 500 epochs by design, and a small class may have few learners per style.
        warnings.simplefilter("ignore", UserWarning)
        model = _unfitted(name, len(known), known.shape[1], classes, seed).fit(known, labels)
        if name == "svm":
            margins = model.decision_function(unknown)
            if margins.ndim == 1:
                margins = np.column_stack([-margins, margins])
            scores[:, seen] = softmax(margins, axis=1)
        else:
            scores[:, seen] = model.predict_proba(unknown)
    return scores


def _unfitted(name: str, rows: int, inputs: int, classes: int, seed: int) -> Any:
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.neural_network import MLPClassifier
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    return {
        "svm": SVC(kernel="linear", C=1),
        "naive-bayes": CategoricalNB(alpha=1, min_categories=np.array(CATEGORY_SIZES)),
        # A tree, because brute force breaks ties in distance differently for each thread count.
        "knn": KNeighborsClassifier(neighbours(rows), algorithm="kd_tree"),
        "mlp": MLPClassifier(
            ((inputs + classes) // 2,), max_iter=500, learning_rate_init=0.01, random_state=seed
        ),
        "decision-tree": DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, random_state=seed
        ),
    }[name]
