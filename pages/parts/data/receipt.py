"""What became of the files that were just added, and where to go next."""

import streamlit as st

from analytics.ingest.importing import take_back
from analytics.ingest.receipt import Receipt, as_table, screens, standing, to_check
from analytics.store import batch
from analytics.store.people import CourseSummary
from analytics.store.workspace import Workspace
from analytics.wording import counted
from pages.parts.data import preview
from pages.widgets import context, show

_LABELS = ("Rows read", "New", "Already held", "Excluded", "Rejected")
COUNTS = {
    name: st.column_config.NumberColumn(label, format="%,d")
    for name, label in zip(batch.COUNTS, _LABELS, strict=True)
}


def present(receipts: list[Receipt]) -> None:
    st.session_state["receipts"] = receipts
    context.hold(course=receipts[0].course, date=None, learner=None)
    st.rerun()


def waiting() -> bool:
    """A receipt lasts only while the teacher stays on it: it may quote rows about children."""
    if not any(
        key in st.session_state for key in ("files", "waiting file", "add sample", "add more")
    ):
        st.session_state.pop("receipts", None)
    return "receipts" in st.session_state


def draw(workspace: Workspace) -> None:
    receipts: list[Receipt] = st.session_state["receipts"]
    courses = {receipt.course: receipt.summary for receipt in receipts if receipt.summary}
    name, held = next(iter(courses.items()))
    new = sum(receipt.rows_new for receipt in receipts)
    added = f"Added {counted(new, 'new row')}" if new else "Nothing in it was new"
    several = len(courses) > 1
    if any(receipt.replaced for receipt in receipts):
        added = "Replaced an earlier reading" + f", and {added.lower()}" * bool(new)
    show.answer(
        f"{added} to {len(courses)} courses." if several else f"{added}. {standing(name, held)}"
    )
    if unread := preview.unread(receipts):
        show.caution(f"{unread} could not be read: see below. The rest is in.")
    if checks := {course: said for course, one in courses.items() if (said := to_check(one))}:
        show.caution(" ".join(f"{c}: {said}" if several else said for c, said in checks.items()))
    _buttons(workspace, receipts, courses, next(iter(checks), name))

    columns = {"course": "Course"} if several else {}
    show.table(as_table(receipts), "Receipt", columns | {"file": "File"} | COUNTS)
    if not several:
        ready, wanting = screens(held)
        if ready:
            show.done(f"Ready: {', '.join(ready)}.")
        show.note(" ".join(wanting))
    for theirs in preview.by_file(receipts):
        preview.summary(theirs)
        with st.expander(preview.DETAILS):
            preview.details(theirs)


def _buttons(
    workspace: Workspace, receipts: list[Receipt], courses: dict[str, CourseSummary], unchecked: str
) -> None:
    with st.container(horizontal=True):
        has_records = any(held.events or held.marks or held.register for held in courses.values())
        if has_records and st.button("See who needs you", type="primary", icon=":material/flag:"):
            context.go("my_classes" if len(courses) > 1 else "this_week", course=receipts[0].course)
        has_outline = any(r.kind in (batch.MOODLE_BACKUP, batch.CARTRIDGE) for r in receipts)
        if has_outline and st.button("Check the outline", icon=":material/list_alt:"):
            _leave_for("Outline", receipts[0].course)
        if st.button("Check the class list", icon=":material/group:"):
            _leave_for("Class list", unchecked)
        if st.button("Add more files", icon=":material/upload:", key="add more"):
            _leave_for("Add files", receipts[0].course)
        if st.button("Undo", type="tertiary", icon=":material/undo:"):
            del st.session_state["receipts"]
            take_back(workspace, receipts)
            taken_back(workspace, receipts[0].course, "The files were taken back.")


def _leave_for(tab: str, course: str) -> None:
    del st.session_state["receipts"]
    context.hold(tab=tab, course=course)
    st.rerun()


def taken_back(workspace: Workspace, course: str, message: str) -> None:
    if workspace.find(course) is None:
        context.hold(course=None, date=None, learner=None)
        message += f" “{course}” had nothing else, so it is gone too."
    show.saved(message)
