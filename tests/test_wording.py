from datetime import date

import pandas as pd
import pytest

from analytics.wording import day, listed, short_days


@pytest.mark.parametrize(
    ("names", "most", "said"),
    [
        ("", None, ""),
        ("A", 1, "A"),
        ("ABC", 3, "A, B and C"),
        ("ABCDE", 2, "A, B and 3 more"),
        (["Silva, Ana", "Berg, Gus", "Li"], None, "Silva, Ana; Berg, Gus and Li"),
    ],
)
def test_a_list_reads_as_a_sentence(names, most, said):
    assert listed(iter(names), most) == said


@pytest.mark.parametrize(
    ("today", "said"),
    [
        (None, "3 January 2025"),
        (date(2024, 12, 20), "3 January"),
        (pd.Timestamp("2025-03-01 09:00"), "3 January"),
        (date(2025, 12, 20), "3 January 2025"),  # or it would be read as a fortnight ahead
        (date(2026, 1, 3), "3 January 2025"),
    ],
)
def test_a_date_far_from_today_has_its_year(today, said):
    assert day(date(2025, 1, 3), today) == said


def test_labels_have_a_year_all_or_none():
    weeks = pd.Series(pd.to_datetime(["2024-09-02", "2024-12-02"]))
    assert short_days(weeks, date(2024, 12, 9)) == ["2 Sep", "2 Dec"]
    assert short_days(weeks, date(2025, 3, 3)) == ["2 Sep 2024", "2 Dec 2024"]
