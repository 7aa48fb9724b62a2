"""One profile per learner, from the best source that speaks to each dimension."""

import numpy as np
import pandas as pd

from analytics.styles.dimensions import DIMENSIONS, strengths, style_codes, style_indexes
from analytics.styles.hints import rule_hints
from analytics.styles.results import has_result, latest_results
from analytics.view import CourseView, cached

# In order of precedence, each with its name on screen.
SOURCES = {
    "teacher": "Teacher's correction",
    "ils": "Full questionnaire",
    "ensemble": "Four questions, read by the model",
    "short": "Four questions",
    "behaviour": "Behaviour hint (weak)",
    "unknown": "Unknown",
}
EVIDENCE_NOTE = (
    "Styles are preferences, not abilities. Research has not shown that matching teaching to them "
    "improves learning, so use them to add variety, never to limit what a learner is offered."
)


@cached
def profiles(view: CourseView) -> pd.DataFrame:
    """A row per row of `view.learners`.

    learner_id; style and cluster (1-16; both blank unless all four dimensions are known); source
    (the highest in SOURCES that was used); time (blank if undated); provisional (part of it rests
    on behaviour). Then for each dimension its sign (+1, -1 or blank), `_size` (1-11, from the ILS),
    `_strength` (balanced, moderate, strong, or blank if unknown) and `_source`.
    """
    layers = {source: latest_results(view, source) for source in ("teacher", "ils", "short")}
    unasked = ~(has_result(view, "ils") | has_result(view, "short"))
    if unasked.any() and len(view.events):
        layers["behaviour"] = _behaviour(view, unasked)

    sources, size = list(SOURCES), len(view.learners)
    columns, ranks, times = {}, [], []
    for dimension in DIMENSIONS:
        sign, sizes = np.full(size, np.nan), np.full(size, np.nan)
        rank = np.full(size, sources.index("unknown"))
        time = np.full(size, np.datetime64("NaT", "us"))
        balanced = np.zeros(size, dtype=bool)
        for source, layer in layers.items():
            taken = np.isnan(sign) & layer[dimension].notna().to_numpy()
            rank[taken] = sources.index(source)
            parts = {"": sign, "_size": sizes, "_time": time, "_balanced": balanced}
            for suffix, values in parts.items():
                if dimension + suffix in layer:
                    values[taken] = layer[dimension + suffix].to_numpy()[taken]
        columns[dimension] = sign
        columns[f"{dimension}_size"] = sizes
        columns[f"{dimension}_strength"] = _text(strengths(np.where(balanced, 1, sizes)))
        columns[f"{dimension}_source"] = _text(np.take(sources, rank))
        ranks.append(rank)
        times.append(time)

    table = pd.DataFrame(columns)
    index = style_indexes(table)
    overall = {
        "learner_id": view.learners["learner_id"].array,
        "style": _text(style_codes(index)),
        "cluster": pd.arrays.IntegerArray(index + 1, mask=index < 0),
        "source": _text(np.take(sources, np.min(ranks, axis=0))),
        "time": np.fmax.reduce(times),
        "provisional": (np.array(ranks) == sources.index("behaviour")).any(axis=0),
    }
    return pd.DataFrame(overall).join(table)


def _behaviour(view: CourseView, unasked: np.ndarray) -> pd.DataFrame:
    """Only for learners with no questionnaire: a gap in someone's answers stays a gap."""
    hints = rule_hints(view)
    hints.loc[~unasked, list(DIMENSIONS)] = np.nan
    return hints.assign(
        **{f"{name}_time": view.events["time"].iloc[-1].normalize() for name in DIMENSIONS}
    )


def _text(values: np.ndarray) -> pd.api.extensions.ExtensionArray:
    return pd.array(values, dtype="str")
