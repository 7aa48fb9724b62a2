"""Copy buttons. Streamlit's own go with `disableDataExport`, which keeps raw CSV out of reach."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit as st

SCRIPT = Path(__file__).with_name("copying.js").read_text("utf-8")
STYLE = """
.row { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; min-height: 2.5rem; }
button, a {
  padding: .4rem .75rem; border: 1px solid #8c8c8c66; border-radius: .5rem; background: none;
  font: inherit; font-size: .875rem; line-height: 1.8;
  color: inherit; text-decoration: none; cursor: pointer;
}
:is(button, a):hover { background: #8c8c8c26; }
"""


def block(text: str, label: str, language: str | None = None) -> None:
    """Show a text, with a button that copies it. `label` must be unique on its page."""
    with st.container(gap="xsmall"):
        st.code(text, language, wrap_lines=True)
        buttons(label, {label: text})


def buttons(
    key: str,
    texts: Mapping[str, str],
    mail: Sequence[tuple[str, str]] = (),
    editor: str = "",
    typed: Sequence[str] = (),
) -> None:
    """A row of buttons that copy these texts, by label, and of labelled `mailto:` links.

    `typed` is what they were made from: the text in each field of the container whose key is
    `editor`. A click straight after an edit waits for that edit's result.
    """
    data = {
        "editor": editor,
        "texts": list(texts.items()),
        "mail": list(mail),
        "typed": list(typed),
    }
    row = st.components.v2.component(
        "copying", html='<div class="row"></div>', css=STYLE, js=SCRIPT
    )
    row(key=f"copy {key}", data=data)
