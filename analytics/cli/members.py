"""Commands for a school's server: who may sign in, and what they did."""

from typing import Annotated

import typer

from analytics.cli.shared import Format, FormatOption, print_table, say, workspace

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
    """Let someone sign in, or give them more. A newcomer is a teacher unless --role says not."""
    from analytics.store.members import members, set_member

    opened = workspace()
    now = members(opened).set_index("email").to_dict("index").get(email.strip().lower(), {})
    role = role or now.get("role", "teacher")
    if names is None:
        names = role == "administrator" and now.get("sees_names", False)
    set_member(opened, email, role, [*now.get("courses", []), *(course or [])], sees_names=names)
    say(f"{email} can sign in as {role}.")


@commands.command()
def revoke(
    email: Email,
    course: Annotated[str | None, typer.Option(help="Take away only this course.")] = None,
) -> None:
    """Take away someone's access. It holds from their next click."""
    from analytics.store.members import members, remove_member, set_member

    opened = workspace()
    now = members(opened).set_index("email").to_dict("index").get(email.strip().lower())
    if now and course:
        left = set(now["courses"]) - {opened.course(course).name}
        set_member(opened, email, now["role"], left, sees_names=now["sees_names"])
    else:
        remove_member(opened, email)
    say(f"{email} can no longer open {course or 'StudyPath'}.")


@commands.command()
def audit(format: FormatOption = Format.table) -> None:
    """Print the audit log, newest first."""
    from analytics.store.members import audit_log

    print_table(audit_log(workspace()), format)
