"""Do simulated trials find a planted effect, and nothing where there is none?

python -m benchmarks.trial_recovery [--trials 200]
"""

import argparse
from dataclasses import replace
from datetime import timedelta

import pandas as pd

from analytics.demo.simulate import Scenario, simulate
from analytics.teaching.trial_result import trial_result

CLASS = Scenario(200, resources=36, trial_share=0.5)
FIRST_SEED = 1000  # clear of the seeds that the demo and the tests use


def main_test(scenario: Scenario) -> dict[str, float]:
    """On lessons completed."""
    view = simulate(scenario).view()
    [test] = trial_result(view, scenario.end + timedelta(days=1)).main.pairs
    found = test.verdict == "different"
    return {"found": found, "gap": test.difference, "low": test.low, "high": test.high}


def recovery(trials: int) -> pd.DataFrame:
    rows = []
    for effect, share in ((0, 0.5), (0, 0.9), (0.5, 0.5)):
        scenario = replace(CLASS, trial_effect=effect, trial_share=share)
        # A class 100 times the size stands in for the truth.
        truth = main_test(replace(scenario, learners=20_000))["gap"] if effect else 0
        seeds = range(FIRST_SEED, FIRST_SEED + trials)
        tests = pd.DataFrame(main_test(replace(scenario, seed=seed)) for seed in seeds)
        rows.append(
            {
                "planted": effect,
                "share": share,
                "true_gap": truth,
                "mean_gap": tests["gap"].mean(),
                "called_different": tests["found"].mean(),
                "interval_holds_truth": ((tests["low"] <= truth) & (truth <= tests["high"])).mean(),
            }
        )
    return pd.DataFrame(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    print(recovery(parser.parse_args().trials).round(3).to_string(index=False))
