"""Which material is not working: a row for each resource, and the few that are worth changing."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.course import DAY, WEEK, CourseView, aggregate, cached, col
from analytics.course.activity import announced, codes, first_opens, opened, rows_in
from analytics.course.calendar import data_end
from analytics.course.items import MATERIAL, PLACE, TASK
from analytics.course.ledger import OPENED, STARTED, ledger, meant_for_others
from analytics.errors import NotEnoughData
from analytics.progress.completion import require_log
from analytics.progress.core import course_core
from analytics.progress.outlook import earlier_by_now
from analytics.progress.stalls import stalls
from analytics.stats.estimates import wilson

IGNORED = 1 / 4  # of the best reach, since on a self-paced platform every item's is small
IGNORED_IF_REQUIRED = 1 / 2  # of the class
LEFT_UNDONE = 1 / 5  # of those who opened a task
FEWEST = 3  # learners: two who did the same are a coincidence
MOST_FINDINGS, MOST_OF_A_KIND = 5, 2
# What each sign says of a resource, and what a teacher might do about it.
SIGNS = {
    "stalled": ("Learners stop after it", "Is it unclear, or is the next item much harder?"),
    "not handed in": ("Opened, not handed in", "Check its instructions, length and deadline."),
    "fell": ("Opened less than last term", "Check whether it has moved, or is harder to find."),
    "ignored": ("Ignored", "Remind the class of it, or remove it."),
}
COLUMNS = [
    col.RESOURCE, "title", "unit", "role", "learners", "opened", "reach", "came_back", "repeats",
    "done", "not_handed_in", "stalled_after", "earlier_opened", "earlier_learners", "earlier_reach",
    "passed", "ignored", "flag",
]  # fmt: skip
METHOD = (
    "Those who withdrew stay in every count. Came back counts learners who returned to an item on "
    "a later day, and repeat visits counts those days. A learner has stopped if the class has gone "
    "on without them, and they withdrew or did none of its new work for a week of teaching. An "
    "item is ignored if the class is past it and under a quarter as many opened it as the most "
    "opened item, or under half the class if it is required."
)


@aggregate
@cached
def material(view: CourseView) -> pd.DataFrame:
    """A row for each piece of material and each task that can be opened, in course order.

    `opened` of the class's `learners` is its `reach`, and likewise for the earlier run by the same
    day. `came_back` learners made `repeats` visits on later days. `not_handed_in` opened a task and
    have not done it. `passed` means that the class has gone beyond it. `flag` is its first sign of
    trouble, a key of SIGNS. A count is blank if the records cannot tell, or if it is hidden.
    """
    return _figures(view)[COLUMNS].reset_index(drop=True)


@aggregate
@cached
def worth_changing(view: CourseView) -> pd.DataFrame:
    """resource_id, title, flag, finding, advice: a few resources, in the order of SIGNS."""
    table = _figures(view).dropna(subset="flag")
    table = table.assign(kind=table["flag"].map(list(SIGNS).index))
    table = table.sort_values(["kind", "weight"], ascending=[True, False], kind="stable")
    # The worst of every kind gets a place before any second one does.
    turn = table.groupby("flag").cumcount()
    chosen = turn[turn < MOST_OF_A_KIND].nsmallest(MOST_FINDINGS).index
    table = table[table.index.isin(chosen)]
    table = table.assign(
        finding=[_finding(row) for _, row in table.iterrows()],
        advice=[SIGNS[flag][1] for flag in table["flag"]],
    )
    return table[[col.RESOURCE, "title", "flag", "finding", "advice"]].reset_index(drop=True)


def material_sentence(view: CourseView) -> str:
    titles = worth_changing(view)["title"]
    if titles.empty:
        return "No material stands out."
    if len(titles) == 1:
        return f"“{titles[0]}” may need a change."
    return f"“{titles[0]}” and {wording.counted(len(titles) - 1, 'other item')} may need a change."


def the_rest(view: CourseView) -> str:
    """How many more have a sign than `worth_changing` has room for. It is empty if none has."""
    more = material(view)["flag"].count() - len(worth_changing(view))
    return f"The table has a note on {wording.counted(more, 'more item')}." if more else ""


@cached
def _figures(view: CourseView) -> pd.DataFrame:
    """The rows of `material`, numbered as in `view.resources`."""
    require_log(view)
    view.audience.require(len(view.learners))
    book, size = ledger(view), len(view.resources)
    table, state = book.items.iloc[:size], book.state[:, :size]
    done, undone = book.done[:, :size].sum(axis=0), np.isin(state, (OPENED, STARTED))
    # The records cannot tell which pieces were in what someone sent to a box for late work.
    boxed = table["late_box"][table["late_box"] >= 0]
    undone[:, boxed.index] &= ~book.done[:, boxed]
    # Where nobody is seen to have handed a task in, the records may simply not show it.
    shows_hand_ins = (table["role"] == TASK) & (done > 0)
    later_days = _later_days(view)
    table = table.assign(
        learners=len(view.learners),
        opened=table["opened_by"],
        came_back=(later_days > 0).sum(axis=0),
        repeats=later_days.sum(axis=0),
        done=pd.Series(done).where(shows_hand_ins | (table["role"] == MATERIAL)),
        not_handed_in=pd.Series(undone.sum(axis=0)).where(shows_hand_ins),
        owing=(undone & book.missing[:, :size]).sum(axis=0),
        stalled_after=_stalled(view),
        **_earlier(view),
        passed=_passed(view, table),
    )
    table["ignored"] = _ignored(view, table)
    table = _without_small_groups(view, table)
    table["reach"] = table["opened"] / table["learners"]
    table["earlier_reach"] = table["earlier_opened"] / table["earlier_learners"]
    table = table[(table["role"] != PLACE) & ~table["deleted"]].sort_values("order")
    if table.empty:
        raise NotEnoughData(
            "The log names no material or task.", "Add a log that says what was opened."
        )
    counts = ["opened", "came_back", "repeats", "done", "not_handed_in", "stalled_after"]
    whole = dict.fromkeys([*counts, "earlier_opened", "earlier_learners"], "Int64")
    return table.assign(**_signs(table)).astype(whole)


def _later_days(view: CourseView) -> np.ndarray:
    """learner × resource: on how many days after the first they opened it."""
    learner, resource = codes(view.events)
    shape = len(view.learners), len(view.resources)
    day = view.events["time"].to_numpy().astype("datetime64[D]").astype("int64")
    cells = shape[0] * shape[1]
    visits = pd.unique(((day - day[0]) * cells + learner * shape[1] + resource)[resource >= 0])
    return (np.bincount(visits % cells, minlength=cells).reshape(shape) - 1).clip(min=0)


def _stalled(view: CourseView) -> pd.Series:
    """As `stalls` has it. Outside the core nobody is counted, and a hidden count is not a zero."""
    ids, core = view.resources[col.RESOURCE], course_core(view).resources
    if core.empty:
        return pd.Series(np.nan, ids.index)
    stopped = ids.map(stalls(view).set_index(col.RESOURCE)["stopped"]).astype("float64")
    return stopped.mask(stopped.isna() & ids.index.isin(core.index) & (not view.audience.note), 0)


def _earlier(view: CourseView) -> dict[str, np.ndarray | float]:
    run = view.earlier if view.period.over else earlier_by_now(view)
    if run is None or first_opens(run).empty or view.audience.too_small(len(run.learners)):
        return {"earlier_opened": np.nan, "earlier_learners": np.nan}
    openers = np.append(opened(run).sum(axis=0), np.nan)[rows_in(run, view)]
    learners = np.where(np.isnan(openers), np.nan, len(run.learners))
    return {"earlier_opened": openers, "earlier_learners": learners}


def _passed(view: CourseView, table: pd.DataFrame) -> pd.Series:
    """Whether the class has had a week to open each, by its dates or by what comes after it."""
    a_week_ago, resources = data_end(view) - WEEK * DAY, view.resources
    released = (announced(view) & ~(resources["opens"] > a_week_ago)) | (table["opened_by"] > 0)
    if view.period.over:
        return released
    due = table["due"].fillna(table.groupby("unit")["due"].transform("max"))
    expected = course_core(view).resources["expected"].reindex(table.index) <= a_week_ago
    # One later item is not enough: everyone opens the handbook at the foot of the page.
    from_here = expected[table["order"].sort_values(ascending=False).index].cumsum().sort_index()
    return released & (due <= a_week_ago).where(due.notna(), expected | (from_here > 1))


def _ignored(view: CourseView, table: pd.DataFrame) -> pd.Series:
    """A task that is not required may be a resit or a box for late work, which few should need."""
    best = table["opened"][table["role"] != PLACE].max()
    enough = np.where(table["required"], IGNORED_IF_REQUIRED * table["learners"], IGNORED * best)
    few = table[["opened", "done"]].max(axis=1) < enough
    for_all = ~meant_for_others(view).any(axis=0)
    return table["passed"] & ((table["role"] == MATERIAL) | table["required"]) & for_all & few


def _without_small_groups(view: CourseView, table: pd.DataFrame) -> pd.DataFrame:
    """A count of too few learners is made blank, with those that would give it away."""
    hides = {
        "opened": ["done", "not_handed_in", "came_back", "repeats"],
        "done": ["not_handed_in"],
        "not_handed_in": ["done"],
        "came_back": ["repeats"],
        "earlier_opened": [],
    }
    shown = table.copy()
    for count, others in hides.items():
        small = table[count].map(view.audience.too_small).astype(bool)
        shown[[count, *others]] = shown[[count, *others]].mask(small, axis=0)
    return shown


def _signs(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Each resource's first sign, and a weight that orders those with the same one."""
    stalled, undone = table["stalled_after"], table["not_handed_in"]
    _, high = wilson(table["opened"], table["learners"])
    low, _ = wilson(table["earlier_opened"], table["earlier_learners"])
    found = {
        # Some drift away after every item, so a place must lose twice the usual number.
        "stalled": (stalled >= max(FEWEST, 2 * stalled.sum() / max(stalled.count(), 4)), stalled),
        "not handed in": (
            undone.notna() & (table["owing"] >= (LEFT_UNDONE * table["opened"]).clip(lower=FEWEST)),
            undone,
        ),
        "fell": (table["passed"] & (high < low), table["earlier_reach"] - table["reach"]),
        "ignored": (table["ignored"], table["required"] - table["reach"].fillna(0)),
    }
    holds = [sign for sign, _ in found.values()]
    flag = pd.Series(np.select(holds, list(found), ""), table.index).replace("", None)
    weight = pd.Series(np.select(holds, [size for _, size in found.values()]), table.index)
    return {"flag": flag.astype("str"), "weight": weight}


def _finding(row: pd.Series) -> str:
    if row["flag"] == "stalled":
        among = "" if pd.isna(row["done"]) else f", of the {row['done']:,} who did it"
        return f"{row['stalled_after']:,} learners stopped after it{among}."
    if row["flag"] == "not handed in":
        return (
            f"{row['not_handed_in']:,} of the {row['opened']:,} who opened it have not handed "
            "it in."
        )
    if pd.isna(row["opened"]):
        return "Few learners opened it."
    said = f"{row['opened']:,} of {wording.counted(row['learners'], 'learner')} opened it"
    if row["flag"] == "fell":
        return (
            f"{said}, against {row['earlier_opened']:,} of {row['earlier_learners']:,} last term."
        )
    return f"{said}, though it is required." if row["required"] else f"{said}."
