"""`wikic doctor`: one small call to each model that is named, and a look at the programs and extras that wikic uses."""

import importlib.util
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from wikic.errors import ModelError
from wikic.llm import programs
from wikic.llm.answerer import Answerer, Denied, Disconnected, TimedOut
from wikic.llm.cache import ReplyCache
from wikic.llm.calls import SMALL_WINDOW
from wikic.llm.endpoint import SCHEMA, UNBOUNDED, Endpoint
from wikic.llm.options import Options
from wikic.llm.session import Session
from wikic.memory import clients
from wikic.verify.statements import REFUSED, UNTESTED, VERIFIED, Excerpt, Statement, Verdict
from wikic.verify.verifier import Verifier

_PASSAGES = (
    "The mill at Orvik was built in 1820 and ground rye until 1931.",
    "Its wheel turned only on the ebb tide.",
    "The ferry to North Harbour carries 40 passengers.",
)
_STATEMENTS = {
    Statement("Orvik's mill dates from 1820.", (1,)): VERIFIED,
    Statement("The mill stopped grinding rye in 1820.", (1,)): REFUSED,
    Statement("Up to 40 passengers can take the North Harbour ferry.", (3,)): VERIFIED,
}
_EXTRAS = {"mcp": ("mcp", "`wikic mcp`"), "office": ("anydoc", "DOCX, PPTX, XLSX and EPUB")}


@dataclass(frozen=True)
class Check:
    """A `warning` limits what wikic can do. After a `failed` check, it cannot compile with this model."""

    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    remedy: str = ""


@dataclass(frozen=True)
class Diagnosis:
    checks: list[Check]

    @property
    def ok(self) -> bool:
        return all(check.status != "failed" for check in self.checks)


def _failed(name: str, error: ModelError) -> Check:
    """The last sentence of a model's error is its remedy."""
    cause, _, remedy = str(error).rpartition(". ")
    return Check(name, "failed", f"{cause}.", remedy) if cause else Check(name, "failed", remedy, "Try again later.")


def _schema(answerer: Answerer) -> Check:
    form = answerer.format if isinstance(answerer, Endpoint) else SCHEMA
    if form in (SCHEMA, UNBOUNDED):
        return Check("schema", "ok", f"It takes {form}.")
    return Check("schema", "warning", f"It takes only {form}.", "A weak model needs a server with JSON schemas.")


def _window(answerer: Answerer) -> Check:
    if answerer.window is None:
        return Check("window", "ok", "Not stated. wikic learns it from a refusal, or from --context-window.")
    if answerer.window < SMALL_WINDOW:
        remedy = f"Give it {SMALL_WINDOW:,} or more: -c for llama.cpp, OLLAMA_CONTEXT_LENGTH for Ollama."
        return Check("window", "warning", f"{answerer.window:,} tokens, so sources are read in small parts.", remedy)
    return Check("window", "ok", f"{answerer.window:,} tokens.")


def _verifier(verdicts: list[Verdict]) -> Check:
    remedy = "Pages will mostly quote their sources. Name a stronger model with --judge."
    if untested := next((verdict for verdict in verdicts if verdict.state == UNTESTED), None):
        return Check("verifier", "warning", f"{untested.reason.capitalize()}.", remedy)
    if [verdict.state for verdict in verdicts] != list(_STATEMENTS.values()):
        detail = "It caught the planted statements, but misjudged an easy one."
        return Check("verifier", "warning", detail, "Name a stronger model with --judge.")
    return Check("verifier", "ok", "It passed the verifier's test.")


def _try_model(model: str, session: Session, verifies: bool) -> Iterator[Check]:
    try:
        caller = session.caller(model)
    except ModelError as error:
        yield _failed("reach", error)
        return
    excerpts = [Excerpt(text) for text in _PASSAGES]
    verdicts = session.run(lambda replies: Verifier(excerpts, "Orvik", "", replies.get).judge(list(_STATEMENTS), 1))
    answerer, failure = caller.answerer, caller.last_failure
    if isinstance(failure, Disconnected | TimedOut):
        yield _failed("reach", failure)
        return
    yield Check("reach", "ok", f"{answerer.place} answers.")
    if failure:
        yield _failed("key" if isinstance(failure, Denied) else "call", failure)
        return
    yield Check("key", "ok", "The call was accepted.")
    yield _schema(answerer)
    yield _window(answerer)
    if verdicts and verifies:
        yield _verifier(verdicts)


def _no_model() -> Check:
    own = " or ".join(f"--model {name}" for name in programs.installed())
    remedy = "Name one with --model or WIKIC_MODEL." + (f" {own} needs no key." if own else "")
    return Check("model", "warning", "None is named, so pages quote their sources.", remedy)


def _output(*command: str) -> str | None:
    """What a program prints, or None if it is missing or fails."""
    if not shutil.which(command[0]):
        return None
    try:
        return subprocess.run(command, capture_output=True, check=True, timeout=20).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError):
        return None


def _ocr() -> Check:
    listed = _output("tesseract", "--list-langs")
    if listed is None:
        return Check("ocr", "warning", "Scans and images cannot be read.", "Install Tesseract.")
    languages = [name for name in listed.splitlines()[1:] if name != "osd"]
    if not languages:
        return Check("ocr", "warning", "Tesseract has no language.", "Install one, such as tesseract-ocr-eng.")
    return Check("ocr", "ok", f"Tesseract reads {', '.join(languages)}.")


def _tools() -> Iterator[Check]:
    yield _ocr()
    if version := _output("git", "--version"):
        yield Check("git", "ok", f"{version.strip()}.")
    else:
        yield Check("git", "warning", "Changes are not committed.", "Install git.")
    for extra, (module, use) in _EXTRAS.items():
        if importlib.util.find_spec(module):
            yield Check(extra, "ok", f"Installed, for {use}.")
        else:
            yield Check(extra, "warning", f"Needed for {use}.", f"In wikic's folder: pip install '.[{extra}]'")


def _hooks() -> Iterator[Check]:
    """The hooks themselves are silent when something is wrong."""
    for name in clients.CLIENTS:
        for file in dict.fromkeys(clients.settings_file(name, project) for project in (False, True)):
            if faults := clients.faults(file):
                yield Check(
                    "hooks", "warning", f"{file}: {' '.join(faults)}", f"Mend it, or `wikic hook install {name}`."
                )
            elif faults is not None:
                yield Check("hooks", "ok", f"In {file}.")


def diagnose(options: Options) -> Diagnosis:
    checks = [] if options.model else [_no_model()]
    judge = (options.judge or options.model) if options.model else None
    with tempfile.TemporaryDirectory() as no_replies:
        for model in filter(None, dict.fromkeys([options.model, judge])):
            session = Session(ReplyCache(Path(no_replies), model, None, None), replace(options, model=model))
            checks.append(Check("model" if model == options.model else "judge", "ok", model))
            checks += _try_model(model, session, model == judge)
    return Diagnosis([*checks, *_tools(), *_hooks()])
