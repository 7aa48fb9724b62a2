"""Forms that neither lose what was typed nor overwrite what someone else saved meanwhile.

Streamlit knows a widget by its default and options. If those change between drawing a form and
submitting it, the typed value is dropped in silence. So a form is drawn from the values that it
opened with, and only the fields that were edited are saved:

    draft = Draft(f"rules {course.course_id}", {"Name": course.name})
    with st.form(draft.key):
        name = st.text_input("Name", draft["Name"])     # no key, and no clear_on_submit
        if draft.button("Save"):
            save(draft.merged({"Name": name}))
            show.saved("Saved.")                         # which opens every draft afresh
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from analytics.errors import AnalyticsError


class Draft:
    def __init__(self, key: str, saved: Mapping[str, Any]) -> None:
        """`saved` is all that the form is drawn from, as it is stored now.

        `key` says what the form is about. It holds no counter, so that it outlasts a restart.
        """
        self.key, self.button_key, self._saved = key, f"save {key}", saved
        drafts = st.session_state.setdefault("drafts", {})
        # Streamlit forgets the button as soon as the form leaves the screen.
        self._just_opened = key not in drafts or self.button_key not in st.session_state
        if self._just_opened:
            drafts[key] = (dict(saved), {})
        self._opened_with, self._told_of = drafts[key]

    def __getitem__(self, field: str) -> Any:
        """The field's value when the form opened."""
        return self._opened_with[field]

    def button(self, label: str, **look: Any) -> bool:
        """The form's main submit button. Every draft needs it, or another with `button_key`."""
        return st.form_submit_button(label, key=self.button_key, **look)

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

        `name` is the column that says which row is meant. Rows deleted since are left out.
        """
        before, saved = self[field], self._saved[field]
        edited: dict[Any, dict] = {}
        for column in grid:
            old, new = before[column], grid[column]
            if pd.api.types.is_datetime64_any_dtype(old):
                new = pd.to_datetime(new)
            for row, was, now in zip(grid.index, old, new, strict=True):
                if was is not now and not _same(was, now) and row in saved.index:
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
        clashes = {
            label: theirs
            for label, opened, theirs, ours in edits
            if not any(_same(theirs, known) for known in (self._told_of.get(label, opened), ours))
        }
        if clashes:
            self._told_of.update(clashes)
            listed = "; ".join(f"{label} is now “{_words(now)}”" for label, now in clashes.items())
            raise AnalyticsError(
                f"This was changed while you had it open: {listed}.",
                "Nothing was saved. Save again to replace that with yours.",
            )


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
    return key in ("drafts", "typed") or key.startswith("save ")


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
