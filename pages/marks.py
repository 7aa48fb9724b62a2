"""What do the marks, the questions and the register say to do?"""

from functools import partial

from analytics.marks import gradebook, require_work
from analytics.marks.questions import quizzes
from pages.parts.marks import attendance, learners, questions, work
from pages.widgets import context, show

course, view = context.open_course("Marks")
has_work = len(gradebook.tasks(view)) > 0
offered = {
    "Learners": has_work and partial(learners.draw, view),
    "Work": (has_work or work.can_weigh(course, view)) and partial(work.draw, course, view),
    "Questions": len(quizzes(view)) > 0 and partial(questions.draw, view),
    "Attendance": len(view.attendance) > 0 and partial(attendance.draw, view),
}
sections = {name: draw for name, draw in offered.items() if draw}
if not sections:
    require_work(view)
show.tabs(sections, "marks")
