"""A school's server in a real browser, through a real TLS proxy and a mock provider."""

import sqlite3
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from analytics.outline.materials import Material, NewResource, add_resource
from analytics.store import links, members, sign_ins
from analytics.store.workspace import Workspace
from tests.browser import settle, visit
from tests.builders import make_course
from tests.claims import ENTRA, GOOGLE
from tests.school import school

expect.set_options(timeout=30_000)
LESSON = "Leaves catch light, and this took an hour to write."


@pytest.fixture(scope="module")
def server(tmp_path_factory, browser):
    workspace = Workspace(tmp_path_factory.mktemp("school"))
    make_course(workspace, "Theirs", learners=[{"learner_id": "b", "name": "Barnabus Okonkwo"}])
    with school(workspace.path) as running:
        running.workspace = workspace
        yield running


@pytest.fixture
def course(server, request):
    """Each test has a class of its own, and `email` teaches it."""
    learners = [{"learner_id": "z", "name": "Zephyrine Quill"}, {"learner_id": "y", "name": "Yan"}]
    yield make_course(server.workspace, f"Ours{len(server.workspace.courses())}", learners=learners)
    server.close_tabs()


@pytest.fixture
def email(server, course):
    members.add_member(server.workspace, f"{course.name}@school.example", "teacher", [course.name])
    return f"{course.name.lower()}@school.example"


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def press(tab, name):
    tab.get_by_role("button", name=name).first.click()
    settle(tab)


def beside(tab, url):
    """Another tab of the same browser."""
    other = tab.context.new_page()
    visit(other, url)
    return other


def status_of(tab, url):
    return tab.evaluate("url => fetch(url).then(reply => reply.status)", url)


def expire(server, email):
    with closing(sqlite3.connect(server.path / sign_ins.FILE)) as con, con:
        con.execute("UPDATE sign_ins SET ends = ? WHERE email = ?", [time.time() - 1, email])


def blind(tab):
    """Stop the tab from learning of changes, as in the moment before it next asks."""
    tab.route("**/account/state", lambda route: route.abort())


def sign_in_again(server, tab, email):
    subject = server.account(email)
    with tab.context.expect_page() as opened:
        button(tab, "Sign in again").click()
    server.authorise(opened.value, subject)


def start_a_lesson(server, browser, course, email, title="Leaves"):
    tab = server.sign_in(browser, email, at=f"/data?course={course.name}&tab=Outline")
    if len(course.view().resources):  # else it is open already
        tab.get_by_text("Add a text, a link or a quiz").click()
    settle(tab)
    write_lesson(tab, title)
    return tab


def write_lesson(tab, title):
    tab.get_by_label("Title").fill(title)
    tab.get_by_label("Text", exact=True).fill(LESSON)


def lessons(course):
    return sorted(course.whole().resources["title"])


def choose(tab, name):
    box = tab.get_by_role("combobox", name="Learners", exact=True)
    box.scroll_into_view_if_needed()  # scrolling closes the list
    settle(tab)
    box.fill(name)
    tab.get_by_role("option", name=name).click()
    tab.keyboard.press("Escape")
    settle(tab)


@pytest.mark.parametrize("claims", [GOOGLE, ENTRA], ids=["Google", "Entra"])
def test_signing_in_leads_to_the_page_asked_for_and_no_other_course(
    server, browser, course, email, claims
):
    tab = server.sign_in(browser, email.title(), claims, at="/privacy?course=Theirs&learner=b")
    expect(tab.get_by_role("heading", level=1)).to_have_text("People and privacy")
    assert "Zephyrine" in tab.content() or "Yan" in tab.content()
    assert "Barnabus" not in tab.content()
    [cookie] = [c for c in tab.context.cookies() if c["name"] == "__Host-studypath"]
    assert cookie["secure"] and cookie["httpOnly"] and cookie["sameSite"] == "Lax"
    left = sign_ins.find(server.path, cookie["value"]).seconds_left
    assert left == pytest.approx(10 * 3600, abs=300)


def test_a_refused_account_is_told_why_and_sees_nothing(server, browser, course, email):
    members.recognise(server.workspace, members.Account(GOOGLE | {"sub": "first", "email": email}))
    for claims, why in [
        (GOOGLE, "belongs to another account"),
        (GOOGLE | {"email": "stranger@school.example"}, "has no access here"),
        (GOOGLE | {"email_verified": False}, "does not vouch"),
        (ENTRA | {"acct": 1, "idp": "live.com"}, "guest account"),
        (ENTRA | {"email": None}, "no e-mail address"),
    ]:
        tab = server.try_to_sign_in(browser, email, claims)
        expect(tab.get_by_role("alert")).to_contain_text(why)
        tab.goto(f"{server.url}/privacy?course={course.name}")
        expect(button(tab, "Sign in")).to_be_visible()
        assert "Zephyrine" not in tab.content()


def test_a_provider_that_is_down_or_says_no_leaves_a_way_back(server, browser, email):
    tab = server.new_tab(browser)
    tab.goto(server.url)
    server.discovery.unlink(missing_ok=True)
    button(tab, "Sign in").click()
    expect(tab.get_by_role("alert")).to_contain_text("is not answering")
    subject = server.account(email)
    button(tab, "Sign in").click()
    tab.get_by_role("button", name="Deny").click()
    expect(tab.get_by_role("alert")).to_contain_text("cancelled")
    button(tab, "Sign in").click()
    server.authorise(tab, subject)
    expect(tab.get_by_role("link", name="Sign out")).to_be_visible()


def test_signing_out_clears_and_disarms_every_tab(server, browser, course, email):
    page = f"/privacy?course={course.name}&learner=z"
    first = server.sign_in(browser, email, at=page)
    second, unaware = beside(first, server.url + page), beside(first, server.url + page)
    unaware.get_by_text("I want to erase this person").click()
    settle(unaware)
    blind(unaware)
    first.get_by_role("link", name="Sign out").click()
    button(first, "Sign out").click()
    first.wait_for_url(f"{server.provider}/**")
    unaware.get_by_role("button", name="Erase for good").dispatch_event("click")
    expect(button(second, "Sign in")).to_be_visible()
    assert "Zephyrine" not in second.content()
    expect(unaware.get_by_test_id("stApp")).not_to_have_attribute(
        "data-test-connection-state", "CONNECTED"
    )
    assert len(course.view().learners) == 2


def test_a_withdrawn_course_and_then_a_removal_clear_an_idle_tab(server, browser, course, email):
    tab = server.sign_in(browser, email, at=f"/privacy?course={course.name}&learner=z")
    with tab.expect_download() as started:
        tab.get_by_role("button", name="Download all that is held").click()
    assert started.value.path().read_bytes().startswith(b"PK")
    stranger = server.new_tab(browser)
    stranger.goto(server.url)
    assert status_of(stranger, started.value.url) == 403

    members.change_member(server.workspace, email, take=[course.name])
    expect(tab.get_by_role("button", name="Download all that is held")).to_have_count(0)
    settle(tab)
    assert "Zephyrine" not in tab.content()
    members.remove_member(server.workspace, email)
    expect(button(tab, "Sign in")).to_be_visible()
    assert status_of(tab, started.value.url) == 403


def test_a_click_meant_for_a_withdrawn_course_reaches_no_other(server, browser, course, email):
    members.change_member(server.workspace, email, give=["Theirs"])
    tab = server.sign_in(browser, email, at=f"/data?course={course.name}&tab=Class list")
    tab.get_by_text("Add learners by name").click()
    tab.get_by_label("one name a line").fill("Private Person")
    blind(tab)
    members.change_member(server.workspace, email, take=[course.name])
    press(tab, "Add to the class")
    expect(tab.get_by_role("combobox", name="Course", exact=True)).to_have_value("Theirs")
    assert len(server.workspace.course("Theirs").view().learners) == 1


def test_a_lesson_outlasts_an_expired_sign_in(server, browser, course, email):
    tab = start_a_lesson(server, browser, course, email)
    blind(tab)
    expire(server, email)
    button(tab, "Add to the course").click()
    tab.unroute("**/account/state")
    expect(tab.get_by_text("Your sign-in has expired")).to_be_visible()
    expect(tab.get_by_label("Title")).to_be_hidden()
    assert lessons(course) == []

    sign_in_again(server, tab, email)
    expect(tab.get_by_label("Text", exact=True)).to_be_visible()
    settle(tab)
    expect(tab.get_by_label("Text", exact=True)).to_have_value(LESSON)
    press(tab, "Add to the course")
    expect(tab.get_by_text("Added “Leaves”")).to_be_visible()
    assert lessons(course) == ["Leaves"]


def test_a_lesson_outlasts_a_rename_and_the_loss_of_another_course(server, browser, course, email):
    members.change_member(server.workspace, email, give=["Theirs"])
    tab = start_a_lesson(server, browser, course, email)
    server.workspace.rename_course(course.name, f"Was {course.name}")
    members.change_member(server.workspace, email, take=["Theirs"])
    expect(tab.get_by_role("combobox", name="Course", exact=True)).to_have_value(
        f"Was {course.name}"
    )
    settle(tab)
    press(tab, "Add to the course")
    expect(tab.get_by_text("Added “Leaves”")).to_be_visible()


def test_whoever_signs_in_next_gets_nothing_from_an_expired_tab(server, browser, course, email):
    members.add_member(server.workspace, "next@school.example", "teacher", ["Theirs"])
    tab = start_a_lesson(server, browser, course, email)
    expire(server, email)
    sign_in_again(server, tab, "next@school.example")
    expect(tab.get_by_role("combobox", name="Course", exact=True)).to_have_value("Theirs")
    assert not any(word in tab.content() for word in (LESSON, course.name))


def test_a_tab_hands_out_only_links_that_still_work(server, browser, course, email):
    tab = server.sign_in(browser, email, at=f"/data?course={course.name}&tab=Class list")
    tab.get_by_text("Give learners a link").click()
    press(tab, "Make 2 links")
    choose(tab, "Yan")
    press(tab, "Replace their links")
    press(tab, "Revoke their links")
    expect(tab.get_by_text("Nobody is chosen")).to_be_visible()
    assert len(course.whole().entries["links"]) == 2

    links.revoke(course, ["z"])
    with tab.expect_download() as download:
        tab.get_by_role("button", name="List for a mail merge").click()
    [row] = download.value.path().read_text("utf-8-sig").splitlines()[1:]
    assert links.resolve(server.path, row.split("#key=")[1])[1] == "y"
    expect(tab.get_by_text("Print or save 1 new link")).to_be_visible()
    links.revoke(course, ["y"])
    expect(tab.get_by_text("#key=")).to_have_count(0)


def test_a_learners_key_is_in_no_log_and_an_older_link_still_opens(server, browser, course):
    tokens = links.issue(course, ["z", "y"])
    tab = server.new_tab(browser)
    tab.goto(f"{server.url}/me#key={tokens['z']}")
    button(tab, "Whole course").click()
    expect(tab.locator("h1")).to_have_text("Whole course")
    tab.reload()
    expect(tab.locator("h1")).to_have_text("Whole course")
    tab.go_back()
    expect(tab.get_by_role("radio").first).to_be_visible()
    assert '"uri":"/me"' in server.proxy_log and tokens["z"] not in server.proxy_log

    tab.goto(f"{server.url}/?key={tokens['y']}")
    expect(tab.locator(".frame")).to_contain_text("Yan")
    assert tab.url.startswith(f"{server.url}/me#key={tokens['y']}")


def test_a_restart_loses_neither_a_learners_answer_nor_a_lesson(server, browser, course, email):
    task = add_resource(course, NewResource("Why?", material=Material("Think."), format="solo"))
    teacher = start_a_lesson(server, browser, course, email, "First")
    press(teacher, "Add to the course")
    expect(teacher.get_by_text("Added “First”")).to_be_visible()
    write_lesson(teacher, "Second")
    settle(teacher)
    expect(teacher.get_by_label("Text", exact=True)).to_have_value(LESSON)
    learner = server.new_tab(browser, width=360)
    key = links.issue(course, ["z"])["z"]
    learner.goto(f"{server.url}/me#key={key}&screen=resource&about={task}")
    learner.get_by_role("textbox").fill("Because of the light.")
    learner.reload()
    expect(learner.get_by_role("textbox")).to_have_value("Because of the light.")

    server.stop()
    button(learner, "Save my answer").click()
    expect(learner.get_by_role("alert")).to_contain_text("server is not answering")
    server.start()
    button(learner, "Save my answer").click()
    expect(learner.get_by_text("Your answer is saved")).to_be_visible()
    assert list(course.whole().entries["responses"]["text"]) == ["Because of the light."]
    assert key not in server.proxy_log

    press(teacher, "Add to the course")
    expect(teacher.get_by_text("Added “Second”")).to_be_visible()
    assert lessons(course) == ["First", "Second", "Why?"]
