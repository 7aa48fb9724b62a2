"""Workspaces and backups of release 2.0 open whole, and what is stored changes only with `FORMAT`.

tests/fixtures/format-2.zip was written by that release, and must never be remade.
"""

import json
import re
import shutil
import zipfile
from contextlib import closing

import msgspec
import pytest
from msgspec import inspect

from analytics.attention.reasons import AttentionSettings
from analytics.benchmark import Run
from analytics.course import CourseSettings
from analytics.course.vocabulary import ACTIONS
from analytics.ingest.mappings import RememberedMappings
from analytics.ingest.moodle_database.course import Bookmark
from analytics.learner_page.submissions import PageSettings
from analytics.store import database, engines, links, members, texts
from analytics.store.removals import Removed
from analytics.store.synced import Synced
from analytics.store.workspace import Workspace, WorkspaceSettings
from analytics.styles.routines import RoutineSettings
from analytics.styles.settings import ModelSettings
from analytics.styles.study_groups import StudyGroupSettings
from analytics.sync.moodle import MoodleCourses
from analytics.sync.moodle_teachers import MoodleTeachers
from analytics.trial import Trial
from tests.builders import ROOT
from tests.stored import cells

OF_COURSES = (
    CourseSettings, AttentionSettings, ModelSettings, RoutineSettings, StudyGroupSettings,
    PageSettings, Trial,
)  # fmt: skip
OF_WORKSPACES = (WorkspaceSettings, RememberedMappings, Synced, MoodleCourses, MoodleTeachers)


def shape(kind):
    """The names and types that a class's JSON has, whatever its inner classes are called."""
    if isinstance(kind, list | tuple):
        return [shape(one) for one in kind]
    if isinstance(kind, inspect.Field):
        return [kind.encode_name, shape(kind.type)]
    if not isinstance(kind, inspect.Type):
        return kind
    inner = ("fields", "types", "item_type", "item_types", "key_type", "value_type", "values")
    return [type(kind).__name__, *(shape(getattr(kind, n)) for n in inner if hasattr(kind, n))]


def todays_format():
    """Every column of a new workspace, each class that is kept as JSON, and the stored words."""
    in_sqlite = """SELECT t.name, c.name, c.type, c.pk FROM sqlite_master t,
                   pragma_table_info(t.name) c WHERE t.type = 'table' ORDER BY t.name, c.cid"""
    in_duckdb = """SELECT table_name, column_name, data_type FROM duckdb_columns()
                   WHERE database_name = 'course' ORDER BY table_name, column_index"""
    unique = """SELECT t.name, c.name FROM sqlite_master t, pragma_index_list(t.name) i,
                pragma_index_info(i.name) c WHERE i."unique" ORDER BY 1, 2"""
    with database.blank() as new, closing(engines.new_sqlite(engines.script("workspace"))) as db:
        found = {
            "catalog": db.execute(in_sqlite).fetchall(),
            "entries": new.db.execute(in_sqlite).fetchall(),
            "unique entries": new.db.execute(unique).fetchall(),
            "imports": new.con.execute(in_duckdb).fetchall(),
            "actions": ACTIONS,
            "hashed words": [texts.TITLE, texts.SETTING, texts.PLACES],
        }
    for kind in (*OF_COURSES, *OF_WORKSPACES, Removed, Bookmark, Run):
        found[kind.__name__] = shape(inspect.type_info(kind))
    return json.loads(json.dumps(found))


@pytest.fixture
def facts(tmp_path):
    """Also puts the workspace where commands look, and its backup beside it."""
    with zipfile.ZipFile(ROOT / "tests" / "fixtures" / "format-2.zip") as archive:
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "facts.json").read_text(encoding="utf-8"))


@pytest.mark.skipif(engines.FORMAT > 2, reason="the new format's own fixture checks this")
def test_what_is_stored_changes_only_with_a_new_format(facts):
    assert todays_format() == facts["format"], "raise FORMAT, and write a migration"
    source = [*ROOT.glob("analytics/**/*.py"), *ROOT.glob("pages/**/*.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in source)
    assert set(re.findall(r"\.setting\(([A-Z]\w+)\)", text)) <= facts["format"].keys()


def test_every_table_of_the_fixture_has_rows(facts, tmp_path):
    [imports], [entries] = (tmp_path.glob(f"workspace/courses/*.{e}") for e in ("duckdb", "sqlite"))
    for path in (imports, entries, tmp_path / "workspace" / "workspace.sqlite"):
        assert [table for table, rows in cells(path).items() if not rows] == []


@pytest.mark.parametrize("way", ["in place", "from a backup"])
def test_every_row_setting_link_and_erasure_survives(facts, cli, tmp_path, way):
    files = sorted(tmp_path.glob("workspace/courses/*"))
    before = {table: rows for path in files for table, rows in cells(path).items()}
    saved = cells(tmp_path / "workspace" / "workspace.sqlite")["settings"] + before["settings"]
    if way == "from a backup":
        shutil.rmtree(tmp_path / "workspace")
        assert cli("restore", tmp_path / "backup.zip").code == 0
    workspace = Workspace()
    course = workspace.course("Class")
    view = course.whole()

    after = cells(course.files.imports) | cells(course.files.entries)
    assert all(len(after[table]) == len(rows) for table, rows in before.items())
    assert {t: len(view.entries[t]) for t in facts["entries"]} == facts["entries"]
    assert course.people().set_index("learner_id")["events"].to_dict() == facts["events"]
    assert course.for_research().learners["learner_id"].tolist() == facts["pseudonyms"]
    read = {kind.__name__: view.setting(kind) for kind in OF_COURSES}
    read |= {kind.__name__: workspace.setting(kind) for kind in OF_WORKSPACES}
    for name, value in saved:
        assert json.loads(value).items() <= json.loads(msgspec.json.encode(read[name])).items()
    assert members.members(workspace)["courses"].tolist() == [["Class"]]
    assert links.resolve(workspace.path, facts["token"])[1] == facts["linked"]
    assert links.resolve(workspace.path, facts["revoked"]) is None
    assert [row["run"] for row in cli("runs", "--format", "json").rows] == [facts["run"]]

    (tmp_path / "old.csv").write_text(
        f"learner_id,resource_id,time\n{facts['erased']},r,2025-09-02"
    )
    cli("import", tmp_path / "old.csv", "--course", "Class")
    assert course.people().set_index("learner_id")["events"].to_dict() == facts["events"]


def test_every_analysis_runs(facts, cli):
    for command in ("recommend", "marks", "questions", "attendance", "styles", "surveys", "trial"):
        assert cli(command, "--course", "Class", "--format", "json").rows
    assert cli("attention", "--all", "--course", "Class", "--format", "json").rows
