"""The list itself: a card for each name, and beside it what changed."""

from html import escape

import pandas as pd
import streamlit as st

from analytics.attention import (
    A_HANDFUL,
    BETTER,
    CAVEAT,
    NEW,
    SEVERITIES,
    WORSE,
    earlier,
    followups,
    last_weeks,
    the_list,
)
from analytics.attention.reasons import gravest_first, reasons
from analytics.course import CourseView, col
from analytics.store.course import Course
from pages.parts.this_week import follow_up, news
from pages.widgets import names, paging, show

ALL = "all"
TAGS = {NEW: "New", WORSE: "↓ Worse", BETTER: "↑ Better"}


def draw(course: Course, view: CourseView) -> None:
    flagged = the_list(view)
    memory = followups.memory(view).reindex(flagged.index)
    flagged = flagged.assign(place=range(1, len(flagged) + 1), memory=memory)
    if earlier(view) is None:  # then everyone is new, which is no news
        flagged = flagged.assign(change=None)
    changed = news.as_html(view)
    listing, beside = st.columns([3.2, 1]) if changed else (st.container(), None)
    if beside:
        beside.html(changed)
    with listing:
        if len(flagged) > A_HANDFUL:
            _cards(course, view, _narrowed(flagged, f"part of the list {course.course_id}"))
        elif len(flagged):
            _cards(course, view, flagged)
    show.offer_csv("Attention list", lambda: flagged)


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


def _cards(course: Course, view: CourseView, flagged: pd.DataFrame) -> None:
    rows, key = range(len(flagged)), f"names {course.course_id}"
    shown, slots = flagged[: len(paging.first(rows, key, A_HANDFUL))], {}
    with st.container(gap="xsmall", key="cards"):
        for row, learner in shown.iterrows():
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                slots[row] = st.empty()
                slots[row].html(_card(view, learner, "…"))
                button = f"follow up {learner[col.LEARNER]}"
                if follow_up.is_open(course, view) and st.button("Follow up", key=button):
                    follow_up.dialog(course, view, learner[col.LEARNER])
    paging.more(rows, key, A_HANDFUL)
    if view.replay and course.access.teaches:
        show.note(follow_up.IN_THE_PAST)
    show.note(CAVEAT)

    # Last, so that the list is on screen while the recommender is fitted.
    from analytics.plan import NO_STEP, UP_TO_DATE, next_steps

    steps = next_steps(view, shown).replace([NO_STEP, UP_TO_DATE], "none for now")
    for row, learner in shown.iterrows():
        slots[row].html(_card(view, learner, steps[row]))


def _card(view: CourseView, learner: pd.Series, step: str) -> str:
    name = names.link(learner[col.LEARNER], learner["name"])
    tags = names.severity_tag(learner["severity"])
    if learner["change"] in TAGS:
        tags += f'<span class="sp-tag">{TAGS[learner["change"]]}</span>'
    lead, *others = (escape(one.brief) for one in gravest_first(reasons(view)[learner.name]))
    memory = f"<i>{learner['memory']}.</i> " if pd.notna(learner["memory"]) else ""
    pictures = "".join(
        f'<p class="sp-picture">{bars}<small>{label}</small></p>'
        for label, values in last_weeks(view, learner.name).items()
        if (bars := show.bars(values, top=1))
    )
    return (
        f'<div class="sp-card"><div><h2 class="sp-name">{learner["place"]}. {name}{tags}</h2>'
        f'<p class="sp-why">{" · ".join([f"<b>{lead}</b>", *others])}</p>'
        f'<p class="sp-note">{memory}Next step: {escape(step)}</p></div>{pictures}</div>'
    )
