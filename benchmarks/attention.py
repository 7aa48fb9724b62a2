"""The attention list on OULAD and the Dublin class, and the fit of its shipped weights.

    python -m benchmarks.attention --data DIR [--refit]

Each OULAD run is scored by weights fitted on the other modules. Dublin is only ever scored.
"""

import json
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from analytics.attention import risk
from analytics.attention.changes import snapshot
from analytics.attention.listing import URGENT, severities
from analytics.attention.track_record import final_outcome, known_outcomes, on_day, right_among_top
from analytics.benchmark.risk_models import fit_weights
from analytics.course import CourseView
from analytics.stats.classifier_metrics import auc
from analytics.store.workspace import Workspace
from benchmarks.public import data_parser, public_workspace

FITTED_DAYS = (14, 28, 56, 84, 112, 168)
SCORED_DAYS = (14, 28, 56, 112)
FAIRNESS_DAY = 56
MARKING_DAYS = pd.Timedelta(days=14)
CREDIT = (
    "Fitted on the Open University Learning Analytics Dataset (OULAD): Kuzilek, Hlosta and "
    "Zdrahal 2017, doi:10.1038/sdata.2017.171, CC BY 4.0."
)


def without_marks(view: CourseView) -> CourseView:
    return replace(view, submissions=view.submissions[:0], assessments=view.assessments[:0])


def marks_delayed(view: CourseView) -> CourseView:
    """Nothing is known of a piece of work, not even that it came, until 14 days after it did."""
    marks = view.submissions
    return replace(view, submissions=marks[marks["time"] < view.as_of - MARKING_DAYS])


def runs(workspace: Workspace) -> Iterator[tuple[CourseView, pd.Series]]:
    for course in workspace.courses():
        if course.name != "Dublin":
            view = course.view()
            yield view, final_outcome(view).bad


def classes(workspace: Workspace) -> list[tuple[CourseView, pd.Series]]:
    """Each run on each day that the weights are fitted to, with who went on to do badly."""
    return [(on_day(view, day), bad) for view, bad in runs(workspace) for day in FITTED_DAYS]


def held_out(
    workspace: Workspace, known: list[tuple[CourseView, pd.Series]]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Figures for each run, day and method; and each learner's flag on FAIRNESS_DAY."""
    weights = {
        module: fit_weights([(view, bad) for view, bad in known if view.course[:3] != module])
        for module in {view.course[:3] for view, _ in known}
    }
    figures, flags = [], []
    for view, bad in runs(workspace):
        theirs = weights[view.course[:3]]
        for day in SCORED_DAYS:
            past = on_day(view, day)
            truth = known_outcomes(past, bad)
            methods = {
                "attention": risk.risk_scores(past, theirs),
                "marks delayed": risk.risk_scores(marks_delayed(past), theirs),
                "log alone": risk.risk_scores(without_marks(past), theirs),
                "days idle": risk.days_idle(past),
            }
            for method, scores in methods.items():
                top = right_among_top(scores, truth, len(truth) // 10)
                figures.append((method, day, auc(truth, scores), top))
            if day == FAIRNESS_DAY:
                flags.append(_flags(past, methods["attention"], truth))
    return pd.DataFrame(figures, columns=["method", "day", "auc", "top tenth"]), pd.concat(flags)


def _flags(view: CourseView, scores: pd.Series, bad: pd.Series) -> pd.DataFrame:
    traits = view.traits.pivot(index="learner_id", columns="trait", values="value")
    table = view.enrolled[["learner_id", "gender"]].join(traits, "learner_id")
    points = snapshot(view)["points"]
    severity = severities(points[points > 0])
    return table.assign(bad=bad, risk=scores.rank(pct=True), flagged=points > 0, severity=severity)


def fairness(flags: pd.DataFrame) -> pd.DataFrame:
    rows = {}
    for trait in ("gender", "age_band", "disability"):
        for value, group in flags.reset_index(drop=True).groupby(trait):
            bad, flagged = group["bad"], group["flagged"]
            rows[trait, value] = {
                "learners": len(group),
                "fail or withdraw": bad.mean(),
                "flagged": flagged.mean(),
                "flagged but passed": flagged[~bad].mean(),
                "missed": 1 - flagged[bad].mean(),
                "right when flagged": bad[flagged].mean(),
                "urgent": (group["severity"] == URGENT).mean(),
                "auc": auc(bad, group["risk"]),
            }
    return pd.DataFrame(rows).T


def dublin(view: CourseView) -> pd.DataFrame:
    """Spearman's correlation of each ranking with a low Overall mark, from the log alone."""
    overall = view.totals[view.totals["title"] == "Overall"].set_index("learner_id")["score"]
    rows = {}
    for day in range(21, 99, 7):
        past = without_marks(on_day(view, day))
        low = -past.enrolled["learner_id"].map(overall)
        methods = {"attention": risk.risk_scores(past), "days idle": risk.days_idle(past)}
        rows[day] = {name: scores.rank().corr(low.rank()) for name, scores in methods.items()}
    table = pd.DataFrame(rows)
    return table.assign(mean=table.mean(axis=1))


def report(workspace: Workspace, *, refit: bool) -> None:
    known = classes(workspace)
    if refit:
        command = "python -m benchmarks.attention --data DIR --refit"
        shipped = {
            "credit": CREDIT,
            "refit": command,
            "fitted_on": sorted({view.course for view, _ in known}),
            "weights": fit_weights(known),
        }
        risk.WEIGHTS_FILE.write_text(json.dumps(shipped, indent=2) + "\n")
    figures, flags = held_out(workspace, known)
    tables = {
        "Shipped weights": pd.Series(risk.shipped_weights()),
        "OULAD, mean of the runs": figures.pivot_table(index="method", columns="day"),
        f"Flags on day {FAIRNESS_DAY}": fairness(flags),
        "Who did badly, by severity": flags.groupby("severity", dropna=False)["bad"].agg(
            ["size", "mean"]
        ),
        "Dublin, by day": dublin(workspace.course("Dublin").view()),
    }
    for name, table in tables.items():
        print(f"\n{name}\n{table.round(3).to_string()}")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--refit", action="store_true", help="rewrite the shipped weights")
    options = parser.parse_args()
    with public_workspace(options.data, "OULAD", "Dublin") as workspace:
        report(workspace, refit=options.refit)


if __name__ == "__main__":
    main()
