"""Every item of both papers on one course, as a table of contents and as files."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.pseudonyms import pseudonymous
from analytics.demo.simulate import Scenario, simulate
from analytics.output import latex, pdf
from analytics.output.exports import csv_file, file_name
from analytics.output.theme import to_svg
from analytics.papers.first import FIRST
from analytics.papers.item import HEADINGS, KINDS, THEIRS, Item, Paper, Part, source_of
from analytics.papers.second import SECOND

PAPERS = (FIRST, SECOND)
PDF, INDEX = "papers.pdf", "index.csv"
# The size and split of the second paper's trial, with the effects that the demo school plants.
SCENARIO = Scenario(learners=1000, style_effect=0.6, trial_share=0.9, trial_effect=0.3)
PLANTED = (
    f"The simulated class has {SCENARIO.learners:,} learners, with a planted style effect of "
    f"{SCENARIO.style_effect} and trial effect of {SCENARIO.trial_effect}. It shows the methods "
    "at work, is tuned to neither paper, and is no evidence about real learners."
)
LONGEST_CELL = 60  # characters, in sharing out a page's width


@dataclass(frozen=True, eq=False)
class Replication:
    source: str
    simulated: bool
    note: str  # on the data
    entries: list[tuple[Paper, Item, dict[str, Part]]]

    @property
    def table(self) -> pd.DataFrame:
        """paper, item, theirs, ours, file, title, why, recomputed, matching, lacking."""
        rows = []
        for paper, item, parts in self.entries:
            ours = [part for kind, part in reversed(parts.items()) if kind != THEIRS]
            rows.append(
                {
                    "paper": paper.name,
                    "item": item.number,
                    "theirs": item.theirs,
                    "ours": " ".join(part.sentence for part in ours),
                    "file": _main_file(paper, item, parts),
                    "title": item.title,
                    "why": item.why,
                    "recomputed": len(item.recomputed),
                    "matching": item.matching,
                    "lacking": any(part.lacking for part in ours),
                }
            )
        return pd.DataFrame(rows)

    def files(self) -> Iterator[tuple[str, bytes]]:
        """The name and content of each CSV, LaTeX and SVG file."""
        yield INDEX, csv_file(self.table)
        for paper, item, parts in self.entries:
            for kind, part in parts.items():
                stem = _stem(paper, item, kind)
                if part.table is not None:
                    caption = f"{item.title}. Source: {part.source}."
                    yield f"{stem}.csv", csv_file(part.table.assign(Source=part.source))
                    yield f"{stem}.tex", latex.table(part.as_text(), caption).encode()
                if part.chart is not None:
                    yield f"{stem}.svg", to_svg(part.chart).encode()

    def pdf(self) -> bytes:
        about = f"Our figures are from {self.source}. {self.note}".strip()
        blocks = [pdf.title("The papers, replicated", about), pdf.answer(verdict())]
        for paper, item, parts in self.entries:
            if item is paper.items[0]:
                blocks += [pdf.page_break()] * (paper is not PAPERS[0])
                blocks.append(pdf.title(paper.name, paper.reference))
            blocks.append(pdf.heading(f"{item.number}. {item.title}"))
            blocks += [pdf.paragraph(words, lead) for lead, words in said(item, parts).items()]
            for kind, part in parts.items():
                if part.table is not None:
                    blocks += [pdf.paragraph("", HEADINGS[kind]), _shown(item, part)]
        footer = pdf.footer("For researchers", simulated=self.simulated)
        return pdf.render("The papers, replicated", blocks, footer)


def replicate(
    view: CourseView | None = None, report: Callable[[float, str], None] = lambda done, doing: None
) -> Replication:
    """Both papers on this course, else on a simulated class. Nothing in it names a learner."""
    note = PLANTED if view is None else view.audience.note
    view = simulated_class() if view is None else view
    wanted, entries = [(paper, item) for paper in PAPERS for item in paper.items], []
    for done, (paper, item) in enumerate(wanted):
        report(done / len(wanted), f"{paper.name}, {item.number}")
        entries.append((paper, item, parts_of(view, paper, item)))
    report(1, "Done")
    return Replication(source_of(view), view.settings.simulated, note, entries)


@cached
def parts_of(view: CourseView, paper: Paper, item: Item) -> dict[str, Part]:
    return paper.parts(item, _nameless(view))


def said(item: Item, parts: dict[str, Part]) -> dict[str, str]:
    """An item's sentences, by their headings."""
    sentences = {HEADINGS[kind]: part.sentence for kind, part in parts.items()}
    return sentences | {"Why they differ": item.why} if item.why else sentences


@cache
def simulated_class() -> CourseView:
    return simulate(SCENARIO).view()


def verdict() -> str:
    matching, checked = map(sum, zip(*(paper.tally for paper in PAPERS), strict=True))
    return (
        f"We get {matching} of the papers' {checked} checkable figures to the last digit, and "
        f"explain the other {checked - matching}."
    )


def possible_files() -> list[str]:
    """Every name that a replication may write, whatever its course."""
    stems = [_stem(paper, item, kind) for paper in PAPERS for item in paper.items for kind in KINDS]
    return [PDF, INDEX, *(f"{stem}.{end}" for stem in stems for end in ("csv", "tex", "svg"))]


@cached
def _nameless(view: CourseView) -> CourseView:
    """These files are made to be published, and even a resource's title can hold a name."""
    ids = view.learners[col.LEARNER]
    return pseudonymous(view, {learner: f"{row:06}" for row, learner in enumerate(ids)})


def _stem(paper: Paper, item: Item, kind: str) -> str:
    return file_name(paper.name.replace(" et al.", ""), item.number, kind)


def _main_file(paper: Paper, item: Item, parts: dict[str, Part]) -> str:
    """Our figure or table; failing that theirs; and for a mere diagram, the PDF."""
    for kind, part in reversed(parts.items()):
        if part.table is not None:
            return f"{_stem(paper, item, kind)}.{'csv' if part.chart is None else 'svg'}"
    return PDF


def _shown(item: Item, part: Part) -> pdf.Block:
    if part.chart is not None:
        return pdf.chart(part.chart, item.title, width_mm=150)
    cells = part.as_text()
    widths = [
        3 + max(*map(len, name.split()), min(max(map(len, column), default=0), LONGEST_CELL))
        for name, column in cells.items()
    ]
    return pdf.table(cells, {name: name for name in cells}, widths)
