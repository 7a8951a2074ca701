"""Memory as a block of AGENTS.md or CLAUDE.md, which coding agents read unasked."""

import os
import re
import stat
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError, WikicError
from wikic.language.names import fold
from wikic.lint.secrets import find_secrets
from wikic.markdown.inline import escape
from wikic.markdown.spans import blank, fences
from wikic.memory.entries import RULES, Entry
from wikic.storage import disk, journal
from wikic.workspace.overlay import decode

FEWEST_CHARACTERS = 300

_BEGIN, _END = "<!-- wikic:begin -->", "<!-- wikic:end -->"
_OPENING = (
    f"{_BEGIN}\n## Standing conventions\n\nWritten by `wikic export agents`. Change them with `wikic remember`.\n"
)
_MORE = '\n{:,} more: `wikic context "your task"` finds those that apply.\n'
_RANKS = {category: rank for rank, category in enumerate(RULES)}


@dataclass(frozen=True)
class AgentsFile:
    """`status` is "written", "current", or after a check "stale". `omitted` facts did not fit the budget."""

    path: str
    status: str
    facts: int
    omitted: int
    characters: int


def standing(root: Path, today: str) -> list[Entry]:
    """The entries that hold. Imported notes are reference, not rules, until they are given another category."""
    paths = sorted(path for path, _ in disk.walk(root, None, layout.MEMORY) if path.endswith(".md"))
    entries = (Entry(path, decode(disk.read_file(root, path) or b"")) for path in paths)
    return [entry for entry in entries if not entry.has_expired(today) and entry.document.text("category") != "note"]


def _lines(layers: Sequence[Sequence[Entry]]) -> list[str]:
    """A line for each fact, rules first. On a topic that two layers have, the upper one alone speaks."""
    seen: set[str] = set()
    chosen: list[Entry] = []
    for layer in layers:
        chosen += [entry for entry in layer if fold(entry.title) not in seen]
        seen |= {fold(entry.title) for entry in layer}
    lines = []
    for entry in sorted(chosen, key=lambda entry: _RANKS.get(entry.document.text("category"), len(_RANKS))):
        for fact in entry.facts:
            named = fold(fact.text).startswith(fold(entry.title))
            line = fact.text if named else f"{entry.title}: {fact.text}"
            lines += [] if find_secrets(line) else [f"- {escape(line)}\n"]
    return lines


def _block(lines: Iterable[str], omitted: int) -> str:
    listed = "".join(lines)
    return _OPENING + (f"\n{listed}" if listed else "") + (_MORE.format(omitted) if omitted else "") + _END


def _within(lines: list[str], budget: int) -> list[str]:
    if len(_block(lines, 0)) <= budget:
        return lines
    kept, room = [], budget - len(_block([], len(lines))) - 1
    for line in lines:
        if len(line) <= room:
            kept.append(line)
            room -= len(line)
    return kept


def _spliced(text: str, block: str, file: Path) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    block, prose = block.replace("\n", newline), blank(text, list(fences(text)))
    begins, ends = (list(re.finditer(rf"(?m)(?:^|(?<=\ufeff)){mark}(?=[ \t]*\r?$)", prose)) for mark in (_BEGIN, _END))
    if not begins and not ends and _BEGIN + newline + "## " not in text:
        gap = "" if not text or text.endswith(newline * 2) else newline if text.endswith("\n") else newline * 2
        return text + gap + block + newline
    if len(begins) != 1 or len(ends) != 1 or ends[0].start() < begins[0].start():
        raise WikicError(f"{file} must have one `{_BEGIN}` line and then one `{_END}` line, outside code. Mend them.")
    return text[: begins[0].start()] + block + text[ends[0].end() :]


def _target(name: str | None) -> Path:
    given = disk.user_path(name or ".")
    if not given.is_dir():
        return given
    agents, claude = given / "AGENTS.md", given / "CLAUDE.md"
    return claude if claude.exists() and not agents.exists() else agents


def export(layers: Sequence[Sequence[Entry]], name: str | None, budget: int, check: bool) -> AgentsFile:
    if budget < FEWEST_CHARACTERS:
        raise UsageError(f"The block needs a budget of at least {FEWEST_CHARACTERS} characters.")
    file, lines = _target(name), _lines(layers)
    kept = _within(lines, budget)
    block = _block(kept, len(lines) - len(kept))
    with journal.write_errors(file):
        real = Path(os.path.realpath(file))  # CLAUDE.md is often a link to AGENTS.md, and must stay one.
        if real.exists() and not real.is_file():
            raise UsageError(f"{file} is not a regular file. Name AGENTS.md, CLAUDE.md or another Markdown file.")
        old = decode(real.read_bytes()) if real.exists() else ""
        new = _spliced(old, block, file)
        if new != old and not check:
            mode = stat.S_IMODE(real.stat().st_mode) if real.exists() else None
            journal.write_atomically(real, new.encode("utf-8", "surrogateescape"))
            if mode is not None:
                real.chmod(mode)
    status = "current" if new == old else "stale" if check else "written"
    return AgentsFile(str(file), status, len(kept), len(lines) - len(kept), len(block))
