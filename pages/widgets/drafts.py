"""Forms that neither lose what was typed nor overwrite what someone else saved meanwhile.

`st.form` keeps typing in the browser alone, which drops it when the form leaves the screen. A
draft has each field sent as it is edited, and keeps it until it is saved or discarded. From the
first edit on it is drawn from the values that it had then, and only edited fields are saved:

    draft = Draft(f"rules {course.course_id}", {"Name": course.name})
    with draft.form():
        name = draft.field(st.text_input, "Name", draft["Name"])
        if draft.button("Save"):
            save(draft.merged({"Name": name}))
            show.saved("Saved.")  # which closes the draft whose button was pressed
"""

import dataclasses
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from analytics.errors import AnalyticsError
from pages.widgets import show

YEARS = range(1990, 2100)
# Drafts end with their session, so the browser asks before a reload or closing the tab.
ASK_BEFORE_LEAVING = """export default function () {
  window.onbeforeunload = (event) => event.preventDefault();
  return () => (window.onbeforeunload = null);
}"""


@dataclasses.dataclass
class _Kept:
    """What a draft remembers from run to run."""

    opened_with: dict[str, Any]
    pressed: bool = False
    edited: set[str] = dataclasses.field(default_factory=set)  # the keys of those widgets
    keys: dict[str, str] = dataclasses.field(default_factory=dict)  # of widgets, by label
    grids: dict[str, tuple[pd.DataFrame, dict]] = dataclasses.field(default_factory=dict)
    told_of: dict[str, Any] = dataclasses.field(default_factory=dict)  # clashes, by label


class Draft:
    def __init__(self, key: str, saved: Mapping[str, Any] | None = None, added: int = 0) -> None:
        """`key` says what the form is about, such as which course. `saved` is all that it is
        drawn from, as stored now; a form that only adds something needs none. If such a form
        says how many are `added` so far, its next entry outlasts a restart of the server too."""
        self.key, self._saved, self._added = key, saved or {}, added
        kept = _drafts().get(key)
        self._just_opened = kept is None
        if kept is None or not (kept.edited or kept.pressed):
            kept = _drafts()[key] = _Kept(dict(self._saved))
        self._kept, kept.pressed = kept, False
        for field in self._tables():  # someone who was erased meanwhile must not stay on screen
            kept.opened_with[field] = _still_in(self._saved[field], self[field])
        self._days: dict[str, date | None] = {}  # as typed, by label

    def __getitem__(self, field: str) -> Any:
        """The field's stored value when the editing began."""
        return self._kept.opened_with[field]

    @contextmanager
    def form(self, **look: Any) -> Iterator[None]:
        """A container for the fields, which says so while they hold something unsaved."""
        with st.container(**look):
            try:
                yield
            except AnalyticsError:
                self._say_if_unsaved()
                raise
            self._say_if_unsaved()

    def _say_if_unsaved(self) -> None:
        if not self._kept.edited:
            return
        grown = any(len(self._saved[field]) > len(self[field]) for field in self._tables())
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note("Your changes are not saved yet." + " Save to see the new rows." * grown)
            discard = partial(_close, self.key)
            st.button("Discard them", f"discard {self.key}", on_click=discard, type="tertiary")

    def _tables(self) -> list[str]:
        return [field for field, value in self._saved.items() if isinstance(value, pd.DataFrame)]

    def holds(self, label: str) -> bool:
        """Whether anything is typed in this field, even while it is not drawn."""
        return label in self._kept.keys and bool(st.session_state.get(self._kept.keys[label]))

    def field(self, widget: Callable[..., Any], label: str, *given: Any, **look: Any) -> Any:
        """Any of Streamlit's inputs, with its usual arguments but no key. Returns its value."""
        default = [look.get(name) for name in ("value", "index", "default")]
        key = self._key(label, repr((given, default)))
        edit = partial(self._kept.edited.add, key)
        return widget(label, *given, key=key, on_change=edit, persist_state="session", **look)

    def day(self, label: str, saved: date | None = None, **look: Any) -> date | None:
        """A date that can be cleared, which Streamlit allows only if its default is empty."""
        key = self._key(label, repr(saved))
        if saved:
            st.session_state.setdefault(key, saved)
        # With no limits, since the field drops what is outside them in silence. `button` checks it.
        look |= {"min_value": date.min, "max_value": date.max, "format": "YYYY-MM-DD"}
        day = self._days[label] = self.field(st.date_input, label, None, **look)
        return day

    def grid(self, rows: pd.DataFrame, alt: str, **look: Any) -> pd.DataFrame:
        """`st.data_editor`, for rows whose index holds ids. Returns them as edited."""
        key = self._key(alt, str(pd.util.hash_pandas_object(rows).tolist()))
        grids = self._kept.grids
        wanted, (rows, cells) = rows, grids.pop(key, (rows, {}))
        if len(wanted) < len(rows):  # its edits go by row number, so it needs a new widget
            key = self._kept.keys[alt] = key + "-"
        if key not in st.session_state:  # Streamlit forgets a grid's edits once it is off screen
            rows, cells = _still_in(wanted, _with_cells(rows, cells)), {}
        grids[key] = (rows, cells)

        def edit() -> None:
            self._kept.edited.add(key)
            grids[key] = (rows, st.session_state[key]["edited_rows"])

        look = {"hide_index": True, "placeholder": "", **look}
        return st.data_editor(rows, key=key, on_change=edit, alt=alt, **look)

    def button(self, label: str, **look: Any) -> bool:
        """A button that saves. A draft may have several."""
        if pressed := st.button(
            label, key=f"save {self.key} {label}", on_click=self._press, **look
        ):
            st.session_state["draft in hand"] = self.key
            for name, day in self._days.items():
                if day and day.year not in YEARS:
                    raise AnalyticsError(
                        f"“{name}” is in the year {day.year}, so nothing was saved yet.",
                        "Type the year first, then the month, then the day.",
                    )
        return pressed

    def _key(self, label: str, default: str) -> str:
        """Until the first edit, a new default makes a new widget. Only a new key empties one, but
        a counter would not outlast a restart, after which the browser still has the typing."""
        key = f"typed {self.key} {self._added} {label} {zlib.crc32(default.encode())}"
        while key in st.session_state.get("typed and closed", ()):
            key += "+"
        return self._kept.keys.setdefault(label, key)

    def _press(self) -> None:
        self._kept.pressed = True

    def edits(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that were edited. If someone else edited one too, the first Save says so."""
        edited = {name: value for name, value in typed.items() if not _same(value, self[name])}
        self._refuse_clashes(
            (name.replace("_", " "), self[name], self._saved[name], ours)
            for name, ours in edited.items()
        )
        return edited

    def merged(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        """Every field in `typed`: as edited here, or else as it is stored now."""
        return {name: self._saved[name] for name in typed} | self.edits(typed)

    def cell_edits(self, field: str, grid: pd.DataFrame, name: str = "") -> dict[Any, dict]:
        """Like `edits`, for a table whose index holds ids: {id: {column: value}}.

        `name` is the column that says which row is meant.
        """
        before, saved = self[field], self._saved[field]
        edited: dict[Any, dict] = {}
        for column in grid:
            old, new = before[column], grid[column]
            if pd.api.types.is_datetime64_any_dtype(old):
                new = pd.to_datetime(new)
            for row, was, now in zip(grid.index, old, new, strict=True):
                if was is not now and not _same(was, now):
                    edited.setdefault(row, {})[column] = None if _blank(now) else now
        self._refuse_clashes(
            (
                f"the {column} of {before.at[row, name] if name else row}",
                before.at[row, column],
                saved.at[row, column],
                ours,
            )
            for row, cells in edited.items()
            for column, ours in cells.items()
        )
        return edited

    def merged_table(self, field: str, grid: pd.DataFrame, name: str = "") -> pd.DataFrame:
        """The table as it is stored now, with the cells that were edited here."""
        table = self._saved[field].astype("object")
        for row, cells in self.cell_edits(field, grid, name).items():
            table.loc[row, list(cells)] = list(cells.values())
        return table.infer_objects()

    def _refuse_clashes(self, edits: Iterable[tuple[str, Any, Any, Any]]) -> None:
        """Each edit is a label and three values: when the form opened, stored now, and typed."""
        if self._just_opened:  # yet submitted: the server has forgotten what it was drawn from
            raise AnalyticsError(
                "StudyPath was out of touch with this page, so nothing was saved yet.",
                "Check what you typed, and save again.",
            )
        told_of = self._kept.told_of
        clashes = {
            label: theirs
            for label, opened, theirs, ours in edits
            if not any(_same(theirs, known) for known in (told_of.get(label, opened), ours))
        }
        if clashes:
            told_of.update(clashes)
            listed = "; ".join(f"{label} is now “{_words(now)}”" for label, now in clashes.items())
            raise AnalyticsError(
                f"This was changed while you had it open: {listed}.",
                "Nothing was saved. Save again to replace that with yours.",
            )


def begin() -> None:
    """At the top of each run: close the draft that the last run saved, and guard the others."""
    key = st.session_state.pop("draft in hand", None)
    if key and st.session_state.get("saved_message"):
        _close(key)
    place = st.empty()  # always, so that nothing below it moves
    if any(kept.edited for kept in _drafts().values()):
        with place:
            st.components.v2.component("unsaved", js=ASK_BEFORE_LEAVING)(key="unsaved", data={})


def _close(key: str) -> None:
    if kept := _drafts().pop(key, None):
        st.session_state.setdefault("typed and closed", set()).update(kept.edited)
        for widget in kept.edited:
            st.session_state.pop(widget, None)


def _drafts() -> dict[str, _Kept]:
    return st.session_state.setdefault("open drafts", {})


def _still_in(table: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.index.isin(table.index)]


def _with_cells(rows: pd.DataFrame, cells: Mapping[int, Mapping[str, Any]]) -> pd.DataFrame:
    """`cells` are by row number and column, with dates as text, as the browser sends them."""
    rows = rows.copy()
    for number, changes in cells.items():
        for column, value in changes.items():
            if value and pd.api.types.infer_dtype(rows[column]) == "date":
                value = pd.Timestamp(value).date()
            rows.loc[rows.index[number], column] = value
    return rows


def typed() -> dict[str, str]:
    """By key, each `field` that was edited."""
    return st.session_state.setdefault("typed", {})


def unsent() -> dict[str, str]:
    """Like `typed`, but the viewer's own: it outlasts a reload, and is never written to disk."""
    return _of_viewer(st.session_state["workspace"].viewer.email)


@st.cache_resource(show_spinner=False)
def _of_viewer(email: str) -> dict[str, str]:
    return {}


def field(
    widget: Callable[..., Any],
    label: str,
    key: str,
    suggested: str,
    edits: Callable[[], dict[str, str]] = typed,
    **look: Any,
) -> str:
    """A text field outside any form. It follows `suggested` until it is edited, and then keeps
    what was typed through other tabs, pages and closed dialogs."""

    def edited() -> None:
        edits()[key] = st.session_state[key]

    text = edits().get(key, suggested)
    if st.session_state.get(key) != text:
        st.session_state[key] = text
    widget(label, key=key, on_change=edited, **look)
    return text


def is_part_of_one(key: str) -> bool:
    """Whether this entry of the session's state belongs to a draft."""
    return key in ("open drafts", "typed") or key.startswith(("save ", "typed "))


def _same(one: Any, other: Any) -> bool:
    if _blank(one) or _blank(other):
        return _blank(one) and _blank(other)
    return bool(one == other)


def _blank(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and (pd.isna(value) or value == "")


def _words(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_words, value))
    return "" if _blank(value) else str(value)
