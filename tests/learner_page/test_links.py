from datetime import date

import pytest

from analytics.errors import NotAllowed
from analytics.learner_page.submissions import opening
from analytics.people import erasure
from analytics.store import links, members
from analytics.store.entries import PersonCorrection
from analytics.store.workspace import Workspace
from tests.builders import make_course, page_text
from tests.screens import open_tab

SIGN_IN = f"""
redirect_uri = "https://school.example/oauth2callback"
server_metadata_url = "https://login.example/.well-known/openid-configuration"
client_id = "studypath"
client_secret = "not a secret"
cookie_secret = "{"test" * 10}"
"""


@pytest.fixture
def course(workspace):
    learners = [
        {"learner_id": "ada", "name": "Ada #emph[Wren]"},
        {"learner_id": "bo", "name": "Bo"},
    ]
    return make_course(
        workspace, learners=learners, resources=[{"resource_id": "r", "title": "Read"}]
    )


def holder(course, token):
    found = links.resolve(course.workspace.path, token)
    return found and (found[0].name, found[1])


def test_a_link_opens_one_learner_in_one_course_and_is_stored_nowhere(course, workspace):
    other = make_course(workspace, "Other", learners=["ada"])
    ours, theirs = links.issue(course, ["ada", "bo"]), links.issue(other, ["ada"])
    assert holder(course, ours["ada"]) == ("Class", "ada")
    assert holder(course, theirs["ada"]) == ("Other", "ada")
    stored_hash = course.view().entries["links"]["token_hash"][0]
    for wrong in ("", "ada", ours["ada"][:-1], stored_hash, "é\x00'"):
        assert holder(course, wrong) is None
    on_disk = b"".join(file.read_bytes() for file in workspace.path.rglob("*.*"))
    assert not any(token.encode() in on_disk for token in ours.values())


def test_withdrawing_ends_a_link(course):
    token = links.issue(course, ["ada"])["ada"]
    course.save(PersonCorrection("ada", withdrawn=date(2025, 1, 1)))
    assert holder(course, token) is None


ENDINGS = {
    "replaced": lambda course: links.issue(course, ["ada"]),
    "revoked": lambda course: links.revoke(course, ["ada"]),
    "erased": lambda course: erasure.erase(course, "ada"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_ended_link_reads_and_writes_nothing(course, ending):
    tokens = links.issue(course, ["ada", "bo"])
    assert holder(course, tokens["ada"])
    ENDINGS[ending](course)
    assert holder(course, tokens["ada"]) is None and holder(course, tokens["bo"])
    with pytest.raises(links.DeadLink):
        write = opening("r", course.now())
        links.record(course, tokens["ada"], write)
    assert course.view().events.empty


def test_deleting_the_course_ends_its_links(course, workspace):
    token = links.issue(course, ["ada"])["ada"]
    workspace.delete_course("Class")
    assert holder(course, token) is None


def test_only_a_teacher_of_the_course_makes_links(course, workspace):
    members.add_member(workspace, "r@example.org", "researcher", ["Class"])
    theirs = Workspace(viewer=members.viewer_for(workspace, "r@example.org")).course("Class")
    with pytest.raises(NotAllowed):
        links.issue(theirs, ["ada"])


def test_the_command_needs_a_server_then_prints_links_and_slips(course, workspace, cli, tmp_path):
    assert "school server" in cli("links", "--course", "Class").err
    (workspace.path / "sign-in.toml").write_text(SIGN_IN)
    rows = cli("links", "--course", "Class", "--out", tmp_path / "s.pdf", "--format", "json").rows
    server, token = rows[0]["link"].split("/me#key=")
    assert (server, holder(course, token)) == ("https://school.example", ("Class", "ada"))
    assert (tmp_path / "s.pdf").read_bytes().startswith(b"%PDF")
    assert cli("links", "--course", "Class", "--format", "json").rows == []
    assert cli("revoke-links", "--course", "Class").code == 1 and holder(course, token)
    cli("revoke-links", "--course", "Class", "--yes")
    assert holder(course, token) is None


def test_a_laptop_offers_a_preview_and_no_links(course, page):
    assert "preview" in page_text(open_tab(page, "Their own page", name="learner"))
    app = open_tab(page, "Class list", "Give learners a link to their own page")
    assert not [button for button in app.button if "link" in button.label]
