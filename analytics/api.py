"""The public Python API. These names are kept from release to release; all else may change.

Most are the very functions that pages and commands call. The few defined here only spare a
notebook from building our internal types.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from analytics.attendance import by_lesson as attendance_by_lesson
from analytics.attendance import rates as attendance
from analytics.attention import attention as attention_list
from analytics.attention.followups import follow_up
from analytics.attention.reports import class_report as week_report
from analytics.attention.track_record import track_record as attention_track_record
from analytics.benchmark import Settings as BenchmarkSettings
from analytics.benchmark import benchmark
from analytics.benchmark import repeat as repeat_run
from analytics.benchmark.records import find as find_run
from analytics.benchmark.records import run_list
from analytics.benchmark.records import save as save_run
from analytics.cohorts import cohort
from analytics.cohorts import gaps as pooled_gaps
from analytics.cohorts import table as cohorts_table
from analytics.compare import (
    Study,
    StudyDesign,
    TestName,
    compare_by_name,
    compare_typed,
    reporting,
    verdicts,
)
from analytics.course import CourseView
from analytics.course.activity import opened
from analytics.course.ledger import work
from analytics.course.view import midnight
from analytics.demo.school import load_demo
from analytics.demo.simulate import Scenario, simulate
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.ingest.any_table import compare_table
from analytics.ingest.importing import import_files, undo
from analytics.ingest.reading.plain_table import read_table
from analytics.jobs import Workers
from analytics.learners.printout import learner_reports
from analytics.marks import averages as marks
from analytics.marks import by_item as marks_by_item
from analytics.marks.questions import again as questions_again
from analytics.marks.questions import options as question_options
from analytics.marks.questions import questions
from analytics.messages import messages
from analytics.papers.replication import replicate
from analytics.paths.apriori import Pattern, mine_patterns
from analytics.paths.routes import MIN_SUPPORT, mine_routes
from analytics.paths.sequences import Sequences
from analytics.paths.tables import Mode, path_table
from analytics.people.person import person
from analytics.plan import next_steps, pin, plan, recommend
from analytics.progress import learner_completion
from analytics.progress.curves import (
    completion_curves,
    completion_summary,
    finished_by_day,
    lessons_at_checkpoints,
    time_per_lesson,
    weekly_activity,
)
from analytics.progress.material import material
from analytics.progress.report import material_report
from analytics.progress.stalls import stalls
from analytics.recommend.choices import block
from analytics.recommend.choices import take_back as clear_pin_or_block
from analytics.recommend.ratings import score_table
from analytics.refresh import refresh
from analytics.store.course import Course
from analytics.store.imports import past_imports
from analytics.store.overviews import course_list
from analytics.store.workspace import Workspace
from analytics.styles.evaluation import evaluate as evaluate_styles
from analytics.styles.groupings import grouping
from analytics.styles.profiles import style_list
from analytics.styles.settings import ModelSettings as StyleSettings
from analytics.styles.short_forms import short_forms
from analytics.surveys import choice_summary as survey_choices
from analytics.surveys import metric_summary as survey_metrics
from analytics.surveys import question_summary as survey_questions
from analytics.sync.nightly import from_folder as sync_folder
from analytics.sync.nightly import from_moodle as sync_moodle
from analytics.trial import trial_result

__all__ = [
    "AnalyticsError",
    "BenchmarkSettings",
    "Comparison",
    "Course",
    "CourseView",
    "NotEnoughData",
    "Scenario",
    "StyleSettings",
    "Workers",
    "Workspace",
    "attendance",
    "attendance_by_lesson",
    "attention",
    "attention_track_record",
    "benchmark",
    "block",
    "class_report",
    "clear_pin_or_block",
    "cohort_table",
    "compare",
    "compare_figures",
    "compare_file",
    "completion_curves",
    "completion_summary",
    "course_list",
    "evaluate_styles",
    "find_run",
    "finished_by_day",
    "follow_up",
    "gaps",
    "grouping",
    "import_files",
    "learner_completion",
    "learner_reports",
    "lessons_at_checkpoints",
    "load_demo",
    "marks",
    "marks_by_item",
    "material",
    "material_report",
    "messages",
    "mine_sequences",
    "opened",
    "past_imports",
    "path_table",
    "person",
    "pin",
    "plan",
    "question_options",
    "questions",
    "questions_again",
    "recommend",
    "refresh",
    "repeat_run",
    "replicate",
    "run_list",
    "save_run",
    "score_table",
    "short_forms",
    "simulate",
    "stalls",
    "style_list",
    "survey_choices",
    "survey_metrics",
    "survey_questions",
    "sync_folder",
    "sync_moodle",
    "time_per_lesson",
    "trial_result",
    "undo",
    "weekly_activity",
    "work",
]


@dataclass(frozen=True, eq=False)
class Comparison:
    table: pd.DataFrame  # as `studypath compare` prints it
    sentence: str  # the verdict on the measure with the strongest evidence
    cautions: tuple[str, ...]  # what was left out, and what not to conclude


def attention(view: CourseView, today: date | None = None) -> pd.DataFrame:
    """Everyone enrolled, worst first. Follow-ups expire by `today`, else by the view's own day."""
    table = attention_list(_on(view, today))
    return table.assign(next_step=next_steps(view, table))


def class_report(view: CourseView, today: date | None = None) -> bytes:
    return week_report(_on(view, today))


def compare(
    views: Sequence[CourseView],
    by: str | None = None,
    measures: Sequence[str] = (),
    *,
    survey: str | None = None,
    **choices: Any,
) -> Comparison:
    """One course's groups, or several courses. `choices` are the fields of `StudyDesign`."""
    if not views:
        raise AnalyticsError("There is nothing to compare.", "Give at least one view.")
    return _comparison(compare_by_name(list(views), by, _names(measures), survey, _design(choices)))


def compare_file(
    file: Path | str,
    by: str | None = None,
    measures: Sequence[str] = (),
    *,
    finished: str | None = None,
    **choices: Any,
) -> Comparison:
    """The groups of any table with a row per learner. Nothing is stored."""
    table = read_table(file)
    return _comparison(compare_table(table, by, _names(measures), _design(choices), finished))


def compare_figures(a: Sequence[float], b: Sequence[float], **choices: Any) -> Comparison:
    """Two groups, each given as its mean, variance and size."""
    typed = [" ".join(map(str, group)) for group in (a, b)]
    return _comparison(compare_typed(typed, _design(choices)))


def cohort_table(workspace: Workspace, today: date, **only: Any) -> pd.DataFrame:
    """A row per course, beside its earlier term. `only`: term, subject, group, week, running."""
    chosen = cohorts_table.Selection(**only)
    return cohorts_table.cohort_table(cohort.cohorts(workspace), chosen, today)


def gaps(workspace: Workspace, courses: Sequence[str] = (), by: Sequence[str] = ()) -> pd.DataFrame:
    """Each group against its classmates, pooled over these courses or else over all."""
    every = cohort.cohorts(workspace)
    chosen = pooled_gaps.named_courses(workspace, every, _names(courses))
    return pooled_gaps.gaps(workspace, every, chosen, _names(by)).table


def mine_sequences(
    sequences: Iterable[Iterable[Hashable | list[Hashable] | set[Hashable]]],
    mode: Mode = "route",
    min_support: float = MIN_SUPPORT,
) -> pd.DataFrame:
    """pattern, learners, support, stopped_short: the maximal patterns of your own sequences.

    A step is one label, or a list, set or tuple of those that came together.
    """
    _require("mode", mode, get_args(Mode))
    codes: dict[Hashable, int] = {}

    def coded(step: Any) -> list[int]:
        together = step if isinstance(step, list | tuple | set | frozenset) else [step]
        return [codes.setdefault(label, len(codes)) for label in together]

    given = Sequences.of([map(coded, steps) for steps in sequences])
    if mode == "route":
        routes = mine_routes(given, min_support, at_least=1)
        found = [Pattern(route.steps, len(route.followers)) for route in routes.routes]
        stopped_short = routes.stopped_short
    else:
        patterns = mine_patterns(given, min_support)
        found, stopped_short = patterns.patterns, patterns.stopped_short
    labels = list(codes)
    rows = [
        ([[labels[code] for code in step] for step in steps], count, count / len(given.learners))
        for steps, count in found
    ]
    table = pd.DataFrame(rows, columns=["pattern", "learners", "support"])
    return table.assign(stopped_short=stopped_short)


def _on(view: CourseView, today: date | None) -> CourseView:
    return view if today is None or view.replay else replace(view, now=midnight(today))


def _names(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _design(choices: dict[str, Any]) -> StudyDesign:
    _require("test", choices.get("test") or "welch", get_args(TestName))
    return StudyDesign(only=tuple(choices.pop("only", ())), **choices)


def _comparison(study: Study) -> Comparison:
    sentence = verdicts.measure_sentence(study, verdicts.clearest(study))
    return Comparison(reporting.results(study), sentence, tuple(verdicts.cautions(study)))


def _require(what: str, given: str, allowed: Sequence[str]) -> None:
    if given not in allowed:
        raise AnalyticsError(f"There is no {what} “{given}”.", f"Choose from {', '.join(allowed)}.")
