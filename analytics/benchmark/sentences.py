"""A benchmark's findings in sentences."""

from collections.abc import Sequence

from analytics.attention.risk import fitted_on
from analytics.benchmark.contestants import label
from analytics.benchmark.results import CourseResult, Run
from analytics.benchmark.risk_models import REFITTED, SHIPPED
from analytics.benchmark.settings import HOLD_OUTS, PROTOCOLS, Settings
from analytics.benchmark.summaries import against, ranked
from analytics.recommend.methods import DEFAULT
from analytics.recommend.ranker.network import trained_on
from analytics.styles.groupings import BY_STYLE, CLUSTER, FEWEST_PEERS
from analytics.wording import capital, counted, day, listed

METRIC_NAMES = {
    "ndcg": "nDCG",
    "precision": "Precision",
    "recall": "Recall",
    "ranking_score": "Ranking score",
}
LEAKS = {
    "last-fifth": "Methods saw what other learners did later, and have no common “now”.",
    "random-links": "This protocol leaks the future: methods saw what each learner did next.",
    "learners": (
        "Models that learn saw how classmates ended, which nobody knows on the day. "
        "Holding out a course is the fairer test."
    ),
}
# How a setting reads in a run's label.
SETTINGS = {
    "top": "lists of {}", "metric": "by {}", "cutoffs": "cutoffs {}", "repeats": "{} splits",
    "tune": "tuning {}", "ablate": "ablation {}", "by": "groups by {}", "shuffles": "{} shuffles",
    "learner_curve": "samples {}", "as_of": "as of {}", "seed": "seed {}",
    "hold_out": "held out by {}",
}  # fmt: skip


def metric_name(metric: str, top: int) -> str:
    if metric == "auc":
        return "AUC"
    return METRIC_NAMES[metric] + ("" if metric == "ranking_score" else f"@{top}")


def styles_verdict(result: CourseResult, settings: Settings) -> str:
    """One sentence, or nothing for a run without the ablation."""
    if not settings.ablate:
        return ""
    what = _grouped_by(result, settings)
    if result.finding == "untestable":
        return f"Too few to tell whether {what} help: it takes a group of {FEWEST_PEERS} or more."
    scored = _with_and_without(result, settings)
    what = capital(what)
    if result.finding == "helps":
        return f"{what} help here: {scored}."
    if result.finding == "signal":
        return f"{what} beat chance, but add nothing detectable over no groups: {scored}."
    return f"{what} add nothing detectable here: {scored}."


def headline(result: CourseResult, settings: Settings) -> tuple[str, str]:
    """One line on which method is best and whether groups help, and the figures for the second."""
    best, *others = ranked(result.tables["summary"], settings)["method"]
    lead = "leads, but not clearly" if level_with_best(result, settings) else "wins"
    said = f"{label(best)} {lead}." if others else f"{label(best)} was tested alone."
    if result.finding in (None, "untestable"):
        return said, styles_verdict(result, settings)
    what, figures = _grouped_by(result, settings), f"{_with_and_without(result, settings)}."
    if " and clusters of use" in what:  # too long for the line
        what, figures = "groups", f"The groups are {what}. {figures}"
    helps = "help" if result.finding == "helps" else "add nothing detectable"
    return f"{said} {capital(what)} {helps}.", figures


def best_method(result: CourseResult, settings: Settings) -> str:
    """The best method's score, and how far ahead of the others it is."""
    summary = ranked(result.tables["summary"], settings)
    (best, value), *others = summary[["method", settings.metric]].to_numpy()
    scored = f"{metric_name(settings.metric, settings.top)} {value:.3f}"
    if not others:
        return f"{label(best)} scored {scored}."
    if close := level_with_best(result, settings):
        named = listed([label(method) for method in close], 3)
        return (
            f"{label(best)} leads, with {scored}, but with no detectable difference from {named}."
        )
    second = f"{label(others[0][0])} is next, at {others[0][1]:.3f}"
    return f"{label(best)} wins, with {scored}, clearly ahead of every other; {second}."


def level_with_best(result: CourseResult, settings: Settings) -> list[str]:
    """The other methods that the best one does not clearly beat, in order of merit."""
    best, *others = ranked(result.tables["summary"], settings)["method"]
    pairs = against(result.tables["differences"], best)
    beaten = (pairs["verdict"] == "different") & (settings.better * pairs["difference"] > 0)
    return [method for method in others if method in set(pairs["other"][~beaten])]


def data_card(result: CourseResult, settings: Settings) -> str:
    tested = result.tables["summary"].iloc[0]
    simulated = "Simulated data. " if result.simulated else ""
    if settings.early_warning:
        days = result.tables["days"]["day"].unique()
        when = f"day {days[0]}" if len(days) == 1 else f"any of days {', '.join(map(str, days))}"
        others = f" ({len(result.trained_on):,})" if result.trained_on else ""
        return (
            f"{simulated}Tested on {counted(tested['learners'], 'learner')} who were enrolled on "
            f"{when}. Of a day's learners, {tested['base']:.0%} on "
            f"average later {result.outcome}. Any model that learns was fitted on "
            f"{HOLD_OUTS[str(settings.hold_out)]}{others}."
        )
    splits = result.tables["fits"]["split"].nunique()
    return (
        f"{simulated}{counted(result.learners, 'learner')}, "
        f"{counted(result.resources, 'resource')} and {counted(result.links, 'link')}, from a "
        f"{'daily' if result.daily else 'timed'} log before {day(result.as_of)}. "
        f"Tested on {counted(tested['cases'], 'case')} "
        f"of {counted(tested['learners'], 'learner')} in {counted(splits, 'split')}."
    )


def left_out(run: Run) -> str:
    """Which courses have no result, and why. Empty if all have one."""
    if not run.skipped:
        return ""
    names = ", ".join(f"“{course}”" for course in run.skipped)
    lack = (
        "outcomes, or of others to learn from" if run.settings.early_warning else "a case to test"
    )
    return f"{names} {'was' if len(run.skipped) == 1 else 'were'} left out, for lack of {lack}."


def what_differs(runs: Sequence[Run]) -> list[str]:
    """For each run, what sets it apart from the others of its protocol."""
    facts = [_facts(run) for run in runs]
    labels = []
    for run, own in zip(runs, facts, strict=True):
        alike = [other for other in facts if other["protocol"] == own["protocol"]]
        apart = [said for name, said in own.items() if any(o.get(name) != said for o in alike)]
        labels.append(" · ".join([PROTOCOLS[run.settings.protocol], *filter(None, apart)]))
    return labels


def cautions(result: CourseResult, settings: Settings) -> list[str]:
    leak = settings.hold_out or settings.protocol
    found = [LEAKS[leak]] if leak in LEAKS else []
    if settings.early_warning:
        return found + _of_risk_models(result, settings)
    flat = result.tables["fits"].groupby("method", sort=False)["flat"].all()
    found += [
        f"{label(method)} had nothing to go by, so its lists are only the course's order."
        for method in flat.index[flat]
    ]
    if DEFAULT in settings.methods and result.course in trained_on():
        found.append(f"{label(DEFAULT)}'s starting weights were trained on this course.")
    if _weighs_learners(result, settings):
        found.append(
            "This run is from release 1.0, whose differences and test of styles count each "
            "learner once, unlike its scores. Run it again for one weighting."
        )
    guessed = settings.by in BY_STYLE and result.style_sources.get("behaviour")
    if guessed and result.finding in ("helps", "signal"):
        found.append("Clusters of use are made from the log that they foresee, and are not styles.")
    return found


def _with_and_without(result: CourseResult, settings: Settings) -> str:
    real, none, shuffled = (f"{mean:.3f}" for mean in result.tables["ablation"]["mean"])
    return (
        f"{label(str(settings.ablate))} scored {real} with them, {none} with none and {shuffled} "
        f"with shuffled ones ({metric_name(settings.metric, settings.top)})"
    )


def _of_risk_models(result: CourseResult, settings: Settings) -> list[str]:
    days, found = result.tables["days"], []
    for method, flat in days[days["flat"]].groupby("method", sort=False)["day"]:
        when = ", ".join(map(str, flat))
        found.append(f"{label(str(method))} had nothing to go by on day {when}, and scored 0.5.")
    if result.course in fitted_on():
        if SHIPPED in settings.methods:
            found.append(
                f"{label(SHIPPED)} is not held out here: its weights were fitted on this course."
            )
        if {SHIPPED, REFITTED} & set(settings.methods):
            found.append("Its six signals were chosen on OULAD, which flatters a refit too.")
    elif SHIPPED in settings.methods and result.daily:
        found.append(
            f"{label(SHIPPED)}'s weights were fitted on {len(fitted_on())} OULAD runs. If this "
            "is one of them under another name, it is not held out."
        )
    return found


def _weighs_learners(result: CourseResult, settings: Settings) -> bool:
    scores, pairs = result.tables["summary"].set_index("method"), result.tables["differences"]
    gaps = pairs["method"].map(scores[settings.metric]) - pairs["other"].map(
        scores[settings.metric]
    )
    return bool(len(pairs) and ((gaps - pairs["difference"]).abs() > 1e-6).any())


def _facts(run: Run) -> dict[str, str]:
    def worded(value: object) -> str:
        if isinstance(value, tuple):
            return ", ".join(value) or "as usual"
        return "on" if value is True else "off" if value is False or value is None else str(value)

    settings = run.settings
    usual = Settings(protocol=settings.protocol).methods
    added = [label(name) for name in settings.methods if name not in usual]
    kept = [label(name) for name in usual if name in settings.methods]
    lacking = [label(name) for name in usual if name not in settings.methods]
    if len(lacking) < len(kept):
        kept = [f"all ours but {', '.join(lacking)}" if lacking else "all our methods"]
    facts = {"protocol": settings.protocol, "methods": ", ".join(added + kept)}
    for name, value in settings.in_use.items():
        if name in SETTINGS:
            today = name == "as_of" and value is None
            facts[name] = "" if today else SETTINGS[name].format(worded(value))
    if len(run.results) == 1:
        (result,) = run.results
        facts["data"] = f"data {result.fingerprint[:4]}"
        if result.trained_on:
            facts["trained"] = f"learnt from {counted(len(result.trained_on), 'course')}"
    return facts


def _grouped_by(result: CourseResult, settings: Settings) -> str:
    """Such as "styles from questionnaires"."""
    if settings.by not in BY_STYLE:
        return f"{'simulated ' if result.simulated else ''}groups by “{settings.by}”"
    what = "styles" if settings.by in (CLUSTER, "style") else f"{settings.by} styles"
    if result.simulated:
        return f"{what} from simulation"
    sources = {name: count for name, count in result.style_sources.items() if name != "unknown"}
    guessed, asked = sources.pop("behaviour", 0), sum(sources.values())
    if guessed and asked:
        return f"{what} from questionnaires ({asked:,} learners) and clusters of use ({guessed:,})"
    return "clusters of use" if guessed else what + " from questionnaires" * bool(asked)
