"""What a page offers is of the right course, and does not outlast an erasure."""

import pytest
import streamlit as st

from analytics.errors import AnalyticsError
from analytics.people import erasure
from analytics.store import members
from analytics.store.workspace import Workspace
from tests.builders import make_course, page_text

MARKS = [{"learner_id": who, "assessment_id": "essay", "score": 5} for who in "ab"]


@pytest.fixture
def art(workspace):
    return make_course(workspace, "Art", scores=MARKS)


@pytest.fixture
def downloads(monkeypatch):
    """What makes each file on offer, by its name less the random ending."""
    found = {}

    def record(label, make, name, *more, **look):
        found[name.rpartition("-")[0]] = make

    monkeypatch.setattr(st, "download_button", record)
    return found


def test_a_download_is_named_and_logged_for_no_course_but_its_own(art, workspace, page, downloads):
    app = page("learners")
    app.switch_page("../pages/courses.py").run()
    app.session_state["privacy tab"] = "Keeping and deleting"
    app.switch_page("../pages/privacy.py").run()
    for name in ("art-learners", "courses", "backup"):
        downloads[name]()
    exports = members.audit_log(workspace).query("action == 'export'")
    assert list(exports["course"]) == ["", "", "Art"]


def test_a_tab_drawn_before_an_erasure_gives_no_file_and_is_told(art, workspace, page, downloads):
    page("learners")
    drawn_for = set(members.rights(workspace, "anyone"))
    erasure.erase(art, "a")
    with pytest.raises(AnalyticsError, match="was erased"):
        downloads["art-learners"]()
    assert not drawn_for <= set(members.rights(workspace, "anyone"))
    page("learners")
    assert len(downloads["art-learners"]().splitlines()) == 2


def test_an_administrator_who_teaches_is_offered_their_own_class(art, workspace, page, monkeypatch):
    make_course(workspace, "Own", scores=MARKS)
    members.add_member(workspace, "me@example.org", "administrator", ["Own"])
    viewer = members.viewer_for(workspace, "me@example.org")
    monkeypatch.setattr("pages.shell.gate.Workspace", lambda: Workspace(viewer=viewer))
    assert page("learners", course="Art").selectbox("course").options == ["Own"]
    picker = page("compare").selectbox("course")
    assert (picker.options, picker.value) == (["Art", "Own"], "Own")


def test_no_benchmark_is_offered_for_a_gradebook(art, page):
    assert "needs an activity log" in page_text(page("benchmark"))
