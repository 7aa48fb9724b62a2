"""Runs as their users make them: from the command line, the page and the manual."""

import json
import re
import time
from dataclasses import replace

import pytest

from analytics.benchmark import Settings, background, benchmark, records
from analytics.benchmark.records import repeat_differences
from analytics.benchmark.sentences import best_method, cautions, what_differs
from analytics.benchmark.write_up import latex_table, methods_paragraph
from analytics.errors import AnalyticsError
from analytics.store import catalog
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from tests.benchmark.courses import ONE_CORE, tracks
from tests.builders import ROOT, make_course, page_text, real

pytestmark = pytest.mark.slow

QUICK = ("--cutoff", "21", "--cores", "1", "--format", "json")
FEW = Settings(("markov", "cf-ratings"), cutoffs=("21",), by="group", shuffles=2)


@pytest.fixture
def course(workspace):
    return make_course(workspace, "R&D_1", **tracks(44, weeks=5))


def saved(workspace, *courses, settings=FEW):
    run = benchmark(courses, settings, workers=ONE_CORE)
    records.save(workspace, run)
    return run


def test_a_run_is_saved_without_learners_and_repeats_to_the_same_numbers(cli, course, workspace):
    make_course(workspace, "No log", learners=["ann"])
    first = cli("benchmark", *QUICK, "--shuffles", "2")
    assert [row["method"] for row in first.rows] == list(Settings().methods)
    assert {"course", "precision", "recall", "ndcg", "ranking_score", "mae"} <= set(first.rows[0])
    assert "“No log” was left out" in first.err and "UPOD-style" in first.err

    (record,) = (workspace.path / "runs").iterdir()
    assert not re.search(r"pupil|Zelda|L-[0-9a-f]{10}", record.read_text())
    assert cli("runs", "--format", "json").rows[0]["run"] == record.stem
    assert cli("runs", record.stem, "--format", "json").rows == first.rows
    again = cli("benchmark", "--repeat", record.stem, "--cores", "2")
    assert again.code == 0 and "numbers are the same" in again.err


def test_a_colleague_repeats_a_record_and_hears_if_the_data_differ(
    cli, course, workspace, tmp_path
):
    record = records.save(workspace, benchmark([course], FEW, workers=ONE_CORE))
    theirs = Workspace(tmp_path / "theirs")
    repeat = ("benchmark", "--workspace", theirs.path, "--repeat", record, "--cores", "1")
    make_course(theirs, course.name, **tracks(44, weeks=5))
    assert cli(*repeat).code == 0
    hashes = {records.saved_runs(w)[0].results[0].fingerprint for w in (workspace, theirs)}
    assert len(hashes) == 1

    make_course(theirs, course.name, **tracks(44, weeks=5, seed=1))
    changed = cli(*repeat)
    assert changed.code == 1 and "whose data have changed" in changed.err


def test_exports_name_learners_only_on_request(cli, course, tmp_path):
    options = (*QUICK, "--method", "markov", "--method", "cf-ratings", "--export")
    cli("benchmark", *options, tmp_path / "a")
    files = {file.name: file.read_text() for file in (tmp_path / "a").iterdir()}
    assert not any("pupil" in text for text in files.values())
    assert r"\caption{R\&D\_1." in files["1-r-d_1.tex"] and "<svg" in files["1-r-d_1-methods.svg"]
    cli("benchmark", *options, tmp_path / "b", "--per-learner")
    for name in ("cases.csv", "lists.csv", "1-r-d_1-splits.csv"):
        assert "pupil-07" in (tmp_path / "b" / name).read_text()


@pytest.mark.filterwarnings("ignore:OpenBLAS")
def test_an_own_method_runs_on_workers_and_a_record_never_loads_it(cli, course, workspace):
    pytest.importorskip("implicit")
    own = ("--method", f"{ROOT / 'docs' / 'examples' / 'ials.py'}:Ials")
    options = (
        "--method",
        "popular",
        "--protocol",
        "random-links",
        "--repeats",
        "2",
        "--cores",
        "2",
    )
    popular, ials = cli("benchmark", *own, *options, "--format", "json").rows
    assert ials["method"] == "Ials" and ials["ndcg"] > popular["ndcg"]
    repeat = ("benchmark", "--repeat", records.saved_runs(workspace)[0].run_id, "--cores", "1")
    assert "adding --method FILE.py:Ials" in cli(*repeat).err
    assert "numbers are the same" in cli(*repeat, *own).err


@pytest.mark.parametrize("protocol", ["next-week", "last-fifth", "random-links"])
def test_two_learners_and_lists_longer_than_the_course_still_make_a_record(workspace, protocol):
    days = {"ann": range(1, 11), "bo": range(4, 14)}
    events = [(who, f"r{n}", f"2025-03-{d:02}") for who in days for n, d in enumerate(days[who])]
    settings = Settings(protocol=protocol, top=50, repeats=2, learner_curve=True)
    run = saved(workspace, make_course(workspace, events=events[:-1]), settings=settings)
    (read,) = records.saved_runs(workspace)
    assert (read.table()["recall"] == 1).all() and repeat_differences(read, run) == []
    assert "nan" not in latex_table(read.results[0], settings) + best_method(
        read.results[0], settings
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "magic"], "no method “magic”"),
        (["--method", "missing.py:Mine"], "No such file"),
        (["--protocol", "any"], "last-fifth"),
        (["--top", "0"], "from 1 to 100"),
        (["--cutoff", "soon"], "not a cutoff"),
        (["--cutoff", "900"], "no case to test"),
        (["--by", "house"], "no “house”"),
        (["--table", "all"], "differences"),
        (["--repeat", ROOT / "pyproject.toml"], "not a run record"),
        (["--per-learner"], "--export"),
    ],
)
def test_bad_options_are_named_and_save_nothing(cli, course, workspace, options, cause):
    result = cli("benchmark", "--cores", "1", *options)
    assert result.code == 1 and cause in result.err
    assert not records.saved_runs(workspace)


def test_a_viewer_sees_only_their_courses_and_no_small_group(course, workspace):
    tables = tracks(44, weeks=5)
    for learner in tables["learners"][:9]:
        learner["group"] = "Support"
    other = make_course(workspace, "Other", **tables)
    saved(workspace, course, other, settings=replace(FEW, cutoffs=("14", "21")))
    (workspace.path / "runs" / "damaged.json").write_text(json.dumps({"run_id": 1}))
    with catalog.writing(workspace.path) as con:
        con.execute("INSERT INTO grants VALUES ('r@school.test', ?)", [other.course_id])

    def seen(email, role):
        return records.saved_runs(Workspace(workspace.path, Viewer(email, role)))

    assert seen("t@school.test", "teacher") == []
    (theirs,) = seen("r@school.test", "researcher")
    assert [result.course for result in theirs.results] == ["Other"]
    assert b"R&D" not in records.to_json(theirs) and b"Support" not in records.to_json(theirs)
    assert "Support" in set(records.saved_runs(workspace)[0].table("ratings")["group"])


def test_a_run_in_the_background_reports_and_can_be_cancelled(workspace):
    def endless(report):
        while True:
            report(0.5, "Class")
            time.sleep(0.01)

    task = background.start(workspace, endless)
    with pytest.raises(AnalyticsError, match="going already"):
        background.start(workspace, endless)
    assert background.collect(workspace) is None
    task.cancel.set()
    assert task.ended.wait(60) and "cancelled" in background.collect(workspace).problem
    assert background.current(workspace) is None


def test_the_page_starts_a_run_that_outlives_it_and_shows_every_tab(page, workspace, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    make_course(workspace, **tracks(44, weeks=3))
    app = page("benchmark")
    assert "not been benchmarked yet" in page_text(app)
    app.multiselect[1].set_value(["markov", "cf-ratings", "style-cluster"])
    app.selectbox[-1].select("group")
    app.button[0].click().run()
    assert background.current(workspace).ended.wait(300)

    app = page("benchmark")
    assert "is saved" in page_text(app) and "Groups by “group”" in page_text(app)
    (run,) = records.saved_runs(workspace)
    for tab, shown in (
        ("Differences", "all 3 pairs"),
        ("Do styles help?", "8 shuffles"),
        ("Paper's table", "Reported by Bhaskaran"),
        ("Curves", "random sample"),
        ("Groups", "Learners can add up to more"),
        ("Record and exports", "nothing about any learner"),
    ):
        app.session_state[f"benchmark {run.run_id} tab"] = tab
        assert shown in page_text(app.run()) and not app.exception


def test_a_repeats_verdict_and_rows_outlast_a_change_of_tab(page, course, workspace, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    run = saved(workspace, course, settings=replace(FEW, methods=("style-cluster",), ablate=None))
    app, tab = page("benchmark"), f"benchmark {run.run_id} tab"
    app.session_state[tab] = "Record and exports"
    app.run().button[0].click()
    app.session_state[tab] = "Record and exports"
    app.run()
    assert (task := background.current(workspace)) is None or task.ended.wait(300)
    for name in ("Methods", "Curves", "Groups"):
        app.session_state[tab] = name
        assert "The repeat gave the same numbers" in page_text(app.run())
        assert any("rows from the repeat" in one.label for one in app.get("download_button"))
    assert "There is no column for CF" in page_text(app)


def test_runs_are_told_apart_by_what_differs_and_written_up_as_they_ran(course):
    settings = replace(FEW, methods=("popular", "markov", "cf"), ablate=None)
    run = benchmark([course], settings, workers=ONE_CORE)
    others = [replace(settings, top=10), replace(settings, protocol="last-fifth", cutoffs=())]
    assert what_differs([run, *(replace(run, settings=other) for other in others)]) == [
        "Next week · lists of 5",
        "Next week · lists of 10",
        "Each learner's last fifth",
    ]
    (result,) = run.results
    said = methods_paragraph(run, result)
    assert "(2025-03-24)" in said and "tried for CF," in said and "over 3 pairs" in said
    assert "shuffles" not in said and not cautions(result, settings)

    summary = result.tables["summary"].assign(ndcg=[0.1, 0.3, 0.2], ranking_score=[0.1, 0.3, 0.1])
    pairs = result.tables["differences"].assign(p_holm=[0.004, 0.0001, 0.06])
    bent = replace(result, tables=result.tables | {"summary": summary, "differences": pairs})
    lines = [line.split(" & ") for line in latex_table(bent, settings).splitlines()]
    rows = {line[0]: line[1:] for line in lines if line[0] in ("Popular", "Markov", "CF")}
    assert {name for name, row in rows.items() if "textbf" in row[0]} == {"Popular", "CF"}
    assert {name for name, row in rows.items() if "textbf" in row[3]} == {"Markov"}
    assert {name: row[3].count("*") for name, row in rows.items()} == {
        "Popular": 2,
        "Markov": 0,
        "CF": 0,
    }
    assert "count each learner once" in cautions(bent, settings)[0]


def test_simple_baselines_match_an_independent_prototype_on_oulad(cli):
    cli("import", real("oulad/oulad-AAA-2013J.zip"))
    expected = {"popular": 0.128, "cf": 0.160, "mdhs": 0.129, "ease": 0.162, "trending": 0.499}
    methods = [word for method in expected for word in ("--method", method)]
    rows = cli("benchmark", *methods, "--no-tune", "--cores", "1", "--format", "json").rows
    assert {row["cases"] for row in rows} == {864}
    assert {row["method"]: row["ndcg"] for row in rows} == pytest.approx(expected, abs=0.005)
