"""The tabs of the style model's report card."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from analytics.course import CourseView
from analytics.errors import NotEnoughData
from analytics.output import exports
from analytics.styles.charts import MARKS, accuracy_chart, dimension_matrix, style_matrix
from analytics.styles.dimensions import DIMENSIONS
from analytics.styles.ensemble import BASELINES, ENSEMBLES, MEMBERS
from analytics.styles.evaluation import MODEL_NAMES, MODELS, REPORTED, Evaluation, papers_setting
from analytics.styles.hints import FEWEST_TO_WIN, hint_check
from analytics.styles.prediction import model_choice, vote_table
from analytics.styles.settings import ModelSettings
from analytics.styles.short_forms import short_forms
from pages.widgets import show

RIGHT = "right on one dimension, on average"
TILES = {
    "ensemble": ("The paper's vote", RIGHT),
    "read-the-answers": ("Reading the four answers", RIGHT),
    "floor": ("Guessing the commonest side", RIGHT),
    "ceiling": ("The full ILS (an estimate)", "would agree with its own repeat"),
}


def answer(result: Evaluation) -> None:
    finding, _, figures = result.verdict.partition(". ")
    show.answer(f"{finding}.", figures)
    if result.leakage_warning:
        show.caution(result.leakage_warning)
    means = result.by_dimension.set_index("dimension").loc[list(DIMENSIONS)].mean()
    show.tiles([show.Tile(label, f"{means[name]:.0%}", of) for name, (label, of) in TILES.items()])


def matrices(result: Evaluation, view: CourseView) -> None:
    model = _choose_model(MODELS)
    _matrices(result, model)
    _all_styles(result, model, view)


def accuracy(result: Evaluation) -> None:
    paper = _paper()
    rows = result.by_dimension.assign(paper=paper.by_dimension["ensemble"])
    show.chart(accuracy_chart(result, paper), "Held-out accuracy")
    show.note(_why_the_paper_differs(paper))
    columns = {"dimension": "Dimension"} | {
        name: show.percent(label) for name, label in MARKS.items()
    }
    show.table(
        rows.assign(dimension=rows["dimension"].str.capitalize()), "Accuracy by dimension", columns
    )
    show.note(
        "The ceiling is an estimate, from the ILS's published reliability and how this class "
        "splits. A small class can pass it by chance, and in a lopsided one so can the floor."
    )
    show.heading("Every model")
    _models(result)


def papers_own() -> None:
    """For a course that has no matrices of its own."""
    _matrices(_paper(), "ensemble", " (simulated)")
    show.text(_why_the_paper_differs(_paper()))
    show.chart(style_matrix(_paper(), "ensemble"), "Confusion of the 16 styles (simulated)")


def fewer_items(views: Sequence[CourseView], seed: int) -> None:
    try:
        rows = short_forms(views, seed)
    except NotEnoughData as no_items:
        show.notice(str(no_items))
        return
    guess, fewest, *_, most = rows["share"]
    show.text(
        f"For {rows['learners'].iloc[0]:,} learners, held out, the best 4 items give the result of "
        f"all 44 on all four dimensions {fewest:.0%} of the time, and the best 20 do {most:.0%}. "
        f"Guessing the commonest result is right {guess:.0%} of the time."
    )
    shares = {"share": "All four", "low": "95% from", "high": "to"} | {
        n: n.capitalize() for n in DIMENSIONS
    }
    columns = {"items": "Items", **{name: show.percent(label) for name, label in shares.items()}}
    show.table(rows, "Fewer items", columns | {"chosen": "Items' numbers"})
    show.note(
        "Nested cross-validation: each fold chooses its own items, without the learners that it is "
        "tested on. The items are part of the result, so they can pass the ceiling of a repeat."
    )


def _models(result: Evaluation) -> None:
    columns = {
        "name": "Model",
        "accuracy": show.percent("All four"),
        "low": show.percent("95% from"),
        "high": show.percent("to"),
        **{name: show.percent(name.capitalize()) for name in DIMENSIONS},
        "p_answers": show.number("p vs answers", 3),
        "p_majority": show.number("p vs majority", 3),
        "seconds": show.number("Seconds"),
    }
    show.table(_named(result.summary), "Accuracy", columns)
    show.note(
        "p is from McNemar's exact test, two-sided and uncorrected: a small p may mean worse. The "
        "verdict tests only the two ensembles, with Holm's correction. The best of the five "
        "single classifiers is flattered by being picked. Seconds cover all ten folds."
    )


def _matrices(result: Evaluation, model: str, about: str = "") -> None:
    for column, name in zip(st.columns(len(DIMENSIONS)), DIMENSIONS, strict=True):
        with column:
            show.heading(name.capitalize())
            show.chart(dimension_matrix(result, model, name), f"Confusion on {name}{about}")


def _all_styles(result: Evaluation, model: str, view: CourseView) -> None:
    show.heading("All 16 styles")
    show.note(
        "Sq or G (understanding), Sn or I (perception), Vi or Ve (input), A or R (processing)."
    )
    show.chart(style_matrix(result, model), "Confusion of the 16 styles")
    show.offer("Confusion counts", "csv", lambda: _counts(result))
    columns = {"style": "Style", "cases": "Learners", **_per_class_columns()}
    show.table(result.by_style(model), "Accuracy by style", columns)
    if result.uses_gender:
        show.heading("By gender")
        columns = {"gender": "Gender", **_share_columns()}
        show.table(result.by_gender(model, view.audience), "Accuracy by gender", columns)


def figures(result: Evaluation) -> None:
    columns = {
        "name": st.column_config.TextColumn("Model", pinned=True),
        "correct": "Right",
        "incorrect": "Wrong",
        "accuracy": show.percent("Accuracy", 2),
        "kappa": show.number("Kappa", 4),
        "mae": show.number("MAE", 4),
        "rmse": show.number("RMSE", 4),
        "rae": show.percent("RAE", 2),
        "rrse": show.percent("RRSE", 2),
        **_per_class_columns(),
    }
    show.table(_named(result.summary), "Weka figures", columns)
    show.note(
        "As Weka defines them, over all 16 classes; from TP rate (recall) on, weighted by class "
        "size. The votes and baselines are scored all or nothing, as the paper's vote was, so "
        "their errors and areas cannot be compared with the single classifiers'."
        + " A figure with a zero denominator counted as 0."
        * bool(result.summary["undefined"].any())
    )
    show.heading("Reported by the paper")
    show.table(_named(REPORTED), "Reported by the paper", columns)
    show.note(
        "Troussas et al. (2020), on 306 pupils. The paper names no held-out split and no baseline, "
        "and each label it prints equals the four answers. It is context, not a target."
    )


def votes(result: Evaluation, view: CourseView, settings: ModelSettings) -> None:
    show.text(model_choice(view, view.setting(ModelSettings)).why)
    model = _choose_model(ENSEMBLES)
    show.table(result.by_votes(model), "Accuracy by vote", {"votes": "Vote", **_share_columns()})
    show.note(
        "Each member trains on its own bootstrap sample. In a three-way tie, the pick with the "
        "highest mean score wins. Per dimension there are no ties, and the closest vote is shown."
    )
    show.heading("How it would read those with no ILS result")
    members = {name: MODEL_NAMES[name] for name in MEMBERS}
    columns = {"name": "Learner", "answers": "As given", **members, "votes": "Vote"}
    try:
        show.table(vote_table(view, settings, model), "Votes", columns | {"chosen": "Chosen"})
    except NotEnoughData as nobody:
        show.note(str(nobody))


def hints(view: CourseView) -> None:
    check = hint_check(view)
    show.text(
        f"The log names a preference only where, for {FEWEST_TO_WIN} or more learners here, "
        "it foresees their questionnaires better than guessing the commonest side does. On the one "
        "public data set that we found to join the two, it never did."
    )
    if check.empty or view.audience.too_small(check["learners"].min()):
        show.notice("Too few learners here have both a questionnaire and a log to check it.")
        return
    columns = {
        "dimension": "Dimension",
        **_share_columns(),
        "floor": show.percent("Commonest side"),
    }
    rows = check.assign(dimension=check["dimension"].str.capitalize())
    show.table(
        rows,
        "The log against questionnaires",
        columns | {"p": show.number("p", 3), "used": "In use"},
    )
    show.note("A ridge model of the log's patterns, held out. McNemar's p must be under 0.05 / 4.")


def _paper() -> Evaluation:
    return papers_setting(models=(*ENSEMBLES, *BASELINES))


def _why_the_paper_differs(paper: Evaluation) -> str:
    return (
        f"The paper reports {REPORTED['accuracy'].iloc[0]:.0%} on all four dimensions, and every "
        "label that it prints equals the pupil's four answers. With labels made that way, the same "
        f"vote gets {paper.by_dimension['ensemble'].iloc[-1]:.0%} on {len(paper.examples)} "
        "simulated pupils: it has only to copy. A real ILS result is far harder to foresee."
    )


def _counts(result: Evaluation) -> bytes:
    return exports.to_csv(result.confusions(by_dimension=False)).encode()


def _choose_model(models: Sequence[str]) -> str:
    return st.selectbox(
        "Model", models, 0, MODEL_NAMES.__getitem__, width=280, label_visibility="collapsed"
    )


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(name=rows["model"].map(MODEL_NAMES))


def _share_columns() -> dict[str, object]:
    shares = {"share": "Accuracy", "low": "95% from", "high": "to"}
    counts = {"learners": "Learners", "right": "Right"}
    return counts | {name: show.percent(label) for name, label in shares.items()}


def _per_class_columns() -> dict[str, object]:
    labels = {
        "recall": "TP rate",
        "fp_rate": "FP rate",
        "precision": "Precision",
        "f_measure": "F",
        "mcc": "MCC",
        "roc_area": "ROC",
        "prc_area": "PRC",
    }
    return {name: show.number(label, 3) for name, label in labels.items()}
