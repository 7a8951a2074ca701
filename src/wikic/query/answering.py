"""`query`: a cited answer, or an honest refusal. It is logged, and saved if that is asked."""

from dataclasses import dataclass, replace
from pathlib import Path

from wikic.data import layout
from wikic.data.passages import BUILTIN
from wikic.errors import ModelError, UsageError, WikicError
from wikic.language import labels
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.markdown.links import wikilink
from wikic.pipeline.driver import append_log, run
from wikic.pipeline.plan import Operation, Start
from wikic.query import quoting, saved, saving
from wikic.query.asking import Asker
from wikic.query.broad import Broad, broad
from wikic.query.chat import History, asks_for_more, standalone
from wikic.query.citing import introduced, joined
from wikic.query.disputes import rivals
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding, distinct
from wikic.query.wording import GAP, Draft, Part, spoken, word
from wikic.search.library import Layers, Library, consult
from wikic.search.results import Answer, Support
from wikic.stages.base import Inputs
from wikic.stages.log import code
from wikic.stages.recheck import STALE
from wikic.storage import disk
from wikic.workspace.citations import text_at
from wikic.workspace.overlay import Workspace

_BASIS = 12
_NEAREST = 3
_LONGEST_QUOTE = 4000


@dataclass
class _Gathered:
    """What one look at the index yields. `basis` tells later whether anything better has come."""

    quoted: Draft
    basis: list[str]
    earlier: saved.Saved | None
    nearest: list[str]
    needs_model: bool


def _from_pages(evidence: Evidence, start: Broad) -> tuple[Draft, list[Finding]]:
    """The answer to a broad question with no model, and the findings that it rests on."""
    question, in_force = evidence.question.text, evidence.corrections.in_force
    draft = Draft(joined([in_force(one) for one in start.shown]))
    draft.parts += [part for one in start.openings for part in introduced(in_force(one), question)]
    if start.page and start.openings:
        notice = "No model has summed up this wiki, and {} only lists its pages. Its newest sources are:"
        draft.notice = word(notice, question).format(wikilink(layout.stem(start.page.path)))
    elif start.page:
        draft.parts = start.page.parts + draft.parts
        draft.notice = word("From the page {}:", question).format(wikilink(start.page.path.removesuffix(".md")))
    elif start.quiet_since:
        draft.notice = word("The log has no change since {}. Its latest is:", question).format(start.quiet_since)
    return draft, [passage[0] for passage in start.passages[:_BASIS]]


def _from_passages(evidence: Evidence, shown: str) -> tuple[Draft, list[Finding]]:
    """The same for any other question."""
    best = quoting.best(evidence, shown)
    draft, told = Draft(quoting.quoted(evidence, best)), [one.finding for one in best] or evidence.findings[:1]
    if best and (unknown := evidence.lacking()):
        draft.missing = word("No source mentions {}.", evidence.question.text).format(", ".join(unknown))
    return draft, told + [rival for finding in told for rival in rivals(evidence, finding)]


def _gather(library: Library, question: str, shown: str) -> _Gathered:
    evidence = Evidence(library, question)
    start = broad(evidence)
    quoted, told = _from_pages(evidence, start) if start else _from_passages(evidence, shown)
    earlier = saved.find_saved(library.layers.root, evidence, question, told)
    files = sorted(dict.fromkeys(one.file for one in evidence.ranked[:20]), key=lambda file: file.kind == "raw")
    basis = saved.fingerprints(told + distinct(evidence.findings, _BASIS))
    return _Gathered(
        quoted, basis, earlier, [file.path for file in files[:_NEAREST]], not start or bool(start.passages)
    )


def _written(asker: Asker, budget: int | None, quoted: list[Part], answer: Answer) -> tuple[Draft | None, Answer]:
    """The model's draft, which has no parts if it found no answer. None if it gave nothing usable."""
    try:
        draft = asker.answer(budget)
    except ModelError as error:
        return None, replace(answer, warnings=[f"{error} The wiki's own passages are given instead."])
    answer = replace(answer, rejected=len(draft.dropped), warnings=[f"Left out {one}" for one in draft.dropped])
    if draft.dropped and not draft.parts:
        warning = f"No sentence by {asker.model} passed its check. The wiki's own passages are given instead."
        return None, replace(answer, warnings=[warning, *answer.warnings])
    cited = {one for part in draft.parts for one in part.supports}
    first = quoted[0].supports if quoted else ()
    if draft.parts and first and first[0].overrules and first[0] not in cited:
        draft.parts = [quoted[0], draft.parts[0].opening(), *draft.parts[1:]]
    return draft, replace(answer, by=asker.model)


def _worded(answer: Answer, draft: Draft, nearest: list[str], question: str) -> Answer:
    """The answer ends with what was dropped and what the wiki lacks. A refusal names the nearest pages."""
    text, citations = spoken(draft.parts, question)
    lines = [draft.notice, text or word("That is not in this wiki.", question)]
    if draft.dropped:
        left_out = "Left out because the sources do not bear them out: {} of the statements."
        lines.append(word(left_out, question).format(len(draft.dropped)))
    if draft.missing:
        lines.append(f"{word('Not in this wiki:', question)} {draft.missing}" if text else draft.missing)
    nearest = [] if text else nearest
    if nearest:
        links = (wikilink(path if layout.is_raw(path) else layout.stem(path)) for path in nearest)
        lines.append(f"{word('Nearest pages:', question)} {', '.join(links)}")
    contested = any(part.role == labels.DISPUTED for part in draft.parts)
    said = "\n\n".join(filter(None, lines))
    return replace(answer, answered=bool(text), answer=said, citations=citations, contested=contested, nearest=nearest)


def _unbroken(root: Path, cited: Support) -> Support:
    """A citation of several sentences with the source's exact words from the first to the last, if they are near."""
    if GAP not in cited.quote or not cited.raw:
        return cited
    stored = disk.read_file(Path(cited.layer or root), cited.raw) or b""
    text = text_at(stored.decode(errors="replace"), cited.lines)
    spans = [(text.find(piece), text.find(piece) + len(piece)) for piece in cited.quote.split(GAP)]
    start, end = min(spans)[0], max(end for _, end in spans)
    return replace(cited, quote=text[start:end]) if 0 <= start <= end < start + _LONGEST_QUOTE else cited


def _file(root: Path, question: str, answer: Answer, parts: list[Part], basis: list[str], options: Options) -> Answer:
    if any(cited.by == "log" for cited in answer.citations) or not all(part.supports for part in parts):
        raise UsageError("it is taken from the log or from a page that wikic keeps up to date.")
    paths = []

    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        path, text = saving.page(workspace, question, parts, answer.by, basis, inputs.today)
        paths.append(path)
        return Start({path: text}, question)

    report = run(root, Operation("query", begin), options.without_model())
    return replace(answer, saved=paths[-1], review=report.review, warnings=answer.warnings + report.warnings)


def _log(root: Path, question: str, answer: Answer, earlier: saved.Saved | None) -> None:
    """A saved answer that proved out of date is marked so."""
    outcome = "Answered" if answer.answered else "Not in this wiki"
    outcome = f"Answered from {code(answer.saved)}" if answer.saved else outcome
    if not (earlier and earlier.outdated):
        append_log(root, "query", question, [outcome])
        return

    def begin(workspace: Workspace, _: Inputs) -> Start:
        head, body = frontmatter.split(workspace.read(earlier.path) or "")
        changes = {earlier.path: frontmatter.splice(head, "status", STALE) + body} if head else {}
        return Start(dict(changes), question, notes=[outcome, "Its saved answer is now stale"])

    run(root, Operation("query", begin, build=False), Options())


def query(layers: Layers, asked: str, history: History, options: Options, budget: int | None, save: bool) -> Answer:
    """The saved answer if it still holds, else the model's, else the wiki's own passages.

    The answer is given even if the wiki cannot be written to.
    """
    question = standalone(asked, history)
    shown = "\n".join(text for _, text in history) if asks_for_more(asked) else ""
    gathered = consult(layers, lambda library: _gather(library, question, shown))
    answer, draft, earlier = Answer(False, "", []), gathered.quoted, gathered.earlier
    if earlier and earlier.parts and not (options.model and earlier.by == BUILTIN):
        answer, draft = replace(answer, by=earlier.by, saved=earlier.path, reused=True), Draft(earlier.parts)
    elif options.model and gathered.needs_model:
        asker = Asker(layers, asked, question, history, options)
        written, answer = _written(asker, budget, draft.parts, answer)
        answer, draft = replace(answer, usage=asker.session.usage), written or draft
    answer = _worded(answer, draft, gathered.nearest, question)
    answer = replace(answer, citations=[_unbroken(layers.root, cited) for cited in answer.citations])

    save = save and answer.answered and not answer.reused
    problem = "the wiki is read-only." if layers.has_own else "you have no wiki of your own. Run `wikic init`."
    if layers.has_own and disk.is_writable(layers.root):
        try:
            if save:
                return _file(layers.root, question, answer, draft.parts, gathered.basis, options)
            if options.log_queries:
                _log(layers.root, question, answer, earlier)
        except WikicError as error:
            problem = str(error)
    return replace(answer, warnings=[*answer.warnings, f"The answer was not saved: {problem}"]) if save else answer
