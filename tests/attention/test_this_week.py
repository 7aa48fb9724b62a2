"""The screen and the class's PDF."""

import io
import re

import pypdf
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from analytics import api
from analytics.attention import AttentionSettings
from tests.browser import new_tab, serving, settle, visit
from tests.builders import make_course, page_text
from tests.screens import labelled
from tests.weekly_class import (
    BEN,
    NAMES,
    ben_leaves,
    course_that_ben_left,
    date_of,
    log,
    marks,
    on,
    register,
)

AWAY = {"ben": range(10, 99), "cy": range(10, 22), "di": range(18, 99)}


@pytest.fixture
def course(workspace):
    return course_that_ben_left(workspace)


def test_a_card_gives_the_name_the_reason_and_the_next_step(course, page):
    app = page("this_week")
    text = page_text(app)
    assert "1 learner needed attention as of 26 January 2024" in text
    assert f"1. {BEN}●○○ WatchNot seen for 9 daysNext step: r10" in text
    labelled(app.button, "Week before").click().run()
    assert "Nobody stands out" in page_text(app)


def test_a_teacher_opens_a_name_follows_up_and_prints_in_a_browser(course, workspace, browser):
    requests = []
    with serving(workspace.path) as url:
        tab = new_tab(browser)
        tab.on("websocket", lambda socket: socket.on("framesent", lambda f: requests.append(f)))
        visit(tab, url)
        tab.get_by_role("button", name=BEN).press("Enter")
        tab.get_by_text("Gone quiet: last seen on 17 January").wait_for()
        tab.get_by_role("link", name="This week").click()
        tab.get_by_text("Not seen for 9 days").wait_for()
        tab.get_by_role("button", name="Follow up").click()
        dialog = tab.get_by_role("dialog")
        expect(dialog.get_by_label("Your message")).to_have_value(re.compile("Hello Ben,"))
        dialog.get_by_role("textbox", name="Note").fill("Rang home")
        dialog.get_by_role("button", name="I have made contact").first.click()
        tab.get_by_text("You have followed up everyone").wait_for()
        settle(tab)
        # The click is the last thing asked for: a later edit would be for a dialog that has gone.
        last = BackMsg.FromString(requests[-1]).rerun_script.widget_states.widgets
        assert any(widget.trigger_value for widget in last)
        tab.get_by_role("button", name="Print").click()
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download the PDF").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
    [row] = course.view().entries["followups"].to_dict("records")
    assert (row["learner_id"], row["action"], row["note"]) == ("ben", "contacted", "Rang home")


def test_the_next_week_says_what_changed_and_who_came_back(workspace, set_clock, page):
    def upload(day):
        set_clock(on(day, 8))
        return make_course(workspace, events=log(day, lambda who, n: n in AWAY.get(who, ())))

    course = upload(21)
    assert not re.search("New|Continuing|Since", page_text(page("this_week")))
    api.follow_up(course, ["ben", "cy"], "contacted", course.now())
    upload(28)
    text = page_text(page("this_week"))
    for words in (
        "Active in the week8 of 10No change since 26 January",
        "Since 26 January1 newdi1 worseben1 recoveredcy",
        "1 of 2 learners came backcy",
        "You wrote 7 days ago; not seen since.",
    ):
        assert words in text


def test_a_long_list_is_narrowed_and_says_where_to_start(workspace, page):
    scores = [{"learner_id": f"l{n:02}", "assessment_id": "a", "score": n} for n in range(60)]
    make_course(workspace, scores=scores)
    app = page("this_week")
    assert "31 learners need you most this week. Another 19 may need you too." in page_text(app)
    assert page_text(app).count("Urgent") == 5
    assert "Start with l00, l01 and l02." in page_text(app)
    app.pills[0].set_value("soon").run()
    assert "32. l31" in page_text(app)


def test_thresholds_are_saved_and_change_the_list(workspace, page):
    course = make_course(workspace, scores=marks("a", None, usual=55, ben=45))
    app = page("this_week")
    for typed in (False, True):
        app.session_state["this week tab"] = "Who is listed"
        if typed:
            labelled(app.number_input, "Average mark under (%)").set_value(40)
            labelled(app.button, "Save").click()
        app.run()
    assert course.view().setting(AttentionSettings) == AttentionSettings(pass_mark=40)
    assert "Nobody stands out" in page_text(app)


def test_a_replay_says_why_nobody_can_be_followed_up(workspace, page):
    make_course(workspace, events=log(28, ben_leaves(10)))
    app = page("this_week", date=str(date_of(25)))
    assert not app.tabs
    assert "Follow up" not in [button.label for button in app.button]
    assert "Press Back to now" in page_text(app)


def test_a_replay_does_not_ask_for_marks_that_are_loaded(workspace, page, cli):
    make_course(workspace, learners=NAMES, scores=marks("a", 9))
    day = str(date_of(3))
    for text in (
        page_text(page("this_week", date=day)),
        cli("work", "--course", "Class", "--as-of", day).err,
    ):
        assert "Choose a later date" in text and "Add " not in text


@pytest.mark.parametrize(
    ("tables", "shown"),
    [
        ({"scores": marks("a", None, ben=20) + marks("b", None, ben=30)}, ["Average mark"]),
        ({"attendance": register(False, ben="PAAAA")}, ["Attendance"]),
        (
            {"scores": marks("a", 1, ben=20), "attendance": register(ben="PPPPPPAAAA")},
            ["Average mark", "Attendance"],
        ),
    ],
)
def test_with_no_log_nothing_speaks_of_one(workspace, page, cli, tables, shown):
    course = make_course(workspace, learners=NAMES, **tables)
    [sheet] = pypdf.PdfReader(io.BytesIO(api.class_report(course.view()))).pages
    command = cli("attention", "--course", "Class")
    assert "ben" in command.out
    api.follow_up(course, "cy", "contacted", course.now())
    for text in (page_text(page("this_week")), sheet.extract_text()):
        assert all(words in text for words in ("ben", *shown))
        assert re.search("1 learner (may need you|needed attention)", text)
        assert not re.search(r"(?i)\blog\b|activ", text + command.err)
