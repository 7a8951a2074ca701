"""Where things are in a wiki. Paths are relative to its root and use forward slashes."""

import hashlib
import re

from wikic.errors import UsageError

FORMAT = 2

SCHEMA = "SCHEMA.md"
INDEX = "index.md"
LOG = "log.md"
OVERVIEW = "overview.md"
SOURCE_PAGES = "sources/"
RAW = "raw/"
ASSETS = "raw/assets/"
QUERIES = "queries/"
MEMORY = "memory/"
ARCHIVE = "_archive/"
META = "_meta/"
SOURCES = "_meta/sources/"
CLAIMS = "_meta/claims/"
RECORDS = "_meta/pages/"
DECISIONS = "_meta/decisions/"
REVIEWS = "_meta/reviews/"
CACHE = ".wikic"
HOOK_FAILURES = f"{CACHE}/hook-failures"

TEXT_SUFFIXES = (".md", ".markdown", ".txt")
_LOG = re.compile(r"log(-\d{4})?\.md")


def require_known_format(number: int) -> None:
    if number > FORMAT:
        raise UsageError(
            f"This wiki has format {number}, and this wikic reads up to {FORMAT}. Upgrade wikic to open it."
        )


def digest(data: str | bytes, length: int = 64) -> str:
    """The first `length` hex digits of the SHA-256 of some bytes, or of text as UTF-8."""
    raw = data.encode("utf-8", "surrogateescape") if isinstance(data, str) else data
    return hashlib.sha256(raw).hexdigest()[:length]


def fingerprint(data: bytes | None) -> str | None:
    """What tells one state of a file from another. None stands for no file."""
    return None if data is None else digest(data, 24)


def stem(path: str) -> str:
    """A file's name without its folder or `.md`."""
    return path.rpartition("/")[2].removesuffix(".md")


def is_log(path: str) -> bool:
    return _LOG.fullmatch(path) is not None


def is_page(path: str) -> bool:
    """Whether a path is Markdown in any folder but `raw/` and those that start with `_` or a dot."""
    return path.endswith(".md") and "/" in path and not path.startswith((RAW, "_", "."))


def is_in_queries(path: str) -> bool:
    """Whether a path is where saved answers are, in the archive too."""
    return path.removeprefix(ARCHIVE).startswith(QUERIES) and path.endswith(".md")


def whole_page(path: str) -> str:
    """The page that a sub-page is part of. Any other page is its own whole."""
    return re.sub(r"--\d+\.md$", ".md", path) if "--" in path else path


def is_raw(path: str) -> bool:
    """Whether a path is a source document, as opposed to an asset kept beside one."""
    return path.startswith(RAW) and not path.startswith(ASSETS)


def is_image(path: str) -> bool:
    return path.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif", ".bmp"))


def claims_path(raw: str) -> str:
    return f"{CLAIMS}{raw.removeprefix(RAW)}.jsonl"


def raw_of_claims(path: str) -> str:
    return RAW + path.removeprefix(CLAIMS).removesuffix(".jsonl")


def record_path(page: str) -> str:
    return f"{RECORDS}{page.removesuffix('.md')}.jsonl"


def page_of_record(path: str) -> str:
    return path.removeprefix(RECORDS).removesuffix(".jsonl") + ".md"


def source_path(source_id: str) -> str:
    return f"{SOURCES}{source_id}.json"
