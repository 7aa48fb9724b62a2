"""A table's two forms. A short one is plain HTML, which wraps its words and is drawn at once. A
long one is Streamlit's grid, which scrolls, sorts and searches.

Both take each column's look as Streamlit does: a label, or one of `st.column_config`.
"""

import math
from collections.abc import Mapping
from html import escape
from typing import Any, Literal

import pandas as pd
import streamlit as st

from analytics import wording

SHORT = 40  # rows: a class
GRID_HEIGHT = 560  # pixels
BLANK = "–"
TAGS = "tags"  # our own entry in a column's look, which the grid ignores


class Html(str):
    """A cell that `as_html` leaves as it is. Whoever makes one escapes users' text in it."""


def tagged(label: str, colours: Mapping[str, Literal["urgent", "soon", "fine"]]) -> Any:
    """A column of words, some of which get a colour in a short table. Downloads stay plain."""
    return {**st.column_config.TextColumn(label), TAGS: colours}


def as_html(rows: pd.DataFrame, name: str, columns: Mapping[str, Any]) -> str:
    looks = _looks(rows, columns)
    kinds = {column: ' class="sp-number"' if _is_number(rows[column]) else "" for column in columns}
    head = "".join(
        f'<th data-column="{escape(column)}"{kinds[column]}>{escape(look["label"])}</th>'
        for column, look in looks.items()
    )
    cells = [
        [f"<td{kinds[column]}>{_cell(value, look)}</td>" for value in rows[column]]
        for column, look in looks.items()
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    return (
        f'<div class="sp-table" tabindex="0" role="group" aria-label="{escape(name)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def grid(rows: pd.DataFrame, name: str, columns: Mapping[str, Any], **options: Any) -> Any:
    looks = _looks(rows, columns)
    # The grid cuts a number off at its column's step, so 47.8% would read 47%.
    places = {column: _places(look) for column, look in looks.items() if _step(look)}
    options.setdefault("height", "content" if len(rows) <= SHORT else GRID_HEIGHT)
    return st.dataframe(
        rows[list(columns)].round(places),
        column_config=looks,
        hide_index=True,
        placeholder=BLANK,
        alt=name,
        **options,
    )


def _looks(rows: pd.DataFrame, columns: Mapping[str, Any]) -> dict[str, Any]:
    def of_label(column: str, label: str) -> Any:
        if pd.api.types.is_integer_dtype(rows[column]):
            return st.column_config.NumberColumn(label, format="%,d")
        return st.column_config.Column(label)

    return {
        column: of_label(column, look) if isinstance(look, str) else look
        for column, look in columns.items()
    }


def _cell(value: Any, look: Mapping[str, Any]) -> str:
    if TAGS in look and (colour := look[TAGS].get(value)):
        return f'<span class="sp-tag sp-{colour}">{escape(value)}</span>'
    return value if isinstance(value, Html) else escape(_words(value, look))


def _words(value: Any, look: Mapping[str, Any]) -> str:
    kind = look.get("type_config", {})
    if pd.isna(value):
        return BLANK
    if pd.api.types.is_bool(value):
        return "Yes" if value else "No"
    if kind.get("type") in ("date", "datetime"):
        return wording.day(value) + (f", {value:%H:%M}" if kind["type"] == "datetime" else "")
    if not pd.api.types.is_number(value):
        return str(value)
    pattern = kind.get("format")
    if pattern == "percent":
        return f"{value:.{_places(look) - 2}%}"
    if pattern in (None, "%,d"):
        return f"{round(value, 4):,}".removesuffix(".0")
    return pattern % value


def _is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def _step(look: Mapping[str, Any]) -> float | None:
    return look.get("type_config", {}).get("step")


def _places(look: Mapping[str, Any]) -> int:
    return round(-math.log10(_step(look) or 1))
