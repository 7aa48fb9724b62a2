"""The table of courses in words, the same on screen and in the board's PDF."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohorts.concerns import APART, SIGNS, STANDINGS, can_be_judged, standings
from analytics.cohorts.results import MARGIN, MARGINS, RESULTS, per_cent
from analytics.cohorts.table import FIGURES, out_of

HIDDEN, BLANK = "Hidden", "–"
DEFINITIONS = (
    "Learners: everyone who had joined by that week, those who withdrew included, and no staff. "
    "Outside a teacher's own class, earlier weeks count joiners and leavers in batches.",
    "Average mark and attendance: the mean of each learner's own, as they stand now. Late counts "
    "as present, and an excused lesson is left out.",
    "Started: has any activity, out of learners. It needs a class list and a log.",
    "Active: did something in the last 7 days, out of those still enrolled. A week of holiday, or "
    "one that the logs do not cover, has no figure.",
    "On pace: has started, and done enough (80%, unless the teacher chose otherwise) of what was "
    "expected by then, out of learners. Whoever withdrew unfinished is not on pace. There is no "
    "figure while nothing is expected, or where that goes by a class that has mostly stopped.",
    "Completed: has done that much of all that is required, out of learners. A course with no "
    "outline has no figure until it is over, and * then marks that what half the class did counts "
    "as required.",
    "Withdrawn: has a leaving date on the class list, out of learners. Blank if nobody has one.",
    "Awaiting follow-up: learners on a teacher's weekly list for over a week, with no follow-up.",
    "Last term: the course's linked earlier run, else its subject's term before. Marks, passes "
    "and attendance are set beside the whole of it, and the rest beside as many days of it.",
    "A course needs a look if half of it has stopped, or a figure is clearly worse than last "
    "term (their 95% intervals do not overlap). It also does with under {started}% "
    "started, {active}% active, {on_pace}% on pace or {pass_rate}% passing, over {withdrawn}% "
    "withdrawn, or an average mark or attendance under the course's own limit. A figure that is no "
    "more than {} points worse than last term's, or {} for attendance, is not a new "
    "concern.".format(
        MARGIN, MARGINS["attendance"], **{name: sign.limit for name, sign in SIGNS.items()}
    ),
)
NO_RANKING = "Classes differ in intake, so a course's figures say nothing about its teacher."


def in_words(table: pd.DataFrame) -> pd.DataFrame:
    """`cohort_table` with a short text for each figure, under `<name>_text`, never a false zero."""
    rows = _rows(table.assign(judged=can_be_judged(table)))
    concerns = [_concern(row) for row in rows]
    return table.assign(
        **{f"{name}_text": [_figure(row, name) for row in rows] for name in FIGURES},
        course_text=[_course(row) for row in rows],
        standing=np.array(STANDINGS)[standings(table)],
        concern_text=concerns,
        main_concern=[_first_of(words) for words in concerns],
        data_text=[_freshness(row) for row in rows],
        learners_text=[_number(row, "learners") for row in rows],
        waiting_text=[_number(row, "waiting") for row in rows],
    )


def filled(words: pd.DataFrame, labels: dict[str, str]) -> dict[str, str]:
    """The text columns for these labels, without any that no course has a figure for."""
    return {
        f"{n}_text": label for n, label in labels.items() if (words[f"{n}_text"] != BLANK).any()
    }


def details(table: pd.DataFrame) -> pd.DataFrame:
    """course, figure, value, interval, learners, then, earlier: a row for each known figure."""
    rows = [
        (
            _course(row),
            label,
            per_cent(row[name], name),
            " to ".join(_percent(row, name, end) for end in ("low", "high"))
            if pd.notna(row[f"{name}_low"])
            else BLANK,
            row[out_of(name)],
            _percent(row, name, "earlier"),
            row["earlier"],
        )
        for row in _rows(table)
        for name, label in FIGURES.items()
        if _is_known(row, name)
    ]
    columns = ["course", "figure", "value", "interval", "learners", "then", "earlier"]
    return pd.DataFrame(rows, columns=columns)


def coverage(table: pd.DataFrame) -> str:
    """How much is counted, and how recently."""
    enrolments = wording.counted(int(table["learners"].sum()), "enrolment")
    parts = [
        wording.counted(len(table), "course"),
        enrolments + " shown" * bool(table["hidden"].any()),
    ]
    if pd.notna(latest := table["data_through"].max()):
        parts.append(f"newest data {wording.day(latest)}")
    return " · ".join(parts + ["includes simulated data"] * bool(table["simulated"].any()))


def moved(points: float, compared: float, courses: float) -> str:
    """From a row of `totals`, such as “3 points lower than last term”."""
    size, way = wording.counted(round(abs(points)), "point"), "higher" if points > 0 else "lower"
    change = f"{size} {way} than last term" if round(points) else "Same as last term"
    among = wording.counted(int(compared), "course")
    return f"{change} ({among} compared)" if compared < courses else change


def _rows(table: pd.DataFrame) -> list[dict]:
    names = list(table.columns)
    return [dict(zip(names, row, strict=True)) for row in table.to_numpy(dtype="object")]


def _course(row: dict) -> str:
    unmarked = row["simulated"] is True and "(demo)" not in row["course"]
    return row["course"] + (" (simulated)" if unmarked else "")


def _concern(row: dict) -> str:
    if words := row["concern"]:
        return wording.capital(words)
    if row["as_before"]:
        return f"As last term: {row['as_before']}"
    return "None" if row["judged"] else HIDDEN if row["hidden"] else BLANK


def _first_of(concerns: str) -> str:
    first, *rest = concerns.split(APART)
    return f"{first}, and {len(rest)} more" if rest else first


def _freshness(row: dict) -> str:
    if pd.isna(through := row["data_through"]):
        return row["status"]
    return f"{row['status']}, {through.day} {through:%b %Y}"


def _number(row: dict, name: str) -> str:
    hidden = row["hidden"] or (name == "waiting" and row["few_enrolled"])
    return HIDDEN if hidden else BLANK if pd.isna(row[name]) else f"{row[name]:,}"


def _is_known(row: dict, name: str) -> bool:
    """That nobody has a leaving date is no news: most files have no place for one."""
    return pd.notna(row[name]) and not (name == "withdrawn" and row[name] == 0)


def _figure(row: dict, name: str) -> str:
    if _is_known(row, name):
        return per_cent(row[name], name) + "*" * (name == "completed" and row["core_inferred"])
    few = row[f"{name}_hidden"] if name in RESULTS else name == "active" and row["few_enrolled"]
    return HIDDEN if row["hidden"] or few else BLANK


def _percent(row: dict, name: str, which: str) -> str:
    return BLANK if pd.isna(value := row[f"{name}_{which}"]) else per_cent(value, name)
