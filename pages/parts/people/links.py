"""Making, printing and revoking links."""

import pandas as pd
import streamlit as st

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.learner_page import addresses, fingerprint, link_table, slips_pdf
from analytics.store import links
from analytics.store.course import Course
from analytics.wording import counted
from pages.widgets import copying, printing, show


def draw(course: Course, server: str) -> None:
    view = course.view()
    table = link_table(view)
    without = table[col.LEARNER][~table["linked"]].tolist()
    # Only hashes are stored, so new tokens live here until the teacher leaves.
    made: dict[str, str] = st.session_state.setdefault(f"tokens {course.course_id}", {})

    def issue(learner_ids: list[str]) -> None:
        made.update(links.issue(course, learner_ids))
        show.saved(f"Made {counted(len(learner_ids), 'link')}.")

    show.text(f"{table['linked'].sum():,} of {counted(len(table), 'learner')} have a link.")
    label, key = f"Make {counted(len(without), 'link')}", f"make links {course.course_id}"
    if without and st.button(label, key=key, type="primary"):
        issue(without)
    if working := links.working(course, made):
        _hand_out(course, working, server)

    columns = {
        "name": "Learner",
        "linked": "Has a link",
        "answered": "Answered the questions",
        "last_active": show.day("Last active"),
    }
    show.table(table, "Who has a link", columns)
    names = table[table["linked"]].set_index(col.LEARNER)["name"].to_dict()
    if not names:
        return
    show.heading("If a link is lost or shared")
    # A choice is of the links as they stand, so it is cleared when any changes, here or elsewhere.
    standing = fingerprint(" ".join(sorted(view.entries["links"]["token_hash"])))
    chosen = st.multiselect(
        "Learners", list(names), format_func=names.__getitem__, key=f"links {standing}", width=520
    )
    with st.container(horizontal=True):
        replace, revoke = st.button("Replace their links"), st.button("Revoke their links")
    if (replace or revoke) and not chosen:
        raise AnalyticsError(
            "Nobody is chosen, so no link was ended.",
            "The choice is cleared whenever links change, in this tab or another.",
        )
    if replace:
        issue(chosen)
    if revoke:
        links.revoke(course, chosen)
        show.saved(f"Revoked {counted(len(chosen), 'link')}.")


def _hand_out(course: Course, tokens: dict[str, str], server: str) -> None:
    def rows() -> pd.DataFrame:
        """Asked at the moment of download, since another tab may have ended some."""
        return addresses(course.view(), links.working(course, tokens), server)

    show.caution(
        f"Print or save {counted(len(tokens), 'new link')} now. StudyPath keeps no copy, so once "
        "you close or reload this tab a link can only be replaced."
    )
    if len(tokens) == 1:
        copying.block("".join(rows()["link"]), "Copy the link")
    with st.container(horizontal=True):
        printing.offer(
            "QR slips to print",
            "Personal links",
            lambda: slips_pdf(course.name, rows()),
            remake=True,
        )
        show.download_csv("List for a mail merge", "Personal links", rows)
        _redraw_when_one_ends(course, tokens)


@st.fragment(run_every=3)
def _redraw_when_one_ends(course: Course, tokens: dict[str, str]) -> None:
    if links.working(course, tokens) != tokens:
        st.rerun()
