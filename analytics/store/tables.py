"""Moving tables between pandas and an open database."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from analytics.store.database import Connection

Rows: TypeAlias = pd.DataFrame | pa.Table | Sequence[Mapping[str, Any]]


def select(con: Connection, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    """Through Arrow, so that a column's type is the same whether or not it has any values."""
    table: pa.Table = con.sql(query, params=parameters or None).to_arrow_table()
    fields = [
        field.with_type(pa.timestamp("us")) if pa.types.is_date(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields)).to_pandas()


def insert(con: Connection, table: str, rows: Rows, *, clash: str = "", **same: int) -> None:
    """Add rows by column name; columns left out are NULL. `clash` is REPLACE or IGNORE."""
    if not len(rows):
        return
    if not isinstance(rows, pa.Table):
        rows = pa.Table.from_pandas(pd.DataFrame(rows), preserve_index=False)
    extra = "".join(f", {int(value)} AS {column}" for column, value in same.items())
    verb = f"INSERT OR {clash}" if clash and has_key(con, table) else "INSERT"
    con.register("incoming", rows)
    con.execute(f"{verb} INTO {table} BY NAME SELECT *{extra} FROM incoming")
    con.unregister("incoming")


def has_key(con: Connection, table: str) -> bool:
    query = "FROM duckdb_constraints() WHERE table_name = ? AND constraint_type = 'PRIMARY KEY'"
    return bool(con.execute(query, [table]).fetchall())


def named(con: Connection, prefix: str, *, having: str | None = None) -> list[str]:
    """The tables whose names start with a prefix, and which have a given column."""
    query = """
        SELECT DISTINCT table_name FROM duckdb_columns()
        WHERE database_name = current_database() AND NOT internal
          AND starts_with(table_name, ?) AND column_name = coalesce(?, column_name)
        ORDER BY 1"""
    return [name for (name,) in con.execute(query, [prefix, having]).fetchall()]


def with_rows(con: Connection, names: list[str]) -> set[str]:
    """Those of these tables that are not empty."""
    query = " UNION ALL ".join(f"(SELECT '{name}' FROM {name} LIMIT 1)" for name in names)
    return {name for (name,) in con.execute(query).fetchall()}
