"""The class table, and a learner's screen and pages, with and without a log."""

import io

import pypdf
import pytest

from analytics import api
from analytics.ingest.receipt import screens
from analytics.learner_page import visit_now
from analytics.learners import class_table, search, summary
from analytics.plan.printout import class_plans
from analytics.store import people
from analytics.store.entries import WrittenAnswer
from pages.parts.my_page import Asked, screen
from tests.builders import make_course, make_view, page_text, tables
from tests.ingest.archives import activity, at, backup, packed, submissions, tag
from tests.ingest.uploads import stored
from tests.weekly_class import NAMES, ben_leaves, log, marks, on

PEOPLE = {"ben": {"name": "Müller, Jonas", "group": "Red"}, "jo": {"withdrawn": on(8)}}
LEARNERS = [{"learner_id": id_} | PEOPLE.get(id_, {}) for id_ in NAMES]
# Jonas got 80 for the first of six, and handed in no other. Cy has two zeros.
GRADEBOOK = [
    row
    for n in range(6)
    for row in marks(f"Essay {n + 1}", n, 60, ben=None if n else 80, cy=60 if n < 4 else 0)
]
# Jonas came to the first six of ten lessons, and was excused from the last.
REGISTER = [
    {"learner_id": id_, "session": f"Lesson {day}", "time": on(day), "status": status}
    for day in range(10)
    for id_ in NAMES
    for status in ["present" if id_ != "ben" or day < 6 else "absent" if day < 9 else "excused"]
]
KINDS = {
    "gradebook": ({"scores": GRADEBOOK}, "Jonas has five pieces of work missing."),
    "register": (
        {"attendance": REGISTER},
        "Jonas has missed 3 of 9 lessons, not counting 1 excused.",
    ),
    "log": (
        {"events": log(21, ben_leaves(10))},
        "Jonas has not been active since 17 January 2024.",
    ),
}


def view_of(**tables):
    return make_view(learners=LEARNERS, now=on(21), **tables)


def printed(document):
    return [" ".join(p.extract_text().split()) for p in pypdf.PdfReader(io.BytesIO(document)).pages]


def test_the_table_has_each_figure_and_can_be_searched():
    table = class_table(
        view_of(scores=GRADEBOOK, attendance=REGISTER, events=log(21, ben_leaves(10)))
    )
    jonas = table.set_index("learner_id").loc["ben"]
    # Eight weekdays in the log, and a Saturday's lesson.
    assert jonas[["days_active", "average", "missing"]].tolist() == [9, 80, 5]
    assert jonas["attendance"] == pytest.approx(6 / 9)
    assert table[["learner_id", "next_step"]].iloc[-1].tolist() == ["jo", "Withdrew"]
    for typed, found in {"jon MULL": ["ben"], "red": ["ben"], "(": NAMES, "zed": []}.items():
        assert sorted(search(table, typed)["learner_id"]) == found


def test_what_went_well_is_true():
    view = view_of(scores=GRADEBOOK, attendance=REGISTER)
    assert (
        summary(view, "ben").went_well
        == "What went well: 80% in “Essay 1”; one piece of work done."
    )
    assert summary(view, "cy") == (
        "cy has two pieces of work marked zero.",
        "Average mark 40%, from 6 marks. At 10 of 10 lessons. No work missing.",
        "What went well: four pieces of work done; at 10 of 10 lessons.",
    )
    assert summary(view, "jo").lead == "jo withdrew on 16 January 2024."
    assert summary(view_of(), "ben") == ("Nothing is recorded for Jonas yet.", "", "")


@pytest.mark.parametrize("kind", KINDS)
def test_any_one_kind_of_record_fills_every_screen_and_page(kind, workspace, page, set_clock):
    set_clock(on(21))
    records, lead = KINDS[kind]
    course = make_course(workspace, learners=LEARNERS, **records)
    their_screen, [paper] = (
        page("learner", learner="ben"),
        printed(api.learner_reports(course.view(), ["ben"])),
    )
    assert lead in page_text(their_screen) and lead in paper
    assert len(their_screen.get("vega_lite_chart")) == 1
    assert {"gradebook": "Mark (%)", "register": "Present", "log": "Days active"}[kind] in paper
    everyone, steps = page("learners"), page("next_steps")
    assert len(tables(everyone)[0]) == 10 and len(tables(steps)[0]) == 9
    said = " ".join(
        [
            *map(page_text, (their_screen, everyone, steps)),
            paper,
            *printed(class_plans(course.view())),
        ]
    )
    if kind != "log":
        assert not any(words in said for words in (" log", "no activity", "not started"))
        own = screen(course, "ben", Asked(screen="plan"), None)["html"]
        assert lead.replace("Jonas has", "You have") in own
    assert "This week, Learners, Next steps" in screens(people.summary(course))[0]
    assert visit_now(course, "ben").name == "Müller, Jonas"


def test_the_table_is_searched_and_sorted(workspace, page):
    make_course(workspace, learners=LEARNERS, scores=GRADEBOOK)
    app = page("learners")
    app.selectbox("order").set_value("Lowest average").run()
    assert tables(app)[0].loc[0, ["name", "average"]].tolist() == ["cy", "40%"]
    app.text_input[0].set_value("jonas").run()
    assert tables(app)[0][["name", "missing"]].to_numpy().tolist() == [["Müller, Jonas", "5"]]


def test_a_learner_is_pinned_for_on_their_screen_unless_they_withdrew(workspace, page):
    course = make_course(workspace, learners=LEARNERS, events=log(21, ben_leaves(10)))
    gone = page("learner", learner="jo")
    assert "jo withdrew on 16 January" in page_text(gone)
    assert not gone.tabs
    app = page("learner", learner="ben")
    for act in (
        lambda: None,
        lambda: app.selectbox[-1].set_value("r18"),
        lambda: next(one for one in app.button if one.label == "Pin").click(),
    ):
        act()
        app.session_state["learner tab"] = "Pins and blocks"
        app.run()
    firsts = api.plan(course.view()).query("rank == 1 and title == 'r18'")
    assert list(firsts["learner_id"]) == ["ben"]


def test_what_a_learner_wrote_is_on_their_screen_and_with_everyones(workspace, page):
    course = make_course(workspace, learners=LEARNERS, events=log(21, ben_leaves(10)))
    course.save(WrittenAnswer("ben", "r01", on(3), "I am lost"))
    said = page_text(page("learner", learner="ben"))
    assert "Opened 8 main items, of 15 so far" in said and "I am lost" in said
    app = page("learners")
    app.session_state["learners tab"] = "Written answers"
    assert tables(app.run())[0]["text"].tolist() == ["I am lost"]


def test_a_replay_says_why_nobody_can_be_followed_up_and_asks_for_no_marks(workspace, page):
    make_course(workspace, learners=LEARNERS, events=log(21), scores=marks("Essay", 15))
    app = page("learner", learner="ada", date="2024-01-12")
    assert "Press Back to now" in page_text(app) and "mark sheet" not in page_text(app)
    assert not app.tabs


def test_with_no_log_missed_lessons_are_steps_after_the_work_that_is_owed():
    alone = api.plan(view_of(attendance=REGISTER))
    assert alone[["learner_id", "rank", "title"]].to_numpy().tolist() == [
        ["ben", 1, "The lesson of 17 January"],
        ["ben", 2, "The lesson of 16 January"],
    ]
    both = api.plan(view_of(attendance=REGISTER, scores=GRADEBOOK), "ben", top=6)
    assert list(both["title"]) == [*(f"Essay {n}" for n in range(2, 7)), alone["title"][0]]
    assert "lesson" not in " ".join(api.plan(view_of(attendance=REGISTER, events=log(9)))["title"])


def test_one_who_withdrew_is_asked_for_nothing():
    [body] = api.messages(view_of(scores=GRADEBOOK), learner_ids=["jo"])["body"]
    assert not any(words in body for words in ("next step", "Still to come", "up to date"))


def test_a_hidden_mark_reaches_only_the_teacher():
    scores = [row | {"hidden": True} for row in marks("Exam", 3, 60, ada=93, ben=17)]
    view = view_of(scores=scores)
    assert "17%" in summary(view, "ben").lead
    theirs = [
        *printed(api.learner_reports(view, ["ada", "ben"])),
        *api.messages(view, learner_ids=["ada", "ben"], template="{opening}\n{went_well}\n{why}")[
            "body"
        ],
        *summary(view, "ben", to_them=True),
    ]
    assert not any(words in " ".join(theirs) for words in ("93", "17", "hard going"))


@pytest.mark.parametrize(
    ("day", "section", "said"),
    [("2099-04-01", "next", "Due on 1 April"), ("2025-03-07", "catch-up", "Was due on 7 March")],
)
def test_work_with_an_extension_goes_by_its_own_date(day, section, said):
    flags = tag("userflags", tag("userflag", userid=5, extensionduedate=at(f"{day} 12:00")))
    handed_in = submissions({"userid": 3, "status": "submitted", "timemodified": at("2025-03-09")})
    task = activity(1, "assign", "A", flags, handed_in, duedate=at("2025-03-05 12:00"))
    course = backup(({"name": "Cells"}, [task]), people=dict.fromkeys((3, 4, 5), "student"))
    steps = api.plan(stored(packed(course)).view).set_index("learner_id")
    assert steps["section"].to_dict() == {"4": "catch-up", "5": section}
    assert "5 March" in steps["reason"]["4"] and said in steps["reason"]["5"]
