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
    """One page of a write request. `claims` are texts, and `old` the numbers of those already on the page."""

    title: str
    sections: list
    claims: list
    old: set


@dataclass
class Asked:
    """One call, taken apart."""

    body: dict

    @property
    def data(self):
        return self.body["messages"][-1]["content"].partition("\n\nYour last try failed")[0]

    @property
    def kind(self):
        named = (self.body.get("response_format") or {}).get("json_schema", {}).get("name")
        openings = {"Source: ": "extract", "Page 1: ": "write", "Subjects: ": "table", "Pair 1: ": "same"}
        return named or next((kind for start, kind in openings.items() if self.data.startswith(start)), "verify")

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
    def headings(self):
        """The nearest heading above each sentence."""
        found, heading = [], ""
        for line in self.data.split("\n"):
            heading = line[3:].rpartition(" > ")[2] if line.startswith("## ") else heading
            found += [heading] if re.match(r"\[\d+\] ", line) else []
        return found

    @property
    def pages(self):
        pages = []
        for part in re.split(r"(?m)^Page \d+: ", self.data)[1:]:
            title, sections = part.split("\n")[:2]
            items = numbered(part)
            claims = [re.sub(r"^(\(old\) )?(\(\d{4}[\d-]*\) )?", "", item) for item in items]
            old = {number for number, item in enumerate(items, 1) if item.startswith("(old) ")}
            pages.append(Page(title, sections.partition(": ")[2].split("; "), claims, old))
        return pages


def subject(name, type="entity", **more):
    return {"name": name, "type": type, "kind": "", "aliases": [], "tags": [], "compares": [], **more}


def claim(about, text, *sentences, section="Overview"):
    return {"subject": about, "text": text, "sentences": list(sentences), "section": section}


def sentence(text, *claims, section="Overview"):
    return {"text": text, "claims": list(claims), "section": section}


def extract_faithfully(asked):
    """Each sentence is a claim about the first name of two capitalised words in it, or else the title."""
    claims = []
    for number, text in enumerate(asked.sentences, 1):
        name = re.search(r"\b(?!The |Regarding )[A-Z][a-z]+ (?:[A-Z][a-z]+|\d\d\b)", text)
        section = "Lead" if re.search(" is an? |是一", text) else "Overview"
        if not text.startswith(("|", "```", "$$")):
            claims.append(claim(name[0] if name else asked.title, text, number, section=section))
    return {"subjects": [subject(name) for name in dict.fromkeys(c["subject"] for c in claims)], "claims": claims}


def write_faithfully(page):
    """One sentence for each new claim, in its own words."""
    new = [(number, text) for number, text in enumerate(page.claims, 1) if number not in page.old]
    sections = [page.sections[0], *[page.sections[page.sections[0] == "Lead"]] * len(new)]
    return {"sentences": [sentence(text, n, section=s) for (n, text), s in zip(new, sections, strict=False)]}


class MockModel:
    """Set `extract`, `write` (called for each page), `handlers[kind]`, or `intercept` for any call.

    `intercept(asked)` returns a Raw, a reply, or None to go on as usual. `calls` has every call made.
    """

    def __init__(self, delay=0.0):
        self.calls, self.delay = [], delay
        self.extract, self.write, self.intercept = extract_faithfully, write_faithfully, lambda asked: None
        self.handlers = {
            "extract": lambda asked: self.extract(asked),
            "write": lambda asked: {"items": [{"id": n, **self.write(p)} for n, p in enumerate(asked.pages, 1)]},
            "table": lambda asked: {"cells": []},
            "same": lambda asked: self.verdicts(asked, lambda pair: True),
            "second-opinion": lambda asked: self.verdicts(asked, lambda pair: True),
            "verify": cases.verdicts,
            "repair": cases.rewrites,
            "answer": answers.quotes(),
        }
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    @staticmethod
    def verdicts(asked, decide):
        pairs = re.split(r"(?m)^Pair \d+", asked.data)[1:]
        return {"items": [{"id": number, "answer": decide(pair)} for number, pair in enumerate(pairs, 1)]}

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
        sent = sum(len(message["content"].encode()) for message in body["messages"])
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
