"""The tab of Marks that shows every learner against every piece of work."""

from analytics.course import CourseView
from analytics.marks import averages
from analytics.store.course import Course
from pages.widgets import show


def draw(course: Course, view: CourseView) -> None:
    columns = {"name": "Learner", "average": show.number("Average (%)", 0), "missing": "Missing"}
    show.table(averages(view), "Marks", columns)
