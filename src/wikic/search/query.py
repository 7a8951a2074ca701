"""Answering a question with the sentences that fit it best."""

import math
from collections import Counter
from dataclasses import dataclass

from wikic import layout
from wikic.markdown.words import terms
from wikic.results import Citation
from wikic.workspace import Workspace


@dataclass(frozen=True)
class Answer:
    answered: bool
    answer: str
    citations: list[Citation]


def answer(workspace: Workspace, question: str) -> Answer:
    records = ((p, workspace.record(p)) for p in map(layout.page_of_record, workspace.paths(layout.RECORDS)))
    lines = [(p, r, line, set(terms(f"{r.head.title} {line.text}"))) for p, r in records if r for line in r.lines]
    counts = Counter(term for *_, found in lines for term in found)
    weights = {term: math.log(1 + len(lines) / (1 + counts[term])) for term in terms(question)}

    def score(found: set[str]) -> float:
        return sum(weight for term, weight in weights.items() if term in found) / (sum(weights.values()) or 1)

    best = max(lines, key=lambda item: score(item[3]), default=None)
    if best is None or score(best[3]) < 0.5:
        return Answer(False, "That is not in this wiki.", [])
    page, record, line, _ = best
    citations = []
    for evidence in record.evidence_of(line):
        extraction = workspace.extraction(evidence.raw)
        quotes = (claim.quote for claim in (extraction.claims if extraction else ()) if claim.id == evidence.claim)
        citations.append(Citation(page, evidence.raw, evidence.lines, next(quotes, "")))
    return Answer(True, f"{line.text} [[{layout.stem(page)}]]", citations)
