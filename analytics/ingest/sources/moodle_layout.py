"""Which column is which in Moodle's files. Sites translate the headers, but keep the shape."""

import re
from collections.abc import Callable

import pandas as pd

from analytics.ingest.columns.identity import identity_columns, who
from analytics.ingest.columns.roster import labels
from analytics.ingest.reading.table import Table, clean

PROBE_ROWS = 200
# The actor's id, and the rest. Plug-ins and a few of Moodle's own events word it differently.
OPENING = re.compile(
    r"(?:(?:The u|U)ser (?:with )?(?:the )?(?:(?:id|ID) )*'?((?<=[dD] ')-?\w+|-?\d+\b)'? ?)?(.*)"
)
# The nine columns, as every release since 2.7 has ordered them.
LOG = ("time", "name", "affected", "context", "component", "event_name", "description", "origin")
LEGACY = ("time", "ip", "name", "action", "title")
DAY = r".*\d\d?[/.-]\d\d?[/.-]\d\d.*|.*\d\D+\d{4}\b.*|.*\d{4}\D+\d\d?\D+\d.*"
# With or without a year, as a Unix time, or as a spreadsheet's count of days.
TIME = rf"{DAY}|.*\d\D+\d\d?:\d\d.*|\d\d?:\d\d\D+\d\d?|\d{{9,10}}|[34]\d{{4}}[.,]\d+"
EMAIL, NUMBER, WORDS = r"\S+@\S+\.\S+", r"-?[\d.,]+ ?%?", r"\D+"
STATE = "state|status|estado|état|statut|situação|stato"
LOOKS = {"time": TIME, "context": r".*\w ?[:：] ?\D.*", "origin": r"(?i)web|ws|cli|restore"}


def probe(table: Table, column: int) -> list[str]:
    """The first cells of a column that say something."""
    cells = map(clean, table.cells[column].head(PROBE_ROWS).tolist())
    return [cell for cell in cells if cell and cell not in ("-", "NA")]


def mostly(table: Table, column: int, pattern: str, share: float = 0.5) -> bool:
    """Whether at least this share of a column's first cells have this pattern."""
    cells = probe(table, column)
    fitting = sum(bool(re.fullmatch(pattern, cell[:300])) for cell in cells)
    return bool(cells) and fitting >= share * len(cells)


def first(columns: range | list[int], holds: Callable[[int], object]) -> int | None:
    return next((column for column in columns if holds(column)), None)


def email_column(table: Table) -> int | None:
    found = table.column("email")
    columns = range(min(len(table.headers), 12))
    return found if found is not None else first(columns, lambda c: mostly(table, c, EMAIL))


def people_of(table: Table, **places: int) -> pd.DataFrame:
    """`places` says where Moodle has the name, for headers in a language that we lack."""
    wanted = set(places.values())
    known = set(table.columns("name", "first_name", "last_name").values())
    free = known <= wanted and identity_columns(table) & wanted <= known
    if not (free and len(known) < len(wanted) and all(mostly(table, c, WORDS) for c in wanted)):
        places = {}
    if not table.gives("email") and (email := email_column(table)) is not None:
        places["email"] = email
    table.mapped = {**places, **table.mapped}
    for column in places.values():
        table.use(column, "who", "Its place in the file, and what it holds")
    return who(table).assign(group=labels(table, table.column("group")))


def log_layout(table: Table) -> dict[str, int]:
    """By header, else by place beside the descriptions, else by what the cells hold."""
    at = table.columns(*LOG)
    every = range(len(table.headers) if len(table.headers) <= 2 * len(LOG) else 0)
    described = first(every, lambda c: mostly(table, c, r"The user with (the )?id '.*", 0.2))
    if described is None:
        return at
    at = {ours: column for ours, column in at.items() if column != described}
    at["description"] = described
    start = described - LOG.index("description")
    usual = {ours: start + place for place, ours in enumerate(LOG) if start + place in every}
    if start >= 0 and mostly(table, start, TIME) and at.items() <= usual.items():
        return usual
    for ours, pattern in LOOKS.items():
        free = [c for c in every if c not in at.values() and mostly(table, c, pattern, 0.3)]
        if ours not in at and free:
            at[ours] = free[0]
    if "name" not in at:
        free = [c for c in every if c not in at.values()]
        if (name := first(free, lambda c: _names_the_actor(table, c, described))) is not None:
            at["name"] = name
    return at


def _names_the_actor(table: Table, column: int, described: int) -> bool:
    rows = table.cells.head(PROBE_ROWS)
    ids = rows[described].map(lambda cell: OPENING.findall(cell)[0][0])
    pairs = pd.DataFrame({"id": ids, "name": rows[column]})[ids.str.isdigit()].drop_duplicates()
    counts = pairs.nunique()
    one_each = counts.min() > 1 and counts.min() >= 0.8 * len(pairs)
    return bool(one_each) and mostly(table, column, r"[^\d@:]+ [^\d@:]+")


def legacy_layout(table: Table) -> dict[str, int]:
    """Empty unless it is a legacy log, whose actions end in their web address."""
    if table.has("time", "user full name", "action", "information"):
        found = [table.find(h) for h in ("time", "ip", "user full name", "action", "information")]
        return {ours: c for ours, c in zip(LEGACY, found, strict=True) if c is not None}
    every = range(len(table.headers) if len(table.headers) <= 2 * len(LEGACY) else 0)
    action = first(every, lambda c: mostly(table, c, r"[a-z]+ [a-z ]+\(http.*\)"))
    if action is None or action - LEGACY.index("action") not in every or action + 1 not in every:
        return {}
    return {ours: action - LEGACY.index("action") + place for place, ours in enumerate(LEGACY)}
