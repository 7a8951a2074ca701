"""Whether unchecked text is a person's or an agent's. Only a person may overrule a source."""

from wikic.markdown import frontmatter
from wikic.markdown.edits import align
from wikic.markdown.frontmatter import Document
from wikic.workspace.overlay import Workspace

BY_AGENT = "by_agent"
"""The flag on a page that an agent added text to. A person who deletes it takes that text as their own."""

_OPEN_KEYS = ("summary", "tags", "aliases", "updated", BY_AGENT)


def author(page: Document, overrules: str | None = None) -> str:
    """Whose the unchecked text of a page is: "person" or "agent". A person made or approved every correction."""
    return "agent" if page.flag(BY_AGENT) and not overrules else "person"


def _rendering(workspace: Workspace, path: str) -> str:
    """Our body of a page, which is empty if we did not compile it."""
    record = workspace.record(owner) if (owner := workspace.owner(path)) else None
    return frontmatter.split(record.rendering(path))[1] if record else ""


def would_overrule(workspace: Workspace, path: str, text: str) -> bool:
    """Whether a new text changes what the compiler put on a page, or a person's correction of that."""
    if not (ours := _rendering(workspace, path)):
        return False

    def standing(page: str) -> tuple[object, ...]:
        document = frontmatter.parse(page)
        aligned = align(ours, document.body)
        head = {key: value for key, value in document.meta.items() if key not in _OPEN_KEYS}
        return head, {unit.key for unit in aligned.missing}, {new.key for _, new in aligned.corrections}

    return standing(text) != standing(workspace.read(path) or "")


def needs_flag(workspace: Workspace, path: str, text: str) -> bool:
    """Whether a page holds an agent's words once an agent has written this text to it."""
    ours, old = _rendering(workspace, path), frontmatter.parse(workspace.read(path) or "")

    def added(body: str) -> set[str]:
        aligned = align(ours, body)
        return {unit.key for unit in aligned.typed} - {new.key for _, new in aligned.corrections}

    return old.flag(BY_AGENT) or not added(frontmatter.split(text)[1]) <= added(old.body)
