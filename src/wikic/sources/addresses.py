"""The forms of a URL: the one to show, the one to fetch, and the one that says which source it is."""

import re
from urllib.parse import quote, unquote

_PARTS = re.compile(r"([^:]*)://(?:[^/?#]*@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?", re.S)
# A password with an unescaped / ? or # makes no valid URL, and must still not be shown.
_LOOSE_PASSWORD = re.compile(r"(?<=://)[^/?#:@\[]*:(?!\d*(?:[/?#]|$))[^@]*@")
_TRACKING = re.compile(
    r"(?i)utm_\w+|[fgd]b?clid|gclsrc|[gw]braid|msclkid|twclid|ttclid|yclid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok"
    r"|ref_src|ref_url|spm|spm_id_from|vd_source|share_source|srsltid|vero_id|oly_\w+_id|pk_(?:campaign|kwd|source)"
)
_SECRET = re.compile(
    r"(?i)(?:\w+[_-]|access|auth|api)?(?:token|secret|password|passwd|signature)|(?:api|access|auth|app)[_-]?key|pwd"
    r"|auth|authorization|sig|jwt|x-(?:amz|goog)-[\w-]+|awsaccesskeyid|key-pair-id|(?:j|php)?sess(?:ion)?_?id"
)
_LONG_KEY = re.compile(r"(?i)key=[\w%.~+-]{20,}")
_ARXIV = re.compile(
    r"https?://(?:www\.|export\.)?arxiv\.org/(?:abs|pdf)/((?:\d{4}\.\d{4,5}|[\w.-]+/\d{7})(?:v\d+)?)(?:\.pdf)?/?(?:\?.*)?"
)
_BLOB = re.compile(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)/(?:blob|raw)/([^?]+)(?:\?.*)?")
_GIST = re.compile(r"https?://gist\.github\.com/([^/]+/[0-9a-f]+(?:/[0-9a-f]{40})?)/?(?:\?[^#]*)?(#file-.+)?")
_GIST_FILE = re.compile(r"(#file-[\w-]+?)(?:-L\d+)*\s*$")


def is_url(name: str) -> bool:
    """Whether a name has a scheme, be it one that wikic fetches or not."""
    return re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", name) is not None


def is_web(name: str) -> bool:
    return re.match(r"(?i)https?://", name) is not None


def _is_secret(parameter: str) -> bool:
    return bool(_SECRET.fullmatch(unquote(parameter.partition("=")[0])) or _LONG_KEY.fullmatch(parameter))


def is_signed(url: str) -> bool:
    return any(map(_is_secret, url.partition("#")[0].partition("?")[2].split("&")))


def shown(url: str) -> str:
    """A URL without credentials, tracking parameters or fragment. Only this form is stored or printed.

    The fragment of a gist stays, since it chooses the file.
    """
    match = _PARTS.match(_LOOSE_PASSWORD.sub("", url.strip(), count=1))
    if not match:
        return url
    scheme, host, path = match[1].lower(), match[2].lower(), re.sub(r"(?i);jsessionid=[^/;]*", "", match[3])
    host = host.removesuffix({"http": ":80", "https": ":443"}.get(scheme, ""))
    kept = [p for p in (match[4] or "").split("&") if p and not _is_secret(p)]
    query = "&".join(p for p in kept if not _TRACKING.fullmatch(p.partition("=")[0]))
    chosen = _GIST_FILE.search(url) if host in ("gist.github.com", "gist.githubusercontent.com") else None
    cleaned = f"{scheme}://{host}{path or '/'}{query and '?'}{query}{chosen[1] if chosen else ''}"
    return re.sub(r"[\s\x00-\x1f\x7f<>\ud800-\udfff]", lambda m: quote(m[0], errors="replace"), cleaned)


def document(url: str) -> str:
    """Where the document itself is, when a URL names a page about it."""
    plain = shown(url)
    if match := _ARXIV.fullmatch(plain):
        return f"https://arxiv.org/pdf/{match[1]}"
    if match := _BLOB.fullmatch(plain):
        return f"https://raw.githubusercontent.com/{match[1]}/{match[2]}"
    if match := _GIST.fullmatch(plain):
        user, gist, *revision = match[1].split("/")
        return "/".join(["https://gist.githubusercontent.com", user, gist, "raw", *revision]) + (match[2] or "")
    return url.strip()


def canonical(url: str) -> str:
    """What all spellings of one address have in common."""
    address, _, query = shown(document(url)).partition("?")
    ordered = "&".join(sorted(query.split("&"), key=lambda parameter: parameter.partition("=")[0]))
    escaped = quote(f"{address}{query and '?'}{ordered}", safe="%/:?&=@!$'()*+,;[]")
    return re.sub(r"%[0-9a-fA-F]{2}", _normal_escape, escaped)


def _normal_escape(match: re.Match[str]) -> str:
    character = unquote(match[0])
    return character if re.fullmatch(r"[A-Za-z0-9._~-]", character) else match[0].upper()


def host(url: str) -> str:
    return shown(url).split("/")[2]


def file_name(url: str) -> str:
    """The last part of the path, or else the host."""
    return unquote(shown(url).partition("?")[0].rstrip("/").rpartition("/")[2])
