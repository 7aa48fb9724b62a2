"""What a stored view can reach beyond its own tables: kept results, and the earlier run."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from analytics.errors import AnalyticsError
from analytics.store.database import Database
from analytics.view import CourseView

MOST_KEPT = 40


@dataclass(frozen=True)
class FileBacking:
    file: Database
    earlier_run: Callable[[str], CourseView | None]
    revision: int

    def recall(self, key: str) -> pd.DataFrame | None:
        with self.file.read() as con:
            found = con.execute("SELECT parquet FROM kept WHERE key = ?", [key]).fetchone()
        return pd.read_parquet(io.BytesIO(found[0])) if found else None

    def keep(self, key: str, result: pd.DataFrame) -> None:
        parquet = result.to_parquet()
        # A result that cannot be kept, say on a full disk, is still a result.
        with suppress(AnalyticsError), self.file.write(revise=False) as con:
            # Someone may have been erased while we computed.
            if self.file.revision == self.revision:
                con.execute("INSERT INTO kept VALUES (?, now(), ?)", [key, parquet])
                con.execute(
                    "DELETE FROM kept WHERE key NOT IN "
                    "(SELECT key FROM kept ORDER BY kept_at DESC LIMIT ?)",
                    [MOST_KEPT],
                )
