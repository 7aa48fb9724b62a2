"""The entry point: gathers the commands, and turns users' errors into one line and exit code 1."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from analytics import __version__
from analytics.cli import waiting
from analytics.cli.shared import say
from analytics.errors import AnalyticsError
from analytics.loading import load_for_good
from analytics.locations import WORKSPACE_VARIABLE

AREAS = (
    "serve", "demo", "imports", "sync", "courses", "progress", "marks", "questions", "attendance",
    "recommend", "paths", "styles", "stats", "benchmark", "papers", "teaching", "messages",
    "person", "privacy", "members",
)  # fmt: skip

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for area in AREAS:
    app.add_typer(import_module(f"analytics.cli.{area}").commands)


@app.callback(invoke_without_command=True)
def studypath(
    context: typer.Context,
    workspace: Annotated[
        Path | None,
        typer.Option(help=f"The folder of courses; else ${WORKSPACE_VARIABLE}, else your own."),
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Learning analytics from the files a teacher already has."""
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
