"""Creating a wiki, or giving an existing one only what it lacks."""

from functools import partial
from pathlib import Path

from wikic.data import layout
from wikic.data.schema import parse_schema
from wikic.errors import UsageError
from wikic.pipeline import starters
from wikic.results import Report
from wikic.stages.base import LogEntry
from wikic.stages.index import empty_index
from wikic.stages.log import code, with_entry
from wikic.storage import clock, disk, git, journal
from wikic.storage.undo_history import Intent
from wikic.workspace.overlay import Changes, encode


def initialise(
    root: Path, template: str = "general", domain: str = "", language: str = "", repository: bool = False
) -> Report:
    read = partial(disk.read_text, root)
    if root.exists() and not root.is_dir():
        raise UsageError(f"{root} is a file. Name a folder for the wiki.")
    starters.schema_text(template, domain, language, False)  # A wrong name should leave no folder behind.
    with journal.locked(root):
        report, existing = Report(), read(layout.SCHEMA)
        made = repository and existing is None and git.make_repository(root)
        text = starters.schema_text(template, domain, language, made) if existing is None else existing
        schema = parse_schema(text)
        if existing is not None and (domain or language or template != "general"):
            report.warnings.append(
                "SCHEMA.md exists already, and is left as it is. Edit it to change the wiki's settings."
            )
        wanted = {layout.SCHEMA: text, layout.INDEX: empty_index(schema.language)}
        changes: Changes = {path: content for path, content in wanted.items() if read(path) is None}
        if (attributes := starters.attributes_text(read(".gitattributes") or "")) != read(".gitattributes"):
            changes[".gitattributes"] = attributes
        if changes or read(layout.LOG) is None:
            lines = [f"Added: {', '.join(map(code, changes))}"] if changes else []
            changes |= with_entry(read, clock.today(), LogEntry("init", domain or "wiki", lines))
        old = {path: disk.read_file(root, path) for path in changes}
        new = {path: encode(content) for path, content in changes.items()}
        journal.commit(root, new, old, Intent("init", undoable=False))
        for folder in starters.FOLDERS if existing is None else ():
            (root / folder).mkdir(parents=True, exist_ok=True)
        if changes and schema.autocommit:
            report.warnings += filter(None, [git.commit(root, changes, "init: create the wiki")])
    report.created = sorted(path for path in changes if old[path] is None)
    report.updated = sorted(path for path in changes if old[path] is not None)
    return report


def ensure_wiki(root: Path) -> None:
    """For commands that create the wiki on first use."""
    if not (root / layout.SCHEMA).is_file():
        initialise(root)
