"""What the gradebook says to do, and whether activity goes with marks."""

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached
from analytics.course.calendar import class_calendar
from analytics.course.ledger import UPLOADED, ledger
from analytics.errors import NotEnoughData
from analytics.marks.gradebook import averages, by_item, class_average, in_order, tasks
from analytics.marks.questions import reteach
from analytics.wording import counted

STILL_NEWS = 3  # the latest pieces of work
HARD = 50  # per cent: work on which the middle mark is lower needs going over
FEWEST_TO_COMPARE = 12  # learners


def require_work(view: CourseView) -> CourseView:
    if tasks(view).empty:
        raise NotEnoughData(
            "No work has been handed in or marked yet.",
            view.remedy("Add a gradebook, a quiz, or a log that shows hand-ins."),
        )
    return view


@cached
def to_do(view: CourseView) -> tuple[str, ...]:
    """A clause on what to go over and one on what to chase, where there is any."""
    return tuple(filter(None, (reteach(view) or _to_go_over(view), _to_chase(view))))


def headline(view: CourseView) -> str:
    return (
        "; ".join(to_do(view)) or "The records show no missing work, and nothing to reteach"
    ) + "."


def weakest_work(view: CourseView) -> str:
    """The piece with the lowest average, or with no marks the one that most have not handed in."""
    table = by_item(view)
    if marked := table["mean"].count():
        title, mean = table.loc[table["mean"].idxmin(), ["title", "mean"]]
        which = "the lowest average:" if marked > 1 else "an average of"
        return f"“{title}” has {which} {mean:.0f}%."
    if not table["missing"].any():
        return "No work has marks yet, and the records show none missing."
    title, missing = table.loc[table["missing"].idxmax(), ["title", "missing"]]
    return f"“{title}” is missing most often: from {counted(missing, 'learner')}."


def standing(view: CourseView) -> str | None:
    """The class's average, and how it is worked out."""
    theirs = averages(view).dropna(subset="average")
    if theirs.empty:
        return None
    marks = in_order(view)
    pieces = marks["item"].nunique()
    how = ", weighted" if marks["weight"].nunique() > 1 else ", each counting the same"
    work = f"{counted(pieces, 'piece')} of marked work{how if pieces > 1 else ''}"
    gone = theirs["withdrawn"].count()
    leavers = f" That includes {counted(int(gone), 'learner')} who withdrew." if gone else ""
    return f"The class averages {class_average(view):.0f}% over {work}.{leavers}"


def _to_go_over(view: CourseView) -> str | None:
    """Zeros are left out, since most stand for work that never came."""
    marks = in_order(view)
    tried = marks[marks["score"] > 0].groupby("item", sort=False)["percent"].agg(["median", "size"])
    latest = tried[tried["size"] >= len(view.enrolled) / 3].tail(STILL_NEWS)
    if not (latest["median"] < HARD).any():
        return None
    item = latest["median"].idxmin()
    theirs = marks["percent"][marks["item"] == item]
    title, low = tasks(view).at[item, "title"], (theirs < HARD).sum()
    return f"Reteach “{title}”, where {low:,} of {len(theirs):,} got under {HARD}%"


def _to_chase(view: CourseView) -> str | None:
    table, book = by_item(view), ledger(view)
    marks = in_order(view).loc[lambda rows: rows["learner"].isin(view.enrolled.index)]
    zeros = marks["item"][marks["score"] == 0].value_counts().reindex(table.index, fill_value=0)
    lacking = pd.DataFrame({"missing": table["missing"], "zeros": zeros})
    lacking = lacking[lacking.any(axis=1)].tail(STILL_NEWS)
    if lacking.empty:
        return None
    item, kind = lacking[::-1].stack().idxmax()
    count, title = lacking.at[item, kind], table.at[item, "title"]
    # A blank in a sheet with no hand-in dates may be work that is not marked yet.
    timed = ~np.isnat(book.time[:, item][book.state[:, item] >= UPLOADED])
    words = "a zero for" if kind == "zeros" else "not handed in" if timed.all() else "no mark for"
    return f"{count:,} {'has' if count == 1 else 'have'} {words} “{title}”"


@cached
def activity_and_marks(view: CourseView) -> pd.DataFrame:
    """name, days (active in the log), average: those still enrolled who have a mark."""
    days = (class_calendar(view).events > 0).sum(axis=1)
    table = averages(view).assign(days=days).loc[view.enrolled.index]
    return table.dropna(subset="average")[["name", "days", "average"]]


def activity_sentences(view: CourseView) -> tuple[str, str | None]:
    """Whether the more active have higher marks, and the test that says so."""
    from scipy.stats import spearmanr

    table = activity_and_marks(view)
    days, average = table["days"], table["average"]
    if len(table) < FEWEST_TO_COMPARE or days.nunique() < 2 or average.nunique() < 2:
        return "There are too few learners to tell whether activity goes with marks.", None
    rho, p = spearmanr(days, average)
    method = f"Spearman's rank correlation is {rho:.2f} for {len(table):,} learners (p = {p:.2g})."
    if p >= 0.05:
        return "In this class, days active and marks show no clear link.", method
    few = min(days.quantile(0.5, "lower"), days[days < days.max()].max())
    return (
        f"Those active on more than {counted(int(few), 'day')} average "
        f"{average[days > few].mean():.0f}%, and the others {average[days <= few].mean():.0f}%.",
        method,
    )
