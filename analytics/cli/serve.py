"""The command that starts the dashboard."""

from typing import Annotated

import typer

from analytics.locations import APP

commands = typer.Typer()


@commands.command()
def app(port: Annotated[int, typer.Option(min=1, max=65535)] = 8501) -> None:
    """Start the dashboard."""
    from streamlit.web import cli

    # Flags outrank every configuration file and variable.
    flags = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    cli.main(["run", str(APP / "streamlit_app.py"), f"--server.port={port}", *flags])
