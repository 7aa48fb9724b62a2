"""Templates: a teacher's words, with fields in braces. They are only ever searched and replaced."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from analytics.course import CourseView
from analytics.errors import AnalyticsError
from analytics.store.entries import MessageTemplate

if TYPE_CHECKING:
    from analytics.store.course import Course

FIELDS = {
    "first_name": "Their first name",
    "name": "Their whole name",
    "course": "The course",
    "missing": "The titles of their missing work",
    "work": "The piece of work by which you chose them",
    "unsubmitted": "Work that they uploaded and never submitted",
    "zeros": "Their work that is marked zero, if that is why they are listed",
    "next_step": "The first step of their plan",
    "link": "That step's web address",
    "times_contacted": "How often you have been in touch about this, once it is twice or more",
    "days_since_contact": "How many days ago you were last in touch about this",
    "not_started": "The course, if they have not started it",
    "days_away": "For how many days they have not been seen, if they have gone quiet",
    "lessons_missed": "How many lessons they have missed, if that is why they are listed",
    "low_average": "Their average mark, if it is too low",
    "good_mark": "Their best recent mark and its title, if it is good",
    "last_contact": "The day you were last in touch. English only",
    "opening": "A sentence on why you are writing. English only",
    "why": "A sentence on why that step is next. English only",
    "went_well": "What has gone well for them. English only",
}
NAMES, EXTRAS = {"first_name", "name"}, {"link", "why"}
LONGEST, LONGEST_TITLE = 10_000, 80
# An escaped brace, a field in one pair of braces or more, or a stray brace.
_BRACES = re.compile(r"\\(?P<literal>[{}])|(?P<space> ?)\{+(?P<field>[^{}\n]*)\}+|[{}]")


class Template(NamedTuple):
    subject: str
    body: str


CHECKING_IN, WELL_DONE, LAST_EDITED = "Checking in", "Well done", "Your last edit"
BUILT_IN = {
    CHECKING_IN: Template(
        "{course}",
        """Hello {first_name},

{opening}
I was last in touch on {last_contact}, and I am writing again because I would like to help.

Still to come from you, as far as my records show: {missing}.

You have uploaded but not yet submitted: {unsubmitted}.

I have a zero for {zeros}.

A good next step is {next_step}. {why} {link}

I have been in touch {times_contacted} times. Would it help to talk to a tutor or to support \
staff? I can refer you.

If anything is getting in the way, tell me and we will work it out.""",
    ),
    WELL_DONE: Template(
        "{course}: well done",
        """Hello {first_name},

I wanted you to know what has gone well in {course}: {went_well}.

A good next step is {next_step}. {link}

Keep going, and tell me if I can help.""",
    ),
    "The same for everyone": Template(
        "{course}",
        """Hello,

I am writing to see how you are getting on in {course}.
My records do not show your {work} yet.

If anything is getting in the way, tell me and we will work it out.""",
    ),
}


def parse(text: str) -> Template:
    """From a file's text, whose first line may be "Subject: ..."."""
    first, _, rest = text.lstrip("\ufeff").strip().partition("\n")
    if first.casefold().startswith("subject:"):
        return Template(first.partition(":")[2].strip(), rest)
    return Template("{course}", f"{first}\n{rest}")


def check(template: Template) -> None:
    if not template.body.strip():
        raise AnalyticsError("The message is empty.", "Write something in it.")
    if len(template.subject + template.body) > LONGEST:
        raise AnalyticsError(f"A message can have up to {LONGEST:,} characters.", "Shorten it.")
    for found in _BRACES.finditer("\n".join(template)):
        if not found["literal"] and _field(found) not in FIELDS:
            raise AnalyticsError(
                f"“{found[0].strip()}” is not a field.",
                f"Use {', '.join(f'{{{name}}}' for name in FIELDS)}. "
                "For a brace itself, put a backslash before it.",
            )


def fill(text: str, values: Mapping[str, str]) -> str:
    """A checked text for one learner, without the lines that would say nothing true of them."""

    def replaced(found: re.Match[str]) -> str:
        value = found["literal"] or values[_field(found)]
        return (found["space"] or "") + value if value else ""

    kept = (line for line in text.splitlines() if all(values[field] for field in needed(line)))
    lines = (_BRACES.sub(replaced, line).rstrip() for line in kept)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


@lru_cache
def needed(line: str) -> frozenset[str]:
    """A line can do without a name, and without a link or a reason that has a field beside it."""
    used = {_field(found) for found in _BRACES.finditer(line)} - NAMES - {"", "course"}
    return frozenset(used - EXTRAS or used)


def on_offer(view: CourseView) -> dict[str, Template]:
    """By title: ours, then the course's own. One of its own replaces ours of the same title."""
    rows = view.entries["templates"].itertuples()
    return BUILT_IN | {row.title: Template(row.subject, row.message) for row in rows}


def keep(course: "Course", title: str, template: Template) -> str:
    """Store it as it is, even with a mistake in it. Returns its title, tidied."""
    title = " ".join(title.split())
    if not 0 < len(title) <= LONGEST_TITLE:
        raise AnalyticsError(f"A template needs a name, of up to {LONGEST_TITLE} characters.")
    course.save(MessageTemplate(title, *template))
    return title


def forget(course: "Course", title: str) -> None:
    course.save(MessageTemplate.removal(title=title))


def _field(found: re.Match[str]) -> str:
    """{First name} is {first_name}."""
    return "_".join((found["field"] or "").casefold().split())
