"""Work that is set for one group of a class, such as “Group 3 Practical Test”."""

import re

import numpy as np
import pandas as pd

from analytics.course.activity import codes, opened
from analytics.course.cache import cached
from analytics.course.items import TASK_KINDS
from analytics.course.view import CourseView

GROUP = re.compile(r"\b(?i:group|grp|team|gruppe|groupe|grupo)[\s_#:-]*0*(\d+[A-Za-z]?|[A-Z])\b")
FEWEST_OPENERS = 5
ALMOST_ALL = 0.9


@cached
def set_for_others(view: CourseView) -> np.ndarray:
    """`view.learners` × `view.resources`: whether it is set for a group that they are not in.

    A learner of no known group is in none. The ledger has the last word, since a learner may do
    the work with another group.
    """
    return _by_title(view) | _by_roster(view)


def copies(titles: pd.Series) -> list[np.ndarray]:
    """The places of each set of titles that differ only in the group that they name."""
    titles = titles.astype("object")
    named = titles.str.extract(GROUP)[0].notna()
    families = titles.str.replace(GROUP, "", regex=True).where(named)
    return list(titles.groupby(families).indices.values())


def one_each(took: np.ndarray) -> bool:
    """Given learner × copy, whether most who took any of several copies took only one."""
    each = took.sum(axis=1)
    return took.shape[1] > 1 and (each > 1).sum() <= (each == 1).sum()


def _by_title(view: CourseView) -> np.ndarray:
    titles = view.resources["title"].astype("object")
    labels = titles.str.extract(GROUP)[0].str.upper()
    # “Group 1 elements” is chemistry if the same learners open “Group 7 elements” too.
    for siblings in copies(titles):
        all_tasks = view.resources["kind"].iloc[siblings].isin(TASK_KINDS).all()
        if not (all_tasks or one_each(opened(view)[:, siblings])):
            labels.iloc[siblings] = None
    named = labels.notna().to_numpy()
    if not named.any():
        return np.zeros(opened(view).shape, dtype=bool)
    own = _own_labels(view, labels).to_numpy(dtype="object")
    return named & (own[:, None] != labels.to_numpy(dtype="object"))


def _own_labels(view: CourseView, labels: pd.Series) -> pd.Series:
    """The roster's group if a title uses it, else the group whose work the learner used most."""
    roster = view.learners["group"].astype("object").reset_index(drop=True)
    roster = roster.str.extract(GROUP)[0].fillna(roster).str.upper()
    learner, resource = codes(view.events)
    used = np.append(labels.notna(), False)[resource]
    visits = pd.DataFrame({"learner": learner[used], "label": labels.to_numpy()[resource[used]]})
    most = visits.value_counts().reset_index().drop_duplicates("learner").set_index("learner")
    # A roster in the titles' own terms settles it, even for a group whose work is still to come.
    trusted = roster.isin(labels.dropna()).any()
    return roster.where(roster.notna() & trusted, most["label"].reindex(roster.index))


def _by_roster(view: CourseView) -> np.ndarray:
    """Set work that has a roster group's name in its title, or that only one group opens."""
    group, names = pd.factorize(view.learners["group"])
    others = np.zeros(opened(view).shape, dtype=bool)
    if len(names) < 2:
        return others
    work = np.flatnonzero(view.resources["kind"].isin(TASK_KINDS))
    members = group == np.arange(len(names))[:, None]
    counts = members.astype("float32") @ opened(view)[:, work]
    owners = (counts >= FEWEST_OPENERS) & (counts >= ALMOST_ALL * counts.sum(axis=0))
    owners &= members.mean(axis=1)[:, None] < 2 / 3  # most of the class proves nothing
    titles = view.resources["title"].iloc[work].astype("object")
    for number, name in enumerate(names):
        if re.search(r"\d", name) and re.search(r"[^\W\d]", name):  # “7B”, but not “1” or “Maths”
            owners[number] |= titles.str.contains(rf"\b{re.escape(name)}\b", case=False).to_numpy(
                bool
            )
    others[:, work] = owners.any(axis=0) & (members.T.astype("float32") @ owners == 0)
    return others
