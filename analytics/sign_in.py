"""A school's sign-in settings. A workspace that has them is shared; any other is one person's."""

import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from analytics.errors import AnalyticsError

FILE = "sign-in.toml"
LOOPBACK_NAMES = ("localhost", "127.0.0.1")
CALLBACK = "/oauth2callback"


@dataclass(frozen=True)
class SignIn:
    redirect_uri: str
    server_metadata_url: str
    client_id: str
    client_secret: str = field(repr=False)
    cookie_secret: str = field(repr=False)

    @property
    def public_url(self) -> str:
        return self.redirect_uri.removesuffix(CALLBACK)

    @property
    def host(self) -> str:
        return urlsplit(self.redirect_uri).hostname or ""

    def as_secrets(self) -> dict[str, Any]:
        return {"auth": asdict(self)}


def read(workspace: Path) -> SignIn | None:
    file = workspace / FILE
    if not file.is_file():
        return None
    try:
        settings = msgspec.toml.decode(file.read_text(encoding="utf-8-sig"), type=SignIn)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise AnalyticsError(f"{file} cannot be read: {error}.", "See docs/school.md.") from None
    address = urlsplit(settings.redirect_uri)
    if address.path != CALLBACK:
        raise AnalyticsError(f"redirect_uri must be the server's address followed by {CALLBACK}.")
    if address.scheme != "https" and settings.host not in LOOPBACK_NAMES:
        raise AnalyticsError("redirect_uri must start with https://.", "Put a TLS proxy in front.")
    if len(settings.cookie_secret) < 32:
        raise AnalyticsError("cookie_secret is too short.", "Use 32 or more random characters.")
    # Through these, any Microsoft tenant could claim one of the school's addresses.
    if any(f"/{tenant}/" in settings.server_metadata_url for tenant in ("common", "organizations")):
        raise AnalyticsError("server_metadata_url admits every tenant.", "Use your tenant's id.")
    return settings


def email_of(claims: Mapping[str, Any]) -> str | None:
    """The address that a provider vouches for, while its word still holds.

    Streamlit keeps its cookie for 30 days and never looks at `exp`. Entra sends no
    `email_verified`, so only an explicit "no" counts against an address.
    """
    current = claims.get("is_logged_in") and float(claims.get("exp") or 0) > time.time()
    verified = str(claims.get("email_verified")).lower() != "false"
    return str(claims.get("email") or "").strip().lower() or None if current and verified else None
