"""A randomised trial of recommendations against course order.

`charts` draws its result, and is left out here, since Altair is slow to import.
"""

from analytics.trial.design import (
    RECOMMENDATIONS,
    Trial,
    allocate,
    arm_sizes,
    assign_late_joiners,
    can_start,
    discard_trial,
    learners_needed,
    offered_measures,
    power_sentences,
    prospect,
    start_trial,
)
from analytics.trial.result import assigned, design_sentence, trial_result

__all__ = [
    "RECOMMENDATIONS", "Trial", "allocate", "arm_sizes", "assign_late_joiners", "assigned",
    "can_start", "design_sentence", "discard_trial", "learners_needed", "offered_measures",
    "power_sentences", "prospect", "start_trial", "trial_result",
]  # fmt: skip
