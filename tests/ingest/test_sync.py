"""A folder that is read with nobody there, and files that are dropped together."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from analytics import api
from analytics.ingest.choices import earlier_answer, made
from analytics.ingest.importing import import_files, preview_files, undo
from analytics.ingest.options import Question
from analytics.ingest.routing import course_for
from analytics.jobs import Workers
from analytics.people.erasure import erase
from analytics.store import backups, database, members
from analytics.store.access import Viewer
from analytics.store.imports import past_imports
from analytics.store.readings import Reading
from analytics.store.workspace import Workspace
from analytics.sync import files as sync_files
from analytics.sync import folder as sync_module
from analytics.sync import importing
from analytics.sync.folder import sync_folder
from analytics.sync.waiting import waiting
from tests.builders import page_text, tables
from tests.ingest.test_import_pages import control
from tests.ingest.uploads import read

pytestmark = pytest.mark.slow

NINE_A = "Name,Quiz /10\nAda Fenn,9\nBo Gale,7\n"
NINE_B = "Name,Quiz /10\nCy Holt,5\nDi Ives,8\nEd Jory,6\n"
UNSURE = "learner_id,resource_id,time\ns1,r1,03/04/2025\n"  # April or March


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "exports"


@pytest.fixture
def sync(workspace, folder):
    """Writes the files that it is given, then syncs: (course, file, status) for each row."""

    def run(files=(), **options):
        for name, text in dict(files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        run.rows = sync_folder(workspace, folder, Workers(1), **{"still_for": 0} | options)
        return [(row.course, row.file, row.status) for row in run.rows]

    return run


def names(workspace, course):
    return sorted(workspace.course(course).people()["name"])


@pytest.mark.parametrize(
    ("file", "course"),
    [
        ("9A.csv", "9A"),
        ("9a marks 2025-10-06.xlsx", "9A"),
        ("logs_BIO101_20251006-0915.csv", "BIO101"),
        ("2025-10-06T0915_Grades-Year_9_Maths.csv", "Year 9 Maths"),
        ("Biology marks 9B (2).csv", "Biology 9B"),
        ("9A quiz 3.csv", "9A"),
        ("Data Science 2025.zip/log.csv", "Data Science 2025"),
        ("Quiz club.csv", "Quiz club"),
        ("log week 2.csv", ""),
    ],
)
def test_a_files_name_gives_its_course(file, course):
    assert course_for(file, ["9A", "Year 9 Maths", "Quiz club"]) == course


def test_each_file_finds_its_course_and_a_bad_one_stops_no_other(sync, workspace, folder):
    files = {
        "9A/marks.csv": NINE_A, "9A/broken.xlsx": b"PK\x03\x04cut", "9A/~$marks.xlsx": "lock",
        "9A/.DS_Store": "x", "9A/log.csv": UNSURE, "9A/plan.pdf": "x", "9B marks.csv": NINE_B,
        "9C.csv.part": NINE_B, "roster.csv": NINE_A,
    }  # fmt: skip
    assert sync(files) == [
        ("9A", "9A/broken.xlsx", "failed"), ("9A", "9A/log.csv", "waiting"),
        ("9A", "9A/marks.csv", "added"), ("9A", "9A/plan.pdf", "skipped"),
        ("9B", "9B marks.csv", "added"), ("", "roster.csv", "failed"),
    ]  # fmt: skip
    assert [bool(row.problem) for row in sync.rows] == [True, True, False, False, False, True]
    assert (workspace.course_names(), sync.rows[4].rows_new) == (["9A", "9B"], 3)
    assert names(workspace, "9A") == ["Ada Fenn", "Bo Gale"]
    (folder / "9A/theirs.csv").symlink_to(folder / "9B marks.csv")
    assert ("9A", "9A/theirs.csv", "skipped") in sync()


def test_what_was_added_undone_or_deleted_stays_so_until_it_changes(
    sync, workspace, folder, monkeypatch
):
    sync({"9A/a.csv": NINE_A, "9A/late/b.csv": "Name\nZed Young\n"})
    undo(workspace.course("9A"))
    workspace.rename_course("9A", "Biology")
    os.utime(folder / "9A/a.csv", (1, 1))
    (folder / "9A/late/b.csv").rename(folder / "9A/c.csv")
    with monkeypatch.context() as patch:
        patch.setattr(database, "locked", lambda *_, **__: pytest.fail("A course was opened"))
        assert sync() == [("Biology", f"9A/{name}.csv", "unchanged") for name in "ac"]
        patch.setattr(sync_files.Listed, "digest", lambda _: pytest.fail("A file was opened"))
        sync()
    assert [status for *_, status in sync(again=True)] == ["unchanged", "added"]
    assert sync({"9A/a.csv": NINE_A.replace("9", "4")})[0] == ("Biology", "9A/a.csv", "added")
    assert sorted(workspace.course("Biology").view().submissions["score"]) == [4, 7]
    workspace.delete_course("Biology")
    assert {status for *_, status in sync()} == {"skipped"}
    assert workspace.course_names() == []


def test_an_erased_pupil_is_in_no_record_and_does_not_come_back(sync, workspace, cli):
    sync({"9A/marks.csv": NINE_A, "9A/Ada Fenn.csv": "Name,Oral\nAda Fenn,4\nBo Gale,3\n"})
    assert cli("erase", "--course", "9A", "--learner", "Ada Fenn", "--yes").code == 0
    assert len(waiting(workspace)) == 1
    assert sync(answers={"max_scores": {"*": 5}})[0] == ("9A", "9A/[erased 1].csv", "added")
    assert names(workspace, "9A") == ["Bo Gale"]
    held = [path.read_bytes() for path in workspace.path.rglob("*") if path.is_file()]
    assert not any(b"fenn" in content.lower() for content in held)


def test_the_receipt_does_not_quote_an_erased_pupil(sync, workspace):
    sync({"9A/marks.csv": NINE_A, "9A/ids.csv": "learner_id,name\n77,Ada Fenn\n78,Bo Gale\n"})
    erase(workspace.course("9A"), "77")
    best = "{},Quiz /10,Test /20\n{},9,18\n{},7,12\n{},4,10\n\n{},9,18\n"
    files = {
        "9A/by id.csv": best.format("learner_id", 78, 79, 80, 77),
        "9A/by name.csv": best.format("Name", "Bo Gale", "Cy Holt", "Di Ives", "Ada Fenn"),
        "list.csv": "Ada Fenn,x\nBo Gale,y\n",
    }
    sync(files)
    problems = [row.problem for row in sync.rows if row.problem]
    assert ["[erased" in said for said in problems] == [True] * 3
    assert not any("Fenn" in said or "77" in said for said in problems)


def test_a_word_more_in_a_files_name_makes_no_second_course(sync, workspace):
    files = {"9A essay.csv": NINE_A, "9A.csv": NINE_A, "9A Music/marks.csv": NINE_B}
    assert [status for *_, status in sync(files)] == ["added", "waiting", "added"]
    assert sync(links={"9A essay": "9A"})[1][::2] == ("9A", "unchanged")
    assert workspace.course_names() == ["9A", "9A Music"]


def test_an_answer_given_by_hand_settles_that_file_and_the_next(sync, workspace, folder):
    yearless = "learner_id,resource_id,time\ns1,r1,{} 10:00\n"
    assert sync({"9A/week1.csv": yearless.format("20 Dec")}) == [("9A", "9A/week1.csv", "waiting")]
    assert workspace.course_names() == []
    import_files(workspace, folder / "9A/week1.csv", "9A", year=2024)
    rows = sync({"9A/new year.csv": yearless.format("14 Jan")})
    assert [status for *_, status in rows] == ["added", "unchanged"]
    days = workspace.course("9A").whole().events["time"].dt.date.astype("str")
    assert days.tolist() == ["2024-12-20", "2025-01-14"]
    assert "year: 2025" in sync.rows[0].note


@pytest.mark.parametrize(
    ("option", "file", "kind", "answer"),
    [
        ("sheet", "book 2.xlsx", None, "Marks"),
        ("sheet", "other.xlsx", None, None),
        ("odd_rows", "book 2.xlsx", "marks", "drop"),
        ("odd_rows", "other.xlsx", "marks", None),
        ("decimal", "other.csv", "marks", "comma"),
        ("decimal", "other.csv", "scores", None),
        ("yes", "book 2.xlsx", "marks", None),
    ],
)
def test_an_earlier_answer_holds_only_for_a_file_like_its_own(option, file, kind, answer):
    given = made(read(NINE_A, odd_rows="drop", decimal="comma", yes=True)[0])
    earlier = [Reading(1, "x", "book 1.xlsx (Marks)", "marks", given)]
    sheets = dict.fromkeys(["Marks", "Old", "all"], "")
    question = Question("", "", file=file, option=option, choices=sheets)
    assert earlier_answer(question, kind, earlier) == answer


def test_a_file_that_is_being_written_is_left_for_the_next_run(sync, folder, monkeypatch):
    monkeypatch.setattr(sync_module.time, "sleep", lambda _: (folder / "9A.csv").write_text(NINE_A))
    assert sync({"9A.csv": NINE_A[:20]}) == [("9A", "9A.csv", "later")]
    monkeypatch.undo()
    assert sync() == [("9A", "9A.csv", "added")]


def test_a_fault_of_ours_in_one_file_stops_no_other(sync, monkeypatch):
    real = importing.add_parts

    def faulty(workspace, courses):
        assert all(part.found.table.file != "b.csv" for part in courses["9A"])
        return real(workspace, courses)

    monkeypatch.setattr(importing, "add_parts", faulty)
    rows = sync({"9A/a.csv": NINE_A, "9A/b.csv": NINE_A + "Cy Holt,1\n"})
    assert [status for *_, status in rows] == ["added", "failed"]


def test_a_set_names_its_own_courses_and_is_read_whole(sync, workspace):
    enrolled = "sourcedId,classSourcedId,userSourcedId,role\ne1,c1,u1,student\n"
    sync(
        {
            "users.csv": "sourcedId,givenName,familyName\nu1,Ada,Fenn\nu2,Bo,Gale\n",
            "classes.csv": "sourcedId,title,courseSourcedId\nc1,Biology,k\n",
            "enrollments.csv": enrolled,
        }
    )
    assert {status for *_, status in sync()} == {"unchanged"}
    sync({"enrollments.csv": enrolled + "e2,c1,u2,student\n"})
    assert workspace.course_names() == ["Biology"]
    assert names(workspace, "Biology") == ["Ada Fenn", "Bo Gale"]
    assert {status for *_, status in sync({"classes.csv": b"\0\1\2"})} == {"failed", "later"}


def test_a_file_of_a_set_waits_with_its_companions(sync, workspace):
    sync(
        {
            "classes.csv": "sourcedId,title,courseSourcedId\nc1,Biology,k\n",
            "enrollments.csv": "sourcedId,classSourcedId,userSourcedId,role,beginDate\n"
            "e1,c1,u1,student,03/04/2025\n",
        }
    )
    [one] = waiting(workspace)
    assert [file.name for file in (one.file, *one.companions)] == ["enrollments.csv", "classes.csv"]


def test_two_runs_at_once_add_a_file_once(sync, workspace, folder):
    folder.mkdir()
    (folder / "9A.csv").write_text(NINE_A)
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: sync_folder(workspace, folder, still_for=0), range(2)))
    assert sorted(row.status for [row] in runs) == ["added", "unchanged"]
    assert len(past_imports(workspace.course("9A"))) == 1


def test_the_command_refreshes_and_tells_a_scheduler(cli, folder):
    def code():
        return cli("sync", folder, "--still-for", 0, "--cores", 1).code

    assert code() == 1
    folder.mkdir()
    (folder / "9A.csv").write_text(NINE_A)
    assert code() == 0
    assert cli("refresh", "--format", "json").rows == []
    (folder / "9B.csv").write_text(UNSURE)
    assert code() == 2
    (folder / "9C.csv").write_text("")
    result = cli("sync", folder, "--still-for", 0, "--cores", 1, "--format", "json")
    assert (result.code, [row["status"] for row in json.loads(result.out)]) == (
        1,
        ["unchanged", "waiting", "failed"],
    )


def test_a_file_waits_only_for_its_courses_teacher(sync, workspace):
    sync({"9A/marks.csv": NINE_A, "9A/log.csv": UNSURE, "9B.csv": UNSURE})
    members.add_member(workspace, "t@example.org", "teacher", courses=["9A"])

    def seen_by(*viewer):
        return [one.file.label for one in waiting(Workspace(workspace.path, Viewer(*viewer)))]

    assert seen_by("t@example.org", "teacher") == ["9A/log.csv"]
    assert seen_by("t@example.org", "researcher") == seen_by("u@example.org", "teacher") == []
    assert seen_by("a@example.org", "administrator") == []
    assert seen_by("a@example.org", "administrator", True) == ["9B.csv"]
    workspace.delete_course("9A")
    assert seen_by("owner", "owner") == ["9B.csv"]
    assert ("9A", "9A/log.csv", "skipped") in sync()


def test_a_teacher_gets_no_files_by_giving_a_course_their_name(sync, workspace, folder):
    members.add_member(workspace, "t@example.org", "teacher")
    theirs = Workspace(workspace.path, Viewer("t@example.org", "teacher"))
    with theirs.filling("9a"):
        pass
    for _ in range(2):
        assert {s for *_, s in sync({"9A/marks.csv": NINE_A, "9A/log.csv": UNSURE})} == {"waiting"}
        assert all('--link "9A=NAME"' in row.problem for row in sync.rows)
        assert names(theirs, "9a") == waiting(theirs) == []
    receipt = api.sync_folder(workspace, folder, links={"9A": "Ours"}, still_for=0)
    assert receipt[["course", "status"]].values.tolist() == [["Ours", "waiting"], ["Ours", "added"]]
    assert sync({"9A/marks.csv": NINE_A + "Cy Holt,1\n"})[1] == ("Ours", "9A/marks.csv", "added")
    assert names(theirs, "9a") == waiting(theirs) == []

    sync({"9B.csv": NINE_B}, links={"9B": "9a"})
    theirs.rename_course("9a", "9C")  # its link to one name gives it no other
    assert sync({"9B.csv": NINE_B + "Flo Kay,2\n", "9C.csv": NINE_B})[2:] == [
        ("9C", "9B.csv", "added"),
        ("", "9C.csv", "waiting"),
    ]
    assert sync()[3] == ("", "9C.csv", "waiting")


def test_a_renamed_subfolder_makes_no_second_course(sync, workspace, folder):
    sync({"9A/marks.csv": NINE_A})
    (folder / "9A").rename(folder / "Year 9")
    for _ in range(2):
        assert {s for *_, s in sync({"Year 9/list.csv": "Name\nBo Gale\n"})} == {"waiting"}
    assert [status for *_, status in sync(links={"Year 9": "9A"})] == ["added", "unchanged"]
    assert workspace.course_names() == ["9A"]


def test_deleting_a_renamed_course_brings_no_erased_pupil_back(sync, workspace):
    sync({"9A.csv": NINE_A})
    erase(workspace.course("9A"), "Ada Fenn")
    workspace.rename_course("9A", "Biology")
    workspace.delete_course("Biology")
    assert sync({"9A.csv": NINE_A + "Cy Holt,1\n"}) == [("", "9A.csv", "waiting")]
    sync(links={"9A": "Biology"})
    assert names(workspace, "Biology") == ["Bo Gale", "Cy Holt"]


def test_after_a_restore_it_adds_what_was_lost_but_not_what_was_undone(sync, workspace, tmp_path):
    sync({"9A/a.csv": NINE_A})
    with (tmp_path / "backup.zip").open("wb") as target:
        backups.back_up(workspace, target)
    sync({"9A/b.csv": "Name\nCy Holt\n"})
    sync({"9A/c.csv": "Name\nZed Young\n"})
    undo(workspace.course("9A"))
    with backups.opened(workspace, tmp_path / "backup.zip") as backup:
        backups.restore(workspace, backup)
    assert [status for *_, status in sync()] == ["unchanged", "added", "unchanged"]
    assert names(workspace, "9A") == ["Ada Fenn", "Bo Gale", "Cy Holt"]


def test_a_file_that_waits_shows_nothing_of_an_erased_pupil(sync, workspace, page):
    odd = "Wer,Dings,Bums\nFenn,Ada,p\nGale,Bo,q\n"
    sync({"9A/marks.csv": NINE_A, "9A/for Ada Fenn.csv": odd})
    assert "Not counted yet: 1 file" in page_text(page("this_week"))
    app = page("data")
    assert len(tables(app)[0]) == 2
    erase(workspace.course("9A"), "Ada Fenn")
    app.run()
    assert tables(app)[0].values.tolist() == [["Gale", "Bo", "q"]]
    assert "Fenn" not in page_text(app) + str(control(app.selectbox, "File").options)


def test_a_preview_leaves_out_the_erased_as_the_import_would(sync, workspace, folder):
    sync({"9A.csv": NINE_A})
    erase(workspace.course("9A"), "Ada Fenn")
    for _ in ("The course is there", "It is made again"):
        [receipt] = preview_files(workspace, [folder / "9A.csv"], "9A")
        assert (receipt.understood.names, receipt.rows_excluded) == ("Some names: Bo Gale.", 1)
        if workspace.find("9A"):
            workspace.delete_course("9A")


def test_the_data_screen_takes_the_answer_and_later_files_reuse_it(sync, workspace, page):
    sync({"9A/week 1.csv": UNSURE, "9B/week 1.csv": UNSURE})
    app = page("data")
    assert "2 files from the school's folder need your answer" in page_text(app)
    control(app.selectbox, "Which is it?").select("dmy").run()
    control(app.button, "Add").click().run()
    control(app.button, "Add more files").click().run()
    assert control(app.selectbox, "Which is it?").value is None
    control(app.button, "Leave it out").click().run()
    assert "your answer" not in page_text(app)
    rows = sync({"9A/week 2.csv": UNSURE.replace("03/", "10/")})
    assert [status for *_, status in rows] == ["unchanged", "added", "skipped"]
    assert workspace.course("9A").whole().events["time"].dt.month.tolist() == [4, 4]


def drop(page, **files):
    app = page("data")
    given = [(f"{name}.csv", text.encode(), "text/csv") for name, text in files.items()]
    return app.file_uploader[0].set_value(given).run()


def test_files_of_two_classes_dropped_together_go_each_to_its_own(workspace, page, folder):
    folder.mkdir()
    (folder / "a.csv").write_text("Name\nAda Fenn\n")
    import_files(workspace, folder / "a.csv", "Biology 9A")
    app = drop(page, **{"9A": NINE_A, "9B": NINE_B})
    assert [control(app.selectbox, f"Course for file {n}").value for n in (1, 2)] == [
        "Biology 9A",
        "9B",
    ]
    assert "3 learners; 3 marks" in page_text(app)
    control(app.button, "Add").click().run()
    assert names(workspace, "Biology 9A") == ["Ada Fenn", "Bo Gale"]
    assert names(workspace, "9B") == ["Cy Holt", "Di Ives", "Ed Jory"]


@pytest.mark.parametrize(
    ("other", "chosen"), [(NINE_A, "A new course…"), (NINE_B, "Each file to its own course")]
)
def test_files_about_the_same_people_stay_together(page, other, chosen):
    app = drop(page, Cells=NINE_A, Plants=other.replace("Quiz", "Test"))
    assert control(app.selectbox, "Add to").value == chosen
