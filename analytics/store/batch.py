"""What one file says about one course: the hand-over from ingest to the store."""

from dataclasses import dataclass
from datetime import date, datetime

from analytics.store.tables import Rows

BY_HAND = "by-hand"  # the kind of an import of names that the teacher typed
EARLIER_TERM = "earlier term"  # the kind with which a split fills a course
MOODLE_BACKUP, CARTRIDGE = "moodle-backup", "cartridge"  # the kinds that are course archives
MEETINGS = ("teams-meeting", "zoom-meeting")  # those that list only who came
MOODLE_DATABASE = "moodle-database"  # see standing.py
STANDS = "as it stands"  # the label of that kind's events that come from no log
OF_PEOPLE = (
    "traits", "events", "scores", "extensions", "question_marks", "attendance", "styles", "answers",
)  # fmt: skip
TABLES = ("people", "resources", "assessments", *OF_PEOPLE)
COUNTS = ("rows_read", "rows_new", "rows_held", "rows_excluded", "rows_rejected")
FACTS = (
    "file_name", "kind", "digest", "roster", "time_zone", "source_course", "subject", "term",
    "teaching_start", "teaching_end", "outline_at", "more_to_come", "voids", "choices", "bookmark",
)  # fmt: skip


@dataclass(frozen=True)
class Batch:
    """Each table has any of the columns of its `import_*` table in schema/imports.sql.

    Every row about someone, events included, has the `person` of a row in `people`.
    """

    file_name: str
    kind: str
    people: Rows = ()
    traits: Rows = ()
    resources: Rows = ()
    events: Rows = ()
    assessments: Rows = ()
    scores: Rows = ()
    extensions: Rows = ()
    question_marks: Rows = ()
    attendance: Rows = ()
    styles: Rows = ()
    answers: Rows = ()
    digest: str | None = None
    sheet: str = ""  # where the file has several
    choices: str | None = None
    bookmark: str | None = None
    roster: bool = False
    time_zone: str | None = None
    source_course: str | None = None
    subject: str | None = None
    term: str | None = None
    teaching_start: date | None = None
    teaching_end: date | None = None
    outline_at: datetime | None = None
    more_to_come: bool | None = None
    voids: list[int] | None = None
    rows_read: int = 0  # of the file, for the list of imports
    rows_excluded: int = 0
    rows_rejected: int = 0
