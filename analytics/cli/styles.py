"""Commands for learning styles: each learner's profile, and a fair test of the model."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from analytics.cli.shared import (
    AsOf,
    CourseName,
    Format,
    FormatOption,
    open_course,
    open_view,
    print_table,
    say,
    workspace,
)
from analytics.styles.settings import Breakpoints, ModelSettings, Reading

if TYPE_CHECKING:
    from analytics.course import CourseView

commands = typer.Typer()

Gender = Annotated[
    bool | None, typer.Option("--gender/--no-gender", help="Whether gender is an input.")
]
BreakpointsOption = Annotated[
    Breakpoints | None,
    typer.Option(help="Where the fuzzy levels of earlier marks change. Default: 35 50 65 80."),
]
Seed = Annotated[int | None, typer.Option(help="The random seed for folds and samples.")]


@commands.command()
def styles(
    course: CourseName,
    as_of: AsOf = None,
    reading: Annotated[
        Reading | None,
        typer.Option(
            help="Who reads the four answers: `ensemble` is the paper's way, and `auto` uses an "
            "ensemble only where it wins on held-out learners."
        ),
    ] = None,
    pool: Annotated[
        list[str] | None, typer.Option(help="Another course to train on. Repeat for several.")
    ] = None,
    gender: Gender = None,
    breakpoints: BreakpointsOption = None,
    seed: Seed = None,
    save: Annotated[
        bool, typer.Option("--save", help="Keep these options as the course's own.")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """List each learner's style and where it comes from.

    A dimension is a signed score where the ILS gave one (positive for Active, Sensing, Visual and
    Sequential), and otherwise just the pole. Without a style, `cluster` is one of use, which `use`
    describes.
    """
    from analytics.styles.inputs import pool_of
    from analytics.styles.prediction import model_choice
    from analytics.styles.profiles import ESTIMATE_NOTE, style_list
    from analytics.styles.questionnaire import has_result
    from analytics.styles.use import use_note

    view = open_view(course, as_of)
    pooled = pool_of(open_course(course), pool) if pool else None
    settings = _settings(
        view, reading=reading, pool=pooled, gender=gender, breakpoints=breakpoints, seed=seed
    )
    if save:
        open_course(course).save(settings)
    table = style_list(view, settings)
    if reading or has_result(view, "short").any():
        say(model_choice(view, settings).why)
    if table["provisional"].any():
        say(ESTIMATE_NOTE)
    if table["use"].notna().any():
        say(use_note(view))
    print_table(table, format)


@commands.command("evaluate-styles")
def evaluate_styles(
    course: Annotated[
        list[str] | None,
        typer.Option(help="Repeat to pool several; by default, all that have labelled learners."),
    ] = None,
    as_of: AsOf = None,
    matrix: Annotated[
        Literal["dimensions", "styles"] | None,
        typer.Option(help="Print the four 2×2 confusion matrices, or the 16×16, instead."),
    ] = None,
    bounds: Annotated[
        bool,
        typer.Option("--bounds", help="Print each dimension's floor, models and ceiling instead."),
    ] = False,
    items: Annotated[
        bool, typer.Option("--items", help="Test the ILS's best 4, 8, 12 and 20 items instead.")
    ] = False,
    gender: Gender = None,
    breakpoints: BreakpointsOption = None,
    seed: Seed = None,
    format: FormatOption = Format.table,
) -> None:
    """Test the style model by cross-validation.

    Its baselines are taking the four answers as given, and guessing the commonest style.
    """
    from analytics.styles.evaluation import evaluate
    from analytics.styles.inputs import as_they_stood, worth_pooling
    from analytics.styles.short_forms import short_forms

    if course:
        first, *others = {one.name: one for one in map(open_course, course)}.values()
        views = [first.view(as_of), *as_they_stood([other.view() for other in others], as_of)]
    else:
        every = as_they_stood([one.view() for one in workspace().courses()], as_of)
        views = worth_pooling(every, items=items)
    own = views[0] if len(views) == 1 else None
    settings = _settings(own, gender=gender, breakpoints=breakpoints, seed=seed)
    if items:
        table, said = short_forms(views, settings.seed), []
    else:
        result = evaluate(views, settings)
        said = [result.headline, result.verdict, result.leakage_warning]
        table = result.by_dimension if bounds else result.summary
        table = result.confusions(by_dimension=matrix == "dimensions") if matrix else table
    simulated = " (simulated: these are not real learners)" if views[0].settings.simulated else ""
    say(f"Trained and tested on {', '.join(view.course for view in views)}{simulated}.")
    for sentence in filter(None, said):
        say(sentence)
    print_table(table, format)


def _settings(view: "CourseView | None", **options: Any) -> ModelSettings:
    """The course's saved settings, changed by the options that were given."""
    saved = view.setting(ModelSettings) if view else ModelSettings()
    return replace(saved, **{name: value for name, value in options.items() if value is not None})
