"""Saving what teachers and learners say about styles."""

from collections.abc import Mapping
from datetime import datetime

from analytics.errors import AnalyticsError
from analytics.store.entries import Entries
from analytics.styles.dimensions import DIMENSIONS


def save_answers(
    entries: Entries, learner_id: str, signs: Mapping[str, int], time: datetime
) -> None:
    """A learner's answers to the four questions, by dimension: +1 for a, -1 for b.

    It takes an open transaction, since a learner who answers by their link has no `Course`.
    """
    if set(signs) != set(DIMENSIONS) or not set(signs.values()) <= {1, -1}:
        raise AnalyticsError(
            "Not every question has an answer.", "Choose one for each of the four."
        )
    entries.put("styles", [{"learner_id": learner_id, "source": "short", "time": time, **signs}])
