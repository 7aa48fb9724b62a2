from datetime import date

import pytest

from analytics.course import CourseSettings
from analytics.errors import AnalyticsError
from analytics.outline.course_settings import change_settings, holidays_from
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from tests.builders import make_course, page_text, tables
from tests.ingest.uploads import add
from tests.screens import labelled, open_tab
from tests.weekly_class import BEN, NAMES, course_that_ben_left, date_of, on


@pytest.fixture
def course(workspace):
    return course_that_ben_left(workspace)


def test_an_administrator_gets_progress_without_anyone_in_it(course, page, monkeypatch):
    administrator = Workspace(viewer=Viewer("head@example.org", "administrator"))
    monkeypatch.setattr("pages.shell.gate.Workspace", lambda: administrator)
    app = page("progress")
    assert "9 of 10 learners finished" in page_text(app)
    assert "Who has done what" not in [one.label for one in app.expander]
    assert [tab.label for tab in app.tabs] == ["Completion", "Material"]
    app.session_state["progress tab"] = "Material"
    [table] = tables(app.run())
    assert set(table["opened"].dropna()) == {10}
    assert not {"stalled_after", "who_stalled"} & set(table)


def test_progress_names_who_stalled_and_calls_the_estimate_one(course, page):
    app = page("progress")
    assert "estimate" not in page_text(app)
    app.segmented_control[0].set_value("Time to finish").run()
    assert "This is an estimate" in page_text(app)
    for curve in ("Lessons so far", "Active each week", "Time per lesson"):
        assert app.segmented_control[0].set_value(curve).run().get("vega_lite_chart")
    app.session_state["Who has done what open"] = app.session_state["Details open"] = True
    assert f"{BEN}807✓✓✓✓✓✓✓✓" in page_text(app.run()) and "Finishing means" in page_text(app)
    app.session_state["progress tab"] = "Material"
    table = tables(app.run())[0].query("stalled_after > 0")
    assert table[["title", "who_stalled"]].to_numpy().tolist() == [["r09", BEN]]


def test_a_course_with_no_pace_still_has_its_weeks_and_material(workspace, page):
    make_course(workspace, events=[(name, name, on(n)) for n, name in enumerate(NAMES)])
    app = page("progress")
    assert "7 of 10 learners were active from 8 January" in page_text(app)
    app.session_state["progress tab"] = "Material"
    assert list(tables(app.run())[0]["opened"]) == [1] * 10


def test_settings_are_saved_and_the_course_renamed(course, page, workspace):
    app = open_tab(page, "Settings")
    labelled(app.date_input, "Last day").set_value(date_of(11))
    labelled(app.selectbox, "Time zone").set_value("Europe/Dublin")
    labelled(app.text_input, "Name").set_value("7B")
    labelled(app.date_input, "Holiday 1, from").set_value(date_of(3))
    app.slider[0].set_value(0.5)
    labelled(app.button, "Save").click().run()
    assert "The settings are saved" in page_text(app)
    view = workspace.course("7B").view()
    assert view.as_of.date() == date_of(12)
    assert view.settings == CourseSettings(
        teaching_end=date_of(11),
        holidays=((date_of(3), date_of(3)),),
        time_zone="Europe/Dublin",
        finish_share=0.5,
    )
    labelled(app.date_input, "Holiday 1, from").set_value(None)
    labelled(app.date_input, "Holiday 1, to").set_value(None)
    labelled(app.button, "Save").click().run()
    assert workspace.course("7B").view().settings.holidays == ()
    assert labelled(app.date_input, "Holiday 1, from").value is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"teaching_start": date(2014, 1, 8)}, "Check the year"),
        ({"teaching_start": date(2025, 1, 8)}, "after all the activity"),
        ({"teaching_start": date(2099, 1, 8)}, "after all the activity"),
        ({"teaching_end": date(2023, 3, 1)}, "Check the year"),
        ({"time_zone": "Dublin"}, "no time zone"),
        ({"earlier_run": "nothing"}, "another of your courses"),
        ({"holidays": ((date_of(9), date_of(2)),)}, "first day first"),
    ],
)
def test_settings_that_cannot_be_meant_are_refused(course, change, message):
    with pytest.raises(AnalyticsError, match=message):
        change_settings(course, **change)
    assert course.view().settings == CourseSettings()


def test_a_class_about_to_begin_may_have_looked_in_already(workspace, set_clock):
    set_clock("2025-01-03 09:00")
    add(workspace, "learner_id,resource_id,time\ns1,r,2025-01-02 10:00\n")
    change_settings(workspace.course("Class"), teaching_start=date(2025, 1, 13))
    assert workspace.course("Class").view().period.start.day == 13


def test_holidays_are_read_as_typed():
    typed = [(date_of(9), None), (None, None), (date_of(1), date_of(3))]
    assert holidays_from(typed) == ((date_of(1), date_of(3)), (date_of(9), date_of(9)))
