"""The attention list's order on three real gradebooks with no log, beside the running average.

    python -m benchmarks.attention_marks --data DIR

Each class is loaded as the undated sheet that its teacher had by then. The baselines are worked
out here from the raw rows, with a blank as a zero.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from analytics.attention import attention
from analytics.course import col
from analytics.stats.classifier_metrics import auc
from analytics.store.batch import Batch
from analytics.store.scratch import view_of
from benchmarks.public import data_parser


class Case(NamedTuple):
    name: str
    marks: pd.DataFrame  # person, assessment_id, score, max_score and weight, in the sheet's order
    outcomes: dict[str, pd.Series]  # whether each person ended badly
    register: pd.DataFrame | tuple[()] = ()


def ohio_state(folder: Path) -> Iterator[Case]:
    rows = pd.read_csv(folder / "osu-canvas-marks.csv").query("out_of > 0 and group_weight > 0")
    rows = rows.rename(columns={"item": col.ASSESSMENT, "out_of": "max_score"})
    for _, marks in rows.groupby("section"):
        items = marks.drop_duplicates(col.ASSESSMENT)
        in_group = marks["group"].map(items.groupby("group")["max_score"].sum())
        marks = marks.assign(
            person=pd.factorize(marks["learner"])[0],
            weight=marks["group_weight"] * marks["max_score"] / in_group,
        ).sort_values("position", kind="stable")
        ends = {"total": _average(marks), "exam": _average(marks.query("group == 'Final Exam'"))}
        bad = {name: end <= end.quantile(0.25) for name, end in ends.items() if end.nunique() > 1}
        for share in (0.25, 0.5):
            so_far = marks[marks["position"] <= share]
            yield Case(f"Ohio State at {share:.0%}", so_far, bad)
            yield Case(f"Ohio State at {share:.0%}, no weights", so_far.assign(weight=1.0), bad)


def uci(folder: Path) -> Iterator[Case]:
    rows = pd.read_csv(folder / "uci-student-mat.csv", sep=";")
    for periods in (["G1"], ["G1", "G2"]):
        marks = _long(rows[periods], col.ASSESSMENT, "score").assign(max_score=20, weight=1.0)
        yield Case(f"UCI after {periods[-1]}", marks, {"fail": rows["G3"] < 10})


def epm(folder: Path) -> Iterator[Case]:
    rows = pd.read_csv(folder / "epm-register-and-marks.csv")
    exam = rows["exam_1"].fillna(rows["exam_2"])
    bad = {"exam": exam.isna() | (exam <= exam.quantile(0.25))}
    for last in (2, 3):
        marks = _long(rows[[f"mark_{n}" for n in range(2, last + 1)]], col.ASSESSMENT, "score")
        marks = marks.assign(max_score=marks[col.ASSESSMENT].map(rows.max()), weight=1.0)
        came = rows[[f"present_{n}" for n in range(1, last + 1)]].eq(1)
        register = _long(came.map({True: "present", False: "absent"}.get), "session", "status")
        yield Case(f"EPM after session {last}", marks, bad)
        yield Case(f"EPM after session {last}, with the register", marks, bad, register)


def figures(case: Case) -> Iterator[dict[str, object]]:
    people, marks = case.marks["person"].unique(), case.marks
    batch = Batch(
        "marks.csv",
        "benchmark",
        people=pd.DataFrame({"person": people, "source_id": people.astype(str), "listed": True}),
        assessments=marks[[col.ASSESSMENT, "weight"]].drop_duplicates(col.ASSESSMENT),
        scores=marks[["person", col.ASSESSMENT, "score", "max_score"]].dropna(),
        attendance=case.register,
    )
    table = attention(view_of(batch))
    table = table.set_axis(table[col.LEARNER].astype("int64"))
    for outcome, bad in case.outcomes.items():
        yield {
            "case": case.name,
            "outcome": outcome,
            "list": auc(bad, table["risk"][bad.index]),
            "running average": auc(bad, -_average(marks)[bad.index]),
            "listed": table["flagged"].mean(),
            "found": table["flagged"][bad.index][bad].mean(),
        }


def _average(marks: pd.DataFrame) -> pd.Series:
    earned = marks["weight"] * marks["score"].fillna(0) / marks["max_score"]
    sums = marks.assign(earned=earned).groupby("person")[["earned", "weight"]].sum()
    return (sums["earned"] / sums["weight"]).round(9)


def _long(sheet: pd.DataFrame, column: str, value: str) -> pd.DataFrame:
    return sheet.reset_index(names="person").melt("person", var_name=column, value_name=value)


def main() -> None:
    folder = data_parser(__doc__).parse_args().data / "gradebooks"
    cases = (case for source in (ohio_state, uci, epm) for case in source(folder))
    rows = pd.DataFrame(row for case in cases for row in figures(case))
    table = rows.groupby(["case", "outcome"], sort=False).mean()
    print(table.assign(gain=table["list"] - table["running average"]).round(3).to_string())


if __name__ == "__main__":
    main()
