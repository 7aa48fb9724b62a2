"""Offering a PDF. It is made before the download starts, so that any problem can be shown."""

from collections.abc import Callable

import streamlit as st

from analytics.errors import AnalyticsError
from pages.widgets import show


def offer(
    label: str, name: str, make: Callable[[], bytes], about: str = "", *, remake: bool = False
) -> None:
    """`name` is as for `show.download`; `about` says what is in the file.

    `remake` sets the pages again at the moment of download, for what must not be out of date.
    """
    if st.button(label, key=f"print {name}", icon=":material/print:"):
        _prepare(name, make, about, remake)


@st.dialog("Print")
def _prepare(name: str, make: Callable[[], bytes], about: str, remake: bool) -> None:
    try:
        with st.spinner("Setting the pages"):
            document = make()
    except AnalyticsError as error:
        show.problem(str(error))
        return
    show.text(about or "Your PDF is ready.")
    show.download("Download the PDF", name, "pdf", make if remake else lambda: document)
