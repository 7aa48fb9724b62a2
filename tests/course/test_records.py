"""When a class with no log begins, how far its records reach, and whether it is over."""

from datetime import date, datetime

import msgspec
import pytest

from analytics.attention import listing
from analytics.cohorts import summary
from analytics.course import CourseSettings
from analytics.people import standing
from analytics.store.entries import Event, ResourceCorrection
from tests.builders import make_course, make_view

NOW = "2025-06-02 09:00"


def marks(*days):
    return [
        {"learner_id": who, "assessment_id": f"t{n}", "score": score, "time": day}
        for n, day in enumerate(days)
        for who, score in (("ana", 80), ("ben", 20))
    ]


@pytest.mark.parametrize(("last", "over"), [("2025-04-07", False), ("2025-04-06", True)])
def test_every_screen_agrees_whether_the_class_is_over(last, over):
    view = make_view(scores=marks("2025-01-06", last), now=NOW)
    whole = msgspec.convert(standing.summarise(view)[0], standing.ClassStanding)
    row = summary.summarise(view)[0]
    assert view.period.over == whole.over == row["over"] == over
    assert (row["start"], row["data_through"]) == ("2025-01-06", last)
    assert whole.records.latest == date.fromisoformat(last)
    assert ("needed" in listing.headline(view)) == bool(listing.cautions(view)) == over


@pytest.mark.parametrize("last_day", [None, date(2023, 3, 20)])
def test_an_undated_column_neither_freshens_an_old_gradebook_nor_is_hidden(last_day):
    chosen = [CourseSettings(teaching_end=last_day)]
    view = make_view(scores=marks("2023-03-01", "2023-04-03", None), settings=chosen)
    assert view.period.over and view.records.dateline() == "data through 3 April 2023"
    assert len(view.scores) == 6 and view.as_of > view.now


def test_a_sheet_without_dates_counts_from_when_it_was_added():
    view = make_view(scores=marks(None, None))
    assert not view.period.over and view.records.dateline().startswith("marks added ")
    assert summary.summarise(view)[0]["start"] is None


def test_one_click_on_a_learners_own_page_is_not_a_log(workspace):
    course = make_course(workspace, scores=marks("2025-01-06", "2025-04-07"))
    before = course.view()
    click = Event("ana", "notes", "view", datetime(2025, 2, 3, 10))
    course.save(ResourceCorrection("notes", title="Notes"), click)
    view = course.view()
    assert len(view.events) == 1 and view.period == before.period
    assert listing.attention(view).equals(listing.attention(before))


def test_a_page_that_needs_a_log_says_why(workspace, cli):
    make_course(workspace, scores=marks(None))
    for command in ("completion", "material", "paths"):
        said = cli(command, "--course", "Class").err
        assert "Marks shows how it is doing" in said and "no activity" not in said


def test_an_undated_sheet_does_not_revive_last_years_class():
    lesson = {"learner_id": "ana", "session": "x", "time": "2023-03-01", "status": "absent"}
    view = make_view(scores=marks(None), attendance=[lesson])
    assert view.period.over and view.records.latest == date(2023, 3, 1)
    assert "marks added" in view.records.dateline()
    assert list(listing.attention(view).query("flagged")["learner_id"]) == ["ben"]
