"""Retake the pictures in docs/, on the simulated school: `python -m benchmarks.screenshots`."""

from datetime import date
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from analytics import api
from tests.browser import ROOT, chromium, new_tab, serving, visit

COURSE = "Biology 9A (demo)"
PICTURES = {"this-week.png": "this_week"}  # the page of each


def main() -> None:
    with TemporaryDirectory() as folder:
        api.load_demo(api.Workspace(folder), today=date.today())
        with serving(folder) as url, chromium() as browser:
            tab = new_tab(browser)
            for name, page in PICTURES.items():
                visit(tab, f"{url}/{page}?{urlencode({'course': COURSE})}")
                tab.screenshot(path=ROOT / "docs" / name)


if __name__ == "__main__":
    main()
