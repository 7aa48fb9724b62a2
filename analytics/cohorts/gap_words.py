"""The table of gaps in words."""

from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohorts.characteristics import EVERYONE_ELSE, plain
from analytics.cohorts.gaps import HIDDEN, as_shown
from analytics.cohorts.results import MARGINS, RESULTS, one_point, per_cent

MOST_SAID = 3
MEASURES = RESULTS | {"pass_rate": "Pass rate"}
VERDICTS = {
    "different": "Clear gap",
    "equivalent": "Within {} points",
    "inconclusive": "Too few to tell",
    HIDDEN: "Hidden",
}


def clear_gaps(table: pd.DataFrame) -> pd.DataFrame:
    """Those that chance does not explain: first any group that is behind, and the surest size."""
    clear = table[table["verdict"] == "different"]
    least = clear[["low", "high"]].abs().min(axis=1) / [one_point(m) for m in clear["measure"]]
    ahead = (clear["gap"] > 0) & (clear["against"] == EVERYONE_ELSE)
    return clear.iloc[np.lexsort((-least.to_numpy("float64"), ahead))]


def gaps_found(table: pd.DataFrame) -> str:
    clear, tested = clear_gaps(table), int(table["low"].count())
    comparisons = wording.counted(tested, "comparison")
    if len(clear):
        shows = "shows" if len(clear) == 1 else "show"
        return f"{len(clear):,} of {comparisons} {shows} a clear gap."
    if not tested:
        return "The groups are too small, or too alike, to tell whether there is a gap."
    unsure = tested - int((table["verdict"] == "equivalent").sum())
    if unsure == tested:
        return f"There are too few learners to tell whether there is a gap, in {comparisons}."
    doubt = f" In {unsure:,} there are too few learners to rule one out." if unsure else ""
    return f"No clear gap in {comparisons}.{doubt}"


def gaps_headline(table: pd.DataFrame) -> str:
    return " ".join([gaps_found(table), *main_gaps(table)[:1]])


def main_gaps(table: pd.DataFrame) -> list[str]:
    """A sentence on the clearest gap of each characteristic, so that none is said three times."""
    clear = clear_gaps(table).drop_duplicates("characteristic")
    return [_sentence(row) for row in clear[:MOST_SAID].itertuples()]


def _sentence(row: Any) -> str:
    others = (
        "their classmates" if row.against == EVERYONE_ELSE else f"the highest band ({row.against})"
    )
    size = _points(abs(row.gap), row.measure)
    return (
        f"{_who(row)}: {MEASURES[row.measure].lower()} {size} "
        f"{'point' if size == '1' else 'points'} {'below' if row.gap < 0 else 'above'} {others}."
    )


def gaps_in_words(table: pd.DataFrame) -> pd.DataFrame:
    """With who, what, figure_text, gap_text, interval and verdict_text, the clear gaps first."""
    order = clear_gaps(table).index.append([table.index[table["gap"].notna()], table.index])
    table = table.loc[order.unique()]
    rows: list[Any] = list(table.itertuples())

    def signed(gap: float, measure: str) -> str:
        return "+" * (gap > 0) + _points(gap, measure)

    return table.assign(
        who=[_who(row) for row in rows],
        what=table["measure"].map(MEASURES),
        figure_text=[None if pd.isna(r.figure) else per_cent(r.figure, r.measure) for r in rows],
        gap_text=[None if pd.isna(row.gap) else signed(row.gap, row.measure) for row in rows],
        interval=[
            None if pd.isna(r.low) else f"{signed(r.low, r.measure)} to {signed(r.high, r.measure)}"
            for r in rows
        ],
        verdict_text=[VERDICTS[row.verdict].format(MARGINS[row.measure]) for row in rows],
    )


def _points(gap: float, measure: str) -> str:
    return f"{as_shown(gap / one_point(measure)):g}".replace("-", "−")


def _who(row: Any) -> str:
    words = row.characteristic.replace("_", " ")
    words = words.capitalize().replace("Imd", "IMD") if words.islower() else words
    return f"{words} ({'yes' if plain(row.group) == 'yes' else row.group})"
