"""`query`: a cited answer, or an honest refusal. It is logged, and saved if that is asked."""

from dataclasses import dataclass, replace
from pathlib import Path

from wikic.data.passages import BUILTIN
from wikic.errors import ModelError, WikicError
from wikic.language import labels
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.pipeline.driver import append_log, run
from wikic.pipeline.plan import Operation, Start
from wikic.query import quoting, saved, saving
from wikic.query.asking import Asker
from wikic.query.chat import History, standalone
from wikic.query.disputes import rivals
from wikic.query.evidence import Evidence
from wikic.query.findings import distinct
from wikic.query.wording import UNKNOWN, CitedSentence, spoken, word
from wikic.search.library import Layers, Library, consult
from wikic.search.results import Answer
from wikic.stages.base import Inputs
from wikic.stages.log import code
from wikic.stages.recheck import STALE
from wikic.storage import disk
from wikic.workspace.overlay import Workspace

_BASIS = 12


@dataclass
class _Gathered:
    """What one look at the index yields. `basis` tells later whether anything better has come."""

    quoted: list[CitedSentence]
    basis: list[str]
    earlier: saved.Saved | None


def _is_reusable(earlier: saved.Saved | None, asker: Asker | None) -> bool:
    """Quoted sentences do not stand in for a model's answer."""
    return bool(earlier and earlier.sentences and not (asker and earlier.by == BUILTIN))


def _gather(library: Library, question: str, asker: Asker | None) -> _Gathered:
    evidence = Evidence(library, question)
    best = quoting.best(evidence)
    told = best + [rival for finding in best for rival in rivals(evidence, finding)]
    earlier = saved.find_saved(library.layers.root, evidence, question, told)
    basis = saved.fingerprints(told + distinct(evidence.findings, _BASIS))
    if asker and not _is_reusable(earlier, asker):
        asker.prepare(evidence)
    return _Gathered(quoting.quoted(evidence, best), basis, earlier)


def _written(asker: Asker, gathered: _Gathered, warnings: list[str]) -> list[CitedSentence] | None:
    """The model's answer, which is empty if it found none. None if it gave nothing usable."""
    try:
        sentences = asker.answer()
    except ModelError as error:
        warnings.append(f"{error} The wiki's own sentences are given instead.")
        return None
    if asker.rejected and not sentences:
        warnings.append(f"No sentence by {asker.model} passed its check. The wiki's own are given instead.")
        return None

    def corrects(said: CitedSentence) -> bool:
        return any(cited.overrules for cited in said.supports)

    cited = {one for said in sentences for one in said.supports}
    missed = [said for said in gathered.quoted if corrects(said) and not cited.issuperset(said.supports)]
    return missed + sorted(sentences, key=lambda said: not corrects(said))


def _file(
    root: Path, question: str, answer: Answer, sentences: list[CitedSentence], basis: list[str], options: Options
) -> Answer:
    paths = []

    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        path, text = saving.page(workspace, question, sentences, answer.by, basis, inputs.today)
        paths.append(path)
        return Start({path: text}, question)

    report = run(root, Operation("query", begin), Options(signature=options.signature))
    return replace(answer, saved=paths[-1], warnings=answer.warnings + report.warnings)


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


def _answer(question: str, gathered: _Gathered, asker: Asker | None) -> tuple[Answer, list[CitedSentence]]:
    """The saved answer if it still holds, else the model's, else the wiki's own sentences."""
    answer, sentences = Answer(False, word(UNKNOWN, question), []), gathered.quoted
    if gathered.earlier and _is_reusable(gathered.earlier, asker):
        sentences = gathered.earlier.sentences
        answer = replace(answer, by=gathered.earlier.by, saved=gathered.earlier.path, reused=True)
    elif asker and asker.has_leads:
        written = _written(asker, gathered, answer.warnings)
        answer = replace(answer, usage=asker.session.usage, rejected=asker.rejected)
        if written is not None:
            sentences, answer = written, replace(answer, by=asker.model)
    if sentences:
        text, citations = spoken(sentences, question)
        contested = any(said.role == labels.DISPUTED for said in sentences)
        answer = replace(answer, answered=True, answer=text, citations=citations, contested=contested)
    return answer, sentences


def query(layers: Layers, question: str, history: History, options: Options, budget: int | None, save: bool) -> Answer:
    """The answer is given even if the wiki cannot be written to."""
    question = standalone(question, history)
    asker = Asker(layers, question, options, options.model, budget) if options.model else None
    gathered = consult(layers, lambda library: _gather(library, question, asker))
    answer, sentences = _answer(question, gathered, asker)
    save = save and answer.answered and not answer.reused
    problem = "the wiki is read-only." if layers.has_own else "you have no wiki of your own. Run `wikic init`."
    if layers.has_own and disk.is_writable(layers.root):
        try:
            if save:
                return _file(layers.root, question, answer, sentences, gathered.basis, options)
            _log(layers.root, question, answer, gathered.earlier)
        except WikicError as error:
            problem = str(error)
    return replace(answer, warnings=[*answer.warnings, f"The answer was not saved: {problem}"]) if save else answer
