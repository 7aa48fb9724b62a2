"""Comparisons in full sentences: each verdict with its figures, and what to keep in mind."""

from math import isnan

from analytics.compare.study import Study
from analytics.stats.comparison import ALPHA, Kind, PairTest
from analytics.wording import counted, three_digits

WORDS = {"different": "Different", "equivalent": "Equivalent", "inconclusive": "Too few to tell"}
UNTESTED = "Not tested"
UNCONFIRMED = (
    "The t-test finds a gap, but it misleads on skewed values in groups of unequal size, and a "
    "test of ranks does not confirm it."
)
_AHEAD = {
    "number": ("higher values", "lower values"),
    "share": ("a higher share", "a lower share"),
    "time": ("finishing sooner", "finishing later"),
}


def figure(value: float, kind: Kind = "number", *, gap: bool = False) -> str:
    """A mean, or a gap between two, with its unit."""
    if kind == "share":
        return f"{three_digits(round(100 * value, 1))} points" if gap else f"{value:.0%}"
    return f"{three_digits(value)} days" if kind == "time" else three_digits(value)


def verdict_sentence(one: PairTest, *, randomised: bool = False) -> str:
    """One test's verdict. It speaks of cause only where learners were assigned at random."""
    if one.problem:
        return f"The test cannot be computed{_on(one.measure)}. {one.problem}"
    a, b, lead = f"“{one.a.name}”", f"“{one.b.name}”", f"{WORDS[one.verdict]}{_on(one.measure)}:"
    means = f"{figure(one.a.mean, one.kind)} against {figure(one.b.mean, one.kind)}"
    margin = figure(one.margin, one.kind, gap=True)
    if one.verdict == "different":
        link = "led to" if randomised else "has" if one.is_paired else "is associated with"
        said = f"{lead} {a} {link} {_AHEAD[one.kind][not is_ahead(one)]} than {b} ({means})."
        slight = f" The gap is real but slight: under {margin}."
        return said + (slight if one.p_equivalent < ALPHA else "")
    if one.verdict == "equivalent":
        return f"{lead} any real gap between {a} and {b} is under {margin} ({means})."
    if one.unconfirmed:
        return f"{lead} {a} and {b} stand at {means}. {UNCONFIRMED}"
    seen = one.detectable
    reach = (
        "no gap would have shown reliably"
        if one.kind == "share" and seen > 1
        else f"only a gap of {figure(seen, one.kind, gap=True)} or more would have shown reliably"
    )
    said = f"{lead} {a} and {b} stand at {means}. With {_sizes(one)}, {reach}."
    lucky = " Tested alone it would pass, but not once the other comparisons are allowed for."
    return said + (lucky if one.p < ALPHA else "")


def is_ahead(one: PairTest) -> bool:
    """Whether group a is higher than group b, or finishes sooner, as its test sees it."""
    no_effect = {"U": 0.5, "χ²": 1}.get(one.symbol, 0)
    return one.effect.value > no_effect if no_effect else one.difference > 0


def measure_word(study: Study, measure: str) -> str:
    """The verdict on one measure, as a label."""
    return UNTESTED if study.leading(measure).problem else WORDS[study.verdict(measure)]


def measure_sentence(study: Study, measure: str) -> str:
    """The verdict on one measure, however many groups there are."""
    leading, verdict = study.leading(measure), study.verdict(measure)
    if isinstance(leading, PairTest):
        return verdict_sentence(leading, randomised=study.design.randomised)
    pairs = [pair for pair in study.pairs_on(measure) if not pair.problem]
    if leading.problem or not pairs:
        return f"The test cannot be computed{_on(measure)}. {leading.problem or 'No pair varies.'}"
    lead, kind = f"{WORDS[verdict]}{_on(measure)}:", pairs[0].kind
    if verdict == "different":
        apart = [pair for pair in pairs if pair.verdict == "different"]
        clearest = verdict_sentence(
            min(apart, key=lambda p: p.p), randomised=study.design.randomised
        )
        return (
            f"{lead} {len(apart)} of {counted(len(pairs), 'pair')} of groups stand apart. "
            f"Most clearly, {clearest.removeprefix(lead).strip()}"
        )
    if verdict == "equivalent":
        margin = figure(max(pair.margin for pair in pairs), kind, gap=True)
        return f"{lead} any real gap among the {leading.groups} groups is under {margin}."
    seen = figure(min(pair.detectable for pair in pairs), kind, gap=True)
    hint = "the overall test hints at a difference, but " if leading.p_holm < ALPHA else ""
    return (
        f"{lead} {hint}no two of the {leading.groups} groups stand apart. At best, "
        f"only a gap of {seen} or more would have shown reliably."
    )


def tally(study: Study, noun: str = "measure") -> str:
    """A sentence that counts the measures with each verdict."""
    words = [measure_word(study, measure) for measure in study.measures]
    kinds = [word for word in (*WORDS.values(), UNTESTED) if word in words]
    parts = ", ".join(f"{word.lower()} on {words.count(word)}" for word in kinds)
    return f"Of {counted(len(words), noun)} compared: {parts}."


def clearest(study: Study) -> str:
    """The measure to show first: the one with the strongest evidence of a difference."""

    def doubt(measure: str) -> tuple[bool, float]:
        p = study.leading(measure).p
        return study.verdict(measure) != "different", 2 if isnan(p) else p

    return min(study.measures, key=doubt)


def cautions(study: Study) -> list[str]:
    """What a reader could wrongly conclude, and what was left out."""
    found = []
    if study.design.whole_classes:
        found.append(
            "These groups are whole classes, so a gap may come from the teacher, the timetable or "
            "the intake. Classmates also resemble each other, which makes tests overconfident."
        )
    elif study.design.test == "paired" and not study.design.randomised:
        found.append("A change from one measure to the other does not show what caused it.")
    elif not study.design.randomised:
        found.append("Unless groups were formed at random, a gap does not show what caused it.")
    flat = {
        f"Every value in “{sample.name}” is the same{_on(pair.measure)}: read the test with care."
        for pair in study.pairs
        for sample in (pair.a, pair.b)
        if sample.variance == 0 and pair.kind == "number" and not pair.problem
    }
    return [*found, *sorted(flat), *study.notes]


def _on(measure: str) -> str:
    return f" on “{measure}”" if measure else ""


def _sizes(one: PairTest) -> str:
    if one.is_paired:
        return counted(one.a.n, "pair")
    return f"{one.a.n:,} and {one.b.n:,} learners"
