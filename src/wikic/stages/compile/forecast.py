"""What a compile will cost, from the requests of its first round."""

from collections.abc import Sequence
from math import ceil

from wikic.language.words import estimate_tokens
from wikic.llm.calls import PACK_TOKENS, SMALL_WINDOW, Call
from wikic.results import Usage
from wikic.stages.compile.agenda import SUBJECTS_A_REQUEST
from wikic.stages.compile.dossier import DRAFTED_TOKENS, payload_tokens, reply_tokens, shown_tokens
from wikic.stages.compile.plan import DRAFT, PLAN
from wikic.stages.compile.reader import READ
from wikic.stages.compile.writer import WRITE
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import listings

# Tokens sent, tokens returned and weight in a call, for each token of the passages. They were measured with a strong
# model on real documents.
_PLANNING = (0.1, 0.07)
_WRITING = (1.7, 0.57, 1.2)
_VERIFYING = (2.25, 0.1, 1.3)
# Tokens sent to verify a draft, for each token of new passages and of the pages that are shown.
_CHECKING_A_DRAFT = (3.0, 0.7)
_TOKENS_A_LINE = 30
_INSTRUCTIONS = {"draft": 1600, "plan": 540, "write": 750, "verify": 200}
_TOKENS_A_SUBJECT = 250


def _add_draft(usage: Usage, new: int, old: int, asked: bool) -> None:
    """A draft from so many tokens of `new` passages and `old` pages, unless it is `asked` already, and its checking."""
    if not asked:
        usage.calls += 1
        usage.input_tokens += _INSTRUCTIONS["draft"] + new + old
        usage.output_tokens += reply_tokens(new, old)
    checked = round(_CHECKING_A_DRAFT[0] * new + _CHECKING_A_DRAFT[1] * old)
    usage.calls += ceil(checked / (3 * PACK_TOKENS))
    usage.input_tokens += checked
    usage.output_tokens += checked // 25


def forecast(calls: Sequence[Call], workspace: Workspace, window: int | None) -> Usage:
    """The open calls, and those that their replies will lead to."""
    usage = Usage(len(calls), sum(call.input_tokens for call in calls), sum(call.output_tokens for call in calls))
    requests = [request for call in calls for request in call.requests]
    unread = sum(estimate_tokens(r.payload["passages"]) for r in requests if r.kind is READ)
    for payload in (request.payload for request in requests if request.kind is DRAFT):
        _add_draft(usage, *payload_tokens(payload), asked=True)
    if 0 < unread <= DRAFTED_TOKENS and (window is None or window > SMALL_WINDOW + 3 * unread):
        written = _TOKENS_A_LINE * sum(page.lines for page in listings(workspace.lookup("listing")))
        _add_draft(usage, unread, min(written, shown_tokens(unread)), asked=False)
        return usage
    unplanned = _TOKENS_A_SUBJECT * sum(len(r.payload["subjects"]) for r in requests if r.kind is PLAN)
    unwritten = sum(estimate_tokens(r.payload["passages"]) for r in requests if r.kind is WRITE) / _WRITING[0]
    later = (
        ("plan", unread, *_PLANNING, unread / (_TOKENS_A_SUBJECT * SUBJECTS_A_REQUEST)),
        ("write", unread + unplanned, *_WRITING[:2], (unread + unplanned) * _WRITING[2] / PACK_TOKENS),
        ("verify", size := unread + unplanned + unwritten, *_VERIFYING[:2], size * _VERIFYING[2] / PACK_TOKENS),
    )
    for kind, tokens, sent, returned, share in later:
        usage.calls += ceil(share)
        usage.input_tokens += round(tokens * sent) + ceil(share) * _INSTRUCTIONS[kind]
        usage.output_tokens += round(tokens * returned)
    return usage
