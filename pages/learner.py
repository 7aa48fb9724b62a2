"""One learner, opened from Learners or from a card: what happened, and what next?"""

from functools import partial

import streamlit as st

from analytics.attention.reasons import reasons
from analytics.learners import summary
from analytics.learners.charts import charts
from pages.parts.learner import details
from pages.parts.marks import attendance
from pages.parts.this_week import follow_up
from pages.widgets import context, printing, show

course, view = context.open_course("Learner")


def their_page() -> bytes:
    from analytics.learners.printout import learner_reports

    return learner_reports(view, [learner_id])


with st.container(horizontal=True, vertical_alignment="bottom"):
    learner_id = context.choose_learner(view.learners)
    if course.access.teaches and st.button("Follow up", type="primary", disabled=view.replay):
        follow_up.dialog(course, view, learner_id)
    about = "Fit to hand to a learner or a parent: no rank, no style label and none of your notes."
    printing.offer("Print their page", "Learner's page", their_page, about)
    if st.button("All learners", type="tertiary", icon=":material/arrow_back:"):
        context.go("learners")
if course.access.teaches and view.replay:
    show.note("Clear the replay date to follow up: nobody can be contacted in the past.")

show.answer(*summary(view, learner_id))
if theirs := reasons(view).get(view.learner(learner_id).name):
    st.html(follow_up.as_html(theirs))

pictures, aside = st.columns([3, 2], gap="large")
with pictures:
    for title, chart in charts(view, learner_id).items():
        show.chart(chart, title)
    attendance.draw_learner(view, learner_id)
with aside:
    show.heading("Next steps")
    steps = st.container()
    details.notes(view, learner_id)

sections = {
    "Work and marks": details.marks,
    "Whole plan": details.whole_plan,
    "Preferences": details.preferences,
    "In their own words": details.own_words,
}
if view.events.empty and view.submissions.empty and len(view.attendance):
    del sections["Work and marks"]
show.tabs({name: partial(draw, view, learner_id) for name, draw in sections.items()}, "learner")
# Last, so that the rest is on screen while the recommender is fitted.
with steps:
    details.first_steps(view, learner_id)
