"""Who is in a class: roles, groups and withdrawals, as the teacher corrects them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

import pandas as pd

from analytics.course import calendar, col
from analytics.errors import AnalyticsError
from analytics.ingest.after_import import after_import
from analytics.names import name_key
from analytics.store import imports
from analytics.store import people as stored
from analytics.store.batch import BY_HAND, Batch
from analytics.store.course import Course
from analytics.store.entries import NO_TEXT, PersonCorrection, Stay
from analytics.wording import counted

ROLES = ("learner", "staff")
CORRECTABLE = ("role", "group", "withdrawn")


def everyone(course: Course) -> pd.DataFrame:
    """`Course.people`, staff first, with names fit to show and `why` each has their role.

    A learner's `last_event` is as other screens have it: none comes after the course's end.
    """
    people = course.people()
    ids, seen = people[col.LEARNER], stored.appearances(course).drop_duplicates(col.LEARNER)
    view = course.view()
    learners = view.learners.assign(last=calendar.seen(view)["last"]).set_index(col.LEARNER)
    told_apart, last = (
        learners[name].reindex(ids).set_axis(ids.index) for name in ("name", "last")
    )
    shown = people.assign(
        name=told_apart.fillna(people["name"]).fillna(ids),
        last_event=last.where(ids.isin(learners.index), people["last_event"]),
        why=ids.map(seen.set_index(col.LEARNER)["role_from"]).map(stored.WHY).astype("str"),
    )
    shown = shown.sort_values(["role", "name"], ascending=[False, True], ignore_index=True)
    return shown[[col.LEARNER, "name", "email", *CORRECTABLE, "why", "events", "last_event"]]


def proposed_withdrawals(course: Course) -> pd.DataFrame:
    """Learners who may have left, each with a `reason`. Nothing changes until `withdraw`."""
    return stored.leaving(course)


def keep(course: Course, learner_ids: Iterable[str]) -> None:
    """Turn down the proposed withdrawal of these learners."""
    proposals = proposed_withdrawals(course)
    kept = proposals[proposals[col.LEARNER].isin(list(learner_ids))]
    course.save(*map(Stay, kept[col.LEARNER], kept["since"]))


def withdraw(course: Course, learner_ids: Iterable[str], day: date) -> None:
    correct(course, {learner_id: {"withdrawn": day} for learner_id in learner_ids})


def correct(course: Course, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """Set `role`, `group` or `withdrawn`, by learner id. None clears a group or a withdrawal."""
    if unknown := set(changes) - set(course.people()[col.LEARNER]):
        raise AnalyticsError(
            f"“{course.name}” has nobody with the id “{min(unknown)}”.",
            "`studypath learners` lists the ids.",
        )
    corrections = []
    for learner_id, change in changes.items():
        fields = dict(change)
        if fields.get("role", "learner") not in ROLES:
            raise AnalyticsError(f"“{fields['role']}” is not a role.", "Choose learner or staff.")
        if "group" in fields:
            fields["group"] = " ".join((fields["group"] or NO_TEXT).split())
        if "withdrawn" in fields:
            fields["reinstated"] = fields["withdrawn"] is None
        corrections.append(PersonCorrection(learner_id, **fields))
    course.save(*corrections)
    course.workspace.log(
        "correct class list", course.name, counted(len(changes), "person", "people")
    )
    after_import(course)


def add_learners(course: Course, names: Iterable[str]) -> None:
    """Add people by name. They are kept as an import, so later files find them like anyone."""
    names = [tidy for name in names if (tidy := " ".join(name.split()))]
    taken = set(course.people()["name"].dropna().map(name_key))
    typed = Counter(map(name_key, names))
    for name in names:
        if (known := name_key(name) in taken) or typed[name_key(name)] > 1:
            raise AnalyticsError(
                f"“{course.name}” has someone called {name} already."
                if known
                else f"You typed {name} more than once.",
                "If this is another person, add something to the name that tells them apart.",
            )
    if not names:
        raise AnalyticsError("There is no name to add.", "Type one name on each line.")
    people = [
        {"line": at, "person": at, "name": name, "listed": True} for at, name in enumerate(names)
    ]
    imports.add(course, [Batch("Typed in", BY_HAND, people=people, rows_read=len(names))])
    course.workspace.log("add learners", course.name, counted(len(names), "learner"))
    after_import(course)
