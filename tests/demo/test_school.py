from datetime import date, timedelta

import pandas as pd

from analytics.attention import attention
from analytics.demo.school import load_demo
from analytics.locations import DATA
from analytics.trial.design import Trial
from tests.builders import make_course

SAMPLE = sorted((DATA / "sample").glob("*.csv"))


def test_the_demo_is_current_labelled_and_leaves_what_is_there_alone(workspace, cli):
    real = make_course(workspace, "Biology 9A (demo)", learners=["ada"])
    today = date(2026, 3, 11)
    names = load_demo(workspace, today=today)
    assert len(names) == 7 and real.name not in names
    assert real.view().learners["learner_id"].tolist() == ["ada"]
    assert not real.view().settings.simulated

    views = [workspace.course(name).view() for name in names]
    assert all(view.settings.simulated for view in views)
    for running in views[::2]:
        assert 0.18 < attention(running)["flagged"].mean() <= 1 / 3, running.course
    on_paper = views.pop()
    assert on_paper.events.empty and len(on_paper.scores) and len(on_paper.question_marks)
    assert on_paper.attendance["time"].max().date() == today - timedelta(days=2)
    assert on_paper.learners["name"].equals(views[0].learners["name"])
    for now, then in zip(views[::2], views[1::2], strict=True):
        assert now.data_through.date() == today - timedelta(days=1)
        assert now.period.end.date() > today and now.outcomes.empty
        assert now.earlier.course == then.course and len(then.outcomes) == len(then.learners)
    assert views[4].setting(Trial).is_running(today)
    assert set(views[5].entries["assignments"]["arm"]) == {"recommendations", "course-order"}

    revisions = [course.files.revision for course in workspace.courses()]
    again = cli("demo", "--format", "json")
    assert {row["course"] for row in again.rows} == set(names) and "simulated" in again.err
    assert [course.files.revision for course in workspace.courses()] == revisions


def test_the_sample_files_import_unedited(cli, workspace):
    receipt = cli("import", *SAMPLE, "--course", "Sample", "--format", "json").rows
    assert sum(row["rows_rejected"] for row in receipt) == 0
    files = {file.stem: pd.read_csv(file) for file in SAMPLE}
    view = workspace.course("Sample").view()
    assert len(view.learners) == 28 and len(view.resources) == len(files["catalogue"])
    assert view.events["count"].sum() == files["log"]["learner_id"].str.startswith("sim").sum()
    assert view.scores["score"].sum() == files["scores"]["score"].sum()
    assert view.styles["learner_id"].nunique() == len(files["styles"])
    assert view.answers["survey"].nunique() == 2
    assert len(view.attendance) == files["register"].iloc[:, 2:].count().sum()


def test_simulate_writes_over_nothing_unasked(cli, tmp_path):
    (tmp_path / "roster.csv").write_text("mine")
    refused = cli("simulate", "--out", tmp_path, "--learners", 10, "--trial-share", 0.5)
    assert refused.code == 1 and (tmp_path / "roster.csv").read_text() == "mine"
    cli("simulate", "--out", tmp_path, "--learners", 10, "--trial-share", 0.5, "--replace")
    assert pd.read_csv(tmp_path / "roster.csv")["arm"].value_counts().tolist() == [5, 5]
