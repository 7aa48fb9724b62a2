"""Which method wins on this course, and do styles help?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from analytics.benchmark import records
from analytics.benchmark import sentences as words
from analytics.course.records import ACTIVITY
from analytics.errors import NotEnoughData
from pages.parts.benchmark import record, results, running
from pages.widgets import context, show

course, view = context.open_course("Benchmark", dated=False)
running.follow()

runs = {
    run.run_id: (run, result)
    for run in records.saved_runs(context.workspace())
    for result in run.results
    if result.course_id == course.course_id
}
if not runs and ACTIVITY not in view.records.through:
    raise NotEnoughData("A benchmark needs an activity log, and this course has none.")
if not runs:
    show.answer(
        "This course has not been benchmarked yet.",
        "A run tests recommenders or risk models on data that they have not seen.",
    )
    running.form(course, view)
    st.stop()

answer = st.container()
labels = record.labels([replace(run, results=[result]) for run, result in runs.values()])
chosen = next(iter(runs))
if len(runs) > 1:
    chosen = st.selectbox(
        "Run", list(runs), format_func=labels.__getitem__, label_visibility="collapsed"
    )
run, result = runs[chosen]
with answer:
    show.answer(*words.headline(result, run.settings))
    results.leaders(run, result)
    if cautions := words.cautions(result, run.settings):
        show.caution(" ".join(cautions))
record.repeated(run, result)

sections = {"Methods": results.methods}
if len(result.tables["differences"]):
    sections["Differences"] = results.differences
if len(result.tables.get("ablation", ())):
    sections["Do styles help?"] = results.ablation
if run.settings.early_warning:
    sections["By day"] = results.days
else:
    sections |= {
        "Paper's table": results.papers_table,
        "Curves": results.curves,
        "Groups": results.groups,
    }
show.tabs(
    {name: partial(section, run, result) for name, section in sections.items()}
    | {
        "Record and exports": partial(record.record, view, run, result),
        "New run": partial(running.form, course, view),
    },
    key=f"benchmark {run.run_id}",
)
show.note(words.data_card(result, run.settings))
