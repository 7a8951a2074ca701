"""What an agent reads first: its standing facts, the wiki's rules, a map of its pages and its latest changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wikic.data import layout
from wikic.language import labels
from wikic.markdown.inline import one_line, plain, shorten
from wikic.markdown.links import link_key
from wikic.memory.briefing import fitting, in_order
from wikic.memory.entries import RULES, categories_of, load
from wikic.memory.standing import Memory
from wikic.workspace.history import log_entries
from wikic.workspace.overlay import Workspace

FEWEST_CHARACTERS = 100

_LATEST = 5


@dataclass(frozen=True)
class Orientation:
    text: str
    pages: int
    sources: int
    memories: int


@dataclass
class _Line:
    """A label and as many of its items as there is room for. `share` of them are added in each turn."""

    label: str
    items: Sequence[str] = ()
    share: int = 1
    more: bool = False
    shown: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        cut = self.more or len(self.shown) < len(self.items)
        return f"{self.label}: {'; '.join(self.shown)}{'; …' * cut}" if self.shown else self.label


def _folders(workspace: Workspace, today: str) -> dict[str, list[str]]:
    """Each folder's pages: memory by its latest change, and the rest, imports too, by how many pages link to them."""
    folders: dict[str, list[str]] = {}
    for page, _ in workspace.lookup("entry"):
        depth = 2 if page.startswith(layout.MEMORY) and page.count("/") > 1 else 1
        folders.setdefault("/".join(page.split("/")[:depth]) + "/", []).append(page)
    entries = [load(workspace, path) for path in folders.pop(layout.MEMORY, [])]
    entries.sort(key=lambda entry: entry.document.text("updated"), reverse=True)
    memory = [entry.path for entry in entries if not entry.has_expired(today)]
    for pages in folders.values():
        pages.sort(key=lambda page: -len(workspace.lookup("link", link_key(page))))
    largest = sorted(folders.items(), key=lambda folder: (-len(folder[1]), folder[0]))
    return dict([(layout.MEMORY, memory), *largest] if memory else largest)


def _latest(workspace: Workspace) -> list[str]:
    """Changes, newest first. What was held or rejected has not been approved, so it is not among them."""
    entries = list(log_entries(lambda path: (workspace.read(path) or "")[-200_000:], [layout.LOG]))
    if entries and entries[0].date > entries[-1].date:  # Some wikis put the newest first.
        entries.reverse()
    entries = [entry for entry in entries if entry.action not in ("hold", "reject")]
    changes = [entry for entry in entries if entry.action not in ("query", "lint")] or entries
    return [f"{e.date} {shorten(plain(f'{e.action} {e.subject}'), 50)}" for e in reversed(changes[-_LATEST:])]


def _fill(lines: list[_Line], order: list[_Line], budget: int) -> str:
    """Lines get their place in `order`, each with its first item, and then take turns to add more."""
    kept: list[_Line] = []

    def fits() -> bool:
        return sum(len(str(line)) + 1 for line in kept) <= budget

    def grow(line: _Line) -> bool:
        if len(line.shown) == len(line.items):
            return False
        line.shown.append(line.items[len(line.shown)])
        return fits() or not line.shown.pop()

    for line in order:
        kept.append(line)
        if not (grow(line) if line.items else fits()) and not ("/" in line.label and fits()):
            kept.pop()
    growing = kept
    while growing:
        growing = [line for line in growing if all(grow(line) for _ in range(line.share))]
    return "\n".join(str(line) for line in lines if any(line is other for other in kept))


def _standing(memory: Memory, budget: int) -> str:
    """Whole facts, a line each. Rules may take two thirds of the budget, and other facts fill up to one third."""
    # A file such as AGENTS.md is mostly reference, so only what is worded as a rule is taken from it.
    facts = (fact for fact in in_order(memory) if not fact.entry.is_instructions or categories_of(fact.text))
    lines = {fact: f"\n- {memory.shown(fact)}" for fact in facts}
    rules = fitting((lines[fact] for fact in lines if fact.category in RULES), len, budget * 2 // 3)
    others = (lines[fact] for fact in lines if fact.category not in RULES)
    return "".join(rules + fitting(others, len, budget // 3 - len("".join(rules))))


def orient(workspace: Workspace, memory: Memory, layers: Sequence[str], today: str, budget: int) -> Orientation:
    schema, folders = workspace.schema, _folders(workspace, today)
    pages, sources = sum(map(len, folders.values())), len(workspace.lookup("source", "live"))
    sources = sources or sum(map(layout.is_raw, workspace.paths(layout.RAW)))

    def say(words: str) -> str:
        return labels.message(words, schema.language)

    def listing(label: str, items: Sequence[str], share: int = 1) -> list[_Line]:
        return [_Line(say(label), [item for item in items if item], share)] if any(items) else []

    def folder(name: str) -> _Line:
        titles = [shorten(one_line(workspace.title(page)), 40) or page for page in folders[name][: budget // 8]]
        return _Line(f"{name} ({len(folders[name]):,})", titles, 3, len(titles) < len(folders[name]))

    names, room = list(folders), max(3, budget // 200)
    head = [_Line(say("Wiki: {pages} pages, {sources} sources.").format(pages=f"{pages:,}", sources=f"{sources:,}"))]
    domain = listing("Domain", [shorten(schema.domain, budget // 8)])
    mapped = [folder(name) for name in names[:room]]
    others = listing("Other folders", [f"{name} ({len(folders[name]):,})" for name in names[room:]])
    policy = [line for line in schema.guidance.split("\n") if not (schema.domain and schema.domain in line)]
    rules = [
        *listing("Types", [f"{kind.name} ({kind.folder}/)" for kind in schema.types.values()], 3),
        *listing("Tags", list(schema.tags)[:40], 3),
        *listing("Rules", [shorten(line, budget // 14) for line in policy[:2]]),
    ]
    reviews = [path.removeprefix(layout.REVIEWS).removesuffix(".json") for path in workspace.paths(layout.REVIEWS)]
    state = listing("Read-only layers", layers) + listing("Waiting for a person's review", reviews[:5])
    latest = listing("Latest", _latest(workspace))
    hint = [_Line(say("Search before you answer; remember what should last."))]
    if workspace.exists(layout.OVERVIEW):
        hint.insert(0, _Line(say("overview.md tells how the pages fit together.")))
    lines = [*head, *domain, *rules, *mapped, *others, *state, *latest, *hint]
    small = budget < 1000  # The map then needs the room more than the rules do.
    order = [*head, *mapped, *others, *latest, *domain, *state, *([] if small else rules + hint)]
    memories = sum(len(paths) for name, paths in folders.items() if name.startswith(layout.MEMORY))
    if standing := _standing(memory, budget):
        standing = f"\n{say('Remembered')}:{standing}"
    return Orientation(_fill(lines, order, budget - len(standing)) + standing, pages, sources, memories)
