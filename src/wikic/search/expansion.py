"""Multi-hop search: boosting the passages that share a link or a name with the best hits, which are the seeds."""

from collections.abc import Iterator

from wikic.language.tokens import name_key, proper_names, sequence
from wikic.search.bm25 import Ranked, Scorer, best_of_each, prior
from wikic.search.index import File, any_of

SEEDS = 4  # The best files, whose leads are followed.
DEPTH = 2
PEER = 0.9  # How far a file that the question names is raised toward the best one.

# The strength of a lead.
MENTION = 1.0  # The seed names the file.
CUE = 0.5  # Added if it does so after a word of the question.
BACK = 1.0  # The passage names the seed.
SHARED = 0.7  # The two have some other name in common.
ASIDE = 0.8  # Its share if that name is outside the seed's gist.
LINKED = 0.3  # A link, or a page that cites both.
SHARPNESS = 0.8  # The power to which a name's rarity is raised.
FIRM = 0.7  # From here on, the two may make up one answer.

# The score that a lead gives.
CARRIED = 0.9  # The share of the seed's score.
ONWARD = 0.9  # Less at the second step.
COMPLETE = 0.5  # Less if the seed has the whole question.
REPEATED = 0.3  # What a word counts for that the seed has too.
CEILING = 0.98  # Nothing is lifted above its seed.
DECAY = 0.9  # For each better lead from the same seed.
NUDGE = 0.1  # The least that a passage's own score rises by.

Lead = tuple[Ranked, float, str]
"""A passage, how strongly another leads to it, from 0 to about 1, and why."""


def _mentioned(scorer: Scorer, seed: Ranked) -> Iterator[Lead]:
    """Files that the passage names. One counts more after a word of the question, as in "directed by"."""
    text, own = seed.passage.text, " ".join(name_key(seed.file.title))
    key = name_key(text)
    cues = {term[:5] for term in scorer.question.weights if term not in seed.passage.counts[0]}
    for mention in scorer.mentions(text):
        if not f"{own} ".startswith(f"{mention.name} ") and mention.file not in scorer.named:
            cued = any(term[:5] in cues for term in sequence(" ".join(key[max(0, mention.at - 4) : mention.at])))
            strength = MENTION * mention.certainty**SHARPNESS * (1 + CUE if cued else 1)
            yield from ((ranked, strength, "is named in") for ranked in scorer.within(mention.file))


def _linked(scorer: Scorer, seed: Ranked) -> Iterator[Lead]:
    """Files that share a link or a citing page with the seed. Of more than 20, only those already found count."""
    file, found = seed.file, {ranked.file for ranked in scorer.found.values()}
    for others, why in (
        (file.index.linked(file, scorer.only), "is linked from"),
        (file.index.linking(file, scorer.only), "links to"),
        (file.index.cited_with(file, scorer.only), "shares a page with"),
    ):
        for other in (other for other in others if len(others) <= 20 or other in found):
            yield from ((ranked, LINKED / len(others) ** 0.25, why) for ranked in scorer.within(other))


def _gist(scorer: Scorer, seed: Ranked) -> str:
    """The passage's first statement, and the one that has most of the question."""
    weights, statements = scorer.question.weights, [statement.text for statement in seed.passage.statements]
    best = sorted(statements, key=lambda text: -sum(weights[term] for term in weights.keys() & sequence(text)))
    return " ".join(statements[:1] + best[:1])


def _sharing(scorer: Scorer, seed: Ranked, rest: list[str]) -> Iterator[Lead]:
    """Passages that have a name in common with the seed, and words of the question that it lacks."""
    names = proper_names(f"{seed.file.title}. {seed.passage.text}")
    names = [name for name in names if not all(term in scorer.question.weights for term in name.split())][:40]
    worth = dict.fromkeys(names, SHARED * ASIDE) | dict.fromkeys(proper_names(_gist(scorer, seed)), SHARED)
    worth |= dict.fromkeys(proper_names(seed.file.title), BACK)
    for index in scorer.library.indexes if names and rest else ():
        for passage in index.matching(f"{any_of(names)} AND {any_of(rest)}", scorer.only, 20):
            shared = [name for name in names if f" {name} " in passage.padded]
            strengths = [worth[name] * scorer.rareness(name) ** SHARPNESS for name in shared]
            if strengths:
                yield scorer.take(passage), max(strengths), "shares a name with"


def _follow(scorer: Scorer, seed: Ranked) -> None:
    """A connected passage takes on part of the seed's score, and gains most from the words that the seed lacks."""
    covered = dict(seed.via.terms) if seed.via else {}
    covered |= {term: max(value, covered.get(term, 0)) for term, value in seed.terms.items()}
    meant = scorer.question.synonyms  # A seed that has a word does not lack its synonyms.
    rest = [term for term in scorer.question.known if term not in covered and meant.get(term) not in covered]
    carried = CARRIED * seed.score * (ONWARD if seed.via else 1) * (1 if rest or scorer.question.unknown else COMPLETE)
    offers = []
    for ranked, strength, why in [*_mentioned(scorer, seed), *_linked(scorer, seed), *_sharing(scorer, seed, rest)]:
        wanted = ranked.terms or scorer.question.asks
        if wanted and ranked.file != seed.file and not (seed.via and ranked.file == seed.via.file):
            seed.reached.update([ranked.file] if strength >= FIRM else ())
            new = sum(max(0.0, value - covered.get(term, 0)) for term, value in ranked.terms.items())
            gain = new + REPEATED * (sum(ranked.terms.values()) - new)
            offers.append(((carried * strength + gain) * prior(ranked.file), ranked, strength, why))
    places: dict[File, int] = {}
    for offer, ranked, strength, why in sorted(offers, key=lambda offer: -offer[0]):
        score = min(offer, CEILING * seed.score) * DECAY ** places.setdefault(ranked.file, len(places))
        score = max(score, min(ranked.own * (1 + NUDGE * strength), CEILING * seed.score))
        if score > ranked.score:
            ranked.score, ranked.via, ranked.note = score, seed, f"{why} {seed.file.path}"


def _lift_peers(scorer: Scorer) -> None:
    """Boost every file that the question names toward the best hit, so that a long name cannot crowd out a short."""
    top, *others = best_of_each(scorer.best())
    for ranked in others:
        mention = scorer.named.get(ranked.file)
        first = scorer.named.get(top.file)
        if mention and not (first and first.name == mention.name):
            ranked.score += PEER * mention.certainty**2 * max(0, top.score * prior(ranked.file) - ranked.score)
            ranked.note = f"is named beside {top.file.path}"
            top.reached.add(ranked.file)


def spread(scorer: Scorer) -> None:
    _lift_peers(scorer)
    followed: set[File] = set()
    for _ in range(DEPTH):
        for seed in best_of_each(scorer.best())[:SEEDS]:
            if seed.file not in followed:
                followed.add(seed.file)
                _follow(scorer, seed)
