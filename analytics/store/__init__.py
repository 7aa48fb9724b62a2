"""Workspace and course files: the only code that opens a DuckDB file."""
