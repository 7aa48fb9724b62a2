"""Comparing the groups of a course, or whole courses, or whole terms."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from analytics import wording
from analytics.compare import measures, study
from analytics.compare.measures import CourseMeasure, course_measures
from analytics.compare.study import Measure, Study, StudyDesign
from analytics.course import DAY, WEEK, Audience, CourseView, aggregate, cached, col
from analytics.course.calendar import days_gone
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.stats.two_groups import FEWEST_FOR_SPREAD
from analytics.styles.groupings import BY_STYLE, caveat, grouping, groupings

MOST_COURSES = 60  # each one's file is opened


def compare_by_name(
    views: list[CourseView],
    by: str | None,
    names: Sequence[str],
    survey: str | None,
    design: StudyDesign,
) -> Study:
    """One course's groups, or several courses, on the named measures and a survey's questions.

    With neither, it takes the usual measures.
    """
    view, several = views[0], len(views) > 1
    available = shared_measures(views, by or "course") if several else course_measures(view)
    named = [measures.find_measure(available, name) for name in names]
    if survey:
        named += measures.survey_measures(view, survey, questions=True, prefix=f"{survey}: ")
    chosen = tuple({one.title: one for one in named}.values() or measures.usual_measures(available))
    if several:
        return between_courses(views, by or "course", chosen, design)
    if design.test != "paired":
        return within_course(view, by or "group", chosen, design)
    if len(chosen) != 2 or by:
        raise AnalyticsError("A paired test takes --measure twice, and no --by.")
    return before_and_after(view, chosen[0], chosen[1], design)


@aggregate
@cached
def ways_to_group(view: CourseView) -> list[str]:
    """The course's groupings, and `group` too if only a survey's answers give one."""
    given = ["group"] if view.answers["group"].notna().any() else []
    return list(dict.fromkeys(given + groupings(view)))


@aggregate
@cached
def group_names(view: CourseView, by: str) -> list[str]:
    """The groups that this viewer may compare."""
    names = set(view.audience.shown(_labels(view, by)).dropna())
    if by.casefold() == "group":
        given = view.answers.drop_duplicates("response")["group"]
        names |= set(view.audience.shown(given).dropna())
    return wording.in_order(names)


@aggregate
@cached
def ways_to_compare(view: CourseView) -> list[str]:
    """Those of `ways_to_group` that leave this viewer two groups or more.

    Styles scatter a small class thinly, so they need two groups large enough to test.
    """

    def can_work(by: str) -> bool:
        if by not in BY_STYLE:
            return len(group_names(view, by)) > 1
        sizes = view.audience.shown(_labels(view, by)).value_counts()
        return (sizes >= FEWEST_FOR_SPREAD).sum() > 1

    return list(filter(can_work, ways_to_group(view)))


@aggregate
@cached
def within_course(
    view: CourseView, by: str, chosen: tuple[CourseMeasure, ...], design: StudyDesign
) -> Study:
    """The groups that `by` makes of one course, compared on these measures."""
    labels = _labels(view, by)
    shown, visible = view.audience.shown(labels), group_names(view, by)
    if len(visible) < 2 and labels.nunique() > 1:
        raise NotEnoughData("Too few groups are left to compare.", view.audience.note)
    grouped = []
    for one in chosen:
        rows = one.read(view)
        groups = rows[col.LEARNER].map(shown).astype("str")
        if by.casefold() == "group" and "group" in rows:  # as given with a survey's answers
            given = rows["group"].where(rows[col.LEARNER].map(labels).isna())
            groups = groups.fillna(given.where(given.isin(visible)))
        grouped.append(Measure(one.title, rows.assign(group=groups), one.kind))
    notes = [view.audience.note] if shown.count() < labels.count() else []
    if note := caveat(view, by):
        notes.append(
            f"{note} Such groups may differ in activity just because of how they were formed."
        )
    return study.compare(grouped, design, view.audience).grouped_by(by).noting(*notes)


@aggregate
@cached
def before_and_after(
    view: CourseView, first: CourseMeasure, second: CourseMeasure, design: StudyDesign
) -> Study:
    """Two measures of the same learners. Anonymous answers cannot be paired."""

    def by_learner(one: CourseMeasure) -> Measure:
        rows = one.read(view).dropna(subset=col.LEARNER)
        return Measure(one.title, rows.set_index(col.LEARNER), one.kind)

    both = by_learner(first), by_learner(second)
    return study.compare_paired({"": both}, design, view.audience)


def require_few(courses: int) -> None:
    if courses > MOST_COURSES:
        raise AnalyticsError(
            f"That is {courses:,} courses, and at most {MOST_COURSES} can be compared at once.",
            "Choose one subject.",
        )


@aggregate
def shared_measures(views: list[CourseView], by: str) -> list[CourseMeasure]:
    """The measures that at least two of these courses, terms or subjects have."""
    days = _common_days(views)
    offered = [
        {title: one for view in side for title, one in _offered(view, days).items()}
        for side in _sides(views, by).values()
    ]
    every = {title: one for side in offered for title, one in side.items()}
    return [one for title, one in every.items() if sum(title in side for side in offered) > 1]


@aggregate
def between_courses(
    views: list[CourseView], by: str, chosen: Sequence[CourseMeasure], design: StudyDesign
) -> Study:
    """Whole courses, or their terms or subjects, compared. A learner in two counts twice."""
    days = _common_days(views) if any(one.grows for one in chosen) else None
    courses = [(name, view) for name, side in _sides(views, by).items() for view in side]
    # One blank row keeps a side named when its courses give nothing.
    blank = pd.DataFrame({"value": [float("nan")], "finished": False})
    notes, pooled = [], []
    for one in chosen:
        parts = []
        for name, view in courses:
            own = _offered(view, days).get(one.title)
            rows = own.read(_after(view, days) if own.grows else view) if own else blank
            if not own:
                notes.append(f"“{view.course}” has no “{one.title}”, and is left out of that.")
            # Left in, a small course would follow from its term less the other courses.
            if view.audience.too_small(rows["value"].count()):
                notes.append(view.audience.note)
                rows = blank
            parts.append(rows.assign(group=name))
        pooled.append(Measure(one.title, pd.concat(parts, ignore_index=True), one.kind))
    if days is not None:
        notes.append(
            f"Progress and activity are counted over each course's first "
            f"{wording.counted(days, 'day')}, since that is as far as one of them has come."
        )
    audience = Audience(individuals=all(view.audience.individuals for view in views))
    return study.compare(pooled, replace(design, whole_classes=True), audience).noting(*notes)


def _sides(views: Sequence[CourseView], by: str) -> dict[str, list[CourseView]]:
    """The courses one by one, or gathered by term or by subject."""
    if by not in ("course", "term", "subject"):
        raise AnalyticsError(
            f"Courses cannot be compared by “{by}”.", "Use course, term or subject."
        )
    sides: dict[str, list[CourseView]] = {}
    for view in {view.course: view for view in views}.values():
        if not (name := view.course if by == "course" else getattr(view.settings, by)):
            raise AnalyticsError(
                f"“{view.course}” has no {by}.", "Give it one under Data › Settings."
            )
        sides.setdefault(name, []).append(view)
    study.chosen_groups(sides, ())
    return sides


def _labels(view: CourseView, by: str) -> pd.Series:
    if by.casefold() == "group" and "group" in ways_to_group(view):
        return view.learners.set_index(col.LEARNER)["group"]
    return grouping(view, by)


def _offered(view: CourseView, days: int | None) -> dict[str, CourseMeasure]:
    """A course's measures by title. Those that grow are the ones that it had after `days`."""
    then = {one.title for one in course_measures(_after(view, days))}
    return {one.title: one for one in course_measures(view) if one.title in then or not one.grows}


def _common_days(views: Sequence[CourseView]) -> int | None:
    """How far the least advanced course has come, unless all are over or about level."""
    begun = [view for view in views if len(view.events)]
    running = [days_gone(view) for view in begun if not view.period.over]
    if not running or all(days_gone(view) - min(running) < WEEK for view in begun):
        return None
    return max(min(running), 1)


@cached
def _after(view: CourseView, days: int | None) -> CourseView:
    """The course as it stood after that many days, if it has gone further."""
    if days is None or view.events.empty or days_gone(view) <= days:
        return view
    if not view.audience.individuals:  # else two such cuts could differ by one who joined
        start, joined = view.period.start, view.learners["joined"]
        batches = view.audience.in_batches((joined - start).dt.days.fillna(0).to_numpy("int64"))
        joined = joined.clip(upper=pd.Series(start + pd.to_timedelta(batches, "D"), joined.index))
        view = replace(view, learners=view.learners.assign(joined=joined, listed=True))
    return view.at(view.period.start + days * DAY)
