import csv
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analytics import api
from analytics.course import Audience
from analytics.course.answer_scales import as_rating
from analytics.course.instruments import EXPERIENCE, SATISFACTION
from analytics.stats.estimates import cronbach_alpha
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from analytics.surveys import responses, summary
from tests.builders import ROOT, make_course, make_view, page_text, real, tables

pytestmark = pytest.mark.slow

ITEMS = [(8, 7, 9), (5, 6, 5), (9, 9, 10), (4, 5, 3), (7, 6, 8)]
AGREEMENT = [
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly Agree",
]


def answers(columns, **each):
    """From each question's answers, a respondent to a row. `each` gives columns such as group."""
    return [
        {
            "survey": "Poll",
            "response": n,
            "position": at,
            "question": question,
            "answer": str(answer),
        }
        | {name: values[n] for name, values in each.items()}
        for at, (question, given) in enumerate(columns.items())
        for n, answer in enumerate(given)
        if answer is not None
    ]


def read(columns, **each):
    return responses(make_view(answers=answers(columns, **each)), "Poll")


def test_alpha_agrees_with_pingouin_and_uses_complete_rows_only():
    """cronbach_alpha of pingouin 0.7.0."""
    alpha = cronbach_alpha(pd.DataFrame([*ITEMS, (1, None, 10)]))
    assert alpha.value == pytest.approx(0.9365671641791045)
    assert (alpha.low, alpha.high) == pytest.approx((0.679, 0.993), abs=5e-4)


@pytest.mark.parametrize(
    ("items", "words"),
    [([(1,), (2,), (3,)], "One question"), (ITEMS[:2], "Too few"), ([(3, 3)] * 5, "same total")],
)
def test_an_alpha_that_cannot_be_computed_says_why(items, words):
    assert words in cronbach_alpha(pd.DataFrame(items)).reading


def test_the_templates_have_the_papers_shapes():
    metrics = pd.DataFrame(EXPERIENCE.questions).groupby("metric", sort=False).size()
    assert metrics.tolist() == [5, 4, 12, 2]
    criteria = [question.metric for question in SATISFACTION.questions]
    assert criteria == ["Simplicity", "Speed", "Accuracy", "Reliability"]


@pytest.mark.parametrize(
    ("given", "values", "high"),
    [
        (AGREEMENT, [1, 2, 3, 4, 5], 5),
        (["strongly agree.", " Somewhat  disagree"], [5, 2], 5),
        (["Agree", "Somewhat agree", "Strongly agree"], [6, 5, 7], 7),
        (["Very dissatisfied", "Satisfied"], [1, 4], 5),
        (["Poor", "Fair", "Good", "Very good", "Excellent"], [1, 2, 3, 4, 5], 5),
        (["Never", "Often"], [1, 4], 5),
        (["Not at all useful", "Very useful"], [1, 4], 5),
        (["En desacuerdo", "Totalmente de acuerdo"], [2, 5], 5),
        (["4 - Agree", "Disagree (2)", "3.0", "2,5", "5 = very good"], [4, 2, 3, 2.5, 5], 5),
        (["8/10", "3"], [8, 3], 10),
    ],
)
def test_ratings_are_read_as_people_give_them(given, values, high):
    found = read({"q": given})
    assert found.values["q"].tolist() == values
    assert found.questions.loc["q", "high"] == high


def test_the_other_questions_settle_which_scale_a_word_is_on():
    found = read({"a": ["Agree", "Agree"], "b": ["Somewhat agree", "Agree"]})
    assert found.values["a"].tolist() == [6, 6]


def test_comments_ages_and_stray_answers_are_left_out_and_counted():
    columns = {"q": [4, 5, "N/A", 3, 55, 4], "Age": [14] * 6, "Why?": ["It was fun"] * 6}
    view = make_view(answers=answers(columns))
    [row] = summary.question_summary(view, "Poll").itertuples()
    assert (row.answered, row.mean, row.favourable, row.scale) == (4, 4, 3, "1 to 5")
    notes = " ".join(summary.reading_notes(view, "Poll"))
    assert "1 answer not on" in notes
    assert "1 question neither rated nor counted" in notes


def fault(cli, name):
    file = ROOT / "tests" / "fixtures" / "faults" / name
    assert cli("import", file, "--course", "9").code == 0
    return pd.read_csv(file), lambda *more: cli(*more, "--course", "9", "--format", "json").rows


def test_a_grade_is_counted_and_changes_no_ratings_scale(cli, page):
    raw, ask = fault(cli, "survey-with-grade.csv")
    rated = {row["question"]: (row["scale"], row["share"]) for row in ask("surveys", "--questions")}
    assert rated == {name: ("1 to 5", (raw[name] >= 4).mean()) for name in raw.columns[2:5]}
    counts = {(r["question"], r["option"]): r["chosen"] for r in ask("surveys", "--choices")}
    assert counts == {
        (name, str(option)): n
        for name in raw.columns[[1, 5]]
        for option, n in raw[name].value_counts().items()
    }
    app = page("compare")
    app.session_state["compare tab"] = "Surveys"
    assert "Which topic did you like best?" in page_text(app.run())


def test_hours_are_no_rating_and_yes_or_no_is_a_share(cli):
    raw, ask = fault(cli, "survey-with-hours.csv")
    rows = {row["question"]: row for row in ask("surveys", "--questions")}
    asked = "Would you recommend the course?"
    assert rows["Rate the course"]["scale"] == "1 to 5" and len(rows) == 4
    assert (rows[asked]["mean"], rows[asked]["share"]) == (None, (raw[asked] == "Yes").mean())
    assert [row["questions"] for row in ask("surveys")] == [3]
    assert [row["option"] for row in ask("surveys", "--choices")] == list("0123")
    counts = pd.crosstab(raw["Class"], raw[asked])
    ask("surveys", "--reverse", rows[asked]["number"])
    [row] = ask("compare", "--measure", asked)
    assert (row["test"], row["mean_a"]) == (
        "Fisher's exact test",
        counts["Yes"]["9A"] / counts.loc["9A"].sum(),
    )
    assert row["p"] == pytest.approx(stats.fisher_exact(counts).pvalue)


@pytest.mark.parametrize(
    ("question", "given", "expected"),
    [
        ("What year are you in?", [3, 4], "choice"),
        ("Year group", [7, 8], "choice"),
        ("Your age", [9, 10], "choice"),
        ("Which lab did you like best?", [1, 4], "choice"),
        ("2. Which unit was hardest? (1-5)", [3, 5], "choice"),
        ("Your favourite lab", [1, 4], "choice"),
        ("Table number", [1, 5], "choice"),
        ("Which score would you give the lab?", [3, 4], (1, 5)),
        ("Which were useful? [Videos]", [3, 4], (1, 5)),
        ("Rate the lab with a number", [3, 4], (1, 5)),
        ("Hours of sleep", [6, 8], "choice"),
        ("How many days, out of 5, did you come?", [4, 5], "choice"),
        ("¿Cuántas horas estudias?", [1, 2], "choice"),
        ("What grade would you give the course?", [9, 10], (1, 10)),
        ("The class was fun", [4, 5], (1, 5)),
        ("Number of tasks was right", [4, 5], (1, 5)),
        ("I liked weeks 1-8", [4, 5], (1, 5)),
        ("Would you recommend us?", [0, 9], (0, 10)),
        ("On a scale of 1 to 10, how hard was it?", [2, 4], (1, 10)),
        ("Pace (1 = slow, 4 = right, 7 = fast)", [3, 4], (1, 7)),
        ("How many stars would you give it?", [3, 4], (1, 5)),
        ("How would you describe the pace?", ["Too slow", "Too fast"], "choice"),
        ("Pace (1-4)", [3, 4], (1, 4)),
        ("Pace", ["3/10", "4/10"], (1, 10)),
        ("Any comments?", ["None", "Fun"], "written"),
    ],
)
def test_each_question_is_read_by_itself(question, given, expected):
    found = read({question: given * 6, "q": [4, 5] * 6}).questions
    own = found.loc[question]
    assert (own["kind"] if own["kind"] != "rating" else (own["low"], own["high"])) == expected
    assert found.loc["q", ["low", "high"]].tolist() == [1, 5]


def test_a_scale_is_shared_only_by_a_grid_or_where_the_answers_cannot_tell():
    columns = {"Lab [a]": [2, 9], "Lab [b]": [1, 4], "c": [8, 10], "d": [3, 7], "e": [3, 5]}
    for times, last in (6, 5), (1, 10):
        found = read({name: given * times for name, given in columns.items()})
        assert found.questions["high"].tolist() == [10, 10, 10, 10, last]


@pytest.mark.parametrize("unsure", [["Not sure"], ["Maybe"] * 4, ["Not sure"] * 40])
def test_yes_or_no_stays_so_whoever_is_unsure(unsure):
    found = read({"Bullied?": ["Yes", *["No"] * 9, *unsure], "q": ["Agree", "Not sure"]})
    assert list(found.scored.index) == ["q"] and found.values["q"].count() == 2
    assert found.yes_or_no["Bullied?"].mean() == 0.1
    assert found.questions.loc["Bullied?", "unread"] == len(unsure)


@pytest.mark.parametrize(
    ("question", "given", "values"),
    [
        ("Rate the course (1 = best, 5 = worst)", [1, 2], [5, 4]),
        ("From 1 (very good) to 5 (poor), how was it?", [1, 2], [5, 4]),
        ("Rate it (1 = worst, 5 = best)", [1, 2], [1, 2]),
        ("Lab 1 is good", [1, 2], [1, 2]),
        ("Fun (1 = agree, 5 = disagree)", ["Strongly agree", "Agree"], [5, 4]),
    ],
)
def test_a_scale_that_says_low_is_good_is_turned(question, given, values):
    assert read({question: given}).values[question].tolist() == values


@pytest.mark.parametrize(
    ("more", "others", "high"), [([10], 5, 5), ([10], 9, 10), ([6, 10], 5, 10), ([9] * 4, 5, 10)]
)
def test_one_stray_answer_does_not_lengthen_a_scale(more, others, high):
    found = read({"q": [4, 5] * 14 + more, "a": [others] * 12, "b": [others] * 12})
    assert found.questions.loc["q", ["high", "unread"]].tolist() == [high, high == 5]


def test_a_survey_is_held_already_though_another_shares_its_times_and_a_question(workspace):
    folder = ROOT / "tests" / "fixtures" / "faults"
    receipts = [
        api.import_files(workspace, [folder / f"survey-with-{name}.csv"], course="9")[0]
        for name in ("grade", "hours", "grade")
    ]
    assert [one.rows_held for one in receipts] == [0, 0, 24] and receipts[2].rows_new == 0


def test_ticked_options_are_counted_apart_and_rare_ones_are_not_shown_to_outsiders():
    given = {
        "Tick": ["Labs;Talks"] * 10 + ["labs", "Ask Mr Example"],
        "Sheet": ["A, B", "A", "B"] * 4,
        "One": ["Yes, often", "No, never"] * 6,
    }
    view = make_view(answers=answers(given))
    own = summary.choice_summary(view, "Poll").set_index("option")["chosen"].to_dict()
    assert own == {"Labs": 11, "Talks": 10, "Ask Mr Example": 1, "A": 8, "B": 8} | dict.fromkeys(
        given["One"], 6
    )
    outside = summary.choice_summary(replace(view, audience=Audience(10)), "Poll")
    assert set(outside["option"]) == {"Labs", "Talks", "Other answers"}
    assert summary.headline(view, "Poll") == "12 people answered."


@given(st.text(max_size=40))
def test_a_rating_never_carries_anyones_own_words(text):
    assert as_rating(f"4 - {text}") in ("4", None)


def test_a_learner_who_answers_again_counts_once():
    found = read(
        {"q": [1, 5, 3]},
        learner_id=["a", "a", "b"],
        time=["2025-03-01", "2025-03-09", "2025-03-02"],
    )
    assert sorted(found.values["q"]) == [3, 5]


@pytest.mark.parametrize(
    "headers",
    [
        [f"{n}. {q.text}" for n, q in enumerate(EXPERIENCE.questions, 1)],
        [f"Q{n}" for n in range(1, 24)],
    ],
)
def test_the_template_is_known_by_its_wording_or_its_numbers(headers):
    found = read({header: [2, 4] for header in headers}).questions
    assert found["metric"].tolist() == [question.metric for question in EXPERIENCE.questions]
    assert set(found["high"]) == {10}


def test_a_metric_is_scored_for_those_who_answered_half_of_it():
    columns = {
        "Lab [a]": [1, 2, 5],
        "Lab [b]": [3, None, None],
        "Lab [c]": [5, 4, None],
        "Lab [d]": [3, None, None],
    }
    scores = summary.metric_scores(make_view(answers=answers(columns)), "Poll")
    assert scores["Lab"].dropna().tolist() == [3, 3]


def test_a_teachers_own_metrics_and_reversed_questions_are_kept(workspace, cli):
    a, b, c = zip(*ITEMS, strict=True)
    make_course(
        workspace, "9B", answers=answers({"a": a, "b": [11 - n for n in b], "c": c, "d": a})
    )
    assert cli("surveys", "--course", "9B", "--metric", "Ease=1-3", "--reverse", "2").code == 0
    [row] = cli("surveys", "--course", "9B", "--format", "json").rows
    assert (row["metric"], row["alpha"]) == ("Ease", pytest.approx(0.936567, abs=1e-6))
    assert "from 1 to 4" in cli("surveys", "--course", "9B", "--metric", "Ease=3-9").err
    assert "does not rise" in cli("surveys", "--course", "9B", "--scale", "5-1").err


def test_anonymous_groups_are_compared_question_by_question(workspace, cli, page):
    x, y = [7, 8, 8, 9, 10, 6], [5, 6, 6, 7, 4]
    make_course(
        workspace, "9B", answers=answers({"a": x + y, "b": y + x}, group=["x"] * 6 + ["y"] * 5)
    )
    rows = cli(
        "compare",
        "--course",
        "9B",
        "--survey",
        "Poll",
        "--test",
        "mann-whitney",
        "--format",
        "json",
    ).rows
    theirs = stats.mannwhitneyu(x, y, method="asymptotic")
    assert (rows[0]["statistic"], rows[0]["p_holm"]) == pytest.approx((27.5, 2 * theirs.pvalue))
    app = page("compare")
    for panel, words in (
        ("Details", "half of them"),
        ("Change how answers are read", "same topic"),
    ):
        app.session_state["compare tab"], app.session_state[f"{panel} open"] = "Surveys", True
        assert words in page_text(app.run()) and "11 people answered" in page_text(app)
    app.session_state["compare tab"] = "Surveys"
    app.button[0].click().run()
    assert app.multiselect[0].value == ["Poll: every question"]
    assert len(tables(app)[0]) == len(rows) == 2


def test_an_administrator_gets_the_teachers_figures_but_none_from_a_few_answers(workspace):
    given = {"all": ["Strongly disagree"] + ["Agree"] * 11, "few": AGREEMENT[:3]}
    teacher = make_course(workspace, "9B", answers=answers(given)).view()
    head = (
        Workspace(workspace.path, Viewer("head@example.org", "administrator")).course("9B").view()
    )
    own, outside = (summary.question_summary(view, "Poll") for view in (teacher, head))
    assert outside["mean"][0] == own["mean"][0] == 45 / 12
    assert own["answered"][1] == 3
    assert outside.loc[1, "answered":"high"].isna().all()
    assert summary.metric_summary(head, "Poll")["alpha"].isna().all()


def test_a_real_google_forms_export_is_scored_unedited(cli):
    file = real("exports/google-forms-survey.csv")
    assert cli("import", file, "--course", "Alumni").code == 0
    rows = cli("surveys", "--course", "Alumni", "--questions", "--format", "json").rows
    _, *columns = zip(*csv.reader(file.read_text().splitlines()), strict=True)
    means = [sum(map(int, column[1:])) / 20 for column in columns]
    assert [row["mean"] for row in rows] == pytest.approx(means)
    assert {row["scale"] for row in rows} == {"1 to 10"}


def test_a_tie_names_no_highest_and_no_lowest():
    view = make_view(answers=answers({"It was clear": [4, 5, 5], "It was useful": [5, 4, 4]}))
    said = summary.headline(view, "Poll")
    assert said == "3 people answered. They rated all 2 alike (100% positive)."
