"""axe-core over every page in a real browser, which must also ask nothing of any other host."""

from datetime import date
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe

from analytics.demo import school
from analytics.store import links
from pages.shell.navigation import SECTIONS
from tests.browser import new_tab, serving, settle, visit

CLASS = "Biology 9A"
GRAVE = ("serious", "critical")
# Markup that Streamlit writes and we cannot change: (rule, selector of the element at fault).
STREAMLITS_OWN = [
    # The menu's <ul> wraps each section's <li> elements in a <div>.
    ("list", '[data-testid="stSidebarNavItems"]'),
    ("listitem", '[data-testid="stSidebarNavItems"] li'),
]


def faults(tab):
    assert not tab.locator('[data-testid="stException"], .sp-problem').count()
    return [
        f"{tab.title()}: {rule['id']} at {node['html'][:200]} {node['failureSummary']}"
        for rule in Axe().run(tab).response["violations"]
        for node in rule["nodes"]
        if node["impact"] in GRAVE and not is_streamlits(tab, rule["id"], node["target"][0])
    ]


def is_streamlits(tab, rule, target):
    return isinstance(target, str) and any(  # a list leads into a component, which is ours
        tab.locator(target).evaluate("(element, own) => element.matches(own)", selector)
        for excused, selector in STREAMLITS_OWN
        if excused == rule
    )


def test_no_page_has_a_grave_fault_or_calls_another_host(workspace, browser, monkeypatch):
    monkeypatch.setattr(school, "CLASSES", {CLASS: school.CLASSES[CLASS]})
    course = workspace.course(school.load_demo(workspace, today=date.today())[0])
    [token] = links.issue(course, course.view().enrolled["learner_id"][:1]).values()
    tab, asked, found = new_tab(browser), [], []
    tab.context.on("request", lambda request: asked.append(request.url))
    tab.on("websocket", lambda socket: asked.append(socket.url))

    with serving(workspace.path) as url:
        visit(tab, f"{url}/privacy?course={course.name}")
        found += faults(tab)
        for screens in SECTIONS.values():
            for screen in (one for one in screens if one.needs != "a server"):
                menu = tab.get_by_test_id("stSidebarNav")
                menu.get_by_role("link", name=screen.title, exact=True).click()
                tab.get_by_role("heading", name=screen.title, level=1).wait_for()
                settle(tab)
                found += faults(tab)
        for name in ("Class list", "Outline", "Settings"):  # of Data, the last in the menu
            tab.get_by_role("tab", name=name).click()
            settle(tab)
            found += faults(tab)
        visit(tab, f"{url}/learner?course={course.name}")
        found += faults(tab)
        tab.emulate_media(color_scheme="dark")
        visit(tab, f"{url}/this_week?course={course.name}")
        found += faults(tab)
        tab.get_by_role("tab", name="Write to them").click()
        settle(tab)
        found += faults(tab)
        for scheme in ("dark", "light"):
            tab.emulate_media(color_scheme=scheme)
            tab.goto(f"{url}/me#key={token}")
            tab.locator(".page h1").wait_for()
            found += faults(tab)
        tab.context.close()

    assert not found, "\n".join(found)
    hosts = {urlsplit(address).netloc for address in asked} - {""}  # data: and blob: have none
    assert hosts == {urlsplit(url).netloc}
