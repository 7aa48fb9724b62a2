"""The tab of Marks that shows the register, and one learner's part of it."""

from analytics.attendance import by_lesson, charts, headline, learner_sentence, register
from analytics.course import CourseView
from analytics.wording import counted
from pages.widgets import show, tables


def draw(view: CourseView) -> None:
    show.answer(headline(view), register.overall(view))
    if doubt := register.unlisted(view):
        show.caution(doubt)
    show.chart(charts.class_chart(view), "Attendance at each lesson")
    rows = register.standing(view)
    runs = rows["in_a_row"]
    now = ("Missed the last " + runs.astype("str")).mask(runs == 1, "Missed the last one")
    now = now.where(runs > 0, "")
    colours: dict = dict.fromkeys(now[runs == 1], "soon") | dict.fromkeys(now[runs > 1], "urgent")
    columns = {
        "name": "Learner",
        "rate": show.percent("Attendance"),
        "now": tables.tagged("Now", colours),
        "latest": "Latest lessons",
        "absent": "Absent",
        "late": "Late",
        "excused": "Excused",
        "sessions": "Lessons",
    }
    rows = rows.assign(now=now, latest=rows["latest"].str.replace(" ", "\N{NO-BREAK SPACE}"))
    show.table(rows, "Attendance by learner", columns)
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
