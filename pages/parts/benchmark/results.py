"""The benchmark page's tabs of results."""

from typing import Any

import pandas as pd
import streamlit as st

from analytics.benchmark import Run, charts
from analytics.benchmark.contestants import UPOD_ASSUMED, label
from analytics.benchmark.results import (
    PAPER_METRICS,
    REPORTED,
    REPORTED_NOTE,
    CourseResult,
    paper_table,
)
from analytics.benchmark.sentences import METRIC_NAMES, level_with_best, metric_name
from analytics.benchmark.summaries import against, ranked
from analytics.output.theme import PALETTE
from analytics.styles.groupings import FEWEST_PEERS
from analytics.wording import counted
from pages.widgets import show

LEADERS = 4
DIFFERENCE = {
    "difference": show.number("Difference", 3),
    "low": show.number("95% from", 3),
    "high": show.number("to", 3),
    "p_holm": st.column_config.NumberColumn("p (Holm)", format="%.2g"),
}
OF_RISKS = {
    "auc": show.number("AUC", 3),
    "auc_low": show.number("95% from", 3),
    "auc_high": show.number("to", 3),
    "top_tenth": show.percent("Right in the top tenth"),
    "base": show.percent("Right by chance"),
}
JOINED = (
    f"A cluster of under {FEWEST_PEERS} is joined to its neighbours, both to recommend and to "
    "test whether groups help."
)
RISKS_NOTE = (
    "AUC is the chance that a learner who did badly was ranked above one who did not, and 0.5 is "
    "a guess. The top tenth has at least five names, or half of a tiny class."
)


def leaders(run: Run, result: CourseResult) -> None:
    """A tile for each of the best few methods."""
    settings, close = run.settings, level_with_best(result, run.settings)
    best = ranked(result.tables["summary"], settings)[["method", settings.metric]][:LEADERS]
    tiles = []
    for place, (method, score) in enumerate(best.to_numpy()):
        behind = "No detectable difference" if method in close else "Clearly behind"
        said = behind if place else f"Best {metric_name(settings.metric, settings.top)}"
        tiles.append(show.Tile(label(method), f"{score:.3f}", said))
    show.tiles(tiles)


def methods(run: Run, result: CourseResult) -> None:
    settings = run.settings
    show.chart(charts.methods_chart(result, settings, settings.metric), "Methods")
    if settings.early_warning:
        columns = OF_RISKS
        note = f"Each figure is the mean of the days. {RISKS_NOTE}"
    else:
        columns = _metrics(run) | {
            "mae": show.number("MAE", 3),
            "coverage": show.percent("Coverage"),
            "seconds": show.number("Seconds a fit", 3),
        }
        note = (
            "Scores are means over cases, and a case is one learner in one split. A lower ranking "
            "score is better, and 0.5 is chance. Coverage is the share of candidates that reach "
            f"anyone's list. {UPOD_ASSUMED if 'upod' in settings.methods else ''}"
        )
    summary = _labelled(ranked(result.tables["summary"], settings))
    show.table(summary, "Results", {"method": "Method", **columns})
    show.note(f"Lines are 95% intervals. {note}")
    if len(run.results) > 1:
        show.heading(f"{metric_name(settings.metric, settings.top)} on each course of this run")
        wide = run.table().pivot(index="course", columns="method", values=settings.metric)
        numbers = {method: show.number(label(method), 3) for method in settings.methods}
        show.table(wide.reset_index(), "Courses", {"course": "Course", **numbers})


def differences(run: Run, result: CourseResult) -> None:
    pairs = result.tables["differences"]
    names = ranked(result.tables["summary"], run.settings)["method"]
    method = st.selectbox("Method", list(names), format_func=label, width=280)
    show.chart(charts.differences_chart(result, run.settings, method), "Differences")
    rows = _labelled(against(pairs, method).sort_values("difference"))
    columns = {"other": "Against", "learners": "Learners", **DIFFERENCE, "verdict": "Verdict"}
    show.table(rows.assign(other=rows["other"].map(label)), "Pairs", columns)
    show.note(
        "Differences of the scores under Methods, by paired t-tests clustered by learner. Holm's "
        f"correction covers all {counted(len(pairs), 'pair')} of methods; the intervals are "
        "not corrected."
    )


def days(run: Run, result: CourseResult) -> None:
    table = result.tables["days"]
    if table["day"].nunique() > 1:
        show.chart(charts.days_chart(result, charts.featured(result, run.settings)), "AUC by day")
    columns = {"day": "Day", "method": "Method", "learners": "Still enrolled", **OF_RISKS}
    show.table(_labelled(table), "Days", columns)
    show.note(RISKS_NOTE)


def ablation(run: Run, result: CourseResult) -> None:
    table = result.tables["ablation"]
    show.chart(charts.ablation_chart(result, run.settings), "Ablation")
    mean = show.number(metric_name(run.settings.metric, run.settings.top), 3)
    show.table(table, "Variants", {"variant": "Groups", "mean": mean, **DIFFERENCE})
    show.note(
        f"The same method ran with the real groups, with none, and with {run.settings.shuffles} "
        "shuffles into groups of the same sizes. Groups help only if they beat both. This measures "
        "whether they help that method to foresee what is opened, not whether anyone learns more. "
        "A mild effect is easily missed: the intervals show how large a gain is ruled out. "
        + JOINED
    )


def papers_table(run: Run, result: CourseResult) -> None:
    columns: dict[str, Any] = {"method": "Method"}
    for metric in PAPER_METRICS:
        columns[metric] = show.number(f"{METRIC_NAMES[metric]} μ", 3)
        columns[f"{metric}_sd"] = show.number("σ", 3)
    show.heading("Measured on this course")
    show.table(_labelled(paper_table(result)), "Measured", columns)
    over_splits = run.settings.protocol == "random-links"
    show.note(
        f"σ is the spread over {run.settings.repeats} random splits."
        if over_splits
        else "σ is the standard error of μ over learners."
    )
    show.heading("Reported in the paper")
    show.table(REPORTED, "Reported", columns)
    show.note(REPORTED_NOTE)


def curves(run: Run, result: CourseResult) -> None:
    featured = charts.featured(result, run.settings)
    with st.container(horizontal=True):
        by_length = ["ndcg", "precision", "recall"]
        metric = st.selectbox("Metric", by_length, format_func=METRIC_NAMES.__getitem__, width=160)
        most = len(PALETTE)
        chosen = st.multiselect("Lines", run.settings.methods, featured, label, max_selections=most)
    methods = tuple(chosen) or featured
    left, right = st.columns(2)
    with left:
        show.chart(charts.length_chart(result, methods, metric), "By list length")
    with right:
        if result.tables["class_sizes"]["class_size"].nunique() < 2:
            show.notice("For a curve over the number of learners, ask a new run for samples.")
            return
        show.chart(charts.class_size_chart(result, methods, metric), "By class size")
        show.note(
            f"Lists of {run.settings.top}. Each size is one random sample, and a small class has "
            "opened fewer resources, so compare the methods with each other at each size."
        )


def groups(run: Run, result: CourseResult) -> None:
    settings, slices = run.settings, result.tables["slices"]
    if len(slices):
        show.heading(
            f"{metric_name(settings.metric, settings.top)} for new learners and small groups"
        )
        wide = slices.pivot(
            index=["kind", "slice", "cases", "learners"], columns="method", values=settings.metric
        )
        best = ranked(result.tables["summary"], settings)["method"]
        numbers = {method: show.number(label(method), 3) for method in best}
        rows = wide.reset_index().replace({"kind": {"history": "History", "group_size": "Group"}})
        who = {"kind": "By", "slice": "Who", "cases": "Cases", "learners": "Learners"}
        show.table(rows, "Slices", who | numbers)
        tested = result.tables["summary"].iloc[0]
        show.note(
            f"The {counted(tested['cases'], 'case')} are divided twice: by history, and by group. "
            f"Learners can add up to more than the {tested['learners']:,} tested, since one who is "
            "new in an early split is not in a later one, and may have changed group. "
            f"Sizes are those of a learner's own group. {JOINED}"
        )
    show.heading("Predicted ratings in each group")
    if result.tables["ratings"].empty:
        show.notice("No marks were held out, or no method in this run predicts ratings.")
        return
    show.chart(charts.ratings_chart(result), "Error by group")
    columns = {"group": "Group", "method": "Method", "learners": "Learners", "marks": "Marks"}
    errors, beside = {"mae": show.number("MAE", 3)}, label("cf-ratings")
    if "cf-ratings" in settings.methods:
        errors["cf_mae"] = show.number(f"MAE of {beside}", 3)
        note = f"Plain CF predicts no ratings, so the paper's CF here is {beside}."
    else:
        note = f"There is no column for CF: this run left out {beside}, the CF that predicts marks."
    show.table(_labelled(result.tables["ratings"]), "Ratings", columns | errors)
    show.note(f"{note} A learner who changed group between splits is counted in each.")


def _metrics(run: Run) -> dict[str, Any]:
    return {name: show.number(metric_name(name, run.settings.top), 3) for name in METRIC_NAMES}


def _labelled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(method=table["method"].map(label))
