"""Refresh: ask again for every source that came from a URL, and compile those that changed and feeds' new entries."""

import sys
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from wikic.data.records import Source
from wikic.errors import SourceError, UsageError
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.pipeline.driver import Mode, Runner, run, viewing
from wikic.pipeline.ingestion import stored_in
from wikic.pipeline.looking import Looking
from wikic.pipeline.plan import Operation, Start
from wikic.results import Report, SourceResult
from wikic.sources import Loader, Policy, addresses, identify
from wikic.sources.feeds import Feed
from wikic.sources.fetching import Gone
from wikic.sources.loading import in_parallel
from wikic.sources.web import Web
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


def _chosen(workspace: Workspace, names: list[str], root: Path) -> tuple[dict[Source, str], list[str]]:
    """Each source with the URL to ask, and the feeds. A typed URL may carry credentials, which are never stored."""
    current = workspace.sources()
    sources = sorted((s for s in current if addresses.is_web(s.label)), key=lambda source: source.label)
    feeds = sorted({source.feed for source in current if source.feed})
    chosen: dict[Source, str] = {}
    for name in names:
        shown, identity = identify(name, root)
        found = [s for s in sources if s.id == source_id(identity) or shown in (s.label, s.current)]
        if not found and shown not in feeds:
            raise UsageError(f"{shown} is not a source that came from a URL. Use `wikic ingest` for it.")
        chosen |= {source: name if addresses.is_web(name) else source.label for source in found}
    if names:
        return chosen, [name for name in names if addresses.shown(name) in feeds]
    return {source: source.label for source in sources}, feeds


def _ask(web: Web, source: Source, url: str, validators: tuple[str, ...]) -> Incoming | SourceResult | SourceError:
    try:
        found = web.read(url, validators, via=source.feed or None)
    except SourceError as error:
        return error
    return (
        SourceError("It is a feed or sitemap. To take in its entries, ingest it.") if isinstance(found, Feed) else found
    )


def _changed(source: Source, workspace: Workspace, body: str) -> Drift:
    old, new = Counter(substance(frontmatter.split(workspace.read(source.current) or "")[1])), Counter(substance(body))
    return Drift(source.label, "changed", source.current, (new - old).total(), (old - new).total())


def refresh(root: Path, names: list[str], options: Options, mode: Mode, compile: bool, policy: Policy) -> Refreshed:
    mode = replace(mode, review=True) if options.review else mode
    with viewing(root) as workspace:
        sources, feeds = _chosen(workspace, names, root)
        # With --vision a page is read again though it has not changed, since its pictures may not have been.
        asks = [
            (s, url, s.validators if workspace.exists(s.current) and not policy.vision else ())
            for s, url in sources.items()
        ]
    if not (sources or feeds):
        return Refreshed(warnings=["No source came from a URL. To take in a changed file, ingest it again."])
    loader, looking = Loader(stored_in(root), policy), Looking(root, options, policy)
    with closing(loader.web) as web:
        works = [partial(_ask, web, *ask) for ask in asks]
        answers = in_parallel(works, [addresses.host(source.label) for source in sources], options.progress)
        entries = [item for part in loader.load(feeds, sys.maxsize, options.progress) for item in part]
    runner = None if mode.dry_run else Runner(root, options, mode)
    if policy.vision:
        session = runner.session if runner else None
        answers, entries = looking.look(answers, session), looking.look(entries, session)
    drift: list[Drift] = []

    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        intake, start = Intake(workspace, inputs.today), Start(warnings=list(loader.warnings))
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
            elif isinstance(answer, SourceResult):
                result = answer if answer.status == "failed" else result
            else:
                result = SourceResult(source.label, None, "failed", f"{answer} The stored copy stays.")
            start.sources.append(result)
        for entry in entries:
            if isinstance(entry, Incoming):
                start.sources.append(intake.add(entry))
                start.warnings += entry.warnings
            elif isinstance(entry, SourceResult):
                start.sources.append(entry)
        start.changes = intake.changes
        return start

    operation = Operation("refresh", begin, reads=True, build=compile)
    report = runner.run(operation) if runner else looking.counted(run(root, operation, options, mode))
    return Refreshed(**vars(report), drift=drift)
