"""The bootstrap vote of an SVM, naive Bayes and KNN (Troussas et al. 2020, Algorithm 1)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.styles.classifiers import class_scores
from analytics.styles.dimensions import PLACE_VALUES, STYLES, style_bits
from analytics.styles.inputs import features

MEMBERS = ("svm", "naive-bayes", "knn")
ENSEMBLES = ("ensemble", "ensemble-per-dimension")
MARGINS = {3: "3-0", 2: "2-1", 1: "tie"}  # by the number of members that agree


@dataclass(frozen=True)
class Vote:
    chosen: np.ndarray  # a class for each case
    picks: np.ndarray  # a column for each of MEMBERS
    agreeing: np.ndarray  # how many picked the chosen class


def count_votes(scores: np.ndarray) -> Vote:
    """From members × cases × classes. A three-way tie goes to the highest mean score among the
    three picks, and then to the lowest class."""
    picks = scores.argmax(axis=2).T
    votes = np.eye(scores.shape[2], dtype="int64")[picks].sum(axis=1)
    most = votes.max(axis=1)
    chosen = np.where(votes == most[:, None], scores.mean(axis=0).round(12), -1).argmax(axis=1)
    return Vote(chosen, picks, most)


def style_vote(
    name: str, training: pd.DataFrame, asked: pd.DataFrame, seed: int = 0, *, bootstrap: bool = True
) -> Vote:
    """Train one of ENSEMBLES on labelled inputs, and let it choose a style for each row asked.

    Per dimension there are four votes between two poles; `agreeing` is that of the closest.
    """
    known, unknown = features(training, training), features(asked, training)
    labels, size = training["label"].to_numpy(), len(training)
    rng = np.random.default_rng(seed)

    def vote(targets: np.ndarray, classes: int) -> Vote:
        scores = []
        for member in MEMBERS:
            rows = rng.integers(size, size=size) if bootstrap else np.arange(size)
            scores.append(
                class_scores(member, known.rows(rows), targets[rows], unknown, classes, seed)
            )
        return count_votes(np.array(scores))

    if name == "ensemble":
        return vote(labels, len(STYLES))
    four = [vote(bits, 2) for bits in style_bits(labels).T]
    return Vote(
        np.stack([one.chosen for one in four], axis=-1) @ PLACE_VALUES,
        np.stack([one.picks for one in four], axis=-1) @ PLACE_VALUES,
        np.min([one.agreeing for one in four], axis=0),
    )
