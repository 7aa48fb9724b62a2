"""What did learners think, and do groups see it differently?"""

from contextlib import suppress

import streamlit as st

from analytics.errors import NotEnoughData
from analytics.surveys import headline, survey_names
from pages.parts.surveys import results, setup
from pages.widgets import context, show

course, view = context.open_course("Surveys", dated=False, individuals=False)
names = survey_names(view)
if not names:
    show.notice(
        "This course has no survey answers yet. Add a Google or Microsoft Forms export under "
        "Set up › Data, or ask one of these on learners' own pages."
    )
    setup.templates()
    st.stop()

survey = st.selectbox("Survey", names, width=360) if len(names) > 1 else names[0]
with suppress(NotEnoughData):  # each tab says what is missing, and Questions can mend it
    show.answer(headline(view, survey))
sections = {
    "Answers": lambda: results.answers(view, survey),
    "Metrics": lambda: results.metrics(view, survey),
    "Compare groups": lambda: results.groups(view, survey),
    "Questions": lambda: setup.questions(course, view, survey),
    "Templates": setup.templates,
}
if not course.access.teaches:
    del sections["Questions"]
show.tabs(sections, "surveys")
