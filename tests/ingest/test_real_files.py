"""The public files, through the command and the page. The counts were made apart from StudyPath."""

import pytest

from analytics.store import database
from tests.builders import page_text, real
from tests.ingest.uploads import rows

pytestmark = pytest.mark.slow


def events(view):
    return int(view.events["count"].sum())


def first_poles(view):
    return (view.styles[["processing", "perception", "input", "understanding"]] > 0).sum().tolist()


def items(view):
    return len(view.assessments), view.totals["assessment_id"].nunique()


def quiz(view):
    return len(view.submissions), round(view.submissions["score"].mean(), 4)


def survey(view):
    return view.answers["response"].nunique(), view.answers["question"].nunique()


def span(view):
    return [f"{view.events['time'].iloc[at]:%Y-%m-%d %H:%M}" for at in (0, -1)]


def resources(view):
    return len(view.resources)


def retakers(view):
    return int((view.styles["learner_id"].value_counts() > 1).sum())


# Rows read, rows excluded, learners, and one more right answer.
FILES = {
    "moodle-oman/log-module-1-F19.csv": (7033, 134, 29, resources, 39),
    "moodle-oman/log-module-1-SP18.csv": (
        4997,
        0,
        35,
        span,
        ["2018-03-03 17:21", "2018-06-30 22:22"],
    ),
    "moodle-oman/log-module-2-F17.csv": (4005, 290, 23, events, 3715),
    "moodle-oman/log-module-3-SP17.csv": (696, 148, 7, events, 548),
    "moodle-dublin/log.csv": (19296, 0, 113, events, 19296),
    "moodle-dublin/grades.csv": (113, 0, 113, items, (4, 2)),
    "mars/views.csv": (21908, 0, 3007, resources, 957),
    "mars/watched.csv": (3659, 0, 822, events, 3659),
    "mars/items.csv": (1167, 0, 0, resources, 1167),
    "ils/pole-codes.csv": (461, 0, 461, first_poles, [356, 331, 159, 53]),
    "ils/signed-scores.csv": (604, 0, 509, retakers, 77),
    "exports/moodle-site-log.csv": (20, 13, 1, events, 4),
    "exports/moodle-quiz-report.csv": (461, 1, 282, quiz, (421, 5.8979)),
    "exports/moodle-gradebook-de.csv": (3, 0, 3, items, (18, 1)),
    "exports/canvas-gradebook.csv": (4, 2, 2, items, (23, 2)),
    "exports/blackboard-gradebook.csv": (10, 0, 10, items, (7, 1)),
    "exports/classroom-grades.csv": (37, 2, 35, items, (9, 0)),
    "exports/roster.csv": (15, 0, 15, events, 0),
    "exports/google-forms-survey.csv": (20, 0, 0, survey, (20, 14)),
}
OPTIONS = {
    "moodle-dublin/log.csv": ["--year", 2018],
    "moodle-dublin/grades.csv": ["--max-score", 100],
    "exports/moodle-gradebook-de.csv": ["--max-score", 8],
}


def check(workspace, name):
    *_, learners, measure, expected = FILES[name]
    view = workspace.courses()[0].whole()
    assert (len(view.learners), measure(view)) == (learners, expected)


@pytest.mark.parametrize("name", FILES)
def test_through_the_command(cli, workspace, name):
    [receipt] = cli(
        "import", real(name), "--course", "A", "--format", "json", *OPTIONS.get(name, [])
    ).rows
    read, excluded, *_ = FILES[name]
    counts = [receipt[f"rows_{part}"] for part in ("read", "new", "held", "excluded", "rejected")]
    assert counts == [read, read - excluded, 0, excluded, 0]
    check(workspace, name)


def upload(page, name):
    app = page("data")
    return (
        app.file_uploader[0]
        .set_value([(real(name).name, real(name).read_bytes(), "text/csv")])
        .run()
    )


def press_add(app):
    next(button for button in app.button if button.label == "Add").click().run()
    assert not app.exception


@pytest.mark.parametrize("name", FILES)
def test_through_the_page(page, workspace, name):
    app = upload(page, name)
    if name == "moodle-dublin/log.csv":
        next(box for box in app.selectbox if box.label == "Year").select(2018).run()
    elif name == "exports/moodle-gradebook-de.csv":
        app.number_input[0].set_value(8).run()
    press_add(app)
    assert f"Added {FILES[name][0] - FILES[name][1]:,} new rows" in page_text(app)
    check(workspace, name)


def test_a_statement_without_a_time_is_accounted_for_and_changes_nothing(cli, page, workspace):
    name = "exports/xapi-statement.json"
    result = cli("import", real(name), "--course", "A", "--format", "csv")
    assert (result.code, ",xapi,1,0,0,0,1," in result.out) == (1, True)
    assert "line 1: It has no date" in result.err
    assert "line 1: It has no date" in page_text(upload(page, name))
    assert workspace.course_names() == []


def test_two_cohorts_logs_are_not_added_to_one_course_unasked(cli):
    logs = [real(f"moodle-oman/log-module-1-{term}.csv") for term in ("F19", "SP18")]
    assert "another class's" in cli("import", *logs, "--course", "A").err
    assert cli("import", logs[0], "--course", "A").code == 0
    assert "--yes" in cli("import", logs[1], "--course", "A").err


def test_oulad_names_its_own_course(page, workspace):
    press_add(upload(page, "oulad/oulad-AAA-2013J.zip"))
    view = workspace.course("AAA-2013J").whole()
    assert (len(view.learners), events(view)) == (383, 648_494)
    assert view.events[["learner_id", "resource_id"]].nunique().tolist() == [378, 209]
    assert (view.settings.subject, str(view.period.start.date())) == ("AAA", "2013-10-01")
    assert rows(view.assessments, "title", "due", "weight")[0] == (
        "Tutor-marked assignment 1",
        "2013-10-20 00:00:00",
        10,
    )
    assert rows(view.learners.set_index("learner_id").loc[["30268"]], "withdrawn") == [
        ("2013-10-13 00:00:00",)
    ]


def test_twelve_runs_of_oulad(cli, workspace):
    result = cli("import", real("oulad/oulad-12-runs.zip"), "--format", "json")
    assert "100%" in result.err
    totals = {
        kind: sum(row["rows_new"] for row in result.rows if row["kind"] == f"oulad-{kind}")
        for kind in ("students", "clicks", "results")
    }
    assert totals == {"students": 17_612, "clicks": 6_270_333, "results": 103_403}
    added_up = 0
    for course in workspace.courses():
        with database.read(course.files) as stored:
            added_up += stored.con.execute("SELECT count(*) FROM events").fetchall()[0][0]
    assert added_up == 6_270_333 - 1_177_075

    steps = cli(
        "recommend", "--course", "FFF-2013J", "--as-of", "2013-11-26", "--format", "json"
    ).rows
    enrolled = workspace.course("FFF-2013J").view("2013-11-26").enrolled
    assert {row["learner_id"] for row in steps} == set(enrolled["learner_id"])
