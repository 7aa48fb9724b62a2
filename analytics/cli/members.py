"""Commands for a school's server: who may sign in, and what they did."""

from typing import Annotated

import typer

from analytics.cli.shared import Format, FormatOption, print_table, say, workspace
from analytics.errors import AnalyticsError

commands = typer.Typer()
Email = Annotated[str, typer.Argument(help="The address they sign in with.")]


@commands.command("members")
def list_members(format: FormatOption = Format.table) -> None:
    """List the staff who may sign in."""
    from analytics.store.members import members

    table = members(workspace())
    print_table(table.assign(courses=table["courses"].map("; ".join)), format)


@commands.command()
def grant(
    email: Email,
    role: Annotated[str | None, typer.Option(help="teacher, administrator or researcher.")] = None,
    course: Annotated[list[str] | None, typer.Option(help="A course to add. Repeatable.")] = None,
    names: Annotated[
        bool | None, typer.Option(help="Whether an administrator sees learners' names.")
    ] = None,
) -> None:
    """Let someone sign in, or give them more. Without --role, a newcomer is a teacher."""
    from analytics.store import members

    opened, email = workspace(), members.tidy(email)
    if members.viewer_for(opened, email):
        members.change_member(opened, email, role=role, sees_names=names, give=course or ())
    else:
        members.add_member(opened, email, role or "teacher", course or (), sees_names=bool(names))
    say(f"{email} can sign in as {members.members(opened).set_index('email')['role'][email]}.")


@commands.command()
def revoke(
    email: Email,
    course: Annotated[str | None, typer.Option(help="Take away only this course.")] = None,
) -> None:
    """Take away someone's access. Their open tabs lose it within seconds."""
    from analytics.store import members

    if course is None:
        members.remove_member(workspace(), email)
    else:
        members.change_member(workspace(), email, take=[course])
    say(f"{email} can no longer open {course or 'StudyPath'}.")


@commands.command()
def reset_account(
    email: Annotated[str | None, typer.Argument(help="The address they sign in with.")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="After a change of provider.")] = False,
) -> None:
    """Sign someone out everywhere, and let a new account sign in with their address."""
    from analytics.store import members

    if bool(email) == everyone:
        raise AnalyticsError("Give one address, or --all.")
    opened = workspace()
    for address in [email] if email else members.members(opened)["email"]:
        members.reset_account(opened, address)
        say(f"{address} is signed out, and can sign in with a new account.")


@commands.command()
def audit(format: FormatOption = Format.table) -> None:
    """Print the audit log, newest first."""
    from analytics.store.members import audit_log

    print_table(audit_log(workspace()), format)
