"""Study groups for learners who lean Active, and a topic of their own for the Reflective."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.errors import AnalyticsError
from analytics.store.course import Course
from analytics.store.entries import StudyGroupPlace
from analytics.styles.profiles import class_list, enrolled_profiles, profiles
from analytics.wording import counted

SOLO, UNPLACED = 0, -1  # the places that are not groups, which number from 1
FEWEST_IN_GROUPS = 3
MOST_TRIES = 20  # at finding a deal that differs


@dataclass(frozen=True)
class StudyGroupSettings:
    size: int = 4
    within_roster_groups: bool = False
    group_task: str = "Talk through this week's topic, then solve one problem on it together."
    solo_topic: str = (
        "Choose one idea from this week. Think it over, then write down why it matters."
    )

    def __post_init__(self) -> None:
        if self.size < 2:
            raise AnalyticsError("A study group needs at least 2 learners.")


def deal(learners: int, size: int = StudyGroupSettings.size, seed: int = 0) -> np.ndarray:
    """The group, from 1, of each learner in rank order: 1 2 2 1 1 2…, so that each is mixed.

    With a seed, each round of the deal goes to the groups in a random order.
    """
    if learners < FEWEST_IN_GROUPS:
        return np.full(learners, UNPLACED)
    groups = max(1, min(int(learners / size + 0.5), learners // 2))
    rounds = np.tile(np.arange(groups) + 1, (learners // groups + 1, 1))
    rounds[1::2] = rounds[0, ::-1]
    if seed:
        rounds = np.random.default_rng(seed).permuted(rounds, axis=1)
    return rounds.ravel()[:learners]


@cached
def study_groups(view: CourseView) -> pd.DataFrame:
    """learner_id, name, prefers, place (a group's number, SOLO or UNPLACED), by name.

    Once the teacher has saved an arrangement it stands, and a newcomer joins the smallest group.
    """
    place = _filled(view, view.setting(StudyGroupSettings), saved_places(view))
    listed = class_list(view)[[col.LEARNER, "name", "processing"]]
    return listed.rename(columns={"processing": "prefers"}).assign(place=place)


def deal_again(
    view: CourseView,
    settings: StudyGroupSettings,
    shown: Mapping[str, int],
    moves: Mapping[str, int],
    seed: int,
) -> dict[str, int]:
    """Fresh places that differ from those `shown`, where any can, and that keep these `moves`."""
    ids = view.enrolled[col.LEARNER].tolist()
    before = pd.factorize(pd.Series(ids).map(dict(shown)))[0]  # a group is its members
    for attempt in range(seed, seed + MOST_TRIES):
        fresh = _filled(view, settings, {}, attempt).tolist()
        dealt = {**dict(zip(ids, fresh, strict=True)), **moves}
        if (pd.factorize(pd.Series(ids).map(dealt))[0] != before).any():
            break
    return dealt


def saved_places(view: CourseView) -> dict[str, int]:
    saved = view.entries["study_groups"]
    return dict(zip(saved[col.LEARNER], saved["place"].tolist(), strict=True))


def saved_state(view: CourseView) -> str:
    """Whether `study_groups` is what learners see."""
    saved, rows = saved_places(view), study_groups(view)
    if not saved:
        return "Not saved yet. Learners see their group once you save."
    if new := (~rows[col.LEARNER].isin(saved) & (rows["place"] > SOLO)).sum():
        return f"Saved, but for {counted(new, 'learner')} placed since. Save again to include them."
    return "Saved. Learners see their group on their own page."


def confirmed_group(view: CourseView, learner_id: str) -> int | None:
    """The group that the teacher saved a learner in. Until then a deal can change, so: None."""
    place = saved_places(view).get(learner_id, UNPLACED)
    return place if place > SOLO else None


def place_name(place: int) -> str:
    return {SOLO: "On their own", UNPLACED: "Free to choose"}.get(place, f"Group {place}")


def task_for(place: int, settings: StudyGroupSettings) -> str:
    others = {SOLO: settings.solo_topic, UNPLACED: "Join any group, or work on your own."}
    return others.get(place, settings.group_task)


def places(rows: pd.DataFrame) -> list[int]:
    """Where a learner can be put: any group, two new ones, or outside the groups."""
    last = max(rows["place"], default=SOLO)
    return [*range(1, max(last, SOLO) + 3), SOLO, UNPLACED]


def grouping_summary(rows: pd.DataFrame) -> str:
    place = rows["place"]
    grouped, free = place[place > SOLO], int((place == UNPLACED).sum())
    groups = (
        f"{counted(len(grouped), 'learner')} in {counted(grouped.nunique(), 'study group')}"
        if len(grouped)
        else "Too few are Active learners for a study group"
    )
    rest = f"; {free:,} free to choose" if free else ""
    return f"{groups}; {(place == SOLO).sum():,} with a topic of their own{rest}."


def arrangement(rows: pd.DataFrame) -> pd.DataFrame:
    """place, title, learners, names: the groups in order, then everyone else."""
    names = rows.groupby("place")["name"]
    table = names.agg(learners="size", names=list).reset_index()
    table = table.sort_values("place", key=lambda place: place.where(place > SOLO, 10**9 - place))
    return table.assign(title=table["place"].map(place_name))[
        ["place", "title", "learners", "names"]
    ]


def save_study_groups(
    course: Course, settings: StudyGroupSettings, places: Mapping[str, int], time: datetime
) -> None:
    """Fix each of these learners' places."""
    table = profiles(course.view())
    # Someone who is unplaced only for want of an answer still gets a place when they give one.
    waiting = set(table[col.LEARNER][table["processing"].isna()])
    rows = [
        StudyGroupPlace(learner_id, place, time)
        for learner_id, place in places.items()
        if not (place == UNPLACED and learner_id in waiting)
    ]
    course.save(settings, StudyGroupPlace.removal(), *rows)


def _filled(
    view: CourseView, settings: StudyGroupSettings, fixed: dict[str, int], seed: int = 0
) -> pd.Series:
    """A place for each row of `enrolled_profiles`, around those that are `fixed`."""
    signs = enrolled_profiles(view)["processing"]
    learners = view.enrolled.set_axis(signs.index)
    place = learners[col.LEARNER].map(fixed).astype("float64").fillna(signs.map({-1: SOLO}))
    waiting = learners[place.isna() & (signs == 1)]
    ranked = waiting.sort_values("prior_score", ascending=False, kind="stable")
    pools = learners["group"].where(lambda own: own.notna() & settings.within_roster_groups, "")
    for pool, rows in ranked.groupby(pools).groups.items():
        sizes = place[(pools == pool) & (place > SOLO)].value_counts().sort_index()
        if sizes.empty:
            dealt, taken = deal(len(rows), settings.size, seed), place[place > SOLO]
            place[rows] = np.where(dealt > SOLO, dealt + max(taken, default=0), dealt)
            continue
        for row in rows:
            place[row] = sizes.idxmin()
            sizes[place[row]] += 1
    return place.fillna(UNPLACED).astype("int64")
