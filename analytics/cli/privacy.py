"""Commands for learners' rights, and for keeping and letting go of data."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from analytics.cli.shared import (
    CourseName,
    Format,
    FormatOption,
    LearnerId,
    Yes,
    confirm,
    open_course,
    print_table,
    say,
    workspace,
    write_file,
)
from analytics.errors import AnalyticsError
from analytics.wording import counted, with_id

if TYPE_CHECKING:
    from analytics.people.erasure import Elsewhere
    from analytics.store.course import Course

commands = typer.Typer()
Out = Annotated[Path | None, typer.Option("--out", help="The zip file to write.")]
Everywhere = Annotated[
    bool, typer.Option("--everywhere", help="Also in their other courses, by id or e-mail.")
]
OLDER_COPIES = "Backups and exports made earlier still hold what was removed."


@commands.command()
def export(
    course: CourseName,
    learner: Annotated[str | None, typer.Option(help="Export all held on this person.")] = None,
    everywhere: Everywhere = False,
    out: Out = None,
) -> None:
    """Write all that is held on one learner, or a course without names for research."""
    from analytics.output import exports
    from analytics.people.family_copy import called, family_copy
    from analytics.people.research_copy import research_copy
    from analytics.store.backups import is_backup

    if out and is_backup(out):
        raise AnalyticsError(f"{out} is a backup.", "Choose another name.")
    if everywhere and not learner:
        raise AnalyticsError("--everywhere follows one person.", "Name them with --learner.")
    opened = open_course(course)
    what = "one learner" if learner else "research copy"
    also = _reach(opened, learner).places if learner and everywhere else []
    content = family_copy(opened, learner, also) if learner else research_copy(opened)
    name = exports.file_name(opened.name, called(opened, learner) if learner else what)
    write_file(out or _unused(name), content)
    opened.workspace.log("export", opened.name, what)


@commands.command()
def erase(
    course: CourseName,
    learner: LearnerId,
    everywhere: Everywhere = False,
    blank: Annotated[
        Literal["none", "sure", "all"],
        typer.Option(help="Which mentions in other texts to blank. `all` adds lone names."),
    ] = "sure",
    yes: Yes = False,
) -> None:
    """Erase a person from a course, for good. It first shows where others mention them."""
    from analytics.people import erasure
    from analytics.store import personal_data

    opened = open_course(course)
    if personal_data.is_undone(opened, learner):
        if everywhere or blank != "sure":
            raise AnalyticsError(
                f"{learner} is in no file now.", "Give only --course and --learner."
            )
        return _erase_undone(opened, learner, yes)
    found = _reach(opened, learner) if everywhere else erasure.elsewhere(opened, learner)
    others = found.to_erase(found.places)
    places = [*(others if everywhere else []), (opened, learner)]
    plans = [erasure.preview(place, learner_id) for place, learner_id in places]
    names = [*(name for plan in plans for name in plan.others), *(c.name for c, _ in places)]
    wanted = {"none": (), "sure": (True,), "all": (True, False)}[blank]
    for mention in chain(*(plan.mentions for plan in plans)):
        fate = f"becomes “{mention.blanked}”" if mention.sure in wanted else "stays as it is"
        if mention.sure or blank != "sure":
            say(f"{mention.place}: “{mention.text}” {fate}.")
        else:
            say(f"{mention.place}: “{mention.text}” may mean them. `--blank all` would blank that.")
    confirm(f"Erase {learner} for good from {', '.join(names)}?", yes)
    for (place, learner_id), plan in zip(places, plans, strict=True):
        erasure.erase(place, learner_id, [one for one in plan.mentions if one.sure in wanted])
    say(f"Erased from {counted(len(names), 'course')}. {OLDER_COPIES}")
    for other, learner_id in [] if everywhere else others:
        say(f"They are still in “{other.name}”, under the id {learner_id}.")


@commands.command()
def delete(course: CourseName, yes: Yes = False) -> None:
    """Delete a course and everything in it. This cannot be undone."""
    opened = open_course(course)
    confirm(f"Delete “{opened.name}” for good?", yes)
    opened.workspace.delete_course(opened.name)
    say(f"Deleted “{opened.name}”. {OLDER_COPIES}")


@commands.command()
def retention(
    months: Annotated[
        int | None, typer.Option(min=1, help="Default: the period set in the app.")
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Delete the courses listed.")] = False,
    yes: Yes = False,
    format: FormatOption = Format.table,
) -> None:
    """List or delete the courses that have been idle for too long.

    A course is idle while it gains no activity, no mark and nothing that anyone entered.
    """
    from analytics.course import clock
    from analytics.store.overviews import expired
    from analytics.store.workspace import WorkspaceSettings

    opened = workspace()
    if not (months or opened.setting(WorkspaceSettings).retention_months):
        raise AnalyticsError("No retention period is set.", "Give one with --months.")
    old = expired(opened, clock.today(), months)
    print_table(old, format)
    if apply and len(old):
        confirm(f"Delete {counted(len(old), 'course')} for good?", yes)
        for name in old["course"]:
            opened.delete_course(name)
        say(f"Deleted {counted(len(old), 'course')}. {OLDER_COPIES}")


@commands.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="The zip file, or a folder for it.")] = None,
    out: Out = None,
) -> None:
    """Save the whole workspace as one zip file. The app may keep running."""
    from analytics.course import clock
    from analytics.store.backups import write_backup

    target = file or out or Path()
    if target.is_dir():
        target = _unused(str(target / f"studypath-backup-{clock.today()}"))
    incomplete = _unused(f"{target.with_suffix('')}-incomplete")
    problems = write_backup(workspace(), target, incomplete)
    say(f"Wrote {incomplete if problems else target}")
    if problems:
        raise AnalyticsError("Some courses are missing from it.", " ".join(problems))


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A zip file made by `studypath backup`.")],
    course: Annotated[str | None, typer.Option(help="Only this course.")] = None,
    no_courses: Annotated[
        bool,
        typer.Option("--no-courses", help="Only staff, settings and an audit log that were lost."),
    ] = False,
    yes: Yes = False,
) -> None:
    """Put a backup's courses in place. Courses that it does not hold stay as they are."""
    from analytics.store import backups

    opened = workspace()
    with backups.opened(opened, file, course) as found:
        saved = replace(found, courses={}, whole=False) if no_courses else found
        if replaced := saved.replaces(opened):
            confirm(f"Lose all changes since the backup to {', '.join(replaced)}?", yes)
        staff = backups.restore(opened, saved)
    names = [one.name for one in opened.courses() if one.course_id in saved.courses.values()]
    which = f": {', '.join(names)}" if 0 < len(names) <= 20 else ""
    say(f"Restored {counted(len(names), 'course')}{which}.")
    for place in saved.removed_since:
        say(f"Later erasures and ended links or rights were found in {place}, and still hold.")
    if names and not saved.knows_removals:
        say(
            "The workspace that made this backup was not found. If anyone was erased there after "
            "the newest backup in this folder, erase them again."
        )
    if staff:
        say(f"These staff can sign in again: {', '.join(staff)}.")


def _erase_undone(course: "Course", who: str, yes: bool) -> None:
    from analytics.store import personal_data

    say(f"{who} is in no file now. This erases notes on them, and their full name in other texts.")
    confirm(f"Erase {who} for good from {course.name}?", yes)
    personal_data.erase(course, who, None)
    names = {one.course_id: one.name for one in course.workspace.courses()}
    course.workspace.log("erase", names[course.course_id], "one person")  # it may have held theirs
    say(f"Erased. {OLDER_COPIES}")


def _reach(course: "Course", learner_id: str) -> "Elsewhere":
    """Say where else a person is, before anything is done there."""
    from analytics.people.erasure import elsewhere

    found = elsewhere(course, learner_id)
    for other, member in found.places:
        say(f"Also in “{other.name}”, as {with_id(member.name, member.learner_id)}.")
    for caution in found.cautions:
        say(caution)
    return found


def _unused(stem: str) -> Path:
    """A file that we name ourselves never overwrites one."""
    path, number = Path(f"{stem}.zip"), 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}.zip")
    return path
