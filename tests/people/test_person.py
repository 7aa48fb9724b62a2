"""One person across courses, and the lists across classes."""

import io
from dataclasses import replace
from datetime import date, timedelta

import pypdf
import pytest
from streamlit.testing.v1 import AppTest

from analytics import api
from analytics.errors import NotAllowed
from analytics.outline.course_settings import change_settings
from analytics.people import concerns, standing
from analytics.people.parents_evening import parents_page
from analytics.people.person import search
from analytics.store import database, directory, members
from analytics.store.directory import Directory
from tests.builders import ROOT, make_course, make_view, page_text, title_of
from tests.ingest.uploads import add, rows
from tests.people.school import HOME, as_member

pytestmark = pytest.mark.slow

FIGURES = ("course", "learner_id", "average", "missing", "flagged")
HERS = [("History", "S1042", 25, 0, True), ("Maths", "S1042", 15, 1, True)]


def in_several(workspace):
    everyone = Directory(workspace)
    standings, _ = standing.of_all(everyone.courses.values())
    return concerns.as_table(concerns.in_several(everyone, standings))


def test_an_id_gives_a_row_for_each_course(school, cli):
    printed = cli("person", "s1042", "--format", "json").rows
    assert [tuple(row[name] for name in FIGURES) for row in printed] == HERS
    log = members.audit_log(school)
    assert set(log["course"][log["action"] == "look up a person"]) == {"Maths", "History"}
    assert not any(word in log.to_csv() for word in ("S1042", "Quill"))


def test_namesakes_and_siblings_are_told_apart(school, cli, tmp_path):
    found = api.person(school, "quill zephyrine")
    assert sorted(found.groupby("person")["course"].agg(list)) == [["Art"], ["History", "Maths"]]
    assert api.person(school, HOME).groupby("name")["person"].nunique().to_dict() == {
        "Rui Quill": 1,
        "Quill, Zephyrine": 1,
    }
    asked = cli("person", "Zephyrine Quill", "--out", tmp_path / "page.pdf")
    assert asked.code == 1 and "S2007" in asked.err and not (tmp_path / "page.pdf").exists()
    assert rows(api.person(school, "Zeph", "Art"), "learner_id") == [("S2007",)]
    assert "No learner" in cli("person", "Nobody").err


def test_a_register_gives_attendance_and_no_other_figure(school):
    days = ["2025-03-03", "2025-03-04", "2025-03-05", "2025-03-06"]
    marks = [
        {"learner_id": "S1050", "session": day, "time": day, "status": status}
        for day, status in zip(days, ["present", "late", "absent", "present"], strict=True)
    ]
    make_course(
        school, "PE", learners=[{"learner_id": "S1050", "name": "Ben Okafor"}], attendance=marks
    )
    found = api.person(school, "Ben Okafor").set_index("course")
    assert rows(found.loc[["PE"]], "attendance", "average", "missing") == [(0.75, None, None)]


def test_a_viewer_gets_only_courses_whose_names_they_may_see(school):
    teacher = as_member(school, "teacher", ["Maths"])
    assert rows(api.person(teacher, "Zephyrine"), *FIGURES) == HERS[1:]
    assert search(Directory(teacher), "Eli Stone") == [] and in_several(teacher).empty
    head = as_member(school, "administrator", email="head@school.example", sees_names=True)
    assert rows(api.person(head, "S1042"), *FIGURES) == HERS
    for role in ("administrator", "researcher"):
        courses = ["Maths"] if role == "researcher" else []
        with pytest.raises(NotAllowed):
            api.person(as_member(school, role, courses, f"{role}@school.example"), "S1042")


def test_a_search_opens_only_the_course_that_changed(school, monkeypatch):
    Directory(school)
    add(school, "learner_id,name\nS1050,Ben Okafor\n", course="Art")
    directory._members.cache_clear()  # as in another process
    opened, read = [], database.read
    monkeypatch.setattr(database, "read", lambda files: opened.append(files.name) or read(files))
    [ben] = search(Directory(school), "Okafor")
    assert len(ben.places) == 3 and opened == ["Art"]


def test_flags_in_several_subjects_stay_listed_after_a_contact(school, cli):
    maths = school.course("Maths")
    api.follow_up(maths, "S1042", "contacted", maths.now())
    [row] = cli("person", "--flagged", "--format", "json").rows
    assert (row["year"], row["learner_id"], row["subjects"]) == ("Year 9", "S1042", 2)
    found = api.person(school, "S1042")
    assert rows(found, "flagged", "contacts") == [(True, 0), (False, 1)]


def test_a_finished_course_has_no_flag(school):
    maths = school.course("Maths")
    change_settings(maths, teaching_end=maths.now().date() - timedelta(days=1))
    found = api.person(school, "S1042").set_index("course")
    assert found.loc["Maths", ["status", "flagged", "reasons"]].tolist() == ["finished", False, ""]
    assert found.at["History", "flagged"]


@pytest.mark.parametrize(
    ("given", "year"),
    [
        ("9A", "Year 9"),
        ("Y10 French", "Year 10"),
        ("11JS", "Year 11"),
        ("Set 2", None),
        ("2nd", None),
    ],
)
def test_a_year_group_is_read_from_a_groups_name(given, year):
    view = make_view(learners=[{"learner_id": "a", "group": given}])
    assert standing.summarise(view)[0]["learners"]["a"]["year"] == year


def test_the_parents_page_has_their_figures_and_nothing_private(school):
    maths = school.course("Maths")
    api.follow_up(maths, "S1042", "contacted", maths.now(), note="Trouble at home")
    mock = {"learner_id": "S1042", "assessment_id": "Mock", "score": 99, "hidden": True}
    make_course(school, "Maths", scores=[mock])
    [her] = search(Directory(school), "S1042")
    [page] = pypdf.PdfReader(io.BytesIO(parents_page(her))).pages
    text = " ".join(page.extract_text().split())
    assert all(said in text for said in ("15%", "25%", "Missing: Test 3", "2 (6 out of 20)"))
    assert "10 March 2025 · S1042" in text
    assert not any(
        word in text for word in ("Trouble", "99", "class", "lag", "Okafor", "Art", "rank")
    )


def test_my_classes_lists_each_learner_once_and_opens_a_class(school, page):
    app = page("my_classes")
    said = page_text(app)
    assert "2 learners may need you in your 3 running classes" in said
    assert said.count("Zephyrine") == 1 and said.index("Zephyrine") < said.index("Cleo Marsh")
    assert "Marks added 10 March" in said
    app.button(f"open {school.course('Maths').course_id}").click().run()
    assert title_of(app) == "This week" and app.selectbox("course").value == "Maths"


def test_a_finished_or_damaged_class_stays_off_the_list_and_stops_no_other(school, page, set_clock):
    history = school.course("History")
    history.save(replace(history.view().settings, teaching_end=date(2025, 3, 11)))
    assert "Cleo Marsh" in page_text(page("my_classes"))
    set_clock("2025-03-20 09:00")
    school.course("Art").files.imports.write_bytes(b"damaged")
    said = page_text(page("my_classes"))
    assert "1 finished class" in said and "“Art” could not be read" in said
    assert "Zephyrine" in said and "Cleo Marsh" not in said and "10 days old" in said


def test_a_register_alone_makes_a_class_until_it_falls_silent(school, page, set_clock):
    register = [
        {"learner_id": who, "session": day, "time": f"2025-03-0{day}", "status": status}
        for day in "34567"
        for who, status in (("P801", "absent"), ("P802", "present"), ("P803", "present"))
    ]
    make_course(school, "PE", attendance=register)
    said = page_text(page("my_classes"))
    assert "Register to 7 March" in said and "PE Missed 5 of the last 5 lessons" in said
    assert "Attendance in the week67%" in said
    set_clock("2025-05-04 09:00")  # 58 days after the register, and 55 after the marks
    said = page_text(page("my_classes"))
    assert "your 3 running classes" in said and "P801" not in said


def test_my_classes_is_home_only_to_a_teacher_of_several(school):
    def home(**held):
        app = AppTest.from_file(str(ROOT / "tests" / "entry.py"), default_timeout=120)
        app.query_params.update(held)
        return title_of(app.run())

    assert (home(), home(course="Art")) == ("My classes", "This week")
    for name in ("Maths", "History"):
        school.delete_course(name)
    assert home() == "This week"


def test_classes_that_take_long_are_counted_in_the_end(school, page, monkeypatch):
    monkeypatch.setattr("pages.widgets.summing.PATIENCE", 0)
    monkeypatch.setattr("analytics.store.results.write", lambda *_: None)  # a read-only disk
    assert "2 learners may need you in your 3 running classes" in page_text(page("my_classes"))
