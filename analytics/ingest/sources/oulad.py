"""The Open University Learning Analytics Dataset (Kuzilek, Hlosta and Zdrahal 2017).

Each run of a module is a course. Its dates are days from the run's start.
"""

import re
from collections.abc import Callable
from itertools import product

import pandas as pd

from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.ingest.assemble import assemble
from analytics.ingest.columns import roster
from analytics.ingest.platform_words import kind_of
from analytics.ingest.reading.numbers import ids, numbers
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import NO_ITEM, Table
from analytics.ingest.sources.source import OF_COURSE, Source
from analytics.store.batch import Batch
from analytics.wording import counted

ASSESSMENTS = "oulad-assessments"
FIRST_MONTHS = "ABCDEFGHIJKL"  # B is February and J is October
TRAITS = (
    "age_band", "disability", "region", "highest_education", "imd_band", "num_of_prev_attempts",
)  # fmt: skip
TYPES = {"TMA": "Tutor-marked assignment", "CMA": "Computer-marked assignment"}
TITLES = {
    "oucontent": "Study text", "resource": "File", "url": "Link", "forumng": "Forum",
    "subpage": "Section", "sharedsubpage": "Shared section", "homepage": "Home page",
    "oucollaborate": "Online tutorial", "ouelluminate": "Online tutorial", "ouwiki": "Wiki",
    "externalquiz": "External quiz", "dataplus": "Database activity", "dualpane": "Guided page",
    "repeatactivity": "Repeated activity", "htmlactivity": "Interactive page",
}  # fmt: skip
FARTHEST_DAY = 2_000


def _cells(table: Table, header: str) -> pd.Series:
    if header.startswith("id_"):
        return ids(table, table.find(header))
    return table.text(table.find(header), lambda cell: None if cell in ("?", "NA") else cell)


def _runs(table: Table) -> pd.Series:
    (module, modules), (term, terms) = (
        table.coded(table.find(header)) for header in ("code_module", "code_presentation")
    )
    names = [
        f"{one}-{other}".upper() if one and re.fullmatch(r"20\d\d[A-La-l]", other or "") else None
        for one, other in product(modules, terms)
    ]
    return pd.Series(
        pd.Categorical(names).take(module * len(terms) + term), table.cells.index
    ).dropna()


def _runs_of_results(table: Table) -> pd.Series:
    if (assessments := table.beside.get(ASSESSMENTS)) is None:
        raise AnalyticsError(
            f"{table.file} does not say which course its results are from.",
            "Add it together with OULAD's assessments.csv.",
        )
    runs = _runs(assessments)
    by_id = dict(zip(_cells(assessments, "id_assessment")[runs.index], runs, strict=True))
    return by_value(_cells(table, "id_assessment"), by_id.get).dropna()


def _start(table: Table) -> pd.Timestamp:
    term = table.course[-5:]
    return pd.Timestamp(int(term[:4]), FIRST_MONTHS.index(term[4]) + 1, 1)


def _days(table: Table, header: str) -> pd.Series:
    days = numbers(table, table.find(header), -FARTHEST_DAY, FARTHEST_DAY)
    return _start(table) + pd.Series(days.to_numpy().astype("timedelta64[D]"), days.index)


def _students(table: Table, *, listed: bool = False) -> pd.DataFrame:
    people = _cells(table, "id_student").to_frame("source_id")
    return people.assign(role="learner", listed=True, line=people.index) if listed else people


def _read_run(table: Table) -> Batch:
    module, term = table.course.rsplit("-", 1)
    end = _days(table, "module_presentation_length|length").max()
    return assemble(
        table,
        subject=module,
        term=term,
        teaching_start=_start(table).date(),
        teaching_end=end.date() if end > _start(table) else None,
    )


def _read_students(table: Table) -> Batch:
    people = _students(table, listed=True).assign(**roster.facts(table))
    traits = {name: _cells(table, name) for name in TRAITS}
    traits["imd_band"] = traits["imd_band"].replace("10-20", "10-20%")
    people["outcome"] = _cells(table, "final_result")
    return assemble(table, people, traits=roster.stacked(traits, "trait", "value"), roster=True)


def _read_registrations(table: Table) -> Batch:
    people = _students(table, listed=True).assign(
        joined=_days(table, "date_registration"),
        withdrawn=_days(table, "date_unregistration"),
        tells_withdrawals=True,
    )
    return assemble(table, people)


def _read_sites(table: Table) -> Batch:
    sites, types = _cells(table, "id_site"), _cells(table, "activity_type")
    table.reject(sites.isna(), NO_ITEM)
    # The data has no titles, so the id stays in ours to tell them apart.
    title = by_value(types, lambda word: TITLES.get(word, word.capitalize())) + " " + sites
    resources = pd.DataFrame(
        {col.RESOURCE: sites, "title": title, "kind": by_value(types, kind_of)}
    )
    return assemble(table, resources=resources.assign(line=sites.index, listed=True))


def _read_assessments(table: Table) -> Batch:
    items = pd.DataFrame(
        {
            "line": table.cells.index,
            col.ASSESSMENT: _cells(table, "id_assessment"),
            "title": _cells(table, "assessment_type").replace(TYPES),
            "due": _days(table, "date"),
            "weight": numbers(table, table.find("weight")),
        }
    ).sort_values(["due", col.ASSESSMENT])
    table.reject(table.at(items.index[items[col.ASSESSMENT].isna()]), NO_ITEM)
    number = (items.groupby("title", dropna=False).cumcount() + 1).astype("str")
    items["title"] += (" " + number).where(items["title"].duplicated(keep=False), "")
    return assemble(table, assessments=items)


def _read_results(table: Table) -> Batch:
    banked = _cells(table, "is_banked") == "1"
    if banked.any():
        table.note(
            f"{counted(int(banked.sum()), 'result')} carried over from an earlier run "
            "count from the day before this one began."
        )
    scores = pd.DataFrame(
        {
            col.ASSESSMENT: _cells(table, "id_assessment"),
            "score": numbers(table, table.find("score"), 0, 100),
            "max_score": 100,
            "time": _days(table, "date_submitted").mask(
                banked, _start(table) - pd.Timedelta(days=1)
            ),
        }
    )
    return assemble(table, _students(table), scores=scores)


def _read_clicks(table: Table) -> Batch:
    events = pd.DataFrame(
        {
            col.RESOURCE: _cells(table, "id_site"),
            "time": _days(table, "date"),
            "daily": True,
            "count": numbers(table, table.find("sum_click"), 1, 10**6, whole=True),
        }
    )
    table.reject(events.isna().any(axis=1), "Lacks its resource, day or clicks")
    return assemble(table, _students(table), events=events)


def _source(
    name: str,
    headers: str,
    read: Callable[[Table], Batch],
    runs: Callable[[Table], pd.Series] = _runs,
) -> Source:
    def fits(table: Table) -> bool:
        return table.has(*headers.split())

    def read_run(table: Table) -> Batch:
        for header in ("code_module", "code_presentation"):
            table.use(table.find(header), "detail", OF_COURSE)
        return read(table)

    return Source(f"oulad-{name}", f"list of OULAD's {name}", fits, read_run, runs)


SOURCES = (
    _source("clicks", "code_module id_student id_site date sum_click", _read_clicks),
    _source(
        "results", "id_assessment id_student date_submitted score", _read_results, _runs_of_results
    ),
    _source("registrations", "code_module id_student date_registration", _read_registrations),
    _source("students", "code_module code_presentation id_student", _read_students),
    _source("resources", "code_module id_site activity_type", _read_sites),
    _source("assessments", "code_module id_assessment assessment_type", _read_assessments),
    _source("runs", "code_module code_presentation module_presentation_length|length", _read_run),
)
