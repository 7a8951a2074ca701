"""A read-only HTTP server for one wiki, on loopback."""

import errno
import posixpath
import re
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any, Self
from urllib.parse import unquote

from wikic.errors import UsageError, WikicError
from wikic.export.site.routes import POLICY, static_file
from wikic.view.live import LiveSite
from wikic.wiki import Wiki

DEFAULT_PORT = 8642
_LOOPBACK = "127.0.0.1"
# Any port, since a tunnel may forward another. It is the name that a rebinding site cannot forge.
_OWN_HOST = re.compile(r"(?i)(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?")
_TEXT = "text/plain; charset=utf-8"
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
    ".pdf": "application/pdf",
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # The search index is a script, which any other site could otherwise include and read.
    "Cross-Origin-Resource-Policy": "same-origin",
}

Response = tuple[HTTPStatus, str, bytes]


class _Handler(BaseHTTPRequestHandler):
    server: "_Server"
    timeout = 30

    def do_GET(self) -> None:
        try:
            status, kind, body = self._respond()
        except WikicError as error:
            status, kind, body = HTTPStatus.SERVICE_UNAVAILABLE, _TEXT, str(error).encode(errors="replace")
        self.send_response(status)
        # Browsers show a PDF with a plug-in, which the site's policy would block.
        policy = "frame-ancestors 'none'" + ("" if kind == _TYPES[".pdf"] else f"; {POLICY}")
        own = {"Content-Type": kind, "Content-Length": str(len(body)), "Content-Security-Policy": policy}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_GET

    def _respond(self) -> Response:
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            return HTTPStatus.FORBIDDEN, _TEXT, b"This viewer answers only as localhost or 127.0.0.1."
        address = unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"
        kind, live = _TYPES.get(posixpath.splitext(address)[1], _TEXT), self.server.live
        if body := static_file(address):
            return HTTPStatus.OK, kind, body
        with live.lock:
            site = live.site if address.startswith(("data/", "media/")) else live.refresh()
            body = site.version.encode() if address == "version" else site.get(address)
            if body is None:
                return HTTPStatus.NOT_FOUND, _TYPES[".html"], site.not_found(address)
        return HTTPStatus.OK, kind, body

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    live: LiveSite
    request_queue_size = 64
    allow_reuse_address = sys.platform != "win32"  # There it would let two servers share a port.

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would look the host's name up.

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError | TimeoutError):
            super().handle_error(request, client_address)


def _listen(port: int | None) -> _Server:
    try:
        return _Server((_LOOPBACK, DEFAULT_PORT if port is None else port), _Handler)
    except (OSError, OverflowError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _listen(0)
        reason = getattr(error, "strerror", None) or error
        raise UsageError(
            f"Cannot listen on port {port or DEFAULT_PORT}: {reason}. Choose another with --port."
        ) from None


class Viewer:
    """Serves a wiki at `url` in the background, from entering a `with` block to leaving it.

    With no `port` it takes 8642, or a free one if that is in use. 0 takes a free one.
    """

    def __init__(self, wiki: Wiki, port: int | None = None) -> None:
        live = LiveSite(wiki)
        self._server = _listen(port)
        self._server.live = live
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True)
        self.url = f"http://{_LOOPBACK}:{self._server.server_address[1]}/"

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def wait(self) -> None:
        """Block until interrupted."""
        while self._thread.is_alive():
            self._thread.join(0.5)
