"""Study groups and the solo topic, to adjust and to print."""

from dataclasses import asdict, dataclass, replace
from random import randrange

import pandas as pd
import streamlit as st

from analytics.course import CourseView, col
from analytics.store.course import Course
from analytics.styles.sheets import study_group_sheet
from analytics.styles.study_groups import (
    StudyGroupSettings,
    arrangement,
    deal_again,
    grouping_summary,
    place_name,
    places,
    save_study_groups,
    saved_places,
    saved_state,
    study_groups,
)
from analytics.wording import counted
from pages.widgets import printing, show
from pages.widgets.drafts import Draft


@dataclass(frozen=True)
class NewDeal:
    """Held in the session, so that the saved groups stand until the teacher saves these."""

    size: int
    within_roster_groups: bool
    places: dict[str, int]


def draw(course: Course, view: CourseView, editable: bool) -> None:
    rows = study_groups(view)
    new = st.session_state.get(_key(course)) if editable else None
    if new:
        rows["place"] = rows[col.LEARNER].map(new.places).fillna(rows["place"]).astype("int64")
    mixed = ", each with a mix of earlier marks" * bool(view.learners["prior_score"].count())
    show.answer(
        grouping_summary(rows),
        f"Learners who prefer to work with others (Active) are put in groups{mixed}.",
    )
    if new:
        replaces = " Saving them replaces those that learners see now."
        show.caution(f"These new groups are not saved.{replaces if saved_places(view) else ''}")
        if st.button("Discard the new groups"):
            del st.session_state[_key(course)]
            show.saved("The new groups are discarded.")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.notice(saved_state(view))
            about = (
                "A card for each group with its task, and one for those alone. It names no styles."
            )
            printing.offer(
                "Print the groups", "Study groups", lambda: study_group_sheet(view), about
            )
    columns = {"title": "Where", "learners": "Learners", "names": "Who"}
    listed = arrangement(rows)
    show.table(listed.assign(names=listed["names"].map(", ".join)), "Study groups", columns)
    if editable:
        shown = rows.set_index(col.LEARNER)
        show.folded("Change or save the groups", lambda: _adjust(course, view, shown, new))


def _adjust(course: Course, view: CourseView, shown: pd.DataFrame, new: NewDeal | None) -> None:
    saved = view.setting(StudyGroupSettings)
    rule = new or saved
    rows = shown[["name", "prefers"]].assign(place=shown["place"].map(place_name))
    by_name = {place_name(place): place for place in places(shown)}
    fields = asdict(_with_rule(saved, rule)) | {"rows": rows, "places": by_name}
    draft = Draft(f"study groups {course.course_id}", fields)
    with draft.form():
        left, right = st.columns([3, 2], gap="large")
        where = st.column_config.SelectboxColumn(
            "Where", options=list(draft["places"]), required=True
        )
        with left:
            edited = draft.grid(
                draft["rows"],
                "Each learner's place",
                column_config={"name": "Learner", "prefers": "Prefers", "place": where},
                disabled=["name", "prefers"],
            )
        with right:
            task = draft.field(st.text_area, "The groups' task", draft["group_task"], max_chars=600)
            topic = draft.field(
                st.text_area, "The topic for those on their own", draft["solo_topic"], max_chars=600
            )
            size = draft.field(st.number_input, "Learners in a group", 2, 12, draft["size"])
            within = view.learners["group"].nunique() > 1 and draft.field(
                st.checkbox, "Do not mix the class list's groups", draft["within_roster_groups"]
            )
            with st.container(horizontal=True):
                save = draft.button("Save groups", type="primary")
                again = draft.button("Mix again")
    if not (save or again):
        return
    settings = StudyGroupSettings(
        **draft.merged(asdict(StudyGroupSettings(size, within, task, topic)))
    )
    edits, numbers = draft.cell_edits("rows", edited, "name"), by_name | draft["places"]
    moves = {learner_id: numbers[cells["place"]] for learner_id, cells in edits.items()}
    chosen, kept = shown["place"].to_dict() | moves, ""
    if again or (size, within) != (draft["size"], draft["within_roster_groups"]):
        chosen = deal_again(view, settings, chosen, moves, randrange(1, 2**32))
        kept = f" We kept your {counted(len(moves), 'move')}." * bool(moves)
        if again or saved_places(view):
            course.save(_with_rule(settings, saved))  # the task and the topic
            st.session_state[_key(course)] = NewDeal(
                settings.size, settings.within_roster_groups, chosen
            )
            show.saved(f"The groups are mixed again. Check them, then save.{kept}")
    save_study_groups(course, settings, chosen, course.now())
    st.session_state.pop(_key(course), None)
    show.saved(f"The groups are saved.{kept}")


def _with_rule(
    settings: StudyGroupSettings, rule: NewDeal | StudyGroupSettings
) -> StudyGroupSettings:
    return replace(settings, size=rule.size, within_roster_groups=rule.within_roster_groups)


def _key(course: Course) -> str:
    return f"new deal {course.course_id}"
