from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

from analytics.course import Audience
from analytics.errors import NotEnoughData
from analytics.output.theme import to_svg
from analytics.paths.charts import flow_chart, moves
from analytics.paths.phases import phases, written
from analytics.paths.sequences import sequences
from analytics.paths.summary import how_they_did, paths_summary
from analytics.paths.tables import path_groups, path_table
from analytics.progress.stalls import stalls, stalls_among, stalls_sentence
from tests.builders import make_course, make_view, page_text
from tests.ingest.uploads import MOODLE, moodle_row, stored

TITLES = {"a": "Intro", "b": "Notes", "c": "![x](http://localhost/x)", "d": "Quiz", "e": "Exam"}


def course_of(paths, marks=(), **tables):
    """A learner for each path, who opens a resource a week. Their group is their path."""
    return {
        "learners": [{"learner_id": f"s{n:02}", "group": path} for n, path in enumerate(paths)],
        "resources": [
            {"resource_id": item, "title": title, "position": at, "module": f"Part {at // 3 + 1}"}
            for at, (item, title) in enumerate(TITLES.items())
        ],
        "events": [
            (f"s{n:02}", item, f"{pd.Timestamp('2025-03-03 09:00') + pd.Timedelta(weeks=week)}")
            for n, path in enumerate(paths)
            for week, item in enumerate(path)
        ],
        "scores": [
            {"learner_id": f"s{n:02}", "assessment_id": "test", "score": mark, "max_score": 100}
            for n, mark in enumerate(marks)
        ],
        **tables,
    }


# Twelve go straight through, six swap two steps, and four leave after the notes.
CLASS = course_of(
    ["abcde"] * 12 + ["acbde"] * 6 + ["ab"] * 4, marks=[78, 82] * 6 + [48, 52] * 3 + [10] * 4
)


def summary_of(view, part=None):
    return paths_summary(view, path_groups(view, None)[0], part)


def test_a_route_is_judged_against_others_who_opened_the_same_things():
    summary = summary_of(make_view(**CLASS))
    assert summary.answer == ("18 of 22 learners took the path Quiz → Exam.")
    assert list(summary.routes["learners"]) == [18, 12]  # the swapped route has nothing new in it
    assert how_they_did(list(summary.routes.itertuples())[1]) == (
        "12 of 22 took it, and 12 of them finished the course. Their average mark is 80%, "
        "against 50% for 6 others who opened the same things another way: clearly higher."
    )


def test_paths_and_completion_count_the_same_stalls():
    view = make_view(**CLASS)
    assert stalls_sentence(stalls(view)) == (
        "4 learners stopped along the way, most often after “Notes”: 4 of the 22 who did it."
    )
    by_group = {
        g.name: stalls_among(view, g.members)["stopped"].sum() for g in path_groups(view, "group")
    }
    assert by_group == {"ab": 4, "abcde": 0, "acbde": 0}


def test_the_picture_counts_real_moves_and_marks_the_routes():
    view = make_view(**CLASS)
    found = moves(view, sequences(view), [1, 2, 4])
    assert found.to_numpy().tolist() == [[1, 2, 12], [2, 1, 6]]  # the quiz comes before the exam
    drawn = ElementTree.fromstring(to_svg(flow_chart(view, summary_of(view))))
    texts = Counter(text.text for text in drawn.iterfind(".//{*}text"))
    assert [texts[n] for n in ("18", "16", "12", "6", "2", "1,2")] == [1, 1, 2, 3, 3, 2]


def test_opens_within_a_minute_keep_the_order_of_a_newest_first_log():
    rows = [
        moodle_row(f"13/03/21, 14:0{minute}", user, f"Learner {user}", item)
        for minute, items in ((1, [8]), (0, [6, 5, 7]))
        for user in (80, 81, 82)
        for item in items
    ]
    table = path_table(stored(MOODLE + "".join(rows)).view, by=None)
    assert table[["resource_ids", "learners"]].to_numpy().tolist() == [["7 → 5 → 6 → 8", 3]]


def test_a_viewer_from_outside_the_class_sees_no_small_group():
    view = replace(make_view(**CLASS), audience=Audience(10))
    summary = summary_of(view)
    assert summary.routes["others_mark"].isna().all() and stalls(view).empty
    assert [group.name for group in path_groups(view, "group")] == ["abcde"]
    assert path_table(view, "apriori", 0.1, by=None)["learners"].min() >= 10
    assert moves(view, sequences(view), range(5))["learners"].min() >= 10
    with pytest.raises(NotEnoughData, match="too few learners"):
        summary_of(replace(view, audience=Audience(30)))


def test_large_clusters_are_mined_alone_and_small_ones_pooled():
    poles = dict.fromkeys(("processing", "perception", "input", "understanding"), 1)
    styles = [
        {"learner_id": f"s{n:02}", "source": "ils", **poles, "input": 1 if n < 20 else -1}
        for n in range(24)
    ]
    table = path_table(make_view(**course_of(["abd"] * 20 + ["ed"] * 4, styles=styles)))
    rows = table[["resource_ids", "learners", "out_of", "pooled"]].to_numpy().tolist()
    assert rows == [["a → b → d", 20, 20, False], ["a → b → d", 20, 24, True]]
    assert table["cluster"][0].isdigit()


def test_the_phases_of_agrawal_and_srikants_example():
    example = ("30, 90", "10 20, 30, 40 60 70", "30 50 70", "30, 40 70, 90", "90")
    sort, itemsets, transform, sequence, maximal = phases(*written(example), 0.25).values()
    assert list(sort["Opened"][sort["Learner"] == 2]) == ["(10 + 20)", "30", "(40 + 60 + 70)"]
    assert dict(itemsets[["Itemset", "Learners"]].to_numpy()) == {
        "30": 4, "40": 2, "(40 + 70)": 2, "70": 3, "90": 3,
    }  # fmt: skip
    assert list(transform["Large itemsets"][transform["Learner"] == 2]) == ["1", "2, 3, 4"]
    assert len(sequence) == 9
    assert set(maximal["Sequence"]) == {"30 → 90", "30 → (40 + 70)"}


def test_the_command(cli, workspace):
    make_course(workspace, **course_of(["abcde", "abcde", "abde", "acbde"]))

    def found(*options):
        rows = cli("paths", "--course", "Class", "--format", "json", *options).rows
        return {
            (row["cluster"], row["resource_ids"], row["learners"], row["support"]) for row in rows
        }

    assert found() == {("all", "d → e", 4, 1), ("all", "a → b", 3, 0.75), ("all", "c", 3, 0.75)}
    assert found("--mode", "apriori", "--min-support", "0.75", "--all-learners") == {
        ("all", "a → b → d → e", 4, 1),
        ("all", "a → c → d → e", 3, 0.75),
    }
    assert found("--part", "part 2") == {("all", "d → e", 4, 1)}
    assert found("--by", "group") == set()
    assert "Quiz → Exam" in cli("paths", "--course", "Class").out
    for wrong, cause in (
        ("--min-support=30", "give 0.3"),
        ("--part=9", "Part 1"),
        ("--by=x", "group"),
    ):
        result = cli("paths", "--course", "Class", wrong)
        assert result.code == 1 and cause in result.err


def test_the_page(page, workspace):
    make_course(workspace, **CLASS)
    app = page("progress")

    def on_tab(name, key="progress"):
        app.session_state[f"{key} tab"] = name
        assert not app.run().exception
        return page_text(app)

    assert "18 of 22 learners took" in on_tab("Paths")
    assert not any(TITLES["c"] in element.value for element in app.markdown)
    app.selectbox[1].select("group")
    on_tab("Paths")
    app.selectbox[2].select("ab (4)")
    text = on_tab("Paths")
    assert "4 of 4 learners took the path Intro → Notes" in text and "4 learners stopped" in text
    app = page("papers")
    assert "1 pattern, leaving out" in on_tab("Mine patterns", "papers")


def test_without_a_log_the_page_asks_for_one(page, workspace):
    make_course(workspace, learners=["ann"])
    assert "Add the course's access log" in page_text(page("progress"))
