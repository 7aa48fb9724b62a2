"""The 16 clusters with names on a click, the class on four scales, and the clusters of use."""

import streamlit as st

from analytics.course import CourseView
from analytics.styles.balance import NOBODY_KNOWN, any_known, class_styles, cluster_counts
from analytics.styles.charts import CLICKED, grid_chart, scales_chart
from analytics.styles.dimensions import PREFERS, STYLES, style_name
from analytics.styles.profiles import cluster_members
from analytics.styles.routines import routine_table
from analytics.styles.use import members_of, use_clusters, use_note
from analytics.wording import counted
from pages.widgets import show

MEANINGS = "\n".join(f"{pole}: {words}." for pole, words in PREFERS.items()) + (
    "\n\nBalanced: almost no preference. Not rated: we know the side, but not how strong it is."
)


def draw(view: CourseView) -> None:
    used = len(use_clusters(view))
    if any_known(view):
        _styles(view)
        if used:
            show.folded("How they use the course", lambda: _use(view))
    elif used:
        show.answer(f"By how it uses the course, this class has {counted(used, 'cluster')}.")
        _use(view)
    else:
        show.answer(NOBODY_KNOWN)


def _styles(view: CourseView) -> None:
    styles, individuals = class_styles(view), view.audience.individuals
    show.answer(styles.headline, styles.meaning, styles.sources)
    if styles.caution:
        show.caution(styles.caution)
    left, right = st.columns([5, 6], gap="large") if individuals else (None, st.container())
    if left:
        with left:
            _clusters(view)
    with right:
        show.heading("Four scales")
        show.chart(scales_chart(styles), "The class on four scales")
    show.folded("What the words mean", lambda: show.text(MEANINGS))
    show.offer_csv("Four scales", lambda: styles.totals)
    if styles.scales["hidden"].any() or (individuals and cluster_counts(view)["hidden"].any()):
        show.note(view.audience.note)


def _clusters(view: CourseView) -> None:
    show.heading("16 clusters")
    event = show.chart(
        grid_chart(view), "Learners in each cluster", on_select="rerun", key="clusters"
    )
    style = next((cell.get("style") for cell in event["selection"].get(CLICKED, [])), None)
    if style not in STYLES:
        show.note(
            "Learners in a cluster share all four preferences. Click one to see who they are."
        )
        return
    at = STYLES.index(style)
    lines = [f"Suggested: {routine_table(view)['routine'].iloc[at]}"]
    if not cluster_counts(view)["hidden"].iloc[at]:
        lines.insert(0, ", ".join(cluster_members(view, style)) or "Nobody is in this cluster.")
    show.notice("\n".join([f"Cluster {at + 1}: {style_name(style)}", *lines]))


def _use(view: CourseView) -> None:
    rows = use_clusters(view)
    hidden, rows = rows["hidden"].any(), rows[~rows["hidden"]]
    show.note(f"{use_note(view)} {view.audience.note if hidden else ''}")
    if rows.empty:
        return
    with st.container(key="clusters-of-use"):
        show.tiles(
            [
                show.Tile(f"Cluster {number} · {counted(learners, 'learner')}", name, habits)
                for number, name, habits, learners, _ in rows.itertuples(index=False)
            ]
        )
    if not view.audience.individuals:
        show.offer_csv("Clusters of use", lambda: rows)
        return
    enrolled = view.learners["name"].where(view.learners["withdrawn"].isna())
    who = {n: ", ".join(sorted(enrolled.iloc[at].dropna())) for n, at in members_of(view).items()}
    rows = rows.assign(who=rows["cluster"].map(who))
    show.table(rows, "Clusters of use", {"name": "Cluster", "who": "Who"})
