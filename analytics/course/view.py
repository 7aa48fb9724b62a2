"""The view alone decides who counts and what day it is, and it hides whatever came later."""

import hashlib
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analytics import wording
from analytics.course import columns as col
from analytics.course.audience import OWN_TEACHER, Audience
from analytics.course.cache import cached
from analytics.course.memo import Source
from analytics.course.period import DAY, LeftOut, Period, new_term, teaching_period
from analytics.course.records import Records, records
from analytics.course.settings import CourseSettings, decode, linked_ids
from analytics.errors import AnalyticsError

T = TypeVar("T")
DATED = ("submissions", "question_marks", "attendance", "styles", "answers")
BY_LEARNER = ("learners", "traits", "totals", "outcomes", "extensions", *DATED)


class ViewStore(Protocol):
    """The store's side of a view. A view without one simply keeps nothing."""

    def other_course(self, course_id: str) -> "CourseView | None": ...
    def recall(self, key: str) -> pd.DataFrame | None: ...
    def keep(self, key: str, result: pd.DataFrame) -> None: ...


class HeadCount(NamedTuple):
    learners: int
    enrolled: int


@dataclass(frozen=True, eq=False, repr=False)
class CourseView(Source):
    """A course before `as_of`, without its staff. `columns` says what each table holds."""

    course: str
    now: pd.Timestamp  # in the course's zone; in a replay, the morning that is replayed
    as_of: pd.Timestamp  # a midnight; every event is earlier
    period: Period
    settings: CourseSettings
    learners: pd.DataFrame
    traits: pd.DataFrame
    resources: pd.DataFrame
    events: pd.DataFrame
    uploads: pd.DataFrame
    imports: pd.DataFrame  # all of them, even in a replay
    assessments: pd.DataFrame
    submissions: pd.DataFrame
    totals: pd.DataFrame  # not in a replay, and never for predicting
    outcomes: pd.DataFrame  # likewise
    extensions: pd.DataFrame
    question_marks: pd.DataFrame
    attendance: pd.DataFrame
    styles: pd.DataFrame
    answers: pd.DataFrame
    entries: Mapping[str, pd.DataFrame]  # teachers' decisions, by table
    saved_settings: Mapping[str, str]
    audience: Audience = OWN_TEACHER
    left_out: LeftOut = field(default_factory=LeftOut)
    replay: bool = False  # a date was asked for, so this is not the present
    store: ViewStore | None = None

    def __repr__(self) -> str:
        return f"<CourseView {self.course!r} as of {self.as_of:%Y-%m-%d}>"

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    @cached
    def enrolled(self) -> pd.DataFrame:
        """The learners who have not withdrawn: the ones on every working list."""
        return self.learners[self.learners["withdrawn"].isna()]

    @property
    @cached
    def head_count(self) -> HeadCount:
        return HeadCount(len(self.learners), len(self.enrolled))

    @property
    @cached
    def scores(self) -> pd.DataFrame:
        """Each learner's latest marked attempt at each assessment."""
        marked = self.submissions.dropna(subset="score")
        return marked.drop_duplicates([col.LEARNER, col.ASSESSMENT], keep="last")

    @property
    @cached
    def data_through(self) -> pd.Timestamp | None:
        return self.events["time"].iloc[-1] if len(self.events) else None

    @property
    @cached
    def records(self) -> Records:
        return records(self)

    @property
    @cached
    def good_until(self) -> pd.Timestamp:
        """The next midnight, opening or deadline: until then, no answer depends on the clock."""
        coming = pd.concat([self.resources["opens"], self.resources["due"]])
        return min([self.now.normalize() + DAY, *coming[coming > self.now]])

    @property
    @cached
    def linked(self) -> dict[str, "CourseView"]:
        """Views of the earlier run and of any pooled courses, by id and under pseudonyms."""
        ids = linked_ids(self.settings, self.saved_settings)
        found = {id_: self.store.other_course(id_) for id_ in ids} if self.store else {}
        return {id_: other for id_, other in found.items() if other is not None}

    @property
    @cached
    def earlier(self) -> "CourseView | None":
        """The linked earlier run of this course, as it stood by now."""
        run = self.linked.get(self.settings.earlier_run or "")
        if run is None or run.settings.simulated != self.settings.simulated:  # never pooled
            return None
        run = replace(run, audience=self.audience) if run.audience != self.audience else run
        return run.at(self.as_of) if run.as_of > self.as_of else run

    @property
    @cached
    def fingerprint(self) -> str:
        """A hash of the data and settings, leaving out `entries`, `now` and linked courses."""
        taught = self.period.start, self.period.end, self.period.over
        facts = self.as_of, taught, self.settings, sorted(self.saved_settings.items())
        digest = hashlib.sha256(repr((facts, self.audience)).encode())
        for _, column in self.events.items():
            values = column.cat.codes if column.dtype == "category" else column
            digest.update(np.ascontiguousarray(values).view("uint8").data)
        for name in (*BY_LEARNER, "resources", "assessments", "uploads"):
            digest.update(pd.util.hash_pandas_object(getattr(self, name), index=False).to_numpy())
        return digest.hexdigest()

    def changed_since(self, before: Source) -> set[Hashable]:
        """The clock counts only from `good_until`, and then for the linked courses too."""
        changed = super().changed_since(before)
        in_time = isinstance(before, CourseView) and before.now <= self.now < before.good_until
        return changed - {"now"} if in_time else changed | {"store"}

    def setting(self, kind: type[T]) -> T:
        """The saved settings of any settings dataclass, or its defaults."""
        return decode(kind, self.saved_settings)

    def learner(self, learner_id: str) -> pd.Series:
        """Their row of `learners`, whose `name` attribute is its row number."""
        found = self.learners[self.learners[col.LEARNER] == learner_id]
        if found.empty:
            raise AnalyticsError(
                f"“{self.course}” has no learner with the id “{learner_id}”.",
                "`studypath learners` lists the ids.",
            )
        return found.iloc[0]

    def day(self, when: pd.Timestamp) -> str:
        """A date for a sentence, with its year unless it is near today."""
        return wording.day(when, self.now)

    def remedy(self, adding: str) -> str:
        """Advice for missing records: `adding`, or in a replay to choose a later date."""
        return "Choose a later date, or clear it." if self.replay else adding

    def at(self, as_of: date | str) -> "CourseView":
        """The course on that morning, from what was known before it. The one way into the past."""
        day = midnight(as_of)

        def so_far(table: pd.DataFrame) -> pd.DataFrame:
            later = "time" in table and len(table) and table["time"].max() >= day
            return table[~(table["time"] >= day)].reset_index(drop=True) if later else table

        past = replace(
            self,
            **{name: so_far(getattr(self, name)) for name in DATED},
            entries={name: so_far(table) for name, table in self.entries.items()},
            totals=self.totals[:0],
            outcomes=self.outcomes[:0],
            left_out=replace(self.left_out, late_events=0),
            now=day,
            replay=True,
        )
        return past._before(day, known=day)._this_term()

    def latest(self) -> "CourseView":
        """All that is known today of the present class. Only a course that is over is trimmed."""
        tomorrow = self.now.normalize() + DAY
        term = self._this_term()
        times, last = term.events["time"], term.period.end + DAY
        shown = times.searchsorted(last if term.period.over else max(last, tomorrow + DAY))
        as_of = times.iloc[shown - 1].normalize() + DAY if shown else min(last, tomorrow)
        if not term.records.has_log:  # nothing is trimmed
            shown, as_of = len(times), term.as_of if term.replay else tomorrow
        left_out = replace(term.left_out, late_events=int(term.events["count"][shown:].sum()))
        return replace(term, left_out=left_out)._before(as_of, known=max(as_of, tomorrow))

    def shown(self, day: date | None) -> "CourseView":
        """As a user sees it, today or on a chosen morning. After its end, it stands as it ended."""
        view = self if day is None else self.at(day)
        return view.latest() if day is None or view.period.over else view

    def through_today(self) -> "CourseView":
        """With every term and straggler, and the days since the log ended: for a learner's page."""
        tomorrow = self.now.normalize() + DAY
        return self._before(tomorrow, known=tomorrow).released

    @property
    @cached
    def released(self) -> "CourseView":
        """For what learners and families read: a hidden mark says only that the work is in."""
        marks = self.submissions
        if not marks["hidden"].any():
            return self
        blanked = {name: marks[name].mask(marks["hidden"]) for name in ("score", "percent")}
        return replace(self, submissions=marks.assign(**blanked), totals=self.totals[:0])

    def only(self, learner_ids: Iterable[str]) -> "CourseView":
        """The same course with only these learners. Anonymous answers stay."""
        chosen = pd.Series(list(learner_ids), dtype="str")
        tables = {name: of_learners(getattr(self, name), chosen) for name in BY_LEARNER}
        events = self.events
        if len(tables["learners"]) < len(self.learners):
            ids = events[col.LEARNER].cat.set_categories(tables["learners"][col.LEARNER].array)
            events = events.assign(learner_id=ids)[ids.notna()].reset_index(drop=True)
        entries = {name: of_learners(table, chosen) for name, table in self.entries.items()}
        return replace(self, **tables, events=events, entries=entries)

    def with_period(self) -> "CourseView":
        """A copy whose `period` is worked out again from its records, outcomes and clock."""
        with_outcome = self.enrolled[col.LEARNER].isin(self.outcomes[col.LEARNER]).mean()
        period = teaching_period(self.events, self.settings, self.now, with_outcome, self.records)
        return replace(self, period=period)

    @cached
    def _new_term(self) -> pd.Timestamp | None:
        return new_term(self.events, self.settings)

    def _this_term(self) -> "CourseView":
        """Without the earlier classes of a course that was used again."""
        began = self._new_term()
        if began is None:
            return self.with_period() if self.replay else self
        first, learners = self.events["time"].searchsorted(began), self.learners
        before, since = self.events.iloc[:first], self.events.iloc[first:]
        earlier = _occurs(before[col.LEARNER]) & ~_occurs(since[col.LEARNER])
        earlier &= ~(learners["joined"] >= began).to_numpy()
        if learners["listed"][earlier].mean() < 0.5:  # the class list is the new term's
            earlier &= ~learners["listed"].to_numpy()
        marks, register, questions = self.submissions, self.attendance, self.question_marks
        term = replace(
            self,
            events=since.reset_index(drop=True),
            submissions=marks[~marks["dated"] | (marks["time"] >= began)],
            question_marks=questions[~(questions["time"] < began)],
            attendance=register[~register["dated"] | (register["time"] >= began)],
            left_out=LeftOut(earlier_learners=int(earlier.sum()), new_term=began),
        )
        return term.only(learners[col.LEARNER][~earlier]).with_period()

    def _before(self, as_of: pd.Timestamp, known: pd.Timestamp) -> "CourseView":
        """Events before `as_of`, with the joinings and withdrawals dated before `known`."""
        events = self.events.iloc[: self.events["time"].searchsorted(as_of)]
        # Someone or something that only a later row mentions was not known yet.
        learners = self.learners
        present = _occurs(events[col.LEARNER]) | learners["listed"] & ~(learners["joined"] >= known)
        for name in () if present.all() else DATED:
            present |= learners[col.LEARNER].isin(getattr(self, name)[col.LEARNER].unique())
        resources = self.resources[_occurs(events[col.RESOURCE]) | self.resources["listed"]]
        if len(resources) < len(self.resources):
            ids = events[col.RESOURCE].cat.set_categories(resources[col.RESOURCE].array)
            events = events.assign(resource_id=ids)
        uploads = self.uploads[self.uploads["first"] < as_of]
        withdrawn = learners["withdrawn"].where(lambda day: day < known)
        last = uploads["last"].clip(upper=as_of - pd.Timedelta(seconds=1))
        cut = replace(
            self,
            as_of=as_of,
            learners=learners.assign(withdrawn=withdrawn),
            resources=resources.reset_index(drop=True),
            events=events,
            uploads=uploads.assign(last=last),
        )
        return cut if present.all() else cut.only(learners[col.LEARNER][present])


def of_learners(table: pd.DataFrame, learner_ids: pd.Series) -> pd.DataFrame:
    """The rows that are these learners', or nobody's, numbered anew."""
    if col.LEARNER in table and len(table):
        ids = pa.array(table[col.LEARNER])
        keep = pc.or_(pc.is_in(ids, pa.array(learner_ids)), ids.is_null())
        table = table if pc.all(keep).as_py() else table[np.asarray(keep)]
    return table.reset_index(drop=True)


def midnight(day: date | str) -> pd.Timestamp:
    """Text must be ISO, since pandas would read 03/04/2025 as the fourth of March."""
    try:
        return pd.Timestamp(
            datetime.fromisoformat(day) if isinstance(day, str) else day
        ).normalize()
    except ValueError:
        raise AnalyticsError(f"“{day}” is not a date.", "Write it like 2025-03-04.") from None


def _occurs(ids: pd.Series) -> np.ndarray:
    """For each category, whether any row has it."""
    found = np.zeros(len(ids.cat.categories) + 1, dtype=bool)
    found[ids.cat.codes.to_numpy()] = True
    return found[:-1]
