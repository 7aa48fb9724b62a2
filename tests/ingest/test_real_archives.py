"""Real backups and cartridges, against the answers that were worked out apart from StudyPath."""

import json
from functools import cache

import pandas as pd
import pytest

from analytics.ingest.reading.files import File
from tests.builders import page_text, real
from tests.ingest.uploads import read, rows, stored

pytestmark = pytest.mark.slow

BACKUPS = (
    "art-history-2.3-zip.mbz", "hidden-completion-3.5.mbz", "users-grades-logs-3.10.mbz",
    "users-completion-4.1.mbz", "subsections-5.0.mbz",
)  # fmt: skip


def opened(name):
    path = real(f"courses/{name.rpartition('.')[2]}/{name}")
    answers = json.loads((path.parent / "answers.json").read_text(encoding="utf-8"))[name]
    return File.of(name, path.read_bytes()), answers


@cache
def course(name):
    return stored(opened(name)[0])


def tidy(text):
    return text and " ".join(text.split())


def due(text):
    return text and str(pd.Timestamp(text).tz_localize(None))


@pytest.mark.parametrize("name", BACKUPS)
def test_a_backups_outline(name):
    file, answers = opened(name)
    outline = read(file)[1].resources
    assert outline["resource_id"].tolist() == list(map(str, answers["cmids_in_page_order"]))
    outline = outline.set_index("resource_id", drop=False)
    for section in answers["sections"]:
        for one in section["activities"]:
            mine = outline.loc[[str(one["cmid"])]]
            expected = tidy(one["name"]), due(one["due"]), one["hidden"]
            assert rows(mine, "title", "due", "hidden") == [expected]
            assert mine["required"].eq(True).item() == (one["completion"] > 0)
            if section["name"] and one["type"] != "subsection":
                assert mine["lesson"].item() == tidy(section["name"])
    held = course(name).view.resources
    totals = answers["totals"]
    assert (len(held), held["deleted"].sum()) == (totals["activities"], totals["hidden"])
    assert (held["kind"] == "assignment").sum() == totals["by_type"].get("assign", 0)


@pytest.mark.parametrize("name", BACKUPS)
def test_a_backups_people_marks_and_log(name):
    totals, held = opened(name)[1]["totals"], course(name)
    assert len(held.view.learners) == totals["course_roles"].get("student", 0)
    assert len(held.view.submissions) == totals["activity_grades_not_null"]
    assert len(held.view.submissions) + len(held.view.totals) == totals["grades_not_null"]
    if by_user := totals["log_rows_by_userid"]:
        by_user.pop("-1")  # Moodle itself
        assert held.people.set_index("learner_id")["events"].to_dict() == by_user
        assert held.people.query("role == 'staff'")["learner_id"].tolist() == ["2"]
    else:
        teachers = totals["course_roles"].get("editingteacher", 0)
        assert (held.people["role"] == "staff").sum() == teachers


def test_a_subsection_is_a_lesson_of_its_section():
    held = course("subsections-5.0.mbz").view.resources.set_index("resource_id")
    assert rows(held.loc[["33"]], "module", "lesson") == [
        ("Chương 1: Lập trình Java căn bản", "Bài 1.1: Cấu trúc chương trình và biến")
    ]


def test_a_canvas_export():
    file, answers = opened("canvas-all-item-types-cc1.3.imscc")
    table, batch = read(file)
    # The second module only repeats a file of the first.
    items = [item for item in answers["modules"][0]["items"] if item["ref"]]
    assert rows(batch.resources, "title", "hidden", "due") == [
        (item["title"], item["unpublished"], due(item["due"])) for item in items
    ]
    assert set(batch.resources["lesson"]) == {"Example Course Module"}
    assert batch.resources.query("required")["title"].tolist() == [
        "Group Assignment", "Multiple Attempt Quiz", "math_Simpson.jpg", "Front Page",
        "Graded Discussion", "Google",
    ]  # fmt: skip
    kinds = {"assignment": 3, "test": 2, "content": 3, "forum": 3, "link": 3}
    assert batch.resources["kind"].value_counts().to_dict() == kinds
    reasons = table.dropped()["reason"].value_counts()
    assert (reasons["A heading"], reasons["Also listed in another place"]) == (1, 1)


def test_a_plain_cartridge():
    file, answers = opened("plain-tsugi-py4e.imscc")
    expected = [
        (module["title"], tidy(item["title"]))
        for module in answers["modules"]
        for item in module["items"]
    ]
    assert rows(read(file)[1].resources, "lesson", "title") == expected
    assert len(course("plain-tsugi-py4e.imscc").view.resources) == 189


def test_the_command_and_the_pages(cli, page):
    path = real("courses/mbz/users-grades-logs-3.10.mbz")
    first, again = (cli("import", path, "--course", "C", "--format", "json") for _ in range(2))
    assert first.rows[0]["kind"] == "moodle-backup"
    assert "It has 4 learners, 1 staff" in first.err
    assert again.rows[0]["rows_new"] == 0
    work = cli("work", "--course", "C", "--format", "json").rows
    assert [(w["learner_id"], w["state"], w["score"]) for w in work] == [
        ("3", "marked", 0), ("4", "marked", 10), ("5", "marked", 0), ("6", "marked", 10),
    ]  # fmt: skip
    assert "1 item, 1 required" in page_text(page("data", tab="Outline", course="C"))
