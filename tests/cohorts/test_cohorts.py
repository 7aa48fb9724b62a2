import io
from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta
from secrets import token_hex

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from analytics.attention import AttentionSettings
from analytics.cohorts import by_concern, headline, loose_ends, pass_meaning, totals
from analytics.cohorts.board import board_report
from analytics.cohorts.cohort import cohorts
from analytics.cohorts.report import in_words
from analytics.cohorts.summary import COUNTS, summarise
from analytics.cohorts.table import Selection, cohort_table, weekly_curves
from analytics.course import Audience
from analytics.course.pseudonyms import pseudonymous
from analytics.demo.simulate import Scenario, simulate
from analytics.progress.completion import learner_completion
from analytics.store.access import Viewer
from analytics.store.scratch import view_of
from analytics.store.workspace import Workspace, WorkspaceSettings
from tests.builders import batch, make_course, make_view, page_text, tables

pytestmark = pytest.mark.slow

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
    assert now.behind == "fewer started, fewer active, fewer on pace"
    assert headline(table).startswith(
        "3 of 4 courses need a look: Now (40% started, down from 100%)"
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
    marks = [{"learner_id": who, "assessment_id": "essay", "score": 70} for who in "ab"]
    make_course(workspace, "Marks only", learners=["a", "b"], scores=marks)
    table = table_of(workspace)
    assert table.loc["Marks only", ["average", "withdrawn"]].isna().tolist() == [False, True]
    assert table.loc["Roster only", ["status", "learners"]].tolist() == ["No data", 3]
    assert table.loc["Roster only", ["started", "active", "on_pace", "waiting"]].isna().all()
    assert table.loc["Log only", ["started", "withdrawn"]].isna().all()
    assert in_words(table).loc["Roster only", ["active_text", "concern_text"]].tolist() == [
        "–",
        "–",
    ]
    assert "No recent data from Roster only." in loose_ends(table)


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


def test_no_flag_has_waited_on_the_day_that_an_old_file_is_added(workspace, set_clock):
    added = TODAY + timedelta(20)
    set_clock(added)
    make_course(workspace, "9B", **course(weeks=1, busy=18))
    now, later = (table_of(workspace, added + timedelta(days)).loc["9B"] for days in (0, 7))
    assert (now.status, now.flagged, now.waiting, later.waiting) == ("Stale", 2, 0, 2)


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


def gradebook(marks, **facts):
    rows = [{"learner_id": f"p{n}", "score": mark} for n, mark in enumerate(marks)]
    return {"scores": [row | {"assessment_id": "Test", "max_score": 100} for row in rows], **facts}


def test_a_gradebook_or_a_register_alone_is_enough(workspace):
    marked = make_course(workspace, "Marks", **gradebook([20, 45, 50, 85]))
    lessons = [
        {"learner_id": who, "session": str(day), "time": str(TODAY - timedelta(day)), "status": was}
        for who, theirs in {"a": ["present", "late"], "b": ["absent", "present"]}.items()
        for day, was in enumerate(theirs, 1)
    ]
    make_course(workspace, "Register", attendance=lessons)
    table = table_of(workspace)
    assert table["status"].tolist() == ["Up to date"] * 2
    assert table.loc["Marks", ["average", "pass_rate", "concern"]].tolist() == [
        50,
        0.5,
        "50% passing",
    ]
    assert table.loc["Register", ["attendance", "concern"]].tolist() == [0.75, "attendance 75%"]
    assert table.loc["Register", ["average", "pass_rate", "on_pace"]].isna().all()
    marked.save(AttentionSettings(pass_mark=40))
    assert table_of(workspace).loc["Marks", ["pass_rate", "concern"]].tolist() == [0.75, ""]
    assert "an average of at least 40%" in pass_meaning(cohorts(workspace))


@pytest.mark.parametrize(
    ("outcomes", "rate"),
    [(["Pass", "Distinction", "Not passed", "Withdrawn"], 0.5), (["7", "2", "3", "9"], 1)],
)
def test_final_results_decide_a_pass_where_they_can_be_read(workspace, outcomes, rate):
    roster = [{"learner_id": f"p{n}", "outcome": one} for n, one in enumerate(outcomes)]
    make_course(workspace, **gradebook([90] * 4, learners=roster))
    assert table_of(workspace)["pass_rate"].tolist() == [rate]


def test_courses_are_judged_by_their_earlier_term_or_else_by_limits(workspace):
    def add(name, passing, ago=0):
        marks = gradebook([80] * passing + [45] * (20 - passing), subject=name.split()[0])
        make_course(workspace, name, **marks, teaching_start=TODAY - timedelta(ago), term=str(ago))

    for name, passing in {"Art": 18, "Drama": 12, "French": 12, "Latin": 6}.items():
        add(name, passing)
    add("Drama before", 12, ago=200)
    add("French before", 18, ago=200)
    table = by_concern(table_of(workspace, term="0"))
    assert list(table["concern"].items()) == [
        ("Latin", "30% passing"),
        ("French", "60% passing, down from 90%"),
        ("Drama", ""),
        ("Art", ""),
    ]
    assert table.loc["Drama", "as_before"] == "60% passing"
    assert totals(table).loc["pass_rate"].tolist() == pytest.approx([0.6, 4, -15, 2])


def test_a_sheet_imported_later_is_not_a_later_term(workspace, set_clock):
    for term, day in (("This year", "2025-03-03"), ("Last year", "2025-03-10")):
        set_clock(f"{day} 09:00")
        make_course(workspace, term, **gradebook([60, 70], subject="Art", term=term))
    assert table_of(workspace)["earlier"].isna().all()


def test_nobody_is_on_pace_for_having_done_nothing(workspace):
    make_course(
        workspace,
        "Nothing due",
        **course(weeks=1, learners=10, busy=2)
        | {"resources": [{"resource_id": "r0", "required": True}]},
    )
    row = table_of(workspace).loc["Nothing due"]
    assert (row.started_count, pd.isna(row.on_pace)) == (2, True)
    assert learner_completion(workspace.course("Nothing due").view())["on_pace"].sum() == 2


@pytest.mark.parametrize(("weeks", "concern"), [(5, "10% active in"), (9, "18 of 20 have stopped")])
def test_a_class_that_has_collapsed_is_not_on_pace(workspace, weeks, concern):
    whole = course(weeks=weeks) | {"resources": ()}
    whole["events"] = [e for e in whole["events"] if e[0] < "p02" or e[1] < "r4"]
    make_course(workspace, **whole)
    row = table_of(workspace).loc["Class"]
    assert pd.isna(row.on_pace) and row.concern.startswith(concern)
    assert table_of(workspace, week=3).loc["Class", "on_pace"] == 1


def test_adjacent_weeks_give_away_a_joiner_or_a_leaver_only_to_their_teacher(workspace):
    whole, day = course(weeks=6), lambda n: str(TODAY - timedelta(41 - n))
    whole["learners"][0]["joined"], whole["learners"][1]["withdrawn"] = day(15), day(29)
    whole["events"] = [e for e in whole["events"] if e[0] != "p00" or e[2] >= day(15)]
    make_course(workspace, **whole)

    def weeks(viewer, name):
        return [table_of(viewer, week=week).loc["Class", name] for week in (2, 3, 4, 5, 6)]

    head = Workspace(workspace.path, HEAD)
    assert weeks(workspace, "learners") == [19, 20, 20, 20, 20]
    assert weeks(head, "learners") == [20] * 5
    assert np.diff(weeks(workspace, "on_pace_count"))[2] == -1  # so the leaver was on pace
    assert np.diff(weeks(head, "on_pace_count"))[2] == 0
    assert weeks(head, "enrolled") == [19] * 5
    assert table_of(head).equals(table_of(workspace))


@given(st.lists(st.integers(0, 30), max_size=60), st.integers(1, 12))
def test_a_batch_is_never_small_and_nobody_comes_later(days, fewest):
    days = np.array(days, dtype="int64")
    moved = Audience(fewest).in_batches(days)
    assert (moved <= days).all()
    assert (np.unique(moved[moved > 0], return_counts=True)[1] >= fewest).all()
    assert moved.any() == ((days > 0).sum() >= fewest)


def test_marks_of_a_few_are_hidden_in_a_large_class(workspace):
    make_course(workspace, **gradebook([10, 20, 30], learners=[f"p{n}" for n in range(20)]))
    row = in_words(table_of(Workspace(workspace.path, HEAD))).loc["Class"]
    assert [row.learners, row.average_text, row.attendance_text] == [20, "Hidden", "–"]
    assert pd.isna(row.average) and not row.concern


def test_the_boards_first_page_stands_alone_and_hides_even_the_owners_small_class(workspace):
    workspace.save(WorkspaceSettings(school_name="#emph[The School]"))
    make_course(workspace, "Large", **course(busy=13), **gradebook([40, 70] * 10))
    make_course(workspace, "Small", **gradebook([1] * 7))
    pages = PdfReader(io.BytesIO(board_report(workspace, Selection(), TODAY))).pages
    first, *rest = (" ".join(page.extract_text().split()) for page in pages)
    for words in (
        f"#emph[The School] Report for the board · {TODAY.day} {TODAY:%B %Y}",
        "1 of 2 courses needs a look.",
        "Average mark 55% 1",
        "passing means an average of at least 50%",
        "Trend",
        "Gaps between groups",
        "1. Large: ",
        "Comment",
    ):
        assert words in first
    assert "Small" not in first
    assert "Hidden" in rest[0] and "out of those still enrolled" in " ".join(rest)


def test_the_boards_trend_counts_a_terms_undated_courses_too(workspace):
    for name, term, mark, began in (
        ("Old", "Spring", 30, TODAY - timedelta(200)),
        ("Dated", "Autumn", 80, TODAY - timedelta(20)),
        ("Undated", "Autumn", 44, None),
    ):
        make_course(workspace, name, **gradebook([mark] * 20), term=term, teaching_start=began)
    first = PdfReader(io.BytesIO(board_report(workspace, Selection("Autumn"), TODAY))).pages[0]
    totals, trend = first.extract_text().split("Trend")
    assert "62%" in totals and "62%" in trend and "30%" in trend


def test_head_counts_agree_on_the_commands_and_the_page(workspace, cli, page):
    make_course(workspace, "9B", **course(busy=13))
    [row], [listed] = (cli(name, "--format", "json").rows for name in ("cohorts", "courses"))
    assert row["learners"] == listed["learners"] == 20
    assert (row["data_through"], row["on_pace_count"]) == (str(TODAY), 13)
    app = page("courses")
    assert tables(app)[0].loc[0, ["learners_text", "on_pace_text"]].tolist() == [
        "20",
        "65%",
    ]
    assert "Withdrawn" not in page_text(app) and "Needs a look" in page_text(app)
    app.selectbox[-1].set_value("9B").run()
    assert "Week by week" in page_text(app)
    app.session_state["Details open"] = True
    details = tables(app.run())[1].set_index("figure")
    assert details.loc["On pace", ["interval", "learners"]].tolist() == ["43% to 82%", 20]
    assert "Choose one of: Maths" in cli("cohorts", "--subject", "Art").err


def test_an_empty_workspace_has_no_cohorts(cli, page):
    assert cli("cohorts", "--format", "json").rows == []
    assert "no course yet" in page_text(page("courses"))
