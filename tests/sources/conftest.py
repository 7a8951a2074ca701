import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from wikic.sources import Policy, ocr, readers
from wikic.sources.text import Origin


class Site(ThreadingHTTPServer):
    """A server on loopback. A page is bytes, a (status, headers, body) triple, or a function of the handler."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requests = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request, address):
        """A client that hangs up is what several tests are about."""

    def article(self, path, *paragraphs, headers=None):
        text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        page = f"<html><head><title>Fenwick Lock</title></head><body><article><h1>Fenwick Lock</h1>{text}</article>"
        self.pages[path] = (200, {"Content-Type": "text/html", **(headers or {})}, page.encode())
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        page = self.server.pages.get(self.path.partition("?")[0], (404, {}, b""))
        page = page(self) if callable(page) else page
        if page is None:
            return
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        unchanged = "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]
        self.send_response(304 if unchanged else status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if unchanged else body)


@pytest.fixture
def site():
    server = Site()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def no_tesseract(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


@pytest.fixture
def read():
    def read_source(data, name="source", url="", charset="", **policy):
        data = data.encode() if isinstance(data, str) else data
        return readers.read(data, Origin(name, url, charset=charset), Policy(**policy))

    return read_source
