"""A class's tiles and a learner's tags, for every screen that shows them."""

import pandas as pd

from analytics.attention import SEVERITIES, in_words
from pages.widgets import show


def of(weeks: pd.DataFrame) -> list[show.Tile]:
    """A tile for each figure of `attention.tiles` that the class's records give."""
    return [show.Tile(*figure) for figure in in_words(weeks)]


def severity_tag(severity: str) -> str:
    """As HTML: a word and one to three dots, so that colour is never the only sign."""
    dots = ("●" * (len(SEVERITIES) - SEVERITIES.index(severity))).ljust(len(SEVERITIES), "○")
    words = f'<span aria-hidden="true">{dots}</span> {severity.capitalize()}'
    return f'<span class="sp-tag sp-{severity}">{words}</span>'
