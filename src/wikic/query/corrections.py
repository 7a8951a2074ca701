"""What a person corrected or deleted on a page is overruled everywhere: in its source, and on other pages."""

from dataclasses import replace

from wikic.markdown.inline import plain
from wikic.query.findings import Finding, overlap
from wikic.search.index import File
from wikic.search.library import Library
from wikic.search.statements import Overruled


class Corrections:
    """The user's own overrule a base wiki's too, and a base's hold only within it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._by_raw: dict[str, list[tuple[File, Overruled]]] = {}

    def _of(self, raw: str) -> list[tuple[File, Overruled]]:
        if raw not in self._by_raw:
            self._by_raw[raw] = [one for index in self._library.indexes for one in index.overruled(raw)]
        return self._by_raw[raw]

    def overruling(self, finding: Finding) -> tuple[File, Overruled] | None:
        """The page on which a statement was overruled, and how it read there."""
        for place in finding.places:
            for page, overruled in self._of(place.raw):
                # Corrections are rare, and these imports would slow down every prompt's hook.
                from wikic.query.citing import quote_at
                from wikic.stages.recheck import same_words

                if overlap(place, overruled) and (page.index.layer is None or page.index is finding.file.index):
                    elsewhere = place.claim and not finding.statement.header and page != finding.file
                    said = plain(quote_at(finding.file.index, place)) if elsewhere else ""
                    if same_words(said or plain(finding.text), overruled.quote):
                        return page, overruled
        return None

    def in_force(self, findings: list[Finding]) -> list[Finding]:
        """What was corrected gives way to the correction, and what was deleted is left out."""
        kept = []
        for finding in findings:
            if not (overruling := self.overruling(finding)):
                kept.append(finding)
                continue
            from wikic.stages.recheck import same_words

            page, overruled = overruling
            kept += [
                replace(finding, passage=passage, statement=statement)
                for passage in page.index.passages_of(page)
                for statement in passage.statements
                if statement.overrules and not page.retired and same_words(statement.overrules, overruled.sentence)
            ]
        return kept
