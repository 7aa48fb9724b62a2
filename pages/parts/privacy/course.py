"""Exporting and erasing one learner, or a whole course."""

import pandas as pd
import streamlit as st

from analytics.course import col
from analytics.people import erasure
from analytics.people.family_copy import called, family_copy
from analytics.people.identity.erased import Mention
from analytics.people.research_copy import research_copy
from analytics.store.course import Course
from analytics.store.directory import Place
from analytics.wording import counted, with_id
from pages.widgets import context, show

OLDER_COPIES = "Backups and exports made earlier still hold it: delete or replace them."


def one_learner(course: Course) -> None:
    people = course.people()
    # The id always shows here: erasing a namesake by mistake cannot be undone.
    ids = people[col.LEARNER]
    labels = list(map(with_id, people["name"].fillna(ids), ids))
    learner_id = context.choose_learner(people.assign(name=labels))
    whom = f"{course.course_id} {learner_id}"
    has_others = sum(other.access.names for other in course.workspace.courses()) > 1
    everywhere = has_others and st.checkbox("Include their other courses", key=f"all {whom}")
    also = _choose_courses(erasure.elsewhere(course, learner_id), whom) if everywhere else []
    show.heading("Give them a copy")
    show.text(
        f"A page that a parent can read, of all that {'each' if also else 'this'} course holds on "
        "them, notes included. Classmates' full names are taken out of notes and answers. Check "
        "for first names before you hand it over."
    )
    show.download(
        "Download all that is held",
        "One learner",
        "zip",
        lambda: family_copy(course, learner_id, also),
        about=called(course, learner_id),
    )
    show.heading("Erase them")
    show.text(
        "They go from every file, note and result, and do not come back if an old file is "
        f"added again. This cannot be undone. {OLDER_COPIES}"
    )
    if st.checkbox("I want to erase this person", key=f"erase {whom}"):
        found = erasure.elsewhere(course, learner_id)
        places = [*found.to_erase(also), (course, learner_id)]
        plans = [erasure.preview(place, their_id) for place, their_id in places]
        if any(plan.others for plan in plans):
            show.text("A course that was split into terms loses them in every term.")
        going = [*(place.name for place, _ in places), *(n for plan in plans for n in plan.others)]
        show.text(f"They go from {', '.join(f'“{name}”' for name in going)}.")
        if staying := [f"“{other.name}”" for other, _ in found.places if other.name not in going]:
            show.note(f"They stay in {', '.join(staying)}.")
        chosen = [_choose_mentions(*at, p.mentions) for at, p in zip(places, plans, strict=True)]
        # A click on one list of courses must not be taken for another.
        if st.button("Erase for good", type="primary", key=f"erase {whom} from {going}"):
            for (place, their_id), mentions in zip(places, chosen, strict=True):
                erasure.erase(place, their_id, mentions)
            context.hold(learner=None)
            show.saved(f"Erased from {counted(len(going), 'course')}. {OLDER_COPIES}")


def _choose_courses(found: erasure.Elsewhere, whom: str) -> list[Place]:
    for caution in found.cautions:
        show.caution(caution)
    if not found.places:
        show.note("No other course that you can open has them, by their id or e-mail address.")
        return []
    by_label = {
        f"{other.name}: {with_id(member.name, member.learner_id)}": (other, member)
        for other, member in found.places
    }
    labels = list(by_label)
    chosen = st.multiselect("They are also in", labels, labels, key=f"also {whom} {labels}")
    return [by_label[label] for label in chosen]


def _choose_mentions(course: Course, learner_id: str, found: list[Mention]) -> list[Mention]:
    if not found:
        show.note(f"Nothing else in “{course.name}” mentions them.")
        return []
    show.text(
        f"These texts in “{course.name}” may mention them. Only those that are ticked will change. "
        "One that starts unticked may be an ordinary word, or mean someone else."
    )
    rows = pd.DataFrame(
        [(one.sure, one.place, *one.excerpts()) for one in found],
        columns=["Blank", "Where", "Now", "Would become"],
    )
    edited = st.data_editor(
        rows,
        disabled=list(rows.columns[1:]),
        hide_index=True,
        row_height=84,  # tall enough for Streamlit to wrap the text
        column_config={name: st.column_config.TextColumn(width=380) for name in rows.columns[2:]},
        # Ticks go by row number, so they must not outlive the list that they were made on.
        key=f"mentions {course.course_id} {learner_id} {hash(tuple(found))}",
    )
    return [one for one, ticked in zip(found, edited["Blank"], strict=True) if ticked]


def whole_course(course: Course) -> None:
    if course.access.individuals:
        show.heading("A copy for research")
        show.text(
            "Tables with a code for each learner, and no names, e-mail addresses or notes. "
            "Someone who knows the class could still recognise a child, so share it with care."
        )
        show.download(
            "Download a copy without names",
            "Research copy",
            "zip",
            lambda: research_copy(course),
        )
    if course.access.teaches or course.workspace.viewer.manages:
        show.heading("Delete this course")
        show.text(f"All its data, notes and links go. This cannot be undone. {OLDER_COPIES}")
        sure = st.checkbox("I want to delete this course", key=f"delete {course.course_id}")
        if sure and st.button("Delete for good", type="primary"):
            course.workspace.delete_course(course.name)
            show.saved(f"Deleted “{course.name}”.")
