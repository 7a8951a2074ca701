"""The memories that apply to a task. A task's words are mostly its own, so one word in common is enough."""

from wikic.data import layout
from wikic.language import vocabulary
from wikic.language.tokens import tokens
from wikic.language.words import is_cjk
from wikic.memory.entries import RULES
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding

MOST = 2

_VAGUE = " ".join(vocabulary.words("VAGUE_WORDS"))


def reminders(evidence: Evidence) -> list[Finding]:
    """Facts on a topic that the text names, and rules that share a word with it. Imported notes are neither."""
    library, question = evidence.library, evidence.question
    if not any(any((index.root / layout.MEMORY).glob("*.md")) for index in library.indexes):
        return []
    telling = {term for term in question.known if len(term) > 1 and (is_cjk(term) or not term.isdigit())}
    telling -= set(tokens(_VAGUE)) | question.framing | question.guessed

    def applies(finding: Finding) -> bool:
        file = finding.file
        said = set(tokens(f"{file.title}\n{file.tags}")) | (finding.found if file.category in RULES else set())
        return file.category != "note" and evidence.relevance.count(telling & said) >= 1

    return list(filter(applies, Evidence(library, question.text, ("memory",)).findings))[:MOST]
