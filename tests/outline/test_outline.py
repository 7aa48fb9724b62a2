from datetime import date

import pandas as pd
import pytest

from analytics import api
from analytics.course.items import items
from analytics.errors import AnalyticsError
from analytics.ingest.after_import import after_import
from analytics.marks.columns import change_columns
from analytics.outline import grid as outline
from analytics.outline.materials import Material, NewResource, add_resource, material_of
from analytics.outline.new_courses import copy_course
from analytics.progress import course_core, learner_completion
from analytics.recommend.offers import available
from analytics.recommend.ratings import lesson_ratings
from analytics.store import imports
from tests.builders import batch, make_course, page_text, real
from tests.screens import open_tab

pytestmark = pytest.mark.slow

QUIZ = Material(quiz="Two and two?\n* Four\nFive")
TITLES = {"z": "Welcome", "m": "Slides", "a": "Extra"}


@pytest.fixture
def logged(workspace):
    """Everyone opens z in week 1 and m in week 2; only one opens a, in week 3."""
    events = [(who, "z", "2025-03-03") for who in "pqr"] + [(w, "m", "2025-03-11") for w in "pqr"]
    return make_course(
        workspace,
        events=[*events, ("p", "a", "2025-03-18")],
        resources=[{"resource_id": id_, "title": t, "listed": False} for id_, t in TITLES.items()],
        scores=[{"learner_id": "p", "assessment_id": "Essay", "score": 55}],
    )


def change(course, **cells):
    """Edit the grid as the page does: `title={row: value}`."""
    shown = outline.draft(course.view())
    grid = outline.as_grid(shown).astype("object")
    for column, values in cells.items():
        for row, value in values.items():
            grid.loc[row, column] = value
    outline.save_outline(course, outline.edited(shown, grid), shown)
    return outline.draft(course.view())


def add_import(course, **tables):
    imports.add(course, [batch(**tables)])
    after_import(course)


def test_the_draft_follows_the_class_and_saving_it_keeps_the_core(logged):
    draft = outline.draft(logged.view())
    assert draft["title"].tolist() == ["Welcome", "Slides", "Extra"]
    assert draft["lesson"].tolist() == ["Week 1", "Week 2", "Week 3"]
    assert draft["required"].tolist() == [True, True, False]
    outline.save_outline(logged, draft)
    saved = outline.draft(logged.view())
    assert not saved["drafted"].any()
    pd.testing.assert_frame_equal(saved.drop(columns="drafted"), draft.drop(columns="drafted"))
    assert course_core(logged.view()).resources["resource_id"].tolist() == ["z", "m"]


def test_saving_a_running_courses_draft_lets_nobody_finish(logged, set_clock):
    def finished():
        return learner_completion(logged.view())["finished"].sum()

    set_clock("2025-03-19 09:00")
    change(logged, title={0: "Hi"})
    assert finished() == 0
    add_import(logged, events=[(who, "later", "2025-03-18") for who in "pq"])
    assert course_core(logged.view()).resources["resource_id"].tolist() == ["z", "m", "later"]
    outline.save_outline(logged, outline.draft(logged.view()), whole=True)
    assert finished() == 2
    change(logged, title={0: "Hello"})
    assert finished() == 2


def test_dublins_draft_saved_in_week_five(workspace, set_clock, tmp_path):
    rows = pd.read_csv(real("moodle-dublin/log.csv"), encoding="cp1252", dtype="str")
    times = pd.to_datetime("2018 " + rows["Time"], format="%Y %d %b, %H:%M")

    def upload(day):
        set_clock(f"{day} 09:00")
        rows[times < day].to_csv(tmp_path / f"{day}.csv", index=False)
        api.import_files(workspace, [tmp_path / f"{day}.csv"], course="Dublin", year=2018)
        return workspace.course("Dublin")

    course = upload("2018-02-26")
    before = api.plan(course.view())
    change(course)
    pd.testing.assert_frame_equal(api.plan(course.view()), before)
    change(course, lesson={0: "Getting started"})
    view = upload("2018-03-12").view()
    assert not api.plan(view)["title"].str.contains("MCQ").any()
    required = outline.draft(view).query("required")["resource_id"]
    assert set(required) == set(course_core(view).resources["resource_id"])


def test_drafted_units_go_by_titles_and_the_teacher_corrects_them(workspace):
    days = {"Week 10 notes": 3, "Week 1 notes": 10, "Week 1 exercises": 11, "Glossary": 20}
    events = [(who, title, f"2025-03-{day:02}") for title, day in days.items() for who in "pqr"]
    course = make_course(workspace, events=events)
    draft = outline.draft(course.view()).fillna({"lesson": ""})
    assert draft[["title", "lesson"]].to_numpy().tolist() == [
        ["Week 1 notes", "Week 1"],
        ["Week 1 exercises", "Week 1"],
        ["Week 10 notes", "Week 10"],
        ["Glossary", ""],
    ]
    change(course, lesson={0: "Basics", 1: "Basics", 3: "Basics"})
    add_import(course, events=[("p", "Week 1 answers", "2025-03-21")])
    units = items(course.view()).sort_values("order").set_index("title")["unit"]
    assert list(units[["Glossary", "Week 1 answers"]]) == ["Basics", "Basics"]


def test_saving_does_not_release_what_a_platform_only_lists(workspace):
    course = make_course(workspace, events=[("p", "1", "2025-03-03")], resources=["1", "2"])
    assert change(course, title={0: "One"})["position"].isna().tolist() == [False, True]
    assert available(course.view()).tolist() == [[True, False]]


def test_every_cell_can_be_set(logged):
    saved = change(
        logged,
        title={0: " Hello "},
        kind={0: "introduction"},
        medium={0: "visual"},
        company={0: "solo"},
        required={0: False},
        opens={0: date(2025, 3, 1)},
        due={0: date(2025, 3, 9)},
        url={0: "https://example.org/a?b=c"},
    ).iloc[0]
    assert saved[["title", "kind", "format"]].tolist() == ["Hello", "introduction", "visual solo"]
    assert (str(saved["opens"]), str(saved["due"])) == (
        "2025-03-01 00:00:00",
        "2025-03-09 23:59:00",
    )
    assert not saved["required"]


@pytest.mark.parametrize(("row", "place", "order"), [(2, 1, "azm"), (0, 2, "mza"), (0, 9, "maz")])
def test_typing_a_number_moves_the_row_there(logged, row, place, order):
    assert "".join(change(logged, position={row: place})["resource_id"]) == order


def test_an_imported_cell_can_be_cleared_and_untouched_ones_still_follow_imports(workspace):
    resource = {"resource_id": "r", "title": "Old", "format": "visual", "due": "2025-03-09 16:00"}
    course = make_course(workspace, resources=[resource | {"opens": "2025-03-01 09:00"}])
    change(course, due={0: None}, medium={0: None})
    add_import(course, resources=[resource | {"title": "New"}])
    saved = course.view().resources.iloc[0]
    assert saved[["due", "format"]].isna().all()
    assert (saved["title"], saved["opens"].hour) == ("New", 9)


def test_a_grid_left_open_does_not_undo_a_colleagues_change(logged):
    stale = change(logged, title={2: "More"})
    change(logged, title={0: "Hello"})
    outline.save_outline(logged, stale.assign(kind=["video", None, None]), stale)
    assert outline.draft(logged.view()).loc[0, ["title", "kind"]].tolist() == ["Hello", "video"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"url": {0: "javascript:alert(1)"}}, "not a web address"),
        ({"url": {0: "www.example.org"}}, "https://"),
        ({"title": {1: " "}}, "has no title"),
        ({"opens": {0: date(2025, 4, 2)}, "due": {0: date(2025, 4, 1)}}, "due before it opens"),
    ],
)
def test_a_bad_cell_saves_nothing(logged, cells, cause):
    with pytest.raises(AnalyticsError, match=cause):
        change(logged, **cells)
    assert outline.draft(logged.view())["drafted"].all()


def test_a_new_resource_joins_its_lesson_without_becoming_the_whole_core(logged):
    new = add_resource(
        logged, NewResource("Check", material=QUIZ, module="Weeks 1–4", lesson="Week 1")
    )
    view = logged.view()
    assert outline.draft(view)["resource_id"].tolist() == ["z", new, "m", "a"]
    assert course_core(view).resources["resource_id"].tolist() == ["z", new, "m"]
    assert view.assessments.set_index("title")["resource_id"]["Check"] == new
    change(logged, title={1: "Quick check"}, due={1: date(2025, 3, 9)})
    renamed = logged.view().assessments.set_index("resource_id").loc[new]
    assert (renamed["title"], renamed["due"].day) == ("Quick check", 9)


@pytest.mark.parametrize(
    "new",
    [
        NewResource("", material=QUIZ),
        NewResource("Empty"),
        NewResource("Link", url="file:///etc/hosts"),
        NewResource("Quiz", material=Material(quiz="No answers?")),
        NewResource("Long", material=Material("x" * 20_001)),
    ],
)
def test_a_bad_resource_is_not_added(workspace, new):
    course = make_course(workspace)
    with pytest.raises(AnalyticsError):
        add_resource(course, new)
    assert course.view().resources.empty


def test_a_linked_mark_rates_the_lesson_and_can_be_unlinked(logged):
    change(logged, title={2: "More"})
    change_columns(logged, {"Essay": {"resource_id": "m"}})
    assert lesson_ratings(logged.view())["Weeks 1–4 · Week 2"][0] == 2
    change_columns(logged, {"Essay": {"resource_id": None}})
    assert logged.view().assessments["resource_id"].isna().all()


def test_a_copy_has_the_outline_with_its_dates_moved_and_nobody_in_it(logged):
    quiz = add_resource(logged, NewResource("Check", material=QUIZ, due=date(2025, 3, 14)))
    view = copy_course(logged, "Next term", date(2025, 9, 1)).view()
    assert outline.draft(view)["title"].tolist() == ["Welcome", "Slides", "Extra", "Check"]
    assert view.assessments["due"].tolist() == [pd.Timestamp("2025-09-12 23:59")]
    assert material_of(view, quiz) == QUIZ
    assert view.learners.empty and view.events.empty and view.submissions.empty
    assert view.earlier.course == logged.name
    with pytest.raises(AnalyticsError, match="taken"):
        copy_course(logged, "next TERM", date(2025, 9, 1))


def test_a_copied_outline_finds_next_terms_resources_under_their_new_ids(logged):
    change_columns(logged, {"Essay": {"resource_id": "m"}})
    copy = copy_course(logged, "Next term", date(2025, 9, 1))
    renumbered = {"resource_id": "77", "title": "Slides", "listed": False}
    add_import(copy, events=[("s", "77", "2025-09-02")], resources=[renumbered])
    draft = outline.draft(copy.view())
    assert draft["resource_id"].tolist() == ["z", "77", "a"]
    assert draft.loc[1, ["lesson", "required"]].tolist() == ["Week 2", True]
    add_import(copy, scores=[{"learner_id": "s", "assessment_id": "Essay", "score": 70}])
    assert copy.view().scores["resource_id"].tolist() == ["77"]


def test_the_page_says_what_it_drafted_and_saves_it(logged, page):
    app = open_tab(page, "Outline")
    assert "3 items, 2 required" in page_text(app)
    assert "We guessed the place of 3 items" in page_text(app)
    app.button[0].click().run()
    assert "no change to save" in page_text(app) and "We guessed" in page_text(app)
    app.checkbox[0].check()
    app.button[0].click().run()
    assert "Saved the outline" in page_text(app) and "We guessed" not in page_text(app)


def test_the_draft_requires_what_finishing_counts(logged):
    """All three opened the task, but only one handed it in."""
    task = {"resource_id": "t", "kind": "assignment", "listed": False}
    opens = [{"learner_id": who, "resource_id": "t", "time": "2025-03-12"} for who in "pqr"]
    add_import(logged, resources=[task], events=[*opens, opens[0] | {"action": "submit"}])
    required = outline.draft(logged.view()).query("required")["resource_id"].tolist()
    assert required == course_core(logged.view()).resources["resource_id"].tolist() == ["z", "m"]


def test_the_commands_print_and_copy_an_outline(logged, cli):
    cli("copy-course", "--course", "Class", "--to", "Next", "--start", "2025-09-01")
    rows = cli("outline", "--course", "Next", "--format", "json").rows
    assert [(row["position"], row["title"]) for row in rows] == list(enumerate(TITLES.values(), 1))
