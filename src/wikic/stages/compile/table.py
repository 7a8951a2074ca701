"""The table of a comparison page that no model has written."""

from itertools import product

from wikic.data.passages import LEAD
from wikic.data.records import Line
from wikic.language.figures import without_figures
from wikic.language.names import has_cjk
from wikic.language.words import STOPWORDS, content, is_cjk, stem, tagged, words
from wikic.stages.compile.topics import Fact, Topic

CLAIMS_A_COLUMN = 12
ROWS = 8


def column_facts(column: Topic) -> list[Fact]:
    """The claims that a subject's column may draw on: its definition first."""
    distinct = {fact.claim.id: fact for fact in column.facts if not fact.claim.is_block}
    return sorted(distinct.values(), key=lambda fact: fact.claim.section != LEAD)[:CLAIMS_A_COLUMN]


def _aspects(text: str, subjects: frozenset[str]) -> dict[str, str]:
    """The words of a claim that could name a row, by their stems."""
    latin = (word for word in words(without_figures(text)) if not is_cjk(word) and word.isalpha())
    found = {stem(word): word for word in latin if len(word) > 2 and word.lower() not in STOPWORDS}
    found |= {w: w for w, tag in (tagged(text) if has_cjk(text) else ()) if len(w) > 1 and is_cjk(w) and tag[0] in "nv"}
    return {key: word for key, word in found.items() if not content(word) <= subjects}


def quoted_table(columns: list[Topic]) -> list[Line]:
    """With no model: definitions side by side, then claims that share words, in their own words."""
    subjects = content(" ".join(name for column in columns for name in column.names))
    facts = [column_facts(column) for column in columns]
    shared = set.intersection(*({fact.claim.id for fact in column} for column in facts))
    left = [[fact.claim for fact in column if fact.claim.id not in shared] or [column[0].claim] for column in facts]
    defined = all(claims[0].section == LEAD for claims in left)
    rows = {"Overview": [claims.pop(0) for claims in left]} if defined else {}
    fallback = {"Overview": [column[0].claim for column in facts]}
    while len(rows) < ROWS and left[0] and left[1]:
        words_of = {claim.id: _aspects(claim.text, subjects) for claims in left for claim in claims}
        first, second = max(
            product(*left[:2]),
            key=lambda pair: len(words_of[pair[0].id].keys() & words_of[pair[1].id].keys()),
        )
        common = [word for key, word in words_of[first.id].items() if key in words_of[second.id]]
        if not common:
            break
        nearest = [
            max(claims, key=lambda c: len(words_of[c.id].keys() & words_of[first.id].keys()))
            for claims in left[2:]
            if claims
        ]
        name = next((word for word in common if word.capitalize() not in rows), common[0]).capitalize()
        row = [first, second, *nearest]
        if len(row) == len(columns):
            rows.setdefault(name, row)
        left = [[claim for claim in claims if claim not in row] for claims in left]
    return [
        Line(claim.text, (claim.id,), aspect, form="cell", heading=column.title)
        for aspect, row in (rows or fallback).items()
        for column, claim in zip(columns, row, strict=True)
    ]
