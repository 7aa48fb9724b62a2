"""What do the marks, the questions and the register say to do?"""

from collections.abc import Callable
from functools import partial

from analytics.marks import findings, gradebook, headline, require_work
from analytics.marks.questions import quizzes
from pages.parts.marks import attendance, learners, questions, work
from pages.widgets import context, show

course, view = context.open_course("Marks")
sections: dict[str, Callable] = {}
if len(gradebook.tasks(view)):
    show.answer(headline(view), findings.standing(view))
    sections |= {"Learners": learners.draw, "Each piece of work": work.results}
if len(quizzes(view)):
    sections["Questions"] = questions.draw
if len(view.attendance):
    sections["Attendance"] = attendance.draw
if len(view.scores) and len(view.events):
    sections["Activity and marks"] = work.activity
if len(view.assessments) and course.access.teaches:
    sections["Weights and dates"] = work.setup
if not sections:
    require_work(view)
show.tabs({name: partial(draw, course, view) for name, draw in sections.items()}, "marks")
