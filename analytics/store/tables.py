"""Moving tables between pandas and DuckDB."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from analytics.store.engines import Connection

Rows: TypeAlias = pd.DataFrame | Sequence[Mapping[str, Any]]
ROW_GROUP = 122_880  # DuckDB's
MINUTE = "date_trunc('minute', time)"  # all of a time that outlasts being saved by a spreadsheet


def select(con: Connection, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    return frame(con.sql(query, params=parameters or None).to_arrow_table())


def frame(table: pa.Table) -> pd.DataFrame:
    """Through Arrow, a column's type is the same whether or not it has any values."""
    fields = [
        field.with_type(pa.timestamp("us")) if pa.types.is_date(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields)).to_pandas()


def insert(con: Connection, table: str, rows: Rows, **same: int) -> None:
    """Add rows by column name, each with the `same` values. Columns left out are NULL."""
    if len(rows):
        whole = pa.Table.from_pandas(pd.DataFrame(rows), preserve_index=False)
        # In pieces, which DuckDB stores on all cores.
        con.register("incoming", pa.Table.from_batches(whole.to_batches(ROW_GROUP)))
        extra = "".join(f", {int(value)} AS {column}" for column, value in same.items())
        con.execute(f"INSERT INTO {table} BY NAME SELECT *{extra} FROM incoming")
        con.unregister("incoming")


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


def latest(*columns: str, by: str = "import_id") -> str:
    """SQL for each column's value in the last import that gives one, for use with GROUP BY."""
    return ", ".join(f'arg_max("{column}", {by}) AS "{column}"' for column in columns)
