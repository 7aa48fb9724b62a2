"""What a template's fields hold for each learner, the messages, and the record of contact."""

from collections.abc import Sequence
from datetime import datetime
from textwrap import shorten
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analytics import wording
from analytics.attendance import rates
from analytics.attention import followups
from analytics.attention import reasons as why
from analytics.course import CourseView, cached, col
from analytics.course.ledger import UPLOADED, ledger
from analytics.errors import AnalyticsError
from analytics.learners import good_marks, went_well
from analytics.marks import averages
from analytics.messages import mail, recipients, templates
from analytics.messages.recipients import Group
from analytics.messages.templates import Template
from analytics.names import first_name, untagged
from analytics.plan import PINNED, UP_TO_DATE, first_steps, without_a_step, work_owed
from analytics.store.entries import FollowUp

if TYPE_CHECKING:
    from analytics.store.course import Course

# A learner reads these, so they hold no rank and no comparison with classmates.
OPENINGS = {
    why.NEVER_STARTED: "I haven't seen you in {course} yet. Have you been able to get in?",
    why.QUIET: "I haven't seen you in {course} for a while, and I wanted to check in.",
    why.MISSING: "I don't have all of your work for {course} yet, and I wanted to check in.",
    why.BEHIND: "There is some of {course} to catch up on, and I'd like to help you plan it.",
    why.FALLING: "Your marks in {course} have dipped lately. Shall we look at them together?",
    why.LOW_MARKS: "Some of the work in {course} looks hard going. Shall we look at it together?",
    why.ZEROS: "I wanted to check in about your marks in {course}. Shall we look at them together?",
    why.ABSENT: "I have missed you in some lessons of {course}, and I wanted to check in.",
}
NO_REASON = "I wanted to see how you are getting on in {course}."
ALL_IS_WELL = f"{NO_REASON} You are up to date with the work so far."
REFERRAL = 2  # contacts, after which another message is unlikely to be enough


def messages(
    view: CourseView,
    *,
    missing: str | None = None,
    reason: str | None = None,
    learner_ids: Sequence[str] | None = None,
    template: str | None = None,
) -> pd.DataFrame:
    """learner_id, name, email, subject, body, contacts (so far): a draft for each, by name.

    They are for those who owe the work `missing`, or have a `reason`, or are named; else for the
    attention list. `template` is a template's text, whose first line may be "Subject: ...".
    """
    return filled(*prepared(view, missing, reason, learner_ids, template))


def prepared(
    view: CourseView,
    missing: str | None,
    reason: str | None,
    learner_ids: Sequence[str] | None,
    template: str | None,
) -> tuple[pd.DataFrame, Template]:
    """The `fields` and the template that the arguments of `messages` stand for."""
    if sum(given is not None for given in (missing, reason, learner_ids)) > 1:
        raise AnalyticsError("Choose by missing work, by reason or by learner, and by only one.")
    if missing is not None:
        group = recipients.owing(view, missing)
    elif reason is not None:
        group = recipients.with_reason(view, reason)
    elif learner_ids is not None:
        named = [learner_ids] if isinstance(learner_ids, str) else learner_ids
        group = Group("", tuple(dict.fromkeys(named)))
    else:
        group = recipients.on_the_list(view)
    usual = templates.on_offer(view)[usual_template(group)]
    return fields(view, group), usual if template is None else templates.parse(template)


def usual_template(group: Group) -> str:
    return templates.WELL_DONE if group.reason == recipients.IMPROVED else templates.CHECKING_IN


@cached
def fields(view: CourseView, group: Group) -> pd.DataFrame:
    """For each of the group: learner_id, learner (their name as shown), email, contacts, and a
    column for each of `templates.FIELDS`, which is empty where it has nothing true to say."""
    rows = pd.Index(view.learners[col.LEARNER]).get_indexer(group.learner_ids)
    for at in np.flatnonzero(rows < 0):
        view.learner(group.learner_ids[at])  # which says that there is nobody of that id
    people, book = view.learners.iloc[rows], ledger(view)
    steps, owed = first_steps(view, people).to_dict("index"), work_owed(view, people)
    contacts = _unanswered(view).to_dict("index")
    is_clear = (without_a_step(view, people) == UP_TO_DATE) & people["withdrawn"].isna()
    is_clear &= bool(book.items["owed_from"].notna().any())
    titles, found = book.items["title"].to_numpy(), why.reasons(view.released)
    praise, good = went_well(view).to_dict(), good_marks(view.released).to_dict("index")
    away, missed = why.days_away(view).to_numpy(), rates(view)["absent"].to_numpy()
    average = averages(view.released)["average"].to_numpy()
    zeros = why.zero_marks(view.released).groupby("learner")["title"].unique().to_dict()

    def theirs(row: int, learner_id: str, name: str, email: str) -> dict[str, object]:
        step, contact = steps.get(learner_id, {}), contacts.get(row, {"times": 0})
        unsubmitted = titles[book.state[row] == UPLOADED]
        # Someone who was ticked by hand may not share the group's reason.
        work = [group.work] if group.work and group.work in titles[book.missing[row]] else []
        kinds = [why.MISSING] * len(work) + [reason.kind for reason in found.get(row, ())]
        opening = NO_REASON if step or len(unsubmitted) or not is_clear[row] else ALL_IS_WELL
        if kinds:
            opening = OPENINGS.get(group.reason if group.reason in kinds else kinds[0], NO_REASON)
        is_failing = why.LOW_MARKS in followups.keys_of(found.get(row, ()))
        contacted = contact["contacted"] if contact["times"] else None
        greeting = mail.as_name(first_name(name, learner_id))
        values = {
            "first_name": greeting,
            "name": mail.as_name(untagged(name, learner_id)) if greeting else "",
            "course": view.course,
            "missing": _quoted(list(dict.fromkeys([*owed.get(learner_id, []), *work]))),
            "work": _quoted(work),
            "unsubmitted": _quoted(unsubmitted),
            "zeros": _quoted(zeros[row] if why.ZEROS in kinds else []),
            "next_step": _quoted([step["title"]] if step else []),
            "link": step["url"] if pd.notna(step.get("url")) else "",
            "times_contacted": str(contact["times"]) if contact["times"] >= REFERRAL else "",
            "days_since_contact": str((view.today - contacted.date()).days) if contacted else "",
            "not_started": view.course if why.NEVER_STARTED in kinds else "",
            "days_away": f"{away[row]:.0f}" if why.QUIET in kinds else "",
            "lessons_missed": f"{missed[row]:.0f}" if why.ABSENT in kinds else "",
            "low_average": f"{average[row]:.0f}%" if is_failing else "",
            "good_mark": "“{title}” ({percent:.0f}%)".format_map(good[row]) if row in good else "",
            "last_contact": view.day(contacted) if contacted else "",
            "opening": opening.replace("{course}", view.course),
            "why": f"{step['reason']}." if step and step["rule"] != PINNED else "",
            "went_well": praise[row],
        }
        return {field: mail.one_line(value) for field, value in values.items()} | {
            col.LEARNER: learner_id,
            "learner": name,
            "email": mail.address(email) or mail.address(learner_id),
            "contacts": contact["times"],
        }

    table = [theirs(*person) for person in people[[col.LEARNER, "name", "email"]].itertuples()]
    return pd.DataFrame(
        table, columns=[col.LEARNER, "learner", "email", "contacts", *templates.FIELDS]
    )


def filled(values: pd.DataFrame, template: Template) -> pd.DataFrame:
    """The table that `messages` gives, from that of `fields`."""
    templates.check(template)
    rows = values.astype("object").to_dict("records")
    subjects = [templates.fill(template.subject, row) or row["course"] for row in rows]
    return pd.DataFrame(
        {
            col.LEARNER: values[col.LEARNER].astype("str"),
            "name": values["learner"].astype("str"),
            "email": values["email"].astype("str"),
            "subject": pd.array([mail.one_line(subject) for subject in subjects], "str"),
            "body": pd.array([templates.fill(template.body, row) for row in rows], "str"),
            "contacts": values["contacts"].astype("int64"),
        }
    )


def gets_one(values: pd.DataFrame, template: Template) -> pd.Series:
    """For each row of `fields`, whether any line of the message applies. It fills nothing in."""
    applies = pd.Series(False, values.index)
    for needed in {templates.needed(line) for line in template.body.splitlines() if line.strip()}:
        applies |= (values[list(needed)] != "").all(axis=1)
    return applies


def cautions(values: pd.DataFrame, template: Template) -> list[str]:
    """What to know before sending this template to those whose `fields` these are."""
    said, everyone = [], values["learner"]
    if len(names := everyone[values["contacts"] >= REFERRAL]):
        said.append(
            f"You have been in touch twice or more with {wording.listed(names, 5)}. Another "
            "message may not be enough: think of a referral to a tutor or to support staff."
        )
    # A line with one field is meant to go when that is empty. With several, it may be a surprise.
    for line in template.body.splitlines():
        if len(needed := sorted(templates.needed(line))) < 2:
            continue
        empty = values[needed] == ""
        if (partly := empty.any(axis=1) & ~empty.all(axis=1)).any():
            which = " or ".join(f"{{{name}}}" for name in needed if empty[name][partly].any())
            whom = wording.listed(everyone[partly], 5)
            said.append(
                f"The line “{shorten(line, 50, placeholder='…')}” is left out for {whom}: there is "
                f"nothing to put in {which}. Give that field a line of its own."
            )
    if len(names := everyone[~gets_one(values, template)]):
        said.append(
            f"No line of the message applies to {wording.listed(names, 5)}, so they get none."
        )
    return said


def record(course: "Course", learner_ids: Sequence[str]) -> datetime:
    """Mark them all as contacted, or none. Returns the time, by which `undo` knows them."""
    now = course.now()
    followups.follow_up(course, list(learner_ids), followups.CONTACTED, now)
    return now


def undo(course: "Course", time: datetime | None = None) -> int:
    """Forget the contacts recorded at this time, or else the latest. Returns their number."""
    rows = course.view().entries["followups"]
    times = rows["time"][rows["action"] == followups.CONTACTED]
    if times.empty:
        return 0
    time = time or times.max().to_pydatetime()
    course.save(FollowUp.removal(action=followups.CONTACTED, time=time))
    return int((times == time).sum())


def _unanswered(view: CourseView) -> pd.DataFrame:
    """The contacts whose reason still stands, or of which nothing has come."""
    table = followups.after_contact(view)
    table["times"] = np.maximum(table["times"], table["result"] != followups.RESUMED)
    return table[table["times"] > 0]


def _quoted(titles: Sequence[str] | np.ndarray) -> str:
    """With no word between them, so that they fit a sentence in any language."""
    return ", ".join(f"“{title}”" for title in titles)
