"""What each learner should do next, with the teacher's say over it."""

from html import escape

import pandas as pd
import streamlit as st

from analytics.plan import CATCH_UP, NEXT, REVISIT, SECTIONS, choice_effects, choosable, overview
from analytics.wording import counted, listed
from pages.parts.next_steps import choices
from pages.widgets import context, names, printing, show
from pages.widgets.tables import Html

MOST_GROUPS, MOST_NAMES = 20, 40
COLOURS = {SECTIONS[CATCH_UP]: "soon", SECTIONS[REVISIT]: "plain", SECTIONS[NEXT]: "fine"}

course, view = context.open_course("Next steps")
names.listen()


def class_plans() -> bytes:
    from analytics.plan.printout import class_plans

    return class_plans(view)


def tag(section: str) -> str:
    return f'<span class="sp-tag sp-{COLOURS[section]}">{section}</span>'


def some_of(everyone: str) -> str:
    return escape(listed(everyone.split("; "), MOST_NAMES))


def cells(rows: pd.DataFrame) -> dict[str, list[object]]:
    return {
        "section": [Html(tag(one)) if pd.notna(one) else None for one in rows["section"]],
        "title": [
            Html(f"<b>{escape(row.title)}</b> <small>{escape(row.reason)}</small>")
            for row in rows.itertuples()
        ],
    }


def each_learner() -> None:
    columns = {"name": "Learner", "section": "To do", "title": "Next step", "then": "After that"}
    names.table(names.found(overview.class_table(view)), "Next steps", columns, cells)
    show.offer_csv("Plans", lambda: overview.named_plans(view))


def help_groups() -> None:
    cards = (
        f'<div><h2 class="sp-name">{escape(group.title)}{tag(group.section)}</h2>'
        f"<p><b>{counted(group.learners, 'learner')}:</b> {some_of(group.names)}</p></div>"
        for group in groups.head(MOST_GROUPS).itertuples()
    )
    show.note("These learners share a next step, so you can help them together.")
    st.html(f'<div class="sp-groups">{"".join(cards)}</div>')
    if len(groups) > MOST_GROUPS:
        show.note(f"The download has {len(groups) - MOST_GROUPS:,} more.")
    show.offer_csv("Help groups", lambda: groups)


def record() -> None:
    from analytics.recommend.charts import track_record_chart
    from analytics.recommend.track_record import track_record

    found = track_record(view)
    show.text("Between equal steps, StudyPath picks the one that the learner is likeliest to open.")
    show.text(found.sentence)
    show.chart(track_record_chart(view), "Track record")
    columns = {
        "week": show.day("Week from"),
        "method": "List",
        "learners": "Learners",
        "suggested": show.number("Suggested", 1),
        "opened": show.number("Opened", 1),
    }
    show.table(found.weeks, "Track record", columns)
    show.note(
        "Each week uses only what was known on its first morning, and counts the learners who "
        "then opened something new. A click is no proof of learning: only a trial can show that."
    )


with st.container(horizontal=True, vertical_alignment="center", key="answer"):
    show.answer(overview.headline(view), overview.basis(view))
    about = "The help groups, for you. Then each learner's plan, on a slip to cut out."
    printing.offer("Print", "Next steps", class_plans, about)

groups, sections = overview.help_groups(view), {"Each learner": each_learner}
if len(groups):
    show.tiles(
        [
            show.Tile(f"{one.section}: {one.title}", f"{one.learners:,} learners")
            for one in groups.head(4).itertuples()
        ]
    )
    sections["Help groups"] = help_groups
if len(choice_effects(view)) or (course.access.teaches and not view.replay and choosable(view)):
    sections["Pins and blocks"] = lambda: choices.draw(course, view)
show.tabs(sections, "next steps")
if len(view.events):
    show.folded("Details", record)
