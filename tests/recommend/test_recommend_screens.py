"""The commands and the two pages."""

import pytest

from analytics.recommend.track_record import track_record
from tests.builders import make_course, make_view, page_text, real, tables

TITLE = "![x](http://localhost/x) <b>Cells</b>"


@pytest.fixture
def course(workspace):
    resources = [{"resource_id": f"r{n}", "title": f"Part {n}.", "position": n} for n in range(9)]
    resources[8]["title"] = TITLE
    events = [
        (f"l{who}", f"r{n}", f"2025-03-{1 + 3 * n:02} 10:0{who}")
        for who in range(6)
        for n in range(9 - who // 2)
    ]
    marks = {"r1": 7, "r2": 17, "sum": 12}
    scores = [
        {"learner_id": f"l{who}", "assessment_id": on, "score": got + who // 3, "max_score": 20}
        for who in range(6)
        for on, got in marks.items()
    ]
    return make_course(
        workspace,
        learners=[{"learner_id": "gone", "withdrawn": "2025-03-02"}],
        resources=resources,
        events=events,
        scores=scores,
        assessments=[{"assessment_id": "sum", "is_total": True}],
    )


def test_recommend(cli, course):
    result = cli("recommend", "--course", "Class", "--top", 1, "--format", "json")
    assert list(result.rows[0])[:6] == [
        "learner_id",
        "rank",
        "resource_id",
        "title",
        "score",
        "reason",
    ]
    assert [row["resource_id"] for row in result.rows] == ["r1", "r1", "r8", "r8", "r7", "r7"]
    bare = cli(
        "recommend", "--course", "Class", "--top", 1, "--method", "adaptive", "--format", "json"
    )
    assert [row["resource_id"] for row in bare.rows] == ["r8", "r8", "r7", "r7"]
    assert list(bare.rows[0]) == list(result.rows[0])
    assert "Nothing available is left to open for 2 learners" in bare.err


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        (["--method", "magic"], 1, "Choose from adaptive, style-cluster"),
        (["--learner", "nobody"], 1, "no learner with the id"),
        (["--top", "0"], 1, "--top"),
        (["--learner", "gone"], 0, "withdrew on 2 March 2025"),
    ],
)
def test_recommend_says_what_is_wrong(options, code, said, cli, course):
    result = cli("recommend", "--course", "Class", *options)
    assert result.code == code and said in result.err


def test_plan(cli, course):
    rows = cli("plan", "--course", "Class", "--learner", "l2", "--format", "json").rows
    lines = [(row["section"], row["resource_id"]) for row in rows if row["section"] != "routine"]
    assert lines == [("next", "r8"), ("revisit", "r1")]
    assert "Marked 7 of 20" in cli("plan", "--course", "Class", "--learner", "l2").out


def test_scores_rates_marks_and_flags_totals(cli, course):
    rows = cli("scores", "--course", "Class", "--learner", "l0", "--format", "json").rows
    assert [
        (r["resource_id"], r["score"], r["max_score"], r["rating"], r["total"]) for r in rows
    ] == [
        ("r1", 7, 20, 1, False),
        ("r2", 17, 20, 5, False),
        ("sum", 12, 20, None, True),
    ]


def test_the_track_record_counts_what_was_then_opened():
    events = [("early", resource, "2025-03-03") for resource in "abc"]
    events += [("ada", "a", "2025-03-16"), ("ada", "b", "2025-03-16"), ("ben", "a", "2025-03-16")]
    record = track_record(make_view(learners=["ada", "ben", "idle"], events=events))
    assert record.sentence.startswith("In the week from 10 March 2025, 1.5 of 3 suggestions were")
    assert record.sentence.endswith("2 learners: too few to tell.")


def open_tab(app, key, tab):
    app.session_state[f"{key} tab"] = tab
    assert not app.run().exception
    return app


def test_a_teacher_blocks_and_takes_it_back(page, course):
    def steps():
        cells = tables(page("next_steps"))[0]["title"]
        return [TITLE if cell.startswith(TITLE) else cell[:7] for cell in cells]

    app = page("next_steps")
    assert "Nobody has anything to catch up on" in page_text(app)
    assert steps()[2:] == [TITLE, TITLE, "Part 7.", "Part 7."]

    def use(label, value, button):
        open_tab(app, "next steps", "Pins and blocks")
        next(box for box in app.selectbox if box.label == label).set_value(value)
        open_tab(app, "next steps", "Pins and blocks")
        next(each for each in app.button if each.label == button).click()
        open_tab(app, "next steps", "Pins and blocks")
        return steps()

    assert TITLE not in use("Pin or block for everyone", "r8", "Block")
    assert TITLE in use("No longer wanted", ("r8", None), "Take back")


def test_the_track_record_is_drawn_once_it_is_opened(page, course):
    app = page("next_steps")
    assert len(tables(app)) == 1
    app.session_state["Details open"] = True
    assert "opened" in tables(app.run())[1]


def test_dublin_gives_lists_without_other_groups_tests(cli):
    files = [real(f"moodle-dublin/{name}.csv") for name in ("log", "grades")]
    assert cli("import", *files, "--course", "Dublin", "--year", 2018, "--max-score", 100).code == 0
    options = "--as-of", "2018-04-11", "--top", 50, "--format", "json"
    rows = cli("recommend", "--course", "Dublin", *options).rows
    groups = {row["learner_id"]: set() for row in rows}
    for row in rows:
        if row["title"].startswith("Group "):
            groups[row["learner_id"]].add(row["title"].split()[1])
    assert len(groups) > 113 / 2 and max(map(len, groups.values())) == 1
