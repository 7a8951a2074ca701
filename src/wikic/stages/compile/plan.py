"""Plan: a model decides which page each newly read subject belongs on. Its decisions are stored with the subjects.

If the new sources are small enough for one request, it drafts the pages as it plans them, and so can write them as a
whole. Each passage is then filed on the page that tells it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wikic.data import layout
from wikic.data.passages import BUILTIN, Extraction
from wikic.data.schema import parse_schema
from wikic.language.labels import INFERENCE, label
from wikic.language.words import language_name
from wikic.llm.requests import Kind, Payload, Request
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.agenda import agenda, groups, near_pages
from wikic.stages.compile.dossier import Dossier, filed, is_small, payload_tokens, reply_tokens
from wikic.stages.compile.drafted import Drafted
from wikic.stages.compile.drafting import file_draft
from wikic.stages.compile.excerpts import guidance
from wikic.stages.compile.placing import PageOfPlan, Placing
from wikic.stages.compile.proposal import may_propose, pending_proposal, proposed_schema
from wikic.stages.compile.themes import Theme, themes_by_title
from wikic.stages.compile.topics import Mention
from wikic.workspace.overlay import Workspace


@dataclass
class PlannedPage(PageOfPlan):
    theme: str = ""
    sums_up: list[int] = field(default_factory=list)


@dataclass
class Planned:
    domain: str = ""
    taxonomy: list[str] = field(default_factory=list)
    pages: list[PlannedPage] = field(default_factory=list)


def _bounds(subjects: int, pages: int) -> dict[str, Payload]:
    few = {"tags": 3, "compares": 6, "taxonomy": 12, "replaces": 6, "conflicts": 12, "changes": 12, "outline": 12}
    few |= {"pages": pages, "titles": pages}
    most = dict.fromkeys(("subjects", "parts", "sums_up"), subjects + 2)
    return {name: {"maxItems": count} for name, count in (few | most).items()}


PLAN = Kind(
    "plan",
    1,
    Planned,
    lambda payload: 100 + 25 * len(payload["subjects"]),
    lambda payloads: _bounds(len(payloads[0]["subjects"]), len(payloads[0]["subjects"]) + 2),
    mixed=True,
)
DRAFT = Kind(
    "draft",
    2,
    Drafted,
    lambda payload: reply_tokens(*payload_tokens(payload)),
    lambda payloads: _bounds(payloads[0]["count"], payloads[0]["count"] + len(payloads[0]["pages"]) + 20),
    mixed=True,
    demanding=True,
)


class _Planner:
    def __init__(self, workspace: Workspace, inputs: Inputs) -> None:
        self.workspace, self.inputs, self.outcome = workspace, inputs, Outcome()
        self.placing = Placing(workspace)
        self.unanswered: set[str] = set()
        self.pending = pending_proposal(workspace)

    def _setting(self, mentions: Sequence[Mention], propose: bool) -> Payload:
        schema = self.workspace.schema
        return {
            "language": language_name(mentions[0].origin.language),
            "guidance": guidance(schema),
            "types": list(schema.types),
            "tags": [] if propose else self.pending.tags or list(schema.tags),
            "substance": 2 * schema.min_claims,
            "propose": propose,
        }

    def _wait(self, mentions: Sequence[Mention]) -> None:
        self.unanswered.update(mention.origin.raw for mention in mentions)
        self.outcome.waiting[mentions[0].origin.raw] = sorted({mention.origin.raw for mention in mentions})

    def _propose(self, reply: Planned | Drafted) -> None:
        if text := proposed_schema(self.workspace, reply.domain, reply.taxonomy):
            self.outcome.proposed = {layout.SCHEMA: text}

    def plan(self, mentions: list[Mention], propose: bool) -> None:
        near = near_pages(self.workspace, mentions)
        request = Request(
            PLAN, agenda(self.workspace, mentions, near), mentions[0].origin.raw, self._setting(mentions, propose)
        )
        reply = self.outcome.ask(self.inputs, request)
        if reply is None:
            self._wait(mentions)
        elif reply.content:
            pages = reply.content.pages
            themes = themes_by_title([Theme(page.theme, [page.title]) for page in pages])
            homes, free = self.placing.place(pages, themes, mentions, near)
            for page, home in zip(pages, homes, strict=True):
                for number in page.sums_up:
                    if home and 1 <= number <= len(mentions):
                        self.placing.lend_key_passages(mentions[number - 1], home)
            for mention in free:
                self.placing.give_own_page(mention)
            if propose:
                self._propose(reply.content)
        elif len(mentions) > 1:
            self.plan(mentions[: len(mentions) // 2], propose)
            self.plan(mentions[len(mentions) // 2 :], False)

    def draft(self, mentions: list[Mention], propose: bool) -> bool:
        """Returns False if that is too much for the model. A page that comes with no text is written afterwards."""
        languages = dict.fromkeys(language_name(mention.origin.language) for mention in mentions)
        dossier = Dossier(self.workspace, mentions, anew=bool(self.inputs.upgrade))
        setting = self._setting(mentions, propose) | {
            "language": " or ".join(languages) + (", each page in that of its sources" if len(languages) > 1 else ""),
            "inference": label(f"{INFERENCE}:", mentions[0].origin.language),
            "types": [
                [kind.name, kind.description, [] if kind.has_starter_sections else list(kind.sections)]
                for kind in self.workspace.schema.types.values()
            ],
            "has_overview": bool(self.workspace.record(layout.OVERVIEW)) or not self.workspace.exists(layout.OVERVIEW),
        }
        reply = self.outcome.ask(self.inputs, Request(DRAFT, dossier.payload(), mentions[0].origin.raw, setting))
        if reply is None:
            self._wait(mentions)
        elif reply.content is None:
            return False
        elif self.inputs.failed:
            self._wait(mentions)
            self.outcome.requests += self.inputs.failed
            self.outcome.waiting |= {request.about: sorted(self.unanswered) for request in self.inputs.failed}
        else:
            self.outcome.add(file_draft(self.placing, dossier, reply.content, reply.by))
            if propose:
                self._propose(reply.content)
        return True


def plan(workspace: Workspace, inputs: Inputs) -> Outcome:
    """A source whose plan has not come is left pending, so that no page is written from half a decision."""
    changed = (workspace.changes.get(path) for path in workspace.dirty_in(layout.CLAIMS))
    fresh = [e for e in changed if isinstance(e, Extraction) and e.origin.by != BUILTIN and inputs.model]
    fresh = [e for e in fresh if not e.is_refiling_of(workspace.stored.extraction(e.origin.raw))]
    if not fresh:
        return Outcome()
    planner, found = _Planner(workspace, inputs), list(groups(fresh))
    mentions = [mention for group in found for mention in group]
    if not (mentions and is_small(mentions) and planner.draft(mentions, may_propose(workspace))):
        for number, group in enumerate(found):
            planner.plan(group, not number and may_propose(workspace))
    outcome = planner.outcome
    proposal = outcome.proposed.get(layout.SCHEMA)
    proposed = parse_schema(proposal).fingerprint if isinstance(proposal, str) else planner.pending.fingerprint
    for extraction in planner.placing.extractions():
        origin = replace(extraction.origin, proposed=proposed or extraction.origin.proposed)
        if outcome.manuscripts and not extraction.is_refiling_of(workspace.stored.extraction(origin.raw)):
            origin = replace(origin, cited=min(origin.cited, len(filed(extraction))))
        outcome.changes[layout.claims_path(origin.raw)] = replace(extraction, origin=origin)
    for raw in planner.unanswered:
        outcome.changes[layout.claims_path(raw)] = workspace.stored.extraction(raw)
    return outcome
