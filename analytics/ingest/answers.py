"""Answering a question as it was answered for an earlier file of the course.

The answers are stored with that import, so an undo forgets them. Columns and maxima have their own
ways of being remembered. Whether a file belongs to a course is never answered for the teacher.
"""

import json
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from analytics.ingest.options import ALL_SHEETS, Options, Question
from analytics.store.readings import Reading

OF_A_KIND = ("year", "date_format", "decimal", "encoding")  # these hold for any file of its kind
OF_A_FILE = ("odd_rows", "ils_scores")  # and these for a file that is named alike


def with_answers(choices: str, options: Options) -> str:
    given = {name: getattr(options, name) for name in (*OF_A_KIND, *OF_A_FILE)}
    return json.dumps(json.loads(choices) | given)


def earlier_answer(question: Question, kind: str | None, readings: Sequence[Reading]) -> Any:
    """None if there is none. `kind` is the file's, where that is known yet."""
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
