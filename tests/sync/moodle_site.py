"""A Moodle site of our own making, in tables with the real ones' names."""

import re
import secrets
from collections import defaultdict

from tests.builders import ROOT
from tests.ingest.archives import at
from tests.sync.servers import insertions

# Besides `id`. A number is 0 unless it has another default, or a ? for NULL.
SCHEMA = {
    "course": "fullname shortname format enablecompletion=1 timecreated=1700000000 "
    "startdate enddate",
    "course_sections": "course section name sequence visible=1 availability component itemid?",
    "course_modules": "course module instance section visible=1 completion completionexpected "
    "availability deletioninprogress",
    "modules": "name",
    "context": "contextlevel instanceid",
    "role": "shortname archetype",
    "role_assignments": "roleid contextid userid",
    "enrol": "courseid status password",
    "user_enrolments": "enrolid userid status timestart timeend timemodified",
    "user": "username password firstname lastname email idnumber deleted suspended",
    "groups": "courseid name",
    "groups_members": "groupid userid",
    "grade_categories": "courseid parent? fullname aggregation",
    "grade_items": "courseid categoryid? itemname itemtype itemmodule iteminstance? itemnumber "
    "gradetype=1 grademax=20 sortorder hidden aggregationcoef aggregationcoef2",
    "grade_grades": "itemid userid finalgrade? rawgrademax excluded hidden timemodified? feedback",
    "course_modules_completion": "coursemoduleid userid completionstate timemodified",
    "logstore_standard_log": "eventname objectid? contextlevel contextinstanceid userid courseid "
    "relateduserid? anonymous other timecreated origin realuserid? ip",
    "assign": "course name duedate allowsubmissionsfromdate blindmarking revealidentities",
    "assign_submission": "assignment userid groupid status latest=1 timemodified",
    "assign_overrides": "assignid userid? groupid? sortorder? duedate?",
    "assign_user_flags": "assignment userid extensionduedate",
    "quiz": "course name timeopen timeclose password",
    "quiz_attempts": "quiz userid preview state timestart timefinish",
    "quiz_overrides": "quiz userid? groupid? timeclose?",
    "lesson": "course name available deadline",
    "lesson_grades": "lessonid userid completed",
    "lesson_overrides": "lessonid userid? groupid? deadline?",
    "workshop": "course name submissionstart submissionend",
    "workshop_submissions": "workshopid authorid example timecreated",
    "resource": "course name",
    "plugin": "course name",
}
WORDS = {
    "fullname", "shortname", "format", "name", "sequence", "availability", "component", "archetype",
    "password", "username", "firstname", "lastname", "email", "idnumber", "itemname", "itemtype",
    "itemmodule", "feedback", "eventname", "other", "origin", "ip", "state",
}  # fmt: skip
DECIMALS = {"finalgrade", "rawgrademax", "grademax", "aggregationcoef", "aggregationcoef2"}
INDEXES = {
    "logstore_standard_log": "courseid, anonymous, timecreated", "grade_grades": "itemid",
    "grade_items": "courseid", "course_modules": "course", "assign_submission": "assignment",
    "user_enrolments": "enrolid", "role_assignments": "contextid",
}  # fmt: skip
MODULES = {"assign": 1, "quiz": 2, "resource": 3, "plugin": 4, "lesson": 5, "workshop": 6}
ROLES = {"editingteacher": 13, "teacher": 14, "student": 15}  # a site may number them as it likes
VIEWED = "mod_resource course_module_viewed"


def documented_grants():
    return re.findall(r"^GRANT SELECT .*?;", (ROOT / "docs/moodle.md").read_text(), re.M | re.S)


def _seconds(time):
    return at(time) if isinstance(time, str) else time


class MoodleSite:
    """Rows wait until `save`. The account `studypath` has only the grants in the manual."""

    def __init__(self, server, prefix="mdl_"):
        self.server, self.prefix, self.database = server, prefix, f"site_{secrets.token_hex(4)}"
        self.url, self.waiting, self.last_id = server.url(self.database), defaultdict(list), 5000
        server.run(None, f"CREATE DATABASE {self.database}")
        grants = [g for g in documented_grants() if re.search(r"ON mdl_(\w+)", g)[1] in SCHEMA]
        self.run(
            *(self._definition(table) for table in SCHEMA),
            *(f"CREATE INDEX by_{table} ON {{{table}}} ({by})" for table, by in INDEXES.items()),
            *(re.sub(r"mdl_(\w+)", r"{\1}", grant) for grant in grants),
        )
        self.add("course", id=1, fullname="Front page", format="site")
        for name, id_ in MODULES.items():
            self.add("modules", id=id_, name=name)
        for name, id_ in ROLES.items():
            self.add("role", id=id_, shortname=f"r{id_}", archetype=name)

    def _definition(self, table):
        def column(said):
            name = said.rstrip("?").partition("=")[0]
            if name in WORDS or (table, name) == ("assign_submission", "status"):
                return f'"{name}" TEXT'
            default = "NULL" if said.endswith("?") else said.partition("=")[2] or 0
            return (
                f'"{name}" {"DECIMAL(10, 5)" if name in DECIMALS else "BIGINT"} DEFAULT {default}'
            )

        columns = ", ".join(map(column, SCHEMA[table].split()))
        return f"CREATE TABLE {{{table}}} (id BIGINT PRIMARY KEY, {columns})"

    def run(self, *statements):
        named = (re.sub(r"\{(\w+)\}", rf'"{self.prefix}\1"', one) for one in statements)
        self.server.run(self.database, *named)

    def add(self, table, **row):
        self.last_id += "id" not in row
        row = {"id": self.last_id, **row}
        self.waiting[table, tuple(row)].append(tuple(row.values()))
        return row["id"]

    def save(self):
        waiting, self.waiting = self.waiting, defaultdict(list)
        self.server.run(
            self.database,
            *(
                statement
                for (table, columns), rows in waiting.items()
                for statement in insertions(self.prefix + table, columns, rows)
            ),
        )

    def course(self, id, name, people=None, short=None):
        """Its context, its way of enrolling and its one section all have its id."""
        self.add("course", id=id, fullname=name, shortname=short or f"C{id}", format="topics")
        self.add("context", id=id, contextlevel=50, instanceid=id)
        self.add("enrol", id=id, courseid=id)
        self.add("course_sections", id=id, course=id, section=1, name="Cells")
        for user, role in (people or {}).items():
            self.enrol(id, user, role)

    def users(self, *ids, **fields):
        for id_ in ids:
            names = {"firstname": "Pupil", "lastname": f"N{id_}", "email": f"{id_}@school.example"}
            self.add("user", id=id_, password="HASH", **names | fields)

    def enrol(self, course, user, role="student", **fields):
        self.add("user_enrolments", **{"enrolid": course, "userid": user, **fields})
        if role:
            self.add("role_assignments", roleid=ROLES[role], contextid=course, userid=user)

    def activity(self, course, id, module, name, place=None, **settings):
        """Its row in the module's own table has the id `id + 500`, and so has its grade item."""
        where = {"course": course, "module": MODULES[module], "section": course, **(place or {})}
        self.add("course_modules", id=id, instance=id + 500, **where)
        self.add(module, id=id + 500, course=course, name=name, **settings)
        if module in ("assign", "quiz"):
            item = {"itemtype": "mod", "itemmodule": module, "iteminstance": id + 500}
            self.add("grade_items", id=id + 500, courseid=course, itemname=name, **item)

    def hand_in(self, item, user, time, status="submitted", **fields):
        when = {"timemodified": _seconds(time), "status": status}
        self.add("assign_submission", assignment=item + 500, userid=user, **when, **fields)

    def mark(self, item, user, mark, **fields):
        self.add("grade_grades", itemid=item + 500, userid=user, finalgrade=mark, **fields)

    def log(self, course, user, time, item=None, event=VIEWED, **fields):
        name = "\\" + event.replace(" ", "\\event\\")
        where = {"contextlevel": 70 if item else 50, "contextinstanceid": item or course}
        when = _seconds(time)
        row = {"eventname": name, "courseid": course, "userid": user, "timecreated": when}
        return self.add("logstore_standard_log", **row, **where, **{"origin": "web", **fields})
