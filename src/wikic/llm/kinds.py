"""The compiler's requests, and the shapes of their replies."""

from dataclasses import dataclass, field

from wikic.language.words import estimate_tokens
from wikic.llm.requests import Kind, Payload


@dataclass
class NamedSubject:
    name: str
    type: str = "concept"
    kind: str = ""
    aliases: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    compares: list[str] = field(default_factory=list)


@dataclass
class StatedClaim:
    """`sentences` count from 1. An empty `text` stands for the sentence itself."""

    subject: str
    text: str = ""
    sentences: list[int] = field(default_factory=list)
    section: str = ""


@dataclass
class Extracted:
    subjects: list[NamedSubject]
    claims: list[StatedClaim]


@dataclass
class WrittenSentence:
    text: str
    claims: list[int] = field(default_factory=list)
    section: str = ""


@dataclass
class WrittenCell:
    aspect: str
    subject: str
    text: str
    claims: list[int] = field(default_factory=list)


@dataclass
class Written:
    sentences: list[WrittenSentence]
    summary: str = ""
    conflicts: list[list[int]] = field(default_factory=list)
    changes: list[list[int]] = field(default_factory=list)


@dataclass
class Tabled:
    cells: list[WrittenCell]


@dataclass
class Verdict:
    answer: bool


def _tokens(payload: Payload, key: str) -> int:
    return sum(estimate_tokens(item["text"]) + 25 for item in payload[key])


def _refine_extraction(payloads: list[Payload]) -> dict[str, Payload]:
    count, tokens = len(payloads[0]["sentences"]), _tokens(payloads[0], "sentences")
    return {
        "subjects": {"maxItems": max(4, count, tokens // 60)},
        "claims": {"maxItems": max(4, count + tokens // 70)},
        "sentences": {"maxItems": 3},
        "aliases": {"maxItems": 4},
        "tags": {"maxItems": 3},
        "compares": {"maxItems": 6},
    }


def _refine_writing(payloads: list[Payload]) -> dict[str, Payload]:
    most = max(len(payload["claims"]) for payload in payloads)
    few = {"maxItems": most // 2, "items": {"type": "array", "items": {"type": "integer"}, "maxItems": most}}
    return {"sentences": {"maxItems": most + 1}, "claims": {"maxItems": 6}, "conflicts": few, "changes": few}


EXTRACT = Kind("extract", 1, Extracted, lambda p: 200 + _tokens(p, "sentences") * 3 // 2, _refine_extraction)
WRITE = Kind("write", 1, Written, lambda p: 100 + _tokens(p, "claims"), _refine_writing, per_call=8)
TABLE = Kind(
    "table",
    1,
    Tabled,
    lambda p: 100 + _tokens(p, "claims"),
    lambda payloads: {"cells": {"maxItems": 10 * len(payloads[0]["subjects"])}, "claims": {"maxItems": 3}},
)
SAME = Kind("same", 1, Verdict, lambda _: 15, per_call=20)
VERIFY = Kind("second-opinion", 1, Verdict, lambda _: 15, per_call=20)
