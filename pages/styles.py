"""What mix is this class, how sure are we, and what could Wednesday's lesson do with it?"""

from functools import partial

from analytics.styles.balance import any_known
from analytics.styles.profiles import EVIDENCE_NOTE
from analytics.styles.study_groups import saved_places
from analytics.styles.use import use_clusters
from pages.parts.styles import learners, lesson, overview
from pages.widgets import context, show

course, view = context.open_course("Learning styles", individuals=False)
access, known = course.access, any_known(view)
editable = access.teaches and not view.replay

tabs = {}
if known or len(use_clusters(view)) or not access.teaches:
    tabs["The class"] = partial(overview.draw, view)
if known and access.individuals:
    tabs["Learners"] = partial(learners.draw, course, view, editable)
elif access.teaches:
    tabs["Ask the class"] = partial(learners.ask_first, course, view, editable)
if access.individuals and (known or (access.names and saved_places(view))):
    tabs["Plan a lesson"] = partial(lesson.draw, course, view, editable)
show.tabs(tabs, "styles")
show.note(EVIDENCE_NOTE)
