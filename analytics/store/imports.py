"""Adding an import to a course, and taking one back."""

from collections.abc import Sequence
from datetime import datetime

from analytics.store import tables
from analytics.store.batch import TABLES, Batch
from analytics.store.database import Connection
from analytics.store.derive import derive


def add(con: Connection, batches: Sequence[Batch]) -> None:
    for batch in batches:
        [(import_id,)] = con.execute(
            "SELECT coalesce(max(import_id), 0) + 1 FROM imports"
        ).fetchall()
        facts = ("file_name", "kind", "subject", "term", "teaching_start", "teaching_end")
        row = {name: getattr(batch, name) for name in facts} | {"imported_at": datetime.now()}
        tables.insert(con, "imports", [row], import_id=import_id)
        for name in TABLES:
            tables.insert(con, f"import_{name}", getattr(batch, name), import_id=import_id)
    derive(con)


def undo(con: Connection, import_id: int) -> None:
    for table in tables.named(con, "import"):
        con.execute(f"DELETE FROM {table} WHERE import_id = ?", [import_id])
    derive(con)
