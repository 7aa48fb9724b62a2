"""Risk models on held-out outcomes: what they may see, and what is said of their scores."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from analytics.benchmark import Settings, benchmark, records, repeat
from analytics.benchmark.sentences import cautions
from analytics.errors import AnalyticsError
from analytics.outline.course_settings import change_settings
from analytics.stats.classifier_metrics import auc_by_case
from analytics.store import catalog
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from tests.benchmark.courses import ONE_CORE
from tests.builders import ROOT, make_course, make_view, page_text, real, tables

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "docs" / "examples" / "clicks.py"
OWN = ("--protocol", "early-warning", "--method", f"{EXAMPLE}:Clicks", "--cores", "1")


def term(prefix, start="2024-01-08", size=30):
    """Every third learner fails, and comes less often. One of them withdraws on day 20."""
    random, start = np.random.default_rng(size), pd.Timestamp(start)
    learners, events = [], []
    for n in range(size):
        learners.append({"learner_id": f"{prefix}{n}", "outcome": "Pass" if n % 3 else "Fail"})
        days = [0, *np.flatnonzero(random.random(42) < (0.6 if n % 3 else 0.3))]
        events += [(f"{prefix}{n}", f"r{d}", f"{start + pd.Timedelta(days=d)}") for d in days]
    learners[0]["withdrawn"] = f"{start + pd.Timedelta(days=20):%Y-%m-%d}"
    return {"learners": learners, "events": events}


def warned(courses, *methods, own=None, **settings):
    chosen = Settings(methods, "early-warning", **{"cutoffs": ("14", "28"), **settings})
    return benchmark(courses, chosen, own=own, workers=ONE_CORE, keep_cases=True)


def spy(seen):
    class Spy:
        def fit(self, views, bad):
            self.views, self.bad = views, bad

        def risk(self, view):
            seen.append((view, self.views, self.bad))
            return view.enrolled["learner_id"].map(self.bad).fillna(0.5)

    return {"spy": Spy}


def test_auc_and_its_error_are_delongs():
    """By DeLong's definition: the variances of each side's mean over all pairs."""
    random = np.random.default_rng(0)
    truth, scores = np.arange(40) < 13, random.integers(6, size=40).astype(float)
    pairs = (np.sign(scores[truth, None] - scores[~truth]) + 1) / 2
    variance = pairs.mean(axis=1).var(ddof=1) / 13 + pairs.mean(axis=0).var(ddof=1) / 27
    parts = auc_by_case(truth, scores)
    assert parts.mean() == pytest.approx(roc_auc_score(truth, scores))
    assert parts.var(ddof=1) / 40 == pytest.approx(variance)


def test_scores_are_those_of_the_exported_rows_and_differences_are_of_the_scores():
    run = warned([make_view(**term("a"))], "attention-refit", "days-idle", "running-average")
    theirs = run.cases.groupby(["method", "day"]).apply(lambda c: roc_auc_score(c.bad, c.risk))
    days = run.table("days").set_index(["method", "day"]).loc[theirs.index]
    assert list(days["auc"]) == pytest.approx(list(theirs))
    assert list(days.loc["days-idle", "learners"]) == [30, 29]
    means = run.table().set_index("method")["auc"]
    assert dict(means) == pytest.approx(dict(theirs.groupby("method").mean()))
    assert run.table("differences")["difference"][0] == pytest.approx(means.iloc[0] - means.iloc[1])
    assert "Running average had nothing" in " ".join(cautions(run.results[0], run.settings))


@pytest.mark.parametrize("hold_out", ["course", "time", "learners"])
def test_a_model_sees_neither_the_future_nor_the_outcomes_that_it_is_scored_on(workspace, hold_out):
    early = make_course(workspace, "Early", **term("a", "2023-01-09"))
    late = make_course(workspace, "Late", **term("b"))
    late.save(replace(late.view().settings, earlier_run=early.course_id))
    seen = []
    run = warned([late, early], "days-idle", own=spy(seen), hold_out=hold_out, cutoffs=("14",))
    # It repeats any outcome that it was told, and so would be perfect after a leak.
    assert set(run.table().query("method == 'spy'")["auc"]) == {0.5}
    assert run.skipped == (["Early"] if hold_out == "time" else [])
    for scored, views, _ in seen:
        for view in (scored, *views):
            assert view.events["time"].max() < view.period.start + pd.Timedelta(days=14)
            assert view.outcomes.empty and view.totals.empty and not view.linked
            assert view.learners["withdrawn"].isna().all()
        assert (scored.course in {view.course for view in views}) == (hold_out == "learners")


def test_a_learner_in_two_courses_does_not_teach_the_model_about_themselves(workspace):
    sizes = {"Small": 12, "Large": 30}
    courses = [make_course(workspace, name, **term("a", size=n)) for name, n in sizes.items()]
    seen = []
    run = warned(courses, "days-idle", own=spy(seen), cutoffs=("14",))
    assert [(view.course, len(bad)) for view, _, bad in seen] == [("Small", 18)]
    assert run.skipped == ["Large"]


def test_a_repeat_needs_the_courses_learnt_from_and_names_none_to_outsiders(workspace):
    ours, other = (make_course(workspace, name, **term(name)) for name in ("Ours", "Secret"))
    run = warned([ours, other], "attention-refit")
    records.save(workspace, run)
    one = replace(run, results=run.results[:1])
    again = repeat(workspace, one, workers=ONE_CORE)
    assert [r.course for r in again.results] == ["Ours"]
    assert records.repeat_differences(one, again) == []

    with catalog.writing(workspace.path) as con:
        con.execute("INSERT INTO grants VALUES ('r@school.test', ?)", [ours.course_id])
    outside = Workspace(workspace.path, Viewer("r@school.test", "researcher"))
    (theirs,) = records.saved_runs(outside)
    assert b"Secret" not in records.to_json(theirs)
    with pytest.raises(AnalyticsError, match="cannot open"):
        repeat(outside, theirs)


@pytest.mark.parametrize("given", [[1.0], 0.5, [np.nan] * 30, ["high"] * 30, np.ones((30, 2))])
def test_a_model_must_give_a_number_for_each_learner(given):
    wrong = type("Wrong", (), {"risk": lambda self, view: given})
    with pytest.raises(AnalyticsError, match="a number for each of the 30"):
        warned([make_view(**term("a"))], "days-idle", own={"wrong": wrong})


def test_risks_indexed_by_learner_may_come_in_any_order():
    class Backwards:
        def risk(self, view):
            last = view.events.groupby("learner_id")["time"].max()
            return (view.as_of - last).dt.days[::-1]

    run = warned([make_view(**term("a"))], "days-idle", own={"backwards": Backwards})
    assert run.table("differences")["difference"][0] == pytest.approx(0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--top", "3"], "no use for “top”"),
        (["--as-of", "2024-02-01"], "no use for “as_of”"),
        (["--cutoff", "2024-02-01"], "not a day of the course"),
        (["--cutoff", "900"], "nothing to score on day 900"),
        (["--hold-out", "course"], "hold out learners"),
        (["--method", "cf"], "days-idle"),
        (["--table", "slices"], "days"),
        (["--protocol", "next-week"], r"risk\(view\) for early-warning"),
    ],
)
def test_bad_options_are_named(cli, workspace, options, cause):
    make_course(workspace, **term("a"))
    result = cli("benchmark", *OWN, *options)
    assert result.code == 1 and re.search(cause, result.err)


def test_a_course_without_outcomes_says_what_to_add():
    with pytest.raises(AnalyticsError, match="outcome column"):
        warned([make_view(events=term("a")["events"])], "days-idle")


def test_the_manuals_ten_lines_run_on_oulad_and_appear_on_the_page(cli, workspace, page, tmp_path):
    code = EXAMPLE.read_text().split("\n", 2)[2]
    assert len(code.split("\n")) - code.split("\n").count("") == 10
    assert code in (ROOT / "docs" / "benchmark.md").read_text(encoding="utf-8")
    cli("import", real("oulad/oulad-AAA-2013J.zip"))
    found = cli(
        "benchmark", *OWN, "--format", "json", "--export", tmp_path / "out", "--per-learner"
    )
    low = {row["method"]: row["auc_low"] for row in found.rows}
    assert list(low) == ["attention", "attention-refit", "running-average", "days-idle", "Clicks"]
    assert low["Clicks"] > 0.5 and "its weights were fitted on this course" in found.err
    assert {"days.csv", "cases.csv", "1-aaa-2013j.tex"} <= {f.name for f in tmp_path.glob("out/*")}

    app, (run,) = page("benchmark"), records.saved_runs(workspace)
    assert "Clicks" in set(tables(app)[0]["method"]) and "not held out" in page_text(app)
    for tab in ("Differences", "By day", "Record and exports"):
        app.session_state[f"benchmark {run.run_id} tab"] = tab
        assert not app.run().exception
    assert "never loads code" in page_text(app) and not app.button


@pytest.mark.parametrize("hold_out", [None, "course", "time"])
def test_real_and_simulated_courses_never_teach_each_other(hold_out):
    views = []
    for year, name in enumerate(["demo 1", "real 1", "demo 2", "real 2"], 2020):
        view = make_view(**term(name, f"{year}-01-06"))
        settings = replace(view.settings, simulated="demo" in name)
        views.append(replace(view, course=name, settings=settings))
    run = warned(views, "days-idle", own=spy([]), hold_out=hold_out, cutoffs=("14",))
    taught = {r.course: [source.course for source in r.trained_on] for r in run.results}
    assert (taught["real 2"], taught["demo 2"]) == (["real 1"], ["demo 1"])
    if not hold_out:
        run = warned(views[:3], "days-idle", own=spy([]), cutoffs=("14",))
        assert (run.settings.hold_out, run.skipped) == ("learners", [])


def test_a_simulated_course_is_no_earlier_run_of_a_real_one(workspace):
    early, late = (make_course(workspace, name, **term(name)) for name in ("Early", "Late"))
    change_settings(late, earlier_run=early.course_id)
    assert late.view().earlier
    change_settings(early, simulated=True)
    assert late.view().earlier is None
    with pytest.raises(AnalyticsError, match="simulated"):
        change_settings(early, earlier_run=late.course_id)
