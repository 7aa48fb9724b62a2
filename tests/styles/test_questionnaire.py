import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.errors import AnalyticsError
from analytics.styles.dimensions import (
    DIMENSIONS,
    POLE_WORDS,
    STYLES,
    strengths,
    style_codes,
    style_indexes,
    style_name,
)
from analytics.styles.questionnaire import QUESTIONS, form_template, read_letters, score_ils


@pytest.mark.parametrize(
    ("items", "scores", "style"),
    [
        ([1] * 44, [11, 11, 11, 11], "SqSnViA"),
        ([1, -1] * 22, [11, -11, 11, -11], "GIViA"),
        ([1] * 22 + [-1] * 22, [1, 1, -1, -1], "GSnVeA"),
    ],
)
def test_ils_scores_follow_the_scoring_sheet(items, scores, style):
    scored = score_ils(pd.DataFrame([items]))
    assert [scored[name][0] * scored[f"{name}_size"][0] for name in DIMENSIONS] == scores
    assert style_codes(style_indexes(scored))[0] == style


@given(st.lists(st.sampled_from([1, -1, 1, np.nan]), min_size=44, max_size=44))
def test_a_pole_is_known_exactly_when_no_way_of_filling_the_blanks_changes_it(items):
    given_as = pd.DataFrame([items], dtype="float64")
    scored, all_a, all_b = map(score_ils, (given_as, given_as.fillna(1), given_as.fillna(-1)))
    for place, name in enumerate(DIMENSIONS):
        settled = all_a[name][0] == all_b[name][0]
        assert scored[name][0] == all_a[name][0] if settled else np.isnan(scored[name][0])
        assert np.isnan(scored[f"{name}_size"][0]) == np.isnan(items[place::4]).any()


def test_styles_are_numbered_by_understanding_perception_input_then_processing():
    assert [STYLES.index(s) for s in ("SqSnViA", "SqSnViR", "SqIVeA", "GSnViA", "GIVeR")] == [
        0,
        1,
        6,
        8,
        15,
    ]
    assert style_name("GIVeA") == "Global, Intuitive, Verbal, Active"


def test_strength_bands():
    found = strengths(np.array([1, 3, 5, 7, 9, 11, np.nan]))
    assert list(found) == ["balanced"] * 2 + ["moderate"] * 2 + ["strong"] * 2 + [None]


def test_pole_words_leave_out_the_ambiguous_letters():
    assert POLE_WORDS["reflexive"] == ("processing", -1)
    assert POLE_WORDS["sq"] == ("understanding", 1)
    assert not {"s", "v"} & POLE_WORDS.keys()


def test_the_questions_come_in_the_papers_order_and_no_two_options_are_alike():
    columns = ["q_understanding", "q_perception", "q_input", "q_processing"]
    assert [question.column for question in QUESTIONS] == columns
    options = [option for question in QUESTIONS for option in question.options]
    assert len(set(options)) == 8
    assert set(options) <= set(form_template().splitlines())


@pytest.mark.parametrize("typed", ["abba", " A, B, B, A ", "a-b-b-a"])
def test_letters_are_read_however_they_are_typed(typed):
    expected = {"understanding": 1, "perception": -1, "input": -1, "processing": 1}
    assert read_letters(typed, "Ada") == expected


@pytest.mark.parametrize("typed", ["abb", "abbab", "abca", "1212"])
def test_other_typing_is_refused_by_name(typed):
    with pytest.raises(AnalyticsError, match="for Ada, is not four answers"):
        read_letters(typed, "Ada")
