"""The first tab of Progress: how far the class has come, in tiles and one curve at a time."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
import streamlit as st

from analytics.course import WEEK, CourseView, aggregate, cached
from analytics.output.theme import Chart
from analytics.progress import charts, outlook
from analytics.progress.completion import NO_CORE
from analytics.progress.stalls import BEGUN, DONE, lesson_grid
from analytics.wording import counted
from pages.widgets import groups, heat_map, show


class Curve(NamedTuple):
    name: str  # for screen readers and downloads
    lines: Callable[[CourseView, str | None], pd.DataFrame]
    note: str


FINISHED, LESSONS, ESTIMATE, ACTIVE, TIME = (
    "Finished", "Lessons so far", "Time to finish", "Active each week", "Time per lesson",
)  # fmt: skip
CURVES = {
    FINISHED: Curve("Share who have finished, by day", outlook.finished_lines, ""),
    LESSONS: Curve("Lessons so far, by day", outlook.pace_lines, ""),
    ESTIMATE: Curve(
        "Estimated share finished, by days from each learner's start",
        outlook.estimate_lines,
        "This is an estimate. It expects late starters to continue as the others did. "
        "“Remaining” is how many had been in the course that long, and had not finished.",
    ),
    ACTIVE: Curve("Share active, by week", outlook.activity_lines, ""),
    TIME: Curve(
        "Time per lesson",
        outlook.lesson_time_lines,
        "Only those who finished a lesson count, so slow learners are missing from later ones.",
    ),
}
METHODS = {
    ESTIMATE: "The curve is Kaplan-Meier's, and its bands are 95% intervals. A learner with no "
    "joining date starts on their first visit, so one who came late looks quicker.",
    TIME: "Unless the log gives minutes, they are the gaps between clicks, up to 30 each.",
}
CELLS = {DONE: '<td style="background:rgb(43 123 186/45%)">✓', BEGUN: "<td>○"}


def draw(view: CourseView) -> None:
    has_pace = outlook.has_pace(view)
    first, _, rest = outlook.pace_sentence(view).partition(". ")
    show.answer(first.removesuffix(".") + ".", rest if has_pace else " ".join(NO_CORE))
    if assumed := outlook.assumed_end(view):
        show.caution(assumed)
    if has_pace:
        show.tiles(_tiles(view))
    with st.container(horizontal=True, vertical_alignment="center"):
        curve = _choose_curve(view) if has_pace else ACTIVE
        by = groups.split_by(view)
    _curve(view, by, curve)
    if not has_pace:
        return
    _by_group(view, by)
    if view.audience.individuals:
        show.folded("Who has done what", lambda: _grid(view))
    show.folded("Details", lambda: _details(view, by, curve))


def _tiles(view: CourseView) -> list[show.Tile]:
    said, [whole] = outlook.outlook(view), outlook.summary(view).itertuples()
    due = f"{counted(said.lessons_due, 'was', 'were')} due by now" * bool(said.lessons_due)
    lessons = f"{whole.lessons:.1f} of {said.lessons:,}"
    tiles = [show.Tile(f"Lessons {said.verb}, on average", lessons, due)]
    if said.can_finish:
        needed = f"{said.needed:,} of {counted(said.items, 'item')}"
        half = whole.half_finished_on
        when = "" if pd.isna(half) else f"Half had finished by {view.day(half)}"
        tiles.append(show.Tile("To finish, a learner needs", needed, when))
    else:
        tiles.append(show.Tile("Main work", f"{counted(said.items, 'item')} so far"))
    if len(weeks := outlook.known_weeks(view)):
        last = weeks.iloc[-1]
        active = f"{last['active']:,} of {last['learners']:,}"
        trend = weeks["share"].tail(8).tolist()
        label = "Active in the last full week" if last["days"] == WEEK else "Active"
        tiles.append(show.Tile(label, active, outlook.week_words(view, last), trend=trend))
    return tiles


def _choose_curve(view: CourseView) -> str:
    said = outlook.outlook(view)
    # Until someone finishes, those two curves are flat lines.
    offered = [name for name in CURVES if said.anyone_finished or name not in (FINISHED, ESTIMATE)]
    return st.segmented_control(
        "Curve", offered, default=offered[0], required=True, label_visibility="collapsed"
    )


def _curve(view: CourseView, by: str | None, curve: str) -> None:
    name, lines_of, note = CURVES[curve]
    lines, sizes = lines_of(view, by), outlook.group_sizes(view, by)
    if lines.empty:
        show.notice("Too few learners have finished a lesson to show this yet.")
        return
    show.chart(_chart(view, by, groups.left_out(sizes), curve), name)
    show.offer_csv(name, lambda: lines)
    notes = [note]
    if curve == ACTIVE and (lines["days"] < WEEK).any():
        notes.append("A ring is a week that the log covers only in part.")
    if curve == ACTIVE and lines["active"].isna().any():
        notes.append("The line breaks where no log covers a week.")
    if curve == ESTIMATE and by:
        notes.append(outlook.difference_sentences(view, by)[0])
    if sizes.sum() < view.head_count.learners:
        notes.append(view.audience.note)
    if any(notes):
        show.note(" ".join(notes).strip())
    groups.caveat(view, by)


@aggregate
@cached
def _chart(view: CourseView, by: str | None, left_out: tuple[str, ...], curve: str) -> Chart:
    lines = CURVES[curve].lines(view, by)
    lines = lines[~lines["group"].isin(left_out)]
    if curve == FINISHED:
        return charts.finished_chart(lines, outlook.planned_finish(view))
    if curve == LESSONS:
        return charts.checkpoints_chart(lines, outlook.outlook(view).verb)
    if curve == TIME:
        return charts.lesson_time_chart(lines)
    return charts.activity_chart(lines) if curve == ACTIVE else charts.finishing_chart(lines)


def _by_group(view: CourseView, by: str | None) -> None:
    summary, said = outlook.summary(view, by), outlook.outlook(view)
    if by is None:  # the headline and the tiles have said it
        show.offer_csv("Completion", lambda: summary)
        return
    columns = {"group": "Group", "learners": "Learners", "withdrawn": "Withdrawn"}
    if said.keeping_up:
        columns[said.keeping_up] = said.keeping_up.replace("_", " ").capitalize()
    if said.anyone_finished:
        columns |= {"finished": "Finished", "half_finished_on": show.day("Half had finished by")}
    show.table(summary, "Completion", columns | {"lessons": show.number("Lessons, on average", 1)})


def _grid(view: CourseView) -> None:
    cells = lesson_grid(view)
    table = cells.rename_axis(index="Learner").reset_index(allow_duplicates=True)
    show.offer_csv("Who has done what", lambda: table)
    # Lessons that nobody has begun would hide those that the class is on.
    begun = cells.notna().any().to_numpy().nonzero()[0].tolist()
    with st.container(horizontal=True):
        rows = heat_map.choose("Learners", heat_map.parts(range(len(cells)), heat_map.ROWS))
        shown = heat_map.choose("Lessons", heat_map.parts(begun, heat_map.COLUMNS))
    lines = []
    for name, *states in cells.iloc[rows].itertuples():
        done, started = states.count(DONE), states.count(BEGUN)
        counts = (f"<td>{n}" for n in (done, started, len(states) - done - started))
        lines.append(heat_map.row(name, [*counts, *(CELLS.get(states[n], "<td>") for n in shown)]))
    heat_map.draw("Lessons by learner", (DONE, BEGUN, "Not yet"), cells.columns[shown], lines)
    show.note("✓ done · ○ begun. The furthest behind come first. Those who withdrew are left out.")


def _details(view: CourseView, by: str | None, curve: str) -> None:
    said, share = outlook.outlook(view), view.settings.finish_share
    lines = [
        said.definition,
        said.keeping_up == "on_pace"
        and f"On pace means having {said.verb} {share:.0%} as much as is expected by now.",
        f"A lesson counts once all its work is in and {share:.0%} of it is {said.verb}.",
        "An item with no lesson under Data › Outline counts as a lesson of its own.",
        "Learners who withdrew stay in every share and average.",
        METHODS.get(curve),
        curve == ESTIMATE and by and outlook.difference_sentences(view, by)[1],
    ]
    drawn = set(outlook.pace_lines(view)["group"])
    if outlook.PLAN not in drawn:
        lines.append("To see your plan, give lessons due dates under Data › Outline.")
    if outlook.PREVIOUS not in drawn:
        lines.append("To see last term, choose the earlier term under Data › Settings.")
    show.text("\n".join(line for line in lines if line))
