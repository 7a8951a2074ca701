"""Finding text that looks like an API key, a token or a private key."""

import re
from dataclasses import dataclass

from wikic.language import vocabulary

_IS = rf"""["'`*]*(?:[ \t]*[:=：]|{vocabulary.pattern("IS")})[ \t"'`*]*"""
_PASSWORD, _KEY = vocabulary.words("PASSWORD"), vocabulary.words("SECRET_KEY")
# Each kind has hints: patterns that begin with a literal, and so rule out clean text quickly.
_KINDS: tuple[tuple[str, tuple[str, ...], str], ...] = (
    ("private key", ("private key",), r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)*[A-Za-z0-9+/=]{20,}"),
    ("API key", ("sk-",), r"sk-(?=[\w-]{0,40}[A-Za-z0-9]{16})[\w-]{20,}"),
    ("Stripe key", ("k_live_",), r"[sr]k_live_[A-Za-z0-9]{16,}"),
    ("AWS access key", ("akia", r"asia\w{16}"), r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("GitHub token", ("gh[pousr]_",), r"gh[pousr]_[A-Za-z0-9]{30,}"),
    ("GitHub token", ("github_pat_",), r"github_pat_\w{30,}"),
    ("GitLab token", ("glpat-",), r"glpat-[\w-]{20,}"),
    ("Slack token", ("xox",), r"xox[abeprs]-[A-Za-z0-9-]{20,}"),
    ("Google API key", ("aiza",), r"AIza[\w-]{35}"),
    ("access token", ("hf_", "npm_", "gsk_"), r"(?:hf|npm|gsk)_[A-Za-z0-9]{30,}"),
    ("JSON web token", (r"\.eyj",), r"eyJ[\w-]{10,2000}\.eyJ[\w-]{10,}\.[\w-]{16,}"),
    ("bearer token", ("bearer ",), r"(?i:bearer) +(?P<value>[\w.~+/-]{24,})"),
    (
        "password in a URL",
        (r"://[^\s/@]{1,300}@",),
        r"[a-z][a-z0-9+]{1,20}://[^\s:/@]{0,80}:(?P<chosen>[^\s/@]{6,200})@[\w\[]",
    ),
    (
        "password",
        ("passw", *_PASSWORD),
        rf"(?i:[a-z_]{{0,30}}passw(?:or)?d|{'|'.join(_PASSWORD)})"
        rf"{_IS}(?P<chosen>[!#-&(-+\--_a-~]{{8,}})",
    ),
    (
        "API key",
        (f"key{_IS}", f"secret{_IS}", f"token{_IS}", *_KEY),
        rf"(?i:[a-z_]{{0,30}}(?:(?:api|access|secret|private)[ _-]?key|secret|token)|{'|'.join(_KEY)})"
        rf"{_IS}(?P<value>[\w+/=-]{{20,}})",
    ),
)
_HINTS = [(re.compile(hint), kind, pattern) for kind, hints, pattern in _KINDS for hint in hints]
_CHOSEN = [entry for entry in _HINTS if "<chosen>" in entry[2]]
_CHOSEN_IN_ASCII = ("@", "passw", *filter(str.isascii, _PASSWORD))
_ALPHANUMERIC = bytes(ord("a") if byte < 128 and chr(byte).isalnum() else ord(" ") for byte in range(256))
_RUN = b"a" * 12
_PLACEHOLDER = re.compile(r"(?i)x{5}|\*{3}|\.{3}|example|your[_-]|placeholder|redacted|changeme|^[$<{%\[]|\w\(|://")


@dataclass(frozen=True, slots=True)
class Secret:
    """`kind` reads well after "looks like a(n)". The text itself is not kept, so that it is never printed."""

    kind: str
    start: int
    end: int


def _is_real(match: re.Match[str]) -> bool:
    """Whether a match is random enough to be a credential, and is no placeholder, slug or variable."""
    groups = match.groupdict()
    value = groups.get("value") or groups.get("chosen") or match[0]
    if _PLACEHOLDER.search(value) or len(set(value)) < 5:
        return False
    mixed = bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))
    if "value" in groups:
        return mixed and re.search(r"[A-Za-z0-9+/]{14}", value) is not None
    return mixed or "chosen" not in groups


def _has_random_run(text: str) -> bool:
    """Whether twelve letters and digits stand together that are not a word, as they do in any generated key."""
    data = text.encode("ascii", "replace")
    shape, at = data.translate(_ALPHANUMERIC), -len(_RUN)
    while (at := shape.find(_RUN, at + len(_RUN))) >= 0:
        run = data[at : shape.find(b" ", at) % (len(data) + 1)]
        if len(run) > 19 or not (run.isalpha() and run[1:].islower()):
            return True
    return False


def find_secrets(text: str) -> list[Secret]:
    """What looks like a credential, in order. Code blocks are searched too, since that is where keys get pasted."""
    lower, hints = text.lower(), _HINTS if _has_random_run(text) else _CHOSEN
    if hints is _CHOSEN and text.isascii() and not any(map(lower.__contains__, _CHOSEN_IN_ASCII)):
        return []
    found: list[Secret] = []
    for kind, pattern in dict.fromkeys((kind, pattern) for hint, kind, pattern in hints if hint.search(lower)):
        for match in re.finditer(rf"(?<![A-Za-z0-9_]){pattern}", text, re.ASCII):
            if _is_real(match) and not any(s.start < match.end() and match.start() < s.end for s in found[-200:]):
                found.append(Secret(kind, *match.span()))
    return sorted(found, key=lambda secret: secret.start)
