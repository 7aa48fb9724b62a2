"""Choosing files and a course. The files are tried out first, so that any question comes early."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from analytics.errors import AnalyticsError
from analytics.ingest.importing import import_files, preview
from analytics.ingest.mappings import RememberedMappings
from analytics.ingest.options import Options, Question
from analytics.ingest.reading.days import ORDERS
from analytics.ingest.reading.files import File, gather
from analytics.ingest.receipt import Receipt
from analytics.ingest.upload import Destination, Upload, look_at
from analytics.store.workspace import Workspace
from pages.parts.data import destination, questions, receipt
from pages.parts.data import mapping as data_mapping
from pages.parts.data import preview as data_preview
from pages.widgets import show

T = TypeVar("T")
Answers = dict[str, dict[str, Any]]  # options, by file


@dataclass
class Chosen:
    """The chosen files, opened once, and how each set of answers has fared with them."""

    ids: list[str]
    files: list[File]
    outcomes: dict[str, Any] = field(default_factory=dict)
    changes: Answers = field(default_factory=dict)  # of roles and encodings
    seen: dict[str, data_preview.Layout] = field(default_factory=dict)  # by file
    course: str = ""  # the one to offer first
    then: Callable[[list[Receipt]], None] = lambda receipts: None  # once they are in

    def attempt(self, key: object, work: Callable[[], T]) -> T:
        if repr(key) not in self.outcomes:
            try:
                with st.spinner("Reading", show_time=True):
                    self.outcomes[repr(key)] = work()
            except AnalyticsError as error:
                if not error.file:  # it may pass, as when the course is busy
                    raise
                self.outcomes[repr(key)] = error.with_traceback(None)
        outcome = self.outcomes[repr(key)]
        if isinstance(outcome, AnalyticsError):
            raise outcome
        return outcome


def draw(workspace: Workspace) -> bool:
    """Returns whether any file is chosen."""
    show.answer("Add files just as you exported them. Marks, attendance or a log is enough.")
    uploaded = st.file_uploader(
        "Several at once is fine, and nothing is counted twice if you add a file again.",
        accept_multiple_files=True,
        key="files",
    )
    if not uploaded:
        return False
    chosen, ids = st.session_state.get("chosen files"), [file.file_id for file in uploaded]
    if chosen is None or chosen.ids != ids:
        files = gather(File.of(file.name, file.getvalue()) for file in uploaded)
        chosen = st.session_state["chosen files"] = Chosen(ids, files)
    work_on(workspace, chosen)
    return True


def work_on(workspace: Workspace, chosen: Chosen) -> None:
    """Its course and its questions, what it would add, and the button that adds it."""
    asking, showing, adding = st.container(), st.container(), st.container()
    options, mapped = _overrides(chosen)
    answers: Answers = {file: dict(changes) for file, changes in chosen.changes.items()}
    course, receipts, aside = None, list[Receipt](), list[str]()
    with asking, _problem_in_place():
        course, receipts = _settle(workspace, chosen, options, mapped, answers, aside)
    with showing:
        data_preview.draw(receipts, chosen.seen, chosen.changes)
    with adding, _problem_in_place():
        if aside and receipts:
            show.note(f"First see to {', '.join(aside)}, above.")
        waiting = bool(aside) or not receipts
        if st.button("Add", type="primary", icon=":material/add:", disabled=waiting):
            _add(workspace, chosen, course, answers, options)


@contextmanager
def _problem_in_place() -> Iterator[None]:
    """So that the controls which can put it right stay within reach."""
    try:
        yield
    except AnalyticsError as error:
        show.problem(f"{error.problem} {questions.remedy_on_page(error)}")


def _overrides(chosen: Chosen) -> tuple[dict[str, Any], list[str]]:
    with st.expander("Read the files differently"):
        tables = [file.label for file in chosen.files if not file.is_archive]
        mapped = st.multiselect("Choose the columns yourself for", tables)
        options = {
            "date_format": st.selectbox(
                "Dates", list(ORDERS), None, ORDERS.__getitem__, placeholder="As each file shows"
            ),
            "title": st.text_input("Title of the quiz or survey", placeholder="The file's name")
            or None,
            "ask_maxima": st.checkbox(
                "Ask me what the marks are out of, where a file does not say"
            ),
            "keep_all": st.checkbox(
                "Keep what guests, scheduled jobs and staff logged in as learners did"
            ),
        }
    return options, mapped


def _settle(
    workspace: Workspace,
    chosen: Chosen,
    options: dict[str, Any],
    mapped: list[str],
    answers: Answers,
    aside: list[str],
) -> tuple[Destination, list[Receipt]]:
    """The course, and what adding would give. A file with a problem or a question goes `aside`."""
    for file in chosen.files:
        if file.label in mapped:
            given = answers.get(file.label, {})
            if (mapping := data_mapping.ask(_decoded(file, given))) is None:
                aside.append(file.label)
            else:
                answers[file.label] = given | mapping

    def look() -> Upload:
        remembered = workspace.setting(RememberedMappings)
        files = [file for file in chosen.files if file.label not in aside]
        upload = chosen.attempt(
            (options, answers, aside),
            lambda: look_at(files, Options(**options), answers, remembered),
        )
        chosen.seen |= data_preview.layouts(upload)
        return upload

    upload = _asking(look, chosen, answers, aside)
    if upload is None:
        return None, []
    if upload.skipped:
        show.caution(" ".join(upload.skipped))
    course = destination.choose(workspace, upload, chosen.course)

    def check() -> list[Receipt]:
        with _bar("Checking") as progress:
            return preview(workspace, look().by_course(course), progress)

    def try_out() -> list[Receipt]:
        return chosen.attempt((options, answers, aside, course), check)

    return course, [] if course == "" else _asking(try_out, chosen, answers, aside) or []


def _add(
    workspace: Workspace,
    chosen: Chosen,
    course: Destination,
    answers: Answers,
    options: dict[str, Any],
) -> None:
    try:
        with _bar("Adding") as progress:
            receipts = import_files(
                workspace, chosen.files, course, for_file=answers, progress=progress, **options
            )
    finally:
        chosen.outcomes.clear()
    chosen.then(receipts)
    del st.session_state["chosen files"]
    receipt.present(receipts)


@contextmanager
def _bar(doing: str) -> Iterator[Callable[[float, str], object]]:
    bar = st.progress(0.0, doing)
    try:
        yield lambda done, _: bar.progress(done, doing)
    finally:
        bar.empty()


def _asking(
    attempt: Callable[[], T], chosen: Chosen, answers: Answers, aside: list[str]
) -> T | None:
    """Put each question that comes up, until the attempt succeeds with the files that are left."""
    asked = set()
    while left := {file.label: file for file in chosen.files if file.label not in aside}:
        try:
            return attempt()
        except Question as question:
            name, given, answer = question.file, answers.get(question.file, {}), None
            if (name, question.option) in asked:
                show.caution(question.problem)
            else:
                with st.container(border=True):
                    answer = questions.ask(question, _decoded(left[name], given))
            asked.add((name, question.option))
            if answer is None:
                aside.append(name)
            else:
                answers[name] = given | answer
        except AnalyticsError as error:
            if error.file not in left:
                if aside:  # those that are left may be of no use without it
                    return None
                raise
            show.problem(_problem(error, left[error.file], among_others=len(chosen.files) > 1))
            aside.append(error.file)
    return None


def _problem(error: AnalyticsError, file: File, *, among_others: bool) -> str:
    said = f"{error.problem} {questions.remedy_on_page(error)}"
    where = f"out of {file.parent}" if file.parent else "off the list above, with its ×"
    return (
        f"{said} To add the others without it, take {file.name} {where}." if among_others else said
    )


def _decoded(file: File, given: dict[str, Any]) -> File:
    return replace(file, encoding=given["encoding"]) if given.get("encoding") else file
