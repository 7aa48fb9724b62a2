"""The course's own past weeks, as material to learn from and to be tested on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from analytics.course import DAY, WEEK, CourseView, cached, kept
from analytics.course.activity import days_since_opened
from analytics.errors import AnalyticsError
from analytics.recommend.baselines import STAND_INS
from analytics.recommend.opens import place_in_course
from analytics.recommend.ranker.moment import Moment
from analytics.recommend.ranker.network import Examples, Network, examples, starting_network
from analytics.recommend.ranker.pair_signals import evenly_spaced
from analytics.recommend.ranker.signals import SignalBlock, Signals
from analytics.recommend.ranking import TOP, best, link_matrix, ndcg, opened_in_week

LEARNED = "learned"
MOST_WEEKS = 8
CASES_A_WEEK, ENOUGH_CASES = 200, 800
MOST_WORK = 6_000_000  # the weeks' resources, squared, so that a huge catalogue gets fewer weeks
BATCH, PASSES, MOST_STEPS, RATE = 48, 2, 25, 0.0005
CLEARLY = 1.65  # standard errors by which a simpler method must lead, to serve instead
FEWEST_CASES = 10
# In a course's first weeks everyone opens the same few things, which flatters any method that is
# blind to time. So until this many weeks have been tested, only trending may stand in.
FEWEST_WEEKS = 4


@dataclass(frozen=True, eq=False)
class Week:
    """Learners who opened something new in one week, as they stood at its start."""

    moment: Moment
    rows: np.ndarray  # the learners, as rows of the moment
    block: SignalBlock  # their signals
    truth: np.ndarray  # what they went on to open, by column of the moment

    @property
    def candidates(self) -> np.ndarray:
        return ~self.moment.opened[self.rows]

    def __len__(self) -> int:
        return len(self.truth)


def week_from(
    view: CourseView,
    start: pd.Timestamp,
    most: int,
    by: str | None = None,
    shuffle: int | None = None,
) -> Week | None:
    """The week from `start`, with at most `most` learners. None if nobody opened anything known."""
    moment = Moment(view.at(start))
    truth = link_matrix(moment.view, opened_in_week(view, start))[:, moment.columns]
    rows = evenly_spaced(np.flatnonzero(truth.any(axis=1)), most)
    if not len(rows):
        return None
    try:
        signals = Signals(moment, by, shuffle)
    except AnalyticsError:  # nobody had a label in this grouping yet
        signals = Signals(moment, None, None)
    return Week(moment, rows, signals.of(rows), truth[rows])


def busy_weeks(view: CourseView, latest: int = WEEK) -> Iterator[int]:
    """How many days ago each week with a first open began, going back from `latest` days ago."""
    days = days_since_opened(view)
    weeks = np.unique(np.ceil((days[days > 0] - latest) / WEEK).clip(min=0))
    return (latest + WEEK * int(week) for week in weeks)


@dataclass(frozen=True, eq=False)
class Fit:
    network: Network
    backtest: pd.DataFrame  # nDCG@5: a row per case, indexed by week; a column per method

    @property
    def serving(self) -> str:
        """LEARNED, or the name of a simpler method that clearly did better on this course."""
        if len(self.backtest) < FEWEST_CASES:
            return LEARNED
        leads = self.backtest.sub(self.backtest[LEARNED], axis=0)
        if self.backtest.index.nunique() < FEWEST_WEEKS:
            leads = leads[["trending"]]
        margins = leads.mean() - CLEARLY * leads.sem()
        return str(margins.idxmax()) if margins.max() > 0 else LEARNED


@cached
def without_last_day(view: CourseView) -> CourseView:
    """What the ranker is fitted on, so that a learner's click today finds the fit already kept."""
    return view.at(view.as_of - DAY)


@cached
def fit(view: CourseView, by: str | None, shuffle: int | None) -> Fit:
    """The starting network after it has learned from this course, with its backtest."""
    table = fit_table(without_last_day(view), by, shuffle)
    start = starting_network()
    arrays = table["values"].iloc[: len(start.parameters)]
    parameters = [
        np.array(values, dtype="float32").reshape(like.shape)
        for values, like in zip(arrays, start.parameters, strict=True)
    ]
    backtest = pd.DataFrame(table["values"].iloc[len(parameters) :].to_dict())
    return Fit(replace(start, parameters=parameters), backtest.set_index("week"))


@kept
def fit_table(view: CourseView, by: str | None, shuffle: int | None) -> pd.DataFrame:
    """A row of `values` for each of the network's arrays, then for each column of the backtest."""
    network, rng = starting_network(), np.random.default_rng(0)
    seen: list[Examples] = []
    results = [pd.DataFrame({"week": []})]
    for number, week in enumerate(reversed(_recent_weeks(view, by, shuffle))):
        results.append(_tested(network, week).assign(week=number))
        seen.append(examples(week.block, week.candidates, week.truth, rng))
        data = Examples.joined(seen)
        steps = min(PASSES * len(data) // BATCH + 1, MOST_STEPS)
        network = network.trained(data, rng, steps=steps, batch=BATCH, rate=RATE)
    rows = {f"array {n}": array.ravel() for n, array in enumerate(network.parameters)}
    rows |= {name: column.to_numpy("float32") for name, column in pd.concat(results).items()}
    return pd.DataFrame({"values": pd.Series(rows)})


def _recent_weeks(view: CourseView, by: str | None, shuffle: int | None) -> list[Week]:
    """Latest first. They start on the same weekday as the week to come, so the latest is short."""
    weeks: list[Week] = []
    work = 0
    for days_ago in islice(busy_weeks(view, WEEK - 1), MOST_WEEKS):
        if week := week_from(view, view.as_of - days_ago * DAY, CASES_A_WEEK, by, shuffle):
            weeks.append(week)
            work += len(week.moment.columns) ** 2
        if sum(map(len, weeks)) >= ENOUGH_CASES or work >= MOST_WORK:
            break
    return weeks


def _tested(network: Network, week: Week) -> pd.DataFrame:
    """Each case's nDCG under the ranker, and under the very methods that may stand in for it."""
    view, columns = week.moment.view, week.moment.columns
    methods = {LEARNED: week.block.scored(network.scores, week.candidates)} | {
        name: method().fit(view).scores(week.rows)[:, columns] for name, method in STAND_INS.items()
    }
    place = place_in_course(view)[columns]
    lists = {name: best(scores, week.candidates, place, TOP) for name, scores in methods.items()}
    table = pd.DataFrame({name: ndcg(listed, week.truth) for name, listed in lists.items()})
    return table[~week.candidates.all(axis=1)]  # the simpler methods need a history to go by
