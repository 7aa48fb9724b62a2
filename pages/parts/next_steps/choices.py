"""Pinning and blocking, for one learner or for everyone."""

import streamlit as st

from analytics.course import CourseView, col
from analytics.plan import choice_effects, choosable
from analytics.plan.pins import effect
from analytics.recommend import choices
from analytics.store.course import Course
from pages.widgets import show

EFFECT = "A pin puts an item first until it is done. A block keeps it out of the plan."
ELSEWHERE = "To do either for one learner, click their name."
DONE = {choices.PIN: "Pinned", choices.BLOCK: "Blocked"}


def draw(course: Course, view: CourseView, learner_id: str | None = None) -> None:
    can_choose = course.access.teaches and not view.replay
    if can_choose:
        _choose(course, view, learner_id)
    table = choice_effects(view)
    if learner_id:
        table = table[table[col.LEARNER].fillna(learner_id) == learner_id]
    if table.empty:
        return
    table = table.assign(choice=table["choice"].map(DONE))
    columns = {
        "choice": "Choice",
        "title": "Item",
        "name": "For",
        "time": show.day("Since"),
        "effect": "What it does",
    }
    show.table(table, "Pins and blocks", columns)
    if not can_choose:
        return
    made = {
        (row.resource_id, row.learner_id if isinstance(row.learner_id, str) else None): (
            f"{row.choice} for {row.name}: {row.title}"
        )
        for row in table.itertuples()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox("No longer wanted", list(made), None, made.__getitem__)
        if st.button("Take back", disabled=chosen is None) and chosen:
            choices.take_back(course, *chosen)
            show.saved("Taken back.")


def _choose(course: Course, view: CourseView, learner_id: str | None) -> None:
    titles, label = choosable(view), f"Pin or block for {'them' if learner_id else 'everyone'}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        item = st.selectbox(label, titles, None, titles.__getitem__, placeholder="Choose an item")
        for words, icon, save in (("Pin", "keep", choices.pin), ("Block", "block", choices.block)):
            if st.button(words, icon=f":material/{icon}:", disabled=item is None) and item:
                save(course, item, learner_id)
                whom = view.learner(learner_id)["name"] if learner_id else "everyone"
                does = effect(course.view(), words.lower(), item, learner_id)[1]
                show.saved(f"{DONE[words.lower()]} “{titles[item]}” for {whom}. {does}")
    show.note(EFFECT if learner_id else f"{EFFECT} {ELSEWHERE}")
