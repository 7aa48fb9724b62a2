"""Writing to one learner or to many: who, what it says, and the ways out to the teacher's mail."""

from datetime import datetime
from typing import NamedTuple

import pandas as pd
import streamlit as st

from analytics import messages
from analytics.attention import followups
from analytics.course import CourseView, cached, col
from analytics.errors import AnalyticsError
from analytics.messages import mail, recipients, templates
from analytics.messages.recipients import Group
from analytics.names import by_name
from analytics.store.course import Course
from analytics.wording import counted
from pages.parts.this_week import template_editor
from pages.parts.this_week.template_editor import EDITOR
from pages.widgets import copying, drafts, show

TOO_LONG = "The message is too long for a link, so the e-mail opens empty. Copy it and paste it in."
MOST_TO_COPY = 500  # messages; more go by file, and are filled in only when it is asked for


class Recorded(NamedTuple):
    """Messages stay as they were when they were recorded, though the next ones would differ."""

    data: str  # the view's fingerprint: an upload or an erasure ends this
    time: datetime
    group: Group
    values: pd.DataFrame


def to_many(course: Course, view: CourseView) -> None:
    key = f"recorded {course.course_id}"
    recorded: Recorded | None = st.session_state.get(key)
    editing, sending = st.columns(2, gap="medium")
    # The message is read first, and the ways to send it come under it.
    previewing, ways_out = sending.container(gap="xsmall"), sending.container(gap="xsmall")
    if recorded and recorded.data == view.fingerprint:
        group, values = recorded.group, recorded.values
        with sending:
            _after_recording(course, recorded, key)
    else:
        with editing:
            recorded, group = None, _choose(course, view)
        if not group.learner_ids:
            return show.notice("Choose a group, or tick some names.")
        values = messages.fields(view, group)
    with editing:
        template = template_editor.draw(course, view, messages.usual_template(group))
    try:
        templates.check(template())
    except AnalyticsError as error:
        with previewing:
            show.problem(str(error))
        return

    def latest() -> pd.DataFrame:
        """A download may be asked for by the very click that ends an edit."""
        return messages.filled(values, template()).query("body != ''")

    with ways_out:
        for sentence in messages.cautions(values, template()):
            show.caution(sentence)
        if (theirs := values[messages.gets_one(values, template())]).empty:
            return
        table = messages.filled(theirs[:MOST_TO_COPY], template())
        if len(theirs) <= MOST_TO_COPY:
            _for_all(table, template())
        else:
            show.note(f"These are too many to copy. The preview has the first {MOST_TO_COPY}.")
        with st.container(horizontal=True, gap="xsmall"):
            show.download(
                "E-mail drafts", "Message drafts", "zip", lambda: mail.eml_files(latest())
            )
            show.download_csv("Mail-merge file", "Messages", lambda: mail.to_merge(latest()))
            # The key drops a click that was meant for others, if the group has changed meanwhile.
            label, whom = f"Record {len(theirs):,} as contacted", theirs[col.LEARNER].tolist()
            if not recorded and st.button(label, f"record {hash(tuple(whom))}", type="primary"):
                time = messages.record(course, whom)
                st.session_state[key] = Recorded(view.fingerprint, time, group, theirs)
                st.rerun()
    with previewing:
        _preview(table, template())


def to_one(course: Course, view: CourseView, learner_id: str) -> None:
    """The same message, filled in, so that the teacher edits the very words that will go."""
    values = messages.fields(view, Group("", (learner_id,)))
    title, template = template_editor.choose(course, view, templates.CHECKING_IN)
    try:
        table = messages.filled(values, template)
    except AnalyticsError as error:
        show.problem(f"{error} Put it right under This week, on the tab Write to them.")
        return
    for sentence in messages.cautions(values, template):
        show.caution(sentence)
    message = table.iloc[0]
    # After a contact, the next draft begins afresh.
    contacts = (followups.history(view, learner_id)["action"] == followups.CONTACTED).sum()
    key = f"message {course.course_id} {learner_id} {title} {contacts}"

    def start_again() -> None:
        drafts.unsent().pop(key, None)

    with st.container(key="one-message"):
        usual = message["body"]
        body = drafts.field(st.text_area, "Your message", key, usual, drafts.unsent, height=250)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        _for_one(message["email"], message["subject"], body, "one-message", [body])
        if body != usual:
            about = "Drops your edits, and drafts it from today's records."
            st.button("Start again", type="tertiary", help=about, on_click=start_again)


def _choose(course: Course, view: CourseView) -> Group:
    groups = recipients.groups(view)
    labels = {key: f"{one.title} ({len(one.learner_ids):,})" for key, one in groups.items()}
    chosen = st.selectbox(
        "Write to",
        list(groups),
        format_func=labels.__getitem__,
        key=f"write to {course.course_id}",
        persist_state="session",
    )
    group = groups[chosen]
    # Streamlit forgets ticks when their table leaves the screen, so the ids are kept beside it.
    key = f"ticked {course.course_id} {view.fingerprint} {hash(group)}"
    with st.expander("Tick or untick names", key="ticking", on_change="rerun") as box:
        if box.open:
            st.session_state[key] = _tick(_in_order(view, group), st.session_state.get(key, group))
    return st.session_state.get(key, group)


@cached
def _in_order(view: CourseView, group: Group) -> pd.DataFrame:
    """Everyone enrolled by name, with the group's members first."""
    people = view.enrolled.assign(other=~view.enrolled[col.LEARNER].isin(group.learner_ids))
    return by_name(people).sort_values("other", kind="stable", ignore_index=True)


def _tick(people: pd.DataFrame, group: Group) -> Group:
    # Ticks are row numbers, so they must not outlive these very rows.
    key = f"ticks {hash((group.title, *people[col.LEARNER].tolist(), people['other'].sum()))}"
    if key not in st.session_state:
        rows = people.index[people[col.LEARNER].isin(group.learner_ids)]
        st.session_state[f"first {key}"] = rows.tolist()
    ticks = st.dataframe(
        people[["name", "email"]],
        column_config={"name": "Learner", "email": "Address"},
        hide_index=True,
        placeholder="–",
        height=280,
        alt="Who gets a message",
        key=key,
        on_select="rerun",
        selection_mode="multi-row",
        selection_default={"selection": {"rows": st.session_state[f"first {key}"]}},
    )
    ticked = by_name(people.iloc[ticks.selection.rows])
    return group._replace(learner_ids=tuple(ticked[col.LEARNER].tolist()))


def _after_recording(course: Course, recorded: Recorded, key: str) -> None:
    learners = counted(len(recorded.values), "learner")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.done(f"{learners} recorded as contacted. StudyPath itself has sent nothing.")
        if st.button("Undo", icon=":material/undo:"):
            undone = messages.undo(course, recorded.time)
            del st.session_state[key]
            show.saved(f"Took back {counted(undone, 'contact')}.")
        st.button("Write to others", on_click=st.session_state.pop, args=(key, None))


def _for_all(table: pd.DataFrame, typed: templates.Template) -> None:
    addresses, without = list(table["email"].dropna()), table[table["email"].isna()]
    texts, links = {}, []
    is_whole = True
    if not mail.is_the_same_for_all(table):
        texts[f"Copy all {len(table):,} messages"] = mail.all_as_text(table)
    elif len(addresses) > 1:
        found, is_whole = mail.bcc_links(addresses, *table[["subject", "body"]].iloc[0])
        parts = [f", part {n + 1} of {len(found)}" * (len(found) > 1) for n in range(len(found))]
        links = [(f"E-mail all as BCC{part}", one) for part, one in zip(parts, found, strict=True)]
    if addresses and len(without):
        texts["Copy the names with no address"] = mail.names(without)
    else:
        texts["Copy the names"] = mail.names(table)
    copying.buttons("all messages", texts, links, EDITOR, typed)
    if not is_whole:
        show.note(TOO_LONG)
    if len(without):
        whom = f"{len(without):,} of them" if addresses else "any of them"
        show.note(f"There is no address for {whom}. Paste the names into your platform's messages.")


def _preview(table: pd.DataFrame, typed: templates.Template) -> None:
    by_id = table.set_index(col.LEARNER)
    names = by_id["name"].to_dict()
    message = by_id.loc[st.selectbox("Preview for", names, format_func=names.__getitem__)]
    with st.container(border=True, gap="xsmall"):
        to = message["email"] if pd.notna(message["email"]) else message["name"]
        show.note(f"To {to} · {message['subject']}")
        show.text(message["body"])
    _for_one(message["email"], message["subject"], message["body"], EDITOR, list(typed))


def _for_one(to: str | None, subject: str, body: str, editor: str, typed: list[str]) -> None:
    link, is_whole = mail.link(to, subject, body) if isinstance(to, str) else ("", True)
    links = [("Open in your e-mail", link)] if link else []
    copying.buttons(f"message in {editor}", {"Copy this message": body}, links, editor, typed)
    if not is_whole:
        show.note(TOO_LONG)
