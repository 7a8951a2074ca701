"""A conversation as numbered sentences, from plain text or a JSON chat log."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wikic.language import vocabulary
from wikic.language.sentences import sentence_spans
from wikic.markdown.blocks import blocks
from wikic.markdown.inline import one_line

USER, ASSISTANT = "user", "assistant"

_ROLES = {
    name: role if role in (USER, ASSISTANT) else ""
    for role, names in vocabulary.word_table("SPEAKERS").items()
    for name in names
}
_NAMES = "|".join(_ROLES)
_SPEAKER = re.compile(
    rf"(?im)^(?:\[[^\]\n]{{1,30}}\] *)?(?:[*>]{{0,2}} ?({_NAMES})\**[:：]\** *"
    rf"|#+ *({_NAMES}):? *$|\*\*({_NAMES})\*\* *$)"
)
# Coding agents put their own reminders and a command's output into the user's turn, inside such tags.
_INJECTED = re.compile(r"<(\w+[-_][\w-]+|INSTRUCTIONS)>.{0,100000}?</\1>", re.S)
# A private key is put on one line, where it can be recognised and left out whole.
_KEY_BLOCK = re.compile(r"(?<=PRIVATE KEY-----)(?:\s+[A-Za-z0-9+/=]+(?=\r?\n))+")


@dataclass(frozen=True)
class Utterance:
    """A sentence, who said it, and its line in the transcript."""

    role: str
    text: str
    line: int


def _words(content: Any) -> str:
    """A message's text, without tool calls, their results or reasoning."""
    if isinstance(content, list):
        return "\n\n".join(map(_words, content))
    if isinstance(content, dict):
        spoken = content.get("type", "text") in ("text", "input_text", "output_text")
        return _words(content.get("text") or content.get("parts")) if spoken else ""
    return content if isinstance(content, str) else ""


def _messages(data: Any) -> Iterator[tuple[str, str]]:
    if isinstance(data, list):
        yield from (message for item in data for message in _messages(item))
    elif isinstance(data, dict) and not data.get("isMeta"):
        inner = (data.get(key) for key in ("message", "payload", "messages", "conversations"))
        nested = [message for part in inner for message in _messages(part)]
        speaker = next((data[key] for key in ("role", "from", "sender", "speaker", "type") if key in data), "")
        said = next((data[key] for key in ("content", "text", "value", "parts", "message") if key in data), "")
        role = _ROLES.get(str(speaker).lower())
        yield from nested or ([(role, _words(said))] if role else [])


def _json(text: str) -> Any:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict | list) else None


def _turns(text: str) -> Iterator[tuple[str, str, int, bool]]:
    """Each turn's role, words and first line, and whether its lines are those of the file."""
    lines = text.split("\n")
    if (whole := _json(text)) is not None:
        yield from ((role, words, 1, False) for role, words in _messages(whole))
    elif any(map(_json, lines[:2])):
        for number, line in enumerate(lines, 1):
            yield from ((role, words, number, False) for role, words in _messages(_json(line)))
    else:
        role, start, number = USER, 0, 1
        for speaker in _SPEAKER.finditer(text):
            yield role, text[start : speaker.start()], number, True
            number += text.count("\n", start, speaker.end())
            role, start = _ROLES[(speaker[1] or speaker[2] or speaker[3]).lower()], speaker.end()
        yield role, text[start:], number, True


def read_transcript(text: str) -> list[Utterance]:
    """The prose of the user and the assistant. Code, quotations and what tools returned are left out."""
    found = []
    for role, words, first, counted in _turns(text.removeprefix("\ufeff")):
        words = _INJECTED.sub(lambda match: "\n" * match[0].count("\n"), words)
        words = _KEY_BLOCK.sub(lambda match: re.sub(r"\s", "", match[0]) + "\n" * match[0].count("\n"), words)
        for block in blocks(words) if role else ():
            line = first + words.count("\n", 0, block.start) * counted
            for row in words[block.content : block.end].split("\n") if block.kind in ("paragraph", "item") else ():
                found += [Utterance(role, one_line(row[start:end]), line) for start, end in sentence_spans(row)]
                line += counted
    return [utterance for utterance in found if utterance.text]
