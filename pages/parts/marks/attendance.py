"""The tab of Marks that shows the register, and one learner's part of it."""

from analytics.attendance import by_lesson, charts, headline, learner_sentence, register
from analytics.course import CourseView
from analytics.wording import counted
from pages.widgets import show


def draw(view: CourseView) -> None:
    show.answer(headline(view), register.overall(view))
    if doubt := register.unlisted(view):
        show.caution(doubt)
    show.chart(charts.class_chart(view), "Attendance at each lesson")
    columns = {
        "name": "Learner",
        "rate": show.percent("Attendance"),
        "latest": "Latest lessons",
        "in_a_row": "Missed in a row",
        "absent": "Absent",
        "late": "Late",
        "excused": "Excused",
        "sessions": "Lessons",
    }
    show.table(register.standing(view), "Attendance by learner", columns)
    show.offer_csv("Attendance by lesson", lambda: by_lesson(view))
    key = " · ".join(f"{sign} {status}" for status, sign in register.SIGNS.items())
    gone = len(view.learners) - len(view.enrolled)
    show.note(
        f"{key}, with the newest on the right. Late counts as attending, and excused "
        "lessons are left out."
        + (f" The table leaves out {counted(gone, 'learner')} who withdrew." if gone else "")
    )


def draw_learner(view: CourseView, learner_id: str) -> None:
    """Nothing, for someone who is in no register."""
    if sentence := learner_sentence(view, learner_id):
        show.heading("Attendance")
        show.text(sentence)
        show.chart(charts.learner_chart(view, learner_id), "One learner's attendance")
