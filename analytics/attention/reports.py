"""The class's week as a PDF, for staff. It names no style."""

from contextlib import suppress

import pandas as pd

from analytics import wording
from analytics.attendance.charts import class_chart
from analytics.attention import followups, listing
from analytics.attention.changes import earlier
from analytics.attention.class_news import in_words
from analytics.attention.reasons import reasons
from analytics.course import CourseView
from analytics.errors import NotEnoughData
from analytics.marks import by_item
from analytics.marks.charts import spread_by_item
from analytics.output import pdf
from analytics.plan import next_steps
from analytics.progress import course_core, outlook
from analytics.progress.charts import checkpoints_chart
from analytics.progress.stalls import stalls

CHART_WIDTH = 640
MOST_NAMES = 40


def class_report(view: CourseView) -> bytes:
    """For staff: who needs attention and why, what came of earlier contacts, and the class."""
    table = listing.attention(view)
    learners = wording.counted(len(view.enrolled), "learner")
    about = f"The week · {learners} enrolled"
    if listing.has_records(view):
        about += f" · {view.records.dateline()}"
    blocks = [pdf.title(view.course, about), pdf.answer(listing.headline(view))]
    blocks += map(pdf.note, [*view.left_out.sentences(view.period), *listing.cautions(view)])
    blocks += _changes(view, table) + _list(view, listing.the_list(view)) + _contacts(view)
    if view.events.empty:
        blocks += _marks_and_lessons(view)
    else:
        with suppress(NotEnoughData):
            blocks += _pace(view)
    footer = pdf.footer("For staff only", simulated=view.settings.simulated)
    return pdf.render(f"{view.course}: the week", blocks, footer)


def _changes(view: CourseView, table: pd.DataFrame) -> list[pdf.Block]:
    lines = [f"{label}: {value}. {change}".strip() for label, value, change, *_ in in_words(view)]
    if len(recovered := table["name"][table["change"] == listing.RECOVERED]):
        lines.append(f"Recovered: {wording.listed(recovered, MOST_NAMES)}")
    return [pdf.bullets(lines)] if listing.has_records(view) else []


def _marks_and_lessons(view: CourseView) -> list[pdf.Block]:
    charts = {}
    if (work := by_item(view))["mean"].notna().any():
        charts["Marks"] = spread_by_item(work)
    if len(view.attendance):
        charts["Attendance"] = class_chart(view).properties(height=130)
    return [
        block
        for name, chart in charts.items()
        for block in (pdf.heading(name), pdf.chart(chart.properties(width=CHART_WIDTH), name))
    ]


def _list(view: CourseView, flagged: pd.DataFrame) -> list[pdf.Block]:
    if flagged.empty:
        return []
    rows = flagged.head(MOST_NAMES)
    tags = rows["severity"] + (", " + rows["change"] if earlier(view) else "")
    rows = rows.assign(
        title=next_steps(view, rows),
        name=rows["name"] + "\n(" + tags + ")",
        reasons=["\n".join(map(str, reasons(view)[row])) for row in rows.index],
    )
    blocks = [
        pdf.table(rows, {"name": "Learner", "reasons": "Why", "title": "Next step"}, [2, 8, 2.2])
    ]
    if len(flagged) > len(rows):
        blocks.append(pdf.note(f"And {len(flagged) - len(rows):,} more, listed under This week."))
    return [*blocks, pdf.note(listing.CAVEAT)]


def _contacts(view: CourseView) -> list[pdf.Block]:
    rows = followups.after_contact(view).head(MOST_NAMES)
    columns = {"name": "Learner", "contacted": "Contacted", "result": "Since then"}
    table = pdf.table(rows.assign(contacted=rows["contacted"].map(wording.day)), columns)
    return [pdf.heading("After contact"), table] if len(rows) else []


def _pace(view: CourseView) -> list[pdf.Block]:
    core, sentence = course_core(view), outlook.outlook(view).sentence
    chart = checkpoints_chart(outlook.pace_lines(view), core.verb).properties(
        width=CHART_WIDTH, height=150
    )
    blocks = [pdf.heading("Pace"), pdf.chart(chart, sentence), pdf.paragraph(sentence)]
    stops = [
        f"{stall.title}: {stall.stopped:,} of the {stall.reached:,} who did it"
        for stall in stalls(view).query("stopped > 1").head(3).itertuples()
    ]
    blocks.append(pdf.note(core.definition))
    return blocks + ([pdf.heading("Where learners stop"), pdf.bullets(stops)] if stops else [])
