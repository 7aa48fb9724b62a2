"""What a moment says about one learner and one resource together."""

import numpy as np

from analytics.course import WEEK
from analytics.recommend.matrices import ease, product
from analytics.recommend.opens import class_transitions, divide
from analytics.recommend.ranker.class_signals import NEAR, ClassSignals, Named, log_share, of_best
from analytics.recommend.ranker.moment import NEVER

MOST_PEERS = 600  # to compare each learner with, so that time grows only in step with the class
MOST_HISTORIES = 1_200  # in which to count what is opened together
LAGS = (7, 14, 21)  # days back at which a peer may have stood where a learner stands now
# These also count by how they compare with the learner's other candidates.
RELATIVE = ("after latest", "after recent", "peers this week", "forerunners", "opened with", "ease")


class PairSignals:
    """Learns from the class once, and then describes any rows of learners."""

    def __init__(self, common: ClassSignals) -> None:
        self.common, self.moment = common, common.moment
        moment = self.moment
        seen = _floats(
            moment.opened[evenly_spaced(np.flatnonzero(common.breadth > 1), MOST_HISTORIES)]
        )
        moves = class_transitions(moment.view)[moment.columns][:, moment.columns]
        per_mover = 1 / (_floats(moment.opened[common.breadth > 1].sum(axis=0))[:, None] + 3)
        self.onward, self.backward = moves * per_mover, moves.T * per_mover
        self.ease = ease(seen, 10 + len(seen) / 10)
        self.together = product((seen / (seen.sum(axis=0) + 3)).T, _shares(seen))

        self.peers = evenly_spaced(np.flatnonzero(moment.active & (common.breadth > 0)), MOST_PEERS)
        ages = moment.age[self.peers]
        self.peers_opened = _floats(ages < NEVER)
        self.peers_fresh = {days: _floats(ages <= days) for days in (2, WEEK)}
        self.peers_place = _unit(recency_weights(ages, WEEK))
        self.peers_taste = self._taste(self.peers_opened)
        # Each peer again, as they stood in earlier weeks, with what they opened in the next.
        then = np.concatenate([np.where(ages < NEVER, ages - lag, NEVER) for lag in LAGS])
        next_opened = (then <= 0) & (then > -WEEK)
        moved = next_opened.any(axis=1)
        then, self.forerunners = then[moved], np.tile(self.peers, len(LAGS))[moved]
        self.next_opened = _floats(next_opened[moved])
        self.next_open = _floats((then <= 0) | (then >= NEVER))
        self.then_place = _unit(recency_weights(np.where(then > 0, then, NEVER), WEEK))

        self.kinds = _floats(moment.kind[:, None] == np.unique(moment.kind))

    def of_resources(self) -> Named:
        """Where the class is heading, from what it opened in the last few days."""
        lately = {days: self.common.first_opens(days) for days in (2, WEEK)}
        return {f"flow {days}": of_best(count @ self.onward) for days, count in lately.items()}

    def of(self, rows: np.ndarray) -> Named:
        age = self.moment.age[rows]
        seen = _floats(age < NEVER)
        recent = recency_weights(age, WEEK)
        found = self._paths(rows, age, recent) | self._peers(rows, seen, _unit(recent))
        found["opened with"] = 10 * self.together(_shares(seen))
        found["ease"] = self.ease(seen).clip(min=0)
        relative = {f"{name}, of best": of_best(found[name] * (1 - seen)) for name in RELATIVE}
        logs = {name: log_share(values) for name, values in found.items()}
        return logs | relative | self._habits(seen, recent)

    def _paths(self, rows: np.ndarray, age: np.ndarray, recent: np.ndarray) -> Named:
        latest, recent = _shares(recency_weights(age, 0.02)), _shares(recent)
        revisited = _shares(
            recency_weights(self.moment.visit_age[rows, :-1], 2) / _floats(self.common.reach + 0.1)
        )
        return {
            "after latest": latest @ self.onward,
            "after recent": recent @ self.onward,
            "after revisited": revisited @ self.onward,
            "before recent": recent @ self.backward,
            "listed after latest": latest @ self.common.after,
            "listed after recent": recent @ self.common.after,
            "listed before recent": recent @ self.common.after.T,
        }

    def _peers(self, rows: np.ndarray, seen: np.ndarray, place: np.ndarray) -> Named:
        others = rows[:, None] != self.peers
        near = _sharpened(place @ self.peers_place.T * others)
        alike = _sharpened(self._taste(seen) @ self.peers_taste.T * others)
        ahead = _sharpened(place @ self.then_place.T * (rows[:, None] != self.forerunners))
        found = {"forerunners": ahead @ self.next_opened / (ahead @ self.next_open + 0.5)}
        for name, weights in (("peers", near), ("alike", alike)):
            total, have = weights.sum(axis=1, keepdims=True), weights @ self.peers_opened
            fresh = weights @ self.peers_fresh[WEEK]
            found[f"{name} opened"] = have / (total + 0.5)
            found[f"{name} this week"] = fresh / (total - have + fresh + 0.5)
        found["peers lately"] = near @ self.peers_fresh[2] / (near.sum(axis=1, keepdims=True) + 0.5)
        return found

    def _habits(self, seen: np.ndarray, recent: np.ndarray) -> Named:
        reach, usual_age = _floats(self.common.reach), _floats(self.common.usual_age)
        expected = divide(seen.sum(axis=1, keepdims=True), reach.sum()) * (reach @ self.kinds)
        lately = recent @ self.kinds / (recent.sum(axis=1, keepdims=True) + 0.5)
        behind = usual_age - (_shares(recent) @ usual_age)[:, None]
        return {
            "likes its kind": np.log((seen @ self.kinds + 1) / (expected + 1))[:, self.moment.kind],
            "its kind lately": np.sqrt(lately)[:, self.moment.kind],
            "left behind": np.arcsinh(behind / WEEK),
            "unopened before": np.log1p((1 - seen).cumsum(axis=1).clip(max=NEAR)),
            "opened just before": seen @ self.common.after,
            "opened just after": seen @ self.common.after.T,
        }

    def _taste(self, seen: np.ndarray) -> np.ndarray:
        """What sets a learner apart from the class, among the resources now in use."""
        in_use = np.sqrt(self.common.first_opens(4 * WEEK) / (self.common.openers + 1))
        return _unit((seen - _floats(self.common.reach)) * _floats(in_use))


def recency_weights(age: np.ndarray, days: float) -> np.ndarray:
    """Weights that fade over about this many days, from 1 for each learner's latest."""
    behind = (age - age.min(axis=1, keepdims=True, initial=NEVER)) / np.float32(days)
    return np.exp(-behind.clip(max=10)) * ((behind < 10) & (age < NEVER))


def evenly_spaced(rows: np.ndarray, most: int) -> np.ndarray:
    """At most this many, evenly spaced."""
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]


def _sharpened(similar: np.ndarray) -> np.ndarray:
    """Weights of peers: 1 for the nearest, and falling fast."""
    relative = divide(similar, similar.max(axis=1, keepdims=True, initial=0))
    relative *= relative > 0.1
    return np.square(np.square(relative))


def _floats(values: np.ndarray) -> np.ndarray:
    return values.astype("float32")


def _unit(rows: np.ndarray) -> np.ndarray:
    return divide(rows, np.linalg.norm(rows, axis=1, keepdims=True))


def _shares(rows: np.ndarray) -> np.ndarray:
    return divide(rows, rows.sum(axis=1, keepdims=True))
