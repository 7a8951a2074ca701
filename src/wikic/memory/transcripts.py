"""A conversation as sentences, from plain text, a JSON chat log or the ZIP file of an export."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from wikic.errors import SourceError, UsageError
from wikic.language.sentences import sentence_spans
from wikic.markdown.blocks import blocks
from wikic.markdown.inline import one_line
from wikic.memory.chat_logs import FORMATS, ROLES, USER, Turn, read_log
from wikic.sources.decoding import decode

_NAMES = "|".join(ROLES)
_SPEAKER = re.compile(
    rf"(?im)^(?:\[[^\]\n]{{1,30}}\] *)?(?:[*>]{{0,2}} ?({_NAMES})(?: said)?\**[:：]\** *"
    rf"|#+ *({_NAMES}):? *$|\*\*({_NAMES})\*\* *$)"
)
# Coding agents put their own reminders and a command's output into the user's turn, inside such tags.
_INJECTED = re.compile(r"<(\w+[-_][\w-]+|INSTRUCTIONS|skill)(?: [^<>\n]{0,500})?>.{0,300000}?</\1>", re.S)
# A private key is put on one line, where it can be recognised and left out whole.
_KEY_BLOCK = re.compile(r"(?<=PRIVATE KEY-----)(?:\s+[A-Za-z0-9+/=]+(?=\r?\n))+")
# People end a sentence with a new line alone. A line that is indented, or goes on from a full one, was only wrapped.
_BREAK = re.compile(r"(?<![^\n]{60})\n(?! )|\n(?![ a-z])")
_OTHER_FORMATS = {"HTML": r"<!doctype html|<html", "XML": r"<\?xml", "PDF": r"%PDF-", "SQLite": "SQLite format 3"}
_EXPORTED = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$")


@dataclass(frozen=True)
class Utterance:
    """A sentence, its line in the transcript, and the turn that it is from."""

    text: str
    line: int
    turn: Turn


def _plain_turns(text: str) -> Iterator[Turn]:
    """Text before any speaker's name is the user's."""
    role, start, number = USER, 0, 1
    for speaker in _SPEAKER.finditer(text):
        yield Turn(role, text[start : speaker.start()], number)
        number += text.count("\n", start, speaker.end())
        role, start = ROLES[(speaker[1] or speaker[2] or speaker[3]).lower()], speaker.end()
    yield Turn(role, text[start:], number)


def _sentences(turn: Turn, has_lines: bool) -> Iterator[Utterance]:
    """`has_lines` says that the turn's lines are those of the file, which they are not inside JSON."""
    words = _INJECTED.sub(lambda match: "\n" * match[0].count("\n"), turn.text.encode(errors="replace").decode())
    words = _KEY_BLOCK.sub(lambda match: re.sub(r"\s", "", match[0]) + "\n" * match[0].count("\n"), words)
    for block in blocks(words):
        line = turn.line + words.count("\n", 0, block.start)
        for row in _BREAK.split(words[block.content : block.end]) if block.kind in ("paragraph", "item") else ():
            joined = one_line(row)
            for start, end in sentence_spans(joined):
                yield Utterance(joined[start:end].strip(), line if has_lines else turn.line, turn)
            line += row.count("\n") + 1


def _unzipped(data: bytes, name: str) -> list[bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            found = [archive.read(member) for member in sorted(archive.namelist()) if _EXPORTED.search(member)]
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise UsageError(f"{name} is a ZIP file that cannot be opened ({error}). Export it again.") from None
    if not found:
        raise UsageError(f"{name} is a ZIP file with no conversations.json. wikic reads {FORMATS}.")
    return found


def _text(data: bytes, name: str) -> str:
    opening = data[:200].decode("utf-8-sig", "replace").lstrip()
    if kind := next((kind for kind, mark in _OTHER_FORMATS.items() if re.match(mark, opening, re.I)), None):
        raise UsageError(f"{name} is {kind}. wikic reads {FORMATS}.")
    try:
        return decode(data).text
    except SourceError:
        raise UsageError(f"{name} is binary data, or text in an unknown encoding. wikic reads {FORMATS}.") from None


def read_transcript(data: bytes, name: str) -> list[Utterance]:
    """The prose of the user and the assistant. Code, quotations and what tools returned are left out."""
    found: list[Utterance] = []
    for part in _unzipped(data, name) if data.startswith(b"PK\3\4") else [data]:
        text = _text(part, name)
        logged = read_log(text, name)
        turns = _plain_turns(text) if logged is None else logged
        found += (sentence for turn in turns if turn.role for sentence in _sentences(turn, logged is None))
    return found
