"""A school's server under test: a real OpenID provider on loopback, and signing in to it."""

import subprocess
import sys
import venv
from contextlib import contextmanager

import filelock
import httpx

from tests.browser import ROOT, free_port, new_tab, running, serving, settle

# The provider needs an older authlib than the app does, so it gets an environment of its own.
PROVIDER = ["oidc-provider-mock==0.3.4", "authlib<1.7"]
ENVIRONMENT = ROOT / ".venv-provider"


def provider_command():
    scripts = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
    with filelock.FileLock(f"{ENVIRONMENT}.lock"):
        if not any(scripts.glob("oidc-provider-mock*")):
            venv.create(ENVIRONMENT, with_pip=True, clear=True)
            subprocess.run(
                [scripts / "python", "-m", "pip", "install", "-q", *PROVIDER], check=True
            )
    return scripts / "oidc-provider-mock"


class School:
    def __init__(self, url, provider):
        self.url, self.provider = url, provider

    def sign_in(self, browser, email, **claims):
        """A new tab, signed in as this person."""
        httpx.put(
            f"{self.provider}/users/{email}", json={"email": email, **claims}, trust_env=False
        )
        tab = new_tab(browser)
        tab.goto(self.url)
        tab.get_by_role("button", name="Sign in").click()
        tab.fill("input[name=sub]", email)
        tab.get_by_role("button", name="Authorize").first.click()
        tab.wait_for_url(f"{self.url}/**")
        settle(tab)
        return tab


@contextmanager
def school(workspace, **options):
    """Serve a workspace in shared mode."""
    provider_port, port = free_port(), free_port()
    command = [provider_command(), "-p", str(provider_port)]
    with running(command, provider_port, stderr=subprocess.DEVNULL) as provider:
        (workspace / "sign-in.toml").write_text(f"""
            redirect_uri = "http://localhost:{port}/oauth2callback"
            server_metadata_url = "{provider}/.well-known/openid-configuration"
            client_id = "studypath"
            client_secret = "not a secret"
            cookie_secret = "{"test" * 10}"
        """)
        with serving(workspace, port=port, **options) as url:
            yield School(url, provider)
