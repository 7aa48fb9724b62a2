"""Printables about styles. Those that learners will see carry no style labels."""

from analytics.course import CourseView
from analytics.output import pdf
from analytics.styles.profiles import EVIDENCE_NOTE
from analytics.styles.questionnaire import FORM_INTRODUCTION, FORM_TITLE, NAME_QUESTION, QUESTIONS
from analytics.styles.routines import routine_table
from analytics.styles.study_groups import StudyGroupSettings, arrangement, study_groups, task_for


def question_sheet() -> bytes:
    """Two copies to a page, to be cut apart."""
    copy = [
        pdf.heading(FORM_TITLE),
        pdf.paragraph(f"{NAME_QUESTION}: {'_' * 48}"),
        pdf.note(f"Circle a or b. {FORM_INTRODUCTION}"),
    ]
    for number, question in enumerate(QUESTIONS, start=1):
        first, second = question.options
        copy += [
            pdf.answer(f"{number}. {question.text}"),
            pdf.paragraph(f"a\u2003{first}\nb\u2003{second}"),
        ]
    return pdf.render(FORM_TITLE, [pdf.cards([copy, copy], columns=1)])


def study_group_sheet(view: CourseView) -> bytes:
    """A card for each group, with its members and its task."""
    settings = view.setting(StudyGroupSettings)
    rows = arrangement(study_groups(view))
    groups, others = [], []
    for place, title, names in zip(rows["place"], rows["title"], rows["names"], strict=True):
        blocks = [pdf.heading(title), pdf.paragraph(", ".join(names))]
        blocks.append(pdf.paragraph(task_for(place, settings)))
        if place > 0:
            groups.append(blocks)
        else:
            others += blocks  # a long list of names must be free to run over the page
    cards = [pdf.cards(groups)] if groups else []
    return pdf.render("Study groups", [pdf.title("Study groups", _about(view)), *cards, *others])


def routine_sheet(view: CourseView) -> bytes:
    columns = {"cluster": "Cluster", "name": "Prefers", "routine": "Suggested activities"}
    blocks = [
        pdf.title("The 16 routines", _about(view)),
        pdf.table(routine_table(view), columns, widths=[1.3, 3.3, 13]),
    ]
    return pdf.render("The 16 routines", blocks, footer=EVIDENCE_NOTE)


def _about(view: CourseView) -> str:
    return view.course + (" · simulated data" if view.settings.simulated else "")
