"""Do groups differ, what did learners think, and do recommendations help?"""

from functools import partial

from pages.parts.compare import groups, surveys, trial
from pages.widgets import context, show

if not context.workspace().courses():
    show.title("Compare")
    groups.draw(None)
else:
    course, view = context.open_course("Compare", dated=False, individuals=False)
    sections = {groups.TAB: partial(groups.draw, view)}
    for name, part in (("Surveys", surveys), ("Trial", trial)):
        if part.offered(course, view):
            sections[name] = partial(part.draw, course, view)
    show.tabs(sections, "compare")
