"""The cohorts as a table with intervals, and their totals."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohorts.cohort import CURRENT, ENDED, NO_SUMS, STALE, Cohort, Counts, Sums
from analytics.cohorts.concerns import judged
from analytics.cohorts.results import FINAL, RESULTS, SO_FAR, one_point
from analytics.cohorts.summary import COUNTS
from analytics.course import WEEK
from analytics.errors import AnalyticsError
from analytics.stats.comparison import Z95
from analytics.stats.estimates import wilson

SHARES = {
    "started": "Started",
    "active": "Active",
    "on_pace": "On pace",
    "completed": "Completed",
    "withdrawn": "Withdrawn",
}
OUT_OF = dict.fromkeys(SHARES, "learners") | {"active": "enrolled"}
FIGURES = RESULTS | SHARES
FACTS = (
    "course", "subject", "term", "group", "status", "data_through", "days_old", "week", "flagged",
    "waiting", "earlier", "core_inferred", "simulated", "hidden", "few_enrolled", "problem",
)  # fmt: skip
RESULT_FACTS = (
    "start", "stopped", "pass_basis", "pass_mark", "least_attendance", "superseded", "at_end",
)  # fmt: skip
FEWEST_FOR_INTERVAL = 10  # a mean's interval is the normal one, too narrow for fewer


@dataclass(frozen=True)
class Selection:
    term: str | None = None
    subject: str | None = None
    group: str | None = None  # of each course's roster
    week: int | None = None  # the same for every course; else each one's latest
    running: bool = False  # leave out those that have ended


def choices(every: Sequence[Cohort]) -> dict[str, list[str]]:
    """The terms, subjects and groups that there are to choose from."""
    found = {name: {one.fact(name) for one in every} for name in ("term", "subject")}
    found["group"] = {group for one in every for group in one.parts}
    return {name: wording.in_order(filter(None, values)) for name, values in found.items()}


def select(every: Sequence[Cohort], chosen: Selection, today: date) -> list[Cohort]:
    for name, known in choices(every).items():
        if (wanted := getattr(chosen, name)) and wanted not in known:
            listed = wording.listed(known, 30)
            remedy = f"Choose one of: {listed}." if known else "None has one yet."
            raise AnalyticsError(f"No course has the {name} “{wanted}”.", remedy)
    return [
        one
        for one in every
        if chosen.term in (None, one.fact("term"))
        and chosen.subject in (None, one.fact("subject"))
        and chosen.group in one.parts
        and not (chosen.running and one.status(today) == ENDED)
    ]


def cohort_table(every: Sequence[Cohort], chosen: Selection, today: date) -> pd.DataFrame:
    """A row per course, in name order. What is unknown or hidden is blank.

    The FACTS; learners and enrolled; each of the SHARES with its `_count`, `_low`, `_high` and
    `_earlier` (the earlier term at the same course day); each of the RESULTS with its `_learners`,
    `_low`, `_high`, `_earlier` and `_hidden`; the RESULT_FACTS; and the columns of `judged`.
    """
    at = [(one, _day(one, chosen.week)) for one in select(every, chosen, today)]
    facts = pd.DataFrame(
        [_facts(one, chosen, day, today) for one, day in at], columns=[*FACTS, *RESULT_FACTS]
    )
    now = _shares([one.counts(chosen.group, day) for one, day in at])
    then = _shares([one.earlier_counts(chosen.group, day) for one, day in at])
    results: dict[str, Any] = {}
    for name in RESULTS:
        sums = [_sums(one, chosen.group, day, name) for one, day in at]
        results |= _means(name, [ours for ours, _, _ in sums])
        then |= _means(name, [theirs for _, theirs, _ in sums])
        results[f"{name}_earlier"] = then[name]
        results[f"{name}_hidden"] = np.array([hidden for _, _, hidden in sums], dtype=bool)
    verdicts = judged(facts, now | results, then)
    earlier = {f"{name}_earlier": then[name] for name in ("learners", *SHARES)}
    # Release 1.0's columns come first, in their order.
    table = pd.concat(
        [
            facts.iloc[:, :8],
            pd.DataFrame(now | earlier).join(verdicts["behind"]),
            facts.iloc[:, 8:].drop(columns="at_end"),
            pd.DataFrame(results).join(verdicts.drop(columns="behind")),
        ],
        axis=1,
    )
    whole = ["days_old", "week", "flagged", "waiting", "learners", "enrolled", "learners_earlier"]
    whole += ["stopped", *(f"{name}_count" for name in SHARES)]
    whole += [f"{name}_learners" for name in RESULTS]
    return table.astype(dict.fromkeys(whole, "Int64") | {"data_through": "datetime64[us]"})


def out_of(name: str) -> str:
    """The column that says how many learners one of the FIGURES rests on."""
    return OUT_OF.get(name, f"{name}_learners")


def poolable(table: pd.DataFrame) -> pd.DataFrame:
    """The real courses, or the simulated ones if there is no other."""
    simulated = table["simulated"].eq(True)
    return table[~simulated] if table["simulated"].eq(False).any() else table


def totals(table: pd.DataFrame) -> pd.DataFrame:
    """By figure: value, courses, and the change in points in the `compared` with an earlier term.

    Only what the table shows is added up, so a total gives away nothing that is hidden.
    """
    rows, table = {}, poolable(table)
    for name in FIGURES:
        known = table[table[name].notna() & ((name != "active") | (table["status"] != ENDED))]
        if len(known):
            weight = known[out_of(name)].astype("float64")
            change = ((known[name] - known[f"{name}_earlier"]) / one_point(name)).dropna()
            moved = np.average(change, weights=weight[change.index]) if len(change) else np.nan
            rows[name] = np.average(known[name], weights=weight), len(known), moved, len(change)
    return pd.DataFrame.from_dict(rows, "index", columns=["value", "courses", "change", "compared"])


def pass_meaning(chosen: Sequence[Cohort]) -> str:
    """What a pass is in those of these courses that have a pass rate."""
    rated = [
        one
        for one in chosen
        if not one.fact("problem") and one.fact("results")[one.fact("pass_basis")][0]
    ]
    marks = {one.fact("pass_mark") for one in rated if one.fact("pass_basis") == SO_FAR}
    mark = f"{min(marks):g}%" if len(marks) == 1 else "the course's pass mark"
    so_far = f"an average of at least {mark} on the work marked so far"
    final = "a pass in the final results, where whoever withdrew has not passed"
    if not any(one.fact("pass_basis") == FINAL for one in rated):
        return f"There are no final results, so passing means {so_far}." if marks else ""
    return f"Passing means {final}." + (f" Without those, it means {so_far}." if marks else "")


def weekly_curves(cohort: Cohort, group: str | None = None) -> pd.DataFrame:
    """run, week, and the shares as in `cohort_table`: this course, then its earlier term."""
    tables = []
    length = max((past.days for past in cohort.earlier), default=0)
    for run, last, counts in (
        (cohort.course, cohort.days, cohort.counts),
        (cohort.earlier_name, length, cohort.earlier_counts),
    ):
        days = [*range(WEEK, last, WEEK), last] if last else []
        shares = _shares([counts(group, day) for day in days])
        tables.append(pd.DataFrame({"run": run, "week": np.divide(days, WEEK), **shares}))
    return pd.concat(tables, ignore_index=True).dropna(subset="learners")


def weekly_totals(chosen: Sequence[Cohort], group: str | None, run: str) -> pd.DataFrame:
    """As `weekly_curves`, of the courses that can tell who was active each week, added up."""
    days, active = range(WEEK, max(one.days for one in chosen) + 1, WEEK), COUNTS.index("active")
    sums = []
    for day in days:
        counts = np.array([one.counts(group, day) for one in chosen], dtype="float64")
        sums.append(counts[~np.isnan(counts[:, active])].sum(axis=0).tolist())
    return pd.DataFrame({"run": run, "week": np.divide(days, WEEK), **_shares(sums)})


def _day(cohort: Cohort, week: int | None) -> int:
    """The end of that week; in the week that a course has reached, its latest day."""
    return cohort.days if week is None or week == ceil(cohort.days / WEEK) else week * WEEK


def _facts(cohort: Cohort, chosen: Selection, day: int, today: date) -> dict[str, Any]:
    through, status = cohort.day("data_through"), cohort.status(today)
    row = {name: cohort.fact(name) for name in (*FACTS, *RESULT_FACTS)} | {
        "group": chosen.group,
        "status": status,
        "data_through": through,
        "days_old": through and max((today - through).days, 0),
        "week": ceil(day / WEEK) or None,
        "earlier": cohort.earlier_name,
        "hidden": cohort.is_hidden(chosen.group, day),
        "few_enrolled": cohort.is_hidden(chosen.group, day, "enrolled"),
        "superseded": cohort.superseded,
        "at_end": status == ENDED and day >= cohort.days,
        **dict.fromkeys(("flagged", "waiting", "stopped")),
    }
    hidden, own = row["hidden"] or row["few_enrolled"], cohort.parts[chosen.group]
    if day == cohort.days and not hidden:
        row["stopped"] = own.get("stopped")
    if status in (CURRENT, STALE) and day == cohort.days and not hidden:
        # Once the data have stood here for a week, so has every flag that they raised.
        stood = status == STALE and (today - (cohort.day("added") or date.min)).days >= WEEK
        row |= {"flagged": own["flagged"], "waiting": own["flagged" if stood else "waiting"]}
    return row


def _shares(counts: Sequence[Counts]) -> dict[str, np.ndarray]:
    by_name = np.array(counts, dtype="float64").reshape(-1, len(COUNTS)).T
    known = dict(zip(COUNTS, by_name, strict=True))
    columns = {name: known[name] for name in ("learners", "enrolled")}
    for name, total in OUT_OF.items():
        low, high = wilson(known[name], known[total])
        columns[name] = known[name] / np.where(known[total] > 0, known[total], np.nan)
        columns |= {f"{name}_count": known[name], f"{name}_low": low, f"{name}_high": high}
    return columns


def _sums(cohort: Cohort, group: str | None, day: int, name: str) -> tuple[Sums, Sums, bool]:
    """Its own, its earlier term's, and whether its own are hidden.

    An earlier week has none, since a week's change in marks can be one learner's mark.
    """
    if day != cohort.days:
        return NO_SUMS, NO_SUMS, False
    result = cohort.fact("pass_basis") if name == "pass_rate" else name
    hidden = cohort.is_hidden(group, 0, result)
    return cohort.sums(group, result), cohort.earlier_sums(group, result), hidden


def _means(name: str, sums: Sequence[Sums]) -> dict[str, np.ndarray]:
    learners, total, squares = np.array(sums, dtype="float64").reshape(-1, 3).T
    mean = total / learners
    if name == "pass_rate":
        low, high = wilson(total, learners)
    else:
        variance = (squares - total * mean).clip(min=0) / (learners - 1)
        reach = np.where(
            learners >= FEWEST_FOR_INTERVAL, Z95 * np.sqrt(variance / learners), np.nan
        )
        low, high = (mean - reach).clip(min=0), mean + reach
        high = high.clip(max=1) if name == "attendance" else high
    return {name: mean, f"{name}_learners": learners, f"{name}_low": low, f"{name}_high": high}
