"""Every tab of every page: for each role, and for courses that are thin, odd or hostile."""

import csv
import io
import json
import re
import shutil
import zipfile
from datetime import date
from xml.etree import ElementTree

import pypdf
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import streamlit_app
from analytics.demo.school import load_demo
from analytics.sign_in import SignIn
from analytics.store import members
from analytics.store.workspace import Workspace
from pages.shell import gate, navigation
from pages.widgets import show
from tests.builders import ROOT, make_course, page_text

pytestmark = pytest.mark.slow

PAGES = [
    screen.file
    for screens in (*navigation.SECTIONS.values(), navigation.UNLISTED)
    for screen in screens
]
OURS, THEIRS = "Biology 9A (demo)", "History 10 (demo)"
HOSTILE = "![x](http://localhost:9/a) <b>'; --=1+1 #panic()"
# Where Streamlit shows text as it is. Anywhere else it reads Markdown.
LITERAL = {"html", "dataframe", "arrow_data_frame", "vega_lite_chart", "code", "text"}
NEVER_SHOWN = {"id", "form", "form_id"}
WITH_LITERAL_VALUES = {"selectbox", "multiselect", "text_input", "text_area"}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("demo"))
    load_demo(workspace, today=date.today())
    for name in set(workspace.course_names()) - {OURS, THEIRS}:
        workspace.delete_course(name)
    return workspace.path


def open_file(name, content):
    """Read a file to its end, as the program for its kind would."""
    kind = name.rpartition(".")[2]
    if kind == "csv":
        header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")), strict=True)
        assert all(header) and all(len(row) == len(header) for row in rows), name
    elif kind == "svg":
        drawn = ElementTree.fromstring(content).iterfind(".//{*}text")
        assert any("".join(text.itertext()) for text in drawn), name
    elif kind == "pdf":
        pages = pypdf.PdfReader(io.BytesIO(content), strict=True).pages
        assert pages and all(page.extract_text().strip() for page in pages), name
    elif kind == "json":
        assert json.loads(content), name
    elif kind == "zip":
        archive = zipfile.ZipFile(io.BytesIO(content))
        assert archive.namelist() and archive.testzip() is None, name
    else:
        assert content.decode().strip(), name


class Tour:
    """Opens every page that is offered, its tabs and folded parts, and downloads of these kinds."""

    def __init__(self, monkeypatch, course=None, make=("csv",)):
        self.said, self.elements, self.downloads, self.offered = {}, [], [], []
        self.make, self.buttons, self.file_names = make, {}, set()
        tabs, draw_tabs, draw_button = {}, show.tabs, st.download_button

        def record_tabs(sections, key, **options):
            tabs.setdefault(key, list(sections))
            draw_tabs(sections, key, **options)

        def record_button(label, data, file_name, *more, **options):
            self.buttons[file_name] = data
            return draw_button(label, data, file_name, *more, **options)

        monkeypatch.setattr(show, "tabs", record_tabs)
        monkeypatch.setattr(show, "folded", lambda label, section, **look: section())
        monkeypatch.setattr(st, "download_button", record_button)
        app = AppTest.from_file(str(ROOT / "tests" / "entry.py"), default_timeout=120)
        app.session_state["held_course"] = course
        app.run()
        for name in PAGES:
            try:
                app.switch_page(f"../pages/{name}.py")
            except ValueError:
                continue
            tabs.clear()
            self.look(app.run(), name)
            self.offered.append(name)
            for key, labels in list(tabs.items()):
                for label in labels[1:]:
                    app.session_state[f"{key} tab"] = label
                    self.look(app.run(), f"{name}: {label}", (f"{key} tab", label))

    def look(self, app, where, tab=None):
        assert not app.exception, (where, app.exception)
        self.said[where] = page_text(app)
        assert not re.search(r"\b(nan|NaN|NaT|inf)\b|<NA>", self.said[where]), where
        self.elements += [(where, node) for node in app.main if getattr(node, "proto", None)]
        self.download(self.make)
        if "pdf" in self.make:
            for key in [one.key for one in app.button if str(one.key).startswith("print ")]:
                app.button(key).click()
                if tab:
                    app.session_state[tab[0]] = tab[1]
                assert not app.run().exception, (where, app.exception)
                assert any(name.endswith(".pdf") for name in self.buttons), (where, key)
                self.download("pdf")

    def download(self, kinds):
        """As on a server, a file is made after its page has run, and outside that page's thread."""
        for name, make in self.buttons.items():
            if name.endswith(kinds):
                self.file_names.add(name)
                self.downloads.append(make())
                open_file(name, self.downloads[-1])
        self.buttons.clear()

    @property
    def sent(self):
        """All that would reach the browser."""
        return b"".join(
            [*(node.proto.SerializeToString() for _, node in self.elements), *self.downloads]
        )


def named_in(course):
    """Each learner's name and id, except any name that a learner of the other course shares."""
    learners = Workspace().course(course).view().learners
    others = Workspace().course(THEIRS if course == OURS else OURS).view().learners
    words = {*learners["name"], *learners["learner_id"]} - {*others["name"], *others["learner_id"]}
    return [word.encode() for word in words]


@pytest.mark.parametrize(
    ("role", "courses", "sees_names", "never"),
    [
        ("teacher", [OURS], False, {"privacy: Audit log", "benchmark"}),
        ("researcher", [OURS], False, {"privacy: Audit log", "this_week", "data"}),
        (
            "administrator",
            [],
            False,
            {
                "this_week",
                "learner",
                "learners",
                "next_steps",
                "data",
                "privacy: One learner's data",
            },
        ),
        ("administrator", [], True, {"data"}),
    ],
)
def test_each_role_gets_only_what_it_may_see(
    demo, tmp_path, monkeypatch, role, courses, sees_names, never
):
    shutil.copytree(demo, tmp_path / "workspace")
    members.add_member(Workspace(), "me@example.org", role, courses, sees_names=sees_names)
    monkeypatch.setattr(
        streamlit_app, "SIGN_IN", SignIn("https://s.example/oauth2callback", *"abcd")
    )
    monkeypatch.setattr(gate, "signed_in_email", lambda: "me@example.org")
    tour = Tour(monkeypatch, THEIRS)  # as if by its address
    sent = tour.sent
    assert "progress" in tour.offered
    assert not never & set(tour.said)
    assert any(word in sent for word in named_in(OURS)) == (role == "teacher")
    assert any(word in sent for word in named_in(THEIRS)) == sees_names
    assert (THEIRS.encode() in sent) == (role == "administrator")
    assert ("see names" in set(members.audit_log(Workspace())["action"])) == sees_names
    if role == "administrator" and not sees_names:
        assert not re.search(rb"L-[0-9a-f]{10}", sent)


def test_the_demo_fills_every_page_and_every_download_opens(demo, tmp_path, monkeypatch):
    shutil.copytree(demo, tmp_path / "workspace")
    kinds = ("csv", "pdf", "svg", "txt", "zip")
    tour = Tour(monkeypatch, OURS, make=(*kinds, "json"))
    assert tour.offered == PAGES
    assert {name.rpartition(".")[2] for name in tour.file_names} >= set(kinds)
    assert list(members.audit_log(Workspace())["action"]).count("export") == len(tour.downloads)
    counts = {
        found
        for where, said in tour.said.items()
        if where != "courses"  # which counts the whole school
        for found in re.findall(r"(\d+) learners[^·\n]* · .*\d{4}", said)
    }
    assert counts == {str(len(Workspace().course(OURS).view().learners))}


THIN = {
    "no course": None,
    "nothing yet": {},
    "a roster alone": {"learners": list("abc")},
    "one event": {"events": [("a", "r", "2025-03-03 09:00")]},
    "marks alone": {"scores": [{"learner_id": "a", "assessment_id": "essay", "score": 5}]},
    "a log of seven": {
        "events": [
            (f"s{n}", f"r{day // 3}", f"2025-03-{day + 1:02} 09:0{n}")
            for n in range(7)
            for day in range(0, 30 - 3 * n, 2)
        ]
    },
}


@pytest.mark.parametrize("kind", THIN)
def test_a_thin_course_gets_words_on_every_page(workspace, monkeypatch, kind):
    if THIN[kind] is not None:
        make_course(workspace, **THIN[kind])
    tour = Tour(monkeypatch)
    assert tour.offered == [name for name in PAGES if name != "my_classes"]
    assert all(tour.said[name].strip() for name in tour.offered)


def test_users_text_is_never_read_as_markup(workspace, monkeypatch):
    ids = [f"{HOSTILE}{n}" for n in range(12)]
    course = make_course(
        workspace,
        HOSTILE,
        file_name=HOSTILE,
        learners=[
            {"learner_id": i, "name": f"={i}", "group": ids[n % 2]} for n, i in enumerate(ids)
        ],
        resources=[{"resource_id": i, "title": i, "lesson": i, "module": HOSTILE} for i in ids],
        events=[
            (i, ids[day // 3], f"2025-03-{day + 1:02} 09:00")
            for n, i in enumerate(ids)
            for day in range(0, 30 - 2 * n, 2)
        ],
        scores=[
            {"learner_id": i, "assessment_id": ids[0], "score": 8 * n, "time": "2025-03-05"}
            for n, i in enumerate(ids)
        ],
        traits=[
            {"learner_id": i, "trait": HOSTILE, "value": ids[n % 2]} for n, i in enumerate(ids)
        ],
        answers=[
            {"learner_id": i, "survey": HOSTILE, "response": n, "position": 0, "question": HOSTILE}
            | {"answer": str(1 + n % 5)}
            for n, i in enumerate(ids)
        ],
    )
    tour = Tour(monkeypatch, course.name, make=("csv", "pdf", "svg"))
    for where, node in tour.elements:
        if node.type in WITH_LITERAL_VALUES:
            assert "![x]" not in node.proto.label + node.proto.help, where
        elif node.type == "html":
            assert "<b>'" not in node.proto.body, where
        elif node.type == "bidi_component":  # the learner's page, which is HTML too
            assert "<b>'" not in json.loads(node.proto.json or "{}").get("html", ""), where
        elif node.type not in LITERAL:
            fields = node.proto.ListFields()
            shown = [value for field, value in fields if field.name not in NEVER_SHOWN]
            assert "![x]" not in str(shown), (where, node.type)
    assert not any(re.search(rb'(^|[,\n])"?=!', file) for file in tour.downloads)
