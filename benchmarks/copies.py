"""Many courses at little cost: a copy takes as long to work through as its original."""

import secrets
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from analytics.store import catalog
from analytics.store.directory import MEMBERS
from analytics.store.workspace import Workspace

SUBJECTS = 6  # that a pupil takes


def add_copies(workspace: Workspace, courses: int) -> None:
    """Copy its courses in turn until it has this many. Their kept results stay good."""
    originals = [course.files for course in workspace.courses()]
    with catalog.writing(workspace.path) as db:
        for number in range(len(originals), courses):
            original = originals[number % len(originals)]
            copy = replace(original, course_id=secrets.token_hex(12))
            for suffix in ("duckdb", "sqlite", "duckdb.stamp"):
                shutil.copy2(original.beside(suffix), copy.beside(suffix))
            if original.cache.exists():
                shutil.copytree(original.cache, copy.cache)
                _other_pupils(copy.cache / f"{MEMBERS.name}.json", number // len(originals))
            catalog.insert(db, "courses", [(copy.course_id, f"Class {number:03}", datetime.now())])


def _other_pupils(members: Path, copy: int) -> None:
    """So that nobody counts as being in hundreds of courses."""
    if members.exists():
        text, year = members.read_text("utf-8"), copy // SUBJECTS
        for clue in (r'"key\":\"', '"simulated '):
            text = text.replace(clue, f"{clue}{year}")
        members.write_text(text, "utf-8")
