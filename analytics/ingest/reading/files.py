"""Files, folders and zips, opened into sheets or into a course's export."""

import hashlib
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analytics.errors import AnalyticsError
from analytics.ingest import limits
from analytics.ingest.archives import ZIP, Archive, Export, read_export, unzipping
from analytics.ingest.reading import delimited, json_files, workbooks
from analytics.ingest.reading.sheet import Sheet

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
CONTROL, BINARY_SHARE = re.compile(r"[\x00-\x08\x0e-\x1f]"), 0.05
NOT_TABLES = {".md", ".pdf", ".html", ".htm", ".doc", ".docx", ".png", ".jpg", ".jpeg", ".names"}


@dataclass(frozen=True)
class Contents:
    sheets: list[Sheet]
    digest: str
    encoding: str | None = None  # a workbook has none


@dataclass(frozen=True)
class File:
    name: str
    load: Callable[[], bytes]
    parent: str | None = None  # the zip or folder that it came in
    path: Path | None = None  # lets an archive be streamed, however large
    encoding: str | None = None  # the teacher's choice
    # For what is shown of a file that the teacher did not choose: it blanks whoever was erased.
    blank: Callable[[str], str] = str

    @classmethod
    def of(cls, name: str, data: bytes) -> "File":
        return cls(name, lambda: data)

    @property
    def label(self) -> str:
        return f"{self.parent}/{self.name}" if self.parent else self.name

    @cached_property
    def is_archive(self) -> bool:
        """Whether it is a whole course: a Moodle backup or a cartridge."""
        in_zip = self.parent and not self.path  # to look at it would be to unpack it twice
        if in_zip and not self.name.lower().endswith((".mbz", ".imscc")):
            return False
        return Archive(self.label, self.path or self.load()).kind is not None

    @cached_property
    def export(self) -> Export:
        return read_export(Archive(self.label, self.path or self.load()))

    @cached_property
    def contents(self) -> Contents:
        data = self.load()
        with unzipping(self.label), ThreadPoolExecutor(1) as beside:
            hashing = beside.submit(hashlib.sha256, data)
            sheets, encoding = _sheets(data, self.label, self.encoding)
        sheets = [sheet for sheet in sheets if sheet.cells.size]
        for sheet in sheets:
            for _, column in sheet.cells.items():
                if column.array.nbytes > limits.CELL_CHARACTERS:
                    limits.check_cell(_longest(column), self.label)
        digest = hashing.result()
        digest.update(str(len(data)).encode())  # as in the digests that release 1.0 stored
        return Contents(sheets, digest.hexdigest(), encoding)


def gather(given: Iterable[Path | str | File]) -> list[File]:
    """Every file among these, and in the zips and folders among them."""
    files = [file for one in given for file in _files(one)]
    remedy = "Add them in smaller lots."
    limits.check(len(files), limits.FILES, "The upload", "more than {} files", remedy)
    return files


def _files(given: Path | str | File) -> Iterator[File]:
    if isinstance(given, File):
        yield from _unpacked(given, io.BytesIO(given.load())) if not given.parent else [given]
    elif (path := Path(given)).is_dir():
        for inner in sorted(path.iterdir()):
            if inner.is_file() and _wanted(inner.name):
                file = File(inner.name, partial(_read, inner), path.resolve().name, inner)
                yield from _unpacked(file, inner)
    elif path.is_file():
        file = File(path.name, partial(_read, path), path=path)
        if not file.is_archive:
            limits.check_size(path.stat().st_size, limits.FILE_BYTES, path.name)
        yield from _unpacked(file, path)
    else:
        raise AnalyticsError(f"There is no file or folder at {path}.", "Check the path.")


def _read(path: Path) -> bytes:
    limits.check_size(path.stat().st_size, limits.FILE_BYTES, path.name)
    return path.read_bytes()


def _unpacked(file: File, source: Path | io.BytesIO) -> list[File]:
    if file.is_archive or not zipfile.is_zipfile(source):
        return [file]
    with unzipping(file.label), zipfile.ZipFile(source) as archive:
        if workbooks.is_workbook(archive):
            return [file]
        members = [m for m in archive.infolist() if not m.is_dir() and _wanted(m.filename)]
    # zipfile stops at the size that a member declares, so a false one gains nothing.
    unpacked = sum(member.file_size for member in members)
    limit = limits.unpacked(sum(member.compress_size for member in members))
    limits.check_size(unpacked, limit, file.label, "more than {} MB when unpacked")

    def load(member: zipfile.ZipInfo) -> bytes:
        limits.check_size(member.file_size, limits.FILE_BYTES, member.filename)
        with unzipping(file.label), zipfile.ZipFile(source) as archive:
            return archive.open(member).read(member.file_size)

    return [File(member.filename, partial(load, member), file.label) for member in members]


def _wanted(name: str) -> bool:
    """Not a document, nor the clutter that macOS and Excel leave beside a file."""
    path = PurePosixPath(name)
    clutter = path.name.startswith((".", "~$")) or "__MACOSX" in path.parts
    return not clutter and path.suffix.lower() not in NOT_TABLES


def _sheets(data: bytes, file: str, chosen: str | None) -> tuple[list[Sheet], str | None]:
    limits.check_size(len(data), limits.FILE_BYTES, file)
    if data.startswith((ZIP, OLD_OFFICE)):
        return workbooks.read_workbook(data, file), None
    if not data:
        return [], None
    encoding = delimited.encoding_of(data, file, chosen)
    opening = delimited.opening(data, encoding)
    if not opening.strip():
        return [], None
    if opening.lstrip().lower().startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf")):
        raise AnalyticsError(f"{file} is a web page or a document, not a table.", delimited.SAVE_AS)
    start = opening[:4096].rstrip("\0\x1a")
    if len(CONTROL.findall(start)) > BINARY_SHARE * len(start):
        raise delimited.not_a_table(file)
    if json_files.OPENING.match(opening):
        return [json_files.read_json(data, encoding, file)], encoding
    return [delimited.read_delimited(data, encoding, file)], encoding


def _longest(column: pd.Series) -> int:
    # Counting bytes is free, and only a cell with too many of those can have too many characters.
    cells = pa.array(column.array)
    sizes = pc.binary_length(cells)
    if (pc.max(sizes).as_py() or 0) <= limits.CELL_CHARACTERS:
        return 0
    return pc.max(pc.utf8_length(cells)).as_py()
