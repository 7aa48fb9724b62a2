"""Imports that make many courses, beside release 1.0, and wide ones, beside a tenth of the size.

    python -m benchmarks.speed_imports [--classes N] [--courses N]

The data is simulated. Release 1.0 is taken from this repository's history.
"""

import argparse
import subprocess
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from analytics import api
from benchmarks.peer_import import write_log
from benchmarks.ratio import MEGABYTE, Ratio, seconds
from benchmarks.speed_commands import ROOT, measured
from tests.stored import size

RELEASE_1 = "ac1f0c0"
CLASSES, COURSES = 200, 50  # release 1.0 takes minutes over the 1,500 and 300 of a district
CLASS_SIZE, COURSE_ROWS = 25, 1_000


def write_roster(folder: Path, classes: int) -> Path:
    folder.mkdir()
    pupils = [(f"s{n}", f"c{n // CLASS_SIZE}") for n in range(CLASS_SIZE * classes)]
    (folder / "users.csv").write_text(
        "sourcedId,givenName,familyName,role,email\n"
        + "".join(f"{who},Pupil,{who.upper()},student,{who}@example.org\n" for who, _ in pupils)
    )
    (folder / "enrollments.csv").write_text(
        "sourcedId,classSourcedId,userSourcedId,role,status,beginDate,endDate\n"
        + "".join(f"e{who},{at},{who},student,active,2025-09-01,2026-07-01\n" for who, at in pupils)
    )
    return folder


def write_site_log(path: Path, courses: int) -> Path:
    write_log(path, courses * COURSE_ROWS)
    rows = pd.read_csv(path, dtype="str")
    course = pd.Series(pd.factorize(rows["User full name"])[0] % courses).map("Course {}".format)
    rows.assign(Course=course).to_csv(path, index=False)
    return path


def write_sheet(path: Path, learners: int, columns: int, *, register: bool = False) -> Path:
    random, shape = np.random.default_rng(0), (learners, columns)
    if register:
        days = pd.bdate_range("2025-09-01", periods=columns).strftime("%Y-%m-%d")
        words = random.choice(["Present", "Late", "Absent"], shape, p=[0.9, 0.03, 0.07])
        cells = pd.DataFrame(words, columns=days)
    else:
        cells = pd.DataFrame(random.integers(0, 101, shape)).rename(columns="Task {} /100".format)
    cells.rename("s{}".format).to_csv(path, index_label="learner_id")
    return path


def many_courses(folder: Path, classes: int, courses: int) -> list[Ratio]:
    archive, release_1 = folder / "release.zip", folder / "release"
    subprocess.run(["git", "archive", "-o", str(archive), RELEASE_1], cwd=ROOT, check=True)
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(release_1)
    measured(folder / "warm", "courses", code=release_1)
    roster = write_roster(folder / "roster", classes)
    log = write_site_log(folder / "site.csv", courses)
    found = []
    for work, file, allowed in (
        (f"A roster of {classes:,} classes", roster, 0.2),
        (f"A site log of {courses:,} courses", log, 1),
    ):
        now, then = (folder / f"{file.stem}-{when}" for when in ("now", "then"))
        ours, _ = measured(now, f"import {file}")
        theirs, _ = measured(then, f"import {file}", code=release_1)
        disk = size(now) / MEGABYTE, size(then) / MEGABYTE
        found.append(Ratio(f"{work}: time", "release 1.0", ours, theirs, allowed))
        found.append(Ratio(f"{work}: disk", "release 1.0", *disk, allowed, "MB"))
    return found


def wide(folder: Path) -> list[Ratio]:
    workspace = api.Workspace(folder / "wide")

    def took(learners: int, columns: int, register: bool) -> float:
        sheet = write_sheet(folder / "sheet.csv", learners, columns, register=register)
        return seconds(lambda: api.import_files(workspace, sheet, f"{learners} by {columns}"), 1)

    took(30, 5, False)  # which loads the libraries
    return [
        Ratio(f"Import {work}", "a tenth of it", took(*large, register), took(*tenth, register), 12)
        for work, large, tenth, register in (
            ("600 mark columns", (200, 600), (200, 60), False),
            ("a gradebook of 30,000 learners", (30_000, 20), (3_000, 20), False),
            ("a register of 2,000 × 190", (2_000, 190), (200, 190), True),
        )
    ]


def ratios(classes: int = CLASSES, courses: int = COURSES) -> list[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        return [*many_courses(Path(folder), classes, courses), *wide(Path(folder))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=CLASSES)
    parser.add_argument("--courses", type=int, default=COURSES)
    for r in ratios(**vars(parser.parse_args())):
        print(f"{r.work}: {r.ours:.3g} {r.unit}; {r.peer} {r.theirs:.3g}; {r.ours / r.theirs:.2f}×")
