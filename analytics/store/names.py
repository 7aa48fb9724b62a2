"""Names and other words, reduced to what stays the same however they were typed."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

# Letters that are not a plain letter plus an accent, and apostrophes, which join their word.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’‘`´ʼ", "")
)
# Only the accents of Latin, Greek and Cyrillic: in other scripts such marks are vowels.
_ACCENTS = re.compile("[\u0300-\u036f]")
_BETWEEN_WORDS = re.compile("[^\\w\u0590-\u1dff\u3099\u309a]+|_")
ALIKE = 0.85  # a slip of a letter or two in a full name


@lru_cache(maxsize=100_000)
def words(text: str) -> tuple[str, ...]:
    """Lower case, without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return tuple(_BETWEEN_WORDS.sub(" ", _ACCENTS.sub("", plain)).split())


def fold(text: str) -> str:
    return " ".join(words(text))


def name_key(name: str) -> str:
    """The same for “Zoë O’Neill” and “ONEILL, ZOE”."""
    return " ".join(sorted(words(name)))


def likeness(one: str, other: str) -> float:
    """From 0 to 1. A name with a middle name left out counts as nearly the same."""
    first, second = set(words(one)), set(words(other))
    if first and second and (first < second or second < first):
        return 0.95
    return max(SequenceMatcher(None, key(one), key(other)).ratio() for key in (name_key, fold))


def alike(one: str, other: str) -> bool:
    return name_key(one) == name_key(other) or likeness(one, other) >= ALIKE
