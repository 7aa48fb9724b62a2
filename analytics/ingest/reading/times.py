"""Times, in the course's own zone. No library guesses here: a guess swaps day and month."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analytics.ingest.reading.days import read_days
from analytics.ingest.reading.numbers import BLANKS
from analytics.ingest.reading.sheet import by_value, halves
from analytics.ingest.reading.table import Table, clean
from analytics.names import fold

# Names that several places use, and their summer twins. Such times are left as they are written.
SHARED = ("cst", "cdt", "ist", "ast", "adt")
# Hours east of Greenwich.
ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "mez": 1,
    "mesz": 2, "oez": 2, "oesz": 3, "eet": 2, "eest": 3, "est": -5, "edt": -4, "mst": -7,
    "mdt": -6, "pst": -8, "pdt": -7, "jst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
    **dict.fromkeys((*SHARED, "uhr", "h", "hrs")),
}  # fmt: skip
NO_DATE = r"\b[29]999\b|^0000-00-00"  # how databases write "none", as in 9999-12-31
SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)
# East Asia says which half of the day it is before the clock, or else after it.
_MORNING, _AFTERNOON = r"오전|午前|上午|凌晨|清晨|早上|\bAM\b", r"오후|午後|下午|中午|晚上|\bPM\b"
_AFTER_CLOCK = re.compile(
    rf"(?:([ap])\.? ?m\b\.?)? ?(?:({'|'.join(ZONES)})\b)? ?"
    r"(?:([+-])(1[0-4]|0?\d):?(\d\d)?(?![\d/.-])(?: \(\D+\))?)?(.*)"
)


class Suffix(NamedTuple):
    half: str | None  # a or p
    offset: float  # hours east of Greenwich, or NaN for local time
    day: str  # some formats put the date after the clock
    zone: str | None


def times(table: Table, column: int | None, *, in_order: bool = False) -> pd.Series:
    """A column's times. `in_order` says that this source lists its rows by time."""
    return times_together(table, [column], in_order=in_order)[0]


def times_together(
    table: Table, columns: list[int | None], *, in_order: bool = False, blanks: set[str] = BLANKS
) -> list[pd.Series]:
    """Several columns that share one date pattern. An unreadable time is reported and blank."""
    cells = [table.raw(column) for column in columns]
    parsed = parse_times(table, pd.concat(cells), in_order=in_order).to_numpy()
    found = [pd.Series(part, table.cells.index) for part in np.split(parsed, len(columns))]
    for column, given, read in zip(columns, cells, found, strict=True):
        unread = given[given.notna() & read.isna()]
        wrong = unread.index[~by_value(unread, fold).isin({*blanks, "0"})]
        wrong = wrong.difference(unread.index[unread.str.contains(NO_DATE)])
        table.reject_cells(table.at(wrong), "Not a real date", column)
        table.use(column, "when")
    return found


def all_midnight(time: pd.Series) -> bool:
    """Whether these are days, with no time of day."""
    return bool((time.isna() | (time == time.dt.normalize())).all())


def parse_times(table: Table, cells: pd.Series, *, in_order: bool = False) -> pd.Series:
    """NaT where a cell is blank or unreadable."""
    result = np.full(len(cells), np.datetime64("NaT"), dtype="datetime64[us]")
    given = cells.notna().to_numpy()
    if given.any():
        result[given] = _parse(table, _with_clocks(table, cells.dropna()), in_order)
    return pd.Series(result, cells.index)


def _with_clocks(table: Table, cells: pd.Series) -> pd.Series:
    """Rewritten so that every cell has a clock with a colon in it."""
    pattern = table.options.date_format or ""
    if re.search("%[yY]", pattern) and not re.search("%[zZ]|%[HI]:%M", pattern):
        cells = by_value(cells, lambda cell: _by_pattern(cell, pattern))
    bare = ~cells.str.contains(":", regex=False).to_numpy()
    return cells.mask(bare, by_value(cells.where(bare), _with_clock)) if bare.any() else cells


def _by_pattern(cell: str, pattern: str) -> str:
    with suppress(ValueError, re.error):
        return datetime.strptime(cell, pattern).isoformat()
    return cell


def _with_clock(cell: str) -> str:
    cell = clean(cell) or ""
    if re.fullmatch(r"(\d{9,10})(\d{3}|\.\d+)?", cell) and not re.match(r"20\d\d[01]\d[0-3]", cell):
        seconds = int(cell[:10] if cell.isdigit() else cell.partition(".")[0])
        return datetime.fromtimestamp(seconds, UTC).isoformat()
    if re.fullmatch(r"[34]\d{4}([.,]\d+)?", cell):  # a spreadsheet's count of days
        seconds = round(float(cell.replace(",", ".")) * 86_400)
        return (SPREADSHEET_DAY_ZERO + timedelta(seconds=seconds)).isoformat()
    for pattern, clock in (
        (r"^(\d{4})(\d\d)(\d\d)[T _-]?(\d\d)(\d\d)(\d\d)", r"\1-\2-\3 \4:\5:\6"),
        (r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3 0:00"),
        (r"(?<=[ T])(\d\d?)(?:\.| ?h ?)(\d\d)(?= ?[a-zA-Z]*$)", r"\1:\2"),
        (r"(\d\d?) ?[시時时点點] ?(\d\d?) ?[분分](?: ?(\d\d?) ?[초秒])?", _eastern_clock),
        (r"(?i)(?<= )(\d\d?) ?(?=[ap]\.?m\b)", r"\1:00 "),
    ):
        if re.search(pattern, cell):
            return re.sub(pattern, clock, cell)
    return f"{cell} 0:00"


def _eastern_clock(found: re.Match[str]) -> str:
    return ":".join(part.zfill(2) for part in found.groups("0"))


def _parse(table: Table, cells: pd.Series, in_order: bool) -> np.ndarray:
    left, right, pieces = halves(cells, ":")
    left, before = _groups(left, pieces, r"^(?P<day>|.*\D)(?P<hour>\d\d?)$")
    right, after = _groups(
        right,
        pieces,
        r"^(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?(?P<rest>|[^\d:].*)$",
    )
    rest, rests = pd.factorize(after["rest"].fillna("?"))
    suffixes = [_suffix(text) for text in rests]
    if unplaced := {s.zone.upper() for s in suffixes if s.zone in SHARED and np.isnan(s.offset)}:
        table.note(
            f"Times in {' and '.join(sorted(unplaced))} were kept as written: several zones have "
            "that name."
        )
    lead, leads = pd.factorize(before["day"].fillna("?"))
    suffix = rest[right]
    pair, pairs = pd.factorize(lead[left] * len(rests) + suffix)
    beside = pd.Series(
        f"{leads[number // len(rests)]} {suffixes[number % len(rests)].day}" for number in pairs
    )
    day_texts = beside.str.replace(f"{_MORNING}|{_AFTERNOON}", "", regex=True)
    day, texts = pd.factorize(day_texts.str.strip(" ,").str.removesuffix("T"))
    days = read_days(table, texts.tolist(), day[pair], in_order)[day[pair]]

    hours = _numbers(before["hour"])[left]
    said = [beside.str.contains(_MORNING), beside.str.contains(_AFTERNOON)]
    half = np.select(said, ["a", "p"], [suffixes[n % len(rests)].half or "" for n in pairs])[pair]
    hours = np.where(half == "a", hours % 12, np.where(half == "p", hours % 12 + 12, hours))
    within_hour = 60 * _numbers(after["minute"]) + np.nan_to_num(_numbers(after["second"]))
    seconds = np.where(hours < 24, hours * 3600 + within_hour[right], np.nan)
    local = days.astype("datetime64[s]") + seconds.astype("timedelta64[s]")
    return _in_course_zone(table, local, np.array([found.offset for found in suffixes])[suffix])


def _groups(half: np.ndarray, pieces: pd.Series, pattern: str) -> tuple[np.ndarray, pd.DataFrame]:
    """The pattern's groups in each different half, and each row's number among those."""
    codes, used = pd.factorize(half)
    groups = pa.chunked_array(pc.extract_regex(pa.array(pieces.array.take(used)), pattern))
    return codes, pa.table(groups.flatten(), [field.name for field in groups.type]).to_pandas()


def _numbers(digits: pd.Series) -> np.ndarray:
    return by_value(digits, lambda text: float(text or "nan"), "float64").to_numpy()


def _suffix(text: str) -> Suffix:
    text = re.sub(_AFTERNOON, "pm", re.sub(_MORNING, "am", text))
    match = _AFTER_CLOCK.match(" ".join(text.lower().replace("−", "-").split()))
    assert match  # every part of the pattern is optional
    half, zone, sign, hours, minutes, day = match.groups()
    offset = ZONES.get(zone)
    if sign:
        offset = (int(hours) + int(minutes or 0) / 60) * (1 if sign == "+" else -1)
    return Suffix(half, np.nan if offset is None else offset, day, zone)


def _in_course_zone(table: Table, local: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    zoned = ~np.isnan(offsets)
    if zoned.any():
        table.time_zone = table.hints.time_zone
        table.note(f"Times were converted to the course's time zone, {table.time_zone}.")
        utc = local[zoned] - (offsets[zoned] * 3600).astype("timedelta64[s]")
        local[zoned] = pd.DatetimeIndex(utc, tz="UTC").tz_convert(table.time_zone).tz_localize(None)
    return local
