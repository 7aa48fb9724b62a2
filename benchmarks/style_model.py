"""What the style ensemble achieves on simulated cohorts, and what real logs can tell.

python -m benchmarks.style_model --data DIR [--cohorts 40]
"""

from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from analytics.course import CourseView
from analytics.demo.simulate import Scenario, simulate
from analytics.styles.dimensions import DIMENSIONS, POLE_WORDS
from analytics.styles.ensemble import BASELINES, ENSEMBLES, cross_validate, winning_ensemble
from analytics.styles.hints import trial
from analytics.styles.inputs import examples_of
from analytics.styles.patterns import clicks_made
from analytics.styles.prediction import shows_promise
from analytics.styles.settings import ModelSettings
from analytics.styles.short_forms import short_forms
from analytics.styles.use import sides
from benchmarks.public import data_parser, public_workspace

PUPILS = 306  # as in the paper
FIRST_SEED = 1000  # clear of the seeds that the demo and the tests use
# Each changes a cohort's examples. An index's last bit is the answer on Processing.
CONDITIONS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "realistic noise": lambda rows: rows,
    "answers unrelated to the ILS": lambda rows: rows.assign(answers=np.roll(rows["answers"], 1)),
    "one question always misread": lambda rows: rows.assign(answers=rows["answers"] ^ 1),
    "labels made from the answers": lambda rows: rows.assign(label=rows["answers"]),
}


def ensemble_table(cohorts: int) -> pd.DataFrame:
    """Mean held-out accuracy, how often an ensemble won, and how often the screen missed that."""
    rows = []
    for seed in range(FIRST_SEED, FIRST_SEED + cohorts):
        view = simulate(Scenario(500, resources=12, seed=seed)).view()
        for condition, change in CONDITIONS.items():
            examples = change(examples_of([view], ModelSettings())[:PUPILS])
            labels = examples["label"].to_numpy()
            results = {
                model: cross_validate(model, examples, 0) for model in (*BASELINES, *ENSEMBLES)
            }
            won = winning_ensemble(results, labels) is not None
            rows.append(
                {"condition": condition}
                | {model: (result.predicted == labels).mean() for model, result in results.items()}
                | {"won": won, "win_missed": won and not shows_promise(examples, 0)}
            )
    return pd.DataFrame(rows).groupby("condition", sort=False).mean()


def jordan_table(data: Path, seeds: int = 20) -> pd.DataFrame:
    """The product's own trial of hints, on real activity counts beside real ILS sides.

    The file has no log, so its counts stand in for our patterns, in three forms.
    """
    rows = pd.read_csv(data / "ils" / "jordan-counts-and-poles.csv")
    counts = rows.select_dtypes("number")
    shares = counts.div(counts.sum(axis=1), axis=0).fillna(0)
    forms = {"counts": counts, "ranks": counts.rank(), "ranked shares": shares.rank()}
    trials = []
    for name in DIMENSIONS:
        signs = np.array([POLE_WORDS[word.lower()][1] for word in rows[name.capitalize()]])
        for (form, inputs), seed in product(forms.items(), range(seeds)):
            trials.append(
                {"dimension": name, "form": form} | trial(inputs.to_numpy("float64"), signs, seed)
            )
    table = pd.DataFrame(trials).eval("accuracy = right / learners")
    figures = {"floor": "first", "accuracy": "mean", "p": "min", "used": "sum"}
    return table.groupby(["dimension", "form"], sort=False).agg(figures)


def items_table(cohorts: int) -> pd.DataFrame:
    """Mean accuracy of the best few items, on simulated learners whose items are all alike."""
    seeds = range(FIRST_SEED, FIRST_SEED + cohorts)
    # Of 408 learners, 306 answer the questionnaire.
    views = (simulate(Scenario(408, resources=12, seed=seed)).view() for seed in seeds)
    tables = pd.concat(short_forms([view]) for view in views)
    return tables.groupby("items")[["learners", "share", *DIMENSIONS]].mean()


def use_row(view: CourseView) -> dict[str, object]:
    table, clicks = sides(view), clicks_made(view)
    with_busyness = table[list(DIMENSIONS)].dropna(axis=1, how="all").corrwith(clicks.rank())
    return {
        "course": view.course,
        "active": int((clicks > 0).sum()),
        "clustered": table["cluster"].count(),
        "clusters": table["cluster"].nunique(),
        "largest_r_with_busyness": with_busyness.abs().max(),
    }


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("--cohorts", type=int, default=40)
    options = parser.parse_args()
    print(jordan_table(options.data).round(3).to_string())
    print(items_table(options.cohorts).round(3).to_string())
    print(ensemble_table(options.cohorts).round(3).to_string())
    with public_workspace(options.data) as workspace:
        used = pd.DataFrame(use_row(course.view()) for course in workspace.courses())
    print(used.round(2).to_string(index=False))
