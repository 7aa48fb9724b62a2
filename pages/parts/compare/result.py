"""The one layout of every comparison: choices, the answer, tiles, a picture, a table, Details."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import streamlit as st

from analytics.compare import Study, StudyDesign, TestName, reporting, t_test_table, verdicts
from analytics.compare.charts import Picture, gap_picture, spread_picture
from analytics.compare.headlines import FINDINGS, headline, overview, tile_figures
from analytics.stats.comparison import MARGIN
from pages.widgets import copying, show, tables

TESTS: dict[str, TestName | None] = {
    "Welch's t-test": None,
    "Student's t-test": "student",
    "Mann-Whitney": "mann-whitney",
    "Paired t-test": "paired",
}
INDEPENDENT = tuple(TESTS)[:3]
_, WHOLE_CLASSES, AT_RANDOM = FORMED = (
    "As they came", "Whole classes", "Assigned at random",
)  # fmt: skip
FINDING = tables.tagged("Finding", {FINDINGS["different"]: "soon", FINDINGS["equivalent"]: "fine"})
EVERY_TEST = {
    "measure": "Measure",
    "group_a": "Group A",
    "group_b": "Group B",
    "n_a": "Size A",
    "n_b": "Size B",
    "mean_a": show.number("Mean A"),
    "mean_b": show.number("Mean B"),
    "low": show.number("A − B from"),
    "high": show.number("to"),
    "test": "Test",
    "t": show.number("t"),
    "df": show.number("df", 1),
    "p": show.number("p", 4),
    "p_holm": show.number("p after Holm", 4),
    "effect": show.number("Effect"),
    "effect_name": "Effect size",
}


def kept(key: str) -> dict[str, Any]:
    """For a widget whose choice must outlast a visit to another tab or page."""
    return {"key": f"compare {key}", "persist_state": "session"}


class Layout:
    """Places on the screen, which can be filled in any order."""

    def __init__(self) -> None:
        self.choices = st.container(horizontal=True, vertical_alignment="bottom")
        self.body, self._foot = st.container(), st.container()
        self.starts_open = False  # set it before `details` is first used

    @cached_property
    def details(self) -> Any:
        key = "open details" if self.starts_open else "details"
        return self._foot.expander(
            "Details", self.starts_open, key=f"compare {key}", on_change="rerun"
        )

    def design(
        self,
        key: str,
        tests: Sequence[str] = INDEPENDENT,
        groups: Sequence[str] = (),
        *,
        formed: bool = True,
    ) -> StudyDesign:
        """Offer, under Details, these `tests`, a margin, some of these `groups`, and with `formed`
        the question of how the groups came about. Returns what is chosen."""
        row = self.details.container(horizontal=True, vertical_alignment="bottom")
        test = tests and row.selectbox(
            "Test for numbers",
            tests,
            help="Welch's is the safe choice. Shares always get Fisher's exact test, and time to "
            "complete the log-rank test.",
            **kept(f"{key} test"),
        )
        how = formed and row.selectbox("How the groups were formed", FORMED, **kept(f"{key} how"))
        margin = row.number_input(
            "Too small to matter",
            min_value=0.05,
            max_value=2.0,
            value=MARGIN,
            step=0.05,
            help="In standard deviations. Groups are about the same if any real gap is smaller. "
            "Choose it before you look.",
            **kept(f"{key} margin"),
        )
        only = []
        if len(groups) > 2:
            only = self.details.multiselect("Only these groups", groups, placeholder="All")
        return StudyDesign(
            TESTS.get(test or ""),
            margin,
            tuple(only) if len(only) > 1 else (),
            randomised=how == AT_RANDOM,
            whole_classes=how == WHOLE_CLASSES,
        )


def choose_measure(layout: Layout, study: Study, first: str) -> str:
    if len(study.measures) == 1:
        return first
    return layout.choices.selectbox("Show", study.measures, study.measures.index(first), width=330)


def draw(
    layout: Layout,
    study: Study,
    measure: str,
    cautions: Sequence[str],
    *,
    warning: str = "",
    picture: Callable[[Study, str], Picture | None] = spread_picture,
) -> None:
    """One measure's answer, then the others in a table. `warning` stands above the figures."""
    with layout.body:
        show.answer(*headline(study, measure))
        if warning:
            show.caution(warning)
        if figures := tile_figures(study, measure):
            show.tiles([show.Tile(*figure) for figure in figures])
        _picture(picture(study, measure), "How the groups lie")
        if len(study.measures) > 1:
            table = overview(study)
            columns = {name: name for name in table} | {"Finding": FINDING}
            show.table(table, "Everything compared", columns)
        if cautions:
            show.note(" ".join(cautions))
    if layout.details.open:
        with layout.details:
            _details(study, measure)


def _details(study: Study, measure: str) -> None:
    if not study.leading(measure).problem:
        copying.block(reporting.measure_report(study, measure), "Copy for a report")
        show.text(verdicts.measure_sentence(study, measure))
    if len(table := t_test_table(study, measure)):
        show.table(table, "t-test", {name: name for name in table})
    _picture(gap_picture(study, measure), "The difference and its interval")
    show.table(reporting.results(study), "Every test", EVERY_TEST)


def _picture(picture: Picture | None, name: str) -> None:
    if picture:
        show.chart(picture.chart, name)
        if picture.key:
            show.note(picture.key)
