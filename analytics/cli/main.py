"""The entry point: gathers the commands, and turns users' errors into one line and exit code 1."""

import gc
import os
import sys
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from analytics import __version__
from analytics.cli import waiting
from analytics.cli.shared import say
from analytics.errors import AnalyticsError
from analytics.loading import load_for_good
from analytics.locations import WORKSPACE_VARIABLE

# The modules of commands, under their headings in --help.
SECTIONS = {
    "Start": ("serve", "demo"),
    "Files and people": ("imports", "sync", "courses"),
    "A class": ("progress", "marks", "recommend", "messages", "styles", "paths"),
    "Outline, learners' links and trials": ("teaching",),
    "School and research": ("stats", "benchmark", "papers"),
    "Privacy, backups and staff": ("privacy", "members"),
}


class _InSections(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Each command with the whole of its first sentence, under its heading."""
        for heading, modules in SECTIONS.items():
            rows = [
                (name, command.get_short_help_str(limit=200))
                for name, command in self.commands.items()
                if command.callback.__module__.rpartition(".")[2] in modules
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)


app = typer.Typer(
    cls=_InSections, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for module in chain(*SECTIONS.values()):
    app.add_typer(import_module(f"analytics.cli.{module}").commands)


@app.callback(invoke_without_command=True)
def studypath(
    context: typer.Context,
    workspace: Annotated[
        Path | None,
        typer.Option(help=f"The folder of courses. Default: ${WORKSPACE_VARIABLE}, or your own."),
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Learning analytics from the files a teacher already has.

    `studypath app` opens the dashboard. `studypath COMMAND --help` explains a command.
    """
    if workspace:
        os.environ[WORKSPACE_VARIABLE] = str(workspace.expanduser().resolve())
    if context.invoked_subcommand is None:
        print(f"studypath {__version__}" if version else context.get_help())


def run(arguments: list[str]) -> int:
    try:
        return app(_workspace_first(arguments), "studypath", standalone_mode=False) or 0
    except AnalyticsError as error:
        say(str(error))
    except typer.TyperException as error:
        say(f"{error.format_message().rstrip('.')}. Add --help to see the options.")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"{error.filename or 'A file'}: {error.strerror}. Check the path, then try again.")
    except typer.Abort:
        say("Stopped.")
    return 1


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    if not sys.argv[1:] or {"--help", "--version", "app"} & set(sys.argv):
        sys.exit(run(sys.argv[1:]))
    with waiting.shown():
        load_for_good("analytics.store.workspace")
        gc.set_threshold(20_000)  # or a command that lists a whole school mostly sweeps for garbage
        sys.exit(run(sys.argv[1:]))


def _workspace_first(arguments: list[str]) -> list[str]:
    """Let --workspace stand after the command too, where people tend to put it."""
    for at, word in enumerate(arguments):
        if word == "--workspace" or word.startswith("--workspace="):
            end = at + (1 if "=" in word else 2)
            if end <= len(arguments):
                return arguments[at:end] + arguments[:at] + arguments[end:]
    return arguments
