"""An OpenAI-compatible server on loopback, whose answers a test can script.

It reads only the request's kind and its data, so rewording a prompt breaks nothing.
"""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import answers, cases


@dataclass
class Raw:
    """A whole HTTP response, for a handler that wants to misbehave."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", usage=None, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return Raw({"id": "mock", "object": "chat.completion", "model": "mock", "choices": [choice], "usage": usage})


def error(status, message, headers=None, **more):
    return Raw({"error": {"message": message, **more}}, status, {"retry-after-ms": "1", **(headers or {})})


def numbered(text):
    """The items `[1] ...` of a prompt, in order."""
    return [re.sub(r"\n## .*", "", item).strip() for item in re.split(r"(?m)^\[\d+\] ", text)[1:]]


@dataclass
class Page:
    """One page of a write request: its new `passages`, and the sentences that it has `now`, by number."""

    title: str
    passages: list
    now: dict
    text: str

    def number(self, words):
        """The number of the passage or sentence that has these words."""
        numbered = {passage.number: passage.text for passage in self.passages} | self.now
        return next(number for number, text in numbered.items() if words in text)


@dataclass
class Asked:
    """One call, taken apart."""

    body: dict

    @property
    def data(self):
        content = self.body["messages"][-1]["content"]
        text = content if isinstance(content, str) else content[0]["text"]  # Pictures follow the text.
        return text.partition("\n\nYour last try failed")[0]

    @property
    def kind(self):
        named = (self.body.get("response_format") or {}).get("json_schema", {}).get("name")
        openings = {"Source: ": "read", "New subjects:": "plan", "New sources, ": "draft", "Page 1: ": "write"}
        unnamed = "repair" if "\nRefused:\n" in self.data else "verify"
        return named or next((kind for start, kind in openings.items() if self.data.startswith(start)), unnamed)

    @property
    def characters(self):
        return sum(len(message["content"]) for message in self.body["messages"])

    @property
    def title(self):
        return self.data.partition("\n")[0].partition(": ")[2]

    @property
    def sentences(self):
        return numbered(self.data)

    @property
    def passages(self):
        return cases.passages(self.data)

    @property
    def subjects(self):
        """The names in a plan request, by number."""
        listed = re.findall(r"(?m)^\{(\d+)\} (.*?) \([\w-]+, \d+ passages", self.data)
        listed += re.findall(r"(\d+): (.*?)(?:; |$)", "; ".join(re.findall(r"(?m)^Subjects: (.*)", self.data)))
        return {int(number): name for number, name in listed}

    @property
    def dossier(self):
        new, *existing = re.split(r"(?m)^(?:Existing page: (.*?) \([\w-]+(?:;.*)?\).*|The (overview) now:)$", self.data)
        lines = {
            title or overview: {int(n): text.strip() for n, text in re.findall(r"\{(\d+)\} ([^{\n]*)", page)}
            for title, overview, page in zip(existing[::3], existing[1::3], existing[2::3], strict=True)
        }
        return Dossier({passage.number: passage.text for passage in cases.passages(new)}, lines)

    @property
    def pages(self):
        pages = []
        for part in re.split(r"(?m)^Page \d+: ", self.data)[1:]:
            given, _, current = part.partition("\nThe page now:\n")
            now = {int(n): text.strip() for n, text in re.findall(r"\{(\d+)\} ([^{\n]*)", current)}
            pages.append(Page(part.partition("\n")[0], cases.passages(given), now, part))
        return pages


@dataclass
class Dossier:
    """A draft request: its new `passages`, and the `lines` of each existing page, all by number."""

    passages: dict
    lines: dict

    def number(self, words):
        """The number of the passage, or else the sentence, that has these words."""
        numbered = [*self.passages.items(), *(item for page in self.lines.values() for item in page.items())]
        return next(number for number, text in numbered if words in text)


def subject(name, *passages, type="entity", **more):
    """`passages` are numbers or ranges. With none, it has them all."""
    return {"name": name, "type": type, "passages": ",".join(map(str, passages)) or "1-999", **more}


def read_faithfully(asked):
    """Each passage is about the first name of two capitalised words in it, or else the title."""
    filed = {}
    for passage in asked.passages:
        name = re.search(r"\b(?!The |Regarding )[A-Z][a-z]+ (?:[A-Z][a-z]+|\d\d\b)", passage.text)
        filed.setdefault(name[0] if name else asked.title, []).append(passage.number)
    return {"subjects": [subject(name, *numbers) for name, numbers in filed.items()]}


def plan_a_page_each(asked):
    return {"pages": [{"title": name, "subjects": [number]} for number, name in asked.subjects.items()]}


def write_faithfully(page):
    """Every new passage word for word. A new page's first passage is its lead."""
    placed = [f"{{{{{passage.number}}}}}" for passage in page.passages]
    lead = "" if page.now else placed.pop(0)
    return f"{lead}\n\n## Overview\n\n{' '.join(placed)}" if placed else lead


def outlined(reply):
    """A plan as a draft, whose outline gives the pages' themes."""
    if not isinstance(reply, dict) or not isinstance(reply.get("pages"), list):
        return reply
    return {"outline": [{"theme": page.get("theme", ""), "titles": [page["title"]]} for page in reply["pages"]]} | reply


def too_long(asked):
    """For `draft`, so that pages are planned from the subjects' names, as in a large ingest."""
    return error(400, "This model's maximum context length is exceeded.", code="context_length_exceeded")


class MockModel:
    """Set `read`, `plan`, `draft`, `write`, `handlers[kind]`, or `intercept` for any call.

    Unless `draft` is set, it gives the plan with no text, so that each page is then written.
    `write` is called for each page, and returns its Markdown or a whole reply.
    `intercept(asked)` returns a Raw, a reply, or None to go on as usual. `calls` has every call made.
    """

    def __init__(self, delay=0.0):
        self.calls, self.delay = [], delay
        self.read, self.plan, self.write = read_faithfully, plan_a_page_each, write_faithfully
        self.draft = lambda asked: outlined(self.plan(asked))
        self.intercept = lambda asked: None
        self.handlers = {
            "read": lambda asked: self.read(asked),
            "plan": lambda asked: self.plan(asked),
            "draft": lambda asked: self.draft(asked),
            "write": lambda asked: {"items": [self._written(n, page) for n, page in enumerate(asked.pages, 1)]},
            "verify": cases.verdicts,
            "repair": cases.rewrites,
            "answer": answers.quotes(),
        }
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def _written(self, number, page):
        reply = self.write(page)
        return {"id": number, **(reply if isinstance(reply, dict) else {"markdown": reply})}

    def of_kind(self, kind):
        return [asked for asked in self.calls if asked.kind == kind]

    def respond(self, body):
        asked = Asked(body)
        self.calls.append(asked)
        time.sleep(self.delay)
        reply = self.intercept(asked) or self.handlers[asked.kind](asked)
        if isinstance(reply, Raw):
            return reply
        content = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
        sent = sum(len(str(message["content"]).encode()) for message in body["messages"])
        return completion(content, usage={"prompt_tokens": sent // 4, "completion_tokens": len(content) // 4})

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        import sys

        if not isinstance(sys.exception(), ConnectionError):  # A client that a test has killed.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Raw({"object": "list", "data": [{"id": "mock", "object": "model"}]}))

    def do_POST(self):
        self._send(self.server.model.respond(json.loads(self.rfile.read(int(self.headers["Content-Length"])))))

    def _send(self, raw):
        text = isinstance(raw.body, str)
        data = (raw.body if text else json.dumps(raw.body)).encode()
        self.send_response(raw.status)
        headers = {"Content-Type": "text/html" if text else "application/json", **raw.headers}
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
