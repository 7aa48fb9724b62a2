"""The list itself: a card for each name, or one table."""

from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from analytics.attention import (
    BETTER,
    CAVEAT,
    NEW,
    SEVERITIES,
    WORSE,
    earlier,
    followups,
    last_weeks,
)
from analytics.attention.reasons import reasons
from analytics.course import CourseView, col
from analytics.store.course import Course
from pages.parts.this_week import figures, follow_up
from pages.widgets import context, paging, show

AT_FIRST = 5
ALL = "all"
TAGS = {NEW: "New", WORSE: "↓ Worse", BETTER: "↑ Better"}

Slots = dict[str, Any]


def draw(course: Course, view: CourseView, flagged: pd.DataFrame) -> Slots:
    """Returns the place kept for each learner's next step, which may take a while to work out."""
    flagged = flagged.assign(place=range(1, len(flagged) + 1), memory=followups.memory(view))
    if earlier(view) is None:  # then everyone is new, which is no news
        flagged = flagged.assign(change=None)
    if len(flagged) > AT_FIRST:
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            flagged = _narrowed(flagged, f"part of the list {course.course_id}")
            as_table = st.toggle("As a table")
        if as_table:
            _table(flagged)
            return {}
    if len(flagged) and view.replay and course.access.teaches:
        show.note("You are looking at an earlier day. Choose Back to now to follow someone up.")
    rows, key = list(flagged.index), f"names {course.course_id}"
    with st.container(gap="xsmall", key="cards"):
        slots = {
            learner[col.LEARNER]: _card(course, view, learner)
            for _, learner in flagged.loc[list(paging.first(rows, key, AT_FIRST))].iterrows()
        }
    paging.more(rows, key, AT_FIRST)
    show.note(CAVEAT)
    return slots


def fill_next_steps(view: CourseView, slots: Slots) -> None:
    from analytics.plan import NO_STEP, UP_TO_DATE, next_steps

    steps = next_steps(view, pd.DataFrame({col.LEARNER: list(slots)}))
    for slot, title in zip(slots.values(), steps, strict=True):
        with slot:
            if title in (NO_STEP, UP_TO_DATE):
                st.empty()
            else:
                show.note(f"Next step: {title}")


def _narrowed(flagged: pd.DataFrame, key: str) -> pd.DataFrame:
    parts = {ALL: flagged}
    parts |= {name: flagged[flagged["severity"] == name] for name in SEVERITIES}
    parts |= {name: flagged[flagged["change"] == name] for name in (NEW, WORSE)}
    labels = {
        name: f"{name.capitalize()} {len(rows):,}" for name, rows in parts.items() if len(rows)
    }
    chosen = st.pills(
        "Show",
        list(labels),
        default=ALL,
        format_func=labels.__getitem__,
        key=key,
        label_visibility="collapsed",
    )
    return parts[chosen] if chosen in labels else flagged


def _table(flagged: pd.DataFrame) -> None:
    show.note("Tick a row for the details.")
    columns = {
        "place": st.column_config.NumberColumn("No.", width=45),
        "name": "Learner",
        "severity": "How urgent",
        "change": "Change",
        "reasons": st.column_config.TextColumn("Why", width="large"),
        "memory": "Contact",
    }
    columns = {name: look for name, look in columns.items() if flagged[name].notna().any()}
    picked = show.table(
        flagged, "Attention list", columns, on_select="rerun", selection_mode="single-row"
    )
    for row in picked.selection.rows:
        context.go("learner", learner=flagged[col.LEARNER].iloc[row])


def _card(course: Course, view: CourseView, learner: pd.Series) -> Any:
    learner_id, tags = learner[col.LEARNER], figures.severity_tag(learner["severity"])
    if learner["change"] in TAGS:
        tags += f'<span class="sp-tag">{TAGS[learner["change"]]}</span>'
    words = f'<h2 class="sp-name">{learner["place"]}. {escape(learner["name"])}{tags}</h2>'
    words += follow_up.as_html(reasons(view)[learner.name])
    if pd.notna(learner["memory"]):
        words += f'<p class="sp-text sp-memory">{learner["memory"]}.</p>'
    pictures = (
        f'<p class="sp-picture">{bars}<small>{label}</small></p>'
        for label, values in last_weeks(view, learner.name).items()
        if (bars := show.bars(values, top=1))
    )
    with st.container(border=True):
        facts, aside = st.columns([3.4, 1], gap="xsmall")
    with facts, st.container(gap="xxsmall"):
        st.html(words)
        slot = st.empty()
        with slot:
            show.note("Next step: …")
    with aside, st.container(horizontal_alignment="right", gap="xxsmall"):
        st.html(f'<div class="sp-pictures">{"".join(pictures)}</div>')
        with st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center", gap="xsmall"
        ):
            if st.button("Details", key=f"details of {learner_id}", type="tertiary"):
                context.go("learner", learner=learner_id)
            if course.access.teaches and st.button(
                "Follow up", key=f"follow up {learner_id}", disabled=view.replay
            ):
                follow_up.dialog(course, view, learner_id)
    return slot
