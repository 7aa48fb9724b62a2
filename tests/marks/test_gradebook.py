"""The gradebook's figures, against sums done by hand or on the raw rows."""

import csv
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.course import CourseSettings
from analytics.course.items import has_tasks, items
from analytics.errors import AnalyticsError
from analytics.marks import averages, by_item, findings, headline, heat_map
from analytics.marks.columns import change_columns, mark_columns
from analytics.store import imports
from tests.builders import batch, make_course, make_view, page_text, real


def sheet(rows, **columns):
    """A list of percentages for each learner, and any facts about each column."""
    titles = columns.pop("titles", None) or [f"W{n}" for n in range(len(next(iter(rows.values()))))]
    facts = pd.DataFrame({"assessment_id": titles, **columns})
    return {
        "learners": list(rows),
        "assessments": facts.assign(due=pd.to_datetime(facts["due"])) if "due" in facts else facts,
        "scores": [
            {"learner_id": who, "assessment_id": title, "score": mark, "max_score": 100}
            for who, marks in rows.items()
            for title, mark in zip(titles, marks, strict=True)
            if mark is not None
        ],
    }


def figures(view, *names):
    return averages(view)[list(names)].round(6).to_numpy().tolist()


def test_a_zero_counts_and_missing_work_does_not():
    view = make_view(**sheet({"ada": [80, 0, 40], "bo": [80, None, 40], "cy": [50, 50, 50]}))
    assert figures(view, "average", "zeros", "missing") == [[40, 1, 0], [60, 0, 1], [50, 0, 0]]


def test_an_undated_sheet_keeps_its_order_whatever_the_alphabet_says():
    view = make_view(**sheet({"ada": [90, 80, 30, 20]}, titles=["Quiz 2", "Quiz 10", "Essay", "A"]))
    assert list(by_item(view)["title"]) == ["Quiz 2", "Quiz 10", "Essay", "A"]
    assert figures(view, "trend") == [[25 - 85]]


def test_an_undated_column_among_dated_ones_is_not_the_latest():
    due = ["2025-01-06", "2025-01-13", None]
    view = make_view(**sheet({"ada": [60, 20, 100]}, due=due))
    assert figures(view, "average", "trend") == [[60, -40]]


@pytest.mark.parametrize(
    ("weights", "average"),
    [([3, 1, 0], 65), ([3, 1, None], (240 + 20 + 100) / 6), ([0, 0, 0], 50)],
)
def test_weights(weights, average):
    assert figures(make_view(**sheet({"ada": [80, 20, 50]}, weight=weights)), "average") == [
        [average]
    ]


def test_averages_agree_with_numpy_on_random_sheets():
    rng = np.random.default_rng(0)
    marks = np.where(rng.random((30, 7)) < 0.2, np.nan, rng.integers(0, 101, (30, 7)))
    weights = rng.integers(1, 9, 7)
    rows = {f"p{n:02}": [None if np.isnan(m) else m for m in row] for n, row in enumerate(marks)}
    view = make_view(**sheet(rows, weight=weights))
    expected = np.ma.average(np.ma.masked_invalid(marks), axis=1, weights=weights)
    assert averages(view)["average"].tolist() == pytest.approx(expected.tolist())
    assert by_item(view)["median"].tolist() == pytest.approx(np.nanmedian(marks, axis=0))
    np.testing.assert_allclose(heat_map.cells(view).percent, marks)


def test_the_headline_says_only_what_the_sheet_does():
    rows = {"ada": [30, 70], "bo": [40, None], "cy": [90, 80]}
    assert headline(make_view(**sheet(rows))) == (
        "Reteach “W0”, where 2 of 3 got under 50%; 1 has no mark for “W1”."
    )
    assert headline(make_view(**sheet({"ada": [0], "bo": [0], "cy": [90]}))) == (
        "2 have a zero for “W0”."
    )
    assert "nothing to reteach" in headline(make_view(**sheet({"ada": [70], "bo": [80]})))


def test_last_terms_average_is_found_by_title(workspace):
    old = make_course(workspace, "Old", **sheet({"x": [40], "y": [60]}, titles=["ESSAY"]))
    new = make_course(workspace, "New", **sheet({"ada": [70, 80]}, titles=["Essay", "Test"]))
    new.save(CourseSettings(earlier_run=old.course_id))
    assert by_item(new.view())["earlier_mean"].fillna(-1).tolist() == [50, -1]


def test_a_weight_and_a_date_outlast_the_next_upload(workspace):
    first = sheet({"ada": [80, 20]})
    course = make_course(workspace, **first)
    change_columns(course, {"W0": {"weight": 3}, "W1": {"due": date(2025, 3, 3)}})
    imports.add(course, [batch(**first)])
    assert figures(course.view(), "average") == [[65]]
    assert mark_columns(course.view()).at["W1", "due"] == pd.Timestamp("2025-03-03")
    change_columns(course, {"W1": {"due": None}})
    assert mark_columns(course.view())["due"].isna().all()
    for bad in ({"W0": {"weight": -1}}, {"W0": {"weight": 0}, "W1": {"weight": 0}}, {"W9": {}}):
        with pytest.raises(AnalyticsError):
            change_columns(course, bad)
    assert figures(course.view(), "average") == [[65]]


def test_a_mark_about_a_lecture_keeps_its_name_and_one_for_an_upload_box_is_that_box(workspace):
    resources = [
        {"resource_id": "l", "title": "Cells lecture", "kind": "content"},
        {"resource_id": "u", "title": "Essay upload", "kind": "assignment"},
    ]
    rows = sheet({"ada": [80, 20]}, titles=["Spring test", "Essay"])
    course = make_course(workspace, resources=resources, **rows)
    links = {"Spring test": "l", "Essay": "u"}
    due = date(2025, 3, 3)
    change_columns(course, {id_: {"resource_id": to, "due": due} for id_, to in links.items()})
    found = items(course.view()).set_index("title")
    assert found["role"].to_dict() == {
        "Cells lecture": "material", "Essay upload": "task", "Spring test": "task"
    }  # fmt: skip
    assert found.at["Spring test", "unit"] == found.at["Cells lecture", "unit"]
    assert found["due"].notna().tolist() == [False, True, True]


def test_a_link_with_activity_is_reported_only_when_it_is_there():
    def said(marks):
        events = [(f"p{n:02}", "r", f"2025-03-{d + 1:02}") for n in range(12) for d in range(n + 1)]
        rows = {f"p{n:02}": [mark] for n, mark in enumerate(marks)}
        return findings.activity_sentences(make_view(events=events, **sheet(rows)))[0]

    rising = "Those active on more than 6 days average 85%, and the others 25%."
    assert said(range(0, 120, 10)) == rising
    assert "no clear link" in said([50, 70] * 3 + [70, 50] * 3)


def test_a_large_class_is_paged_and_names_stay_text(workspace, page):
    rows = {f"<b>{n:03}": [n % 101, 50] for n in range(120)}
    make_course(workspace, **sheet(rows))
    app = page("marks")
    assert "Lowest 20%" in page_text(app) and page_text(app).count("<b>") == 50
    app.text_input[0].set_value("<B>119").run()
    assert page_text(app).count("<b>") == 1


def test_the_heat_map_opens_on_work_that_has_something_in_it(workspace, page):
    rows = sheet({who: [50] * 10 for who in "abcd"})
    events = [{"learner_id": "a", "resource_id": "Resit", "time": "2025-03-03", "action": "submit"}]
    make_course(workspace, **rows, events=events)
    app = page("marks")
    assert app.selectbox[-1].options == ["1 to 10 of 10", "Few did: 1 to 1 of 1"]
    assert "Resit" not in page_text(app)
    app.session_state["marks tab"] = "Work"
    assert "“W0” has the lowest average: 50%." in page_text(app.run())


def test_marks_is_offered_once_someone_does_more_than_look_at_a_task():
    quiz = [{"resource_id": "q", "kind": "test"}]
    look = {"learner_id": "a", "resource_id": "q", "time": "2025-03-03"}
    assert not has_tasks(make_view(resources=quiz, events=[look]))
    assert has_tasks(make_view(resources=quiz, events=[look | {"action": "submit"}]))


def test_the_real_classroom_file(workspace):
    path = real("exports/classroom-grades.csv")
    api.import_files(workspace, [path], course="C")
    view = workspace.course("C").view()
    ours = averages(view).set_axis(view.learners["email"])
    for row in list(csv.reader(path.open(encoding="utf-8-sig")))[3:]:
        if marks := [float(cell) for cell in row[3:] if cell]:
            assert ours.at[row[2], "average"] == pytest.approx(sum(marks) / len(marks))
            assert ours.at[row[2], "zeros"] == marks.count(0)


def test_real_weights_and_lateness(workspace):
    path = real("oulad/oulad-AAA-2013J.zip")
    api.import_files(workspace, [path])
    view = workspace.course("AAA-2013J").view()
    with zipfile.ZipFile(path) as files:
        given, work = (
            pd.read_csv(files.open(f"{name}.csv"), na_values="?")
            for name in ("studentAssessment", "assessments")
        )
    raw = given.merge(work)
    late = (raw["date_submitted"] > raw["date"]).groupby(raw["date"]).sum()
    assert by_item(view)["late"].tolist() == late.tolist()
    raw = raw.dropna(subset="score").assign(points=lambda rows: rows["score"] * rows["weight"])
    sums = raw.groupby(raw["id_student"].astype("str"))[["points", "weight"]].sum()
    ours = averages(view).set_index("learner_id")["average"].dropna()
    assert ours.to_dict() == pytest.approx((sums["points"] / sums["weight"]).to_dict())
