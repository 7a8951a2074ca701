"""Chats that were exported as JSON, by assistants such as Claude and ChatGPT or by Slack, Telegram and Discord."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from wikic.sources import markup
from wikic.sources.dates import date_in
from wikic.sources.formats.turns import name_in, turn
from wikic.sources.text import Text

_SPEAKERS = ("user_profile", "sender_name", "user_name", "role", "author", "sender", "from", "speaker", "user")
_WORDS = ("text", "content", "parts", "message", "value")
_TIMES = ("create_time", "created_at", "timestamp", "timestamp_ms", "date", "ts")
_LISTS = ("chat_messages", "messages", "conversations", "message")
_ROLES = {"human": "User", "user": "User", "assistant": "Assistant", "gpt": "Assistant", "model": "Assistant"}
_NOT_SPOKEN = ("thinking", "thoughts", "reasoning_recap", "tool_use", "tool_result", "user_editable_context")


@dataclass(frozen=True)
class _Message:
    chat: str
    speaker: str
    day: str
    text: str


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((record[key] for key in keys if record.get(key)), "")


def _words(content: Any) -> str:
    if isinstance(content, list):  # Telegram cuts a line at each change of style. The others list whole paragraphs.
        styled = any(isinstance(part, str) for part in content) and any(isinstance(part, dict) for part in content)
        return ("" if styled else "\n\n").join(map(_words, content))
    if not isinstance(content, dict):
        return content if isinstance(content, str) else ""
    kind = _first(content, ("type", "content_type"))
    words = "" if kind in _NOT_SPOKEN else _words(_first(content, _WORDS))
    return f"~~{words}~~" if kind == "strikethrough" else words


def _day(stamp: Any) -> str:
    with suppress(ValueError, TypeError, OverflowError, OSError):
        seconds = float(stamp)
        return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC).date().isoformat()
    return date_in(str(stamp))


def _is_shown(message: Any) -> bool:
    match message:
        case {"metadata": {"is_visually_hidden_from_conversation": True}}:
            return False
    return isinstance(message, dict) and message.get("recipient") in (None, "all")


def shown_branch(chat: dict[str, Any]) -> list[Any]:
    """The messages of a ChatGPT conversation that its user saw: not regenerated, hidden or addressed to a tool."""
    nodes, messages = dict(chat["mapping"]), []
    name = chat.get("current_node") or next(reversed(nodes), "")
    while isinstance(node := nodes.pop(str(name), None), dict):
        messages.append(node.get("message"))
        name = node.get("parent")
    return list(filter(_is_shown, reversed(messages)))


def _messages(data: Any, chat: str = "", day: str = "") -> Iterator[_Message]:
    if isinstance(data, list):
        for item in data:
            yield from _messages(item, chat, day)
    elif isinstance(data, dict):
        day = _day(_first(data, _TIMES)) or day
        inner = shown_branch(data) if isinstance(data.get("mapping"), dict) else _first(data, _LISTS)
        speaker = _first(data, _SPEAKERS)
        speaker = _first(speaker, ("real_name", "nickname", "role", "name")) if isinstance(speaker, dict) else speaker
        if isinstance(inner, list | dict):
            yield from _messages(inner, str(_first(data, ("title", "name")) or chat), day)
        elif speaker and isinstance(speaker, str) and not data.keys().isdisjoint(_WORDS) and "title" not in data:
            yield _Message(chat, _ROLES.get(speaker, speaker), day, _words(_first(data, _WORDS)))


def read(text: str, suffix: str) -> Text | None:
    """None for JSON that is no chat. Raises ValueError for what is no JSON."""
    try:
        data = (
            [json.loads(line) for line in text.split("\n") if line.strip()] if suffix == ".jsonl" else json.loads(text)
        )
        found = list(_messages(data))
    except RecursionError:
        return None
    # Records of another kind may have an author and a text too, and would lose their other fields.
    flat = isinstance(data, list) and all(
        isinstance(item, dict) and item.keys().isdisjoint((*_LISTS, "mapping")) for item in data
    )
    talk = (
        any(m.speaker in _ROLES.values() for m in found)
        or not flat
        or any("ts" in item or "speaker" in item or "sender" in item for item in data)
    )
    spoken = [message for message in found if message.speaker not in ("system", "tool") and message.text.strip()]
    if not (spoken and talk):
        return None
    chats, days = {message.chat for message in spoken}, {message.day for message in spoken}
    parts, chat = [], ""
    for message in spoken:
        if message.chat != chat:
            parts.append(markup.heading(message.chat or "Untitled", 1 if len(chats) == 1 else 2))
        chat = message.chat
        parts.append(turn(name_in(message.speaker), message.day, message.text))
    body = "\n\n".join(parts).encode(errors="replace").decode()
    title = chat if len(chats) == 1 else ""
    return Text(body, title, "transcripts", suffix or ".json", {"published": max(days) if len(days) == 1 else ""})
