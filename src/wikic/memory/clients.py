"""Adding wikic's hooks to the settings of Claude Code or Codex, and taking them out again."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from wikic.data import layout
from wikic.errors import UsageError, WikicError
from wikic.storage import disk, journal

TIMEOUTS = {"SessionStart": 30, "UserPromptSubmit": 30, "SessionEnd": 3}
"""Each event with the seconds that it may take. Codex allows no more than 3 at the end."""

# `-P` keeps the project's own modules off the path, since a hook runs in the project's folder.
PROGRAM = (sys.executable, "-P", "-m", "wikic", "hook", "run")

_OURS = re.compile(r"""(?:^|[\s/\\])wikic(?:\.exe)?["']? hook run(?:\s|$)""")


@dataclass(frozen=True)
class Client:
    """`variable` can name another folder than `folder` for the user's own settings."""

    folder: str
    file: str
    variable: str
    advice: str


CLIENTS = {
    "claude": Client(".claude", "settings.json", "CLAUDE_CONFIG_DIR", "They run from the next session on."),
    "codex": Client(".codex", "hooks.json", "CODEX_HOME", "Codex runs them once you trust them in /hooks."),
}


@dataclass(frozen=True)
class HookSettings:
    """`status` is "installed", "removed" or "unchanged". `command` is what the hooks run, and is empty with none."""

    path: str
    status: str
    command: str


def settings_file(name: str, project: bool) -> Path:
    if name not in CLIENTS:
        raise UsageError(f"wikic has hooks for {' and '.join(CLIENTS)}, and none for {name!r}.")
    client = CLIENTS[name]
    if project:
        return disk.project_folder() / client.folder / client.file
    return disk.user_path(os.environ.get(client.variable) or f"~/{client.folder}") / client.file


def _read(file: Path) -> dict[str, Any]:
    """The settings, with a `hooks` key of the shape that both clients document."""
    try:
        data = file.read_bytes() if file.exists() else b""
        settings = json.loads(data) if data.strip() else {}
    except (OSError, ValueError) as error:
        raise WikicError(f"Cannot read {file} as JSON ({error}), so it is left as it is. Mend it first.") from None
    hooks = settings.setdefault("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in TIMEOUTS):
        raise WikicError(f"{file} has no list of hooks for each event, so it is left as it is. Mend it first.")
    return dict(settings)


def _our_handlers(group: Any) -> list[dict[str, Any]]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    if not isinstance(handlers, list):
        return []
    return [one for one in handlers if isinstance(one, dict) and _OURS.search(str(one.get("command")))]


def _commands(settings: dict[str, Any]) -> dict[str, list[str]]:
    """The commands of wikic's hooks, by event."""
    hooks = settings["hooks"]
    return {
        event: [handler["command"] for group in hooks.get(event, []) for handler in _our_handlers(group)]
        for event in TIMEOUTS
    }


def _remove_ours(hooks: dict[str, Any]) -> None:
    """A group or an event goes too if wikic's hook was all that it had."""
    for event in TIMEOUTS:
        for group in list(hooks.get(event, [])):
            if ours := _our_handlers(group):
                group["hooks"] = [handler for handler in group["hooks"] if handler not in ours]
                if not group["hooks"]:
                    hooks[event].remove(group)
                if not hooks[event]:
                    del hooks[event]


def _write(file: Path, settings: dict[str, Any]) -> None:
    if not settings["hooks"]:
        del settings["hooks"]
    text = json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
    journal.rewrite(file, text.encode(errors="backslashreplace"))


def install(file: Path, options: Sequence[str]) -> HookSettings:
    """`options` are those of `wikic hook run`. Hooks of an earlier installation give way to the new ones."""
    quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
    settings, command = _read(file), quoted([*PROGRAM, *options])
    if all(found == [command] for found in _commands(settings).values()):
        return HookSettings(str(file), "unchanged", command)
    _remove_ours(settings["hooks"])
    for event, seconds in TIMEOUTS.items():
        handler = {"type": "command", "command": command, "timeout": seconds}
        settings["hooks"].setdefault(event, []).append({"hooks": [handler]})
    _write(file, settings)
    return HookSettings(str(file), "installed", command)


def uninstall(file: Path) -> HookSettings:
    settings = _read(file)
    if not any(_commands(settings).values()):
        return HookSettings(str(file), "unchanged", "")
    _remove_ours(settings["hooks"])
    _write(file, settings)
    return HookSettings(str(file), "removed", "")


def _faults_of(command: str) -> Iterator[str]:
    words = [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
    if not shutil.which(disk.user_path(words[0])):
        yield f"They run {words[0]}, which is not there."
    root = disk.find_wiki(dict(pairwise(words)).get("--wiki"))
    if not disk.is_wiki(root):
        yield f"There is no wiki at {root}."
    for record in sorted((root / layout.HOOK_FAILURES).glob("[!.]*")):
        yield f"The {record.name} hook failed on {record.read_text('utf-8', 'replace')}"


def faults(file: Path) -> list[str] | None:
    """What keeps the hooks in a settings file from working, or None if it has none of wikic's."""
    try:
        commands = _commands(_read(file))
        found = [fault for command in sorted(set().union(*commands.values())) for fault in _faults_of(command)]
    except (WikicError, ValueError) as error:
        return [str(error)]
    missing = [f"The {event} hook is missing." for event in commands if not commands[event]]
    return missing + found if any(commands.values()) else None
