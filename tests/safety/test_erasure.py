import io
import zipfile

import pandas as pd
import pytest

from analytics.errors import NotAllowed
from analytics.outline.materials import Material, NewResource, add_resource
from analytics.people import class_list, erasure
from analytics.store import members
from analytics.store.entries import (
    Event,
    FollowUp,
    PersonCorrection,
    ResourceCorrection,
    SurveyAnswer,
)
from analytics.store.imports import undo
from analytics.store.workspace import Workspace
from tests import stored
from tests.builders import make_course, page_text, tables
from tests.course.test_time import two_years
from tests.ingest.uploads import add, file
from tests.kills import note
from tests.screens import open_tab
from tests.weekly_class import on

NOON = pd.Timestamp("2025-03-06 12:00")
SECRETS = ["Zephyrine", "Quillfeather", "ZQ-90817", "zq.private@example.org"]
ROSTER = """learner_id,name,email
ZQ-90817,Zephyrine Quillfeather,zq.private@example.org
A-1,Ada Example,ada@example.org
B-2,Ben Example,ben@example.org
"""
LOG = "learner_id,resource_id,time\n" + "".join(
    f"{who},{what},2025-03-{day:02} 10:00\n"
    for day, what in enumerate(["intro", "quiz", "notes"], start=3)
    for who in ("ZQ-90817", "A-1", "B-2")[: 6 - day]
)


@pytest.fixture
def files(tmp_path, cli, workspace):
    paths = [tmp_path / "roster.csv", tmp_path / "log for quillfeather_zephyrine.csv"]
    for path, content in zip(paths, (ROSTER, LOG), strict=True):
        path.write_text(content)
    assert cli("import", *paths, "--course", "Class").code == 0
    workspace.course("Class").save(
        ResourceCorrection("extra", title="Extension for QUILLFEATHER, Zephyrine"),
        PersonCorrection("ZQ-90817", group="blue"),
        SurveyAnswer("A-1", "s", NOON, 0, "Who helped?", "Zephyrine Quillfeather did"),
    )
    for command in ("recommend", "attention", "styles"):
        assert cli(command, "--course", "Class").code == 0
    cli("cohorts")
    note(workspace.course("Class"), "ZQ-90817", "Zephyrine was away")
    cli("copy-course", "--course", "Class", "--to", "Next", "--start", "2025-09-01")
    return paths


def traces(workspace, secrets=SECRETS):
    return stored.traces(workspace.path, secrets)


def erase(cli, learner_id, *options, course="Class"):
    return cli("erase", "--course", course, "--learner", learner_id, "--yes", *options)


def test_an_erased_learner_is_in_no_byte_and_does_not_return(files, workspace, cli):
    assert traces(workspace) == SECRETS
    assert cli("erase", "--course", "Class", "--learner", "ZQ-90817").code == 1
    assert cli("erase", "--course", "Class", "--learner", "ZQ-90817", "--yes").code == 0
    assert traces(workspace) == []
    assert members.audit_log(workspace).iloc[0]["action"] == "erase"

    log = files[1].rename(files[1].with_name("log.csv"))
    assert cli("import", log, files[0], "--course", "Class").code == 0
    rows = cli("learners", "--course", "Class", "--format", "json").rows
    assert {row["name"]: row["events"] for row in rows} == {"Ada Example": 2, "Ben Example": 1}
    assert traces(workspace) == []


def test_other_courses_with_the_same_address_are_offered(files, workspace, cli):
    same = {"learner_id": "77", "email": "ZQ.private@example.org"}
    for name in ("Art", "Music"):
        make_course(workspace, name, learners=[same, "ZQ-90817x"])
    assert "Music" in cli("erase", "--course", "Art", "--learner", "77", "--yes").err
    cli("erase", "--course", "Class", "--learner", "ZQ-90817", "--everywhere", "--yes")
    assert list(workspace.course("Music").people()["learner_id"]) == ["ZQ-90817x"]


def test_a_namesake_is_left_alone(workspace, cli):
    twins = [{"learner_id": id_, "name": "Sam Lee"} for id_ in ("1", "2")]
    course = make_course(workspace, learners=twins, events=[("2", "1", "2025-03-03")])
    cli("erase", "--course", "Class", "--learner", "1", "--yes")
    assert course.people()[["name", "events"]].values.tolist() == [["Sam Lee", 1]]
    assert list(course.view().resources["resource_id"]) == ["1"]


def test_a_familys_copy_is_readable_and_holds_nobody_else(
    files, workspace, cli, tmp_path, monkeypatch
):
    course = workspace.course("Class")
    own = add_resource(course, NewResource("Cell <quiz>", material=Material("Read this")))
    course.save(
        Event("ZQ-90817", own, "view", NOON),
        FollowUp("ZQ-90817", NOON, "contacted", None, f'["Work missing {own}"]', "Rang home"),
    )
    monkeypatch.chdir(tmp_path)
    assert cli("export", "--course", "Class", "--learner", "ZQ-90817").code == 0
    with zipfile.ZipFile("class-zephyrine-quillfeather.zip") as archive:
        held = {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
    activity = pd.read_csv(io.StringIO(held["activity.csv"]))
    assert activity["Item"].tolist() == ["intro", "quiz", "notes", "Cell <quiz>"]
    for words in ("Work missing: Cell &lt;quiz&gt;", "Rang home", "blue", "6 March 2025, 12:00"):
        assert words in held["zephyrine-quillfeather.html"]
    assert not any(word in "".join(held.values()) for word in ("Example", own))


def test_a_research_copy_names_nobody_and_imports_again(files, workspace, cli, tmp_path):
    cli("export", "--course", "Class", "--out", tmp_path / "copy.zip")
    with zipfile.ZipFile(tmp_path / "copy.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert not any(secret in everything for secret in [*SECRETS, "Ada", "example.org"])
    assert cli("import", tmp_path / "copy.zip", "--course", "Copy").code == 0
    original, copy, _ = cli("courses", "--format", "json").rows
    assert copy | {"course": "Class"} == original


def test_an_erased_name_does_not_return_in_a_title(workspace, cli):
    roster = "id,name\ns1,Ivy Brook\ns2,Ivy Brook Smith\n"
    log = "learner_id,resource_id,time\n" + "".join(
        f"s2,Presentation by {name},2025-03-03 10:00\n" for name in ("Ivy Brook", "Ivy Brook Smith")
    )
    add(workspace, roster, log)
    erase(cli, "s1")
    [receipt] = add(workspace, file(log, "Ivy Brook.csv"))
    view = workspace.course("Class").view()
    assert (receipt.rows_new, view.events["count"].sum()) == (0, 2)
    assert set(view.resources["title"]) == {
        "Presentation by [erased 1]",
        "Presentation by Ivy Brook Smith",
    }
    assert "[erased 1].csv" in cli("imports", "--course", "Class").out


ANSWERS = "learner_id,Timestamp,What happened?\ns3,2025-03-03 10:00,{}\ns4,2025-03-03 10:05,{}\n"
PLANT, HELPED = "The water rose up the stem. I got a good mark.", "Rose helped me"


@pytest.fixture
def rose_and_mark(workspace):
    add(workspace, "id,name\ns1,Rose\ns2,Mark\ns3,Cy Park\ns4,Di Quinn\n")
    add(workspace, ANSWERS.format(PLANT, HELPED), kind="survey")
    return workspace.course("Class")


def test_ordinary_words_are_shown_and_not_rewritten_unasked(rose_and_mark, cli):
    said = erase(cli, "s1").err + erase(cli, "s2").err
    assert said.count(PLANT) == 2 and "--blank all" in said
    assert rose_and_mark.view().answers["answer"].tolist() == [PLANT, HELPED]


def test_the_teachers_choice_of_mentions_outlasts_old_files_and_backups(
    rose_and_mark, cli, tmp_path
):
    course, expected = rose_and_mark, [PLANT, "[erased 1] helped me"]
    cli("backup", tmp_path / "b.zip")
    erasure.erase(
        course, "s1", [m for m in erasure.preview(course, "s1").mentions if m.text == HELPED]
    )
    add(course.workspace, ANSWERS.format(PLANT, HELPED), kind="survey")
    assert course.view().answers["answer"].tolist() == expected
    cli("restore", tmp_path / "b.zip", "--yes")
    assert course.view().answers["answer"].tolist() == expected


def test_the_page_shows_what_would_be_blanked(rose_and_mark, page):
    note(rose_and_mark, "s3", "Sits with Di Quinn")
    note(rose_and_mark, "s3", f"{PLANT} Asked about Quinn's theorem")
    note(rose_and_mark, "s4", "Di Quinn was away")
    app = open_tab(page, "Class list", "Download or erase one learner's data", learner="s4")
    app.checkbox[0].check().run()
    assert tables(app)[-1][["Blank", "Would become"]].values.tolist() == [
        [True, "Sits with [erased 1]"],
        [False, "… the stem. I got a good mark. Asked about [erased 1]'s theorem"],
    ]
    next(button for button in app.button if button.label == "Erase for good").click().run()
    assert "Erased from 1 course" in page_text(app)
    notes = rose_and_mark.view().entries["followups"]["note"]
    assert notes.tolist() == ["Sits with [erased 1]", f"{PLANT} Asked about Quinn's theorem"]


def test_a_new_pupil_may_have_an_erased_name_and_gets_none_of_the_old_rows(
    workspace, cli, set_clock
):
    set_clock("2025-03-05 09:00")
    marks = "name,Quiz /10\nIvy Brook,2\nBen Ode,8\n"
    log = "name,resource_id,time\nIvy Brook,r,2025-03-03 10:00\nBen Ode,r,2025-03-03 11:00\n"
    add(workspace, marks, log)
    course = workspace.course("Class")
    erase(cli, "Ivy Brook")
    set_clock("2025-04-01 09:00")
    class_list.add_learners(course, ["Ivy Brook"])
    assert set(course.people()["name"]) == {"Ivy Brook", "Ben Ode"}
    set_clock("2025-04-08 09:00")
    add(workspace, marks, "name,Essay /10\nBrook Ivy,9\n", log + "Ivy Brook,r,2025-04-02 10:00\n")
    hers = course.whole().only(set(course.people()["learner_id"]) - {"Ben Ode"})
    assert len(hers.learners) == 1
    assert hers.submissions["score"].tolist() == [9]
    assert hers.events["time"].astype("str").tolist() == ["2025-04-02 10:00:00"]


def test_a_course_named_after_its_pupil_loses_the_name_everywhere(workspace, cli):
    name, events = (
        "Ivy Brook tutoring",
        [(f"s{n % 20}", f"r{n % 23}", f"2025-03-{1 + n // 15:02}") for n in range(400)],
    )
    make_course(
        workspace, name, learners=[{"learner_id": "s1", "name": "Ivy Brook"}], events=events
    )
    workspace.log("export", name)
    assert cli("benchmark", "--course", name, "--method", "popular", "--cores", 1).code == 0
    assert list(workspace.path.glob("runs/*.json"))
    workspace.rename_course(name, "Brook, Ivy")
    workspace.rename_course("Brook, Ivy", "Ivy Brook's lessons")
    erase(cli, "s1", course="Ivy Brook's lessons")
    assert workspace.course_names() == ["[erased 1]'s lessons"]
    assert traces(workspace, ["Brook"]) == []
    assert len(cli("runs", "--format", "json").rows) == 1


def test_undoing_the_wrong_classs_file_leaves_none_of_its_bytes(workspace, cli):
    add(workspace, "id,name\nA-1,Ada Example\n", "learner_id,resource_id,time\nA-1,r,2025-03-01\n")
    add(workspace, ROSTER, LOG.replace("intro", "Volcanology"))
    for command in (["recommend", "--course", "Class"], ["courses"], ["cohorts"]):
        assert cli(*command).code == 0
    assert traces(workspace, [*SECRETS, "Volcanology"]) == [*SECRETS, "Volcanology"]
    undo(workspace.course("Class"))
    assert traces(workspace, [*SECRETS, "Volcanology"]) == []


EARLIER = "Class, January 2023"


@pytest.fixture
def split(workspace, cli, set_clock, tmp_path):
    """Last year's class has Zephyrine, and a Sam Lee who is not this year's. With a backup."""
    set_clock(on(28))
    learners = [
        {"learner_id": "old ada", "name": "Zephyrine Quillfeather", "email": SECRETS[3]},
        *({"learner_id": id_, "name": "Sam Lee"} for id_ in ("old ben", "ben")),
    ]
    events = [*two_years(), ("old ben", "Talk by Zephyrine Quillfeather", on(-350))]
    note(make_course(workspace, learners=learners, events=events), "old ada", "ZQ-90817 was away")
    assert cli("split", "--course", "Class").code == 0
    for command in (["recommend", "--course", EARLIER], ["backup", tmp_path / "b.zip"]):
        assert cli(*command).code == 0
    assert traces(workspace) == SECRETS


@pytest.mark.parametrize("other_deleted", [False, True])
@pytest.mark.parametrize(("asked", "other"), [("Class", EARLIER), (EARLIER, "Class")])
def test_an_erasure_reaches_every_term_of_a_split_course(
    split, workspace, cli, tmp_path, asked, other, other_deleted
):
    if other_deleted:
        workspace.delete_course(other)
    said = erase(cli, "old ada", "--everywhere", course=asked).err
    assert f"Erased from {2 - other_deleted} course" in said
    assert traces(workspace, [*SECRETS, "old ada"]) == []
    assert cli("restore", tmp_path / "b.zip", "--yes").code == 0
    assert traces(workspace, [*SECRETS, "old ada"]) == []
    assert "old ben" in set(workspace.course(other).people()["learner_id"])


def test_a_split_course_keeps_a_namesake_and_its_other_teachers_out(split, workspace, cli):
    members.add_member(workspace, "t@example.org", "teacher", ["Class"])
    theirs = Workspace(viewer=members.viewer_for(workspace, "t@example.org")).course("Class")
    with pytest.raises(NotAllowed, match="another term"):
        erasure.erase(theirs, "old ada")
    erasure.erase(theirs, "ben")
    assert "ben" not in set(theirs.people()["learner_id"])
    assert {"old ada", "old ben"} <= set(workspace.course(EARLIER).people()["learner_id"])
