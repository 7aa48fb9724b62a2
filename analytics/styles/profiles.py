"""One profile per learner, from the best source that speaks to each dimension."""

from collections.abc import Mapping
from datetime import datetime

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.errors import AnalyticsError
from analytics.store.course import Course
from analytics.store.entries import StyleResult
from analytics.styles.dimensions import (
    DIMENSIONS,
    POLES,
    STYLE_SIGNS,
    balanced,
    pole_names,
    strengths,
    style_codes,
    style_indexes,
)
from analytics.styles.hints import earned_hints
from analytics.styles.prediction import model_choice, votes
from analytics.styles.questionnaire import QUESTIONS, has_result, latest_results
from analytics.styles.settings import ModelSettings
from analytics.styles.use import cluster_names, habits, is_counted, members_of, sides

# In order of precedence, each with its name on screen.
SOURCES = {
    "teacher": "Teacher's correction",
    "ils": "Full questionnaire",
    "ensemble": "Four questions, read by the model",
    "short": "Four questions",
    "behaviour": "Estimated from the log",
    "unknown": "Unknown",
}
# A layer's columns for each dimension, by suffix, with what stands in where it has none.
BLANKS = {"": np.nan, "_size": np.nan, "_balanced": False, "_time": np.datetime64("NaT", "us")}
ESTIMATE_NOTE = (
    "Some preferences are estimated from the log, so they are provisional. On this course that "
    "does better than guessing. Ask the four questions to replace them."
)
EVIDENCE_NOTE = (
    "Styles are preferences, not abilities. Research has not shown that matching teaching to them "
    "improves learning, so use them to add variety, never to limit what a learner is offered."
)


# What a teacher can say of each dimension, as a sign and a size.
CORRECTIONS = {
    name: {
        first: (1, None),
        balanced(first): (1, 1),
        balanced(second): (-1, 1),
        second: (-1, None),
    }
    for name, (first, second) in POLES.items()
}


@cached
def profiles(view: CourseView, settings: ModelSettings | None = None) -> pd.DataFrame:
    """A row per row of `view.learners`, under the course's saved settings unless given others.

    learner_id; style and cluster (1-16; both blank unless all four dimensions are known); source
    (the highest in SOURCES that was used); time (blank if undated); provisional (part of it is an
    earned hint). Then for each dimension its sign (+1, -1 or blank), `_size` (1-11, from the ILS),
    `_strength` (balanced, moderate, strong, or blank if unknown) and `_source`.
    """
    layers = _layers(view, settings or view.setting(ModelSettings))
    columns, ranks, times = {}, [], []
    learners = np.arange(len(view.learners))
    for name in DIMENSIONS:
        signs, sizes, balanced, time = (
            _stacked(layers, name + suffix, blank, len(learners))
            for suffix, blank in BLANKS.items()
        )
        known = ~np.isnan(signs)
        known[-1] = True  # the last source is `unknown`
        rank = known.argmax(axis=0)
        size = sizes[rank, learners]
        columns[name] = signs[rank, learners]
        columns[f"{name}_size"] = size
        columns[f"{name}_strength"] = _text(strengths(np.where(balanced[rank, learners], 1, size)))
        columns[f"{name}_source"] = _text(np.take(list(SOURCES), rank))
        ranks.append(rank)
        times.append(time[rank, learners])

    table = pd.DataFrame(columns)
    index = style_indexes(table)
    overall = {
        col.LEARNER: view.learners[col.LEARNER].array,
        "style": _text(style_codes(index)),
        "cluster": pd.arrays.IntegerArray(index + 1, mask=index < 0),
        "source": _text(np.take(list(SOURCES), np.min(ranks, axis=0))),
        "time": np.fmax.reduce(times),
        "provisional": np.any(np.equal(ranks, list(SOURCES).index("behaviour")), axis=0),
    }
    return pd.DataFrame(overall).join(table)


@cached
def clusters(view: CourseView, settings: ModelSettings | None = None) -> pd.DataFrame:
    """`profiles`, where whoever has no whole style takes their `sides` of use: they are `by_use`.

    Their `use` is their cluster's name and habits. Their signs name no pole.
    """
    table = profiles(view, settings).assign(
        by_use=False, use=_text(np.full(len(view.learners), None))
    )
    if table["style"].notna().all():
        return table
    used = sides(view)
    by_use = table["style"].isna() & used[list(DIMENSIONS)].notna().any(axis=1)
    names = cluster_names(view)
    labels = {n: f"{names[n]}. {habits(view, rows)}" for n, rows in members_of(view).items()}
    blank = {f"{name}_size": np.nan for name in DIMENSIONS}
    used = used.assign(**blank, source="behaviour", use=used["cluster"].map(labels).astype("str"))
    return table.assign(
        **{name: table[name].mask(by_use, used[name]) for name in used}, by_use=by_use
    )


def style_list(view: CourseView, settings: ModelSettings | None = None) -> pd.DataFrame:
    """A row per learner, withdrawn or not.

    Each dimension is written as in a file of styles: a signed score where the ILS gave one, else
    the pole's name, so that no strength is made up. `balanced` names the dimensions that are.
    Without a style, `cluster` is one of use, and `use` says what its members do.
    """
    table, placed = profiles(view, settings), clusters(view, settings)
    only_use = placed["use"].notna() & (table["source"] == "unknown")
    scores, mild = {}, pd.Series("", table.index, dtype="str")
    for name in DIMENSIONS:
        score, pole = table[name] * table[f"{name}_size"], pole_names(table[name], name)
        scores[name] = score.astype("Int64").astype("object").where(score.notna(), pole)
        mild = mild.mask(table[f"{name}_strength"] == "balanced", mild + f" {name}")
    return table[[col.LEARNER, "style", "cluster", "source"]].assign(
        cluster=placed["cluster"],
        source=table["source"].mask(only_use, "behaviour"),
        **scores,
        name=view.learners["name"].array,
        provisional=table["provisional"],
        date=table["time"].dt.normalize(),
        balanced=mild.str.strip(),
        use=placed["use"],
    )


@cached
def class_list(view: CourseView) -> pd.DataFrame:
    """learner_id, name, each dimension, cluster, source, date: the enrolled by name, in words."""
    table = enrolled_profiles(view)
    listed = table[[col.LEARNER]].assign(
        name=view.enrolled["name"].array,
        **{name: _worded(table, name) for name in DIMENSIONS},
        cluster=table["cluster"],
        source=table["source"].map(SOURCES),
        date=table["time"].dt.normalize(),
    )
    return listed.sort_values("name", kind="stable")


def learner_profile(view: CourseView, learner_id: str) -> list[str]:
    """A line for each dimension: the lean, and its source."""
    table, lines = profiles(view).loc[[view.learner(learner_id).name]], []
    for name in DIMENSIONS:
        source = table[f"{name}_source"].iloc[0]
        known = f"{_worded(table, name).iloc[0]} · {SOURCES[source]}"
        lines.append(f"{' or '.join(POLES[name])}: unknown" if source == "unknown" else known)
    return lines


@cached
def short_answers(view: CourseView) -> pd.DataFrame:
    """learner_id, name, letters (such as abba, or blank): the enrolled by name."""
    signs = latest_results(view, "short")
    letters = [
        signs[question.dimension].map({1: "a", -1: "b"}).astype("str") for question in QUESTIONS
    ]
    return class_list(view)[[col.LEARNER, "name"]].assign(letters=letters[0].str.cat(letters[1:]))


def cluster_members(view: CourseView, style: str) -> list[str]:
    """Names, with a question mark after each whose style is provisional."""
    table = enrolled_profiles(view)
    table = table[table["style"] == style]
    names = view.learners["name"].iloc[table.index].set_axis(table.index)
    return sorted(names.mask(table["provisional"], names + "?"))


@cached
def enrolled_profiles(view: CourseView) -> pd.DataFrame:
    """The rows of `profiles` for each learner who `is_counted`."""
    return profiles(view)[is_counted(view)]


def correct(course: Course, learner_id: str, said: Mapping[str, str], time: datetime) -> None:
    """Replace the teacher's correction with these CORRECTIONS, by dimension. None removes it."""
    course.view().learner(learner_id)
    values: dict[str, int | None] = {}
    for name, words in said.items():
        if words not in CORRECTIONS.get(name, {}):
            raise AnalyticsError(f"“{words}” is not a side of “{name}”.")
        values[name], values[f"{name}_size"] = CORRECTIONS[name][words]
    new = [StyleResult(learner_id, "teacher", time, **values)] if values else []
    course.save(StyleResult.removal(learner_id=learner_id, source="teacher"), *new)


def correction(view: CourseView, learner_id: str) -> dict[str, str]:
    """What the teacher has said of a learner, as `correct` takes it."""
    said = latest_results(view, "teacher").loc[view.learner(learner_id).name]
    return {
        name: words
        for name in DIMENSIONS
        for words, (sign, size) in CORRECTIONS[name].items()
        if said[name] == sign and (said[f"{name}_size"] == 1) == (size == 1)
    }


def _layers(view: CourseView, settings: ModelSettings) -> dict[str, pd.DataFrame]:
    """What each source says of each learner, in the columns of `latest_results`."""
    layers = {source: latest_results(view, source) for source in ("teacher", "ils", "short")}
    if model := model_choice(view, settings).model:
        chosen = votes(view, settings, model)["chosen"]
        signs = STYLE_SIGNS.iloc[chosen].set_axis(chosen.index).reindex(layers["short"].index)
        layers["ensemble"] = layers["short"].assign(**signs)
    # Behaviour speaks only for those with no questionnaire: a gap in someone's answers stays a gap.
    unasked = ~(has_result(view, "ils") | has_result(view, "short"))
    if unasked.any() and view.data_through is not None:
        dated = {f"{name}_time": view.data_through.normalize() for name in DIMENSIONS}
        hints = earned_hints(view).assign(**dated)
        hints.loc[~unasked, hints.columns.intersection(DIMENSIONS)] = np.nan
        layers["behaviour"] = hints
    return layers


def _stacked(layers: dict[str, pd.DataFrame], column: str, blank: object, size: int) -> np.ndarray:
    """One column of every layer, as sources × learners."""
    return np.array(
        [layers.get(source, {}).get(column, np.full(size, blank)) for source in SOURCES]
    )


def _text(values: np.ndarray) -> pd.api.extensions.ExtensionArray:
    return pd.array(values, dtype="str")


def _worded(table: pd.DataFrame, dimension: str) -> pd.Series:
    """Such as Visual (strong), or with a question mark where it is only a hint."""
    pole, strength = pole_names(table[dimension], dimension), table[f"{dimension}_strength"]
    words = (pole + " (" + strength + ")").fillna(pole)
    words = words.mask(strength == "balanced", pole.map(balanced, na_action="ignore").astype("str"))
    return words.mask(table[f"{dimension}_source"] == "behaviour", words + "?").fillna("Unknown")
