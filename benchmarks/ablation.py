"""How often “Do styles help?” says yes, on simulated courses with a known effect of styles.

python -m benchmarks.ablation --effect 0 --courses 100         # false alarms
python -m benchmarks.ablation --effect 1 2 4 8 --courses 10    # power
"""

import argparse
from collections import Counter

from analytics.benchmark import Settings, benchmark
from analytics.demo.simulate import Scenario, simulate
from analytics.jobs import Workers, spread

LEARNERS = 300
CUTOFFS = ("28", "63", "77")  # three, so that a hundred courses take minutes
FIRST_SEED = 5_000  # away from the seeds that anything was trained or tried on


def finding(job: tuple[Scenario, Settings]) -> str | None:
    scenario, settings = job
    return benchmark([simulate(scenario).view()], settings, workers=Workers(1)).results[0].finding


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effect", type=float, nargs="+", default=[0])
    parser.add_argument("--courses", type=int, default=100)
    parser.add_argument("--ablate", default="style-cluster")
    parser.add_argument("--cores", type=int)
    options = parser.parse_args()
    settings = Settings(("popular",), cutoffs=CUTOFFS, ablate=options.ablate)

    print("| Method | Effect | Courses | “Help” | “Beat chance” only | “Nothing” |")
    print("|---|---:|---:|---:|---:|---:|")
    for effect in options.effect:
        seeds = range(FIRST_SEED, FIRST_SEED + options.courses)
        jobs = ((Scenario(LEARNERS, style_effect=effect, seed=seed), settings) for seed in seeds)
        found = Counter(spread(finding, jobs, Workers(options.cores)))
        counts = " | ".join(str(found[name]) for name in ("helps", "signal", "nothing"))
        print(f"| `{options.ablate}` | {effect:g} | {options.courses} | {counts} |", flush=True)


if __name__ == "__main__":
    main()
