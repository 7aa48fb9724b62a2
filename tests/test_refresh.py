import pytest

from analytics.cohorts import cohort as cohorts
from analytics.demo.simulate import Scenario, simulate
from analytics.jobs import Workers
from analytics.recommend.lists import recommend
from analytics.recommend.methods.adaptive import Adaptive
from analytics.recommend.ranker import fitting
from analytics.refresh import refresh
from analytics.store import imports
from tests.builders import make_course

pytestmark = pytest.mark.slow


def never(*arguments, **options):
    pytest.fail("this should have been computed already")


@pytest.mark.parametrize("cores", [1, 2])
def test_after_a_refresh_pages_compute_nothing_and_show_the_same(workspace, monkeypatch, cores):
    simulation = simulate(Scenario(weeks=5))
    with workspace.filling("Class") as course:
        imports.add(course, simulation.batches)
        course.save(simulation.settings)
    make_course(workspace, "Empty")
    expected = recommend(simulation.view())

    assert list(refresh(workspace, Workers(cores))["course"]) == ["Class", "Empty"]
    view = workspace.course("Class").view()
    monkeypatch.setattr(fitting, "_recent_weeks", never)
    monkeypatch.setattr(cohorts, "summarise", never)
    assert len(recommend(view, learner_id=expected["learner_id"][0]))
    monkeypatch.setattr(Adaptive, "scores", never)
    assert recommend(view).equals(expected)
    assert [cohort.course for cohort in cohorts.cohorts(workspace)] == ["Class", "Empty"]


def test_only_changed_courses_are_refreshed_and_a_damaged_one_is_named(workspace, cli):
    courses = [make_course(workspace, name, learners=["a"]) for name in "ABC"]
    assert len(cli("refresh", "--cores", 1, "--format", "json").rows) == 3
    make_course(workspace, "B", learners=["b"])
    assert list(refresh(workspace)["course"]) == ["B"]
    courses[0].files.imports.write_bytes(b"damaged" * 1000)
    make_course(workspace, "C", learners=["c"])
    assert refresh(workspace)["problem"].notna().tolist() == [True, False]
