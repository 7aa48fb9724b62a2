"""What marks are out of. A maximum comes from the teacher, the file or the course, or is asked."""

from collections.abc import Iterable, Mapping

import pandas as pd

from analytics import wording
from analytics.ingest.options import EVERY_ITEM, HIGHEST, LIKELY, Question
from analytics.ingest.reading.table import Table
from analytics.names import fold

BONUS = 1.1  # a typed mark beyond this share of its maximum is a slip
USUAL = (1, 5, 10, 15, 20, 25, 30, 40, 50, 60, 100, 120, 150, 200, 250, 300, 400, 500, 1000)
LISTED = 6


def known_maximum(
    table: Table, title: str, key: str, cells: pd.DataFrame, stated: float | None = None
) -> float | None:
    """The teacher's word, the file's, or what the course has already. `cells` are `mark_cells`."""
    bare = cells["value"][cells["out_of"].isna() & ~cells["percent"]].dropna()
    options = table.options
    best = best_mark(bare)
    given = {fold(name): value for name, value in options.max_scores.items()}
    general = options.max_scores.get(EVERY_ITEM)
    fractions = cells["out_of"].dropna().unique()
    earlier = None if options.ask_maxima else table.hints.maxima.get(key.lower())
    in_words = general in (HIGHEST, LIKELY)
    own = given.get(fold(title)) if fold(title) else None
    typed = _number(general if own is None else own)
    if typed and own is None and stated not in (None, typed):
        table.note(f"The file's own maximum is used, not the {typed:g} you gave.")
    elif typed and best > BONUS * typed:
        fate = "" if own else ", so that is not used for it"
        table.note(f"Marks for “{title}” go up to {best:g}, above the {typed:g} you gave{fate}.")
    for maximum in (
        own,
        stated,
        fractions[0] if len(fractions) == 1 and not best > fractions[0] else None,
        None if in_words or best > BONUS * float(general or 0) else general,
        None if general == HIGHEST or best > BONUS * (earlier or 0) else earlier,
        general if in_words else None,
    ):
        if maximum == LIKELY:
            return likely_maximum(bare)
        if maximum is not None:
            return float(bare.max() if best > 0 else 1) if maximum == HIGHEST else float(maximum)
    return None if best > 0 else 100  # nought is nought out of anything


def _number(maximum: float | str | None) -> float | None:
    return None if maximum is None or maximum in (HIGHEST, LIKELY) else float(maximum)


def note_strangers(table: Table, titles: Iterable[str]) -> None:
    """A maximum may be meant for another file's item, or its title may be mistyped."""
    known = set(map(fold, titles))
    for name in table.options.max_scores:
        if known and name != EVERY_ITEM and fold(name) not in known:
            table.note(f"You gave a maximum for “{name}”, but this file has no such item.")


def best_mark(marks: pd.Series) -> float:
    """The highest, unless it stands so far above the rest that it is a slip."""
    top = marks.nlargest(2).tolist()
    slip = marks.count() >= 4 and top[0] > 3 * top[1] > 0
    return float(top[int(slip)]) if top else float("nan")


def likely_maximum(marks: pd.Series) -> float:
    best = best_mark(marks)
    return float(next((usual for usual in USUAL if not best > usual), best))


def ask_for_maxima(
    table: Table,
    marks: Mapping[str, pd.Series],
    column: str | None = None,
    totals: tuple[str, ...] = (),
) -> None:
    """`marks` are those of each item, by title, whose maximum is not known. `column` is one's."""
    if not marks:
        return
    first, likely = next(iter(marks)), {title: likely_maximum(m) for title, m in marks.items()}
    titles = wording.listed((f"“{title}”" for title in marks), 1)
    guesses = wording.listed((f"{title}={most:g}" for title, most in likely.items()), LISTED)
    problem = f"{table.file} does not say what {titles} {'are' if len(marks) > 1 else 'is'} out of."
    if typed := _number(table.options.max_scores.get(EVERY_ITEM)):
        best = max(map(best_mark, marks.values()))
        problem += f" The marks go up to {best:g}, above the {typed:g} that you gave for all."
    leave = f'If a column holds no marks, leave it out, as in --role "{column}=none". '
    raise Question(
        problem,
        f"The marks suggest {guesses}: accept that with --max-score {LIKELY}. Or give "
        f'--max-score "{first}=N" for one, or --max-score N for all. {leave if column else ""}'
        "For a survey, give --kind survey.",
        file=table.file,
        option="max_scores",
        totals=totals,
        items={title: (float(theirs.max()), likely[title]) for title, theirs in marks.items()},
    )
