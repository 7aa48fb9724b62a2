"""Of any plain file: each cell is stored or reported, and a corrupted one changes no other."""

# ruff: noqa: E501  (a column reads best whole)

import random

import pandas as pd
import pytest

from analytics.ingest.column_roles import account
from tests.ingest.uploads import read

pytestmark = pytest.mark.slow

FIRST = ("Ada", "Bo", "Cy", "Di", "Eli", "Fay", "Gus", "Hal")
LAST = ("Fenn", "Gale", "Holt", "Ives", "Jay", "Kerr", "Lowe", "Moss")
RUBBISH = ("#REF!", "see me", "1.2.3", "31/31/2025", "-70", "20250417000", "12..5")


def day(draw, row):
    return f"2025-03-{draw.randint(1, 28):02d}"


def number(low, high, step=1):
    return lambda draw, row: str(draw.randrange(low, high, step))


def one_of(*words):
    return lambda draw, row: words[row] if row < 2 else draw.choice(words)


def code(letter):
    return lambda draw, row: f"{letter}{row}"


def name(draw, row):
    return f"{FIRST[row]} {LAST[row]}"


# For each column: what it holds, and the table and field that should store it.
ID, SPARE = (code("s"), "people.source_id"), (code("spare "), None)
KINDS = {
    "roster": {
        "learner_id": ID, "name": (name, "people.name"), "age": (number(11, 19), "people.age"),
        "email": (lambda draw, row: f"s{row}@example.org", "people.email"),
        "prior_score": (number(0, 100), "people.prior_score"), "joined": (day, "people.joined"),
        "withdrawn": (day, "people.withdrawn"), "House": (one_of("Red", "Blue"), "traits.value"),
        "Locker": SPARE, "Password": SPARE,
    },
    "marks": {
        "learner_id": ID, "name": (name, "people.name"), "Quiz /10": (number(0, 11), "scores.score"),
        "Essay (20)": (number(0, 21), "scores.score"), "Exam %": (number(2, 100), "scores.score"),
        "Oral": (number(1, 41), "scores.score"), "Remarks": SPARE,
    },
    "log": {
        "learner_id": ID, "resource_id": (code("r"), "events.resource_id"),
        "time": (day, "events.time"), "count": (number(1, 9), "events.count"),
        "duration_seconds": (number(1, 900), "events.duration_seconds"), "Browser": SPARE,
    },
    "scores": {
        "learner_id": ID, "resource_id": (one_of("t1", "t2"), "scores.assessment_id"),
        "score": (number(0, 21), "scores.score"), "max_score": (number(20, 21), "scores.max_score"),
        "time": (day, "scores.time"), "Marker": SPARE,
    },
    "catalogue": {
        "resource_id": (code("r"), "resources.resource_id"), "due": (day, "resources.due"),
        "title": (code("Part "), "resources.title"), "position": (number(1, 99), "resources.position"),
        "url": (code("https://example.org/"), "resources.url"), "Author": SPARE,
    },
    "register": {
        "learner_id": ID, "name": (name, "people.name"), "Locker": SPARE,
        **{f"2025-03-1{n}": (one_of("present", "absent", "late"), "attendance.status") for n in range(3)},
    },
    "register, in rows": {
        "learner_id": ID, "date": (day, "attendance.time"), "Teacher": SPARE,
        "status": (one_of("present", "absent", "late"), "attendance.status"),
    },
    "quiz": {
        "learner_id": ID, "name": (name, "people.name"), "Locker": SPARE,
        **{f"Q{n} /9": (number(0, 10), "question_marks.score") for n in (1, 2, 3)},
    },
    "styles": {
        "learner_id": ID, "Sitting": SPARE,
        **{d: (number(1, 12, 2), f"styles.{d}_size") for d in ("processing", "input", "perception")},
    },
    "survey": {
        "group": (one_of("A", "B"), "answers.group"), "Was it clear?": (number(1, 6), "answers.answer"),
        "Was it useful?": (one_of("Agree", "Disagree"), "answers.answer"), "Phone": SPARE,
    },
}  # fmt: skip


def fates(kind, headers, cells):
    """For each cell that is not empty: stored (its value is in its place), reported, or lost."""
    text = "\n".join(",".join(row) for row in (headers, *cells))
    told = {"kind": kind} if kind == "quiz" else {"codes": {"*": "likely"}}
    table, batch = read(text, max_scores={"Oral": 40, "*": 20}, **told)
    assert batch.kind == kind.split(",")[0]
    columns = account(table)
    unused = set(columns["column"][columns["role"] == "not used"])
    reported = set(table.bad_cells()[["line", "column"]].itertuples(index=False, name=None))
    dropped, found = set(table.dropped()["line"]), {}
    for line, row in enumerate(cells, 2):
        for header, cell in zip(headers, row, strict=True):
            if header in unused or line in dropped or (line, header) in reported:
                found[line, header] = "reported"
            elif cell:
                held = stored_values(batch, KINDS[kind][header][1], line)
                found[line, header] = "stored" if cell in held else "lost"
    return found, dropped


def stored_values(batch, place, line):
    if place is None:
        return set()
    part, field = place.split(".")
    rows = getattr(batch, part)
    if part == "people" and "line" not in rows:
        parts = batch.events, batch.scores, batch.styles, batch.attendance
        about = next(filter(len, parts))
        rows = rows.merge(about[["person", "line"]], on="person")
    values = rows[field][rows["line"].to_numpy() == line].dropna()
    return {
        f"{v:%Y-%m-%d}" if isinstance(v, pd.Timestamp) else str(v).removesuffix(".0")
        for v in values
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_each_cell_is_stored_or_reported_and_a_corrupted_one_changes_no_other(kind, seed):
    draw = random.Random(f"{kind} {seed}")
    headers = draw.sample(list(KINDS[kind]), len(KINDS[kind]))
    cells = [[KINDS[kind][h][0](draw, row) for h in headers] for row in range(draw.randint(6, 8))]
    clean, dropped = fates(kind, headers, cells)
    expected = {at: "stored" if KINDS[kind][at[1]][1] else "reported" for at in clean}
    assert (clean, dropped) == (expected, set())

    for column, header in enumerate(headers):
        row = draw.randrange(len(cells))
        corrupted = [list(theirs) for theirs in cells]
        corrupted[row][column] = draw.choice(RUBBISH)
        after, dropped = fates(kind, headers, corrupted)
        assert after.pop((row + 2, header)) != "lost", corrupted[row]
        # An event is nothing without its time, nor a row of a list of scores without its score.
        needed = (kind, header) in (("log", "time"), ("scores", "score"))
        needed |= kind == "register, in rows" and header in ("date", "status")
        assert dropped <= ({row + 2} if needed else set()), corrupted[row]
        others = {at: fate for at, fate in after.items() if at[0] not in dropped}
        assert others == {at: clean[at] for at in others}, corrupted[row]
