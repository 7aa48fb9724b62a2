"""A real server on loopback, and a real browser to use it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("STUDYPATH_CHROMIUM") or shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# The school in the manual lives on loopback.
SCHOOL_HOST = "studypath.school.example"
ON_LOOPBACK = ["--no-proxy-server", f"--host-resolver-rules=MAP {SCHOOL_HOST} 127.0.0.1"]
STUDYPATH = [sys.executable, "-c", "from analytics.cli.main import main; main()"]
ROOT = Path(__file__).resolve().parent.parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """Run a server until the block ends, and yield its address."""
    process = subprocess.Popen(command, **{"cwd": ROOT, "stdout": subprocess.DEVNULL, **options})
    try:
        deadline = time.monotonic() + 90
        while not _listening(port):
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.02)
        yield f"http://localhost:{port}"
    finally:
        process.kill()
        process.wait()


def serving(workspace, *arguments, port=None, **options):
    port = port or free_port()
    command = [*STUDYPATH, "app", "--workspace", str(workspace), "--port", str(port), *arguments]
    return running([*command, "--no-browser"], port, **options)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET + ON_LOOPBACK)
        yield browser
        browser.close()


def new_tab(browser, width=1366, height=850, **options):
    """A tab with cookies of its own."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(90_000)
    return context.new_page()


def settle(tab):
    """Wait until the page has run to its end and drawn its elements."""
    idle = '[data-testid="stApp"][data-test-script-state="notRunning"]'
    for _ in range(2):
        tab.wait_for_timeout(200)
        tab.wait_for_selector(f'{idle} [data-testid="stElementContainer"]', state="attached")
    tab.wait_for_selector('[data-testid="stSkeleton"]', state="detached")


def visit(tab, url):
    tab.goto(url)
    settle(tab)


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
