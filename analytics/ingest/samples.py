"""The blank templates, and the simulated class that there is to try an import with."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

from analytics.ingest.importing import import_files
from analytics.ingest.receipt import Receipt
from analytics.locations import DATA
from analytics.store.workspace import Workspace

SAMPLE_COURSE = "Sample class (simulated)"
TEMPLATES = {
    "roster": "Class list: who is in the class. Only learner_id is needed.",
    "log": "Log: who opened what, and when. The first three columns are needed.",
    "mark-sheet": "Mark sheet: a row for each learner and a column for each piece of work.",
    "scores": "Scores: a row for each mark. The first three columns are needed.",
    "register": "Register: a row for each learner and a column for each lesson's date. Write "
    "Present, Late, Absent or Excused, or your own letters.",
    "catalogue": "Outline: the course's materials, in order. Only resource_id is needed.",
    "styles": "Styles: ILS scores, such as 7a or -3, or a and b for the four short questions.",
    "ils-answers": "ILS answers: a or b for each of the 44 items.",
    "survey": "Survey: a row for each response and a column for each question.",
    "access-paths": "Access paths: a row for each learner's day, as “Module 1 Lesson 2 Example”.",
}


def template(name: str) -> bytes:
    return (DATA / "templates" / f"{name}.csv").read_bytes()


def sample_zip() -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in _sample_files():
            archive.write(path, path.name)
    return content.getvalue()


def add_sample(workspace: Workspace) -> list[Receipt]:
    receipts = import_files(workspace, _sample_files(), course=SAMPLE_COURSE)
    course = workspace.course(SAMPLE_COURSE)
    settings = replace(course.view().settings, simulated=True)
    course.save(settings)
    return receipts


def _sample_files() -> list[Path]:
    return sorted((DATA / "sample").glob("*.csv"))
