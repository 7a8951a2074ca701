"""`search`: the best section of each file, with a snippet."""

from itertools import islice

from wikic.language.scripts import simplified
from wikic.markdown.inline import one_line, shorten, width
from wikic.search.bm25 import Ranked, best_of_each, prior
from wikic.search.index import ARCHIVED, File, Filter
from wikic.search.library import Library
from wikic.search.question import Question, parse
from wikic.search.ranking import rank
from wikic.search.results import Hit
from wikic.search.statements import Statement, gap

SNIPPET = 240


def focus(text: str, question: Question, columns: int) -> str:
    """Text cut to fit, around the rarest word of the question that it has."""
    if width(text) <= columns:
        return text
    lowered = simplified(text.lower())
    rarest = sorted(question.weights, key=lambda term: -question.weights[term])
    places = (lowered.find(form) for term in rarest for form in (question.written[term].lower(), term))
    at = next((at for at in places if at >= 0), 0)
    start = at - columns // (3 if text.isascii() else 6)
    if start <= 0 or width(text[:at]) < columns * 2 // 3:
        return shorten(text, columns)
    return "…" + shorten(text[max(start, text.find(" ", start, at) + 1) :], columns - 1)


def _shown(ranked: Ranked, question: Question) -> list[Statement]:
    """The statement that fits best, and those after it for which there is room."""
    statements = ranked.passage.statements
    title = ranked.passage.counts[0]

    def fit(at: int) -> float:
        found = question.terms_in(f"{statements[at].text} {statements[at].keywords}")
        return sum(weight * (0.1 if t in title else 1) for t, weight in question.weights.items() if t in found)

    start = max(range(len(statements)), key=fit, default=0)
    shown = statements[start : start + 1]
    for statement in statements[start + 1 :]:
        if sum(width(one.text) + 1 for one in (*shown, statement)) > SNIPPET:
            break
        shown.append(statement)
    return shown


def _why(ranked: Ranked, question: Question) -> list[str]:
    title, about, _ = ranked.passage.counts
    words, lines = ranked.own / prior(ranked.file) - ranked.similarity, []
    for term, value in sorted(ranked.terms.items(), key=lambda item: -item[1])[:8]:
        where = (
            "the title or an alias" if term in title else "the summary or a heading" if term in about else "the text"
        )
        guess = f', taken as "{term}",' if term in question.guessed else ""
        lines.append(f'{value:+.2f} "{question.written[term]}"{guess} in {where}')
    if further := sorted(ranked.terms.values(), reverse=True)[8:]:
        lines.append(f"{sum(further):+.2f} {len(further)} more terms")
    lines += [f"{words - sum(ranked.terms.values()):+.2f} the question names it"] if ranked.named else []
    lines += [f"{ranked.similarity:+.2f} near in meaning"] if ranked.similarity else []
    if (factor := prior(ranked.file)) != 1:
        lines.append(f"×{factor:.2f} {ranked.file.kind}{' of a base wiki' if ranked.file.index.layer else ''}")
    if ranked.score > ranked.own:
        lines.append(f"{ranked.score - ranked.own:+.2f} {ranked.note}")
    return lines


def _status(library: Library, file: File) -> str:
    """A file's status. A saved answer is checked now, since its evidence may have been edited or have expired."""
    if file.retired:
        return ARCHIVED
    if file.kind == "answer" and file.index.layer is None:
        from wikic.query.saved import status_of

        return status_of(library, file)
    return file.status


def _is_wanted(hit: Hit, only: Filter) -> bool:
    """A stale answer may repeat what was forgotten or overruled, so it is shown only on request."""
    if hit.kind != "answer":
        return True
    return hit.status == only.status if only.status else only.archived or hit.status != "stale"


def _hit(library: Library, ranked: Ranked, question: Question, explain: bool) -> Hit:
    file, shown = ranked.file, _shown(ranked, question)
    text = "".join((gap(shown[at - 1], one) if at else "") + one.text for at, one in enumerate(shown))
    return Hit(
        file.path,
        file.title,
        round(ranked.score, 3),
        focus(one_line(text), question, SNIPPET),
        ranked.passage.section,
        shown[0].first if shown else 1,
        file.kind,
        _status(library, file),
        file.index.layer,
        file.origin_of(shown),
        _why(ranked, question) if explain else [],
    )


def search(library: Library, text: str, k: int, only: Filter, explain: bool) -> list[Hit]:
    question = parse(library, text)
    hits = (_hit(library, ranked, question, explain) for ranked in best_of_each(rank(library, question, only, k)))
    return list(islice((hit for hit in hits if _is_wanted(hit, only)), k))
