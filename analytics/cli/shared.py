"""The options that commands share, and how they print."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from analytics.errors import AnalyticsError

if TYPE_CHECKING:
    import pandas as pd

    from analytics.course import CourseView
    from analytics.store.course import Course
    from analytics.store.workspace import Workspace


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def _day(typed: str) -> datetime:
    from analytics.course.view import midnight

    return midnight(typed)


ISO = ["%Y-%m-%d"]
CourseName = Annotated[str, typer.Option("--course", help="The course's name.")]
LearnerId = Annotated[str, typer.Option("--learner", help="The learner's id.")]
AsOf = Annotated[
    datetime | None,
    typer.Option(
        "--as-of", parser=_day, metavar="DATE", help="Use only what happened before this date."
    ),
]
Cores = Annotated[int | None, typer.Option(help="How many cores to use. Default: all.")]
Scheduler = Annotated[str | None, typer.Option(help="A Dask scheduler's address, to run there.")]
Decimal = Annotated[Literal["point", "comma"] | None, typer.Option(help="The file's decimal sign.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.")]
Yes = Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")]

_control = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a name must not steer the terminal


def workspace() -> "Workspace":
    from analytics.store.workspace import Workspace

    return Workspace()


def open_course(name: str) -> "Course":
    return workspace().course(name)


def open_view(name: str, as_of: datetime | None = None) -> "CourseView":
    view = open_course(name).view(as_of)
    if view.settings.simulated:
        say(f"“{view.course}” is simulated: these are not real learners.")
    for sentence in view.left_out.sentences(view.period):
        say(sentence)
    if view.left_out.new_term is not None and not (view.settings.earlier_run or view.replay):
        say("`studypath split` makes a course of each earlier term.")
    return view


def say(message: str) -> None:
    """Print to standard error, so that only tables go to a file or a pipe."""
    print(_control.sub(" ", message), file=sys.stderr)


def print_table(table: "pd.DataFrame", format: Format) -> None:
    from analytics.output import exports

    if format is Format.csv:
        sys.stdout.write(exports.to_csv(table))
    elif format is Format.json:
        print(exports.to_json(table))
    else:
        print(_aligned(table))


def confirm(question: str, yes: bool) -> None:
    if not yes and not (sys.stdin.isatty() and typer.confirm(question, err=True)):
        raise AnalyticsError(f"Nothing was changed. {question}", "Add --yes to go ahead.")


def write_file(path: Path, content: bytes) -> None:
    """Write a file that only its owner can read, since it may describe children.

    A zip or a PDF replaces only one of its kind, so that a slip cannot cost a log or a mark sheet.
    """
    suffix = {b"PK\x03\x04": ".zip", b"%PDF": ".pdf"}.get(content[:4], path.suffix.lower())
    if path.suffix.lower() != suffix and path.is_file() and path.stat().st_size:
        raise AnalyticsError(f"{path} exists, and is no {suffix} file.", "Choose another name.")
    path.touch(mode=0o600)
    path.write_bytes(content)
    say(f"Wrote {path}")


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Yields `report(share_done, doing)`, drawn on standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    console = Console(stderr=True)
    with Progress(*columns, TimeElapsedColumn(), console=console, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda done, doing: bar.update(task, completed=done, description=doing)


def _aligned(table: "pd.DataFrame") -> str:
    """Plain padding: rich takes seconds over the 10,000 rows of a large class's lists."""
    from pandas.api.types import is_bool_dtype, is_float_dtype, is_numeric_dtype

    columns = []
    for name, values in table.items():
        texts = values.map(_rounded) if is_float_dtype(values) else values.astype("str")
        cells = [str(name), *texts.astype("object").where(values.notna(), "")]
        cells = [_control.sub(" ", cell).replace("\n", " ").expandtabs(1) for cell in cells]
        widths = list(map(_width, cells))
        widest, right = max(widths), is_numeric_dtype(values) and not is_bool_dtype(values)
        gaps = zip(cells, (" " * (widest - width) for width in widths), strict=True)
        columns.append([gap + cell if right else cell + gap for cell, gap in gaps])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _width(text: str) -> int:
    """In a terminal's columns: two for a Chinese character, and none for a combining mark."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _rounded(number: float) -> str:
    return f"{number:.3g}" if abs(number) < 1 else f"{number:.2f}".rstrip("0").rstrip(".")
