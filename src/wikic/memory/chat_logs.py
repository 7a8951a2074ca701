"""The turns of the user and the assistant in the JSON logs of Claude Code, Codex, ChatGPT and plain chat APIs."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from wikic.data.layout import digest
from wikic.errors import UsageError
from wikic.language import vocabulary
from wikic.sources.formats.chats import shown_branch

USER, ASSISTANT = "user", "assistant"
FORMATS = (
    "transcripts of Claude Code and Codex, ChatGPT's export, JSON messages with a role and content, and plain text"
)

ROLES = {
    name: role if role in (USER, ASSISTANT) else ""
    for role, names in vocabulary.word_table("SPEAKERS").items()
    for name in names
}
"""What each name for a speaker means. The system and tools are ""."""

_NOT_SPOKEN = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "isVisibleInTranscriptOnly")
_BOOKKEEPING = {"sessionId", "leafUuid", "snapshot", "record_type"}  # The keys of a client's lines that hold no turn.
# What a client itself says in the user's name.
_NOTICE = re.compile(
    r"\s*(?:\[Request interrupted by user|# AGENTS\.md instructions|This session is being continued from"
    r"|Another language model started to solve|Caveat: The messages below)"
)
_EDITOR_CONTEXT = re.compile(r"\A\s*# (?:Context from my IDE|Files mentioned by).*?^## My request.*?$", re.S | re.M)
# When the user refuses a tool call in Claude Code and says why, their words are filed as the tool's result.
_REFUSAL = re.compile(r"The user doesn't want to proceed with this tool use\.[^\n]*the user said:\n(.*)", re.S)


@dataclass(frozen=True)
class Turn:
    """`time` is ISO 8601 in UTC, or empty. `conversation` is a title, where a file holds several."""

    role: str
    text: str
    line: int
    time: str = ""
    conversation: str = ""

    @property
    def id(self) -> str:
        """The same in every file that repeats the turn, as that of a resumed session does."""
        return digest(ascii((self.role, self.time, self.text)), 12)


def _time(stamp: Any) -> str:
    with suppress(ValueError, TypeError, OverflowError, OSError):
        moment = datetime.fromisoformat(stamp) if isinstance(stamp, str) else datetime.fromtimestamp(stamp, UTC)
        return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S")
    return ""


def _words(content: Any) -> str:
    """A message's text, without tool calls, their results or reasoning."""
    match content:
        case str():
            return "" if _NOTICE.match(content) else _EDITOR_CONTEXT.sub("", content)
        case list():
            return "\n\n".join(map(_words, content))
        case {"type": "tool_result", "is_error": True, "content": str(result)} if refusal := _REFUSAL.match(result):
            return refusal[1]
        case dict():
            kind = content.get("type") or content.get("content_type") or "text"
            spoken = kind in ("text", "input_text", "output_text", "multimodal_text", "audio_transcription")
            return _words(content.get("text") or content.get("parts")) if spoken else ""
    return ""


def _is_spoken(record: dict[str, Any]) -> bool:
    """Whether a person or the assistant said it, and not a subagent, a background task or the client."""
    match record:
        case {"origin": {"kind": str(kind)}} if kind != "human":
            return False
        case {"model": "<synthetic>"}:
            return False
    return not any(record.get(flag) for flag in _NOT_SPOKEN)


def _turns(data: Any, line: int, time: str = "", title: str = "") -> Iterator[Turn]:
    """A turn that is not speech has no role, and still shows that the format is known."""
    if isinstance(data, list):
        yield from (turn for item in data for turn in _turns(item, line, time, title))
    if not isinstance(data, dict):
        return
    time = _time(data.get("timestamp") or data.get("create_time") or data.get("created_at")) or time
    title = str(data.get("title") or title)
    match data:
        case _ if not _is_spoken(data):
            pass
        case {"mapping": dict()}:
            yield from _turns(shown_branch(data), line, time, title)
        case {"type": "session_meta" | "turn_context" | "compacted" | "event_msg"}:
            pass  # Codex's events repeat its messages.
        case {"type": "queued_command", "prompt": prompt}:  # What was typed while Claude Code worked.
            yield Turn(USER if data.get("commandMode", "prompt") == "prompt" else "", _words(prompt), line, time)
        case _:
            keys = ("message", "payload", "attachment", "messages", "chat_messages", "conversations")
            if nested := [turn for key in keys for turn in _turns(data.get(key), line, time, title)]:
                yield from nested
            elif (role := ROLES.get(_speaker(data))) is not None:
                said = next((data[key] for key in ("content", "text", "value", "parts", "message") if key in data), "")
                yield Turn(role, _words(said), line, time, title)
            elif _BOOKKEEPING.isdisjoint(data):
                return
    yield Turn("", "", line)


def _speaker(message: dict[str, Any]) -> str:
    speaker = next(
        (message[key] for key in ("role", "author", "from", "sender", "speaker", "type") if key in message), ""
    )
    return str(speaker.get("role") if isinstance(speaker, dict) else speaker).lower()


def _json(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(text), dict | list):
            return data
    return None


def _unknown(name: str, record: Any) -> UsageError:
    first = record[0] if isinstance(record, list) and record else record
    kind = (
        f"JSON with the keys {', '.join(list(first)[:6])[:200]}" if isinstance(first, dict) else "JSON with no messages"
    )
    return UsageError(f"{name} is in an unknown format: {kind}. wikic reads {FORMATS}.")


def read_log(text: str, name: str) -> list[Turn] | None:
    """The turns of a JSON or JSONL log, or None for other text. Raises UsageError for JSON of an unknown shape."""
    lines = text.split("\n")
    if (whole := _json(text)) is not None:
        records = {1: whole}
    else:
        records = {number: data for number, line in enumerate(lines, 1) if (data := _json(line)) is not None}
        if not records and re.match(r'\s*(?:\[\s*)?\{\s*"', text):
            raise UsageError(f"{name} is JSON that is damaged or cut short. Export it again.")
        if min(records, default=3) > 2 and not text.lstrip().startswith('{"'):
            return None
    match first := records[min(records)]:
        case {"type": "session_meta", "payload": {"source": {"subagent": _}}}:
            return []  # Its user is another agent.
    turns = [turn for number, record in records.items() for turn in _turns(record, number)]
    if not turns:
        raise _unknown(name, first)
    spoken = [turn for turn in turns if turn.role and turn.text.strip()]
    # An export lists its newest conversation first.
    return sorted(spoken, key=lambda turn: turn.time) if all(turn.time for turn in spoken) else spoken
