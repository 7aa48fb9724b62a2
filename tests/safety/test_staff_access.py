"""The list of staff, while other people change things too."""

import pytest

from analytics.store import members
from tests.builders import make_course, page_text

ANN, BEN = "ann@example.org", "ben@example.org"


@pytest.fixture
def form(workspace, page):
    for name in ("Art", "Biology"):
        make_course(workspace, name, learners=["x"])
    members.add_member(workspace, ANN, "teacher", ["Art", "Biology"])
    return page("privacy")


def listed(workspace):
    return {m.email: (m.role, m.courses) for m in members.members(workspace).itertuples()}


def press(form, label):
    next(button for button in form.button if button.label == label).click().run()
    assert not form.exception
    return page_text(form)


def choose(form, workspace, *courses):
    form.multiselect[0].set_value([workspace.course(name).course_id for name in courses])


def test_a_course_is_taken_away_though_another_was_made_meanwhile(form, workspace):
    form.selectbox("member").select(ANN).run()
    choose(form, workspace, "Art")
    make_course(workspace, "Chemistry", learners=["x"])
    assert "Saved" in press(form, "Save")
    assert listed(workspace) == {ANN: ("teacher", ["Art"])}


def test_saving_keeps_what_others_changed_meanwhile(form, workspace):
    form.selectbox("member").select(ANN).run()
    choose(form, workspace, "Art")
    make_course(workspace, "Chemistry", learners=["x"])
    workspace.rename_course("Biology", "Botany")
    members.add_member(workspace, BEN, "teacher")
    members.change_member(workspace, ANN, role="researcher", give=["Chemistry"], take=["Art"])
    press(form, "Save")
    assert listed(workspace)[ANN] == ("researcher", ["Chemistry"])


def test_two_changes_to_one_field_need_a_second_save(form, workspace):
    form.selectbox("member").select(ANN).run()
    form.radio[0].set_value("administrator")
    members.change_member(workspace, ANN, role="researcher")
    assert "Role is now “researcher”" in press(form, "Save")
    assert listed(workspace)[ANN][0] == "researcher"
    assert "Saved" in press(form, "Save")
    assert listed(workspace)[ANN][0] == "administrator"


def test_saving_does_not_bring_back_someone_removed_meanwhile(form, workspace):
    form.selectbox("member").select(ANN).run()
    members.remove_member(workspace, ANN)
    assert "was removed while" in press(form, "Save")
    assert listed(workspace) == {}


def test_the_add_form_is_empty_for_the_next_person(form, workspace):
    form.text_input[0].set_value(BEN)
    choose(form, workspace, "Art")
    press(form, "Add")
    assert (form.text_input[0].value, form.multiselect[0].value) == ("", [])
    assert listed(workspace)[BEN] == ("teacher", ["Art"])


def test_adding_a_listed_address_changes_nothing_and_keeps_the_typing(form, workspace):
    form.text_input[0].set_value(" Ann@example.org")
    choose(form, workspace, "Art")
    assert "already has access" in press(form, "Add")
    assert listed(workspace) == {ANN: ("teacher", ["Art", "Biology"])}
    assert form.text_input[0].value == " Ann@example.org"
