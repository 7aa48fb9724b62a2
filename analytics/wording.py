"""Dates, counts and names as they read in a sentence."""

import re
from collections.abc import Iterable
from datetime import date
from math import floor, log10

ONE_LINE = 95  # characters: the longest headline that a laptop shows on one line
NEAR_DAYS = 150  # a date this close to today can only be meant in one year


def day(when: date, today: date | None = None, *, year: bool = True) -> str:
    """Such as 3 March 2025. Given `today`, a date near it has no year."""
    return f"{when.day} {when:%B}" + (f" {when.year}" if year and _far(when, today) else "")


def short_days(days: Iterable[date], today: date) -> list[str]:
    """Labels such as 3 Mar, for an axis or a heading. If any is far from today, all have a year."""
    every = list(days)
    style = "%b %Y" if any(_far(one, today) for one in every) else "%b"
    return [f"{one.day} {one:{style}}" for one in every]


def _far(when: date, today: date | None) -> bool:
    return today is None or abs(when.toordinal() - today.toordinal()) > NEAR_DAYS


def data_through(last: date | None) -> str:
    return "no records yet" if last is None else f"data through {day(last)}"


def capital(words: str) -> str:
    """With a capital first letter. Unlike `str.capitalize`, it leaves names and titles alone."""
    return words[0].upper() + words[1:]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as 1 learner, or 1,200 learners."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def spelt(number: int, noun: str, plural: str | None = None) -> str:
    """Such as four zeros, or 12 marks."""
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    said = counted(number, noun, plural)
    return said.replace(str(number), words[number], 1) if number < len(words) else said


def listed(names: Iterable[str], most: int | None = None) -> str:
    """Such as “A, B and C”, or beyond `most` of them “A, B and 3 more”."""
    every = list(names)
    shown = every[:most]
    comma = "; " if any(", " in name for name in shown) else ", "  # for names like “Silva, Ana”
    if more := len(every) - len(shown):
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [comma.join(shown[:-1]), *shown[-1:]]))


def three_digits(value: float) -> str:
    """Such as 0.123, −12.3 or 1,234: never coarser than a whole number."""
    decimals = max(0, 2 - floor(log10(abs(value)))) if value else 0
    digits = f"{value:,.{decimals}f}".replace("-", "−")
    return digits.rstrip("0").rstrip(".") if decimals else digits


def in_order(names: Iterable[str]) -> list[str]:
    """As people sort: whatever the case, and with 9B before 10A."""
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name.casefold()))


def with_id(name: str, learner_id: str) -> str:
    """Such as Ana Silva (S1042). An id that is only the name again adds at most its number."""
    rest = learner_id.removeprefix(f"{name}~")
    return name if name == learner_id else f"{name} ({rest})"
