"""The class list: what waits for a decision, then everyone, whom the teacher can correct."""

from datetime import date
from functools import partial

import pandas as pd
import streamlit as st

from analytics.course import col
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.ingest.receipt import standing, to_check
from analytics.people import class_list
from analytics.store import people as stored
from analytics.store.course import Course
from analytics.wording import counted
from pages.parts.people import links, matches
from pages.parts.privacy.course import one_learner
from pages.widgets import context, show
from pages.widgets.drafts import Draft

COLUMNS = {
    "name": "Name",
    "role": st.column_config.SelectboxColumn("Role", options=class_list.ROLES, required=True),
    "group": st.column_config.TextColumn("Group"),
    "withdrawn": show.day("Left on"),
}
IF_KNOWN = {"last_event": show.day("Last seen"), "why": "Why this role"}


def draw(course: Course) -> None:
    people, held = class_list.everyone(course), stored.summary(course)
    show.answer(standing(course.name, held), to_check(held))
    names = people.set_index(col.LEARNER)["name"].to_dict()
    if names:
        for section in (partial(matches.ask, course, names), partial(_leavers, course)):
            with show.problem_in_place():
                section()
        with show.problem_in_place():
            _table(course, people)
    show.folded("Add learners by name", partial(_add, course), expanded=not names)
    if held.learners and (server := context.public_url()):
        show.folded("Give learners a link to their own page", partial(links.draw, course, server))
    if names:
        show.folded("Join two names, or separate them", partial(matches.by_hand, course, names))
        show.folded("Download or erase one learner's data", partial(one_learner, course))


def _leavers(course: Course) -> None:
    """Only the teacher's word withdraws anyone."""
    proposals = class_list.proposed_withdrawals(course)
    if proposals.empty:
        return
    names = proposals.set_index(col.LEARNER)["name"].to_dict()
    draft = Draft(f"leavers {course.course_id}", {"names": names})
    # A click never withdraws someone who was proposed since.
    names = {learner_id: names[learner_id] for learner_id in draft["names"] if learner_id in names}
    with draft.form(border=True):
        show.heading("Have they left?")
        columns = {"name": "Name", "reason": "Why we ask", "since": show.day("Since")}
        show.table(proposals, "Proposed withdrawals", columns)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            ids, today = list(names), course.now().date()
            chosen = draft.field(st.multiselect, "These learners", ids, ids, format_func=names.get)
            day = draft.field(
                st.date_input, "left on", today, date(1990, 1, 1), format="YYYY-MM-DD", width=150
            )
            if draft.button("Withdraw them", type="primary", disabled=not chosen):
                class_list.withdraw(course, chosen, day)
                show.saved(f"Withdrew {counted(len(chosen), 'learner')}. Their work is kept.")
            if draft.button("They are still here", disabled=not chosen):
                class_list.keep(course, chosen)
                show.saved(f"Kept {counted(len(chosen), 'learner')} in the class.")


def _table(course: Course, people: pd.DataFrame) -> None:
    show.offer_csv("Class list", lambda: people)
    show.note("Double-click a role, a group or “Left on” to change it. Staff are not counted.")
    draft = Draft(f"people {course.course_id}", {"rows": people.set_index(col.LEARNER)})
    rows, names = draft["rows"], draft["rows"]["name"].to_dict()
    columns = COLUMNS | {name: look for name, look in IF_KNOWN.items() if rows[name].notna().any()}
    with draft.form():
        edited = draft.grid(
            rows,
            "The class list",
            column_order=list(columns),
            column_config=columns,
            disabled=[name for name in rows if name not in class_list.CORRECTABLE],
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = draft.field(
                st.multiselect, "Put these learners", list(names), format_func=names.get
            )
            group = draft.field(st.text_input, "into the group", width=220).strip()
            save = draft.button("Save changes", type="primary")
        if save:
            if bool(chosen) != bool(group):
                raise AnalyticsError(
                    "Setting a group needs both the learners and the group's name.",
                    "Nothing was saved yet.",
                )
            changes = draft.cell_edits("rows", edited[list(class_list.CORRECTABLE)], "name")
            for learner_id in chosen:
                changes.setdefault(learner_id, {})["group"] = group
            if not changes:
                raise NotEnoughData("Nothing has been changed.")
            class_list.correct(course, changes)
            show.saved(f"Saved the changes to {counted(len(changes), 'person', 'people')}.")


def _add(course: Course) -> None:
    draft = Draft(f"add learners {course.course_id}")
    with draft.form(width=560):
        names = draft.field(st.text_area, "Learners who are in no file yet, one name a line")
        if draft.button("Add to the class"):
            class_list.add_learners(course, names.splitlines())
            show.saved("Added. Files that you add later will find them by name.")
