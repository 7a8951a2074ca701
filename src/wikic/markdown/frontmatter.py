"""Reading, writing and splicing YAML frontmatter without disturbing a person's bytes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

Value = str | bool | int | list[str]

_BLOCK = re.compile(r"\A\ufeff?---[ \t]*\r?\n((?:.*+\n)*?)(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_KEY = re.compile(r"""^["']?([^\s#:"'-][^:"'\n]{0,200}?)["']?[ \t]*+:(?=\s|$)""", re.M)
# Text that needs no quotes in any version of YAML. A reader could take the rest for a number, a comment or a key.
_PLAIN = re.compile(r'[^\W\d_][^:#"\\]*(?<!\s)')
_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_ESCAPE = re.compile(r"\\(?:U(?P<code>[0-9A-F]{8})|.)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DEEPEST = 50
_NO_WRAPPING = 2**30
_KEYWORDS = frozenset(["y", "n", "yes", "no", "on", "off", "true", "false", "null"])


@dataclass(frozen=True)
class Document:
    """A Markdown file taken apart. `head + body` is the file, byte for byte."""

    head: str
    body: str
    meta: dict[str, Any] = field(default_factory=dict)
    error: str | None = None

    @property
    def body_line(self) -> int:
        """The number of the body's first line."""
        return self.head.count("\n") + 1

    def text(self, key: str) -> str:
        """A scalar's text, or "" when the key is missing or holds something else."""
        value = self.meta.get(key)
        return value.strip() if isinstance(value, str) else ""

    def items(self, key: str) -> list[str]:
        """A list's texts. A scalar is read as a list separated by commas."""
        value = self.meta.get(key)
        if isinstance(value, str):
            value = re.split("[,，]", value)
        if not isinstance(value, list):
            return []
        return [item.strip() for item in value if isinstance(item, str) and item.strip()]

    def flag(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "yes", "on")


def _block(text: str) -> re.Match[str] | None:
    """Text between two rules is frontmatter only if it is empty or has a key."""
    match = _BLOCK.match(text)
    return match if match and (_KEY.search(match[1]) or not match[1].strip()) else None


def split(text: str) -> tuple[str, str]:
    """The frontmatter with its fences, and the rest."""
    match = _block(text)
    return (match[0], text[match.end() :]) if match else ("", text)


def parse(text: str) -> Document:
    """Read a file's frontmatter. Every scalar stays a string, so `1847` and `No` are titles."""
    match = _block(text)
    if not match:
        return Document("", text)
    head, body = match[0], text[match.end() :]
    meta, error = _load(match[1])
    if error:  # One bad entry should not hide the others.
        for _, start, end in entries(head):
            meta |= _load(head[start:end])[0]
    return Document(head, body, meta, error)


def _load(source: str) -> tuple[dict[str, Any], str | None]:
    import yaml

    try:
        meta, *_ = _documents(source) or [{}]
    except (yaml.YAMLError, ValueError) as error:
        return {}, str(getattr(error, "problem", None) or error)
    return (meta, None) if isinstance(meta, dict) else ({}, "it is not a list of keys and values")


def _documents(source: str) -> list[Any]:
    """YAML as strings, lists and dicts, from the events of the C parser. `yaml.load` takes twice as long."""
    import yaml

    parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(source)
    items: list[Any] = []
    enclosing: list[tuple[list[Any], str | None]] = []
    anchors: dict[str | None, Any] = {}
    for event in iter(parser.get_event, None):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            items.append(event.value)
            anchors[event.anchor] = event.value
        elif kind is yaml.SequenceStartEvent or kind is yaml.MappingStartEvent:
            enclosing.append((items, event.anchor))
            items = []
            if len(enclosing) > _DEEPEST:
                raise ValueError("it is nested too deeply")
        elif kind is yaml.SequenceEndEvent or kind is yaml.MappingEndEvent:
            value = items if kind is yaml.SequenceEndEvent else _mapping(items)
            items, anchor = enclosing.pop()
            items.append(value)
            anchors[anchor] = value
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise ValueError("found undefined alias")
            items.append(anchors[event.anchor])
    return items


def _mapping(items: list[Any]) -> dict[str, Any]:
    try:
        return dict(zip(items[::2], items[1::2], strict=True))
    except TypeError:
        raise ValueError("found a list or a mapping as a key") from None


def entries(head: str) -> list[tuple[str, int, int]]:
    """Each top-level key with the span of its lines, without the comments that follow it."""
    match = _BLOCK.match(head)
    if not match:
        return []
    keys = list(_KEY.finditer(head, match.start(1), match.end(1)))
    found = []
    for key, end in zip(keys, [*(later.start() for later in keys[1:]), match.end(1)], strict=False):
        lines = head[key.start() : end].splitlines(keepends=True)
        while len(lines) > 1 and lines[-1].lstrip()[:1] in ("", "#"):
            lines.pop()
        found.append((key[1], key.start(), key.start() + sum(map(len, lines))))
    return found


@lru_cache(maxsize=256)
def _scalar(text: str, in_list: bool = False) -> tuple[str, str, None, None, str | None]:
    """The fields of a text's node, in double quotes or in none. A date has none, so that Obsidian shows it as one."""
    if _DATE.fullmatch(text):
        return "tag:yaml.org,2002:timestamp", text, None, None, None
    plain = _PLAIN.fullmatch(text) and text.replace("\u3000", " ").isprintable() and text.lower() not in _KEYWORDS
    style = "" if plain and not (in_list and re.search(r"[,\[\]{}?]", text)) else '"'
    return "tag:yaml.org,2002:str", _SURROGATE.sub("\ufffd", text), None, None, style


@cache
def _dumper() -> type:
    """A YAML dumper that keeps each entry on one line, which is what lets two heads be merged line by line."""
    import yaml
    from frontmatter.default_handlers import SafeDumper

    class Dumper(SafeDumper):  # type: ignore[misc,valid-type]
        def represent_data(self, data: Any) -> Any:
            if isinstance(data, list):
                items = [yaml.ScalarNode(*_scalar(str(item), in_list=True)) for item in data]
                return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=True)
            return yaml.ScalarNode(*_scalar(data)) if isinstance(data, str) else super().represent_data(data)

        def ignore_aliases(self, data: Any) -> bool:
            return True

    return Dumper


def dump(meta: Mapping[str, Value]) -> str:
    """Flat frontmatter, one line a key, that any YAML reader gives back as it was."""
    import frontmatter

    if not meta:
        return "---\n---\n"
    post = frontmatter.Post("")
    post.metadata.update(meta)
    head = frontmatter.dumps(post, Dumper=_dumper(), sort_keys=False, width=_NO_WRAPPING)
    # The dumper escapes emoji and rare Chinese characters, which a person could then neither read nor search for.
    return _ESCAPE.sub(lambda escape: chr(int(escape["code"], 16)) if escape["code"] else escape[0], head) + "\n"


def _entry(key: str, value: Value) -> str:
    return dump({key: value}).split("\n")[1]


def comments(entry: str) -> list[str]:
    """The comments in the lines of one entry."""
    unquoted = re.sub(r'(?<!\\)"(?:[^"\\\n]|\\.)*"|(?<!\w)\'[^\'\n]*\'', "", entry)
    return re.findall(r"(?<=\s)#[^\r\n]*", unquoted)


def splice(head: str, key: str, value: Value | None) -> str:
    """Set one key, or remove it with None, leaving every other byte and every comment alone."""
    match = _BLOCK.match(head)
    if not match:
        return head if value is None else dump({key: value})
    newline = "\r\n" if "\r\n" in head else "\n"
    start, end = next(((s, e) for name, s, e in entries(head) if name == key), (match.end(1),) * 2)
    notes = comments(head[start:end])
    lines = notes if value is None else ["  ".join([_entry(key, value), *notes[:1]]), *notes[1:]]
    return head[:start] + "".join(line + newline for line in lines) + head[end:]
