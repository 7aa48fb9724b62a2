"""Classes for the benchmark's tests."""

from functools import cache

import numpy as np
import pandas as pd

from analytics.benchmark import Settings, benchmark
from analytics.jobs import Workers
from tests.builders import make_view

START = pd.Timestamp("2025-03-03 09:00")
ONE_CORE = Workers(cores=1)


def tracks(size=60, weeks=6, seed=0):
    """Two tracks, each with its own resources, taken at each learner's own pace.

    The roster's `group` is the track, and `gender` has nothing to do with it.
    """
    random = np.random.default_rng(seed)
    learners, events, scores = [], [], []
    for n in range(size):
        learner, track, late = f"pupil-{n:02}", "AB"[n % 2], random.integers(14)
        gender = random.choice(["f", "m"])
        learners.append(
            {"learner_id": learner, "name": f"Zelda {n}", "group": track, "gender": gender}
        )
        events.append((learner, "welcome", f"{START}"))
        for step in range(weeks * 4):
            time = f"{START + pd.Timedelta(days=int(late + 1.75 * step), minutes=step + 1)}"
            if random.random() < 0.8 and late + 1.75 * step < 7 * weeks:
                events.append((learner, f"{track}{step:02}", time))
                if step % 4 == 0:
                    mark = {"score": int(random.integers(40, 100)), "max_score": 100, "time": time}
                    scores.append({"learner_id": learner, "assessment_id": f"t{step}", **mark})
    return {"learners": learners, "events": events, "scores": scores}


@cache
def tracked_view():
    return make_view(**tracks())


def run(view, *methods, own=None, **settings):
    chosen = Settings(methods, **{"ablate": None, **settings})
    return benchmark([view], chosen, own=own, workers=ONE_CORE, keep_cases=True)
