"""What changed, beside the list: who is new, worse and recovered, and what falls due."""

from html import escape

import pandas as pd

from analytics import wording
from analytics.attention import NEW, RECOVERED, SAME, WORSE, attention, due_soon, earlier, followups
from analytics.course import DAY, CourseView, col
from pages.widgets import names

IN_VIEW = 4  # names; the rest are a click away
MOST_NAMES = 200
LATELY = 21 * DAY
CHANGES = {NEW: NEW, WORSE: WORSE, RECOVERED: RECOVERED, SAME: "off the list, owing old work"}


def as_html(view: CourseView) -> str:
    """Empty where there is nothing to tell."""
    parts, table = [], attention(view)
    if before := earlier(view):
        news = table[(table["change"] != SAME) | (table["reasons"] == "")]
        groups = [
            _names(f"{len(rows):,} {words}", rows)
            for change, words in CHANGES.items()
            if len(rows := news[news["change"] == change])
        ]
        nothing = "<p>Nobody is new, worse or recovered.</p>"
        parts += [_heading(f"Since {view.day(before.day - DAY)}"), *(groups or [nothing])]
    contacts = followups.after_contact(view)
    contacts = contacts[contacts["contacted"] > view.now - LATELY]
    if (contacts["result"] != followups.WAITING).any():
        back = contacts[contacts["result"] == followups.RESUMED]
        parts += [_heading("You wrote to"), _names(followups.contact_sentence(contacts), back)]
    if len(work := due_soon(view)):
        parts.append(_heading("Due soon"))
        parts += [
            f"<p><b>{escape(one.title)}</b>, {view.day(one.due)}<br>"
            f"{one.lacking.capitalize()}: {wording.counted(one.learners, 'learner')}</p>"
            for one in work.itertuples()
        ]
    return f'<div class="sp-news">{"".join(parts)}</div>' if parts else ""


def _heading(words: str) -> str:
    return f'<h2 class="sp-name">{words}</h2>'


def _names(label: str, rows: pd.DataFrame) -> str:
    some = rows[:MOST_NAMES]
    between = "; " if some["name"].str.contains(",").any() else ", "
    links = [*map(names.link, some[col.LEARNER], some["name"]), *["…"] * (len(rows) > len(some))]
    first, rest = between.join(links[:IN_VIEW]), between.join(links[IN_VIEW:])
    more = f"<details><summary>{len(rows) - IN_VIEW:,} more</summary>{rest}</details>"
    return f"<p><b>{label}</b><br>{first}</p>{more if rest else ''}"
