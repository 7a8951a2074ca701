"""--vision: between reading sources and storing them, the model is shown their pictures."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from wikic.errors import UsageError
from wikic.llm.calls import pack
from wikic.llm.options import Options
from wikic.llm.requests import Request
from wikic.llm.session import Round, Session
from wikic.results import Report, SourceResult, Usage
from wikic.sources import Policy
from wikic.stages.ingest.intake import Incoming
from wikic.storage.replies import reply_cache

T = TypeVar("T")


class Looking:
    """The pictures of one operation."""

    def __init__(self, root: Path, options: Options, policy: Policy) -> None:
        if policy.vision and not options.model:
            raise UsageError("--vision needs a model that takes images. Name one with --model or WIKIC_MODEL.")
        self._root, self._options, self._policy = root, options, policy
        self._unasked: list[Request[Any]] = []

    def look(self, items: list[T], session: Session | None) -> list[T | Incoming | SourceResult]:
        """The items, with what the model saw in each source. With no session, its requests are only counted."""
        from wikic.sources import vision

        sources = {at: item for at, item in enumerate(items) if isinstance(item, Incoming) and item.assets}
        looks = {at: vision.looks(source, self._policy.max_pictures) for at, source in sources.items()}
        requests = [look.request for asked, _ in looks.values() for look in asked]
        if session is None:
            cache = reply_cache(self._root, self._options)
            self._unasked += [request for request in requests if cache.get(request) is None]
            return list(items)

        def ask(replies: Round) -> None:
            for request in requests:
                replies.get(request)

        session.run(ask)
        seen = {at: vision.with_replies(sources[at], *looks[at], session.cache, session.failures) for at in sources}
        return [seen.get(at, item) for at, item in enumerate(items)]

    def counted(self, report: Report) -> Report:
        """A dry run's report with the calls for pictures added to its estimate."""
        if not self._unasked:
            return report
        calls, other = pack(self._unasked), report.estimate or Usage()
        estimate = Usage(
            other.calls + len(calls),
            other.input_tokens + sum(call.input_tokens for call in calls),
            other.output_tokens + sum(call.output_tokens for call in calls),
        )
        note = f"--vision would show the model {len(calls):,} pictures. Compiling what it reads in them is not counted."
        return replace(report, estimate=estimate, warnings=[*report.warnings, note])
