"""The course outline: drafted from what is known, edited as a grid, saved cell by cell."""

from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

from analytics.course import WEEK, CourseSettings, CourseView, cached, col
from analytics.course.activity import announced, course_order, is_material
from analytics.course.items import PLACE, items
from analytics.course.ledger import ledger
from analytics.errors import AnalyticsError
from analytics.progress import course_core
from analytics.store.course import Course
from analytics.store.entries import (
    NO_TEXT,
    NO_TIME,
    AssessmentCorrection,
    Change,
    ResourceCorrection,
)
from analytics.wording import counted

# A resource's `format` holds at most one word of each pair.
FORMAT_PAIRS = {
    "medium": ("visual", "verbal"),
    "approach": ("concrete", "abstract"),
    "company": ("group", "solo"),
}
TEXTS = ("title", "module", "lesson", "kind", "format", "url")
TIMES = ("opens", "due")
STORED = ("position", *TEXTS, *TIMES, "required", "deleted")
BLANKS = dict.fromkeys(TEXTS, NO_TEXT) | dict.fromkeys(TIMES, NO_TIME)
WEEKS_PER_MODULE = 4
FEWEST_NUMBERED = 1 / 4  # of the titles in use, for their numbers to make the lessons
END_OF_DAY = pd.Timedelta(hours=23, minutes=59)


@cached
def draft(view: CourseView) -> pd.DataFrame:
    """The resources in order, with gaps filled from the log. `drafted` rows are not saved yet.

    The order and the lessons are the ledger's. Where titles give no units, a lesson is the week in
    which the class got there. What counts for finishing is required, so that
    the outline and Progress agree.
    """
    about, core = ledger(view).items.iloc[: len(view.resources)], course_core(view)
    rows = course_order(view).assign(order=about["order"])
    # A place would put on offer what a platform lists but has never shown, so that gets none.
    rows = rows.assign(placed=announced(view) | (rows["opened_by"] > 0)).sort_values("order")
    drafted = rows["position"].isna() & rows["placed"]
    lessons = _drafted_lessons(view, rows[drafted & rows["lesson"].isna() & is_material(rows)])
    required = rows["required"] | rows.index.isin(core.resources.index)
    if core.basis == "outline":  # also work of which there is no record yet
        required |= (about["role"][rows.index] != PLACE) & ~rows["deleted"] & rows["listed"]
    rows = rows.assign(
        position=rows["placed"].cumsum().where(rows["placed"]).astype("float64"),
        title=own_titles(rows),
        module=rows["module"].fillna(lessons["module"]),
        lesson=rows["lesson"].fillna(lessons["lesson"]),
        required=required,
        drafted=drafted & ~rows["deleted"],
    )
    return rows[[col.RESOURCE, *STORED, "opened_by", "drafted"]].reset_index(drop=True)


def _drafted_lessons(view: CourseView, rows: pd.DataFrame) -> pd.DataFrame:
    """module, lesson, for these rows of `course_order`."""
    about = items(view)
    if not about["number"][about["opened_by"] > 0].notna().mean() >= FEWEST_NUMBERED:
        week = (rows["usually_opened"] - view.period.start).dt.days.clip(lower=0) // WEEK
        week = week.astype("Int64")
        first = week - week % WEEKS_PER_MODULE
        module = "Weeks " + _text(first + 1) + "–" + _text(first + WEEKS_PER_MODULE)
        return pd.DataFrame({"module": module, "lesson": "Week " + _text(week + 1)})
    units = about["unit"][about["unit"].duplicated(keep=False) | about["number"].notna()]
    units = units.reindex(rows.index)
    saved = view.resources.dropna(subset="lesson").drop_duplicates("lesson_title")
    saved = saved.set_index("lesson_title").reindex(units).set_axis(rows.index)
    return pd.DataFrame({"module": saved["module"], "lesson": saved["lesson"].fillna(units)})


def more_to_come(view: CourseView) -> bool:
    """Whether the outline stops short of the course's end, as a running course's draft does."""
    known = course_core(view).is_whole or (view.period.over and not view.period.assumed)
    from_the_log = not known and draft(view)["opened_by"].any()
    return bool(view.settings.more_to_come or from_the_log)


def summary(outline: pd.DataFrame) -> str:
    live = outline[is_material(outline)]
    return f"The course has {counted(len(live), 'item')}, {live['required'].sum():,} required."


def as_catalogue(outline: pd.DataFrame) -> pd.DataFrame:
    """With the columns of a catalogue file, so that it can be imported elsewhere."""
    rows = outline[~outline["deleted"]].astype({"position": "Int64"})
    return rows[[col.RESOURCE, *STORED]].drop(columns="deleted")


def as_grid(outline: pd.DataFrame) -> pd.DataFrame:
    """For editing: whole days, and a column for each pair of formats."""
    words = outline["format"].fillna("")
    pairs = {
        name: words.str.extract(rf"\b({'|'.join(pair)})\b", expand=False)
        for name, pair in FORMAT_PAIRS.items()
    }
    days = {name: outline[name].dt.normalize() for name in TIMES}
    return outline.assign(**pairs, **days)


def edited(outline: pd.DataFrame, grid: pd.DataFrame) -> pd.DataFrame:
    """The outline with the changes that were made to its grid. Untouched cells stay exact."""
    before, grid = as_grid(outline), grid.copy()
    for name in TIMES:
        grid[name] = pd.to_datetime(grid[name]).astype("datetime64[us]")
    for name in (*TEXTS, *FORMAT_PAIRS):
        grid[name] = grid[name].astype("str").str.strip().replace("", None)
    words = grid[list(FORMAT_PAIRS)].fillna("").apply(" ".join, axis=1).str.split().str.join(" ")
    reformatted = _differs(before[list(FORMAT_PAIRS)], grid[list(FORMAT_PAIRS)]).any(axis=1)
    # A number that is taken puts the row there, whichever way it moves.
    place = grid["position"].astype("float64").fillna(before["position"])
    place = place + 1e-6 * np.sign(place - before["position"]).fillna(-1)
    return outline.assign(
        **{name: grid[name] for name in TEXTS if name != "format"},
        format=outline["format"].mask(reformatted, words.replace("", None)),
        position=place.rank(method="first"),
        opens=outline["opens"].mask(_differs(before["opens"], grid["opens"]), grid["opens"]),
        due=outline["due"].mask(_differs(before["due"], grid["due"]), grid["due"] + END_OF_DAY),
        required=grid["required"].eq(True),
        deleted=grid["deleted"].eq(True),
    )


def save_outline(
    course: Course,
    outline: pd.DataFrame,
    shown: pd.DataFrame | None = None,
    *,
    whole: bool | None = None,
) -> bool:
    """Save an edited `draft`. With the draft that was `shown`, others' later changes survive.

    `whole` is the teacher's word, if they gave it, on whether this is all of the course.
    A draft that comes back as it was shown is not stored, and the answer is False: plans would
    take its guesses for the teacher's word.
    """
    edits = shown is None or _differs(shown[list(STORED)], outline[list(STORED)]).any(axis=None)
    if not edits and whole is None:
        return False
    course.save(*outline_changes(course.view(), outline, shown, whole=whole))
    return True


def outline_changes(
    view: CourseView,
    outline: pd.DataFrame,
    shown: pd.DataFrame | None = None,
    *,
    whole: bool | None = None,
) -> list[Change]:
    """Only cells that differ are written, so a later catalogue still speaks for the rest."""
    outline = outline.set_index(col.RESOURCE)[list(STORED)]
    held = view.resources.assign(title=own_titles(view.resources)).set_index(col.RESOURCE)
    held = held.reindex(outline.index)[list(STORED)]
    changed = _differs(held, outline)
    if shown is not None:
        touched = _differs(shown.set_index(col.RESOURCE).loc[outline.index, list(STORED)], outline)
        # What the draft proposed is saved even if it was left alone.
        proposed = held.isna() & outline.notna()
        proposed["required"] = outline["required"] & ~held["required"].eq(True)
        proposed["position"] = outline["position"].notna()
        changed &= touched | proposed
    _check(outline, changed)
    cells = outline.fillna(BLANKS | {"required": False, "deleted": False}).astype("object")
    cells = cells.where(changed)[changed.any(axis=1)]
    # A quiz or assignment that gives a mark shares its id, title and due date with that mark.
    marks = cells.loc[cells.index.isin(view.assessments[col.ASSESSMENT]), ["title", "due"]]
    marks = marks.dropna(how="all").rename_axis(col.ASSESSMENT)
    changes: list[Change] = [
        *ResourceCorrection.each(cells.reset_index()),
        *AssessmentCorrection.each(marks.reset_index()),
    ]
    unfinished = more_to_come(view) if whole is None else not whole
    if unfinished != bool(view.settings.more_to_come):
        changes.append(replace(view.setting(CourseSettings), more_to_come=unfinished))
    return changes


def own_titles(resources: pd.DataFrame) -> pd.Series:
    """Without the id that the view adds to tell namesakes apart."""
    pairs = zip(resources["title"], resources[col.RESOURCE], strict=True)
    titles = [title.removesuffix(f" ({id_})") for title, id_ in pairs]
    return pd.Series(titles, index=resources.index, dtype="str")


def is_web_address(url: object) -> bool:
    """Anything else, such as javascript:, must never become a link."""
    try:
        parts = urlsplit(url) if isinstance(url, str) and url.isprintable() else None
    except ValueError:
        return False
    return bool(parts and parts.scheme in ("http", "https") and parts.hostname)


def _check(outline: pd.DataFrame, changed: pd.DataFrame) -> None:
    for row in outline[changed.any(axis=1)].itertuples():
        if pd.isna(row.title):
            raise AnalyticsError("An item has no title.", "Give it one.")
        if changed.at[row.Index, "url"] and pd.notna(row.url) and not is_web_address(row.url):
            raise AnalyticsError(
                f"The link of “{row.title}” is not a web address.",
                "Paste all of it, starting with https:// or http://.",
            )
        if changed.loc[row.Index, list(TIMES)].any() and row.due < row.opens:
            raise AnalyticsError(f"“{row.title}” is due before it opens.", "Change either date.")


def _differs(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    return before.ne(after) & (before.notna() | after.notna())


def _text(numbers: pd.Series) -> pd.Series:
    return numbers.astype("str").where(numbers.notna())
