"""The files of one import: what each is, and which course its rows are for."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analytics.errors import AnalyticsError
from analytics.ingest import choices
from analytics.ingest.columns.identity import identity_columns
from analytics.ingest.mappings import RememberedMappings
from analytics.ingest.options import Options, Question
from analytics.ingest.reading.files import File, gather
from analytics.ingest.reading.table import Table
from analytics.ingest.recognise import Found, Unrecognised, column_called, recognise
from analytics.ingest.routing import course_for, origin
from analytics.ingest.understood import some
from analytics.store.batch import Batch
from analytics.store.imports import ReadingHints

Destination = str | Mapping[str, str] | None  # a course, one for each file, or the files' own
# An accented letter's two bytes of UTF-8, each taken for a Western letter: é becomes Ã©.
GARBLED = re.compile("[ÃÂÅÐÑ][\x80-\x9f\xa1-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ“”•˜™›œžŸ]|â€")


@dataclass(frozen=True)
class Part:
    """One table's rows for one course."""

    found: Found
    lines: np.ndarray | None = None
    own_course: str = ""
    strays: tuple[int, ...] = ()  # lines that are for no course, and still need accounting for
    others: tuple[str, ...] = ()  # the files' courses that were not asked for

    def read(self, hints: ReadingHints) -> tuple[Table, Batch]:
        found = self.found
        options = choices.with_earlier(found.table, hints)
        if options.encoding and not found.table.options.encoding and found.decoded:
            found = found.decoded(options.encoding)
            options = replace(options, kind=found.table.options.kind)
        source, table = found.source, found.table.part(self.lines)
        table.course, table.hints, table.options = self.own_course, hints, options
        table.beside = self.found.table.beside
        table.exclude(table.at(list(self.strays)), "It names no course")
        if self.others:
            table.note(f"Only the rows of {self.own_course} were read, not {some(self.others)}.")
        assert source.read  # companions make no parts
        batch = source.read(table) if table.live.any() else Batch(table.file, "")
        _query_garbled(table, batch)
        name = f"{table.file} ({table.sheet})" if table.sheet else table.file
        return table, replace(
            batch,
            file_name=name,
            kind=source.kind,
            sheet=table.sheet,
            choices=choices.made(table),
            **table.counts(),
        )


@dataclass(frozen=True)
class Upload:
    found: list[Found]
    skipped: list[str]  # why some files of a zip or folder were passed over

    def subject(self) -> str | None:
        """What a platform's export calls its course."""
        return next(filter(None, (one.source.subject(one.table) for one in self.found)), None)

    def proposed_name(self) -> str:
        stems = (course_for(f"{one.table.stem}.csv").replace("_", " ") for one in self.found)
        names = (self.subject() or "", *stems)
        return next(
            (name[:100] for name in names if re.search(r"\w{3}|\d\w", name) and not name.isdigit()),
            "My class",
        )

    def names_its_courses(self) -> bool:
        return all(
            one.source.courses(one.table) is not None for one in self.found if one.source.read
        )

    def by_file(self) -> dict[str, "Upload"]:
        """A zip counts as one file, and companions as none."""
        files: dict[str, Upload] = {}
        for one in self.found:
            if one.source.read:
                files.setdefault(origin(one.table.file), Upload([], [])).found.append(one)
        return files

    def holds_several_classes(self, routes: Mapping[str, str], courses: Collection[str]) -> bool:
        """Whether files' names are classes', and not topics' as in Cells.csv and Plants.csv."""
        classes = {n for n in routes.values() if n in courses or re.fullmatch(r"\d\d?[A-Za-z]", n)}
        named = [one for one in self.found if routes.get(origin(one.table.file))]
        lists = [(f.source.kind, routes[origin(f.table.file)], _people(f.table)) for f in named]
        return len(classes) > 1 or any(
            a[0] == b[0] and a[1] != b[1] and len(a[2] & b[2]) < min(len(a[2]), len(b[2])) / 2
            for a, b in combinations(lists, 2)
        )

    def by_course(self, course: Destination) -> dict[str, list[Part]]:
        named: dict[str, list[Part]] = {}
        for one in self.found:
            if one.source.read and len(one.table.cells):
                for part in _parts(one, course):
                    named.setdefault(part.own_course, []).append(part)
        unnamed = named.pop("", [])
        if not named and not unnamed:
            raise AnalyticsError(
                f"{self.found[0].table.file} has no rows to add.",
                "Check the export. It may need other files with it.",
            )
        if isinstance(course, Mapping):
            for part in unnamed:
                file = part.found.table.file
                if not (name := course.get(origin(file))):
                    with about(file):
                        raise AnalyticsError(
                            f"{file} does not say which course it is for.",
                            "Move it into a subfolder that is named for its course.",
                        )
                named.setdefault(name, []).append(part)
            return dict(sorted(named.items()))
        if course is None:
            if unnamed:
                raise AnalyticsError(
                    f"{unnamed[0].found.table.file} does not say which course it is for.",
                    f'Name one with --course, as in --course "{self.proposed_name()}".',
                )
            return dict(sorted(named.items()))
        chosen = [name for name in named if name.casefold() == course.strip().casefold()]
        if len(named) > 1 and not chosen:
            raise AnalyticsError(
                f"These files hold several courses: {', '.join(sorted(named)[:20])}.",
                "Leave out --course to add them all, or give one of those names.",
            )
        others = tuple(sorted(named.keys() - chosen)) if chosen else ()
        parts = (replace(part, others=others) for name in chosen or named for part in named[name])
        return {course: [*parts, *unnamed]}


def look_at(
    files: Iterable[Path | str | File],
    options: Options,
    for_file: Mapping[str, Mapping[str, Any]],
    remembered: RememberedMappings,
    opening: Callable[[float, str], object] = lambda done, doing: None,
) -> Upload:
    """Open the files and recognise each of their tables. No rows are read yet."""
    gathered = gather(files)
    found: list[Found] = []
    failures: list[Unrecognised] = []
    for number, file in enumerate(gathered):
        opening(number / len(gathered), f"Reading {file.name}")
        own = replace(options, **for_file.get(file.label, {}))
        if own.encoding and not file.is_archive:
            file = replace(file, encoding=own.encoding)
        try:
            with about(file.label):
                alone = len(gathered) == 1 or file.label in for_file
                found += _recognised(file, own, remembered, alone)
        except Unrecognised as failure:
            if not file.parent:
                raise
            failures.append(failure)
    if not found:
        remedy = "Choose a CSV file, a spreadsheet, JSON or a zip of them."
        raise failures[0] if failures else AnalyticsError("There is no table to add.", remedy)
    for header in options.roles:
        if all(column_called(one.table, header) is None for one in found):
            raise AnalyticsError(f"There is no column “{header}”.", "Check --role.")
    side_by_side(found)
    return Upload(found, [f"{failure.problem} It was left out." for failure in failures])


def side_by_side(found: list[Found]) -> None:
    """Let each table consult the others, as OneRoster's users need its enrolments."""
    beside = {one.source.kind: one.table for one in found}
    for one in found:
        one.table.beside = beside


@contextmanager
def about(file: str) -> Iterator[None]:
    """Say which file an error is about, so that a page can go on with the others."""
    try:
        yield
    except AnalyticsError as error:
        error.file = error.file or file
        raise


def _recognised(
    file: File, options: Options, remembered: RememberedMappings, alone: bool
) -> list[Found]:
    """Among several files, a mapping is for those that it fits."""
    if file.parent and not file.is_archive and not file.contents.sheets:
        return []
    try:
        return recognise(file, options, remembered)
    except Unrecognised:
        if alone or not (options.kind or options.columns):
            raise
        return recognise(file, replace(options, kind=None, columns={}, header_row=None), remembered)


def _query_garbled(table: Table, batch: Batch) -> None:
    """Names and titles that a spreadsheet garbled would be taken for new people and new items."""
    names = pd.DataFrame(batch.people).get("name", pd.Series()).dropna().tolist()
    garbled = next(filter(GARBLED.search, (*names, *table.headers)), None)
    if garbled and not table.options.encoding:
        encoding = table.encoding or "utf-8"
        raise Question(
            f"“{garbled[:60]}” in {table.file} looks garbled, so it will not match other files. "
            "Add the original export if you have it.",
            f"To add this one as it is, give --encoding {encoding}.",
            file=table.file,
            option="encoding",
            choices={encoding: "Add it as it is"},
        )


def _people(table: Table) -> set[tuple[str, ...]]:
    naming = table.cells[sorted(identity_columns(table))].drop_duplicates()
    return set(naming.itertuples(index=False, name=None))


def _parts(found: Found, course: Destination) -> list[Part]:
    source, table = found.source, found.table
    courses = source.courses(table)
    if courses is not None and isinstance(course, str) and source.as_one:
        courses = courses if course.strip().lower() in set(courses.str.lower()) else None
    if courses is None:
        return [Part(found)]
    codes, names = pd.factorize(courses, sort=True)
    if not len(names):
        raise AnalyticsError(f"No row of {table.file} names a course.", "Check the export.")
    rows = pd.Series(codes).groupby(codes).indices
    lines = [courses.index[rows[code]].to_numpy() for code in range(len(names))]
    strays = table.cells.index.difference(courses.index).to_numpy()
    first = Part(found, np.sort(np.append(lines[0], strays)), names[0], tuple(strays))
    return [
        first,
        *(Part(found, at, name) for at, name in zip(lines[1:], names[1:], strict=True)),
    ]
