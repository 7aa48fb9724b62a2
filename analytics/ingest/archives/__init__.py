"""Course archives: a Moodle backup or a Common Cartridge, read into an `Export`."""

from analytics.ingest.archives.archive import ZIP, Archive, unzipping
from analytics.ingest.archives.cartridge import read_cartridge
from analytics.ingest.archives.export import Export
from analytics.ingest.archives.moodle_backup import read_backup
from analytics.store.batch import MOODLE_BACKUP

__all__ = ["ZIP", "Archive", "Export", "read_export", "unzipping"]


def read_export(archive: Archive) -> Export:
    return read_backup(archive) if archive.kind == MOODLE_BACKUP else read_cartridge(archive)
