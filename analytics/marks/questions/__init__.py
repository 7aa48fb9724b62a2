"""A quiz, question by question: what was hard, which key looks wrong, and who needs it again."""

from analytics.marks.questions.advice import by_learner, headline, key_advice, notes, reteach
from analytics.marks.questions.figures import (
    again,
    options,
    questions,
    quizzes,
)

__all__ = [
    "again", "by_learner", "headline", "key_advice", "notes", "options", "questions",
    "quizzes", "reteach",
]  # fmt: skip
