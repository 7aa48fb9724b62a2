"""The end-of-term PDF on a course's material. It names no learner."""

import pandas as pd

from analytics import wording
from analytics.course import DAY, CourseView, aggregate
from analytics.course.calendar import data_end
from analytics.output import pdf
from analytics.progress import collapse, material
from analytics.progress.outlook import assumed_end, pace_sentence

MOST_ROWS = 300
# The columns of the material table that a teacher reads, on paper and on the screen.
HEADINGS = {
    "title": "Item",
    "opened": "Opened",
    "reach": "Of the class",
    "earlier_reach": "Last term",
    "came_back": "Came back",
    "repeats": "Repeat visits",
    "not_handed_in": "Opened, not handed in",
    "stalled_after": "Stopped after it",
    "note": "Note",
}


def readable(view: CourseView) -> tuple[pd.DataFrame, dict[str, str]]:
    """`material` with its flags in words, and the headings of the columns that hold anything."""
    table = material.material(view)
    note = table["flag"].map({flag: words for flag, (words, _) in material.SIGNS.items()})
    table["note"] = note.astype("str").fillna("")
    return table, {name: words for name, words in HEADINGS.items() if table[name].notna().any()}


@aggregate
def material_report(view: CourseView) -> bytes:
    """The few items worth changing, the reach of all of them, and the whole table."""
    from analytics.progress.charts import reach_chart  # Altair is slow to import

    (table, headings), found = readable(view), material.worth_changing(view)
    learners, through = wording.counted(len(view.learners), "learner"), data_end(view) - DAY
    first, second = material.material_sentence(view), pace_sentence(view)
    if collapse(view):
        first, second = second, first
    blocks = [
        pdf.title(view.course, f"Material · {learners} · data through {wording.day(through)}"),
        pdf.answer(first),
        pdf.paragraph(second),
        *map(pdf.note, filter(None, [*view.left_out.sentences(view.period), assumed_end(view)])),
    ]
    if len(found):
        numbered = [f"{number}. {title}" for number, title in enumerate(found["title"], start=1)]
        columns = {"title": "To check", "finding": "Why", "advice": "To try"}
        blocks.append(pdf.table(found.assign(title=numbered), columns, [3, 4, 4]))
    if rest := material.the_rest(view):
        blocks.append(pdf.note(rest))
    picture = reach_chart(table, found).properties(width=640, height=150)
    blocks += [pdf.heading("Every item"), pdf.chart(picture, "Share who opened each item")]
    if len(table) > MOST_ROWS:
        first = table.sort_values("flag", key=pd.Series.isna, kind="stable").index[:MOST_ROWS]
        left = wording.counted(len(table) - MOST_ROWS, "item")
        blocks.append(pdf.note(f"Left out: {left}, which the table under Progress has."))
        table = table[table.index.isin(first)]
    shares = table[["reach", "earlier_reach"]].map("{:.0%}".format, na_action="ignore")
    widths = [{"title": 3.6, "note": 2.2}.get(name, 1.15) for name in headings]
    blocks.append(pdf.table(table.assign(**shares), headings, widths))
    blocks.append(pdf.note(f"{material.METHOD} {view.audience.note}"))
    footer = pdf.footer("For staff only", simulated=view.settings.simulated)
    return pdf.render(f"{view.course}: material", blocks, footer)
