"""Searching a simulated school for one pupil, and summing up all of its classes."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from analytics.demo.subjects import FAMILY_NAMES, GIVEN_NAMES
from analytics.ingest.importing import import_files
from analytics.ingest.reading.files import File
from analytics.people import concerns, standing
from analytics.people.person import search
from analytics.store.directory import Directory
from analytics.store.workspace import Workspace
from benchmarks.speed_commands import measured

CLASS_SIZE, CLASSES_EACH = 25, 8


def build(workspace: Workspace, courses: int) -> None:
    """Mark sheets with the school's ids. The names are few, so namesakes are many."""
    rng = random.Random(0)
    pupils = [
        (f"S{10000 + n}", f"{rng.choice(GIVEN_NAMES)} {rng.choice(FAMILY_NAMES)}", rng.gauss(13, 3))
        for n in range(courses * CLASS_SIZE // CLASSES_EACH)
    ]
    for number in range(courses):
        lines = ["learner_id,name,Year," + ",".join(f"Test {n} (20)" for n in range(1, 7))]
        for learner_id, name, level in rng.sample(pupils, CLASS_SIZE):
            marks = (str(min(max(round(rng.gauss(level, 2)), 0), 20)) for _ in range(6))
            lines.append(",".join([learner_id, name, str(7 + int(learner_id[1:]) % 5), *marks]))
        sheet = File.of("marks.csv", "\n".join(lines).encode())
        import_files(workspace, [sheet], course=f"Class {number:04}")


def timed(what: str, work: Callable[[], object]) -> None:
    began = time.process_time()
    work()
    print(f"{what}: {time.process_time() - began:.2f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courses", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="A new folder in which to leave the school.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(asked.keep or Path(folder, "school"))
        build(workspace, asked.courses)

        def listed() -> object:
            directory = Directory(workspace)
            return concerns.concerns(directory, standing.of_all(directory.courses.values())[0])

        for when in ("first", "later"):
            timed(f"Search, {when}", lambda: search(Directory(workspace), "ana"))
            timed(f"Who needs you, {when}", listed)
        took, _ = measured(workspace.path, "person S10001", cpu=True)
        print(f"studypath person: {took:.1f} s of CPU")


if __name__ == "__main__":
    main()
