"""Scoring the 44 answers of the ILS, and our own four short questions.

The ILS's wording belongs to its authors, Felder and Soloman: only its answers are handled here.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.errors import AnalyticsError
from analytics.styles.dimensions import DIMENSIONS

ILS_ITEMS = 44


@dataclass(frozen=True)
class Question:
    dimension: str
    text: str  # also its column's header in a Google or Microsoft Forms export
    options: tuple[str, str]  # a (+1), then b (-1); a Forms export holds these very words

    @property
    def column(self) -> str:
        """Its header in a plain file, where the answers are a or b."""
        return f"q_{self.dimension}"


FORM_TITLE = "How do you like to learn?"
FORM_INTRODUCTION = (
    "There are no right answers, and this is not marked. "
    "If both answers fit, choose the one that fits more often."
)
NAME_QUESTION = "Your full name"  # the form's first question, by which answers find their learner
QUESTIONS = (
    Question(
        "understanding",
        "You get a new board game with a long rule book. What do you do first?",
        ("Go through the rules one at a time", "Find out what the whole game is about"),
    ),
    Question(
        "perception",
        "A museum has two new rooms. Which do you walk into first?",
        ("The room of real objects and how they were used", "The room of big ideas and what-ifs"),
    ),
    Question(
        "input",
        "You missed a lesson and a friend offers to help. What do you ask for?",
        ("A sketch that shows it", "A few sentences that explain it"),
    ),
    Question(
        "processing",
        "Your class is given a tricky puzzle. How do you like to start?",
        ("By trying things out with others", "By thinking it over on my own"),
    ),
)


def score_ils(answers: pd.DataFrame) -> pd.DataFrame:
    """From 44 columns in item order (+1 for a, -1 for b, or blank) to each sign and its `_size`.

    With blanks, a pole is known only if they could not overturn it, and its size is unknown.
    """
    # Items take the four dimensions in turn.
    items = answers.to_numpy(dtype="float64", na_value=np.nan).reshape(
        len(answers), ILS_ITEMS // len(DIMENSIONS), len(DIMENSIONS)
    )
    scores, blanks = np.nansum(items, axis=1), np.isnan(items).sum(axis=1)
    signs = np.where(np.abs(scores) > blanks, np.sign(scores), np.nan)
    sizes = np.where(blanks == 0, np.abs(scores), np.nan)
    columns = [*DIMENSIONS, *(f"{dimension}_size" for dimension in DIMENSIONS)]
    return pd.DataFrame(np.hstack([signs, sizes]), index=answers.index, columns=columns)


def read_letters(typed: str, name: str) -> dict[str, int]:
    """A learner's four answers, typed in the order of QUESTIONS as in `abba` or `A, B, B, A`."""
    letters = re.sub(r"[\W_]", "", typed.casefold())
    if not re.fullmatch("[ab]{4}", letters):
        raise AnalyticsError(
            f"“{typed}”, for {name}, is not four answers. Nothing was saved.",
            "Type an a or a b for each question, as in abba.",
        )
    pairs = zip(QUESTIONS, letters, strict=True)
    return {question.dimension: 1 if letter == "a" else -1 for question, letter in pairs}


def form_template() -> str:
    """The words to paste into a Google or Microsoft form, whose export then needs no mapping."""
    blocks = [f"{FORM_TITLE}\n{FORM_INTRODUCTION}", NAME_QUESTION]
    blocks += ["\n".join([question.text, *question.options]) for question in QUESTIONS]
    return "\n\n".join(blocks) + "\n"
