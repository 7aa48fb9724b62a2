"""Every public analysis of a view on every shape, and how it grows at ten times the size."""

import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import isfunction, signature
from pathlib import Path

import pandas as pd

from analytics import api
from benchmarks.ratio import Ratio, seconds
from benchmarks.speed_courses import LARGEST, SHAPES, TENTHS, WIDEST, afresh, forget_results

Analysis = Callable[[api.CourseView], object]
SURVEY = "Satisfaction"
# A measure's target, its unit, and the least that is worth comparing: below it is noise.
GROWTH = {"cold": (12, "s", 0.1), "peak_mb": (10, "MB", 10)}


def one_plan(view: api.CourseView) -> object:
    return api.plan(view, view.enrolled["learner_id"].iloc[0])


def _needs_only_a_view(function: object) -> bool:
    parameters = signature(function).parameters.values() if isfunction(function) else ()
    return [p.name for p in parameters if p.default is p.empty] == ["view"]


ANALYSES: dict[str, Analysis] = {
    **{name: f for name in api.__all__ if _needs_only_a_view(f := getattr(api, name))},
    **{n: partial(getattr(api, n), survey=SURVEY) for n in api.__all__ if n.startswith("survey_")},
    "learner_reports": lambda view: api.learner_reports(view, view.enrolled["learner_id"][:1]),
    "grouping": lambda view: api.grouping(view, "style"),
    "compare": lambda view: api.compare([view], "gender"),
}


def sweep(workspace: api.Workspace, data: Path) -> tuple[pd.DataFrame, list[Ratio]]:
    forget_results(workspace)
    timings = pd.concat(_timed(workspace.course(name)) for name in (*SHAPES, LARGEST))
    wide, usual = (workspace.course(name).view() for name in (WIDEST, TENTHS[WIDEST]))
    ours, theirs = (seconds(lambda v=v: one_plan(afresh(v)), 1) for v in (wide, usual))
    ratios = [Ratio(f"One learner's plan, nothing kept, {WIDEST}", TENTHS[WIDEST], ours, theirs, 5)]
    by_course = timings.set_index(["course", "function"])
    for large, tenth in TENTHS.items():
        for measure, (allowed, unit, least) in GROWTH.items():
            more, less = by_course.loc[large, measure], by_course.loc[tenth, measure]
            worst = (more[more >= min(least, more.max())] / less).idxmax()
            work = f"{large}, worst function ({worst})"
            ratios.append(Ratio(work, tenth, more[worst], less[worst], allowed, unit))
    return timings, ratios


def _timed(course: api.Course) -> pd.DataFrame:
    """The analyses run in turn on one view, so shared work counts for the first that needs it."""
    rows = [{"function": "view", "cold": seconds(course.view, 1), "warm": seconds(course.view, 1)}]
    view, traced = afresh(course.view()), afresh(course.view())
    has_a_pair = course.name in (*TENTHS, *TENTHS.values())
    for name, analysis in ANALYSES.items():
        with suppress(api.AnalyticsError):  # such as attendance with no register
            cold, warm = (seconds(partial(analysis, view), 1) for _ in range(2))
            peak = _peak_mb(partial(analysis, traced)) if has_a_pair else None
            rows.append({"function": name, "cold": cold, "warm": warm, "peak_mb": peak})
    return pd.DataFrame(rows).assign(course=course.name)


def _peak_mb(work: Callable[[], object]) -> float:
    """What Python and NumPy allocate."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()
