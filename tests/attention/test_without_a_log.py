"""A gradebook or a register alone is enough."""

import pandas as pd

from analytics import api
from analytics.attention import attention
from tests.builders import make_view, real
from tests.weekly_class import NAMES, log, marks, on, register


def flagged(**tables):
    table = attention(make_view(now=on(30), **tables)).query("flagged")
    return dict(zip(table["learner_id"], table["reasons"], strict=True))


def sheet(dated=True, usual=70, **rows):
    columns = pd.DataFrame(rows).to_dict("index").items()
    return [row for n, own in columns for row in marks(f"q{n}", n if dated else None, usual, **own)]


def test_a_failing_average_is_listed_whatever_the_latest_mark():
    for dated in (True, False):
        scores = sheet(dated, ben=[20, 15, 25, 10, 20, 55])
        assert flagged(scores=scores) == {"ben": "Low marks: average 24% from six marks."}


def test_a_class_that_is_all_failing_is_all_listed_worst_first():
    listed = list(flagged(scores=sheet(usual=35, jo=[10, 10], cy=[20, 20])))
    assert listed[:2] == ["jo", "cy"] and sorted(listed) == NAMES


def test_zeros_are_a_reason_though_nothing_is_missing():
    scores = sheet(False, ben=[0, 0, 0, 0, *[100] * 5], cy=[0, *[100] * 8])
    assert flagged(scores=scores) == {"ben": "Zero marks: four zeros in nine marks."}
    unmarked = sheet(False, 90, ben=[90] * 4) + marks("x", None, 0) + marks("y", None, 0)
    assert flagged(scores=unmarked) == {}


def test_absences_count_when_they_are_recent_or_many():
    rows = register(
        ben="PPPPPAAPAA", cy="AAPPPPPPAP", di="AAAAPPPPPP", ed="PPPPPEEEEE", flo="PPPPPLLLAA"
    )
    assert flagged(attendance=rows) == {
        "ben": "Absences: absent 4 of the last 5 lessons.",
        "cy": "Absences: absent 3 of 10 lessons.",
    }


def test_a_register_moves_the_order_beside_a_log_or_marks():
    for tables in ({"events": log(7)}, {"scores": marks("a", 1)}):
        view = make_view(attendance=register(jo="PPAAA"), now=on(7), **tables)
        assert attention(view)["learner_id"].iloc[0] == "jo"


def test_of_two_equal_averages_the_falling_one_comes_first():
    order = list(flagged(scores=sheet(False, ben=[20, 60], jo=[60, 20])))
    assert order == ["jo", "ben"]


def test_the_real_classroom_file_lists_those_with_two_zeros_or_more_first(workspace):
    path = real("exports/classroom-grades.csv")
    rows = pd.read_csv(path, skiprows=[1, 2])
    zeros = (
        (rows.iloc[:, 3:] == 0).sum(axis=1).set_axis(rows["First Name"] + " " + rows["Last Name"])
    )
    api.import_files(workspace, [path], course="Class")
    names = attention(workspace.course("Class").view()).query("flagged")["name"]
    # Five zeros tie with four zeros and a blank.
    earned = (rows.iloc[:, 3:] > 0).sum(axis=1).set_axis(zeros.index)
    assert set(names[:4]) == set(earned.index[earned == 1]) and zeros[names[:2]].max() == 5
    assert set(names[:10]) == set(zeros.index[zeros >= 2]) and zeros[names].min() > 0
