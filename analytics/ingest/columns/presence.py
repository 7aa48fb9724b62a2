"""What the cells of a register say: words, ticks, 1 and 0, or a school's own letters."""

import re
from functools import lru_cache

import pandas as pd

from analytics.course.vocabulary import ABSENT, EXCUSED, LATE, PRESENT
from analytics.ingest.columns.meanings import Word, by_word, settle, spelled
from analytics.ingest.options import NONE
from analytics.ingest.reading.table import Table

BLANK = "Blank"
NO_MEANING = "Not a register's mark"
OF_ABSENCE = re.compile(r"(?i)\babsen(t|ces?)(\b|_)")  # a header under which a tick is an absence


# These mean the same everywhere.
WORDS = by_word(
    present="present|here|attended|presente|présent|présente|anwesend|aanwezig|hadir",
    late="late|tardy|retard|en retard|tarde|retraso|verspätet|atrasado|te laat|terlambat",
    absent="absent|absence|unexcused|unexcused absence|unauthorised|unauthorised absence|no show|"
    "not present|ausente|absente|falta|assente|abwesend|unentschuldigt|afwezig|alpa|tidak hadir",
    excused="excused|excused absence|absent (excused)|authorised|authorised absence|ill|sick|"
    "excusé|excusée|justificado|justificada|entschuldigt|krank|ziek|izin|sakit",
    none="unmarked|not taken|not marked|n/a|holiday|cancelled|canceled|no class|?|←",
)
# Yes and no, to whatever the column's header asks.
TICKS = by_word(
    present="1|y|yes|true|✓|✔|☑|✅|√|ja|oui|sí|sim", absent="0|n|no|false|✗|✘|☐|❌|nein|non|não"
)
LETTERS = by_word(
    present="p|/|+|x|h|•",
    late="l|t|r",
    absent="a|u|o|f|ab|abs|ua",
    excused="e|ex|exc|ea|i|s|j|m",
    none="-",
)
# England's national codes. P is sport, which counts as attending, and E is excluded.
ENGLAND = by_word(
    present="/|\\|b|k|p|v|w",
    late="l",
    absent="a|e|g|n|o|u",
    excused="c|c1|c2|h|i|j|j1|m|r|s|t",
    none="d|q|x|y|y1|y2|y3|y4|y5|y6|y7|z|#|-",
)
# Moodle gives each mark its points, as in "L (1/2)", and writes over cells outside an enrolment.
POINTS = re.compile(r"(\S{1,12}) \((\d+(?:[.,]\d+)?)/(\d+(?:[.,]\d+)?)\)")
NOT_ENROLLED = re.compile(r"(?i)(user )?enrol+ment (starts|ends|suspended)\b.*")
_MOODLE = {"P": PRESENT, "L": LATE, "E": EXCUSED, "A": ABSENT}


@lru_cache(maxsize=4096)
def code(cell: str) -> str:
    """A cell, spelled as the tables here have it."""
    return "←" if NOT_ENROLLED.fullmatch(cell) else re.sub(r"^([01])[.,]0+$", r"\1", spelled(cell))


def is_known(code: str) -> bool:
    listed = code in WORDS or code in TICKS or code in LETTERS or code in ENGLAND
    return listed or bool(POINTS.fullmatch(code))


@lru_cache(maxsize=4096)
def is_code(code: str) -> bool:
    """Whether a register could hold it. Any letter or two may be some school's mark."""
    return is_known(code) or bool(re.fullmatch(r"\D{1,2}", code))


def is_telling(code: str) -> bool:
    """A register's word, or a sign of presence. A roster's status may be A or I as well."""
    return WORDS.get(code, NONE) != NONE or PRESENT in (TICKS.get(code), LETTERS.get(code))


def speak_for_themselves(codes: set[str]) -> bool:
    """Whether only a register would hold these, whatever their column is called."""
    pointed = {found[1] for found in map(POINTS.fullmatch, codes) if found}
    worded = any(WORDS.get(code) == PRESENT for code in codes)
    return worded or codes & {"P", "A", "B"} == {"P", "A"} or "P" in pointed or "\\" in codes


def statuses(table: Table, cells: pd.DataFrame, *, blanks: bool = False) -> pd.DataFrame:
    """The rows of `cells` (column, code; by line) that can be read, with their `status`.

    It is blank for a mark that is not counted. With `blanks`, a blank cell may mean something: in
    a register that has only presences or only absences.
    """
    counts = cells["code"].value_counts(sort=False)
    asks = (table.headers[column] for column in cells["column"].unique())
    of_absence = all(map(OF_ABSENCE.search, asks))
    words = _words({str(code): count for code, count in counts.items()}, of_absence)
    sides = {word.likely for word in words.values()} & {PRESENT, ABSENT}
    blanks = blanks and not any(map(POINTS.fullmatch, words))  # Moodle's are other groups' lessons
    if blanks and len(sides) == 1 and (empty := int(cells["code"].isna().sum())):
        [other] = {PRESENT, ABSENT} - sides
        words[BLANK] = Word(f"beside {sorted(words)}", other, empty)
        cells = cells.fillna({"code": BLANK})
    cells = cells.dropna(subset="code")
    status = cells["code"].map(settle(table, "codes", words)).astype("str")
    for column, unread in cells[status.isna()].groupby("column"):
        table.reject_cells(table.at(unread.index), NO_MEANING, int(str(column)))
    return cells.assign(status=status.mask(status == NONE))[status.notna()]


def _words(counts: dict[str, int], of_absence: bool) -> dict[str, Word]:
    english = "\\" in counts or ("/" in counts and "A" not in counts)
    likely = {
        code: (ENGLAND.get(code) if english else None) or TICKS.get(code) or LETTERS.get(code)
        for code in counts
    }
    if not english:  # a cross or a dash is an absence beside a tick or a plus
        others = {meaning for code, meaning in likely.items() if code != "X"}
        likely["X"] = ABSENT if PRESENT in others else PRESENT
        likely["-"] = ABSENT if "+" in counts else NONE
    ticks = {code: TICKS[code] for code in counts if code in TICKS and not english}
    if of_absence:
        ticks = {code: ABSENT if said == PRESENT else PRESENT for code, said in ticks.items()}
    # Most pupils come to most lessons, so the other way round the 1s may count absences.
    came = sum(counts[code] * (1 if said == PRESENT else -1) for code, said in ticks.items()) >= 0
    words = {}
    for code, cells in counts.items():
        if code in WORDS:
            words[code] = Word("words", WORDS[code], cells, sure=True)
        elif pointed := POINTS.fullmatch(code):
            words[code] = _by_points(pointed, cells)
        elif code in ticks:
            scheme = "ticks for absence" if of_absence else "ticks"
            words[code] = Word(scheme, ticks[code], cells, sure=came or code not in ("0", "1"))
        else:
            scheme = "England" if english else f"letters, {likely[code]}"
            words[code] = Word(scheme, likely[code], cells, sure=code == "-" and "+" not in counts)
    return words


def _by_points(pointed: re.Match[str], cells: int) -> Word:
    """Moodle's own four letters need no confirming while their points agree with them."""
    earned, full = (float(number.replace(",", ".")) for number in pointed.groups()[1:])
    by_points = ABSENT if not earned else PRESENT if earned >= full else LATE
    usual = _MOODLE.get(pointed[1])
    sure = usual == by_points or (usual in (LATE, EXCUSED) and by_points == LATE)
    return Word("Moodle", usual if sure or usual in (LATE, EXCUSED) else by_points, cells, sure)
