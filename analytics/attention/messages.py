"""A message that a teacher can start from."""

import re

import pandas as pd

from analytics.attention import reasons as why
from analytics.course import CourseView
from analytics.course.ledger import work
from analytics.plan import PINNED, plan, work_owed

# A learner reads these, so they hold no rank and no comparison with classmates.
OPENINGS = {
    why.NEVER_STARTED: "I haven't seen you in {course} yet. Have you been able to get in?",
    why.QUIET: "I haven't seen you in {course} for a little while, and I wanted to check in.",
    why.ABSENT: "I have missed you in {course} lately, and I wanted to check in.",
    why.ZEROS: "Some of your work in {course} scored zero. Shall we look at it together?",
    why.MISSING: "I don't have all of your work for {course} yet, and I wanted to check in.",
    why.BEHIND: "There is some of {course} to catch up on, and I'd like to help you plan it.",
    why.FALLING: "Your last mark in {course} was lower than usual. Shall we look at it together?",
    why.LOW_MARKS: "Your last work in {course} looked hard going. Shall we look at it together?",
}
MOST_TITLES = 3
NO_REASON = "I wanted to see how you are getting on in {course}."


def draft(view: CourseView, learner_id: str) -> str:
    learner = view.learner(learner_id)
    theirs = why.reasons(view).get(learner.name, ())
    opening = (OPENINGS[theirs[0].kind] if theirs else NO_REASON).format(course=view.course)
    name = re.sub(rf" \(({re.escape(learner_id)}|\d+)\)$", "", learner["name"])  # a namesake's tag
    lines = [f"Hello {name},", opening]
    kinds = {reason.kind for reason in theirs}
    tasks, owed = work(view, learner_id), work_owed(view, learner_id)
    if owed and why.MISSING in kinds and why.NEVER_STARTED not in kinds:
        lines.append(f"Still to come from you: {_titles(owed)}.")
    if drafts := list(tasks["title"][tasks["state"] == "uploaded"]):
        lines.append(f"You have uploaded but not yet submitted: {_titles(drafts)}.")
    steps = plan(view, learner_id, 1)
    for step in steps.itertuples():
        reason = "" if step.rule == PINNED else f" {step.reason}."
        link = f" {step.url}" if pd.notna(step.url) else ""
        lines.append(f"A good next step is “{step.title}”.{reason}{link}")
    all_is_well = not (theirs or drafts or tasks["missing"].any())
    if steps.empty and all_is_well and pd.isna(learner["withdrawn"]):
        lines.append("You are up to date with the work so far.")
    lines.append("If anything is getting in the way, tell me and we will work it out.")
    return "\n\n".join(lines)


def _titles(titles: list[str]) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(titles) - MOST_TITLES} more" if len(titles) > MOST_TITLES else ""
    return ", ".join(f"“{title}”" for title in titles[:MOST_TITLES]) + more
