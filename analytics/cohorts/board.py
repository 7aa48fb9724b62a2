"""The board's report: one page for a governor, then every course, every gap and the definitions."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import pandas as pd

from analytics import wording
from analytics.cohorts import charts, report
from analytics.cohorts.cohort import Cohort, cohorts
from analytics.cohorts.concerns import APART, by_concern, headline, is_quiet, loose_ends
from analytics.cohorts.gap_words import gaps_found, gaps_in_words, main_gaps
from analytics.cohorts.gaps import CAUTION, gaps
from analytics.cohorts.results import FINAL, RESULTS, SO_FAR, one_point, per_cent
from analytics.cohorts.table import (
    FIGURES,
    Selection,
    cohort_table,
    pass_meaning,
    poolable,
    select,
    totals,
    weekly_totals,
)
from analytics.errors import NotEnoughData
from analytics.output import pdf
from analytics.store.workspace import Workspace, WorkspaceSettings

TITLE = "Report for the board"
MOST_LISTED, MOST_TERMS, COMMENT_LINES = 3, 6, 6
PASSES = {FINAL: "Passed, final results", SO_FAR: "Passing, marks so far"}
TOTALS = RESULTS | {"active": "Active in the last week", "withdrawn": "Withdrawn"}


def board_report(
    workspace: Workspace, chosen: Selection, today: date, school: str | None = None
) -> bytes:
    """Small groups are hidden whoever makes it, since its readers are outside every class."""
    every = cohorts(workspace, for_outsiders=True)
    whole = cohort_table(every, chosen, today)
    table = by_concern(poolable(whole))
    if table.empty:
        raise NotEnoughData("No course fits this choice, so there is nothing to report.")
    names = set(table["course"])
    courses = [one for one in select(every, chosen, today) if one.course in names]
    school = school or workspace.setting(WorkspaceSettings).school_name
    about = [TITLE if school else "", wording.day(today), _scope(chosen)]
    if not workspace.viewer.manages:
        about.append("one member of staff's courses only")
    if left := len(whole) - len(table):
        about.append(f"{wording.counted(left, 'simulated course')} left out")
    gaps_in_brief, gaps_in_full = _gaps(workspace, every, courses)
    blocks = [
        pdf.title(school or TITLE, " · ".join(filter(None, about))),
        *_totals(table),
        pdf.note(f"{report.coverage(table)}. {pass_meaning(courses)}"),
        pdf.heading("Trend"),
        *_trend(every, courses, chosen, today),
        pdf.heading("Gaps between groups"),
        *gaps_in_brief,
        pdf.heading("Main concerns"),
        *_concerns(table),
        pdf.table(pd.DataFrame({"line": ["\xa0"] * COMMENT_LINES}), {"line": "Comment"}),
        pdf.page_break(),
        pdf.heading("Every course"),
        _courses(table),
        *gaps_in_full,
        pdf.heading("Definitions and denominators"),
        *map(pdf.note, [*report.DEFINITIONS, workspace.audience().note]),
    ]
    footer = pdf.footer("For the board", simulated=bool(table["simulated"].any()))
    return pdf.render(TITLE, blocks, footer)


def _totals(table: pd.DataFrame) -> list[pdf.Block]:
    found, rows = totals(table), []
    for name in found.index.intersection(list(TOTALS)):
        value, courses, change, compared = found.loc[name]
        if name == "withdrawn" and not value:  # as in each course's row
            continue
        moved = report.moved(change, compared, courses) if compared else None
        rows.append((TOTALS[name], per_cent(value, name), f"{courses:,.0f}", moved))
    columns = ["Figure", "Now", "Courses", "Change"]
    shown = pd.DataFrame(rows, columns=columns).dropna(axis=1, how="all")
    figures = pdf.table(shown, {name: name for name in shown}, [3, 1, 1.3, 6][: shown.shape[1]])
    return [pdf.answer(headline(table, named=False)), *([figures] if rows else [])]


def _trend(
    every: Sequence[Cohort], courses: Sequence[Cohort], chosen: Selection, today: date
) -> list[pdf.Block]:
    """Results by term, up to the latest one reported on. In a first term, activity by week."""
    simulated = bool(courses[0].fact("simulated"))
    table = cohort_table(every, replace(chosen, term=None, week=None, running=False), today)
    table = table[table["simulated"].eq(simulated)]
    dated = table.dropna(subset="start")  # these put the terms in order, and the rest count too
    began = dated.groupby("term")["start"].min().sort_values(kind="stable")
    reported = began[began.index.isin([one.fact("term") for one in courses])]
    terms = began.index[began <= reported.max()][-MOST_TERMS:] if len(reported) else []
    rows = []
    for term in terms:
        theirs = table[table["term"] == term]
        # Final results count leavers as failing and marks so far do not, so the two are kept apart.
        parts = [
            (PASSES[basis], "pass_rate", theirs[theirs["pass_basis"] == basis]) for basis in PASSES
        ]
        parts += [(RESULTS[name], name, theirs) for name in ("average", "attendance")]
        for label, name, part in parts:
            if (value := totals(part)["value"].get(name)) is not None:
                rows.append((term, label, value / one_point(name) / 100))
    points = pd.DataFrame(rows, columns=["term", "figure", "share"])
    if points["term"].nunique() > 1:
        return [
            pdf.chart(charts.terms_chart(points), "Results, term by term", 150),
            pdf.note("Each term has its own courses and learners, and a running one is not final."),
        ]
    weeks = weekly_totals(courses, chosen.group, "Courses with a log")
    if weeks["active"].count() > 1:
        chart = charts.weeks_chart(weeks, "active").properties(height=charts.ON_THE_FIRST_PAGE)
        return [pdf.chart(chart, "The share of learners who were active, week by week", 150)]
    needed = "two terms with their names and first days under Data › Settings, or weeks of a log"
    return [pdf.paragraph(f"There is no trend yet. That takes {needed}.")]


def _gaps(
    workspace: Workspace, every: Sequence[Cohort], courses: Sequence[Cohort]
) -> tuple[list[pdf.Block], list[pdf.Block]]:
    """For the first page, and for the later ones."""
    try:
        found = gaps(workspace, every, courses)
    except NotEnoughData:
        return [pdf.paragraph("No course here has both results and groups to compare.")], []
    brief = [pdf.paragraph(gaps_found(found.table))]
    if said := main_gaps(found.table):
        brief += [pdf.bullets(said), pdf.note(CAUTION)]
    columns = {"who": "Group", "against": "Against", "what": "On", "gap_text": "Gap, in points"}
    columns |= {"interval": "95% interval", "verdict_text": "Verdict"}
    return brief, [
        pdf.heading("Every gap, over whole courses as they stand now"),
        pdf.table(gaps_in_words(found.table), columns, [5, 2.3, 2.2, 1.3, 2, 2.4]),
        *map(pdf.note, found.notes),
    ]


def _concerns(table: pd.DataFrame) -> list[pdf.Block]:
    worst = table[table["concern"] != ""]
    named = [
        f"{row.course}: {APART.join(str(row.concern).split(APART)[:2])}."
        for row in worst[:MOST_LISTED].itertuples()
    ]
    if not (listed := (named + loose_ends(table))[:MOST_LISTED]):
        return [pdf.paragraph("None stands out.")]
    return [pdf.bullets(listed, numbered=True), pdf.note(report.NO_RANKING)]


def _courses(table: pd.DataFrame) -> pdf.Block:
    words = report.in_words(table)
    words["about"] = words["course_text"] + ("\n" + words["data_text"]).where(is_quiet(words), "")
    shown = {name: FIGURES[name] for name in (*RESULTS, "on_pace", "withdrawn")}
    figures = report.filled(words, {"learners": "Learners", **shown})
    columns = {"about": "Course", "concern_text": "Concern", **figures}
    longest = (max(map(len, [*label.split(), report.HIDDEN])) for label in figures.values())
    return pdf.table(words, columns, [3.6, 3.6, *(0.5 + letters / 7 for letters in longest)])


def _scope(chosen: Selection) -> str:
    parts = [
        chosen.term or ("Courses running now" if chosen.running else "All terms"),
        chosen.subject,
        chosen.group and f"group {chosen.group}",
        chosen.week and f"each at course week {chosen.week}",
    ]
    return " · ".join(map(str, filter(None, parts)))
