"""One table or figure of a paper: what it says, what we get, and why the two differ."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from analytics.course import CourseView
from analytics.errors import NotEnoughData
from analytics.wording import counted

if TYPE_CHECKING:
    from analytics.output.theme import Chart

THEIRS, RECOMPUTED, EXAMPLE, OURS = KINDS = ("theirs", "recomputed", "example", "ours")
HEADINGS = dict(zip(KINDS, ("Theirs", "Recomputed", "Worked example", "Ours"), strict=True))

# A figure's name, the figure as the paper prints it, and what our code makes of it.
Check = tuple[str, str, float | str]


@dataclass(frozen=True, eq=False)
class Part:
    sentence: str
    table: pd.DataFrame | None = None  # its columns' names are fit to print
    chart: "Chart | None" = None  # draws the table
    decimals: int = 3
    source: str = ""  # whose data it is: it goes wherever the table or chart does
    lacking: bool = False  # the course cannot give this, and the sentence says why

    def as_text(self) -> pd.DataFrame:
        def text(cell: object) -> str:
            if pd.isna(cell):
                return "–"
            return f"{cell:.{self.decimals}f}" if isinstance(cell, float) else str(cell)

        assert self.table is not None
        return self.table.astype("object").map(text)


@dataclass(frozen=True, eq=False)
class Item:
    number: str  # the paper's own, such as "Table 4"
    title: str
    theirs: str
    why: str = ""
    printed: pd.DataFrame | None = None
    decimals: int = 3  # of the printed table
    checks: Callable[[], Iterable[Check]] = tuple
    example: Callable[[], Part] | None = None  # ours, on the paper's printed data
    # Ours, on a course. Where there is nothing to compute, a line on where the product does this.
    ours: Callable[[CourseView], Part] | Part | None = None

    @cached_property
    def recomputed(self) -> pd.DataFrame:
        """Figure, Printed, Recomputed (to as many digits) and Matches."""
        rows = [(name, text, _as_printed(ours, text)) for name, text, ours in self.checks()]
        table = pd.DataFrame(rows, columns=["Figure", "Printed", "Recomputed"])
        same = table["Printed"] == table["Recomputed"]
        return table.assign(Matches=same.map({True: "yes", False: "no"}))

    @property
    def matching(self) -> int:
        return int((self.recomputed["Matches"] == "yes").sum())


@dataclass(frozen=True, eq=False)
class Paper:
    name: str  # as it is cited in passing
    reference: str
    items: tuple[Item, ...]

    @property
    def tally(self) -> tuple[int, int]:
        """How many printed figures our code matches, and how many can be checked."""
        items = self.items
        return sum(item.matching for item in items), sum(len(item.recomputed) for item in items)

    def parts(self, item: Item, view: CourseView) -> dict[str, Part]:
        """By kind, in reading order."""
        credit = f"{self.name}, {item.number}"
        found = {THEIRS: Part(item.theirs, item.printed, decimals=item.decimals, source=credit)}
        derived = f"Computed by StudyPath from what {self.name} print"
        if checked := len(item.recomputed):
            said = f"Our code matches {item.matching} of {counted(checked, 'printed figure')}."
            found[RECOMPUTED] = Part(said, item.recomputed, source=derived)
        if item.example:
            found[EXAMPLE] = replace(item.example(), source=derived)
        if isinstance(item.ours, Part):
            found[OURS] = replace(item.ours, source="StudyPath")
        elif item.ours:
            found[OURS] = _measured(item.ours, view)
        return found


def named(table: pd.DataFrame, **labels: str) -> pd.DataFrame:
    """Only these columns, under these labels."""
    return table[list(labels)].rename(columns=labels).reset_index(drop=True)


def source_of(view: CourseView) -> str:
    return view.course + (" (simulated data)" if view.settings.simulated else "")


def _measured(measure: Callable[[CourseView], Part], view: CourseView) -> Part:
    source = source_of(view)
    try:
        part = measure(view)
    except NotEnoughData as lack:
        return Part(f"This course cannot give it. {lack}", source=source, lacking=True)
    return replace(
        part,
        sentence=f"{part.sentence} From {source}.",
        chart=None if part.chart is None else part.chart.properties(title=source),
        source=source,
    )


def _as_printed(value: float | str, printed: str) -> str:
    if isinstance(value, str):
        return value
    form = "%" if printed.endswith("%") else "f"
    return f"{value:.{len(printed.rstrip('%').partition('.')[2])}{form}}"
