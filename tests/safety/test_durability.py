"""Nothing is lost to a kill, a full or read-only disk, or a neighbour who uses a file at once."""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from analytics.store.workspace import Workspace
from tests import kills
from tests.builders import make_course
from tests.kills import CHANGES, EVENTS, Trials, note

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and file permissions")
NOBODY = 65534


@pytest.mark.parametrize("newer", ["workspace.sqlite", "courses/*.sqlite"])
def test_a_file_from_a_newer_release_is_refused_untouched(workspace, cli, newer):
    make_course(workspace, events=EVENTS)
    [path] = workspace.path.glob(newer)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 3")
    before = path.read_bytes()
    for command in (["learners"], ["erase", "--learner", "s1", "--yes"]):
        assert "newer StudyPath" in cli(*command, "--course", "Class").err
    assert path.read_bytes() == before


def test_entries_and_imports_at_once_lose_nothing(workspace):
    course = make_course(workspace, learners=["a"])

    def write(number):
        if number % 10:
            note(course, "a", f"Note {number}")
        else:
            make_course(workspace, learners=[f"n{number}"])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(30)))
    view = course.view()
    assert (len(view.learners), len(view.entries["followups"])) == (4, 27)


@posix_only
@pytest.mark.parametrize("what", CHANGES)
def test_kills_and_a_full_disk_leave_all_or_nothing(tmp_path, what):
    trials, moments = Trials(tmp_path, what), random.Random(what)
    outcomes = [trials.kill_after(moments.uniform(0, trials.seconds))]
    outcomes += [trials.kill_before(step) for step in (2, 5)]
    folder, process = trials.start(most_bytes=50_000)
    outcomes.append(trials.outcome(folder, process))
    assert "TORN" not in outcomes and None not in outcomes[1:]
    assert process.exitcode == 1


@posix_only
def test_on_a_full_disk_the_list_is_read_and_a_course_can_be_deleted(workspace, cli):
    for name in ("Old", "New"):
        make_course(workspace, name, events=EVENTS)
    for command in (["courses"], ["delete", "--course", "Old", "--yes"], ["courses"]):
        process = kills.start(*command, "--workspace", workspace.path, most_bytes=0)
        process.join()
        assert process.exitcode == 0
    assert len(list(workspace.path.glob("courses/*.duckdb"))) == 1
    assert [row["course"] for row in cli("courses", "--format", "json").rows] == ["New"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file must have a name")
def test_a_killed_backup_leaves_no_file(workspace, tmp_path):
    make_course(workspace, events=EVENTS)
    (out := tmp_path / "out").mkdir()
    # Its first step comes once the zip is written.
    process = kills.start("backup", out / "b.zip", "--workspace", workspace.path, last_step=0)
    process.join()
    assert process.exitcode < 0
    assert not list(out.iterdir())


@posix_only
def test_a_backup_is_on_the_disk_before_it_gets_its_name(workspace, cli, tmp_path, monkeypatch):
    make_course(workspace, events=EVENTS)
    target, synced, fsync = tmp_path / "b.zip", [], os.fsync

    def watched(descriptor):
        synced.extend([] if target.exists() else [os.fstat(descriptor).st_ino])
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", watched)
    assert cli("backup", target).code == 0
    assert target.stat().st_ino in synced
    assert target.stat().st_mode & 0o077 == 0


@contextmanager
def read_only(folder):
    """The superuser can write anywhere, so the block then runs as a user without rights."""
    superuser = os.geteuid() == 0
    for path in (folder, *folder.rglob("*")):
        os.chown(path, NOBODY if superuser else -1, -1)
        path.chmod(0o500 if path.is_dir() else 0o400)
    os.seteuid(NOBODY if superuser else os.geteuid())
    try:
        yield
    finally:
        os.seteuid(os.getuid())


@posix_only
def test_a_read_only_workspace_of_release_1_is_read_as_if_migrated(cli):
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        writable, folder = (kills.format_1(Path(name, copy)) for copy in "ab")
        commands = [["courses"], ["members"], ["learners", "--course", "Class"]]
        commands.append(["attention", "--course", "Class", "--all"])
        expected = [cli(*command, "--workspace", writable).out for command in commands]
        cli("backup", f"{name}/warm-up.zip")  # Python's own files may be the superuser's alone
        with read_only(folder):
            assert [cli(*command, "--workspace", folder).out for command in commands] == expected
            assert cli("backup", f"{name}/b.zip").code == 0
            refused = cli("correct", "--course", "Class", "--learner", "sim004", "--role", "staff")
        assert "sim004" in expected[-1] and "read-only" in refused.err
        assert cli("restore", f"{name}/b.zip", "--workspace", Path(name, "new")).code == 0
        assert [cli(*command).out for command in commands] == expected


@posix_only
def test_a_read_only_workspace_can_be_read_and_backed_up(cli):
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        commands = (["courses"], ["attention", "--course", "Class"], ["backup", f"{name}/b.zip"])
        for folder in (Path(name, "warm-up"), Path(name, "workspace")):
            make_course(Workspace(folder), events=EVENTS)
        for command in commands:  # Python's own files may be the superuser's alone
            cli(*command, "--workspace", Path(name, "warm-up"))
        Path(name, "b.zip").unlink()
        with read_only(folder):
            results = [cli(*command, "--workspace", folder) for command in commands]
            refused = cli("undo", "--course", "Class", "--yes", "--workspace", folder)
        assert [result.code for result in results] == [0, 0, 0]
        assert "400" in results[0].out and "read-only" in refused.err
        with zipfile.ZipFile(Path(name, "b.zip")) as archive:
            assert sum(member.startswith("courses/") for member in archive.namelist()) == 2


def test_a_file_that_another_program_holds_briefly_is_waited_for(workspace, monkeypatch):
    course = make_course(workspace, events=EVENTS)
    [path] = workspace.path.glob("courses/*.duckdb")
    hold = "import duckdb, sys, time; c = duckdb.connect(sys.argv[1])"
    hold += "; print(flush=True); time.sleep(1)"
    with subprocess.Popen([sys.executable, "-c", hold, path], stdout=subprocess.PIPE) as scanner:
        scanner.stdout.readline()
        assert len(course.view().learners) == 20

    refusals, replace = iter(range(3)), os.replace

    def as_on_windows(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(13, "The file is being used by another process")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    assert len(make_course(workspace, learners=["new"]).view().learners) == 21


@posix_only
@pytest.mark.parametrize(("other_file", "mode"), [("sign-in.toml", 0o700), ("holiday.jpg", 0o755)])
def test_a_folder_made_by_hand_gives_nothing_away(tmp_path, other_file, mode):
    (folder := tmp_path / "by hand").mkdir()
    folder.chmod(0o755)
    (folder / other_file).touch()
    make_course(Workspace(folder), events=EVENTS)
    assert folder.stat().st_mode & 0o777 == mode
    readable = {path.name for path in folder.iterdir() if path.stat().st_mode & 0o077}
    assert readable <= {"holiday.jpg"}
