"""Turning mentions of other pages into links."""

import re
from dataclasses import dataclass
from itertools import accumulate

from wikic.data import layout
from wikic.language import vocabulary
from wikic.language.generic import OPENERS, is_generic
from wikic.language.names import TOKEN, fold_word, has_cjk, name_tokens
from wikic.language.words import STOPWORDS, tagged
from wikic.markdown.links import wikilink
from wikic.markdown.spans import mask
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import link_target

# Addresses, entities and the long titles of works, inside which a name is no mention.
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+|[\w.+-]{1,64}@[\w.-]+|&\w+;|《[^《》]{15,200}》")
_REMEMBERED_WORDS = 30_000
_OFFICES = frozenset(vocabulary.words("OFFICES"))
_INSIDE_A_NAME = re.compile(r"[\w .,'’&·•:!+#/–-]+")


@dataclass(frozen=True)
class _Name:
    page: str
    spelling: str


class Linker:
    """Finds the pages that a text names. It looks names up by their first word, so it never reads them all."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._starting: dict[str, list[tuple[int, dict[tuple[str, ...], list[_Name]]]]] = {}
        self._named: dict[str, tuple[str, ...]] = {}

    def _may_name(self, markdown: str) -> set[str]:
        """The pages that have a name whose first token is in a text. It is quick, since words recur."""
        words = set(markdown.split())
        if len(self._named) > _REMEMBERED_WORDS:
            self._named.clear()
        for word in words.difference(self._named):
            tables = (table for token in TOKEN.findall(word) for _, table in self._names(fold_word(token)))
            self._named[word] = tuple({name.page for table in tables for names in table.values() for name in names})
        return set().union(*map(self._named.__getitem__, words))

    def _names(self, first: str) -> list[tuple[int, dict[tuple[str, ...], list[_Name]]]]:
        """The names that begin with a token, by their number of tokens, longest first."""
        if first not in self._starting:
            by_length: dict[int, dict[tuple[str, ...], list[_Name]]] = {}
            for path, spelling in self.workspace.lookup("name", first):
                recorded = path.startswith(layout.RECORDS)
                tokens = tuple(name_tokens(spelling))
                if (recorded or not self.workspace.owner(path)) and not is_generic(spelling):
                    name = _Name(layout.page_of_record(path) if recorded else path, spelling)
                    by_length.setdefault(len(tokens), {}).setdefault(tokens, []).append(name)
            self._starting[first] = sorted(by_length.items(), key=lambda item: -item[0])
        return self._starting[first]

    def link(self, markdown: str, raws: set[str], linked: dict[str, None], in_table: bool = False) -> str:
        """Link the first mention of each page not yet in `linked`, and add it there.

        Of several pages with one name, the one that rests on one of the sentence's `raws` is meant.
        """
        if not has_cjk(markdown) and linked.keys() >= self._may_name(markdown):  # Chinese has no words that recur.
            return markdown
        prose = _ADDRESS.sub(lambda match: "\0" * len(match[0]), mask(markdown))
        matches = list(TOKEN.finditer(prose))
        tokens = [fold_word(match[0]) for match in matches]
        parts, position, at = [], 0, 0
        while at < len(tokens):
            size, page = self._longest(prose, matches, tokens, at, raws) if self._names(tokens[at]) else (1, None)
            if page and page not in linked:
                start, end = matches[at].start(), matches[at + size - 1].end()
                if not re.match(r"[!\[^\\]", markdown[start - 1 : start]) and markdown[end : end + 1] != "(":
                    linked[page] = None
                    parts += [
                        markdown[position:start],
                        wikilink(link_target(self.workspace, page), markdown[start:end], in_table),
                    ]
                    position = end
            at += size
        return "".join(parts) + markdown[position:]

    def _longest(
        self, prose: str, matches: list[re.Match[str]], tokens: list[str], at: int, raws: set[str]
    ) -> tuple[int, str | None]:
        for size, table in self._names(tokens[at]):
            if names := table.get(tuple(tokens[at : at + size])):
                start, end = matches[at].start(), matches[at + size - 1].end()
                found = sorted({name.page for name in names if _is_mention(prose, start, end, name.spelling)})
                spelled = sorted({name.page for name in names if name.spelling == prose[start:end]}.intersection(found))
                found = spelled or found
                if len(found) > 1:
                    sharing = {page for raw in raws for page in self.workspace.pages_with("cites", raw)}
                    found = [page for page in found if page in sharing]
                    return size, found[0] if len(found) == 1 else None
                if found:
                    return size, found[0]
        return 1, None


def _is_mention(prose: str, start: int, end: int, spelling: str) -> bool:
    """Rules out `apple` for Apple, `York` in New York, `Apollo` in Apollo 11 and 中国 in 其中国家."""
    found = prose[start:end]
    if not _INSIDE_A_NAME.fullmatch(found) or len(re.findall("[,:!/]", found)) > len(re.findall("[,:!/]", spelling)):
        return False
    before, after = prose[max(0, start - 30) : start], prose[end : end + 30]
    if has_cjk(found):
        boundaries = {0, *accumulate(len(word) for word, _ in tagged(before + found + after))}
        cut = [len(before) in boundaries, len(before) + len(found) in boundaries]
        return (all(cut) or len(found) > 3) and not before.endswith("·") and not after.startswith("·")
    single = len(name_tokens(spelling)) == 1
    if single and (found.lower() in STOPWORDS or (spelling[0].isupper() and not found[0].isupper())):
        return False
    if single and (spelling.isupper() or found.isupper()) and found.removesuffix("s") != spelling:
        return False
    if not found[0].isupper():
        return not re.match(r"\.\w|_|/\w", after) and not before.endswith(("_", "/", "."))
    neighbour = re.search(r"([A-Z][a-z]+)[ -]$", before)
    ordinary = not neighbour or neighbour[1].lower() in OPENERS or neighbour[1].lower() in _OFFICES
    prefixed = not ordinary and (single or not (neighbour and neighbour[1].endswith(("ing", "ly"))))
    return not prefixed and not re.match(r"[ -][A-Z][a-z]| \d{1,2}\b(?![.,]\d| [a-z]+s\b)|\.\w|_", after)
