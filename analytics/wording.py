"""Dates and counts as they read in a sentence."""

from datetime import date


def day(when: date, *, year: bool = True) -> str:
    """Such as 3 March 2025."""
    return f"{when.day} {when:%B}" + (f" {when.year}" if year else "")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as 1 learner, or 1,200 learners."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
