"""Which pages link to which. This reads links; `wikic.stages.link` writes them.

`LinkGraph` holds a whole wiki, for lint and the exports. `linked_from` and `linking_to` answer for one page from the
workspace's postings, so that a compile need not read the others.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property

from wikic.markdown.links import link_key
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import split_backlinks


def outbound_keys(body: str) -> list[str]:
    """The `link_key` of each link of a page, outside its Backlinks."""
    return list(dict.fromkeys(link_key(link.target) for link in split_backlinks(body)[0]))


def linked_from(workspace: Workspace, page: str) -> set[str]:
    """The files that a page links to, outside its Backlinks."""
    links = split_backlinks(workspace.read(page) or "")[0]
    return {target for link in links if (target := workspace.resolve(link, page))}


def linking_to(workspace: Workspace, page: str) -> set[str]:
    """The pages that link to a page, outside their Backlinks."""
    hits = workspace.lookup("link", link_key(page))
    return {source for source, target in hits if workspace.resolve(target, source) == page}


class LinkGraph:
    """The links from some files to the files in `targets`. `reached` has all that each one's links lead to."""

    def __init__(self, reached: Mapping[str, Iterable[str]], targets: Iterable[str]) -> None:
        wanted = set(targets)
        self.outbound = {path: [t for t in found if t in wanted and t != path] for path, found in reached.items()}

    @cached_property
    def inbound(self) -> dict[str, list[str]]:
        """A file that nothing links to is not a key."""
        found: dict[str, list[str]] = {}
        for path, targets in self.outbound.items():
            for target in targets:
                found.setdefault(target, []).append(path)
        return found

    @cached_property
    def _edges(self) -> set[tuple[str, str]]:
        return {(path, target) for path, targets in self.outbound.items() for target in targets}

    def are_linked(self, first: str, second: str) -> bool:
        return (first, second) in self._edges or (second, first) in self._edges

    def without_parts(self, parts: Mapping[str, str]) -> "LinkGraph":
        """Without the links among a page and its sub-pages. `parts` gives each sub-page's page."""
        outbound = dict(self.outbound)
        for path in {*parts, *parts.values()}:
            whole = parts.get(path, path)
            outbound[path] = [target for target in outbound[path] if parts.get(target, target) != whole]
        return LinkGraph(outbound, outbound) if parts else self
