"""Operations that wait for a person's approval, each as one file in `_meta/reviews/`."""

import base64
import difflib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wikic.data import layout
from wikic.data.records import Record
from wikic.errors import ConflictError, UsageError, WikicError
from wikic.results import Review
from wikic.stages.base import Inputs
from wikic.storage import clock
from wikic.workspace.overlay import Changes, Workspace, decode
from wikic.workspace.pages import read_edits

# These follow from the rest, so they can be made again if the wiki has moved on.
_DERIVED = (layout.INDEX, layout.RECORDS)


@dataclass(frozen=True)
class Held:
    """`files` has each path's new contents, and `before` the hash of what they replace.

    A draft of memory also has its `notes`. Its files are made from those again, so that drafts never conflict.
    """

    id: str
    action: str
    subject: str
    date: str
    model: str | None
    files: dict[str, bytes | None]
    before: dict[str, str | None]
    notes: Sequence[Mapping[str, Any]] = ()

    @property
    def path(self) -> str:
        return f"{layout.REVIEWS}{self.id}.json"


def _stored(data: bytes | None) -> dict[str, str | list[str]]:
    try:
        return {} if data is None else {"lines": data.decode().split("\n")}
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(data or b"").decode()}


def hold(
    workspace: Workspace,
    written: Mapping[str, bytes | None],
    action: str,
    subject: str,
    inputs: Inputs,
    notes: Sequence[Mapping[str, Any]] = (),
) -> tuple[str, Changes]:
    files = {
        path: {"before": layout.fingerprint(workspace.read_bytes(path)), **_stored(data)}
        for path, data in written.items()
    }
    held = {"action": action, "subject": subject, "date": inputs.today, "model": inputs.model, "files": files}
    text = json.dumps(held | {"notes": notes} if notes else held, ensure_ascii=False, indent=1) + "\n"
    review = layout.digest(text, 6)
    return review, {f"{layout.REVIEWS}{review}.json": text}


def _load(workspace: Workspace, path: str) -> Held:
    try:
        held = json.loads(workspace.read(path) or "")
        files = {
            name: "\n".join(f["lines"]).encode()
            if "lines" in f
            else base64.b64decode(f["base64"])
            if "base64" in f
            else None
            for name, f in held["files"].items()
        }
        before = {name: f["before"] for name, f in held["files"].items()}
        review = path.removeprefix(layout.REVIEWS).removesuffix(".json")
        notes = [dict(note) for note in held.get("notes", ())]
        loaded = Held(review, held["action"], held["subject"], held["date"], held["model"], files, before, notes)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise WikicError(f"{path} is damaged. Delete it, and run the operation again.") from None
    if any(part.startswith(".") or not part for name in files for part in name.replace("\\", "/").split("/")):
        raise WikicError(f"{path} would write outside the wiki's own files. Delete it.")
    return loaded


def waiting(workspace: Workspace, wanted: str | None = None) -> list[Held]:
    """Every review, or the one with an id."""
    found = [
        _load(workspace, path) for path in workspace.paths(layout.REVIEWS + (wanted or "")) if path.endswith(".json")
    ]
    if wanted and len(found) != 1:
        raise UsageError(f"There is no review {wanted!r}. `wikic review` lists them.")
    return sorted(found, key=lambda held: (held.date, [str(note.get("said")) for note in held.notes[:1]], held.id))


def _renewed(workspace: Workspace, held: Held) -> Held:
    if not held.notes:
        return held
    from wikic.memory.remembering import replay

    try:
        files = replay(workspace, held.notes, clock.today())
    except (TypeError, AttributeError):
        raise WikicError(f"{held.path} is damaged. Delete it, and run the operation again.") from None
    return replace(held, files=files, before={path: layout.fingerprint(workspace.read_bytes(path)) for path in files})


def diff(workspace: Workspace, changes: Mapping[str, bytes | None]) -> str:
    """A unified diff of what people read. Raw files are only named, and the records in `_meta/` are left out."""
    lines: list[str] = []
    for path, data in changes.items():
        if path.startswith(layout.RAW):
            lines.append(f"New file {path}\n")
        elif not path.startswith(layout.META):
            sides = {"a": workspace.read(path), "b": None if data is None else decode(data)}
            old, new = (re.findall(r".*\n|.+", text or "") for text in sides.values())
            names = ["/dev/null" if text is None else f"{side}/{path}" for side, text in sides.items()]
            lines += difflib.unified_diff(old, new, names[0], names[1])
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def describe(workspace: Workspace, held: Held) -> Review:
    return Review(held.id, held.action, held.subject, held.date, diff(workspace, _renewed(workspace, held).files))


def release(workspace: Workspace, held: Held) -> Changes:
    """The held changes. If compiled pages have changed meanwhile, only what they are made from."""
    held = _renewed(workspace, held)
    moved = {path for path in held.files if layout.fingerprint(workspace.read_bytes(path)) != held.before[path]}
    moved -= {path for path in moved if workspace.read_bytes(path) == held.files[path]} | {layout.INDEX}
    after = workspace.apply(held.files)
    derived = {p for p in held.files if p.startswith(_DERIVED) or workspace.owner(p) or after.owner(p)}
    if stuck := sorted(moved - derived) or [path for path in sorted(moved) if _is_undone(workspace, after, held, path)]:
        raise ConflictError(f"{stuck[0]} has changed since review {held.id} was held. Reject it and run it again.")
    skipped = derived if moved else {layout.INDEX}
    changes: Changes = {path: data for path, data in held.files.items() if path not in skipped}
    for path in sorted(derived - moved) if moved else ():
        if path.startswith(layout.RECORDS) and (
            record := _still_fitting(workspace, after, layout.page_of_record(path))
        ):
            changes[path] = record
    return changes | {held.path: None}


def _is_undone(workspace: Workspace, after: Workspace, held: Held, page: str) -> bool:
    """Whether the held changes would put on another page what a person has since overruled on this one."""
    record = workspace.record(page)
    overruled = {claim for line in (read_edits(workspace, record).overruled if record else ()) for claim in line.claims}
    for other in (layout.page_of_record(path) for path in held.files if path.startswith(layout.RECORDS)):
        old, new = workspace.record(other), after.record(other)
        if new and not new.head.summarises and overruled & new.places.keys() - (old.places.keys() if old else set()):
            return True
    return False


def _still_fitting(workspace: Workspace, after: Workspace, page: str) -> Record | None:
    """A held record, to be rendered onto its page as that now is. None if it rewords what a person has since edited."""
    old, new = workspace.record(page), after.record(page)
    if new is None:
        return None
    touched = read_edits(workspace, old).pinned if old else {}
    fits = {line.text for line in new.lines} >= touched.keys()
    return replace(new, renderings=old.renderings if old else ()) if fits else None
