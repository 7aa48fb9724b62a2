"""People whom the files could not be joined on, and joins that were wrong."""

from functools import partial

import pandas as pd
import streamlit as st

from analytics.course import col
from analytics.errors import NotEnoughData
from analytics.people import matches
from analytics.store.course import Course
from analytics.wording import counted
from pages.widgets import show
from pages.widgets.drafts import Draft

MOST_QUESTIONS = 30
SOMEONE_ELSE = ""  # no learner has this id


def ask(course: Course, names: dict[str, str]) -> None:
    """The matches that wait for the teacher's word, if there are any."""
    if not (waiting := matches.suggestions(course)):
        return
    draft = Draft(f"suggestions {course.course_id}", {"asked": waiting[:MOST_QUESTIONS]})
    answers = {}
    with draft.form(border=True):
        show.heading("Who is who?")
        show.note("Answer those that you are sure of. We will not ask those again.")
        # An answer belongs to its question's number, so one that is settled since leaves a gap.
        for number, one in enumerate(draft["asked"], 1):
            if one in waiting and (chosen := _question(draft, one, number, names)) is not None:
                answers[one] = chosen or None
        if later := len(set(waiting) - set(draft["asked"])):
            show.note(f"{counted(later, 'more question')} will follow these.")
        if draft.button("Save answers", type="primary"):
            if not answers:
                raise NotEnoughData("No question has been answered.")
            matches.answer(course, answers)
            show.saved(f"Saved {counted(len(answers), 'answer')}.")


def _question(
    draft: Draft, asked: matches.Suggestion, number: int, names: dict[str, str]
) -> str | None:
    words, control = st.columns([5, 2], vertical_alignment="center")
    with words:
        show.text(f"{asked.about} may be {' or '.join(names[id_] for id_ in asked.candidates)}.")
    several = len(asked.candidates) > 1
    labels = names if several else {asked.candidates[0]: "Same person"}
    return draft.field(
        control.selectbox if several else partial(control.radio, horizontal=True),
        f"Answer {number}",
        [*asked.candidates, SOMEONE_ELSE],
        None,
        format_func=lambda id_: labels.get(id_, "Someone else"),
        label_visibility="collapsed",
    )


def by_hand(course: Course, names: dict[str, str]) -> None:
    strays = matches.unmatched(course)
    if len(strays):
        _unmatched(strays, names)
    _join(course, names, first=strays[col.LEARNER].tolist())
    _separate(course, names)


def _unmatched(strays: pd.DataFrame, names: dict[str, str]) -> None:
    where = {"roster": "on the class list", "log": "in the log"}.get(
        strays["missing_from"].iloc[0], "in the other files"
    )
    show.heading(f"Not found {where}")
    show.note("They may be there under another name. They count as learners either way.")
    rows = strays.assign(name=strays[col.LEARNER].map(names))
    show.table(rows, "Unmatched people", {"name": "Name", "files": "Found in"})


def _join(course: Course, names: dict[str, str], first: list[str]) -> None:
    show.heading("Two names are one person")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        one = st.selectbox(
            "This person", list(dict.fromkeys([*first, *names])), None, names.__getitem__
        )
        other = st.selectbox("is the same as", list(names), None, names.__getitem__)
        if st.button("Match", disabled=not (one and other)) and one and other:
            matches.match(course, [(one, other)])
            show.saved(f"{names[one]} and {names[other]} are now one person.")


def _separate(course: Course, names: dict[str, str]) -> None:
    seen = matches.appearances(course).drop_duplicates("record", keep="last")
    joined = seen[seen.duplicated(col.LEARNER, keep=False)]
    if joined.empty:
        return
    show.heading("One name is two people")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        ids = joined[col.LEARNER].unique().tolist()
        learner_id = st.selectbox(
            "This name", sorted(ids, key=names.__getitem__), None, names.__getitem__
        )
        theirs = joined[joined[col.LEARNER] == learner_id]
        labels = {
            row.Index: f"{row.called}, in {row.file_name}"
            + ("" if pd.isna(row.line) else f", line {row.line:.0f}")
            for row in theirs.itertuples()
        }
        row = st.selectbox("is not", list(labels), None, labels.__getitem__)
        if st.button("Separate", disabled=row is None) and learner_id:
            matches.separate(course, learner_id, *theirs.loc[row, ["import_id", "person"]])
            show.saved("They are now two people.")
