"""Importing a million-row Moodle log into a stored course, beside a careful pandas script.

The log is simulated: 2,000 learners, 340 items, a term of times to the second, newest first.
"""

import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from analytics.ingest.importing import import_files
from analytics.store.workspace import Workspace
from benchmarks.ratio import Ratio, seconds

ROWS = 1_000_000
TYPES = pd.DataFrame({"word": ["File", "Page", "Quiz"], "id": ["resource", "page", "quiz"]})


def write_log(path: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    user = pd.Series(random.integers(100, 2100, rows)).astype("str")
    item = pd.Series(random.integers(5000, 5340, rows))
    kind = TYPES.iloc[item % 3].reset_index(drop=True)
    on_item = random.random(rows) > 0.35
    ago = pd.to_timedelta(np.sort(random.integers(0, 120 * 86_400, rows)), unit="s")
    opened = "the '" + kind["id"] + "' activity with course module id '" + item.astype("str") + "'."
    columns = {
        "Time": (pd.Timestamp("2025-06-01") - ago).strftime("%d/%m/%y, %H:%M:%S").str.lstrip("0"),
        "User full name": "Simulated Learner" + user,
        "Affected user": "-",
        "Event context": (kind["word"] + ": Topic " + item.astype("str")).where(
            on_item, "Course: Simulated"
        ),
        "Component": kind["word"].where(on_item, "System"),
        "Event name": np.where(on_item, "Course module viewed", "Course viewed"),
        "Description": ("The user with id '" + user + "' viewed ")
        + opened.where(on_item, "the course with id '7'."),
        "Origin": "web",
        "IP address": "192.0.2." + user.str[-2:],
    }
    pd.DataFrame(columns).to_csv(path, index=False, encoding="utf-8-sig")


def with_pandas(log: Path, target: Path) -> int:
    """Told the encoding and the date pattern, which we have to find out."""
    rows = pd.read_csv(log, dtype="str", keep_default_na=False, encoding="utf-8-sig")
    rows = rows[~rows["Origin"].isin(["cli", "restore"])]
    rows = rows[~rows["User full name"].str.contains(" as ", regex=False)]
    said = rows["Description"].str
    rows = rows.assign(
        time=pd.to_datetime(rows["Time"], format="%d/%m/%y, %H:%M:%S"),
        user=said.extract(r"^The user with id '(\d+)'")[0],
        item=said.extract(r"course module id '(\d+)'")[0],
        staff=said.contains("grading table|log report|created the"),
    )
    rows = rows[rows["user"].notna() & (rows["user"] != "0")]
    keys = ["time", "user", "item", "Event name"]
    tables = {
        "people": rows.groupby("user").agg(
            name=("User full name", "first"), staff=("staff", "any")
        ),
        "resources": rows.groupby("item").agg(title=("Event context", "first")),
        "events": rows.groupby(keys, dropna=False).size().to_frame("count"),
    }
    with duckdb.connect(target) as con:
        for name, table in tables.items():
            con.from_df(table.reset_index()).create(name)
    return int(tables["events"]["count"].sum())


def ratios() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log.csv")
        write_log(log, ROWS)
        workspace = Workspace(Path(scratch, "workspace"))
        runs = iter(range(100))
        stored: list[int] = []
        ours = seconds(lambda: import_files(workspace, [log], course=f"Run {next(runs)}"))
        theirs = seconds(lambda: stored.append(with_pandas(log, Path(scratch, f"{next(runs)}.db"))))
        if workspace.course("Run 0").people()["events"].sum() != stored[0]:
            raise RuntimeError("The two imports stored different numbers of events.")
    return [Ratio(f"Import a Moodle log of {ROWS:,} rows", "pandas", ours, theirs, 1 / 4)]
