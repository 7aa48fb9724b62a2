"""Export and erasure across courses, and the index that serves them."""

import io
import zipfile

from analytics.people import erasure
from analytics.people.family_copy import family_copy
from analytics.store import members
from analytics.store.directory import Directory, person_numbers
from analytics.store.imports import undo
from tests import stored
from tests.builders import make_course, page_text
from tests.ingest.uploads import add
from tests.kills import note
from tests.people.school import as_member
from tests.screens import open_tab

HERS = ("--course", "Maths", "--learner", "S1042")


def holding(workspace, learner_id):
    return {c.name for c in workspace.courses() if learner_id in set(c.people()["learner_id"])}


def test_erasure_says_where_it_reaches_and_spares_a_brother_and_a_namesake(school, cli):
    asked = cli("erase", *HERS, "--everywhere")
    assert asked.code == 1 and holding(school, "S1042") == {"Maths", "History"}
    assert "Also in “History”, as Quill, Zephyrine (S1042)" in asked.err
    assert "taken for others: Rui Quill in “Art”" in asked.err
    assert "Erased from 2 courses" in cli("erase", *HERS, "--everywhere", "--yes").err
    assert stored.traces(school.path, ["S1042"]) == []
    assert holding(school, "S2007") == holding(school, "S2011") == {"Art"}


def test_someone_who_may_be_them_is_named_and_left_alone(school, cli):
    add(school, "learner_id,name,Song (10)\n1,Zephyrine Quill,5\n2,Gus Berg,6\n", course="Music")
    caution = "no id or address in common: Zephyrine Quill (1) in “Music”."  # and not S2007
    assert caution in cli("person", "S1042").err
    assert caution in cli("erase", *HERS, "--everywhere", "--yes").err
    assert holding(school, "1") == {"Music"}


def test_without_everywhere_only_one_course_is_reached(school, cli, tmp_path):
    cli("export", *HERS, "--out", tmp_path / "one.zip")
    assert not any("/" in name for name in zipfile.ZipFile(tmp_path / "one.zip").namelist())
    assert "still in “History”" in cli("erase", *HERS, "--yes").err
    assert holding(school, "S1042") == {"History"}


def test_an_export_has_a_folder_for_each_course_and_nobody_else(school, cli, tmp_path):
    assert (
        "Also in “History”" in cli("export", *HERS, "--everywhere", "--out", tmp_path / "a.zip").err
    )
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert {name.split("/")[0] for name in archive.namelist()} == {"1-maths", "2-history"}
        held = b"".join(map(archive.read, archive.namelist())).decode()
    assert "Essay 2" in held and not any(word in held for word in ("Rui", "S2007", "Okafor"))
    log = members.audit_log(school)
    assert set(log["course"][log["action"] == "export"]) == {"Maths", "History"}


def test_a_teacher_reaches_no_colleagues_course(school):
    found = erasure.elsewhere(as_member(school, "teacher", ["Maths"]).course("Maths"), "S1042")
    assert (found.places, found.cautions) == ([], [])


def test_a_damaged_course_is_named_before_an_erasure(school, cli):
    Directory(school)
    school.course("History").files.imports.write_bytes(b"damaged")
    said = cli("erase", *HERS, "--everywhere", "--yes").err
    assert "“History” cannot be read, so it was not searched" in said and "from 1 course." in said


def test_undo_and_deletion_reach_the_index(school):
    Directory(school)
    only = ["Stone", "Gus Berg"]
    assert stored.traces(school.path / "cache", only) == only
    undo(school.course("History"))
    school.delete_course("Art")
    assert stored.traces(school.path, only) == []
    assert len(Directory(school).people) == 4


def test_totals_can_count_each_person_once_without_their_ids(school):
    numbers = person_numbers(as_member(school, "administrator").courses())
    assert all(id_.startswith("L-") for course in numbers for id_ in course)
    assert len({number for course in numbers for number in course.values()}) == 9


def test_the_privacy_page_shows_the_courses_before_it_erases(school, page):
    app = open_tab(page, "One learner's data", name="privacy", course="Maths", learner="S1042")
    app.checkbox[1].check().run()
    assert "They go from “Maths”." in page_text(app) and "stay in “History”" in page_text(app)
    app.checkbox[0].check().run()
    assert "They go from “History”, “Maths”." in page_text(app)
    next(one for one in app.button if one.label == "Erase for good").click().run()
    assert holding(school, "S1042") == set()


def test_a_name_that_is_the_id_shows_once(workspace, page):
    make_course(workspace, learners=[{"learner_id": "1T9XHHRd", "name": "1T9XHHRd"}])
    app = open_tab(page, "One learner's data", name="privacy")
    assert app.selectbox("learner").options == ["1T9XHHRd"]


def test_a_familys_copy_names_no_classmate(workspace):
    names = {"a": "Ada Fenn", "b": "Bo Gale", "c": "Ada Fenn"}
    course = make_course(
        workspace, learners=[{"learner_id": i, "name": n} for i, n in names.items()]
    )
    note(course, "a", "Ada Fenn copied from Bo Gale")
    with zipfile.ZipFile(io.BytesIO(family_copy(course, "a"))) as archive:
        held = b"".join(map(archive.read, archive.namelist())).decode()
    assert "Ada Fenn copied from [a classmate]" in held and "Gale" not in held
