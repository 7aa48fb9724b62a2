"""Retake the manual's pictures, on the simulated school: `python -m benchmarks.screenshots`."""

from datetime import date
from io import BytesIO
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from PIL import Image
from playwright.sync_api import Page

from analytics import api
from tests.browser import ROOT, chromium, new_tab, serving, settle, visit

FOLDER = ROOT / "docs" / "pictures"
WITH_A_LOG, WITH_MARKS_ONLY = "Biology 9A (demo)", "Maths 9A (demo)"
# Each picture's page, what its address holds, and the tab to open.
PICTURES = {
    "this-week": ("this_week", {"course": WITH_A_LOG}, None),
    "write": ("this_week", {"course": WITH_A_LOG}, "Write to them"),
    "marks": ("marks", {"course": WITH_MARKS_ONLY}, None),
    "learner": ("learner", {"course": WITH_A_LOG, "learner": "sim002"}, None),
    "progress": ("progress", {"course": WITH_A_LOG}, None),
    "courses": ("courses", {}, None),
    "style-model": ("style_model", {"course": "Programming 1 (demo)"}, None),
}


def save(tab: Page, name: str) -> None:
    """With a palette, which makes the file about a third of the size."""
    tab.mouse.move(0, 0)
    tab.wait_for_timeout(1000)  # charts are drawn after the page has run
    settle(tab)
    picture = Image.open(BytesIO(tab.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, serving(folder) as url, chromium() as browser:
        tab = new_tab(browser, 1366, 768)
        api.load_demo(api.Workspace(folder), today=date.today())
        for name, (page, held, section) in PICTURES.items():
            visit(tab, f"{url}/{page}?{urlencode(held)}")
            if section:
                tab.get_by_role("tab", name=section).click()
            save(tab, name)


if __name__ == "__main__":
    main()
