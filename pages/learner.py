"""One learner, opened by their name on any screen: what happened, and what next?"""

from functools import partial

import streamlit as st

from analytics.learners import summary, work_and_marks
from analytics.plan import choosable
from pages.parts.learner import details
from pages.parts.next_steps import choices
from pages.parts.this_week import follow_up
from pages.widgets import context, printing, show

course, view = context.open_course("Learner")


def their_page() -> bytes:
    from analytics.learners.printout import learner_reports

    return learner_reports(view, [learner_id])


with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    learner_id = context.choose_learner(view.learners)
    if follow_up.is_open(course, view) and st.button("Follow up", type="primary"):
        follow_up.dialog(course, view, learner_id)
    about = "Fit to hand to a learner or a parent: no rank, no style label and none of your notes."
    printing.offer("Print their page", "Learner's page", their_page, about)
    if st.button("All learners", type="tertiary", icon=":material/arrow_back:"):
        context.go("learners")
if course.access.teaches and view.replay:
    show.note(follow_up.IN_THE_PAST)

lead, others, _ = summary(view, learner_id)
show.answer(lead, others)

can_act = follow_up.is_open(course, view) and view.learner(learner_id).name in view.enrolled.index
sections = {
    "Overview": (details.overview, True),
    "Work and marks": (details.marks, len(work_and_marks(view, learner_id))),
    "Pins and blocks": (choices.draw, can_act and choosable(view)),
    "Preferences": (details.preferences, details.poles(view, learner_id)),
    "Their own page": (details.own_page, can_act),
}
offered = {name: draw for name, (draw, works) in sections.items() if works}
show.tabs({name: partial(offered[name], course, view, learner_id) for name in offered}, "learner")
