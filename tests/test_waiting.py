import io
import sys
import time

import pytest

from analytics.cli import waiting
from analytics.cli.shared import progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def screen(self):
        """What is left to see, once each carriage return has written over its line."""
        return [line.split("\r")[-1] for line in self.getvalue().split("\n")]


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE", 0)
    monkeypatch.setattr(waiting, "TICK", 0.002)


@pytest.mark.parametrize("after_a_bar", [False, True])
def test_a_slow_command_says_so_and_leaves_no_trace(monkeypatch, after_a_bar):
    monkeypatch.setattr(sys, "stdout", terminal := Terminal())
    monkeypatch.setattr(sys, "stderr", terminal)
    with waiting.shown():
        if after_a_bar:
            monkeypatch.setenv("TERM", "xterm")
            with progress_bar():
                pass
            terminal.seek(terminal.truncate(0))
        deadline = time.monotonic() + 10
        while "Working…" not in terminal.getvalue():
            assert time.monotonic() < deadline
            time.sleep(0.002)
        print("7B")
    assert terminal.screen() == ["7B", ""]
    assert " " * len("Working… 0 s") + "\r7B" in terminal.getvalue()


@pytest.mark.parametrize(("stream", "said"), [(io.StringIO, "Read\n"), (Terminal, "Erase? ")])
def test_it_keeps_out_of_logs_and_questions(monkeypatch, stream, said):
    monkeypatch.setattr(sys, "stderr", errors := stream())
    with waiting.shown():
        sys.stderr.write(said)
        time.sleep(0.05)
    assert errors.getvalue().endswith(said)
