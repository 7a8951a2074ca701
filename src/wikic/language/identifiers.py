"""Names of hosts, settings and files, by which one text can be seen to bear on another in any language."""

import re

_IDENTIFIER = re.compile(
    r"(?<![\w./-])(?:[a-z][a-z\d]*(?:_[a-z\d]+)+|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[a-z]+(?:-[a-z]+)*-\d+[a-z]?"
    r"|(?<=`)[A-Z]+-\d+(?=`)|\d{1,3}(?:\.\d{1,3}){3}|(?:/[\w.-]*\w){2,})(?![\w-])",
    re.A,
)
_JOINT = re.compile(r"[_/.-](?:(?<=[_/])|\d)")  # Each identifier has one, and it is much quicker to rule out.


def identifiers(text: str) -> set[str]:
    """Such as `default_pool_size`, `pg-01`, `10.0.0.7` and `/etc/hosts`."""
    return set(_IDENTIFIER.findall(text)) if _JOINT.search(text) else set()
