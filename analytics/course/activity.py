"""Readings of the log that several analyses share."""

import numpy as np
import pandas as pd

from analytics.course import columns as col
from analytics.course.cache import cached
from analytics.course.period import DAY
from analytics.course.view import CourseView

LONGEST_VISIT_SECONDS = 30 * 60
NEVER = np.datetime64("NaT", "us")


@cached
def first_opens(view: CourseView) -> pd.DataFrame:
    """learner_id, resource_id, time, daily: each learner's first event on each resource."""
    events = view.events
    learner, resource = codes(events)
    width, none = len(view.resources) + 1, np.int32(len(events))
    earliest = np.full((len(view.learners), width), none)
    rows = np.arange(len(events), dtype="int32")
    np.minimum.at(earliest.reshape(-1), learner * width + resource + 1, rows)
    on_resources = earliest[:, 1:]
    first = np.sort(on_resources[on_resources < none])
    return events[[col.LEARNER, col.RESOURCE, "time", "daily"]].take(first).reset_index(drop=True)


@cached
def days_since_opened(view: CourseView) -> np.ndarray:
    """`view.learners` × `view.resources`: days from each first open to `as_of`, or NaN."""
    opens = first_opens(view)
    days = np.full((len(view.learners), len(view.resources)), np.nan)
    days[codes(opens)] = (view.as_of - opens["time"]) / DAY
    return days


@cached
def opened(view: CourseView) -> np.ndarray:
    """`view.learners` × `view.resources`: who has any event on what."""
    return days_since_opened(view) > 0


def codes(events: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each row's number in `view.learners` and in `view.resources` (-1 for none)."""
    return (
        events[col.LEARNER].cat.codes.to_numpy(dtype="int64"),
        events[col.RESOURCE].cat.codes.to_numpy(dtype="int64"),
    )


def learner_rows(view: CourseView, table: pd.DataFrame) -> np.ndarray:
    """Each row's number in `view.learners`, for any table with a learner_id."""
    which, ids = table[col.LEARNER].factorize(use_na_sentinel=False)  # to look each up only once
    return pd.Index(view.learners[col.LEARNER]).get_indexer(ids)[which]


def resource_rows(view: CourseView, table: pd.DataFrame) -> np.ndarray:
    """Each row's number in `view.resources`, or -1, for any table with a resource_id."""
    return pd.Index(view.resources[col.RESOURCE]).get_indexer(table[col.RESOURCE])


def events_since(view: CourseView, days: int) -> pd.DataFrame:
    """The rows of `view.events` in so many days before `as_of`."""
    return view.events.iloc[view.events["time"].searchsorted(view.as_of - days * DAY) :]


def nth_earliest(times: np.ndarray, n: int) -> np.ndarray:
    """The nth earliest time in each row, or NaT where it has fewer."""
    return np.sort(times, axis=1)[:, n - 1] if n else np.full(len(times), NEVER)


@cached
def course_order(view: CourseView) -> pd.DataFrame:
    """`view.resources` with `order` (from 0), `opened_by` and `usually_opened` (the median).

    The catalogue's positions come first; without them, the order in which the class got there.
    """
    opens = first_opens(view).groupby(col.RESOURCE, observed=False)["time"]
    resources = view.resources.assign(
        opened_by=opens.size().to_numpy(), usually_opened=opens.median().to_numpy()
    )
    ordered = resources.sort_values(["position", "usually_opened", "opens"], kind="stable")
    return resources.assign(order=pd.Series(np.arange(len(ordered)), index=ordered.index))


def rows_in(run: CourseView, view: CourseView) -> np.ndarray:
    """For each of `view.resources`, its row in another run of the course, or -1.

    Resources match by title, else by id, since copying a course often gives them new ids.
    """
    by_title, by_id = (
        pd.Index(run.resources[name]).get_indexer(view.resources[name])
        for name in ("title", col.RESOURCE)
    )
    return np.where(by_title >= 0, by_title, by_id)


def is_material(resources: pd.DataFrame) -> pd.Series:
    """Whether each resource is something to study, as a home page or a deleted item is not."""
    return ~resources["deleted"] & (resources["kind"] != "homepage")


@cached
def announced(view: CourseView) -> np.ndarray:
    """The resources that a teacher has named, placed or dated, and so may be offered unopened.

    A platform's bare list of ids, such as OULAD's, includes what is still hidden. Those count as
    released only once somebody has opened them.
    """
    resources = view.resources
    pairs = zip(resources["title"].tolist(), resources[col.RESOURCE].tolist(), strict=True)
    bare = pd.Series([title.endswith(id_) for title, id_ in pairs], resources.index, dtype=bool)
    placed = resources[["position", "lesson", "opens", "url"]].notna().any(axis=1)
    return (resources["listed"] & (placed | resources["required"] | ~bare)).to_numpy(dtype=bool)


@cached
def seconds_spent(view: CourseView) -> pd.Series:
    """For each event: its logged duration, else the gap to the learner's next, up to 30 minutes.

    Blank for daily totals and for a learner's last event, where the log cannot tell.
    """
    events = view.events
    following = events.groupby(col.LEARNER)["time"].shift(-1).to_numpy()
    gap = (following - events["time"].to_numpy()) / np.timedelta64(1, "s")
    gap = np.where(events["daily"], np.nan, gap.clip(max=LONGEST_VISIT_SECONDS))
    logged = events["duration_seconds"].to_numpy("float64", na_value=np.nan)
    return pd.Series(np.where(np.isnan(logged), gap, logged), events.index)
