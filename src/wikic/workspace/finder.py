"""Finding the page that a name means: a path, file name, wikilink, title or alias, in any spelling.

The rules are here. The names come from whatever the caller has open: a workspace, a search index or plain files.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from wikic.data import layout
from wikic.errors import UsageError
from wikic.language.names import fold, split_qualifier
from wikic.language.scripts import unaccented
from wikic.markdown import frontmatter
from wikic.markdown.inline import one_line
from wikic.markdown.links import link_key
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import page_title

# Pages here may repeat the title of the page that is about the subject.
_SECONDARY = (layout.MEMORY, layout.QUERIES, layout.SOURCE_PAGES)


class Candidate(NamedTuple):
    """A file that a name may mean. `retired` marks a removed source or an old version of one."""

    path: str
    title: str = ""
    retired: bool = False


class Names(Protocol):
    def filed(self, key: str) -> Iterable[Candidate]:
        """The files whose path has this `link_key`."""

    def titled(self, name: str) -> Iterable[Candidate]:
        """The files that have the `title_key` of this name among their `title_keys`."""


def title_key(name: str) -> str:
    """A name without its case, accents, plural or punctuation."""
    return unaccented(fold(name))


def title_keys(path: str, title: str, aliases: Iterable[str]) -> set[str]:
    """The keys of all that a file is called. "Mercury (ferry)" and "Mercury, Nevada" are called Mercury too."""
    names = (layout.stem(path), title, split_qualifier(title)[0], title.partition(", ")[0], *aliases)
    return set(map(title_key, names)) - {""}


def bare_name(name: str) -> str:
    """A name without `kb://` or `./`, and without the brackets and label of a wikilink."""
    name = one_line(name)
    if name.startswith("[") and name.endswith("]"):
        name = name.strip("[]").replace("\\|", "|").partition("|")[0].strip()
    return name.replace("\\", "/").removeprefix("kb://").removeprefix("./")


def _best_matches(names: Names, name: str) -> list[str]:
    wanted = name.casefold().removesuffix(".md")
    filed = [
        c for c in names.filed(link_key(name)) if f"/{c.path.casefold()}".removesuffix(".md").endswith(f"/{wanted}")
    ]
    if exact := [c.path for c in filed if c.path.casefold().removesuffix(".md") == wanted]:
        return exact

    def rank(candidate: Candidate) -> tuple[bool, ...]:
        """The lowest is the best."""
        by_title = candidate not in filed
        return (
            candidate.retired or candidate.path.startswith(layout.ARCHIVE),
            candidate.path.startswith(layout.RAW),
            by_title,
            by_title and title_key(candidate.title) != title_key(name),
            candidate.path.startswith(_SECONDARY),
        )

    ranks = {candidate.path: rank(candidate) for candidate in filed}
    is_settled = any(layout.is_page(path) for path in ranks)  # No title outranks a live page's file name.
    for candidate in () if is_settled or not title_key(name) else names.titled(name):
        ranks.setdefault(candidate.path, rank(candidate))
    best = min(ranks.values(), default=())
    return sorted(path for path in ranks if ranks[path] == best)


def find(names: Names, name: str) -> str | None:
    """The file that a bare name means, or None. Raises UsageError if several are equally likely."""
    found = _best_matches(names, name) if name else []
    if len(found) > 1:
        raise UsageError(f"{name!r} could be {' or '.join(found[:5])}. Give the path.")
    return found[0] if found else None


def find_file(names: Names, name: str) -> str | None:
    """Like `find`, for a name as somebody typed it. A wikilink to a section means its page."""
    bare = bare_name(name)
    found = find(names, bare)
    return find(names, bare.partition("#")[0]) if not found and "[[" in name and "#" in bare else found


def no_such_page(name: str) -> UsageError:
    return UsageError(f"There is no page {name!r}. Look for it with `wikic search`.")


class FileNames:
    """The names of some files. They are read only when no file's own name is a spelling of the one wanted."""

    def __init__(self, paths: Sequence[str], read: Callable[[str], str | None]) -> None:
        self._paths, self._read = paths, read

    def filed(self, key: str) -> list[Candidate]:
        return [Candidate(path) for path in self._paths if link_key(path) == key]

    def titled(self, name: str) -> list[Candidate]:
        key, texts = title_key(name), [path for path in self._paths if path.endswith(layout.TEXT_SUFFIXES)]
        likely = [path for path in texts if layout.is_page(path) and title_key(layout.stem(path)) == key]
        found = []
        for path in likely or texts:
            document = frontmatter.parse(self._read(path) or "")
            title = page_title(path, document)
            if key in title_keys(path, title, document.items("aliases")):
                found.append(Candidate(path, title))
        return found


class _PageNames:
    """The names of a workspace's pages, archived ones included."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @staticmethod
    def _counts(path: str) -> bool:
        return path.endswith(".md") and "/" in path and not path.startswith((layout.RAW, layout.META))

    def filed(self, key: str) -> list[Candidate]:
        return [Candidate(path) for path, _ in self._workspace.lookup("file", key) if self._counts(path)]

    def titled(self, name: str) -> list[Candidate]:
        """The postings have the usual spellings of most pages. If none of those is titled so, the rest are read."""
        workspace = self._workspace
        posted = [Candidate(path, workspace.title(path)) for path, _ in workspace.lookup("titled", fold(name))]
        if any(title_key(candidate.title) == title_key(name) for candidate in posted):
            return posted
        unposted = (layout.MEMORY, layout.QUERIES) if posted else ""
        paths = [path for path in workspace.paths() if self._counts(path) and path.startswith(unposted)]
        found = posted + FileNames(paths, workspace.read).titled(name)
        # A source's page often has the title of a subject, and is meant only if no other page is, even an archived one.
        return [one for one in found if not one.path.startswith(layout.SOURCE_PAGES)] or found


def find_page(workspace: Workspace, name: str, or_overview: bool = False) -> str:
    """The page that a name means. Raises UsageError if there is none, or more than one."""
    at_root = FileNames([layout.OVERVIEW] if or_overview and workspace.exists(layout.OVERVIEW) else [], workspace.read)
    if page := find_file(at_root, name) or find_file(_PageNames(workspace), name):
        return page
    raise no_such_page(bare_name(name))
