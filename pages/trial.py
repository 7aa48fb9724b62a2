"""Do recommendations help these learners? Set a randomised trial up, then read its result."""

from analytics.teaching.clock import local_now
from analytics.teaching.trial import Trial, assign_late_joiners
from pages.parts import trial_design, trial_reading
from pages.widgets import context

course, view = context.open_course("Trial", individuals=False)
today = local_now(view.settings).date()
if view.setting(Trial).started is None:
    trial_design.draw(course, view, today)
else:
    if course.access.teaches:
        assign_late_joiners(course)
    trial_reading.draw(course, course.view(context.held("date")), today)
