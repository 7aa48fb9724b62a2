"""What do the marks, the questions and the register say to do?"""

from functools import partial

from analytics.errors import NotEnoughData
from pages.parts.marks import learners
from pages.widgets import context, show

course, view = context.open_course("Marks")
sections = {}
if len(view.submissions):
    sections["Learners"] = learners.draw
if not sections:
    raise NotEnoughData("There are no marks yet.", "Add a gradebook, a quiz or a register.")
show.tabs({name: partial(draw, course, view) for name, draw in sections.items()}, "marks")
