"""Every command, cold and warm, with its peak memory."""

import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from analytics.store.workspace import Workspace
from benchmarks.ratio import Ratio, seconds
from benchmarks.speed_courses import COURSES, LARGEST, SMALL, forget_results
from tests.browser import ROOT, STUDYPATH

PEER, SCIPY = "import duckdb, pandas", "import duckdb, pandas, scipy.stats"
TESTS = ("compare", "gaps")  # these are allowed SciPy's import too
# Those that take --course. {id} is a learner, and {out} a scratch folder.
READING = (
    "learners", "imports", "match", "withdrawals", "scores", "styles", "outline", "attention",
    "completion", "recommend", "plan --learner {id}", "paths", "compare --by gender", "marks",
    "questions", "attendance", "messages", "work", "material",
)  # fmt: skip
NOT_IN_OULAD = ("questions", "attendance")
ON_EVERY_SHAPE = ("attention", "recommend", "work")  # the library's sweep has all the rest
ACROSS_COURSES = ("courses", "cohorts", "gaps", "person sim002")
WORKING = ("paths --mode apriori", "report --out {out}/r.pdf", "export --out {out}/e.zip")
# In order, in a workspace of their own that starts with the demo school.
LIFE = (
    "demo", "simulate --out {out}/class", "import {out}/class --course New", "refresh",
    "surveys --course {demo}", "evaluate-styles", "trial --course 'Programming 1 (demo)'",
    "benchmark --course New", "runs", "copy-course --course New --to Next --start 2030-01-07",
    "revoke-links --course New --yes",
    "grant t@example.org", "members", "revoke t@example.org", "audit", "retention --months 24",
    "backup {out}/b.zip", "restore {out}/b.zip --yes", "undo --course New --yes",
    "delete --course Next --yes",
)  # fmt: skip
# A child's peak memory starts at its parent's, so commands run under this small parent.
GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(code)
"""


def sweep(workspace: Workspace) -> tuple[pd.DataFrame, list[Ratio]]:
    forget_results(workspace)
    rows = []
    with tempfile.TemporaryDirectory() as out:
        for course in COURSES:
            learner = workspace.course(course).view().enrolled["learner_id"].iloc[0]
            for command in _commands(course):
                line = f"{command.format(id=learner, out=out)} --course {shlex.quote(course)}"
                again = command in READING and course in (SMALL, LARGEST)
                rows.append(_row(workspace.path, line, course, again=again))
        every = f"{len(workspace.courses())} courses"
        rows += [_row(workspace.path, line, every, again=True) for line in ACROSS_COURSES]
        for command in LIFE:
            line = command.format(out=out, demo="'Biology 9A, last term (demo)'")
            rows.append(_row(Path(out, "life"), line, "demo school"))
    timings = pd.DataFrame(rows)
    peer = timings["peer"].median()
    scipy = max(seconds(lambda: _python(SCIPY)) - peer, 0)
    ratios = []
    for row in timings.dropna(subset="warm").itertuples():
        allowed = 2 + scipy / peer * (row.command in TESTS)
        work = f"studypath {row.command}, {row.course}"
        ratios.append(Ratio(work, PEER, row.warm, peer, allowed))
    return timings, ratios


def _commands(course: str) -> tuple[str, ...]:
    if course == LARGEST:
        return (*(command for command in READING if command not in NOT_IN_OULAD), *WORKING)
    return READING if course == SMALL else ON_EVERY_SHAPE


def _row(workspace: Path, line: str, course: str, *, again: bool = False) -> dict:
    cold, peak = measured(workspace, line)
    row = {"command": line.split()[0], "course": course, "cold": cold, "peak_mb": peak}
    if not again:
        return row
    warm = statistics.mean(measured(workspace, line)[0] for _ in range(2))
    peer = seconds(lambda: _python(PEER), 1)  # in turn with ours, since a machine's speed drifts
    return row | {"warm": warm, "peer": peer}


def _python(code: str) -> None:
    subprocess.run([sys.executable, "-c", code], check=True)


def measured(
    workspace: Path, line: str, *, cpu: bool = False, code: Path = ROOT
) -> tuple[float, float]:
    """Seconds, on the clock or of CPU, and the peak megabytes of its largest process (Linux)."""
    command = [*STUDYPATH, *shlex.split(line), "--workspace", str(workspace)]
    done = subprocess.run(
        [sys.executable, "-Sc", GO_BETWEEN, *command], capture_output=True, cwd=code
    )
    if done.returncode:
        raise SystemExit(f"studypath {line} failed: {done.stderr.decode()}")
    elapsed, busy, kilobytes = map(float, done.stdout.split())
    return busy if cpu else elapsed, kilobytes / 1024
