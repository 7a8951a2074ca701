"""The three-way merge of frontmatter, entry by entry, in the bytes that each side wrote."""

from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Document

_LISTS = ("aliases", "tags", "sources", "contradictions")


def _spans(head: str) -> dict[str, slice]:
    return {key: slice(start, end) for key, start, end in frontmatter.entries(head)}


def _with_lines(head: str, lines: list[str], place: slice | None = None) -> str:
    """Frontmatter with some lines in a place, or else at its end."""
    head = head or "---\n---\n"
    newline = "\r\n" if "\r\n" in head else "\n"
    end = head.rstrip().rindex("\n") + 1
    place = place or slice(end, end)
    return head[: place.start] + "".join(line + newline for line in lines) + head[place.stop :]


def merge_head(old: Document, current: Document, fresh: Document) -> str:
    """The current frontmatter with what changed from `old` to `fresh`. Where both changed a key, it wins."""
    if not current.head:
        return "" if old.head else fresh.head
    head = current.head
    for key in dict.fromkeys([*fresh.meta, *old.meta]):
        if old.meta.get(key) == fresh.meta.get(key):
            continue
        if key in _LISTS:
            head = _merge_list(head, key, old, current, fresh)
        elif current.meta.get(key) == old.meta.get(key) and (key in old.meta or key not in _spans(head)):
            entry = _spans(fresh.head).get(key)
            lines, place = fresh.head[entry].splitlines() if entry else [], _spans(head).get(key)
            if place and "#" in head[place] and isinstance(fresh.meta.get(key, ""), str):
                head = frontmatter.splice(head, key, fresh.meta.get(key))  # It keeps the comment.
            else:
                head = _with_lines(head, lines, place)
    return head


def _merge_list(head: str, key: str, old: Document, current: Document, fresh: Document) -> str:
    before, after, theirs = old.items(key), fresh.items(key), current.items(key)
    if current.meta.get(key) and not theirs:
        return head  # The person's list is of a kind that we cannot read.
    ours = [item for item in after if item in theirs or item not in before]
    merged = ours + [item for item in theirs if item not in before and item not in after]
    if merged == theirs and key in current.meta:
        return head
    return frontmatter.splice(head, key, merged if merged or key in fresh.meta else None)


def with_typed_keys(page: str, other: str, base: str) -> str:
    """A page with what was typed into another's frontmatter since `base`. What would clash is kept as a comment."""
    current, theirs, ours = (frontmatter.parse(text) for text in (page, other, base))
    head, spans = current.head, _spans(theirs.head)
    extra = [line for line in theirs.head.splitlines() if line.startswith("#")]
    for key, span in spans.items():
        lines = theirs.head[span].splitlines()
        if key in _LISTS and theirs.items(key):
            typed = [item for item in theirs.items(key) if item not in ours.items(key) + current.items(key)]
            head = frontmatter.splice(head, key, current.items(key) + typed) if typed else head
        elif key not in theirs.meta or theirs.meta[key] not in (ours.meta.get(key), current.meta.get(key)):
            extra += [f"# {line}" if key in _spans(head) else line for line in lines]
            continue
        extra += [note for note in frontmatter.comments(theirs.head[span]) if note not in ours.head + head]
    extra = [line for line in extra if line not in head.splitlines()]
    return (_with_lines(head, extra) if extra else head) + current.body
