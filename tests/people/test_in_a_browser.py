"""The person search on a school's server."""

from playwright.sync_api import expect

from analytics.store import members
from analytics.store.workspace import Workspace
from tests.browser import settle, visit
from tests.people.school import fill
from tests.school import school as serve

TEACHER = "maths@school.example"
COLLEAGUES = ("History", "Essay", "Eli Stone", "S1088", "Quill, Zephyrine")


def look_for(tab, text):
    box = tab.get_by_role("textbox", name="Name, id or e-mail address")
    box.fill(text)
    box.press("Enter")
    settle(tab)


def test_a_teacher_cannot_reach_a_colleagues_course(browser):
    workspace = fill(Workspace())
    members.add_member(workspace, TEACHER, "teacher", ["Maths", "Art"])
    with serve(workspace.path) as server:
        tab = server.sign_in(browser, TEACHER)
        expect(tab.get_by_role("heading", name="My classes")).to_be_visible()
        sent = []
        tab.on("websocket", lambda socket: socket.on("framereceived", sent.append))

        visit(tab, f"{server.url}/courses")
        tab.get_by_role("tab", name="Find a person").click()
        look_for(tab, "S1042")
        expect(tab.get_by_text("is in 1 running course, and flagged in Maths.")).to_be_visible()
        for text in ("Stone", "s1088"):
            look_for(tab, text)
            expect(tab.get_by_text("Nobody in the courses that you can open")).to_be_visible()
        everything = b"".join(sent)
        assert b"Zephyrine Quill" in everything
        assert not [word for word in COLLEAGUES if word.encode() in everything]

        sent.clear()
        for screen in ("learner", "privacy"):
            visit(tab, f"{server.url}/{screen}?course=History&learner=S1088")
            assert "History" not in tab.url + tab.inner_text("body")
        assert not [word for word in (b"Essay", b"Eli Stone") if word in b"".join(sent)]

    log = members.audit_log(workspace).query("action == 'look up a person'")
    assert log[["actor", "course"]].to_numpy().tolist() == [[TEACHER, "Maths"]]
