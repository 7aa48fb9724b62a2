"""From an empty school server to two learners' marks, with real sign-in and a real browser."""

import pytest
from playwright.sync_api import expect

from analytics.people import erasure
from analytics.store import members
from tests.browser import settle, visit
from tests.school import school

expect.set_options(timeout=30_000)
LINKS = "data?tab=Class list&fold=Give learners a link to their own page"
TRAP = "<img src=/trap> ![x](/trap)"


def press(tab, name, **options):
    tab.get_by_role("button", name=name, **options).first.click()
    if "/me#" in tab.url:
        tab.wait_for_selector('.page[aria-busy="false"]', state="attached")
    else:
        settle(tab)


def open_tab(tab, name):
    tab.get_by_role("tab", name=name).click()
    settle(tab)


def add(teacher, sort, title, box, content, format=None):
    teacher.get_by_text(sort, exact=True).click()
    settle(teacher)
    teacher.get_by_label("Title").fill(title)
    teacher.get_by_label(box, exact=True).fill(content)
    if format:
        teacher.get_by_text(format, exact=True).click()
    press(teacher, "Add to the course")
    expect(teacher.get_by_text(f"Added “{title}”")).to_be_visible()


def answer_by_keyboard(tab, arrows):
    """From the heading, Tab reaches each question, and Space or an arrow picks an answer."""
    tab.locator(".page h1").focus()
    for arrow in arrows:
        tab.keyboard.press("Tab")
        tab.keyboard.press("ArrowDown" if arrow else "Space")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")


def words(tab):
    return tab.locator(".frame").inner_text()


@pytest.fixture
def server(workspace, browser):
    members.add_member(workspace, "teacher@example.org", "teacher", [])
    with school(workspace.path) as running:
        yield running


def test_a_course_goes_from_nothing_to_two_learners_marks(server, workspace, browser):
    teacher = server.sign_in(browser, "teacher@example.org")
    visit(teacher, f"{server.url}/data?fold=No platform? Write a course here")
    teacher.get_by_label("Name of the course").fill("Science")
    teacher.get_by_role("textbox", name="Its learners").fill("Ada Wren\nBo Finch")
    press(teacher, "Start the course")
    add(teacher, "A text", "Leaves in words", "Text", f"Leaves catch light. {TRAP}", "verbal")
    add(teacher, "A link", "Leaves in pictures", "Web address", f"{server.url}/leaf", "visual")
    add(teacher, "A quiz", "Leaf quiz", "Questions", f"Green?\n* Yes\nNo\n\nAlive?\n* Yes\n{TRAP}")

    visit(teacher, f"{server.url}/{LINKS}")
    press(teacher, "Make 2 links")
    with teacher.expect_download() as download:
        press(teacher, "List for a mail merge")
    rows = download.value.path().read_text("utf-8-sig").splitlines()[1:]
    ada_link, bo_link = (row.rsplit(",", 1)[1] for row in rows)

    ada, bo = (server.new_tab(browser, width=360, height=700) for _ in range(2))
    requests = []
    ada.on("request", lambda request: requests.append(request.url))
    for tab, link, arrows in ((ada, ada_link, [0] * 4), (bo, bo_link, [1] * 4)):
        tab.goto(link)
        answer_by_keyboard(tab, arrows)
        expect(tab.locator(".page h1")).to_have_text("My plan")
    assert "Your next step" in words(ada) and "Work with others" in words(ada)
    assert "The whole map" in words(bo) and "Think it over on your own" in words(bo)
    assert "The whole map" not in words(ada) and "Your next step" not in words(bo)
    expect(ada.locator(".item").first).to_contain_text("Leaves in pictures")
    expect(bo.locator(".item").first).to_contain_text("Leaves in words")
    assert ada.locator(".frame").evaluate("frame => frame.scrollWidth <= 360")

    bo.get_by_role("textbox").fill("Light matters most.")
    press(bo, "Save my answer")
    press(bo, "Leaves in words")
    expect(bo.get_by_text(TRAP)).to_be_visible()
    press(bo, "Read aloud")
    expect(bo.get_by_text("no voice of its own")).to_be_visible()
    press(bo, "I have finished")
    expect(bo.locator(".item").first).to_contain_text("Leaves in pictures")
    for tab, arrows, result in ((ada, [0, 0], "2 of 2"), (bo, [0, 1], "1 of 2")):
        press(tab, "Leaf quiz")
        expect(tab.locator(".page h1")).to_have_text("Leaf quiz")
        answer_by_keyboard(tab, arrows)
        expect(tab.get_by_text(f"You got {result}")).to_be_visible()
    assert not any("trap" in url for url in requests)

    course = workspace.course("Science")
    view = course.view()
    ids = view.learners.set_index("name")["learner_id"]
    assert view.scores.set_index("learner_id")["percent"][ids].tolist() == [100, 50]
    visit(teacher, f"{server.url}/learner?learner={ids['Bo Finch']}")
    expect(teacher.locator("body")).to_contain_text("Leaf quiz")
    expect(teacher.locator("body")).to_contain_text("Light matters most.")

    # A preview saves nothing.
    revision = course.files.revision
    open_tab(teacher, "Their own page")
    press(teacher, "Leaves in pictures")
    press(teacher, "I have finished")
    expect(teacher.get_by_text("Nothing is saved in a preview")).to_be_visible()
    assert course.files.revision == revision

    # Ada's link opens Ada's page, whatever else the address says, and no download.
    ada.goto(f"{ada_link}&course=Science&learner={ids['Bo Finch']}")
    expect(ada.locator(".frame")).to_contain_text("Ada Wren")
    assert not any(text in words(ada) + ada.content() for text in ("Bo Finch", "Light matters"))
    assert ada.evaluate("url => fetch(url).then(reply => reply.status)", download.value.url) == 403
    ada.goto(f"{server.url}/{LINKS}")
    expect(ada.get_by_role("button", name="Sign in")).to_be_visible()

    # Revoking and erasing both end a link, even one that is open at the time.
    ada.goto(ada_link)
    visit(teacher, f"{server.url}/{LINKS}")
    box = teacher.get_by_role("combobox", name="Learners", exact=True)
    box.scroll_into_view_if_needed()  # scrolling closes the list
    settle(teacher)
    box.fill("Ada")
    teacher.get_by_role("option", name="Ada Wren").click()
    teacher.keyboard.press("Escape")
    settle(teacher)
    press(teacher, "Revoke their links")
    expect(teacher.get_by_text("Revoked 1 link")).to_be_visible()
    erasure.erase(course, ids["Bo Finch"])
    events = len(course.view().events)
    for tab, button in ((ada, "Leaves in pictures"), (bo, "Try again")):
        press(tab, button)
        expect(tab.get_by_text("This link does not work")).to_be_visible()
        expect(tab.locator(".page")).to_be_empty()
    assert len(course.view().events) == events
