from datetime import date

import pytest

from analytics.course import CourseSettings
from analytics.errors import AnalyticsError
from analytics.outline.course_settings import change_settings, holidays_from
from analytics.store.access import Viewer
from analytics.store.entries import WrittenAnswer
from analytics.store.workspace import Workspace
from tests.browser import new_tab, serving, settle, visit
from tests.builders import make_course, page_text, tables
from tests.ingest.uploads import add
from tests.weekly_class import NAMES, ben_leaves, date_of, log, marks, on

BEN = "Ben <b>![x](y)</b>"


@pytest.fixture
def course(workspace):
    roster = [{"learner_id": name, "name": BEN if name == "ben" else None} for name in NAMES]
    return make_course(
        workspace, learners=roster, events=log(21, ben_leaves(10)), scores=marks("Essay", 4)
    )


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_this_week_gives_names_reasons_and_next_steps(course, page):
    app = page("this_week")
    text = page_text(app)
    for words in (
        "1 learner needed attention as of 26 January 2024",
        f"1. {BEN}●○○ Watch",
        "Gone quiet: last seen",
        "Next step: r",
    ):
        assert words in text
    labelled(app.button, "Week before").click().run()
    assert "Nobody stands out" in page_text(app)


def test_every_tab_opens(course, page):
    tabs = {
        ("this_week", "this week"): ["Followed up", "Thresholds", "Track record"],
        ("learner", "learner"): ["Whole plan", "Preferences", "In their own words"],
        ("progress", "progress"): ["Material", "Lessons", "Routes"],
    }
    for (name, key), labels in tabs.items():
        app = page(name, learner="ben")
        texts = {page_text(app)}
        for label in labels:
            app.session_state[f"{key} tab"] = label
            assert not app.run().exception
            texts.add(page_text(app) + str(len(tables(app))))
        assert len(texts) == len(labels) + 1


def test_one_learner_shows_what_they_wrote(course, page):
    course.save(WrittenAnswer("ben", "r01", on(3), "I am lost"))
    app = page("learner", learner="ben")
    assert "Opened 8 main items, of 15 so far" in page_text(app)
    app.session_state["learner tab"] = "In their own words"
    assert "I am lost" in page_text(app.run())


def test_an_administrator_gets_progress_without_anyone_in_it(course, page, monkeypatch):
    administrator = Workspace(viewer=Viewer("head@example.org", "administrator"))
    monkeypatch.setattr("pages.shell.gate.Workspace", lambda: administrator)
    app = page("progress")
    assert "9 of 10 learners finished" in page_text(app)
    assert len(app.get("vega_lite_chart")) == 2
    assert [tab.label for tab in app.tabs] == ["Pace", "Material", "Lessons"]
    app.session_state["progress tab"] = "Material"
    [table] = tables(app.run())
    assert set(table["opened"].dropna()) == {10}
    assert not {"stalled_after", "who_stalled"} & set(table)


def test_progress_names_who_stalled_and_calls_the_estimate_one(course, page):
    app = page("progress")
    assert "estimate" not in page_text(app)
    app.segmented_control[0].set_value("Time to finish").run()
    assert "This is an estimate" in page_text(app)
    app.session_state["progress tab"] = "Material"
    table = tables(app.run())[0].query("stalled_after > 0")
    assert table[["title", "who_stalled"]].to_numpy().tolist() == [["r09", BEN]]


def test_a_course_with_no_pace_still_has_its_weeks_and_material(workspace, page):
    make_course(workspace, events=[(name, name, on(n)) for n, name in enumerate(NAMES)])
    app = page("progress")
    assert "7 of 10 learners were active in the week from 8 January" in page_text(app)
    app.session_state["progress tab"] = "Material"
    assert list(tables(app.run())[0]["opened"]) == [1] * 10


def test_settings_are_saved_and_the_course_renamed(course, page, workspace):
    app = page("settings")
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


def test_a_teacher_follows_up_and_prints_in_a_browser(course, workspace, browser):
    with serving(workspace.path) as url:
        tab = new_tab(browser)
        visit(tab, url)
        tab.get_by_role("button", name="Follow up").click()
        dialog = tab.get_by_role("dialog")
        assert "Hello Ben," in dialog.get_by_label("Your message").input_value()
        dialog.get_by_role("textbox", name="Note").fill("Rang home")
        dialog.get_by_role("button", name="I have made contact").first.click()
        tab.get_by_text("You have followed up everyone").wait_for()
        settle(tab)
        tab.get_by_role("button", name="Print").click()
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download the PDF").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
    [row] = course.view().entries["followups"].to_dict("records")
    assert (row["learner_id"], row["action"], row["note"]) == ("ben", "contacted", "Rang home")
