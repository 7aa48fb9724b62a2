"""Why a step is in a plan: a fact about this learner, worded for them and their teacher alike."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from analytics.course.ledger import NOT_OPENED, OPENED, ledger, own_dates
from analytics.plan.rules import CURRENT, NEXT, PINNED, WEAK_MARK
from analytics.plan.standing import Standing
from analytics.recommend.lists import in_control_arm
from analytics.recommend.reasons import OUTLINE, TEACHER
from analytics.wording import capital

OWN_WORK, OWN_MARKS = "Own work", "Own marks"


def explain(at: Standing, steps: pd.DataFrame) -> pd.DataFrame:
    """reason, group (what the reason draws on), for the rows that `choose` gave."""
    view, row, column = at.view, steps["row"].to_numpy(), steps["column"].to_numpy()
    task = _task_behind(at, row, column)
    used = np.union1d(column, task[task >= 0])
    items: dict[int, Any] = dict(zip(used.tolist(), at.course.iloc[used].itertuples(), strict=True))
    day = cache(lambda when: view.day(pd.Timestamp(when)))
    cells, resources = (at.rows[row], at.course.index[column]), len(view.resources)
    is_own, due = own_dates(view, ledger(view).items)
    facts = steps.assign(
        task=task,
        task_missing=at.missing[row, task] & (task >= 0),
        state=at.state[row, column],
        since=ledger(view).time[cells].astype("datetime64[D]"),
        has_own_date=is_own[cells],
        due=due[cells],
        missing=at.missing[row, column],
        extended=at.extended[row, column],
        beginning=at.beginning[row, column],
        ahead=at.ahead[row, column],
        control=in_control_arm(view)[at.rows[row]],
    )

    def standing(step: Any, item: Any) -> str:
        if item.Index >= resources:
            return "no mark or hand-in is recorded yet"
        if item.untold:
            return "the records do not show who has opened it"
        if step.state == NOT_OPENED:
            return "not handed in yet" if step.missing or item.watched else "not opened yet"
        begun = f"{'opened' if step.state == OPENED else 'started'} on {day(step.since)}"
        if not item.is_task:
            return f"{begun}, but not ticked as finished"
        return f"{begun}, but {'not handed in' if item.watched else 'no hand-in is recorded'}"

    def reason(step: Any) -> tuple[str, str]:
        item = items[step.column]
        if step.rule == PINNED:
            return "Picked by the teacher", TEACHER
        if step.rule == WEAK_MARK:
            return step.mark, OWN_MARKS
        if step.control:
            return f"Next in course order: {standing(step, item)}", OUTLINE
        if step.beginning:
            nothing = "No work is in yet" if item.untold else "Nothing is opened yet"
            return f"{nothing}, and the course begins here", OWN_WORK
        if step.task >= 0 and pd.isna(item.due):
            work = items[step.task]
            state = "is not in yet" if step.task_missing else f"is due on {day(work.due)}"
            return f"“{work.title}” {state}, and this comes before it", OWN_WORK
        said = ": ".join(filter(None, (_why_now(step, item, day), standing(step, item))))
        if item.late_box >= 0:
            said += f"; late work goes to “{at.course.at[item.late_box, 'title']}”"
        return capital(said), OWN_WORK

    said = [reason(step) for step in facts.itertuples()]
    return pd.DataFrame(said, columns=["reason", "group"], dtype="str")


def _why_now(step: Any, item: Any, day: Callable[[Any], str]) -> str:
    """The first half of a reason, such as "Due on 3 March". It may be empty."""
    if step.has_own_date:
        words = "Due" if step.extended else "Was due"
        return f"{words} on {day(step.due)}" if pd.notna(step.due) else ""
    if pd.notna(item.due):
        return f"{'Was due' if item.overdue else 'Due'} on {day(item.due)}"
    if step.missing:
        return ""
    if item.placed and not item.main:
        return "An extra, if it helps"
    if item.passed and not item.is_task:
        return "Required earlier" if item.required else "Covered earlier"
    if step.rule == CURRENT or item.current:
        return "For this week"
    return "Comes next" if step.rule == NEXT and step.ahead and item.to_come else ""


def _task_behind(at: Standing, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    """For each step that is main material, its unit's first task that is missing or due, or -1."""
    tasks = np.flatnonzero(at.is_task)
    pressing = at.to_do[:, tasks] & (at.missing[:, tasks] | at.fact("due_soon")[tasks])
    whose, nth = np.nonzero(pressing & ~at.extended[:, tasks])
    width = len(at.stage)
    units, first = np.unique(whose * width + at.stage[tasks[nth]], return_index=True)
    found = pd.Index(units).get_indexer(row * width + at.stage[column])
    is_material = (at.fact("main") & ~at.is_task)[column]
    return np.where(is_material, np.append(tasks[nth[first]], -1)[found], -1)
