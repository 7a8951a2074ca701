"""Recognising the second copy of a file that a sync tool makes when two machines changed it."""

import re
from pathlib import Path

# Dropbox, Nextcloud, Obsidian Sync and Seafile put words for "conflict" in brackets, in the user's language.
_BRACKETED = re.compile(r" ?[(（]((?:[^()（）]|\(\d+\))+)[)）]")
# Syncthing and ownCloud append a timestamp.
_STAMPED = re.compile(r"[._](?:sync-)?conflict-\d{8}-\d{6}(?:-[A-Z0-9]{7})?")
# iCloud and Google Drive only add a number, and OneDrive a computer's name. People name files so too.
_NUMBERED = re.compile(r"(?: \d{1,2}| ?\(\d{1,2}\)|-(?:DESKTOP|LAPTOP)-[A-Z0-9]+)(?=\.(?:md|jsonl?)$)")
# What tells one of wikic's files from the others: a record's first field, a raw file's hash, a compiled page's title.
_IDENTITY = re.compile(rb'\A\{"\w+": ?\{"\w+": ?"[^"]*"|^sha256: \S+|^title: [^\n]*(?=\n.*^compiler: )', re.M | re.S)


def _without_mark(bracket: re.Match[str]) -> str:
    from wikic.language import vocabulary

    return "" if re.search(vocabulary.pattern("CONFLICTED_COPY"), bracket[1], re.I) else bracket[0]


def _unmarked(name: str) -> str:
    if "conflict-" in name:
        name = _STAMPED.sub("", name)
    return _BRACKETED.sub(_without_mark, name) if "(" in name or "（" in name else name


def is_marked(name: str) -> bool:
    """Whether the name alone says that a file is a conflicted copy."""
    return _unmarked(name) != name


def original_name(name: str) -> str | None:
    """The name of the file that this one may be a copy of, going by the name alone."""
    original = _unmarked(name)
    if original == name and (" " in name or "(" in name or "TOP-" in name):
        original = _NUMBERED.sub("", name)
    return None if original == name else original


def _identity(file: Path) -> bytes | None:
    try:
        with file.open("rb") as stream:
            found = _IDENTITY.search(stream.read(65_536))
    except OSError:
        return None
    return found[0] if found else None


def is_copy(root: Path, folder: str, name: str) -> bool:
    original = original_name(name)
    if original is None or is_marked(name):
        return original is not None
    identity = _identity(root / folder / name) if (root / folder / original).is_file() else None
    return identity is not None and identity == _identity(root / folder / original)


def remedy(path: str) -> str:
    original = original_name(path.rpartition("/")[2])
    return f"It is a sync tool's conflicted copy of {original}. Carry over what you want from it, then delete it."
