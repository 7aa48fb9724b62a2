"""Which courses need a look, and why: beside their earlier term, or else by plain limits."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohorts.cohort import ENDED, NO_DATA, STALE, UNREADABLE
from analytics.cohorts.results import one_point, per_cent

MOST_NAMED = 3
AS_BEFORE = 5  # points: a poor figure is no news if the earlier term's was within this
APART = "; "
Figures = Mapping[str, np.ndarray]


class Sign(NamedTuple):
    words: str  # with the figure
    slip: str  # for the column `behind`
    limit: float | str  # in per cent, or the column that has each course's own
    good: int = 1  # which way is better


SIGNS = {
    "started": Sign("{} started", "fewer started", 80),
    "active": Sign("{} active in the last week", "fewer active", 50),
    "on_pace": Sign("{} on pace", "fewer on pace", 50),
    "withdrawn": Sign("{} withdrawn", "more withdrawn", 20, good=-1),
    "pass_rate": Sign("{} passing", "fewer passing", 70),
    "average": Sign("average mark {}", "lower marks", "pass_mark"),
    "attendance": Sign("attendance {}", "lower attendance", "least_attendance"),
}


def judged(facts: pd.DataFrame, now: Figures, then: Figures) -> pd.DataFrame:
    """behind (on what it is clearly worse than its earlier term), concern (words, worst first)
    and shortfall (how many points its worst figure lies beyond the earlier term or the limit)."""
    behind: list[list[str]] = [[] for _ in facts.index]
    found: list[list[tuple[float, str]]] = [[] for _ in facts.index]
    for name, sign in SIGNS.items():
        # Intervals that do not overlap: a strict rule, since one table makes hundreds of them.
        worse, better = (now, then)[:: sign.good]
        slipped = worse[f"{name}_high"] < better[f"{name}_low"]
        value, before = (figures[name] / one_point(name) for figures in (now, then))
        limit = facts[sign.limit].to_numpy("float64") if isinstance(sign.limit, str) else sign.limit
        fall, short = sign.good * (before - value), sign.good * (limit - value.round())
        poor = (short > 0) & ~(fall <= AS_BEFORE)
        if name in ("started", "active", "on_pace"):  # nobody is late in a course's first days
            poor &= facts["week"].to_numpy("float64") > 1
        # Activity always fades in a course's last days, and no two terms end alike.
        counts = ~facts["at_end"].to_numpy(bool) if name == "active" else True
        for row in np.flatnonzero((slipped | poor) & counts):
            words = sign.words.format(per_cent(now[name][row], name))
            if fall[row] > 0:
                way = "down" if sign.good > 0 else "up"
                words += f", {way} from {per_cent(then[name][row], name)}"
            found[row].append((fall[row] if fall[row] > 0 else short[row], words))
            behind[row] += [sign.slip] if slipped[row] else []
    stopped = facts["stopped"].to_numpy("float64")
    for row in np.flatnonzero(2 * stopped >= now["enrolled"]):
        found[row].append((100, f"{stopped[row]:,.0f} of {now['enrolled'][row]:,.0f} have stopped"))
    worst = [sorted(theirs, key=lambda one: -one[0]) for theirs in found]
    return pd.DataFrame(
        {
            "behind": pd.array([", ".join(slips) for slips in behind], dtype="str"),
            "concern": pd.array(
                [APART.join(w for _, w in theirs) for theirs in worst], dtype="str"
            ),
            "shortfall": np.array([theirs[0][0] if theirs else 0 for theirs in worst], "float64"),
        }
    )


def by_concern(table: pd.DataFrame) -> pd.DataFrame:
    """Concerns first, running courses before ended ones; then missing data; the rest by name."""
    fine = table["concern"] == ""
    keys = (~_quiet(table), -table["shortfall"], (table["status"] == ENDED) & ~fine, fine)
    return table.iloc[np.lexsort([key.to_numpy() for key in keys])]


def headline(table: pd.DataFrame) -> str:
    """Which courses need a look."""
    if table.empty:
        return "No course fits this choice."
    worst = by_concern(table).query("concern != ''")
    if len(worst):
        named = worst["course"] + " (" + worst["concern"].str.partition(APART)[0] + ")"
        needs = "needs" if len(worst) == 1 else "need"
        courses = wording.counted(len(table), "course")
        return f"{len(worst):,} of {courses} {needs} a look: {_some(named)}."
    if not (judgeable := int(can_be_judged(table).sum())):
        return "There are no figures to judge a course by yet."
    rest = len(table) - judgeable
    lacking = f" ({rest:,} {'has' if rest == 1 else 'have'} no figures to show)" if rest else ""
    return f"No course stands out{lacking}."


def loose_ends(table: pd.DataFrame) -> list[str]:
    """Whose data are missing, and how many flags wait."""
    said = []
    if len(quiet := table["course"][_quiet(table)]):
        said.append(f"No recent data from {_some(quiet)}.")
    if waiting := int(table["waiting"].sum()):
        flags = f"{wording.counted(waiting, 'flag')} {'has' if waiting == 1 else 'have'}"
        where = _some(table["course"][table["waiting"].fillna(0) > 0])
        said.append(f"{flags} waited over a week, in {where}.")
    return said


def can_be_judged(table: pd.DataFrame) -> pd.Series:
    """A class list alone can say that nobody has withdrawn, but not that all is well."""
    return table[[name for name in SIGNS if name != "withdrawn"]].notna().any(axis=1)


def _quiet(table: pd.DataFrame) -> pd.Series:
    return table["status"].isin([NO_DATA, STALE, UNREADABLE])


def _some(names: pd.Series) -> str:
    more = len(names) - MOST_NAMED
    listed = [*names[:MOST_NAMED], *([f"{more:,} more"] if more > 0 else [])]
    comma = "; " if any("," in name for name in listed) else ", "
    return " and ".join(filter(None, [comma.join(listed[:-1]), listed[-1]]))
