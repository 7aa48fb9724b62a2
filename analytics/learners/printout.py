"""A page for each learner, to hand to them or their family."""

from collections.abc import Sequence

import pandas as pd

from analytics import wording
from analytics.attendance import learner_sentence
from analytics.attendance.charts import learner_chart
from analytics.course import CourseView, col
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.learners.charts import charts
from analytics.learners.record import NO_RECORD, work_and_marks
from analytics.learners.summary import summary
from analytics.output import pdf
from analytics.plan import plan
from analytics.plan.printout import dateline, steps_block

CHART_WIDTH = 640
MOST_PAGES = 400
MOST_MARKS = 10


def learner_reports(view: CourseView, learner_ids: Sequence[str] | None = None) -> bytes:
    """A page for each of these learners, or for everyone enrolled, to hand to them or a parent.

    It holds no rank, no teacher's note, no hidden mark and nothing about any other child.
    """
    if learner_ids is None:
        learner_ids = list(view.enrolled.sort_values("name")[col.LEARNER])
    if not len(learner_ids):
        raise NotEnoughData(
            "Nobody is enrolled in this course.", "Add a class list or any records."
        )
    if len(learner_ids) > MOST_PAGES:
        raise AnalyticsError(
            f"One PDF holds up to {MOST_PAGES} learners, and this would have {len(learner_ids):,}.",
            "Print the learners that you need one at a time.",
        )
    steps = plan(view, learner_ids[0] if len(learner_ids) == 1 else None)
    blocks = [
        block for learner_id in learner_ids for block in _page(view.released, learner_id, steps)
    ]
    footer = pdf.footer("Private", simulated=view.settings.simulated)
    return pdf.render(f"{view.course}: progress", blocks, footer)


def _page(view: CourseView, learner_id: str, steps: pd.DataFrame) -> list[pdf.Block]:
    lead, *rest = summary(view, learner_id)
    blocks = [pdf.page_break(), pdf.title(view.learner(learner_id)["name"], dateline(view))]
    blocks += [pdf.answer(lead), *(pdf.paragraph(words) for words in rest if words)]
    # The marks are in the table too, so their chart gives way to that of the log.
    for title, chart in list(charts(view, learner_id, most_marks=7).items())[:1]:
        blocks.append(pdf.chart(chart.properties(width=CHART_WIDTH, height=100), title))
    if lessons := learner_sentence(view, learner_id):
        chart = learner_chart(view, learner_id).properties(width=CHART_WIDTH)
        blocks.append(pdf.chart(chart, lessons))
    blocks += _work(work_and_marks(view, learner_id))
    ahead = steps_block(view, learner_id, steps[steps[col.LEARNER] == learner_id])
    return [*blocks, pdf.heading("What to do next"), ahead]


def _work(marks: pd.DataFrame) -> list[pdf.Block]:
    """The latest pieces, but missing work before any other."""
    if marks.empty:
        return []
    is_missing = marks["result"] == NO_RECORD
    rows = marks.loc[is_missing.sort_values(kind="stable").index[-MOST_MARKS:]].sort_index()
    rows = rows.assign(
        date=[wording.day(time) if pd.notna(time) else None for time in rows["date"]],
        percent=rows["percent"].map("{:.0f}%".format, na_action="ignore"),
        middle=rows["middle"].map("{:.0f}%".format, na_action="ignore"),
    )
    columns = {
        "title": "Work",
        "date": "Date",
        "result": "Result",
        "percent": "Mark",
        "middle": "Typical mark",
    }
    widths = dict(zip(columns, [5, 2.6, 2.6, 1, 1.9], strict=True))
    columns = {name: label for name, label in columns.items() if rows[name].notna().any()}
    table = pdf.table(rows, columns, [widths[name] for name in columns])
    some = f": {len(rows)} of {len(marks):,} pieces" if len(rows) < len(marks) else ""
    blocks = [pdf.heading(f"Work and marks{some}"), table]
    if is_missing.any():
        blocks.append(pdf.note("Missing means that the records show nothing. It may be on paper."))
    return blocks
