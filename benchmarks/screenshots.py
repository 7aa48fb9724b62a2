"""Retake the manual's pictures, on the simulated school: `python -m benchmarks.screenshots`."""

from datetime import date
from io import BytesIO
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from PIL import Image
from playwright.sync_api import Page, expect

from analytics import api
from tests.browser import ROOT, chromium, new_tab, serving, settle, visit

FOLDER = ROOT / "docs" / "pictures"
WIDTH, HEIGHT = 1366, 768
WITH_A_LOG, WITH_MARKS_ONLY = "Biology 9A (demo)", "Maths 9A (demo)"
# Each plain picture's page and course.
PAGES = {
    "marks": ("marks", WITH_MARKS_ONLY),
    "progress": ("progress", WITH_A_LOG),
    "courses": ("courses", WITH_A_LOG),
    "style-model": ("style_model", "Programming 1 (demo)"),
}


def save(tab: Page, name: str) -> None:
    """Save what is in view, with a palette to keep the file small."""
    tab.mouse.move(0, 0)
    tab.wait_for_timeout(1000)  # charts are drawn after the page has run
    settle(tab)
    picture = Image.open(BytesIO(tab.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def adding_a_file(tab: Page, url: str) -> None:
    visit(tab, f"{url}/data")
    files = [ROOT / "data" / "sample" / name for name in ("roster.csv", "log.csv")]
    tab.locator("input[type=file]").set_input_files(files)
    name = tab.get_by_label("Name of the new course")
    name.fill("Sample (simulated)")
    name.press("Enter")
    expect(tab.get_by_role("button", name="Add", exact=True)).to_be_enabled(timeout=90_000)
    save(tab, "add")


def the_week(tab: Page, url: str) -> None:
    visit(tab, f"{url}/this_week?{urlencode({'course': WITH_A_LOG})}")
    save(tab, "this-week")
    tab.get_by_role("tab", name="Write to them").click()
    tab.set_viewport_size({"width": WIDTH, "height": 1000})  # to hold the whole message
    save(tab, "write")
    tab.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    tab.get_by_role("tab", name="The list").click()
    settle(tab)
    # The first on the list has never started, and so has no charts.
    tab.locator("button.sp-link").nth(1).click()
    tab.wait_for_url("**/learner?*")
    save(tab, "learner")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, serving(folder) as url, chromium() as browser:
        tab = new_tab(browser, WIDTH, HEIGHT)
        adding_a_file(tab, url)
        api.load_demo(api.Workspace(folder), today=date.today())
        the_week(tab, url)
        for name, (page, course) in PAGES.items():
            visit(tab, f"{url}/{page}?{urlencode({'course': course})}")
            save(tab, name)


if __name__ == "__main__":
    main()
