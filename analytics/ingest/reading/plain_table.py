"""One table of text from any file, for callers that have their own use for it."""

from pathlib import Path

from analytics.errors import AnalyticsError
from analytics.ingest.options import Options
from analytics.ingest.reading.files import File, gather
from analytics.ingest.reading.table import Table


def read_table(given: Path | str | File) -> Table:
    """The first sheet, under its header. See `Table.text` and `numbers.parse_numbers`."""
    for file in gather([given]):
        for sheet in file.contents.sheets:
            return Table.under(sheet, file.label, Options(), None)
    raise AnalyticsError("The file is empty.", "Choose another.")
