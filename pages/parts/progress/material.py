"""The tab of Progress that says which material is not working."""

import pandas as pd
import streamlit as st

from analytics.course import CourseView, aggregate, cached, col
from analytics.output.theme import Chart
from analytics.progress import charts, report
from analytics.progress.material import METHOD, material_sentence, the_rest, worth_changing
from analytics.progress.stalls import who_stalled
from pages.widgets import printing, show

LONGEST_NAMES = 200  # characters


def draw(view: CourseView) -> None:
    (table, headings), found = report.readable(view), worth_changing(view)
    names = _names(view) if view.audience.individuals else pd.Series(dtype="str")
    show.answer(material_sentence(view))
    listed, picture = st.columns([2, 3], gap="large")
    with listed:
        findings = []
        for row in found.itertuples():
            who = names.get(row.resource_id) if row.flag == "stalled" else None
            fits = who and len(who) <= LONGEST_NAMES  # else the table has them
            findings.append(
                (row.title, f"{row.finding} {row.advice}" + f" Who stopped: {who}." * bool(fits))
            )
        show.numbered(findings)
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
        columns["who_stalled"] = "Who stopped"
    show.table(table, "Material", columns)
    if view.audience.note:
        show.note(view.audience.note)
    last_term = "Last term's figures are for the same day of its course." * (not view.period.over)
    if "earlier_reach" not in headings:
        last_term = "To see last term's figures, choose the earlier term under Data › Settings."
    show.folded("Details", lambda: show.text(f"{METHOD} {last_term}"))


def _names(view: CourseView) -> pd.Series:
    """By resource, those who stalled after it."""
    return view.learners["name"].groupby(who_stalled(view)).agg(lambda one: ", ".join(sorted(one)))


@aggregate
@cached
def _chart(view: CourseView) -> Chart:
    return charts.reach_chart(report.readable(view)[0], worth_changing(view))
