"""On a terminal, any command that stays silent for long says that it is still at work."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from threading import Event, Lock, Thread
from typing import Any, TextIO

PATIENCE, TICK = 2.0, 0.25  # seconds
SHOW_CURSOR = "\x1b[?25h"  # the last thing that a bar writes


@contextmanager
def shown() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    line, ended = _Line(sys.stderr), Event()

    def tick() -> None:
        while not ended.wait(TICK):
            line.draw()

    ticking = Thread(target=tick, daemon=True)
    ticking.start()
    out: Any = _Watched(sys.stdout, line)
    err: Any = _Watched(sys.stderr, line)
    try:
        with redirect_stdout(out), redirect_stderr(err):
            yield
    finally:
        ended.set()
        ticking.join()
        line.clear()


class _Line:
    """It gives way to anything else that is written, and keeps off a question or a bar."""

    def __init__(self, terminal: TextIO) -> None:
        self.terminal, self.lock = terminal, Lock()
        self.began = self.quiet_since = time.monotonic()
        self.is_free, self.words = True, ""

    def draw(self) -> None:
        with self.lock:
            if self.is_free and (now := time.monotonic()) - self.quiet_since >= PATIENCE:
                self.words = f"Working… {now - self.began:.0f} s"
                print(self.words, end="\r", file=self.terminal, flush=True)

    def clear(self) -> None:
        if self.words:
            print(" " * len(self.words), end="\r", file=self.terminal, flush=True)
            self.words = ""


class _Watched:
    def __init__(self, stream: TextIO, line: _Line) -> None:
        self._stream, self._line = stream, line

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        line = self._line
        with line.lock:
            line.clear()
            written = self._stream.write(text)
            if seen := text.removesuffix(SHOW_CURSOR):
                line.is_free, line.quiet_since = seen.endswith("\n"), time.monotonic()
            return written
