from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from analytics import api
from analytics.cohorts.characteristics import NEITHER, sides
from analytics.cohorts.gaps import gap_table
from analytics.cohorts.pooling import Place, counted_sides
from analytics.course import Audience, CourseSettings
from analytics.errors import AnalyticsError
from analytics.store import members
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from benchmarks.gaps import School, simulated
from tests.builders import make_course, page_text

HEAD = Viewer("head@example.org", "administrator")


def open_to_all(results):
    return [Place()] * (results["course"].max() + 1)


def test_gaps_and_their_errors_agree_with_statsmodels():
    results, labels = simulated(School(112, 3, planted=12), np.random.default_rng(1))
    ours = gap_table(results, labels, open_to_all(results)).set_index(["characteristic", "measure"])
    for name, both in (("free meals", ["yes", "no"]), ("deprivation", ["1", "5"])):
        rows = results.assign(first=(labels[name] == both[0]) * 1.0)[labels[name].isin(both)]
        rows = rows[rows.groupby("course")["first"].transform("nunique") == 2]
        for measure in ("pass_rate", "average", "attendance"):
            model = smf.ols(f"{measure} ~ first + C(course)", rows)
            fit = model.fit(cov_type="cluster", cov_kwds={"groups": rows["person"]})
            [row] = ours.query("characteristic == @name and measure == @measure").itertuples()
            assert (row.gap, row.se) == pytest.approx((fit.params["first"], fit.bse["first"]))
            low, high = fit.conf_int().loc["first"]
            assert row.low <= low and high <= row.high


def test_a_small_group_that_all_pass_is_no_gap():
    """Nine in ten pass, so ten passes in a row come one time in three."""
    passed = np.r_[np.ones(10), np.tile([0, *[1] * 9], 30)]
    results = pd.DataFrame({"course": 0, "person": range(310), "pass_rate": passed})
    labels = pd.DataFrame({"in care": ["yes"] * 10 + ["no"] * 300})
    [row] = gap_table(
        results.assign(average=np.nan, attendance=np.nan), labels, [Place()]
    ).itertuples()
    assert row.gap / row.se > 5
    assert (row.verdict, row.low < 0) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("labels", "names", "ordered"),
    [
        (["10-20%", "0-10%", "90-100%", "Unknown"], ["0-10%", "90-100%"], True),
        (["0-35"] * 20 + ["35-55"] * 9 + ["55<="], ["0-35", "35-55 and above"], True),
        (["High", "Low", "Medium"], ["Low", "High"], True),
        (["9A", "9B", "10A"], ["9A", "9B", "10A"], False),
        (["Y", "Y", "N"], ["Y"], False),
        (["male", "male", "female", None], ["female"], False),
    ],
)
def test_which_groups_get_a_row(labels, names, ordered):
    found = sides(pd.Series(labels, dtype="str"))
    assert (found.names, found.ordered) == (names, ordered)


@pytest.mark.parametrize("seed", range(6))
def test_no_two_choices_of_courses_differ_by_a_small_group(seed):
    rng, courses = np.random.default_rng(seed), 5
    course = np.repeat(np.arange(courses), rng.integers(4, 45, courses))
    person = np.concatenate([rng.choice(90, n, replace=False) for n in np.bincount(course)])
    names = ["a", "b", "c", None] if seed % 2 else ["1", "2", "3", None]
    found = sides(pd.Series(rng.choice(names, 90, p=[0.3, 0.35, 0.3, 0.05])[person], dtype="str"))
    shelves, counted = rng.integers(0, 2, (courses, 2)), []
    for size in range(1, courses + 1):
        for chosen in combinations(range(courses), size):
            places = [Place(at in chosen, Audience(6), (0, *shelves[at])) for at in range(courses)]
            side = counted_sides(found, course, person, places)
            counted.append(np.where(np.isin(course, chosen), side, NEITHER))
    assert (counted[-1] != NEITHER).any()
    for one, other in combinations(counted, 2):
        for at in range(len(found.names)):
            assert not 0 < len(set(person[(one == at) ^ (other == at)])) < 6


def add_class(workspace, name, theirs, mark, *, first=0, **facts):
    """Twenty learners, of whom `theirs` have free meals and that mark. The rest have 60 or 80."""
    ids = [f"p{n}" for n in range(first, first + 20)]
    return make_course(
        workspace,
        name,
        learners=[{"learner_id": who, "email": f"{who}@example.org"} for who in ids],
        traits=[
            {"learner_id": who, "trait": "Free meals", "value": "Y" if n < theirs else "N"}
            for n, who in enumerate(ids)
        ],
        scores=[
            {"learner_id": who, "assessment_id": "Test", "max_score": 100}
            | {"score": mark if n < theirs else (60, 80)[n % 2]}
            for n, who in enumerate(ids)
        ],
        **facts,
    )


def average_gap(workspace, *courses):
    return api.gaps(workspace, courses).set_index("measure").loc["average"]


def test_subtracting_two_choices_recovers_a_small_group_only_for_its_teacher(workspace):
    for at, (name, theirs, mark) in enumerate((("A", 6, 40), ("B", 6, 40), ("C", 2, 12))):
        add_class(workspace, name, theirs, mark, first=20 * at, subject="Maths")

    def subtracted(viewer):
        whole, part = average_gap(viewer, "A", "B", "C"), average_gap(viewer, "A", "B")
        return (whole.figure * whole.learners - part.figure * part.learners) / 2

    head = Workspace(workspace.path, HEAD)
    assert subtracted(workspace) == pytest.approx(12)
    assert pd.isna(subtracted(head))
    assert average_gap(head, "A", "B").verdict == average_gap(head, "C").verdict == "hidden"
    # Each class has its own gap, weighted by its two groups' sizes: 6 × 14 / 20 and 2 × 18 / 20.
    whole, by_hand = average_gap(head), np.average([-30, -30, -58], weights=[4.2, 4.2, 1.8])
    assert (whole.learners, whole.gap, whole.verdict) == (14, round(by_hand), "different")
    # Whoever teaches A and B could take them from the whole.
    members.add_member(workspace, HEAD.email, "administrator", ["A", "B"])
    assert average_gap(Workspace(workspace.path, HEAD)).learners == 12


def test_gaps_open_no_course_that_has_not_changed(workspace, monkeypatch):
    add_class(workspace, "A", 10, 30)
    first = average_gap(workspace)
    monkeypatch.setattr("analytics.store.database.read", None)
    monkeypatch.setattr("analytics.store.course.Course.view", None)
    assert average_gap(Workspace(workspace.path, HEAD)).gap == round(first.gap) == -40


def test_one_person_in_many_courses_is_one_person(workspace):
    for name in "ABC":
        add_class(workspace, name, 4, 10)
    row = average_gap(workspace)
    assert (row.learners, row.people, round(row.gap), row.verdict) == (12, 4, -60, "inconclusive")
    with pytest.raises(AnalyticsError, match="two groups to compare"):
        api.gaps(Workspace(workspace.path, HEAD))


def add_marks(workspace, name, first=0):
    """Twenty learners and no class list's column. The first ten have 20, and the rest 60 or 80."""
    ids = [f"p{n}" for n in range(first, first + 20)]
    marks = [
        {"learner_id": who, "assessment_id": "Test", "max_score": 100}
        | {"score": 20 if n < 10 else (60, 80)[n % 2]}
        for n, who in enumerate(ids)
    ]
    learners = [{"learner_id": who, "email": f"{who}@example.org"} for who in ids]
    make_course(workspace, name, learners=learners, scores=marks)


def test_one_class_list_serves_its_learners_other_courses(workspace, cli):
    add_class(workspace, "Maths", 10, 40)
    add_marks(workspace, "Art")
    add_marks(workspace, "Strangers", first=10)  # only half of them take Maths
    row = average_gap(workspace)
    assert (row.learners, row.people, row.courses, row.gap) == (20, 10, 2, pytest.approx(-40))
    assert average_gap(workspace, "Art").gap == pytest.approx(-50)
    assert "for want of a class list with such a column: Strangers." in cli("gaps").err
    assert average_gap(Workspace(workspace.path, HEAD), "Art").gap == -50
    # Whoever knows Art's marks by name would learn who has free meals.
    members.add_member(workspace, HEAD.email, "administrator", ["Art"])
    assert average_gap(Workspace(workspace.path, HEAD)).courses == 1


def test_what_classmates_share_is_not_called_hidden():
    results, _ = simulated(School(56, 1), np.random.default_rng(1))
    labels = pd.DataFrame({"year": results["course"].map({0: "9", 1: "10"})})
    assert gap_table(results, labels, [Place(audience=Audience(10))] * 2).empty


def test_the_command_and_the_page_never_pool_simulated_with_real(workspace, cli, page):
    add_class(workspace, "Real", 8, 30)
    add_class(workspace, "Made up", 8, 99).save(CourseSettings(simulated=True))
    result = cli("gaps", "--by", "free_meals", "--format", "json")
    assert [(row["measure"], row["gap"]) for row in result.rows] == [
        ("pass_rate", pytest.approx(-1)),
        ("average", pytest.approx(-40)),
    ]
    assert "Left out: 1 simulated course." in result.err
    assert "passing means an average of at least 50%" in result.err
    assert "never pooled" in cli("gaps", "--course", "Real", "--course", "Made up").err
    assert "Choose from: Free meals" in cli("gaps", "--by", "height").err
    app = page("courses")
    app.session_state["courses tab"] = "Gaps"
    assert "Free meals (yes): pass rate 100 points below their classmates." in page_text(app.run())
    [asked] = [box for box in app.selectbox if box.label == "Ask only about"]
    assert "before you saw" in page_text(asked.set_value("Free meals").run())


def test_no_gap_is_not_called_proof_of_none(workspace, cli):
    add_class(workspace, "A", 8, 70)
    assert "too few learners to tell whether there is a gap, in 1 comp" in cli("gaps").err


def test_numbers_that_are_only_codes_are_no_scale():
    codes = pd.Series(list("123") * 10)
    assert sides(codes.rename("Ethnicity")).names == ["1", "2", "3"]
    assert sides(codes.rename("IMD decile")).names == ["1", "3"]
