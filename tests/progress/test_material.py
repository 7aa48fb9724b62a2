import io
from dataclasses import replace

import pandas as pd
import pypdf
import pytest

from analytics import api
from analytics.course import Audience
from analytics.course.audience import sealed
from analytics.errors import NotAllowed, NotEnoughData
from analytics.outline.course_settings import change_settings
from analytics.progress.material import worth_changing
from analytics.progress.stalls import who_stalled
from tests.builders import make_course, make_view
from tests.weekly_class import NAMES, log, on

CLASS = [f"s{n:02}" for n in range(20)]


def planted():
    """Four stop after r03, six only look at the essay, and two open the appendix, one thrice."""
    events = log(21, lambda who, day: who in CLASS[:4] and day > 3, CLASS)
    events += [(who, "essay", on(7)) for who in CLASS[4:]]
    hand_in = {"resource_id": "essay", "time": on(8), "action": "submit"}
    events += [hand_in | {"learner_id": who} for who in CLASS[10:]]
    events += [("s18", "appendix", on(2)), ("s18", "appendix", on(2, 15))]
    return events + [("s19", "appendix", on(day)) for day in (2, 3, 9)]


def by_id(view):
    return api.material(view).set_index("resource_id")


def test_each_planted_fault_is_found_and_nothing_else():
    view = make_view(events=planted())
    assert worth_changing(view)[["title", "finding"]].to_numpy().tolist() == [
        ["r03", "4 learners stopped after it, of the 20 who did it."],
        ["essay", "6 of the 16 who opened it have not handed it in."],
        ["appendix", "2 of 20 learners opened it."],
    ]
    table = by_id(view)
    assert list(table.loc["appendix", ["reach", "came_back", "repeats"]]) == [0.1, 1, 2]
    stalled = api.stalls(view).set_index("resource_id")["stopped"]
    assert table["stalled_after"][lambda n: n > 0].to_dict() == stalled.to_dict() == {"r03": 4}
    assert list(view.learners["learner_id"][who_stalled(view) == "r03"]) == CLASS[:4]
    assert worth_changing(make_view(events=log(21))).empty


def test_whoever_used_the_box_for_late_work_is_not_counted_as_not_handing_in():
    events = [(who, "Lab 1", on(1)) for who in "abcd"]
    hand_ins = ("a", "Lab 1"), ("b", "Late Labs 1 - 4")
    events += [
        {"learner_id": who, "resource_id": box, "time": on(2), "action": "submit"}
        for who, box in hand_ins
    ]
    assert by_id(make_view(events=events)).at["Lab 1", "not_handed_in"] == 2


def test_what_the_class_has_not_come_to_is_not_ignored():
    ids = ["r00", "skipped", "r01", "r02", "due later", "r03", "r14", "ahead", "handbook"]
    resources = [
        {"resource_id": name, "position": at, "due": on(30) if name == "due later" else None}
        for at, name in enumerate(ids)
    ]
    events = log(16) + [(name, "handbook", on(0)) for name in NAMES] + [("jo", "ahead", on(1))]
    view = make_view(resources=resources, events=events, now=on(16))
    assert list(by_id(view).query("ignored").index) == ["skipped"]


def test_last_term_is_matched_by_title_and_cut_at_the_same_day(workspace, set_clock):
    set_clock(on(21))
    last_year = log(21, learners=CLASS[:12]) + [(who, "appendix", on(2)) for who in CLASS[:9]]
    last_year += [("s11", "appendix", on(25))]
    earlier = make_course(
        workspace,
        "Last year",
        events=[(who, f"old {what}", t.replace("2024", "2023")) for who, what, t in last_year],
        resources=[{"resource_id": "old appendix", "title": "appendix"}],
    )
    course = make_course(workspace, events=planted())
    change_settings(course, earlier_run=earlier.course_id)
    assert by_id(course.view())["earlier_reach"].dropna().to_dict() == {"appendix": 0.75}
    assert worth_changing(course.view())["finding"].iloc[-1] == (
        "2 of 20 learners opened it, against 9 of 12 last term."
    )


def test_a_viewer_of_totals_gets_the_table_without_small_groups():
    view = replace(make_view(events=planted()), audience=Audience(10, individuals=False))
    table = by_id(sealed(view))
    counts = table[["opened", "came_back", "done", "not_handed_in", "stalled_after"]].stack()
    assert not counts.dropna().between(1, 9).any()
    assert table.loc["essay", "opened"] == 16 and pd.isna(table.loc["essay", "done"])
    assert pd.isna(table.loc["appendix", "reach"])
    assert list(worth_changing(sealed(view))["finding"]) == ["Few learners opened it."]
    assert api.material_report(sealed(view)).startswith(b"%PDF")
    with pytest.raises(NotAllowed):
        who_stalled(sealed(view))
    for analysis in (api.material, api.weekly_activity):
        with pytest.raises(NotEnoughData, match="too few"):
            analysis(view.only(CLASS[:7]))


def test_the_command_and_its_pdf(workspace, cli, tmp_path):
    make_course(workspace, events=planted())
    printed = cli("material", "--course", "Class", "--format", "json")
    [row] = [row for row in printed.rows if row["resource_id"] == "r03"]
    figures = [
        row[name] for name in ("title", "reach", "repeats", "stalled_after", "earlier_reach")
    ]
    assert figures == ["r03", 1, 0, 4, None]
    assert "“r03” and 2 other items may need a change." in printed.err
    assert "not handed in" in cli("material", "--course", "Class").out
    assert cli("material", "--course", "Class", "--out", tmp_path / "m.pdf").code == 0
    pages = pypdf.PdfReader(io.BytesIO((tmp_path / "m.pdf").read_bytes())).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "6 of the 16 who opened it have not handed it in." in text and "s00" not in text
    assert "End it with .pdf" in cli("material", "--course", "Class", "--out", "log.csv").err


def test_where_everyone_goes_their_own_way_only_the_least_opened_is_ignored():
    events = [(f"s{n}", f"r{n % 5}", on(n % 7)) for n in range(30)] + [("s0", "rare", on(0))]
    assert list(by_id(make_view(events=events)).query("ignored").index) == ["rare"]
