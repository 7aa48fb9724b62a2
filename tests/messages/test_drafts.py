"""Who gets a message, what it says of them, and the record of contact."""

import pytest

from analytics import api
from analytics.attention.reasons import KINDS
from analytics.errors import AnalyticsError, NotAllowed
from analytics.messages import recipients, templates, undo
from analytics.messages.drafts import OPENINGS
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from tests.builders import make_course, make_view, page_text
from tests.weekly_class import NAMES, ben_leaves, log, marks, on

PEOPLE = {
    "ben": {"name": "Okafor, Ben", "email": "ben@example.org"},
    "cy": {"name": "=cmd|x Young", "email": "cy@example.org, spy@example.org"},
    "di": {"name": "Ana Silva", "email": "di@example.org"},
    "ed": {"name": "Ana Silva"},
}
LEARNERS = [{"learner_id": id_} | PEOPLE.get(id_, {}) for id_ in NAMES]


@pytest.fixture
def course(workspace, set_clock):
    """Ben left on day 10 and owes both labs. Cy and Di owe Lab 1."""
    set_clock(on(21, 12))
    scores = marks("Lab 1", 4, ben=None, cy=None, di=None) + marks("Lab 10", 9, ben=None)
    scores += marks("Quiz", 18, ben=None)  # so that the marks reach past both labs
    return make_course(workspace, learners=LEARNERS, events=log(21, ben_leaves(10)), scores=scores)


def bodies(view, **choice):
    return api.messages(view, **choice).set_index("learner_id")["body"].to_dict()


def labelled(widgets, label):
    [found] = [one for one in widgets if one.label.startswith(label)]
    return found


def test_each_way_of_choosing(course):
    view = course.view()
    assert set(bodies(view)) == set(bodies(view, missing="lab 1")) == {"ben", "cy", "di"}
    assert set(bodies(view, missing="10")) == set(bodies(view, reason="quiet")) == {"ben"}
    assert list(bodies(view, learner_ids=["jo", "ada", "jo"])) == ["jo", "ada"]
    assert api.messages(view, reason="never-started").empty
    for choice, problem in [
        ({"missing": "Lab"}, "more than one piece of work.*“Lab 1”, “Lab 10”"),
        ({"missing": "Essay"}, "no piece of work"),
        ({"reason": "lazy"}, "no reason.*Gone quiet"),
        ({"learner_ids": ["zed"]}, "no learner"),
        ({"missing": "Lab 1", "reason": "quiet"}, "only one"),
    ]:
        with pytest.raises(AnalyticsError, match=problem):
            api.messages(view, **choice)


def test_a_message_says_only_what_is_true_of_its_reader(course):
    said = bodies(course.view(), learner_ids=NAMES)
    assert said["ben"].startswith("Hello Ben,\n\nI haven't seen you in Class for a little while")
    assert "my records show: “Lab 1”, “Lab 10”." in said["ben"]
    assert said["di"].startswith("Hello Ana,") and "my records show: “Lab 1”." in said["di"]
    assert said["ada"].startswith("Hello,\n") and "Still to come" not in said["ada"]
    assert not any(word in "".join(said.values()) for word in (" of 10", "in touch", "{", "(di)"))
    assert set(OPENINGS) == set(KINDS)
    assert bodies(course.view(), missing="Lab 1")["ben"].startswith("Hello Ben,\n\nI don't have")


def test_nobody_is_called_up_to_date_on_no_evidence():
    assert "up to date" not in bodies(make_view(learners=NAMES), learner_ids=["ada"])["ada"]


def test_praise_goes_to_those_who_improved_and_names_what_they_did(course, workspace, set_clock):
    set_clock(on(28))
    make_course(workspace, events=log(28, ben_leaves(10)), scores=[marks("Lab 1", 23, 90)[2]])
    [(learner, said)] = bodies(course.view(), reason="improved").items()
    assert learner == "cy" and "gone well in Class: 90% in “Lab 1”" in said


def test_only_a_teacher_keeps_or_undoes(course):
    api.follow_up(course, ["ben"], "contacted", course.now())
    head = Workspace(viewer=Viewer("head@example.org", "administrator", sees_names=True))
    with pytest.raises(NotAllowed):
        undo(head.course("Class"))
    with pytest.raises(NotAllowed):
        templates.keep(head.course("Class"), "Mine", templates.Template("", "Hi"))


def test_the_screen_keeps_typing_records_all_and_undoes(course, page):
    def run(app, tab="Write to them"):
        app.session_state["this week tab"] = tab
        assert not app.run().exception
        return app

    app = run(page("this_week"))
    labelled(app.text_area, "Message").set_value("Hola {nombre}")
    assert "“{nombre}” is not a field" in page_text(run(app))
    run(run(app, "The list"))
    assert labelled(app.text_area, "Message").value == "Hola {nombre}"
    assert templates.on_offer(course.view())["Your last edit"].body == "Hola {nombre}"

    labelled(app.text_area, "Message").set_value("Hola {first_name}.\nOtra vez: {last_contact}")
    labelled(app.text_input, "Keep it as").set_value("Español")
    labelled(run(app).button, "Keep").click()
    assert labelled(run(app).selectbox, "Template").value == "Español"

    labelled(app.button, "Record 3 as").click()
    said = page_text(run(app))
    assert "3 learners recorded" in said and "Hola " in said and "Otra vez" not in said
    assert not recipients.on_the_list(course.view()).learner_ids
    labelled(app.button, "Undo").click()
    assert "Took back 3 contacts" in page_text(run(app))
    assert course.view().entries["followups"].empty
