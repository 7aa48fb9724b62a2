"""Commands that compare: courses side by side, gaps, groups on any measure, and surveys."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from analytics.cli.shared import (
    AsOf,
    CourseName,
    Decimal,
    Format,
    FormatOption,
    open_course,
    open_view,
    print_table,
    say,
    workspace,
    write_file,
)
from analytics.errors import AnalyticsError, NotEnoughData

commands = typer.Typer()

Test = Literal["welch", "student", "mann-whitney", "paired"]
# A terminal has no room for every column; CSV and JSON have them all.
COHORTS_BRIEF = (
    "course", "status", "data_through", "week", "learners", "started", "active", "on_pace",
    "on_pace_earlier", "completed", "withdrawn", "waiting", "behind", "pass_rate", "average",
    "attendance", "concern",
)  # fmt: skip
COMPARE_BRIEF = 15  # the first columns


@commands.command()
def cohorts(
    term: Annotated[str | None, typer.Option(help="Only this term's courses.")] = None,
    subject: Annotated[str | None, typer.Option(help="Only this subject's courses.")] = None,
    group: Annotated[str | None, typer.Option(help="Only this roster group of each.")] = None,
    week: Annotated[int | None, typer.Option(min=1, help="Show each as at this week.")] = None,
    running: Annotated[bool, typer.Option("--running", help="Leave out those that ended.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write the board's PDF here instead.")] = None,
    school: Annotated[str | None, typer.Option(help="The school's name, to head it.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Compare all courses, each beside its earlier term, and say which need a look.

    Example: studypath cohorts --running --out board.pdf
    """
    from analytics import cohorts as courses
    from analytics.course import clock

    chosen, today = courses.Selection(term, subject, group, week, running), clock.today()
    if out:
        from analytics.cohorts.board import board_report

        write_file(out, board_report(workspace(), chosen, today, school))
        return
    every = courses.cohorts(workspace())
    table = courses.cohort_table(every, chosen, today)
    say(" ".join([courses.headline(table), *courses.loose_ends(table)]))
    if table["pass_rate"].count():
        say(courses.pass_meaning(courses.select(every, chosen, today)))
    if table["simulated"].any():
        say("Some of these courses are simulated: theirs are not real learners.")
    for problem in table["problem"].dropna():
        say(problem)
    if format is Format.table:
        table = courses.by_concern(table)[list(COHORTS_BRIEF)]
    print_table(table, format)


@commands.command()
def gaps(
    course: Annotated[list[str] | None, typer.Option(help="Only these courses.")] = None,
    by: Annotated[list[str] | None, typer.Option(help="Only these class-list columns.")] = None,
    term: Annotated[str | None, typer.Option(help="Only this term's courses.")] = None,
    subject: Annotated[str | None, typer.Option(help="Only this subject's courses.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Compare each group of learners with their classmates, over many courses.

    Example: studypath gaps --by gender
    """
    from analytics import cohorts as courses
    from analytics.cohorts import gaps as pooled
    from analytics.cohorts.gap_words import gaps_headline
    from analytics.course import clock

    school = workspace()
    every = courses.cohorts(school)
    among = courses.select(every, courses.Selection(term, subject), clock.today())
    found = pooled.gaps(school, every, pooled.named_courses(school, among, course or ()), by or ())
    units = "A gap in `average` is in points. The others are shares: 0.05 is 5 points."
    for sentence in (gaps_headline(found.table), *found.notes, units):
        say(sentence)
    print_table(found.table.loc[:, :"against"] if format is Format.table else found.table, format)


@commands.command()
def compare(
    file: Annotated[Path | None, typer.Argument(help="Any table, a row per learner.")] = None,
    course: Annotated[list[str] | None, typer.Option(help="A course, or several.")] = None,
    by: Annotated[
        str | None, typer.Option(help="The column of groups; for several courses, course or term.")
    ] = None,
    measure: Annotated[list[str] | None, typer.Option(help="What to compare them on.")] = None,
    test: Annotated[Test | None, typer.Option(help="The test for numbers. Default: welch.")] = None,
    group: Annotated[list[str] | None, typer.Option(help="Only these groups, in order.")] = None,
    survey: Annotated[str | None, typer.Option(help="Compare on each of its questions.")] = None,
    summary: Annotated[
        list[str] | None, typer.Option(help="A group's “MEAN VARIANCE SIZE”. Give two.")
    ] = None,
    finished: Annotated[
        str | None,
        typer.Option(help="If the measures are times: the yes/no column of who finished."),
    ] = None,
    margin: Annotated[
        float, typer.Option(help="The largest gap that counts as none, in standard deviations.")
    ] = 0.25,
    randomised: Annotated[bool, typer.Option("--randomised", help="Assigned at random.")] = False,
    whole_classes: Annotated[
        bool, typer.Option("--whole-classes", help="Each group is a whole class.")
    ] = False,
    decimal: Decimal = None,
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Test whether groups differ. P-values have Holm's correction for all that is compared.

    Example: studypath compare marks.csv --by class --measure exam
    """
    from analytics.compare import (
        StudyDesign,
        compare_by_name,
        compare_typed,
        reporting,
        require_few,
        verdicts,
    )

    if sum(map(bool, (file, course, summary))) != 1:
        raise AnalyticsError(
            "Say what to compare.", "Give a file, or --course, or --summary twice."
        )
    design = StudyDesign(test, margin, tuple(group or ()), randomised, whole_classes)
    if file:
        from analytics.ingest.any_table import compare_table
        from analytics.ingest.reading.plain_table import read_table

        table = read_table(file)
        table.options = replace(table.options, decimal=decimal)
        study = compare_table(table, by, measure or (), design, finished)
    elif summary:
        study = compare_typed(summary, design)
    else:
        require_few(len(course or ()))
        views = [open_view(name, as_of) for name in course or ()]
        study = compare_by_name(views, by, measure or (), survey, design)
    if len(study.measures) > 1:
        say(verdicts.tally(study))
    say(verdicts.measure_sentence(study, verdicts.clearest(study)))
    for caution in verdicts.cautions(study):
        say(caution)
    results = reporting.results(study)
    print_table(results.iloc[:, :COMPARE_BRIEF] if format is Format.table else results, format)


@commands.command()
def surveys(
    course: CourseName,
    survey: Annotated[str | None, typer.Option(help="Only this survey.")] = None,
    questions: Annotated[bool, typer.Option("--questions", help="A row per question.")] = False,
    choices: Annotated[
        bool, typer.Option("--choices", help="A row per option of each multiple-choice question.")
    ] = False,
    metric: Annotated[
        list[str] | None, typer.Option(help="Save a metric and its questions, as “Ease=1-4,7”.")
    ] = None,
    reverse: Annotated[
        str, typer.Option(help="Save which questions are worded the other way, as “2,5”.")
    ] = "",
    scale: Annotated[str, typer.Option(help="Save the scale's ends, as “1-7”.")] = "",
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Sum up a course's surveys. Each metric has its Cronbach's alpha.

    Example: studypath surveys --course 9B --questions
    """
    import pandas as pd

    from analytics.surveys import (
        choice_summary,
        headline,
        metric_summary,
        question_summary,
        reading_notes,
        require_surveys,
        save_typed,
    )

    names = [survey] if survey else require_surveys(open_course(course).view(as_of))
    if metric or reverse or scale:
        if len(names) > 1:
            raise AnalyticsError("Say which survey, with --survey.", f"Choose: {', '.join(names)}.")
        save_typed(open_course(course), names[0], metric or [], reverse, scale)
    view, tables = open_view(course, as_of), {}
    summary = choice_summary if choices else question_summary if questions else metric_summary
    for name in names:
        said = [f"{name}:", headline(view, name), *reading_notes(view, name)]
        if not choices and len(choice_summary(view, name)):
            said.append("--choices counts its multiple-choice answers.")
        try:
            tables[name] = summary(view, name)
        except NotEnoughData as error:  # one survey without ratings must not hide the others
            said.append(str(error))
        say(" ".join(said))
    if not tables:
        raise NotEnoughData("There is nothing to score.", "Try --questions or --choices.")
    print_table(pd.concat(tables, names=["survey"]).reset_index(level="survey"), format)
