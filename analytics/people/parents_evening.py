"""A page to hand to a parent. It has no flag, rank, note or word on any other child."""

from analytics import wording
from analytics.course import DAY, WEEK, CourseView, col
from analytics.course.ledger import work
from analytics.errors import AnalyticsError
from analytics.marks.gradebook import averages, in_order
from analytics.output import pdf
from analytics.people.person import FINISHED, RUNNING, UNREAD, Person, courses_of

A_TERM = 20 * WEEK * DAY
LATEST_MARKS, MOST_MISSING = 3, 6
FIGURES = {"average": "Average mark", "attendance": "Attendance", "missing": "Work missing"}
MEANINGS = {
    "average": "The average is of the work marked so far, and is no final grade.",
    "attendance": "Attendance counts arriving late as present, and leaves out excused absences.",
}


def parents_page(person: Person) -> bytes:
    """Their running courses, and those that finished within a term of their latest record."""
    rows = courses_of(person)
    if len(unread := rows["course"][rows["status"] == UNREAD]):
        raise AnalyticsError(f"“{unread.iloc[0]}” cannot be read.", "Restore it, then print.")
    rows = rows[rows["status"].isin([RUNNING, FINISHED])]
    rows = rows[(rows["status"] == RUNNING) | (rows["latest"] >= rows["latest"].max() - A_TERM)]
    if rows.empty:
        raise AnalyticsError(f"{person.name} is enrolled in no course, so there is no page.")
    views = {at: person.places[at][0].view().released for at in rows.index}
    rows = rows.assign(average=[_average(views[at], id_) for at, id_ in rows[col.LEARNER].items()])
    known = {name: label for name, label in FIGURES.items() if rows[name].notna().any()}
    cells = rows.assign(
        average=rows["average"].map("{:.0f}%".format, na_action="ignore"),
        attendance=rows["attendance"].map("{:.0%}".format, na_action="ignore"),
        latest=rows["latest"].map(wording.day, na_action="ignore"),
    )
    columns = {"course": "Course", **known, "latest": "Latest record"}
    today = max(view.today for view in views.values())
    # The group and id keep two namesakes' pages from being swapped.
    about = ["Parents' evening", wording.day(today), *rows["group"].dropna()[:1], *person.ids[:1]]
    blocks = [
        pdf.title(person.name, " · ".join(about)),
        pdf.table(cells, columns, [2, *[1] * len(known), 1.4]),
        pdf.note(" ".join(said for name, said in MEANINGS.items() if name in known)),
    ]
    for at, view in views.items():
        if said := _in_words(view, rows[col.LEARNER][at]):
            blocks.append(pdf.paragraph(said, lead=view.course))
    blocks.append(pdf.heading("What we agreed"))
    footer = pdf.footer("For the learner and their family", simulated=person.simulated)
    return pdf.render(f"{person.name}: parents' evening", blocks, footer)


def _average(view: CourseView, learner_id: str) -> float:
    return float(averages(view)["average"][view.learner(learner_id).name])


def _in_words(view: CourseView, learner_id: str) -> str:
    marks = in_order(view).loc[lambda rows: rows[col.LEARNER] == learner_id].tail(LATEST_MARKS)
    latest = [f"{m.title} ({m.score:g} out of {m.max_score:g})" for m in marks.itertuples()]
    missing = work(view, learner_id).loc[lambda rows: rows["missing"], "title"].tolist()
    parts = {
        "Latest marks": wording.listed(latest),
        "Missing": wording.listed(missing, MOST_MISSING),
    }
    return " ".join(f"{label}: {some}." for label, some in parts.items() if some)
