"""Reading what a person said: its topic, and how long it holds."""

import re
from datetime import date, timedelta

from wikic.errors import UsageError
from wikic.language import vocabulary
from wikic.language.sentences import sentence_spans
from wikic.markdown.inline import CJK, one_line, shorten, width

TOPIC_COLUMNS = 60

_COMMAND = re.compile(
    rf"\s*{vocabulary.pattern('MEMORY_COMMAND')}\s*[:：]\s*([^:：\n]*[^:：\s])\s*[:：](?!//)\s*(\S.*)", re.S
)
_PREAMBLE = re.compile(rf"\s*{vocabulary.pattern('MEMORY_PREAMBLE')}", re.I)
_LABEL = re.compile(rf"([^:：\n`。]+?)\s*(?:：|:(?=\s)|(?<=[{CJK}]):)\s*(\S.*)", re.S)
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}


def is_command(text: str) -> bool:
    """Whether a text is `COMMAND: topic: fact`, which asks to remember even where a question is expected."""
    return _COMMAND.fullmatch(text) is not None


def split_topic(text: str, topic: str | None = None) -> tuple[str, str]:
    """The topic and the fact. Text that names no topic lends it its first words."""
    if command := _COMMAND.fullmatch(text):
        return one_line(topic or command[1]), command[2]
    text = text[preamble.end() :] if (preamble := _PREAMBLE.match(text)) else text.strip()
    if topic and topic.strip():
        return one_line(topic), text
    label = _LABEL.fullmatch(text)
    if label and width(label[1]) <= TOPIC_COLUMNS and len(list(sentence_spans(label[1]))) == 1:
        return one_line(label[1]).strip("*#- ") or one_line(label[1]), label[2]
    line = next((line for line in text.splitlines() if re.search(r"\w", line) and not line.startswith("```")), "")
    start, end = next(sentence_spans(line), (0, 0))
    return shorten(one_line(line[start:end]).replace("`", "").strip("-*# ").rstrip(".。!！:："), TOPIC_COLUMNS), text


def expiry(when: str, today: str) -> str | None:
    """A date, a span such as `30d`, or `never`, as YYYY-MM-DD or None."""
    if when == "never":
        return None
    try:
        if span := re.fullmatch(r"(\d+)([dwmy])", when):
            return (date.fromisoformat(today) + timedelta(int(span[1]) * _DAYS[span[2]])).isoformat()
        return date.fromisoformat(when).isoformat()
    except (ValueError, OverflowError):
        raise UsageError(f"Cannot expire at {when!r}. Give YYYY-MM-DD, a span such as 30d or 6m, or never.") from None
