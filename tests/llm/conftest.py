import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.model import Raw

from wikic.llm import retries


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retries, "BACKOFF", 0.001)


@pytest.fixture
def lights(note):
    """Writes so many small sources, each on a lighthouse of its own."""
    starts = "Bar Cor Dun Fal Gan Hol Kel Lom".split()
    names = [f"{start}{end} Light" for start in starts for end in "ana ebe ici odo umu ara ele ini".split()]

    def write(count):
        return [
            note(f"n{n}", f"# {name}\n\n{name} is a lighthouse. {name} is lit.") for n, name in enumerate(names[:count])
        ]

    return write


@dataclass
class Front:
    """A server before the mock model. `routes` answers by path, and `seen` has each request's path and headers."""

    origin: str
    routes: dict
    seen: list


@pytest.fixture
def front(model, monkeypatch):
    routes, seen = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            seen.append((self.path, self.headers))
            path = self.path.partition("?")[0]
            route = routes.get(path, model.respond if path.endswith("/chat/completions") else lambda _: Raw({}, 404))
            reply = route(body)
            if reply is None:  # Hang up.
                return
            self.send_response(reply.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply.body).encode())

        do_GET = do_POST

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("OPENAI_BASE_URL", f"{origin}/v1")
    yield Front(origin, routes, seen)
    server.shutdown()
    server.server_close()
