"""A register with a column for each lesson: which columns those are, and when each lesson was."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from analytics.course.vocabulary import ABSENT, LATE, PRESENT
from analytics.ingest.columns import presence
from analytics.ingest.columns.identity import identity_columns
from analytics.ingest.reading.numbers import number_in
from analytics.ingest.reading.table import ATTENDANCE, OF_COLUMNS, SUMMARY, Table, clean, told_apart
from analytics.ingest.reading.times import parse_times
from analytics.ingest.vocabulary import ATTENDANCE_WORDS, LESSON_WORDS, MARK_WORDS
from analytics.names import fold
from analytics.wording import counted

PROBED, MOSTLY = 200, 0.7  # rows of a column, and the share of them that must be a register's marks
SLIPS = 0.02  # the share of a register's cells that may be other numbers than 0 and 1
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_MONTH = (
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yig]|mei|ju[nli]|giu|lug|aug|ago|ao[uû]|se[pt]"
    r"|o[ckut]t|nov|d[eéi][czs])[^\W\d]{0,7}\.?"
)
_DATE = re.compile(
    rf"(?i)(?<![\w.:])(?:\d{{1,4}}([/.-])\d\d?(?:\1\d{{1,4}}|\.)?(?![\d:]|[ap]m)"
    rf"|\d\d?(?:st|nd|rd|th|\.)?[ /-]?(?:de )?{_MONTH}"
    r"(?:[ ,/-]+(?:de )?(?:\d{4}|\d\d(?![\d:.])))?"
    rf"|{_MONTH}[ -]\d\d?(?:st|nd|rd|th)?(?!\d)(?:,? \d{{4}})?|4\d{{4}}$)"
)
_CLOCK = re.compile(r"(?i)(?<![\d.])\d\d?[:.]\d\d(?::\d\d)?(?: ?[ap]m\b)?")
_HALF = re.compile(r"(?i)\b(?:(a\.?m|morning)|(p\.?m|afternoon))\b")
_NUMBERED = re.compile(rf"(?i)\b(?:{LESSON_WORDS}|[wlsdp])[ _.#-]*\d{{1,3}}(?![\d/:-]|\.\d)")
_LESSON = re.compile(
    rf"((?:{LESSON_WORDS}|{ATTENDANCE_WORDS}|[wlsdp]|{_WEEKDAY}|am|pm|\d+(?!\d)) ?){{1,6}}"
)
# Beside a date, any other word says what was ticked on that day: a task, a trip or a consent.
_ONLY_WHEN = re.compile(
    rf"{LESSON_WORDS}|{ATTENDANCE_WORDS}|{_WEEKDAY}|\w{{,2}}|\w?\d+\w{{,2}}|morning|afternoon|date|"
    r"(?:lun|mar|mie|mer|jue|jeu|vie|ven|seg|ter|qua|qui|sex)\w{,6}|\w+[td]ag|mittwoch|[^a-z]+"
)
_TALLY = re.compile(
    rf"((?:{ATTENDANCE_WORDS}|total|totals|sum|count|late|lates|tardy|excused|missed|taken|rate|"
    r"sessions|lessons|days|classes|times|points|percent|percentage|possible|of|no|\w)\b ?)*"
)


class Heading(NamedTuple):
    words: str  # all that is written over a column
    date: str | None
    shared: bool  # the date stands in a row above, and may be that of a whole week


def session_columns(table: Table, columns: set[int]) -> set[int]:
    """Those that say who came to one lesson, by their cells and headers or the teacher's word."""
    chosen = table.chosen_as(ATTENDANCE)
    columns, kind = columns - table.chosen.keys(), table.options.kind
    top = table.cells.head(PROBED).drop(index=_label_rows(table))
    top = top[~top.index.isin(table.cells.index[~table.live])]
    codes = {c: [presence.code(t) for t in map(clean, top[c].tolist()) if t] for c in columns}
    codes = {column: _without_counts(its) for column, its in codes.items()}
    coded = {c for c, its in codes.items() if sum(map(presence.is_code, its)) > MOSTLY * len(its)}
    found = {column for column in coded if presence.speak_for_themselves(set(codes[column]))}
    if not coded:
        return chosen
    # Lessons come in a series, which stands or falls together: one quiz may have only 0s and 1s.
    series, headed = defaultdict(set), headings(table)
    for column in columns:
        words, date, _ = headed[column]
        if not MARK_WORDS.search(fold(words)) and (date or _LESSON.fullmatch(fold(words))):
            stem = re.sub(rf"\d+|{_WEEKDAY}|[ap]m| ", "", fold(words))
            series["dated" if date else stem].add(column)
    for stem, theirs in series.items():
        filled = {column for column in theirs if codes[column]}
        said = [code for column in theirs & coded for code in codes[column]]
        mostly = len(theirs & coded) > MOSTLY * len(filled)
        titled = all(_is_titled(headed[column]) for column in theirs)
        mostly = mostly and not (titled and set(said) <= presence.TICKS.keys())
        if (
            kind == "register"
            or theirs & found
            or (mostly and _are_lessons(stem, theirs, said, kind))
        ):
            found |= theirs - _numeric(filled - coded, codes)
    return chosen | found | (coded - tallies(table, found, codes) if kind == "register" else set())


def _is_titled(heading: Heading) -> bool:
    """Whether it says more than when, as “Spelling 3 March” does."""
    words = fold(heading.words.replace(heading.date, " ")) if heading.date else ""
    return not re.search(ATTENDANCE_WORDS, words) and not all(
        map(_ONLY_WHEN.fullmatch, words.split())
    )


def _without_counts(codes: list[str]) -> list[str]:
    """A column without the numbers that count those above them, at its foot or a group's."""
    kept, start, counting = list[str](), 0, False
    for code in codes:
        if not _is_other_number(code):
            start, counting = len(kept) if counting else start, False
        elif counting := counting or _counts(code, kept[start:]) or _counts(code, kept):
            continue
        kept.append(code)
    return kept if len(kept) > len(codes) / 2 else codes


def _is_other_number(code: str) -> bool:
    return number_in(code) not in (None, 0, 1)


def _counts(figure: str, above: list[str]) -> bool:
    """Under letters, any number does. Under 1s and 0s, it is how many have either, or the share."""
    if len(above) < 2 or any(map(_is_other_number, above)):
        return False
    number, ones, noughts = number_in(figure) or 0, above.count("1"), above.count("0")
    share = number / 100 if figure.endswith("%") else number
    return not ones + noughts or number in (ones, noughts) or abs(share - ones / len(above)) < 0.01


def _are_lessons(stem: str, series: set[int], cells: list[str], kind: str | None) -> bool:
    """Whether these short cells are other than counts, marks, grades, or passes and fails."""
    said, dated, named = set(cells), stem == "dated", re.search(ATTENDANCE_WORDS, stem)
    if sum(map(_is_other_number, cells)) > max(1, SLIPS * len(cells)):
        return False
    if len(series) == 1 and not dated:
        return bool(named) and not all(map(str.isdigit, said))
    if not (dated or named or any(presence.is_known(c) or len(c) == 1 for c in said)):
        # A timetable has its subjects under “Period 1”.
        return False
    graded = all(re.fullmatch(r"[A-GU][-+*]?", code) for code in said) and said - {"A", "E"}
    return bool(named) or not (graded or (said <= {"P", "F"} and not dated) or kind == "marks")


def _numeric(columns: set[int], codes: dict[int, list[str]]) -> set[int]:
    numbers = {c: [number_in(code) or 0 for code in codes[c]] for c in columns}
    return {c for c, its in numbers.items() if sum(number > 1 for number in its) > len(its) / 2}


def tallies(table: Table, sessions: set[int], columns: Iterable[int]) -> set[int]:
    """The totals that stand beside the lessons: “Present”, “A”, “Taken sessions”, “%”."""
    found: set[int] = set()
    for column in sorted(set(columns) - sessions - table.chosen.keys()):
        follows = {column - 1, column - 2} & sessions or column - 1 in found
        if follows and table.headers[column] and _TALLY.fullmatch(fold(table.headers[column])):
            found.add(column)
    return found


def headings(table: Table) -> list[Heading]:
    """For each column. A date, a month or AM and PM may stand in a row over or under the header."""
    start = min(identity_columns(table), default=-1) + 1
    below = table.cells.loc[_label_rows(table)].to_numpy().tolist()
    found, carried = list[Heading](), ["", ""]
    for column, written in enumerate(table.headers):
        header = re.sub(r"^(\d+)\.0$", r"\1", written)  # a number, as a spreadsheet may save it
        over = [row[column] if column >= start else "" for row in table.above[-2:]]
        pairs = zip(over, carried, strict=False)  # a merged cell is written once, at its left
        carried = [(cell if _says_when(cell) else "") if cell else old for cell, old in pairs]
        under = [cell for row in below if _says_when(cell := clean(row[column]) or "")]
        if not header and found and found[-1].date and _HALF.search(" ".join(under)):
            header = found[-1].date
        above = carried if not header or _says_when(header) else []
        parts = [header, *above[::-1]] if header.isdigit() else [*above, header]
        words = " ".join(dict.fromkeys(filter(None, [*parts, *under])))
        own = _date_in(" ".join([header, *under]))
        found.append(Heading(words, own or _date_in(words), shared=not own))
    return found


def _date_in(words: str) -> str | None:
    found = _DATE.search(_NUMBERED.sub(" ", words).replace("_", " ").strip())
    return found[0] if found else None


def _says_when(cell: str) -> bool:
    month = re.fullmatch(rf"{_MONTH}( \d{{4}})?", fold(cell))
    return bool(_LESSON.fullmatch(fold(cell)) or month or (len(cell) < 40 and _date_in(cell)))


def _label_rows(table: Table) -> list[int]:
    """The first rows, if they name nobody and only say when each lesson was."""
    lines, naming = [], identity_columns(table)
    for line, row in zip(table.cells.index, table.cells.head(2).to_numpy().tolist(), strict=False):
        cells = [cell.strip() for at, cell in enumerate(row) if at not in naming and cell.strip()]
        named = {fold(row[at]) for at in naming} - {"", "date", "day", "session"}
        if named or sum(_says_when(c) and not c.isdigit() for c in cells) <= len(cells) / 2:
            break
        lines.append(line)
    return lines


def exclude_other_rows(table: Table, sessions: set[int]) -> None:
    """Rows that date the lessons, or count who came."""
    if not sessions:
        return
    table.exclude(table.at(_label_rows(table)), OF_COLUMNS)
    last = table.cells.tail(PROBED)[sorted(sessions)]
    counts = last.apply(lambda cells: cells.str.fullmatch(r" *(?![01]([.,]0+)? *$)[\d.,]+ ?%? *"))
    summing = counts.sum(axis=1) > last.ne("").sum(axis=1) / 2
    if summing.sum() <= len(last) / 2:
        table.exclude(table.at(last.index[summing]), SUMMARY)


def read_register(table: Table, sessions: set[int]) -> pd.DataFrame:
    """Rows of `import_attendance`, by line."""
    if not sessions:
        return pd.DataFrame()
    codes = {column: _codes(table, column) for column in sorted(sessions)}
    for column, theirs in list(codes.items()):
        # Noughts and empty tick boxes are filled in ahead of the lesson.
        ahead = set() if presence.OF_ABSENCE.search(table.headers[column]) else {"0", "False", "☐"}
        if set(theirs.dropna()) <= {"?", "←", "-", *ahead}:
            table.skip(column, "Nobody is marked in it, so the lesson was not taken")
            del codes[column]
    if not codes:
        return pd.DataFrame()
    cells = pd.concat(
        pd.DataFrame({"column": column, "code": theirs, "half": ""})[table.live]
        for column, theirs in codes.items()
    )
    cells = presence.statuses(table, _halved(cells), blanks=True)
    # Lessons that are still to come help to tell the day from the month.
    every = headings(table)
    lessons = _lessons(table, {column: every[column] for column in sorted(sessions)})
    for column, status in cells.groupby("column")["status"]:
        came = f"{status.isin([PRESENT, LATE]).sum():,} came, {status.eq(ABSENT).sum():,} absent"
        table.use(int(str(column)), ATTENDANCE, f"{lessons['session'][column]}: {came}")
    if undated := int(lessons["undated"][list(codes)].sum()):
        table.note(f"{counted(undated, 'lesson')} with no date. Use the same names in later files.")
    cells = cells.join(lessons, "column")
    cells["session"] += cells["half"]
    return cells[[*lessons, "status"]]


def _codes(table: Table, column: int) -> pd.Series:
    """In a gradebook, presence earns points: any at all are a 1."""
    codes = table.text(column, presence.code)
    points = pd.to_numeric(codes.str.removesuffix("%"), errors="coerce")
    return codes.mask(points > 0, "1") if points[points > 0].median() > 1 else codes


def _halved(cells: pd.DataFrame) -> pd.DataFrame:
    """An English register may have the morning's and the afternoon's marks in one cell."""
    codes = cells["code"].str.replace(" ", "")
    if not codes.eq("/\\").any():
        return cells
    both = (codes.str.len() == 2).to_numpy()
    halves = (
        cells[both].assign(code=codes[both].str[at].str.upper().array, half=half)
        for at, half in enumerate((" AM", " PM"))
    )
    return pd.concat([cells[~both], *halves])


def _lessons(table: Table, headed: dict[int, Heading]) -> pd.DataFrame:
    """`lesson_rows`, by column."""
    words = pd.Series({column: heading.words for column, heading in headed.items()}, dtype="str")
    dates = pd.Series({c: _with_clock(heading) for c, heading in headed.items()}, dtype="str")
    time = parse_times(table, dates, in_order=True)
    for column, heading in headed.items():
        weekday = re.search(rf"\b{_WEEKDAY}\b", fold(table.headers[column]))
        if weekday and heading.shared and pd.notna(time[column]):
            ahead = WEEKDAYS.index(weekday[0][:3]) - time[column].weekday()
            time[column] += pd.Timedelta(days=ahead % 7)
    sessions = told_apart(session_names(table, time, words))
    return lesson_rows(pd.Series(sessions, time.index, dtype="str"), time)


def lesson_rows(session: pd.Series, time: pd.Series) -> pd.DataFrame:
    """session, position, time, undated. Lessons go by their numbers, else in the file's order.

    One with no date among dated ones takes its neighbour's, or it would pass for the latest.
    """
    codes, names = pd.factorize(session)
    parts = pd.Series(names).str.extract(r"^([^\W\d]\D*)(\d{1,3})$")
    in_series = parts[1].notna().all() and parts[0].nunique() == 1
    position = parts[1].astype("int64").to_numpy()[codes] if in_series else codes
    rows = pd.DataFrame({"session": session, "position": position * time.isna()})
    return rows.assign(time=time.ffill().bfill(), undated=time.isna())


def _with_clock(heading: Heading) -> str | None:
    if heading.date is None:
        return None
    clock = _CLOCK.search(heading.words.replace(heading.date, " "))
    return f"{heading.date.rstrip('.')} {clock[0].replace('.', ':')}" if clock else heading.date


def session_names(table: Table, time: pd.Series, words: pd.Series) -> pd.Series:
    """The same for one lesson in every file: “2025-03-03”, “2025-03-03 PM” or “Lesson 3”."""

    def name(when: pd.Timestamp, said: str) -> str:
        said = said.replace("_", " ")
        if pd.isna(when):
            bare = re.fullmatch(rf"(?:(?:{ATTENDANCE_WORDS}|status) ?)?(\d*)", fold(said))
            return said if not bare else f"Lesson {int(bare[1])}" if bare[1] else table.stem
        if when != when.normalize():
            return f"{when:%Y-%m-%d %H:%M}"
        half = _HALF.search(_CLOCK.sub("", said))
        period = re.search(r"(?i)\b(?:period|p) ?(\d\d?)\b", said)
        part = f" {'AM' if half[1] else 'PM'}" if half else f" period {period[1]}" if period else ""
        return f"{when:%Y-%m-%d}{part}"

    pairs = list(zip(time, words.fillna(""), strict=True))
    names = {pair: name(*pair) for pair in set(pairs)}
    return pd.Series([names[pair] for pair in pairs], time.index, dtype="str")
