"""What the server does once, as it starts."""

import logging
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread
from typing import Any

from analytics.loading import load_for_good

FIRST_PAGE = ("pages.shell.navigation", "analytics.attention", "analytics.plan")


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # pandas and DuckDB load while the browser is still fetching the page's scripts.
    Thread(target=load_for_good, args=FIRST_PAGE, daemon=True).start()
    make = logging.getLogRecordFactory()

    def without_message(*args: Any, **kwargs: Any) -> logging.LogRecord:
        """Log where an exception arose, but not its message, which could quote a child's name."""
        record = make(*args, **kwargs)
        kind, _, trace = record.exc_info or (None, None, None)
        if kind is not None:
            record.msg = f"{kind.__name__} at\n{''.join(traceback.format_tb(trace))}"
            record.args = record.exc_info = None
        return record

    logging.setLogRecordFactory(without_message)
    yield
    logging.setLogRecordFactory(make)
