"""Find one person in every course, and list those who are flagged in several."""

from collections.abc import Callable
from html import escape

import pandas as pd
import streamlit as st

from analytics.people import concerns, person, years
from analytics.people.person import Person
from analytics.store.directory import Directory
from analytics.wording import counted
from pages.widgets import context, names, paging, printing, show, summing, tables

AT_FIRST = 8
COLUMNS = {
    "course": "Course",
    "status": "Status",
    "average": st.column_config.NumberColumn("Average", format="%.0f%%"),
    "attendance": show.percent("Attendance"),
    "missing": "Work missing",
    "flag": tables.tagged("Flag", {"Urgent": "urgent", "Soon": "soon"}),
    "contacts": "Contacts",
    "last_contact": show.day("Last contact"),
    "latest": show.day("Latest record"),
}


def offered() -> bool:
    return any(course.access.names for course in context.workspace().courses())


def draw() -> None:
    names.listen()
    with st.spinner("Reading the class lists that have changed"):
        directory = person.open_directory(context.workspace())
    text = st.text_input(
        "Name, id or e-mail address",
        key="person sought",
        icon=":material/search:",
        width=420,
        persist_state="session",
    )
    if directory.unread:
        show.caution(f"These cannot be read, and are left out: {', '.join(directory.unread)}.")
    if text.strip():
        _found(directory, text)
    else:
        _in_several(directory)


def _found(directory: Directory, text: str) -> None:
    found = person.search(directory, text)
    _once(("search", text), lambda: directory.workspace.log("search for a person"))
    if not found:
        show.answer("Nobody in the courses that you can open fits that.")
        return
    chosen = [one for one in found if (text, one.key) == st.session_state.get("person chosen")]
    if len(found) == 1 or chosen:
        _one(directory, (chosen or found)[0])
        if len(found) > 1:
            st.button(f"Back to the {len(found):,} who fit", on_click=_choose, args=(None,))
        return
    show.answer(
        f"{len(found):,} people fit.",
        "People are joined only by the school's id or an e-mail address, so one learner can "
        "appear twice if a class list has neither.",
    )
    for one in paging.first(found, "people", AT_FIRST):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                st.html(f'<h2 class="sp-name">{escape(one.name)}</h2>')
                show.note(one.particulars)
            st.button("Open", key=f"open {one.key}", on_click=_choose, args=((text, one.key),))
    paging.more(found, "people", AT_FIRST)


def _choose(whom: tuple[str, str] | None) -> None:
    st.session_state["person chosen"] = whom


def _one(directory: Directory, who: Person) -> None:
    courses = [course.course_id for course, _ in who.places]
    _once((who.key, *courses), lambda: person.record_look(who))
    rows = person.courses_of(who)
    has_reasons = rows["severity"].notna() & (rows["status"] == person.RUNNING)
    flag = rows["severity"].str.capitalize().where(rows["flagged"].fillna(False), "Followed up")
    words, button = st.columns([3, 1], vertical_alignment="center")
    with words:
        simulated = "Simulated data: this is not a real learner." if who.simulated else None
        show.answer(person.headline(who, rows), who.particulars, simulated)
    with button, st.container(horizontal=True, horizontal_alignment="right"):
        about = "Their marks, attendance and missing work. It has no flags, ranks or notes."
        printing.offer("Parents' evening", "Parents' evening", lambda: _page(who), about)
    shown = rows.assign(
        status=rows["status"].str.capitalize(),
        flag=flag.where(has_reasons),
    )
    known = {name: look for name, look in COLUMNS.items() if shown[name].notna().any()}
    links = [names.link(member.learner_id, one.name, one.name) for one, member in who.places]
    linked = shown.assign(course=pd.Series(links, dtype=object))
    st.html(tables.as_html(linked, "One person", known))
    show.offer_csv("One person", lambda: shown)
    show.note(f"Click a course to open them there. {person.left_out(directory, who)}")
    for row in rows[has_reasons].itertuples():
        show.heading(str(row.course))
        show.text(str(row.reasons))


def _page(who: Person) -> bytes:
    from analytics.people.parents_evening import parents_page

    return parents_page(who)


def _in_several(directory: Directory) -> None:
    readable = [c for c in directory.courses.values() if c.name not in directory.unread]
    with summing.standings(readable) as standings:
        found = concerns.in_several(directory, standings)
        if not found:
            show.answer("Nobody is flagged in more than one of the subjects that you can open.")
            return
        _once("several", lambda: directory.workspace.log(concerns.LISTED))
        opened = st.container()  # under the list, a tick would seem to do nothing
        table = concerns.as_table(found)
        sizes = table["year"].value_counts(sort=False)
        verb = "is" if len(found) == 1 else "are"
        show.answer(
            f"{counted(len(found), 'learner')} {verb} flagged in more than one subject.",
            " · ".join(f"{size:,} in {year}" for year, size in sizes.items()),
            "Simulated data is among these." if any(c.person.simulated for c in found) else None,
        )
        if len(sizes) > 1:
            year = st.selectbox("Year group", sizes.index, None, placeholder="All", width=220)
            table = table[table["year"] == year] if year else table
        columns = {
            "year": "Year group",
            "name": "Name",
            "learner_id": "Id",
            "subjects": "Subjects",
            "courses": "Flagged in",
            "last_contact": show.day("Last contact"),
        }
        # A tick goes by row number, so it must not outlive the list that it was made on.
        key = f"several {hash(tuple(found[at].person.key for at in table.index))}"
        picked = show.table(
            table,
            "Flagged in several",
            columns,
            on_select="rerun",
            selection_mode="single-row",
            key=key,
        )
        show.note(
            f"Tick a row to see that learner. Someone just contacted still counts. {years.NOTE}"
        )
        for at in picked.selection.rows:
            with opened, st.container(border=True):
                _one(directory, found[table.index[at]].person)


def _once(what: object, record: Callable[[], None]) -> None:
    """A page runs again at every click, and the audit log needs to hear of each look only once."""
    if what not in (recorded := st.session_state.setdefault("looked at", set())):
        record()
        recorded.add(what)
