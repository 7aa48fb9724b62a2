"""The tab of Progress that says which material is not working."""

import pandas as pd
import streamlit as st

from analytics.course import CourseView, aggregate, cached, col
from analytics.output.theme import Chart
from analytics.progress import charts, report
from analytics.progress.material import METHOD, the_rest, worth_changing
from analytics.progress.stalls import who_stalled
from pages.widgets import printing, show

LONGEST_NAMES = 200  # characters


def material(view: CourseView, by: str | None, *, individuals: bool) -> None:
    (table, headings), found = report.readable(view), worth_changing(view)
    names = _names(view) if individuals else pd.Series(dtype="str")
    listed, picture = st.columns([2, 3], gap="large")
    with listed:
        if found.empty:
            show.text("Nothing is ignored, left undone or followed by stalls often enough to tell.")
        for number, row in enumerate(found.itertuples(), start=1):
            with st.container(gap=None):
                show.text(f"{number}. {row.title}: {row.finding}")
                who = names.get(row.resource_id) if row.flag == "stalled" else None
                fits = who and len(who) <= LONGEST_NAMES  # else the table has them
                show.note(f"{row.advice} Stalled: {who}." if fits else row.advice)
        if rest := the_rest(view):
            show.note(rest)
        printing.offer(
            "Print for the end of term",
            "Material",
            lambda: report.material_report(view),
            "The items worth changing, and the whole table. It names no learner.",
        )
    with picture:
        show.chart(_chart(view), "Share who opened each item")
    shares = {name: show.percent(headings[name]) for name in headings if name.endswith("reach")}
    columns = headings | shares
    if len(names):
        table["who_stalled"] = table[col.RESOURCE].map(names).fillna("")
        columns["who_stalled"] = "Who stalled"
    show.table(table, "Material", columns)
    notes = ["This tab counts the whole class." if by else "", METHOD, view.audience.note]
    if "earlier_reach" not in headings:
        notes.append("For last term's figures, link a run with these items under Data › Settings.")
    elif not view.period.over:
        notes.append("Last term's figures are as of the same day of its course.")
    show.note(" ".join(notes))


def _names(view: CourseView) -> pd.Series:
    """By resource, those who stalled after it."""
    return view.learners["name"].groupby(who_stalled(view)).agg(lambda one: ", ".join(sorted(one)))


@aggregate
@cached
def _chart(view: CourseView) -> Chart:
    return charts.reach_chart(report.readable(view)[0], worth_changing(view))
