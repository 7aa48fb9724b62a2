"""Which courses need a look, and why: beside their earlier term, or else by plain limits."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohorts.cohort import ENDED, NO_DATA, STALE, UNREADABLE
from analytics.cohorts.results import MARGIN, MARGINS, one_point

MOST_NAMED = 3
APART = "; "
STANDINGS = ("Needs a look", "Still weak", "No recent data", "Fine", "Cannot tell")
FINE = STANDINGS.index("Fine")
Found = list[tuple[float, str]]  # each a shortfall in points, and its words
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
    """behind: on what a course is clearly worse than its earlier term, however slightly.

    concern: what needs a look, worst first. as_before: what is beyond a limit, but was so in the
    earlier term too. shortfall: how many points the first of these lies beyond that term or limit.
    """
    behind: list[list[str]] = [[] for _ in facts.index]
    new: list[Found] = [[] for _ in facts.index]
    old: list[Found] = [[] for _ in facts.index]
    for name, sign in SIGNS.items():
        # Intervals that do not overlap: a strict rule, since one table makes hundreds of them.
        worse, better = (now, then)[:: sign.good]
        slipped = worse[f"{name}_high"] < better[f"{name}_low"]
        value, before = ((figures[name] / one_point(name)).round() for figures in (now, then))
        limit = facts[sign.limit].to_numpy("float64") if isinstance(sign.limit, str) else sign.limit
        fall, short = sign.good * (before - value), sign.good * (limit - value)
        poor = short > 0
        if name in ("started", "active", "on_pace"):  # nobody is late in a course's first days
            poor &= facts["week"].to_numpy("float64") > 1
        # Activity always fades in a course's last days, and no two terms end alike.
        counts = ~facts["at_end"].to_numpy(bool) if name == "active" else True
        for row in np.flatnonzero((slipped | poor) & counts):
            behind[row] += [sign.slip] if slipped[row] else []
            words = sign.words.format(f"{value[row]:.0f}%")
            if fall[row] > MARGINS.get(name, MARGIN):
                words += f", {'down' if sign.good > 0 else 'up'} from {before[row]:.0f}%"
                new[row].append((max(fall[row], short[row]), words))
            elif poor[row]:
                (new if np.isnan(fall[row]) else old)[row].append((short[row], words))
    stopped = facts["stopped"].to_numpy("float64")
    for row in np.flatnonzero(2 * stopped >= now["enrolled"]):
        new[row].append((100, f"{stopped[row]:,.0f} of {now['enrolled'][row]:,.0f} have stopped"))
    shortfall = [max(one or other or [(0, "")])[0] for one, other in zip(new, old, strict=True)]
    return pd.DataFrame(
        {
            "behind": pd.array([", ".join(slips) for slips in behind], dtype="str"),
            "concern": pd.array([_worst_first(found) for found in new], dtype="str"),
            "as_before": pd.array([_worst_first(found) for found in old], dtype="str"),
            "shortfall": np.array(shortfall, dtype="float64"),
        }
    )


def by_concern(table: pd.DataFrame) -> pd.DataFrame:
    """Concerns, then what is as poor as before, then missing data, then the rest by name.

    In the first two, a running course comes before an ended one, and that before its forerunner.
    """
    rank = np.minimum(standings(table), FINE)
    age = (table["status"] == ENDED).to_numpy("int64") + table["superseded"].to_numpy("int64")
    return table.iloc[np.lexsort((-table["shortfall"].to_numpy(), age * (rank < 2), rank))]


def headline(table: pd.DataFrame, *, named: bool = True) -> str:
    """How many courses need a look, and if `named`, the first few with their main concern."""
    if table.empty:
        return "No course fits this choice."
    worst = by_concern(table).query("concern != ''")
    if len(worst):
        needs = "needs" if len(worst) == 1 else "need"
        count = f"{len(worst):,} of {wording.counted(len(table), 'course')} {needs} a look"
        each = worst["course"] + " (" + worst["concern"].str.partition(APART)[0] + ")"
        return f"{count}: {wording.listed(each, MOST_NAMED)}." if named else f"{count}."
    if not (known := int(can_be_judged(table).sum())):
        return "There are no figures to judge a course by yet."
    if weak := int((table["as_before"] != "").sum()):
        return f"Nothing new, but the figures stay weak in {wording.counted(weak, 'course')}."
    if known < len(table):
        return (
            f"The figures look fine in the {wording.counted(known, 'course')} that can be judged."
        )
    return f"The figures look fine in {f'all {known:,} courses' if known > 1 else 'this course'}."


def loose_ends(table: pd.DataFrame) -> list[str]:
    """Sentences on what is as weak as before, whose data are missing, and who awaits a teacher."""
    said = []
    if len(same := by_concern(table).query("concern == '' and as_before != ''")["course"]):
        said.append(f"Weak figures, much as last term, in {wording.listed(same, MOST_NAMED)}.")
    if len(quiet := table["course"][is_quiet(table)]):
        said.append(f"No recent data from {wording.listed(quiet, MOST_NAMED)}.")
    if waiting := int(table["waiting"].sum()):
        names = f"{wording.counted(waiting, 'name')} {'has' if waiting == 1 else 'have'}"
        most = table["course"].iloc[table["waiting"].fillna(0).argmax()]
        where = f"in {most}" if table["waiting"].max() == waiting else f"most of all in {most}"
        said.append(
            f"{names} been on a teacher's weekly list for over a week with no follow-up, {where}."
        )
    return said


def standings(table: pd.DataFrame) -> np.ndarray:
    """For each course, its position in STANDINGS."""
    signs = [
        table["concern"] != "",
        table["as_before"] != "",
        is_quiet(table),
        can_be_judged(table),
    ]
    return np.select(signs, range(len(signs)), len(signs))


def can_be_judged(table: pd.DataFrame) -> pd.Series:
    """A class list alone can say that nobody has withdrawn, but not that all is well."""
    return table[[name for name in SIGNS if name != "withdrawn"]].notna().any(axis=1)


def _worst_first(found: Found) -> str:
    return APART.join(words for _, words in sorted(found, key=lambda one: -one[0]))


def is_quiet(table: pd.DataFrame) -> pd.Series:
    return table["status"].isin([NO_DATA, STALE, UNREADABLE])
