"""What did learners think, and do groups see it differently?"""

from contextlib import suppress

import streamlit as st

from analytics.errors import NotEnoughData
from analytics.stats.ratings import survey_names
from analytics.stats.surveys import headline
from pages.parts import surveys_results, surveys_setup
from pages.widgets import context, show

course, view = context.open_course("Surveys", dated=False, individuals=False)
names = survey_names(view)
if not names:
    show.notice(
        "This course has no survey answers yet. Add a Google or Microsoft Forms export under "
        "Set up › Add data, or ask one of these on learners' own pages."
    )
    surveys_setup.templates()
    st.stop()

survey = st.selectbox("Survey", names, width=360) if len(names) > 1 else names[0]
with suppress(NotEnoughData):  # each tab says what is missing, and Questions can mend it
    show.answer(headline(view, survey))
sections = {
    "Answers": lambda: surveys_results.answers(view, survey),
    "Metrics": lambda: surveys_results.metrics(view, survey),
    "Compare groups": lambda: surveys_results.groups(course, view, survey),
    "Questions": lambda: surveys_setup.questions(course, view, survey),
    "Templates": surveys_setup.templates,
}
if not course.access.teaches:
    del sections["Questions"]
show.tabs(sections, "surveys")
