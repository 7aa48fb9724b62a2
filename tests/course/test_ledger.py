import io

import pandas as pd
import pypdf
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from analytics import api
from analytics.attention.reasons import MISSING, reasons
from analytics.cohorts.summary import COUNTS, summarise
from analytics.course.items import items
from analytics.course.ledger import work
from analytics.learner_page.course_map import course_map
from analytics.learners import work_and_marks as work_section
from analytics.progress.stalls import lesson_grid
from tests.builders import make_course, make_view
from tests.messages.one import draft
from tests.weekly_class import NAMES, date_of, log, marks, on

ESSAY = {"resource_id": "essay", "title": "Essay", "kind": "assignment", "due": on(10, 0)}


def did(learner, action, day, item="essay", hour=10):
    return {"learner_id": learner, "resource_id": item, "action": action, "time": on(day, hour)}


def bens(*deeds, essay=ESSAY, **tables):
    """Everyone else hands the essay in on day 9."""
    others = [did(name, "submit", 9) for name in NAMES if name != "ben"]
    events = log(21) + others + [did("ben", *deed) for deed in deeds]
    view = make_view(learners=NAMES, events=events, resources=[essay], now=on(21), **tables)
    [row] = work(view, "ben").itertuples()
    return row.state, None if pd.isna(row.time) else row.time.date(), row.late, row.missing


@pytest.mark.parametrize(
    ("deeds", "state", "day", "late", "missing"),
    [
        ([], "not opened", None, False, True),
        ([("view", 3), ("view", 12)], "opened", 3, False, True),
        ([("view", 3), ("complete", 3)], "opened", 3, False, True),
        ([("attempt", 4)], "started", 4, False, True),
        ([("upload", 8)], "uploaded", 8, False, False),
        ([("upload", 8), ("submit", 10, "essay", 23)], "handed in", 10, False, False),
        ([("upload", 8), ("submit", 11)], "handed in", 11, True, False),
        ([("submit", 8), ("retract", 9)], "started", 9, False, True),
        ([("submit", 8), ("retract", 9), ("upload", 12)], "uploaded", 12, True, False),
    ],
)
def test_the_states_of_a_task(deeds, state, day, late, missing):
    assert bens(*deeds) == (state, day and date_of(day), late, missing)


def test_a_mark_or_an_excuse_settles_a_task():
    row = {"learner_id": "ben", "assessment_id": "essay"}
    assert bens(("submit", 9), scores=[row | {"score": 6, "time": on(15)}]) == (
        "marked", date_of(9), False, False,
    )  # fmt: skip
    assert bens(scores=[row | {"score": 0}]) == ("marked", None, False, False)
    assert bens(scores=[row | {"excused": True}]) == ("excused", None, False, False)


def test_nothing_is_missing_before_it_is_due_or_before_the_learner_joined():
    assert bens(essay=ESSAY | {"due": on(25, 0)})[-1] is False
    roster = [*NAMES, {"learner_id": "new", "joined": on(12)}]
    events = log(21) + [did(name, "submit", 9) for name in NAMES]
    assert not work(make_view(learners=roster, events=events, resources=[ESSAY]))["missing"].any()


def test_where_the_log_shows_no_hand_ins_nothing_is_missing():
    looks = [did(name, "view", 9) for name in NAMES[2:]]
    view = make_view(events=log(21) + looks, resources=[ESSAY])
    assert not work(view)["missing"].any()


@pytest.mark.parametrize("source", ["log", "marks"])
def test_whoever_did_one_groups_copy_owes_no_other(source):
    sat = {name: f"Group {1 + n % 2} Test" for n, name in enumerate(NAMES)}
    roster = [{"learner_id": name, "group": title[:7]} for name, title in sat.items()]
    sat["ben"] = "Group 1 Test"
    if source == "log":
        del sat["di"]
        tests = [ESSAY | {"resource_id": title, "title": title} for title in set(sat.values())]
        deeds = [did(name, "submit", 9, title) for name, title in sat.items()]
        view = make_view(learners=roster, events=log(21) + deeds, resources=tests, now=on(21))
    else:
        scores = [{"learner_id": who, "assessment_id": of, "score": 70} for who, of in sat.items()]
        view = make_view(learners=roster, scores=scores, now=on(21))
    owed = [["di", "Group 2 Test"]] * (source == "log")
    assert work(view).query("missing")[["learner_id", "title"]].to_numpy().tolist() == owed
    assert api.plan(view)[["learner_id", "title"]].to_numpy().tolist() == owed


@pytest.mark.parametrize(("left", "came", "owed"), [(2, 4, True), (1, 4, False), (7, 3, False)])
def test_undated_work_is_owed_once_half_of_those_still_coming_did_it(left, came, owed):
    events = log(42, lambda learner, day: day > 3 and learner in NAMES[:left])
    events += [did(name, "submit", 30) for name in NAMES[-came:]]
    view = make_view(events=events, resources=[ESSAY | {"due": None}], now=on(42))
    assert work(view)["missing"].sum() == (10 - came) * owed


def test_a_learners_map_counts_only_what_is_theirs_to_do():
    kinds = {"Essay": "assignment", "News": "forum"}
    kinds |= {
        f"Group {n} {what}": kind
        for n in (1, 2)
        for what, kind in (("MCQ", "test"), ("Poster", "assignment"))
    }
    events = [did(name, "view", 1, f"Group {1 + n // 4} MCQ") for n, name in enumerate(NAMES[:8])]
    events += [did("ada", "submit", 2, "Essay"), did("ben", "view", 2, "Essay")]
    resources = [{"resource_id": id_, "kind": kind, "position": 1} for id_, kind in kinds.items()]
    view = make_view(learners=NAMES, events=events, resources=resources)
    counted = {item.title: item.status for item in course_map(view, "ben") if item.can_be_done}
    assert counted == {"Essay": "opened", "Group 1 Poster": "new"}


def test_roles_and_units():
    opened = {
        "Lecture 1": 0, "Lab 1 Upload": 2, "Reading list": 1, "News": 0, "Lecture 2": 14,
        "Lab 2 Upload": 15, "Exam tips": 40,
    }  # fmt: skip
    kinds = {"Lab 1 Upload": "assignment", "Lab 2 Upload": "assignment", "News": "forum"}
    view = make_view(
        events=[(name, title, on(day)) for title, day in opened.items() for name in NAMES],
        resources=[{"resource_id": i, "kind": kind, "listed": False} for i, kind in kinds.items()],
        scores=marks("Oral", 20),
    )
    assert items(view).set_index("title")[["role", "unit"]].T.to_dict("list") == {
        "Lecture 1": ["material", "Lab 1 and Lecture 1"],
        "Reading list": ["material", "Lab 1 and Lecture 1"],
        "Lab 1 Upload": ["task", "Lab 1 and Lecture 1"],
        "Lecture 2": ["material", "Lab 2 and Lecture 2"],
        "Lab 2 Upload": ["task", "Lab 2 and Lecture 2"],
        "Exam tips": ["material", "Exam tips"],
        "News": ["place", "News"],
        "Oral": ["task", "Oral"],
    }


def test_the_work_command(workspace, cli):
    events = log(21) + [did(name, "submit", 9) for name in NAMES if name != "ben"]
    make_course(workspace, events=events, resources=[ESSAY])
    rows = cli("work", "--course", "Class", "--format", "json").rows
    assert [row["learner_id"] for row in rows if row["missing"]] == ["ben"]
    [early] = cli(
        "work", "--course", "Class", "--learner", "ben", "--as-of", date_of(10), "--format", "json"
    ).rows
    assert (early["title"], early["state"], early["missing"]) == ("Essay", "not opened", False)
    assert "handed in" in cli("work", "--course", "Class").out
    assert "no learner" in cli("work", "--course", "Class", "--learner", "zed").err


TASKS = [
    {"resource_id": f"t{n}", "title": f"Task {n}", "kind": "assignment", "lesson": f"Unit {n}"}
    | {"required": True, "position": n, "due": on(6 * n, 0)}
    for n in (1, 2, 3)
]
ACTIONS = ("view", "attempt", "upload", "submit", "retract")


@settings(max_examples=6, phases=[Phase.generate])
@given(
    st.dictionaries(
        st.tuples(
            st.sampled_from(NAMES[:3]), st.sampled_from(["t1", "t2", "t3"]), st.integers(0, 20)
        ),
        st.sampled_from(ACTIONS),
        min_size=6,
        max_size=20,
    )
)
@pytest.mark.slow
def test_every_output_agrees_with_the_ledger(deeds):
    keen = [did(name, "submit", 1, task["resource_id"]) for name in NAMES[3:] for task in TASKS]
    events = [did(who, action, day, task) for (who, task, day), action in deeds.items()]
    view = make_view(learners=NAMES, events=log(22) + keen + events, resources=TASKS, now=on(22))
    progress = api.learner_completion(view).set_index("learner_id")
    pdf = pypdf.PdfReader(io.BytesIO(api.learner_reports(view, NAMES[:3])))
    for row, (name, page) in enumerate(zip(NAMES, pdf.pages, strict=False)):
        is_in = dict.fromkeys(["t1", "t2", "t3"], False)
        for (who, task, _), action in sorted(deeds.items()):
            if who == name and action in ("upload", "submit", "retract"):
                is_in[task] = action != "retract"
        tasks = work(view, name).set_index("resource_id")
        assert tasks["state"].isin(["uploaded", "handed in"]).to_dict() == is_in
        assert (~tasks["missing"]).to_dict() == is_in

        missing = list(tasks["title"][tasks["missing"]])
        assert progress.loc[name, "done"] == 3 - len(missing)
        assert list(lesson_grid(view).loc[name] != "Done") == list(tasks["missing"])
        stated = [reason for reason in reasons(view).get(row, ()) if reason.kind == MISSING]
        assert sum(len(reason.keys) for reason in stated) == len(missing)
        asked_for = draft(view, name).partition("Still to come")[2].partition("\n")[0]
        assert [title for title in tasks["title"] if title in asked_for] == missing
        assert list(work_section(view, name).query("result == 'Missing'")["title"]) == missing
        assert page.extract_text().count(" Missing") == len(missing)
        steps = set(api.plan(view, name, top=30)["title"])
        assert [title for title in tasks["title"] if title in steps] == missing
        ticked = {item.resource_id for item in course_map(view, name) if item.status == "done"}
        assert {task: task in ticked for task in is_in} == is_in
    today = dict(zip(COUNTS, summarise(view)[0]["days"][-1], strict=True))
    assert (
        today["completed"] == (~work(view)["missing"]).groupby(work(view)["learner_id"]).all().sum()
    )
