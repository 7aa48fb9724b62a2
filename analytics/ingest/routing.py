"""Which course a file is for, by its name: one rule for a synced folder and for the Data screen."""

import re
from collections.abc import Collection, Iterable

# What is left of a file's name when these go is, with luck, the name of its class.
_GENERIC = re.compile(
    r"(?i)(?:^|[\s_-]+)(?:logs?|grades|gradebook|gradesexport|marks|scores|roster|participants|"
    r"register|attendance|export|report|list|styles|survey|catalogue|moodle|canvas|blackboard|"
    r"classroom|(?:quiz|week|wk|courseid)[ _-]?\d*|backup-moodle2-course-\d+|\(\d+\)|"
    r"(?:19|20)\d\d-?\d\d-?\d\d(?:[T_-][\d-]{4,})?(?:-nu)?)(?=$|[\s_-])|^data$"
)


def origin(label: str) -> str:
    """The file that was given, for the label of one inside a zip."""
    return label.partition("/")[0]


def spelling(name: str) -> str:
    """The same for names that differ only as a file's name may from a course's."""
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


def known_as(name: str, courses: Iterable[str]) -> str | None:
    alike = [course for course in courses if spelling(course) == spelling(name)]
    return name if name in alike else next(iter(alike), None)


def course_for(file: str, courses: Collection[str] = ()) -> str:
    """Such as 9A for “9A marks 2025-10-06.xlsx”, spelled as in `courses`. Blank for “log.csv”."""
    stem = re.sub(r"(?i)(\.(csv|tar))?\.\w{2,6}$", "", origin(file))
    name = " ".join(_GENERIC.sub("", stem).split()).strip(" _-")
    return known_as(stem, courses) or known_as(name, courses) or name


def is_within(name: str, longer: str) -> bool:
    """Whether it is some or all of the other's words, as 9A is of Biology 9A."""
    return f" {spelling(name)} " in f" {spelling(longer)} "


def likely_course(name: str, courses: Collection[str]) -> str:
    """The one course that has the name in it, else the name itself. Someone must check it."""
    having = [course for course in courses if is_within(name, course)]
    return known_as(name, courses) or (having[0] if len(having) == 1 else name)
