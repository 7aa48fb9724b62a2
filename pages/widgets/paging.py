"""A long list, drawn a few at a time."""

from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

T = TypeVar("T")
AT_A_CLICK = 10


def first(rows: Sequence[T], key: str, at_first: int) -> Sequence[T]:
    return rows[: st.session_state.get(f"shown {key}", at_first)]


def more(rows: Sequence[object], key: str, at_first: int) -> None:
    """The button under the `first` rows, if there are others."""
    shown = len(first(rows, key, at_first))
    if waiting := len(rows) - shown:
        label = f"Show {min(waiting, AT_A_CLICK)} more"
        label += f" of the other {waiting:,}" if waiting > AT_A_CLICK else ""
        longer = {f"shown {key}": shown + AT_A_CLICK}
        st.button(label, key=f"more {key}", on_click=st.session_state.update, args=(longer,))
