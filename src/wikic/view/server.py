"""An HTTP server for one wiki, on loopback."""

import errno
import json
import posixpath
import re
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any, Self
from urllib.parse import unquote

from pydantic import ValidationError

from wikic.errors import UsageError, WikicError
from wikic.export.site.routes import POLICY, static_file
from wikic.view.actions import ACTIONS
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
    "Referrer-Policy": "same-origin",
    # The search index is a script, which any other site could otherwise include and read.
    "Cross-Origin-Resource-Policy": "same-origin",
}

Response = tuple[HTTPStatus, str, bytes]


def _plain(status: HTTPStatus, message: str) -> Response:
    return status, _TEXT, message.encode(errors="replace")


class _Handler(BaseHTTPRequestHandler):
    server: "_Server"
    timeout = 30

    def do_GET(self) -> None:
        self._send(*(self._refusal() or self._get()))

    do_HEAD = do_GET

    def do_POST(self) -> None:
        self._send(*(self._refusal() or self._post()))

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        # Browsers show a PDF with a plug-in, which the site's policy would block.
        policy = "frame-ancestors 'none'" + ("" if kind == _TYPES[".pdf"] else f"; {POLICY}")
        own = {"Content-Type": kind, "Content-Length": str(len(body)), "Content-Security-Policy": policy}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    @property
    def _address(self) -> str:
        return unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"

    def _refusal(self) -> Response | None:
        """Any site can make a browser post to loopback, but none can choose the Origin that the browser sends."""
        host = self.headers.get("Host", "")
        if not _OWN_HOST.fullmatch(host):
            return _plain(HTTPStatus.FORBIDDEN, "This viewer answers only as localhost or 127.0.0.1.")
        if self.command == "POST" and self.headers.get("Origin") != f"http://{host}":
            return _plain(HTTPStatus.FORBIDDEN, "This viewer takes requests only from its own pages.")
        return None

    def _get(self) -> Response:
        address, live = self._address, self.server.live
        kind = _TYPES.get(posixpath.splitext(address)[1], _TEXT)
        if body := static_file(address):
            return HTTPStatus.OK, kind, body
        with live.lock:
            try:
                body = live.get(address)
            except WikicError as error:
                if kind != _TYPES[".html"]:
                    return _plain(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
                return HTTPStatus.SERVICE_UNAVAILABLE, kind, live.site.unreadable(address, str(error))
            if body is None:
                return HTTPStatus.NOT_FOUND, _TYPES[".html"], live.site.not_found(address)
        return HTTPStatus.OK, kind, body

    def _post(self) -> Response:
        action, length = ACTIONS.get(self._address), self.headers.get("Content-Length", "")
        if action is None:
            return _plain(HTTPStatus.NOT_FOUND, "The viewer has no such action.")
        if not re.fullmatch(r"[0-9]{1,5}", length):
            return _plain(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too long. Shorten it.")
        try:
            request = action.model_validate_json(self.rfile.read(int(length)))
        except ValidationError:
            return _plain(HTTPStatus.BAD_REQUEST, "The viewer cannot read that request.")
        try:
            return HTTPStatus.OK, "application/json", json.dumps(request.run(self.server.live)).encode()
        except WikicError as error:
            return _plain(HTTPStatus.SERVICE_UNAVAILABLE, str(error))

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
