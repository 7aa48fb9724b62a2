"""Who came to which lesson."""

from analytics.attendance.register import (
    by_lesson,
    headline,
    learner_sentence,
    lessons,
    rates,
    record,
    require_register,
)

__all__ = [
    "by_lesson", "headline", "learner_sentence", "lessons", "rates", "record", "require_register",
]  # fmt: skip
