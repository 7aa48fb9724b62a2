"""Gaps in results between groups of learners: within each course, and then pooled over courses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohorts.characteristics import EVERYONE_ELSE, NEITHER, plain, school_records, sides
from analytics.cohorts.cohort import Cohort
from analytics.cohorts.pooling import Place, counted_sides
from analytics.cohorts.results import MARGINS, RESULTS, one_point
from analytics.cohorts.table import pass_meaning
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.stats.pooled_gap import Gap, pooled_gap, with_verdicts
from analytics.store.workspace import Workspace

COLUMNS = [
    "characteristic", "group", "measure", "learners", "gap", "low", "high", "verdict", "against",
    "figure", "people", "courses", "se", "p", "p_holm",
]  # fmt: skip
HIDDEN = "hidden"
CAUTION = (
    "Each group is compared with classmates in the same courses. A gap does not say why, and one "
    "characteristic may stand in for another."
)
POOLING = (
    "A group that is too small to show in its own course counts only together with others from "
    "fixed sets of courses, so choosing fewer courses can leave it out."
)


@dataclass(frozen=True, eq=False)
class Gaps:
    table: pd.DataFrame  # the COLUMNS
    notes: list[str]


def named_courses(
    workspace: Workspace, among: Sequence[Cohort], names: Sequence[str]
) -> list[Cohort]:
    """With no names, all of them."""
    wanted = {workspace.course(name).name for name in names}
    chosen = [one for one in among if one.course in wanted]
    if {True, False} <= {one.fact("simulated") for one in chosen}:
        raise AnalyticsError("Simulated and real courses are never pooled.", "Choose one kind.")
    return chosen if names else list(among)


def gaps(
    workspace: Workspace, every: Sequence[Cohort], chosen: Sequence[Cohort], by: Sequence[str] = ()
) -> Gaps:
    """Over the `chosen` of the viewer's courses. With no `by`, every characteristic but `group`."""
    notes = [one.fact("problem") for one in chosen if one.fact("problem")]
    readable = [one for one in chosen if not one.fact("problem")]
    if not readable:
        raise NotEnoughData("There is no course to look for gaps in.", " ".join(notes))
    simulated = all(one.fact("simulated") for one in readable)
    pooled = [one for one in every if one.fact("simulated") == simulated]
    used = {one.course for one in readable} & {one.course for one in pooled}
    if simulated:
        notes.append("These courses are simulated: theirs are not real learners.")
    elif left := len(readable) - len(used):
        notes.append(f"Left out: {wording.counted(left, 'simulated course')}.")
    hiding = next(
        (one.audience.note for one in pooled if one.course in used and one.audience.note), ""
    )
    courses = [workspace.course(one.course) for one in pooled]
    places = [
        Place(
            one.course in used,
            one.audience,
            # Apart from the viewer's own courses, which they could subtract.
            (course.access.teaches, *map(one.fact, ("over", "term", "subject"))),
        )
        for one, course in zip(pooled, courses, strict=True)
    ]
    results, labels = school_records(courses)
    is_chosen = results["course"].map(lambda at: places[at].chosen).astype("bool")
    if not hiding:  # what is hidden must not depend on the choice, so then every course has a say
        results, labels = results[is_chosen], labels[is_chosen].dropna(axis=1, how="all")
    labels = labels[_characteristics(labels, by)]
    table = gap_table(results, labels, places)
    if table.empty:
        raise NotEnoughData(
            "No course here has both results and two groups to compare.",
            "Add marks, a register or final results, and a class list with a column such as "
            "gender or free meals.",
        )
    known = {pooled[at].course for at in results["course"][labels.notna().any(axis=1)].unique()}
    if unknown := wording.in_order(used - known):
        lacking = wording.listed(unknown, 3)
        notes.append(f"Left out, for want of a class list with such a column: {lacking}.")
    notes += [pass_meaning([one for one in pooled if one.course in used]), CAUTION]
    return Gaps(table, list(filter(None, [*notes, hiding and f"{hiding} {POOLING}"])))


def gap_table(results: pd.DataFrame, labels: pd.DataFrame, places: Sequence[Place]) -> pd.DataFrame:
    """From `school_records`, a row for each measure and group. Verdicts hold over all the rows."""
    rows = [row for name in labels for row in _rows(results, labels[name], places)]
    about = ["characteristic", "group", "against", "measure"]
    table = pd.DataFrame(rows, columns=[*about, *Gap._fields])
    point = table["measure"].map(one_point).astype("float64")
    table = with_verdicts(table, point * table["measure"].map(MARGINS).astype("float64"))
    counts, empty = ["learners", "people", "courses"], table["learners"] == 0
    table = table.astype(dict.fromkeys(counts, "Int64"))
    if not any(place.chosen and place.audience.note for place in places):
        return table[~empty].reset_index(drop=True)[COLUMNS]
    # Many digits of a standard error could tell how a block's total is shared among its courses.
    table = table.assign(
        gap=(table["gap"] / point).map(as_shown) * point,
        figure=(table["figure"] / point).round() * point,
        low=np.floor(table["low"] / point) * point,
        high=np.ceil(table["high"] / point) * point,
        **dict.fromkeys(("se", "p", "p_holm"), np.nan),
        **{name: table[name].mask(empty) for name in counts},
        verdict=table["verdict"].mask(empty, HIDDEN),
    )
    return table[COLUMNS].round(3)


def as_shown(points: float) -> float:
    """Whole points, but for a gap so small that it would read as none."""
    return round(points, 1 if abs(points) < 1 else 0) + 0.0


def _characteristics(labels: pd.DataFrame, by: Sequence[str]) -> list[str]:
    """A roster's `group` is usually a teacher's class, so it is compared only when asked for."""
    known = {plain(name): name for name in labels}
    if unknown := [name for name in by if plain(name) not in known]:
        raise AnalyticsError(
            f"No class list here has a column “{unknown[0]}”.",
            f"Choose from: {', '.join(labels)}." if known else "Add a class list that has it.",
        )
    wanted = set(map(plain, by)) or known.keys() - {"group"}
    return [name for key, name in known.items() if key in wanted]


def _rows(results: pd.DataFrame, labels: pd.Series, places: Sequence[Place]) -> Iterator[tuple]:
    found, courses = sides(labels), results["course"].to_numpy()
    if not (pd.Series(found.cells).groupby(courses).nunique() > 1).any():
        return  # such as the year group, which classmates share
    recorded = np.isin(courses, courses[found.cells > 0])
    is_chosen = np.array([place.chosen for place in places])[courses]
    fewest = max(place.audience.min_group for place in places if place.chosen)
    # That a label exists at all may point to someone.
    common = results["person"].groupby(found.of).nunique() >= fewest
    for measure in RESULTS:
        rows = recorded & results[measure].notna().to_numpy()
        if not (chosen := is_chosen[rows]).any():
            continue
        value, course, person = (results[c].to_numpy()[rows] for c in (measure, "course", "person"))
        theirs = replace(found, of=found.of[rows], cells=found.cells[rows])
        side = counted_sides(theirs, course, person, places)
        among = chosen & (side != NEITHER) if found.ordered else chosen
        against = found.names[1] if found.ordered else EVERYONE_ELSE
        for at, name in enumerate(found.names[:1] if found.ordered else found.names):
            if common[at] and (not found.ordered or common[1]):
                gap = pooled_gap(value[among], side[among] == at, course[among], person[among])
                yield labels.name, name, against, measure, *gap
