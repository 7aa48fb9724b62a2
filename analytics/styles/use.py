"""The 16 clusters of how a course is used, for the second paper's method where no style is known.

Four groups of patterns each cut the class in two. They borrow the dimensions' names and signs, so
that clusters are numbered and pooled as styles are, but no pole's name is ever shown for them.
"""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from analytics.course import CourseView, aggregate, cached
from analytics.styles.dimensions import DIMENSIONS, POLES, style_indexes
from analytics.styles.patterns import BAND_SIZE, PATTERNS, LogPattern, standings
from analytics.wording import listed

THIRD = 1 / 6  # of a standing: further from the middle than this is the top or bottom third
FEWEST_PATTERNS = 3  # or all that there are, where a course's log offers fewer
MOST_HABITS = 3
NOTICEABLE = 0.05  # of a group's mean standing


@cached
def sides(view: CourseView) -> pd.DataFrame:
    """A row per row of `view.learners`: each cut's sign and `_strength`, and `cluster` (1-16).

    Graf's rule: each pattern's top third votes for one side, and its bottom third for the other.
    """
    places, columns = standings(view), {}
    for name, (first, second) in POLES.items():
        points_to = [PATTERNS[str(pattern)].points_to.split() for pattern in places]
        turn = np.array([(first in poles) - (second in poles) for poles in points_to])
        turned = (places.to_numpy(dtype="float64") * turn)[:, turn != 0]
        votes = (turned > THIRD).sum(axis=1) - (turned < -THIRD).sum(axis=1)
        given = (~np.isnan(turned)).sum(axis=1)
        lean = np.where(votes == 0, np.nansum(turned, axis=1).round(9), votes)
        enough = given >= np.clip(turned.shape[1], 1, FEWEST_PATTERNS)
        columns[name] = np.where(enough, np.where(lean < 0, -1, 1), np.nan)
        columns[f"{name}_strength"] = np.where(2 * np.abs(votes) < given, "balanced", "")
    table = pd.DataFrame(columns)
    index = style_indexes(table)
    return table.assign(cluster=pd.arrays.IntegerArray(index + 1, mask=index < 0))


def habits(view: CourseView, members: np.ndarray) -> str:
    """What sets these rows of `view.learners` apart: "They read more and skip ahead less"."""
    said = [one.words.format("more" if more else "less") for one, more in _marked(view, members)]
    return f"They {listed(said) or 'are much like the class'}."


def short_name(view: CourseView, members: np.ndarray, taken: Collection[str] = ()) -> str:
    """Such as "Readers": from the most marked of their `habits` whose name is not `taken`."""
    names = [pattern.high if more else pattern.low for pattern, more in _marked(view, members)]
    return min(names, key=lambda name: name in taken, default="Like the class")


def use_label(view: CourseView, numbers: Sequence[int], members: np.ndarray) -> str:
    """Such as "8 (Readers)", for one cluster or several that are pooled."""
    name = cluster_names(view)[numbers[0]] if len(numbers) == 1 else short_name(view, members)
    return f"{'+'.join(map(str, numbers))} ({name})"


@cached
def cluster_names(view: CourseView) -> dict[int, str]:
    """By cluster number. The largest choose first."""
    names: dict[int, str] = {}
    for number, members in sorted(members_of(view).items(), key=lambda pair: -len(pair[1])):
        names[number] = short_name(view, members, names.values())
    return names


def _marked(view: CourseView, members: np.ndarray) -> list[tuple[LogPattern, bool]]:
    """Where they differ most from classmates, a pattern to a topic, and whether by doing more."""
    mean = standings(view).iloc[members].mean().round(9)
    marked = mean[mean.abs() >= NOTICEABLE].sort_values(key=abs, ascending=False, kind="stable")
    marked = marked.groupby(lambda name: PATTERNS[name].topic).head(1).head(MOST_HABITS)
    return [(PATTERNS[str(name)], place > 0) for name, place in marked.items()]


@cached
def members_of(view: CourseView) -> dict[int, np.ndarray]:
    """For each cluster that anyone is in, their rows in `view.learners`."""
    numbers = sides(view)["cluster"].fillna(0).to_numpy()
    return {
        int(number): np.flatnonzero(numbers == number) for number in np.unique(numbers) if number
    }


def is_counted(view: CourseView) -> np.ndarray:
    """Whether each learner counts in the class's styles and clusters: those still enrolled do.

    For a viewer of totals everyone does, as on other screens, or the difference would be a leaver.
    """
    return view.learners["withdrawn"].isna().to_numpy() | (not view.audience.individuals)


@aggregate
@cached
def use_clusters(view: CourseView) -> pd.DataFrame:
    """cluster, name, habits, learners, hidden: each that holds anyone who `is_counted`."""
    counts = is_counted(view)
    rows = [
        (number, cluster_names(view)[number], habits(view, members), counts[members].sum())
        for number, members in members_of(view).items()
        if counts[members].any()
    ]
    table = pd.DataFrame(rows, columns=["cluster", "name", "habits", "learners"])
    rest = counts.sum() - table["learners"].sum()
    table = view.audience.hide(table, size="learners", keep=[], rest=rest)
    return table.sort_values("hidden", kind="stable")


@aggregate
def use_note(view: CourseView) -> str:
    """To stand wherever clusters of use do."""
    note = (
        "Clusters of use come from the log, and are not learning styles. Each is named for how it "
        "differs from equally active classmates."
    )
    if sides(view)[list(DIMENSIONS)].notna().any(axis=1).sum() < 2 * BAND_SIZE:
        note += " With so few learners, they may mostly show who is active."
    return note
