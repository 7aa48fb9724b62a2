"""Every public analysis of a view, and how it grows at ten times the size."""

import gc
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from inspect import isfunction, signature
from unittest.mock import patch

import pandas as pd

from analytics import api
from analytics.course.memo import Source
from benchmarks.ratio import MEGABYTE, Ratio, seconds
from benchmarks.speed_courses import SMALL, TENTHS, WIDEST, afresh, forget_results

Analysis = Callable[[api.CourseView], object]
SURVEY = "Satisfaction"
# A measure's target, its unit, and the least that is worth comparing: below it is noise.
GROWTH = {"seconds": (12, "s", 0.1), "peak_mb": (10, "MB", 10)}
TOGETHER = "every analysis together"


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


def sweep(workspace: api.Workspace) -> tuple[pd.DataFrame, list[Ratio]]:
    forget_results(workspace)
    _costs(workspace.course(SMALL), traced=False)  # which loads the libraries
    costs = {name: _measured(workspace.course(name)) for name in (*TENTHS.values(), *TENTHS)}
    wide, usual = (workspace.course(name).view() for name in (WIDEST, TENTHS[WIDEST]))
    ours, theirs = (seconds(lambda v=v: one_plan(afresh(v)), 1) for v in (wide, usual))
    ratios = [Ratio(f"One learner's plan, nothing kept, {WIDEST}", TENTHS[WIDEST], ours, theirs, 5)]
    for large, tenth in TENTHS.items():
        for measure, (allowed, unit, least) in GROWTH.items():
            more, less = costs[large][measure], costs[tenth][measure]
            growth = (more[more >= least] / less).drop(TOGETHER).dropna()
            for step in (TOGETHER, *growth.nlargest(1).index):
                work = f"{large}, {step if step == TOGETHER else f'worst step ({step})'}"
                ratios.append(Ratio(work, tenth, more[step], less[step], allowed, unit))
    return pd.concat(costs, names=["course", "step"]).reset_index(), ratios


class Meter:
    """Charges time and memory to the innermost step under way, so never to the one that waits."""

    def __init__(self) -> None:
        self.costs: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys(GROWTH, 0.0))
        self._under_way: list[tuple[str, int]] = []  # with the bytes that each still holds
        self._since, self._in_use, self._most = time.process_time(), 0, 0

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        self._charge()
        self._under_way.append((name, 0))
        try:
            yield
        finally:
            self._charge()
            self._under_way.pop()

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame(self.costs).T
        table.loc[TOGETHER] = {"seconds": table["seconds"].sum(), "peak_mb": self._most / MEGABYTE}
        return table

    def _charge(self) -> None:
        now, (in_use, peak) = time.process_time(), tracemalloc.get_traced_memory()
        tracemalloc.reset_peak()
        if self._under_way:
            name, held = self._under_way.pop()
            cost = self.costs[name]
            cost["seconds"] += now - self._since
            cost["peak_mb"] = max(cost["peak_mb"], (held + peak - self._in_use) / MEGABYTE)
            self._under_way.append((name, held + in_use - self._in_use))
        self._since, self._in_use, self._most = now, in_use, max(self._most, peak)


def _measured(course: api.Course) -> pd.DataFrame:
    """Tracing memory slows Python down, so the time is from a run of its own."""
    return _costs(course, traced=False).assign(peak_mb=_costs(course, traced=True)["peak_mb"])


def _costs(course: api.Course, *, traced: bool) -> pd.DataFrame:
    """seconds (of CPU) and peak_mb (what Python and NumPy allocate), by step.

    A step is an analysis, or any `cached` function under it. So work that analyses share has a row
    of its own, whichever of them first asks for it.
    """
    meter, computed = Meter(), Source._computed

    def metered(source: Source, key: tuple, compute: Callable) -> object:
        with meter.step(f"{key[0].__module__}.{key[0].__name__}".removeprefix("analytics.")):
            return computed(source, key, compute)

    with meter.step("loading the view"):
        view = afresh(course.view())
    with ExitStack() as stack:
        stack.enter_context(patch.object(Source, "_computed", metered))
        gc.disable()  # as timeit does: a sweep would fall on whichever step was under way
        stack.callback(gc.enable)
        if traced:
            tracemalloc.start()
            stack.callback(tracemalloc.stop)
        for name, analysis in ANALYSES.items():
            with suppress(api.AnalyticsError), meter.step(name):  # such as a missing register
                analysis(view)
    return meter.table()
