"""Streaming chosen XML out of a zip or a gzipped tar. Nothing is written to disk."""

import gzip
import io
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any
from xml.parsers.expat import ExpatError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from analytics.errors import AnalyticsError
from analytics.ingest import limits
from analytics.store.batch import CARTRIDGE, MOODLE_BACKUP

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
INDEXES = {"moodle_backup.xml": MOODLE_BACKUP, "imsmanifest.xml": CARTRIDGE}
CHUNK = 2**16
NULL = "$@NULL@$"  # Moodle's
AGAIN = "Export the course again, and add the file as it was downloaded."
# For each "parent/element" that is wanted, the attributes and child elements to keep. "*" stands
# for any element, the root's parent is "", and the field "." is the element's own text.
Wanted = Mapping[str, str]


class Record(dict[str, str]):
    """One wanted element's fields. A blank one is absent."""

    __slots__ = ("key", "parent")
    key: str  # in `Wanted`
    parent: "Record | None"  # the nearest record around it

    @classmethod
    def under(cls, key: str, fields: Any, parent: "Record | None" = None) -> "Record":
        record = cls(fields)
        record.key, record.parent = key, parent
        return record

    def parents(self, name: str) -> str:
        """A field of the record around it, or blank."""
        return self.parent.get(name, "") if self.parent else ""


@contextmanager
def unzipping(file: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise AnalyticsError(
            f"{file} is damaged, or is locked with a password.",
            "Download it again, or unpack it and add the files inside.",
        ) from None


@dataclass
class Archive:
    file: str
    source: Path | bytes
    _bytes_read: int = field(default=0, init=False)
    _records: int = field(default=0, init=False)

    @cached_property
    def kind(self) -> str | None:
        """None for any other file. Only Moodle uses gzip; reading it shows whether this is one."""
        with self._open() as stream:
            opening = stream.read(len(ZIP))
            if opening.startswith(GZIP):
                return MOODLE_BACKUP
            if opening != ZIP:
                return None
            with self._sound(), zipfile.ZipFile(stream) as archive:
                names = set(archive.namelist())
        return next((kind for name, kind in INDEXES.items() if name in names), None)

    def read(self, wanted: Callable[[str], Wanted | None]) -> dict[str, list[Record]]:
        """In one pass, the records of each member for which `wanted` gives anything."""
        remedy = "Export it again without files or videos, which are not read."
        size_limit = limits.ARCHIVE_BYTES // limits.MEGABYTE
        limits.check(self._size / limits.MEGABYTE, size_limit, self.file, "more than {} MB", remedy)
        found = {}
        with self._open() as stream, self._sound():
            members = self._tar if stream.read(len(GZIP)) == GZIP else self._zip
            stream.seek(0)
            for number, (name, size, opened) in enumerate(members(stream), 1):
                limits.check(number, limits.MEMBERS, self.file, "more than {} files", remedy)
                if fields := wanted(name):
                    self._bytes_read += size
                    self._check_unpacked(self._bytes_read, limits.UNPACKED_BYTES, " of XML")
                    with opened() as member:
                        found[name] = self._parse(member, name, fields)
        return found

    def damaged(self, how: str) -> AnalyticsError:
        return AnalyticsError(f"{self.file} is damaged: {how}.", AGAIN)

    @cached_property
    def _size(self) -> int:
        return self.source.stat().st_size if isinstance(self.source, Path) else len(self.source)

    def _open(self) -> IO[bytes]:
        return self.source.open("rb") if isinstance(self.source, Path) else io.BytesIO(self.source)

    @contextmanager
    def _sound(self) -> Iterator[None]:
        with unzipping(self.file):
            try:
                yield
            except (tarfile.TarError, OSError, EOFError, ValueError):
                raise AnalyticsError(
                    f"{self.file} is cut short or damaged, or is not a course's backup.",
                    "Download it again. If it is a packed table, unpack it first.",
                ) from None

    def _check_unpacked(self, size: int, most: int, what: str = "") -> None:
        limit = limits.unpacked(self._size, most) // limits.MEGABYTE
        words = f"more than {{}} MB{what} when unpacked"
        remedy = "Export it again without logs, and add the log as a file of its own."
        limits.check(size / limits.MEGABYTE, limit, self.file, words, remedy)

    def _zip(self, stream: IO[bytes]) -> Iterator[tuple[str, int, Callable[[], Any]]]:
        with zipfile.ZipFile(stream) as archive:
            for member in archive.infolist():
                yield member.filename, member.file_size, lambda m=member: archive.open(m)  # type: ignore[misc]

    def _tar(self, stream: IO[bytes]) -> Iterator[tuple[str, int, Callable[[], Any]]]:
        with _Gunzipped(fileobj=stream) as plain, tarfile.open(fileobj=plain, mode="r:") as archive:
            for member in archive:
                # Even a member that is skipped has to be unpacked.
                self._check_unpacked(archive.offset, limits.ARCHIVE_BYTES)
                size = member.size if member.isfile() else 0
                name = member.name.removeprefix("./") if size > 0 else ""
                yield name, size, lambda m=member: archive.extractfile(m)  # type: ignore[misc]
            while plain.read(CHUNK):  # the checksum comes last
                self._check_unpacked(plain.tell(), limits.ARCHIVE_BYTES)

    def _parse(self, member: IO[bytes], name: str, wanted: Wanted) -> list[Record]:
        picker, fed = _Picker(wanted, self.file), 0
        # The handlers go straight onto the guarded parser, so that no tree is ever built.
        guarded = DefusedXMLParser(forbid_dtd=True)
        parser = guarded.parser
        parser.ordered_attributes, parser.DefaultHandlerExpand = False, None
        parser.CommentHandler = parser.ProcessingInstructionHandler = None
        parser.StartElementHandler, parser.EndElementHandler = picker.start, picker.end
        parser.CharacterDataHandler = picker.text
        try:
            while chunk := member.read(CHUNK):
                parser.Parse(chunk)
                fed += len(chunk)
                # The parser starts an unfinished tag afresh with each chunk.
                if fed - parser.CurrentByteIndex > limits.MEGABYTE:
                    raise self.damaged(f"{name} has a tag that does not end")
                count, what = self._records + len(picker.records), "more than {} records"
                limits.check(count, limits.RECORDS, self.file, what, "Export it without logs.")
            parser.Parse(b"", True)
        except DefusedXmlException:
            raise self.damaged(f"{name} declares a document type, which is not safe") from None
        except (ExpatError, LookupError):
            raise self.damaged(f"{name} is not complete, readable XML") from None
        self._records += len(picker.records)
        return picker.records


class _Gunzipped(gzip.GzipFile):
    def read(self, size: int | None = -1) -> bytes:
        """tarfile reads a header in one go, however long it claims to be."""
        if size is None or not 0 <= size <= CHUNK:
            raise tarfile.ReadError
        return super().read(size)


class _Picker:
    """Keeps the wanted fields as the XML goes by. No other text is held."""

    def __init__(self, wanted: Wanted, file: str) -> None:
        self.wanted = {key: frozenset(fields.split()) for key, fields in wanted.items()}
        self.file = file
        self.records: list[Record] = []
        # For each open element: its name, the nearest record, and the fields wanted if it is that.
        self.path: list[tuple[str, Record | None, frozenset[str]]] = [("", None, frozenset())]
        self.field: str | None = None
        self.said = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition("}")[2]
        above, record, its_fields = self.path[-1]
        self.field, self.said, fields = None, "", frozenset[str]()
        if name in its_fields:
            self.field = name
        elif (key := f"{above}/{name}") in self.wanted or (key := f"{above}/*") in self.wanted:
            fields = self.wanted[key]
            given = [(k, v) for k, v in attributes.items() if k in fields and v]
            record = Record.under(key, given, record)
            self.records.append(record)
            self.field = "." if "." in fields else None
        self.path.append((name, record, fields))
        if len(self.path) > limits.DEPTH:
            limits.check(len(self.path), limits.DEPTH, self.file, "XML over {} levels deep", AGAIN)

    def text(self, text: str) -> None:
        if self.field:
            self.said += text
            limits.check_cell(len(self.said), self.file)

    def end(self, tag: str) -> None:
        _, record, _ = self.path.pop()
        if self.field and record is not None and (said := self.said.strip()) and said != NULL:
            record[self.field] = sys.intern(said)
        self.field = None


def of(records: list[Record] | None, key: str) -> list[Record]:
    return [record for record in records or () if record.key == key]


def first(records: list[Record] | None, key: str) -> Mapping[str, str]:
    return next(iter(of(records, key)), {})


def number(text: object) -> float:
    """0 for anything else, which is how both platforms say that there is none."""
    try:
        found = float(str(text))
    except ValueError:
        return 0
    return found if abs(found) < 2**33 else 0
