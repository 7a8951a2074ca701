"""An answer as sentences with their citations, and as the text that a person reads."""

from dataclasses import dataclass

from wikic.data import layout
from wikic.language import labels
from wikic.language.words import language_of
from wikic.markdown.links import wikilink
from wikic.search.results import Support

INFERENCE = "Inference"
ROLES = ("", labels.DISPUTED, labels.CHANGES, INFERENCE)
UNKNOWN = "That is not in this wiki."
DERIVED = "A saved answer, derived from what it cites. It is never evidence."

_OPENINGS = {
    labels.DISPUTED: "Sources disagree:",
    labels.CHANGES: "This has changed over time:",
    INFERENCE: "Inference, which no source states:",
}
_CORRECTION = '(a person\'s correction; it overrules "{}")'
_BY = {"person": "(hand-written)", "agent": "(written by an agent)", "memory": "(from memory)"}
_BASE = "(base wiki)"


@dataclass(frozen=True)
class CitedSentence:
    """A sentence of an answer. `role` is the heading that it stands under, one of ROLES."""

    text: str
    supports: tuple[Support, ...]
    role: str = ""


def word(words: str, question: str) -> str:
    """Our fixed words in the language of the question."""
    language = language_of(question)
    translated = labels.label(words, language)
    return translated if translated != words else labels.message(words, language)


def _sentence(said: CitedSentence, citations: list[Support], question: str) -> str:
    notes = [
        word(_CORRECTION, question).format(cited.overrules) if cited.overrules else word(_BY[cited.by], question)
        for cited in said.supports
        if cited.raw is None
    ]
    notes += [word(_BASE, question) for cited in said.supports[:1] if cited.layer]
    links = [wikilink(layout.stem(cited.page) if cited.page else cited.raw or "") for cited in said.supports]
    marks = "".join(f"[{citations.index(cited) + 1}]" for cited in said.supports)
    return said.text + ("\n" if said.text.endswith("```") else " ") + " ".join([*dict.fromkeys(notes + links), marks])


def spoken(sentences: list[CitedSentence], question: str) -> tuple[str, list[Support]]:
    """The text of an answer, and its citations in the order of their numbers."""
    ordered = sorted(sentences, key=lambda said: ROLES.index(said.role))
    citations = list(dict.fromkeys(cited for said in ordered for cited in said.supports))
    paragraphs = []
    for role in ROLES:
        bullet = "- " if role else ""
        lines = [bullet + _sentence(said, citations, question) for said in ordered if said.role == role]
        if lines:
            paragraphs.append("\n".join([word(_OPENINGS[role], question), *lines] if role else lines))
    return "\n\n".join(paragraphs), citations
