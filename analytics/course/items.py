"""What a course is made of: its items, the role of each, and the unit that it belongs to."""

import re

import numpy as np
import pandas as pd

from analytics.course import columns as col
from analytics.course.activity import course_order
from analytics.course.audience import aggregate
from analytics.course.cache import cached
from analytics.course.period import DAY
from analytics.course.view import CourseView

MATERIAL, TASK, PLACE = "material", "task", "place"
TASK_KINDS = ("assignment", "test")
PLACE_KINDS = ("forum", "label", "homepage", "section", "attendance")
NUMBERED = re.compile(
    r"(?<![^\W\d_])(week|unit|lesson|lecture|lab|chapter|topic|module|session|reading|worksheet"
    r"|homework|quiz|semana|semaine|woche|tema|unidad|unidade|kapitel|chapitre)"
    r"(?:(?<=week)s)?[\s_#.:-]*0*(\d{1,2})(?!\d)"
    r"(?:(?:[\s_&,+–-]|and)+(?:\1)?[\s_]*(\d{1,2})(?!\d))?",  # as in "Week 5 & 6"
    re.IGNORECASE,
)
LATE_BOX = re.compile(
    r"\blate\s+([^\W\d]+?)s?\s*(\d{1,2})\s*(?:-|–|to)\s*(\d{1,2})\b", re.IGNORECASE
)
SAME_UNIT = 14 * DAY  # Lecture 3 and Lab 3 are one unit if the class reached them this close
ALONGSIDE = 3 * DAY  # an item with no number joins a unit that the class reached this close to it


@cached
def items(view: CourseView) -> pd.DataFrame:
    """The rows of `view.resources`, then one for each mark column that is none of them.

    resource_id (a mark column's own id, if it has no resource), assessment_id, title, kind, role,
    unit, order (in the course, from 0), opened_by, due, required, listed, deleted, `number` (as
    in "Lab 3", else blank), `placed` (an outline gives its position or lesson) and `late_box` (the
    row number of the task that takes its late work, or -1).
    """
    resources, columns = course_order(view), view.assessments
    # Of a column with no date and no marks, nothing is known yet.
    has_marks = columns[col.ASSESSMENT].isin(view.submissions[col.ASSESSMENT].unique())
    columns = columns[has_marks | columns["due"].notna()]
    ids = resources[col.RESOURCE]
    is_linked = marks_its_resource(view, columns)
    linked = columns[is_linked].set_index(col.RESOURCE).reindex(ids).set_axis(resources.index)
    resources = resources.assign(
        assessment_id=linked[col.ASSESSMENT],
        title=linked["title"].where(resources["title"] == ids).fillna(resources["title"]),
        due=resources["due"].fillna(linked["due"]),
        role=_roles(view, marked=linked[col.ASSESSMENT].notna()),
    )
    alone = columns[~is_linked].sort_values("due", kind="stable")
    about = pd.Index(ids).get_indexer(alone[col.RESOURCE])
    alone = alone.assign(
        resource_id=alone[col.ASSESSMENT],
        role=TASK,
        order=len(resources) + np.arange(len(alone)),
        usually_opened=alone["due"],
        opened_by=0,
        **dict.fromkeys(("required", "listed", "deleted"), False),
    )
    table = pd.concat([resources, alone], ignore_index=True)
    named = _named(table)
    table["unit"] = table["lesson_title"].where(table["lesson"].notna())
    table["unit"] = table["unit"].fillna(_inferred(table, named)).fillna(table["title"])
    own_rows = len(resources) + np.flatnonzero(about >= 0)
    table.loc[own_rows, "unit"] = table["unit"].array[about[about >= 0]]
    table = table.assign(
        order=_with_dated_marks(table, _order(table, named), len(resources)),
        number=named["number"],
        placed=table[["position", "lesson"]].notna().any(axis=1),
    )
    facts = ["title", "kind", "role", "unit", "order", "opened_by", "due", "required", "listed"]
    table = table[[col.RESOURCE, col.ASSESSMENT, *facts, "deleted", "number", "placed"]]
    return table.assign(late_box=_late_boxes(table))


@aggregate
@cached
def has_tasks(view: CourseView) -> bool:
    """Whether there is a mark column, or a task that anyone did more than look at. It is cheap."""
    if len(view.assessments):
        return True
    table, events = items(view), view.events
    worked = events[col.RESOURCE][
        events["action"].isin(["upload", "submit", "complete", "attempt"])
    ]
    return bool(table[col.RESOURCE][table["role"] == TASK].isin(worked.unique()).any())


def marks_its_resource(view: CourseView, columns: pd.DataFrame) -> pd.Series:
    """For these rows of `view.assessments`, whether each and its linked resource are one item.

    A test that is linked to a lecture is only about it: it keeps its name, in the lecture's unit.
    """
    linked = view.resources.assign(role=_roles(view, marked=False)).set_index(col.RESOURCE)
    ids = columns[col.RESOURCE]
    linked = linked.reindex(ids).set_axis(columns.index)
    same_name = (linked["title"].str.casefold() == columns["title"].str.casefold()) | (
        (ids == columns[col.ASSESSMENT]) | (ids == linked["title"])
    )
    is_it = linked["role"].notna() & ((linked["role"] != MATERIAL) | same_name)
    return is_it & ~ids.where(is_it).duplicated()


def _roles(view: CourseView, marked: pd.Series | bool) -> np.ndarray:
    """Whatever is marked is a task, even a forum. So is anything but a place that takes files."""
    events, kind = view.events, view.resources["kind"]
    takers = events[col.RESOURCE][events["action"].isin(["upload", "submit"])].unique()
    takes_work = kind.isin(TASK_KINDS) | view.resources[col.RESOURCE].isin(takers)
    return np.select([marked, kind.isin(PLACE_KINDS), takes_work], [TASK, PLACE, TASK], MATERIAL)


def _late_boxes(table: pd.DataFrame) -> pd.Series:
    """For Lab 1 to Lab 4, the row of a task such as "Late Labs 1 - 4". For other items, -1."""
    tasks = table[(table["role"] == TASK) & ~table["deleted"]]
    titles, boxes = tasks["title"].astype("object"), pd.Series(-1, table.index)
    for box, series, first, last in titles.str.extract(LATE_BOX).dropna().itertuples():
        covered = tasks["number"].between(int(first), int(last)) & (tasks.index != box)
        boxes[tasks.index[covered & titles.str.contains(series, case=False)]] = box
    return boxes


def _named(table: pd.DataFrame) -> pd.DataFrame:
    """series, number, name, such as Lab, 3, Lab 3: for each piece of work whose title has them."""
    titles = table["title"][(table["role"] != PLACE) & ~table["deleted"]]
    found = titles.astype("object").str.extract(NUMBERED).dropna(subset=0).astype("str")
    series, number, second = (
        found[0].str.capitalize(),
        *(found[n].astype("float64") for n in (1, 2)),
    )
    # Work on two weeks comes after both.
    number = number.mask((second == number + 1) & (table["role"][found.index] == TASK), second)
    name = series + " " + number.astype("int64").astype("str")
    return pd.DataFrame({"series": series, "number": number, "name": name})


def _inferred(table: pd.DataFrame, named: pd.DataFrame) -> pd.Series:
    """A unit for items outside the outline's lessons, or blank for one that stands alone."""
    loose = table[table["lesson"].isna() & (table["role"] != PLACE) & ~table["deleted"]]
    found = named.join(table[["opened_by", "usually_opened", "lesson", "lesson_title"]])
    # What appears after the outline was saved joins the one lesson that has its namesakes.
    lessons = found.dropna(subset="lesson").drop_duplicates(["name", "lesson_title"])
    lessons = lessons.drop_duplicates("name", keep=False).set_index("name")["lesson_title"]
    found = found[found["lesson"].isna()]
    joined = found["name"].map(lessons).dropna().astype("str")
    found = found.drop(joined.index)
    if found.empty:
        return joined

    # The class got to "Lab 3" when it got to the most opened item of that name.
    names = found.sort_values("opened_by", kind="stable").drop_duplicates("name", keep="last")
    names = names.sort_values(["number", "name"])
    # A few early birds are not the class.
    reached = names["usually_opened"].where(names["opened_by"] >= names["opened_by"].max() / 2)
    names["reached"] = reached.groupby(names["series"]).transform(_rising)
    names["when"] = names["reached"].fillna(names["usually_opened"])
    names = names.sort_values(["number", "when"], kind="stable")
    apart = names["number"].ne(names["number"].shift()) | names["when"].diff().gt(SAME_UNIT)
    names["unit"] = names.groupby(apart.cumsum())["name"].transform(
        lambda same: " and ".join(sorted(same))
    )
    units = found["name"].map(names.set_index("name")["unit"]).reindex(loose.index)

    names = names.dropna(subset="reached")
    rest = loose["usually_opened"][units.isna()].dropna().drop(joined.index, errors="ignore")
    if len(names) and len(rest):
        gaps = abs(rest.to_numpy()[:, None] - names["reached"].to_numpy())
        nearest = pd.Series(names["unit"].to_numpy()[gaps.argmin(axis=1)], rest.index)
        units = units.fillna(nearest[gaps.min(axis=1) <= ALONGSIDE])
    # Where no two items go together, their own titles say more than "Reading 3" would.
    return units.fillna(joined) if units.dropna().duplicated().any() else joined


def _order(table: pd.DataFrame, named: pd.DataFrame) -> pd.Series:
    """Each item's place: by the outline's positions, then unit by unit, with tasks last.

    Units come as the class got to them, except that Week 5 is never after Week 6, however late
    the class read it.
    """
    most_opened = table.sort_values(["opened_by", "order"], ascending=[False, True])
    slots = most_opened.drop_duplicates("unit").set_index("unit")["order"]
    loose = named.join(table["unit"][~table["lesson"].notna()], how="inner").sort_values("number")
    for _, units in loose.drop_duplicates(["series", "unit"]).groupby("series")["unit"]:
        slots[units.to_numpy()] = np.sort(slots[units.to_numpy()])
    keys = table.assign(
        position=table["position"].fillna(table.groupby("unit")["position"].transform("max")),
        unplaced=table["position"].isna(),
        slot=table["unit"].map(slots).where(table["position"].isna(), 0),
        last=(table["role"] == TASK) & table["position"].isna(),
    )
    ordered = keys.sort_values(["position", "unplaced", "slot", "last", "order"]).index
    return pd.Series(np.arange(len(table)), ordered)


def _with_dated_marks(table: pd.DataFrame, order: pd.Series, resources: int) -> pd.Series:
    """`order`, with each dated mark column that is in no resource's unit moved to its date."""
    rows = table.iloc[:resources]
    when = rows["due"].fillna(rows["usually_opened"]).dropna()
    due = table["due"][~table["unit"].isin(rows["unit"])].dropna()
    if when.empty:
        return order
    follows = np.append(-1, np.sort(order[when.index]))[np.sort(when).searchsorted(due, "right")]
    moved = pd.Series(follows + 0.5, due.index).combine_first(order).sort_index()
    return moved.rank(method="first").astype("int64") - 1


def _rising(times: pd.Series) -> np.ndarray:
    """The same times, dealt out again from the earliest. Blanks stay where they are."""
    dealt = times.to_numpy(copy=True)
    dealt[times.notna()] = np.sort(times.dropna())
    return dealt
