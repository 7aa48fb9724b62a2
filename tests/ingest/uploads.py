"""Importing text as if it were a file, and reading back what a course holds."""

import io

import pandas as pd

from analytics.ingest.column_roles import account
from analytics.ingest.importing import import_files
from analytics.ingest.mappings import RememberedMappings
from analytics.ingest.options import Options
from analytics.ingest.reading.files import File
from analytics.ingest.upload import look_at
from analytics.store import database, import_tables
from analytics.store.imports import ReadingHints
from analytics.store.load import load

MOODLE = (
    "Time,User full name,Affected user,Event context,Component,Event name,Description,Origin,"
    "IP address\n"
)


def file(content, name="file.csv"):
    if isinstance(content, File):
        return content
    return File.of(name, content.encode() if isinstance(content, str) else content)


def add(workspace, *contents, course="Class", **options):
    files = [file(content, f"file{number}.csv") for number, content in enumerate(contents)]
    return import_files(workspace, files, course=course, **options)


def read(content, name="file.csv", zone="UTC", **options):
    """The table and the batch of one file, with no course behind them."""
    upload = look_at([file(content, name)], Options(**options), {}, RememberedMappings())
    [part] = upload.by_course("Class")["Class"]
    return part.read(ReadingHints(zone))


def stored(*contents, **options):
    """What a course would hold after importing these, one by one."""
    with database.blank() as course:
        import_tables.add(course, [read(content, **options)[1] for content in contents])
        return load(course, "Class")


def rows(frame, *columns):
    frame = pd.DataFrame(frame).reindex(columns=list(columns)).astype("object")
    plain = frame.where(frame.notna(), None).to_numpy()
    return [tuple(str(v) if isinstance(v, pd.Timestamp) else v for v in row) for row in plain]


def reasons(table):
    return rows(table.dropped(), "line", "fate", "reason")


def bad_cells(table):
    return rows(table.bad_cells(), "line", "column", "reason")


def roles(table):
    return dict(rows(account(table), "column", "role"))


def snapshot(view):
    """Everything that an analysis can see, apart from the days of the imports."""
    tables = ("learners", "traits", "resources", "events", "assessments", "styles")
    held = {name: getattr(view, name) for name in tables}
    held["marks"] = view.submissions.drop(columns=["time", "imported_at"])
    held["answers"] = view.answers.drop(columns="response")
    return {name: table.to_csv(index=False) for name, table in held.items()}


def moodle_row(time, user, name, item=None, deed=None, origin="web"):
    deed = deed or (
        f"viewed the 'resource' activity with course module id '{item}'."
        if item
        else "viewed the course with id '7'."
    )
    context = f"File: Week {item}" if item else "Course: Biology"
    description = f"The user with id '{user}' {deed}"
    return f'"{time}","{name}",-,{context},File,Viewed,{description},{origin},192.0.2.1\n'


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()
