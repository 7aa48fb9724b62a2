"""All that is held on one learner, as a page that a parent can read and the same tables as CSV."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape

import msgspec
import pandas as pd

from analytics import wording
from analytics.attention import attention
from analytics.course import col
from analytics.course.pseudonyms import name_replacer
from analytics.output.exports import csv_file, file_name, zipped
from analytics.people.erasure import held_on
from analytics.plan import plan
from analytics.store.course import Course
from analytics.store.directory import Place
from analytics.styles.dimensions import POLES
from analytics.styles.profiles import SOURCES, profiles, style_list

# By stored table. Any other still appears, under its own name.
SECTIONS = {
    "people": "Personal details",
    "traits": "Further details on the class list",
    "scores": "Marks",
    "question_marks": "Answers and marks, by question",
    "attendance": "Attendance",
    "extensions": "Due dates of their own",
    "followups": "Teachers' notes and follow-ups",
    "responses": "Written answers",
    "answers": "Survey answers",
    "styles": "Learning preferences",
    "choices": "Work that a teacher chose or ruled out",
    "study_groups": "Study group",
    "assignments": "Group in a trial",
    "stays": "Kept in the class",
    "links": "Personal link",
    "today_plan": "Worked out today: suggested next steps",
    "today_attention": "Worked out today: reasons to check in",
    "today_style": "Worked out today: learning preferences",
    "today_use": "Worked out today: cluster, by use of the course",
    "events": "Activity",
}
HEADINGS = {
    col.LEARNER: "Id",
    "source_id": "Id in the file",
    "id_space": "Id given by",
    "listed": "On a class list",
    "score": "Mark",
    "max_score": "Out of",
    "count": "How often",
    "daily": "A day's total",
    "duration_seconds": "Seconds",
    "flagged": "On the teacher's list",
    "rank": "Place in the class's order for checking in",
    "platform_roles": "The platform's number for their role",
    "file": "From",
}
FREE_TEXT = {"followups": "note", "responses": "text", "answers": "answer"}  # may name others
# These say how a file was read, and nothing of the person.
OF_THE_FILE = ["only_mentioned", "tells_withdrawals", "twin", "label"]
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{name}</title><style>
body {{ font: 15px/1.5 sans-serif; max-width: 64em; margin: 2em auto; padding: 0 1em }}
table {{ border-collapse: collapse }} h2 {{ margin: 1.6em 0 .3em; font-size: 1.15em }}
th, td {{ text-align: left; padding: .2em 1.2em .2em 0; border-bottom: 1px solid #ddd }}
</style><h1>{name}</h1>
<p>All that StudyPath holds on {name} in the course “{course}”, on {day}. It comes from the school's
files, and from what teachers and {name} entered. Nothing that StudyPath works out from it is a
judgement of ability. The same tables lie beside this page, for a spreadsheet.</p>
{sections}</html>"""


def called(course: Course, learner_id: str) -> str:
    """Their name, or else their id."""
    names = course.people().set_index(col.LEARNER)["name"].dropna()
    return str(names.get(learner_id, learner_id))


def family_copy(course: Course, learner_id: str, also: Sequence[Place] = ()) -> bytes:
    """A zip file. With places in other courses, it has a folder for each, and they are audited."""
    if not also:
        return zipped(_files(course, learner_id))
    places = [(course, learner_id), *((other, member.learner_id) for other, member in also)]
    content = zipped(
        (f"{number}-{file_name(place.name)}/{name}", held)
        for number, (place, their_id) in enumerate(places, 1)
        for name, held in _files(place, their_id)
    )
    for other, _ in also:
        other.workspace.log("export", other.name, "one learner")
    return content


def _files(course: Course, learner_id: str) -> list[tuple[str, bytes]]:
    parts: dict[str, list[pd.DataFrame]] = {table: [] for table in SECTIONS}
    for table, rows in (held_on(course, learner_id) | _worked_out(course, learner_id)).items():
        origin, _, short = table.partition("_")
        rows = rows.assign(file="Entered in StudyPath") if origin == "entered" else rows
        parts.setdefault(table if origin == "today" else short, []).append(rows)
    whole = course.whole()
    marks = pd.concat([whole.assessments, whole.totals]).drop_duplicates(col.ASSESSMENT)
    titles = {
        col.RESOURCE: whole.resources.set_index(col.RESOURCE)["title"].to_dict(),
        col.ASSESSMENT: marks.set_index(col.ASSESSMENT)["title"].to_dict(),
    }
    name = called(course, learner_id)
    people = course.people()
    namesakes = people[col.LEARNER][people["name"] == name]  # a note's name may be their own
    without = name_replacer(
        whole, defaultdict(lambda: "[a classmate]", dict.fromkeys(namesakes, ""))
    )
    for table, column in FREE_TEXT.items():
        parts[table] = [
            rows.assign(**{column: rows[column].map(without, na_action="ignore")})
            for rows in parts[table]
        ]
    tables = {
        SECTIONS.get(table, table): _readable(table, pd.concat(filled, ignore_index=True), titles)
        for table, pieces in parts.items()
        if (filled := [rows for rows in pieces if len(rows)])
    }
    page = PAGE.format(
        name=escape(name),
        course=escape(course.name),
        day=wording.day(whole.today),
        sections="".join(f"<h2>{title}</h2>{_html(rows)}" for title, rows in tables.items()),
    )
    files = [(f"{file_name(title)}.csv", csv_file(rows)) for title, rows in tables.items()]
    return [(f"{file_name(name)}.html", page.encode()), *files]


def _worked_out(course: Course, learner_id: str) -> dict[str, pd.DataFrame]:
    view = course.view()
    if learner_id not in set(view.enrolled[col.LEARNER]):
        return {}
    flags, styles = (t[t[col.LEARNER] == learner_id] for t in (attention(view), profiles(view)))
    return {
        "today_plan": plan(view, learner_id)[["title", "reason"]],
        "today_attention": flags[["flagged", "reasons", "rank", "last_seen"]],
        "today_style": styles.dropna(subset=list(POLES), how="all")[["source", *POLES]],
        "today_use": style_list(view).loc[styles.index, ["use"]].dropna(),
    }


def _readable(table: str, rows: pd.DataFrame, titles: Mapping[str, dict[str, str]]) -> pd.DataFrame:
    """Titles for ids, words for codes, and no column that is empty."""
    if table == "links":
        return pd.DataFrame({"A link to their own page": ["Has been made"]})
    if table != "people":
        rows = rows.drop(columns=col.LEARNER, errors="ignore")
    if table != "events":  # each week's file says the same again
        rows = rows.drop_duplicates(list(rows.columns.difference(["file"])))
    if "time" in rows:
        rows = rows.sort_values("time", kind="stable")
    for column in titles.keys() & set(rows):
        ids = rows.pop(column)
        rows.insert(0, "item", ids.map(titles[column]).fillna(ids))
    if table == "followups":
        every = titles[col.ASSESSMENT] | titles[col.RESOURCE]
        rows["reasons"] = [_reasons(keys, every) for keys in rows["reasons"]]
    if "source" in rows:
        rows["source"] = rows["source"].replace(SOURCES)
    for dimension in POLES.keys() & set(rows):
        rows[dimension] = rows[dimension].map(dict(zip((1, -1), POLES[dimension], strict=True)))
    rows = rows.drop(columns=OF_THE_FILE, errors="ignore")
    rows = rows.mask(rows.isin([""])).dropna(axis="columns", how="all")
    return rows.rename(columns=lambda c: HEADINGS.get(c, c.replace("_", " ").capitalize()))


def _reasons(keys: str, titles: Mapping[str, str]) -> str:
    """From keys such as "Work missing own-97f10c7b", which may end in an item's id."""

    def worded(key: str) -> str:
        cuts = [space.start() for space in re.finditer(" ", key) if key[space.end() :] in titles]
        return f"{key[: cuts[0]]}: {titles[key[cuts[0] + 1 :]]}" if cuts else key

    return "; ".join(map(worded, msgspec.json.decode(keys)))


def _html(rows: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        if isinstance(value, pd.Timestamp):
            return wording.day(value) + ("" if value == value.normalize() else f", {value:%H:%M}")
        if isinstance(value, bool):
            return "Yes" if value else "No"
        return f"{value:g}" if isinstance(value, float) else str(value)

    cells = rows.astype("object").map(cell, na_action="ignore").fillna("")
    with pd.option_context("display.max_colwidth", None):
        return str(cells.to_html(index=False, border=0))
