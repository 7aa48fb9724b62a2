"""Who may see what: which groups are too small to show, and who gets totals only.

Groups that share out a known total give each other away: the total less the groups shown is the
hidden rest. So further groups are hidden until that rest is a large enough group itself.

So do two dates, if the learners counted on them differ by a few. A viewer of totals therefore gets
no replay, and where they are shown earlier weeks, learners join and leave `in_batches`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, NoReturn, ParamSpec, TypeVar, cast

import numpy as np
import pandas as pd

from analytics.course import columns as col
from analytics.errors import NotAllowed, NotEnoughData

if TYPE_CHECKING:
    from analytics.course.view import CourseView

P = ParamSpec("P")
R = TypeVar("R")
# What a view says about the course, as against any learner.
ABOUT_THE_COURSE = frozenset({
    "course", "as_of", "now", "today", "period", "left_out", "replay", "data_through", "settings",
    "setting", "audience", "head_count", "resources", "assessments", "day", "records",
})  # fmt: skip
NO_REPLAY = (
    "A replay needs permission to see individual learners, since the totals of two days can differ "
    "by one of them."
)


@dataclass(frozen=True)
class Audience:
    """Whom a figure is for. A class's own teacher has a `min_group` of 0, which hides nothing."""

    min_group: int = 0
    individuals: bool = True  # else a result may hold no learner's own value, even unnamed

    @property
    def note(self) -> str:
        """To show wherever something may be hidden. It is empty if nothing ever is."""
        if not self.min_group:
            return ""
        return (
            f"Groups of fewer than {self.min_group} learners are hidden outside a teacher's own "
            "class, and so is any group from which they could be worked out."
        )

    def fewest(self, at_least: int = 1) -> int:
        """How many learners a figure must rest on, if it needs `at_least` to mean anything."""
        return max(self.min_group, at_least)

    def too_small(self, size: int) -> bool:
        """Whether a group that stands alone must be hidden. An empty one exposes nobody."""
        return 0 < size < self.min_group

    def require(self, size: int) -> None:
        """Stop an answer that would describe too few learners."""
        if self.too_small(size):
            raise NotEnoughData("There are too few learners to show this.", self.note)

    def to_hide(self, sizes: Sequence[int], *, rest: int = 0) -> set[int]:
        """The positions to hide, of groups that make up one total with `rest` ungrouped learners.

        The smallest go first, and equal sizes together, so that no order gives anything away. The
        rest takes its turn like any group, since another screen may show it as "Unknown".
        """
        counts, least = sorted(size for size in (*sizes, rest) if size), self.min_group
        if not counts or counts[0] >= least:
            return set()
        learners = 0
        for groups, size in enumerate(counts):
            # At either extreme, every hidden group would be known to hold the same number.
            forced = learners in (groups, groups * (least - 1))
            safe = groups > 1 and learners >= least and not forced
            if safe and size >= least and size > counts[groups - 1]:
                return {at for at, other in enumerate(sizes) if other < size}
            learners += size
        return set(range(len(sizes)))

    def hidden(self, sizes: pd.Series, *, rest: int = 0) -> pd.Series:
        """`to_hide`, as a yes or no for each group."""
        chosen = self.to_hide(sizes.tolist(), rest=rest)
        return pd.Series(np.isin(np.arange(len(sizes)), list(chosen)), sizes.index, name="hidden")

    def hide(
        self,
        table: pd.DataFrame,
        *,
        size: str,
        keep: Sequence[str],
        within: str | None = None,
        rest: int = 0,
    ) -> pd.DataFrame:
        """A table of groups with a `hidden` column, where hidden rows are blank but for `keep`.

        The rows make up one total, or one for each value of `within`. Do not sort them by a figure
        beforehand: their order would tell what the blanks do not.
        """
        mask = np.zeros(len(table), dtype=bool)
        if self.min_group:
            totals = table.groupby(within or mask.copy(), sort=False, dropna=False)
            for rows in totals.indices.values():
                mask[rows] = self.hidden(table[size].iloc[rows], rest=rest)
        figures = [name for name in table if name not in (*keep, within)]
        blanked = {name: _nullable(table[name]).mask(mask) for name in figures if mask.any()}
        return table.assign(**blanked, hidden=mask)

    def shown(self, labels: pd.Series) -> pd.Series:
        """Each learner's group, made blank where it is hidden. Pass the unlabelled learners too."""
        sizes = labels.value_counts()
        mask = self.hidden(sizes, rest=int(labels.isna().sum()))
        return labels.mask(labels.isin(sizes.index[mask]))

    def in_batches(self, days: np.ndarray) -> np.ndarray:
        """Course days of joining or leaving, moved earlier until `fewest` learners share each.

        Those who are too few for one batch count from day 0.
        """
        later = np.flatnonzero(days > 0)
        later = later[np.argsort(days[later], kind="stable")]
        size, moved = self.fewest(), np.zeros_like(days)
        if batches := len(later) // size:
            moved[later] = days[
                later[np.minimum(np.arange(len(later)) // size, batches - 1) * size]
            ]
        return moved


OWN_TEACHER = Audience()


class SealedView:
    """What a viewer who may see only totals gets for a view. Only an `aggregate` can read it."""

    def __init__(self, view: "CourseView") -> None:
        self._view = view

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in ABOUT_THE_COURSE:
            raise NotAllowed("This shows individual learners, which needs its own permission.")
        return getattr(self._view, name)

    def at(self, as_of: object) -> NoReturn:
        raise NotAllowed(NO_REPLAY)


def sealed(view: "CourseView") -> "CourseView":
    return cast("CourseView", SealedView(view))


def aggregate(analysis: Callable[P, R]) -> Callable[P, R]:
    """Marks an analysis whose result describes no one learner, and so may read a sealed view.

    It must hide small groups by `view.audience`. The views may come alone or in a list.
    """

    @wraps(analysis)
    def for_any_viewer(*args: P.args, **kwargs: P.kwargs) -> R:
        named: Any = {name: _unsealed(given) for name, given in kwargs.items()}
        result = analysis(*_unsealed(args), **named)
        if isinstance(result, pd.DataFrame) and col.LEARNER in (*result, *result.index.names):
            raise TypeError(f"{analysis.__name__} is no aggregate: it has a row per learner")
        return result

    return for_any_viewer


def _unsealed(given: Any) -> Any:
    if type(given) in (list, tuple):
        return type(given)(map(_unsealed, given))
    return given._view if isinstance(given, SealedView) else given


def _nullable(column: pd.Series) -> pd.Series:
    """Counts stay whole numbers when some are blank."""
    return column.convert_dtypes() if column.dtype.kind in "iub" else column
