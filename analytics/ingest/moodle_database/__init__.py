"""A Moodle site's own database, read into the same records as its backups."""

from analytics.ingest.moodle_database.connection import URL_VARIABLE, Site, SiteError, connected
from analytics.ingest.moodle_database.course import Bookmark, read_course
from analytics.ingest.moodle_database.survey import Listing, LogTally, survey

__all__ = [
    "URL_VARIABLE", "Bookmark", "Listing", "LogTally", "Site", "SiteError", "connected",
    "read_course", "survey",
]  # fmt: skip
