"""Each baseline gets the same number of tries, on validation data inside its training part."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from analytics.benchmark.contestants import Maker
from analytics.errors import AnalyticsError

Choice = Mapping[str, Any]

TRIES = 5
# The method's default comes first, and so wins a tie.
GRIDS: dict[str, Sequence[Choice]] = {
    "cf": [{"neighbours": count} for count in (50, 10, 25, 100, 200)],
    "cf-ratings": [{"neighbours": count} for count in (30, 5, 15, 60, 120)],
    "mdhs": [{"mix": mix} for mix in (0.5, 0.0, 0.25, 0.75, 1.0)],
    "ease": [{"l2": l2} for l2 in (100, 1, 10, 1_000, 10_000)],
}


def grid(method: str, maker: Maker) -> Sequence[Choice]:
    """The settings to try. A researcher's own method lists them as its `grid`."""
    choices = GRIDS.get(method) or getattr(maker, "grid", ())
    if len(choices) > TRIES:
        raise AnalyticsError(
            f"“{method}” asks for {len(choices)} tries, and every method gets {TRIES}.",
            "Shorten its grid.",
        )
    return choices


def best_choice(choices: Sequence[Choice], loss: Callable[[Choice], float]) -> Choice:
    return choices[int(np.argmin([loss(choice) for choice in choices]))]
