"""A simulated school in a folder: the first `studypath sync`, and one with nothing new.

python -m benchmarks.sync
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from analytics.demo.simulate import Scenario, plain_files, simulate
from analytics.output.exports import to_csv

DISTINCT = 10  # the other classes are copies of these, which cost the same to read
FILES = ("roster.csv", "log.csv", "scores.csv")
MAIN = "from analytics.cli.main import main; main()"


def write_school(folder: Path, courses: int) -> None:
    classes = [plain_files(simulate(Scenario(25, 20, seed=seed))) for seed in range(DISTINCT)]
    texts = [{name: to_csv(tables[name]).encode() for name in FILES} for tables in classes]
    for number in range(courses):
        (course := folder / f"Class {number:03}").mkdir(parents=True)
        for name, text in texts[number % DISTINCT].items():
            (course / name).write_bytes(text)


def timed_sync(scratch: Path, what: str) -> tuple[float, float]:
    """Seconds on the clock, and of processor time in the command and its workers."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    words = ["sync", scratch / "school", "--workspace", scratch / "workspace", "--format", "json"]
    start, before = time.perf_counter(), used()
    done = subprocess.run([sys.executable, "-c", MAIN, *words], stdout=subprocess.PIPE, check=True)
    wall, processor = time.perf_counter() - start, used() - before
    rows = json.loads(done.stdout)
    files, new = Counter(row["status"] for row in rows), sum(row["rows_new"] or 0 for row in rows)
    print(f"{what}: {wall:.1f} s, {processor:.1f} s of processor; {dict(files)}, {new:,} new rows")
    return wall, processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courses", type=int, default=200)
    with tempfile.TemporaryDirectory() as scratch:
        write_school(Path(scratch, "school"), parser.parse_args().courses)
        first, second = (timed_sync(Path(scratch), what) for what in ("First run", "Nothing new"))
    wall, processor = (a / b for a, b in zip(first, second, strict=True))
    print(f"With nothing new: 1/{wall:.0f} of the time, 1/{processor:.0f} of the processor time")


if __name__ == "__main__":
    main()
