"""The teacher's choices for a file, which hold when it or a file like it comes again.

They are stored with the import, so an undo forgets them. Columns and maxima have their own ways of
being remembered. Whether a file belongs to a course is never answered for the teacher.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from analytics.ingest.options import ALL_SHEETS, Options, Question
from analytics.ingest.reading.table import Table
from analytics.store.imports import ReadingHints
from analytics.store.readings import Reading, of_file

KEPT = ("encoding", "date_format", "keep_all")  # these hold when the same file is added again
OF_A_KIND = ("year", "date_format", "decimal", "encoding")  # a sync takes these for its kind
OF_A_FILE = ("odd_rows", "ils_scores")  # and these for a file that is named alike


def made(table: Table) -> str:
    """Its choices as JSON. Most are only hashed, as a header or a title may be about someone."""
    rest = replace(table.options, yes=False, sheet=None, roles={}), sorted(table.chosen.items())
    said = vars(table.options) | {"all": hashlib.sha256(repr(rest).encode()).hexdigest()[:8]}
    return json.dumps({name: said[name] for name in (*KEPT, "all", *OF_A_KIND, *OF_A_FILE)})


def earlier_readings(table: Table) -> list[Reading]:
    return of_file(table.hints.files, table.digest, table.sheet)


def with_earlier(table: Table, hints: ReadingHints) -> Options:
    """Its options, filled in from the last time, so that a plain repeat undoes no correction."""
    earlier = of_file(hints.files, table.digest, table.sheet)
    last = [json.loads(reading.choices) for reading in earlier if reading.choices]
    kept = {name: getattr(table.options, name) or last[-1][name] for name in KEPT if last}
    return replace(table.options, **kept)


def earlier_answer(question: Question, kind: str | None, readings: Sequence[Reading]) -> Any:
    """How a file like this one was answered, or None. `kind` is the file's, if known."""
    name, option = _family(question.file), question.option
    if option == "sheet":
        read = [reading.file_name for reading in readings if _family(reading.file_name) == name]
        sheets = [s for s in question.choices if any(file.endswith(f" ({s})") for file in read)]
        if len(sheets) == len(question.choices) - 1:
            return ALL_SHEETS
        # If the sheets are weeks, the one that was chosen is not this week's.
        return sheets[0] if len(sheets) == 1 and not re.search(r"\d", sheets[0]) else None
    for reading in reversed(readings) if option in (*OF_A_KIND, *OF_A_FILE) else ():
        alike = _family(reading.file_name) == name
        answer = json.loads(reading.choices or "{}").get(option)
        if answer and (alike or (option in OF_A_KIND and reading.kind == kind)):
            # January's log does not begin in September's year, but the course's dates now tell.
            return next(iter(question.choices), None) if option == "year" else answer
    return None


def _family(file: str) -> str:
    """Next week's export differs only in its numbers. A stored name may end with its sheet."""
    return re.sub(r"\d+| \(.*", "", PurePosixPath(file).name).casefold()
