"""Groups, surveys and trials for an administrator, who may see totals but no individual."""

import re
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pytest

import streamlit_app
from analytics import api, compare, surveys, trial
from analytics.compare.charts import spread_picture
from analytics.compare.courses import _after
from analytics.course import aggregate
from analytics.errors import NotAllowed, NotEnoughData
from analytics.output import theme
from analytics.sign_in import SignIn
from analytics.store import members
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from analytics.trial.charts import finishing_chart
from pages.shell import gate
from tests import builders
from tests.builders import make_course, page_text

pytestmark = pytest.mark.slow

SIZES = {"large": 21, "larger": 31, "small": 11, "tiny": 3}
GROUPS = [group for group, size in SIZES.items() for _ in range(size)]
MARKS = np.random.default_rng(0).uniform(30, 90, len(GROUPS)).round(5)
COMMENT = "My parents are splitting up"
HEAD = "head@example.org"


@pytest.fixture
def school(workspace, set_clock):
    """Two courses, in which every learner has a mark that nobody else has."""
    today, ids = date.today(), [f"pupil-{n}" for n in range(len(GROUPS))]
    for name in ("9A", "9B"):
        course = make_course(
            workspace,
            name,
            subject="Maths",
            term=name,
            learners=[{"learner_id": i, "group": g} for i, g in zip(ids, GROUPS, strict=True)],
            resources=[{"resource_id": page, "required": True} for page in "xy"],
            events=[
                (who, page, str(today - timedelta(n % 9)))
                for n, who in enumerate(ids)
                for page in "xy"[: 1 + n % 2]
            ],
            scores=[
                {"learner_id": who, "assessment_id": item, "score": mark, "time": str(day)}
                for item, marks, day in (
                    ("exam", MARKS, today),
                    ("mock", MARKS[::-1], today - timedelta(1)),
                )
                for who, mark in zip(ids, marks, strict=True)
            ],
            answers=[
                {"learner_id": who, "survey": "Poll", "response": n, "position": at}
                | {"question": f"Question {at}", "answer": answer}
                for n, who in enumerate(ids)
                for at, answer in enumerate([str(1 + n % 5), COMMENT])
            ],
        )
        set_clock(f"{today} 00:00")  # today's marks are then the trial's
        trial.start_trial(course, today + timedelta(30), "marks", seed=1)
        set_clock(f"{today} 12:00")
    return workspace


def view_for_head(school, name="9A"):
    return Workspace(school.path, Viewer(HEAD, "administrator")).course(name).view()


def own_values_in(text):
    numbers = {round(float(found), 5) for found in re.findall(r"\d+\.\d{3,}", text)}
    return numbers & set(MARKS) | set(
        re.findall(f"pupil-|l-[0-9a-f]{{10}}|{COMMENT.lower()}", text.lower())
    )


def test_no_result_holds_a_learners_value_or_a_small_group(school):
    def results(first, second):
        design, exam = compare.StudyDesign(), ["exam"]
        return [
            compare.compare_by_name([first], "group", exam, "Poll", design),
            compare.compare_by_name([first, second], "term", exam, None, design),
            compare.compare_by_name(
                [first], None, ["exam", "mock"], None, compare.StudyDesign("paired")
            ),
            trial.trial_result(first).main,
        ]

    own = results(*(school.course(name).view() for name in ("9A", "9B")))
    heads = results(view_for_head(school), view_for_head(school, "9B"))
    assert all(own_values_in(repr(study)) for study in own)
    assert not any(own_values_in(repr(study)) for study in heads)
    assert [one.sample.name for one in heads[0].spreads["Mark: exam"]] == ["large", "larger"]
    assert heads[0].pairs[0].a.mean == pytest.approx(MARKS[:21].mean())
    assert [study.pairs for study in heads[1:]] == [study.pairs for study in own[1:]]


def test_cuts_at_two_days_never_differ_by_a_few_joiners(workspace, set_clock):
    """Twelve start the course and then one joins each day, so a day's cut could single one out."""
    set_clock("2025-03-01 12:00")
    days = [0] * 12 + list(range(1, 24))
    joined = {f"p{n}": str(date(2025, 1, 6) + timedelta(day)) for n, day in enumerate(days)}
    make_course(
        workspace,
        "9A",
        learners=[{"learner_id": who, "joined": day} for who, day in joined.items()],
        events=[(who, "x", day) for who, first in joined.items() for day in (first, "2025-02-28")],
    )

    def counted(view):
        cut = aggregate(lambda view, day: len(_after(view, day).learners))
        return [cut(view, day) for day in (1, 10, 11, 12, 30)]

    assert counted(workspace.course("9A").view()) == [12, 21, 22, 23, 35]
    # The joiners of days 1 to 10 count from day 1, and the other thirteen from day 11.
    assert counted(view_for_head(workspace)) == [12, 22, 22, 35, 35]


def test_the_api_gives_the_teachers_totals(school):
    own, head = school.course("9A").view(), view_for_head(school)
    assert api.trial_result(head).table[:2].equals(api.trial_result(own).table[:2])
    assert api.survey_metrics(head, "Poll").equals(api.survey_metrics(own, "Poll"))
    assert api.survey_questions(head, "Poll")["question"].tolist() == ["Question 0"]


def test_finishing_is_drawn_by_the_week(school):
    def days(view):
        study = compare.compare_by_name(
            [view], "group", ["time_to_complete"], None, compare.StudyDesign()
        )
        charts = finishing_chart(view), spread_picture(study, "Time to complete").chart
        tables = [rows for chart in charts for rows in theme.spec_of(chart)["datasets"].values()]
        return {row["day"] for rows in tables for row in rows if "day" in row}

    assert days(view_for_head(school)) <= {0, 7, 14}
    assert 8 in days(school.course("9A").view())


def test_rows_of_learners_are_refused(school):
    head = view_for_head(school)
    for rows in (
        trial.assigned,
        compare.course_measures(head)[0].read,
        lambda view: surveys.responses(view, "Poll"),
        lambda view: surveys.metric_scores(view, "Poll"),
    ):
        with pytest.raises(NotAllowed):
            rows(head)


def test_nothing_is_said_of_small_arms(workspace):
    course = make_course(workspace, "9A", learners=list("abcdefghijkl"))
    trial.start_trial(course, date.today() + timedelta(30))
    for result in (trial.trial_result, trial.design_sentence):
        with pytest.raises(NotEnoughData, match="too small to show"):
            result(view_for_head(workspace))


@pytest.mark.parametrize("role", ["teacher", "administrator"])
def test_the_pages_answer_and_only_a_teachers_draw_dots(school, monkeypatch, page, role):
    members.add_member(school, HEAD, role, ["9A", "9B"] if role == "teacher" else [])
    monkeypatch.setattr(
        streamlit_app, "SIGN_IN", SignIn("https://s.example/oauth2callback", *"abcd")
    )
    monkeypatch.setattr(gate, "signed_in_email", lambda: HEAD)

    def check(app, words, dots):
        assert not app.exception
        assert words in page_text(app) and "permission" not in page_text(app)
        tables = [
            pa.ipc.open_stream(data.data.data).read_pandas()
            for chart in app.get("vega_lite_chart")
            for data in chart.proto.datasets
        ]
        assert tables
        assert any("value" in table for table in tables) == (dots and role == "teacher")
        tables += builders.tables(app)
        sent = page_text(app) + "".join(table.to_csv() for table in tables)
        assert role == "teacher" or not own_values_in(sent)

    app = page("compare", course="9A")
    app.multiselect[0].set_value(["Mark: exam"]).run()
    check(app, "Mark: exam", dots=True)

    def compared(whom):
        return app.selectbox("compare whom 9A").select(whom).run()

    check(compared("One mark with another"), "66 learners", dots=True)
    compared("With other courses").multiselect[0].set_value(["9B"]).run()
    check(app.multiselect[1].set_value(["Mark: exam"]).run(), "132 learners", dots=True)
    check(compared("Whole terms"), "132 learners", dots=True)

    def on_tab(name, details):
        app.session_state["compare tab"], app.session_state[details] = name, True
        return app.run()

    check(on_tab("Surveys", "Details open"), "66 people answered", dots=False)
    check(on_tab("Trial", "compare details"), "33 to course order", dots=True)
    for measure in ("Lessons completed", "Minutes per lesson", "Days to finish"):
        app.selectbox[-1].select(measure)
        check(on_tab("Trial", "compare details"), "for interest", dots=False)
