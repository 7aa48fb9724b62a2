"""500 courses and 50 million events in one workspace: refresh, memory, and the pages over it."""

import argparse
import secrets
import statistics
import tempfile
from pathlib import Path

import psutil

from analytics.demo.simulate import Scenario
from analytics.store.overviews import course_list
from analytics.store.workspace import Workspace
from benchmarks import speed_pages
from benchmarks.copies import add_copies
from benchmarks.speed_commands import measured
from benchmarks.speed_courses import add
from tests.browser import chromium, serving

DISTINCT = 10


def build(workspace: Workspace, courses: int) -> None:
    for number in range(DISTINCT):
        size = {"learners": 100 + 45 * number, "events_per_learner": 340, "groups": 3}
        add(workspace, f"Class {number:03}", Scenario(**size, seed=secrets.randbelow(10**6)))
    add_copies(workspace, courses)


def time_pages(workspace: Workspace, scratch: Path) -> None:
    with chromium() as browser:
        empty = speed_pages.empty_app(browser, scratch)
        with serving(workspace.path) as url:
            tab = speed_pages.timed_tab(browser, f"{url}/courses")
            cohorts, picks = [], []
            for number in (1, 0) * 4:
                speed_pages.open_page(tab, "Progress")
                tab.get_by_role("combobox", name="Course").click()
                option = tab.get_by_role("option", name=f"Class {number:03}")
                picks.append(speed_pages.press(tab, option))
                cohorts.append(speed_pages.open_page(tab, "Courses"))
            memory = max(child.memory_info().rss for child in psutil.Process().children()) / 2**20
    for what, times, peer in (("Courses", cohorts, "page"), ("Course picker", picks, "control")):
        took = statistics.median(times[2:])
        print(f"{what}, warm: {took:.3f} s, {took / empty[peer]:.1f} times an empty {peer}")
    print(f"The server holds {memory:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courses", type=int, default=500)
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder, "district"))
        build(workspace, parser.parse_args().courses)
        for command in ("refresh", "refresh", "courses", "cohorts"):
            took, peak = measured(workspace.path, command)
            print(f"studypath {command}: {took:.1f} s, largest process {peak:.0f} MB", flush=True)
        listed = course_list(workspace)
        disk = sum(file.stat().st_size for file in workspace.path.rglob("*.*")) / 2**30
        print(f"{len(listed)} courses, {listed['events'].sum():,} events, {disk:.1f} GB on disk")
        time_pages(workspace, Path(folder))


if __name__ == "__main__":
    main()
