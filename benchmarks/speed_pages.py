"""Every page, tab and choice in a real browser, beside an empty Streamlit app."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import Browser, Locator, Page

from analytics.store.workspace import Workspace
from benchmarks.ratio import Ratio
from benchmarks.speed_courses import COURSES, LARGEST, SMALL, forget_results
from pages.shell.navigation import SECTIONS
from tests.browser import chromium, free_port, new_tab, running, serving, visit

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
            && c.target.parentElement?.closest('[data-testid="stMain"]'))))
        watch.changed = performance.now();
}).observe(document, {subtree: true, childList: true, characterData: true,
                      attributeFilter: ["data-test-script-state"]});
"""
AT_REST = """performance.now() - watch.changed > 250
    && document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"]')"""


def sweep(workspace: Workspace, data: Path) -> tuple[pd.DataFrame, list[Ratio]]:
    forget_results(workspace)
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        empty = empty_app(browser, Path(folder))
        with serving(workspace.path) as url:
            rows = [row for course in COURSES for row in _tour(browser, url, course)]
        starts = {
            c: _median(lambda c=c: _first_view(browser, workspace, c)) for c in (SMALL, LARGEST)
        }
    timings = pd.DataFrame(rows)
    ratios = [
        Ratio(f"Command to first view, {course}", "an empty app", ours, empty["start"], 2)
        for course, ours in starts.items()
    ]
    for (course, kind), found in timings.groupby(["course", "kind"]):
        if course in (SMALL, LARGEST):
            worst = found.loc[found["warm"].idxmax()]
            within = (found["warm"] <= 5 * empty[kind]).sum()
            for work, ours in (
                (f"Median {kind} ({within} of {len(found)} within target)", found["warm"].median()),
                (f"Slowest {kind} ({worst['what']})", worst["warm"]),
            ):
                ratios.append(Ratio(f"{work}, {course}", f"an empty {kind}", ours, empty[kind], 5))
    return timings, ratios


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
    tab.wait_for_function(AT_REST, polling=100)
    return tab.evaluate("(watch.changed - watch.pressed) / 1000")


def _tour(browser: Browser, url: str, course: str) -> Iterator[dict]:
    """Once through the pages cold, then again warm. Controls too, on the target's two sizes."""
    # Summarising every course pushes views out of memory, so that is done before the rounds.
    tab = timed_tab(browser, f"{url}/courses?course={course}")
    cold, warm = (dict(_round(tab, controls=course in (SMALL, LARGEST))) for _ in range(2))
    tab.context.close()
    server = max(child.memory_info().rss for child in psutil.Process().children()) / 2**20
    for (kind, what), took in warm.items():
        yield {"course": course, "kind": kind, "what": what} | {
            "cold": cold.get((kind, what)),
            "warm": took,
            "server_mb": server,
        }


def _round(tab: Page, *, controls: bool) -> Iterator[tuple[tuple[str, str], float]]:
    for screens in SECTIONS.values():
        for screen in screens:
            yield ("page", screen.title), open_page(tab, screen.title)
            if controls:
                for name, took in _controls(tab):
                    yield ("control", f"{screen.title} › {name}"), took


def _controls(tab: Page) -> Iterator[tuple[str, float]]:
    """Each tab; and on the page as it opens, each list's second choice. Forms are left alone."""
    main = tab.get_by_test_id("stMain")
    lists = main.locator('[data-testid="stSelectbox"]:visible:not([data-testid="stForm"] *)')
    for number in range(1, lists.count()):  # the first is the course
        box = lists.nth(number).get_by_role("combobox")
        if box.count() and box.is_enabled() and (first := box.input_value()):
            name, others = (
                box.get_attribute("aria-label"),
                tab.get_by_role("option", selected=False),
            )
            box.click()
            if others.count():
                yield name or "choice", press(tab, others.first)
                box.click()
                press(tab, tab.get_by_role("option", name=first, exact=True))
            tab.keyboard.press("Escape")
    tabs = main.get_by_role("tablist").first.get_by_role("tab")
    for number in [*range(1, tabs.count()), 0] if tabs.count() > 1 else []:
        yield tabs.nth(number).inner_text(), press(tab, tabs.nth(number))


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
