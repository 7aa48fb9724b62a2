"""On the real logs, every ledger cell and every stated reason is a count of the raw rows."""

import io
import re
import statistics
from collections import Counter, defaultdict
from datetime import datetime
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
import pypdf
import pytest

from analytics import api
from analytics.attention.reasons import reasons
from analytics.course.ledger import NOT_OPENED, ledger
from analytics.learners import summary, work_and_marks
from analytics.paths.charts import moves
from analytics.paths.summary import paths_summary
from analytics.paths.tables import path_groups
from analytics.progress.outlook import outlook
from analytics.progress.stalls import lesson_grid
from tests.builders import real
from tests.course import raw_rows
from tests.messages.one import draft

pytestmark = pytest.mark.slow

F19_STAFF = {"2", "3", "4", "76", "183", "229"}
LOGS = {
    "Dublin": ("moodle-dublin/log.csv", partial(raw_rows.moodle, year=2018)),
    "F19": ("moodle-oman/log-module-1-F19.csv", partial(raw_rows.moodle, staff=F19_STAFF)),
    "SP18": ("moodle-oman/log-module-1-SP18.csv", raw_rows.moodle),
    "F17": ("moodle-oman/log-module-2-F17.csv", raw_rows.moodle),
    "SP17": ("moodle-oman/log-module-3-SP17.csv", raw_rows.moodle),
    "AAA": ("oulad/oulad-AAA-2013J.zip", partial(raw_rows.oulad, start=datetime(2013, 10, 1))),
}
DAYS = {
    "Dublin": ["2018-02-26", "2018-04-02", "2018-04-30"],
    "F19": ["2019-11-10", "2019-12-05", "2020-01-10"],
    "SP18": ["2018-04-10", "2018-05-10", "2018-06-10"],
    "F17": ["2017-11-15", "2017-12-20", "2018-01-24"],
    "SP17": ["2017-04-10", "2017-05-15", "2017-06-20"],
    "AAA": ["2013-11-05", "2014-01-20", "2014-04-15"],
}


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    workspace = api.Workspace(tmp_path_factory.mktemp("real") / "workspace")
    for name, (file, _) in LOGS.items():
        year = {"year": 2018} if name == "Dublin" else {}
        api.import_files(workspace, [real(file)], course=name, **year)
    return {name: workspace.course(name) for name in LOGS}


@pytest.fixture(
    scope="module", params=[(name, day) for name in DAYS for day in DAYS[name]], ids=" ".join
)
def both(request, courses):
    name, day = request.param
    file, count = LOGS[name]
    return courses[name].view(day), count(real(file), datetime.fromisoformat(day))


def day_of(time):
    return f"{time.day} {time:%B}"


def test_every_task_cell(both):
    view, raw = both
    assert set(view.learners["learner_id"]) == raw.learners
    cells = {
        (r.learner_id, r.resource_id): (
            r.state,
            None if pd.isna(r.time) else r.time,
            r.late,
            r.missing,
        )
        for r in api.work(view).itertuples()
    }
    assert cells == raw.cells


def test_every_other_cell(both):
    view, raw = both
    book, learners = ledger(view), view.learners["learner_id"].to_numpy()
    for column, item in book.items.query("role != 'task'")["resource_id"].items():
        opened = book.state[:, column] != NOT_OPENED
        times = pd.Series(book.time[opened, column], learners[opened])
        assert times.to_dict() == raw.opened.get(item, {})
        assert set(learners[book.done[:, column]]) == raw.done[item]


def test_every_reason(both):
    view, raw = both
    checked = 0
    for row, theirs in reasons(view).items():
        for reason in theirs:
            learner = view.learners["learner_id"][row]
            assert learner in raw.enrolled
            assert re.sub(r" 20\d\d\b", "", reason.fact) in SAYS[reason.kind](raw, learner)
            checked += 1
    assert checked


def never_started(raw, learner):
    started = sum(bool(raw.seen[other]) for other in raw.enrolled)
    if not raw.seen[learner]:
        others = f"{started} of {len(raw.enrolled)} have started"
        yield f"no activity since teaching began on 1 October; {others}"


def gone_quiet(raw, learner):
    last = max(raw.seen[learner])
    days = (raw.last_click.date() - last.date()).days
    yield f"last seen on {day_of(last)}, then nothing for {days} days"


def work_missing(raw, learner):
    tasks = [task for task in raw.titles if raw.cells[learner, task][3]]
    for task in tasks:
        drafts = any(raw.cells[other, task][0] == "uploaded" for other in raw.enrolled)
        did = "sent it in" if drafts else "handed it in"
        did = f"{len(raw.done[task] & raw.enrolled)} of {len(raw.enrolled)} {did}"
        if task in raw.due:
            did = f"due {day_of(raw.due[task])}; {did}"
        yield (
            f"{len(tasks)} pieces, including " * (len(tasks) > 1) + f"“{raw.titles[task]}” ({did})"
        )


def behind(raw, learner):
    count, middle = raw.core_done(learner), raw.middle_core_done()
    for verb in ("opened", "done", "completed"):
        yield f"has {verb} {count} of the main items; most have {verb} about {middle}"


SPELT = ["no", "one", "two", "three", "four", "five", "six"]


def zeros(raw, learner):
    theirs = [by[learner] for by in raw.marks.values() if learner in by]
    yield f"{SPELT[theirs.count(0)]} zeros in {SPELT[len(theirs)]} marks"


def poor_mark(raw, learner):
    theirs = {task: by[learner] for task, by in raw.marks.items() if learner in by}
    weights = [raw.weights[task] for task in theirs]
    average = np.average(list(theirs.values()), weights=weights)
    yield f"average {average:.0f}% from {SPELT[len(theirs)]} mark{'s' * (len(theirs) > 1)}"
    latest = max(theirs, key=lambda task: raw.cells[learner, task][1])
    mark, time = theirs.pop(latest), raw.cells[learner, latest][1]
    said = f"{mark:.0f}% in “{raw.titles[latest]}” on {day_of(time)}"
    middle = f"; most had about {statistics.median(raw.marks[latest].values()):.0f}%"
    yield said + middle
    if theirs:
        yield f"{said}, after averaging {np.mean(list(theirs.values())):.0f}%{middle}"


SAYS = {
    kind: lambda raw, learner, sentences=sentences: list(sentences(raw, learner))
    for kind, sentences in {
        "Never started": never_started,
        "Gone quiet": gone_quiet,
        "Work missing": work_missing,
        "Behind the class": behind,
        "Marks falling": poor_mark,
        "Low marks": poor_mark,
        "Zero marks": zeros,
    }.items()
}


def printed(view, learner):
    [page] = pypdf.PdfReader(io.BytesIO(api.learner_reports(view, [learner]))).pages
    return " ".join(page.extract_text().split())


def test_an_exam_that_was_uploaded_is_never_called_missing(courses):
    view = courses["F19"].view("2019-12-05")
    table = api.attention(view).set_index("learner_id")
    for learner in ("593", "4233", "813", "411", "643", "816", "815"):
        assert api.work(view, learner)["state"].tolist() == ["uploaded"]
        assert "missing" not in table.loc[learner, "reasons"]
        assert "uploaded but not yet submitted" in draft(view, learner)
        assert "Still to come" not in draft(view, learner)
    page = printed(view, "593")
    assert "Uploaded, not finally submitted" in page and "issing" not in page


def test_looking_at_an_upload_box_is_not_doing_the_lab(courses):
    view = courses["Dublin"].view("2018-02-26")
    lab = api.work(view, "68g66MA2").set_index("title").loc["Lab 3 Upload"]
    assert (lab["state"], lab["missing"]) == ("opened", True)
    assert lesson_grid(view).loc["68g66MA2", lab["unit"]] == "Begun"
    assert summary(view, "68g66MA2").lead == "68g66MA2 has three pieces of work missing."


def test_a_hand_in_counts_as_being_seen(courses):
    table = api.attention(courses["AAA"].view("2014-01-20")).set_index("learner_id")
    assert "last seen on 2 December, then nothing for 48 days" in table.loc["2562034", "reasons"]


def test_a_parents_page_lists_the_work_that_is_in(courses):
    view = courses["F19"].view()
    assert work_and_marks(view, "2078")["result"].tolist() == ["Handed in", "Handed in"]
    assert printed(view, "2078").count("Handed in") == 2


def test_nobody_finishes_while_the_extent_of_the_course_is_unknown(courses):
    for day in ("2018-02-26", "2018-04-02"):
        view = courses["Dublin"].view(day)
        assert not api.learner_completion(view)["finished"].any()
        assert re.fullmatch(r"\d+ of 113 learners are up to date\.", outlook(view).sentence)
        owing = api.work(view).query("missing")["learner_id"]
        rows = api.learner_completion(view).query("up_to_date")
        assert outlook(view).sentence.startswith(f"{len(rows)} of")
        assert not rows["learner_id"].isin(owing).any()
    assert re.fullmatch(
        r"\d+ of 113 learners finished\.", outlook(courses["Dublin"].view()).sentence
    )


def test_the_material_table(both):
    view, raw = both
    days = defaultdict(set)
    for learner, item, time in raw.clicks:
        days[item].add((learner, time.date()))
    table = api.material(view)
    assert raw.core <= set(table["resource_id"])
    for row in table.itertuples():
        item, openers = row.resource_id, set(raw.opened.get(row.resource_id, ()))
        visits = Counter(learner for learner, _ in days[item])
        assert (row.opened, row.reach) == (len(openers), len(openers) / len(raw.learners))
        assert row.repeats == len(days[item]) - len(openers)
        assert row.came_back == sum(count > 1 for count in visits.values())
        if item in raw.titles and raw.done[item]:
            lab = re.match(r"Lab (\d)", row.title)
            boxes = [
                box
                for box, title in raw.titles.items()
                if (span := re.search(r"Late Labs (\d) - (\d)", title))
                and lab
                and span[1] <= lab[1] <= span[2]
            ]
            sent = set().union(*(raw.done[one] for one in (item, *boxes)))
            assert row.not_handed_in == len(openers - sent)
        else:
            assert pd.isna(row.not_handed_in)


def test_weekly_activity(both):
    view, raw = both
    for week in api.weekly_activity(view).itertuples():
        last = week.first + pd.Timedelta(days=week.days)
        active = [any(week.first <= time < last for time in raw.seen[who]) for who in raw.learners]
        assert (week.active, week.learners) == (sum(active), len(raw.learners))


def test_routes_were_taken_as_said_and_the_first_is_the_commonest(both):
    view, raw = both
    paths = defaultdict(dict)  # learner: step: the items first opened in it
    oldest_first = raw.clicks[::-1]  # Moodle lists the newest first, even within a minute
    oldest_first.sort(key=lambda click: click[2])
    ids, daily, known = view.resources["resource_id"], not raw.kinds, set()
    counted = set(ids[view.resources["kind"] != "homepage"])
    for number, (learner, item, time) in enumerate(oldest_first):
        if item in counted and raw.kinds.get(item) != "Other" and (learner, item) not in known:
            known.add((learner, item))
            paths[learner].setdefault(time if daily else number, set()).add(item)
    paths = [list(steps.values()) for steps in paths.values()]

    def took(route):
        steps = [set(ids[list(step)]) for step in route.steps]
        return sum(
            any(
                all(map(set.issubset, steps, path[at : at + len(steps)]))
                for at in range(len(path) - len(steps) + 1)
            )
            for path in paths
        )

    summary = paths_summary(view, path_groups(view, None)[0])
    said = [route.learners for route in summary.routes.itertuples()]
    assert said == [took(route) for route in summary.mined.routes]
    pairs = Counter(
        (a, b) for path in paths for one, next_ in pairwise(path) for a in one for b in next_
    )
    most = max(pairs.values())
    assert (f"{most} of {len(paths)} learners took" if most > 2 else "No path") in summary.answer
    for move in moves(view, summary.sequences, ids.index).head(200).itertuples():
        assert move.learners == pairs[ids[move.source], ids[move.target]]


def test_the_finishing_curve_is_a_count_that_ends_where_the_table_does(courses):
    view = courses["Dublin"].view()
    raw = raw_rows.moodle(real(LOGS["Dublin"][0]), view.as_of, year=2018)
    needed = -(-4 * len(raw.core) // 5)
    done_at = {
        (learner, item): raw.came_at.get((learner, item), raw.opened[item][learner])
        for item in raw.core
        for learner in raw.done[item]
    }
    theirs = [sorted(t for (who, _), t in done_at.items() if who == one) for one in raw.learners]
    finished = sorted(times[needed - 1].date() for times in theirs if len(times) >= needed)
    curve, [summary] = api.finished_by_day(view), api.completion_summary(view).itertuples()
    assert list(curve["finished"]) == [
        sum(on <= d.date() for on in finished) for d in curve["date"]
    ]
    assert curve["share"].iloc[-1] == summary.finished / 113 == len(finished) / 113
    assert summary.half_finished_on.date() == finished[56]
