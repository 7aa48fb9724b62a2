"""The whole school: every course beside its earlier term, and gaps between groups of learners.

Pages and commands also import `gaps`, `report` and `gap_words` (the tables in words), `board`
(the PDF) and `charts`.
"""

from analytics.cohorts.cohort import COHORTS, ENDED, Cohort, cohorts
from analytics.cohorts.concerns import STANDINGS, by_concern, headline, loose_ends
from analytics.cohorts.results import RESULTS, per_cent
from analytics.cohorts.summary import summarise
from analytics.cohorts.table import (
    FIGURES,
    SHARES,
    Selection,
    choices,
    cohort_table,
    pass_meaning,
    select,
    totals,
    weekly_curves,
)

__all__ = [
    "COHORTS", "ENDED", "FIGURES", "RESULTS", "SHARES", "STANDINGS", "Cohort", "Selection",
    "by_concern", "choices", "cohort_table", "cohorts", "headline", "loose_ends", "pass_meaning",
    "per_cent", "select", "summarise", "totals", "weekly_curves",
]  # fmt: skip
