"""Who needs attention, who is on pace, and how cohorts compare."""
