"""Who gets a message, what it says of them, and the record of contact."""

import csv
import io
import zipfile
from datetime import date

import pytest

from analytics import api
from analytics.attention.reasons import KINDS
from analytics.errors import AnalyticsError, NotAllowed
from analytics.messages import recipients, templates, undo
from analytics.messages.drafts import OPENINGS
from analytics.outline.new_courses import copy_course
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
    assert said["ben"].startswith("Hello Ben,\n\nI haven't seen you in Class for a while")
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


def test_a_second_message_and_then_a_referral(course, cli, set_clock):
    def write():
        result = cli(
            "messages", "--course", "Class", "--learner", "ben", "--record", "--format", "json"
        )
        return result.rows[0]["body"], result.err

    assert "in touch" not in write()[0]
    set_clock(on(28))
    second, warned = write()
    assert "last in touch on 29 January" in second and "refer" not in second + warned
    set_clock(on(35))
    third, warned = write()
    assert "in touch 2 times" in third and "referral" in warned
    assert "Took back 1 contact" in cli("messages", "--course", "Class", "--undo").err
    assert len(course.view().entries["followups"]) == 2


def test_the_command_fills_a_file_and_defuses_it(course, cli, tmp_path):
    file, archive = tmp_path / "es.txt", tmp_path / "drafts.zip"
    file.write_text("Subject: Falta {work}\n{name}: falta {missing}.", "utf-8")
    chosen = ["messages", "--course", "Class", "--missing", "Lab 1", "--format", "csv"]
    result = cli(*chosen, "--template", file, "--keep", "Español", "--eml", archive)
    rows = {row["learner_id"]: row for row in csv.DictReader(io.StringIO(result.out))}
    assert [rows["di"][name] for name in ("email", "subject", "body")] == [
        "di@example.org", "Falta “Lab 1”", "Ana Silva: falta “Lab 1”.",
    ]  # fmt: skip
    assert rows["di"]["name"] == "Ana Silva"
    assert rows["cy"]["email"] == "" and "no usable address for 1 learner" in result.err
    assert not any(cell.startswith("=") for cell in rows["cy"].values())
    assert len(zipfile.ZipFile(archive).namelist()) == 3
    assert cli(*chosen, "--template", "Español").out == result.out
    assert "Español" in templates.on_offer(copy_course(course, "Next", date(2025, 1, 6)).view())

    file.write_text("Hola {nombre}")
    for more in (["--template", file], ["--as-of", "2024-01-25"], ["--template", tmp_path / "no"]):
        assert cli(*chosen, *more, "--record").code == 1
    assert course.view().entries["followups"].empty


def test_a_line_that_is_lost_for_one_of_its_fields_is_told_of(course, cli, tmp_path):
    file = tmp_path / "es.txt"
    file.write_text("Hola.\nFalta {missing} y {unsubmitted}.\nOtra vez: {last_contact}")
    result = cli("messages", "--course", "Class", "--reason", "quiet", "--template", file)
    assert "left out for Okafor, Ben: there is nothing to put in {unsubmitted}." in result.err
    assert "Otra vez" not in result.err


def test_one_learners_message_and_note_outlast_a_reload(course, page):
    def opened():
        app = page("this_week")
        return app.button(key="follow up ben").click().run()

    app = opened()
    labelled(app.text_area, "Your message").set_value("Ben, ring me.")
    labelled(app.text_area, "Note").set_value("Ill?")
    app.run()
    assert [area.value for area in opened().text_area] == ["Ben, ring me.", "Ill?"]


def test_a_template_in_another_language_needs_no_english(course, set_clock):
    api.follow_up(course, ["ben"], "contacted", course.now())
    set_clock(on(24, 12))
    template = (
        "Hola.\nSin verte: {days_away} días.\nTe escribí hace {days_since_contact} días.\n"
        "Bien: {good_mark}.\nMedia: {low_average}.\nFaltas: {lessons_missed}.\n{not_started}"
    )
    assert bodies(course.view(), learner_ids=["ben", "cy"], template=template) == {
        "ben": "Hola.\nSin verte: 9 días.\nTe escribí hace 3 días.",
        "cy": "Hola.\nBien: “Quiz” (70%).",
    }


def test_more_messages_than_can_be_copied_are_all_recorded(course, page, monkeypatch):
    monkeypatch.setattr("pages.parts.this_week.writing.MOST_TO_COPY", 2)
    app = page("this_week")
    for _ in range(2):
        app.session_state["this week tab"] = "Write to them"
        assert len(labelled(app.run().selectbox, "Preview for").options) == 2
        [one.click() for one in app.button if one.label == "Record 3 as contacted"]
    assert len(course.view().entries["followups"]) == 3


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
