"""A course's past imports, and taking one back."""

import pandas as pd

from analytics.errors import AnalyticsError
from analytics.store import imports
from analytics.store.course import Course


def past_imports(course: Course) -> pd.DataFrame:
    """A row for each import, oldest first. A file's name may be a child's."""
    course.require_names()
    with course.file.read() as con:
        return imports.history(con)


def undo(course: Course, *import_ids: int) -> pd.DataFrame:
    """Take back these imports, or else the files that were added last. Returns their rows."""
    with course.changing() as con:
        past = imports.history(con)
        unknown = set(import_ids) - set(past["id"])
        if unknown or past.empty:
            which = f"no import {min(unknown)}" if unknown else "nothing to undo"
            raise AnalyticsError(
                f"“{course.name}” has {which}.", "`studypath imports` lists its imports."
            )
        last = past["imported_at"] == past["imported_at"].iloc[-1]
        undone = past[past["id"].isin(import_ids) if import_ids else last]
        imports.undo(con, *undone["id"].tolist())
    course.workspace.log("undo import", course.name, ", ".join(undone["kind"]))
    return undone
