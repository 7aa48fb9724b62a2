"""Both papers' tables and figures: theirs, ours, and why they differ."""

from functools import partial

import streamlit as st

from analytics.output.exports import zipped
from analytics.papers import replication
from analytics.papers.item import HEADINGS, Paper
from pages.parts.papers import follow
from pages.widgets import context, printing, show

TITLE = "The papers"

course = context.choose_course(TITLE, dated=True, individuals=True)
view = course.view(context.held("date")) if course else None  # None: the simulated class
show.answer(replication.verdict())
show.tiles(
    [
        show.Tile(paper.name, "{} of {}".format(*paper.tally), "printed figures matched")
        for paper in replication.PAPERS
    ]
)
with st.container(horizontal=True, vertical_alignment="center"):
    if view is not None and st.toggle("Use a simulated class instead"):
        view = None
    printing.offer("Print both papers", TITLE, lambda: replication.replicate(view).pdf())
    show.download(
        "Download CSV, LaTeX and SVG",
        TITLE,
        "zip",
        lambda: zipped(replication.replicate(view).files()),
    )
if view is None:
    show.note(replication.PLANTED)
data = replication.simulated_class() if view is None else view


def one_item(paper: Paper, first: str) -> None:
    items = {item.number: item for item in paper.items}
    number = st.pills(
        "Table or figure", list(items), default=first, required=True, label_visibility="collapsed"
    )
    item = items[number]
    show.heading(f"{item.number}. {item.title}")
    with st.spinner("Working it out"):
        parts = replication.parts_of(data, paper, item)
    for lead, words in replication.said(item, parts).items():
        show.text(f"{lead}: {words}")
    for kind, part in parts.items():
        if part.table is None:
            continue
        name = f"{paper.name} {item.number} {kind}"
        show.heading(HEADINGS[kind])
        if part.chart is not None:
            show.chart(part.chart, name)
            continue
        floats = part.table.select_dtypes("floating")
        looks = {c: show.number(c, part.decimals) if c in floats else c for c in part.table}
        show.table(part.table.assign(Source=part.source), name, looks)
    show.note(paper.reference)


styles, recommender = replication.PAPERS
show.tabs(
    {
        f"Styles: {styles.name}": partial(one_item, styles, "Table 7"),
        f"Clusters: {recommender.name}": partial(one_item, recommender, "Table 6"),
        "Follow a learner": lambda: follow.learner(data),
        "Mine patterns": lambda: follow.patterns(data),
    },
    "papers",
)
