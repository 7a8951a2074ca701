"""An agent's own pages. A write is checked first, and never erases what the agent has not read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wikic.data import layout
from wikic.errors import ConflictError, UsageError
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.markdown.active_content import find_scripts
from wikic.markdown.conflict_markers import has_conflict
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import one_line
from wikic.markdown.links import find_links, link_key
from wikic.memory import access, remembering
from wikic.memory.browsing import file_hash
from wikic.memory.entries import Entry, as_summary
from wikic.pipeline.driver import viewing
from wikic.pipeline.plan import Start
from wikic.workspace import authorship
from wikic.workspace.overlay import Workspace, decode

LONGEST = 200_000

_LONG = 7000  # A longer file takes an agent more than one read.
_OVERRULES = "This changes what was compiled from sources, which takes a person's approval. Adding text does not."


@dataclass
class Written:
    """`status` is "created", "updated" or "unchanged". `hash` is what the next write to the file must give."""

    path: str
    status: str
    hash: str
    review: str | None = None
    warnings: list[str] = field(default_factory=list)


def validate(text: str) -> None:
    """Raises UsageError for Markdown that may not go into a wiki."""
    document = frontmatter.parse(text)
    if len(text) > LONGEST or not document.body.strip():
        raise UsageError(f"A page needs a body, of {LONGEST:,} characters at most. Ingest a longer text as a source.")
    if document.error or (not document.head and text.startswith("---\n") and "\n---" not in text):
        raise UsageError(f"The frontmatter is not valid: {document.error or 'it is never closed'}. Mend it.")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in text):
        raise UsageError("The text has NUL characters or broken Unicode. Send plain Markdown.")
    if has_conflict(text):
        raise UsageError("The text has git's conflict markers. Keep one side, and remove them.")
    if scripts := find_scripts(document.head.replace("`", "")) or find_scripts(document.body):
        raise UsageError(f"Pages may not carry scripts ({scripts[0].kind}). Remove it, or show it in a code block.")
    remembering.refuse_secrets(text)


def _check_hash(path: str, stored: bytes | None, expected: str | None) -> None:
    if stored is None and expected:
        raise ConflictError(f"{path} is no longer there. Look for where it went, or write it anew with no hash.")
    if stored is not None and file_hash(stored) != expected:
        raise ConflictError(
            f"Conflict: {path} {'has changed since you read it' if expected else 'exists already'}, and nothing was "
            "written. Read it, join your change to its text, and write again with the hash from that read."
        )


def _check_tags(workspace: Workspace, path: str, text: str) -> None:
    schema, had = workspace.schema, frontmatter.parse(workspace.read(path) or "").items("tags")
    unknown = [
        tag for tag in frontmatter.parse(text).items("tags") if tag not in had and not schema.allowed_tags([tag])
    ]
    if unknown and schema.tags and not path.startswith(layout.MEMORY):
        raise UsageError(
            f"The tag {unknown[0]!r} is not in SCHEMA.md. Choose from: {', '.join(list(schema.tags)[:60])}."
        )


def _stamped(workspace: Workspace, path: str, text: str, owner: str, today: str) -> str:
    """The page with the frontmatter that it lacks. That of a compiled page is the compiler's to keep."""
    if workspace.owner(path):
        return text
    page, old, folder = Entry(path, text), frontmatter.parse(workspace.read(path) or ""), path.partition("/")[0]
    types = {kind.folder: kind.name for kind in workspace.schema.types.values()} | {"queries": "query"}
    lacking: dict[str, Value] = {
        "title": page.title,
        "type": types.get(folder, "memory" if folder == "memory" else "note"),
        "summary": as_summary(page.opening),
        "tags": old.items("tags"),
        "created": old.text("created") or today,
    }
    always: dict[str, Value] = {"updated": today, "owner": owner}
    if path.startswith(layout.MEMORY):
        lacking |= {"id": old.text("id") or remembering.entry_id(path), "category": old.text("category") or "fact"}
        always["fingerprint"] = page.fingerprint
    return page.with_meta({key: value for key, value in lacking.items() if key not in page.document.meta} | always).text


def _flagged(workspace: Workspace, path: str, text: str) -> str:
    """Memory needs no flag, since it is labelled as memory whoever wrote it."""
    if path.startswith(layout.MEMORY) or not authorship.needs_flag(workspace, path, text):
        return text
    return Entry(path, text).with_meta({authorship.BY_AGENT: True}).text


def _save(
    root: Path, given: str, change: Callable[[str, bytes | None], str], owner: str, options: Options, review: bool
) -> Written:
    def step(workspace: Workspace, today: str) -> tuple[Start, Written]:
        path = access.writable(root, given)
        namesakes = [other for other, _ in workspace.lookup("file", link_key(path)) if other != path]
        if twin := next((other for other in namesakes if other.casefold() == path.casefold()), None):
            raise ConflictError(f"Conflict: {twin} exists already, and differs only in case. Read and write that one.")
        stored = workspace.read_bytes(path)
        text = change(path, stored)
        if stored is not None and text == decode(stored):
            return Start(), Written(path, "unchanged", file_hash(stored))
        validate(text)
        _check_tags(workspace, path, text)
        validate(text := _flagged(workspace, path, _stamped(workspace, path, text, owner, today)))
        after = workspace.apply({path: text})
        broken = [link.target for link in find_links(text) if after.resolve(link, path) is None]
        warnings = [f"The link to {target!r} leads to no page." for target in dict.fromkeys(broken)][:10]
        if stored and len(stored) > _LONG and len(text.encode()) < len(stored) * 0.8:
            warnings.insert(0, "The page is now much shorter. If you read only its start, ask for `wikic undo`.")
        status = "created" if stored is None else "updated"
        return Start({path: text}, path), Written(path, status, file_hash(text.encode()), warnings=warnings)

    result, report = remembering.perform(root, "write", step, options, review)
    return replace(result, review=report.review, warnings=result.warnings + report.warnings)


def write_file(
    root: Path, given: str, text: str, expected: str | None, owner: str, options: Options, review: bool
) -> Written:
    def change(path: str, stored: bytes | None) -> str:
        _check_hash(path, stored, expected)
        return text if text.endswith("\n") else text + "\n"

    with viewing(root) as workspace:  # If the page changes after this look, its hash stops the write.
        overrules = authorship.would_overrule(workspace, access.writable(root, given), text)
    written = _save(root, given, change, owner, options, review or overrules)
    return replace(written, warnings=[_OVERRULES, *written.warnings]) if overrules else written


def describe(
    root: Path,
    given: str,
    keys: tuple[str | None, Sequence[str] | None],
    expected: str | None,
    owner: str,
    options: Options,
    review: bool,
) -> Written:
    """Set a page's summary and tags, from which its line in index.md is made."""
    summary, tags = keys
    meta: dict[str, Value] = {} if tags is None else {"tags": [one_line(tag) for tag in tags if tag.strip()]}
    meta |= {"summary": one_line(summary)} if summary else {}

    def change(path: str, stored: bytes | None) -> str:
        if stored is None:
            raise UsageError(f"There is no page {path}. Write it first; it is then indexed by itself.")
        page = Entry(path, decode(stored))
        if expected:
            _check_hash(path, stored, expected)
        elif any(page.document.meta.get(key) not in (None, "", [], value) for key, value in meta.items()):
            raise ConflictError(f"Conflict: {path} has a summary or tags already. Read it, and give that read's hash.")
        return page.with_meta(meta).text

    return _save(root, given, change, owner, options, review)
