"""What each learner should do next: one plan, made from the ledger by five rules.

`printout` sets it on paper, and is left out here, since few callers need it.
"""

from analytics.plan import overview, preferences
from analytics.plan.overview import caveats, why_no_list
from analytics.plan.pins import choice_effects, choosable, pin
from analytics.plan.rules import PINNED
from analytics.plan.steps import (
    CATCH_UP,
    NEXT,
    NO_STEP,
    REVISIT,
    ROUTINE,
    SECTIONS,
    UP_TO_DATE,
    first_steps,
    next_steps,
    plan,
    plan_with_routine,
    recommend,
    without_a_step,
    work_owed,
)

__all__ = [
    "CATCH_UP", "NEXT", "NO_STEP", "PINNED", "REVISIT", "ROUTINE", "SECTIONS", "UP_TO_DATE",
    "caveats", "choice_effects", "choosable", "first_steps", "next_steps", "overview", "pin",
    "plan", "plan_with_routine", "preferences", "recommend", "why_no_list", "without_a_step",
    "work_owed",
]  # fmt: skip
