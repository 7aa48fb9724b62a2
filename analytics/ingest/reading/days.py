"""Calendar days: every way to read one, and the one way that holds for a whole column."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

import numpy as np

from analytics import wording
from analytics.errors import AnalyticsError
from analytics.ingest.options import Question
from analytics.ingest.reading.table import Table
from analytics.names import fold

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
LANGUAGES = (
    "ca", "ru", "tr", "pl", "sv", "en", "en_GB", "es", "pt", "fr", "de", "de_AT", "it", "nl", "id",
)  # fmt: skip
FILLERS = {
    "t", "de", "del", "as", "at", "a", "um", "om", "of", "st", "nd", "rd", "th", "er", "la", "las",
    "les", "alle", "ore", "kl", "г", "r", "den",
}  # fmt: skip
_EASTERN_WEEKDAY = re.compile(r"[(（].{1,3}[)）]|.曜日|.요일|(?:星期|週|周).")
_KOREAN = str.maketrans("년월일", "年月日")
YEARS = range(1980, 2100)
LEAP_YEAR = 2000  # stands in for a missing year, so that 29 February is not yet ruled out
STRAY_SHARE = 0.1  # up to this share of the rows may be mistyped
ODD_CELLS, FEWEST_TO_WEIGH, TIGHTER = 2, 3, 3  # see `_likelier`
NEW_YEAR_BREAK_DAYS = 45
FAR_OFF_DAYS = 120  # longer than a summer holiday


class Day(NamedTuple):
    year: int | None
    month: int
    day: int


def read_days(table: Table, texts: Sequence[str], rows: np.ndarray, in_order: bool) -> np.ndarray:
    """The date of each text, or NaT. `rows` has the number of the text on each row of the file."""
    ways = [_readings(text) for text in texts]
    yearless = np.array([bool(way) and not any(d.year for d in way.values()) for way in ways])
    if yearless.any() and table.options.year is None and yearless[rows].mean() <= 2 * STRAY_SHARE:
        ways = [{} if stray else way for way, stray in zip(ways, yearless, strict=True)]
    _check_not_half_converted(table, texts, ways)
    order = _order(table, texts, ways, rows, in_order)
    days = [readings.get(order) for readings in ways]
    for text, readings, day in zip(texts, ways, days, strict=True):
        if day and len(set(readings.values())) > 1:
            table.note(f"Dates were read {ORDERS[order]}: “{text}” is {_spoken(day)}.")
            break
    if any(day and not day.year for day in days):
        days = _with_years(table, texts, days, rows)
    return np.array([date(*day) if day else None for day in days], dtype="datetime64[D]")  # type: ignore[arg-type]


def order_of(pattern: str) -> str:
    """From dmy, “day first”, DD/MM/YYYY or %d/%m/%Y."""
    letters = re.findall("%-?([dembByY])", pattern) or re.findall("^[dmy]", pattern.strip().lower())
    first = (letters or ["?"])[0].lower().replace("b", "m").replace("e", "d")
    for order in ORDERS:
        if order[0] == first:
            return order
    raise AnalyticsError(
        f"“{pattern}” is not a date format.", "Give dmy, mdy, ymd or a pattern such as %d/%m/%Y."
    )


def _readings(text: str) -> dict[str, Day]:
    """What the text means under each order that makes it a real date."""
    text = _EASTERN_WEEKDAY.sub(" ", re.sub("\\bd['’]", "", text[:60])).translate(_KOREAN)
    parts = re.findall(r"[0-9]+|[^\W\d_年月日]+", fold(text))
    digits = [part for part in parts if part.isdigit()]
    names = [part for part in parts if not part.isdigit() and part not in FILLERS]
    # "mar" is a Tuesday too, so a month comes after its weekday.
    month = next((_names()[name] for name in reversed(names) if _names().get(name)), None)
    if len(digits) == 3 and parts[0] == "mar":
        month = None
    if any(name not in _names() for name in names) or len(digits) + bool(month) not in (2, 3):
        return {}
    if month:
        shapes = dict.fromkeys(ORDERS, "yd" if len(digits[0]) == 4 else "dy")
    elif len(digits[0]) == 4 or "月" in text:
        shapes = dict.fromkeys(ORDERS, "ymd" if len(digits[0]) == 4 or "年" in text else "md")
    else:
        shapes = {order: order for order in ORDERS}
    readings = {}
    for order, shape in shapes.items():
        values = dict(zip(shape, digits, strict=False))
        if "d" in values and len(values["d"]) <= 2 and len(values.get("y", "00")) in (2, 4):
            year = int(values["y"]) if "y" in values else None
            if year is not None and len(values["y"]) == 2:
                year += 1900 if year >= 80 else 2000
            if _exists(day := Day(year, month or int(values["m"]), int(values["d"]))):
                readings[order] = day
    return readings


def _exists(day: Day) -> bool:
    year = LEAP_YEAR if day.year is None else day.year
    return year in YEARS and 1 <= day.month <= 12 and 1 <= day.day <= monthrange(year, day.month)[1]


@cache
def _names() -> dict[str, int]:
    """Each month's number, and 0 for the days of the week."""
    from babel.dates import get_day_names, get_month_names

    names = {"feira": 0, "tues": 0, "thur": 0, "thurs": 0}
    for tables, factor in ((get_day_names, 0), (get_month_names, 1)):
        for language in LANGUAGES:
            for width in ("wide", "abbreviated"):
                for context in ("format", "stand-alone"):
                    for number, name in tables(width, context, language).items():
                        word = fold(re.sub("^(de |d’)", "", name)).split()[0]
                        names[word] = number * factor
    return names | {"mrz": 3, "maerz": 3, "fevr": 2, "setiembre": 9}


def _order(
    table: Table, texts: Sequence[str], ways: list[dict[str, Day]], rows: np.ndarray, in_order: bool
) -> str:
    weights = np.bincount(rows, minlength=len(texts))
    misfits = {o: [at for at, way in enumerate(ways) if way and o not in way] for o in ORDERS}
    missed = {order: weights[misfits[order]].sum() / max(len(rows), 1) for order in ORDERS}
    years = {order: len({way[order].year for way in ways if order in way}) for order in ORDERS}
    if table.options.date_format:
        order = order_of(table.options.date_format)
        if len(misfits[order]) > 2 and missed[order] > 2 * STRAY_SHARE and not min(missed.values()):
            raise AnalyticsError(
                f"“{texts[misfits[order][0]]}” in {table.file} cannot be read {ORDERS[order]}.",
                "Leave out --date-format: this file's dates can be read in only one way.",
            )
        return order
    # A two-digit year in front is rare, and shows itself by changing less than the other numbers.
    rivals = [order for order in ("dmy", "mdy") if missed[order] <= missed["ymd"] + STRAY_SHARE]
    orders = [o for o in ORDERS if o != "ymd" or all(years[o] < years[r] for r in rivals)]
    best = min(missed[order] for order in orders)
    fitting = [order for order in orders if missed[order] == best]
    if best and (len(fitting) > 1 or (best > STRAY_SHARE and len(misfits[fitting[0]]) > 1)):
        raise _which_order(table, texts, ways, ["dmy", "mdy"], mixed=True)
    in_order = in_order or len(texts) >= 8  # a few dates may be in order by chance
    if all(len({way.get(order) for order in fitting}) == 1 for way in ways):
        # One mistyped date must not decide how all the others are read.
        rivals = [
            order
            for order in orders
            if 0 < len(odd := set(misfits[order]) - set(misfits[fitting[0]])) <= ODD_CELLS
            and weights[list(odd)].sum() <= max(ODD_CELLS, STRAY_SHARE * len(rows))
            and _likelier(order, fitting[0], ways, rows, in_order)
        ]
        if not rivals:
            return fitting[0]
        but = f" “{texts[misfits[rivals[0]][0]]}” fits only one way, but it may be mistyped."
        raise _which_order(table, texts, ways, [*rivals, fitting[0]], mixed=False, but=but)
    ordered = [o for o in fitting if in_order and _ordered([way.get(o) for way in ways], rows)]
    if len(ordered) == 1:
        return ordered[0]
    raise _which_order(table, texts, ways, fitting, mixed=False)


def _likelier(
    rival: str, usual: str, ways: list[dict[str, Day]], rows: np.ndarray, in_order: bool
) -> bool:
    """Whether the dates that fit both are in order only the rival's way, or lie much closer."""
    theirs, ours = (
        [way[order] if rival in way and usual in way else None for way in ways]
        for order in (rival, usual)
    )
    if len(set(filter(None, ours))) < FEWEST_TO_WEIGH:
        return False
    if in_order and _ordered(theirs, rows) != _ordered(ours, rows):
        return _ordered(theirs, rows)
    spans = [np.ptp([_ordinal(day) for day in days if day]) for days in (theirs, ours)]
    return bool(TIGHTER * spans[0] < spans[1])


def _ordered(days: Sequence[Day | None], rows: np.ndarray) -> bool:
    return len(set(np.sign(_steps(days, rows)))) == 1


def _which_order(
    table: Table,
    texts: Sequence[str],
    ways: list[dict[str, Day]],
    orders: list[str],
    mixed: bool,
    but: str = "",
) -> Question:
    if mixed:
        examples = [
            next((t for t, way in zip(texts, ways, strict=True) if way and o not in way), texts[0])
            for o in orders
        ]
        problem = f"{table.file} mixes dates such as “{examples[0]}” and “{examples[1]}”."
        choices = {o: f"{ORDERS[o].capitalize()}; leave out the other rows" for o in orders}
    else:
        whole = [at for at, way in enumerate(ways) if way.keys() >= set(orders)]
        at = max(whole, key=lambda at: len({ways[at][o] for o in orders}))
        choices = {order: _spoken(ways[at][order]) for order in orders}
        problem = f"In {table.file}, “{texts[at]}” could be {' or '.join(choices.values())}.{but}"
    options = " or ".join(f"--date-format {order} ({ORDERS[order]})" for order in orders)
    return Question(
        problem,
        f"Say which with {options}.",
        file=table.file,
        option="date_format",
        choices=choices,
    )


def _check_not_half_converted(
    table: Table, texts: Sequence[str], ways: list[dict[str, Day]]
) -> None:
    """A spreadsheet set to another country turns 3/4 into 4 March, and leaves 13/4 as text."""
    dated = [(text, next(iter(way.values()))) for text, way in zip(texts, ways, strict=True) if way]
    converted = [day for text, day in dated if re.match(r"\d{4}-", text)]
    left = [day for text, day in dated if re.match(r"\d\d?/\d\d?/", text)]
    swappable = all(day.day <= 12 for day in converted) and all(day.day > 12 for day in left)
    scattered = {day.month for day in converted} - {day.month for day in left}
    if left and len(converted) > 2 and swappable and scattered:
        raise AnalyticsError(
            f"A spreadsheet seems to have swapped some days and months in {table.file}.",
            "Export it again, and add it without opening it.",
        )


def _steps(days: Sequence[Day | None], rows: np.ndarray) -> np.ndarray:
    """The days from each row to the next, where the date changes. Without years, the short way."""
    ordinals = np.array([_ordinal(day) if day else 0 for day in days])[rows]
    steps = np.diff(ordinals[ordinals > 0])
    steps = steps[steps != 0]
    return steps if all(day.year for day in days if day) else (steps + 183) % 366 - 183


def _with_years(
    table: Table, texts: Sequence[str], days: list[Day | None], rows: np.ndarray
) -> list[Day | None]:
    yearless = [day if day and not day.year else None for day in days]
    ordinals = np.array([_ordinal(day) if day else 0 for day in yearless])
    steps, seen = _steps(yearless, rows), np.unique(ordinals[ordinals > 0])
    gaps = np.diff(seen, prepend=seen[-1] - 366)  # before each day, the first across New Year
    if len(set(np.sign(steps))) == 1:
        if abs(steps.sum()) >= 366:
            raise AnalyticsError(
                f"{table.file} covers more than a year, but its dates have no year.",
                "Export it a year at a time.",
            )
        dated = ordinals[rows][ordinals[rows] > 0]
        first = dated[0 if steps[0] > 0 else -1]
    else:  # in no order: it runs over New Year only if it has no long pause there
        first = seen[gaps.argmax() if gaps[0] < NEW_YEAR_BREAK_DAYS else 0]
    example = next(text for text, day in zip(texts, days, strict=True) if day and not day.year)
    year = _year(table, example, date.fromordinal(first), int(((seen - first) % 366).max()))
    turns = " and run on into the next year" if first != seen[0] else ""
    table.note(f"The dates have no year. They begin in {year}{turns}.")
    filled = [
        day._replace(year=year + int(ordinal < first)) if day and not day.year else day
        for day, ordinal in zip(days, ordinals, strict=True)
    ]
    return [day if day and _exists(day) else None for day in filled]


def _year(table: Table, example: str, first: date, length: int) -> int:
    """The year of a file that begins on this day and month, and lasts so many days."""
    year, span = table.options.year, table.hints.span
    if year is not None and year not in YEARS:
        raise AnalyticsError(f"{year} is not a likely year.", "Give all four digits, as in 2025.")

    def distance(year: int) -> tuple[int, int]:
        """The days between the file and the course, and then between their beginnings."""
        assert span
        begins = date(year, first.month, 1) + timedelta(first.day - 1)
        # A new log more often follows the others, so days before them count double.
        gap = max((begins - span[1]).days, 2 * ((span[0] - begins).days - length), 0)
        return gap, abs((begins - span[0]).days)

    likely = min(YEARS, key=distance) if span else None
    fits = f" The course's other dates suggest {likely}." if likely else ""
    if year is None:
        raise Question(
            f"The dates in {table.file}, such as “{example}”, have no year. "
            f"In which year does it begin?{fits}",
            "Give the year of its first date with --year.",
            file=table.file,
            option="year",
            choices={likely: str(likely)} if likely else None,
        )
    if likely not in (None, year) and distance(year)[0] > FAR_OFF_DAYS and not table.options.yes:
        raise Question(
            f"Beginning in {year}, {table.file} would be far from the rest of the course.{fits}",
            f"Give --year {likely}, or add --yes if {year} is right.",
            file=table.file,
            option="yes",
            choices={True: f"It does begin in {year}"},
        )
    return year


def _ordinal(day: Day) -> int:
    return date(day.year or LEAP_YEAR, day.month, day.day).toordinal()


def _spoken(day: Day) -> str:
    return wording.day(date.fromordinal(_ordinal(day)), year=bool(day.year))
