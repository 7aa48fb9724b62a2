"""Every screen, command, message and PDF gives a learner the same first step."""

import io
import re
from datetime import timedelta

import pypdf
import pytest

from analytics import api
from analytics.learner_page.visit import visit_now
from analytics.plan import overview
from analytics.plan.printout import class_plans
from analytics.store import links
from analytics.store.entries import Assignment
from tests.builders import make_course, page_text, tables
from tests.messages.one import draft
from tests.weekly_class import NAMES, on

PARTS = {"Text": {"format": "verbal"}, "Film": {"kind": "video"}, "Task": {"kind": "assignment"}}
# Each stopped after week 1. Ben has a pin, Cy likes pictures, and Di, in a trial's control arm,
# also skipped a text that the plan would let pass.
FIRST = {"ben": "Film 4", "cy": "Film 2", "di": "Text 1", "ed": "Text 2", "flo": "Text 2"}


@pytest.fixture
def course(workspace, set_clock):
    set_clock(on(26))
    outline, events = [], []
    for week in range(4):
        for part, facts in PARTS.items():
            title = f"{part} {week + 1}"
            place = {"position": len(outline), "lesson": f"Week {week + 1}"}
            outline.append({"resource_id": title, **place, **facts})
            deed = {"resource_id": title, "action": "submit" if part == "Task" else "view"}
            events += [
                deed | {"learner_id": name, "time": on(7 * week + day)}
                for name in NAMES
                for day in range(5)
                if (week == 0 or name not in FIRST) and (name, title) != ("di", "Text 1")
            ]
    course = make_course(workspace, learners=NAMES, resources=outline, events=events)
    api.pin(course, "Film 4", "ben")
    days = {"time": course.now(), "ends": course.now() + timedelta(days=9)}
    arms = dict.fromkeys(NAMES, "recommendations") | {"di": "course-order"}
    course.save(*(Assignment(name, arm, **days) for name, arm in arms.items()))
    tokens = links.issue(course, ["cy", "di"])
    for name, token in tokens.items():
        form = {"do": "send questions"} | {f"q{n}": "0" for n in range(4)}
        links.record(course, token, visit_now(course, name).answer(form).write)
    return course


def text_of(pdf):
    return " ".join(
        " ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(pdf)).pages).split()
    )


def step_after(words, text):
    return re.search(rf"{words}.*?((?:Text|Film|Task) \d)", text, re.S)[1]


def test_every_output_has_the_same_first_step(course, cli, page):
    def rows(*command):
        return cli(*command, "--course", "Class", "--format", "json").rows

    view, week = course.view(), page_text(page("this_week"))
    slips = text_of(class_plans(view))
    report = re.sub(r"“.*?”", "", text_of(api.class_report(view)))
    for_the_class = {
        "recommend": {r["learner_id"]: r["title"] for r in reversed(rows("recommend"))},
        "attention": {r["learner_id"]: r["next_step"] for r in rows("attention")},
        "api.attention": api.attention(view).set_index("learner_id")["next_step"],
        "api.recommend": api.recommend(view, top=1).set_index("learner_id")["title"],
        "Next steps": tables(page("next_steps"))[0].set_index("name")["title"].str[:6],
    }
    for name, expected in FIRST.items():
        found = {output: steps[name] for output, steps in for_the_class.items()} | {
            "plan": rows("plan", "--learner", name)[0]["title"],
            "This week": step_after(rf"\d\. {name}.*?Next step:", week),
            "message": step_after("A good next step", draft(view, name)),
            "own page": visit_now(course, name).plan.steps[0].title,
            "class report": step_after(rf" {name} \(", report),
            "learner's report": step_after(
                "to do next", text_of(api.learner_reports(view, [name]))
            ),
            "slip": step_after(rf"\b{name} Class", slips),
        }
        if name in ("ben", "di"):
            found["One learner"] = step_after(
                "Next steps", page_text(page("learner", learner=name))
            )
        assert found == dict.fromkeys(found, expected)


def test_those_who_share_a_step_are_a_help_group(course, page):
    groups = overview.help_groups(course.view())
    assert groups.to_numpy().tolist() == [["Text 2", "Catch up", 2, "ed; flo"]]
    app = page("next_steps")
    app.session_state["next steps tab"] = "Help groups"
    assert "ed and flo" in page_text(app.run())
    assert "Text 2 Catch up ed; flo" in text_of(class_plans(course.view()))


def test_a_page_says_when_it_shows_another_learner_than_the_one_in_hand(workspace, page):
    make_course(workspace, learners=["ada", "ben"], events=[("ada", "r", "2025-03-03")])
    assert "not on this list, so this is ada" in page_text(page("learner", learner="gone"))
    assert "not on this list" not in page_text(page("learner", learner="ben"))


def test_a_namesake_is_greeted_without_their_id(workspace):
    both = [{"learner_id": id_, "name": "Ana Silva"} for id_ in ("s0", "s1")]
    assert draft(make_course(workspace, learners=both).view(), "s0").startswith("Hello Ana,")
