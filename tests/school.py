"""A school's server under test, set up as docs/school.md says: Caddy, and an OpenID provider.

The manual's own sign-in.toml and Caddyfile are used. Only the ports, the provider's address and
where the certificate comes from are changed, so that everything stays on loopback.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock
import httpx2
import pytest

from tests.browser import ROOT, SCHOOL_HOST, free_port, new_tab, running, serving, settle
from tests.claims import GOOGLE

# The provider needs an older authlib than the app does, so it gets an environment of its own.
PROVIDER = ["oidc-provider-mock==0.3.4", "authlib<1.7"]
ENVIRONMENT = ROOT / ".venv-provider"
MANUAL = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/school.md").read_text("utf-8"), re.S))
# It logs every request, which the manual's does not, so that tests can see what a log would hold.
LOOPBACK_CADDY = """{{
    admin off
    default_bind 127.0.0.1
    https_port {port}
    auto_https disable_redirects
    local_certs
    skip_install_trust
}}
"""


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
    def __init__(self, workspace, folder, servers):
        self.path, self.folder = workspace, folder
        self.app, self.port = servers.enter_context(ExitStack()), free_port()
        self.tabs = []
        quiet = {"stderr": subprocess.DEVNULL}

        port = free_port()
        # Its tokens expire at once, so every test shows that a sign-in outlasts its token.
        command = [provider_command(), "-p", str(port), "--token-max-age", "1"]
        self.provider = servers.enter_context(running(command, port, **quiet))
        discovery = f"{self.provider}/.well-known/openid-configuration"
        self.metadata = httpx2.get(discovery, trust_env=False).json()
        # A copy of its metadata is served apart, to let it go by Google's or Entra's issuer.
        port = free_port()
        command = [sys.executable, "-m", "http.server", str(port), "-b", "127.0.0.1"]
        self.discovery = folder / "provider" / "metadata.json"
        self.discovery.parent.mkdir()
        files = servers.enter_context(running(command, port, cwd=self.discovery.parent, **quiet))

        port = free_port()
        self.url = f"https://{SCHOOL_HOST}:{port}"
        settings = MANUAL["toml"].replace(f"https://{SCHOOL_HOST}", self.url)
        settings = re.sub(r"https://accounts[^\"]+", f"{files}/metadata.json", settings)
        (workspace / "sign-in.toml").write_text(settings.replace("...", "x" * 32))
        site = MANUAL["text"].replace(":8501", f":{self.port}").replace("{", "{\n    log", 1)
        (folder / "Caddyfile").write_text(LOOPBACK_CADDY.format(port=port) + site)
        own = os.environ | dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
        log = servers.enter_context((folder / "proxy.log").open("w"))
        servers.enter_context(running(["caddy", "run"], port, cwd=folder, env=own, stderr=log))
        self.start()

    def start(self):
        self.app.enter_context(serving(self.path, port=self.port))

    def stop(self):
        self.app.close()

    @property
    def proxy_log(self):
        return (self.folder / "proxy.log").read_text()

    def new_tab(self, browser, **options):
        """A tab with cookies of its own, which accepts the proxy's own certificate."""
        self.tabs.append(new_tab(browser, ignore_https_errors=True, **options))
        return self.tabs[-1]

    def close_tabs(self):
        while self.tabs:
            self.tabs.pop().context.close()

    def account(self, email, claims=GOOGLE):
        """Give the provider this account, and return its subject."""
        claims = {"email": email, "sub": email.lower().replace("@", "-")} | claims
        claims = {name: value for name, value in claims.items() if value is not None}
        self.discovery.write_text(json.dumps(self.metadata | {"issuer": claims["iss"]}))
        subject = claims.pop("sub")
        httpx2.put(f"{self.provider}/users/{subject}", json=claims, trust_env=False)
        return subject

    def authorise(self, tab, subject):
        tab.fill("input[name=sub]", subject)
        tab.get_by_role("button", name="Authorize").first.click()

    def try_to_sign_in(self, browser, email, claims=GOOGLE, at="/"):
        tab, subject = self.new_tab(browser), self.account(email, claims)
        tab.goto(self.url + at)
        tab.get_by_role("button", name="Sign in").click()
        self.authorise(tab, subject)
        tab.wait_for_url(f"{self.url}/**")
        return tab

    def sign_in(self, browser, email, claims=GOOGLE, at="/"):
        """A new tab, signed in as this person."""
        tab = self.try_to_sign_in(browser, email, claims, at)
        settle(tab)
        return tab


@contextmanager
def school(workspace):
    """Serve a workspace in shared mode."""
    if not shutil.which("caddy"):
        pytest.skip("needs Caddy on PATH")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        server = School(workspace, Path(folder), servers)
        servers.callback(server.close_tabs)
        yield server
