"""`studypath compare` and its page, on files, typed figures and courses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analytics import api
from analytics.compare.published import FIGURES
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from tests.builders import make_course, make_view, page_text, tables

A = [61.5, 74, 55, 68, 80, 47, 72, 66, 59, 77, 63, 70]
B = [52, 49, 58, 55, 61, 50, 57, 54, 46, 60, 53, 56]
FILE, TYPED = "Groups in a file of mine", "Figures that I type"
SHEET = ["learner_id,arm,exam,passed,liked"] + [
    f"{n},{arm},{mark},{'yes' if mark > 56 else 'no'},{'Agree' if n % 3 else 'Strongly disagree'}"
    for n, (arm, mark) in enumerate([("web", m) for m in B] + [("app", m) for m in A])
]


@pytest.fixture
def compared(cli, tmp_path):
    def run(lines, *options):
        (tmp_path / "marks.csv").write_text("\n".join(lines), encoding="utf-8")
        return cli("compare", tmp_path / "marks.csv", *options, "--format", "json")

    return run


def marked(groups, **more):
    people = [
        (f"{group}{n}", group, mark)
        for group, marks in groups.items()
        for n, mark in enumerate(marks)
    ]
    return {
        "learners": [{"learner_id": who, "group": group} for who, group, _ in people],
        "assessments": [{"assessment_id": name, "title": name} for name in ("exam", "resit")],
        "scores": [
            {"learner_id": who, "assessment_id": name, "score": mark + gain * (n % 4), "time": time}
            for n, (who, _, mark) in enumerate(people)
            for name, gain, time in (("exam", 0, "2025-03-01"), ("resit", 1, "2025-04-01"))
        ],
        **more,
    }


def test_a_file_is_compared_on_every_measure_with_the_test_that_suits_it(compared):
    exam, passed, liked = compared(SHEET, "--by", "Arm").rows
    theirs = stats.ttest_ind(A, B, equal_var=False)
    assert (exam["group_a"], exam["n_a"], exam["verdict"]) == ("app", 12, "different")
    assert (exam["t"], exam["df"], exam["p_holm"]) == pytest.approx(
        (theirs[0], theirs.df, 3 * theirs[1])
    )
    assert (exam["low"], exam["high"]) == pytest.approx(tuple(theirs.confidence_interval()))
    assert passed["p"] == pytest.approx(stats.fisher_exact([[10, 2], [4, 8]]).pvalue)
    assert liked["mean_a"] == 3


def test_a_file_as_a_european_spreadsheet_saves_it_gives_the_same_result(compared):
    saved = ["Marks, spring", "", *(line.replace(",", ";").replace(".", ",") for line in SHEET)]
    saved[5] = saved[5].replace("web", " WEB ")
    assert compared(saved, "--by", "arm").rows == compared(SHEET, "--by", "arm").rows


def test_a_cell_that_is_no_number_is_left_out_and_named(compared):
    result = compared([*SHEET, "99,app,absent,,", "98,,50,,"], "--by", "arm", "--measure", "exam")
    assert result.rows[0]["n_a"] == 12
    assert "line 26 has “absent”" in result.err
    assert "1 row with no group" in result.err


def test_numbers_that_read_in_two_ways_are_asked_about(compared):
    lines = ["g;x", "a;1,200", "a;1,400", "b;2,200", "b;2,600"]
    assert "--decimal" in compared(lines, "--by", "g").err
    assert compared(lines, "--by", "g", "--decimal", "point").rows[0]["mean_a"] == 1300


def test_pairs_may_be_two_columns_or_two_rows(compared):
    pairs = list(enumerate(zip(A, B, strict=True)))
    wide = ["id,after,before", *(f"{n},{a},{b}" for n, (a, b) in pairs)]
    long = ["id,when,mark", *(f"{n},after,{a}" for n, (a, _) in pairs)]
    long += [f"{n},before,{b}" for n, (_, b) in reversed(pairs)]
    for result in (
        compared(wide, "--test", "paired"),
        compared(long, "--test", "paired", "--by", "when"),
    ):
        assert result.rows[0]["t"] == pytest.approx(stats.ttest_rel(A, B)[0])


def test_times_that_have_not_all_ended_get_the_log_rank_test(compared):
    [row] = compared(SHEET, "--by", "arm", "--measure", "exam", "--finished", "passed").rows
    censored = [stats.CensoredData.right_censored(x, np.array(x) <= 56) for x in (A, B)]
    assert row["p"] == pytest.approx(stats.logrank(*censored).pvalue)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "class"], "Its columns are: learner_id, arm"),
        ([], "with --by"),
        (["--by", "passed", "--measure", "arm"], "does not hold numbers: line 2 has “web”"),
        (["--by", "arm", "--group", "app"], "needs two groups"),
        (["--by", "arm", "--margin", "0"], "margin must be above 0"),
        (["--by", "arm", "--test", "paired", "--course", "9B"], "Say what to compare"),
    ],
)
def test_a_mistake_is_named(compared, options, message):
    result = compared(SHEET, *options)
    assert (result.code, result.out) == (1, "")
    assert message in result.err


def test_typed_figures_reproduce_the_first_paper(cli):
    typed = ["--summary", "6.75 8.712963 28", "--summary", "4.642857,2.756614,28"]
    [row] = cli("compare", *typed, "--test", "student", "--format", "json").rows
    assert (row["t"], row["df"], row["p"]) == pytest.approx((3.292299, 54, 0.001756), abs=1e-6)
    for wrong in ("6,750 8.71 28", "six 1 28", "6 -1 28", "6 1 2.5", "nan 1 5"):
        assert cli("compare", "--summary", wrong, *typed[2:]).code == 1


@pytest.mark.parametrize(
    ("typed", "mean", "size"),
    [
        ("6,75 8,71 28", 6.75, 28),
        ("6.75, 8.71, 28", 6.75, 28),
        ("−6,750; 8,7; 1,200", -6.75, 1200),
        ("1,234.5 8 28", 1234.5, 28),
    ],
)
def test_figures_may_be_typed_with_commas(cli, typed, mean, size):
    [row] = cli("compare", "--summary", typed, "--summary", "4 2 28", "--format", "json").rows
    assert (row["mean_a"], row["n_a"]) == (mean, size)


def test_typed_figures_outlast_a_change_of_spread_or_of_what_is_compared(page):
    app = page("compare")
    app.selectbox[0].select(TYPED).run()
    grid = app.dataframe[0].proto.id
    app.selectbox(key="compare spread").select("Standard deviation").run()
    assert app.dataframe[0].proto.id == grid  # a new id is an empty grid
    cells = dict(zip(FIGURES, ("6,75", "3", "28", "4,5", "2", "28"), strict=True))
    app.session_state["typed rows 0"] = {
        "edited_rows": {0: cells},
        "added_rows": [],
        "deleted_rows": [],
    }
    app.run()
    for what in (FILE, TYPED):
        app.selectbox[0].select(what).run()
    table = tables(app)[-2]
    assert table.iloc[:2, 1].tolist() == ["6.75", "9"]


def test_the_page_reproduces_table_7_in_an_empty_workspace(page):
    app = page("compare")
    app.selectbox[0].select(TYPED).run()
    app.button[0].click().run()
    table = tables(app)[-2].set_index("Student's t-test")
    printed = {
        "Pooled variance": [5.734788, 6.732143, 4.880952],
        "df": [54] * 3,
        "t statistic": [3.292299, 2.832644, 3.992065],
        "p, one-tailed": [0.000878, 0.003238, 9.96e-5],
        "Critical t, one-tailed": [1.673565] * 3,
        "p, two-tailed": [0.001756, 0.006476, 0.000199],
        "Critical t, two-tailed": [2.004879] * 3,
    }
    for figure, values in printed.items():
        assert table.loc[figure][::2].astype(float).tolist() == pytest.approx(values, abs=1.1e-6)
    assert "whole classes" in page_text(app)


def test_the_page_compares_an_uploaded_table(page):
    app = page("compare")
    app.file_uploader[0].set_value(("marks.csv", "\n".join(SHEET).encode(), "text/csv")).run()
    assert "exam: “app” is clearly higher than “web”." in page_text(app)
    for what in (TYPED, FILE):
        app.selectbox[0].select(what).run()
    theirs = stats.ttest_ind(A, B, equal_var=False)
    assert f"t({theirs.df:.1f}) = {theirs[0]:.2f}" in app.code[0].value


def test_a_courses_groups_are_compared_alike_by_the_command_and_the_page(workspace, cli, page):
    make_course(workspace, "9B", **marked({"a": A, "b": B}))
    [row] = cli(
        "compare", "--course", "9B", "--by", "group", "--measure", "exam", "--format", "json"
    ).rows
    assert row["p"] == pytest.approx(stats.ttest_ind(A, B, equal_var=False).pvalue)
    app = page("compare")
    app.multiselect[0].set_value(["Mark: exam"]).run()
    assert "Mark: exam: “a” is clearly higher than “b”." in page_text(app)
    assert "Welch" not in page_text(app) and not app.code
    app.session_state["compare details"] = True
    assert row["explanation"] in page_text(app.run())
    assert f"Welch's t-test, t({row['df']:.1f}) = {row['t']:.2f}" in app.code[0].value
    whom = app.selectbox("compare whom 9B")
    assert whom.options == ["By group", "One mark with another", FILE, TYPED]
    whom.select("One mark with another").run()
    assert "“resit” is clearly higher than “exam”" in page_text(app)


def test_courses_and_terms_are_compared_as_whole_classes(workspace, cli, page):
    for name, term, marks in (
        ("9A", "Spring", A),
        ("9B", "Autumn", B[:6]),
        ("9C", "Autumn", B[6:]),
    ):
        make_course(workspace, name, **marked({"x": marks}, term=term, subject="Maths"))
    courses = [word for name in ("9A", "9B", "9C") for word in ("--course", name)]
    result = cli("compare", *courses, "--by", "term", "--measure", "exam", "--format", "json")
    assert result.rows[0]["t"] == pytest.approx(stats.ttest_ind(B, A, equal_var=False)[0])
    assert "whole classes" in result.err
    app = page("compare")
    app.selectbox("compare whom 9A").select("Whole terms").run()
    assert "24 learners in 3 courses" in page_text(app)
    workspace.delete_course("9A")
    assert "Whole terms" not in page("compare").selectbox("compare whom 9B").options


def test_a_running_course_meets_a_finished_one_at_the_same_day():
    def course(name, first, days):
        times = np.datetime64(first) + np.arange(days)
        events = [(f"p{n}", "r", str(t)) for n in range(6) for t in times[n % 2 :]]
        return replace(make_view(events=events, now=pd.Timestamp("2025-03-17")), course=name)

    views = [course("now", "2025-03-03", 14), course("then", "2024-03-04", 70)]
    found = api.compare(views, measures=["activity"])
    assert found.table.loc[0, ["mean_a", "mean_b"]].tolist() == [13.5, 13.5]
    assert "first 14 days" in found.cautions[-1]


@pytest.mark.parametrize("measure", ["completed", "time_to_complete"])
def test_finishing_is_compared_only_where_the_courses_extent_is_known(measure):
    """Everyone in a opened both pages, and half of b."""
    learners = [{"learner_id": f"s{n}", "group": "ab"[n // 4]} for n in range(8)]
    events = [(f"s{n}", r, f"2025-03-0{3 + n % 3}") for n in range(8) for r in "xy"[: 1 + (n < 6)]]

    def course(now, **tables):
        return make_view(learners=learners, events=events, now=pd.Timestamp(now), **tables)

    running, over = course("2025-03-10"), course("2025-09-01")
    outlined = course("2025-03-10", resources=[{"resource_id": r, "required": True} for r in "xy"])
    with pytest.raises(api.NotEnoughData, match="until an outline says what is to come"):
        api.compare([running], "group", [measure])
    assert api.compare([running]).table["measure"].tolist() == [
        "Lessons completed",
        "Activity (events)",
    ]
    for view in (over, outlined):
        table = api.compare([view], "group", [measure, "completed"]).table
        assert table.iloc[-1][["mean_a", "mean_b"]].tolist() == [1, 0.5]


def test_days_active_include_those_on_which_work_came_in():
    learners = [{"learner_id": f"s{n}", "group": "ab"[n % 2]} for n in range(4)]
    events = [(f"s{n}", "r", f"2025-03-0{day}") for n in range(4) for day in (3, 7)]
    marks = [{"learner_id": "s0", "assessment_id": "essay", "score": 5, "time": "2025-03-05"}]
    view = make_view(learners=learners, events=events, scores=marks)
    table = api.compare([view], "group", ["active_days"]).table
    assert table.loc[0, ["mean_a", "mean_b"]].tolist() == [2.5, 2]


def test_an_administrator_gets_no_small_group_and_no_small_course(workspace):
    make_course(workspace, "9A", **marked({"a": A, "b": B * 2, "c": B * 3, "d": [99, 98]}))
    make_course(workspace, "9B", **marked({"a": [99, 98, 97]}))
    head = Workspace(workspace.path, Viewer("head@example.org", "administrator"))
    large, small = (head.course(name).view() for name in ("9A", "9B"))
    within = api.compare([large], "group", ["exam"]).table
    assert within[["group_a", "group_b"]].to_numpy().tolist() == [["b", "c"]]
    between = api.compare((large, small), measures=["exam"])
    assert np.isnan(between.table["mean_b"][0])
    assert "fewer than 10" in between.cautions[-1]
