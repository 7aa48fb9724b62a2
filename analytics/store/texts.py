"""Visiting every text in a course that could mention someone, in order to read or change it."""

import re
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import msgspec
import pandas as pd

from analytics.people.identity.records import NAMING
from analytics.store.batch import TABLES, Batch
from analytics.store.engines import Connection, Tables

Edit = Callable[[str, str], str]  # from a place and a text in it to the new text
# Who someone is, and our own code words. Every other column of text is visited.
SKIPPED = {
    *NAMING, "person_key", "token_hash", "digest", "kind", "format", "action", "role", "source",
    "arm", "choice", "time_zone", "prior_level", "platform_roles", "ils_answers", "choices",
    "bookmark", "status",
}  # fmt: skip
# Stored hashes depend on these words. Titles and ids share a place, as titles join imports.
TITLE, SETTING = "A title or label", "A setting"
PLACES = {
    "note": "A teacher's note",
    "text": "A written answer",
    "answer": "An answer in a survey or quiz",
    "key": "An answer in a survey or quiz",
    "body": "Course material",
    "quiz": "Course material",
    "message": "A message template",
    "file_name": "A file's name",
}
JSON_COLUMNS = {("settings", "value"), ("entered_followups", "reasons")}
_JSON_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')


def in_course(course: Tables, edit: Edit) -> None:
    """Pass each text through `edit`, and store those that it changes."""
    edit = cache(edit)
    imported = course.con.execute("""
        SELECT table_name, column_name FROM duckdb_columns()
        WHERE database_name = current_database() AND data_type = 'VARCHAR'
          AND starts_with(table_name, 'import')""").fetchall()
    entered = course.db.execute("""
        SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE c.type = 'TEXT' AND (t.name LIKE 'entered%' OR t.name = 'settings')""").fetchall()
    in_columns(course.con, [pair for pair in imported if pair[1] not in SKIPPED], edit)
    in_columns(course.db, [pair for pair in entered if pair[1] not in SKIPPED], edit)


def in_columns(
    con: Connection | sqlite3.Connection, columns: Iterable[tuple[str, str]], edit: Edit
) -> None:
    # Two spellings of one name can leave two rows with one key.
    verb = "UPDATE OR REPLACE" if isinstance(con, sqlite3.Connection) else "UPDATE"
    for table, column in columns:
        query = f'SELECT DISTINCT "{column}" FROM {table} WHERE "{column}" IS NOT NULL ORDER BY 1'
        for (text,) in con.execute(query).fetchall():
            if (table, column) in JSON_COLUMNS:
                new = in_json(text, edit)
            else:
                new = edit(PLACES.get(column, TITLE), text)
            if new != text:
                con.execute(f'{verb} {table} SET "{column}" = ? WHERE "{column}" = ?', [new, text])


def in_json(document: str, edit: Edit) -> str:
    def edited(found: re.Match[str]) -> str:
        return msgspec.json.encode(edit(SETTING, msgspec.json.decode(found[0]))).decode()

    return _JSON_TEXT.sub(edited, document)


def in_batch(batch: Batch, edit: Edit) -> Batch:
    def edited(cells: pd.Series, change: Callable[[str], str]) -> pd.Series:
        texts = [text for text in cells.dropna().unique() if isinstance(text, str)]
        changed = {text: new for text in texts if (new := change(text)) != text}
        return cells.astype("str").replace(changed) if changed else cells

    parts: dict[str, Any] = {name: pd.DataFrame(getattr(batch, name)) for name in TABLES}
    for rows in parts.values():
        for column in set(rows.select_dtypes(["str", "object", "category"])) - SKIPPED:
            rows[column] = edited(rows[column], partial(edit, PLACES.get(column, TITLE)))
    for fact in ("file_name", "subject", "term"):
        if text := getattr(batch, fact):
            parts[fact] = edit(PLACES.get(fact, TITLE), text)
    return replace(batch, **parts)
