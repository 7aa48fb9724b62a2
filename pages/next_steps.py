"""What each learner should do next, with the teacher's say over it."""

import streamlit as st

from analytics.course import col
from analytics.plan import choosable, overview, why_no_list
from analytics.recommend.track_record import track_record
from pages.parts.next_steps import choices
from pages.widgets import context, printing, show

ONE_ROOM = 40  # learners: a class this small is shown whole
MOST_GROUPS = 20

course, view = context.open_course("Next steps")
can_choose = course.access.teaches and not view.replay


def class_plans() -> bytes:
    from analytics.plan.printout import class_plans

    return class_plans(view)


words, buttons = st.columns([6, 1], vertical_alignment="center")
with words:
    show.answer(overview.headline(view), overview.basis(view))
with buttons, st.container(horizontal=True, horizontal_alignment="right"):
    about = (
        "The help groups, for you. Then each learner's plan, on a slip to cut out and hand over."
    )
    printing.offer("Print", "Next steps", class_plans, about)


def whole_class() -> None:
    steps = overview.class_table(view)
    columns = {"name": "Learner", "title": "Next step", "reason": "Why", "then": "After that"}
    show.table(steps, "Next steps", columns, height="content" if len(steps) <= ONE_ROOM else 560)
    show.offer_csv(
        "Plans",
        lambda: overview.named_plans(view),
    )


def help_groups() -> None:
    groups = overview.help_groups(view)
    if groups.empty:
        show.notice("No two learners have the same next step.")
        return
    show.note(
        "Those who share a next step can be helped together. Those who are behind come first."
    )
    for group in groups.head(MOST_GROUPS).itertuples():
        with st.container(border=True, gap="xxsmall"):
            show.heading(f"{group.title} · {group.section} · {group.learners:,} learners")
            show.text(group.names)
    if len(groups) > MOST_GROUPS:
        show.note(f"The download has {len(groups) - MOST_GROUPS:,} more.")
    show.offer_csv("Help groups", lambda: groups)


def one_learner() -> None:
    # Someone who withdrew may be in hand from another page, and must not turn into a classmate.
    people = view.learners
    in_hand = people[col.LEARNER] == context.held("learner")
    learner_id = context.choose_learner(people[people["withdrawn"].isna() | in_hand])
    lines = overview.named_plans(view, learner_id)
    if lines.empty:
        show.notice(why_no_list(view, learner_id))
    else:
        columns = {"section": "To do", "title": "Step", "reason": "Why"}
        show.table(lines, "Plan", columns, height="content")
    if learner_id not in set(view.enrolled[col.LEARNER]):
        return
    for sentence in overview.idle_pins(view, learner_id):
        show.note(sentence)
    if can_choose and choosable(view):
        choices.for_learner(course, view, learner_id)


def pins_and_blocks() -> None:
    if can_choose:
        choices.for_anyone(course, view)
    elif course.access.teaches:
        show.note("Clear the replay date to change pins and blocks.")
    choices.standing(course, view, can_choose)


def record() -> None:
    from analytics.recommend.charts import track_record_chart

    found = track_record(view)
    show.note("A forecast of what each learner will open chooses between steps that are equal.")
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
        "Each week is replayed from what was known on its first morning, for the learners who "
        "went on to open something new. Foreseeing a click is no evidence of better learning: "
        "only a trial can show that."
    )


sections = {"Whole class": whole_class, "Help groups": help_groups, "One learner": one_learner}
if choosable(view):
    sections["Pins and blocks"] = pins_and_blocks
if len(view.events):
    sections["Track record"] = record
show.tabs(sections, "next steps")
