"""A survey summed up, question by question and metric by metric."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.course import CourseView, aggregate, cached
from analytics.course.answer_scales import tidy
from analytics.errors import NotEnoughData
from analytics.stats.comparison import Sample
from analytics.stats.estimates import cronbach_alpha, mean_intervals, with_shares
from analytics.surveys.answers import Responses, responses
from analytics.surveys.kinds import YES_OR_NO, options

# Fifths of any scale: on 1 to 5 a step each, and on 1 to 10 two. The top two are favourable.
BANDS = ("very_low", "low", "middle", "high", "very_high")
BAND_EDGES = (0.125, 0.34, 0.66, 0.875)
RARE = "Other answers"


def is_favourable(values: pd.Series, low: float, high: float) -> pd.Series:
    """Whether each rating is in the top two bands: 4 or 5 of 5, and 7 to 10 of 10."""
    return (values - low) / (high - low) >= BAND_EDGES[2]


@aggregate
@cached
def question_summary(view: CourseView, survey: str) -> pd.DataFrame:
    """A row per rated question. A reversed one is turned, so that high is always good.

    question, number, metric, scale, answered, mean, sd, a `band_` count for each fifth of the
    scale, favourable (a count), and its share with low and high. Yes or no has no mean.
    """
    found = _to_sum_up(view, survey)
    if found.values.empty:
        raise _no_ratings(survey)
    questions, values = found.rated, found.values
    numbers = values.drop(columns=found.yes_or_no.columns)
    band = pd.DataFrame(np.digitize(_positions(found), BAND_EDGES), values.index, values.columns)
    counts = {f"band_{name}": (values.notna() & (band == n)).sum() for n, name in enumerate(BANDS)}
    table = questions[["metric", "reversed"]].assign(
        number=found.questions.index.get_indexer(questions.index) + 1,
        scale=_scale(questions),
        answered=values.count(),
        mean=numbers.mean(),
        sd=numbers.std(),
        **counts,
        favourable=counts["band_high"] + counts["band_very_high"],
    )
    table = with_shares(table.reset_index(), "favourable", "answered")
    keep = ["question", "number", "metric", "reversed", "scale"]
    return view.audience.hide(table, size="answered", keep=keep, within="question")


@aggregate
@cached
def choice_summary(view: CourseView, survey: str) -> pd.DataFrame:
    """A row per option of each multiple-choice question, the commonest first, or numbers in order.

    question, number, option, chosen, answered, and the share of those, with low and high.
    """
    found, rows = _to_sum_up(view, survey), []
    for question, answers in found.choices.items():
        ticked, answered = options(answers.dropna()), answers.count()
        if view.audience.too_small(answered):
            continue
        ticked = ticked.groupby(ticked.map(tidy).array).transform("first")  # one spelling each
        # A rare answer may be somebody's own words.
        ticked = ticked.mask(ticked.map(ticked.value_counts()) < view.audience.fewest(), RARE)
        chosen = ticked.index.to_series().groupby(ticked.array).nunique()
        chosen = chosen[wording.in_order(chosen.index)]
        if not chosen.index.drop(RARE, errors="ignore").str.match(r"\d").all():
            chosen = chosen.sort_values(ascending=False, kind="stable")
        number = found.questions.index.get_loc(question) + 1
        rows += [(question, number, option, n, answered) for option, n in chosen.items()]
    table = pd.DataFrame(rows, columns=["question", "number", "option", "chosen", "answered"])
    return with_shares(table, "chosen", "answered")


@cached
def metric_scores(view: CourseView, survey: str) -> pd.DataFrame:
    """A row per respondent and a column per metric: their mean, if they answered half of it."""
    scores = {}
    for metric, items in _items(responses(view, survey)).items():
        scores[metric] = items.mean(axis=1).where(2 * items.count(axis=1) >= items.shape[1])
    return pd.DataFrame(scores)


@aggregate
@cached
def metric_summary(view: CourseView, survey: str) -> pd.DataFrame:
    """A row per metric: metric, questions, scale, respondents, mean, low, high, position (of the
    mean along its scale, from 0 to 1), alpha with its own low and high, and reliability in words.
    """
    found, scores = _to_sum_up(view, survey), metric_scores(view, survey)
    if found.scored.empty:
        raise _no_ratings(survey)
    first = found.scored.groupby("metric", sort=False).first()
    items = _items(found)
    alphas = [
        cronbach_alpha(table[:0] if view.audience.too_small(len(table.dropna())) else table)
        for table in items.values()
    ]
    means = mean_intervals([Sample.of(scores[metric], metric) for metric in items])
    means = means.rename(columns={"group": "metric", "n": "respondents"}).set_index("metric")
    table = pd.DataFrame({"questions": [t.shape[1] for t in items.values()]}, means.index).assign(
        scale=_scale(first),
        **means,
        position=(means["mean"] - first["low"]) / (first["high"] - first["low"]),
        alpha=[alpha.value for alpha in alphas],
        alpha_low=[alpha.low for alpha in alphas],
        alpha_high=[alpha.high for alpha in alphas],
        reliability=[alpha.reading for alpha in alphas],
    )
    keep = ["metric", "questions", "scale"]
    return view.audience.hide(table.reset_index(), size="respondents", keep=keep, within="metric")


@aggregate
def headline(view: CourseView, survey: str) -> str:
    """How many answered, and what they rated best and worst."""
    return f"{_turnout(view, survey)}. {_best_and_worst(view, survey)}".strip()


@aggregate
def headlines(view: CourseView, survey: str) -> tuple[str, str]:
    """For a screen: how many answered and how well they rated it all, then the best and worst."""
    line = f"{_turnout(view, survey)}."
    if len(_to_sum_up(view, survey).scored):
        rated = question_summary(view, survey).dropna(subset="mean")
        if len(rated):
            positive = rated["favourable"].sum() / rated["answered"].sum()
            line += f" Of their ratings, {positive:.0%} are positive."
    return line, _best_and_worst(view, survey)


def _turnout(view: CourseView, survey: str) -> str:
    people = len(_to_sum_up(view, survey).respondents)
    return f"{wording.counted(people, 'person', 'people')} answered"


def _best_and_worst(view: CourseView, survey: str) -> str:
    """Of the metrics, or with only one, of the questions. Empty if nothing is rated."""
    found = _to_sum_up(view, survey)
    if found.scored.empty:
        return ""
    metrics = metric_summary(view, survey).dropna(subset="mean")
    if len(metrics) > 1:
        ranked = metrics.sort_values("position")
        said = [
            f"“{r.metric}” ({wording.three_digits(r.mean)} on a scale of {r.scale})"
            for r in ranked.itertuples()
        ]
    else:
        ranked = question_summary(view, survey).dropna(subset="share").sort_values("share")
        ranked = ranked[ranked["question"].isin(found.scored.index)]
        said = [f"“{r.question}” ({r.share:.0%} positive)" for r in ranked.itertuples()]
    if len(said) < 2:
        return "".join(f"They rated {one}." for one in said)
    worst, best = (one.rpartition("”")[2] for one in (said[0], said[-1]))
    if worst == best:
        return f"They rated all {len(said)} alike{best}."
    return f"They rated {said[-1]} highest, and {said[0]} lowest."


@aggregate
def reading_notes(view: CourseView, survey: str) -> list[str]:
    """What was assumed or left out in turning the answers into numbers."""
    found, notes = _to_sum_up(view, survey), []
    questions = found.rated
    if len(guessed := questions[questions["guessed"]]):
        numbers = pd.Series(found.questions.index.get_indexer(guessed.index) + 1, dtype="str")
        scales = numbers.groupby(_scale(guessed).array, sort=False).agg(", ".join)
        alike = _scale(found.scored).nunique() == len(scales) == 1
        each = [f"{scale} for No. {listed}" for scale, listed in scales.items()]
        taken = scales.index[0] if alike else "; ".join(each)
        notes.append(f"Going by the answers given, the scale is taken as {taken}.")
    if unread := int(questions["unread"].sum()):
        notes.append(f"Left out: {wording.counted(unread, 'answer')} not on the question's scale.")
    if others := len(found.questions) - len(questions) - found.choices.shape[1]:
        notes.append(f"Left out: {wording.counted(others, 'question')} neither rated nor counted.")
    if turned := int(questions["reversed"].sum()):
        notes.append(f"Turned so that high is good: {wording.counted(turned, 'question')}.")
    return notes


def _to_sum_up(view: CourseView, survey: str) -> Responses:
    """The responses, if enough people gave them for this viewer."""
    found = responses(view, survey)
    view.audience.require(len(found.respondents))
    return found


def _no_ratings(survey: str) -> NotEnoughData:
    return NotEnoughData(
        f"No question of “{survey}” was answered with ratings.",
        "Use numbers, or words such as Agree; or give a question its scale on Compare › Surveys.",
    )


def _positions(found: Responses) -> pd.DataFrame:
    """Where each answer lies on its scale, from 0 to 1."""
    low, high = found.rated["low"], found.rated["high"]
    return (found.values - low) / (high - low)


def _items(found: Responses) -> dict[str, pd.DataFrame]:
    """Each metric's columns, all on the scale of its first question."""
    positions, items = _positions(found), {}
    for metric, questions in found.scored.groupby("metric", sort=False):
        low, high = questions[["low", "high"]].iloc[0]
        items[str(metric)] = (low + (high - low) * positions[questions.index]).round(9)
    return items


def _scale(questions: pd.DataFrame) -> pd.Series:
    ends = [f"{low:g} to {high:g}" for low, high in questions[["low", "high"]].to_numpy()]
    return pd.Series(ends, questions.index, dtype="str").mask(
        questions["kind"] == YES_OR_NO, "no to yes"
    )
