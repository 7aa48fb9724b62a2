"""The class as a whole: its four scales, its 16 clusters, and how sure we are of them.

Withdrawn learners are left out, except for a viewer of totals: see `use.is_counted`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.course import CourseView, Shared, aggregate, cached, col
from analytics.errors import NotEnoughData
from analytics.styles.dimensions import (
    DIMENSIONS,
    POLES,
    PREFERS,
    STYLE_SIGNS,
    STYLES,
    pole_names,
    pole_of,
    style_name,
)
from analytics.styles.profiles import ESTIMATE_NOTE, SOURCES, enrolled_profiles
from analytics.styles.questionnaire import has_result
from analytics.wording import counted, listed

# One answer, or a pole alone, tells the side but not the strength.
BALANCED, UNMEASURED, REST = "Balanced", "Not rated", "The rest"
BANDS = (BALANCED, UNMEASURED, REST, "Moderate", "Strong")  # from the middle outwards
# Where a band is too small for the viewer, the bands are merged in these ways, in turn.
MERGES = (dict.fromkeys(BANDS[1:], REST), dict.fromkeys(BANDS, UNMEASURED))
LEANS = 0.6  # a class leans to a pole that this share of those asked are on
FEWEST_ASKED = 5
NOBODY_KNOWN = "Nobody's preferences are known yet."


@dataclass(frozen=True, eq=False)
class ClassStyles(Shared):
    """All that a viewer of totals may know of a class's styles. Small groups are hidden."""

    headline: str
    meaning: str  # of the poles in the headline; empty if it names none
    sources: str  # where the profiles come from, in a line
    caution: str  # empty unless some profiles are estimated from the log
    scales: pd.DataFrame  # see `scales`
    totals: pd.DataFrame  # see `scale_totals`


@aggregate
def any_known(view: CourseView) -> bool:
    return bool((enrolled_profiles(view)["source"] != "unknown").any())


@aggregate
@cached
def class_styles(view: CourseView) -> ClassStyles:
    """Raises NotEnoughData if no style is known, or the class is too small for this viewer."""
    view.audience.require(len(enrolled_profiles(view)))
    caution = ESTIMATE_NOTE if enrolled_profiles(view)["provisional"].any() else ""
    meaning = " ".join(f"{pole} means {PREFERS[pole]}." for pole in leanings(view)["pole"])
    return ClassStyles(
        headline(view), meaning, sources_line(view), caution, scales(view), scale_totals(view)
    )


@cached
def scales(view: CourseView) -> pd.DataFrame:
    """dimension, pole, band, learners, hidden. Those unknown on a dimension are in no row."""
    table, parts = enrolled_profiles(view), []
    for name in DIMENSIONS:
        unknown = int(table[name].isna().sum())
        band = table[f"{name}_strength"].str.capitalize().fillna(UNMEASURED)
        cells = pd.MultiIndex.from_product([POLES[name], BANDS], names=["pole", "band"])
        sides = pd.DataFrame({"pole": pole_names(table[name], name), "band": band})
        counts = sides.value_counts().reindex(cells, fill_value=0).reset_index(name="learners")
        for merge in MERGES:
            if view.audience.hidden(counts["learners"], rest=unknown).any():
                merged = counts.replace({"band": merge}).groupby(["pole", "band"], sort=False)
                counts = merged.sum().reset_index()
        counts = view.audience.hide(counts, size="learners", keep=["pole", "band"], rest=unknown)
        parts.append(counts.assign(dimension=name))
    return pd.concat(parts, ignore_index=True)[["dimension", "pole", "band", "learners", "hidden"]]


@cached
def scale_totals(view: CourseView) -> pd.DataFrame:
    """A row per dimension: first_pole, first, second_pole, second, balanced (of those), unknown."""
    rows = []
    for name, cells in scales(view).groupby("dimension", sort=False):
        counts = cells.set_index(["pole", "band"])["learners"].astype("float64")
        poles = POLES[str(name)]
        first, second = (counts[pole].sum(skipna=False) for pole in poles)
        balanced = counts[cells["band"].to_numpy() == BALANCED].sum(min_count=1)
        unknown = len(enrolled_profiles(view)) - first - second
        rows.append((name, poles[0], first, poles[1], second, balanced, unknown))
    columns = ["dimension", "first_pole", "first", "second_pole", "second", "balanced", "unknown"]
    counted_columns = dict.fromkeys(["first", "second", "balanced", "unknown"], "Int64")
    return pd.DataFrame(rows, columns=columns).astype(counted_columns)


@cached
def cluster_counts(view: CourseView) -> pd.DataFrame:
    """All 16: cluster, style, name, row and column (of the 4×4 grid), learners, hidden."""
    styles = enrolled_profiles(view)["style"]
    poles = {name: pole_names(signs, str(name)).to_numpy() for name, signs in STYLE_SIGNS.items()}
    grid = pd.DataFrame(
        {
            "cluster": np.arange(len(STYLES)) + 1,
            "style": STYLES,
            "name": [style_name(style) for style in STYLES],
            "row": poles["understanding"] + " " + poles["perception"],
            "column": poles["input"] + " " + poles["processing"],
        }
    )
    counts = grid.assign(learners=styles.value_counts().reindex(STYLES, fill_value=0).to_numpy())
    unknown = int(styles.isna().sum())
    return view.audience.hide(counts, size="learners", keep=list(grid), rest=unknown)


@cached
def leanings(view: CourseView) -> pd.DataFrame:
    """pole, learners, asked: the poles that the class leans to, most marked first. Only those
    who were asked have a say."""
    table, totals, rows = enrolled_profiles(view), scale_totals(view).set_index("dimension"), []
    for name in DIMENSIONS:
        signs = table[name][table[f"{name}_source"] != "behaviour"].dropna()
        shown = totals.loc[name, ["first", "second"]].notna().all()
        if shown and len(signs) >= view.audience.fewest(FEWEST_ASKED):
            side = 1 if signs.sum() > 0 else -1
            rows.append((pole_of(name, side), int((signs == side).sum()), len(signs)))
    found = pd.DataFrame(rows, columns=["pole", "learners", "asked"])
    share = (found["learners"] / found["asked"]).sort_values(ascending=False, kind="stable")
    return found.loc[share.index[share >= LEANS]].reset_index(drop=True)


def headline(view: CourseView) -> str:
    """What a teacher should know first. Raises if no style is known at all."""
    sources = enrolled_profiles(view)["source"]
    if not any_known(view):
        raise NotEnoughData(
            NOBODY_KNOWN,
            "Ask the four questions, or add a questionnaire's results under Set up › Data.",
        )
    asked = ~sources.isin(["behaviour", "unknown"])
    if asked.sum() < view.audience.fewest(FEWEST_ASKED):
        return "Too few have answered to tell what this class prefers."
    poles = leanings(view)["pole"]
    if poles.empty:
        return "This class shows no clear preference on any of the four scales."
    totals = scale_totals(view)
    totals = totals[totals[["first_pole", "second_pole"]].isin(list(poles)).any(axis=1)]
    mild = 2 * totals["balanced"].sum() > (totals["first"] + totals["second"]).sum()
    who = "This class prefers" if 2 * asked.sum() >= len(asked) else "Those who answered prefer"
    return f"{who} {listed(poles)}." + " Most preferences are mild." * bool(mild)


def sources_line(view: CourseView) -> str:
    """Where the profiles come from, in a line."""
    sources = enrolled_profiles(view)["source"]
    if view.audience.too_small((corrected := sources == "teacher").sum()):
        # Counted apart, so few would be hidden, and another source with them.
        under = np.select(
            [has_result(view, "ils"), has_result(view, "short")], ["ils", "short"], "unknown"
        )
        sources = sources.mask(corrected, under[sources.index])
    counts = sources.value_counts().reindex(list(SOURCES)).dropna()
    hidden = view.audience.hidden(counts)
    line = " · ".join(
        f"{SOURCES[str(source)]}: {'hidden' if hidden[source] else f'{count:,.0f}'}"
        for source, count in counts.items()
    )
    if len(sources) < len(view.learners):
        line = f"Of the {len(sources):,} still enrolled · {line}"
    asked = view.styles[view.styles["source"] != "teacher"]
    retook = asked[col.LEARNER][asked.duplicated([col.LEARNER, "source"])].nunique()
    if retook >= view.audience.fewest():
        line += f" · {counted(retook, 'learner')} answered more than once (the latest counts)"
    return line
