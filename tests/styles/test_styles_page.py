import csv
import io
import re

import pytest

from analytics import api
from analytics.errors import NotAllowed
from analytics.store import catalog
from analytics.store.access import Viewer
from analytics.store.workspace import Workspace
from analytics.styles.balance import class_styles
from analytics.styles.groupings import caveat, groupings
from analytics.styles.profiles import correct, profiles
from analytics.styles.questionnaire import NAME_QUESTION, QUESTIONS
from analytics.styles.sheets import question_sheet, routine_sheet, study_group_sheet
from analytics.styles.study_groups import (
    StudyGroupSettings,
    confirmed_group,
    save_study_groups,
    saved_places,
)
from tests.browser import new_tab, serving, settle, visit
from tests.builders import make_course, make_view, page_text, real, tables
from tests.styles.cohorts import cohort, short, two_habits

TABS = ["The class", "Learners", "Plan a lesson"]
LESSON = TABS[2]
FOLDED = (
    "How they use the course", "Ask the four questions", "See or correct one learner",
    "Change or save the groups", "The 16 routines", "What the material lacks",
)  # fmt: skip
CLAIMS = re.compile(r"learns? (best|better)|(visual|verbal|active) learner|will improve", re.I)


def open_tab(app, tab):
    app.session_state["styles tab"] = tab
    for label in FOLDED:
        app.session_state[f"{label} open"] = True
    assert not app.run().exception
    return app


def press(app, tab, label):
    next(button for button in app.button if button.label == label).click()
    return open_tab(app, tab)


def test_every_tab_draws_and_none_says_that_a_style_helps(workspace, page):
    make_course(workspace, **cohort(12), **two_habits())
    app = page("styles")
    for tab in TABS:
        text = page_text(open_tab(app, tab))
        assert "Research has not shown" in text
        assert not CLAIMS.search(text + "".join(table.to_csv() for table in tables(app)))


def test_a_log_alone_opens_on_clusters_of_use_and_names_no_style(workspace, page):
    make_course(workspace, **two_habits())
    app = page("styles")
    assert "has 2 clusters" in page_text(app)
    assert [tab.label for tab in app.tabs] == ["The class", "Ask the class"]
    assert tables(app)[0].set_index("who").at["r0, r1, r2, r3, r4, r5", "name"] == "Readers"
    assert "6 learnersReadersThey read more" in page_text(app)
    assert "Visual or Verbal: unknown" in page_text(open_tab(app, "Ask the class"))


def teams(places):
    return {frozenset(who for who in places if places[who] == place) for place in places.values()}


@pytest.fixture
def twelve(workspace):
    return make_course(workspace, styles=[short(who, "aaaa") for who in "abcdefghijkl"])


def test_dealing_again_differs_each_time_and_loses_nothing_until_it_is_saved(twelve, page):
    by_hand = dict.fromkeys("abcdefg", 1) | dict.fromkeys("hijkl", 2)
    save_study_groups(twelve, StudyGroupSettings(), by_hand, twelve.now())
    app, tab = open_tab(page("styles"), LESSON), LESSON
    assert "Saved. Learners see" in page_text(app)
    deals = [frozenset(tables(press(app, tab, "Mix again"))[0]["names"]) for _ in range(3)]
    assert deals[0] != deals[1] != deals[2]
    assert "not saved. Saving them replaces" in page_text(app)
    assert tables(press(app, tab, "Discard the new groups"))[0]["learners"].tolist() == [7, 5]

    app.number_input[0].set_value(3)
    shown = tables(press(app, tab, "Save groups"))[0]["names"]
    assert saved_places(twelve.view()) == by_hand
    press(app, tab, "Save groups")
    assert teams(saved_places(twelve.view())) == {frozenset(n.split(", ")) for n in shown}
    assert (len(shown), twelve.view().setting(StudyGroupSettings).size) == (4, 3)


def test_a_deal_is_fresh_after_a_save_or_a_discard(workspace, page):
    make_course(workspace, styles=[short(f"s{n}", "aaaa") for n in range(32)])
    app, tab, deals = open_tab(page("styles"), LESSON), LESSON, set()
    for then in ["Discard the new groups", *["Save groups"] * 3]:
        deals.add(frozenset(tables(press(app, tab, "Mix again"))[0]["names"]))
        press(app, tab, then)
    assert len(deals) == 4


def test_a_new_size_and_a_move_both_count(twelve, page, monkeypatch):
    app = open_tab(page("styles"), LESSON)
    assert "Not saved yet" in page_text(app)
    monkeypatch.setattr(  # the test's app cannot type in a grid
        "streamlit.data_editor",
        lambda rows, **look: (
            rows.assign(place=rows["place"].mask(rows.index == "a", "On their own"))
            if "place" in rows
            else rows
        ),
    )
    app.number_input[0].set_value(6)
    assert "kept your 1 move" in page_text(press(app, LESSON, "Save groups"))
    places = saved_places(twelve.view())
    assert (places["a"], sorted(map(len, teams(places)))) == (0, [1, 5, 6])


def test_a_bare_roster_is_offered_the_four_questions(workspace, page):
    make_course(workspace, learners=["a"])
    app = page("styles")
    assert "Nobody's preferences are known yet" in page_text(app)
    assert QUESTIONS[0].text in app.code[0].value


def test_a_teacher_corrects_a_profile_and_saves_the_groups(workspace, page):
    course = make_course(workspace, styles=[short(who, "aaaa") for who in "abcd"])
    app = open_tab(page("styles", learner="b"), "Learners")
    next(box for box in app.selectbox if box.label == "Active or Reflective").select("Reflective")
    press(app, "Learners", "Save correction")
    assert profiles(course.view())["style"].tolist() == ["SqSnViA", "SqSnViR", "SqSnViA", "SqSnViA"]
    press(open_tab(app, LESSON), LESSON, "Save groups")
    assert [confirmed_group(course.view(), who) for who in "abcd"] == [1, None, 1, 1]


def test_a_replay_offers_no_changes(workspace, page):
    make_course(workspace, **two_habits())
    assert [
        one.label for one in open_tab(page("styles", date="2025-04-01"), "Ask the class").button
    ] == ["Back to now", "Print the sheet"]


def test_an_administrator_sees_the_scales_alone_with_small_groups_hidden(
    workspace, page, monkeypatch
):
    styles = [
        short(f"pupil{n}", "aaaa" if n < 12 else "abaa" if n < 22 else "abba") for n in range(24)
    ]
    make_course(workspace, styles=styles)
    administrator = Workspace(viewer=Viewer("head@example.org", "administrator"))
    monkeypatch.setattr("pages.shell.gate.Workspace", lambda: administrator)
    app = page("styles")
    [chart], table = (
        app.get("vega_lite_chart"),
        class_styles(administrator.course("Class").view()).totals,
    )
    assert table["second"].fillna(-1).tolist() == [0, 12, -1, 0]
    assert "fewer than 10 learners are hidden" in page_text(app)
    assert "Verbal (hidden)" in str(chart.proto)
    assert not app.tabs


def test_an_administrators_styles_count_a_leaver_as_their_other_screens_do(workspace):
    people = [{"learner_id": f"p{n}", "withdrawn": None if n else "2025-03-01"} for n in range(12)]
    styles = [short(one["learner_id"], "aaaa") for one in people]
    course = make_course(workspace, learners=people, styles=styles)
    administrator = Workspace(viewer=Viewer("head@example.org", "administrator"))
    assert set(class_styles(course.view()).totals["first"]) == {11}
    assert set(class_styles(administrator.course("Class").view()).totals["first"]) == {12}


def test_an_administrator_is_told_what_clusters_are_and_refused_every_row_per_learner(
    workspace, page, monkeypatch
):
    make_course(workspace, **two_habits())
    administrator = Workspace(viewer=Viewer("head@example.org", "administrator"))
    monkeypatch.setattr("pages.shell.gate.Workspace", lambda: administrator)
    assert "not learning styles" in page_text(page("styles"))
    view = administrator.course("Class").view()
    assert "cluster" in groupings(view) and caveat(view, "cluster")
    for per_learner in (api.style_list, api.path_table, lambda one: api.benchmark([one])):
        with pytest.raises(NotAllowed):
            per_learner(view)


def test_a_researcher_gets_pseudonyms_and_nothing_to_change(workspace, page, monkeypatch):
    course = make_course(workspace, **two_habits(), styles=[short("w0", "aaaa")])
    viewer = Viewer("r@example.org", "researcher")
    with catalog.writing(workspace.path) as con:
        con.execute("INSERT INTO grants VALUES (?, ?)", [viewer.email, course.course_id])
    monkeypatch.setattr("pages.shell.gate.Workspace", lambda: Workspace(viewer=viewer))
    app = page("styles")
    assert [tab.label for tab in app.tabs] == TABS
    assert "Group 1" not in page_text(open_tab(app, LESSON))
    open_tab(app, "Learners")
    assert tables(app)[0]["name"].str.startswith("L-").all()
    assert not app.button


def test_in_a_browser_a_cluster_gives_its_names_and_paper_answers_go_in(workspace, browser):
    learners = [{"learner_id": "a", "name": "Ada *Test*"}, {"learner_id": "b", "name": "Bo"}]
    course = make_course(workspace, learners=learners, styles=[short("a", "bbbb")])
    with serving(workspace.path) as url:
        tab = new_tab(browser, height=1100)
        visit(tab, f"{url}/styles")
        tab.locator('[aria-label*="Global, Intuitive, Verbal, Reflective"]').last.click()
        tab.get_by_text("Ada *Test*").wait_for()

        tab.get_by_role("tab", name="Learners").click()
        tab.get_by_text("Ask the four questions").click()
        settle(tab)
        grid = tab.locator(".dvn-scroller")
        grid.click(position={"x": grid.bounding_box()["width"] - 40, "y": 88})  # Bo's last cell
        tab.keyboard.press("Enter")
        tab.locator(".gdg-input").fill("bbba")
        tab.keyboard.press("Enter")
        settle(tab)
        tab.get_by_role("button", name="Save answers").click()
        tab.get_by_text("Saved the answers of 1 learner.").wait_for()
    assert profiles(course.view())["style"].tolist() == ["GIVeR", "GIVeA"]


def test_the_pole_codes_file_gives_its_counts(cli, page, workspace):
    assert cli("import", real("ils/pole-codes.csv"), "--course", "C").code == 0
    app = page("styles")
    assert "Full questionnaire: 461" in page_text(app)
    counts = dict(
        class_styles(workspace.course("C").view()).totals[["first_pole", "first"]].to_numpy()
    )
    assert counts == {"Active": 356, "Sensing": 331, "Visual": 159, "Sequential": 53}


def test_the_signed_scores_file_gives_its_counts(cli, page):
    assert cli("import", real("ils/signed-scores.csv"), "--course", "C").code == 0
    text = page_text(page("styles"))
    assert "Full questionnaire: 509" in text
    assert "77 learners answered more than once" in text


@pytest.mark.parametrize(
    "own_columns",
    [
        {"Timestamp": "2025/03/17 8:49:33 PM GMT"},
        {"ID": "1", "Start time": "3/17/25 12:51:45", "Completion time": "3/17/25 12:54:25"}
        | {"Email": "anonymous", "Name": ""},
    ],
    ids=["Google", "Microsoft"],
)
def test_an_export_of_the_forms_template_needs_no_mapping(workspace, cli, tmp_path, own_columns):
    course = make_course(workspace, learners=[{"learner_id": "7", "name": "Zoë Test"}])
    picks = zip(QUESTIONS, (1, 1, 1, 0), strict=True)
    row = own_columns | {NAME_QUESTION: "Zoë Test"} | {q.text: q.options[n] for q, n in picks}
    export = io.StringIO()
    csv.writer(export).writerows([row, row.values()])
    (tmp_path / "form.csv").write_text(export.getvalue(), encoding="utf-8")
    assert cli("import", tmp_path / "form.csv", "--course", "Class").code == 0
    found = profiles(course.view())[["learner_id", "style", "source"]]
    assert found.to_numpy().tolist() == [["7", "GIVeA", "short"]]


def test_the_printables_fit_their_pages():
    view = make_view(**cohort(28))
    sheets = question_sheet(), study_group_sheet(view), routine_sheet(view)
    pages = [len(re.findall(rb"/Type\s*/Page\b", sheet)) for sheet in sheets]
    assert pages in ([1, 1, 1], [1, 1, 2])  # a wide font takes the routines overleaf


def test_one_correction_among_461_leaves_administrators_every_column(workspace, cli):
    assert cli("import", real("ils/pole-codes.csv"), "--course", "C").code == 0
    administrator, course = (
        Workspace(viewer=Viewer("head@example.org", "administrator")),
        workspace.course("C"),
    )
    said = {
        "processing": "Active",
        "perception": "Sensing",
        "input": "Visual",
        "understanding": "Global",
    }
    correct(course, "CEI0001", said, course.now())
    styles = class_styles(administrator.course("C").view())
    assert styles.totals.notna().all(axis=None)
    assert "hidden" not in styles.sources
