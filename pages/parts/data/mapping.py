"""Saying which sheet, which header row and which columns, beside a preview of the file."""

from typing import Any

import pandas as pd
import streamlit as st

from analytics.course import col
from analytics.ingest.mappings import KINDS, missing
from analytics.ingest.options import NONE, Options
from analytics.ingest.reading.files import File
from analytics.ingest.reading.table import Table
from analytics.ingest.sources import SOURCES
from pages.widgets import show

PREVIEW_ROWS = 5


def ask(file: File) -> dict[str, Any] | None:
    """The mapping, once the teacher has said what kind of file it is."""
    sheets, key = file.contents.sheets, f"mapping {file.label}"
    with st.container(horizontal=True):
        sheet = sheets[0]
        if len(sheets) > 1:
            names = [sheet.name for sheet in sheets]
            sheet = sheets[names.index(st.selectbox("Sheet", names, key=f"{key} sheet", width=220))]
        guess = len(Table.under(sheet, file.label, Options(), None).above) + 1
        key += sheet.name
        row = st.number_input(
            "Header row",
            0,
            len(sheet.cells),
            guess,
            key=f"{key} row",
            width=160,
            help="0 if there is none.",
        )
        kind = st.selectbox(
            "What is it?",
            list(KINDS),
            None,
            lambda kind: SOURCES[kind].title.capitalize(),
            key=key,
            width=260,
        )
    table = Table.under(sheet, file.label, Options(), row)
    labels = [f"{number}. {file.blank(header)}" for number, header in enumerate(table.headers, 1)]
    st.dataframe(_first_rows(table, file).set_axis(labels, axis=1), alt="The file's first rows")
    if kind is None:
        return None
    for ours in KINDS[kind]:  # a box that is given its value this way can still be cleared
        st.session_state.setdefault(f"{key} {row} {kind} {ours}", table.column(ours))
    with st.container(horizontal=True):
        chosen = {
            ours: st.selectbox(
                label,
                range(len(labels)),
                None,
                labels.__getitem__,
                key=f"{key} {row} {kind} {ours}",
                placeholder="None",
                width=200,
            )
            for ours, label in KINDS[kind].items()
        }
    # A column that its header suggested, and that the teacher took away, stays away.
    cleared = [ours for ours in chosen if chosen[ours] is None and table.column(ours) is not None]
    roles = {table.column(ours) or 0: NONE for ours in cleared}
    table.choose(roles | {column: ours for ours, column in chosen.items() if column is not None})
    if lacking := [KINDS[kind][ours] for ours in missing(table, kind)]:
        show.note(f"Still to choose: {', '.join(lacking)}.")
        if col.LEARNER in missing(table, kind):
            show.note("If the file names nobody, add a column to it with a code for each person.")
        return None
    show.note("Your choice is remembered for the next file with these columns, unless you undo.")
    columns: dict[str, Any] = {ours: column + 1 for ours, column in table.mapped.items()}
    columns |= dict.fromkeys(cleared, NONE)
    return {"sheet": sheet.name or None, "header_row": row, "kind": kind, "columns": columns}


def _first_rows(table: Table, file: File) -> pd.DataFrame:
    """Without those about anyone who was erased, whose name may be spread over several cells."""
    rows = table.cells.head(10 * PREVIEW_ROWS)
    texts = ([*cells, " ".join(cells)] for cells in rows.fillna("").to_numpy().tolist())
    shown = [all(file.blank(text) == text for text in row) for row in texts]
    return rows.loc[shown].head(PREVIEW_ROWS)
