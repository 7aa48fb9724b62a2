"""The public Python API. These names are kept from release to release; all else may change."""

from analytics.benchmark import Settings as BenchmarkSettings
from analytics.benchmark import benchmark
from analytics.demo.school import load_demo
from analytics.demo.simulate import Scenario, simulate
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.ingest.history import past_imports, undo
from analytics.ingest.importing import import_files
from analytics.jobs import Workers
from analytics.paths.tables import path_table
from analytics.present.reports import class_report, learner_reports
from analytics.progress.attention import attention
from analytics.progress.completion import learner_completion
from analytics.progress.curves import completion_curves
from analytics.recommend.lists import recommend
from analytics.recommend.opens import opened
from analytics.recommend.plan import plan
from analytics.recommend.ratings import score_table
from analytics.store.overviews import course_list
from analytics.store.workspace import Workspace
from analytics.styles.evaluation import evaluate as evaluate_styles
from analytics.styles.groupings import grouping
from analytics.styles.listing import style_list
from analytics.view import CourseView

__all__ = [
    "AnalyticsError",
    "BenchmarkSettings",
    "CourseView",
    "NotEnoughData",
    "Scenario",
    "Workers",
    "Workspace",
    "attention",
    "benchmark",
    "class_report",
    "completion_curves",
    "course_list",
    "evaluate_styles",
    "grouping",
    "import_files",
    "learner_completion",
    "learner_reports",
    "load_demo",
    "opened",
    "past_imports",
    "path_table",
    "plan",
    "recommend",
    "score_table",
    "simulate",
    "style_list",
    "undo",
]
