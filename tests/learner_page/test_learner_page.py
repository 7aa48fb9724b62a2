from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from analytics.course import CourseSettings
from analytics.errors import AnalyticsError
from analytics.learner_page import written_answers
from analytics.learner_page.submissions import PageSettings
from analytics.learner_page.visit import edition, fingerprint, visit_now
from analytics.outline.materials import (
    Material,
    NewResource,
    add_resource,
    save_material,
    save_pre_test,
)
from analytics.recommend.choices import block, pin
from analytics.recommend.ratings import score_table
from analytics.store import imports, links
from analytics.store.entries import StudyGroupPlace
from analytics.trial.design import start_trial
from tests.builders import batch, make_course

pytestmark = pytest.mark.slow

QUIZ = "\n\n".join(f"Question {n}?\nNo\n* Yes" for n in range(4))
FORMATS = {"Text": "verbal", "Picture": "visual", "Idea": "abstract", "Case": "concrete"}
ALL_A, ALL_B = "0000", "1111"


class Room:
    """A class at its pages, pressing buttons as a browser would send them."""

    def __init__(self, workspace, learners=("ada", "bo", "cy", "di")):
        self.course = make_course(workspace, learners=learners)
        self.tokens = links.issue(self.course, learners)
        self.ids = {}

    def add(self, title, material=None, **facts):
        material = material or Material("Some words.")
        new = NewResource(title, material=material, **{"lesson": "One", **facts})
        self.ids[title] = add_resource(self.course, new)

    def press(self, who, do, about="", answers="", **form):
        form |= {f"q{place}": answer for place, answer in enumerate(answers)}
        visit, about = visit_now(self.course, who), self.ids.get(about, about)
        form = {"do": do, "about": about, "edition": edition(visit.material(about)), **form}
        reply = visit.answer(form)
        if reply.write:
            links.record(self.course, self.tokens[who], reply.write)
        return reply

    def plan(self, who):
        return visit_now(self.course, who).plan


def titles(items):
    return [item.title for item in items]


@pytest.fixture
def room(workspace):
    return Room(workspace)


def test_opposite_answers_give_opposite_pages_of_the_same_material(room):
    room.add("Start", kind="introduction")
    for title, format in FORMATS.items():
        room.add(title, format=format, kind="exercise")
    assert visit_now(room.course, "ada").first_screen == "questions"
    for who, answers in {"ada": ALL_A, "bo": ALL_B, "cy": ALL_A, "di": ALL_A}.items():
        room.press(who, "send questions", answers=answers)
    room.course.save(StudyGroupPlace("ada", 1, room.course.now()))
    ada, bo = room.plan("ada"), room.plan("bo")
    assert (ada.layout, titles(ada.steps)) == (
        "steps",
        ["Start", "Picture", "Text", "Case", "Idea"],
    )
    assert (bo.layout, titles(bo.steps)) == ("map", ["Start", "Text", "Picture", "Idea", "Case"])
    assert (ada.study_group, ada.alone) == (1, None)
    assert (bo.study_group, bo.alone.lesson) == (None, "One")
    assert sorted(titles(ada.items)) == sorted(titles(bo.items))
    assert visit_now(room.course, "ada").first_screen == "plan"


def test_the_plan_moves_on_when_a_step_is_finished_and_not_before(room):
    room.add("First")
    room.add("Second")
    room.press("ada", "open", "First")
    assert [(i.title, i.status) for i in room.plan("ada").steps] == [
        ("First", "opened"),
        ("Second", "new"),
    ]
    room.press("ada", "finish", "First")
    assert titles(room.plan("ada").steps) == ["Second"]
    assert titles(room.plan("bo").steps) == ["First", "Second"]
    assert room.course.view().events["action"].tolist() == ["view", "complete"]


def test_a_quizs_percentage_becomes_the_rating(room):
    room.add("Check", Material(quiz=QUIZ))
    assert room.press("ada", "send quiz", "Check", "1110").marked == (True, True, True, False)
    room.press("bo", "send quiz", "Check", "1000")
    scores = score_table(room.course.view())
    assert scores[["score", "max_score", "rating"]].to_numpy().tolist() == [[3, 4, 4], [1, 4, 1]]
    assert list(room.plan("bo").reasons.values()) == ["Marked 1 of 4: go over it again"]
    assert titles(room.plan("bo").steps) == ["Check"] and not room.plan("ada").steps


def test_nothing_is_marked_that_was_not_asked(room):
    room.add("Check", Material(quiz=QUIZ))
    room.add("Later", opens=date.today() + timedelta(days=1))
    shown = edition(Material(quiz=QUIZ))
    for sent, cause in [
        (("send quiz", "Check", "11"), "Question 3 has no answer"),
        (("send quiz", "Check", "1119"), "Question 4 has no answer"),
        (("finish", "Check"), "Answer the questions"),
        (("open", "Later"), "not available"),
        (("open", "nothing"), "not available"),
        (("frame",), "not available"),
        (("send survey", "Satisfaction", "4444"), "not available"),
    ]:
        with pytest.raises(AnalyticsError, match=cause):
            room.press("ada", *sent)
    save_material(room.course, room.ids["Check"], Material(quiz=QUIZ.replace("No", "Never")))
    with pytest.raises(AnalyticsError, match="changed these questions"):
        room.press("ada", "send quiz", "Check", "1111", edition=shown)
    assert room.course.view().events.empty
    assert titles(room.plan("ada").steps) == ["Check"]


def test_pins_lead_and_blocked_material_stays_reachable(room):
    for title in ("First", "Second", "Third"):
        room.add(title)
    room.press("ada", "send questions", answers=ALL_A)
    pin(room.course, room.ids["Third"])
    block(room.course, room.ids["First"])
    assert titles(room.plan("ada").steps) == ["Third", "Second"]
    assert room.press("ada", "open", "First").screen == "resource"


def test_the_pre_test_is_taken_once_and_gives_the_prior_score(room):
    save_pre_test(room.course, QUIZ)
    assert room.press("ada", "send questions", answers=ALL_A).screen == "pre-test"
    room.press("ada", "send pre-test", answers="1000", edition=edition(Material(quiz=QUIZ)))
    view = room.course.view()
    assert view.learner("ada")["prior_score"] == 25 and view.scores.empty
    assert visit_now(room.course, "ada").pre_test is None


def test_a_written_answer_reaches_the_teacher_and_no_classmate(room):
    room.add("Why?", format="solo")
    room.press("ada", "respond", "Why?", text="First thoughts")
    room.press("ada", "respond", "Why?", text=" =Second thoughts ")
    written = written_answers(room.course.view())
    assert written[["name", "about", "text"]].to_numpy().tolist() == [
        ["ada", "Why?", "=Second thoughts"]
    ]
    assert visit_now(room.course, "bo").response(room.ids["Why?"]) == ""


def test_an_answer_from_an_older_tab_replaces_a_newer_one_only_knowingly(room):
    room.add("Why?", format="solo")
    room.press("ada", "respond", "Why?", text="From my phone", replaces=fingerprint(""))
    with pytest.raises(AnalyticsError, match="From my phone"):
        room.press("ada", "respond", "Why?", text="From class", replaces=fingerprint(""))
    room.press("ada", "respond", "Why?", text="From class", replaces=fingerprint("From my phone"))
    assert list(written_answers(room.course.whole())["text"]) == ["From class"]


def test_a_survey_is_asked_once(room):
    room.course.save(PageSettings(("Satisfaction",)))
    room.press("ada", "send survey", "Satisfaction", "403")
    assert room.course.view().answers["answer"].tolist() == ["5", "1", "4"]
    assert not visit_now(room.course, "ada").surveys and visit_now(room.course, "bo").surveys


def test_the_control_arm_gets_course_order_and_no_routine(room):
    for title, format in FORMATS.items():
        room.add(title, format=format, kind="exercise")
    start_trial(room.course, date.today() + timedelta(days=5))
    for row in room.course.view().entries["assignments"].itertuples():
        room.press(row.learner_id, "send questions", answers=ALL_A)
        plan, control = room.plan(row.learner_id), row.arm == "course-order"
        assert (titles(plan.steps) == list(FORMATS)) == control
        assert (plan.layout == "list" and not plan.routine) == control
    assert list(visit_now(room.course, "ada").surveys) == ["Satisfaction"]


def test_someone_added_during_a_trial_is_drawn_on_their_first_visit(room):
    start_trial(room.course, date.today() + timedelta(days=5))
    imports.add(room.course, [batch(learners=["new"])])
    assert "new" in set(visit_now(room.course, "new").view.entries["assignments"]["learner_id"])


def test_events_carry_the_courses_own_time(room):
    room.course.save(CourseSettings(time_zone="Pacific/Kiritimati"))
    room.add("First")
    room.press("ada", "finish", "First")
    there = datetime.now(ZoneInfo("Pacific/Kiritimati")).replace(tzinfo=None)
    assert abs(room.course.view().data_through - there) < timedelta(minutes=5)
    assert not room.plan("ada").steps


def test_an_imported_address_that_is_not_the_webs_never_becomes_a_link(workspace):
    resources = [{"resource_id": "r", "title": "Trap", "url": "javascript:alert(1)"}]
    course = make_course(workspace, learners=["ada"], resources=resources)
    assert visit_now(course, "ada").items["r"].url == ""


def test_a_preview_can_pretend_to_a_style(room):
    room.add("First")
    pretending = replace(visit_now(room.course, "ada"), pretended=frozenset({"Global"}))
    assert pretending.plan.layout == "map" and len(pretending.plan.routine) == 1


def test_thirty_learners_submitting_at_once_lose_no_answer(workspace):
    names = [f"learner {n:02}" for n in range(30)]
    room = Room(workspace, names)
    room.add("Check", Material(quiz=QUIZ))
    answers = {name: f"{n % 16:04b}" for n, name in enumerate(names)}
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda who: room.press(who, "send quiz", "Check", answers[who]), names))
    saved = room.course.view().submissions
    assert saved[["learner_id", "score"]].to_numpy().tolist() == [
        [name, answers[name].count("1")] for name in names
    ]
