"""What each file was taken to be: a few lines, and folded under them every column's role."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from analytics.ingest.mappings import KINDS
from analytics.ingest.options import AUTO, NONE
from analytics.ingest.reading.delimited import ENCODINGS, encoding_name
from analytics.ingest.reading.table import ATTENDANCE
from analytics.ingest.receipt import Receipt, column_table, dropped_rows
from analytics.ingest.understood import in_a_sentence
from analytics.ingest.upload import Upload
from analytics.wording import counted, listed
from pages.widgets import show

DETAILS = "Columns and details"
MOST_SENTENCES = 6  # of one kind, before the rest are folded away
_ALWAYS = {AUTO: "As the file suggests", NONE: "Not used"}
_MARKS = {"item": "Marks for an item", "total": "A total", ATTENDANCE: "Who came to a lesson"}
_LEFT_OUT = {"line": "Line", "fate": "It was", "reason": "Why", "column": "Column", "value": "Cell"}


@dataclass(frozen=True)
class Layout:
    """Enough of a file to change how it is read, even while it cannot be."""

    title: str
    columns: list[str]
    roles: dict[str, str]  # those that a column can be given, with a label for each
    encoding: str | None
    has_marks: bool  # of work or in a register, which may be letters


def layouts(upload: Upload) -> dict[str, Layout]:
    found: dict[str, Layout] = {}
    for one in upload.found:
        table, kind = one.table, one.source.kind
        if not one.source.read:
            continue
        roles = KINDS["roster"] if kind in ("marks", "moodle-participants") else KINDS.get(kind)
        wide = kind not in ("log", "scores", "catalogue") and "log" not in kind
        roles = _ALWAYS | (_MARKS if wide else {}) | (roles or KINDS["marks"])
        columns = [] if table.export else table.labels
        if earlier := found.get(table.file):  # another sheet of the workbook
            columns = [*earlier.columns, *(c for c in columns if c not in earlier.columns)]
            roles = earlier.roles | roles
        found[table.file] = Layout(
            one.source.title, columns, roles, table.encoding, wide or kind == "scores"
        )
    return found


def draw(
    receipts: list[Receipt], seen: dict[str, Layout], changes: dict[str, dict[str, Any]]
) -> None:
    """Before saving. While a question is open there are no receipts, but there are controls."""
    for file, layout in seen.items():
        sheets = by_file([receipt for receipt in receipts if receipt.label == file])
        if not sheets:
            show.heading(f"{file}: {layout.title}")
        for theirs in sheets:
            summary(theirs)
        if sheets or layout.columns:
            with st.expander(DETAILS, key=f"details {file}"):
                _controls(file, layout, changes)
                for theirs in sheets:
                    details(theirs)


def by_file(receipts: list[Receipt]) -> list[list[Receipt]]:
    """A file has a receipt for each of its courses."""
    files: dict[str, list[Receipt]] = {}
    for receipt in receipts:
        files.setdefault(receipt.file, []).append(receipt)
    return list(files.values())


def summary(receipts: list[Receipt]) -> None:
    first = receipts[0]
    show.heading(f"{first.file}: {first.title}")
    rows = counted(sum(receipt.rows_read for receipt in receipts), "row")
    said = first.understood.sentences() or [f"{rows} for {counted(len(receipts), 'course')}."]
    show.text("\n".join(said))
    if unread(receipts):
        faults = _about_each(receipts, [r.left_out(unread=True) for r in receipts])
        show.caution(" ".join(faults[:MOST_SENTENCES]))
    remarks = _about_each(receipts, [receipt.remarks() for receipt in receipts])[:MOST_SENTENCES]
    if any(receipt.rows_excluded for receipt in receipts):
        why = dropped_rows(receipts).query("fate == 'excluded'")["reason"].value_counts()
        each = (f"{counted(n, 'row')} ({in_a_sentence(str(said))})" for said, n in why.items())
        remarks.append(f"Left out: {listed(each, MOST_SENTENCES)}.")
    if small_print := " ".join([*remarks, first.unused_in_brief()]).strip():
        show.note(small_print)


def details(receipts: list[Receipt]) -> None:
    file = receipts[0].file
    if len(columns := column_table(receipts)):
        labels = {"column": "Column", "role": "Read as", "why": "Why"}
        show.table(columns, f"Columns of {file}", labels)
    remarks = _about_each(receipts, [receipt.remarks() for receipt in receipts])[MOST_SENTENCES:]
    if sentences := [*remarks, *_about_each(receipts, [r.left_out() for r in receipts])]:
        show.text("\n".join(sentences))
    if len(dropped := dropped_rows(receipts)):
        unread_first = dropped.sort_values("fate", key=lambda f: f == "excluded", kind="stable")
        show.table(unread_first, f"Left out of {file}", _LEFT_OUT)


def unread(receipts: list[Receipt]) -> str:
    """Such as “2 rows and 1 cell”, or nothing."""
    counts = {
        "row": sum(receipt.rows_rejected for receipt in receipts),
        "cell": sum(receipt.cells_rejected for receipt in receipts),
    }
    return " and ".join(counted(number, noun) for noun, number in counts.items() if number)


def _about_each(receipts: list[Receipt], sentences: list[list[str]]) -> list[str]:
    """Each sentence once, with its course's name unless it holds for all of them."""
    common = set.intersection(*map(set, sentences))
    said = (
        sentence if sentence in common else f"{receipt.course}: {sentence}"
        for receipt, theirs in zip(receipts, sentences, strict=True)
        for sentence in theirs
    )
    return list(dict.fromkeys(said))


def _controls(file: str, layout: Layout, changes: dict[str, dict[str, Any]]) -> None:
    def keep(option: str, key: str, column: str | int | None = None) -> None:
        theirs, value = changes.setdefault(file, {}), st.session_state[key]
        theirs[option] = value if column is None else theirs.get(option, {}) | {column: value}

    given, labels = changes.get(file, {}), layout.columns
    with st.container(horizontal=True, vertical_alignment="bottom"):
        at = st.selectbox(
            "Change a column",
            range(len(labels)),
            None,
            lambda at: f"{at + 1}. {labels[at]}",
            key=f"column {file}",
            placeholder="Choose one",
            width=300,
            disabled=not labels,
        )
        if at is not None and at < len(labels):
            column = labels[at] if labels.count(labels[at]) == 1 else at + 1
            key, role = f"role {file} {at}", given.get("roles", {}).get(column)
            roles = list(layout.roles)
            st.selectbox(
                "Read it as",
                roles,
                roles.index(role) if role in roles else None,
                layout.roles.__getitem__,
                key=key,
                on_change=lambda: keep("roles", key, column) if st.session_state[key] else None,
                width=240,
            )
        if layout.has_marks:
            st.checkbox(
                "Ask me again what letters and grades mean",
                key=f"meanings of {file}",
                on_change=keep,
                args=("ask_meanings", f"meanings of {file}"),
            )
        if layout.encoding:
            st.selectbox(
                "Encoding, if names look wrong",
                list(ENCODINGS),
                None,
                ENCODINGS.__getitem__,
                key=f"encoding of {file}",
                placeholder=encoding_name(layout.encoding),
                on_change=keep,
                args=("encoding", f"encoding of {file}"),
                width=300,
            )
