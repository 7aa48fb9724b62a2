"""Saving what people enter: corrections, decisions, submissions and settings."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec

from analytics.store import tables
from analytics.store.database import Connection

# In a correction NULL means "as imported", so these stand for "blank, whatever was imported".
NO_TEXT = ""
NO_TIME = datetime(1970, 1, 1)


@dataclass(frozen=True)
class Entries:
    """One transaction on a course's `entered_*` tables, which are named without the prefix."""

    con: Connection

    def put(self, table: str, rows: tables.Rows) -> None:
        """Add rows. Where the table's key is taken, only the columns given are replaced."""
        tables.insert(self.con, f"entered_{table}", rows, clash="REPLACE")

    def remove(self, table: str, **equal: Any) -> None:
        where = " AND ".join(f'"{column}" IS NOT DISTINCT FROM ?' for column in equal) or "true"
        self.con.execute(f"DELETE FROM entered_{table} WHERE {where}", list(equal.values()))

    def save(self, settings: Any) -> None:
        save_settings(self.con, settings)


def save_settings(con: Connection, settings: Any) -> None:
    """Store a settings dataclass under its class's name, which is thus part of the format."""
    row = [type(settings).__name__, msgspec.json.encode(settings).decode()]
    con.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", row)
