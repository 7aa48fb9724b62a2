"""A course as of a date: the one source of every analysis's tables."""

from analytics.view.course_view import CourseView
from analytics.view.memo import cached, kept
from analytics.view.settings import CourseSettings

__all__ = ["CourseSettings", "CourseView", "cached", "kept"]
