"""Which of Moodle's tables and columns are read, and how each row finds its course."""

from dataclasses import dataclass

from analytics.ingest.archives.archive import Record
from analytics.ingest.archives.moodle_backup import OPENS
from analytics.ingest.archives.moodle_marks import DUE
from analytics.ingest.moodle_database.connection import SEE_DOCS, Site, SiteError

LOG = "logstore_standard_log"
COURSE_LEVEL, MODULE_LEVEL = 50, 70  # of a context
USER = "id firstname lastname email idnumber username? deleted suspended"


@dataclass(frozen=True)
class Rows:
    """Rows of `table`, which is `t` in the SQL. A column with a ? may be lacking."""

    table: str
    key: str  # what a backup calls them
    columns: str
    course: str = "t.course"
    joins: str = ""
    more: str = ""  # further columns, each as "SQL AS name", with NOW for the time

    def selected(self, site: Site, now: int) -> dict[str, str]:
        """By name, the SQL for each column that there is."""
        there = site.columns[self.table]
        names = [name for name in self.columns.replace("?", "").split() if name in there]
        more = (one.rpartition(" AS ") for one in self.more.split(", ") if one)
        return {name: f't."{name}"' for name in names} | {
            name: sql.replace("NOW", str(now)) for sql, _, name in more
        }

    def query(self, site: Site, now: int) -> str:
        chosen = {"of_course": self.course} | self.selected(site, now)
        columns = ", ".join(f'{sql} AS "{name}"' for name, sql in chosen.items())
        return f"SELECT {columns} FROM {{{self.table}}} t {self.joins}"

    def of_course(self, site: Site, course: int, now: int) -> list[Record]:
        if self.lacking(site):
            return []
        query = f"{self.query(site, now)} WHERE {self.course} = {course} ORDER BY t.id"
        return site.records(query, self.key)

    def lacking(self, site: Site) -> list[str]:
        return _lacking(site, self.table, self.columns)


def _passed(column: str) -> str:
    """It makes a course's checksum change when only the clock has."""
    return f"CASE WHEN t.{column} BETWEEN 2 AND NOW THEN 1 ELSE 0 END AS passed"


def _of(module: str, table: str, link: str, key: str, columns: str) -> Rows:
    joins = f"JOIN {{{module}}} p ON p.id = t.{link}"
    return Rows(table, key, f"id {link} {columns}", "p.course", joins, "p.id AS instance")


COURSE = Rows(
    "course",
    "/course",
    "id fullname shortname format enablecompletion timecreated startdate? enddate?",
    "t.id",
)
SECTIONS = Rows(
    "course_sections",
    "/section",
    "id section name sequence visible availability component? itemid?",
    more="t.section AS number",
)
MODULES = Rows(
    "course_modules",
    "/module",
    "id instance section visible completion completionexpected availability deletioninprogress",
    joins="JOIN {modules} m ON m.id = t.module",
    more="m.name AS module",
)
ROLES = Rows(
    "role_assignments",
    "role_assignments/assignment",
    "id userid roleid contextid",
    "x.instanceid",
    f"JOIN {{context}} x ON x.id = t.contextid AND x.contextlevel = {COURSE_LEVEL} "
    "JOIN {role} r ON r.id = t.roleid",
    "r.shortname AS shortname, r.archetype AS archetype",
)
ENROLMENTS = Rows(
    "user_enrolments",
    "user_enrolments/enrolment",
    "id enrolid userid status timestart timeend timemodified",
    "e.courseid",
    "JOIN {enrol} e ON e.id = t.enrolid",
    f"e.status AS method_status, {_passed('timeend')}",
)
USERS = Rows(
    "user",
    "users/user",
    USER,
    "e.courseid",
    "JOIN {user_enrolments} u ON u.userid = t.id JOIN {enrol} e ON e.id = u.enrolid",
)
MEMBERS = Rows(
    "groups_members",
    "group_members/group_member",
    "id groupid userid",
    "g.courseid",
    "JOIN {groups} g ON g.id = t.groupid",
    "g.name AS name",
)
CATEGORIES = Rows(
    "grade_categories",
    "grade_categories/grade_category",
    "id courseid parent fullname aggregation",
    "t.courseid",
)
ITEMS = Rows(
    "grade_items",
    "grade_items/grade_item",
    "id courseid categoryid itemname itemtype itemmodule iteminstance itemnumber gradetype "
    "grademax sortorder hidden aggregationcoef aggregationcoef2",
    "t.courseid",
    more=_passed("hidden"),
)
GRADES = Rows(
    "grade_grades",
    "grade_grades/grade_grade",
    "id itemid userid finalgrade rawgrademax excluded hidden timemodified",
    "i.courseid",
    "JOIN {grade_items} i ON i.id = t.itemid",
    _passed("hidden"),
)
COMPLETIONS = Rows(
    "course_modules_completion",
    "completions/completion",
    "id coursemoduleid userid completionstate timemodified",
    "m.course",
    "JOIN {course_modules} m ON m.id = t.coursemoduleid",
)
NEEDED = (COURSE, SECTIONS, MODULES, ROLES, ENROLMENTS, USERS, MEMBERS, ITEMS, GRADES, COMPLETIONS)
# What the queries above only join, and the log.
ALSO_NEEDED = {
    "course_sections": "course",
    "course_modules": "course module",
    "modules": "id name",
    "context": "id contextlevel instanceid",
    "role": "id shortname archetype",
    "enrol": "id courseid status",
    "groups": "id courseid name",
    LOG: "id eventname objectid contextlevel contextinstanceid userid courseid relateduserid "
    "anonymous other timecreated origin realuserid",
}
_HAND_IN, _OVERRIDE = "submissions/submission", "overrides/override"
# By module: the table, its link to the module's own, a backup's word for its rows, and columns.
_BELOW = {
    "assign": (
        ("assign_submission", "assignment", _HAND_IN, "userid groupid status latest timemodified"),
        ("assign_overrides", "assignid", _OVERRIDE, "userid groupid sortorder duedate"),
        ("assign_user_flags", "assignment", "userflags/userflag", "userid extensionduedate"),
    ),
    "quiz": (
        ("quiz_attempts", "quiz", "attempts/attempt", "userid preview state timestart timefinish"),
        ("quiz_overrides", "quiz", _OVERRIDE, "userid groupid timeclose"),
    ),
    "lesson": (
        ("lesson_grades", "lessonid", "grades/grade", "userid completed"),
        ("lesson_overrides", "lessonid", _OVERRIDE, "userid groupid deadline"),
    ),
    "workshop": (("workshop_submissions", "workshopid", _HAND_IN, "authorid example timecreated"),),
}


def of_module(module: str) -> list[Rows]:
    """Its own table, which a plug-in has too, and then those of hand-ins and own due dates."""
    dates = " ".join(f"{name}?" for name in (*DUE, *OPENS))
    secrecy = "blindmarking revealidentities" if module == "assign" else ""
    own = Rows(module, "activity/*", f"id course name {secrecy} {dates}")
    return [own, *(_of(module, *below) for below in _BELOW.get(module, ()))]


def require(site: Site) -> None:
    needed = [*((rows.table, rows.columns) for rows in NEEDED), *ALSO_NEEDED.items()]
    if lacking := sorted({name for pair in needed for name in _lacking(site, *pair)}):
        raise SiteError(f"The account cannot read {', '.join(lacking)}.", SEE_DOCS)


def _lacking(site: Site, table: str, columns: str) -> list[str]:
    if table not in site.columns:
        return [f"{site.prefix}{table}"]
    needed = [name for name in columns.split() if not name.endswith("?")]
    return [f"{site.prefix}{table}.{name}" for name in needed if name not in site.columns[table]]
