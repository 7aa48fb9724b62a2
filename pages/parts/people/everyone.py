"""The whole list, in which the teacher corrects roles, groups and withdrawals."""

import streamlit as st

from analytics.course import col
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.people import class_list
from analytics.store.course import Course
from analytics.wording import counted
from pages.widgets import show
from pages.widgets.drafts import Draft

GROUPS_SET = "groups set"
COLUMNS = {
    "name": "Name",
    "role": st.column_config.SelectboxColumn("Role", options=class_list.ROLES, required=True),
    "group": st.column_config.TextColumn("Group"),
    "withdrawn": st.column_config.DateColumn("Left on", format="D MMM YYYY"),
    "why": "Why this role",
    "events": "Actions",
    "last_event": show.day("Last seen"),
}


def draw(course: Course) -> None:
    people = class_list.everyone(course)
    show.note(
        "Double-click a role, group or date to change it. Staff are left out of every figure."
    )
    draft = Draft(f"people {course.course_id}", {"rows": people.set_index(col.LEARNER)})
    with st.form(draft.key, border=False):
        edited = st.data_editor(
            draft["rows"],
            column_order=list(COLUMNS),
            column_config=COLUMNS,
            disabled=[name for name in people if name not in class_list.CORRECTABLE],
            hide_index=True,
            placeholder="–",
        )
        save = draft.button("Save changes", type="primary")
        names = draft["rows"]["name"].to_dict()
        # A new key empties these after a save, so that the next one does not repeat it.
        key = f"group {course.course_id} {st.session_state.get(GROUPS_SET, 0)}"
        # In the same form, so that either button saves all that was typed.
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.multiselect("Put these learners", list(names), None, names.__getitem__, key)
            group = st.text_input("into the group", key=f"{key} name", width=220).strip()
            save |= st.form_submit_button("Set group")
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
            st.session_state[GROUPS_SET] = st.session_state.get(GROUPS_SET, 0) + bool(chosen)
            show.saved(f"Saved the changes to {counted(len(changes), 'person', 'people')}.")
    show.offer_csv("Class list", lambda: people)


def add(course: Course) -> None:
    draft = Draft(f"add learners {course.course_id}", {"people": len(course.people())})
    # More people give the form a new key, so it empties only once they are safely saved.
    with st.form(f"{draft.key} {draft['people']}", border=False):
        names = st.text_area("Learners who are in no file yet, one name on each line")
        if draft.button("Add to the class", type="primary"):
            class_list.add_learners(course, names.splitlines())
            show.saved("Added. Files that you add later will find them by name.")
