"""Is the class on pace, which material is not working, and which paths do learners take?"""

from analytics.progress.completion import require_log
from analytics.progress.outlook import has_pace
from pages.parts.progress import completion, material, paths
from pages.widgets import context, show

course, view = context.open_course("Progress", individuals=False)
require_log(view)
sections = {"Completion" if has_pace(view) else "Activity": lambda: completion.draw(view)}
if len(view.resources):
    sections["Material"] = lambda: material.draw(view)
    if view.audience.individuals:
        sections["Paths"] = lambda: paths.draw(view)
show.tabs(sections, "progress")
