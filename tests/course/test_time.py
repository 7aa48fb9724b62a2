"""One clock, and one rule for when a course is taught."""

import io
import re
import time

import pandas as pd
import pypdf
import pytest

from analytics import api
from analytics.attention.followups import history
from analytics.attention.listing import attention, cautions, headline
from analytics.course import CourseSettings
from analytics.outline.course_settings import change_settings
from analytics.plan import overview
from analytics.progress.report import material_report
from tests.builders import make_course, make_view, page_text, real
from tests.weekly_class import NAMES, ben_leaves, date_of, log, on

CLASS = [f"p{n:02}" for n in range(28)]


def flagged(view):
    return set(attention(view).query("flagged")["learner_id"])


@pytest.mark.parametrize("days_back", [1, 3, 12])
@pytest.mark.parametrize("last_day", [None, 200])
def test_a_class_that_returns_from_a_long_break_is_shown(days_back, last_day):
    def away(learner, day):
        return 98 <= day < 126 or (day >= 126 and learner in CLASS[:3])

    events = log(126 + days_back, away, CLASS)
    chosen = CourseSettings(teaching_end=last_day and date_of(last_day))
    view = make_view(events=events, settings=[chosen], now=on(126 + days_back))
    assert len(view.events) == len(events) and not view.period.over
    assert cautions(view) == view.left_out.sentences(view.period) == []
    assert flagged(view) == (set(CLASS[:3]) if days_back > 7 else set())


def test_a_course_past_its_last_day_asks_for_no_newer_log():
    chosen = CourseSettings(teaching_end=date_of(25))
    view = make_view(events=log(42), settings=[chosen], now=on(60))
    assert cautions(view) == []
    assert view.left_out.sentences(view.period) == [
        "The course ended on 2 February 2024, so we leave out 100 actions after that."
    ]


def test_a_class_that_collapses_is_the_headline():
    events = log(98, lambda learner, day: day >= 70 and learner in CLASS[:23], CLASS)
    view = make_view(events=events, now=on(98))
    assert len(view.events) == len(events)
    assert flagged(view) == set(CLASS[:23])
    assert headline(view) == (
        "23 of 28 learners have stopped: none of them has been seen since 15 March."
    )


def test_every_account_of_a_collapsed_class_leads_with_it(workspace, set_clock, page, cli):
    set_clock(on(56))
    events = log(56, lambda learner, day: day >= 28 and learner in CLASS[:23], CLASS)
    view = make_course(workspace, events=events).view()
    said = [page_text(page(name)) for name in ("this_week", "progress")]
    assert [text.count("have stopped") for text in said] == [1, 1]
    for pdf in (api.week_report(view), material_report(view), api.learner_reports(view, ["p00"])):
        said.append(" ".join(one.extract_text() for one in pypdf.PdfReader(io.BytesIO(pdf)).pages))
    assert all("23 of 28 learners have stopped" in text[:250] for text in said[:-1])
    commands = ("attention", "completion", "material", "recommend")
    led = [overview.headline(view), *(cli(name, "--course", "Class").err for name in commands)]
    assert all(text.startswith("23 of 28 learners have stopped") for text in led)
    assert not re.search("(?i)up to date(?! means)|(are|is|:) on pace", " ".join(said + led))


def test_an_end_that_is_only_assumed_is_said_once(workspace, set_clock, page):
    set_clock(on(400))
    course = make_course(workspace, events=log(28))
    for name in ("this_week", "progress"):
        text = page_text(page(name))
        assert text.count("we count the course as over") == 1
        assert text.count("newer log") == 1
    assert not page("data", tab="Outline").checkbox[0].value
    change_settings(course, teaching_end=date_of(25))
    assert (
        "as over" not in page_text(page("progress"))
        and page("data", tab="Outline").checkbox[0].value
    )


def test_a_replay_after_the_end_shows_the_course_as_it_ended(workspace, set_clock):
    set_clock(on(400))
    events = [*log(28, ben_leaves(14)), ("ada", "r00", on(200))]
    course = make_course(workspace, events=events)
    view = course.view(date_of(300))
    assert "nothing for 14 days" in attention(view).set_index("learner_id")["reasons"]["ben"]
    assert view.left_out.sentences(view.period) == [
        "The course ended on 2 February 2024, so we leave out 1 action after that."
    ]


def test_a_course_is_over_by_one_rule_everywhere(workspace, set_clock):
    course = make_course(workspace, events=log(28))
    for day, over in ((25 + 56, False), (25 + 57, True)):
        set_clock(on(day))
        [cohort] = api.cohort_table(workspace, date_of(day)).itertuples()
        assert course.view().period.over == (cohort.status == "Ended") == over
        assert api.learner_completion(course.view())["finished"].all() == over
        assert pd.notna(cohort.completed) == over


def two_years():
    last_year = [f"old {name}" for name in NAMES]
    earlier = log(56, learners=last_year)
    earlier = [(who, what, pd.Timestamp(at) - pd.Timedelta(weeks=52)) for who, what, at in earlier]
    return [(who, what, at.isoformat()) for who, what, at in earlier] + log(28, ben_leaves(10))


def test_last_years_class_is_on_no_working_list(workspace, set_clock, page):
    set_clock(on(28))
    course = make_course(workspace, events=two_years())
    view = course.view()
    assert list(view.enrolled["learner_id"]) == NAMES and flagged(view) == {"ben"}
    assert set(api.plan(view)["learner_id"]) <= set(NAMES)
    assert len(course.whole().learners) == 20
    assert "A new class began on 8 January 2024" in page_text(page("this_week"))
    change_settings(course, teaching_start=date_of(-364))
    reason = attention(course.view()).set_index("learner_id").loc["old ada", "reasons"]
    assert "last seen on 3 March 2023" in reason


def test_splitting_makes_a_course_of_last_years_class(workspace, set_clock, page, cli):
    set_clock(on(28))
    old_mark = {"learner_id": "old ada", "assessment_id": "Essay", "score": 7, "time": on(-350)}
    away = {"learner_id": "old ada", "session": "x", "time": on(-350), "status": "absent"}
    records = {"scores": [old_mark], "attendance": [away]}
    course = make_course(workspace, learners=NAMES, events=two_years(), **records)
    assert "`studypath split`" in cli("attention", "--course", "Class").err
    app = page("this_week")
    next(button for button in app.button if button.label == "Split into terms").click().run()
    assert "Split into terms" not in [button.label for button in app.button]
    earlier = workspace.course("Class, January 2023").view()
    assert list(earlier.learners["learner_id"]) == [f"old {name}" for name in NAMES]
    assert (len(earlier.events), list(earlier.scores["score"])) == (400, [7])
    assert list(earlier.attendance["status"]) == ["absent"]
    assert course.view().earlier.course == earlier.course and course.view().scores.empty
    assert "earlier run already" in cli("split", "--course", "Class").err
    assert "only one class" in cli("split", "--course", earlier.course).err


def test_the_reused_course_of_a_moodle_log(cli):
    log_file = real("../faults/two-cohorts.csv")
    assert cli("import", log_file, "--course", "C").code == 0
    names = [
        row["name"] for row in cli("attention", "--course", "C", "--all", "--format", "json").rows
    ]
    assert len(names) == 6 and all(name.endswith("Fenn") for name in names)
    assert "Made “C, October 2024”" in cli("split", "--course", "C").err


def test_learners_who_come_and_go_for_years_are_one_class():
    events = [(f"p{n}", "r", on(3 * n + visit)) for n in range(200) for visit in (0, 2, 5)]
    assert len(make_view(events=events).learners) == 200


@pytest.fixture
def in_los_angeles(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("needs to set the computer's time zone")
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def test_a_follow_up_holds_when_the_course_is_a_day_ahead(in_los_angeles, workspace, set_clock):
    set_clock(on(21, 20))
    course = make_course(workspace, learners=NAMES, events=log(21, ben_leaves(10)))
    change_settings(course, time_zone="Europe/Dublin")
    assert course.now().isoformat() == on(22, 4)
    api.follow_up(course, "ben", "contacted", course.now())
    assert flagged(course.view()) == set()
    assert history(course.view(), "ben")["until"].dt.date.tolist() == [date_of(29)]


def test_the_view_moves_on_with_the_clock(workspace, set_clock):
    set_clock(on(21))
    course = make_course(workspace, learners=NAMES, events=log(21, ben_leaves(10)))
    api.follow_up(course, "ben", "contacted", course.now())
    assert flagged(course.view()) == set()
    set_clock(on(28))
    assert flagged(course.view()) == {"ben"}
