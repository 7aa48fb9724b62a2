"""The class's plans on paper: the help groups for staff, then a slip for each learner."""

import pandas as pd

from analytics import wording
from analytics.course import CourseView, col
from analytics.output import pdf
from analytics.plan import overview
from analytics.plan.steps import plan


def class_plans(view: CourseView) -> bytes:
    """The first page is for staff. A slip names no other learner, and no style."""
    dated = dateline(view)
    blocks = [pdf.title("Next steps", dated), pdf.answer(overview.headline(view))]
    blocks.append(pdf.note(f"{overview.basis(view)} Keep this page: it is for staff only."))
    if len(groups := overview.help_groups(view)):
        columns = {"title": "Shared first step", "section": "To do", "names": "Learners"}
        blocks += [pdf.heading("Help groups"), pdf.table(groups, columns, [3, 1.7, 7])]
    plans, nothing = dict(iter(plan(view).groupby(col.LEARNER))), plan(view)[:0]
    slips = [
        [
            pdf.heading(learner.name),
            pdf.note(dated),
            steps_block(view, learner.learner_id, plans.get(learner.learner_id, nothing)),
        ]
        for learner in view.enrolled.sort_values("name").itertuples()
    ]
    blocks += [pdf.page_break(), pdf.cards(slips)]
    footer = pdf.footer("Private", simulated=view.settings.simulated)
    return pdf.render(f"{view.course}: next steps", blocks, footer)


def dateline(view: CourseView) -> str:
    """The course, and how far its records reach. With none, the day of printing."""
    said = view.records.dateline() if view.records.through else wording.day(view.now)
    return f"{view.course} · {said}"


def steps_block(view: CourseView, learner_id: str, steps: pd.DataFrame) -> pdf.Block:
    """One learner's rows of `plan`, as a numbered list."""
    if steps.empty:
        return pdf.paragraph(overview.why_no_list(view, learner_id))
    return pdf.bullets(list(steps["title"] + " – " + steps["reason"]), numbered=True)
