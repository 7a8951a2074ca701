"""`query`: a cited answer, or an honest refusal. It is logged, and saved if that is asked."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from wikic import disk, labels
from wikic.claims import BUILTIN
from wikic.errors import ModelError, WikicError
from wikic.markdown import frontmatter
from wikic.options import Options
from wikic.pipeline.driver import append_log, run
from wikic.pipeline.plan import Operation, Start
from wikic.search import quoting, saved
from wikic.search.asking import Asker, exhibits
from wikic.search.disputes import rivals
from wikic.search.evidence import Evidence
from wikic.search.findings import distinct
from wikic.search.library import Library, Shelf, consult
from wikic.search.results import Answer
from wikic.search.wording import UNKNOWN, Said, spoken, word
from wikic.stages.answers import STALE
from wikic.stages.base import Inputs
from wikic.stages.log import code
from wikic.workspace import Workspace

if TYPE_CHECKING:
    from wikic.search.asking import Exhibit

_BASIS = 12


@dataclass
class _Gathered:
    """What one look at the index yields. `basis` tells later whether anything better has come."""

    quoted: list[Said]
    basis: list[str]
    earlier: saved.Saved | None
    shown: "list[Exhibit]" = field(default_factory=list)


def _is_reusable(earlier: saved.Saved | None, asker: Asker | None) -> bool:
    """Quoted sentences do not stand in for a model's answer."""
    return bool(earlier and earlier.sentences and not (asker and earlier.by == BUILTIN))


def _gather(library: Library, question: str, asker: Asker | None) -> _Gathered:
    evidence = Evidence(library, question)
    best = quoting.best(evidence)
    told = best + [rival for finding in best for rival in rivals(evidence, finding)]
    earlier = saved.find_saved(library.shelf.root, evidence, question, told)
    basis = saved.fingerprints(told + distinct(evidence.findings, _BASIS))
    gathered = _Gathered(quoting.quoted(evidence, best), basis, earlier)
    if asker and not _is_reusable(earlier, asker):
        gathered.shown = exhibits(evidence, evidence.findings, asker.budget)
    return gathered


def _written(asker: Asker, gathered: _Gathered, warnings: list[str]) -> list[Said] | None:
    """The model's answer, which is empty if it found none. None if it gave nothing usable."""
    try:
        sentences = asker.answer(gathered.shown)
    except ModelError as error:
        warnings.append(f"{error} The wiki's own sentences are given instead.")
        return None
    if asker.rejected and not sentences:
        warnings.append(f"No sentence by {asker.cache.model} passed its check. The wiki's own are given instead.")
        return None

    def corrects(said: Said) -> bool:
        return any(cited.overrules for cited in said.supports)

    cited = {one for said in sentences for one in said.supports}
    missed = [said for said in gathered.quoted if corrects(said) and not cited.issuperset(said.supports)]
    return missed + sorted(sentences, key=lambda said: not corrects(said))


def _file(shelf: Shelf, question: str, answer: Answer, sentences: list[Said], basis: list[str]) -> Answer:
    paths = []

    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        path, text = saved.page(workspace, question, sentences, answer.by, basis, inputs.today)
        paths.append(path)
        return Start({path: text}, question)

    report = run(shelf.root, Operation("query", begin), Options())
    return replace(answer, saved=paths[-1], warnings=answer.warnings + report.warnings)


def _log(shelf: Shelf, question: str, answer: Answer, outdated: str | None) -> None:
    outcome = "Answered" if answer.answered else "Not in this wiki"
    outcome = f"Answered from {code(answer.saved)}" if answer.saved else outcome

    def begin(workspace: Workspace, _: Inputs) -> Start:
        head, body = frontmatter.split(workspace.read(outdated or "") or "")
        changes = {outdated: frontmatter.splice(head, "status", STALE) + body} if outdated and head else {}
        return Start(dict(changes), question, notes=[outcome, "Its saved answer is now stale"])

    if outdated:
        run(shelf.root, Operation("query", begin, build=False), Options())
    else:
        append_log(shelf.root, "query", question, [outcome])


def _record(
    shelf: Shelf, question: str, answer: Answer, sentences: list[Said], gathered: _Gathered, save: bool
) -> Answer:
    """Log the query and save its answer, as far as the wiki can be written to. The answer is given in any case."""
    save = save and answer.answered and not answer.reused
    problem = "the wiki is read-only." if shelf.has_own else "you have no wiki of your own. Run `wikic init`."
    if shelf.has_own and disk.is_writable(shelf.root):
        try:
            if save:
                return _file(shelf, question, answer, sentences, gathered.basis)
            _log(
                shelf,
                question,
                answer,
                gathered.earlier.path if gathered.earlier and gathered.earlier.outdated else None,
            )
        except WikicError as error:
            problem = str(error)
    return replace(answer, warnings=[*answer.warnings, f"The answer was not saved: {problem}"]) if save else answer


def query(shelf: Shelf, question: str, options: Options, save: bool) -> Answer:
    asker = Asker(shelf, question, options, options.model) if options.model else None
    gathered = consult(shelf, lambda library: _gather(library, question, asker))
    answer, sentences = Answer(False, word(UNKNOWN, question), []), gathered.quoted
    if gathered.earlier and _is_reusable(gathered.earlier, asker):
        sentences = gathered.earlier.sentences
        answer = replace(answer, by=gathered.earlier.by, saved=gathered.earlier.path, reused=True)
    elif asker and gathered.shown:
        written = _written(asker, gathered, answer.warnings)
        answer = replace(answer, usage=asker.endpoint.usage, rejected=asker.rejected)
        if written is not None:
            sentences, answer = written, replace(answer, by=asker.cache.model)
    if sentences:
        text, citations = spoken(sentences, question)
        contested = any(said.role == labels.DISPUTED for said in sentences)
        answer = replace(answer, answered=True, answer=text, citations=citations, contested=contested)
    return _record(shelf, question, answer, sentences, gathered, save)
