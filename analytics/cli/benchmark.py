"""Commands that compare recommenders or risk models, and look up past comparisons."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from analytics.cli.shared import (
    AsOf,
    Cores,
    Format,
    FormatOption,
    Scheduler,
    print_table,
    progress_bar,
    say,
    workspace,
    write_file,
)
from analytics.errors import AnalyticsError, NotEnoughData

if TYPE_CHECKING:
    from analytics.benchmark import Run

commands = typer.Typer()

ON_SCREEN = ("precision", "recall", "ndcg", "ranking_score", "mae", "coverage", "seconds", "cases")
OF_RISKS = ("auc", "auc_low", "auc_high", "top_tenth", "base", "learners")

Table = Annotated[
    str,
    typer.Option(
        help="summary, differences, ablation, lengths, class_sizes, slices, ratings or fits. "
        "Of early warnings: summary, differences or days."
    ),
]
Export = Annotated[Path | None, typer.Option(help="A folder for CSV, LaTeX and SVG files.")]


@commands.command()
def benchmark(
    course: Annotated[
        list[str] | None, typer.Option(help="Repeat for several. Default: all.")
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(help="A method, or your own as FILE.py:Class. Repeatable. Default: all."),
    ] = None,
    protocol: Annotated[
        str | None,
        typer.Option(help="next-week (default), last-fifth, random-links or early-warning."),
    ] = None,
    top: Annotated[int | None, typer.Option(help="Items in each list. Default: 5.")] = None,
    metric: Annotated[
        str | None, typer.Option(help="ndcg (default), precision, recall or ranking_score.")
    ] = None,
    cutoff: Annotated[
        list[str] | None, typer.Option(help="A date or a day of the course. Repeat for several.")
    ] = None,
    hold_out: Annotated[
        str | None, typer.Option(help="For early warnings: course, time or learners.")
    ] = None,
    repeats: Annotated[int | None, typer.Option(help="Random splits. Default: 10.")] = None,
    no_tune: Annotated[bool, typer.Option("--no-tune", help="Keep baselines' defaults.")] = False,
    ablate: Annotated[
        str | None,
        typer.Option(help="The method to try without groups: style-cluster, adaptive or none."),
    ] = None,
    by: Annotated[str | None, typer.Option(help="Group by this column, not by style.")] = None,
    shuffles: Annotated[int | None, typer.Option(help="Shuffled groupings. Default: 8.")] = None,
    learner_curve: Annotated[
        bool, typer.Option("--learner-curve", help="Also run on smaller samples of the class.")
    ] = False,
    seed: Annotated[int | None, typer.Option(help="The random seed. Default: 0.")] = None,
    as_of: AsOf = None,
    repeat: Annotated[
        str | None, typer.Option(help="A run's id or record: do it again, and compare.")
    ] = None,
    table: Table = "summary",
    export: Export = None,
    per_learner: Annotated[
        bool, typer.Option("--per-learner", help="Export learners' rows, lists and splits too.")
    ] = False,
    cores: Cores = None,
    scheduler: Scheduler = None,
    format: FormatOption = Format.table,
) -> None:
    """Compare recommenders or risk models on held-out data. It saves a record of the run.

    Example: studypath benchmark --course AAA-2013J --method adaptive --method cf
    """
    from analytics import benchmark as bench
    from analytics.benchmark import records
    from analytics.benchmark.contestants import load_own
    from analytics.benchmark.records import repeat_differences
    from analytics.benchmark.settings import EARLY_WARNING
    from analytics.jobs import Workers

    if per_learner and not export:
        raise AnalyticsError("--per-learner needs somewhere to write.", "Add --export FOLDER.")
    if export:
        export.mkdir(parents=True, exist_ok=True)
    own = dict(load_own(name) for name in method or () if ".py" in name)
    ours = tuple(name for name in method or () if ".py" not in name)
    typed = {
        "methods": (*ours, *own) or None, "protocol": protocol, "top": top, "metric": metric,
        "cutoffs": tuple(cutoff or ()) or None, "repeats": repeats, "by": by, "ablate": ablate,
        "shuffles": shuffles, "seed": seed, "as_of": as_of and f"{as_of:%Y-%m-%d}",
        "tune": False if no_tune else None, "learner_curve": learner_curve or None,
        "hold_out": hold_out,
    }  # fmt: skip
    chosen: dict[str, Any] = {name: value for name, value in typed.items() if value is not None}
    options: dict[str, Any] = {"own": own, "keep_cases": per_learner}
    options["workers"] = Workers(cores, scheduler)

    here = workspace()
    first = records.find(here, repeat) if repeat else None
    if first and (course or ours or set(chosen) - {"methods"}):
        raise AnalyticsError("A repeat has its settings already.", "Leave the others out.")
    # Someone who names a few baselines is not asking about styles.
    if ablate == "none" or (method and "style-cluster" not in ours and not (ablate or by)):
        chosen["ablate"] = None
    if protocol == EARLY_WARNING and not ours:  # a model alone has no baseline
        chosen.pop("methods", None)
    settings = first.settings if first else bench.Settings(**chosen)
    settings.require_table(table)
    courses = list({c.name: c for c in map(here.course, course or here.course_names())}.values())
    if not courses:
        raise NotEnoughData("There is no course yet.", "Import a log, or run `studypath demo`.")
    with progress_bar() as report:
        if first:
            run = bench.repeat(here, first, report=report, **options)
        else:
            run = bench.benchmark(courses, settings, report=report, **options)

    records.save(here, run)
    _present(run, table, export, format)
    if export and per_learner:
        _export_learners(run, export)
    if first and (found := repeat_differences(first, run)):
        raise AnalyticsError(" ".join(found))
    say(
        f"The numbers are the same as those of run {first.run_id}."
        if first
        else f"Saved. To repeat it: studypath benchmark --repeat {run.run_id}"
    )


@commands.command()
def runs(
    run: Annotated[str | None, typer.Argument(help="A run's id or record, to show it.")] = None,
    table: Table = "summary",
    export: Export = None,
    format: FormatOption = Format.table,
) -> None:
    """List the saved benchmark runs, or show or export one without running it again.

    Example: studypath runs 20250331-101500-9f3a --table differences
    """
    from analytics.benchmark import records

    if run:
        _present(records.find(workspace(), run), table, export, format)
    elif export:
        raise AnalyticsError("Say which run to export.", "`studypath runs` lists them.")
    else:
        print_table(records.run_list(workspace()), format)


def _present(run: "Run", table: str, export: Path | None, format: Format) -> None:
    from analytics.benchmark import sentences as words
    from analytics.benchmark.contestants import UPOD_ASSUMED

    rows = run.table(table)
    if table == "summary" and format is Format.table:
        shown = OF_RISKS if run.settings.early_warning else ON_SCREEN
        rows = rows[["course", "method", *shown]].round(3)
    print_table(rows, format)
    for result in run.results:
        verdicts = (
            words.styles_verdict(result, run.settings),
            words.best_method(result, run.settings),
        )
        lines = [words.data_card(result, run.settings), *verdicts]
        lines += words.cautions(result, run.settings)
        say("\n  ".join([f"\n{result.course}", *filter(None, lines)]))
    if run.skipped:
        say(f"\n{words.left_out(run)}")
    say(f"\nupod: {UPOD_ASSUMED}" if "upod" in run.settings.methods else "")
    if export:
        from analytics.benchmark.exports import result_files

        _write(export, result_files(run))


def _export_learners(run: "Run", folder: Path) -> None:
    from analytics.benchmark.exports import learner_files

    here = workspace()
    courses = [here.course(result.course) for result in run.results]
    _write(folder, learner_files(run, (course.view(run.settings.as_of) for course in courses)))
    for course in courses:
        here.log("export", course.name, "Benchmark rows per learner")


def _write(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files:
        write_file(folder / name, content)
