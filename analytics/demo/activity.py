"""What simulated learners open and when, and the marks they get.

Each lesson is met in class and followed by homework. Arrays are learners by resources.
"""

import numpy as np
import pandas as pd

from analytics.demo.scenario import DAY_SECONDS, MARKED, Scenario

HOUR = 3600
CLASS_HOUR = 10
SUITS = {
    "visual": ("input", 1), "verbal": ("input", -1),
    "concrete": ("perception", 1), "abstract": ("perception", -1),
    "group": ("processing", 1), "solo": ("processing", -1),
    "overview": ("understanding", -1),
}  # fmt: skip
# What follows the opening of each kind of resource, and how often.
FOLLOW_UPS = {"test": ("submit", 0.97), "assignment": ("submit", 0.93),
              "exercise": ("attempt", 0.85), "forum": ("post", 0.45)}  # fmt: skip
REVISITS = 0.9  # for each first opening
POINTS_PER_ABILITY = 13


def log(
    scenario: Scenario, people: pd.DataFrame, resources: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """person and resource (row numbers), action, second, duration_seconds: a whole term's."""
    opened = _chosen(scenario, people, resources, rng)
    day, hour = _sittings(scenario, people, resources, rng)
    person, resource = np.nonzero(opened)
    first = _in_turn(scenario, people, resources, person, resource, day[opened], hour[opened], rng)
    first = _while_active(first, people)
    follow_ups = _follow_ups(scenario, first, resources, rng)
    events = pd.concat([first, _while_active(follow_ups, people)])

    wanted = len(events) + round(REVISITS * len(first))
    if scenario.events_per_learner:
        wanted = scenario.events_per_learner * scenario.learners
    if wanted < len(events):
        events = events.sample(wanted, random_state=rng)
    elif len(first):
        events = pd.concat([events, _revisits(first, people, wanted - len(events), rng)])
    return events.sort_values("second", kind="stable", ignore_index=True)


def marks(
    events: pd.DataFrame, people: pd.DataFrame, resources: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """person, resource, second, score, max_score: one for each piece of work handed in."""
    work = events[events["action"] == "submit"]
    learner, item = people.iloc[work["person"]], resources.iloc[work["resource"]]
    percent = (
        66
        + POINTS_PER_ABILITY * learner["ability"].to_numpy()
        - 6 * item["difficulty"].to_numpy()
        + 11 * rng.normal(size=len(work))
    )
    out_of = item["kind"].map(MARKED).to_numpy()
    score = (percent.clip(0, 100) / 100 * out_of).round().astype(int)
    return work[["person", "resource", "second"]].assign(score=score, max_score=out_of)


def _chosen(
    scenario: Scenario, people: pd.DataFrame, resources: pd.DataFrame, rng: np.random.Generator
) -> np.ndarray:
    lesson = resources["lesson_number"].to_numpy()
    slot, slots = pd.factorize(resources["name"])
    # Habits give learners tastes of their own, which owe nothing to their styles.
    habit = 0.6 * rng.normal(size=(len(people), len(slots)))
    mood = 0.7 * rng.normal(size=(len(people), lesson.max() + 1))
    tiring = 0.8 * lesson / (lesson.max() + 1)
    odds = habit[:, slot] + mood[:, lesson] + (resources["appeal"].to_numpy() - tiring)
    odds += people[["diligence"]].to_numpy()
    odds += scenario.discipline * resources["required"].to_numpy()
    character = resources["format"].fillna(resources["kind"]).to_numpy()
    for word, (dimension, pole) in SUITS.items():
        odds[:, character == word] += scenario.style_effect * pole * people[[dimension]].to_numpy()
    return rng.logistic(size=odds.shape) < odds


def _sittings(
    scenario: Scenario, people: pd.DataFrame, resources: pd.DataFrame, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The day and hour at which each learner would sit down to each resource."""
    lesson, taught = resources["lesson_number"].to_numpy(), resources["taught"].to_numpy()
    diligence = people[["diligence"]].to_numpy()
    by_lesson = (len(people), lesson.max() + 1)

    present = (rng.logistic(size=by_lesson) < 1.6 + diligence)[:, lesson]
    delay = (rng.gamma(2.5, 1.1, by_lesson) * np.exp(-0.35 * diligence))[:, lesson]
    sunday = 6 - taught % 7
    # Many who would be a little late make the deadline after all, and few work on a Saturday.
    pushed = (rng.random(by_lesson) < 0.7)[:, lesson] & (abs(delay - sunday - 0.5) < 1.5)
    homework = np.where(pushed, sunday, delay.astype(int))
    extra = ~resources["required"].to_numpy() & (rng.random(present.shape) < 0.25)
    in_class = present & ~resources["homework"].to_numpy() & ~extra
    wandering = rng.normal(2, 4, present.shape).round() * extra
    backlog = np.maximum(-diligence - 0.7, 0) * 0.25 * taught
    day = taught + np.where(in_class, 0, homework + wandering) + backlog.astype(int)

    # A late joiner catches up at about twice the class's pace.
    joins = people[["joins"]].to_numpy()
    day = np.maximum(day, np.where(joins > 0, joins + taught // 2, 0))
    day = np.maximum(day, resources["opens_day"].to_numpy())
    evening = people[["evening"]].to_numpy() + rng.uniform(-1, 1, by_lesson)[:, lesson]
    arrival = CLASS_HOUR + rng.uniform(0, 0.15, by_lesson)[:, lesson]
    return day.astype(int), np.where(in_class & (day == taught), arrival, evening)


def _in_turn(
    scenario: Scenario,
    people: pd.DataFrame,
    resources: pd.DataFrame,
    person: np.ndarray,
    resource: np.ndarray,
    day: np.ndarray,
    hour: np.ndarray,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """First openings, one after another within a sitting and roughly in the course's order."""
    jumpiness = 0.7 * np.exp(-0.5 * scenario.style_effect * people["understanding"].to_numpy())
    turn = resource + jumpiness[person].clip(max=4) * rng.normal(size=len(person))
    minutes = resources["minutes"].to_numpy()[resource] * rng.lognormal(-0.1, 0.45, len(person))
    rows = pd.DataFrame(
        {
            "person": person,
            "resource": resource,
            "action": "view",
            "second": day * DAY_SECONDS + (hour * HOUR).astype(int),
            "duration_seconds": (60 * minutes).astype(int) + 5,
        }
    ).iloc[np.argsort(turn)]
    sitting = rows.groupby(
        [rows["person"], rows["second"] // DAY_SECONDS, rows["second"] % DAY_SECONDS > 13 * HOUR]
    )
    waited = sitting["duration_seconds"].cumsum() - rows["duration_seconds"]
    return rows.assign(second=sitting["second"].transform("min") + waited)


def _follow_ups(
    scenario: Scenario, first: pd.DataFrame, resources: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    follows = pd.DataFrame(FOLLOW_UPS, index=["action", "chance"]).T.reindex(resources["kind"])
    raised = np.exp(-scenario.discipline * resources["required"].to_numpy())
    chance = follows["chance"].to_numpy(float) ** raised
    rows = first[rng.random(len(first)) < chance[first["resource"]]]
    return rows.assign(
        action=follows["action"].to_numpy()[rows["resource"]],
        second=rows["second"] + rows["duration_seconds"] - 2,
        duration_seconds=2,
    )


def _revisits(
    first: pd.DataFrame, people: pd.DataFrame, count: int, rng: np.random.Generator
) -> pd.DataFrame:
    keenness = np.exp(0.3 * people["diligence"].to_numpy())[first["person"]]
    rows = first.iloc[rng.choice(len(first), count, p=keenness / keenness.sum())]
    person, opened = rows["person"].to_numpy(), rows["second"].to_numpy()
    days_left = people["stops"].to_numpy()[person] - opened // DAY_SECONDS
    day = opened // DAY_SECONDS + rng.exponential(4, count).astype(int) % days_left
    evening = people["evening"].to_numpy()[person] + rng.uniform(-0.5, 1, count)
    soon = opened + rng.integers(60, 1800, count)
    second = np.where(
        day > opened // DAY_SECONDS, day * DAY_SECONDS + (evening * HOUR).astype(int), soon
    )
    return rows.assign(
        second=np.minimum(second, (day + 1) * DAY_SECONDS - 1),
        duration_seconds=rng.integers(20, 240, count),
    )


def _while_active(events: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    return events[events["second"] < people["stops"].to_numpy()[events["person"]] * DAY_SECONDS]
