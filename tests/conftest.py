import gc
import json
import os
from dataclasses import dataclass
from datetime import datetime

# Tests run side by side, where libraries that spin a thread per core only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from analytics.cli.main import run
from analytics.course import clock
from analytics.store.workspace import Workspace
from tests import browser as real_browser
from tests.builders import ROOT

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

END_TO_END = {"browser", "page", "cli"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if END_TO_END.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="module")
def _short_sweeps():
    """Or every sweep for garbage walks the imported modules and all that earlier tests cached."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_workspace(tmp_path, monkeypatch):
    """No test may touch the workspace of whoever runs it."""
    monkeypatch.setenv("STUDYPATH_WORKSPACE", str(tmp_path / "workspace"))


@pytest.fixture
def workspace():
    return Workspace()


@pytest.fixture
def set_clock(monkeypatch):
    """`set_clock("2025-03-03 09:00")` stops the clock at that time on this computer."""

    def stop_at(moment):
        monkeypatch.setattr(clock, "instant", datetime.fromisoformat(str(moment)).astimezone)

    return stop_at


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """`cli("courses", "--format", "json").rows`, on the test's workspace."""

    def command(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return command


@pytest.fixture
def page():
    """`page("styles", course="7B")` runs a page without a browser, on the test's workspace."""
    from streamlit.testing.v1 import AppTest

    def open_page(name, **held):
        app = AppTest.from_file(str(ROOT / "tests" / "entry.py"), default_timeout=120)
        for key, value in held.items():
            app.session_state[f"held_{key}"] = value
        app.run()
        app.switch_page(f"../pages/{name}.py").run()
        assert not app.exception, app.exception
        return app

    return open_page


@pytest.fixture(scope="session")
def browser():
    if not real_browser.CHROMIUM:
        pytest.skip("needs Chromium on PATH, or its path in STUDYPATH_CHROMIUM")
    with real_browser.chromium() as opened:
        yield opened
