"""Reading the tag taxonomy out of SCHEMA.md."""

import re

from wikic.markdown.blocks import blocks, heading_text

_TITLE = re.compile(r"taxonomy|\btags\b|标签", re.I)
_TAG = re.compile(r"[^\W_][\w/+.-]*")


def read_taxonomy(body: str) -> dict[str, str]:
    """Each tag with its description, which may be empty. No taxonomy gives no tags."""
    tags: dict[str, str] = {}
    level = 0
    for block in blocks(body):
        if block.kind == "heading":
            if _TITLE.search(heading_text(body, block)):
                level = block.level
            elif block.level <= level:
                level = 0
        elif level and block.kind == "item":
            tags |= _read_item(body[block.content : block.end])
    return tags


def _read_item(item: str) -> dict[str, str]:
    if described := re.match(r"`#?([^`]+)`\s*[:：—–-]\s*([^`]*)$", item):
        return {described[1]: " ".join(described[2].split())}
    listed = re.split("[,，、]", re.split("[:：]", item, maxsplit=1)[-1])
    return {tag: "" for part in listed if _TAG.fullmatch(tag := part.strip(" \r\n`*#"))}
