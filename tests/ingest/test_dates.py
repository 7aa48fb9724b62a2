from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.errors import AnalyticsError
from analytics.ingest.options import Question
from tests.ingest.uploads import MOODLE, moodle_row, read, reasons

pytestmark = pytest.mark.slow


def log(*times):
    return "learner_id,resource_id,time\n" + "".join(f's1,r1,"{time}"\n' for time in times)


def moodle(*times):
    return MOODLE + "".join(moodle_row(time, 84, "Ada Example", 5) for time in times)


def read_times(text, **options):
    return [str(time) for time in read(text, **options)[1].events["time"]]


@pytest.mark.parametrize(
    "written",
    [
        "23/02/25, 14:05", "02/23/25, 14:05", "23/02/25, 14:05:00", "23/02/2025 14:05",
        "23/02/25 às 14:05", "23 févr. 25, 14:05", "23.02.2025 14:05", "23. Februar 2025, 14:05:00",
        "25年 02月 23日 14:05", "23 Feb, 14:05", "02:05 PM, Feb 23", "23 de feb, 14:05",
        "23 de fev às 14:05", "23. Feb, 14:05", "02月 23日 14:05", "23 February 2025  2:05 PM",
        "dimanche 23 février 2025, 14:05", "Sunday, 23 February 2025, 2:05 p. m.",
        "2025-02-23T14:05:00.250", "2025/02/23 9:05:00 AM EST", "2025/02/23 6:05:00 PM GMT+4",
        "2025-02-23T19:35:00+05:30", "2025-02-23T14:05Z", "1740319500", "1740319500000",
        "20250223T140500", "23-Feb-25 14:05", "Feb 23rd, 2025 at 2:05pm", "23.02.2025 14.05 Uhr",
        "2025年 02月 23日(日曜日) 14:05", "2025年02月23日 星期日 14:05", "Tue, 23 Feb 2025 14:05",
        "diumenge, 23 de febrer 2025, 14:05", "воскресенье, 23 февраля 2025 г., 14:05",
        "23 Şubat 2025, Pazar, 14:05", "niedziela, 23 lutego 2025, 14:05", "mar. 23/02/2025 14:05",
        "söndag, 23 februari 2025 kl. 14:05", "domenica, 23 febbraio 2025 alle ore 14:05",
        "2025/02/23 2:05:00 PM CST", "2025/02/23 2:05:00 PM CDT", "2025-02-23t14:05",
        "45711.586806", "Sun Feb 23 14:05:00 UTC 2025",
        "2025. 2. 23 오후 2:05:00", "2025. 2. 23. 오후 2:05", "2025/02/23 下午 02:05:00",
        "2025/2/23 午後2:05", "2025年2月23日(日) 午後2時5分", "2025/02/23 2:05:00 下午 GMT+0",
        "2025년 2월 23일 일요일 오후 2시 05분", "2025-02-23 PM 2:05",
    ],
)  # fmt: skip
def test_every_form_of_one_moment(written):
    assert read_times(log(written), year=2025) == ["2025-02-23 14:05:00"]


@given(
    st.lists(st.datetimes(datetime(2001, 1, 1), datetime(2040, 1, 1)), min_size=1, max_size=12),
    st.sampled_from(["%d/%m/%y, %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M", "%d %b %y, %H:%M"]),
)
def test_dates_are_read_right_or_asked_about(moments, pattern):
    text = log(*(moment.strftime(pattern) for moment in moments))
    try:
        found = read_times(text)
    except Question:
        found = read_times(text, date_format=pattern)
    assert found == [f"{moment:%Y-%m-%d %H:%M}:00" for moment in moments]


def test_day_and_month_that_could_be_either_are_asked_about():
    text = log("03/04/2025", "05/04/2025")
    with pytest.raises(Question, match=r"3 April 2025 or 4 March 2025.*--date-format"):
        read(text)
    assert read_times(text, date_format="MM/DD/YYYY")[0] == "2025-03-04 00:00:00"
    assert read(text, date_format="dmy")[1].events["daily"].all()


def test_noon_and_midnight_in_eastern_times():
    text = log(
        "2025/9/15 上午 12:30", "2025/9/15 오전 9:05", "2025/9/15 午後0:30", "2025/9/15 오후 12:30"
    )
    assert [time[11:16] for time in read_times(text)] == ["00:30", "09:05", "12:30", "12:30"]


@pytest.mark.parametrize(
    ("pattern", "order", "odd"),
    [("09/{:02}/2025", "mdy", "19/05/2025"), ("{:02}/09/2025", "dmy", "09/25/2025"),
     ("{:02}/09/25", "dmy", "31/09/25")],
)  # fmt: skip
def test_one_odd_date_does_not_decide_for_the_others(pattern, order, odd):
    days = [pattern.format(day) for day in (1, 2, 3, 4, 8, 9)]
    text = log(*days[:4], odd, *days[4:])
    with pytest.raises(Question, match=f"1 September 2025 or .*{odd}"):
        read(text)
    assert {time[:7] for time in read_times(text, date_format=order)} == {"2025-09"}


@pytest.mark.parametrize("step", [1, 2, 7, 14])
def test_one_date_that_belongs_with_the_others_does_decide(step):
    for start in range(0, 365, 11):
        days = [datetime(2025, 1, 1) + timedelta(start + n * step) for n in range(5)]
        if any(day.day > 12 for day in days):
            assert read_times(log(*(f"{day:%d/%m/%Y}" for day in days))) == list(map(str, days))


def test_the_order_of_a_moodle_log_settles_day_and_month():
    assert (
        read_times(moodle("2/04/21, 9:00", "11/03/21, 9:00", "2/03/21, 9:00"))[0][:10]
        == "2021-04-02"
    )


def test_a_year_in_front_is_not_mistaken_for_a_day():
    text = moodle("25/04/02 09:00:00", "25/03/28 09:00:00", "25/03/02 09:00:00")
    assert read_times(text)[0][:10] == "2025-04-02"


@pytest.mark.parametrize(
    "never", ["29/02/18, 9:00", "0001-01-01", "1/03/18, 25:00", "2018-03-01T09:00+99:00"]
)
def test_a_time_that_never_was_rejects_only_its_row(never):
    table, batch = read(moodle("1/03/18, 9:00", never, "28/02/18, 9:00"))
    assert reasons(table) == [(3, "rejected", "Not a real date")]
    assert len(batch.events) == 2


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 1, 0), (1, 3, 0, 2)])
def test_a_log_without_years_asks_and_runs_over_new_year(order):
    days = {
        "5 Oct": "2024-10-05",
        "18 Dec": "2024-12-18",
        "7 Jan": "2025-01-07",
        "2 Feb": "2025-02-02",
    }
    written = [list(days)[at] for at in order]
    text = moodle(*(f"{day}, 09:00" for day in written))
    with pytest.raises(Question, match="--year"):
        read(text)
    assert [time[:10] for time in read_times(text, year=2024)] == [days[day] for day in written]


def test_times_with_a_zone_follow_the_courses_daylight_saving():
    text = log("2025-01-10T12:00:00Z", "2025-07-10T12:00:00Z")
    assert read_times(text, zone="Europe/Dublin") == ["2025-01-10 12:00:00", "2025-07-10 13:00:00"]


@pytest.mark.parametrize(
    ("times", "options", "cause"),
    [
        (["13/03/2025", "14/03/2025", "03/15/2025", "03/16/2025"], {}, "mixes dates"),
        (
            ["2025-10-03", "2025-11-03", "2025-12-03", "13/03/2025"],
            {},
            "swapped some days and months",
        ),
        (
            ["12/03/25", "13/03/25", "14/03/25", "15/03/25"],
            {"date_format": "mdy"},
            "cannot be read",
        ),
        (["2025-03-01"], {"date_format": "soon"}, "not a date format"),
    ],
)
def test_a_column_with_no_one_pattern_is_not_guessed_at(times, options, cause):
    with pytest.raises(AnalyticsError, match=cause):
        read(log(*times), **options)
