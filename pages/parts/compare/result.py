"""A comparison, from its verdict down to the sentence for a report."""

from collections.abc import Callable

import streamlit as st

from analytics.compare import Study, reporting, t_test_table, verdicts
from analytics.compare.charts import Picture, gap_picture, measures_picture, spread_picture
from pages.widgets import copying, show


def draw(study: Study, noun: str = "measure") -> None:
    lead, measure = st.container(), verdicts.clearest(study)
    if len(study.measures) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            measure = st.selectbox(
                f"The {noun} shown",
                study.measures,
                study.measures.index(measure),
                format_func=lambda name: f"{name} · {verdicts.measure_word(study, name)}",
                label_visibility="collapsed",
                width=460,
            )
            show.note(verdicts.tally(study, noun))
    with lead:
        show.answer(verdicts.measure_sentence(study, measure))

    pictures = {
        "How the groups are spread": spread_picture(study, measure),
        "The difference and its interval": gap_picture(study, measure),
    }
    for column, (name, picture) in zip(st.columns(2, gap="large"), pictures.items(), strict=True):
        with column:
            _picture(picture, name)
    if figures := reporting.key_figures(study, measure):
        show.text(figures)
    if cautions := verdicts.cautions(study):
        show.notice("\n".join(cautions))

    sections: dict[str, Callable[[], object]] = {"All comparisons": lambda: _all(study)}
    if len(table := t_test_table(study, measure)):
        labels = {name: name for name in table}
        sections = {
            "t-test table": lambda: show.table(table, "t-test", labels, height="content")
        } | sections
    show.tabs(sections, "results")
    if figures:
        show.heading("For a report")
        copying.block(reporting.measure_report(study, measure), "Copy the paragraph")


def _picture(picture: Picture | None, name: str) -> None:
    if picture:
        show.chart(picture.chart, name)
        show.note(picture.key)


def _all(study: Study) -> None:
    _picture(measures_picture(study), "Every difference and its interval")
    results = reporting.results(study)
    results["finding"] = (
        results["verdict"].map(verdicts.WORDS).where(results["p"].notna(), verdicts.UNTESTED)
    )
    columns = {
        "measure": "Measure",
        "group_a": "Group A",
        "group_b": "Group B",
        "finding": "Verdict",
        "n_a": "Size A",
        "n_b": "Size B",
        "mean_a": show.number("Mean A"),
        "mean_b": show.number("Mean B"),
        "low": show.number("A − B from"),
        "high": show.number("to"),
        "p": show.number("p", 4),
        "p_holm": show.number("p after Holm", 4),
        "effect": show.number("Effect"),
        "effect_name": "Effect size",
        "test": "Test",
    }
    show.table(results, "Comparisons", columns)
