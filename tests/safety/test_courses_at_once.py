"""New courses are made side by side, and none is lost, doubled or left half made."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from analytics import api
from analytics.errors import AnalyticsError
from analytics.store import database, engines, imports
from analytics.store.batch import Batch
from analytics.store.workspace import Workspace
from tests.builders import make_course


def test_a_course_that_is_being_made_holds_up_no_other_and_is_not_cleared_away(workspace):
    with workspace.filling("9A") as course:
        imports.add(course, [Batch("list", "roster", people=[{"person": 0, "source_id": "a"}])])
        make_course(Workspace(workspace.path), "9B", learners=["b"])
        with pytest.raises(AnalyticsError, match="busy"), workspace.reshaping(wait=False):
            pass
    assert [list(c.people()["learner_id"]) for c in workspace.courses()] == [["a"], ["b"]]
    assert not list(workspace.path.glob("pending/*"))


def test_one_name_made_by_several_at_once_is_one_course(workspace):
    def add(number):
        make_course(Workspace(workspace.path), ("9a", "9A")[number % 2], learners=[f"n{number}"])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(4)))
    [course] = workspace.courses()
    assert list(course.people()["learner_id"]) == ["n0", "n1", "n2", "n3"]


def test_each_class_of_an_export_gets_its_own_people_roles_and_term(workspace, tmp_path):
    (export := tmp_path / "export").mkdir()
    pupils = [(f"{class_}{n}", class_) for class_ in "abcde" for n in range(3)]
    # In each class one pupil goes in January. Only the class "c" has ended by then.
    ends = {who: "2021-01-29" if who.endswith("0") else "" for who, _ in pupils}
    for name, rows in {
        "users": ["sourcedId,givenName,familyName", *(f"{w},Pupil,{w.upper()}" for w, _ in pupils)],
        "roles": ["sourcedId,userSourcedId,role", *(f"r{w},{w},student" for w, _ in pupils)],
        "enrollments": [
            "sourcedId,classSourcedId,userSourcedId,role,beginDate,endDate",
            *(f"e{w},{c},{w},student,2020-09-01,{ends[w]}" for w, c in pupils),
        ],
        "classes": [
            "sourcedId,courseSourcedId,title,termSourcedIds",
            *(f'{c},x,Class {c},"{"one" if c == "c" else "one, two"}"' for c in "abcde"),
        ],
        "academicSessions": [
            "sourcedId,startDate,endDate",
            *("one,2020-09-01,2021-01-29", "two,2021-02-01,2021-07-01"),
        ],
    }.items():
        (export / f"{name}.csv").write_text("\n".join(rows))
    receipts = api.import_files(workspace, export)
    assert [r.course for r in receipts[::2]] == [f"Class {c}" for c in "abcde"]
    for class_ in "abcde":
        people = workspace.course(f"Class {class_}").people()
        assert list(people["learner_id"]) == [f"{class_}{n}" for n in range(3)]
        assert list(people["withdrawn"].notna()) == [class_ != "c", False, False]


def test_nothing_of_one_database_is_left_for_the_next():
    with database.blank() as first:
        first.con.execute("INSERT INTO people (name) VALUES ('A'); CREATE TEMP TABLE kept (a INT)")
    with database.blank() as second, engines.new_duckdb() as bare:
        assert not second.con.execute("FROM people").fetchall()
        for con, table in ((second.con, "kept"), (bare, "people")):
            with pytest.raises(duckdb.CatalogException):
                con.execute(f"FROM {table}")
