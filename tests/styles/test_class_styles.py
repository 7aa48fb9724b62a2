"""What a teacher gets: scales, routines, study groups and gaps in the material."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.course import Audience
from analytics.errors import NotEnoughData
from analytics.styles.balance import cluster_counts, headline, scale_totals, scales, sources_line
from analytics.styles.coverage import coverage, gap_summary
from analytics.styles.questionnaire import save_sheets
from analytics.styles.routines import ACTIVITIES, routine, routine_table, save_routines
from analytics.styles.study_groups import (
    SOLO,
    UNPLACED,
    StudyGroupSettings,
    confirmed_group,
    deal,
    save_study_groups,
    saved_state,
    study_groups,
)
from tests.builders import make_course, make_view
from tests.styles.cohorts import ils, short, two_habits

NOW = datetime(2025, 6, 1, 9)


def answering(**counts):
    """Short answers, such as `aaaa=3`, of learners named after them."""
    return [short(f"{key}{n}", key) for key, count in counts.items() for n in range(count)]


def places(view):
    return study_groups(view).set_index("learner_id")["place"].to_dict()


def test_the_scales_count_the_enrolled_with_the_balanced_and_unknown_apart():
    results = [ils("a", input=9), ils("b", input=1), ils("c", input=-3), ils("gone", input=5)]
    learners = ["d", {"learner_id": "gone", "withdrawn": "2025-01-01"}]
    row = (
        scale_totals(make_view(learners=learners, styles=results))
        .set_index("dimension")
        .loc["input"]
    )
    assert row.tolist() == ["Visual", 2, "Verbal", 1, 2, 1]


def test_the_headline_names_the_leans_that_questionnaires_show():
    view = make_view(styles=answering(aaab=4, bbab=3, bbaa=1))
    assert headline(view) == "This class prefers Visual and Reflective."
    barely = make_view(styles=[ils(who, input=1) for who in "abcde"])
    assert headline(barely) == "This class prefers Visual. Most preferences are mild."
    five = [short(who, "aaaa") for who in "abcde"]
    assert headline(make_view(learners=list("abcdefghijk"), styles=five)).startswith("Those who")
    assert "Too few" in headline(make_view(styles=answering(aaaa=2)))
    with pytest.raises(NotEnoughData, match="Ask the four questions"):
        headline(make_view(**two_habits()))


def test_a_small_side_is_hidden_from_outsiders_and_cannot_be_worked_out():
    view = replace(make_view(styles=answering(aaaa=12, abaa=10, abba=2)), audience=Audience(10))
    totals = scale_totals(view).set_index("dimension")
    assert totals.loc["perception", ["first", "second"]].tolist() == [12, 12]
    assert totals.loc["input", ["first", "second", "unknown"]].isna().all()
    assert "Visual" not in headline(view)
    assert not cluster_counts(view)["learners"].between(1, 10).any()


def test_small_bands_are_merged_for_outsiders():
    results = [ils(f"a{n}", input=score) for n, score in enumerate([1] * 10 + [9] + [-5] * 10)]
    cells = scales(replace(make_view(styles=results), audience=Audience(10))).query(
        "dimension == 'input'"
    )
    assert cells[["pole", "learners"]].to_numpy().tolist() == [["Visual", 11], ["Verbal", 10]]


def test_one_correction_hides_neither_the_balanced_nor_the_sources_from_outsiders():
    results = [ils(f"a{n}", input=score) for n, score in enumerate([1, 5, -3, -7] * 15)]
    corrected = {"learner_id": "a1", "source": "teacher", "input": -1}
    view = replace(make_view(styles=[*results, corrected]), audience=Audience(10))
    row = scale_totals(view).set_index("dimension").loc["input"]
    assert row.tolist() == ["Visual", 29, "Verbal", 31, 30, 0]
    assert not scales(view)["learners"].between(1, 9).any()
    assert sources_line(view) == "Full questionnaire: 60"


def test_retakes_are_mentioned():
    view = make_view(styles=[ils("a", input=1), ils("a", input=3), short("b", "aaaa")])
    assert "1 learner answered more than once" in sources_line(view)


def test_a_routine_joins_four_poles_and_offers_both_where_balanced():
    view = make_view(styles=[short("a", "bbba"), ils("b", input=-1)], learners=["c"])
    papers_example = [ACTIVITIES[pole] for pole in ("Global", "Intuitive", "Verbal", "Active")]
    assert routine(view, "a") == papers_example
    assert routine(view, "b") == [f"{ACTIVITIES['Verbal']} Or: {ACTIVITIES['Visual']}"]
    assert routine(view, "c") == []
    table = routine_table(view).set_index("style")
    assert (table["routine"].nunique(), table.loc["GIVeA", "routine"]) == (
        16,
        " ".join(papers_example),
    )


def test_the_teachers_wording_reaches_every_routine_with_that_pole(workspace):
    course = make_course(workspace, styles=[short("a", "bbba")])
    save_routines(course, {"Verbal": "Podcast.", "Active": " "}, {"GIVeA": "Debate."})
    assert routine(course.view(), "a")[2:] == ["Podcast.", ACTIVITIES["Active"], "Debate."]
    assert routine_table(course.view())["routine"].str.contains("Podcast.").sum() == 8


def test_active_learners_are_dealt_in_snake_order_by_prior_score():
    learners = [{"learner_id": f"aaaa{n}", "prior_score": 10 * n} for n in range(8)]
    found = places(make_view(learners=[*learners, "new"], styles=answering(aaaa=8, aaab=1)))
    assert [found[f"aaaa{8 - rank}"] for rank in range(1, 9)] == [1, 2, 2, 1, 1, 2, 2, 1]
    assert (found["aaab0"], found["new"]) == (SOLO, UNPLACED)


def test_two_active_learners_make_no_group():
    assert set(places(make_view(styles=answering(aaaa=2))).values()) == {UNPLACED}


@given(st.integers(3, 200), st.integers(2, 12), st.integers(0, 9))
def test_groups_are_even_and_nobody_is_alone_in_one(learners, size, seed):
    sizes = np.bincount(deal(learners, size, seed))[1:]
    assert sizes.min() >= 2
    assert np.ptp(sizes) <= 1
    assert len(set(deal(learners, size, seed)[: len(sizes)])) == len(sizes)  # the best are apart


def test_groups_can_keep_within_the_rosters_own():
    learners = [{"learner_id": f"aaaa{n}", "group": "XY"[n % 2]} for n in range(8)]
    within = StudyGroupSettings(within_roster_groups=True)
    found = places(make_view(learners=learners, styles=answering(aaaa=8), settings=[within]))
    assert list(found.values()) == [1, 2] * 4


def test_saved_groups_stand_and_a_newcomer_joins_the_smallest(workspace):
    course = make_course(workspace, learners=["new"], styles=answering(aaaa=8, aaab=1))
    assert confirmed_group(course.view(), "aaaa0") is None
    arranged = places(course.view()) | {"aaab0": 1}
    save_study_groups(course, StudyGroupSettings(), arranged, NOW)
    save_sheets(course, {"new": "aaaa", "aaaa0": "aaab"}, NOW)
    assert places(course.view()) == arranged | {"new": 2}
    assert confirmed_group(course.view(), "aaab0") == 1
    assert "but for 1 learner placed since" in saved_state(course.view())


def test_gaps_name_the_lessons_with_nothing_for_the_class_lean():
    rows = [("Cells", "video", None), ("Genes", "content", None), ("Fungi", "content", "visual")]
    resources = [
        {"resource_id": lesson, "lesson": lesson, "kind": kind, "format": tag}
        for lesson, kind, tag in rows
    ]
    view = make_view(resources=resources, styles=answering(aaaa=3, bbab=3))
    assert gap_summary(view) == (
        "6 of 6 prefer Visual, but nothing in 1 of 3 lessons is marked as videos and pictures."
    )
    assert coverage(view).loc[0, ["pole", "resources", "lacking_in"]].tolist() == [
        "Visual",
        2,
        "Genes",
    ]
    with pytest.raises(NotEnoughData, match="kind or format"):
        coverage(make_view(resources=["bare"]))
