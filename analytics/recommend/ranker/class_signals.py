"""What a moment says about each resource and about each learner.

Signals are shares, ages and their logarithms, so that they mean the same in a class of any size.
"""

from itertools import pairwise

import numpy as np
import pandas as pd

from analytics.course import WEEK
from analytics.recommend.matrices import Square, from_pairs
from analytics.recommend.opens import divide, opened_in_earlier_run
from analytics.recommend.ranker.moment import ACTIVE_DAYS, Moment

Named = dict[str, np.ndarray]

WINDOWS = (0, 1, 2, 4, 7, 14, 28)  # days back
KINDS = {
    "content": ("content", "video", "introduction", "overview", "example", "application"),
    "link": ("link",),
    "practice": ("exercise", "test"),
    "assignment": ("assignment",),
    "social": ("forum", "collaboration"),
    "section": ("section", "homepage"),
}
DATES = (-np.inf, -7, 0, 7, 14, np.inf)  # days ahead
LEADS = (-7, -1, 2, 9, 20)  # days
FAR = 60  # days
NEAR = 30  # places in the list


def log_share(share: np.ndarray) -> np.ndarray:
    """Tells 1% from 2% as clearly as 20% from 40%."""
    return np.log(share + np.float32(0.003))


def of_best(values: np.ndarray) -> np.ndarray:
    """The square root of each value's share of the largest in its row."""
    return np.sqrt(divide(values, values.max(axis=-1, keepdims=True, initial=0)))


def mean_by(keys: np.ndarray, values: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
    """The weighted mean of the values with each key from 0 to `size`."""
    return divide(np.bincount(keys, values * weights, size), np.bincount(keys, weights, size))


def listed_after(kind: np.ndarray, fade: float) -> Square:
    """Resources × resources: a fading weight where the second is listed later and of one kind."""
    first, gap = np.nonzero(np.arange(len(kind))[:, None] + np.arange(1, NEAR + 1) < len(kind))
    second = first + gap + 1
    return from_pairs(first, second, len(kind), fade ** (gap + 1) * (kind[first] == kind[second]))


class ClassSignals:
    """`row`, `column` and `age` list the class's first opens, which most signals count."""

    def __init__(self, moment: Moment) -> None:
        self.moment = moment
        self.learners, self.width = moment.age.shape
        self.row, self.column, self.age = moment.opens
        self.active = moment.active.sum()
        self.openers = np.bincount(self.column, minlength=self.width)
        self.active_openers = moment.opened[moment.active].sum(axis=0)
        self.reach = self.active_openers / (self.active + 1)
        self.breadth = np.bincount(self.row, minlength=self.learners)
        self.recency = np.exp(-self.age / WEEK) + 1e-9
        # How many of the class got to a resource before this learner did, on average of late.
        self.lateness = mean_by(self.row, self._share_before(), self.recency, self.learners)
        self.usual_age = mean_by(self.column, self.age, np.ones(len(self.age)), self.width)
        self.after = listed_after(np.zeros(self.width), 0.6)

    def first_opens(self, days: float) -> np.ndarray:
        return np.bincount(self.column[self.age <= days], minlength=self.width)

    def rate(self, after: float, within: float) -> np.ndarray:
        """Of the active learners who had yet to open it, the share who did in a span of days."""
        since = self.first_opens(within)
        return (since - self.first_opens(after)) / (self.active - self.active_openers + since + 3)

    def of_resources(self) -> Named:
        parts = self._trend(), self._openers(), self._lead(), self._neighbours(), self._catalogue()
        return {name: values for part in parts for name, values in part.items()}

    def of_learners(self) -> Named:
        moment, size = self.moment, self.learners
        fresh = {d: np.bincount(self.row[self.age <= d], minlength=size) for d in (2, 7, 28)}
        typical = np.median(self.breadth[moment.active]) if self.active else 0
        dues = moment.days_until(moment.view.assessments["due"])
        shared = {
            "class size": np.log1p(self.active),
            "class pace": np.log(fresh[7].sum() / (self.active + 1) + 0.05),
            "class speeding up": np.log((fresh[2].sum() + 1) / (fresh[7].sum() + 3)),
            "class busier": np.log((fresh[7].sum() + 1) / (fresh[28].sum() + 4)),
            "class together": log_share(self.active / (np.count_nonzero(self.breadth) + 1)),
            "course age": np.log1p(min(np.median(self.age), 2 * FAR)) if len(self.age) else 0,
            "next deadline": np.log1p(dues[dues >= 0].min(initial=FAR)),
            "last deadline": np.log1p((-dues[dues < 0]).min(initial=FAR)),
        }
        return {name: np.full(size, value) for name, value in shared.items()} | {
            "idle": np.log1p(moment.idle.clip(max=2 * ACTIVE_DAYS)),
            "last new": np.log1p(moment.age.min(axis=1, initial=FAR)),
            **{f"new in {days}": np.log1p(count) for days, count in fresh.items()},
            "breadth": np.log((self.breadth + 1) / (typical + 1)),
            "lateness": self.lateness,
        }

    def _trend(self) -> Named:
        spans = pairwise(WINDOWS)
        first = np.zeros(self.width, dtype="float32")
        np.maximum.at(first, self.column, self.age)
        visited = self.moment.visit_age[:, :-1]
        visitors = {days: (visited <= days).sum(axis=0) for days in (2, WEEK)}
        return {
            f"rate {within}": log_share(self.rate(after, within)) for after, within in spans
        } | {
            "rate this week": log_share(self.rate(0, WEEK)),
            "trend 2": of_best(self.first_opens(2)),
            "trend 7": of_best(self.first_opens(WEEK)),
            "reach": self.reach,
            "log reach": log_share(self.reach),
            "popularity": of_best(self.openers),
            "unopened": self.openers == 0,
            "first opened": np.log1p(first.clip(max=4 * FAR)),
            "usually opened": np.log1p(self.usual_age.clip(max=4 * FAR)),
            "visitors 2": log_share(visitors[2] / (self.active + 1)),
            "visitors 7": log_share(visitors[WEEK] / (self.active + 1)),
            "return rate": (visitors[WEEK] - self.first_opens(WEEK))
            / (self.openers - self.first_opens(WEEK) + 3),
        }

    def _openers(self) -> Named:
        """Who opens it. When the mainstream follows the pioneers, its week has come."""
        active = self.moment.active
        found = {}
        for name, trait in (("late", self.lateness), ("broad", self.breadth)):
            standing = np.full(self.learners, 0.5)
            standing[active] = pd.Series(trait[active]).rank().to_numpy() / (self.active + 1)
            for days in (2, WEEK):
                weights = np.exp(-self.age / days)
                total = np.bincount(self.column, weights * (standing[self.row] - 0.5), self.width)
                found[f"{name} openers {days}"] = total / (
                    np.bincount(self.column, weights, self.width) + 1
                )
        return found

    def _lead(self) -> Named:
        """How long after what is in fashion now its openers came to it."""
        fashion = (self.first_opens(WEEK) ** 2)[self.column].astype("float64")
        lead = mean_by(self.row, self.age, fashion, self.learners)[self.row] - self.age
        counted = np.bincount(self.row, fashion, self.learners)[self.row] > 0
        column, lead = self.column[counted], lead[counted]
        total = np.bincount(column, minlength=self.width) + 2
        found = {"lead": np.bincount(column, np.arcsinh(lead / 3), self.width) / total}
        for low, high in pairwise(LEADS):
            within = (lead > low) & (lead <= high)
            found[f"lead {high}"] = np.bincount(column[within], minlength=self.width) / total
        return found

    def _neighbours(self) -> Named:
        """What is happening just before it and just after it in the list, and to its kind."""
        kind, found = self.moment.kind, {}
        facts = np.array([self.rate(0, WEEK), self.reach, np.ones(self.width)], dtype="float32")
        for which, weights in (("", self.after), (" of its kind", listed_after(kind, 0.85))):
            for side, near in (("before", weights), ("after", weights.T)):
                rate, reach, total = facts @ near
                found[f"rate {side}{which}"] = log_share(divide(rate, total))
                found[f"reach {side}{which}"] = divide(reach, total)
        settled = self.usual_age > WEEK
        usual = (np.bincount(kind, settled * self.reach) + 0.3) / (np.bincount(kind, settled) + 1)
        return found | {"reach of its kind": usual[kind]}

    def _catalogue(self) -> Named:
        moment, resources = self.moment, self.moment.resources
        found = {name: resources["kind"].isin(kinds).to_numpy() for name, kinds in KINDS.items()}
        for name in ("opens", "due"):
            days = moment.days_until(resources[name])
            for low, high in pairwise(DATES):
                found[f"{name} before {high}"] = (days >= low) & (days < high)
        then, size = opened_in_earlier_run(moment.view)
        return found | {
            "placed": resources["position"].notna().to_numpy(),
            "required": resources["required"].to_numpy(),
            "earlier run": np.sqrt(then[moment.columns] / (size + 1)),
            "has earlier run": np.full(self.width, then.any()),
        }

    def _share_before(self) -> np.ndarray:
        """For each first open, the share of the class that had opened it on an earlier day."""
        days = np.ceil(self.age).astype("int64")
        days = np.cumsum(np.bincount(days) > 0)[days] - 1  # skipping those on which nothing was new
        span = days.max(initial=0) + 1
        counts = np.bincount(self.column * span + days, minlength=self.width * span)
        counts = counts.reshape(self.width, span)
        before = self.openers[:, None] - counts.cumsum(axis=1) + counts / 2
        return (before[self.column, days] / (self.active + 1)).clip(max=1)
