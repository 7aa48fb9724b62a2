"""A whole run, for the command and for Python: add what is new, refresh, and give the receipt."""

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from analytics.errors import AnalyticsError
from analytics.ingest.options import Options
from analytics.jobs import EVERY_CORE, Workers
from analytics.store.workspace import Workspace
from analytics.sync.folder import sync_folder
from analytics.sync.outcome import Outcome, Status, as_table


def from_folder(
    workspace: Workspace,
    folder: Path | str,
    *,
    links: Mapping[str, str] | None = None,
    again: bool = False,
    still_for: float = 2,
    workers: Workers = EVERY_CORE,
    **answers: Any,
) -> pd.DataFrame:
    """A row for each file and course. `answers` are for files that raise that question."""
    Options(**answers)  # refuses a slip before any file is read
    here = Workers(workers.cores)  # a cluster shares no disk, and must get no names
    outcomes = sync_folder(
        workspace, folder, here, links=links, again=again, still_for=still_for, answers=answers
    )
    return _refreshed(workspace, outcomes, workers)


def from_moodle(
    workspace: Workspace,
    url: str | None = None,
    *,
    only: Sequence[str] = (),
    links: Mapping[int, str] | None = None,
    workers: Workers = EVERY_CORE,
) -> pd.DataFrame:
    """A row for each course. The URL is by default the environment's."""
    from analytics.ingest.moodle_database import URL_VARIABLE
    from analytics.sync.moodle import sync_moodle

    url, now = url or os.environ.get(URL_VARIABLE, ""), int(time.time())
    only = [only] if isinstance(only, str) else list(map(str, only))
    return _refreshed(workspace, sync_moodle(workspace, url, now, only=only, links=links), workers)


def _refreshed(workspace: Workspace, outcomes: list[Outcome], workers: Workers) -> pd.DataFrame:
    if any(outcome.status is Status.added for outcome in outcomes):
        from analytics.refresh import refresh  # a quiet night need load no model

        try:
            stuck = refresh(workspace, workers).dropna(subset="problem").to_numpy().tolist()
        except AnalyticsError as error:  # the receipt must still say what went in
            stuck = [("", f"The refresh stopped: {error} `studypath refresh` finishes it.")]
        outcomes = [*outcomes, *(Outcome(name, "", Status.failed, why) for name, why in stuck)]
    return as_table(outcomes)
