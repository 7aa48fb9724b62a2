"""Are we on pace? The class's curves beside its plan and last term's."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from analytics import wording
from analytics.course import DAY, WEEK, CourseView, aggregate, cached, col
from analytics.course.calendar import data_end
from analytics.errors import NotEnoughData
from analytics.progress import curves
from analytics.progress.absence import collapse
from analytics.progress.completion import learner_completion, lessons, require_core, require_log
from analytics.progress.core import course_core
from analytics.progress.stalls import who_stalled
from analytics.styles.groupings import WHOLE_CLASS, grouping

PLAN, PREVIOUS, UNKNOWN = "Plan", "Last term", "Unknown"
STOPPED_TOO = "What is expected goes by the class and stopped with it, so pace says little here."


def labels_by(view: CourseView, by: str | None) -> pd.Series | None:
    """Whoever has no label makes a group of their own, so that the groups add up to the class."""
    return None if by is None else grouping(view, by).fillna(UNKNOWN)


@aggregate
@cached
def group_sizes(view: CourseView, by: str | None = None) -> pd.Series:
    """Of the groups that may be shown."""
    sizes = activity_lines(view, by).groupby("group", sort=False)["learners"].first()
    return sizes if by else sizes[:1]


@aggregate
@cached
def summary(view: CourseView, by: str | None = None) -> pd.DataFrame:
    return curves.completion_summary(view, labels_by(view, by))


@dataclass(frozen=True)
class Outlook:
    """How the class stands, and as much of its `Core` as a viewer of totals may know."""

    sentence: str
    definition: str
    anyone_finished: bool
    can_finish: bool
    verb: str
    keeping_up: str | None  # the column of `summary` to report; none once pace means nothing
    items: int
    needed: int
    lessons: int
    lessons_due: int


@aggregate
@cached
def outlook(view: CourseView) -> Outlook:
    [whole], core = summary(view).itertuples(), require_core(view)
    learners = wording.counted(whole.learners, "learner")
    count, state = getattr(whole, core.keeping_up), core.keeping_up.replace("_", " ")
    said = f"{count:,} of {learners} {'is' if count == 1 else 'are'} {state}"
    if view.period.over:
        said = f"{whole.finished:,} of {learners} finished"
    elif core.can_finish:
        some = wording.counted(whole.finished, "has", "have") if whole.finished else "none has"
        said += f", and {some} finished"
    said += f"; {whole.withdrawn:,} withdrew." if whole.withdrawn else "."
    definition = core.definition
    if stopped := collapse(view):
        said = f"{stopped} {said}" if view.period.over and core.is_whole else stopped
        if core.resources["planned"].isna().any():
            definition = f"{STOPPED_TOO} {definition}"
    keeping_up = None if view.period.over or stopped else core.keeping_up
    planned = lessons(view)["planned"]
    sizes = len(core.resources), core.needed, len(planned), int((planned < data_end(view)).sum())
    return Outlook(
        said, definition, bool(whole.finished), core.can_finish, core.verb, keeping_up, *sizes
    )


@aggregate
def assumed_end(view: CourseView) -> str:
    """A caution for a log that simply stops, long ago; else empty."""
    if not view.period.assumed or view.left_out.late_events:
        return ""
    return (
        "The log stops here, so we count the course as over. If it is still running, add a newer "
        "log, or set its Last day under Data › Settings."
    )


@aggregate
def has_pace(view: CourseView) -> bool:
    """A self-paced course may have nothing that half its learners did, and so no pace."""
    require_log(view)
    return not course_core(view).resources.empty


def pace_sentence(view: CourseView) -> str:
    return outlook(view).sentence if has_pace(view) else collapse(view) or activity_sentence(view)


def known_weeks(view: CourseView) -> pd.DataFrame:
    """The whole class's full weeks that a log covers, or failing those the days so far."""
    weeks = activity_lines(view).dropna(subset="active")
    weeks = weeks[weeks["group"] == WHOLE_CLASS]
    full = weeks[weeks["days"] == WEEK]
    return full if len(full) else weeks


def week_words(view: CourseView, week: pd.Series) -> str:
    first, last = map(view.day, (week["first"], week["first"] + (WEEK - 1) * DAY))
    return f"from {first} to {last}" if week["days"] == WEEK else "so far"


def activity_sentence(view: CourseView) -> str:
    weeks = known_weeks(view)
    if weeks.empty:
        return "Nobody has been active since teaching began."
    last = weeks.iloc[-1]
    learners = wording.counted(last["learners"], "learner")
    were = "was" if last["active"] == 1 else "were"
    return f"{last['active']:,} of {learners} {were} active {week_words(view, last)}."


@aggregate
@cached
def activity_lines(view: CourseView, by: str | None = None) -> pd.DataFrame:
    """`weekly_activity` for a grouping; for the whole class, with last term's."""
    return _with_previous(view, by, curves.weekly_activity)


@aggregate
@cached
def finished_lines(view: CourseView, by: str | None = None) -> pd.DataFrame:
    return _with_previous(view, by, curves.finished_by_day)


@aggregate
@cached
def estimate_lines(view: CourseView, by: str | None = None) -> pd.DataFrame:
    return _with_previous(view, by, curves.completion_curves)


@aggregate
@cached
def pace_lines(view: CourseView, by: str | None = None) -> pd.DataFrame:
    """`lessons_at_checkpoints` likewise, and the lessons due by each checkpoint as the plan."""
    table, planned = (
        _with_previous(view, by, curves.lessons_at_checkpoints),
        lessons(view)["planned"],
    )
    if planned.notna().any():
        days = curves.checkpoints(view, until=planned.max())
        due = curves.count_by(days, planned, view.period.start)
        table = pd.concat([table, pd.DataFrame({"group": PLAN, "day": days, "lessons": due})])
    return table.reset_index(drop=True)


@aggregate
@cached
def lesson_time_lines(view: CourseView, by: str | None = None) -> pd.DataFrame:
    return curves.time_per_lesson(view, labels_by(view, by))


def planned_finish(view: CourseView) -> int | None:
    """The day by which enough is due to finish, else the last day of teaching if that was set."""
    core = require_core(view)
    due = core.resources["planned"].dropna().sort_values()
    last = due.iloc[core.needed - 1] if len(due) >= core.needed else view.settings.teaching_end
    return None if last is None else max((pd.Timestamp(last) - view.period.start).days, 0)


@cached
def earlier_by_now(view: CourseView) -> CourseView | None:
    """The earlier run, only as far into its course as this class has come."""
    earlier = view.earlier
    if earlier is None:
        return None
    same_day = earlier.period.start + (data_end(view) - view.period.start)
    return earlier.at(same_day) if same_day < earlier.as_of else earlier


@aggregate
@cached
def difference_sentences(view: CourseView, by: str) -> tuple[str, str]:
    """Whether these groups finish at different rates, and the test that says so, if one can."""
    test = curves.finishing_test(view, grouping(view, by))
    if not test.df or min(test.expected) < 5:  # the usual floor for a chi-square test
        return "Too few have finished in some of these groups to tell whether they differ.", ""
    p = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
    said = "It is not clear whether these groups differ."
    if test.p < 0.05:
        said = "These groups finish at different rates. The groups may not be the cause."
    return said, f"The log-rank test of these groups gives {p}."


def learner_table(view: CourseView) -> pd.DataFrame:
    """`learner_completion` with names, and the resource after which each stalled."""
    table = view.learners[[col.LEARNER, "name"]].merge(learner_completion(view))
    return table.assign(stalled_after=who_stalled(view))


def _with_previous(
    view: CourseView, by: str | None, lines: Callable[[CourseView, pd.Series | None], pd.DataFrame]
) -> pd.DataFrame:
    table = lines(view, labels_by(view, by))
    # While the core still grows, the whole of the earlier run would be measured against more.
    earlier = view.earlier if course_core(view).can_finish else earlier_by_now(view)
    if by is not None or earlier is None:
        return table
    try:
        return pd.concat([table, lines(earlier, None).assign(group=PREVIOUS)], ignore_index=True)
    except NotEnoughData:  # an earlier run with no log, or too small to show
        return table
