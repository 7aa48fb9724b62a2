"""The command that drafts messages."""

from pathlib import Path
from typing import Annotated

import typer

from analytics.cli import shared
from analytics.cli.shared import AsOf, CourseName, Format, FormatOption, say
from analytics.errors import AnalyticsError
from analytics.wording import counted

commands = typer.Typer()


@commands.command()
def messages(
    course: CourseName,
    missing: Annotated[str | None, typer.Option(help="To those who owe this work.")] = None,
    reason: Annotated[
        str | None, typer.Option(help="To those with this reason, such as quiet, or improved.")
    ] = None,
    learner: Annotated[list[str] | None, typer.Option(help="To this id.")] = None,
    template: Annotated[
        str | None, typer.Option(help="A text file, or the name of a kept template.")
    ] = None,
    keep: Annotated[str | None, typer.Option(help="Keep that file's text under this name.")] = None,
    eml: Annotated[Path | None, typer.Option(help="Also write .eml drafts to this zip.")] = None,
    record: Annotated[bool, typer.Option("--record", help="Record them as contacted.")] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Only take back the contacts that were recorded last.")
    ] = False,
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Draft a message to everyone on the attention list, or to those you choose. Sends nothing."""
    from analytics.messages import drafts, mail, templates

    opened = shared.open_course(course)
    if undo:
        if any((missing, reason, learner, template, keep, eml, record, as_of)):
            raise AnalyticsError("--undo goes with no other option.", "Give only --course.")
        return say(f"Took back {counted(drafts.undo(opened), 'contact')}.")
    if record and as_of:
        raise AnalyticsError("A contact cannot be recorded in the past.", "Leave out --as-of.")
    if keep is not None and template is None:
        raise AnalyticsError("There is no template to keep.", "Add --template FILE.")
    view = shared.open_view(course, as_of)
    kept = templates.on_offer(opened.view())
    text = None
    if template is not None:
        is_kept = template in kept and not Path(template).is_file()
        text = "Subject: " + "\n".join(kept[template]) if is_kept else _read(Path(template))
    prepared = drafts.prepared(view, missing, reason, learner or None, text)
    table = drafts.filled(*prepared)
    for sentence in drafts.cautions(*prepared):
        say(sentence)
    table = table.query("body != ''")
    if keep is not None and text is not None:
        say(f"Kept the template “{templates.keep(opened, keep, templates.parse(text))}”.")
    if eml and len(table):
        shared.write_file(eml, mail.eml_files(table))
    shared.print_table(mail.to_merge(table), format)
    if without := int(table["email"].isna().sum()):
        say(f"There is no usable address for {counted(without, 'learner')}.")
    if table.empty:
        say("There is nobody to write to.")
    elif record:
        drafts.record(opened, list(table["learner_id"]))
        say(f"Recorded {counted(len(table), 'learner')} as contacted. --undo takes that back.")


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise AnalyticsError(
            f"{path} is not UTF-8 text.", "Save it as that, and try again."
        ) from None
