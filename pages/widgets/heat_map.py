"""A table of learners against items, as one piece of HTML whose headings stay in sight."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import streamlit as st

ROWS, COLUMNS = 50, 10  # at a time; with more columns, a laptop would not show the latest


def parts(places: Sequence[int], size: int, *, last_first: bool = False) -> dict[str, list[int]]:
    """These places, `size` at a time, under labels such as "1 to 50 of 113"."""
    count = len(places)
    starts = range(count - size, -size, -size) if last_first else range(0, count, size)
    spans = [(max(start, 0), min(start + size, count)) for start in starts]
    return {f"{a + 1:,} to {b:,} of {count:,}": list(places[a:b]) for a, b in spans}


def choose(label: str, among: Mapping[str, list[int]]) -> list[int]:
    """One of the `parts`. There is a list to choose from only if there are several."""
    if len(among) > 1:
        return among[st.selectbox(label, list(among), width=210)]
    return next(iter(among.values()), [])


def row(label: str, cells: Iterable[str]) -> str:
    """`cells` are HTML, and the first three sum the row up."""
    return f'<tr><th scope="row" title="{escape(label)}">{escape(label)}{"".join(cells)}'


def draw(name: str, sums: Sequence[str], titles: Iterable[str], *sections: Iterable[str]) -> None:
    """`sums` head the first three cells, and `titles` the rest. Of two sections of rows, the first
    is about the whole class."""
    *whole_class, learners = map("".join, sections)
    head = "".join(f'<th scope="col">{word}' for word in ("Learner", *sums)) + "".join(
        f'<th scope="col" title="{escape(title)}"><span>{escape(title)}</span>' for title in titles
    )
    st.html(
        f'<div class="sp-heat" tabindex="0" role="region" aria-label="{name}"><table><thead><tr>'
        f'{head}<tbody class="sp-sums">{"".join(whole_class)}<tbody>{learners}</table></div>'
    )
