"""What the importer needs to know about one kind of file."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from analytics.ingest.reading.table import Table
from analytics.store.batch import Batch

OF_COURSE = "It says which course a row is for"
FEWEST_ROWS = 5  # to a course, on average


@dataclass(frozen=True)
class Source:
    kind: str
    title: str  # for a teacher: "It is a ..."
    fits: Callable[[Table], bool]
    read: Callable[[Table], Batch] | None  # None for a file that only serves its companions
    # For a file that names its own courses: their names, indexed by line. A line may have several.
    courses: Callable[[Table], pd.Series | None] = lambda table: None
    subject: Callable[[Table], str | None] = lambda table: None  # a name to propose for the course
    as_one: bool = False  # its courses may all go into one of another name


def named_courses(table: Table) -> pd.Series | None:
    """For a sheet whose Course column has several. Each of a course's terms is one of its own."""
    column, term = table.column("course"), table.find("term|semester")
    with table.looking():
        names, terms = table.text(column), table.text(term)
    # With only a few rows to each, it says what each pupil of one mixed class studies.
    if not 1 < names.nunique() <= names.count() / FEWEST_ROWS:
        return None
    return (names + " " + terms).fillna(names).dropna() if terms.nunique() > 1 else names.dropna()


def use_courses(table: Table) -> None:
    for column in (table.column("course"), table.find("term|semester")) if table.course else ():
        table.use(column, "detail", OF_COURSE)
