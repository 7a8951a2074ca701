"""Refresh: ask again for every source that came from a URL, and compile those that changed."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from wikic.data.records import Source
from wikic.errors import SourceError, UsageError
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.pipeline.driver import Mode, run, viewing
from wikic.pipeline.plan import Operation, Start
from wikic.results import Report, SourceResult
from wikic.sources import Policy, addresses, identify
from wikic.sources.fetching import Fetcher, Gone
from wikic.sources.loading import in_parallel, read_url
from wikic.stages.base import Inputs
from wikic.stages.ingest.drift import substance
from wikic.stages.ingest.intake import Incoming, Intake, source_id
from wikic.workspace.overlay import Workspace


@dataclass(frozen=True)
class Drift:
    """How a page differs from its `previous` raw file, in lines. `status` is "changed" or "gone"."""

    url: str
    status: str
    previous: str
    added: int = 0
    removed: int = 0


@dataclass
class Refreshed(Report):
    drift: list[Drift] = field(default_factory=list)


def _chosen(workspace: Workspace, names: list[str], root: Path) -> dict[Source, str]:
    """Each source with the URL to ask. One that is typed may carry the credentials that are never stored."""
    sources = sorted((s for s in workspace.sources() if addresses.is_web(s.label)), key=lambda source: source.label)
    chosen: dict[Source, str] = {}
    for name in names:
        shown, identity = identify(name, root)
        found = [s for s in sources if s.id == source_id(identity) or shown in (s.label, s.current)]
        if not found:
            raise UsageError(f"{shown} is not a source that came from a URL. Use `wikic ingest` for it.")
        chosen |= {source: name if addresses.is_web(name) else source.label for source in found}
    return chosen or {source: source.label for source in sources}


def _ask(url: str, validators: tuple[str, ...], fetcher: Fetcher, policy: Policy) -> Incoming | SourceError | None:
    try:
        return read_url(url, fetcher, policy, validators)
    except SourceError as error:
        return error


def _changed(source: Source, workspace: Workspace, body: str) -> Drift:
    old, new = Counter(substance(frontmatter.split(workspace.read(source.current) or "")[1])), Counter(substance(body))
    return Drift(source.label, "changed", source.current, (new - old).total(), (old - new).total())


def refresh(root: Path, names: list[str], options: Options, mode: Mode, compile: bool, policy: Policy) -> Refreshed:
    with viewing(root) as workspace:
        sources = _chosen(workspace, names, root)
        asks = [(url, s.validators if workspace.exists(s.current) else ()) for s, url in sources.items()]
    if not sources:
        return Refreshed(warnings=["No source came from a URL. To take in a changed file, ingest it again."])
    with closing(Fetcher(policy)) as fetcher:
        works = [partial(_ask, url, validators, fetcher, policy) for url, validators in asks]
        answers = in_parallel(works, [addresses.host(source.label) for source in sources], options.progress)
    drift: list[Drift] = []

    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        intake, start = Intake(workspace, inputs.today), Start()
        drift.clear()
        for asked, answer in zip(sources, answers, strict=True):
            source = workspace.source(asked.path)
            if source is None or source.removed:  # It was taken out while the pages were fetched.
                continue
            result = SourceResult(source.label, source.current, "unchanged")
            if isinstance(answer, Incoming):
                result = intake.add(answer, source)
                if result.status == "updated":
                    drift.append(_changed(source, workspace, answer.body))
                    start.warnings += answer.warnings
            elif isinstance(answer, Gone):
                drift.append(Drift(source.label, "gone", source.current))
                start.warnings.append(f"{source.label} is gone. Its stored copy stays, until `wikic rm` takes it out.")
            elif answer:
                result = SourceResult(source.label, None, "failed", f"{answer} The stored copy stays.")
            start.sources.append(result)
        start.changes = intake.changes
        return start

    report = run(root, Operation("refresh", begin, reads=True, build=compile), options, mode)
    return Refreshed(**vars(report), drift=drift)
