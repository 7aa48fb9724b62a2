"""Weekly uploads: order and overlap change nothing, and any import can be taken back."""

from collections import Counter
from functools import cache, reduce
from operator import or_

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.errors import AnalyticsError
from analytics.ingest.importing import take_back
from analytics.outline.course_settings import change_settings
from analytics.store import database, import_tables, results
from analytics.store.imports import past_imports, undo
from analytics.store.load import load
from tests.ingest.uploads import MOODLE, add, file, moodle_row, read, rows, snapshot, stored
from tests.kills import note
from tests.stored import cells, size

pytestmark = pytest.mark.slow

DAYS = range(13, 18)
EVENTS = st.lists(
    st.tuples(
        st.sampled_from(DAYS), st.integers(0, 1), st.integers(80, 82), st.sampled_from([None, 5, 6])
    ),
    min_size=1,
    max_size=15,
)
SPANS = st.lists(st.tuples(st.sampled_from(DAYS), st.integers(0, 3)), max_size=3)


def log(events):
    return MOODLE + "".join(
        moodle_row(f"{day}/03/21, 14:0{minute}", user, f"Learner {user}", item)
        for day, minute, user, item in sorted(events, key=lambda event: event[:2], reverse=True)
    )


@settings(max_examples=10)
@given(EVENTS, SPANS, st.sampled_from(DAYS), st.randoms(use_true_random=False))
def test_overlapping_logs_in_any_order_give_the_complete_log(events, spans, cut, random):
    pieces = [
        [e for e in events if first <= e[0] <= first + days]
        for first, days in [*spans, (0, cut), (cut, 9)]
    ]
    random.shuffle(pieces)
    whole = stored(log(events)).view
    assert snapshot(stored(*(log(piece) for piece in pieces if piece)).view) == snapshot(whole)
    assert whole.events["count"].sum() == len(events)


FILES = (
    log([(13, 0, 80, 5), (13, 0, 80, 5), (14, 0, 81, 6)]),
    log([(14, 0, 81, 6), (15, 1, 82, None)]),
    "id,name,group,withdrawn\ns1,Learner 80,A,\ns2,Learner 81,A,2021-03-20\n",
    "id,name,group,withdrawn\ns2,Learner 81,B,\ns3,Learner 80,B,\n",
    "name,Week 5 /10\nLearner 80,7\nLearner 81,3\n",
    "name,week 5 /10\nLearner 81,4\n",
    "resource_id,title,position\n5,Cells,1\n9,Plants,2\n",
    "learner_id,processing,input\ns1,3,-5\n",
    "Timestamp,Was it good?\n2021-03-15 10:00,5\n",
)


@cache
def batch(number):
    return read(FILES[number])[1]


@settings(max_examples=10)
@given(st.lists(st.integers(0, len(FILES) - 1), min_size=2, max_size=5), st.data())
def test_undo_leaves_what_would_have_been_without_that_import(numbers, data):
    undone = data.draw(st.integers(0, len(numbers) - 1))
    with database.blank() as course:
        import_tables.add(course, [batch(number) for number in numbers])
        import_tables.undo(course, undone + 1)
        rest = [FILES[number] for at, number in enumerate(numbers) if at != undone]
        assert snapshot(load(course, "Class").view) == snapshot(stored(*rest).view)


@settings(max_examples=15)
@given(st.lists(EVENTS, min_size=3, max_size=4), st.data())
def test_logs_that_share_rows_can_each_be_undone(parts, data):
    logs = [parts[0][: data.draw(st.integers(0, 15))] + part for part in parts]
    undone = data.draw(st.integers(0, len(logs) - 1))
    with database.blank() as course:
        import_tables.add(course, [read(log(events))[1] for events in logs])
        import_tables.undo(course, undone + 1)
        found = load(course, "Class").view.events
    most = reduce(or_, (Counter(events) for at, events in enumerate(logs) if at != undone))
    assert most == {
        (
            e.time.day,
            e.time.minute,
            int(e.learner_id),
            None if pd.isna(e.resource_id) else int(e.resource_id),
        ): e.count
        for e in found.itertuples()
    }


def test_cumulative_logs_store_each_row_once(workspace):
    events = [(day, 0, user, 5) for day in DAYS for user in (80, 81, 81)]
    receipts = [add(workspace, log(events[:end]))[0] for end in range(2, 16, 4)]
    assert [receipt.rows_new for receipt in receipts] == [2, 4, 4, 4]
    assert len(cells(workspace.course("Class").files.imports)["import_events"]) == 14


@pytest.mark.parametrize("newest_first", [False, True])
def test_events_of_one_minute_keep_the_order_in_which_they_happened(newest_first):
    lines = [
        f"s1,{item},2025-03-03 10:0{minute}\n"
        for item, minute in zip("dbcae", "01112", strict=True)
    ]
    logs = [
        "learner_id,resource_id,time\n" + "".join(part[::-1] if newest_first else part)
        for part in (lines[:3], lines)
    ]
    assert "".join(stored(*logs).view.events["resource_id"]) == "dbcae"


def test_an_entry_copies_nothing_and_stale_results_do_not_pile_up(workspace, monkeypatch):
    add(workspace, FILES[0])
    course, scores = (
        workspace.course("Class"),
        pd.DataFrame({"x": np.random.default_rng(0).random(200_000)}),
    )
    monkeypatch.setattr(results, "COURSE_BYTES", 0)
    before = course.files.imports.stat()
    for number in range(8):
        note(course, "80", "Spoke")
        course.view().store.keep(f"scores {number}", scores)
    assert course.files.imports.stat().st_mtime_ns == before.st_mtime_ns
    assert course.view().store.recall("scores 7").equals(scores)
    assert size(course.files.cache) < 7_000_000
    add(workspace, FILES[1])
    assert size(course.files.cache) == 0


def test_a_receipt_left_open_takes_back_no_other_file(workspace):
    add(workspace, FILES[0])
    stale = add(workspace, FILES[1])
    undo(workspace.course("Class"))
    add(workspace, FILES[2])
    with pytest.raises(AnalyticsError, match="gone already"):
        take_back(workspace, stale)
    workspace.delete_course("Class")
    add(workspace, FILES[0], FILES[2])
    with pytest.raises(AnalyticsError, match="gone already"):
        take_back(workspace, stale)
    assert len(past_imports(workspace.course("Class"))) == 2


def test_the_same_files_twice_add_nothing(workspace):
    files = [FILES[number] for number in (0, 2, 4, 6, 7, 8)] + ["group,Q1\nA,4\nA,4\n"]
    first = add(workspace, *files)
    course = workspace.course("Class")
    before, marked = snapshot(course.whole()), course.whole().submissions["time"].tolist()
    again = add(workspace, *reversed(files))  # and so under other names
    assert [r.rows_new for r in first] == [r.rows_read for r in first]
    assert [r.rows_held for r in again] == [r.rows_read for r in again]
    assert (snapshot(course.whole()), course.whole().submissions["time"].tolist()) == (
        before,
        marked,
    )
    undo(course)
    assert (snapshot(course.whole()), len(past_imports(course))) == (before, len(files))


def test_the_receipt_tells_new_rows_from_held_ones(workspace):
    add(workspace, log([(13, 0, 80, 5), (14, 0, 80, 5)]), FILES[4])
    events, marks = add(
        workspace,
        log([(14, 0, 80, 5), (14, 0, 80, 5), (28, 0, 80, 5)]),
        FILES[4].replace(",3", ",4"),
    )
    assert (events.counts, marks.counts) == ([3, 2, 1, 0, 0], [2, 1, 1, 0, 0])
    assert events.understood.contents.endswith("from 14 March to 28 March 2021.")
    assert events.remarks()[0] == "No activity from 15 March to 27 March 2021."
    assert rows(workspace.course("Class").view().submissions, "score") == [(7,), (4,)]


def test_a_longer_export_of_an_anonymous_form_repeats_no_response():
    first = FILES[8] + "2021-03-15 10:00,5\n"
    view = stored(
        file(first, "Form.csv"), file(first + "2021-03-16 10:00,2\n", "Form (1).csv")
    ).view
    assert rows(view.answers, "survey", "answer") == [("Form", "5"), ("Form", "5"), ("Form", "2")]


def test_changing_the_time_zone_does_not_double_an_overlap(workspace):
    text = "learner_id,resource_id,time\ns1,r1,2025-07-01T12:00:00Z\n"
    add(workspace, text)
    course = workspace.course("Class")
    change_settings(course, time_zone="Asia/Muscat")
    assert rows(course.view().events, "time", "count") == [("2025-07-01 16:00:00", 1)]
    assert add(workspace, text)[0].rows_held == 1
    assert rows(course.view().events, "time", "count") == [("2025-07-01 16:00:00", 1)]


def test_one_unreadable_file_changes_nothing(workspace):
    add(workspace, FILES[2])
    with pytest.raises(AnalyticsError, match=r"No row of file1.csv.*line 2: Not a real date"):
        add(workspace, FILES[0], "learner_id,resource_id,time\ns1,r1,soon\n")
    assert len(past_imports(workspace.course("Class"))) == 1


def test_the_commands_list_and_take_back_imports(workspace, cli):
    add(workspace, FILES[0])
    add(workspace, FILES[1])
    assert [
        row["rows_new"] for row in cli("imports", "--course", "Class", "--format", "json").rows
    ] == [3, 1]
    assert "no import 9" in cli("undo", "--course", "Class", 9).err
    assert "Nothing was changed. Take back file0.csv" in cli("undo", "--course", "Class").err
    assert cli("undo", "--course", "Class", 1).code == 0
    assert cli("courses", "--format", "json").rows[0]["events"] == 2
