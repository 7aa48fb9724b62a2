from analytics.recommend.lists import recommend
from tests.browser import new_tab, serving, settle, visit
from tests.builders import page_text, real
from tests.ingest.uploads import add, rows
from tests.screens import open_tab


def control(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_dublin_goes_in_unedited_in_a_real_browser(browser, workspace):
    files = [real("moodle-dublin/log.csv"), real("moodle-dublin/grades.csv")]
    with serving(workspace.path) as url:
        tab = new_tab(browser)
        visit(tab, f"{url}/data")
        tab.locator("input[type=file]").set_input_files(files)
        tab.get_by_text("grades.csv: mark sheet").wait_for()
        settle(tab)
        tab.get_by_role("combobox", name="Year").click()
        tab.get_by_role("option", name="2018").click()
        settle(tab)
        tab.get_by_test_id("stBaseButton-primary").click()
        tab.get_by_text("has 113 learners").wait_for()
        tab.get_by_role("button", name="See who needs you").click()
        tab.get_by_role("heading", name="This week").wait_for()
        tab.get_by_text("113 learners · ").wait_for()
        visit(tab, f"{url}/progress")
        tab.get_by_test_id("stVegaLiteChart").first.wait_for()
        visit(tab, f"{url}/next_steps")
        tab.get_by_role("table").wait_for()

    view = workspace.courses()[0].view()
    opened = view.events.groupby("learner_id")["resource_id"].nunique()
    something_left = opened.index[opened < len(view.resources)]
    assert set(recommend(view)["learner_id"]) == set(something_left)


def test_an_unknown_file_is_mapped_on_the_page_and_can_be_undone(page, workspace):
    app = page("data")
    content = b"Visits\nWer,Was,Wann\ns1,r1,03/04/2025\ns1,r2,05/04/2025\ns1,r3,soon\n"
    app.file_uploader[0].set_value([("9A visits.csv", content, "text/csv")]).run()
    control(app.selectbox, "What is it?").select("log").run()
    for column, label in enumerate(["Learner's id", "Item", "Time"]):
        control(app.selectbox, label).select(column).run()
    assert control(app.button, "Add").disabled
    control(app.selectbox, "Which is it?").select("dmy").run()
    control(app.button, "Add").click().run()
    assert "1 row could not be used, line 5: Not a real date (“soon” under “Wann”)" in page_text(
        app
    )
    course = workspace.course("9A visits")
    assert rows(course.whole().events, "time")[0] == ("2025-04-03 00:00:00",)
    control(app.button, "Undo").click().run()
    assert "“9A visits” had nothing else, so it is gone too" in page_text(app)
    assert workspace.course_names() == []


def test_the_sample_class_is_labelled_as_simulated(page, workspace):
    app = page("data", fold="A sample class, and blank templates")
    control(app.button, "Add the sample class").click().run()
    assert "has 28 learners and 2 staff" in page_text(app)
    assert workspace.courses()[0].view().settings.simulated


def test_the_class_list_matches_and_withdraws(page, workspace):
    add(workspace, "id,name\ns1,Robert Jones\ns2,Ada Lee\n", "name,Quiz /10\nRob Jones,7\n")
    add(workspace, "id,name\ns1,Robert Jones\n")
    app = open_tab(page, "Class list")
    assert (
        "1 learner could not be matched between the files. 1 learner may have left."
        in page_text(app)
    )
    app.radio[0].set_value("s1")
    control(app.button, "Save answers").click().run()
    control(app.button, "Withdraw them").click().run()
    assert "Who is who?" not in page_text(app) and "Have they left?" not in page_text(app)
    assert rows(workspace.course("Class").people(), "learner_id", "status") == [
        ("s1", "enrolled"),
        ("s2", "withdrawn"),
    ]


def test_the_preview_takes_another_role_and_encoding_before_saving(page, workspace):
    app = page("data")
    content = "Name,Essay,Locker\nJiří Dvořák,17,88\nPat Gale,oops,12\nBo Holt,9,7\n".encode(
        "cp1250"
    )
    app.file_uploader[0].set_value([("9A.csv", content, "text/csv")]).run()
    assert "Essay out of 20 and Locker out of 100" in page_text(app)
    control(app.selectbox, "Encoding, if names look wrong").select("cp1250").run()
    control(app.selectbox, "Change a column").select(2).run()
    control(app.selectbox, "Read it as").select("none").run()
    said = (
        "Items: Essay out of 20.",
        "Jiří Dvořák",
        "Not used: Locker.",
        "1 cell could not be used, line 3",
    )
    assert [sentence for sentence in said if sentence not in page_text(app)] == []
    assert workspace.course_names() == []
    control(app.button, "Add").click().run()
    assert [sentence for sentence in said if sentence not in page_text(app)] == []
    assert workspace.course("9A").view().scores["percent"].sort_values().tolist() == [45, 85]


def test_each_file_shows_its_own_preview_problem_or_question(page):
    files = {
        "bad.csv": b"learner_id,resource_id,time\ns1,r1,soon\n",
        "empty.csv": b"",
        "doubt.csv": b"learner_id,resource_id,time\ns1,r1,03/04/2025\n",
        "good.csv": b"id,name\ns1,Ada Fenn\n",
    }
    uploads = [(name, content, "text/csv") for name, content in files.items()]
    app = page("data").file_uploader[0].set_value(uploads).run()
    said = ("take bad.csv off", "take empty.csv off", "could be 3 April", "Some names: Ada Fenn")
    assert [sentence for sentence in said if sentence not in page_text(app)] == []
    assert control(
        control(app.selectbox, "Which is it?").select("dmy").run().button, "Add"
    ).disabled
    app.file_uploader[0].set_value(uploads[3:]).run()
    assert not control(app.button, "Add").disabled


def test_a_suggested_column_can_be_taken_away_when_mapping(page, workspace):
    app = page("data")
    content = b"ID,Kid,Thing,Got\n1,Tom Baker,Map 1,70\n2,Tom Baker,Map 2,60\n"
    app.file_uploader[0].set_value([("9A.csv", content, "text/csv")]).run()
    control(app.selectbox, "What is it?").select("scores").run()
    assert control(app.selectbox, "Learner's id").value == 0
    chosen = {"Learner's id": None, "Learner's name": 1, "Test or task": 2, "Mark": 3}
    for label, column in chosen.items():
        control(app.selectbox, label).set_value(column)
    control(app.run().button, "Add").click().run()
    assert "Not used: ID." in page_text(app)
    assert workspace.course("9A").view().learners["name"].tolist() == ["Tom Baker"]


def test_the_page_says_why_rows_are_left_out_and_what_to_do_with_a_picture(page):
    app = page("data")
    sheet = b"Name,Quiz /10\nAda Lee,7\nBo Ek,5\nAverage,6\n"
    app.file_uploader[0].set_value([("9A.csv", sheet, "text/csv")]).run()
    assert "Left out: 1 row (a total or an average)." in page_text(app)
    app.file_uploader[0].set_value([("9A.png", b"\x89PNG\r\n" + bytes(range(256)), "image/png")])
    said = page_text(app.run())
    assert "Save it as CSV" in said and "--encoding" not in said and "below" not in said
