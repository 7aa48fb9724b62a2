"""A comparison for a screen: a line with no test in it, figures for tiles, and a short table."""

import pandas as pd

from analytics.compare.study import Study
from analytics.compare.verdicts import UNTESTED, figure, is_ahead
from analytics.stats.comparison import ALPHA, PairTest
from analytics.wording import ONE_LINE, capital, counted

FINDINGS = {
    "different": "A clear gap",
    "equivalent": "About the same",
    "inconclusive": "Too few to tell",
}


def headline(study: Study, measure: str) -> tuple[str, str]:
    """The finding in one line, and a sentence or two to go under it.

    Names that would make the line too long move to the second part.
    """
    pair, many = _telling_pair(study, measure), bool(study.overall)
    if pair is None:
        brief = named = "the groups cannot be compared"
        why = study.leading(measure).problem or "Their values do not vary."
    elif (verdict := study.verdict(measure)) == "different":
        high, low = (pair.a, pair.b) if is_ahead(pair) else (pair.b, pair.a)
        way = "clearly finishes sooner" if pair.kind == "time" else "is clearly higher"
        named = f"“{high.name}” {way} than “{low.name}”"
        brief = "some groups clearly differ" if many else "there is a clear gap"
        why = "Chance is unlikely to explain this gap."
        if study.design.randomised:
            why += " The groups were drawn at random, so it comes from what each was given."
        if pair.p_equivalent < ALPHA:
            why += f" But it is slight: under {figure(pair.margin, pair.kind, gap=True)}."
        if many:
            named, why = brief, f"Above all, {named}. {why}"
    elif verdict == "equivalent":
        brief = "there is no gap that matters"
        named = brief if many else f"“{pair.a.name}” and “{pair.b.name}” are about the same"
        margin = max(one.margin for one in study.pairs_on(measure) if not one.problem)
        why = f"Any real gap is under {figure(margin, pair.kind, gap=True)}."
    else:
        brief = named = "too few learners to tell whether there is a real gap"
        why = "What gap there is could be chance."
    lead = f"{measure.rstrip('.:')}: " if measure else ""
    for said in (named, brief):
        if len(line := f"{lead}{said}.") <= ONE_LINE:
            return line if lead else capital(line), why
    return f"{capital(brief)}.", f"{lead}{named}. {why}" if named != brief else f"{lead}{why}"


def tile_figures(study: Study, measure: str) -> list[tuple[str, str, str]]:
    """A label, a value and a caption for each of two groups, and for the gap between them."""
    pair = _telling_pair(study, measure)
    if pair is None or not all(pair.timed):
        return []
    sides = (pair.b, pair.a) if pair.is_paired else (pair.a, pair.b)  # before, then after
    found = [(one.name, figure(one.mean, pair.kind), counted(one.n, "learner")) for one in sides]
    which = "Clearest gap" if pair.verdict == "different" else "Widest gap"
    gap = figure(abs(pair.difference), pair.kind, gap=True)
    return [*found, (which if study.overall else "Gap", gap, FINDINGS[study.verdict(measure)])]


def overview(study: Study) -> pd.DataFrame:
    """As text, a row for each measure: its name, with only two groups their means, its finding."""
    rows = []
    for measure in study.measures:
        leading, pair = study.leading(measure), _telling_pair(study, measure)
        row = {"On": measure}
        if pair and isinstance(leading, PairTest):
            sides = zip((pair.a, pair.b), pair.timed, strict=True)
            row |= {f"“{one.name}”": figure(one.mean, pair.kind) for one, known in sides if known}
        rows.append(row | {"Finding": FINDINGS[study.verdict(measure)] if pair else UNTESTED})
    table = pd.DataFrame(rows)
    return table[[*table.columns.drop("Finding"), "Finding"]]


def _telling_pair(study: Study, measure: str) -> PairTest | None:
    """The clearest pair that differs, else the one furthest apart. None if none was tested."""
    pairs = [pair for pair in study.pairs_on(measure) if not pair.problem]
    if study.leading(measure).problem or not pairs:
        return None
    if apart := [pair for pair in pairs if pair.verdict == "different"]:
        return min(apart, key=lambda pair: pair.p)
    return max(pairs, key=lambda pair: abs(pair.difference))
