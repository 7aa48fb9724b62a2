"""Patterns in how a learner uses a course, after Graf, Kinshuk and Liu (2009).

Theirs need expected times and tagged questions, which real exports lack. These need only kinds
of resource and actions. Each is a share of the learner's own activity or a rate, never a total.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.activity import codes, course_order, first_opens, is_material, seconds_spent
from analytics.course.vocabulary import ACTIONS
from analytics.styles.dimensions import suited

FEWEST_CLICKS = 5
FEWEST_RESOURCES = 3
FEWEST_CLASSMATES = 5  # with fewer, "more than most" means nothing
BAND_SIZE, MOST_BANDS = 8, 10
LEAP = 3  # a step over more than this many places in the course's order skips ahead
SHARES = (
    "reading", "pictures", "examples", "theory", "practice", "forums", "group_work", "solo_work",
)  # fmt: skip
TIMED = ("reading", "examples", "outlines", "exercises", "tests")


class LogPattern(NamedTuple):
    topic: str  # a description names each topic once
    words: str  # follows "They", with "more" or "less" in its gap
    high: str  # a name for a cluster that does more of it
    low: str
    points_to: str  # the poles that Graf takes a high value to suggest


# fmt: off
PATTERNS = {name: LogPattern(*facts) for name, facts in {
    "reading": ("reading", "read {}", "Readers", "Little reading", "Reflective Intuitive Verbal"),
    "reading_choice": ("reading", "pick readings {} often", "Text first", "Few readings", "Verbal"),
    "reading_time": ("pace", "spend {} time on a reading", "Close readers", "Quick readers",
                     "Reflective Intuitive Verbal"),
    "rereading": ("reading", "reread {}", "Rereaders", "Read once", "Sensing Verbal"),
    "pictures": ("pictures", "use video and pictures {}", "Watchers", "Little video", "Visual"),
    "pictures_choice": ("pictures", "pick video and pictures {} often", "Video first",
                        "Few videos", "Visual"),
    "examples": ("examples", "use examples {}", "Example users", "Few examples", "Sensing"),
    "examples_time": ("pace", "spend {} time on an example", "Long on examples",
                      "Quick on examples", "Reflective Sensing"),
    "theory": ("theory", "use theory {}", "Theory users", "Little theory", "Intuitive"),
    "practice": ("practice", "practise {}", "Practisers", "Little practice", "Active Sensing"),
    "exercises_time": ("pace", "spend {} time on an exercise", "Long on exercises",
                       "Quick on exercises", "Active"),
    "tests_time": ("pace", "spend {} time on a quiz", "Long on quizzes", "Quick on quizzes",
                   "Reflective Sensing"),
    "retrying": ("practice", "repeat practice {} often", "Repeaters", "Few repeats", "Sensing"),
    "doing": ("doing", "try and hand in work {} often", "Doers", "Browsers", "Active"),
    "sampling": ("sampling", "open many things in a day {} often", "Many at once",
                 "A little at a time", "Active"),
    "group_work": ("company", "use group work {}", "Group workers", "Little group work", "Active"),
    "solo_work": ("company", "use solo work {}", "Solo workers", "Little solo work", "Reflective"),
    "forums": ("forums", "use forums {}", "Forum users", "Little forum use", "Verbal"),
    "posting": ("forums", "post in forums {}", "Forum writers", "Few posts", "Active Verbal"),
    "listening": ("forums", "read forums without posting {} often", "Forum readers",
                  "Join in forums", "Reflective"),
    "outlines": ("outlines", "use overviews {}", "Overview users", "Few overviews", "Global"),
    "outlines_time": ("pace", "spend {} time on an overview", "Long on overviews",
                      "Quick on overviews", "Reflective Global"),
    "course_page": ("outlines", "visit the front page {}", "Front page first", "Straight in",
                    "Global"),
    "skipping": ("order", "skip ahead {}", "Jump ahead", "Step by step", "Global"),
    "backfilling": ("order", "go out of order {}", "Own order", "In order", "Global"),
}.items()}
# fmt: on


@cached
def pattern_values(view: CourseView) -> pd.DataFrame:
    """A row per row of `view.learners` and a column per pattern on which classmates differ.

    Blank where the learner gives no evidence, as is the whole row of one who has done too little.
    """
    clicks, opened = _by_sort(view, view.events), _by_sort(view, first_opens(view))
    actions = _by_action(view)
    values = {name: clicks[name] / clicks["material"] for name in SHARES} | {
        "reading_choice": opened["reading"] / opened["material"],
        "pictures_choice": opened["pictures"] / opened["material"],
        "rereading": clicks["reading"] / opened["reading"],
        "retrying": clicks["practice"] / opened["practice"],
        "outlines": clicks["outlines"] / clicks_made(view),
        "course_page": 1 - clicks["material"] / clicks_made(view),
        "doing": (actions["attempt"] + actions["upload"] + actions["submit"]) / clicks_made(view),
        "sampling": opened["material"] / _days_of_new_things(view),
        "posting": actions["post"] / clicks_made(view),
        "listening": 1 - actions["post"] / clicks["forums"].where(clicks["forums"] > 0),
    }
    if not view.events["daily"].all() or view.events["duration_seconds"].notna().any():
        visits = view.events.assign(count=seconds_spent(view)).dropna(subset="count")
        each = _by_sort(view, visits) / _by_sort(view, visits.drop(columns="count"))
        values |= {f"{name}_time": each[name] for name in TIMED}
    table = pd.DataFrame(values).join(_order_patterns(view)).round(9)
    enough = (clicks_made(view) >= FEWEST_CLICKS) & (opened["material"] >= FEWEST_RESOURCES)
    table = table.where(enough, axis=0)
    return table[[name for name in PATTERNS if name in table and table[name].nunique() > 1]]


@cached
def standings(view: CourseView) -> pd.DataFrame:
    """Each pattern as a place among about equally busy classmates, from -0.5 to 0.5.

    Against the whole class the patterns mostly tell busy learners from quiet ones, and every
    comparison of clusters would then be one of effort in disguise.
    """
    if view.events.empty:
        return pd.DataFrame(index=range(len(view.learners)))
    values = pattern_values(view)
    values = values.loc[:, values.count() >= FEWEST_CLASSMATES]
    busyness = clicks_made(view)[values.notna().any(axis=1)]
    bands = min(max(len(busyness) // BAND_SIZE, 1), MOST_BANDS)
    band = ((busyness.rank() - 0.5) * bands // len(busyness)).reindex(values.index).fillna(0)
    peers = values.groupby(band)
    return (peers.rank() - 0.5) / peers.transform("count") - 0.5


def clicks_made(view: CourseView) -> pd.Series:
    """For each row of `view.learners`."""
    return _by_action(view).sum(axis=1)


@cached
def _by_action(view: CourseView) -> pd.DataFrame:
    events, shape = view.events, (len(view.learners), len(ACTIONS))
    cell = codes(events)[0] * len(ACTIONS) + events["action"].cat.codes.to_numpy()
    counts = np.bincount(cell, events["count"].to_numpy(), np.prod(shape))
    return pd.DataFrame(counts.reshape(shape), columns=ACTIONS)


def _by_sort(view: CourseView, events: pd.DataFrame) -> pd.DataFrame:
    """Each learner's total `count` (or rows, without one) on each sort of resource."""
    sorts = _sorts(view)
    # Resources of the same sorts share a column of the tally, which keeps a million events quick.
    mixes, mix_of = np.unique(sorts.to_numpy(), axis=0, return_inverse=True)
    learner, resource = codes(events)
    shape = (len(view.learners), len(mixes))
    tally = np.bincount(
        learner * len(mixes) + mix_of[resource], events.get("count"), np.prod(shape)
    )
    return pd.DataFrame(tally.reshape(shape) @ mixes, columns=sorts.columns, dtype="float64")


@cached
def _sorts(view: CourseView) -> pd.DataFrame:
    """What each resource counts as. An added last row, of nothing, is for events outside any."""
    kind, suits = view.resources["kind"], suited(view.resources)
    sorts = {
        "material": kind != "homepage",
        "outlines": suits["Global"],
        "reading": suits["Verbal"] & ~suits["Visual"],
        "pictures": suits["Visual"],
        "examples": suits["Sensing"],
        "theory": suits["Intuitive"],
        "group_work": suits["Active"],
        "solo_work": suits["Reflective"],
        "practice": kind.isin(["exercise", "test"]),
        "exercises": kind == "exercise",
        "tests": kind == "test",
        "forums": kind == "forum",
    }
    return pd.DataFrame(sorts).reindex(range(len(kind) + 1), fill_value=False)


def _days_of_new_things(view: CourseView) -> np.ndarray:
    opens = first_opens(view)
    days = opens["time"].dt.normalize().groupby(opens[col.LEARNER], observed=False)
    return days.nunique().to_numpy()


def _order_patterns(view: CourseView) -> pd.DataFrame:
    """Of each learner's steps to something new, the shares that leap ahead and that go back.

    What was opened at one time, as in a daily total, is taken to have been opened in order.
    """
    opens = first_opens(view)
    learner, resource = codes(opens)
    place = course_order(view)["order"].to_numpy()[resource]
    steps = np.lexsort((place, opens["time"].to_numpy(), learner))
    steps = steps[is_material(view.resources).to_numpy()[resource[steps]]]
    move, theirs = np.diff(place[steps]), np.diff(learner[steps]) == 0
    moves = pd.DataFrame({"skipping": move > LEAP, "backfilling": move < 0})[theirs]
    return moves.groupby(learner[steps][1:][theirs]).mean()
