"""Letters and words whose meaning is the school's own: confirmed once, and then remembered."""

import hashlib
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from analytics.ingest.options import EVERY_ITEM, LIKELY, NONE, Question
from analytics.ingest.reading.table import Table

LISTED = 12
# For each option: what its words are, its flag, and how to give one word's meaning.
_WORDING = {
    "codes": ("the register's marks", "--code", "present, late, absent, excused or none"),
    "scale": ("the grades", "--scale", "a percentage or none"),
}


class Word(NamedTuple):
    scheme: str  # the set that it seems to be from. It is remembered for that set alone
    likely: str | None  # a status, a percentage, or NONE to leave its cells out
    cells: int
    sure: bool = False  # so it needs no confirming


def spelled(cell: str) -> str:
    """One spelling for “p.” and “P”, or for “B−” and “b-”."""
    cell = unicodedata.normalize("NFKC", cell).translate(str.maketrans("−–", "--", "\ufe0f"))
    cell = " ".join(cell.split()).removesuffix(".") or cell
    return cell.upper() if len(cell) <= 2 else cell.capitalize()


def by_word(**meanings: str) -> dict[str, str]:
    """Each word's meaning, from `late="l|t"`, or `_85="b"` for a percentage."""
    pairs = ((meaning, word) for meaning, words in meanings.items() for word in words.split("|"))
    return {spelled(word): meaning.lstrip("_") for meaning, word in pairs}


def told(table: Table, option: str, words: Mapping[str, Word]) -> dict[str, str]:
    """The meanings that the teacher has given, with this file or an earlier one."""
    keys = {} if table.options.ask_meanings else _keys(option, words)
    earlier = {word: table.meanings[key] for word, key in keys.items() if key in table.meanings}
    given = {spelled(word): str(m).lower() for word, m in getattr(table.options, option).items()}
    return earlier | {w: given[w] for w in words if given.get(w, LIKELY) != LIKELY}


def settle(table: Table, option: str, words: Mapping[str, Word]) -> dict[str, str]:
    """Each word's meaning, or a question. One that is left without any is a bad cell."""
    known = told(table, option, words)
    # An unknown word in a single cell is a slip, unless there is little else.
    slips = sum(word.cells for word in words.values()) > 2 * len(words)
    unsure = {
        text: word
        for text, word in words.items()
        if not word.sure and (word.likely or word.cells > 1 or not slips)
    }
    accepted = table.options.yes or getattr(table.options, option).get(EVERY_ITEM) == LIKELY
    if not accepted and unsure.keys() - known.keys():
        raise _question(table, option, unsure, known)
    meanings = {text: word.likely for text, word in words.items() if word.likely} | known
    said = [text for text in meanings if text in known or not words[text].sure]
    keys = _keys(option, words)
    table.confirmed = {**table.confirmed} | {
        keys[text]: meanings[text]
        for text in said
        if not words[text].sure and table.meanings.get(keys[text]) != meanings[text]
    }
    if said:
        read = ", ".join(f"{text} as {_spoken(meanings[text])}" for text in said)
        table.note(f"{_WORDING[option][0].capitalize()} were read like this: {read}.")
    return meanings


def _keys(option: str, words: Mapping[str, Word]) -> dict[str, str]:
    """Hashes, in case a column of names was taken for grades."""
    texts = {text: f"{option} {word.scheme} {text}" for text, word in words.items()}
    return {word: hashlib.sha256(text.encode()).hexdigest()[:10] for word, text in texts.items()}


def _spoken(meaning: str) -> str:
    return "not counted" if meaning == NONE else f"{meaning}%" if meaning[0].isdigit() else meaning


def _question(
    table: Table, option: str, words: Mapping[str, Word], known: Mapping[str, str]
) -> Question:
    what, flag, answers = _WORDING[option]
    likely = {text: known.get(text, word.likely) for text, word in words.items()}
    new = [text for text in words if text not in known][:LISTED]
    guesses = ", ".join(f"{text}={likely[text]}" for text in new if likely[text])
    accept = f"They are likely {guesses}: accept that with {flag} {LIKELY}. " if guesses else ""
    return Question(
        f"What do {what} in {table.file} mean at your school: {', '.join(new)}?",
        f'{accept}To set one, give {flag} "{new[0]}=…" with {answers}. The answer is remembered.',
        file=table.file,
        option=option,
        items={text: (word.cells, likely[text]) for text, word in words.items()},
    )
