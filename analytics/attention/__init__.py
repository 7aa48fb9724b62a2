"""Who needs the teacher this week, why, what changed, and what came of following up.

Slower to import, and so left out here: `reports` (the PDF) and `charts`.
"""

from analytics.attention import followups, reasons, track_record
from analytics.attention.changes import earlier, last_weeks, tiles
from analytics.attention.class_news import due_soon, in_words
from analytics.attention.listing import (
    A_HANDFUL,
    BETTER,
    CAVEAT,
    NEW,
    RECOVERED,
    SAME,
    SEVERITIES,
    WORSE,
    attention,
    cautions,
    count_sentence,
    has_records,
    headline,
    the_list,
    week_before,
    where_to_start,
    who_needs_you,
)
from analytics.attention.reasons import AttentionSettings, briefly

__all__ = [
    "A_HANDFUL", "BETTER", "CAVEAT", "NEW", "RECOVERED", "SAME", "SEVERITIES", "WORSE",
    "AttentionSettings", "attention", "briefly", "cautions", "count_sentence", "due_soon",
    "earlier", "followups", "has_records", "headline", "in_words", "last_weeks", "reasons",
    "the_list", "tiles", "track_record", "week_before", "where_to_start", "who_needs_you",
]  # fmt: skip
