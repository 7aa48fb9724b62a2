"""Pages, tabs, lists, buttons and forms in a real browser, beside an empty Streamlit app."""

import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import Browser, Locator, Page

from analytics.demo.simulate import Scenario
from analytics.refresh import refresh
from analytics.store.workspace import Workspace
from benchmarks.copies import add_copies
from benchmarks.ratio import Ratio
from benchmarks.speed_courses import LARGEST, SMALL, add, forget_results
from pages.shell.navigation import SECTIONS
from tests.browser import chromium, free_port, new_tab, running, serving, visit

EVERY_PAGE = [
    screen.title
    for screens in SECTIONS.values()
    for screen in screens
    if screen.needs != "a server"
]
A_CLASS = ["This week", "Learners", "Next steps", "Marks", "Progress", "Learning styles"]
# The pages to open in each course. To keep the run short, lists are tried only in the first, and
# buttons in the first two.
TOURS = {
    SMALL: EVERY_PAGE,
    LARGEST: [*A_CLASS, "Data"],
    "7 learners": A_CLASS[:4],
    "30,000 learners": A_CLASS[:4],
    "600 mark columns": A_CLASS[:4],
}
DISTRICT, DISTINCT = 1500, 5
# On a page and tab, the buttons to press in turn. Forms come first, since the first saving of
# settings outdates results, and the second round would be cold.
BUTTONS = {
    ("Marks", "Work"): ["Save"],
    ("Data", "Class list"): ["Save changes"],
    ("Data", "Settings"): ["Save"],
    ("This week", "Who is listed"): ["Save"],
    ("This week", "The list"): ["Follow up", "Only save the note", "Week before", "Back to now"],
    ("This week", "Write to them"): ["as contacted", "Undo"],
}
Press = tuple[str, str, Callable[[], float]]  # its kind, its name, and how to make it

EMPTY = """
import time
import streamlit as st

def one():
    st.text(time.time())
    st.button("Again")

def two():
    st.text("Two")

st.navigation({"Menu": [st.Page(one), st.Page(two)]}).run()
"""
# From the press to the last change on the screen, once the script has ended. Tables are drawn on a
# canvas, so their drawing is watched, and not the unseen copy for screen readers that follows it.
STOPWATCH = """
window.watch = {pressed: 0, changed: 0};
addEventListener("pointerdown", () => { watch.pressed = watch.changed = performance.now() }, true);
const pen = CanvasRenderingContext2D.prototype, write = pen.fillText;
pen.fillText = function (...words) { watch.changed = performance.now(); write.apply(this, words) };
new MutationObserver(changes => {
    if (changes.some(c => c.attributeName == "data-test-script-state" || (c.type != "attributes"
            && !c.target.parentElement?.closest("canvas") && c.target.tagName != "CANVAS"
            && c.target.parentElement?.closest('[data-testid="stMain"], [role="dialog"]'))))
        watch.changed = performance.now();
}).observe(document, {subtree: true, childList: true, characterData: true,
                      attributeFilter: ["data-test-script-state"]});
"""
AT_REST = """performance.now() - watch.changed > 200
    && document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"]')"""


def sweep(workspace: Workspace) -> tuple[pd.DataFrame, list[Ratio]]:
    forget_results(workspace)
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        empty = empty_app(browser, Path(folder))
        with serving(workspace.path) as url:
            rows = [tour(browser, url, course, pages) for course, pages in TOURS.items()]
        with serving(district(Path(folder, "district")).path) as url:
            school = tour(browser, url, "Class 000", ["My classes", "Courses", "This week"])
        starts = {
            c: _median(lambda c=c: _first_view(browser, workspace, c)) for c in (SMALL, LARGEST)
        }
    timings = pd.concat([*rows, school.assign(course=f"{DISTRICT:,} courses")], ignore_index=True)
    ratios = [
        Ratio(f"Command to first view, {course}", "an empty app", ours, empty["start"], 2)
        for course, ours in starts.items()
    ]
    for (course, kind), found in timings.groupby(["course", "kind"]):
        peer = "page" if kind == "page" else "control"
        worst, over = found.loc[found["warm"].idxmax()], (found["warm"] > 5 * empty[peer]).sum()
        for work, ours, allowed in (
            (f"Median {kind} of {len(found)}", found["warm"].median(), 2.5),
            (f"Slowest {kind} ({worst['what']}; {over} over)", worst["warm"], 5),
        ):
            ratios.append(
                Ratio(f"{work}, {course}", f"an empty {peer}", ours, empty[peer], allowed)
            )
    return timings, ratios


def district(folder: Path) -> Workspace:
    """Copies of a few running classes of 25, as the night's `refresh` leaves them."""
    workspace, today = Workspace(folder), date.today()
    for number in range(DISTINCT):
        scenario = Scenario(25, start=today - timedelta(weeks=8), today=today, seed=number)
        add(workspace, f"Class {number:03}", scenario)
    refresh(workspace)
    add_copies(workspace, DISTRICT)
    return workspace


def tour(browser: Browser, url: str, course: str, pages: list[str]) -> pd.DataFrame:
    """Seconds for each press, the first time and the second, and CPU time in the second."""
    tab = timed_tab(browser, f"{url}/data?course={course}")
    [server] = [one for one in psutil.Process().children() if "app" in one.cmdline()]
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu() -> pd.Series:
        drawing = {
            m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]
        }
        used = {"server_cpu": sum(server.cpu_times()[:2]), "browser_cpu": drawing["TaskDuration"]}
        return pd.Series(used)

    rows: dict[tuple[str, str], dict[str, float]] = {}
    # What saves comes last, or it would make other pages cold again.
    for presses in (
        _looking(tab, pages, lists=course == SMALL),
        _looking(tab, pages, lists=False),
        *(_doing(tab, pages) for _ in range(2) if course in (SMALL, LARGEST)),
    ):
        for kind, what, make in presses:
            before = cpu()
            took = make()
            row = rows.setdefault((kind, what), {"cold": took})
            row |= {"warm": took, **(cpu() - before)}
    tab.context.close()
    table = pd.DataFrame.from_dict(rows, "index").rename_axis(["kind", "what"]).reset_index()
    return table.assign(course=course, server_mb=server.memory_info().rss / 2**20)


def timed_tab(browser: Browser, url: str) -> Page:
    tab = new_tab(browser)
    tab.add_init_script(STOPWATCH)
    visit(tab, url)
    return tab


def open_page(tab: Page, title: str) -> float:
    return press(
        tab, tab.get_by_test_id("stSidebarNav").get_by_role("link", name=title, exact=True)
    )


def press(tab: Page, target: Locator) -> float:
    target.click()
    tab.wait_for_function(AT_REST, polling=50)
    return tab.evaluate("(watch.changed - watch.pressed) / 1000")


def _looking(tab: Page, pages: list[str], *, lists: bool) -> Iterator[Press]:
    tabs = _tabs(tab)
    for title in pages:
        yield "page", title, partial(open_page, tab, title)
        for name, option in _choices(tab) if lists else ():
            yield "control", f"{title} › {name}", partial(press, tab, option)
        for number in [*range(1, tabs.count()), 0] if tabs.count() > 1 else []:
            name = tabs.nth(number).inner_text()
            yield "control", f"{title} › {name}", partial(press, tab, tabs.nth(number))


def _choices(tab: Page) -> Iterator[tuple[str, Locator]]:
    """On the page as it opens, another choice from each list, and then the first again."""
    outside_forms = '[data-testid="stSelectbox"]:visible:not([data-testid="stForm"] *)'
    lists = tab.get_by_test_id("stMain").locator(outside_forms)
    for number in range(1, lists.count()):  # the first is the course
        box = lists.nth(number).get_by_role("combobox")
        if box.count() and box.is_enabled() and (first := box.input_value()):
            name = box.get_attribute("aria-label") or "choice"
            box.click()
            if (others := tab.get_by_role("option", selected=False)).count():
                yield name, others.first
                box.click()
                yield name, tab.get_by_role("option", name=first, exact=True)
            tab.keyboard.press("Escape")


def _doing(tab: Page, pages: list[str]) -> Iterator[Press]:
    here = None
    for (title, section), labels in BUTTONS.items():
        if title not in pages:
            continue
        if title != here:
            open_page(tab, title)
        if section and (found := _tabs(tab).filter(has_text=section)).count():
            press(tab, found)
        if title == "Marks" and not tab.get_by_role("button", name="Save").count():
            press(tab, tab.get_by_text("Set weights and dates"))
        for label in labels:
            button = tab.get_by_role("button", name=re.compile(f"{label}$"), disabled=False).first
            if not button.count():
                print(f"Not timed: {title} has no “{label}” here", file=sys.stderr)
                break
            if (note := tab.get_by_role("dialog").get_by_label("Note")).count():
                note.fill("Spoke after class")
            yield "button", f"{title} › {label}", partial(press, tab, button)
        here = title if section != "The list" else None  # whose buttons lead away


def _tabs(tab: Page) -> Locator:
    return tab.get_by_test_id("stMain").get_by_role("tablist").first.get_by_role("tab")


def empty_app(browser: Browser, folder: Path) -> dict[str, float]:
    (folder / "empty.py").write_text(EMPTY)

    def server():
        port = free_port()
        flags = ["--server.address=127.0.0.1", "--server.headless=true", f"--server.port={port}"]
        flags += ["--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
        return running(
            [sys.executable, "-m", "streamlit", "run", "empty.py", *flags], port, cwd=folder
        )

    start = _median(lambda: _until_shown(browser, server, "", '[data-testid="stText"]'))
    with server() as url:
        tab = timed_tab(browser, url)
        control = _median(lambda: press(tab, tab.get_by_role("button", name="Again")), 9)
        page = statistics.median(open_page(tab, title) for title in ["two", "one"] * 5)
        tab.context.close()
    return {"start": start, "page": page, "control": control}


def _first_view(browser: Browser, workspace: Workspace, course: str) -> float:
    return _until_shown(
        browser, lambda: serving(workspace.path), f"/?course={course}", ".sp-answer"
    )


def _until_shown(browser: Browser, server, path: str, selector: str) -> float:
    tab, start = new_tab(browser), time.perf_counter()
    with server() as url:
        tab.goto(url + path, wait_until="commit")
        tab.wait_for_function("s => document.querySelector(s)", arg=selector, polling=20)
        took = time.perf_counter() - start
    tab.context.close()
    return took


def _median(measure, repeats: int = 3) -> float:
    return statistics.median(measure() for _ in range(repeats))
