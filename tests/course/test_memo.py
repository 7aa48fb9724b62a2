"""A result outlasts a change only if a fresh load would give the same."""

import inspect
import pickle
import pkgutil
import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import fields, is_dataclass, replace
from datetime import date, datetime, timedelta
from importlib import import_module
from multiprocessing import get_context
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import analytics
from analytics.attention import attention
from analytics.course import CourseView, cache, cached, clock
from analytics.course.ledger import ledger
from analytics.demo.simulate import Scenario, simulate
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.output import theme
from analytics.store import database, entries, imports, personal_data
from analytics.store.load import load
from analytics.store.workspace import Workspace
from tests.builders import batch, make_course, make_view

pytestmark = pytest.mark.slow

MORNING = datetime(2025, 10, 2, 9)
# These hold no analysis of a view, or only benchmarks, whose results include their own timings.
LEFT_OUT = ("analytics.__", "analytics.cli", "analytics.store", "analytics.papers")


def every_analysis():
    """All that is `cached` and needs nothing but a view, found so that a new one is tested too."""
    found = {}
    for module in pkgutil.walk_packages(analytics.__path__, "analytics."):
        if not module.name.startswith(LEFT_OUT):
            for one in vars(import_module(module.name)).values():
                if getattr(one, "__code__", None) is ledger.__code__:
                    _, *rest = inspect.signature(one).parameters.values()
                    if all(other.default is not other.empty for other in rest):
                        found[f"{one.__module__}.{one.__name__}"] = one
    return dict(sorted(found.items()))


def plain(value):
    """Something that `==` compares in full."""
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.to_csv()
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, CourseView):
        return value.fingerprint, plain(dict(value.entries))
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in fields(value)]
    if hasattr(value, "to_dict"):
        return theme.spec_of(value).get("datasets")
    return plain(vars(value)) if hasattr(value, "__dict__") else repr(value)


def outcome(analysis, view):
    try:
        return plain(analysis(view))
    except AnalyticsError as error:
        return str(error)


def change(path, kind, now, who, what):
    with patch.object(clock, "instant", now.astimezone):
        course = Workspace(path).course("Class")
        view = course.whole()
        saved = {
            "note": entries.FollowUp(who, now, "contacted", now.date() + timedelta(7), "[]", "Hi"),
            "no notes": entries.FollowUp.removal(),
            "template": entries.MessageTemplate("Mine", "Hello", str(now)),
            "pin": entries.Choice(None, what, "pin", now),
            "link": entries.Link(who, str(now)),
            "arm": entries.Assignment(who, "course-order", now, date(2025, 12, 1)),
            "material": entries.WrittenMaterial(what, "Read this", ""),
            "click": entries.Event(who, what, "complete", now),
            "mark": entries.Mark(who, view.assessments["assessment_id"].iloc[0], 1, 10, now),
            "style": entries.StyleResult(who, "short", now, 1, 1, -1, -1),
            "answer": entries.SurveyAnswer(who, "Mood", now, 1, "Happy?", "4"),
            "staff": entries.PersonCorrection(who, role="staff"),
            "resource": entries.ResourceCorrection("0 first", "Extra"),
            "settings": replace(view.settings, finish_share=0.3),
        }
        if kind == "import":
            imports.add(course, [batch(events=[(who, what, str(now))], file_name=f"{now}.csv")])
        elif kind == "undo":
            imports.undo(course, imports.past_imports(course).iloc[-1, 0])
        elif kind == "erase":
            personal_data.erase(course, who, None)
        elif kind != "midnight":
            course.save(saved[kind])


KINDS = [
    "note", "no notes", "template", "pin", "link", "arm", "material", "click", "mark", "style",
    "answer", "staff", "resource", "settings", "import", "undo", "erase", "midnight",
]  # fmt: skip


@pytest.mark.parametrize("seed", [0])
def test_after_any_changes_every_analysis_equals_that_of_a_fresh_load(workspace, set_clock, seed):
    draw, now, analyses = random.Random(seed), MORNING, every_analysis()
    assert len(analyses) > 100
    set_clock(now)
    made = simulate(
        Scenario(learners=12, resources=16, today=now.date(), trial_share=0.5, seed=seed)
    )
    with workspace.filling("Class") as course:
        imports.add(course, made.batches)
        course.save(made.settings, made.trial)
    inherited = 0
    with ProcessPoolExecutor(1, get_context("spawn")) as elsewhere:
        for kind in ["note", *draw.sample(KINDS, len(KINDS))]:
            asked = {name: analyses[name] for name in draw.sample(list(analyses), 12)}
            view = course.view()
            for analysis in asked.values():
                outcome(analysis, view)
            who = draw.choice(list(view.enrolled["learner_id"]))
            what = draw.choice(list(view.resources["resource_id"]))
            now += timedelta(hours=24 if kind == "midnight" else 0.2)
            step = change, workspace.path, kind, now, who, what
            elsewhere.submit(*step).result() if draw.random() < 0.5 else change(*step[1:])
            set_clock(now)

            view = course.view()
            inherited += len(view.memo)
            found = {name: outcome(analysis, view) for name, analysis in asked.items()}
            cache._stored_once.cache_clear()
            with database.read(course.files) as stored:
                fresh = load(stored, "Class").view.latest()
            assert plain(view) == plain(fresh), kind
            for name, analysis in asked.items():
                assert found[name] == outcome(analysis, fresh), f"{name} after {kind}"
    assert inherited > 200


def test_a_note_redoes_only_what_read_the_notes(workspace, monkeypatch):
    course = make_course(workspace, events=[("ada", "a", "2025-03-03"), ("ben", "a", "2025-03-04")])
    book = ledger(course.view())
    assert attention(course.view())["follow_up"].isna().all()
    monkeypatch.setattr("analytics.store.load.select", None)
    course.save(entries.FollowUp("ada", course.now(), "contacted", None, "[]", None))
    assert ledger(course.view()) is book
    assert attention(course.view())["follow_up"].dropna().tolist() == ["contacted"]


@cached
def _notes(view):
    if view.entries["followups"].empty:
        raise NotEnoughData("No notes.")
    return len(view.entries["followups"])


@cached
def _caught(view):
    try:
        return _notes(view)
    except NotEnoughData:
        return 0


@cached
def _later(view):
    return lambda: _caught(view)


@cached
def _copy(view):
    return replace(view, course="Copy")


@pytest.mark.parametrize(
    "count",
    [
        _caught,
        lambda view: _later(view)(),
        lambda view: _caught(_copy(view)),
        cached(lambda view: _later(view)()),
        cached(lambda view: _caught(replace(view, course="Copy"))),
    ],
    ids=["through an error", "afterwards", "from a kept copy", "from one who kept", "from a copy"],
)
def test_reading_counts_however_it_is_done(workspace, count):
    course = make_course(workspace, learners=["ada"])
    for notes in range(3):
        _later(course.view())()
        assert count(course.view()) == notes
        course.save(entries.FollowUp("ada", course.now(), "note", None, "[]", "Spoke"))


def test_the_order_of_categories_counts():
    view = make_view(events=[("ada", "a", "2025-03-03"), ("ada", "b", "2025-03-04")])
    ids = view.events["resource_id"].cat.reorder_categories(["b", "a"])
    assert "events" in replace(view, events=view.events.assign(resource_id=ids)).changed_since(view)


def test_a_view_travels_without_the_one_it_was_made_from():
    view = make_view(learners=[{"learner_id": "ada", "name": "Secret Name"}])
    without = cached(lambda view: replace(view, learners=view.learners[:0].assign(name="")))(view)
    assert list(pickle.loads(pickle.dumps(without)).entries) == list(view.entries)
    assert type(pickle.loads(pickle.dumps(without)).entries) is dict
