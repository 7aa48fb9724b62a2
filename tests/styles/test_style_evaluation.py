import numpy as np
import pytest

from analytics.course import CourseSettings
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.stats.cross_validation import folds
from analytics.stats.questionnaires import repeat_agreement
from analytics.styles.ensemble import BASELINES, ENSEMBLES, cross_validate
from analytics.styles.evaluation import evaluate, papers_setting
from analytics.styles.inputs import examples_of
from analytics.styles.profiles import profiles
from analytics.styles.settings import ModelSettings
from tests.builders import make_course, make_view, page_text
from tests.styles.cohorts import cohort, ils, short

pytestmark = pytest.mark.slow

NO_SIGNAL = cohort(120, agree=0.5, first_pole=0.8)
MISREAD = cohort(agree=0.97, flipped=["input"])


@pytest.fixture(scope="module")
def no_signal():
    return evaluate([make_view(**NO_SIGNAL)])


def test_a_cohort_with_no_signal_is_no_better_than_the_baselines(no_signal):
    summary = no_signal.summary.set_index("model")
    # It learns the commonest style, and so does beat the answers.
    assert summary.loc["ensemble", "accuracy"] > summary.loc["read-the-answers", "high"]
    assert no_signal.winner is None
    assert "no better than the baselines" in no_signal.verdict
    assert no_signal.leakage_warning is None


def test_the_answers_baseline_counts_the_learners_whose_two_results_agree(no_signal):
    results = NO_SIGNAL["styles"][:240]
    agree = sum(
        a | {"source": "short"} == b for a, b in zip(results[::2], results[1::2], strict=True)
    )
    row = no_signal.summary.set_index("model").loc["read-the-answers"]
    assert (row["correct"], row["incorrect"]) == (agree, 120 - agree)


def test_every_matrix_counts_each_labelled_learner_once(no_signal):
    summary = no_signal.summary.set_index("model")
    cells = no_signal.confusions(by_dimension=False)
    assert (cells.groupby("model")["learners"].agg(["size", "sum"]) == [256, 120]).all(axis=None)
    right = cells[cells["actual"] == cells["predicted"]].groupby("model")["learners"].sum()
    assert right.to_dict() == summary["correct"].to_dict()

    visual = sum(row["input"] == 1 for row in NO_SIGNAL["styles"] if row["source"] == "ils")
    pairs = no_signal.confusion_by_dimension("ensemble")
    assert pairs["learners"][pairs["actual"] == "Visual"].sum() == visual


def test_where_labels_follow_the_answers_the_vote_passes_the_papers_figure():
    result = papers_setting(models=(*ENSEMBLES, *BASELINES))
    row = result.by_dimension.iloc[-1]
    assert len(result.examples) == 306
    assert row["read-the-answers"] == 1 >= row["ensemble"] > 0.9444
    assert row["ceiling"] == pytest.approx((1 - np.arccos(0.77) / np.pi) ** 4, abs=0.005)


@pytest.mark.parametrize(("share", "r"), [(0.5, 0.77), (0.8, 0.55), (0.1, 0.8), (1, 0.77)])
def test_the_ceiling_is_how_often_two_simulated_sittings_agree(share, r):
    first, second = np.random.default_rng(0).multivariate_normal([0, 0], [[1, r], [r, 1]], 10**5).T
    cut = np.quantile(first, share)
    agree = ((first <= cut) == (second <= cut)).mean()
    assert repeat_agreement(share, r) == pytest.approx(agree, abs=0.005)


def test_the_floor_of_each_dimension_is_its_commonest_side(no_signal):
    visual = sum(row["input"] == 1 for row in NO_SIGNAL["styles"] if row["source"] == "ils")
    assert no_signal.by_dimension.set_index("dimension").loc["input", "floor"] == visual / 120


def test_a_question_that_pupils_misread_is_learned():
    result = evaluate([make_view(**MISREAD)])
    summary = result.summary.set_index("model")
    assert result.winner in ENSEMBLES
    assert (
        summary.loc["read-the-answers", "input"] < 0.1 < 0.9 < summary.loc[result.winner, "input"]
    )
    assert "beats both baselines" in result.verdict


def test_labels_made_from_the_answers_raise_the_leakage_warning():
    result = evaluate([make_view(**cohort(20, agree=1))])
    assert "match 100% of the labels" in result.leakage_warning
    assert result.winner is None


@pytest.mark.parametrize("model", ["ensemble", "knn", "majority-class"])
def test_a_learners_own_label_has_no_say_in_their_prediction(model):
    examples = examples_of([make_view(**cohort(40))], ModelSettings())
    test = folds(examples["label"].to_numpy())[0]
    relabelled = examples.assign(label=np.where(test, 15 - examples["label"], examples["label"]))
    before, after = (cross_validate(model, rows, 0).scores for rows in (examples, relabelled))
    assert (before[test] == after[test]).all()


@pytest.mark.parametrize(
    ("styles", "why"),
    [
        ([short("a", "abab")], "no independent labels"),
        ([ils("a", input=3)], "nobody has answered the four short questions"),
        (cohort(9)["styles"], "it takes 10 learners .* and 9 have"),
    ],
)
def test_without_labels_and_answers_there_is_no_matrix_and_a_reason(styles, why):
    with pytest.raises(NotEnoughData, match=why):
        evaluate([make_view(styles=styles)])


def test_simulated_and_real_learners_are_never_pooled():
    simulated = make_view(**MISREAD, settings=[CourseSettings(simulated=True)])
    with pytest.raises(AnalyticsError, match="is simulated"):
        evaluate([make_view(**MISREAD), simulated])


def test_the_command_pools_every_course_with_labels(workspace, cli):
    make_course(workspace, "A", **cohort(6, agree=1))
    make_course(workspace, "B", **cohort(6, agree=1, seed=1))
    make_course(workspace, "C", learners=["x"])
    done = cli("evaluate-styles", "--format", "json")
    rows = {row["model"]: row for row in done.rows}
    assert list(done.rows[0])[:5] == ["model", "accuracy", "low", "high", "kappa"]
    assert (rows["read-the-answers"]["correct"], rows["read-the-answers"]["accuracy"]) == (12, 1)
    assert {
        "ensemble",
        "svm",
        "naive-bayes",
        "knn",
        "mlp",
        "decision-tree",
        "majority-class",
    } < set(rows)
    assert "on A, B." in done.err
    assert "leakage" in done.err
    assert len(cli("evaluate-styles", "--matrix", "dimensions", "--format", "json").rows) == 9 * 16

    alone = cli("evaluate-styles", "--course", "A", "--course", "a")
    assert (alone.code, alone.out) == (1, "")
    assert "and 6 have" in alone.err


def test_the_command_explains_an_empty_workspace(cli):
    done = cli("evaluate-styles")
    assert done.code == 1
    assert "no independent labels" in done.err


def test_every_tab_of_the_page_draws(workspace, page):
    make_course(workspace, **NO_SIGNAL)
    app = page("style_model")
    assert "no better than the baselines" in page_text(app)
    assert "agree with its own repeat" in page_text(app)
    assert len(app.get("vega_lite_chart")) == 4 + 1
    for tab, words in {
        "Confusion matrices": "By gender",
        "Accuracy": "McNemar",
        "All figures": "Reported by the paper",
        "Votes": "no ILS result",
        "Settings": "fuzzy levels",
    }.items():
        app.session_state["style model tab"] = tab
        assert not app.run().exception
        assert words in page_text(app)


def test_the_page_saves_the_papers_way_and_refuses_breakpoints_out_of_order(workspace, page):
    course = make_course(workspace, **NO_SIGNAL)
    app = page("style_model")

    def run():
        app.session_state["style model tab"] = "Settings"
        assert not app.run().exception

    run()
    app.radio[0].set_value("ensemble")
    next(button for button in app.button if button.label.startswith("Save")).click()
    run()
    assert profiles(course.view())["source"].iloc[-1] == "ensemble"
    app.number_input[1].set_value(60)
    run()
    assert "must rise" in page_text(app)


def test_the_page_says_why_it_has_no_matrix(workspace, page):
    make_course(workspace, styles=[short("a", "abab")])
    app = page("style_model")
    assert "no independent labels" in page_text(app)
    assert "so these are simulated pupils" in page_text(app)
