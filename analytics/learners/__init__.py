"""The class in one table, and each learner's record in words that their family can read.

Slower to import, and so left out here: `charts` and `printout`.
"""

from analytics.learners.record import class_table, headline, search, work_and_marks
from analytics.learners.summary import Summary, good_marks, summary, went_well

__all__ = [
    "Summary", "class_table", "good_marks", "headline", "search", "summary", "went_well",
    "work_and_marks",
]  # fmt: skip
