"""`studypath app` opens a browser only for someone who sits at this computer."""

import runpy
import socket
import sys
import threading
import webbrowser

import pytest

from analytics import sign_in

SCHOOL = f"""
redirect_uri = "http://localhost/oauth2callback"
server_metadata_url = "http://localhost/provider"
client_id = "id"
client_secret = "secret"
cookie_secret = "{"x" * 32}"
"""


@pytest.fixture
def server():
    """A socket that stands in for Streamlit, and does not listen yet."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound


@pytest.mark.parametrize("case", ["laptop", "--no-browser", "school", "no display", "ssh"])
def test_the_browser_opens_on_a_laptop(case, server, workspace, cli, monkeypatch):
    port, opened, before = server.getsockname()[1], [], set(threading.enumerate())
    monkeypatch.setattr(sys, "argv", ["studypath"])
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: server.listen())
    monkeypatch.setenv("DISPLAY", "" if case == "no display" else ":0")
    monkeypatch.setenv("WAYLAND_DISPLAY", "")
    monkeypatch.setenv("SSH_CONNECTION", "remote" if case == "ssh" else "")
    if case == "school":
        (workspace.path / sign_in.FILE).write_text(SCHOOL)
    assert cli("app", "--port", port, *[case] * case.startswith("--")).code == 0
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
    assert opened == ([f"http://localhost:{port}"] if case == "laptop" else [])


def test_a_port_in_use_is_explained(server, cli):
    server.listen()
    result = cli("app", "--port", server.getsockname()[1])
    assert result.code == 1
    assert "is in use" in result.err
