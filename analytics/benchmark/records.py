"""Run records: a JSON file each in the workspace's runs folder, with no learner in it."""

import hashlib
import platform
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from analytics import __version__
from analytics.benchmark.results import CourseResult, Run, Source
from analytics.benchmark.sentences import what_differs
from analytics.course import CourseView, col
from analytics.course.audience import Audience
from analytics.course.cache import code_version
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.store.layout import RUNS
from analytics.store.workspace import Workspace

LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn")
READ = ("learners", "traits", "resources", "events", "assessments", "submissions", "styles")
ELSEWHERE = Source("(a course that you cannot open)", "", "")
TOLERANCE = 1e-9  # another processor may round the last digits differently


def to_json(run: Run) -> bytes:
    return msgspec.json.encode(replace(run, cases=pd.DataFrame(), skipped=[]), enc_hook=_columns)


def save(workspace: Workspace, run: Run) -> Path:
    path = workspace.path / RUNS / f"{run.run_id}.json"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    # Renamed into place, so that a page never reads half of it.
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(to_json(run))
    return unfinished.replace(path)


def saved_runs(workspace: Workspace) -> list[Run]:
    """Newest first, each with only the courses that the viewer may open, under today's names."""
    courses = {course.course_id: course for course in workspace.courses()}
    runs = []
    for path in (workspace.path / RUNS).glob("*.json"):
        with suppress(AnalyticsError):  # a damaged record must not hide the others
            run, results = read(path), []
            for result in run.results:
                if course := courses.get(result.course_id):
                    audience = workspace.audience(teaches=course.access.teaches)
                    names = tuple(
                        courses[one.course_id].name if one.course_id in courses else None
                        for one in result.trained_on
                    )
                    with suppress(NotEnoughData):
                        results.append(_shown(result, course.name, names, audience))
            if results:
                runs.append(replace(run, results=results))
    return sorted(runs, key=lambda run: run.started, reverse=True)


def run_list(workspace: Workspace) -> pd.DataFrame:
    runs = saved_runs(workspace)
    rows = [
        (
            run.run_id,
            run.started,
            run.settings.protocol,
            ", ".join(result.course for result in run.results),
            ", ".join(run.settings.methods),
            differs,
        )
        for run, differs in zip(runs, what_differs(runs), strict=True)
    ]
    columns = ["run", "started", "protocol", "courses", "methods", "differs"]
    return pd.DataFrame(rows, columns=columns)


def find(workspace: Workspace, name: str) -> Run:
    """A saved run by its id, or the one in a record's file, such as a colleague's."""
    for run in saved_runs(workspace):
        if run.run_id == name:
            return run
    if Path(name).is_file():
        return read(Path(name))
    raise AnalyticsError(f"There is no run or file “{name}”.", "`studypath runs` lists the runs.")


def read(path: Path) -> Run:
    return _read(path, path.stat().st_mtime_ns)


def versions() -> dict[str, str]:
    ours = {"studypath": __version__, "source": code_version(), "python": platform.python_version()}
    return ours | {name: version(name) for name in LIBRARIES}


def fingerprint(sent: CourseView, *, outcomes: bool = False) -> str:
    """A hash of a portable view's data. The same files give the same one in any workspace."""
    digest = hashlib.sha256()
    for view in (sent, *sent.linked.values()):
        rows = pd.Index(view.learners[col.LEARNER])
        for name in (*READ, "totals", "outcomes") if outcomes else READ:
            table = getattr(view, name).drop(
                columns=["name", "email", "imported_at", "hidden"], errors="ignore"
            )
            if col.LEARNER in table:
                table = table.assign(learner_id=rows.get_indexer(table[col.LEARNER]))
            if "time" in table:  # an undated mark bears the day of its import
                table = table.assign(time=table["time"].clip(upper=view.as_of))
            digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy())
    return digest.hexdigest()[:32]


def repeat_differences(first: Run, again: Run) -> list[str]:
    """How a repeat's numbers differ and what may be why. Empty if they are the same."""
    repeated = {result.course: result for result in again.results}
    found = []
    for result in first.results:
        other = repeated.get(result.course)
        if other and all(_same(rows, other.tables[name]) for name, rows in result.tables.items()):
            continue
        if other is None or other.fingerprint != result.fingerprint:
            why = "whose data have changed"
        elif [s.fingerprint for s in other.trained_on] != [
            s.fingerprint for s in result.trained_on
        ]:
            why = "since the courses that its models learn from have changed"
        else:
            why = "though its data are the same"
        found.append(f"The numbers differ for “{result.course}”, {why}.")
    moved = [name for name, was in first.versions.items() if again.versions.get(name) != was]
    if found and moved:
        found.append(f"These have another version now: {', '.join(moved)}.")
    return found


@lru_cache(maxsize=256)
def _read(path: Path, changed: int) -> Run:
    wrong = AnalyticsError(f"{path.name} is not a run record.", "Give a file that a run wrote.")
    try:
        run = msgspec.json.decode(path.read_bytes(), type=Run, dec_hook=_table)
    except msgspec.MsgspecError as error:
        raise wrong from error
    named = re.fullmatch(r"[\w-]+", run.run_id)  # exports are named after it
    if (
        not named
        or not run.results
        or any(set(result.tables) != set(run.settings.tables) for result in run.results)
    ):
        raise wrong
    return run


@lru_cache(maxsize=1024)
def _shown(
    result: CourseResult, name: str, sources: tuple[str | None, ...], audience: Audience
) -> CourseResult:
    """The same object each time, so that its charts can be remembered."""
    trained_on = [
        replace(one, course=now) if now else ELSEWHERE
        for one, now in zip(result.trained_on, sources, strict=True)
    ]
    return replace(result.shown_to(audience), course=name, trained_on=trained_on)


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): column.tolist() for name, column in table.items()}


def _table(kind: type, columns: dict[str, list[Any]]) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    # JSON has null for NaN, which leaves a wholly blank column with no type.
    return table.astype({name: "float64" for name in table if table[name].isna().all()})


def _same(first: pd.DataFrame, again: pd.DataFrame) -> bool:
    if first.empty or first.shape != again.shape:
        return first.empty and again.empty
    numbers = first.select_dtypes("number").columns.drop("seconds", errors="ignore")
    both = (table[numbers].to_numpy(dtype="float64") for table in (first, again))
    return np.allclose(next(both), next(both), rtol=0, atol=TOLERANCE, equal_nan=True)
