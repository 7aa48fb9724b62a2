"""What class lists say of learners, lined up across courses, and which groups to compare."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohorts.results import RESULTS, learner_results
from analytics.course import CourseView, col
from analytics.store.course import Course
from analytics.store.directory import person_numbers
from analytics.store.overviews import Overview, Summary
from analytics.styles.groupings import roster_groupings

EVERYONE_ELSE = "everyone else"
NEITHER = -1
SMALLEST_END = 0.05  # the lowest or highest band takes in its neighbours until it has this share
MOSTLY = 0.8  # of a class must be known from other courses, for their column to serve it
OF_THE_CLASS = ("group", "age")  # these mean nothing in another course
LEVELS = ("very low", "low", "medium", "middle", "high", "very high")
# In such a column, numbers are only codes, and have no order.
CODED = re.compile(
    r"ethni|nationalit|language|religio|region|country|gender|"
    r"\b(?:race|sex|code|id|category|type|house|tutor|room)$"
)
SYNONYMS = {"y": "yes", "true": "yes", "n": "no", "false": "no"}
AGES = {True: "older than the class's average", False: "no older than the class's average"}


def _record(view: CourseView) -> Summary:
    labels, age = roster_groupings(view), view.learners["age"].astype("float64")
    if age.nunique() > 1:
        labels = labels.assign(age=(age > age.mean()).map(AGES).where(age.notna()).to_numpy())
    return [
        {
            "ids": view.learners[col.LEARNER].tolist(),
            "results": learner_results(view)[list(RESULTS)].to_dict("list"),
            "labels": {
                name: column.to_numpy("object", na_value=None).tolist()
                for name, column in labels.items()
            },
        }
    ]


# A value for each learner, which no viewer is handed: a gap's uncertainty needs every person.
RECORDS = Overview("records", lambda course: _record(course.for_pooling().view()))


@dataclass(frozen=True)
class Sides:
    """The groups of one characteristic that get a row."""

    names: list[str]
    of: np.ndarray  # for each learner, a position in `names` or NEITHER
    cells: np.ndarray  # for each learner, a number for their own label, 0 if they have none
    ordered: bool  # then the names are the lowest bands and the highest


def school_records(courses: Sequence[Course]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two tables with a row for each learner of each course: results, and labels.

    The first has course (a position in `courses`), person and the RESULTS.
    """
    records = [RECORDS.of(course)[0] for course in courses]
    numbers = person_numbers([course.for_pooling() for course in courses])
    people = [
        theirs.get(id_, (at, id_))  # someone imported just now is linked to nobody yet
        for at, (record, theirs) in enumerate(zip(records, numbers, strict=True))
        for id_ in record["ids"]
    ]
    sizes = [len(record["ids"]) for record in records]
    results = pd.DataFrame(
        {name: list(chain(*(record["results"][name] for record in records))) for name in RESULTS},
        dtype="float64",
    ).assign(
        course=np.repeat(np.arange(len(records)), sizes),
        person=pd.Series(people, dtype="object").factorize()[0],
    )
    spelt = _commonest(Counter(name for record in records for name in record["labels"]))
    given = [{spelt[name]: cells for name, cells in r["labels"].items()} for r in records]
    labels = {}
    for name in wording.in_order(set(spelt.values())):
        parts = (theirs.get(name, [None] * size) for theirs, size in zip(given, sizes, strict=True))
        cells = pd.Series(list(chain(*parts)), dtype="str")
        labels[name] = cells.map(_commonest(cells.value_counts().to_dict()))
    # Else a course whose learners the viewer may see would give away labels that they may not.
    is_open = np.repeat([course.access.individuals for course in courses], sizes)
    for name in labels.keys() - OF_THE_CLASS:
        labels[name] = _carried(labels[name], results["course"], [results["person"], is_open])
    return results, pd.DataFrame(labels, results.index)


def sides(labels: pd.Series) -> Sides:
    """Of ordered bands, the two ends. Of two groups, the smaller. Else every group."""
    codes, found = labels.factorize()
    sizes = dict(zip(found, np.bincount(codes[codes >= 0]), strict=True))
    names = wording.in_order(sizes)
    if not CODED.search(plain(str(labels.name))) and (bands := _bands(names)):
        low, high = (_end(run, sizes) for run in (bands, bands[::-1]))
        if not set(low) & set(high):
            side = dict.fromkeys(low, 0) | dict.fromkeys(high, 1)
            ends = [_span(low, "and below"), _span(high, "and above")]
            return Sides(ends, _placed(codes, found, side), codes + 1, ordered=True)
    if len(names) == 2:
        names = [min(names, key=lambda name: (plain(name) == "no", sizes[name]))]
    side = {name: at for at, name in enumerate(names)}
    return Sides(names, _placed(codes, found, side), codes + 1, ordered=False)


def plain(name: str) -> str:
    """What two spellings of one column or label have in common."""
    words = " ".join(name.casefold().replace("_", " ").split())
    return SYNONYMS.get(words, words)


def _carried(labels: pd.Series, course: pd.Series, person: list[Any]) -> pd.Series:
    """A course that lacks the column takes each person's label from others, where those agree."""
    theirs = labels.groupby(person)
    agreed = theirs.transform("first").where(theirs.transform("nunique") == 1)
    lacks = ~labels.notna().groupby(course).transform("any")
    return labels.mask(lacks & (agreed.notna().groupby(course).transform("mean") >= MOSTLY), agreed)


def _commonest(uses: dict[Any, int]) -> dict[str, str]:
    """For each spelling, the one that is used most."""
    chosen = {plain(name): name for name in sorted(uses, key=lambda name: (uses[name], name))}
    return {name: chosen[plain(name)] for name in uses}


def _bands(names: Sequence[str]) -> list[str]:
    """Lowest first, if the labels are three or more steps of a scale, and perhaps "unknown"."""
    places: dict[str, float] = {}
    for name in names:
        if numbers := re.findall(r"\d+(?:\.\d+)?", name):
            places[name] = float(np.mean([float(number) for number in numbers]))
        elif plain(name) in LEVELS:
            places[name] = LEVELS.index(plain(name))
    # 9A and 9B share a number, and so name classes.
    is_scale = len(set(places.values())) == len(places) >= max(3, len(names) - 1)
    return sorted(places, key=places.__getitem__) if is_scale else []


def _end(bands: list[str], sizes: dict[str, int]) -> list[str]:
    running = np.cumsum([sizes[band] for band in bands])
    return bands[: np.searchsorted(running, SMALLEST_END * running[-1]) + 1]


def _span(end: list[str], further: str) -> str:
    return end[0] if len(end) == 1 else f"{end[-1]} {further}"


def _placed(codes: np.ndarray, found: pd.Index, side: dict[str, int]) -> np.ndarray:
    return np.array([*(side.get(name, NEITHER) for name in found), NEITHER])[codes]
