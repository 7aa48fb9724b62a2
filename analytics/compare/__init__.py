"""Is the difference between groups, courses or terms real, and how large?

Each way of comparing gives a `Study`. `headlines`, `verdicts` and `reporting` put one into words
and tables, from briefest to fullest. `charts` is left out here, since Altair is slow to import.
"""

from analytics.compare import headlines, reporting, verdicts
from analytics.compare.courses import (
    before_and_after,
    between_courses,
    compare_by_name,
    group_names,
    require_few,
    shared_measures,
    ways_to_compare,
    within_course,
)
from analytics.compare.measures import (
    CANNOT_FINISH,
    MARK,
    CourseMeasure,
    course_measures,
    has_core,
    survey_measures,
    usual_measures,
)
from analytics.compare.published import EXAMPLE, compare_typed, compare_typed_rows, t_test_table
from analytics.compare.study import (
    MOST_GROUPS,
    Measure,
    Study,
    StudyDesign,
    TestName,
    chosen_groups,
    compare,
    compare_paired,
)

__all__ = [
    "CANNOT_FINISH", "EXAMPLE", "MARK", "MOST_GROUPS", "CourseMeasure", "Measure", "Study",
    "StudyDesign", "TestName", "before_and_after", "between_courses", "chosen_groups", "compare",
    "compare_by_name", "compare_paired", "compare_typed", "compare_typed_rows", "course_measures",
    "group_names", "has_core", "headlines", "reporting", "require_few", "shared_measures",
    "survey_measures", "t_test_table", "usual_measures", "verdicts", "ways_to_compare",
    "within_course",
]  # fmt: skip
