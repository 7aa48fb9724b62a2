"""The same events in another guise are counted once, or queried."""

import random
from collections import Counter
from datetime import date, datetime, timedelta

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from analytics.ingest.options import Question
from analytics.outline.course_settings import change_settings
from analytics.store import database, import_tables
from analytics.store.imports import undo
from analytics.store.load import load
from tests.ingest.uploads import MOODLE, add, moodle_row, read, rows, snapshot, stored

pytestmark = pytest.mark.slow

START = datetime(2025, 3, 13, 9)
SECONDS, MINUTES = "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M"


def term(seed, days=20):
    """60 events at irregular times."""
    draw = random.Random(seed).randrange
    times = sorted(START + timedelta(seconds=draw(days * 86400)) for _ in range(60))
    return [(f"s{draw(5)}", f"Page {draw(4)}", time) for time in times]


def log(events, pattern=SECONDS, **later):
    return "learner_id,resource_id,time\n" + "".join(
        f"{who},{what},{time + timedelta(**later):{pattern}}\n" for who, what, time in events
    )


def total(workspace):
    return workspace.course("Class").whole().events["count"].sum()


@pytest.mark.parametrize("order", [1, -1])
def test_a_copy_without_seconds_adds_nothing_and_can_be_undone(workspace, order):
    first, second = [log(term(0)), log(term(0), MINUTES)][::order]
    add(workspace, first)
    course = workspace.course("Class")
    before = snapshot(course.whole())
    assert add(workspace, second)[0].counts == [60, 0, 60, 0, 0]
    assert rows(course.whole().events, "time") == [(str(time),) for *_, time in term(0)]
    undo(course)
    assert snapshot(course.whole()) == before


CROWDED = st.lists(
    st.tuples(st.sampled_from("ab"), st.integers(0, 2), st.sampled_from([0, 10, 50])), max_size=12
)
PIECES = st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=3, max_size=4)


@settings(max_examples=10, phases=[Phase.generate])
@given(CROWDED, PIECES, st.integers(0, 2))
def test_each_minute_keeps_its_true_count_whatever_lost_its_seconds(crowded, pieces, undone):
    crowded = [*crowded, ("a", 2, 10), ("a", 2, 10), ("a", 2, 50)]
    events = [("s1", what, START + timedelta(minutes=m, seconds=s)) for what, m, s in crowded]
    logs = [
        log([e for e in events if e[2].minute >= since], MINUTES if resaved else SECONDS)
        for since, resaved in pieces
    ]
    with database.blank() as course:
        import_tables.add(course, [read(text)[1] for text in logs])
        import_tables.undo(course, undone + 1)
        found = load(course, "Class").view.events
    since = min(since for at, (since, _) in enumerate(pieces) if at != undone)
    counted = found.groupby([found["resource_id"].astype("str"), found["time"].dt.minute])["count"]
    assert counted.sum().to_dict() == Counter((what, m) for what, m, _ in crowded if m >= since)


def test_a_resaved_form_repeats_no_response_and_no_questionnaire():
    form = "Timestamp,Was it good?\n2021-03-15 10:00:12,5\n2021-03-15 10:00:40,5\n"
    assert len(stored(form, form.replace(":12", "").replace(":40", "")).view.answers) == 2
    styles = "learner_id,time,processing,input\ns1,2021-03-15 10:00:12,3,-5\n"
    assert len(stored(styles, styles.replace(":12", "")).view.styles) == 1


@pytest.mark.parametrize(
    ("copy", "how"),
    [
        (log(term(0), hours=1), "1 hour later"),
        (log(term(0)[30:] + term(1, 400)[10:], MINUTES, hours=-5.5), "5.5 hours earlier"),
        (log(term(0), days=365), "1 year later"),
        (log(term(0)).replace("Page", "Página"), "translated"),
        (log(term(0), "%Y-%m-%d"), "saved again"),
    ],
    ids=["zone", "part, without seconds", "year", "language", "dates alone"],
)
def test_a_copy_that_would_double_is_queried(workspace, copy, how):
    with pytest.raises(Question, match=how):
        add(workspace, log(term(0)), copy)
    add(workspace, log(term(0)))
    with pytest.raises(Question, match=f"{how}.*count twice.*--yes"):
        add(workspace, copy)
    assert total(workspace) == 60


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("pattern", "seconds"), [("%d/%m/%Y", 0), ("%d/%m/%Y %H:%M", 30)])
def test_a_moodle_log_with_dates_alone_or_rounded_is_queried(workspace, order, pattern, seconds):
    def moodle(pattern, later):
        return MOODLE + "".join(
            moodle_row(f"{time + timedelta(seconds=later):{pattern}}", 10 + int(who[1]), who, 5)
            for who, _, time in term(0)[::-3]
        )

    first, second = [moodle(SECONDS, 0), moodle(pattern, seconds)][::order]
    add(workspace, first)
    with pytest.raises(Question, match="count twice"):
        add(workspace, second)


def test_other_events_of_the_same_days_are_not_queried(workspace):
    for seed in range(3):
        add(workspace, log(term(seed, days=2)))
    add(workspace, log(term(0, days=2), hours=1), yes=True)
    assert total(workspace) == 240


def test_a_log_without_a_year_is_offered_the_courses(workspace):
    add(workspace, "id,name\ns1,Ada Lee\n")
    change_settings(workspace.course("Class"), teaching_start=date(2024, 9, 2))
    spring = log(term(0), "%d %b %H:%M")
    with pytest.raises(Question, match="suggest 2025") as asked:
        add(workspace, spring)
    assert list(asked.value.choices) == [2025]
    add(workspace, spring, year=2025)
    summer = log(term(1), "%d %b %H:%M", days=60)
    with pytest.raises(Question, match=r"Beginning in 2026.*--year 2025"):
        add(workspace, summer, year=2026)
    add(workspace, summer, year=2026, yes=True)
    assert total(workspace) == 120
