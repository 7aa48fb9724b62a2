"""A benchmark run's record, its exports, and repeating it."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from analytics import wording
from analytics.benchmark import Run, background, records, repeat
from analytics.benchmark.background import Report
from analytics.benchmark.contestants import foreign
from analytics.benchmark.exports import learner_files, result_files
from analytics.benchmark.records import fingerprint, repeat_differences
from analytics.benchmark.results import CourseResult
from analytics.benchmark.sentences import what_differs
from analytics.benchmark.write_up import methods_paragraph
from analytics.course import CourseView
from analytics.errors import AnalyticsError
from analytics.jobs import portable
from analytics.output.exports import zipped
from pages.widgets import context, copying, show

REPEAT = "benchmark repeat"  # in the session: the last run that was repeated, and its repeat


def labels(runs: Sequence[Run]) -> dict[str, str]:
    """By run_id: what sets each apart, and when it began."""
    return {
        run.run_id: f"{differs} · {wording.day(run.started)}, {run.started:%H:%M:%S}"
        for run, differs in zip(runs, what_differs(runs), strict=True)
    }


def record(view: CourseView, run: Run, result: CourseResult) -> None:
    workspace, own = context.workspace(), foreign(run.settings)
    with st.container(horizontal=True):
        show.download(
            "Tables, LaTeX and figures", "Benchmark", "zip", lambda: zipped(result_files(run)),
        )  # fmt: skip
        show.download("Run record", "Run", "json", lambda: records.to_json(run))
        busy = background.current(workspace) is not None
        if not own and st.button("Repeat on this course", disabled=busy):
            _start_repeat(view, replace(run, results=[result]))
    show.note(
        "A record holds nothing about any learner. Repeating the run checks its numbers, and then "
        "offers each learner's rows. "
        + ("This page never loads code, so repeat it from" if own else "From")
        + " the command line:"
    )
    code = "".join(f" --method {shlex.quote(f'FILE.py:{name}')}" for name in own)
    command = f"studypath benchmark --repeat {run.run_id}{code} --export results --per-learner"
    copying.block(command, "Copy the command", "bash")
    show.heading("For a methods section")
    copying.block(methods_paragraph(run, result), "Copy the paragraph")
    facts = {"data fingerprint": result.fingerprint} | run.settings.in_use | run.versions
    table = pd.DataFrame(
        (name, ", ".join(value) if isinstance(value, tuple) else str(value))
        for name, value in facts.items()
        if value not in (None, ())
    ).set_axis(["name", "value"], axis=1)
    left, right = st.columns(2)
    with left:
        show.table(table, "Settings", {"name": "Setting", "value": "Value"})
    if run.settings.early_warning:
        return
    with right:
        fits = result.tables["fits"]
        columns = {"split": "Split", "method": "Method", "tuned": "Chosen on validation data"}
        show.table(fits[fits["tuned"] != ""], "Tuning", columns)


def repeated(run: Run, shown: CourseResult) -> None:
    """The verdict and the downloads of the last repeat, if it was of this run and course."""
    first, again = st.session_state.get(REPEAT, (None, None))
    if not first or (first.run_id, first.results[0].course_id) != (run.run_id, shown.course_id):
        return
    if found := repeat_differences(first, again):
        show.caution(" ".join(found))
    else:
        show.done("The repeat gave the same numbers.")
    if again.cases.empty:
        return
    workspace, (result,) = context.workspace(), again.results

    def rows() -> bytes:
        view = workspace.course(shown.course).view(again.settings.as_of)
        # Someone may have been erased since these rows were made.
        warned = again.settings.early_warning
        sent = portable(replace(view, store=None) if warned else view)
        if fingerprint(sent, outcomes=warned) != result.fingerprint:
            raise AnalyticsError("The course has changed since.", "Repeat the run again.")
        return zipped(learner_files(again, [view]))

    show.download("Learners' rows from the repeat", "Benchmark rows", "zip", rows)


def _start_repeat(view: CourseView, run: Run) -> None:
    workspace = context.workspace()

    def work(report: Report) -> Run:
        again = repeat(workspace, run, report=report, keep_cases=True)
        return replace(again, results=[one.shown_to(view.audience) for one in again.results])

    background.start(workspace, work, repeats=run)
    st.rerun()
