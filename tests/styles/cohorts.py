"""Simulated questionnaires with a known relation between the four answers and the ILS."""

import numpy as np
import pandas as pd

from analytics.styles.dimensions import STYLE_ORDER


def cohort(labelled=80, unlabelled=4, *, agree=0.7, flipped=(), first_pole=0.5, seed=0, time=None):
    """Tables for `make_view`. Each answer matches the ILS with chance `agree`, unless `flipped`.

    The unlabelled learners are u0, u1…, and answer a to everything.
    """
    rng = np.random.default_rng(seed)
    learners, styles = [], []
    for number in range(labelled):
        who = {"learner_id": f"p{number:03}"}
        truth = {name: 1 if rng.random() < first_pole else -1 for name in STYLE_ORDER}
        said = {
            name: sign * (-1 if name in flipped else 1) * (1 if rng.random() < agree else -1)
            for name, sign in truth.items()
        }
        learners.append(who | {"gender": "FM"[number % 2], "prior_score": rng.integers(20, 95)})
        styles += [who | {"source": "ils", **truth}, who | {"source": "short", **said}]
    for number in range(unlabelled):
        styles.append(
            {"learner_id": f"u{number}", "source": "short"} | dict.fromkeys(STYLE_ORDER, 1)
        )
    return {"learners": learners, "styles": [row | {"time": time} for row in styles]}


def ils(learner_id, time=None, **scores):
    """A result from signed scores, by dimension."""
    sizes = {f"{name}_size": abs(score) for name, score in scores.items()}
    signs = {name: int(np.sign(score)) for name, score in scores.items()}
    return {"learner_id": learner_id, "source": "ils", "time": time, **signs, **sizes}


def short(learner_id, letters, time=None):
    """Four answers in the paper's order."""
    signs = {name: 1 if x == "a" else -1 for name, x in zip(STYLE_ORDER, letters, strict=True)}
    return {"learner_id": learner_id, "source": "short", "time": time, **signs}


def two_habits(size=12):
    """A log in which learners w0… keep to videos and quizzes, and r0… to readings."""
    kinds = {"video": "w", "test": "w", "content": "r"}
    resources = [
        {"resource_id": f"{kind}{n}", "kind": kind, "position": 3 * n + place}
        for n in range(6)
        for place, kind in enumerate(kinds)
    ]
    events = []
    for habit in "wr":
        for number in range(size // 2):
            liked = [row["resource_id"] for row in resources if kinds[row["kind"]] == habit]
            other = next(row["resource_id"] for row in resources if kinds[row["kind"]] != habit)
            opened = [*(liked * 2)[:12], other]
            times = pd.date_range(
                "2025-03-03 09:00", periods=13, freq="2min" if habit == "w" else "9min"
            )
            events += [
                (f"{habit}{number}", r, t.isoformat()) for r, t in zip(opened, times, strict=True)
            ]
    return {"resources": resources, "events": events}
