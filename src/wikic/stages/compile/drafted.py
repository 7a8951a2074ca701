"""The reply to a request for a draft, and the joining of its pages that are too small to stand alone."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace

from wikic.language.names import fold, mentions, split_qualifier
from wikic.markdown.blocks import blocks
from wikic.markdown.inline import plain
from wikic.stages.compile.dossier import Dossier
from wikic.stages.compile.placing import PageOfPlan
from wikic.stages.compile.themes import Theme
from wikic.verify.cited import parse


@dataclass
class PageWithText(PageOfPlan):
    replaces: list[str] = field(default_factory=list)
    summary: str = ""
    markdown: str = ""

    @property
    def is_drafted(self) -> bool:
        return bool(self.markdown.strip())


@dataclass
class Drafted:
    """The `outline` comes first, so that the model chooses its pages before it writes them."""

    outline: list[Theme] = field(default_factory=list)
    domain: str = ""
    taxonomy: list[str] = field(default_factory=list)
    pages: list[PageWithText] = field(default_factory=list)
    overview: str = ""
    filler: str = ""
    conflicts: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)


def _cited(page: PageWithText) -> set[int]:
    return {number for element in parse(page.markdown) for number in element.cites}


def _is_too_small(dossier: Dossier, page: PageWithText) -> bool:
    """Whether a page is on a new subject that no source is about, and has fewer passages than the schema asks for."""
    workspace, key = dossier.workspace, fold(split_qualifier(plain(page.title))[0])
    known = any(workspace.lookup(kind, key) for kind in ("key", "titled", "alias"))
    size = dossier.count_passages(_cited(page))
    return 0 < size < workspace.schema.min_claims and not known and not dossier.is_central(page.title, page.subjects)


def _as_section(page: PageWithText) -> str:
    """A page's Markdown under its title, with its headings one level down."""
    text = page.markdown
    for heading in reversed([block for block in blocks(text) if block.kind == "heading"]):
        lowered = f"#{text[heading.start : heading.end].lstrip()}" if heading.level > 1 else ""
        text = text[: heading.start] + lowered + text[heading.end :]
    return f"## {plain(page.title)}\n\n{text}"


def _gap(some: Set[int], others: Set[int]) -> int:
    return min(abs(one - other) for one in some for other in others)


def with_small_pages_as_sections(dossier: Dossier, pages: Sequence[PageWithText]) -> list[PageWithText]:
    """Each page that is too small goes onto one that names it, or else the one that cites the nearest passage."""
    small = [page for page in pages if _is_too_small(dossier, page)]
    if not small:
        return list(pages)
    kept = [page for page in pages if page not in small]
    hosts = {at: (page.markdown, cited) for at, page in enumerate(kept) if (cited := _cited(page))}
    for page in small if hosts else ():
        title, own = plain(page.title), _cited(page)
        *_, at = min((not mentions(text, title), _gap(own, cited), at) for at, (text, cited) in hosts.items())
        kept[at] = replace(
            kept[at],
            markdown=f"{kept[at].markdown}\n\n{_as_section(page)}",
            parts=[*kept[at].parts, *page.subjects, *page.parts],
            replaces=[*kept[at].replaces, *page.replaces],
        )
    return kept if hosts else list(pages)
