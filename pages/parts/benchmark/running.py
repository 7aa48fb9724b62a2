"""Starting a benchmark run, and following it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from analytics.benchmark import Run, Settings, background, benchmark, records
from analytics.benchmark.background import Report
from analytics.benchmark.contestants import label
from analytics.benchmark.early_warning import DAYS
from analytics.benchmark.risk_models import RISK_MODELS
from analytics.benchmark.runner import DEFAULTS
from analytics.benchmark.sentences import METRIC_NAMES, left_out
from analytics.benchmark.settings import (
    EARLY_WARNING,
    GROUPED_METHODS,
    HOLD_OUTS,
    LIMITS,
    PROTOCOLS,
)
from analytics.course import CourseView
from analytics.store.course import Course
from analytics.styles.groupings import CLUSTER, groupings
from pages.parts.benchmark import record
from pages.widgets import context, show

QUICK_BELOW = 500  # learners
Field = Callable[..., Any]  # draws a widget whose value outlasts a change of tab or protocol


def form(course: Course, view: CourseView) -> None:
    workspace = context.workspace()

    def field(widget: Any, label: str, *given: Any, **look: Any) -> Any:
        key = f"new run {course.course_id} {label}"
        return widget(label, *given, key=key, persist_state="session", **look)

    protocol = field(st.selectbox, "Protocol", list(PROTOCOLS), 0, PROTOCOLS.__getitem__, width=360)
    names = field(st.multiselect, "Courses", workspace.course_names(), [course.name])
    warns = protocol == EARLY_WARNING
    chosen = _for_risk_models(field) if warns else _for_recommenders(field, view)
    busy = background.current(workspace) is not None
    if not st.button("Run the benchmark", type="primary", disabled=busy):
        return
    if not names:
        show.problem("Choose at least one course.")
        return
    settings = Settings(protocol=protocol, **chosen)
    courses = [workspace.course(name) for name in names]

    def work(report: Report) -> Run:
        run = benchmark(courses, settings, report=report)
        records.save(workspace, run)
        return run

    background.start(workspace, work)
    st.rerun()


def _for_recommenders(field: Field, view: CourseView) -> dict[str, Any]:
    columns = [name for name in groupings(view) if name not in (CLUSTER, "style")]
    methods = field(st.multiselect, "Methods", DEFAULTS.methods, DEFAULTS.methods, label)
    with st.container(horizontal=True):
        metric = field(st.selectbox, "Main metric", list(METRIC_NAMES), 0, METRIC_NAMES.__getitem__)
        top = field(st.number_input, "List length", *LIMITS["top"], DEFAULTS.top)
        seed = field(st.number_input, "Seed", *LIMITS["seed"], DEFAULTS.seed)
    with st.container(horizontal=True):
        ablate = field(
            st.selectbox,
            "Test the groups with",
            [*GROUPED_METHODS, ""],
            format_func=lambda name: label(name) or "Nothing: skip this test",
        )
        by = field(
            st.selectbox,
            "Groups",
            [CLUSTER, *columns],
            format_func=lambda name: "The 16 clusters" if name == CLUSTER else name,
        )
    curve = field(
        st.checkbox,
        "Also run on smaller samples of the class, for a curve over the number of learners",
        len(view.learners) < QUICK_BELOW,
    )
    return {
        "methods": tuple(methods), "metric": metric, "top": top, "seed": seed,
        "ablate": ablate or None, "by": by, "learner_curve": curve,
    }  # fmt: skip


def _for_risk_models(field: Field) -> dict[str, Any]:
    methods = field(st.multiselect, "Models", list(RISK_MODELS), list(RISK_MODELS), label)
    with st.container(horizontal=True):
        days = field(st.text_input, "Days of the course", ", ".join(map(str, DAYS)))
        hold_out = field(
            st.selectbox,
            "Models learn from",
            ["", *HOLD_OUTS],
            format_func=lambda name: HOLD_OUTS.get(
                name, "the other courses if any, else classmates"
            ),
        )
    show.note("Each course needs its final outcomes. Add a model of your own by the command line.")
    cutoffs = tuple(days.replace(",", " ").split())
    return {"methods": tuple(methods), "cutoffs": cutoffs, "hold_out": hold_out or None}


def follow() -> None:
    """The progress of the viewer's run, or how it ended."""
    if ended := background.collect(context.workspace()):
        if ended.run is None:
            show.notice(ended.problem)
        elif ended.repeats:
            st.session_state[record.REPEAT] = ended.repeats, ended.run
        else:
            done = ", ".join(result.course for result in ended.run.results)
            show.done(f"The run on {done} is saved. {left_out(ended.run)}")
    elif task := background.current(context.workspace()):
        _progress(task)


@st.fragment(run_every=1)
def _progress(task: background.Task) -> None:
    if task.ended.is_set():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(task.done, 1.0))
        st.button("Cancel", on_click=task.cancel.set, disabled=task.cancel.is_set())
    show.note(f"{task.doing}: {task.done:.0%}. You can leave this page; the run goes on.")
