"""A study: groups compared on several measures at once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd

from analytics.course import WEEK, Shared
from analytics.course.audience import OWN_TEACHER, Audience
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.stats import many_groups, survival, two_groups
from analytics.stats.comparison import MARGIN, Kind, PairTest, Sample, Verdict, corrected, holm
from analytics.stats.many_groups import OverallTest
from analytics.wording import in_order, listed

TestName = Literal["welch", "student", "mann-whitney", "paired"]
Groups = Mapping[str, pd.DataFrame]
MOST_GROUPS = 24
QUANTILES = {"p10": 0.1, "q1": 0.25, "median": 0.5, "q3": 0.75, "p90": 0.9}
CLASS_COLUMNS = r"(class(room)?|section|form|set|teacher|course|cohort|school)([ _]?(id|name))?"


@dataclass(frozen=True, eq=False)
class Measure:
    """What is compared. `rows` has each learner's group and value (blank if unknown), and for a
    time, whether they have `finished`."""

    name: str
    rows: pd.DataFrame
    kind: Kind = "number"


@dataclass(frozen=True)
class StudyDesign:
    """The choices to make before looking at the result."""

    test: TestName | None = None  # for numbers, else Welch's; shares and times have their own
    margin: float = MARGIN
    only: tuple[str, ...] = ()  # these groups, in this order; else all
    randomised: bool = False
    whole_classes: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.margin <= 2:
            raise AnalyticsError("The margin must be above 0, up to 2 standard deviations.")


USUAL_DESIGN = StudyDesign()


@dataclass(frozen=True, eq=False)
class Spread(Shared):
    """What a chart may show of one group on one measure."""

    sample: Sample
    kind: Kind = "number"
    box: Mapping[str, float] = field(default_factory=dict)  # of numbers: the QUANTILES
    values: pd.Series | None = None  # of numbers, for a viewer who may see individuals
    curve: pd.DataFrame | None = None  # of times: Kaplan-Meier


@dataclass(frozen=True, eq=False)
class Study:
    """The tests of some groups on some measures. All of it may be shown to its audience."""

    design: StudyDesign
    pairs: tuple[PairTest, ...]
    overall: tuple[OverallTest, ...] = ()  # one for each measure, where there are over two groups
    spreads: Mapping[str, Sequence[Spread]] = field(default_factory=dict)  # by measure
    notes: tuple[str, ...] = ()

    @property
    def measures(self) -> list[str]:
        return [one.measure for one in self.overall or self.pairs]

    def pairs_on(self, measure: str) -> list[PairTest]:
        return [pair for pair in self.pairs if pair.measure == measure]

    def leading(self, measure: str) -> PairTest | OverallTest:
        """A measure's overall test, or with only two groups, the test of that pair."""
        return (self.overall or self.pairs)[self.measures.index(measure)]

    def verdict(self, measure: str) -> Verdict:
        """Many groups differ only if a pair does: on skewed data the overall test cries wolf."""
        found = {pair.verdict for pair in self.pairs_on(measure)}
        if "different" in found:
            return "different"
        return "equivalent" if found == {"equivalent"} else "inconclusive"

    def grouped_by(self, column: str) -> "Study":
        """The study, warning of whole classes if the name of the column of groups suggests them."""
        if self.design.randomised or self.design.whole_classes:
            return self
        if re.fullmatch(CLASS_COLUMNS, column.strip(), re.IGNORECASE):
            return replace(self, design=replace(self.design, whole_classes=True))
        maybe = "If each group is a whole class, a gap may come from its teacher or its intake."
        return self.noting(maybe) if column.strip().casefold() == "group" else self

    def noting(self, *notes: str) -> "Study":
        return replace(self, notes=tuple(dict.fromkeys((*self.notes, *notes))))


def compare(
    measures: Sequence[Measure],
    design: StudyDesign = USUAL_DESIGN,
    audience: Audience = OWN_TEACHER,
) -> Study:
    """Each measure with the test that suits it, corrected for them all, and without small groups.

    Pass the ungrouped learners too: which groups are hidden depends on how many they are.
    """
    if design.test == "paired":
        raise AnalyticsError("A paired test compares two measures of the same learners.")
    names = chosen_groups(
        pd.concat(one.rows["group"] for one in measures).dropna().unique(), design.only
    )
    pairs, overall, spreads, notes = [], [], {}, []
    for measure in measures:
        groups = _visible(measure, names, audience)
        if len(groups) < len(names):
            notes.append(audience.note)
        if len(names) > 2:
            tested = _testable(groups, measure.kind)
            if left_out := [f"“{name}”" for name in groups if name not in tested]:
                notes.append(f"Left out where too small or too uniform: {', '.join(left_out)}.")
            groups = tested
            overall.append(_overall(measure, groups))
        elif len(groups) < 2:
            a, b = (Sample(name, 0) for name in names)
            pairs.append(PairTest(measure.name, "", a, b, problem=audience.note))
            groups = {}
        pairs += _pairs(measure, groups, design)
        spreads[measure.name] = [
            _spread(*group, measure.kind, audience) for group in groups.items()
        ]
    return Study(design, *_corrected(pairs, overall), spreads).noting(*notes)


def compare_paired(
    measures: Mapping[str, tuple[Measure, Measure]],
    design: StudyDesign = USUAL_DESIGN,
    audience: Audience = OWN_TEACHER,
) -> Study:
    """A paired t-test under each name, of two measures whose rows are matched by their index."""
    design = replace(design, test="paired")
    pairs, spreads = [], {}
    for name, (a, b) in measures.items():
        if a.name == b.name or not a.kind == b.kind == "number":
            raise AnalyticsError("A paired test needs two different measures, both numbers.")
        both = pd.DataFrame({a.name: a.rows["value"], b.name: b.rows["value"]}).dropna()
        # Each measure's own mean can be seen elsewhere, so those left out are a group too.
        for size in (len(both), *(one.rows["value"].count() - len(both) for one in (a, b))):
            audience.require(size)
        x, y = both.to_numpy().T
        names = (a.name, b.name)
        pairs.append(two_groups.paired(x, y, names=names, measure=name, margin=design.margin))
        sides = ((side, values.to_frame("value")) for side, values in both.items())
        spreads[name] = [_spread(*side, "number", audience) for side in sides]
    return Study(design, corrected(pairs), spreads=spreads)


def chosen_groups(present: Iterable[str], only: Sequence[str]) -> list[str]:
    """The groups to compare: `only`, else all that are present. Refuses too few or too many."""
    names = in_order(present)
    known = listed(names, MOST_GROUPS)
    # What follows a group's name in brackets only describes it, and need not be typed.
    meant = {name.split(" (")[0]: name for name in names} | {name: name for name in names}
    only = [meant.get(name, name) for name in only]
    if unknown := [name for name in only if name not in names]:
        raise AnalyticsError(f"There is no group “{unknown[0]}”.", f"Choose from: {known}.")
    chosen = list(dict.fromkeys(only)) or names
    if len(chosen) < 2:
        found = f"there is only “{chosen[0]}”" if chosen else "nobody is in one"
        raise NotEnoughData(f"A comparison needs two groups, and {found}.", "Choose other groups.")
    if len(chosen) > MOST_GROUPS:
        raise AnalyticsError(
            f"That makes {len(chosen):,} groups, and at most {MOST_GROUPS} can be compared.",
            "Pick some of them, or group by something else.",
        )
    return chosen


def _visible(measure: Measure, names: Sequence[str], audience: Audience) -> Groups:
    known = measure.rows[measure.rows["value"].notna()]
    rows = known.groupby("group").indices
    sizes = [len(theirs) for theirs in rows.values()]
    places = audience.to_hide(sizes, rest=len(known) - sum(sizes))
    hidden = {name for place, name in enumerate(rows) if place in places}
    return {name: known.iloc[rows.get(name, [])] for name in names if name not in hidden}


def _testable(groups: Groups, kind: Kind) -> Groups:
    """Without tiny or uniform groups: among many, one would stand out by chance alone."""
    sizes = [len(rows) for rows in groups.values()]
    few_and_even = len(sizes) <= 4 and max(sizes, default=0) < 10
    fewest = 3 if few_and_even else two_groups.FEWEST_FOR_SPREAD
    return {
        name: rows
        for name, rows in groups.items()
        if len(rows) >= fewest and (kind != "number" or Sample.of(rows["value"], name).variance)
    }


def _overall(measure: Measure, groups: Groups) -> OverallTest:
    if len(groups) < 2:
        return OverallTest(
            measure.name, problem="Fewer than two groups are large and varied enough."
        )
    if measure.kind == "time":
        return many_groups.equal_curves(survival.pooled_log_rank(groups.values()), measure.name)
    test = many_groups.equal_shares if measure.kind == "share" else many_groups.welch_anova
    return test([rows["value"].to_numpy("float64") for rows in groups.values()], measure.name)


def _samples(groups: Groups, kind: Kind) -> dict[str, Sample]:
    if kind == "time":
        until = survival.horizon(groups.values())
        return {name: survival.restricted_mean(rows, name, until) for name, rows in groups.items()}
    return {name: Sample.of(rows["value"], name) for name, rows in groups.items()}


def _pairs(measure: Measure, groups: Groups, design: StudyDesign) -> list[PairTest]:
    samples = _samples(groups, measure.kind)
    values = {group: rows["value"].to_numpy() for group, rows in groups.items()}
    about: dict[str, Any] = {"measure": measure.name, "margin": design.margin}

    def tested(a: str, b: str) -> PairTest:
        both, x, y = (samples[a], samples[b]), values[a], values[b]
        if measure.kind == "time":
            ranks = survival.pooled_log_rank([groups[a], groups[b]])
            return survival.two_curves(*both, ranks, **about)
        if measure.kind == "share":
            return two_groups.fisher(*both, **about)
        if design.test == "mann-whitney":
            return two_groups.mann_whitney(x, y, names=(a, b), **about)
        if design.test == "student":
            return two_groups.student(*both, **about)
        return two_groups.second_opinion(two_groups.welch(*both, **about), x, y)

    return [tested(a, b) for a, b in combinations(groups, 2)]


def _spread(name: str, rows: pd.DataFrame, kind: Kind, audience: Audience) -> Spread:
    values, shares = rows["value"], list(QUANTILES.values())
    spread = Spread(Sample.of(values, name), kind)
    if rows.empty or kind == "share":
        return spread
    if kind == "time":
        step = 1 if audience.individuals else WEEK
        days = np.arange(0, values.max() + step, step)
        return replace(spread, curve=survival.kaplan_meier(values, rows["finished"], at=days))
    from scipy.stats.mstats import hdquantiles

    # A plain quantile is often one learner's own value. Harrell and Davis's blends everyone's.
    box = (np.quantile if audience.individuals else hdquantiles)(values.to_numpy("float64"), shares)
    own = values.reset_index(drop=True) if audience.individuals else None
    return replace(spread, box=dict(zip(QUANTILES, box, strict=True)), values=own)


def _corrected(
    pairs: Sequence[PairTest], overall: Sequence[OverallTest]
) -> tuple[tuple[PairTest, ...], tuple[OverallTest, ...]]:
    """Holm's correction across pairs, and across overall tests, whose p no pair may go below."""
    gates = dict(zip((one.measure for one in overall), holm([o.p for o in overall]), strict=True))
    followed_up = (
        replace(pair, adjusted=float(np.maximum(pair.p_holm, gates.get(pair.measure, 0))))
        for pair in corrected(pairs)
    )
    return (
        tuple(followed_up),
        tuple(replace(one, p_holm=float(gates[one.measure])) for one in overall),
    )
