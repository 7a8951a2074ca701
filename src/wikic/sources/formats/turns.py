"""Keeping words with their author. Each paragraph of a turn begins `Name (date): `, so that it can be quoted alone."""

import re
from collections import Counter
from itertools import groupby
from operator import itemgetter

from wikic.language import vocabulary
from wikic.markdown.blocks import blocks
from wikic.markdown.inline import one_line
from wikic.sources import markup
from wikic.sources.dates import date_in

_QUOTED = re.compile(r"(?:[ \t]{0,3}>[ \t]?)*")
_WROTE = re.compile(vocabulary.pattern("WROTE"))
_HEADERS = vocabulary.pattern_table("MAIL_HEADERS")
_HEADER = re.compile(
    "(?i)\\**(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _HEADERS.items()) + r")\** ?[:：]\** *(?P<value>.*)"
)
_DIVIDER = re.compile(r"\\?(?:_{5,}|-{2,}[^-]{0,40}-{2,})")
_ADDRESS = re.compile(r"(?:<|&lt;|[\[(])\s*(?:mailto:)?\S*@.*")
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_WHEN = re.compile(rf"^[^<]*(?:{_CLOCK}(?: [-+]\d{{4}}| [A-Z]{{2,3}}T\b)?|{_DAY}|\b\d{{4}}\b)[,，]?(?=\s*[^\s\d<])")
_NAME = r"[^\W\d][^\n:：\[\]<>|*]{0,39}?"
# How messengers and meeting programs save a turn as text.
_CHAT_FORMS = [
    re.compile(form, re.M)
    for form in (
        rf"^\u200e?\[?(?P<day>{_DAY}),? {_CLOCK}(?:\]| -) (?P<name>[^\n:]{{1,40}}): ",
        rf"^\[?(?P<time>{_CLOCK})\]?[ \t]+(?:From +)?<?(?P<name>{_NAME})(?: +[Tt]o +[\w ]+)?(?:>| ?:)\s+",
        rf"^(?P<time>\d+:\d+:\d+)\.\d+ --> [\d:.]+ *\n(?P<name>{_NAME}) *\n",
        rf"^\**(?P<name>{_NAME})\**[ \t]+[\[(]?(?:(?P<day>{_DAY}),? {_CLOCK}|(?P<time>{_CLOCK}))[\])]?\** *\n",
    )
]
UNKNOWN = "Quoted message"


def name_in(sender: str) -> str:
    """The name in `"Bo Lind" <bo@example.org>`, or else the address."""
    name = _ADDRESS.sub("", sender).strip(" \t\"'“”,，*\\") or sender.replace("&lt;", "").strip(" <>")
    return one_line(re.sub(r"[:：()]", " ", name))[:60].strip()


def turn(name: str, day: str, text: str) -> str:
    """Markdown with the speaker before each paragraph, and before a list, table or code that opens it."""
    label = f"{markup.prose(name)}{f' ({day})' if day else ''}:"
    parts, position = [], 0
    for block in blocks(text := text.strip()):
        parts.append(text[position : block.start])
        written = text[block.start : block.end]
        if block.kind == "heading":  # It must not head the turns that follow.
            written = f"{label} {text[block.content : block.end].splitlines()[0]}\n"
        elif block.kind == "paragraph" and not written.startswith((" ", "\t", "![")):
            written = f"{label} {written}"
        elif not position:
            written = f"{label}\n\n{written}"
        parts.append(written)
        position = block.end
    return "".join(parts)


def _announced(lines: list[str]) -> tuple[int, str, str]:
    """How many of these lines say who wrote what is quoted below, and the name and date that they give."""
    for count in (1, 2):  # A long one is wrapped.
        line = " ".join(lines[:count])
        found = _WROTE.fullmatch(line) if len(line) < 300 and all(lines[:count]) else None
        if found and (count == 1 or not _WROTE.fullmatch(lines[1]) or (date_in(lines[0]) and not date_in(lines[1]))):
            parts = list(filter(None, found.groups()))
            who = next((part for part in parts if not date_in(part)), parts[-1])
            return count, name_in(_WHEN.sub("", who)), date_in(line)
    return 0, "", ""


def _forwarded(lines: list[str]) -> tuple[int, str, str]:
    """The same for the block of headers that Outlook puts above an earlier message, and every forward has."""
    fields, count = {}, 0
    for line in lines:
        if header := _HEADER.fullmatch(line):
            fields[next(key for key in _HEADERS if header[key])] = header["value"]
        elif fields or (line and not _DIVIDER.fullmatch(line)):
            break
        count += 1
    if "sender" not in fields or len(fields) < 2:
        return 0, "", ""
    return count, name_in(fields["sender"]), date_in(fields.get("date", ""))


def quotes_mail(text: str) -> bool:
    """Whether a note holds a pasted message: a quotation under a line that gives its date and author."""
    if "\n>" not in text:
        return False
    above = re.findall(r"(?m)^([^>\n].{0,300}[:：])[ \t]*\n\s*>", text)
    return any(_WROTE.fullmatch(line) and (date_in(line) or "@" in line) for line in above)


def with_quotes_attributed(text: str, name: str = "", day: str = "") -> str:
    """A message by `name`, with each part that it quotes under its own author. As it is, if it quotes nobody."""
    marks = [_QUOTED.match(line) for line in text.split("\n")]
    lines = [(mark[0].count(">"), mark.string[mark.end() :]) for mark in marks if mark]
    authors, at = {0: (name, day)}, 0
    runs: list[tuple[int, tuple[str, str], list[str]]] = []
    while at < len(lines):
        depth, line = lines[at]
        _, level_lines = next(groupby(lines[at : at + 12], itemgetter(0)))
        ahead = [words.strip() for _, words in level_lines]
        count, *author = _announced(ahead)
        following = next((other for other, words in lines[at + count : at + count + 4] if words.strip()), 0)
        if count and (following > depth or author[1]):
            level = max(following, depth)
        else:
            (count, *author), level = _forwarded(ahead) if line.strip() else (0, "", ""), depth
        if count:
            authors = {key: value for key, value in authors.items() if key < level} | {level: (author[0], author[1])}
            at += count
            continue
        speaker = authors.get(depth, (UNKNOWN, ""))
        if not runs or runs[-1][:2] != (depth, speaker):
            runs.append((depth, speaker, []))
        runs[-1][2].append(line)
        at += 1
    said = [(depth, speaker, words) for depth, speaker, run in runs if (words := "\n".join(run).strip())]
    if {speaker for _, speaker, _ in said} <= ({(name, day)} if name else {(name, day), (UNKNOWN, "")}):
        return text
    parts = ((depth, turn(*speaker, words) if speaker[0] else words) for depth, speaker, words in said)
    return "\n\n".join(re.sub(r"(?m)^", "> ", words) if depth else words for depth, words in parts) + "\n"


def with_chat_turns(text: str) -> str:
    """A saved chat or meeting with each turn in one form. Other text stays as it is."""
    if not re.search(r"\d:\d", text):
        return text
    spaced = text.replace("\xa0", " ")
    for form in _CHAT_FORMS:
        opening = Counter(found["name"] for found in form.finditer(spaced, 0, 5000))
        found = list(form.finditer(spaced)) if len(opening) > 1 else []
        if not found or found[0].start() > 1000 or len({one["name"] for one in found}) > max(2, 0.75 * len(found)):
            continue
        parts = [text[: found[0].start()].strip()]
        for one, end in zip(found, [*(later.start() for later in found[1:]), len(text)], strict=True):
            stated = one.groupdict()
            day = stated.get("day") or ""
            parts.append(turn(name_in(one["name"]), date_in(day) or day or stated["time"], text[one.end() : end]))
        return "\n\n".join(filter(None, parts)) + "\n"
    return text
