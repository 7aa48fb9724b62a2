"""What the web server refuses before Streamlit hears of it."""

import ipaddress
import json
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Streamlit has no public way to ask who sent a plain request. The browser tests cover this one.
from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

from analytics.sign_in import LOOPBACK_NAMES, SignIn, email_of

HEADERS = {
    # Should users' text ever be read as Markdown, it still could not fetch anything.
    "Content-Security-Policy": "img-src 'self' data: blob:; media-src 'self' blob:; "
    "font-src 'self' data:; connect-src 'self'; frame-src 'self'; frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",  # a learner's link must not reach the sites that it lists
    "X-Content-Type-Options": "nosniff",
}
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
STAFF_ONLY = ("/media/", "/_stcore/upload_file")
UNUSED = ("/_stcore/metrics", "/_stcore/agent", "/_stcore/script-health-check")


class Guard:
    def __init__(self, app: ASGIApp, sign_in: SignIn | None) -> None:
        self.app = app
        self.sign_in = sign_in
        self.hosts = (*LOOPBACK_NAMES, sign_in.host) if sign_in else LOOPBACK_NAMES

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if "/media/" in scope["path"]:
                    headers["Cache-Control"] = "no-store"
            await send(message)

        refusal = None if scope["type"] == "lifespan" else await self.refusal(HTTPConnection(scope))
        if refusal is None:
            await self.app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    async def refusal(self, request: HTTPConnection) -> str | None:
        if not self.sign_in and not _is_local(request):
            return "StudyPath serves only its own computer until sign-in is set up."
        # Streamlit would ask an outside host for our address before refusing a foreign origin.
        origin = request.headers.get("origin") if request.scope["type"] == "websocket" else None
        addresses = ["//" + request.headers.get("host", ""), *([origin] if origin else [])]
        if any(urlsplit(address).hostname not in self.hosts for address in addresses):
            return "StudyPath does not answer to this address."
        path = request.scope["path"]
        if any(route in path for route in UNUSED):
            return "StudyPath does not offer this."
        # The app's own fonts are under static/media/, and the sign-in screen needs them.
        guarded = any(route in path for route in STAFF_ONLY) and not path.startswith("/static/")
        if self.sign_in and guarded and not await run_in_threadpool(_is_staff, request):
            return "Sign in first."
        return None


def _is_local(request: HTTPConnection) -> bool:
    """A proxy on this computer connects from loopback too, but on behalf of anyone."""
    if request.client is None or any(header in request.headers for header in PROXY_HEADERS):
        return False
    return ipaddress.ip_address(request.client.host).is_loopback


def _is_staff(request: HTTPConnection) -> bool:
    from analytics.store.members import viewer_for
    from analytics.store.workspace import Workspace

    cookie = _get_signed_cookie_with_chunks(request.cookies, "_streamlit_user")
    return viewer_for(Workspace(), email_of(json.loads(cookie or "{}"))) is not None
