"""Reading the tag taxonomy out of SCHEMA.md, however it is laid out."""

import re
from collections.abc import Iterator

from wikic.language import vocabulary
from wikic.markdown.blocks import Block, blocks, heading_text
from wikic.markdown.inline import cells, width

_TITLE = re.compile(vocabulary.pattern("TAXONOMY_HEADING"), re.I)
_BOLD_LINE = re.compile(r"(?:\*\*|__)([^*\n]{1,80})(?:\*\*|__)[:：]?[ \t\r]*(?:\n|$)")
_TAG = re.compile(r"[^\W_](?:[\w/+.&-]*[\w+#])?")
_PHRASE = re.compile(rf"{_TAG.pattern}(?: {_TAG.pattern}){{0,2}}")
_SEPARATOR = re.compile(r"([:：])\**|\s+[-–]{1,2}\s+|\s*—+\s*")
_ASIDE = re.compile(r"\s*[(（][^()（）]*[)）]")
_RULE = re.compile(vocabulary.pattern("TAG_RULE"))
_TAG_COLUMN = re.compile(vocabulary.pattern("TAG_COLUMN"), re.I)


def read_taxonomy(body: str) -> dict[str, str]:
    """Each tag with its description, which may be empty. No taxonomy gives no tags."""
    tags: dict[str, str] = {}
    found = list(_taxonomy_blocks(body))
    for at, block in enumerate(found):
        text = body[block.content : block.end]
        if block.kind == "item":
            is_group = any(b.kind == "item" and _indent(body, b) > _indent(body, block) for b in found[at + 1 : at + 2])
            tags |= {} if is_group and "`" not in text else _read_item(" ".join(text.split()))
        elif block.kind == "table":
            tags |= _read_table(text)
        elif block.kind in ("paragraph", "code"):
            for line in text.splitlines()[slice(1, -1) if block.kind == "code" else slice(None)]:
                in_code = block.kind == "code"
                tags |= _read_line((line.partition(" # ")[0] if in_code else line).strip(), in_code)
    return tags


def with_tags(body: str, tags: dict[str, str]) -> str:
    """A body that has a taxonomy, with more tags and their descriptions at its end."""
    last, newline = list(_taxonomy_blocks(body))[-1], "\r\n" if "\r\n" in body else "\n"
    end = len(body[: last.end].rstrip())
    items = "".join(f"{newline}- `{tag}`: {about}".rstrip(": ") for tag, about in tags.items())
    return body[:end] + ("" if last.kind == "item" else newline) + items + body[end:]


def _taxonomy_blocks(body: str) -> Iterator[Block]:
    """The blocks under a heading that names the taxonomy, or under a bold line that does."""
    level = enclosing = 0
    for block in blocks(body):
        if block.kind == "heading":
            enclosing = block.level
            level = 0 if block.level <= level else level
            if _TITLE.search(heading_text(body, block)) and not level:
                level = max(block.level, 2)
            continue
        bold = _BOLD_LINE.match(body, block.start) if block.kind == "paragraph" else None
        if bold and not level and _TITLE.search(bold[1]):
            level = max(enclosing, 2)
        if level:
            yield block


def _indent(body: str, block: Block) -> int:
    return len(marker := body[block.start : block.content]) - len(marker.lstrip())


def _parts(text: str) -> list[str]:
    """The items of a list on one line, without their marks."""
    text = _ASIDE.sub("", " ".join(text.split())).rstrip(" .。")
    parts = re.split(r"[,，、;；|·]| / |(?<=`) (?=`)| (?=#\w)", text)
    return [tag for part in parts if (tag := part.strip(" \t`*_[]\"'").lstrip("#")) not in ("", "etc", "…", "...")]


def _is_word(part: str) -> bool:
    """Chinese has no spaces to tell a tag from a sentence, so its length and its wording must."""
    if part.isascii() or not _TAG.fullmatch(part):
        return _TAG.fullmatch(part) is not None
    return width(part) <= 8 or (width(part) <= 16 and not _RULE.search(part))


def _listed(text: str) -> list[str]:
    """The tags of a list, or none if it reads as prose."""
    parts = _parts(text)
    words = [part for part in parts if _is_word(part)]
    if len(words) * 2 <= len(parts):
        return re.findall(r"`#?([^`\s]+)`", text) if text.startswith("`") else []
    return [part for part in parts if _PHRASE.fullmatch(part) and len(part) <= 60]


def _read_item(item: str) -> dict[str, str]:
    """`a, b`, or `Group: a, b`, or `tag: what it is for`."""
    if described := re.fullmatch(r"\**`#?([^`,，]+)`\**\s*(?:[:：]|[—–-]+|(?=[(（])|$)\s*([^`]*)", item):
        return {described[1]: described[2]}
    item = _ASIDE.sub("", item)
    separator = _SEPARATOR.search(item)
    if not separator:
        return dict.fromkeys(_listed(item), "")
    label, rest = item[: separator.start()].strip(" *_"), item[separator.end() :].strip()
    own, listed = _listed(label), _listed(rest)
    if label.startswith(("`", "#")) and not (separator[1] and rest.startswith(("`", "#"))):
        return dict.fromkeys(own, rest)
    lower = label.isascii() and label.islower()
    if lower and len(own) == len(listed) == 1 and separator[1] and "`" not in rest:
        return {own[0]: "", listed[0]: ""}  # A group of one, or a tag with one word about it.
    if listed and (separator[1] or (len(listed) > 1 and not lower)):
        return dict.fromkeys(listed, "")
    return dict.fromkeys(own, rest) if lower or not separator[1] or not label.isascii() else {}


def _read_line(line: str, in_code: bool) -> dict[str, str]:
    """A line outside any list counts only if all that it holds is tags."""
    if _BOLD_LINE.fullmatch(line) or line.startswith("# "):
        return {}
    rest = re.split(r"[:：]\**", line.removeprefix("- "), maxsplit=1)[-1].strip()
    parts = _parts(rest)
    marked = in_code or rest.startswith(("`", "#")) or (len(parts) > 1 and not rest.endswith("。"))
    return dict.fromkeys(parts, "") if marked and all(map(_TAG.fullmatch, parts)) else {}


def _read_table(table: str) -> dict[str, str]:
    header, _, *rows = map(cells, table.splitlines())
    tags: dict[str, str] = {}
    column = next((at for at, name in enumerate(header) if _TAG_COLUMN.match(name)), 0)
    for row in rows:
        listed = _listed(row[column]) if column < len(row) else []
        tags |= dict.fromkeys(listed, " ".join(row[column + 1 : column + 2]) if len(listed) == 1 else "")
    return tags
