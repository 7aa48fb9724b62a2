"""Safe ways to show things.

Streamlit reads Markdown in most labels and messages, so a name could become a link or fetch an
image. Users' text goes only through these functions, table cells and select boxes' options.
"""

import math
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

import pandas as pd
import streamlit as st

from analytics.errors import AnalyticsError, NotEnoughData
from analytics.output import exports
from pages.widgets import tables

if TYPE_CHECKING:
    from analytics.output.theme import Chart

MARK = Path(__file__).with_name("mark.svg").read_text("utf-8")
_CSS = Path(__file__).with_name("style.css").read_text("utf-8")
STYLE = f"<style>{_CSS.replace('mark.svg', f'data:image/svg+xml,{quote(MARK)}')}</style>"
KINDS = {"csv": "table", "svg": "picture"}
MIME = {"csv": "text/csv", "pdf": "application/pdf", "svg": "image/svg+xml"}
_MOODS = {True: "better", False: "worse", None: "level"}


def begin() -> None:
    st.html(STYLE)
    message = st.session_state["shown_message"] = st.session_state.pop("saved_message", None)
    if message:
        done(message)
    else:  # if all below it moved up a place, a field would lose what is being typed into it
        st.empty()


def again() -> None:
    """Draw the page again from the top, dropping the click that started this run."""
    st.session_state["saved_message"] = st.session_state["shown_message"]
    st.rerun()


def title(words: str) -> Any:
    """The page's name, in the browser's tab too. Never users' text. Pickers go in its row."""
    st.set_page_config(page_title=f"{words} · StudyPath")
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="top")
    row.html(f'<h1 class="sp-title">{escape(words)}</h1>')
    st.session_state["head"] = {"row": row}
    return row


def answer(sentence: str, *details: str | None) -> None:
    """The page's finding, first and largest, and under it what that rests on."""
    under = "".join(f'<p class="sp-detail">{escape(words)}</p>' for words in details if words)
    st.html(f'<p class="sp-answer">{escape(sentence)}</p>{under}')


def heading(words: str) -> None:
    st.html(f'<h2 class="sp-heading">{escape(words)}</h2>')


def text(words: str) -> None:
    st.html(f'<p class="sp-text">{escape(words)}</p>')


def note(words: str) -> None:
    st.html(f'<p class="sp-note">{escape(words)}</p>')


def numbered(findings: Sequence[tuple[str, str]]) -> None:
    """A list, with each finding's title over its words."""
    rows = (
        f'<p class="sp-text"><b>{number}. {escape(title)}</b></p>'
        f'<p class="sp-note" style="margin-bottom:.7rem">{escape(words)}</p>'
        for number, (title, words) in enumerate(findings, start=1)
    )
    if findings:
        st.html("".join(rows))


def notice(words: str) -> None:
    _box("notice", words)


def caution(words: str) -> None:
    _box("caution", words)


def problem(words: str) -> None:
    _box("problem", words)


def done(words: str) -> None:
    _box("done", words)


def saved(message: str) -> None:
    """After a change: draw the page again, with this confirmation in its corner."""
    st.session_state["saved_message"] = message
    st.rerun()


class Tile(NamedTuple):
    label: str
    value: str
    change: str = ""  # in words, such as "3 more than last week"
    better: bool | None = None  # None where the change is neither good nor bad
    trend: Sequence[float] = ()  # oldest first


def tiles(figures: Sequence[Tile]) -> None:
    """A row of figures, each with its change and its last weeks."""
    cells = (
        f'<li class="sp-tile"><span>{escape(tile.label)}</span><b>{escape(tile.value)}</b>'
        f'{bars(tile.trend)}<small class="sp-{_MOODS[tile.better]}">{escape(tile.change)}</small>'
        for tile in figures
    )
    st.html(f'<ul class="sp-tiles">{"".join(cells)}</ul>')


def bars(values: Sequence[float], top: float | None = None) -> str:
    """A sparkline, as HTML. The words beside it carry its meaning for screen readers."""
    known = [value for value in values if not math.isnan(value)]
    if len(known) < 2:
        return ""
    top = top or max(known) or 1
    heights = (
        "<i hidden></i>" if math.isnan(v) else f'<i style="height:{min(v / top, 1):.0%}"></i>'
        for v in values
    )
    return f'<span class="sp-bars" aria-hidden="true">{"".join(heights)}</span>'


def tabs(sections: Mapping[str, Callable[[], object]], key: str, kept: str = "") -> None:
    """Draw only the open tab, and the `kept` one, so that others cost nothing. One needs no tab."""
    if len(sections) == 1:
        next(iter(sections.values()))()
    elif sections:
        # Streamlit goes back to the first tab when one comes or goes, unless it is told again.
        state, labels = st.session_state, list(sections)
        if state.get(f"{key} tabs") != labels and state.get(f"{key} tab") in labels:
            state[f"{key} tab"] = state[f"{key} tab"]
        state[f"{key} tabs"] = labels
        drawn = st.tabs(labels, key=f"{key} tab", on_change="rerun")
        for tab, (name, section) in zip(drawn, sections.items(), strict=True):
            if tab.open or name == kept:
                with tab:
                    section()


def folded(label: str, section: Callable[[], object], *, expanded: bool = False) -> None:
    """A section that is drawn only while it is open. `label` is never users' text."""
    # The widget's own state ends with its tab, so whether it is open is held beside it.
    state, key, held = st.session_state, f"{label} fold", f"{label} open"
    if held in state or expanded:
        state[key] = state.get(held, expanded)
    panel = st.expander(label, key=key, on_change=lambda: state.update({held: state[key]}))
    if panel.open:
        state[held] = True
        with panel, problem_in_place():
            section()


@contextmanager
def problem_in_place() -> Iterator[None]:
    """Show an error here, so that the rest of the screen stays within reach."""
    try:
        yield
    except NotEnoughData as error:
        notice(str(error))
    except AnalyticsError as error:
        problem(str(error))


def percent(label: str, decimals: int = 0) -> Any:
    """A column of shares from 0 to 1, for `table`."""
    return st.column_config.NumberColumn(label, format="percent", step=10 ** -(decimals + 2))


def number(label: str, decimals: int = 2) -> Any:
    return st.column_config.NumberColumn(label, format=f"%.{decimals}f")


def day(label: str) -> Any:
    return st.column_config.DateColumn(label, format="D MMM YYYY")


def table(rows: pd.DataFrame, name: str, columns: Mapping[str, Any], **options: Any) -> Any:
    """Show `columns` (each with its label or format) and offer all of `rows` as CSV.

    `options` are for `st.dataframe`, which draws a long table or one whose rows can be picked.
    """
    offer_csv(name, lambda: rows)
    if len(rows) > tables.SHORT or "on_select" in options:
        return tables.grid(rows, name, columns, **options)
    return st.html(tables.as_html(rows, name, columns))


def chart(figure: "Chart", name: str, **options: Any) -> Any:
    """Show a chart, described by `name` for screen readers, and offer it as SVG."""
    from analytics.output import theme

    offer(name, "svg", lambda: theme.to_svg(figure).encode())
    spec = theme.for_screen(theme.spec_of(figure))
    return st.vega_lite_chart(spec=spec, width="stretch", alt=name, **options)


def offer_csv(name: str, rows: Callable[[], pd.DataFrame]) -> None:
    offer(name, "csv", lambda: exports.csv_file(rows()))


def offer(name: str, extension: str, make: Callable[[], bytes]) -> None:
    """Add a file to the Download menu beside the page's title. Not from a dialog or a fragment."""
    head = st.session_state["head"]
    if "menu" not in head:
        head["menu"] = head["row"].popover("Download", icon=":material/download:", key="downloads")
    with head["menu"]:
        label = f"{name} ({KINDS.get(extension, extension)})"
        download(label, name, extension, make, type="tertiary")


def download_csv(label: str, name: str, rows: Callable[[], pd.DataFrame]) -> None:
    download(label, name, "csv", lambda: exports.csv_file(rows()))


def download(
    label: str,
    name: str,
    extension: str,
    make: Callable[[], bytes],
    about: str = "",
    *,
    whole_school: bool = False,
    **look: Any,
) -> None:
    """A button for a file that is made only when asked for. `name` must be unique on its page.

    The name goes into the audit log, so it says what the file is and never whom it is `about`.
    The file is taken to be of the page's course, unless it is of the `whole_school`.
    """
    workspace, erasure = st.session_state["workspace"], st.session_state["last erasure"]
    course = "" if whole_school else st.session_state["head"].get("course", "")

    def make_and_log() -> bytes:
        workspace.confirm_rights()
        if workspace.last_erasure() != erasure:  # `make` may hold rows from before it
            raise AnalyticsError("Something was erased since this was drawn.", "Reload the page.")
        workspace.log("export", course, f"{name} ({extension})")
        return make()

    # Streamlit derives a download's address from its name and content: make it unguessable.
    salt = st.session_state.setdefault("download_salt", secrets.token_hex(8))
    st.download_button(
        label,
        make_and_log,
        f"{exports.file_name(course, about or name)}-{salt}.{extension}",
        MIME.get(extension, "application/octet-stream"),
        key=f"download {name} {extension}",
        on_click="ignore",
        icon=":material/download:",
        **look,
    )


def _box(kind: str, words: str) -> None:
    role = "alert" if kind == "problem" else "status"
    st.html(f'<p class="sp-box sp-{kind}" role="{role}">{escape(words)}</p>')
