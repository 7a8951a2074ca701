"""What a compile will cost, from the requests of its first round."""

from collections.abc import Sequence
from math import ceil

from wikic.language.words import estimate_tokens
from wikic.llm.calls import PACK_TOKENS, Call
from wikic.results import Usage
from wikic.stages.compile.plan import PLAN, SUBJECTS_A_REQUEST
from wikic.stages.compile.reader import READ
from wikic.stages.compile.writer import WRITE

# Tokens sent, tokens returned and weight in a call, for each token of the passages. They were measured with a strong
# model on real documents.
_PLANNING = (0.1, 0.07)
_WRITING = (1.7, 0.57, 1.2)
_VERIFYING = (2.25, 0.1, 1.3)
_INSTRUCTIONS = {"plan": 540, "write": 750, "verify": 200}
_TOKENS_A_SUBJECT = 250


def forecast(calls: Sequence[Call]) -> Usage:
    """The open calls, and those that their replies will lead to."""
    usage = Usage(len(calls), sum(call.input_tokens for call in calls), sum(call.output_tokens for call in calls))
    requests = [request for call in calls for request in call.requests]
    unread = sum(estimate_tokens(r.payload["passages"]) for r in requests if r.kind is READ)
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
