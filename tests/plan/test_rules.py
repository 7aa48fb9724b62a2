"""The five rules: on classes written by hand, on random ones, and on the real logs."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.course.items import items
from analytics.demo.simulate import Scenario, simulate
from analytics.learners import summary
from analytics.outline.grid import draft
from analytics.plan import next_steps, overview, plan
from analytics.store.workspace import Workspace
from tests.builders import make_view, real
from tests.messages.one import draft as message
from tests.weekly_class import NAMES, log, marks, on

pytestmark = pytest.mark.slow


def did(learner, title, day, action="view"):
    return {"learner_id": learner, "resource_id": title, "action": action, "time": on(day)}


def labs(weeks, ben=(), tasks=(), others=(), **tables):
    """Each week the class opens a worksheet and hands a lab in. Ben does only what is given."""
    events = [did("ben", *deed) for deed in ben] + list(others)
    uploads = [f"Lab {n + 1} Upload" for n in range(weeks)]
    for name in (name for name in NAMES if name != "ben"):
        for week, upload in enumerate(uploads):
            events += [
                did(name, f"Lab {week + 1} Worksheet", 7 * week),
                did(name, "News", 7 * week),
            ]
            events.append(did(name, upload, 7 * week + 2, "submit"))
    kinds = dict.fromkeys([*uploads, *tasks], "assignment") | {"News": "forum"}
    resources = [{"resource_id": i, "kind": kind, "listed": False} for i, kind in kinds.items()]
    now = on(7 * weeks - 4)
    return make_view(learners=NAMES, events=events, resources=resources, now=now, **tables)


def whole_labs(*numbers):
    deeds = (("Worksheet", "view"), ("Upload", "submit"))
    return [(f"Lab {n} {what}", 7 * n - 6, action) for n in numbers for what, action in deeds]


def steps(view, learner_id="ben", **options):
    return plan(view, learner_id, **options)[["title", "reason"]].to_numpy().tolist()


def test_someone_who_owes_labs_starts_with_the_first_and_still_gets_this_weeks():
    assert steps(labs(6, ben=[("News", 30), ("Lab 2 Upload", 8)]))[:3] == [
        ["Lab 1 Worksheet", "“Lab 1 Upload” is not in yet, and this comes before it"],
        ["Lab 1 Upload", "Not handed in yet"],
        ["Lab 2 Worksheet", "“Lab 2 Upload” is not in yet, and this comes before it"],
    ]
    assert steps(labs(6))[3:] == [
        ["Lab 6 Worksheet", "For this week: not opened yet"],
        ["Lab 6 Upload", "For this week: not handed in yet"],
    ]


def test_looking_at_a_task_leaves_it_in_the_plan_and_a_forum_is_never_in_one():
    view = labs(3, ben=[*whole_labs(2, 3), ("Lab 1 Worksheet", 0), ("Lab 1 Upload", 3)])
    assert steps(view, top=20) == [["Lab 1 Upload", "Opened on 11 January, but not handed in"]]
    assert plan(view, "ada").empty


def test_material_is_not_owed_for_work_that_is_already_in():
    view = labs(4, ben=[("Lab 1 Upload", 2, "submit"), *whole_labs(2, 3)])
    assert [title for title, _ in steps(view)] == [
        "Lab 4 Worksheet", "Lab 4 Upload", "Lab 1 Worksheet",
    ]  # fmt: skip


def test_a_few_early_birds_do_not_make_a_later_week_this_weeks():
    events = [did(name, f"Week {n}", 7 * n - 7) for name in NAMES[:-1] for n in (1, 2, 3)]
    events += [did(name, f"Week {n}", 3) for name in NAMES[:3] for n in (4, 13)]
    events += [did(name, "Activity", 14) for name in NAMES[:6]]
    view = make_view(learners=NAMES, events=events, now=on(16))
    assert steps(view, "ivy") == [
        ["Activity", "For this week: not opened yet"],
        ["Week 4", "Comes next: not opened yet"],
        ["Week 13", "Comes next: not opened yet"],
    ]


def test_a_box_for_late_work_is_named_to_those_who_need_it_and_settles_what_it_takes():
    box = "Late Labs 1 - 2"
    options = {"tasks": [box], "others": [did("cy", box, 22)]}
    view = labs(4, ben=whole_labs(2, 3, 4), **options)
    assert steps(view)[1:] == [["Lab 1 Upload", f"Not handed in yet; late work goes to “{box}”"]]
    assert plan(view, "ada").empty
    late = labs(4, ben=[*whole_labs(2, 3, 4), (box, 23, "submit")], **options)
    assert "Lab 1 Upload" not in set(plan(late, "ben")["title"])
    assert [api.work(one, "ben")["missing"].sum() for one in (view, late)] == [1, 0]
    assert "Lab 1 Upload" in message(view, "ben") and "Lab 1 Upload" not in message(late, "ben")
    assert "You are up to date" in message(view, "ada")


def test_an_exam_that_the_class_has_sat_cannot_still_be_done():
    sat = [did(name, "Lab exam", 4, "submit") for name in NAMES if name != "ben"]
    view = labs(4, ben=whole_labs(1, 2, 3, 4), tasks=["Lab exam"], others=sat)
    assert api.work(view, "ben")["missing"].sum() == 1 and plan(view, "ben").empty
    said = [overview.why_no_list(view, "ben"), overview.headline(view), message(view, "ben")]
    said += [*summary(view, "ben"), *next_steps(view, view.enrolled[1:2])]
    assert "up to date" not in " ".join(said).lower()


@pytest.mark.parametrize("due", [{}, {"due": on(12)}])
def test_where_no_hand_in_can_show_nobody_is_sent_back_to_a_task(due):
    quiz = {"resource_id": "Quiz", "kind": "test"} | due
    view = make_view(events=[*log(10), did("ben", "Quiz", 9)], resources=[quiz], now=on(10))
    assert steps(view) == [] and [title for title, _ in steps(view, "ada")] == ["Quiz"]


def test_missing_work_is_not_crowded_out_by_material_that_has_gone_by():
    events = log(40, lambda learner, day: learner == "ben" and 0 < day < 38)
    scores = marks("Essay", 10) + marks("Report", 24, ben=None)
    dated = [
        {"assessment_id": id_, "due": on(day, 0)} for id_, day in (("Essay", 10), ("Report", 24))
    ]
    view = make_view(events=events, scores=scores, assessments=dated, now=on(40))
    assert steps(view)[0][0] == "Report" and steps(view)[1][0] == "r01"
    order = list(items(view).sort_values("order")["title"])
    assert order[order.index("Report") - 1 :][:3] == ["r23", "Report", "r24"]


@pytest.mark.parametrize("outline", [False, True])
@pytest.mark.parametrize("keen", [3, 8])
def test_in_twelve_readings_each_goes_on_from_where_they_stopped(outline, keen):
    stopped = {f"keen{n}": 12 for n in range(keen)} | {"a": 3, "b": 3, "c": 3, "d": 10, "new": 0}
    events = [
        did(name, f"Reading {n}", 4 * n)
        for name, last in stopped.items()
        for n in range(1, last + 1)
    ]
    catalogue = [{"resource_id": f"Reading {n}", "position": n} for n in range(1, 13)]
    view = make_view(
        learners=list(stopped), events=events, resources=catalogue * outline, now=on(49)
    )
    first = plan(view).query("rank == 1").set_index("learner_id")["title"].to_dict()
    assert first == {name: f"Reading {last + 1}" for name, last in stopped.items() if last < 12}


def test_the_rules_come_in_order():
    def item(title, lesson, **facts):
        return {"resource_id": title, "lesson": lesson, "required": True} | facts

    outline = [
        item("Cells", "A"),
        item("Cell quiz", "A", kind="test", due=on(4)),
        item("Essay", "B", kind="assignment", due=on(11)),
        item("Heart quiz", "C", kind="test", due=on(18)),
        item("Heart", "C"),
        item("Lungs", "D"),
        item("Blood", "E"),
    ]
    events = [did(name, "Cells", 1) for name in NAMES] + [did("ada", "Heart", 14)]
    events += [did(name, "Essay", 10, "submit") for name in NAMES if name != "ben"]
    view = make_view(
        resources=[row | {"position": n} for n, row in enumerate(outline)],
        events=events,
        scores=marks("Cell quiz", 3, ben=35),
        now=on(15),
    )
    assert steps(view) == [
        ["Essay", "Was due on 19 January: not handed in yet"],
        ["Heart", "“Heart quiz” is due on 26 January, and this comes before it"],
        ["Heart quiz", "Due on 26 January: not handed in yet"],
        ["Cells", "Marked 35 of 100 in “Cell quiz”, and this is its material"],
        ["Lungs", "Comes next: not opened yet"],
    ]
    assert list(plan(view, "ben")["section"]) == ["catch-up", "next", "next", "revisit", "next"]


def test_marks_alone_give_a_plan():
    scores = marks("Homework 1", 2, ben=None) + marks("Homework 2", 9, ben=30)
    scores += marks("Homework 3", 20)
    view = make_view(learners=NAMES, scores=scores, now=on(21))
    assert steps(view) == [
        ["Homework 1", "No mark or hand-in is recorded yet"],
        ["Homework 2", "Marked 30 of 100: go over it again"],
    ]
    assert set(plan(view)["learner_id"]) == {"ben"}


def test_with_an_outline_and_marks_but_no_log_material_goes_with_its_work():
    outline = [
        {
            "resource_id": f"{what} {n}",
            "lesson": f"L{n}",
            "position": 2 * n + place,
            "required": True,
        }
        | ({"kind": "assignment", "due": on(7 * n)} if place else {})
        for n in (1, 2, 3)
        for place, what in enumerate(("Notes", "Essay"))
    ]
    scores = marks("Essay 1", 7, ben=None) + marks("Essay 2", 14)
    view = make_view(learners=NAMES, resources=outline, scores=scores, now=on(16))
    assert list(plan(view, "ada")["title"]) == ["Notes 3", "Essay 3"]
    assert list(plan(view, "ben")["title"]) == ["Notes 1", "Essay 1", "Notes 3", "Essay 3"]
    assert not plan(view)["reason"].str.contains("not opened|is opened").any()


def test_work_on_two_weeks_comes_after_both():
    titles = ["Week 8", "Upload_Weeks_8_9", "Week 8 & 9 notes", "Week 9", "Quiz 1 - 12 March"]
    view = make_view(
        events=[did("ada", title, day) for day, title in enumerate(titles)],
        resources=[{"resource_id": t, "kind": "test", "listed": False} for t in titles[1::3]],
    )
    found = items(view).sort_values("order")
    assert list(found["number"]) == [8, 8, 9, 9, 1] and found["title"].iloc[3] == titles[1]


def test_a_simulated_non_starter_gets_the_first_lesson_before_any_quiz():
    view = simulate(Scenario(learners=40, seed=1)).view().at(date(2025, 10, 20))
    idle = sorted(set(view.enrolled["learner_id"]) - set(view.events["learner_id"]))
    first = view.resources[view.resources["required"]].sort_values("position").iloc[0]
    assert idle and first["kind"] == "introduction"
    assert {plan(view, learner_id)["resource_id"][0] for learner_id in idle} == {
        first["resource_id"]
    }


def test_a_first_step_that_spares_the_recommender_is_still_the_plans():
    def item(title, position, **facts):
        return {"resource_id": title, "lesson": "A", "position": position, "required": True} | facts

    outline = [item("Notes", 1), item("Quiz", 2, kind="test"), item("Essay", 3, due=on(4))]
    events = [did(name, "Notes", 0) for name in NAMES] + [did("ada", None, 12)]
    events += [did(name, "Essay", 3, "submit") for name in NAMES if name != "ben"]
    view = make_view(resources=outline, events=events, scores=marks("Quiz", 2, ben=20), now=on(13))
    assert [title for title, _ in steps(view)] == ["Notes", "Essay"]
    assert steps(view, top=1) == steps(view)[:1]


def random_course(seed):
    """An outline, and what each learner did, as plain rows that the checks below read."""
    rng, outline, events = np.random.default_rng(seed), [], []
    for unit in range(6):
        for kind in rng.choice(["content", "video", "assignment", "forum"], rng.integers(2, 6)):
            place = len(outline)
            row = {"resource_id": f"r{place}", "kind": str(kind), "lesson": f"L{unit}"}
            row |= {"position": place, "required": bool(place == 0 or rng.random() < 0.6)}
            row |= {"opens": on(7 * unit, 0), "deleted": bool(rng.random() < 0.08)}
            outline.append(row | ({"due": on(7 * unit + 5)} if kind == "assignment" else {}))
            for name, keenness in zip(NAMES, np.linspace(0, 1, len(NAMES)), strict=True):
                if unit < 4 and rng.random() < keenness:
                    is_in = kind == "assignment" and rng.random() < 0.8
                    day = 7 * unit + int(rng.integers(3))
                    events.append(did(name, row["resource_id"], day, "submit" if is_in else "view"))
    events.append(did("jo", None, 23))
    return outline, events


@pytest.mark.parametrize("seed", range(8))
def test_the_rules_hold_in_random_courses(seed):
    outline, events = random_course(seed)
    view = make_view(learners=NAMES, resources=outline, events=events, now=on(24))
    rows, everyone = {row["resource_id"]: row for row in outline}, plan(view)
    live = {i: r for i, r in rows.items() if not r["deleted"] and r["opens"] < on(24)}
    for name in NAMES:
        deeds = {e["resource_id"]: e["action"] for e in events if e["learner_id"] == name}
        tasks = [i for i, row in live.items() if "due" in row and deeds.get(i) != "submit"]
        material = [
            i for i, r in live.items() if r["kind"] in ("content", "video") and i not in deeds
        ]
        theirs = everyone[everyone["learner_id"] == name]
        ids = list(theirs["resource_id"])
        assert len(set(ids)) == len(ids) <= 5 and set(ids) <= {*tasks, *material}
        assert theirs["rule"].is_monotonic_increasing
        for task in set(ids) & set(tasks):
            same = [i for i in material if rows[i]["lesson"] == rows[task]["lesson"]]
            before = {i for i in same if rows[i]["required"] or i in ids}
            assert before <= set(ids[: ids.index(task)])
        if any(rows[i]["lesson"] == "L3" for i in tasks):
            assert any(rows[i]["lesson"] == "L3" for i in ids)
        missing = api.work(view, name).query("missing")["resource_id"]
        if owed := [rows[i]["lesson"] for i in missing]:
            assert rows[ids[0]]["lesson"] <= min(owed)
        for step in theirs.itertuples():
            assert ("opened yet" not in step.reason) or step.resource_id not in deeds
    name = NAMES[seed]
    usual = list(everyone["resource_id"][everyone["learner_id"] == name])
    for top in (1, 3, 5, 9):
        assert list(plan(view, name, top)["resource_id"])[:5] == usual[:top]


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("plans"))
    api.import_files(workspace, [real("moodle-dublin/log.csv")], course="Dublin", year=2018)
    for name in ("1-F19", "1-SP18", "2-F17"):
        api.import_files(workspace, [real(f"moodle-oman/log-module-{name}.csv")], course=name)
    return workspace


@pytest.mark.parametrize("day", ["2018-02-19", "2018-03-05"])
def test_dublins_plans_against_its_raw_rows(public, day):
    raw = pd.read_csv(real("moodle-dublin/log.csv"), encoding="cp1252")
    raw = raw[pd.to_datetime("2018 " + raw["Time"], format="%Y %d %b, %H:%M") < day]
    title = raw["Event context"].str.split(": ", n=1).str[-1].str.split().str.join(" ")
    opened = title.groupby(raw["User full name"]).agg(set)
    plans = plan(public.course("Dublin").view(day))
    assert not plans["title"].str.contains("orum").any()
    assert not plans["reason"].str.contains("classmate").any()
    strangers = 0
    for learner_id, titles in plans.groupby("learner_id")["title"].agg(list).items():
        for place, step in enumerate(titles):
            if step.endswith(" Upload"):
                assert step.replace("Upload", "Worksheet") in {*opened[learner_id], *titles[:place]}
        if not any(re.match("Lab|Lecture", seen) for seen in opened[learner_id]):
            strangers += 1
            assert set(titles[:2]) == {"Lab 1 Worksheet", "Lecture 1"}
    assert strangers


@pytest.mark.parametrize("course", ["1-F19", "1-SP18", "2-F17"])
def test_omans_weeks_come_in_order_and_no_label_is_a_step(public, course):
    view = public.course(course).view()
    lessons = draft(view)["lesson"].dropna().drop_duplicates()
    weeks = [int(found[1]) for name in lessons if (found := re.search(r"Week (\d+)", name))]
    assert len(weeks) > 5 and weeks == sorted(weeks)
    labels = items(view).query("kind == 'label'")["title"]
    assert not plan(view, top=60)["title"].isin(["Label", *labels]).any()


def test_dublin_is_sent_to_no_test_that_it_has_sat(public):
    course = public.course("Dublin")
    assert not plan(course.view("2018-02-24"))["title"].str.contains("MCQ").any()
    plans = plan(course.view("2018-04-16"))
    sat_elsewhere = ["pFteZ4sx", "Di4waFEJ", "Hj0l4Hph", "JVzsFKac", "WjzNuhGr", "sIYw72hY"]
    theirs = plans[plans["learner_id"].isin(sat_elsewhere)]
    assert not theirs["title"].str.startswith("Group").any()
    behind = plans[plans["title"].str.contains("Lab 7|Lecture 7")]
    assert len(behind) and not behind["reason"].str.contains("Comes next").any()


def test_every_plan_in_aaa_holds_the_learners_missing_work(workspace):
    api.import_files(workspace, [real("oulad/oulad-AAA-2013J.zip")])
    view = workspace.course("AAA-2013J").view("2014-01-20")
    missing = api.work(view).query("missing").merge(view.enrolled["learner_id"])
    planned = missing.merge(plan(view), on=["learner_id", "resource_id"])
    assert len(planned) == len(missing) and missing["learner_id"].nunique() == 20
