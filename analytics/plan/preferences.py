"""How what a learner said they like orders a unit's material. It withholds nothing."""

from itertools import permutations

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.items import MATERIAL
from analytics.plan.syllabus import syllabus
from analytics.styles.dimensions import POLES, suited
from analytics.styles.profiles import profiles

FORMATS = [pair for name in ("input", "perception") for pair in permutations(POLES[name])]


@cached
def stated_poles(view: CourseView) -> pd.DataFrame:
    """`view.learners` × poles: both where they are balanced. Hints from behaviour are left out."""
    stated = {}
    table = profiles(view) if len(view.styles) else None
    for name, poles in POLES.items():
        for pole, sign in zip(poles, (1, -1), strict=True):
            stated[pole] = pd.Series(False, view.learners.index)
            if table is not None:
                leans = (table[name] == sign) | (table[f"{name}_strength"] == "balanced")
                stated[pole] = (
                    leans & table[name].notna() & (table[f"{name}_source"] != "behaviour")
                )
    return pd.DataFrame(stated).fillna(False).astype(bool)


def preferred_places(view: CourseView, poles: pd.DataFrame, columns: np.ndarray) -> np.ndarray:
    """For pairs of a row of `stated_poles` and a place in `syllabus`: that place, shaped.

    What suits the learner moves just ahead of its unit's first material in the opposite format.
    """
    places = columns.astype("float64")
    for liked, other in FORMATS:
        if (leans := (poles[liked] & ~poles[other]).to_numpy()).any():
            places = np.where(leans, np.fmin(places, _moved(view, liked, other)[columns]), places)
    return places


def preferred_order(view: CourseView, poles: frozenset[str]) -> list[str]:
    """Every item's id in course order, with each unit's material shaped for these poles."""
    course, columns = syllabus(view), np.arange(len(syllabus(view)))
    leans = pd.DataFrame({pole: pole in poles for pole in stated_poles(view)}, columns)
    shaped = np.argsort(preferred_places(view, leans, columns), kind="stable")
    # Material changes places only with its unit's other material.
    material, order = (course["role"] == MATERIAL).to_numpy(), course["order"].to_numpy(copy=True)
    order[shaped[material[shaped]]] = order[material]
    return list(course[col.RESOURCE].iloc[np.argsort(order)])


def distaste(view: CourseView, poles: pd.DataFrame, columns: np.ndarray) -> np.ndarray:
    """For the same pairs: whether the item is only in a format that the learner leans away from."""
    found = np.zeros(len(columns), dtype=bool)
    for liked, other in FORMATS:
        if (leans := (poles[liked] & ~poles[other]).to_numpy()).any():
            found |= leans & (suits(view)[other] & ~suits(view)[liked]).to_numpy()[columns]
    return found


@cached
def suits(view: CourseView) -> pd.DataFrame:
    """`syllabus` × poles. An introduction suits none, so that it stays ahead of its lesson."""
    table = suited(view.resources).mask(view.resources["kind"] == "introduction", False, axis=0)
    return table.reindex(syllabus(view).index, fill_value=False).fillna(False).astype(bool)


@cached
def _moved(view: CourseView, liked: str, other: str) -> np.ndarray:
    """For each item in the `liked` format, a place just before its unit's first in the `other`."""
    course, formats = syllabus(view), suits(view)
    place = pd.Series(np.arange(len(course)), course.index).where(course["role"] == MATERIAL)
    first = place.where(formats[other] & ~formats[liked]).groupby(course["stage"]).transform("min")
    return (first - 1 + (place + 1) / (len(course) + 1)).where(formats[liked]).to_numpy()
