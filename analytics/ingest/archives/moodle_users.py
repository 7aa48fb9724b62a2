"""Moodle's records of people and of what they did: the log, hand-ins and completions."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from analytics.course import col, moodle_events
from analytics.course.vocabulary import STAFF_ACTIONS
from analytics.ingest.archives.archive import Record, Wanted, number, of
from analytics.ingest.archives.export import Row
from analytics.ingest.columns.roster import role_of
from analytics.ingest.reading.table import NO_TIME, clean

Files = dict[str, list[Record]]
LOG = {
    "subplugin_logstore_standard_logstore/logstore_standard_log": "eventname userid anonymous "
    "realuserid relateduserid origin other timecreated"
}
WANTED: dict[str, Wanted] = {
    "users.xml": {"users/user": "id username idnumber email firstname lastname deleted"},
    "roles.xml": {"roles_definition/role": "id shortname archetype"},
    "groups.xml": {"groups/group": "id name", "group_members/group_member": "userid"},
    "course/roles.xml": {"role_assignments/assignment": "roleid userid"},
    "course/enrolments.xml": {
        "enrols/enrol": "status",
        "user_enrolments/enrolment": "userid status timestart timeend",
    },
    "course/logstores.xml": LOG,
    "activities/*/logstores.xml": LOG,
    "activities/*/completion.xml": {
        "completions/completion": "userid completionstate timemodified"
    },
}
# Where each module's own file has its hand-ins.
HAND_INS: dict[str, dict[str, str]] = {
    "assign": {"submissions/submission": "userid groupid status latest timemodified"},
    "quiz": {"attempts/attempt": "userid preview state timestart timefinish"},
    "lesson": {"grades/grade": "userid completed"},
    "workshop": {"submissions/submission": "authorid example timecreated"},
}
# What an English log or gradebook calls a module, where that is not just its name.
CALLED = {
    "assign": "Assignment", "resource": "File", "url": "URL", "lti": "External tool",
    "scorm": "SCORM package", "h5pactivity": "H5P", "data": "Database",
}  # fmt: skip
COMPLETION = {"1": "complete", "2": "complete", "3": "attempt"}  # done, passed, failed
# In an event's details, which are JSON or serialised by PHP.
STATUS = re.compile(r'"(submitted|completed|passed)"')
TICK = re.compile(r'"completionstate"(?:;i:|;s:1:"|:"?)(\d)')


@dataclass(frozen=True)
class Activity:
    id: str  # the course module's, which the log has too
    module: str
    title: str
    folder: str
    section: str | None
    settings: Mapping[str, str]
    records: list[Record]  # of its own file

    @property
    def called(self) -> str:
        return CALLED.get(self.module, self.module.capitalize())


def log(records: Iterable[Record], item: str | None) -> Iterator[Row]:
    for record in records:
        action, user = _action(record), record.get("userid")
        if action in moodle_events.OF_THEIR_SUBJECT:
            user = record.get("relateduserid", user)
        row = event(user, item, _ticked(record) or action, record.get("timecreated"))
        row["acts_as_staff"] = action in STAFF_ACTIONS
        if record.get("anonymous") == "1":
            row["excluded"] = "Done anonymously"
        elif user != record.get("userid"):
            row["count"] = 0  # the work is the learner's, but they were not there
        elif "realuserid" in record:
            row["unless_kept"] = moodle_events.BY_PROXY
        elif record.get("origin") in moodle_events.JOBS:
            row["unless_kept"] = moodle_events.BY_JOB
        elif record.get("userid") == moodle_events.GUEST:
            row["unless_kept"] = moodle_events.BY_GUEST
        yield row


def work(files: Files, activities: Iterable[Activity]) -> Iterator[Row]:
    """What stands as handed in or completed, in the form of events."""
    for activity in activities:
        yield from _hand_ins(activity, files)
        yield from _completions(activity, files.get(f"{activity.folder}/completion.xml", []))


def counts(row: Row) -> bool:
    return not (row.get("excluded") or row.get("rejected") or row.get("unless_kept"))


def members(files: Files, group: str) -> list[str]:
    everyone = of(files.get("groups.xml"), "group_members/group_member")
    return [one.get("userid", "") for one in everyone if one.parents("id") == group]


def role_meant(role: Mapping[str, str]) -> str | None:
    return role_of(role.get("archetype", "")) or role_of(role.get("shortname", ""))


def people(
    files: Files, active: set[str], made_at: float | None, *, anonymised: bool = False
) -> list[Row]:
    """The list of users may lack someone who is enrolled, and names many who are not."""
    users = {user.get("id"): user for user in files.get("users.xml", ())}
    meaning = {role.get("id"): role_meant(role) for role in files.get("roles.xml", ())}
    roles, enrolments, groups = defaultdict(set), defaultdict(list), defaultdict(list)
    for given in files.get("course/roles.xml", ()):
        roles[given.get("userid")].add(meaning.get(given.get("roleid")))
    for enrolment in of(files.get("course/enrolments.xml"), "user_enrolments/enrolment"):
        enrolments[enrolment.get("userid")].append(enrolment)
    for member in of(files.get("groups.xml"), "group_members/group_member"):
        groups[member.get("userid")].append(member.parents("name"))

    def is_current(enrolment: Record) -> bool:
        ended = 0 < number(enrolment.get("timeend")) < (made_at or 0)
        return not ended and "1" not in (enrolment.get("status"), enrolment.parents("status"))

    found = []
    for id_ in filter(None, dict.fromkeys([*users, *enrolments, *roles, *sorted(active)])):
        user: Mapping[str, str] = users.get(id_, {})
        # Made-up names must not replace the true ones, and a deleted account's are scrambled.
        known = {} if anonymised or user.get("deleted") == "1" else user
        theirs, role = enrolments.get(id_, []), roles.get(id_, set())
        belongs = bool(theirs or role)
        is_shut_out = "1" in (user.get("deleted"), user.get("suspended"))
        found.append(
            {
                "source_id": id_,
                "other_ids": "\n".join(filter(None, map(known.get, ("idnumber", "username"))))
                or None,
                "name": clean(f"{known.get('firstname', '')} {known.get('lastname', '')}"),
                "email": known.get("email"),
                "role": next((one for one in ("staff", "learner") if one in role), None),
                "group": clean(", ".join(sorted(groups.get(id_, ())))),
                "listed": belongs,
                "joined": min((number(e.get("timestart")) for e in theirs), default=0) or None,
                "inactive": is_shut_out or not any(map(is_current, theirs)),
                "excluded": None if belongs or id_ in active else "Not in the course",
            }
        )
    return found


def event(user: str | None, item: str | None, action: str, time: str | None) -> Row:
    row = {"source_id": user, col.RESOURCE: item, "action": action, "time": number(time) or None}
    if user in moodle_events.NOBODIES or not user:
        row["excluded"] = moodle_events.BY_NOBODY
    elif not row["time"]:
        row["rejected"] = NO_TIME
    return row


def _action(record: Record) -> str:
    name = record.get("eventname", "")
    status = STATUS.search(_details(record)) if "status" in name else None
    return moodle_events.of_class(name, status[1] if status else "")


def _ticked(record: Record) -> str | None:
    """Taking a tick away, or failing, is logged as the same event as completing."""
    if not record.get("eventname", "").endswith("module_completion_updated"):
        return None
    state = TICK.search(_details(record))
    return COMPLETION.get(state[1], "other") if state else None


def _details(record: Record) -> str:
    """The database has them as they are, and a backup in base64."""
    with suppress(ValueError):
        return record.get("details") or base64.b64decode(record.get("other", "")).decode("latin-1")
    return ""


def _hand_ins(activity: Activity, files: Files) -> Iterator[Row]:
    settings = activity.settings
    blind = settings.get("blindmarking") == "1" and settings.get("revealidentities") != "1"
    for record in (
        r for key in HAND_INS.get(activity.module, ()) for r in of(activity.records, key)
    ):
        action, time = _hand_in(activity.module, record)
        users = [record.get("userid") or record.get("authorid")]
        if users == ["0"] and number(record.get("groupid")):  # a team's
            users = list(members(files, record["groupid"]))
        for user in users:
            row = event(user, activity.id, action or "other", time)
            row["hand_in"] = action in ("submit", "complete")
            if blind or not action:
                row["excluded"] = (
                    "Done anonymously" if action else "Not a learner's current hand-in"
                )
            yield row


def _hand_in(module: str, record: Record) -> tuple[str | None, str | None]:
    """Its action, as the log would have it, and its time."""
    if module == "assign":
        action = {"submitted": "submit", "draft": "upload"}.get(record.get("status", ""))
        return action if record.get("latest") != "0" else None, record.get("timemodified")
    if module == "lesson":
        return "complete", record.get("completed")
    if "1" in (record.get("preview"), record.get("example")):
        return None, None
    if module == "workshop":
        return "submit", record.get("timecreated")
    if number(record.get("timefinish")) and record.get("state") != "abandoned":
        return "submit", record["timefinish"]
    return "attempt", record.get("timestart")


def _completions(activity: Activity, records: list[Record]) -> Iterator[Row]:
    for record in records:
        action = COMPLETION.get(record.get("completionstate", ""))
        row = event(record.get("userid"), activity.id, action or "", record.get("timemodified"))
        yield row if action else row | {"excluded": "Not completed"}
