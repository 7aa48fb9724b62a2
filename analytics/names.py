"""Names as they stay however they were typed, and finding them in other people's text."""

import re
import unicodedata
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations, pairwise
from string import digits
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Letters that are not a plain letter plus an accent, and apostrophes, which join their word.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’‘`´ʼ", "")
)
# Only the accents of Latin, Greek and Cyrillic: in other scripts such marks are vowels.
_ACCENTS = re.compile("[\u0300-\u036f]")
_BETWEEN_WORDS = re.compile("[^\\w\u0590-\u1dff\u3099\u309a]+|_")
ALIKE = 0.85  # a slip of a letter or two in a full name

# Chinese, Japanese and Korean put no space around a name, so each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
_UNSPACED_NAME = re.compile(f"[{_UNSPACED}]{{3,}}")
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0590-\u1dff])+")
_JOINS = re.compile(r"[\s,_+'’`-]*|[.@/]")
_CODE = re.compile(r"(?=.*[^\W\d_]).*\d{3}")  # such as S1042
PARTICLE = 3  # letters: “van” or “de” alone is no surname
LONGEST_MENTION = 8  # words, or parts of an address

_NO_NAME = re.compile(r"[\d@_]")
_BESIDE_A_NAME = {"mr", "mrs", "ms", "mx", "miss", "dr", "prof", "jr", "sr", "ii", "iii", "iv"}


@lru_cache(maxsize=100_000)
def words(text: str) -> tuple[str, ...]:
    """Lower case, without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return tuple(_BETWEEN_WORDS.sub(" ", _ACCENTS.sub("", plain)).split())


def fold(text: str) -> str:
    """Its `words` in their order, as one text."""
    return " ".join(words(text))


def by_name(people: "pd.DataFrame") -> "pd.DataFrame":
    """The rows in the order of their column `name`, whatever its case and accents."""
    return people.sort_values("name", key=lambda names: names.map(fold), kind="stable")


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


def is_whole_name(name: str) -> bool:
    """More than a first name and an initial, and no code such as “Pupil 12”."""
    parts = max(sum(len(word) > 1 for word in words(name)), len(re.findall(f"[{_UNSPACED}]", name)))
    return parts > 1 and not any(map(str.isdigit, name))


def bare_id(id_: str) -> str:
    """Without its case, and without the leading zeros that a spreadsheet drops."""
    return id_.casefold().lstrip("0")


def untagged(name: str, learner_id: str) -> str:
    """Without the id or number that a view adds to tell namesakes apart."""
    without_id = name.removesuffix(f" ({learner_id})")
    return without_id if without_id != name else re.sub(r" \(\d+\)$", "", name)


def first_name(name: str, learner_id: str) -> str:
    """What to greet someone by, or nothing where the records have only an id or an address."""
    name = untagged(name, learner_id).strip()
    if " " in name:
        is_id = "@" in name or (learner_id.isdigit() and learner_id in name.split())  # “User 42”
    else:
        is_bare_id = name.casefold() == learner_id.casefold() and name != name.title()
        is_id = is_bare_id or bool(_NO_NAME.search(name))
    if is_id:
        return ""
    # In these scripts the family name is first, and is used. Nor is “Student 12” called Student.
    if re.match(rf"[{_UNSPACED}]|[^\d\s]+\s.*\d", name):
        return name
    parts = [
        [word for word in part.split() if fold(word) not in _BESIDE_A_NAME and fold(word)]
        for part in name.split(",")
    ]
    parts = [part for part in parts if part]
    given = parts[1] if len(parts) > 1 else parts[0] if parts else [""]
    first = given[0]
    if first.isupper() and len(fold(first).split()[0]) > 2:  # as in “DUPONT Marie”, or “ANA SILVA”
        first = next((word for word in given if word.istitle() and len(word) > 2), first.title())
    return name if first.endswith(".") or len(first) == 1 else first  # an initial is no greeting


def replace_mentions(text: str, replacement: Callable[[str], str | None]) -> str:
    """The text with each run of words for which `replacement` gives something swapped for that.

    Runs are tried from the left, longest first. None of them crosses the end of a sentence.
    """
    plain = text.replace("%20", "   ")  # a space in a web address, kept at its length
    found, pieces, done = list(_WORD.finditer(plain)), [], 0
    for at, first in enumerate(found):
        if first.start() < done:
            continue
        runs = [first[0].rstrip(digits), first[0]]
        for before, word in pairwise(found[at : at + LONGEST_MENTION]):
            gap = plain[before.end() : word.start()]
            if not (_JOINS.fullmatch(gap) or (gap == ". " and len(before[0]) == 1)):
                break
            run = plain[first.start() : word.end()]
            runs += [run.rstrip(digits), run] if word[0].strip(digits) else [run]
        for run in dict.fromkeys(filter(None, reversed(runs))):
            if (new := replacement(run)) is not None:
                end = first.start() + len(run)
                pieces += [text[done:end]] if new == run else [text[done : first.start()], new]
                done = end
                break
    return "".join([*pieces, text[done:]])


def name_aliases(name: str) -> set[str]:
    """The aliases by which a text may give this name: in any order, run together, or shortened."""
    parts = words(name)
    orders = [parts[at:] + parts[:at] for at in range(len(parts))] if len(parts) > 1 else []
    joined = {f"joined:{''.join(order)}" for order in orders}
    return {f"name:{name_key(name)}", *joined, *_shortened(name)}


def _shortened(name: str) -> set[str]:
    """The first name with a surname, as titles have “Mary Anne Smith-Jones” or “Ana Ruiz Gil”."""
    surnames, _, given = name.rpartition(",")
    first, *rest = [*given.split(), *surnames.split()] or [""]
    return {
        f"short:{name_key(' '.join([first, *rest[start:end]]))}"
        for start, end in combinations(range(len(rest) + 1), 2)
        if end - start < len(rest) and (end == len(rest) or len(rest[end - 1]) > PARTICLE)
    }


def sure_aliases(run: str) -> list[str]:
    """What a run of words is if it surely names someone. A lone word or number is never sure."""
    key = name_key(run)
    found = [f"name:{key}" if " " in key or _UNSPACED_NAME.fullmatch(key) else f"joined:{key}"]
    if " " in key:
        found.append(f"short:{key}")
    if " " not in run and "@" in run:
        found.append(f"email:{run.casefold()}")
    if " " not in run and _CODE.match(run):
        found.append(f"id:{bare_id(run)}")
    return found
