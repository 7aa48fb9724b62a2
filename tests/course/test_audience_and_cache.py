from dataclasses import dataclass, replace

import pandas as pd
import pytest

from analytics import api
from analytics.course import aggregate, kept
from analytics.course.ledger import ledger
from analytics.errors import NotAllowed
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from tests.builders import make_course
from tests.weekly_class import NAMES, date_of, log, marks

TABLES = (
    "learners", "enrolled", "traits", "events", "submissions", "scores", "totals", "outcomes",
    "styles", "answers", "entries", "earlier", "linked", "only", "attendance", "question_marks",
)  # fmt: skip
BY_LEARNER = (
    "attention", "work", "recommend", "plan", "score_table", "learner_completion", "style_list",
    "opened", "learner_reports", "class_report",
)  # fmt: skip


@pytest.fixture
def course(workspace):
    return make_course(workspace, learners=NAMES, events=log(14), scores=marks("Essay", 4))


def as_administrator(workspace, **rights):
    viewer = Viewer("head@example.org", "administrator", **rights)
    return Workspace(workspace.path, viewer).course("Class")


def test_a_viewer_of_totals_is_handed_no_learner_by_any_road(course, workspace):
    theirs = as_administrator(workspace)
    for view in (theirs.view(), theirs.whole()):
        assert view.head_count.learners == 10
        for name in TABLES:
            with pytest.raises(NotAllowed):
                getattr(view, name)
    for name in BY_LEARNER:
        with pytest.raises(NotAllowed):
            getattr(api, name)(theirs.view())
    for ask in (theirs.for_research, theirs.people):
        with pytest.raises(NotAllowed):
            ask()
    assert api.completion_summary(theirs.view())["learners"].tolist() == [10]


def test_a_viewer_of_totals_cannot_subtract_two_replays(workspace):
    joiner = {"learner_id": "new", "joined": str(date_of(9))}
    course = make_course(workspace, learners=[*NAMES, joiner], events=log(14))
    before, after = (course.view(date_of(day)).head_count.learners for day in (9, 10))
    assert after - before == 1
    theirs = as_administrator(workspace)
    for replay in (theirs.view, theirs.view().at):
        with pytest.raises(NotAllowed, match="differ by one"):
            replay(date_of(9))


def test_an_aggregate_cannot_return_learners(course, workspace):
    with pytest.raises(TypeError, match="row per learner"):
        aggregate(lambda view: view.learners)(as_administrator(workspace).view())


def test_every_view_of_an_outsider_hides_small_groups(course, workspace):
    theirs = as_administrator(workspace, sees_names=True)
    for view in (theirs.view(), theirs.whole(), theirs.for_research(), theirs.view(date_of(9))):
        assert view.audience.min_group == 10


def test_no_caller_can_change_what_the_next_one_gets(course):
    view = course.view()
    before = api.attention(view).copy()
    for array in (api.opened(view), ledger(view).missing):
        with pytest.raises(ValueError, match="read-only"):
            array[:] = True
    for table in (view.events, view.learners, view.scores, api.attention(view), api.work(view)):
        table.loc[:, "learner_id"] = "ben"
    view = course.view()
    for table in (view.events, view.learners, view.scores, api.work(view)):
        assert set(table["learner_id"]) == set(NAMES)
    pd.testing.assert_frame_equal(api.attention(view), before)


@dataclass(frozen=True)
class Pooled:
    pool: tuple[str, ...] = ()


def test_a_kept_result_follows_the_courses_that_it_pools(course, workspace):
    @kept
    def pooled_learners(view):
        return pd.DataFrame({"n": [sum(len(other.learners) for other in view.linked.values())]})

    other = make_course(workspace, "Other", learners=["x"])
    course.save(Pooled((other.course_id,)))
    assert pooled_learners(course.view())["n"][0] == 1
    make_course(workspace, "Other", learners=["y"])
    assert pooled_learners(replace(course.view()))["n"][0] == 2
