"""Who reads the four answers of a learner with no ILS result: the ensemble, or nobody."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.cache import kept_by
from analytics.errors import NotEnoughData
from analytics.stats.cross_validation import folds, ridge_scores
from analytics.styles.dimensions import PLACE_VALUES, STYLES, style_bits, style_codes, style_indexes
from analytics.styles.ensemble import (
    BASELINES,
    ENSEMBLES,
    FEWEST_EXAMPLES,
    MARGINS,
    MEMBERS,
    cross_validate,
    style_vote,
    winning_ensemble,
)
from analytics.styles.inputs import digest, examples_of, features, model_inputs, training_views
from analytics.styles.questionnaire import has_result, latest_results
from analytics.styles.settings import ModelSettings
from analytics.wording import counted

FEWEST_TO_WIN = 30  # labelled learners; with fewer, no win could be told from chance


@dataclass(frozen=True)
class ModelChoice:
    model: str | None  # one of ENSEMBLES, or None to take the answers as given
    why: str


@cached
def model_choice(view: CourseView, settings: ModelSettings) -> ModelChoice:
    if settings.reading == "literal":
        return ModelChoice(None, "The four answers are taken as given, on request.")
    if not _only_short(view).any():
        return ModelChoice(
            None, "Nobody here has four answers and no ILS result, so no model is needed."
        )
    examples = _examples(view, settings)
    trained = f"{counted(len(examples), 'learner')} with an ILS result"
    fewest = FEWEST_TO_WIN if settings.reading == "auto" else FEWEST_EXAMPLES
    if len(examples) < fewest:
        return ModelChoice(
            None,
            f"The four answers are taken as given: the ensemble needs {fewest} learners who also "
            f"have an ILS result, and has {len(examples)}.",
        )
    if settings.reading != "auto":
        return ModelChoice(
            settings.reading,
            f"The ensemble, trained on {trained}, reads the four answers on request, whether or "
            "not it does better than taking them as given.",
        )
    if not shows_promise(examples, settings.seed):
        return ModelChoice(
            None,
            f"The four answers are taken as given: on {trained}, a quick linear model found "
            "nothing to add to them.",
        )
    if model := _winner(view, examples, settings.seed):
        return ModelChoice(
            model, f"The ensemble reads the four answers: held out, it beat them on {trained}."
        )
    return ModelChoice(
        None,
        f"The four answers are taken as given: held out, the ensemble did not beat both them and "
        f"the commonest style on {trained}.",
    )


@cached
def votes(view: CourseView, settings: ModelSettings, model: str) -> pd.DataFrame:
    """How an ensemble reads each learner who gave four answers and has no ILS result.

    Indexed by row in `view.learners`: `votes` (3-0, 2-1 or tie), and as indexes of styles the
    `answers`, each member's pick and the `chosen` one.
    """
    asked = model_inputs(view, settings).loc[np.flatnonzero(_only_short(view))]
    examples, seed = _examples(view, settings), settings.seed

    def compute() -> pd.DataFrame:
        vote = style_vote(model, examples, asked, seed)
        picks = pd.DataFrame(vote.picks, columns=MEMBERS)
        return picks.assign(chosen=vote.chosen, votes=[MARGINS[count] for count in vote.agreeing])

    table = kept_by(view, ("style votes", model, digest(examples), digest(asked), seed), compute)
    return table.set_axis(asked.index).assign(answers=asked["answers"])


def vote_table(view: CourseView, settings: ModelSettings, model: str) -> pd.DataFrame:
    """`votes` with each learner's id and name, and with styles as codes."""
    if not _only_short(view).any():
        raise NotEnoughData("Nobody here has four answers and no ILS result, so there is no vote.")
    table = votes(view, settings, model)
    styles = {name: style_codes(table[name].to_numpy()) for name in ("answers", *MEMBERS, "chosen")}
    learners = view.learners.iloc[table.index][[col.LEARNER, "name"]]
    return learners.assign(**styles, votes=table["votes"].to_numpy())


def shows_promise(examples: pd.DataFrame, seed: int) -> bool:
    """Whether a linear model leads the answers by a standard error, on held-out learners.

    Most screens need profiles, and this spares them the seconds that trying the ensembles takes
    where there is plainly nothing to find. It asks for far less than `winning_ensemble` does.
    """
    labels, answers = examples["label"].to_numpy(), examples["answers"].to_numpy()
    numbers, tests = features(examples, examples).numbers, folds(labels, seed)
    signs = 2.0 * style_bits(labels) - 1
    as_given = answers == labels
    # The second model can also learn from combinations of answers.
    for inputs in (numbers, np.hstack([numbers, np.eye(len(STYLES))[answers]])):
        right = (ridge_scores(inputs, signs, tests) > 0) @ PLACE_VALUES == labels
        if right.sum() - as_given.sum() > np.sqrt((right != as_given).sum()):
            return True
    return False


def _winner(view: CourseView, examples: pd.DataFrame, seed: int) -> str | None:
    def compute() -> pd.DataFrame:
        results = {
            model: cross_validate(model, examples, seed) for model in (*ENSEMBLES, *BASELINES)
        }
        return pd.DataFrame(
            {"winner": [winning_ensemble(results, examples["label"].to_numpy()) or ""]}
        )

    return (
        kept_by(view, ("style winner", digest(examples), seed), compute)["winner"].iloc[0] or None
    )


def _only_short(view: CourseView) -> np.ndarray:
    """For each learner, whether they gave all four short answers and have no ILS result."""
    return (style_indexes(latest_results(view, "short")) >= 0) & ~has_result(view, "ils")


@cached
def _examples(view: CourseView, settings: ModelSettings) -> pd.DataFrame:
    return examples_of(training_views(view, settings), settings)
