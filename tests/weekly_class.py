"""A class in which everyone does the same, so that a test can plant one difference."""

import pandas as pd

from tests.builders import make_course

START = pd.Timestamp("2024-01-08")  # a Monday
NAMES = ["ada", "ben", "cy", "di", "ed", "flo", "gus", "hal", "ivy", "jo"]
BEN = "Ben <b>![x](y)</b>"  # a name that must stay text


def on(day, hour=10):
    return (START + pd.Timedelta(days=day, hours=hour)).isoformat()


def date_of(day):
    return (START + pd.Timedelta(days=day)).date()


def log(days=28, away=lambda learner, day: False, learners=NAMES):
    """Every weekday, everyone who is not away opens that day's resource."""
    return [
        (learner, f"r{day:02}", on(day))
        for day in range(days)
        for learner in learners
        if day % 7 < 5 and not away(learner, day)
    ]


def marks(item, day, usual=70, **others):
    """Everyone scores `usual`, but for those named; None is no row at all."""
    scores = dict.fromkeys(NAMES, usual) | others
    time = {} if day is None else {"time": on(day)}
    return [
        {"learner_id": learner, "assessment_id": item, "score": score, **time}
        for learner, score in scores.items()
        if score is not None
    ]


def ben_leaves(day_he_leaves):
    return lambda learner, day: learner == "ben" and day >= day_he_leaves


def course_that_ben_left(workspace):
    roster = [{"learner_id": name, "name": BEN if name == "ben" else None} for name in NAMES]
    return make_course(
        workspace, learners=roster, events=log(21, ben_leaves(10)), scores=marks("Essay", 4)
    )


def register(dated=True, **letters):
    """A lesson each weekday, such as ben="PPAEL". Everyone else is always present."""
    statuses = {"P": "present", "L": "late", "A": "absent", "E": "excused"}
    size = len(next(iter(letters.values())))
    return [
        {"learner_id": learner, "session": f"Lesson {n + 1}", "position": n}
        | {"status": statuses[letters.get(learner, "P" * size)[n]]}
        | ({"time": on(n // 5 * 7 + n % 5)} if dated else {})
        for n in range(size)
        for learner in NAMES
    ]
