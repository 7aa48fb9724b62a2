"""Choosing how to split a class, and which of its groups to look at."""

from typing import Any

import pandas as pd
import streamlit as st

from analytics.course import CourseView
from analytics.errors import NotEnoughData
from analytics.paths.tables import PathGroup, modules, path_groups
from analytics.styles import groupings
from analytics.styles.dimensions import POLES
from pages.widgets import show

MOST_DRAWN, USUALLY_DRAWN = 7, 4  # with the plan, seven make as many lines as there are colours


def split_by(view: CourseView, width: int = 220) -> str | None:
    """None for the whole class. Nothing is drawn if there is no way to split it."""
    known = groupings.groupings(view)
    if not known:
        return None
    return st.selectbox(
        "Split by", [None, *known], format_func=_words, width=width, label_visibility="collapsed"
    )


def _words(by: str | None) -> str:
    if by is None:
        return groupings.WHOLE_CLASS
    return "By " + (" or ".join(POLES[by]) if by in POLES else by.replace("_", " "))


def caveat(view: CourseView, by: str | None) -> None:
    if note := groupings.caveat(view, by):
        show.note(note)


def left_out(sizes: pd.Series) -> tuple[str, ...]:
    """Where there are more groups than can be told apart, the viewer picks among them."""
    if len(sizes) <= MOST_DRAWN:
        return ()
    largest = list(sizes.nlargest(USUALLY_DRAWN).index)
    chosen = st.multiselect("Groups to draw", sizes.index, largest, max_selections=MOST_DRAWN)
    return tuple(sizes.index.difference(chosen or largest))


def whose_paths(view: CourseView, by: str | None) -> tuple[PathGroup, str | None]:
    """A row of choices, which gives a group, and a module or None for the whole course."""
    known = path_groups(view, by)
    if not known:
        raise NotEnoughData("No group is large enough to show.", view.audience.note)
    group, part, row = known[0], None, st.container(horizontal=True)
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 300}
    if by:
        labels = [f"{group.label} ({len(group.members):,})" for group in known]
        group = known[labels.index(row.selectbox("Learners", labels, **look))]
    if len(modules(view)) > 1:
        part = row.selectbox("Part", modules(view), None, placeholder="Whole course", **look)
    if group.pooled:
        show.note(f"Clusters of under {groupings.FEWEST_PEERS} are joined with similar ones.")
    caveat(view, by)
    return group, part
