"""Patterns in a log that may hint at a preference, after Graf, Kinshuk and Liu (2009).

Theirs need expected times and tagged questions, which real exports lack. These need only kinds
of resource and actions. Each is a share of the learner's own activity or a rate per visit, so
that being busy is not mistaken for a style.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.view import CourseView, cached
from analytics.view.activity import codes, course_order, first_opens, is_material, seconds_spent
from analytics.view.words import ACTIONS, KINDS

FEWEST_CLICKS = 5
FEWEST_RESOURCES = 3
LEAP = 3  # a step over more than this many places in the course's order skips ahead


@dataclass(frozen=True)
class Pattern:
    words: str  # reads after "more" or "less"
    points_to: tuple[str, ...]  # the poles that a high value suggests


PATTERNS = {
    "reading": Pattern("use of reading material", ("Reflective", "Intuitive", "Verbal")),
    "reading_choice": Pattern("reading among the things opened", ("Verbal",)),
    "reading_time": Pattern("time on each reading", ("Reflective", "Intuitive", "Verbal")),
    "rereading": Pattern("going back to readings", ("Sensing", "Verbal")),
    "pictures": Pattern("use of videos and pictures", ("Visual",)),
    "picture_choice": Pattern("video and pictures among the things opened", ("Visual",)),
    "examples": Pattern("use of examples and real cases", ("Sensing",)),
    "example_time": Pattern("time on each example", ("Reflective", "Sensing")),
    "theory": Pattern("use of theory", ("Intuitive",)),
    "practice": Pattern("use of exercises and quizzes", ("Active", "Sensing")),
    "exercise_time": Pattern("time on each exercise", ("Active",)),
    "test_time": Pattern("time on each quiz", ("Reflective", "Sensing")),
    "retrying": Pattern("going back to exercises and quizzes", ("Sensing",)),
    "doing": Pattern("attempting and handing in", ("Active",)),
    "group_work": Pattern("use of group activities", ("Active",)),
    "solo_work": Pattern("use of solo activities", ("Reflective",)),
    "forums": Pattern("use of forums", ("Verbal",)),
    "posting": Pattern("posting in forums", ("Active", "Verbal")),
    "listening": Pattern("reading forums without posting", ("Reflective",)),
    "outlines": Pattern("use of overviews and section pages", ("Global",)),
    "outline_time": Pattern("time on each overview", ("Reflective", "Global")),
    "course_page": Pattern("use of the course's front page", ("Global",)),
    "skipping": Pattern("skipping ahead", ("Global",)),
    "backfilling": Pattern("opening things out of order", ("Global",)),
}


@cached
def pattern_values(view: CourseView) -> pd.DataFrame:
    """A row per row of `view.learners` and a column per pattern on which classmates differ.

    Blank where the learner gives no evidence, as is the whole row of one who has done too little.
    """
    events, sorts = view.events, _sorts(view.resources)
    learner, resource = codes(events)
    size, count = len(view.learners), events["count"].to_numpy(dtype="float64")

    def total(chosen: np.ndarray, weights: np.ndarray = count) -> np.ndarray:
        return np.bincount(learner[chosen], weights[chosen], size)

    def acts(*actions: str) -> np.ndarray:
        return np.isin(ACTIONS, actions)[events["action"].cat.codes.to_numpy()]

    # Summing to a learner's pairs with resources first keeps a million events quick.
    pair, pairs = pd.factorize(learner * len(sorts) + resource % len(sorts))
    whose, which = np.divmod(pairs, len(sorts))

    def by_sort(per_pair: np.ndarray) -> pd.DataFrame:
        sums = {name: np.bincount(whose, per_pair * of[which], size) for name, of in _items(sorts)}
        return pd.DataFrame(sums, dtype="float64")

    clicks, opened = by_sort(np.bincount(pair, count)), by_sort(np.ones(len(pairs)))
    values = {
        name: clicks[name] / clicks["material"]
        for name in ("reading", "pictures", "examples", "theory", "practice", "forums")
    }
    values |= {name: clicks[name] / clicks["material"] for name in ("group_work", "solo_work")}
    values |= {name: clicks[name] / clicks["anything"] for name in ("outlines", "course_page")}
    posts = total(acts("post"))
    values |= {
        "reading_choice": opened["reading"] / opened["material"],
        "picture_choice": opened["pictures"] / opened["material"],
        "rereading": clicks["reading"] / opened["reading"],
        "retrying": clicks["practice"] / opened["practice"],
        "doing": total(acts("attempt", "submit")) / clicks["anything"],
        "posting": posts / clicks["anything"],
        "listening": 1 - posts / clicks["forums"].where(clicks["forums"] > 0),
    }
    if not events["daily"].all() or events["duration_seconds"].notna().any():
        seconds = seconds_spent(view).to_numpy()
        spent = by_sort(np.bincount(pair, np.nan_to_num(seconds)))
        each = spent / by_sort(np.bincount(pair, ~np.isnan(seconds)))
        timed = {"reading": "reading", "example": "examples", "outline": "outlines"}
        timed |= {"exercise": "exercises", "test": "tests"}
        values |= {f"{name}_time": each[sort] for name, sort in timed.items()}
    table = pd.DataFrame(values).join(_order_patterns(view))
    enough = (clicks["anything"] >= FEWEST_CLICKS) & (opened["material"] >= FEWEST_RESOURCES)
    table = table.where(enough, axis=0)
    return table[[name for name in PATTERNS if name in table and table[name].nunique() > 1]]


def _items(table: pd.DataFrame) -> list[tuple[str, np.ndarray]]:
    return list(zip(table.columns, table.to_numpy().T, strict=True))


def _sorts(resources: pd.DataFrame) -> pd.DataFrame:
    """What sort of thing each resource is. The added last row is for events outside any."""
    kind = pd.Series([*resources["kind"], "homepage"], dtype="str")
    formats = pd.Series([*resources["format"], None], dtype="str")
    kind = kind.where(kind.isin(KINDS), "content")  # most of what is unlabelled is files and pages

    def tagged(word: str) -> pd.Series:
        return formats.str.contains(word, regex=False)

    pictures = tagged("visual") | ((kind == "video") & ~tagged("verbal"))
    texts = kind.isin(["content", "introduction", "link", "glossary"])
    return pd.DataFrame(
        {
            "anything": True,
            "material": kind != "homepage",
            "course_page": kind == "homepage",
            "outlines": kind.isin(["overview", "section"]),
            "reading": (texts | tagged("verbal")) & ~pictures,
            "pictures": pictures,
            "examples": kind.isin(["example", "application"]) | tagged("concrete"),
            "theory": tagged("abstract"),
            "practice": kind.isin(["exercise", "test"]),
            "exercises": kind == "exercise",
            "tests": kind == "test",
            "forums": kind == "forum",
            "group_work": (kind == "collaboration") | tagged("group"),
            "solo_work": tagged("solo"),
        }
    )


def _order_patterns(view: CourseView) -> pd.DataFrame:
    """Of each learner's steps to something new, the shares that leap ahead and that go back.

    What was opened at one time, as in a daily total, is taken to have been opened in order.
    """
    opens = first_opens(view)
    learner, resource = codes(opens)
    steps = pd.DataFrame({"learner": learner, "time": opens["time"].to_numpy()})
    steps["place"] = course_order(view)["order"].to_numpy()[resource]
    steps = steps[is_material(view.resources).to_numpy()[resource]]
    steps = steps.sort_values(["learner", "time", "place"])
    move = steps.groupby("learner")["place"].diff().dropna()
    moves = pd.DataFrame({"skipping": move > LEAP, "backfilling": move < 0})
    return moves.groupby(steps["learner"]).mean()
