"""How often the table of gaps finds one in simulated schools, and how it agrees with statsmodels.

python -m benchmarks.gaps [--runs 1000] [--data DIR]
"""

import argparse
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from analytics import api
from analytics.cohorts.gaps import gap_table
from analytics.cohorts.pooling import Place
from analytics.course import Audience
from analytics.stats.estimates import wilson
from analytics.store.workspace import Workspace
from benchmarks.public import IMPORTS, public_workspace

CLASS_SIZE, SPREAD = 28, 15  # learners; the standard deviation of marks within a class
LABELS = {
    "gender": {"female": 0.49, "male": 0.51},
    "free meals": {"yes": 0.2, "no": 0.8},
    "in care": {"yes": 0.03, "no": 0.97},
    "language": {"a": 0.7, "b": 0.15, "c": 0.08, "d": 0.05, "e": 0.02},
    "deprivation": {str(band): 0.2 for band in range(1, 6)},
}


@dataclass(frozen=True)
class School:
    pupils: int
    subjects: int  # that each pupil takes
    planted: float = 0  # points off the marks of those with free meals
    min_group: int = 0


SCHOOLS = (
    School(84, 1), School(168, 6), School(840, 6), School(168, 6, min_group=10),
    School(84, 1, 5), School(168, 6, 5), School(840, 6, 5), School(168, 6, 10),
)  # fmt: skip


def simulated(school: School, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Results and labels, as `school_records` gives them.

    Two traps are laid. A pupil does much the same in every subject, and those with free meals
    are gathered in the classes that mark lower, which is no gap within any class.
    """
    people = pd.DataFrame(
        {name: rng.choice(list(p), school.pupils, p=list(p.values())) for name, p in LABELS.items()}
    )
    meals, ability = (people["free meals"] == "yes").to_numpy(), rng.normal(size=school.pupils)
    classes, places = school.pupils // CLASS_SIZE, school.pupils * school.subjects
    sets = [np.argsort(meals + rng.normal(size=school.pupils)) for _ in range(school.subjects)]
    person, course = np.concatenate(sets), np.arange(places) // CLASS_SIZE
    level = 72 - 12 * (course % classes) / classes + rng.normal(0, 4, course.max() + 1)[course]
    own = 0.8 * ability[person] + 0.6 * rng.normal(size=places)
    average = (level + SPREAD * own - school.planted * meals[person]).clip(0, 100)
    absent = rng.beta(0.8, 12, school.pupils)[person]  # skewed, as absence is
    results = {
        "course": course,
        "person": person,
        "pass_rate": (average >= 50) * 1.0,
        "average": average,
        "attendance": 1 - rng.binomial(40, absent) / 40,
    }
    return pd.DataFrame(results), people.iloc[person].reset_index(drop=True)


def found(school: School, runs: int, seed: int = 0) -> int:
    """In how many schools the planted gap is called, or with none planted, any gap at all."""
    rng, count = np.random.default_rng(seed), 0
    for _ in range(runs):
        results, labels = simulated(school, rng)
        places = [Place(audience=Audience(school.min_group))] * (results["course"].max() + 1)
        clear = gap_table(results, labels, places).query("verdict == 'different'")
        planted = (clear["characteristic"] == "free meals") & (clear["gap"] < 0)
        count += bool(planted.any() if school.planted else len(clear))
    return count


def beside_statsmodels(workspace: Workspace, data: Path) -> pd.DataFrame:
    """OULAD's pass-rate gaps in points: ours, and statsmodels' from the raw file."""
    import statsmodels.formula.api as smf

    with zipfile.ZipFile(data / IMPORTS["OULAD"]) as archive:
        raw = pd.read_csv(archive.open("studentInfo.csv"))
    raw["passed"] = raw["final_result"].isin(["Pass", "Distinction"]) * 1.0
    raw["run"] = raw["code_module"] + raw["code_presentation"]
    ours = api.gaps(workspace, by=["disability", "imd_band"]).query("measure == 'pass_rate'")
    rows = {}
    for name, sides in (("disability", ["Y", "N"]), ("imd_band", ["0-10%", "90-100%"])):
        both = raw[raw[name].isin(sides)].assign(first=(raw[name] == sides[0]) * 1.0)
        model = smf.ols("passed ~ first + C(run)", both)
        fit = model.fit(cov_type="cluster", cov_kwds={"groups": both["id_student"]})
        theirs = [fit.params["first"], fit.bse["first"], *fit.conf_int().loc["first"]]
        columns = ["gap", "se", "low", "high"]
        rows[name, "statsmodels"] = pd.Series(theirs, columns)
        rows[name, "ours"] = ours.set_index("characteristic").loc[name, columns]
    return 100 * pd.DataFrame(rows).T.astype("float64")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--data", type=Path, help="the folder of public files")
    given = parser.parse_args()
    for school in SCHOOLS:
        runs = given.runs // 4 if school.planted else given.runs
        count = found(school, runs)
        low, high = wilson(count, runs)
        print(f"{school}: {count / runs:.1%} of {runs} ({low:.1%} to {high:.1%})", flush=True)
    if given.data:
        with public_workspace(given.data, "OULAD") as workspace:
            print(beside_statsmodels(workspace, given.data).round(4))


if __name__ == "__main__":
    main()
