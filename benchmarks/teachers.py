"""Twenty signed-in teachers at once, five of them uploading: any errors, and whose data shows?"""

import re
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

from analytics.demo.simulate import Scenario, simulate
from analytics.ingest.importing import import_files
from analytics.store import members
from analytics.store.workspace import Workspace
from tests.browser import chromium, settle
from tests.school import school

TEACHERS, UPLOADERS = 20, 5
ROUND = ("Learners", "Next steps", "Progress", "Learning styles", "This week")
TAG = re.compile(rb"Pupil(\d\d)")  # every name says whose class it is in


def prepare(workspace: Workspace, folder: Path, number: int) -> Path:
    """Imports the first half of a class's log, and returns a file with all of it."""
    simulated = simulate(Scenario(seed=number))
    roster, half, whole = (folder / f"{name} {number}.csv" for name in ("roster", "half", "log"))
    names = [f"Pupil{number:02} {learner_id}" for learner_id in simulated.roster["learner_id"]]
    simulated.roster.assign(name=names).to_csv(roster, index=False)
    simulated.log[: len(simulated.log) // 2].to_csv(half, index=False)
    simulated.log.to_csv(whole, index=False)
    import_files(workspace, [roster, half], course=f"Class {number}")
    members.add_member(workspace, f"t{number}@example.org", "teacher", [f"Class {number}"])
    return whole


def watch(tab: Page, seen: set[int]) -> None:
    """Note whose pupils are in each message that the server sends to this browser."""

    def note(frame: bytes) -> None:
        seen.update(map(int, TAG.findall(frame)))

    tab.on("websocket", lambda socket: socket.on("framereceived", note))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        workspace = Workspace(Path(folder, "school"))
        logs = [prepare(workspace, Path(folder), number) for number in range(TEACHERS)]
        with school(workspace.path) as server:
            tabs = [server.sign_in(browser, f"t{n}@example.org") for n in range(TEACHERS)]
            seen: list[set[int]] = [set() for _ in tabs]
            for number, tab in enumerate(tabs):
                watch(tab, seen[number])
                tab.goto(f"{server.url}/{'data' if number < UPLOADERS else 'this_week'}")
            for tab, log in zip(tabs[:UPLOADERS], logs, strict=False):
                tab.locator("input[type=file]").set_input_files(log)
                tab.get_by_test_id("stBaseButton-primary").wait_for()
            errors, rounds = 0, []
            for turn, title in enumerate(ROUND):
                start = time.perf_counter()
                for number, tab in enumerate(tabs):  # nobody waits for an answer
                    if number < UPLOADERS and turn == 0:
                        tab.get_by_test_id("stBaseButton-primary").dispatch_event("click")
                    else:
                        tab.get_by_role("link", name=title, exact=True).dispatch_event("click")
                for tab in tabs:
                    settle(tab)
                    errors += tab.locator('[data-testid="stException"], .sp-problem').count()
                rounds.append(time.perf_counter() - start)
        uploaded = sum(len(c.view().uploads) == 2 for c in workspace.courses())
    print(f"{errors} errors in {TEACHERS * len(ROUND)} views; {uploaded} uploads stored")
    print(f"{sum(n in found for n, found in enumerate(seen))} teachers were sent their own pupils")
    print(f"{sum(bool(found - {n}) for n, found in enumerate(seen))} were sent someone else's")
    print(f"A round of {TEACHERS} views took {statistics.median(rounds):.1f} s (median)")


if __name__ == "__main__":
    main()
