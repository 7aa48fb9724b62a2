"""What has to follow when a course gains learners or a log."""

from analytics.course import CourseSettings
from analytics.outline.new_courses import match_copied
from analytics.store.course import Course
from analytics.trial import Trial, assign_late_joiners


def after_import(course: Course) -> None:
    """Each of these loads the course, which most have no need of."""
    if course.setting(CourseSettings).earlier_run:
        match_copied(course)
    if course.setting(Trial).started:
        assign_late_joiners(course)
