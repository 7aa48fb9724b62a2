"""What a user can choose about the style model."""

from dataclasses import dataclass
from typing import Literal

from analytics.errors import AnalyticsError

Breakpoints = tuple[float, float, float, float]
Reading = Literal["auto", "literal", "ensemble", "ensemble-per-dimension"]


@dataclass(frozen=True)
class ModelSettings:
    # Beginner fades into Intermediate between the first two; Advanced rises between the last two.
    breakpoints: Breakpoints = (35, 50, 65, 80)
    gender: bool = True  # whether it is an input
    seed: int = 0
    reading: Reading = "auto"  # who reads the four answers of a learner with no ILS result
    pool: tuple[str, ...] = ()  # ids of further courses to train on

    def __post_init__(self) -> None:
        first, second, third, fourth = self.breakpoints
        if not 0 <= first < second <= third < fourth <= 100:
            raise AnalyticsError(
                "The four breakpoints of prior performance must rise, within 0 to 100.",
                "Only the middle two may be equal, as in 35, 50, 50, 80.",
            )
        if self.seed < 0:
            raise AnalyticsError("The seed cannot be negative.", "Use 0 or more.")
