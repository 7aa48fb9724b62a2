"""The whole class's plans at a glance, and what a teacher should know about them."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.course import CourseView, cached, col
from analytics.course.activity import learner_rows
from analytics.course.items import items
from analytics.errors import NotEnoughData
from analytics.names import by_name
from analytics.plan.pins import choice_effects
from analytics.plan.steps import CATCH_UP, NEXT, SECTIONS, plan, without_a_step
from analytics.progress import collapse, course_core, pace
from analytics.recommend.lists import enrolled_rows, in_control_arm
from analytics.recommend.ratings import lesson_of_resource
from analytics.styles.groupings import CLUSTER, caveat
from analytics.wording import counted

ORDER = "Your pins come first, then catching up, then this week's work, then the rest."
NOTHING_TO_DO = "Nothing to do for now"


@cached
def headline(view: CourseView) -> str:
    if (items(view).empty and view.attendance.empty) or view.enrolled.empty:
        raise NotEnoughData(
            "Next steps need both learners and something for them to do.",
            view.remedy("Add the course's log, marks or register, or a roster and an outline."),
        )
    steps, size, stopped = plan(view), len(view.enrolled), collapse(view)
    if steps.empty:
        return stopped or "Nobody has a next step for now."
    if stopped:  # what is owed goes by the class, so a count of it would mislead
        return stopped
    catching_up = np.unique(learner_rows(view, steps[steps["section"] == CATCH_UP]))
    if not (owing := len(catching_up)):
        return "Nobody has anything to catch up on."
    said = f"{owing:,} of {counted(size, 'learner')} {'has' if owing == 1 else 'have'} something"
    # Other screens count these as keeping up, so say how the two counts fit.
    keeping_up = pace(view)[course_core(view).keeping_up] & bool(len(view.events))
    a_little = int(keeping_up.iloc[catching_up].sum())
    return f"{said} to catch up on" + (
        f", {a_little:,} of them only a little." if a_little else "."
    )


def basis(view: CourseView) -> str:
    """What the plans go by."""
    if items(view).empty:
        return "These plans go by the register: the lessons that each learner has missed lately."
    if control := int(in_control_arm(view)[enrolled_rows(view)].sum()):
        return f"{ORDER} In the trial that is running, {control:,} get the course's own order."
    return ORDER


def why_no_list(view: CourseView, learner_id: str) -> str:
    left = view.learner(learner_id)["withdrawn"]
    if pd.notna(left):
        return f"This learner withdrew on {wording.day(left)}, so has no next steps."
    [state] = without_a_step(view, pd.DataFrame({col.LEARNER: [learner_id]}))
    return f"{state}: {NOTHING_TO_DO.lower()}."


def caveats(
    view: CourseView, lists: pd.DataFrame, method: str | None, learner_id: str | None
) -> list[str]:
    """What a reader of these lists should know about who is missing and how they were made."""
    found = [stopped] if (stopped := collapse(view)) else []
    if view.resources.empty if method else items(view).empty and view.attendance.empty:
        found.append("No resources are known yet. Import an access log or a catalogue.")
    elif without := len(enrolled_rows(view, learner_id)) - lists[col.LEARNER].nunique():
        whom = "this learner" if learner_id else counted(without, "learner")
        found.append(
            f"Nothing available is left to open for {whom}."
            if method
            else f"There is no next step for {whom} for now."
        )
    elif learner_id is not None and lists.empty:
        found.append(why_no_list(view, learner_id))
    if method == "cf-ratings" and not (lesson_of_resource(view) >= 0).any():
        found.append("No mark is linked to a resource, so these lists are in course order.")
    if method == "style-cluster" and (note := caveat(view, CLUSTER)):
        found.append(note)
    if method is None and in_control_arm(view)[enrolled_rows(view, learner_id)].any():
        found.append("A trial is running: learners in its control arm get course order.")
    return found + (idle_pins(view, learner_id) if method is None else [])


def idle_pins(view: CourseView, learner_id: str | None = None) -> list[str]:
    """A sentence for each pin that cannot act."""
    table = choice_effects(view)
    theirs = table[col.LEARNER].isna() | (table[col.LEARNER] == learner_id) | (learner_id is None)
    return [
        f"“{made.title}” is pinned for {made.name if pd.notna(made.learner_id) else 'everyone'}. "
        f"{made.effect}"
        for made in table[theirs].itertuples()
        if not made.acts
    ]


@cached
def class_table(view: CourseView) -> pd.DataFrame:
    """learner_id, name, group, section, title, reason, then: everyone's first two steps.

    By name. Someone with no step has no section.
    """
    steps = plan(view)
    first, second = (steps[steps["rank"] == rank].set_index(col.LEARNER) for rank in (1, 2))
    first = first.assign(section=first["section"].map(SECTIONS), then=second["title"])
    table = view.enrolled[[col.LEARNER, "name", "group"]]
    table = table.join(first[["section", "title", "reason", "then"]], col.LEARNER)
    table = table.fillna({"title": without_a_step(view, table), "reason": NOTHING_TO_DO})
    return by_name(table).reset_index(drop=True)


@cached
def help_groups(view: CourseView) -> pd.DataFrame:
    """title, section, learners, names: each first step that two or more share, the largest first.

    Those who are behind on a step are kept apart from those for whom it is simply next.
    """
    first = by_name(named_plans(view).query("rank == 1"))
    groups = first.groupby([col.RESOURCE, "title", "section"])["name"]
    table = groups.agg(learners="size", names="; ".join).reset_index().query("learners > 1")
    table = table.assign(on_track=table["section"] == SECTIONS[NEXT])
    table = table.sort_values(["on_track", "learners"], ascending=[True, False], ignore_index=True)
    return table[["title", "section", "learners", "names"]]


def named_plans(view: CourseView, learner_id: str | None = None) -> pd.DataFrame:
    """`plan`, with each learner's name and each section's heading."""
    table = plan(view, learner_id)
    names = table[col.LEARNER].map(view.learners.set_index(col.LEARNER)["name"])
    table.insert(1, "name", names)
    return table.assign(section=table["section"].map(SECTIONS))
