import io
from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta
from secrets import token_hex

import pandas as pd
import pytest
from pypdf import PdfReader

from analytics.cohorts.cohort import cohorts
from analytics.cohorts.report import board_report, in_words
from analytics.cohorts.summary import COUNTS, summarise
from analytics.cohorts.table import Selection, cohort_table, headline, weekly_curves
from analytics.course import Audience
from analytics.course.pseudonyms import pseudonymous
from analytics.demo.simulate import Scenario, simulate
from analytics.progress.completion import learner_completion
from analytics.store.access import Viewer
from analytics.store.scratch import view_of
from analytics.store.workspace import Workspace
from tests.builders import batch, make_course, make_view, page_text

TODAY = date.today()
HEAD = Viewer("head@example.org", "administrator")


def course(*, weeks=4, ago=0, learners=20, busy=None, groups="x", **facts):
    """A lesson a week, opened daily by the first `busy` learners, until `ago` days back."""
    start = TODAY - timedelta(days=ago + 7 * weeks - 1)
    ids = [f"p{n:02}" for n in range(learners)]
    return {
        "learners": [
            {"learner_id": who, "group": groups[n % len(groups)]} for n, who in enumerate(ids)
        ],
        "resources": [
            {
                "resource_id": f"r{week}",
                "required": True,
                "due": str(start + timedelta(7 * week + 5)),
            }
            for week in range(10)
        ],
        "events": [
            (who, f"r{day // 7}", str(start + timedelta(day)))
            for who in ids[:busy]
            for day in range(7 * weeks)
        ],
        "subject": "Maths",
        **facts,
    }


def table_of(workspace, today=TODAY, **chosen):
    return cohort_table(cohorts(workspace), Selection(**chosen), today).set_index(
        "course", drop=False
    )


def counts(summary, day):
    return dict(zip(COUNTS, summary[0]["days"][day - 1], strict=True))


@pytest.fixture(scope="module")
def simulated():
    return simulate(Scenario(learners=90, groups=3, seed=4)).view()


@pytest.mark.parametrize("day", [14, 38, 63, None])
def test_each_days_counts_are_those_of_the_course_replayed_on_that_day(simulated, day):
    past = simulated.at(simulated.period.start + timedelta(day)) if day else simulated
    progress, events = learner_completion(past), past.events
    recent = events["learner_id"][events["time"] >= past.as_of - timedelta(7)]
    assert counts(summarise(simulated), day or 0) == {
        "learners": len(past.learners),
        "enrolled": len(past.enrolled),
        "started": events["learner_id"].nunique(),
        "active": past.enrolled["learner_id"].isin(recent).sum(),
        "on_pace": progress["on_pace"].sum(),
        "completed": progress["finished"].sum(),
        "withdrawn": past.learners["withdrawn"].count(),
    }


def test_without_a_catalogue_an_early_week_is_judged_by_what_was_open_then():
    view = make_view(**course(weeks=8, busy=15) | {"resources": ()})
    then = counts(summarise(view), 14)
    assert (then["on_pace"], then["completed"]) == (15, None)


def test_the_summary_is_the_same_for_every_viewer(simulated):
    outsider = pseudonymous(replace(simulated, audience=Audience(10)), defaultdict(token_hex))
    assert summarise(outsider) == summarise(simulated)


def test_the_summary_describes_no_one_learner():
    summary = summarise(
        make_view(**course(learners=5, groups=["x", "x", "x", "x", "Tutor of one"]))
    )
    assert [row["group"] for row in summary] == [None, "x"]
    alone = counts(summarise(make_view(**course(learners=1))), 0)
    assert alone == dict.fromkeys(COUNTS) | {"learners": 1}


def test_a_gap_between_logs_is_no_data_and_not_absence():
    summary = summarise(view_of(batch(**course(weeks=2, ago=35)), batch(**course(weeks=2))))
    assert [counts(summary, day)["active"] for day in (14, 28, 49)] == [20, None, 20]


def test_a_course_is_set_beside_its_earlier_term_at_the_same_week(workspace):
    make_course(workspace, "Now", **course(busy=8, term="Spring"))
    make_course(workspace, "Then", **course(weeks=10, ago=100, term="Autumn"))
    make_course(workspace, "Long ago", **course(weeks=10, ago=300, busy=9, term="Summer"))
    make_course(workspace, "Other", **course(weeks=5, ago=60, busy=9, subject="Art", term="Winter"))
    table = table_of(workspace)
    now = table.loc["Now"]
    assert (now.earlier, now.week, now.on_pace, now.on_pace_earlier) == ("Then", 4, 0.4, 1)
    assert (now.completed_earlier, table.loc["Then", "completed"]) == (0, 1)
    assert (now.on_pace_low, now.on_pace_high) == pytest.approx((0.2188, 0.6134), abs=1e-4)
    assert headline(table).startswith(
        "1 of 4 courses is behind the earlier term: Now (fewer started"
    )
    assert table.index.tolist() == ["Long ago", "Now", "Other", "Then"]
    assert table_of(workspace, week=5)["started"].isna().tolist() == [False, True, False, False]
    assert table_of(workspace, subject="Maths", running=True).index.tolist() == ["Now"]
    curves = weekly_curves(cohorts(workspace)[1])
    assert curves.groupby("run")["week"].max().to_dict() == {"Now": 4, "Then": 10}


def test_a_linked_run_comes_first_and_a_terms_classes_are_added_up(workspace):
    now = make_course(workspace, "Now", **course(term="Spring"))
    make_course(workspace, "A", **course(ago=100, busy=10, term="Autumn"))
    linked = make_course(workspace, "B", **course(ago=99, busy=20, term="Autumn"))
    row = table_of(workspace).loc["Now"]
    assert (row.earlier, row.learners_earlier, row.started_earlier) == (
        "2 classes of Autumn",
        40,
        0.75,
    )
    settings = replace(now.view().settings, earlier_run=linked.course_id)
    now.save(settings)
    assert table_of(workspace).loc["Now", "earlier"] == "B"


def test_what_the_files_cannot_tell_is_never_zero(workspace):
    make_course(workspace, "Roster only", learners=["a", "b", "c"])
    make_course(workspace, "Log only", events=course()["events"])
    table = table_of(workspace)
    assert table.loc["Roster only", ["status", "learners"]].tolist() == ["No data", 3]
    assert table.loc["Roster only", ["started", "active", "on_pace", "waiting"]].isna().all()
    assert table.loc["Log only", ["started", "withdrawn"]].isna().all()
    assert in_words(table).loc["Roster only", "active_text"] == "No data"
    assert "No recent data from Roster only" in headline(table)


def test_freshness_follows_the_clock_while_no_course_file_is_opened(workspace, monkeypatch):
    make_course(workspace, "9B", **course(weeks=1, busy=18))
    assert table_of(workspace).loc["9B", ["status", "flagged", "waiting"]].tolist() == [
        "Up to date",
        2,
        0,
    ]
    monkeypatch.setattr("analytics.store.database.read", None)
    monkeypatch.setattr("analytics.store.course.Course.view", None)
    later = table_of(workspace, TODAY + timedelta(9)).loc["9B"]
    assert (later.status, later.days_old, later.waiting) == ("Stale", 9, 2)
    assert table_of(workspace, TODAY + timedelta(90)).loc["9B", "status"] == "Ended"


def test_small_groups_are_hidden_from_all_but_their_teacher(workspace):
    make_course(workspace, "Large", **course(learners=40, groups="x" * 25 + "y" * 12 + "z" * 3))
    make_course(workspace, "Small", **course(learners=7))
    head = Workspace(workspace.path, HEAD)
    assert table_of(workspace, group="z").loc["Large", "learners"] == 3
    assert table_of(head)["hidden"].tolist() == [False, True]
    assert table_of(head, group="x").loc["Large", "learners"] == 25
    for name, group in (("Small", None), ("Large", "z"), ("Large", "y")):
        row = table_of(head, group=group).loc[name]
        assert row["learners":"withdrawn_earlier"].isna().all()
        assert pd.isna(row.flagged)
        assert weekly_curves(next(c for c in cohorts(head) if c.course == name), group).empty


def test_the_boards_report_is_dated_defined_and_hides_even_the_owners_small_class(workspace):
    make_course(workspace, "#emph[Large]", **course(busy=13))
    make_course(workspace, "Small", **course(learners=7, busy=5))
    [sheet] = PdfReader(io.BytesIO(board_report(workspace, Selection(), TODAY))).pages
    text = " ".join(sheet.extract_text().split())
    for words in (
        f"{TODAY:%B %Y}",
        "#emph[Large]",
        "13 of 20",
        "Hidden",
        "out of those still enrolled",
    ):
        assert words in text
    assert "of 7" not in text


def test_head_counts_agree_on_the_commands_and_the_page(workspace, cli, page):
    make_course(workspace, "9B", **course(busy=13))
    [row], [listed] = (cli(name, "--format", "json").rows for name in ("cohorts", "courses"))
    assert row["learners"] == listed["learners"] == 20
    assert (row["data_through"], row["on_pace_count"]) == (str(TODAY), 13)
    app = page("courses")
    assert app.dataframe[0].value.loc[0, ["learners_text", "on_pace_text"]].tolist() == [
        "20",
        "65% (43–82)",
    ]
    app.selectbox[-1].set_value("9B").run()
    assert "On pace, week by week" in page_text(app)
    assert "Choose one of: Maths" in cli("cohorts", "--subject", "Art").err


def test_an_empty_workspace_has_no_cohorts(cli, page):
    assert cli("cohorts", "--format", "json").rows == []
    assert "no course yet" in page_text(page("courses"))
