"""The command that starts the dashboard."""

import os
import runpy
import socket
import sys
import time
from threading import Thread
from typing import Annotated

import typer

from analytics.errors import AnalyticsError
from analytics.locations import APP, default_workspace

commands = typer.Typer()


@commands.command()
def app(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    address: Annotated[
        str, typer.Option(help="The address to listen on. Any other needs sign-in.")
    ] = "127.0.0.1",
    browser: Annotated[
        bool, typer.Option(help="Open it in your browser. A school's server never does.")
    ] = True,
) -> None:
    """Start the dashboard. It runs until you press Ctrl+C."""
    from analytics import sign_in

    shared = sign_in.read(default_workspace())
    if not shared and address not in sign_in.LOOPBACK_NAMES:
        raise AnalyticsError(
            f"StudyPath will not listen on {address} without sign-in.",
            f"Add {sign_in.FILE} to the workspace, as docs/school.md describes.",
        )
    if not shared and _answers(port):
        raise AnalyticsError(
            f"Port {port} is in use. If StudyPath is running already, it is at {_url(port)}.",
            "If not, choose another port with --port.",
        )
    if browser and not shared and _has_screen():
        Thread(target=_open_when_ready, args=[port], daemon=True).start()
    # Flags outrank every configuration file and variable.
    hosts = {*sign_in.LOOPBACK_NAMES, *([shared.host] if shared else [])}
    flags = [f"--server.allowedHosts={host}" for host in hosts] + [
        f"--server.address={address}",
        f"--server.port={port}",
        f"--browser.serverAddress={shared.host if shared else 'localhost'}",
        "--browser.gatherUsageStats=false",
    ]
    sys.argv[1:] = ["run", str(APP / "streamlit_app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _open_when_ready(port: int) -> None:
    """Streamlit can do this, but would then also ask for an e-mail address and edit home files."""
    import webbrowser

    while not _answers(port):
        time.sleep(0.05)
    webbrowser.open(_url(port))


def _url(port: int) -> str:
    return f"http://localhost:{port}"


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.1)  # Windows takes seconds to refuse
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _has_screen() -> bool:
    """Without one, a browser would open on another desk or take over the terminal."""
    if os.environ.get("SSH_CONNECTION"):
        return False
    return sys.platform in ("win32", "darwin") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))
    )
