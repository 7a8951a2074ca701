"""What needs a person's attention: disagreements, open questions, old and doubtful pages, and work that waits."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass

from wikic.data import layout
from wikic.data.records import CONFLICT, Group, Line
from wikic.errors import WikicError
from wikic.export.activity import activity, is_private
from wikic.export.documents import INLINE_NOTE, Page
from wikic.export.provenance import Quote, WikiProvenance
from wikic.language import vocabulary
from wikic.lint.findings import SEVERITIES, Finding, LintReport
from wikic.markdown.blocks import blocks, heading_text
from wikic.markdown.inline import plain, shorten
from wikic.markdown.links import find_links
from wikic.pipeline import reviews
from wikic.results import Review

RECENT = 20
_QUESTIONS = re.compile(vocabulary.pattern("OPEN_QUESTIONS"), re.I)
_STALE = ("stale", "stale-memory")
_SHOWN_ELSEWHERE = (*_STALE, "contested", "low-confidence")


Lint = Callable[[], LintReport]


@dataclass(frozen=True)
class Side:
    """One position in a disagreement: a sentence with its quotations, or another page.

    An `edited` sentence is as a person reworded it, and its quotations are those of the sentence that it replaced.
    """

    text: str
    quotes: Sequence[Quote] = ()
    page: str | None = None
    edited: bool = False


@dataclass(frozen=True)
class Dispute:
    pages: list[str]
    sides: list[Side]


class Health:
    def __init__(self, evidence: WikiProvenance, lint: Lint) -> None:
        self._evidence = evidence
        self._contents = contents = evidence.contents
        self.lint_error = self.review_error = ""
        findings = self._findings(lint)
        pages = contents.pages.values()
        self.compiled = sum(contents.workspace.exists(layout.record_path(layout.whole_page(p.path))) for p in pages)
        disputes = self._disputes()
        self.disputes = [dispute for dispute in disputes if len(dispute.sides) > 1]
        self.one_sided = [(d.pages[0], d.sides[0].text) for d in disputes if len(d.sides) == 1]
        self.questions = [(page.path, question) for page in pages for question in _questions(page)]
        self.stale = [(finding.path, finding.message) for finding in findings if finding.rule in _STALE]
        self.doubtful = [(page.path, page.gist) for page in pages if page.field("confidence").lower() == "low"]
        self.findings: dict[tuple[str, str], list[Finding]] = {}
        for finding in sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), finding.rule)):
            if finding.rule not in _SHOWN_ELSEWHERE:
                self.findings.setdefault((finding.rule, finding.severity), []).append(finding)
        self.reviews = self._reviews()
        self.activity = activity(contents)[:RECENT]

    def _findings(self, lint: Lint) -> list[Finding]:
        try:
            report = lint()
        except WikicError as error:
            report = LintReport(errors=[str(error)])
        self.lint_error = " ".join(report.errors)
        if self._contents.local:
            return report.findings
        public = list(filter(self._is_public, report.findings))
        # A credential is for the person who exports to hear of, not for the site to point at.
        for finding in (finding for finding in public if finding.rule == "secret"):
            self._contents.warnings[f"{finding.path}:{finding.line} is exported. {finding.message}"] = None
        return [finding for finding in public if finding.rule != "secret"]

    def _is_public(self, finding: Finding) -> bool:
        """Whether a finding may be shown: it neither is about nor names a file that is left out."""
        contents = self._contents
        source = finding.path in contents.shown_raws and (contents.with_raw or finding.rule == "source-drift")
        shown = source or finding.path in contents.pages
        return shown and not any(layout.stem(path) in finding.message for path in contents.withheld)

    def _reviews(self) -> list[Review]:
        workspace = self._contents.workspace
        try:
            waiting = reviews.waiting(workspace)
        except WikicError as error:
            self.review_error = str(error)
            return []
        if self._contents.local:
            return [reviews.describe(workspace, review) for review in waiting]
        public = (r for r in waiting if not is_private(self._contents, r.action, " ".join(r.files)))
        return [Review(review.id, review.action, review.subject, review.date, "") for review in public]

    def _disputes(self) -> list[Dispute]:
        """The disputes, each listed once with all the pages that hold it."""
        found: dict[frozenset[str], Dispute] = {}
        for page in self._contents.pages.values():
            if page.document.flag("contested") or page.items("contradictions"):
                for key, sides in list(self._recorded(page)) or [self._declared(page)]:
                    found.setdefault(key, Dispute([], sides)).pages.append(page.path)
        return list(found.values())

    def _recorded(self, page: Page) -> Iterator[tuple[frozenset[str], list[Side]]]:
        provenance = self._evidence.of(page.path)
        standing = {line: line.text for line in provenance.lines} | provenance.corrections
        for group in provenance.record.groups if provenance.record else ():
            stating = _stating(group, list(standing), provenance.corrections)
            if group.kind == CONFLICT and len(stating) > 1:
                sides = (Side(standing[x], provenance.quotes([x]), edited=x in provenance.corrections) for x in stating)
                yield frozenset(group.claims), list(sides)

    def _declared(self, page: Page) -> tuple[frozenset[str], list[Side]]:
        """Without a record, all that is known is which pages, or what words, the frontmatter names."""
        sides = [Side(page.gist, page=page.path)]
        for item in page.items("contradictions"):
            path = self._contents.resolve(next(iter(find_links(item)), item), page.path) or ""
            if other := self._contents.pages.get(path):
                sides.append(Side(other.gist, page=path))
            elif not path.startswith(layout.MEMORY):
                sides.append(Side(plain(item)))
        return frozenset(side.page or side.text for side in sides), sides


def _stating(group: Group, lines: list[Line], edited: Container[Line]) -> list[Line]:
    """One line for each side. The writer's prose may tell of a side too, so a person's words or the source's win."""
    sides = set(group.claims)
    single = [line for line in lines if len(sides.intersection(line.claims)) == 1]
    best = {}
    for line in sorted(single, key=lambda line: (line in edited, not line.by)):
        best[sides.intersection(line.claims).pop()] = line
    return [line for line in single if line in best.values()]


def _questions(page: Page) -> Iterator[str]:
    """Those in the frontmatter, and the items and paragraphs under a heading such as "Open questions"."""
    yield from page.items("questions")
    level = 0
    for block in blocks(page.body) if _QUESTIONS.search(page.body) else ():
        if block.kind == "heading" and not (level and block.level > level):
            level = block.level if block.level > 1 and _QUESTIONS.search(heading_text(page.body, block)) else 0
        elif level and block.kind in ("item", "paragraph") and block.content < block.end:
            yield shorten(plain(INLINE_NOTE.sub("", page.body[block.content : block.end])), 400)
