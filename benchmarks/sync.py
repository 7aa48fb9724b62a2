"""A simulated school in a folder or Moodle: the first `studypath sync`, and one with nothing new.

python -m benchmarks.sync [--moodle postgresql]
"""

import argparse
import json
import os
import random
import resource
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from analytics.demo.simulate import Scenario, plain_files, simulate
from analytics.output.exports import to_csv
from tests.browser import STUDYPATH
from tests.ingest.archives import at
from tests.sync.moodle_site import MoodleSite
from tests.sync.servers import PROGRAMS, serving

DISTINCT = 10  # the other classes are copies of these, which cost the same to read
FILES = ("roster.csv", "log.csv", "scores.csv")


def write_school(folder: Path, courses: int) -> None:
    classes = [plain_files(simulate(Scenario(25, 20, seed=seed))) for seed in range(DISTINCT)]
    texts = [{name: to_csv(tables[name]).encode() for name in FILES} for tables in classes]
    for number in range(courses):
        (course := folder / f"Class {number:03}").mkdir(parents=True)
        for name, text in texts[number % DISTINCT].items():
            (course / name).write_bytes(text)


def fill_site(site: MoodleSite, courses: int) -> None:
    """Each has 25 learners, who are in five courses, 15 files, 5 assignments and 2,500 views."""
    chance, start, week = random.Random(0), at("2025-01-06"), 7 * 86400
    for course in range(2, courses + 2):
        learners = range(1000 + course // 5 * 25, 1025 + course // 5 * 25)
        site.users(course, *(learners if course == 2 or course % 5 == 0 else ()))
        people = {course: "editingteacher"} | dict.fromkeys(learners, "student")
        site.course(course, f"Class {course:03}", people)
        items = range(course * 20, course * 20 + 20)
        for number, item in enumerate(items):
            if number % 4 < 3:
                site.activity(course, item, "resource", f"Notes {number}")
                continue
            due = start + (number + 1) * week // 2
            site.activity(course, item, "assign", f"Task {number}", duedate=due)
            for learner in chance.sample(learners, 22):
                site.hand_in(item, learner, due - chance.randrange(week // 2))
                site.mark(item, learner, chance.randrange(21))
        for second in sorted(chance.choices(range(10 * week), k=2500)):
            site.log(course, chance.choice(learners), start + second, items[second * 2 // week])
        site.save()


def timed_sync(scratch: Path, source: Path | str, what: str) -> tuple[float, float]:
    """Seconds on the clock, and of processor time in the command and its workers."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    words = ["sync", source, "--workspace", scratch / "workspace", "--format", "json"]
    start, before = time.perf_counter(), used()
    done = subprocess.run([*STUDYPATH, *words], stdout=subprocess.PIPE, check=True)
    wall, processor = time.perf_counter() - start, used() - before
    rows = json.loads(done.stdout)
    files, new = Counter(row["status"] for row in rows), sum(row["rows_new"] or 0 for row in rows)
    print(f"{what}: {wall:.1f} s, {processor:.1f} s of processor; {dict(files)}, {new:,} new rows")
    return wall, processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courses", type=int, default=200)
    parser.add_argument("--moodle", choices=PROGRAMS, help="Start this server, and sync from it.")
    chosen = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        source = "--moodle" if chosen.moodle else scratch / "school"
        if chosen.moodle:
            site = MoodleSite(stack.enter_context(serving(chosen.moodle)))
            fill_site(site, chosen.courses)
            os.environ["STUDYPATH_MOODLE_DB"] = site.url
        else:
            write_school(scratch / "school", chosen.courses)
        first, second = (timed_sync(scratch, source, what) for what in ("First run", "Nothing new"))
    wall, processor = (a / b for a, b in zip(first, second, strict=True))
    print(f"With nothing new: 1/{wall:.0f} of the time, 1/{processor:.0f} of the processor time")


if __name__ == "__main__":
    main()
