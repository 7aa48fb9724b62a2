"""Only a real browser shows what a form keeps when it leaves the screen."""

from datetime import date

import pandas as pd
from playwright.sync_api import expect

from analytics.outline import grid
from analytics.people import erasure
from pages.widgets.drafts import _with_cells
from tests.browser import new_tab, serving, settle, visit
from tests.builders import make_course


def test_typing_outlasts_tabs_kinds_courses_pages_errors_and_other_saves(workspace, browser):
    items = [{"resource_id": "r1", "title": "One"}, {"resource_id": "r2", "title": "Two"}]
    course = make_course(workspace, "Art", learners=["ada", "al", "cy"], resources=items)
    make_course(workspace, "Music", learners=["bo"], resources=items)
    with serving(workspace.path) as url:
        tab = new_tab(browser)
        tab.set_default_timeout(25000)

        def click(role, name):
            tab.get_by_role(role, name=name).first.click(delay=60)
            settle(tab)

        def choose(label, option):
            box = tab.get_by_role("combobox", name=label)
            box.scroll_into_view_if_needed()
            settle(tab)
            box.click()
            click("option", option)

        def retitle(row, title):
            cells, at = tab.locator(".dvn-scroller"), {"x": 150, "y": 16 + 33 * row}
            cells.hover(position=at)  # a grid heeds no click until it has seen the pointer
            settle(tab)
            cells.dblclick(position=at)
            tab.locator(".gdg-input").fill(title)

        visit(tab, f"{url}/data?course=Art&tab=Outline")
        retitle(1, "First")
        click("tab", "Settings")
        assert tab.evaluate("Boolean(window.onbeforeunload)")
        click("tab", "Outline")
        tab.get_by_text("Add a text, a link or a quiz").click()
        choose("Kind", "video")
        tab.get_by_role("spinbutton", name="year").last.click()
        tab.keyboard.type("20300107")
        tab.get_by_role("textbox", name="Text").fill("Leaves are green.")
        tab.get_by_text("A quiz", exact=True).click()
        tab.get_by_role("textbox", name="Questions").wait_for()
        tab.get_by_text("A text", exact=True).click()
        click("button", "Add to the course")
        expect(tab.get_by_role("alert")).to_contain_text("title")
        choose("Course", "Music")
        expect(tab.get_by_role("textbox", name="Text")).to_have_value("")
        choose("Course", "Art")
        tab.get_by_role("textbox", name="Title").fill("Leaves")
        click("link", "Learners")
        click("link", "Data")
        click("tab", "Outline")
        expect(tab.get_by_role("textbox", name="Text")).to_have_value("Leaves are green.")
        click("button", "Add to the course")
        expect(tab.get_by_role("textbox", name="Text")).to_have_value("")
        retitle(2, "Second")
        click("button", "Save the outline")
        expect(tab.get_by_role("status")).to_contain_text("Saved")
        expect(tab.get_by_role("status")).to_be_in_viewport()
        assert not tab.evaluate("Boolean(window.onbeforeunload)")

        click("tab", "Class list")
        tab.locator(".dvn-scroller").dblclick(position={"x": 650, "y": 122})
        tab.locator(".gdg-input").fill("Red")
        click("tab", "Settings")
        click("tab", "Class list")
        erasure.erase(course, "ada")
        tab.get_by_label("into the group").fill(" ")
        tab.keyboard.press("Enter")
        expect(tab.locator("canvas tbody tr")).to_have_count(2)
        click("button", "Save changes")
        expect(tab.get_by_role("status")).to_contain_text("1 person")

        click("tab", "Add files")
        file = {"name": "9B.csv", "mimeType": "text/csv", "buffer": b"Name\nCy Holt\n"}
        tab.locator("input[type=file]").set_input_files(file)
        choose("Add to", "A new course")
        tab.get_by_label("Name of the new course").fill("Drama")
        click("tab", "Class list")
        click("tab", "Add files")
        expect(tab.get_by_label("Name of the new course")).to_have_value("Drama")
    assert course.people().set_index("learner_id")["group"].dropna().to_dict() == {"cy": "Red"}
    saved = grid.draft(course.view())
    assert list(saved["title"]) == ["First", "Second", "Leaves"]
    assert (saved["kind"].iloc[-1], saved["due"].iloc[-1].date()) == ("video", date(2030, 1, 7))


def test_a_grid_gets_back_cells_of_every_type():
    def table(time, day, number, text, tick):
        cells = {"time": [time], "day": [day], "number": [number], "text": [text], "tick": [tick]}
        return pd.DataFrame(cells, ["ada"]).astype({"time": "datetime64[us]", "text": "str"})

    empty = table(None, date(2030, 1, 1), float("nan"), None, False)
    sent = {"time": "2030-01-07", "day": "2030-01-08", "number": 2.5, "text": "Red", "tick": True}
    filled = _with_cells(empty, {0: sent})
    assert filled.equals(table(pd.Timestamp(2030, 1, 7), date(2030, 1, 8), 2.5, "Red", True))
    assert (
        _with_cells(filled, {0: dict.fromkeys(["time", "number", "text"])}).isna().sum().sum() == 3
    )
