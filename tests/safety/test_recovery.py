"""Backups and damage: a restore brings work back, and never a child, a link or a lost right."""

import asyncio
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import httpx2
import pytest

from analytics.store import links, members, overviews
from analytics.store.workspace import Workspace
from pages.shell import learner_route
from tests.builders import make_course
from tests.kills import EVENTS, note
from tests.stored import traces

IVY = {"learner_id": "ivy-401", "name": "Ivy Brook"}


def listed(cli, column="course"):
    return [row[column] for row in cli("courses", "--format", "json").rows]


def opened(key):
    """What the learner's page gets for this link. In a thread, as Playwright may own the loop."""
    client = httpx2.AsyncClient(transport=httpx2.ASGITransport(learner_route.app))
    with ThreadPoolExecutor(1) as pool:
        asking = client.post("http://localhost/me", json={"key": key})
        return pool.submit(asyncio.run, asking).result()


def overwrite(workspace, pattern, content=b""):
    for path in workspace.path.glob(pattern):
        path.unlink() if content is None else path.write_bytes(content)


@pytest.mark.parametrize("content", [b"not a database" * 1000, None], ids=["damaged", "missing"])
@pytest.mark.parametrize("file", ["imports", "entries"])
def test_one_damaged_course_leaves_the_others_working(workspace, cli, tmp_path, file, content):
    make_course(workspace, "Good", events=EVENTS)
    broken = make_course(workspace, "Broken", events=EVENTS)
    cli("backup", tmp_path / "before.zip")
    assert listed(cli, "events") == [400, 400]
    overwrite(workspace, f"courses/{getattr(broken.files, file).name}", content)
    bad, good = cli("courses", "--format", "json").rows
    assert "restore a backup" in bad["problem"]
    assert (bad["events"], good["events"]) == (None, 400)
    before = (tmp_path / "before.zip").read_bytes()
    assert "Broken" in cli("backup", tmp_path / "before.zip").err
    assert (tmp_path / "before.zip").read_bytes() == before
    assert cli("restore", tmp_path / "before.zip", "--course", "Broken", "--yes").code == 0
    assert listed(cli, "events") == [400, 400]


def test_a_backup_restores_whole_into_a_new_workspace(workspace, cli, tmp_path):
    course = make_course(workspace, "It's ours", events=EVENTS)
    note(course, "s1", "Spoke after class")
    token = links.issue(course, ["s2"])["s2"]
    cli("grant", "t@example.org", "--course", "It's ours")
    (workspace.path / "sign-ins.sqlite").touch()
    assert cli("backup", tmp_path / "b.zip").code == 0
    assert cli("restore", tmp_path / "b.zip", "--workspace", tmp_path / "it's new").code == 0
    restored = Workspace().course("It's ours")
    assert restored.for_research().fingerprint == course.for_research().fingerprint
    assert restored.view().entries["followups"]["note"].tolist() == ["Spoke after class"]
    assert links.resolve(tmp_path / "it's new", token)[1] == "s2"
    assert cli("members", "--format", "json").rows[0]["courses"] == "It's ours"
    assert not any("sign-in" in name for name in zipfile.ZipFile(tmp_path / "b.zip").namelist())


def test_restoring_asks_first_and_keeps_newer_courses_and_removals(workspace, cli, tmp_path):
    make_course(workspace, "Old", learners=["a"])
    cli("grant", "left@example.org")
    cli("backup", tmp_path / "b.zip")
    make_course(workspace, "Old", learners=["b"])
    make_course(workspace, "New", learners=["c"])
    cli("revoke", "left@example.org")
    assert "--yes" in cli("restore", tmp_path / "b.zip").err
    assert len(workspace.course("Old").view().learners) == 2
    cli("restore", tmp_path / "b.zip", "--yes")
    assert listed(cli, "learners") == [1, 1]
    assert cli("members", "--format", "json").rows == []
    make_course(workspace, "Old", learners=["d"])
    assert [r["id"] for r in cli("imports", "--course", "Old", "--format", "json").rows] == [1, 3]
    (tmp_path / "b.zip").write_text("not a zip")
    assert "not a backup" in cli("restore", tmp_path / "b.zip", "--yes").err


MISHAPS = {
    "nothing": lambda workspace: None,
    "course emptied": lambda workspace: overwrite(workspace, "courses/*"),
    "course deleted": lambda workspace: workspace.delete_course("Class"),
    "every database lost": lambda workspace: [
        overwrite(workspace, pattern, None) for pattern in ("workspace.*", "courses/*")
    ],
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_restore_undoes_no_erasure_and_no_revocation(workspace, cli, tmp_path, mishap):
    talk = {"resource_id": "r", "title": "Talk by Ivy Brook"}
    course = make_course(workspace, learners=[IVY, "ben", "cy"], resources=[talk])
    note(course, "ben", "Sits with Ivy Brook")
    tokens = links.issue(course, ["ivy-401", "ben", "cy"])
    cli("backup", tmp_path / "b.zip")
    cli("erase", "--course", "Class", "--learner", "ivy-401", "--yes")
    links.revoke(course, ["ben"])
    MISHAPS[mishap](workspace)
    assert cli("restore", tmp_path / "b.zip", "--yes").code == 0
    assert traces(workspace.path, ["Brook", "ivy-401"]) == []
    assert course.view().entries["followups"]["note"].tolist() == ["Sits with [erased 1]"]
    assert [opened(key).status_code for key in tokens.values()] == [403, 403, 200]


@pytest.mark.parametrize("left", ["the old workspace", "a later backup", "nothing"])
def test_a_new_folder_learns_of_later_removals_or_says_so(workspace, cli, tmp_path, left):
    course = make_course(workspace, learners=[IVY, "ben"])
    token = links.issue(course, ["ben"])["ben"]
    cli("grant", "left@example.org")
    cli("backup", tmp_path / "monday.zip")
    cli("erase", "--course", "Class", "--learner", "ivy-401", "--yes")
    cli("revoke", "left@example.org")
    links.revoke(course, ["ben"])
    if left == "a later backup":
        cli("backup", tmp_path / "tuesday.zip")
    if left != "the old workspace":
        shutil.rmtree(workspace.path)
    said = cli("restore", tmp_path / "monday.zip", "--workspace", tmp_path / "new").err
    assert ("erase them again" in said) == (left != "the old workspace")
    if left != "nothing":
        assert traces(tmp_path / "new", ["Brook", "ivy-401"]) == []
        assert links.resolve(tmp_path / "new", token) is None
        assert cli("members", "--format", "json").rows == []


@pytest.mark.parametrize("who", ["ivy-401", "brook, ivy"])
def test_someone_whose_file_was_undone_can_still_be_erased(workspace, cli, tmp_path, who):
    course = make_course(workspace, learners=["ben"])
    (tmp_path / "list.csv").write_text("learner_id,name,group\nivy-401,Ivy Brook,A\nben,Ben,A\n")
    add = ("import", tmp_path / "list.csv", "--course", "Class", "--yes")
    cli(*add)
    note(course, "ivy-401", "Has asthma")
    note(course, "ben", "Sits with Ivy Brook")
    cli("backup", tmp_path / "b.zip")
    cli("undo", "--course", "Class", "--yes")
    assert cli("erase", "--course", "Class", "--learner", who, "--yes").code == 0
    for later in (["courses"], add, ["restore", tmp_path / "b.zip", "--yes"]):
        assert cli(*later).code == 0
        assert traces(workspace.path, ["Brook", "ivy-401", "asthma"]) == []
    assert course.view().entries["followups"]["note"].tolist() == ["Sits with [erased 1]"]


def test_a_restore_erases_only_the_right_namesake(workspace, cli, tmp_path):
    (tmp_path / "list.csv").write_text("name,group\nSam Lee,A\nSam Lee,B\n")
    cli("import", tmp_path / "list.csv", "--course", "Class")
    cli("backup", tmp_path / "b.zip")
    cli("erase", "--course", "Class", "--learner", "Sam Lee", "--yes")
    left = workspace.course("Class").people()["group"].tolist()
    cli("restore", tmp_path / "b.zip", "--yes")
    assert workspace.course("Class").people()["group"].tolist() == left and len(left) == 1


@pytest.mark.parametrize("content", [b"damaged" * 999, b"", None], ids=["damaged", "empty", "gone"])
def test_a_lost_catalog_is_rebuilt_and_a_restore_still_asks(workspace, cli, tmp_path, content):
    make_course(workspace, "Old", learners=["a"])
    for who in ("stays", "left", "moved"):
        members.add_member(workspace, f"{who}@example.org", "teacher", ["Old"])
    cli("backup", tmp_path / "b.zip")
    members.remove_member(workspace, "left@example.org")
    members.change_member(workspace, "moved@example.org", take=["Old"])
    make_course(workspace, "Old", learners=["b"])
    token = links.issue(make_course(workspace, "Added", learners=["c"]), ["c"])["c"]
    workspace.rename_course("Added", "Newer")
    for name in ("workspace.sqlite", "workspace.duckdb"):
        overwrite(workspace, name, content)

    assert "--yes" in cli("restore", tmp_path / "b.zip").err
    assert (listed(cli), listed(cli, "learners")) == (["Newer", "Old"], [1, 2])
    assert links.resolve(workspace.path, token)[1] == "c"
    assert "stays@example.org" in cli("restore", tmp_path / "b.zip", "--no-courses").err
    assert listed(cli, "learners") == [1, 2]
    assert members.members(workspace)[["email", "courses"]].values.tolist() == [
        ["stays@example.org", ["Old"]]
    ]


def test_the_cache_can_be_damaged_or_deleted_at_any_time(workspace, cli):
    course = make_course(workspace, events=EVENTS)
    commands = (["courses"], ["recommend", "--course", "Class", "--method", "adaptive"])
    before = [cli(*command).out for command in commands]
    assert list(workspace.path.glob("cache/*/*.parquet"))
    for spoil in (
        lambda: overwrite(workspace, "cache/*/*", b"?"),
        lambda: shutil.rmtree(course.files.cache.parent),
    ):
        course.save()  # so that nothing comes from memory
        spoil()
        assert [cli(*command).out for command in commands] == before


def test_retention_counts_marks_and_entries_as_life(workspace, set_clock):
    set_clock("2025-04-01 09:00")
    quiet, marked, noted = (make_course(workspace, n, events=EVENTS) for n in ("Quiet", "M", "N"))
    set_clock("2027-04-01 09:00")
    make_course(
        workspace, marked.name, scores=[{"learner_id": "s1", "assessment_id": "t", "score": 5}]
    )
    note(noted, "s1", "Asked for a reference")
    old = overviews.expired(workspace, date(2027, 6, 1), 12)
    assert old.astype("str").values.tolist() == [[quiet.name, "2025-03-28"]]


@pytest.fixture
def class_list(tmp_path):
    (tmp_path / "list.csv").write_text("learner_id,name\nivy-401,Ivy Brook\nben-402,Ben Ode\n")
    return tmp_path / "list.csv"


@pytest.mark.parametrize("damaged", [False, True])
def test_a_course_made_again_keeps_its_erasures(workspace, cli, class_list, damaged):
    cli("import", class_list, "--course", "Class")
    cli("erase", "--course", "Class", "--learner", "ivy-401", "--yes")
    for _ in range(2):
        if damaged:
            overwrite(workspace, "courses/*.sqlite")
        cli("delete", "--course", "Class", "--yes")
        assert cli("import", class_list, "--course", "class").code == 0
        assert listed(cli, "learners") == [1] and traces(workspace.path, ["Brook"]) == []
    cli("import", class_list, "--course", "Other")
    assert listed(cli, "learners") == [1, 2]


def test_an_erasure_reaches_the_deleted_course_of_that_name(workspace, cli, tmp_path, class_list):
    cli("import", class_list, "--course", "Class")
    cli("backup", tmp_path / "b.zip")
    cli("delete", "--course", "Class", "--yes")
    cli("import", class_list, "--course", "Class")
    cli("erase", "--course", "Class", "--learner", "ivy-401", "--yes")
    assert "Class (2)" in cli("restore", tmp_path / "b.zip", "--yes").err
    assert listed(cli, "learners") == [1, 1] and traces(workspace.path, ["Brook"]) == []


def test_a_restored_audit_log_has_no_erased_name(workspace, cli, tmp_path, class_list):
    cli("import", class_list, "--course", "Tutoring Ivy Brook")
    cli("backup", tmp_path / "b.zip")
    cli("erase", "--course", "Tutoring Ivy Brook", "--learner", "ivy-401", "--yes")
    overwrite(workspace, "workspace.sqlite", None)
    assert cli("restore", tmp_path / "b.zip", "--no-courses").code == 0
    assert "Tutoring [erased 1]" in cli("audit").out
    assert traces(workspace.path, ["Brook"]) == []


def test_a_backup_or_an_export_replaces_no_other_kind_of_file(cli, tmp_path, class_list):
    cli("import", class_list, "--course", "Class")
    (usb := tmp_path / "usb").mkdir()
    assert cli("backup", usb).code == 0
    [backup] = usb.iterdir()
    before = {path: path.read_bytes() for path in (backup, class_list)}
    for path in before:
        assert "Choose another name" in cli("export", "--course", "Class", "--out", path).err
    assert "is no backup" in cli("backup", class_list).err
    assert "no folder" in cli("backup", tmp_path / "gone" / "b.zip").err
    assert {path: path.read_bytes() for path in before} == before
    assert cli("backup", backup).code == 0 and list(tmp_path.glob("*.zip*")) == []
