"""What a teacher can tell the importer, and the questions that it asks when it must."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from analytics.course.vocabulary import STATUSES
from analytics.errors import AnalyticsError

EVERY_ITEM = "*"
HIGHEST, LIKELY = "highest", "likely"
NONE, AUTO = "none", "auto"  # roles: leave a column out; undo an earlier choice
ALL_SHEETS = "all"
MEANINGS = (*STATUSES, NONE)  # of a mark in a register


@dataclass(frozen=True)
class Options:
    year: int | None = None  # of the first event, in a file whose dates have none
    date_format: str | None = None  # dmy, mdy, ymd, or a pattern such as %d/%m/%Y
    decimal: Literal["point", "comma"] | None = None
    # By the item's title or EVERY_ITEM; HIGHEST takes the best mark given, LIKELY our suggestion.
    max_scores: Mapping[str, float | str] = field(default_factory=dict)
    ask_maxima: bool = False  # never take marks to be out of what they were before
    # By a register's letter, one of STATUSES or NONE. EVERY_ITEM: LIKELY accepts our suggestions.
    codes: Mapping[str, str] = field(default_factory=dict)
    scale: Mapping[str, float | str] = field(default_factory=dict)  # likewise, a grade's percentage
    ask_meanings: bool = False  # never take letters and grades to mean what they did before
    ils_scores: Literal["a-positive", "b-positive", "counts"] | None = None
    ils_a: Mapping[str, str] = field(default_factory=dict)  # answer a, by item number or EVERY_ITEM
    title: str | None = None  # of a survey or a quiz; else its file's name
    keep_all: bool = False  # guests', scheduled jobs' and logged-in-as rows too
    odd_rows: Literal["keep", "drop"] | None = None  # that may be learners or the class's figures
    yes: bool = False  # add it even if it looks like another class's, with the likely meanings
    encoding: str | None = None  # of a text file; else it is detected
    # By a column's header or its number from 1: NONE, AUTO, item, total, attendance, or our column.
    roles: Mapping[str | int, str] = field(default_factory=dict)
    # The mapping, for a file that is not recognised.
    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 if there is none
    kind: str | None = None
    # For each of our columns, the file's header or its number from 1.
    columns: Mapping[str, str | int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for maximum in self.max_scores.values():
            number = re.fullmatch(r"(?=.*[1-9])\d*\.?\d+", str(maximum))
            if not number and maximum not in (HIGHEST, LIKELY):
                raise AnalyticsError(
                    f"“{maximum}” cannot be a maximum mark.",
                    f"Give a number above 0, {LIKELY} or {HIGHEST}.",
                )
        for code, meaning in self.codes.items():
            if str(meaning).lower() not in (LIKELY, *(() if code == EVERY_ITEM else MEANINGS)):
                raise AnalyticsError(
                    f"“{meaning}” cannot be the meaning of a register's mark.",
                    f"Give {LIKELY}, or one such as P=present, with any of: {', '.join(MEANINGS)}.",
                )
        for grade, percent in self.scale.items():
            number = re.fullmatch(rf"(?i)100(\.0+)?|\d\d?(\.\d+)?|{NONE}", str(percent))
            if percent != LIKELY and (not number or grade == EVERY_ITEM):
                raise AnalyticsError(
                    f"“{percent}” cannot be what a grade is worth.",
                    f"Give {LIKELY}, or one such as B=85, with a number from 0 to 100 or {NONE}.",
                )


class Question(AnalyticsError):
    """The file cannot settle something. The field of `Options` called `option` answers it.

    `choices` are the possible answers, with a label for each. Where the option takes an answer
    for each of several things, `items` has each one's choices, its best mark and likely maximum, or
    its number of cells and likely meaning.
    """

    def __init__(
        self,
        problem: str,
        remedy: str,
        *,
        file: str,
        option: str,
        choices: Mapping[Any, str] | None = None,
        items: Mapping[str, Any] | None = None,
        totals: tuple[str, ...] = (),  # those of the items that sum up others
    ) -> None:
        super().__init__(problem, remedy)
        self.file, self.option, self.totals = file, option, totals
        self.choices, self.items = choices or {}, items or {}
