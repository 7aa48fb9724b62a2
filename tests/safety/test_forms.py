"""Each form that edits stored values, while a colleague saves something else."""

from datetime import date

import pytest
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analytics import surveys
from analytics.outline import grid
from analytics.outline.course_settings import change_settings
from analytics.outline.materials import (
    Material,
    NewResource,
    add_resource,
    material_of,
    save_material,
)
from analytics.people import class_list
from analytics.store.workspace import WorkspaceSettings
from analytics.styles.routines import RoutineSettings, save_routines
from analytics.styles.study_groups import SOLO, StudyGroupSettings, save_study_groups, study_groups
from tests.builders import make_course, page_text
from tests.styles.cohorts import short

QUIZ = "Green?\n* Yes\nNo"


@pytest.fixture
def course(workspace):
    answers = [
        {"learner_id": who, "survey": "Views", "response": n, "position": at, "question": question}
        | {"answer": str(2 + n + at)}
        for n, who in enumerate(["ada", "bo"])
        for at, question in enumerate(["Fun?", "Hard?"])
    ]
    return make_course(
        workspace,
        learners=[{"learner_id": "ada", "name": "Ada"}, {"learner_id": "bo", "name": "Bo"}],
        resources=[{"resource_id": "r1", "title": "One"}, {"resource_id": "r2", "title": "Two"}],
        scores=[{"learner_id": "ada", "assessment_id": "essay", "score": 5}],
        answers=answers,
        styles=[short(who, "aaaa") for who in ("ada", "bo")],
    )


class Form:
    """One tab of a page. AppTest cannot type in a grid, so `cells` are put in on its behalf."""

    def __init__(self, app, tabs):
        self.app, self.tabs, self.cells, self.typed_in = app, tabs, {}, None

    def edit_grid(self, rows):
        # Like Streamlit, it drops the typing if the grid is drawn from other rows.
        self.typed_in, rows = self.typed_in if self.cells else rows.copy(), rows.copy()
        if rows.equals(self.typed_in):
            for cell, value in self.cells.items():
                rows.loc[cell] = value
        return rows

    def __getitem__(self, label):
        return next(node for node in self.app.main if getattr(node, "label", None) == label)

    def press(self, label=None):
        for key, tab in self.tabs.items():
            self.app.session_state[key] = tab
        (self[label].click() if label else self.app).run()
        assert not self.app.exception
        return page_text(self.app)


@pytest.fixture
def open_form(page, monkeypatch):
    def opened(name, folded=None, **tabs):
        state = {f"{key} tab": tab for key, tab in tabs.items()}
        form = Form(page(name), state | ({f"{folded} open": True} if folded else {}))
        monkeypatch.setattr(st, "data_editor", lambda rows, **_: form.edit_grid(rows))
        monkeypatch.setattr(
            DeltaGenerator, "data_editor", lambda _, rows, **__: form.edit_grid(rows)
        )
        form.press()
        return form

    return opened


def test_settings_keep_both_peoples_changes_through_a_rename(course, workspace, open_form):
    earlier = make_course(workspace, "Last year", learners=["x"])
    form = open_form("data", data="Settings")
    form["Subject"].set_value("Biology")
    form["The same course in an earlier term"].select(earlier.course_id)
    change_settings(course, term="Spring", teaching_start=date(2025, 1, 6))
    workspace.rename_course("Class", "Year 9")
    make_course(workspace, "Art", learners=["x"])
    assert "are saved" in form.press("Save")
    saved = workspace.course("Year 9").view().settings
    assert (saved.subject, saved.term) == ("Biology", "Spring")
    assert saved.teaching_start == date(2025, 1, 6)
    assert saved.earlier_run == earlier.course_id


def test_a_click_meant_for_a_deleted_course_reaches_no_other(course, workspace, open_form):
    other = make_course(workspace, "Other", learners=["ada", "bo"])
    form = open_form("data", "Copy this course to the next term", data="Settings")
    form["Name of the copy"].set_value("Copy")
    form["Its first day"].set_value(date(2030, 1, 7))
    workspace.delete_course("Class")
    form.press("Copy the course")
    assert workspace.course_names() == [other.name]


def test_a_text_written_twice_is_kept_on_screen_until_its_writer_decides(course, open_form):
    lesson = add_resource(course, NewResource("Leaves", material=Material("First.")))
    form = open_form("data", "Change a text, a quiz or the pre-test", data="Outline")
    form["Write or change"].select(lesson)
    form.press()
    form["Text"].set_value("Mine.")
    save_material(course, lesson, Material("Theirs.", QUIZ))
    assert "the text is now “Theirs.”" in form.press("Save")
    assert (form["Text"].value, material_of(course.view(), lesson).body) == ("Mine.", "Theirs.")
    form.press("Save")
    assert material_of(course.view(), lesson) == Material("Mine.", QUIZ)


def test_a_text_is_added_with_the_quiz_that_was_chosen_after_it(course, open_form):
    form = open_form("data", "Add a text, a link or a quiz", data="Outline")
    form["Title"].set_value("Leaves")
    form["Text"].set_value("Read this.")
    form["What is it?"].set_value("A quiz")
    form.press()
    form["Questions"].set_value(QUIZ)
    form.press("Add to the course")
    added = grid.draft(course.view())["resource_id"].iloc[-1]
    assert material_of(course.view(), added) == Material("Read this.", QUIZ)


def test_the_outline_keeps_both_peoples_cells(course, open_form):
    form = open_form("data", data="Outline")
    form.cells = {("r1", "lesson"): "Mine", ("r2", "title"): "Second"}
    theirs = grid.draft(course.view())
    grid.save_outline(course, theirs.assign(title=["First", "2nd"]), theirs)
    assert "the title of Two is now “2nd”" in form.press("Save the outline")
    form.press("Save the outline")
    saved = grid.draft(course.view())
    assert (list(saved["title"]), saved["lesson"][0]) == (["First", "Second"], "Mine")


def test_a_marks_link_is_saved_though_its_resource_was_renamed(course, open_form):
    form = open_form("marks", "Set weights and dates", marks="Work")
    form.cells = {("essay", "resource"): "Two"}
    theirs = grid.draft(course.view())
    grid.save_outline(course, theirs.assign(title=["Two", "Three"]), theirs)
    form.press("Save")
    assert list(course.view().assessments["resource_id"]) == ["r2"]


def test_a_negative_weight_is_refused_aloud(course, open_form):
    form = open_form("marks", "Set weights and dates", marks="Work")
    form.cells = {("essay", "weight"): -2}
    assert "needs a weight of 0 or more" in form.press("Save")


def test_the_class_list_keeps_both_peoples_cells(course, open_form):
    form = open_form("data", data="Class list")
    form.cells = {("bo", "group"): "Red"}
    class_list.correct(course, {"ada": {"group": "Blue"}})
    class_list.add_learners(course, ["Abe"])
    form["into the group"].set_value(" ")
    assert "Save to see the new rows" in form.press()
    form.press("Save changes")
    groups = course.people().set_index("name")["group"]
    assert (groups["Ada"], groups["Bo"]) == ("Blue", "Red")


def test_set_group_saves_the_edits_in_the_table_too(course, open_form):
    form = open_form("data", data="Class list")
    form.cells = {("ada", "role"): "staff"}
    form["Put these learners"].select("bo")
    assert "Nothing was saved yet" in form.press("Save changes")
    form["into the group"].set_value("Red")
    form.press("Save changes")
    people = course.people().set_index("learner_id")
    assert (people.at["ada", "role"], people.at["bo", "group"]) == ("staff", "Red")
    assert form["Put these learners"].value == []


def test_names_stay_in_the_box_until_they_are_added(course, open_form):
    form = open_form("data", "Add learners by name", data="Class list")
    form.app.text_area[0].set_value("Cy\nAda")
    assert "called Ada already" in form.press("Add to the class")
    assert (form.app.text_area[0].value, len(course.people())) == ("Cy\nAda", 2)
    form.app.text_area[0].set_value("Cy\nCy")
    assert "You typed Cy more than once" in form.press("Add to the class")
    form.app.text_area[0].set_value("Cy")
    form.press("Add to the class")
    assert len(course.people()) == 3


@pytest.mark.parametrize(
    ("name", "last_day", "problem"),
    [
        ("Art", date(2025, 6, 6), "is taken"),
        (" ", date(2025, 6, 6), "needs a name"),
        ("Year 9", date(2024, 6, 6), "first day first"),
        ("Year 9", date(606, 2, 2), "“Last day” is in the year 606"),
    ],
)
def test_settings_are_saved_whole_or_not_at_all(
    course, workspace, open_form, name, last_day, problem
):
    form = open_form("data", data="Settings")
    make_course(workspace, "Art", learners=["x"])
    form["Name"].set_value(name)
    form["First day"].set_value(date(2025, 1, 6))
    form["Last day"].set_value(last_day)
    assert problem in form.press("Save")
    assert workspace.course("Class").view().settings.teaching_start is None
    assert (form["Name"].value, form["Last day"].value) == (name, last_day)
    assert form["Discard them"]


def test_the_privacy_rules_keep_both_peoples_changes(course, workspace, open_form):
    form = open_form("privacy", privacy="Keeping and deleting")
    form["Outside a teacher's own class, hide groups smaller than"].set_value(15)
    workspace.save(WorkspaceSettings(12, 24))
    assert "min group is now “12”" in form.press("Save")
    form.press("Save")
    assert workspace.setting(WorkspaceSettings) == WorkspaceSettings(15, 24)


def test_a_form_that_the_server_has_forgotten_is_not_called_saved(course, workspace, open_form):
    form = open_form("data", data="Settings")
    form["Subject"].set_value("Biology")
    form["Term"].set_value("Mine")
    del form.app.session_state["open drafts"]
    change_settings(course, term="Theirs")
    assert "nothing was saved yet" in form.press("Save")
    assert (form["Subject"].value, form["Term"].value) == ("Biology", "Theirs")
    assert "are saved" in form.press("Save")


def test_routines_keep_both_peoples_words(course, open_form):
    form = open_form("styles", "The 16 routines", styles="Plan a lesson")
    form.tabs["Edit the routines open"] = True
    form.press()
    form["Visual"].set_value("Draw it.")
    form.cells = {("GIVeR", "addition"): "Mine."}
    save_routines(course, {"Verbal": "Say it."}, {"GIVeA": "Theirs."})
    form.press("Save routines")
    assert course.view().setting(RoutineSettings) == RoutineSettings(
        {"Visual": "Draw it.", "Verbal": "Say it."}, {"GIVeR": "Mine.", "GIVeA": "Theirs."}
    )


def test_study_groups_keep_both_peoples_moves(course, open_form):
    form = open_form("styles", "Change or save the groups", styles="Plan a lesson")
    form.cells = {("ada", "place"): "Group 2"}
    save_study_groups(course, StudyGroupSettings(solo_topic="Why?"), {"bo": SOLO}, course.now())
    form.press("Save groups")
    assert list(study_groups(course.view())["place"]) == [2, SOLO]
    assert course.view().setting(StudyGroupSettings).solo_topic == "Why?"


def test_a_surveys_reading_keeps_both_peoples_cells(course, open_form):
    form = open_form("compare", compare="Surveys")
    form.tabs["Change how answers are read open"] = True
    form.press()
    form.cells = {("Hard?", "reversed"): True}
    theirs = surveys.responses(course.view(), "Views").questions
    surveys.save_setup(course, "Views", theirs[["metric"]].assign(metric=["Joy", "Load"]))
    form.press("Save")
    saved = surveys.responses(course.view(), "Views").questions
    assert (list(saved["metric"]), list(saved["reversed"])) == (["Joy", "Load"], [False, True])
