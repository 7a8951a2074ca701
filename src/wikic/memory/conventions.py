"""Memory as a block of AGENTS.md or CLAUDE.md, which coding agents read unasked."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from wikic.errors import UsageError, WikicError
from wikic.lint.secrets import find_secrets
from wikic.markdown.agents_block import BEGIN, END
from wikic.markdown.inline import escape
from wikic.markdown.spans import blank, fences
from wikic.memory.briefing import fitting, in_order
from wikic.memory.standing import Memory
from wikic.storage import disk, journal
from wikic.workspace.overlay import decode

FEWEST_CHARACTERS = 300

_OPENING = f"{BEGIN}\n## Standing conventions\n\nWritten by `wikic export agents`. Change them with `wikic remember`.\n"
_MORE = '\n{:,} more: `wikic context "your task"` finds those that apply.\n'
_IMPORTS_AGENTS = re.compile(r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b")


@dataclass(frozen=True)
class AgentsFile:
    """`status` is "written", "current", or after a check "stale". `paths` are all the files, and `path` the first.

    `omitted` facts did not fit the budget, and `unsettled` ones are left out because a later one may replace them.
    """

    path: str
    status: str
    facts: int
    omitted: int
    characters: int
    unsettled: int = 0
    paths: list[str] = field(default_factory=list)


def _block(lines: Iterable[str], omitted: int) -> str:
    listed = "".join(lines)
    return _OPENING + (f"\n{listed}" if listed else "") + (_MORE.format(omitted) if omitted else "") + END


def _within(lines: list[str], budget: int) -> list[str]:
    if len(_block(lines, 0)) <= budget:
        return lines
    return fitting(lines, len, budget - len(_block([], len(lines))) - 1)


def _spliced(text: str, block: str, file: Path) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    block, prose = block.replace("\n", newline), blank(text, list(fences(text)))
    begins, ends = (list(re.finditer(rf"(?m)(?:^|(?<=\ufeff)){mark}(?=[ \t]*\r?$)", prose)) for mark in (BEGIN, END))
    if not begins and not ends and BEGIN + newline + "## " not in text:
        gap = "" if not text or text.endswith(newline * 2) else newline if text.endswith("\n") else newline * 2
        return text + gap + block + newline
    if len(begins) != 1 or len(ends) != 1 or ends[0].start() < begins[0].start():
        raise WikicError(f"{file} must have one `{BEGIN}` line and then one `{END}` line, outside code. Mend them.")
    return text[: begins[0].start()] + block + text[ends[0].end() :]


def _read(file: Path) -> str:
    if file.exists() and not file.is_file():
        raise UsageError(f"{file} is not a regular file. Name AGENTS.md, CLAUDE.md or another Markdown file.")
    return decode(file.read_bytes()) if file.exists() else ""


def _default_folder() -> Path:
    has_own = any(Path(name).exists() for name in ("AGENTS.md", "CLAUDE.md"))
    return Path() if has_own else disk.project_folder()


def _new_texts(given: Path, block: str) -> dict[Path, str]:
    """In a folder, Codex reads AGENTS.md. Claude Code reads CLAUDE.md, and AGENTS.md only if that imports it."""
    if not given.is_dir():
        return {given: _spliced(_read(given), block, given)}
    agents = given / "AGENTS.md"
    claude = next(filter(Path.exists, (given / "CLAUDE.md", given / ".claude/CLAUDE.md")), None)
    if claude is None:
        linked = (given / "CLAUDE.md").is_symlink()
        return _new_texts(agents, block) | ({} if linked else {given / "CLAUDE.md": "@AGENTS.md\n"})
    if _IMPORTS_AGENTS.search(_read(claude)) or os.path.realpath(claude) == os.path.realpath(agents):
        # A block that an earlier export left in CLAUDE.md is read too, and must not go stale.
        files = [agents, claude] if BEGIN in _read(claude) else [agents]
    else:
        files = [agents, claude] if agents.exists() else [claude]
    return {file: _spliced(_read(file), block, file) for file in files}


def export(memory: Memory, name: str | None, budget: int, check: bool) -> AgentsFile:
    if budget < FEWEST_CHARACTERS:
        raise UsageError(f"The block needs a budget of at least {FEWEST_CHARACTERS} characters.")
    # A file that is a layer is read by the agent as it is, and may be the very one that is written.
    facts = [fact for fact in in_order(memory) if not fact.entry.is_instructions]
    lines = [f"- {escape(fact.with_topic)}\n" for fact in facts if not find_secrets(fact.with_topic)]
    kept = _within(lines, budget)
    block, given = _block(kept, len(lines) - len(kept)), disk.user_path(name) if name else _default_folder()
    with journal.write_errors(given):
        texts = _new_texts(given, block)
        stale = [file for file, text in texts.items() if text != _read(file)]
    for file in () if check else stale:
        journal.rewrite(file, texts[file].encode("utf-8", "surrogateescape"))
    status = "current" if not stale else "stale" if check else "written"
    paths, unsettled = [str(file) for file in texts], len({older for _, older in memory.doubts})
    return AgentsFile(paths[0], status, len(kept), len(lines) - len(kept), len(block), unsettled, paths)
